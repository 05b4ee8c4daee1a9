// A vertex's uv.x is the depth in metres. Fords show as pale and clear, and deep water as dark.
#import bevy_pbr::{forward_io::VertexOutput, mesh_view_bindings::view}
#import hulldown::light::{Spot, clear_below, clock, haze_colour, hazed, lit, skylight, sunlight, swing}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> tint: vec4<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var noise: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var noise_sampler: sampler;

// What a ray that leaves the surface meets: the dark of the banks if it is low, then haze, sky and cloud.
fn mirrored(ray: vec3<f32>) -> vec3<f32> {
    let height = max(ray.y, 0.0);
    var sky = mix(haze_colour(ray), skylight(ray) * 1.2, 1.0 - exp(-height * 5.5));
#ifdef FINE
    let billows = textureSampleLevel(noise, noise_sampler, ray.xz / (height + 0.26) * 0.23 + vec2(clock(), 0.0), 0.0);
    sky = mix(sky, sunlight() * 0.7 + 0.15, smoothstep(0.0, 0.12, billows.r * 0.67 + billows.g * 0.33 - clear_below()) * 0.7);
#endif
    // A true mirror would grey the water over.
    sky *= mix(vec3(1.0), normalize(tint.rgb + 0.001) * 1.4, 0.45);
    return mix(tint.rgb * vec3(0.5, 0.45, 0.2), sky, smoothstep(0.02, 0.16, height));
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let at = in.world_position.xyz;
    let drift = clock();
    let ripples = textureSample(noise, noise_sampler, at.xz / 37.0 + vec2(drift * 12.0, 0.0))
        + textureSample(noise, noise_sampler, at.zx / 23.0 + vec2(0.0, drift * 16.0)) - 1.0;
    let normal = normalize(vec3(ripples.g * 0.2 + ripples.a * 0.16, 1.0, ripples.b * 0.26));
    let depth_m = in.uv.x;
    let deep = smoothstep(0.3, 1.4, depth_m + ripples.r * 0.3);
    // A rim at the bank, and broken lines that lap toward it.
    let lap = smoothstep(0.75, 0.95, swing(220.0, depth_m * 26.0 + ripples.r * 7.0)) * smoothstep(-0.1, 0.1, ripples.g);
    let foam = max(smoothstep(0.24, 0.06, depth_m + ripples.b * 0.3 + ripples.a * 0.2) * 0.75, lap * smoothstep(0.5, 0.2, depth_m) * 0.7);
    let crest = smoothstep(0.26, 0.34, ripples.b + ripples.g * 0.5) * 0.16;
    let body = tint.rgb * mix(vec3(1.9, 1.7, 1.15), vec3(0.45, 0.5, 0.6), deep);
    let albedo = mix(body, vec3(0.75), max(foam * 0.7, crest));

    let sight = normalize(at - view.world_position);
    let mirror = (0.05 + pow(1.0 - max(-dot(sight, normal), 0.0), 4.0) * 0.55) * (1.0 - foam);
    let colour = mix(lit(Spot(albedo, 0.22, 0.0, 1.0, normal), normal, at, in.position.xy, 1.0), mirrored(reflect(sight, normal)), mirror);
    return vec4(hazed(colour, at), smoothstep(0.0, 0.08, depth_m) * mix(0.55 + max(mirror * 0.6, foam * 0.35), 0.96, deep));
}
