// Falling snow. A cube of flakes tiles the world, and each is drawn in the copy before the camera.
#import bevy_pbr::{mesh_view_bindings::view, view_transformations::position_world_to_clip}
#import hulldown::light::{clock, skylight, sunlight, swing}

const SIDE_M = 44.0;

struct Corner {
    // Its place in the cube, from 0 to 1.
    @location(0) home: vec3<f32>,
    @location(2) uv: vec2<f32>,
}

struct Point {
    @builtin(position) pixel: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) opacity: f32,
}

@vertex
fn vertex(in: Corner) -> Point {
    let own = fract(in.home.yzx * 91.7);
    // A whole number of cubes in a period, so that nothing jumps when the clock wraps.
    let travel = floor(vec3(14.0, -46.0, 6.0) + own * vec3(10.0, 18.0, 8.0)) * clock();
    let middle = view.world_position - view.world_from_view[2].xyz * SIDE_M * 0.45;
    let offset = fract(in.home + travel - middle / SIDE_M) - 0.5;
    let flutter = vec3(swing(170.0, own.x * 60.0), 0.0, swing(230.0, own.y * 60.0)) * 0.3;
    let at = middle + offset * SIDE_M + flutter;

    // One that would be under a pixel is drawn wider and fainter, so that it does not twinkle.
    let distance_m = distance(at, view.world_position);
    let true_m = 0.028 + own.z * 0.03;
    let radius_m = max(true_m, distance_m * 2.6 / (view.clip_from_view[1][1] * view.viewport.w));
    let to_edge = max(abs(offset.x), max(abs(offset.y), abs(offset.z)));
    let screens = true_m * view.clip_from_view[1][1] / distance_m;
    let opacity = smoothstep(0.5, 0.38, to_edge) * smoothstep(0.025, 0.006, screens) * true_m / radius_m;

    var out: Point;
    out.pixel = position_world_to_clip(at + (view.world_from_view * vec4(in.uv * radius_m, 0.0, 0.0)).xyz);
    out.uv = in.uv;
    out.opacity = opacity;
    return out;
}

@fragment
fn fragment(in: Point) -> @location(0) vec4<f32> {
    let colour = min(skylight(vec3(0.0, 1.0, 0.0)) + sunlight() * 0.8, vec3(1.0));
    return vec4(colour, in.opacity * smoothstep(1.0, 0.0, dot(in.uv, in.uv)));
}
