//! The player's controls, between the HUD's panels at the foot of the screen.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{Align2, Color32, Pos2, Rect, Shape, Stroke, pos2, vec2},
};

use super::{Desk, timeline};
use crate::{
    Overlay,
    input::Action,
    kit::{ACCENT, MUTED, PAPER, Pen, Type},
    preferences::Preferences,
    theatre::{Angle, Cue, Dressing, Theatre},
};

const SIZE: bevy_egui::egui::Vec2 = vec2(672.0, 88.0);
const KEY_HEIGHT: f32 = 28.0;

/// What is on a key.
enum Face {
    Word(String),
    /// Triangles that point one way, and then an upright bar if there is one.
    Arrows {
        way: f32,
        count: u8,
        has_bar: bool,
    },
    Pause,
}

fn draw_face(pen: &Pen, at: Pos2, face: &Face, colour: Color32) {
    let bar = |x: f32| {
        pen.painter.rect_filled(
            Rect::from_center_size(at + vec2(x, 0.0), vec2(3.0, 12.0)),
            0.5,
            colour,
        )
    };
    match *face {
        Face::Word(_) => {}
        Face::Pause => _ = [-3.0, 3.0].map(bar),
        Face::Arrows { way, count, has_bar } => {
            let length = f32::from(count) * 8.0 + if has_bar { 4.0 } else { 0.0 };
            for start in (0..count).map(|index| f32::from(index) * 8.0 - length / 2.0) {
                let corners = [(start, -6.0 * way), (start + 9.0, 0.0), (start, 6.0 * way)];
                let corners = corners.map(|(x, y)| at + vec2(x * way, y)).into();
                pen.painter.add(Shape::convex_polygon(corners, colour, Stroke::NONE));
            }
            has_bar.then(|| bar(way * (length / 2.0 - 1.0)));
        }
    }
}

fn speed_text(speed: f64) -> String {
    let sign = if speed < 0.0 { "−" } else { "" };
    if speed.abs() < 1.0 {
        format!("{sign}1/{:.0}×", 1.0 / speed.abs())
    } else {
        format!("{sign}{:.0}×", speed.abs())
    }
}

pub(super) fn show(
    mut contexts: EguiContexts,
    (mut theatre, preferences): (ResMut<Theatre>, Res<Preferences>),
    mut cues: MessageWriter<Cue>,
    mut overlay: ResMut<NextState<Overlay>>,
) -> Result {
    let desk = Desk::new(Pen::new(contexts.ctx_mut()?), "bar");
    let panel = Align2::CENTER_BOTTOM
        .anchor_size(desk.pen.screen.center_bottom() + vec2(79.0, -12.0), SIZE);
    let is_shown = theatre.dressing != Dressing::Nothing && !theatre.is_posing;
    let grip = desk.ui.input(|input| input.pointer.press_origin().or(input.pointer.latest_pos()));
    theatre.is_using_the_controls = is_shown && grip.is_some_and(|at| panel.contains(at));
    if !is_shown {
        return Ok(());
    }
    desk.pen.panel(panel);
    let inner = panel.shrink2(vec2(12.0, 8.0));
    let mut tip = timeline::show(&desk, inner.with_max_y(inner.top() + 38.0), &mut theatre);

    let transport = &theatre.transport;
    let (is_playing, is_backward) = (!transport.is_paused(), transport.speed() < 0.0);
    let (word, arrows) = (
        |word: &str| Face::Word(word.into()),
        |way, count, has_bar| Face::Arrows { way, count, has_bar },
    );
    let play = if is_playing {
        Face::Pause
    } else {
        arrows(if is_backward { -1.0 } else { 1.0 }, 1, false)
    };
    let is_looping = transport.loop_s().is_some() || transport.loop_mark_s().is_some();
    let followed = if theatre.angle.follows_a_tank() { theatre.followed_name() } else { "Follow" };
    let help = |action: Action| format!("{}: {}", action.label(), preferences.key(action));
    let keys = [
        (26.0, arrows(-1.0, 1, true), false, Some(Cue::Step(-1)), help(Action::StepBack)),
        (34.0, play, false, Some(Cue::Pause), help(Action::Pause)),
        (26.0, arrows(1.0, 1, true), false, Some(Cue::Step(1)), help(Action::StepOn)),
        (30.0, arrows(-1.0, 2, false), is_backward, Some(Cue::Reverse), help(Action::Rewind)),
        (22.0, word("−"), false, Some(Cue::Slower), help(Action::Slower)),
        (50.0, Face::Word(speed_text(transport.speed())), false, None, String::new()),
        (22.0, word("+"), false, Some(Cue::Faster), help(Action::Faster)),
        (100.0, word(""), false, None, String::new()),
        (44.0, word("Loop"), is_looping, Some(Cue::Loop), help(Action::Loop)),
        (
            42.0,
            word("Best"),
            transport.is_skipping(),
            Some(Cue::OnlyHighlights),
            help(Action::OnlyHighlights),
        ),
        (66.0, word(theatre.angle.name()), false, Some(Cue::NextCamera), help(Action::NextCamera)),
        (100.0, word(followed), false, Some(Cue::FollowNext(1)), help(Action::NextTank)),
        (50.0, word("More"), false, None, "Paths, export and all the keys: Esc".into()),
    ];
    let mut left = inner.left();
    for (width, face, is_on, cue, help) in keys {
        let rect =
            Rect::from_min_size(pos2(left, inner.bottom() - KEY_HEIGHT), vec2(width, KEY_HEIGHT));
        left += width + 3.0;
        let response = match &face {
            Face::Word(word) if word.is_empty() => {
                let [now, all] =
                    [transport.elapsed_s(), transport.length_s()].map(|it| app::clock(it as f32));
                desk.pen.text(
                    rect.center() - vec2(3.0, 0.0),
                    Align2::RIGHT_CENTER,
                    Type::Label,
                    PAPER,
                    now,
                );
                desk.pen.text(
                    rect.center(),
                    Align2::LEFT_CENTER,
                    Type::Small,
                    MUTED,
                    format!("/ {all}"),
                );
                continue;
            }
            Face::Word(word) if help.is_empty() => {
                desk.pen.text(rect.center(), Align2::CENTER_CENTER, Type::Label, PAPER, word);
                continue;
            }
            Face::Word(word) => desk.button(rect, word, is_on),
            face => {
                let (response, colour) = desk.key(rect, is_on);
                draw_face(&desk.pen, rect.center(), face, colour);
                response
            }
        };
        tip = response.hovered().then(|| (rect.center().x, help)).or(tip);
        match cue.filter(|_| response.clicked()) {
            Some(cue) => _ = cues.write(cue),
            None if response.clicked() => overlay.set(Overlay::Pause),
            None => {}
        }
    }

    let above = |x: f32| pos2(x, panel.top() - 6.0);
    let is_telling = theatre.transport.is_skipping() || theatre.angle == Angle::Director;
    match (&theatre.remark, tip, theatre.highlight().filter(|_| is_telling)) {
        (Some((remark, _)), ..) => desk.tip(above(panel.center().x), Type::Body, PAPER, remark),
        (_, Some((x, tip)), _) => desk.tip(above(x), Type::Small, PAPER, &tip),
        (.., Some(highlight)) => {
            desk.tip(above(panel.center().x), Type::Strong, ACCENT, &highlight.caption)
        }
        _ => {}
    }
    Ok(())
}
