// A vertex's uv.x is the depth in metres. Fords show as pale and clear, and deep water as dark.
#import bevy_pbr::{forward_io::VertexOutput, mesh_view_bindings::view}
#import hulldown::light::{Spot, clock, haze_colour, hazed, lit, skylight}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> tint: vec4<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var noise: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var noise_sampler: sampler;

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let at = in.world_position.xyz;
    let drift = clock();
    let ripples = textureSample(noise, noise_sampler, at.xz / 37.0 + vec2(drift * 12.0, 0.0))
        + textureSample(noise, noise_sampler, at.zx / 23.0 + vec2(0.0, drift * 16.0)) - 1.0;
    let normal = normalize(vec3(ripples.g * 0.3, 1.0, ripples.b * 0.3));
    let depth_m = in.uv.x;
    let deep = smoothstep(0.4, 1.3, depth_m);
    let foam = smoothstep(0.2, 0.08, depth_m + ripples.g * 0.2);
    let albedo = mix(tint.rgb * mix(1.7, 0.6, deep), vec3(0.75), foam * 0.6);

    let sight = normalize(at - view.world_position);
    let mirror = pow(1.0 - max(-dot(sight, normal), 0.0), 6.0) * 0.45;
    let colour = mix(lit(Spot(albedo, 0.3, 0.0, 1.0, normal), normal, at, in.position.xy, 1.0), mix(haze_colour(sight), skylight(normal) * 1.3, saturate(ripples.g * 1.5 + 0.45)), mirror);
    return vec4(hazed(colour, at), smoothstep(0.0, 0.08, depth_m) * mix(0.62 + mirror * 0.5, 0.96, deep));
}
