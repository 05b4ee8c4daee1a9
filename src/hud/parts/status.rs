//! The viewer's own tank: health, speed, ability, damage and boosts, and which way it points.

use content::PadKind;
use glam::{Vec3, Vec3Swizzles};
use ui::{Canvas, Colour, Icon, Id, Length, Paint, Row, Style, anchor};

use super::square;
use crate::{
    Hud, Model, icons,
    theme::{
        ACCENT, BAD, BODY, CHIP, GOOD, HEADING, INK, LABEL, MARGIN, MUTED, PAPER, PLATE, SMALL,
        TRACK, ink, pad_colour,
    },
    words,
};

pub(super) const HEIGHT: f32 = 88.0;
const WIDTH: f32 = 268.0;
const LOW_HEALTH: f32 = 0.35;

pub(crate) fn status(hud: &mut Hud, parent: Id) {
    let corner =
        Style::sized(WIDTH + 6.0 + HEIGHT, HEIGHT).at(anchor::BOTTOM_LEFT, MARGIN, -MARGIN);
    let group = hud.add(parent, corner);
    hud.show_when(group, "status", |model| model.viewer().is_some());
    let style = Style::sized(WIDTH, HEIGHT).padded(14.0, 8.0).at(anchor::LEFT, 0.0, 0.0);
    let panel = hud.add_painted(group, style, PLATE);
    health(hud, panel);
    ability(hud, panel);
    compass(hud, group);
    let chips = Style::sized(600.0, 24.0).row(4.0).at(anchor::TOP_LEFT, 0.0, -29.0);
    let chips = hud.add(group, chips);
    hud.list(chips, "conditions", conditions, ConditionRow::build);
    let labels =
        ["Track", "Engine", "Protected", "Speed", "Rapid reload", "Boost", "Smoke", "Harden"];
    labels.into_iter().for_each(|label| hud.prime(LABEL, &format!("{label} 0")));
}

fn health(hud: &mut Hud, panel: Id) {
    let top = hud.add(panel, Style::sized(170.0, 30.0).row(8.0).at(anchor::TOP_LEFT, 0.0, -2.0));
    let number = hud.add_text(top, Style::FIT, HEADING, "");
    let class =
        hud.add_text(top, Style::FIT.at(anchor::CENTRE, 0.0, 4.0), SMALL.coloured(MUTED), "");
    let bar = hud.add(panel, Style::sized(Length::Fill, 9.0).at(anchor::TOP, 0.0, 31.0));
    let read = |model: &Model| {
        model.viewer().map(|it| (it.class, it.health, model.stage.specs.tank(it.class).health))
    };
    hud.bind(panel, "health", read, move |canvas, health| {
        let Some((kind, health, most)) = *health else { return };
        let share = health as f32 / most as f32;
        canvas.set_text(number, health);
        canvas.set_colour(number, if share < LOW_HEALTH { BAD } else { PAPER });
        canvas.set_text(class, words::class(kind));
        let fill = if share < LOW_HEALTH { BAD } else { GOOD };
        canvas.set_paint(bar, Paint::Bar { share, fill, track: TRACK });
    });
    let style = Style::sized(70.0, 16.0).at(anchor::TOP_RIGHT, 0.0, 9.0);
    let speed = hud.add_text(panel, style, SMALL.to_the_right(), "");
    let read = |model: &Model| model.viewer().map_or(0, |it| (it.speed_m_s * 3.6).round() as i32);
    hud.bind(speed, "speed", read, move |canvas, km_h| {
        let reverse = if *km_h < 0 { "R " } else { "" };
        canvas.set_text(speed, format_args!("{reverse}{} km/h", km_h.abs()));
    });
}

fn ability(hud: &mut Hud, panel: Id) {
    let line =
        hud.add(panel, Style::sized(Length::Fill, 22.0).row(8.0).at(anchor::BOTTOM, 0.0, -1.0));
    let key = hud.add_text(line, Style::sized(52.0, 22.0), LABEL.centred(), "");
    let icon = hud.add(line, square(16.0));
    let name = hud.add_text(line, Style::sized(56.0, Length::Fill), BODY, "");
    let bar = hud.add(line, Style::sized(Length::Fill, 4.0));
    let read = |model: &Model| {
        let (tank, specs, player) = (model.viewer()?, &model.stage.specs, &model.player);
        let wait_s = model.frame.until_s(tank.timers.ability_ready_at);
        let button = match () {
            () if !tank.is_alive() => None,
            () if player.is_spectating || player.hides_keys => Some("Ready"),
            () => Some(player.keys.ability),
        };
        let charge = ((1.0 - wait_s / specs.abilities.cooldown_s) * 100.0).floor().max(0.0) / 100.0;
        Some((specs.tank(tank.class).ability, wait_s.ceil() as u32, charge, button))
    };
    hud.bind(line, "ability", read, move |canvas, state| {
        let Some((ability, wait_s, share, button)) = *state else { return };
        let button = button.filter(|_| wait_s == 0);
        match (button, wait_s) {
            (None, 1..) => canvas.set_text(key, wait_s),
            _ => canvas.set_text(key, button.unwrap_or("-")),
        }
        let (fill, letters, words) =
            if button.is_some() { (ACCENT, INK, PAPER) } else { (TRACK, MUTED, MUTED) };
        canvas.set_paint(key, Paint::fill(fill, 5.0));
        canvas.set_colour(key, letters);
        canvas.set_paint(icon, Paint::icon(icons::ability(ability), words));
        canvas.set_text(name, words::ability(ability).0);
        canvas.set_colour(name, words);
        let fill = if button.is_some() { ACCENT } else { MUTED };
        canvas.set_paint(bar, Paint::Bar { share, fill, track: TRACK });
    });
}

/// The hull and the gun, with the camera's direction up. A damaged module is red.
fn compass(hud: &mut Hud, group: Id) {
    let panel = hud.add_painted(group, square(HEIGHT).at(anchor::RIGHT, 0.0, 0.0), PLATE);
    let hull = hud.add(panel, square(58.0).moving());
    let tracks =
        [-17.0, 17.0].map(|x| hud.add(hull, Style::sized(7.0, 48.0).at(anchor::CENTRE, x, 2.0)));
    let engine = hud.add(hull, Style::sized(16.0, 9.0).at(anchor::BOTTOM, 0.0, -6.0));
    let turret = hud.add_painted(panel, square(72.0).moving(), Paint::haloed(icons::TURRET, PAPER));
    let ways = |model: &Model| {
        let turn = |way: Vec3| (model.facing().angle_to(way.xz()) * 200.0).round() / 200.0;
        model.viewer().map(|it| [it.pose.rotation * Vec3::NEG_Z, it.pose.gun_direction()].map(turn))
    };
    hud.bind(panel, "compass", ways, move |canvas, ways| {
        ways.iter().flatten().zip([hull, turret]).for_each(|(&way, id)| canvas.set_turn(id, way));
    });
    let modules = |model: &Model| {
        let tank = model.viewer()?;
        let until = [tank.timers.track_broken_until, tank.timers.engine_damaged_until];
        let colour = if tank.is_alive() { model.colour(tank.side) } else { MUTED.faded(0.3) };
        Some((colour, until.map(|until| tank.is_alive() && model.frame.until_s(until) > 0.0)))
    };
    hud.bind(panel, "modules", modules, move |canvas, modules| {
        let Some((colour, [track_is_broken, engine_is_damaged])) = *modules else { return };
        canvas.set_paint(hull, Paint::icon(icons::HULL, colour));
        let track = Paint::fill(if track_is_broken { BAD } else { MUTED.faded(0.45) }, 3.0);
        tracks.into_iter().for_each(|id| canvas.set_paint(id, track.clone()));
        canvas.set_paint(
            engine,
            Paint::fill(if engine_is_damaged { BAD } else { INK.faded(0.6) }, 2.0),
        );
    });
}

#[derive(Clone, PartialEq)]
struct Condition {
    label: &'static str,
    icon: Icon,
    colour: Colour,
    left_s: u32,
}

fn conditions(model: &Model, conditions: &mut Vec<Condition>) {
    let Some(tank) = model.living_viewer() else { return };
    let (timers, ability) = (&tank.timers, model.stage.specs.tank(tank.class).ability);
    let pad = |label, kind: PadKind, until| (label, icons::pad(kind), ink(pad_colour(kind)), until);
    let all = [
        ("Track", icons::TRACK, BAD, timers.track_broken_until),
        ("Engine", icons::ENGINE, BAD, timers.engine_damaged_until),
        ("Protected", icons::SHIELD, PAPER, timers.protected_until),
        (words::ability(ability).0, icons::ability(ability), ACCENT, timers.ability_until),
        pad("Speed", PadKind::Speed, timers.speed_pad_until),
        pad("Rapid reload", PadKind::Reload, timers.reload_pad_until),
    ];
    let timed = all.map(|(label, icon, colour, until)| Condition {
        label,
        icon,
        colour,
        left_s: model.frame.until_s(until).ceil() as u32,
    });
    conditions.extend(timed.into_iter().filter(|condition| condition.left_s > 0));
}

struct ConditionRow {
    root: Id,
    icon: Id,
    label: Id,
}

impl ConditionRow {
    fn build(canvas: &mut Canvas, parent: Id) -> Self {
        let root = canvas.add_painted(
            parent,
            Style::sized(Length::Fit, 24.0).row(5.0).padded(8.0, 0.0),
            CHIP,
        );
        Self {
            root,
            icon: canvas.add(root, square(14.0)),
            label: canvas.add_text(root, Style::FIT, LABEL, ""),
        }
    }
}

impl Row for ConditionRow {
    type Item = Condition;
    type Key = &'static str;

    fn key(condition: &Condition) -> &'static str {
        condition.label
    }

    fn root(&self) -> Id {
        self.root
    }

    fn show(&self, canvas: &mut Canvas, condition: &Condition, _: Option<&Condition>) {
        canvas.set_paint(self.icon, Paint::icon(condition.icon, condition.colour));
        canvas.set_text(self.label, format_args!("{} {}", condition.label, condition.left_s));
        canvas.set_colour(self.label, condition.colour);
    }
}
