//! The baseline: a plane and 200 cubes in Bevy's own material, under a sun with no shadows.

use bevy::{
    prelude::*,
    render::{RenderApp, render_resource::PipelineCache},
};

use crate::offscreen;

const CUBES: UVec2 = UVec2::new(20, 10);
const QUIET_FRAMES: u32 = 5;

pub(super) fn build(size: UVec2) -> App {
    let mut app = App::new();
    offscreen::add_engine(&mut app, size);
    offscreen::finish(&mut app);
    let world = app.world_mut();
    let paint = MeshMaterial3d::<StandardMaterial>(world.add_asset(StandardMaterial::default()));
    let plane = world.add_asset(Plane3d::default().mesh().size(400.0, 400.0));
    let cube = world.add_asset(Cuboid::from_length(2.0));
    world.spawn((Mesh3d(plane), paint.clone()));
    for place in (0..CUBES.x * CUBES.y).map(|index| UVec2::new(index % CUBES.x, index / CUBES.x)) {
        let at = (place.as_vec2() - (CUBES - 1).as_vec2() / 2.0) * 4.0;
        world.spawn((Mesh3d(cube.clone()), paint.clone(), Transform::from_xyz(at.x, 1.0, at.y)));
    }
    world.spawn((
        DirectionalLight::default(),
        Transform::default().looking_to(Vec3::new(1.0, -2.0, -1.0), Vec3::Y),
    ));
    // Placed as the game's is, and with no antialiasing, as the low preset has none.
    let eye = Transform::from_xyz(0.0, 7.0, 58.0).looking_at(Vec3::ZERO, Vec3::Y);
    world.spawn((Camera3d::default(), Msaa::Off, eye));
    app
}

/// Each frame's milliseconds, once its shaders are ready.
pub(super) fn measure(app: &mut App, frames: u32) -> Vec<f32> {
    let mut quiet = 0;
    while quiet < QUIET_FRAMES {
        offscreen::draw_a_frame(app);
        let pipelines = app.sub_app(RenderApp).world().resource::<PipelineCache>();
        quiet = if pipelines.waiting_pipelines().next().is_none() { quiet + 1 } else { 0 };
    }
    (0..frames).map(|_| super::time_a_frame(app)).collect()
}
