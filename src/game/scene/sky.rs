//! The sun, the sky, the haze and the colour grade.

use bevy::{prelude::*, render::view::ColorGrading};
use content::Sun;

use super::{Noise, linear, materials::Sky};
use crate::{
    battle::{Shown, Staged, Viewpoint},
    camera::{Eye, View},
    graphics::Quality,
    kit::INK,
};

/// Beyond the outer hills of the largest map.
const DOME_RADIUS_M: f32 = 6000.0;
const SUN_LUX: f32 = 2900.0;
const SKY_NITS: f32 = 560.0;
/// Haze lies low. From this much higher, one sees twice as far.
const HAZE_DEPTH_M: f32 = 110.0;
/// A mist sets the tank off from the map: where it begins, and how far one sees into it.
const GARAGE_MIST_M: (f32, f32) = (20.0, 110.0);
/// After this long, clouds, wind, ripples and snow are all back where they began. `light.wgsl` has it too.
const PERIOD_S: f64 = 1000.0;
/// How far the warmest grade moves the white point.
const WARMEST: f32 = 0.025;

#[derive(Component)]
pub(super) struct Dome;

pub(crate) fn toward_sun(sun: &Sun) -> Vec3 {
    let (bearing, height) = (sun.bearing_deg.to_radians(), sun.height_deg.to_radians());
    Quat::from_euler(EulerRot::YXZ, std::f32::consts::PI - bearing, -height, 0.0) * Vec3::Z
}

pub(super) fn spawn(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>) {
    commands.insert_resource(ClearColor(Color::srgb_u8(INK.r(), INK.g(), INK.b())));
    commands.spawn(DirectionalLight { shadow_depth_bias: 0.08, ..default() });
    // A negative radius turns the sphere inside out.
    commands.spawn((Dome, Mesh3d(meshes.add(Sphere::new(-DOME_RADIUS_M).mesh().uv(16, 8)))));
}

pub(super) fn light_the_map(
    mut commands: Commands,
    (staged, quality): (Res<Staged>, Res<Quality>),
    (noise, mut skies): (Res<Noise>, ResMut<Assets<Sky>>),
    sun: Single<(&mut DirectionalLight, &mut Transform)>,
    dome: Single<Entity, With<Dome>>,
    mut ambient: ResMut<GlobalAmbientLight>,
) {
    let look = &staged.arena.map.look;
    let colour = |light: Vec3| Color::from(LinearRgba::from_vec3(light));
    let (mut light, mut transform) = sun.into_inner();
    light.color = colour(linear(look.sun.colour));
    light.illuminance = SUN_LUX * look.sun.strength;
    transform.look_to(-toward_sun(&look.sun), Vec3::Y);

    ambient.color = colour(linear(look.sky).lerp(linear(look.haze), 0.4) + 0.12);
    ambient.brightness = SKY_NITS;
    let sky =
        Sky { zenith: linear(look.sky).extend(1.0), noise: noise.image.clone(), quality: *quality };
    commands.entity(*dome).insert(MeshMaterial3d(skies.add(sky)));
}

pub(super) fn keep_overhead(view: Res<View>, mut dome: Single<&mut Transform, With<Dome>>) {
    dome.translation = view.transform.translation;
}

/// The engine only carries these to `light.wgsl`, which gives them their meaning.
pub(super) fn weather(
    (view, staged, shown): (Res<View>, Res<Staged>, Res<Shown>),
    viewpoint: Res<Viewpoint>,
    eye: Single<(&mut DistanceFog, &mut ColorGrading), With<Eye>>,
) {
    let (look, altitude_m) = (&staged.arena.map.look, view.altitude_m(&staged.arena.terrain));
    let (mut fog, mut grading) = eye.into_inner();
    let in_the_open_m = look.visibility_m * (1.0 + altitude_m / HAZE_DEPTH_M);
    let (clear_m, visibility_m) =
        viewpoint.turntable.map_or((0.0, in_the_open_m), |_| GARAGE_MIST_M);
    fog.color = LinearRgba::from_vec3(linear(look.haze)).into();
    fog.falloff = FogFalloff::Linear { start: 1.5 / visibility_m, end: clear_m };
    grading.midtones.lift = look.clouds;
    grading.global.hue = shown.time_s.rem_euclid(PERIOD_S) as f32;
    grading.global.temperature = look.grade.warmth * WARMEST;
    grading.global.post_saturation = look.grade.saturation;
    grading.midtones.contrast = look.grade.contrast;
}
