//! Labels over tanks, objectives and pings.

use bevy::prelude::Vec3;
use bevy_egui::egui::{Align2, Color32, Pos2, Rect, vec2};
use sim::{FlagState, TankView, What, smoothstep};

use super::Readout;
use crate::ui::{ACCENT, INK, PAPER, Type, ink, team_colour, words};

pub(super) const PING_SHOWN_S: f32 = 5.0;
/// Beyond these a tank is a dot, or a large match would be all labels.
const FRIENDS_IN_FULL_M: f32 = 70.0;
const ENEMIES_IN_FULL_M: f32 = 170.0;
const NAMED_WITHIN_M: f32 = 35.0;
const NAMED_NEAR_AIM: f32 = 70.0;

pub(super) fn draw(readout: &Readout) {
    let Readout { pen, frame, me, .. } = readout;
    for tank in
        frame.tanks.iter().filter(|tank| tank.id != me.id && tank.is_alive() && tank.is_spotted)
    {
        label_tank(readout, tank);
    }
    for (point, letter) in frame.points.iter().zip(words::POINT_LETTERS) {
        let at = waypoint(readout, point.position + Vec3::Y * 13.0, "");
        super::score::point_badge(readout, at, point, letter);
    }
    let carrying =
        |state: FlagState| matches!(state, FlagState::Carried { tank, .. } if tank == me.id);
    for flag in &frame.flags {
        let is_ours = me.side.team() == Some(flag.team);
        let home = frame.flags.get(flag.team.other() as usize).map_or(flag.home, |ours| ours.home);
        let (position, order, colour) = match (flag.state, is_ours) {
            (state, _) if carrying(state) => (home, "Bring it home", ACCENT),
            (FlagState::Home, true) if frame.flags.iter().any(|flag| carrying(flag.state)) => {
                continue;
            }
            (state, _) => {
                let orders = match state {
                    FlagState::Home => ["Take", "Guard"],
                    FlagState::Carried { .. } => ["Escort", "Stop"],
                    FlagState::Dropped { .. } => ["Take", "Defend"],
                };
                (flag.position, orders[usize::from(is_ours)], ink(team_colour(Some(flag.team))))
            }
        };
        pennant(readout, waypoint(readout, position + Vec3::Y * 10.0, order), 13.0, colour);
    }
    for (event, age_s) in frame.aged_events().filter(|&(_, age_s)| age_s < PING_SHOWN_S) {
        if let What::Pinged { .. } = event.what {
            let at = waypoint(readout, event.at + Vec3::Y * 2.0, "");
            pen.polygon(at, vec2(0.0, 9.0 + 10.0 * smoothstep(0.3, 0.0, age_s)), 3, ACCENT);
        }
    }
}

fn label_tank(readout: &Readout, tank: &TankView) {
    let Readout { pen, stage, me, .. } = readout;
    let spec = stage.specs.tank(tank.class);
    let Some(top) = readout.project(tank.pose.eye(spec) + Vec3::Y * 0.6) else { return };
    let at = top - vec2(0.0, 10.0);
    let distance_m = tank.pose.position.distance(me.pose.position);
    let is_aimed_at = top.distance(pen.screen.center()) < NAMED_NEAR_AIM;
    let in_full_m = if tank.side == me.side { FRIENDS_IN_FULL_M } else { ENEMIES_IN_FULL_M };
    let is_target = is_aimed_at && is_nearest_to_aim(readout, tank) && tank.side != me.side;
    if distance_m > in_full_m && !is_target {
        return readout.badge(at, 4.0, tank.side);
    }
    readout.badge(at, 6.5, tank.side);
    let bar = Rect::from_center_size(
        at - vec2(0.0, 13.0),
        vec2(if is_target { 48.0 } else { 34.0 }, 4.0),
    );
    pen.bar(bar, tank.health as f32 / spec.health as f32, readout.colour(tank.side));
    if distance_m < NAMED_WITHIN_M || is_target {
        pen.outlined(
            bar.center_top() - vec2(0.0, 3.0),
            Align2::CENTER_BOTTOM,
            Type::Small,
            PAPER,
            &tank.name,
        );
    }
}

fn is_nearest_to_aim(readout: &Readout, tank: &TankView) -> bool {
    let miss = |tank: &TankView| readout.offset(tank.pose.position).length();
    let mut enemies = readout
        .frame
        .tanks
        .iter()
        .filter(|other| other.side != readout.me.side && other.is_spotted && other.is_alive());
    enemies.all(|other| miss(other) >= miss(tank))
}

/// Writes an order and the distance under a place, which is kept within the screen's edge.
fn waypoint(readout: &Readout, position: Vec3, order: &str) -> Pos2 {
    let Readout { pen, view, me, .. } = readout;
    let bounds = pen.screen.size() / 2.0 - vec2(60.0, 150.0);
    let mut offset = readout.offset(position);
    if view.local(position).z < 0.0 {
        // What is behind is shown at the side to turn to.
        offset = vec2(bounds.x.copysign(offset.x), 0.0);
    }
    let at = pen.screen.center() + offset / (offset.abs() / bounds).max_elem().max(1.0);
    let distance_m = (position - me.pose.position).with_y(0.0).length();
    pen.outlined(
        at + vec2(0.0, 18.0),
        Align2::CENTER_TOP,
        Type::Small,
        PAPER,
        format!("{order} {distance_m:.0} m").trim(),
    );
    at
}

pub(super) fn pennant(readout: &Readout, at: Pos2, radius: f32, colour: Color32) {
    let painter = &readout.pen.painter;
    painter.circle(at, radius, INK.gamma_multiply(0.85), (1.5, colour));
    let unit = radius / 13.0;
    painter.line_segment([at + vec2(-4.0, -7.0) * unit, at + vec2(-4.0, 8.0) * unit], (1.5, PAPER));
    readout.pen.polygon(at + vec2(0.0, -2.0) * unit, vec2(7.0 * unit, 0.0), 3, colour);
}
