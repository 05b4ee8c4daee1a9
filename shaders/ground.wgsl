// Terrain. A vertex brings the soil's colour, how open it is to the sky, and how much of a road it is.
#import bevy_pbr::forward_io::VertexOutput
#import hulldown::light::{hazed, lit}

struct Colours {
    cliff: vec4<f32>,
    road: vec4<f32>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> colours: Colours;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var noise: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var noise_sampler: sampler;

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let at = in.world_position.xyz;
    let smooth_normal = normalize(in.world_normal);
    let facet = normalize(cross(dpdy(at), dpdx(at)));
    // Two sizes, turned against each other, so that neither shows its repeat.
    let broad = textureSample(noise, noise_sampler, at.xz / 61.0) - 0.5;
    let fine = textureSample(noise, noise_sampler, mat2x2(0.8, 0.6, -0.6, 0.8) * at.xz / 11.0) - 0.5;

    let tufts = smoothstep(0.03, 0.08, broad.g + fine.g * 0.5);
    var albedo = in.color.rgb * (1.03 + broad.r * 0.3 + fine.b * 0.3 - tufts * 0.12);

    let worn = in.uv.x + broad.b * 0.4 + fine.g * 0.3;
    let road = colours.road.rgb * (0.82 + smoothstep(0.5, 1.0, worn) * 0.18 + fine.b * 0.22 + broad.g * 0.2);
    albedo = mix(albedo, road, smoothstep(0.42, 0.52, worn));
    albedo *= 1.0 - 0.3 * smoothstep(0.3, 0.36, fine.a);

    // Rock shows from the steepness at which a tank is stopped, so a player can read the ground.
    let rock = smoothstep(0.875, 0.835, smooth_normal.y + broad.g * 0.06);
    let layer = at.y * 0.8 + broad.r * 2.2;
    let strata = 0.95 + 0.13 * sin(layer * 3.1) * sin(layer * 1.3) + 0.07 * sin(layer * 9.0);
    albedo = mix(albedo, colours.cliff.rgb * (strata + broad.b * 0.25), rock);

    let bumps = vec3(broad.b + fine.r * 0.6, 0.0, broad.g + fine.g * 0.6) * 0.22;
    let normal = normalize(mix(smooth_normal + bumps, facet, rock * 0.45));
    let colour = lit(albedo * (0.5 + in.color.a * 0.5), 0.0, in.color.a, normal, in.world_position, in.position.xy);
    return vec4(hazed(colour, at), 1.0);
}
