//! With nobody's tank to follow, a slow circle round the middle of the map.

use bevy::prelude::*;

use super::View;
use crate::battle::{Shown, Staged};

const RADIUS_M: f32 = 78.0;
const HEIGHT_M: f32 = 24.0;
const TURN_RAD_S: f32 = 0.03;

pub(super) fn circle(
    shown: Res<Shown>,
    staged: Res<Staged>,
    time: Res<Time>,
    mut view: ResMut<View>,
) {
    if shown.viewer().is_none() {
        *view = toured(&staged, time.elapsed_secs());
    }
}

pub(crate) fn toured(staged: &Staged, time_s: f32) -> View {
    let (terrain, centre) = (&staged.arena.terrain, staged.arena.sites.points[1]);
    let on_circle = |angle: f32| centre + Vec2::from_angle(angle) * RADIUS_M;
    let highest_m =
        (0..32).map(|step| terrain.height_m(on_circle(step as f32 / 5.0))).fold(f32::MIN, f32::max);
    let at = on_circle(1.9 + time_s * TURN_RAD_S);
    let aim = terrain.ground(centre) + Vec3::Y * 10.0;
    let mut transform =
        Transform::from_xyz(at.x, highest_m + HEIGHT_M, at.y).looking_at(aim, Vec3::Y);
    // The menus are on the left, so the subject goes to the right.
    transform.rotate_y(0.22);
    View { transform, aim, ..default() }
}
