// Tanks and props: a baked material, tinted and shaded by each vertex.
#import bevy_pbr::{
    mesh_functions::{get_tag, get_world_from_local, mesh_normal_local_to_world},
    mesh_view_bindings::view,
    view_transformations::position_world_to_clip,
}
#import hulldown::light::{Spot, between_clouds, hazed, lit, missing_mips, tinted, wind}

// Repeats in a metre, metalness, whether it is a tank's skin, and for the mip tint its top side.
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> material: vec4<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var noise: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var tiling: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var colours: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var normals: texture_2d<f32>;

const TEAM = 1u;
const TRACK = 2u;
const LEAVES = 3u;
const LAMP = 4u;
const WHEEL = 5u;
const LEAVING = 1u << 29u;
const SNOW = 1u << 30u;
const SOOT = 1u << 31u;
const TRAVEL_PERIOD_M = 16.0;

struct Corner {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uv: vec2<f32>,
    // Its number, and for a wheel the y and z of its axle and its turns in one period of travel.
    @location(4) finish: vec4<f32>,
    // The tint, and how open it is to the sky.
    @location(5) colour: vec4<f32>,
}

struct Point {
    @builtin(position) pixel: vec4<f32>,
    @location(0) at: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uv: vec2<f32>,
    @location(3) colour: vec4<f32>,
    // The figure's tag, with the finish in place of its travel.
    @location(4) @interpolate(flat) tag: u32,
}

fn team_colour(tag: u32) -> vec3<f32> {
    let srgb = vec3<f32>((vec3(tag) >> vec3(0u, 4u, 8u)) & vec3(15u)) / 15.0;
    return pow(srgb, vec3(2.2));
}

@vertex
fn vertex(in: Corner) -> Point {
    let tag = get_tag(in.instance);
    let finish = u32(in.finish.x);
    let travel = f32((tag >> 12u) & 0x1fffu) / 8192.0;
    let placing = get_world_from_local(in.instance);
    var position = in.position;
    var normal = in.normal;
    var out: Point;
    out.uv = in.uv * material.x;
    out.colour = in.colour;

    // A gate's leaf is drawn out many times over, and its texture must not be.
    let stretch = length(placing[0].xyz) / length(placing[2].xyz);
    out.uv.x *= select(1.0, stretch, stretch > 4.0 && abs(normal.x) < 0.5);
    if finish == WHEEL {
        let angle = travel * in.finish.w * 6.2831853;
        let roll = mat2x2(cos(angle), -sin(angle), sin(angle), cos(angle));
        position = vec3(position.x, in.finish.yz + roll * (position.yz - in.finish.yz));
        normal = vec3(normal.x, roll * normal.yz);
    } else if finish == TRACK {
        out.uv.y -= travel * round(TRAVEL_PERIOD_M * material.x);
    } else if finish == TEAM {
        out.colour = vec4(in.colour.rgb * team_colour(tag), in.colour.a);
    }
    out.at = (placing * vec4(position, 1.0)).xyz;
    if finish == LEAVES {
        out.at += vec3(0.8, 0.15, 0.5) * wind(out.at.xz) * max(position.y - 4.0, 0.0) * 0.022;
    }
    out.pixel = position_world_to_clip(out.at);
    out.normal = mesh_normal_local_to_world(normal, in.instance);
    out.tag = (tag & 0xfe000fffu) | (finish << 12u);
    return out;
}

// The directions in which u and v grow follow from how they and the place change across the pixel.
fn bumped(normal: vec3<f32>, at: vec3<f32>, uv: vec2<f32>) -> vec3<f32> {
    let lean = textureSample(normals, tiling, uv).xy * 2.0 - 1.0;
    let across = dpdx(uv);
    let down = dpdy(uv);
    let facing = sign(across.x * down.y - across.y * down.x);
    let along_u = (dpdx(at) * down.y - dpdy(at) * across.y) * facing;
    let along_v = (dpdy(at) * across.x - dpdx(at) * down.x) * facing;
    let tilt = along_u * inverseSqrt(dot(along_u, along_u) + 1e-30) * lean.x
        + along_v * inverseSqrt(dot(along_v, along_v) + 1e-30) * lean.y;
    return normalize(normal * sqrt(max(1.0 - dot(lean, lean), 0.05)) + tilt);
}

@fragment
fn fragment(in: Point) -> @location(0) vec4<f32> {
    let finish = (in.tag >> 12u) & 7u;
    let texel = textureSample(colours, tiling, in.uv);
    let level = normalize(in.normal);
    let steps = mat2x2(dpdx(in.uv), dpdy(in.uv));
    var spot = Spot(texel.rgb * in.colour.rgb, texel.a, material.y, in.colour.a, level);
    var sunlit = 1.0;
#ifdef FINE
    spot.normal = bumped(level, in.at, in.uv);
    sunlit = between_clouds(noise, tiling, in.at);
#endif
    let distance_m = distance(in.at, view.world_position);
    // Leaves thin out near the camera, which would otherwise be blind under every tree.
    let grain = fract(52.98 * fract(dot(in.pixel.xy, vec2(0.0671, 0.00584))));
    // Of two levels of detail, the new one has the pixels below its share and the old one the rest.
    let share = f32((in.tag >> 25u) & 15u) / 16.0;
    let is_dissolved = share > 0.0 && (grain < share) == ((in.tag & LEAVING) != 0u);
    if is_dissolved || (finish == LEAVES && distance_m < 9.0 + grain * 3.0) {
        discard;
    }
    // Camouflage works, so a skin takes on its team's colour where its markings are too small to see.
    let seeming_m = distance_m * 2.05 / view.clip_from_view[1][1];
    let brightness = 0.35 + dot(spot.albedo, vec3(0.5));
    let own_share = material.z * (0.1 + 0.6 * smoothstep(20.0, 110.0, seeming_m));
    spot.albedo = mix(spot.albedo, team_colour(in.tag) * brightness, own_share);

    if (in.tag & SNOW) != 0u {
        // It settles in the dark of the texture first, and not under cover.
        let lie = mix(level.y, spot.normal.y, 0.5) - (texel.g - 0.15) * 0.25 + (spot.openness - 1.0) * 0.5;
        let snow = smoothstep(0.5, 0.64, lie - select(0.0, 0.14, finish == LEAVES));
        spot = Spot(mix(spot.albedo, vec3(0.8, 0.84, 0.9), snow), mix(spot.roughness, 0.75, snow),
            spot.metallic * (1.0 - snow), spot.openness, normalize(mix(spot.normal, level, snow * 0.6)));
    }
    let is_burnt = (in.tag & SOOT) != 0u;
    if is_burnt {
        let scale = dot(texel.rgb, vec3(0.33));
        spot = Spot(vec3(0.02, 0.018, 0.016) + vec3(0.16, 0.08, 0.04) * scale, 0.95, 0.0, spot.openness, spot.normal);
    }

    var colour = lit(spot, level, in.at, in.pixel.xy, sunlit);
    if finish == LAMP && !is_burnt {
        colour = colour * 0.5 + spot.albedo * 0.85;
    }
    if material.w > 0.0 {
        colour = tinted(colour, missing_mips(colours, material.w, steps[0], steps[1]));
    }
    return vec4(hazed(colour, in.at), 1.0);
}
