// Sun, sky and haze, as every surface sees them.
#define_import_path hulldown::light

#import bevy_pbr::{
    mesh_view_bindings::{view, lights, fog},
    shadows::fetch_directional_shadow,
    view_transformations::position_world_to_view,
}

fn to_sun() -> vec3<f32> {
    return lights.directional_lights[0].direction_to_light;
}

fn sunlight() -> vec3<f32> {
    return lights.directional_lights[0].color.rgb * view.exposure / 3.14159;
}

// Blue from above, and the sun's own colour bounced up from the ground.
fn skylight(normal: vec3<f32>) -> vec3<f32> {
    let above = lights.ambient_color.rgb * view.exposure;
    return mix(above * 0.45 + sunlight() * 0.13, above, normal.y * 0.5 + 0.5);
}

// Rolls highlights off without greying the colours below them.
fn shoulder(colour: vec3<f32>) -> vec3<f32> {
    let knee = 0.65;
    let over = max(colour - knee, vec3(0.0));
    return colour - over + over / (1.0 + over / (1.05 - knee));
}

fn haze_colour(direction: vec3<f32>) -> vec3<f32> {
    let toward = max(dot(direction, to_sun()), 0.0);
    return fog.base_color.rgb + sunlight() * (toward * toward * toward * toward * 0.13);
}

fn haze_share(distance_m: f32) -> f32 {
    let depth = distance_m * fog.be.x;
    return 1.0 - exp(-depth * (0.3 + depth * 0.7));
}

fn hazed(colour: vec3<f32>, position: vec3<f32>) -> vec3<f32> {
    let sight = position - view.world_position;
    let distance_m = length(sight);
    return mix(shoulder(colour), haze_colour(sight / distance_m), haze_share(distance_m));
}

fn lit(albedo: vec3<f32>, gloss: f32, openness: f32, normal: vec3<f32>, position: vec4<f32>, pixel: vec2<f32>) -> vec3<f32> {
    let depth = position_world_to_view(position.xyz).z;
    let shadow = fetch_directional_shadow(0u, position, normal, depth, pixel);
    // Brighter than life at a slant, so that level ground holds its colour under a low sun.
    let facing = max(dot(normal, to_sun()), 0.0);
    let sun = sunlight() * shadow * facing * (1.45 / (0.45 + facing));
    let halfway = normalize(to_sun() + normalize(view.world_position - position.xyz));
    let shine = pow(max(dot(normal, halfway), 0.0), 24.0) * gloss;
    return albedo * (sun + skylight(normal) * openness) + sun * shine;
}
