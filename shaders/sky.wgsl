#import bevy_pbr::{forward_io::VertexOutput, mesh_view_bindings::view}
#import hulldown::light::{clear_below, clock, graded, haze_colour, shoulder, sunlight, to_sun}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> zenith: vec4<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var noise: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var noise_sampler: sampler;

fn density(at: vec2<f32>) -> f32 {
    return dot(textureSampleLevel(noise, noise_sampler, at, 0.0), vec4(0.56, 0.27, 0.11, 0.06));
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let direction = normalize(in.world_position.xyz - view.world_position);
    let height = max(direction.y, 0.0);
    let horizon = haze_colour(direction);
    var colour = mix(horizon, zenith.rgb, 1.0 - exp(-height * 5.5));

    let at = direction.xz / (height + 0.26) * 0.23 + vec2(1.0, 0.0) * clock();
    let thickness = density(at) - clear_below();
    let cloud = smoothstep(0.0, 0.06, thickness) * smoothstep(0.01, 0.14, height);
    var bright = 0.8 - thickness * 3.0;
#ifdef FINE
    // A cloud is bright where it thins toward the sun and toward its top, and that gives it a body.
    let lightward = normalize(to_sun().xz * 0.8 - direction.xz);
    bright += (thickness + clear_below() - density(at + lightward * 0.014)) * 5.0;
#endif
    let belly = mix(horizon, zenith.rgb, 0.4) * 0.72 + sunlight() * 0.08;
    colour = mix(colour, mix(belly, shoulder(horizon * 0.5 + sunlight() * 0.72), saturate(bright)), cloud * 0.95);

    let off_sun = 1.0 - dot(direction, to_sun());
    colour += sunlight() * (0.4 / (1.0 + off_sun * 400.0) + smoothstep(0.0006, 0.0003, off_sun) * 2.0) * (1.0 - cloud * 0.7);
    return vec4(graded(colour), 1.0);
}
