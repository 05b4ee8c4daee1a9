// Draws `ui`'s quads. `Quad` and `Placement` are documented in that crate.

struct Quad {
    rect: vec4<f32>,
    values: vec4<f32>,
    colours: vec2<u32>,
    element: u32,
    shape: u32,
}

struct Placement {
    offset: vec2<f32>,
    size: vec2<f32>,
    turn: f32,
    zoom: f32,
    opacity: f32,
    parent: u32,
}

@group(0) @binding(0) var<storage, read> quads: array<Quad>;
@group(0) @binding(1) var<storage, read> placements: array<Placement>;
@group(0) @binding(2) var atlas: texture_2d<f32>;
@group(0) @binding(3) var atlas_sampler: sampler;

const HOLE = 0xffffffffu;
const CLIPS = 0x80000000u;
// The tree may be this deep.
const DEEPEST = 64u;
const TAU = 6.2831853;

const PANEL = 1u;
const RAMP = 2u;
const ARC = 3u;
const VIGNETTE = 4u;
const TEXELS = 5u;

struct Varyings {
    @builtin(position) position: vec4<f32>,
    // From the quad's middle, in its own pixels; and on the screen.
    @location(0) local_and_screen: vec4<f32>,
    @location(1) @interpolate(flat) clip: vec4<f32>,
    @location(2) @interpolate(flat) values: vec4<f32>,
    @location(3) @interpolate(flat) colour: vec4<f32>,
    @location(4) @interpolate(flat) other_colour: vec4<f32>,
    @location(5) @interpolate(flat) half_size: vec2<f32>,
    @location(6) @interpolate(flat) shape: u32,
}

fn linear(packed: u32, opacity: f32) -> vec4<f32> {
    let colour = unpack4x8unorm(packed);
    let curve = pow((colour.rgb + 0.055) / 1.055, vec3(2.4));
    return vec4(select(curve, colour.rgb / 12.92, colour.rgb <= vec3(0.04045)), colour.a * opacity);
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, @location(0) index: u32) -> Varyings {
    // Left as it is, this has no area.
    var out: Varyings;
    out.position = vec4(-2.0, -2.0, 0.0, 1.0);
    if index == HOLE {
        return out;
    }
    let quad = quads[index];
    if quad.shape == 0u {
        return out;
    }
    let half_size = (quad.rect.zw - quad.rect.xy) / 2.0;
    // A curved edge needs a pixel outside it to fade in.
    let margin = select(0.0, 1.0, quad.shape == PANEL || quad.shape == ARC);
    let local = (vec2(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0) * (half_size + margin);

    var at = quad.rect.xy + half_size + local;
    var clip = vec4(-1e5, -1e5, 1e5, 1e5);
    var opacity = 1.0;
    var element = quad.element;
    for (var depth = 0u; element != 0u && depth < DEEPEST; depth++) {
        let placement = placements[element];
        opacity *= placement.opacity;
        if (placement.parent & CLIPS) != 0u {
            clip = vec4(max(clip.xy, vec2(0.0)), min(clip.zw, placement.size));
        }
        if opacity == 0.0 || any(clip.zw <= clip.xy) {
            return out;
        }
        if placement.turn != 0.0 || placement.zoom != 1.0 {
            let way = vec2(cos(placement.turn), sin(placement.turn)) * placement.zoom;
            let turn = mat2x2(way, vec2(-way.y, way.x));
            let middle = placement.size / 2.0;
            at = turn * (at - middle) + middle;
            let centre = turn * ((clip.xy + clip.zw) / 2.0 - middle) + middle;
            let reach = mat2x2(abs(way), abs(way.yx)) * ((clip.zw - clip.xy) / 2.0);
            clip = vec4(centre - reach, centre + reach);
        }
        at += placement.offset;
        clip += placement.offset.xyxy;
        element = placement.parent & ~CLIPS;
    }

    out.position = vec4((at / placements[0].size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
    out.local_and_screen = vec4(local, at);
    out.clip = clip;
    out.values = quad.values;
    out.colour = linear(quad.colours.x, opacity);
    out.other_colour = linear(quad.colours.y, opacity);
    out.half_size = half_size;
    out.shape = quad.shape;
    return out;
}

// How much of a pixel is inside an edge that is this far from its middle.
fn cover(distance: f32) -> f32 {
    return saturate(0.5 - distance);
}

// Mixes without letting a clear colour tint the other.
fn blend(first: vec4<f32>, second: vec4<f32>, part: f32) -> vec4<f32> {
    let alpha = mix(first.a, second.a, part);
    return vec4(mix(first.rgb * first.a, second.rgb * second.a, part) / max(alpha, 1e-5), alpha);
}

fn panel(in: Varyings, at: vec2<f32>) -> vec4<f32> {
    let past = abs(at) - in.half_size + in.values.x;
    let distance = length(max(past, vec2(0.0))) + min(max(past.x, past.y), 0.0) - in.values.x;
    let edge = select(0.0, 1.0 - cover(distance + in.values.y), in.values.y > 0.0);
    let colour = blend(in.colour, in.other_colour, edge);
    return vec4(colour.rgb, colour.a * cover(distance));
}

fn arc(in: Varyings, at: vec2<f32>) -> f32 {
    let radius = length(at);
    let turns = in.values.z - in.values.y;
    let middle = (in.values.y + in.values.z) / 2.0;
    let from_middle = abs(fract(atan2(at.x, -at.y) / TAU - middle + 0.5) - 0.5);
    let ends = select(cover((from_middle - turns / 2.0) * TAU * radius), 1.0, turns >= 1.0);
    let ring = cover(radius - in.half_size.x) - cover(radius - in.values.x);
    return ring * ends * (1.0 - in.values.w * min(radius / in.half_size.x, 1.0));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    let at = in.local_and_screen.xy;
    let across = at / in.half_size * 0.5 + 0.5;
    var colour = in.colour;
    switch in.shape {
        case PANEL: {
            colour = panel(in, at);
        }
        case RAMP: {
            colour = blend(in.colour, in.other_colour, across.x);
        }
        case ARC: {
            colour.a *= arc(in, at);
        }
        case VIGNETTE: {
            colour.a *= smoothstep(in.values.x, in.values.y, length(at));
        }
        case TEXELS: {
            // Never so near its edge that a neighbour in the atlas bleeds in.
            let texel = clamp(mix(in.values.xy, in.values.zw, across), in.values.xy + 0.5, in.values.zw - 0.5);
            let ink = textureSampleLevel(atlas, atlas_sampler, texel / vec2<f32>(textureDimensions(atlas)), 0.0);
            // Mixed in linear light, dark strokes would look thin and pale ones bloated.
            let clear = 1.0 - ink.a;
            let cover = mix(1.0 - clear * clear * clear, ink.a * (0.7 + 0.3 * ink.a), sqrt(colour.g));
            colour *= vec4(ink.rgb, cover);
        }
        default: {}
    }
    let screen = in.local_and_screen.zw;
    let is_inside = all(screen >= in.clip.xy) && all(screen < in.clip.zw);
    return vec4(colour.rgb, select(0.0, colour.a, is_inside));
}
