//! What the garage's tank stands on.

use bevy::prelude::*;

use super::figures::Figure;
use crate::battle::Viewpoint;

#[derive(Component)]
pub(super) struct Turntable;

pub(super) fn spawn(mut commands: Commands) {
    let figure = Figure::whole("models/turntable", Vec3::new(9.0, 0.1, 9.0));
    commands.spawn((Turntable, figure, Visibility::Hidden));
}

pub(super) fn place(
    viewpoint: Res<Viewpoint>,
    turntable: Single<(&mut Transform, &mut Visibility), With<Turntable>>,
) {
    let (mut transform, mut visibility) = turntable.into_inner();
    visibility
        .set_if_neq(viewpoint.turntable.map_or(Visibility::Hidden, |_| Visibility::Inherited));
    transform.set_if_neq(viewpoint.turntable.unwrap_or_default());
}
