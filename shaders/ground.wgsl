// Terrain: six baked materials, each covering those before it. A vertex's colour says how much of
// the high ground, patches, shore and road there is; the slope says how much cliff.
#import bevy_pbr::forward_io::VertexOutput
#import hulldown::light::{Spot, between_clouds, hazed, lit, missing_mips, tinted}

struct Sizes {
    // Repeats in a metre, of the first four materials.
    first: vec4<f32>,
    // The same of the road and the cliff, the distance from the map's middle to its edge, and the share of farmland.
    rest: vec4<f32>,
    // For the mip tint, the top side of each. They are 0 while it is off.
    first_tops: vec4<f32>,
    other_tops: vec4<f32>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> sizes: Sizes;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var noise: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var tiling: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var occlusion: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var low: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(5) var low_normals: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(6) var high: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(7) var high_normals: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(8) var patches: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(9) var patches_normals: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(10) var shore: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(11) var shore_normals: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(12) var road: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(13) var road_normals: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(14) var cliff: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(15) var cliff_normals: texture_2d<f32>;

// A flat way of laying a texture on the ground.
struct Sheet {
    at: vec2<f32>,
    across: vec2<f32>,
    down: vec2<f32>,
    u: vec3<f32>,
    v: vec3<f32>,
}

// The layers so far, from the top down, and the share that they leave uncovered.
struct Pile {
    texel: vec4<f32>,
    lean: vec3<f32>,
    left: f32,
    missing: f32,
}

fn sheet(at: vec3<f32>, u: vec3<f32>, v: vec3<f32>, shift: vec2<f32>) -> Sheet {
    let flat = vec2(dot(at, u), dot(at, v));
    var down = dpdy(flat);
#ifndef ANISOTROPIC
    // Ground is nearly always seen at a slant, where a plain filter would blur it all away.
    down *= 0.35;
#endif
    return Sheet(flat + shift, dpdx(flat), down, u, v);
}

// Most pixels show one layer, and read no other.
fn add(pile: ptr<function, Pile>, cover: f32, on: Sheet, per_m: f32, top_side: f32, colours: texture_2d<f32>, normals: texture_2d<f32>) {
    let share = cover * (*pile).left;
    if share > 0.002 {
        (*pile).left -= share;
        (*pile).texel += textureSampleGrad(colours, tiling, on.at * per_m, on.across * per_m, on.down * per_m) * share;
        if top_side > 0.0 {
            (*pile).missing += missing_mips(colours, top_side, on.across * per_m, on.across * per_m) * share;
        }
#ifdef FINE
        let lean = textureSampleGrad(normals, tiling, on.at * per_m, on.across * per_m, on.down * per_m).xy * 2.0 - 1.0;
        (*pile).lean += (on.u * lean.x + on.v * lean.y) * share;
#endif
    }
}

// The hills beyond the edge have too few vertices to draw fields with. This gives their cover of the
// high ground and patches, and then how much of a hedge there is. `plot` counts in fields.
fn far_fields(plot: vec2<f32>, pixel: vec2<f32>) -> vec3<f32> {
    let staggered = plot + vec2(floor(plot.y) * 0.37, 0.0);
    let luck = fract(sin(dot(floor(staggered), vec2(12.9898, 78.233))) * 437.585) / sizes.rest.w;
    let inside = 0.5 - abs(fract(staggered) - 0.5);
    let width = vec2(0.028, 0.04);
    let hedge = saturate((width - inside) / pixel + 0.5) * saturate(width * 2.0 / pixel);
    return vec3(step(luck, 1.0) * 1.6 - 0.3, step(luck, 0.5) * 1.6 - 0.3, max(hedge.x, hedge.y));
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let at = in.world_position.xyz;
    let level = normalize(in.world_normal);
    // Two sizes, turned against each other, so that neither shows its repeat.
    let broad = textureSample(noise, tiling, at.xz / 131.0) - 0.5;
    let fine = textureSample(noise, tiling, mat2x2(0.8, 0.6, -0.6, 0.8) * at.xz / 17.0) - 0.5;
    let ragged = fine.g * 0.45 + fine.b * 0.4 + fine.a * 0.3;

    // The ground is cut into ragged fields, each with the textures slid another way, so that no
    // repeat lines up with the next.
    let field = floor(broad.g * 7.0 + broad.r * 5.0 + ragged * 0.7);
    let top = sheet(at, vec3(1.0, 0.0, 0.0), vec3(0.0, 0.0, 1.0), field * vec2(2.91, 4.37));
    let sag = vec2(0.0, broad.r * 5.0);
    let east = sheet(at, vec3(0.0, 0.0, 1.0), vec3(0.0, -1.0, 0.0), sag);
    let south = sheet(at, vec3(1.0, 0.0, 0.0), vec3(0.0, -1.0, 0.0), sag);

    // Rock shows from the steepness at which a tank is stopped, so a player can read the ground.
    let rock = smoothstep(0.868, 0.842, level.y + broad.b * 0.05 + ragged * 0.05);
    let eastward = smoothstep(-0.12, 0.12, abs(level.x) - abs(level.z) + ragged * 0.2);
    let on_map = at.xz / sizes.rest.z;
    let edge = max(abs(on_map.x), abs(on_map.y));
    let farmed = mat2x2(0.96, -0.28, 0.28, 0.96) * at.xz;
    let farmed_pixel = fwidth(farmed);
    var laid = in.color;
    var hedge = 0.0;
    if sizes.rest.w > 0.0 && edge > 1.02 {
        let field_m = vec2(104.0, 72.0);
        let far = far_fields((farmed + broad.rg * 14.0) / field_m, farmed_pixel / field_m);
        laid = vec4(far.xy, laid.zw);
        hedge = far.z * (1.0 - rock);
    }
    let cover = laid + vec4(broad.b * 0.7 + ragged, broad.a * 0.6 + ragged * 0.9, ragged * 0.5, broad.a * 0.35 + ragged * 0.45);
    let covered = smoothstep(vec4(0.25, 0.35, 0.35, 0.4), vec4(0.75, 0.75, 0.65, 0.58), cover);

    var pile = Pile(vec4(0.0), vec3(0.0), 1.0, 0.0);
    add(&pile, rock * eastward, east, sizes.rest.y, sizes.other_tops.y, cliff, cliff_normals);
    add(&pile, rock * (1.0 - eastward) / max(pile.left, 0.002), south, sizes.rest.y, sizes.other_tops.y, cliff, cliff_normals);
    add(&pile, covered.w, top, sizes.rest.x, sizes.other_tops.x, road, road_normals);
    add(&pile, covered.z, top, sizes.first.w, sizes.first_tops.w, shore, shore_normals);
    add(&pile, covered.y, top, sizes.first.z, sizes.first_tops.z, patches, patches_normals);
    add(&pile, covered.x, top, sizes.first.y, sizes.first_tops.y, high, high_normals);
    add(&pile, 1.0, top, sizes.first.x, sizes.first_tops.x, low, low_normals);

    let baked = textureSampleLevel(occlusion, tiling, clamp(on_map, vec2(-0.99), vec2(0.99)) * 0.5 + 0.5, 0.0).rg;
    // How open it is to the sky, and to the sun.
    let open = mix(baked, vec2(0.95, 1.0), smoothstep(0.99, 1.05, edge));
#ifdef FINE
    let sunlit = between_clouds(noise, tiling, at);
#else
    let sunlit = open.y;
#endif

    // Broad patches of light and dark are what the eye has left once a texture is too far to see.
    let verge = covered.w * (1.0 - covered.w) * 0.7;
    let is_sown = step(0.001, sizes.rest.w) * smoothstep(0.92, 1.0, laid.x) * (1.0 - covered.w) * (1.0 - covered.z);
    let furrows = sin(farmed.y * 2.1) * 0.11 * is_sown * saturate(1.0 - farmed_pixel.y * 0.8);
    let mottled = pile.texel.rgb * (1.04 + broad.r * 0.3 + broad.b * 0.22 + fine.r * 0.16 - verge + furrows);
    let albedo = mix(mottled, vec3(0.012, 0.035, 0.012), hedge * 0.85);
    let swell = vec3(broad.a + fine.r * 0.6, 0.0, broad.b + fine.g * 0.6) * 0.16;
    let spot = Spot(albedo, pile.texel.a, 0.0, open.x, normalize(level + swell + pile.lean));
    var colour = lit(spot, level, at, in.position.xy, sunlit);
    if sizes.first_tops.x > 0.0 {
        colour = tinted(colour, pile.missing);
    }
    return vec4(hazed(colour, at), 1.0);
}
