// Grass, flowers and stones. The mesh is a square of them that tiles the world, and each is drawn in
// whichever copy of the square lies before the camera. They shrink away with distance.
#import bevy_pbr::{mesh_view_bindings::view, view_transformations::position_world_to_clip}
#import hulldown::light::{Spot, between_clouds, hazed, lit, wind}

struct Land {
    // The colour of stones, and the distance from the map's middle to its edge.
    stone: vec4<f32>,
    // How many of the flowers there are.
    flowers: vec4<f32>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> land: Land;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var noise: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var tiling: sampler;
// For each point of the terrain: its height and how stony it is, and its grass's colour and thickness.
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var heights: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var growth: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(5) var occlusion: texture_2d<f32>;

// As `Plant` numbers them.
const FLOWER = 1.0;
const STONE = 2.0;
// The square's side, in reaches.
const SQUARE = 1.6;

struct Corner {
    // From its root.
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    // Its root's place in the square, from 0 to 1.
    @location(2) home: vec2<f32>,
    // How far it is drawn, and the thickness of growth that it needs.
    @location(3) terms: vec2<f32>,
    // A tint, and the kind of plant.
    @location(5) colour: vec4<f32>,
}

struct Point {
    @builtin(position) pixel: vec4<f32>,
    @location(0) at: vec3<f32>,
    @location(1) normal: vec3<f32>,
    // With how open it is to the sky.
    @location(2) colour: vec4<f32>,
    @location(3) sunlit: f32,
}

@vertex
fn vertex(in: Corner) -> Point {
    let reach_m = in.terms.x;
    let side_m = reach_m * SQUARE;
    let middle = view.world_position.xz - view.world_from_view[2].xz * reach_m * 0.45;
    let root = (in.home + round(middle / side_m - in.home)) * side_m;

    // The ground as the rules have it: two flat triangles to a cell.
    let points = f32(textureDimensions(heights).x);
    let on_map = root / land.stone.w * 0.5 + 0.5;
    let scaled = clamp(on_map * (points - 1.0), vec2(0.0), vec2(points - 1.001));
    let cell = vec2<i32>(scaled);
    let across = fract(scaled);
    let first = textureLoad(heights, cell, 0).rg;
    let last = textureLoad(heights, cell + 1, 0).rg;
    let third = textureLoad(heights, cell + select(vec2(0, 1), vec2(1, 0), across.x > across.y), 0).rg;
    let ground = first + (third - first) * max(across.x, across.y) + (last - third) * min(across.x, across.y);
    let rise = select(vec2(last.r - third.r, third.r - first.r), vec2(third.r - first.r, last.r - third.r), across.x > across.y);
    let level = normalize(vec3(-rise.x, 2.0, -rise.y));
    let base = vec3(root.x, ground.r, root.y);

    let grass = textureSampleLevel(growth, tiling, (scaled + 0.5) / points, 0.0);
    let broad = textureSampleLevel(noise, tiling, root / 131.0, 0.0) - 0.5;
    let clumps = textureSampleLevel(noise, tiling, root / 47.0, 0.0) - 0.5;
    var thickness = grass.a * saturate(0.75 + clumps.g * 2.2 + clumps.r);
    var albedo = grass.rgb * in.colour.rgb * (1.04 + broad.r * 0.3 + broad.b * 0.22);
    if in.colour.a == FLOWER {
        thickness *= land.flowers.x * saturate(clumps.r * 6.0 + 0.2);
        albedo = in.colour.rgb;
    } else if in.colour.a == STONE {
        thickness = ground.g * saturate(0.6 - clumps.g * 2.0);
        albedo = land.stone.rgb * in.colour.rgb;
    }
    let to_edge = abs(root - middle) / side_m;
    let size = smoothstep(0.0, 0.15, thickness - in.terms.y)
        * smoothstep(reach_m, reach_m * 0.55, distance(base, view.world_position))
        * smoothstep(0.5, 0.45, max(to_edge.x, to_edge.y))
        * step(max(abs(root.x), abs(root.y)), land.stone.w);

    var out: Point;
    let sway = wind(root) * in.position.y * select(0.22, 0.0, in.colour.a == STONE);
    out.at = base + (in.position + vec3(0.8, 0.0, 0.5) * sway) * size;
    out.pixel = position_world_to_clip(out.at);
    // Grass is lit as its ground is, so that it melts into it.
    out.normal = level + in.normal;
    out.colour = vec4(albedo, textureSampleLevel(occlusion, tiling, on_map, 0.0).r);
    out.sunlit = between_clouds(noise, tiling, base);
    return out;
}

@fragment
fn fragment(in: Point) -> @location(0) vec4<f32> {
    let normal = normalize(in.normal);
    let spot = Spot(in.colour.rgb, 1.0, 0.0, in.colour.a, normal);
    return vec4(hazed(lit(spot, normal, in.at, in.pixel.xy, in.sunlit), in.at), 1.0);
}
