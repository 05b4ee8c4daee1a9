// Every particle, tracer and mark, in one premultiplied draw. `uv` runs from -1 to 1 across a
// sprite; `uv_b` is its shape, and a number whose meaning depends on the shape.
#import bevy_pbr::{forward_io::VertexOutput, mesh_view_bindings::view}
#import hulldown::light::{haze_share, hazed, skylight, sunlight, to_sun}

@group(#{MATERIAL_BIND_GROUP}) @binding(1) var noise: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var noise_sampler: sampler;

// As `Shape` numbers them.
const SMOKE = 0u;
const FLAME = 1u;
const GLOW = 2u;
const CHIP = 3u;
const SPLINTER = 4u;
const BUBBLE = 5u;
const STAIN = 6u;
const BAND = 7u;
const TREAD = 8u;
const SHADOW = 9u;

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let shape = u32(in.uv_b.x);
    let radius = length(in.uv);
    let rough = textureSampleLevel(noise, noise_sampler, in.uv * 0.12 + fract(in.uv_b.x) * vec2(7.0, 13.0), 0.0) - 0.5;
    let ragged = radius + rough.r * 0.55 + rough.g * 0.36 + rough.b * 0.1;
    let within = smoothstep(1.0, 0.85, radius);
    let at = in.world_position.xyz;
    let sky = skylight(vec3(0.0, 1.0, 0.0));
    let clearness = 1.0 - haze_share(distance(at, view.world_position));

    switch shape {
        case SMOKE: {
            // Thick smoke has an edge, and loses it as it thins. It fades toward the ground, where a
            // flat sprite would show a straight one.
            let cover = in.color.a * smoothstep(0.86, mix(0.2, 0.7, saturate(in.color.a)), ragged) * within * saturate(in.uv_b.y);
            let sunward = (view.view_from_world * vec4(to_sun(), 0.0)).xy;
            let sunlit = saturate(0.55 + dot(in.uv, sunward * 0.5 + vec2(0.0, 0.25)) - rough.r * 0.6 - rough.g * 0.9);
            return vec4(hazed(in.color.rgb * (sky + sunlight() * (0.15 + sunlit * 0.9)), at), 1.0) * cover;
        }
        case FLAME: {
            // As it cools, it shrinks into tatters and reddens.
            let heat = (0.88 - ragged - rough.g * 0.3) * 1.3 - (1.0 - in.color.a) * 0.75;
            let cover = smoothstep(0.0, 0.16, heat) * within * saturate(in.uv_b.y) * saturate(in.color.a * 3.0);
            let glow = mix(vec3(0.6, 0.3, 0.3), vec3(1.6, 2.3, 5.0), saturate(heat * heat * 0.9 + heat * 0.35));
            return vec4(in.color.rgb * glow, 0.9) * cover * clearness;
        }
        case GLOW: {
            let core = saturate(1.0 - radius);
            // It covers a little too, or it could not be seen against snow or sky.
            return vec4(in.color.rgb + core * core * core * 0.8, 0.55) * in.color.a * core * sqrt(core) * clearness;
        }
        case CHIP, SPLINTER: {
            let thin = select(1.0, 4.5, shape == SPLINTER);
            let cover = in.color.a * smoothstep(0.9, 0.8, abs(in.uv.x) * thin + abs(in.uv.y) * 0.6 + radius * 0.4 + rough.r);
            // Two facets, one of them in the sun.
            let facet = 0.15 + 0.75 * step(0.0, in.uv.x + rough.r);
            return vec4(hazed(in.color.rgb * (sky + sunlight() * facet), at), 1.0) * cover;
        }
        case BUBBLE: {
            let rim = 0.05 + pow(radius, 7.0);
            return vec4(in.color.rgb, 0.6) * in.color.a * rim * smoothstep(1.0, 0.95, radius) * saturate(in.uv_b.y) * clearness;
        }
        case STAIN: {
            return vec4(in.color.rgb, 1.0) * in.color.a * smoothstep(0.9, 0.2, ragged) * within * clearness;
        }
        case BAND: {
            return vec4(in.color.rgb, 0.9) * in.color.a * smoothstep(1.0, 0.6, abs(in.uv.x)) * clearness;
        }
        case TREAD: {
            // Along it, uv.y counts the links. They blur away before they would shimmer.
            let links = (abs(fract(in.uv.y) - 0.5) * 4.0 - 1.0) * saturate(1.5 - distance(at, view.world_position) / 22.0);
            let cover = in.color.a * in.uv_b.y * smoothstep(1.0, 0.7, abs(in.uv.x)) * (0.7 + links * 0.3);
            return vec4(in.color.rgb, 1.0) * cover * clearness;
        }
        case SHADOW: {
            let corner = in.uv * in.uv;
            return vec4(in.color.rgb, 1.0) * in.color.a * smoothstep(1.0, 0.35, dot(corner, corner)) * clearness;
        }
        default: {
            // Firelight on the ground, which only adds.
            let near = saturate(1.0 - radius);
            return vec4(in.color.rgb, 0.0) * in.color.a * near * near * clearness;
        }
    }
}
