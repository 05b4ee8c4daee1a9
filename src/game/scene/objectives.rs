//! Flags, the masts of control points, and pads.

use bevy::prelude::*;
use sim::FlagState;

use super::figures::{Figure, Livery};
use crate::{
    battle::{Shown, Staged},
    kit::{recoloured, team_colour},
    preferences::Preferences,
};

#[derive(Component)]
pub(super) enum Banner {
    Flag(usize),
    Point(usize),
}

/// The token that floats over a pad while it is ready.
#[derive(Component)]
pub(super) struct Pickup(usize);

pub(super) fn spawn(mut commands: Commands, staged: Res<Staged>) {
    // The mode can change while the stage stays, so all are made, and those that it lacks are hidden.
    let sites = &staged.arena.sites;
    let banners =
        (0..sites.flags.len()).map(Banner::Flag).chain((0..sites.points.len()).map(Banner::Point));
    for banner in banners {
        commands.spawn((banner, Figure::whole("models/flag", Vec3::new(0.6, 8.0, 0.6))));
    }
    let terrain = &staged.arena.terrain;
    for (index, pad) in staged.arena.sites.pads.iter().enumerate() {
        let level = Transform::from_translation(terrain.ground(pad.at));
        let on_slope =
            level.with_rotation(Quat::from_rotation_arc(Vec3::Y, terrain.normal(pad.at)));
        let model = |sort: &str| format!("models/{sort}_{:?}", pad.kind).to_lowercase();
        commands.spawn((Figure::whole(model("pad"), Vec3::new(5.0, 0.2, 5.0)), on_slope));
        commands.spawn((Pickup(index), Figure::whole(model("pickup"), Vec3::ONE), level));
    }
}

pub(super) fn place_flags(
    (shown, preferences): (Res<Shown>, Res<Preferences>),
    mut banners: Query<(&Banner, &mut Transform, &mut Livery, &mut Visibility)>,
) {
    let flutter = Quat::from_rotation_y((shown.time_s * 2.3).sin() as f32 * 0.2);
    for (banner, mut transform, mut livery, mut visibility) in &mut banners {
        let is_in_play = match *banner {
            Banner::Point(index) => index < shown.points.len(),
            Banner::Flag(index) => index < shown.flags.len(),
        };
        visibility.set_if_neq(if is_in_play { Visibility::Inherited } else { Visibility::Hidden });
        if !is_in_play {
            continue;
        }
        let planted = |at: Vec3, scale: f32| Transform {
            translation: at,
            rotation: flutter,
            scale: Vec3::splat(scale),
        };
        let (team, placed) = match *banner {
            Banner::Point(index) => {
                (shown.points[index].state.owner, planted(shown.points[index].position, 1.4))
            }
            Banner::Flag(index) => {
                let flag = &shown.flags[index];
                let carrier = match flag.state {
                    FlagState::Carried { tank, .. } => shown.tank(tank),
                    _ => None,
                };
                // On the back corner of the hull, and short, to stay out of its driver's way.
                let carried = carrier.map(|tank| Transform {
                    translation: tank.pose.position + tank.pose.rotation * Vec3::new(1.2, 1.0, 2.0),
                    rotation: tank.pose.rotation * Quat::from_rotation_y(-1.2) * flutter,
                    scale: Vec3::splat(0.42),
                });
                (Some(flag.team), carried.unwrap_or(planted(flag.position, 1.0)))
            }
        };
        *transform = placed;
        let colour = recoloured(preferences.video.palette, team_colour(team));
        livery.set_if_neq(Livery { team: Some(colour), ..default() });
    }
}

pub(super) fn spin_pickups(
    shown: Res<Shown>,
    staged: Res<Staged>,
    mut pickups: Query<(&Pickup, &mut Transform)>,
) {
    let turn = (shown.time_s * 1.6 % std::f64::consts::TAU) as f32;
    for (&Pickup(index), mut transform) in &mut pickups {
        let ground = staged.arena.terrain.ground(staged.arena.sites.pads[index].at);
        let grown = sim::smoothstep(0.0, 0.4, shown.age_s(shown.fixtures.pads_ready_at[index]));
        *transform = Transform {
            translation: ground + Vec3::Y * (2.4 + turn.sin() * 0.25),
            rotation: Quat::from_rotation_y(turn),
            scale: Vec3::splat(grown.max(0.001)),
        };
    }
}
