#import bevy_pbr::{forward_io::VertexOutput, mesh_view_bindings::view}
#import hulldown::light::{haze_colour, shoulder, sunlight, to_sun}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> zenith: vec4<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var noise: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var noise_sampler: sampler;

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let direction = normalize(in.world_position.xyz - view.world_position);
    let height = max(direction.y, 0.0);
    let horizon = haze_colour(direction);
    var colour = mix(horizon, zenith.rgb, 1.0 - exp(-height * 5.5));

    let billows = textureSample(noise, noise_sampler, direction.xz / (height + 0.22) * 0.13);
    let density = billows.r * 0.66 + billows.g * 0.24 + billows.b * 0.1;
    let cloud = smoothstep(0.53, 0.62, density) * smoothstep(0.02, 0.16, height);
    let belly = smoothstep(0.58, 0.76, density);
    colour = mix(colour, shoulder(horizon * 0.55 + sunlight() * (0.62 - belly * 0.42)), cloud * 0.9);

    let toward = max(dot(direction, to_sun()), 0.0);
    colour += sunlight() * (pow(toward, 160.0) * 0.4 + smoothstep(0.9994, 0.9997, toward) * 2.0);
    return vec4(colour, 1.0);
}
