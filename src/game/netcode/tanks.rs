//! Over the scene: a ring under each replica, its ghost, and a line to each who is sent updates.

use std::f32::consts::TAU;

use bevy::prelude::{Quat, Vec2, Vec3, Vec3Swizzles};
use bevy_egui::egui::{Align2, Color32, Pos2, Stroke, vec2};
use session::{Reception, Replica};
use sim::TankView;

use super::{Overlay, colour};
use crate::kit::{PAPER, Type, words};

const NEAREST_M: f32 = 0.5;
/// A ghost that is nearer to its replica than the first is faint, and at the second is solid.
const GHOST_FADES_IN_M: (f32, f32) = (0.05, 0.4);
const GHOST: Color32 = Color32::from_rgb(0x9b, 0xf0, 0xff);
const RINGED_WITHIN_M: f32 = 260.0;

pub(super) fn draw(overlay: &Overlay) {
    let (me, terrain) = (overlay.sight.me, &overlay.sight.stage.arena.terrain);
    for &(tank, reception, helper) in &overlay.netcode.audience {
        let from = helper.map_or(Some(me), |helper| overlay.tank(helper));
        if let Some((from, to)) =
            from.zip(overlay.tank(tank)).filter(|_| reception != Reception::Sparse)
        {
            let [from, to] = [from, to].map(|tank| tank.pose.position + Vec3::Y * 2.0);
            let rise_m = from.distance(to) * 0.08;
            let arch = (0..=16).map(|step| step as f32 / 16.0);
            let arch =
                arch.map(|part| from.lerp(to, part) + Vec3::Y * rise_m * 4.0 * part * (1.0 - part));
            trace(overlay, arch, Stroke::new(2.0, colour(reception)));
        }
    }
    let mut labels = Vec::new();
    for replica in &overlay.netcode.replicas {
        let is_near =
            |tank: &&TankView| tank.pose.position.distance(me.pose.position) < RINGED_WITHIN_M;
        let Some(tank) = overlay.tank(replica.tank).filter(is_near) else { continue };
        let ring = (0..=24).map(|step| {
            terrain
                .ground(tank.pose.position.xz() + Vec2::from_angle(step as f32 * TAU / 24.0) * 4.6)
                + Vec3::Y * 0.2
        });
        trace(
            overlay,
            ring,
            Stroke::new(if replica.is_attended { 3.0 } else { 1.5 }, colour(replica.reception)),
        );
        ghost(overlay, tank, replica, &mut labels);
    }
}

/// The hull's box, where the real tank is. `labels` are the places that have one already.
fn ghost(overlay: &Overlay, tank: &TankView, replica: &Replica, labels: &mut Vec<Pos2>) {
    let Some((gap, turn)) = replica.to_truth else { return };
    let (sight, error_m) = (overlay.sight, gap.length());
    let (hull, terrain, at) =
        (sight.stage.specs.tank(tank.class).hull, &sight.stage.arena.terrain, tank.pose.position);
    let origin = at + terrain.ground(at.xz() + gap) - terrain.ground(at.xz());
    let rotation = Quat::from_rotation_y(turn) * tank.pose.rotation;
    let corner = |index: usize, height: f32| {
        let [x, z] = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]][index % 4];
        origin + rotation * Vec3::new(x * hull.width_m, height * hull.height_m, z * hull.length_m)
    };
    let opacity = sim::smoothstep(GHOST_FADES_IN_M.0, GHOST_FADES_IN_M.1, error_m);
    let stroke = Stroke::new(2.0, GHOST.gamma_multiply(0.35 + 0.65 * opacity));
    for height in [0.0, 1.0] {
        trace(overlay, (0..=4).map(|index| corner(index, height)), stroke);
    }
    (0..4).for_each(|index| {
        trace(overlay, [corner(index, 0.0), corner(index, 1.0)].into_iter(), stroke)
    });
    trace(overlay, [at, origin].into_iter(), stroke);
    let is_free = |at: &Pos2| {
        labels.iter().all(|label| (*label - *at).abs().x > 50.0 || (*label - *at).abs().y > 16.0)
    };
    if let Some(under) = sight.project(at).filter(|_| replica.is_attended).filter(is_free) {
        labels.push(under);
        sight.pen.outlined(
            under + vec2(0.0, 10.0),
            Align2::CENTER_TOP,
            Type::Label,
            PAPER,
            words::length(error_m),
        );
    }
}

/// A line through points of the scene, less whatever of it is behind the camera.
fn trace(overlay: &Overlay, points: impl Iterator<Item = Vec3>, stroke: Stroke) {
    let sight = overlay.sight;
    let on_screen = |point: Vec3| -> Pos2 { sight.pen.screen.center() + sight.offset(point) };
    let points = Vec::from_iter(points);
    for run in
        points.split(|&point| sight.view.local(point).z < NEAREST_M).filter(|run| run.len() > 1)
    {
        sight.pen.painter.line(run.iter().copied().map(on_screen).collect(), stroke);
    }
}
