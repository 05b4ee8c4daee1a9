//! The two reticles: where the player looks, and where the shell would land.

use glam::Vec2;
use sim::{Contact, Surface, Zone};
use ui::{Colour, Id, Paint, Style, anchor};

use super::{pin, square};
use crate::{
    Hud, Model,
    theme::{ACCENT, BAD, DARK_TRACK, GOOD, LABEL, PAPER},
};

/// A gun with no spread still has a ring that can be seen.
const LEAST_RADIUS: f32 = 14.0;
const MOST_RADIUS: f32 = 130.0;

pub(crate) fn sights(hud: &mut Hud, parent: Id) {
    let layer = hud.add(parent, Style::FILL);
    hud.show_when(layer, "sights", |model| {
        model.living_viewer().is_some() && !model.player.hides_sights
    });
    gaze(hud, layer);
    gun(hud, layer);
    for verdict in ["Front", "Side", "Rear", "Ricochet", "Protected"] {
        hud.prime(LABEL.haloed(), verdict);
    }
}

/// What a shell would do to the armour at a contact. It says nothing of a tank that smoke hides.
fn armour(model: &Model, contact: Contact) -> Option<(Colour, &'static str)> {
    let (Surface::Tank(id), Some(plate)) = (contact.surface, contact.plate) else { return None };
    let tank = model
        .frame
        .tank(id)
        .filter(|it| it.is_alive() && it.is_spotted && it.side != model.own_side())?;
    let (specs, spec) = (&model.stage.specs, model.stage.specs.tank(tank.class));
    Some(match plate.zone(spec) {
        _ if model.frame.until_s(tank.timers.protected_until) > 0.0 => (BAD, "Protected"),
        _ if plate.is_glancing(spec, &specs.armour) => (BAD, "Ricochet"),
        Zone::Front => (ACCENT, "Front"),
        Zone::Side => (GOOD, "Side"),
        Zone::Rear => (GOOD, "Rear"),
    })
}

fn gaze(hud: &mut Hud, layer: Id) {
    let dash = |x: f32| Style::sized(8.0, 4.0).at(anchor::CENTRE, x, 0.0);
    let marks = [square(6.0), dash(-10.0), dash(10.0)].map(|style| hud.add(layer, style));
    let read = |model: &Model| {
        // The camera has found what is there already, so a metre each way is enough.
        let (aim, way) = (model.lens.aim, (model.lens.aim - model.lens.eye).normalize_or_zero());
        armour(model, model.frame.cast(&model.stage, aim - way, aim + way)?)
            .map(|(colour, _)| colour)
    };
    hud.bind(layer, "gaze", read, move |canvas, colour| {
        let paint = Paint::Panel {
            fill: colour.unwrap_or(PAPER),
            radius: 3.0,
            edge: DARK_TRACK,
            edge_width: 1.0,
        };
        marks.into_iter().for_each(|mark| canvas.set_paint(mark, paint.clone()));
    });
}

#[derive(PartialEq)]
struct Landing {
    at: Vec2,
    radius: f32,
    armour: Option<(Colour, &'static str)>,
    range_m: Option<u32>,
    /// How much of the reload is done, and the tenths of a second that are left.
    reload: Option<(f32, u32)>,
}

fn landing(model: &Model) -> Option<Landing> {
    let (frame, tank, projector) = (&*model.frame, model.viewer()?, model.projector());
    let reach_m = model.lens.aim.distance(tank.pose.position) + 6.0;
    let (place, contact) = frame.landing(&model.stage, reach_m)?;
    let (left_s, timers) = (frame.until_s(tank.timers.reloaded_at), &tank.timers);
    let reload = timers.fired.filter(|_| left_s > 0.0).map(|fired| {
        (
            1.0 - left_s / timers.reloaded_at.seconds_since(fired).max(left_s),
            (left_s * 10.0).ceil() as u32,
        )
    });
    let Some((at, ahead_m)) = projector.on_screen(place) else {
        // The turret is still coming round, and the reload waits for it in the middle.
        let waiting = Landing {
            at: Vec2::ZERO,
            radius: LEAST_RADIUS + 6.0,
            armour: None,
            range_m: None,
            reload,
        };
        return reload.map(|_| waiting);
    };
    let range_m = place.distance(tank.pose.position);
    let spread = tank.spread_deg.to_radians() * range_m / ahead_m * projector.points_per_radian;
    Some(Landing {
        at,
        radius: ((spread + LEAST_RADIUS).min(MOST_RADIUS) * 4.0).round() / 4.0,
        armour: contact.and_then(|contact| armour(model, contact)),
        range_m: contact.map(|_| range_m.round() as u32),
        reload,
    })
}

/// As wide as the spread, with the reload running round it.
fn gun(hud: &mut Hud, layer: Id) {
    let reticle = pin(hud, layer);
    let arcs = [(); 4].map(|()| hud.add(reticle, square(0.0)));
    let (left, right) = (pin(hud, reticle), pin(hud, reticle));
    let cell = |side: Vec2, y: f32| Style::sized(70.0, 15.0).at(side, 0.0, y);
    let seconds = hud.add_text(left, cell(anchor::RIGHT, 0.0), LABEL.haloed().to_the_right(), "");
    let range = hud.add_text(right, cell(anchor::LEFT, 0.0), LABEL.haloed(), "");
    let verdict = hud.add_text(right, cell(anchor::LEFT, 15.0), LABEL.haloed(), "");
    hud.bind_or_hide(reticle, "gun", landing, move |canvas, landing| {
        let (radius, (colour, word)) = (landing.radius, landing.armour.unwrap_or((PAPER, "")));
        let arc =
            |from, to, width, colour| Paint::Arc { radius, from, to, width, colour, halo: true };
        let paints = match landing.reload {
            Some((done, _)) => [
                arc(0.0, 1.0, 1.0, colour.faded(0.6)),
                arc(0.0, done, 3.5, colour),
                Paint::None,
                Paint::None,
            ],
            None => [0.125, 0.375, 0.625, 0.875].map(|at| arc(at - 0.085, at + 0.085, 2.5, colour)),
        };
        arcs.into_iter().zip(paints).for_each(|(id, paint)| canvas.set_paint(id, paint));
        canvas.set_shift(reticle, landing.at);
        canvas.set_shift(left, Vec2::NEG_X * (radius + 8.0));
        canvas.set_shift(right, Vec2::X * (radius + 8.0));
        canvas.set_shown(seconds, landing.reload.is_some());
        if let Some((_, tenths)) = landing.reload {
            canvas.set_text(seconds, format_args!("{}.{}", tenths / 10, tenths % 10));
        }
        canvas.set_shown(range, landing.range_m.is_some());
        landing
            .range_m
            .iter()
            .for_each(|metres| canvas.set_text(range, format_args!("{metres} m")));
        canvas.set_text(verdict, word);
        canvas.set_colour(verdict, colour);
    });
}
