// Stretches a corner of the picture over all of it. The engine's sampler here is not a smooth one.
#import bevy_core_pipeline::fullscreen_vertex_shader::FullscreenVertexOutput

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(2) var<uniform> corner: vec4<f32>;

@fragment
fn fragment(in: FullscreenVertexOutput) -> @location(0) vec4<f32> {
    let at = clamp(in.uv * corner.xy - 0.5, vec2(0.0), corner.xy - 1.001);
    let first = vec2<i32>(at);
    let part = fract(at);
    let upper = mix(textureLoad(picture, first, 0), textureLoad(picture, first + vec2(1, 0), 0), part.x);
    let lower = mix(textureLoad(picture, first + vec2(0, 1), 0), textureLoad(picture, first + vec2(1, 1), 0), part.x);
    return mix(upper, lower, part.y);
}
