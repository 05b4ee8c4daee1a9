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

// Match time, so that wind and weather stop and run backwards with all else. It runs from 0 to 1 in
// 1,000 s, and wraps. The grade has fields to spare, which vertex shaders can read too.
fn clock() -> f32 {
    return view.color_grading.hue * 0.001;
}

// A sine of so many whole turns in that period.
fn swing(turns: f32, phase: f32) -> f32 {
    return sin(fract(clock() * turns) * 6.2831853 + phase);
}

// Gusts that run across the map, from about -1 to 1.
fn wind(at: vec2<f32>) -> f32 {
    return swing(260.0, at.x * 0.11 + at.y * 0.06) * 0.6 + swing(610.0, at.x * 0.43 - at.y * 0.37) * 0.4;
}

// How much of the sun the clouds let through, as their shadows drift over the land.
fn between_clouds(noise: texture_2d<f32>, tiling: sampler, at: vec3<f32>) -> f32 {
    let billows = textureSampleLevel(noise, tiling, at.xz / 1100.0 + vec2(3.0, 1.0) * clock(), 0.0);
    return 1.0 - 0.3 * smoothstep(0.0, 0.08, billows.r * 0.75 + billows.g * 0.25 - clear_below() - 0.07);
}

// The noise is cloud above this.
fn clear_below() -> f32 {
    return 0.72 - view.color_grading.lift.y * 0.42;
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

// The map's colour grade. Contrast turns about a mid grey, and leaves white alone.
fn graded(colour: vec3<f32>) -> vec3<f32> {
    let balanced = view.color_grading.balance * colour;
    let grey = dot(balanced, vec3(0.2126, 0.7152, 0.0722));
    let gain = 1.0 + (view.color_grading.contrast.y - 1.0) * 3.0 * (grey - 0.2) / (grey + 0.2) * saturate(1.0 - grey);
    return max(mix(vec3(grey), balanced, view.color_grading.post_saturation) * gain, vec3(0.0));
}

fn haze_colour(direction: vec3<f32>) -> vec3<f32> {
    let toward = max(dot(direction, to_sun()), 0.0);
    return fog.base_color.rgb + sunlight() * (toward * toward * toward * toward * 0.13);
}

// The fog carries the haze's density, and the distance at which it begins.
fn haze_share(distance_m: f32) -> f32 {
    let depth = max(distance_m - fog.be.y, 0.0) * fog.be.x;
    return 1.0 - exp(-depth * (0.3 + depth * 0.7));
}

fn hazed(colour: vec3<f32>, position: vec3<f32>) -> vec3<f32> {
    let sight = position - view.world_position;
    let distance_m = length(sight);
    return graded(mix(shoulder(colour), haze_colour(sight / distance_m), haze_share(distance_m)));
}

// A point of a surface, as its material has it.
struct Spot {
    albedo: vec3<f32>,
    roughness: f32,
    metallic: f32,
    // Baked occlusion: 1 sees the whole sky.
    openness: f32,
    normal: vec3<f32>,
}

// `level` is the normal before any bumps, which is what the shadow map knows. `sunlit` is any shadow
// that it does not.
fn lit(spot: Spot, level: vec3<f32>, at: vec3<f32>, pixel: vec2<f32>, sunlit: f32) -> vec3<f32> {
    var shadow = sunlit;
#ifdef FINE
    shadow *= fetch_directional_shadow(0u, vec4(at, 1.0), level, position_world_to_view(at).z, pixel);
#endif
    // Brighter than life at a slant, so that level ground holds its colour under a low sun.
    let facing = max(dot(spot.normal, to_sun()), 0.0) * saturate(dot(level, to_sun()) * 8.0 + 0.8);
    // Occlusion dims the sun a little too, as a wash of dark paint would.
    let sun = sunlight() * shadow * facing * (1.45 / (0.45 + facing)) * (0.55 + spot.openness * 0.45);
#ifndef FINE
    return spot.albedo * (1.0 - spot.metallic * 0.3) * (sun + skylight(spot.normal) * spot.openness * 1.2);
#else
    // A GGX lobe, with Kelemen's visibility.
    let to_eye = normalize(view.world_position - at);
    let halfway = normalize(to_sun() + to_eye);
    let width = pow(max(spot.roughness, 0.15), 4.0);
    let aligned = max(dot(spot.normal, halfway), 0.0);
    let fall = aligned * aligned * (width - 1.0) + 1.0;
    let glance = max(dot(to_eye, halfway), 0.45);
    let shine = min(width / (fall * fall * 4.0 * glance * glance), 24.0);
    let mirror = mix(vec3(0.04), spot.albedo, spot.metallic);

    let rim = pow(1.0 - max(dot(spot.normal, to_eye), 0.0), 4.0) * (1.0 - spot.roughness) * (1.0 - spot.roughness);
    let sky = skylight(reflect(-to_eye, spot.normal)) * (mirror + rim) * spot.openness;
    // Bare metal keeps some matt colour, or it would go black with nothing around it to reflect.
    let matt = spot.albedo * (1.0 - spot.metallic * 0.55);
    return matt * (sun + skylight(spot.normal) * spot.openness * 1.1) + sun * mirror * shine + sky * (1.0 - spot.roughness * 0.6);
#endif
}

// How many mips a texture lacks here. `across` and `down` are a pixel's steps in repeats of it.
fn missing_mips(colours: texture_2d<f32>, top_side: f32, across: vec2<f32>, down: vec2<f32>) -> f32 {
    let needed_side = min(top_side, inverseSqrt(min(dot(across, across), dot(down, down))));
    return max(ceil(log2(needed_side / f32(textureDimensions(colours).x)) - 0.01), 0.0);
}

// Green for none, then yellow, orange and red, as the streaming panel's legend has them.
fn tinted(colour: vec3<f32>, missing: f32) -> vec3<f32> {
    var tint = mix(vec3(0.05, 0.58, 0.1), vec3(0.87, 0.72, 0.03), saturate(missing));
    tint = mix(tint, vec3(0.96, 0.26, 0.01), saturate(missing - 1.0));
    tint = mix(tint, vec3(0.83, 0.03, 0.03), saturate(missing - 2.0));
    return mix(colour, tint * (0.12 + dot(colour, vec3(0.6))), 0.75);
}
