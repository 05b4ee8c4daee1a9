//! Each tank as five entities: hull, two tracks, turret and barrel.

use bevy::{mesh::MeshTag, platform::collections::HashSet, prelude::*};
use content::{Class, TankSpec};
use sim::{Frame, Pose, Random, Stage, TankId, TankView, smoothstep};

use super::{Kit, OnStage, materials::Paint, tag};
use crate::{
    battle::{Shown, Staged},
    camera::View,
    models::{self, Model},
    ui::side_colour,
};

const RECOIL_S: f32 = 0.55;
const TURRET_FLIGHT_S: f32 = 1.7;
const WRECK_SINKS_S: f32 = 0.6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Piece {
    Hull,
    /// Left is 0.
    Track(usize),
    Turret,
    Barrel,
}

#[derive(Component)]
pub(super) struct Part {
    tank: TankId,
    class: Class,
    piece: Piece,
}

pub(super) fn muster(
    mut commands: Commands,
    shown: Res<Shown>,
    kit: Res<Kit>,
    parts: Query<(Entity, &Part)>,
) {
    let mut present = HashSet::new();
    for (entity, part) in &parts {
        if shown.tank(part.tank).is_some_and(|tank| tank.class == part.class) {
            present.insert(part.tank);
        } else {
            commands.entity(entity).despawn();
        }
    }
    for &TankView { id, class, .. } in shown.tanks.iter().filter(|tank| !present.contains(&tank.id))
    {
        for (piece, model) in [
            (Piece::Hull, Model::Hull(class)),
            (Piece::Track(0), Model::Track(class)),
            (Piece::Track(1), Model::Track(class)),
            (Piece::Turret, Model::Turret(class)),
            (Piece::Barrel, Model::Barrel(class)),
        ] {
            commands.spawn((OnStage, Part { tank: id, class, piece }, kit.part(model, &kit.clean)));
        }
    }
}

type Looks<'a> =
    (&'a mut Transform, &'a mut MeshTag, &'a mut MeshMaterial3d<Paint>, &'a mut Visibility);

pub(super) fn pose(
    (shown, staged): (Res<Shown>, Res<Staged>),
    kit: Res<Kit>,
    view: Res<View>,
    mut parts: Query<(&Part, Looks)>,
) {
    for (part, (mut transform, mut mesh_tag, mut paint, mut visibility)) in &mut parts {
        let Some(tank) = shown.tank(part.tank) else { continue };
        *transform = place(part.piece, tank, &shown, &staged);
        let travel_m =
            if let Piece::Track(side) = part.piece { tank.odometer_m[side] } else { 0.0 };
        mesh_tag.set_if_neq(tag(side_colour(tank.side, &shown), travel_m / models::TRACK_LINK_M));
        let wanted = if tank.is_alive() { &kit.clean } else { &kit.burnt };
        if paint.0 != *wanted {
            paint.0 = wanted.clone();
        }
        let is_in_the_way = view.is_sniping && shown.viewer == Some(tank.id);
        visibility.set_if_neq(if is_in_the_way {
            Visibility::Hidden
        } else {
            Visibility::Inherited
        });
    }
}

fn place(piece: Piece, tank: &TankView, frame: &Frame, stage: &Stage) -> Transform {
    let spec = stage.specs.tank(tank.class);
    let wrecked_s = tank.timers.destroyed.map(|tick| frame.age_s(tick).max(0.0));
    let gone_s = stage.specs.modes.respawn_s;
    let sunk = wrecked_s.map_or(0.0, |age_s| smoothstep(gone_s - WRECK_SINKS_S, gone_s, age_s));
    let sinking = Transform::from_xyz(0.0, -sunk * spec.hull.height_m * 1.1, 0.0);

    let ground = Transform::from_translation(tank.pose.position).with_rotation(tank.pose.rotation);
    let mut hull = Transform::IDENTITY;
    hull.rotate_around(
        Vec3::Y * spec.hull.height_m * 0.4,
        Quat::from_euler(EulerRot::XZY, tank.lean.x, tank.lean.y, 0.0),
    );
    let seated = ground
        * hull
        * Transform::from_xyz(0.0, spec.hull.height_m, 0.0)
            .with_rotation(Quat::from_rotation_y(tank.pose.turret_yaw));
    let turret = || wrecked_s.map_or(seated, |age_s| thrown(seated, tank, stage, age_s));
    sinking
        * match piece {
            Piece::Hull => ground * hull,
            Piece::Track(side) => {
                ground
                    * Transform::from_xyz(
                        models::track_offset_m(spec) * [-1.0, 1.0][side],
                        0.0,
                        0.0,
                    )
            }
            Piece::Turret => turret(),
            Piece::Barrel => turret() * barrel(tank, spec, frame),
        }
}

fn barrel(tank: &TankView, spec: &TankSpec, frame: &Frame) -> Transform {
    let since_s = tank.timers.fired.map_or(RECOIL_S, |tick| frame.age_s(tick));
    let recoil = smoothstep(0.0, 0.04, since_s) * smoothstep(RECOIL_S, 0.08, since_s);
    Transform::from_xyz(0.0, spec.turret.height_m / 2.0, -Pose::trunnion_offset_m(spec))
        .with_rotation(Quat::from_rotation_x(tank.pose.gun_pitch))
        * Transform::from_xyz(0.0, 0.0, recoil * spec.barrel_m * 0.17)
}

/// The turret's tumble from its ring to the ground beside the wreck.
fn thrown(seated: Transform, tank: &TankView, stage: &Stage, age_s: f32) -> Transform {
    let mut random = Random::new(tank.id.0.into(), tank.life.into());
    let way = Vec2::from_angle(random.between(0.0, std::f32::consts::TAU));
    let rest = stage.arena.terrain.ground(seated.translation.xz() + way * random.between(4.5, 7.0));
    let part = (age_s / TURRET_FLIGHT_S).min(1.0);
    let rise_m = random.between(4.5, 7.5) * 4.0 * part * (1.0 - part);
    let tumble =
        Quat::from_axis_angle(Vec3::new(way.y, 0.0, -way.x), part * (std::f32::consts::TAU + 0.25));
    Transform::from_translation(seated.translation.lerp(rest, part) + Vec3::Y * rise_m)
        .with_rotation(tumble * seated.rotation)
}
