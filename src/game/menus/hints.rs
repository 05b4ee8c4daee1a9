//! The cards that teach a new player, at the foot of a battle.

use app::{Action, Coach, Device, Lesson};
use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{Align2, Color32, Pos2, Shape, Stroke, Vec2, vec2},
};

use super::Bulletins;
use crate::{
    battle::{AtTheControls, Battle, Kind, Shown, Staged, Viewpoint},
    input::Actions,
    kit::{ACCENT, BAD, MUTED, PAPER, Pen, Type, ink, team_colour, words},
    preferences::Preferences,
};

const SIZE: Vec2 = vec2(490.0, 88.0);
const PICTURE_WIDTH: f32 = 116.0;
const FADES_IN_S: f32 = 0.3;

pub(super) fn show(
    mut contexts: EguiContexts,
    mut coach: Local<Coach>,
    (shown, staged, battle, viewpoint): (Res<Shown>, Res<Staged>, Res<Battle>, Res<Viewpoint>),
    (at_the_controls, actions, time): (Res<AtTheControls>, Res<Actions>, Res<Time<Real>>),
    (mut preferences, bulletins): (ResMut<Preferences>, Res<Bulletins>),
) -> Result {
    let is_playing = matches!(battle.kind, Kind::Solo | Kind::Lan) && !battle.is_spectating;
    let is_clear =
        at_the_controls.0 && viewpoint.live.is_none() && !actions.is_held(Action::Scoreboard);
    // A larger HUD leaves no room between its corners, so the card goes up where bulletins are.
    let is_raised = preferences.video.hud_scale > 1.0;
    if !(preferences.hints && is_playing && is_clear) || is_raised && !bulletins.is_empty() {
        return Ok(());
    }
    let advice = coach.advise(&shown, time.delta_secs().min(1.0), &mut preferences.hints_seen);
    let Some(((lesson, age_s), tank)) = advice.zip(shown.viewer()) else { return Ok(()) };
    let pen = Pen::new(contexts.ctx_mut()?).faded(age_s / FADES_IN_S);
    let card = match is_raised {
        true => Align2::CENTER_TOP.anchor_size(pen.screen.center_top() + vec2(0.0, 180.0), SIZE),
        false => {
            Align2::CENTER_BOTTOM.anchor_size(pen.screen.center_bottom() - vec2(12.0, 12.0), SIZE)
        }
    };
    pen.panel(card);

    let key = |action| preferences.bindings.name(action, actions.device()).unwrap_or("?");
    let middle = card.left_center() + vec2(PICTURE_WIDTH / 2.0 + 4.0, 0.0);
    let centred = |offset: Vec2, name| {
        pen.key_cap(
            middle + offset - vec2((pen.width(Type::Label, name) + 12.0).max(20.0) / 2.0, 0.0),
            name,
        )
    };
    let (title, text) = match lesson {
        Lesson::Driving if actions.device() == Device::Gamepad => {
            centred(Vec2::ZERO, "Sticks");
            ("Drive", format!("One stick drives and the other aims. {} fires.", key(Action::Fire)))
        }
        Lesson::Driving => {
            centred(vec2(0.0, -13.0), key(Action::Forward));
            for (x, action) in
                [(-28.0, Action::Left), (0.0, Action::Reverse), (28.0, Action::Right)]
            {
                centred(vec2(x, 13.0), key(action));
            }
            let [fire, snipe] = [Action::Fire, Action::Snipe].map(key);
            (
                "Drive",
                format!(
                    "These keys drive and the mouse aims. {fire} fires. Hold {snipe} for the sniper sight."
                ),
            )
        }
        Lesson::Reticles => {
            reticles(&pen, middle, age_s);
            ("Two reticles", "The dot is where you look. The ring is where the shell will land: let it catch up.".into())
        }
        Lesson::Armour => {
            armour(&pen, middle);
            ("Angle your armour", "Your front takes half the damage of your rear, and a shell at a slant bounces off.".into())
        }
        Lesson::HullDown => {
            hull_down(&pen, middle);
            (
                "Hull down",
                "Stop just behind a low ridge. Your gun clears it, and they see only a turret."
                    .into(),
            )
        }
        Lesson::Ability => {
            centred(Vec2::ZERO, key(Action::Ability));
            let (name, effect) = words::ability(staged.specs.tank(tank.class).ability);
            let every_s = staged.specs.abilities.cooldown_s;
            (name, format!("Your ability: {effect}. It is ready again after {every_s:.0} s."))
        }
    };
    let words = card.shrink(12.0).with_min_x(card.left() + PICTURE_WIDTH + 14.0);
    pen.text(words.min - vec2(0.0, 2.0), Align2::LEFT_TOP, Type::Strong, ACCENT, title);
    pen.paragraph(words.min + vec2(0.0, 25.0), words.width(), Type::Body, PAPER, &text);
    Ok(())
}

fn own_colour() -> Color32 {
    ink(team_colour(Some(sim::Team::Blue)))
}

fn shape(pen: &Pen, corners: impl IntoIterator<Item = Pos2>, colour: Color32) {
    pen.painter.add(Shape::convex_polygon(corners.into_iter().collect(), colour, Stroke::NONE));
}

/// The ring keeps catching the dot up.
fn reticles(pen: &Pen, middle: Pos2, age_s: f32) {
    let (dot, behind) = (middle + vec2(20.0, -6.0), sim::smoothstep(1.4, 0.3, age_s % 2.6));
    pen.arc(dot + vec2(-44.0, 14.0) * behind, 14.0 + 7.0 * behind, [0.0, 1.0], 2.5, PAPER);
    pen.painter.circle_filled(dot, 3.0, ACCENT);
}

/// From above: a shell glances off a hull's side.
fn armour(pen: &Pen, middle: Pos2) {
    let ahead = Vec2::angled(-0.33);
    let at = |along: f32, across: f32| {
        middle + vec2(-14.0, 0.0) + ahead * along - ahead.rot90() * across
    };
    let oblong = |along: [f32; 2], across: f32| {
        [(along[0], -across), (along[1], -across), (along[1], across), (along[0], across)]
            .map(|(x, y)| at(x, y))
    };
    shape(pen, oblong([-27.0, 27.0], 15.0), own_colour());
    pen.painter.circle_filled(at(-2.0, 0.0), 9.0, PAPER);
    pen.line(vec![at(0.0, 0.0), at(0.0, 0.0) + vec2(40.0, 0.0)], 3.0, PAPER);
    let struck = at(-4.0, 17.0);
    pen.line(vec![struck + vec2(66.0, 0.0), struck, struck + Vec2::angled(2.48) * 34.0], 2.0, BAD);
}

/// From the side: a turret looks over a ridge that takes the shell.
fn hull_down(pen: &Pen, middle: Pos2) {
    let at = |(x, y): (f32, f32)| middle + vec2(x, y);
    shape(
        pen,
        [(-50.0, 4.0), (-14.0, 4.0), (-4.0, 12.0), (-10.0, 24.0), (-46.0, 24.0)].map(at),
        own_colour(),
    );
    shape(pen, [(-38.0, -10.0), (-22.0, -10.0), (-17.0, 3.0), (-41.0, 3.0)].map(at), PAPER);
    pen.line([(-20.0, -4.0), (10.0, -4.0)].map(at).into(), 3.0, PAPER);
    shape(
        pen,
        [(-8.0, 25.0), (6.0, 5.0), (16.0, 2.0), (26.0, 7.0), (52.0, 25.0)].map(at),
        MUTED.gamma_multiply(0.6),
    );
    pen.line([(56.0, 10.0), (32.0, 10.0)].map(at).into(), 2.0, BAD);
}
