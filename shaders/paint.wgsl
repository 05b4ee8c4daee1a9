// Tanks and props. A vertex's uv is its finish, and how far along a track it lies.
// A mesh's tag holds its team's colour in three bytes and its track's travel in the fourth.
#import bevy_pbr::{forward_io::VertexOutput, mesh_functions::get_tag, mesh_view_bindings::view}
#import hulldown::light::{hazed, lit}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> snow_and_soot: vec4<f32>;

// As `Finish` numbers them.
const TEAM = 1u;
const TRACK = 2u;
const LEAVES = 3u;
const LAMP = 4u;

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let finish = u32(in.uv.x + 0.5);
    let tag = unpack4x8unorm(get_tag(in.instance_index));
    let normal = normalize(in.world_normal);
    let blur = saturate(fwidth(in.uv.y) * 2.0);
    var albedo = in.color.rgb;
    var gloss = 0.03;

    if finish == TEAM {
        albedo *= tag.rgb * tag.rgb;
        gloss = 0.14;
    } else if finish == TRACK {
        albedo *= mix(0.45 + step(0.4, fract(in.uv.y + tag.a)), 1.05, blur);
    } else if finish == LEAVES {
        // Leaves thin out near the camera, which would otherwise be blind under every tree.
        let grain = fract(52.98 * fract(dot(in.position.xy, vec2(0.0671, 0.00584))));
        if distance(in.world_position.xyz, view.world_position) < 9.0 + grain * 3.0 {
            discard;
        }
        gloss = 0.0;
    }
    albedo = mix(albedo, vec3(0.8, 0.84, 0.9), snow_and_soot.x * smoothstep(0.62, 0.7, normal.y));
    albedo = mix(albedo, albedo * 0.06 + vec3(0.022, 0.019, 0.017), snow_and_soot.y);

    var colour = lit(albedo, gloss, 1.0, normal, in.world_position, in.position.xy);
    if finish == LAMP {
        colour = colour * 0.5 + albedo * 0.75;
    }
    return vec4(hazed(colour, in.world_position.xyz), 1.0);
}
