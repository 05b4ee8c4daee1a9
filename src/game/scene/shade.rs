//! The shadows of props, painted on the ground once, for the preset that has no shadow maps.

use bevy::{prelude::*, render::render_resource::TextureFormat};
use content::{Footprint, PropKind, baked::Occlusion};
use sim::{Arena, PlacedProp, smoothstep};

use super::toward_sun;
use crate::art;

/// A low sun's shadows are cut short at this many times their prop's height.
const LONGEST: f32 = 3.0;
/// The crown of each, as discs of a height and a radius.
const TREE_M: [(f32, f32); 2] = [(7.2, 3.5), (9.3, 2.4)];
const PINE_M: [(f32, f32); 4] = [(6.0, 2.9), (8.0, 2.2), (10.0, 1.5), (12.0, 0.8)];

/// How open the ground is to the sky, in red, and to the sun, in green.
pub(super) fn openness(arena: &Arena, occlusion: &Occlusion) -> Image {
    let (side, half_m) = (occlusion.side, arena.terrain.lattice.half_m());
    let (texel_m, sun) = (half_m * 2.0 / side as f32, toward_sun(&arena.map.look.sun));
    let per_metre_up = (-sun.xz() / sun.y).clamp_length_max(LONGEST);
    let mut texels = Vec::from_iter(occlusion.openness.iter().map(|&sky| [sky, u8::MAX]));
    for prop in
        arena.props.iter().filter(|it| ![PropKind::Fence, PropKind::Crate].contains(&it.kind))
    {
        let turn = Vec2::from_angle(prop.yaw);
        for (middle, height_m, footprint) in slices(prop) {
            let middle = prop.position.xz()
                + (Vec2::from_angle(-prop.yaw).rotate(middle) + per_metre_up * height_m)
                    * prop.scale;
            let texel = |at: Vec2| ((at + half_m) / texel_m).as_uvec2().min(UVec2::splat(side - 1));
            let reach_m = footprint.reach_m() * prop.scale + texel_m;
            let (first, last) = (texel(middle - reach_m), texel(middle + reach_m));
            for (x, y) in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y))) {
                let at = (UVec2::new(x, y).as_vec2() + 0.5) * texel_m - half_m;
                let local = turn.rotate(at - middle) / prop.scale;
                let outside_m = match footprint {
                    Footprint::Round { radius_m } => local.length() - radius_m,
                    Footprint::Box { half_m } => (local.abs() - half_m).max_element(),
                };
                let sunlit = &mut texels[(y * side + x) as usize][1];
                *sunlit = (*sunlit).min((smoothstep(-texel_m, texel_m, outside_m) * 255.0) as u8);
            }
        }
    }
    art::image(side, 1, TextureFormat::Rg8Unorm, texels.into_flattened())
}

/// Level cuts through a prop: each one's middle, height and outline.
fn slices(prop: &PlacedProp) -> Vec<(Vec2, f32, Footprint)> {
    let disc =
        |&(height_m, radius_m): &(f32, f32)| (Vec2::ZERO, height_m, Footprint::Round { radius_m });
    let crown = match prop.kind {
        PropKind::Tree => &TREE_M[..],
        PropKind::Pine => &PINE_M,
        _ => &[],
    };
    let solids = prop.kind.solids().iter().flat_map(|solid| {
        let cuts = (solid.height_m * 1.5).ceil();
        (0..=cuts as u32)
            .map(move |cut| (solid.offset_m, solid.height_m * cut as f32 / cuts, solid.footprint))
    });
    solids.chain(crown.iter().map(disc)).collect()
}
