//! The sun, the sky and the haze.

use bevy::prelude::*;

use super::{Noise, linear, materials::Sky};
use crate::{
    battle::Staged,
    camera::{Eye, View},
    kit::INK,
};

/// Beyond the outer hills of the largest map.
const DOME_RADIUS_M: f32 = 6000.0;
const SUN_LUX: f32 = 2900.0;
const SKY_NITS: f32 = 560.0;
/// Haze lies low. From this much higher, one sees twice as far.
const HAZE_DEPTH_M: f32 = 110.0;

#[derive(Component)]
pub(super) struct Dome;

pub(super) fn spawn(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>) {
    commands.insert_resource(ClearColor(Color::srgb_u8(INK.r(), INK.g(), INK.b())));
    commands.spawn(DirectionalLight {
        shadow_maps_enabled: true,
        shadow_depth_bias: 0.08,
        ..default()
    });
    // A negative radius turns the sphere inside out.
    commands.spawn((Dome, Mesh3d(meshes.add(Sphere::new(-DOME_RADIUS_M).mesh().uv(16, 8)))));
}

pub(super) fn light_the_map(
    mut commands: Commands,
    (staged, noise, assets): (Res<Staged>, Res<Noise>, Res<AssetServer>),
    sun: Single<(&mut DirectionalLight, &mut Transform)>,
    dome: Single<Entity, With<Dome>>,
    mut ambient: ResMut<GlobalAmbientLight>,
) {
    let look = &staged.arena.map.look;
    let colour = |light: Vec3| Color::from(LinearRgba::from_vec3(light));
    let (mut light, mut transform) = sun.into_inner();
    light.color = colour(linear(look.sun.colour));
    light.illuminance = SUN_LUX * look.sun.strength;
    let (bearing, height) = (look.sun.bearing_deg.to_radians(), look.sun.height_deg.to_radians());
    transform.rotation =
        Quat::from_euler(EulerRot::YXZ, std::f32::consts::PI - bearing, -height, 0.0);

    ambient.color = colour(linear(look.sky).lerp(linear(look.haze), 0.4) + 0.12);
    ambient.brightness = SKY_NITS;
    let sky = Sky { zenith: linear(look.sky).extend(1.0), noise: noise.image.clone() };
    commands.entity(*dome).insert(MeshMaterial3d(assets.add(sky)));
}

pub(super) fn keep_overhead(view: Res<View>, mut dome: Single<&mut Transform, With<Dome>>) {
    dome.translation = view.transform.translation;
}

pub(super) fn haze(
    view: Res<View>,
    staged: Res<Staged>,
    mut fog: Single<&mut DistanceFog, With<Eye>>,
) {
    let (look, altitude_m) = (&staged.arena.map.look, view.altitude_m(&staged.arena.terrain));
    let visibility_m = look.visibility_m * (1.0 + altitude_m / HAZE_DEPTH_M);
    fog.color = LinearRgba::from_vec3(linear(look.haze)).into();
    fog.falloff = FogFalloff::Exponential { density: 1.5 / visibility_m };
}
