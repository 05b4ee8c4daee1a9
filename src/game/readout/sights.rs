//! The two reticles, the sniper's scope, and what a hit looks like from inside.

use std::f32::consts::TAU;

use bevy::prelude::Vec3Swizzles;
use bevy_egui::egui::{Align2, Color32, Mesh, Vec2, vec2};
use sim::{Contact, Surface, What, Zone, smoothstep};

use super::Readout;
use crate::ui::{ACCENT, BAD, GOOD, MUTED, PAPER, Pen, Type};

const HIT_SHOWN_S: f32 = 1.3;
const THREAT_SHOWN_S: f32 = 2.5;

/// A ring of colour that is clear within `inner` of the middle, and whole from `outer` on.
fn vignette(pen: &Pen, inner: f32, outer: f32, colour: Color32) {
    const SIDES: u32 = 48;
    let mut mesh = Mesh::default();
    for side in 0..=SIDES {
        let way = Vec2::angled(side as f32 * TAU / SIDES as f32);
        for (radius, colour) in
            [(inner, Color32::TRANSPARENT), (outer, colour), (pen.screen.size().length(), colour)]
        {
            mesh.colored_vertex(pen.screen.center() + way * radius, colour);
        }
    }
    for corner in (0..SIDES).flat_map(|side| [side * 3, side * 3 + 1]) {
        mesh.add_triangle(corner, corner + 1, corner + 3);
        mesh.add_triangle(corner + 1, corner + 4, corner + 3);
    }
    pen.painter.add(mesh);
}

pub(super) fn draw_scope(readout: &Readout) {
    let (pen, middle) = (&readout.pen, readout.pen.screen.center());
    if readout.view.is_sniping {
        let height = pen.screen.height();
        vignette(pen, height * 0.5, height * 0.72, Color32::from_black_alpha(215));
        for way in [Vec2::LEFT, Vec2::RIGHT, Vec2::DOWN] {
            pen.painter.line_segment(
                [middle + way * 70.0, middle + way * height * 0.7],
                (1.0, Color32::from_black_alpha(170)),
            );
            for tick in (2..7).map(|tick| middle + way * tick as f32 * 50.0) {
                pen.painter.line_segment(
                    [tick - way.rot90() * 5.0, tick + way.rot90() * 5.0],
                    (1.5, Color32::from_black_alpha(190)),
                );
            }
        }
    }
}

pub(super) fn draw(readout: &Readout) {
    if readout.me.is_alive() {
        let middle = readout.pen.screen.center();
        readout.pen.polygon(middle, vec2(0.0, 2.5), 8, PAPER);
        for way in [Vec2::LEFT, Vec2::RIGHT] {
            readout.pen.line(vec![middle + way * 7.0, middle + way * 12.0], 1.5, PAPER);
        }
        gun_reticle(readout);
    }
    hits(readout);
}

/// Where the shell would land, as wide as its spread, with the reload running round it.
fn gun_reticle(readout: &Readout) {
    let Readout { pen, frame, stage, view, me } = readout;
    let Some((landing, contact)) = frame.landing(stage, view.aim.distance(me.pose.position) + 6.0)
    else {
        return;
    };
    let Some(at) = readout.project(landing) else { return };
    let range_m = landing.distance(me.pose.position);
    let spread =
        me.spread_deg.to_radians() * range_m / view.local(landing).z * readout.points_per_radian();
    let radius = spread.min(120.0) + 13.0;
    let colour = contact.and_then(|contact| armour_colour(readout, contact)).unwrap_or(PAPER);

    let left_s = frame.until_s(me.timers.reloaded_at);
    let loaded = me
        .timers
        .fired
        .map_or(1.0, |fired| 1.0 - left_s / me.timers.reloaded_at.seconds_since(fired));
    if left_s > 0.0 {
        pen.arc(at, radius, [0.0, 1.0], 1.0, colour.gamma_multiply(0.55));
        pen.arc(at, radius, [0.0, loaded], 3.0, colour);
        pen.outlined(
            at - vec2(radius + 10.0, 0.0),
            Align2::RIGHT_CENTER,
            Type::Label,
            PAPER,
            format!("{left_s:.1}"),
        );
    } else {
        for quarter in [0.125, 0.375, 0.625, 0.875] {
            pen.arc(at, radius, [quarter - 0.085, quarter + 0.085], 2.5, colour);
        }
    }
    if contact.is_some() {
        pen.outlined(
            at + vec2(radius + 10.0, 0.0),
            Align2::LEFT_CENTER,
            Type::Small,
            PAPER,
            format!("{range_m:.0} m"),
        );
    }
}

fn armour_colour(readout: &Readout, contact: Contact) -> Option<Color32> {
    let (Surface::Tank(id), Some(plate)) = (contact.surface, contact.plate) else { return None };
    let tank =
        readout.frame.tank(id).filter(|tank| tank.is_alive() && tank.side != readout.me.side)?;
    let (specs, spec) = (&readout.stage.specs, readout.stage.specs.tank(tank.class));
    Some(match plate.zone(spec) {
        _ if plate.is_glancing(spec, &specs.armour)
            || readout.frame.until_s(tank.timers.protected_until) > 0.0 =>
        {
            BAD
        }
        Zone::Front => ACCENT,
        Zone::Side | Zone::Rear => GOOD,
    })
}

fn hits(readout: &Readout) {
    let Readout { pen, frame, view, me, .. } = readout;
    let middle = pen.screen.center();
    for (event, age_s) in frame.aged_events().filter(|&(_, age_s)| age_s < THREAT_SHOWN_S) {
        let rising = |kind: Type, colour: Color32, text: String| {
            if let Some(at) = readout.project(event.at) {
                let pen = pen.faded(smoothstep(HIT_SHOWN_S, HIT_SHOWN_S * 0.6, age_s));
                pen.outlined(
                    at + vec2(34.0, -24.0 - 34.0 * age_s.sqrt()),
                    Align2::LEFT_BOTTOM,
                    kind,
                    colour,
                    text,
                );
            }
        };
        let threat = |direction: bevy::prelude::Vec3, colour: Color32| {
            let turn = view.transform.forward().xz().angle_to(-direction.xz()) / TAU;
            pen.faded(smoothstep(THREAT_SHOWN_S, 1.0, age_s)).arc(
                middle,
                150.0,
                [turn - 0.045, turn + 0.045],
                7.0,
                colour,
            );
        };
        match event.what {
            What::Hit(hit) if hit.shooter == me.id => {
                let label = if hit.zone == Zone::Rear { " rear" } else { "" };
                rising(Type::Heading, ACCENT, format!("{}{label}", hit.damage));
                for way in [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)] {
                    pen.faded(1.0 - age_s / 0.45).line(
                        vec![middle + way * 9.0, middle + way * 19.0],
                        2.5,
                        PAPER,
                    );
                }
            }
            What::Hit(hit) if hit.victim == me.id => {
                threat(hit.direction, BAD);
                if age_s < 0.5 {
                    vignette(
                        pen,
                        pen.screen.height() * 0.5,
                        pen.screen.width() * 0.6,
                        BAD.gamma_multiply(0.5 - age_s),
                    );
                }
            }
            What::Ricocheted { shooter, .. } if shooter == me.id => {
                rising(Type::Strong, MUTED, "Ricochet".into())
            }
            What::Ricocheted { shooter, off, .. } if off == me.id => {
                if let Some(shooter) = frame.tank(shooter) {
                    threat(me.pose.position - shooter.pose.position, PAPER);
                }
            }
            _ => {}
        }
    }
}
