// Every particle, tracer and mark, in one premultiplied draw. `uv` runs from -1 to 1 across a
// sprite; `uv_b` is its shape, and a number whose meaning depends on the shape.
#import bevy_pbr::{forward_io::VertexOutput, mesh_view_bindings::view}
#import hulldown::light::{haze_share, hazed, skylight, sunlight}

@group(#{MATERIAL_BIND_GROUP}) @binding(1) var noise: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var noise_sampler: sampler;

// As `Shape` numbers them.
const SMOKE = 0u;
const FLAME = 1u;
const GLOW = 2u;
const CHIP = 3u;
const BUBBLE = 4u;
const STAIN = 5u;
const BAND = 6u;

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let shape = u32(in.uv_b.x);
    let radius = length(in.uv);
    let rough = textureSample(noise, noise_sampler, in.uv * 0.11 + fract(in.uv_b.x) * vec2(7.0, 13.0)) - 0.5;
    let ragged = radius + rough.r * 0.5 + rough.g * 0.3;
    let within = smoothstep(1.0, 0.85, radius);
    let at = in.world_position.xyz;
    let daylight = skylight(vec3(0.0, 1.0, 0.0)) + sunlight() * 0.6;
    let clearness = 1.0 - haze_share(distance(at, view.world_position));

    switch shape {
        case SMOKE: {
            // It fades toward the ground, where a flat sprite would show a hard edge.
            let cover = in.color.a * smoothstep(0.88, 0.42, ragged) * within * saturate(in.uv_b.y);
            let relief = 0.92 + in.uv.y * 0.3 - rough.g * 0.45;
            return vec4(hazed(in.color.rgb * daylight * relief, at), 1.0) * cover;
        }
        case FLAME: {
            let heat = smoothstep(0.9, 0.1, ragged);
            let cover = in.color.a * smoothstep(0.85, 0.6, ragged) * within * saturate(in.uv_b.y);
            return vec4(in.color.rgb * (0.7 + heat * vec3(0.8, 1.6, 2.0)), 0.85) * cover * clearness;
        }
        case GLOW: {
            let core = saturate(1.0 - radius);
            // It covers a little too, or it could not be seen against snow or sky.
            return vec4(in.color.rgb + core * core * core * 0.8, 0.55) * in.color.a * core * sqrt(core) * clearness;
        }
        case CHIP: {
            let cover = in.color.a * step(abs(in.uv.x) + abs(in.uv.y + in.uv.x * rough.r * 2.0), 0.9);
            return vec4(hazed(in.color.rgb * daylight, at), 1.0) * cover;
        }
        case BUBBLE: {
            let rim = 0.08 + pow(radius, 6.0);
            return vec4(in.color.rgb, 0.6) * in.color.a * rim * smoothstep(1.0, 0.95, radius) * clearness;
        }
        case STAIN: {
            return vec4(in.color.rgb, 1.0) * in.color.a * smoothstep(0.9, 0.2, ragged) * within * clearness;
        }
        default: {
            return vec4(in.color.rgb, 0.9) * in.color.a * smoothstep(1.0, 0.6, abs(in.uv.x)) * clearness;
        }
    }
}
