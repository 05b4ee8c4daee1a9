//! The map under the heat, in quiet colours: relief, contours, water, roads and what stands on it.

use content::{PropKind, Toughness};
use glam::{Vec2, Vec3, Vec3Swizzles};
use sim::{Arena, Lattice, PlacedProp, smoothstep};

use crate::{
    Sheet,
    canvas::{Canvas, rgb},
};

pub(crate) const ROAD: u32 = 0x6b7078;
pub(crate) const WATER: u32 = 0x1b3c5a;
pub(crate) const BUILDING: u32 = 0xc4cad2;
pub(crate) const TREE: u32 = 0x3c6650;
pub(crate) const CONTOUR_M: f32 = 4.0;
const LOWLAND: u32 = 0x242c35;
pub(crate) const HIGHLAND: u32 = 0x414c56;
pub(crate) const ROCK: u32 = 0x8f8a7c;
const CROWN_RADIUS_M: f32 = 2.0;
/// Props are drawn until they could have covered the map this many times. Only a map that piles them
/// on one another comes near it, and would otherwise take minutes.
const MOST_COATS: f32 = 16.0;

/// Between the four values around a place.
pub(crate) fn sample(lattice: Lattice, values: &[f32], at: Vec2) -> f32 {
    let last = lattice.side() - 1;
    let scaled = (at / lattice.half_m() + 1.0) / 2.0 * last as f32;
    let corner = scaled.as_uvec2().min([last - 1; 2].into());
    let across = (scaled - corner.as_vec2()).clamp(Vec2::ZERO, Vec2::ONE);
    let row = |index: usize| values[index] + (values[index + 1] - values[index]) * across.x;
    let north = lattice.index(corner);
    row(north) + (row(north + lattice.side() as usize) - row(north)) * across.y
}

pub(crate) fn draw_ground(canvas: &mut Canvas, sheet: Sheet, arena: &Arena) {
    let (terrain, lattice) = (&arena.terrain, arena.terrain.lattice);
    let height_m = |at: Vec2| sample(lattice, &terrain.heights_m, at);
    let lowest_m = terrain.heights_m.iter().copied().fold(f32::MAX, f32::min);
    let highest_m = terrain.heights_m.iter().copied().fold(lowest_m + 10.0, f32::max);
    let to_light = Vec3::new(-0.55, 0.62, -0.55).normalize();
    canvas.paint(sheet.corner, sheet.corner + sheet.side_px, |pixel, _| {
        let at = sheet.place(pixel);
        let rise = |way: Vec2| (height_m(at + way) - height_m(at - way)) / 2.0;
        let (here_m, slope) = (height_m(at), Vec2::new(rise(Vec2::X), rise(Vec2::Y)));
        let soil = rgb(LOWLAND).lerp(rgb(HIGHLAND), (here_m - lowest_m) / (highest_m - lowest_m));
        let road = smoothstep(0.35, 0.65, sample(lattice, &terrain.roads, at));
        // Relief is exaggerated, as on any map of gentle country.
        let normal = Vec3::new(-slope.x * 2.0, 1.0, -slope.y * 2.0).normalize();
        let light = 0.4 + normal.dot(to_light).max(0.0);
        let off_contour_m = (here_m - (here_m / CONTOUR_M).round() * CONTOUR_M).abs();
        let off_contour_px = off_contour_m / slope.length().max(1e-3) * sheet.px_per_m;
        let contour = smoothstep(1.0, 0.2, off_contour_px) * smoothstep(0.01, 0.04, slope.length());
        let land = (soil.lerp(rgb(ROAD), road) * light).lerp(Vec3::ONE, contour * 0.09);
        let depth_m = terrain.water_level_m.map_or(0.0, |level_m| level_m - here_m);
        let water = rgb(WATER) * (1.25 - 0.35 * smoothstep(0.0, 3.0, depth_m));
        land.lerp(water, smoothstep(0.0, 0.2, depth_m))
    });
    let trees = arena.props.iter().filter(|it| matches!(it.kind, PropKind::Tree | PropKind::Pine));
    for (prop, crown_px) in sized(trees, sheet, |_| CROWN_RADIUS_M) {
        let centre = sheet.pixel(prop.position.xz());
        canvas.shape(centre, crown_px, (rgb(TREE), 0.8), |offset| offset.length() - crown_px);
    }
}

/// Each with its reach in pixels, for as long as they are worth drawing.
fn sized<'a>(
    props: impl Iterator<Item = &'a PlacedProp>,
    sheet: Sheet,
    reach_m: fn(PropKind) -> f32,
) -> impl Iterator<Item = (&'a PlacedProp, f32)> {
    props.scan(0.0_f32, move |coats, prop| {
        let reach_px = reach_m(prop.kind) * prop.scale * sheet.px_per_m;
        *coats += (2.0 * reach_px / sheet.side_px).powi(2);
        (*coats <= MOST_COATS).then_some((prop, reach_px))
    })
}

/// These go over the heat, since no tank can have been inside one.
pub(crate) fn draw_solids(canvas: &mut Canvas, sheet: Sheet, arena: &Arena) {
    let solids = || arena.props.iter().filter(|prop| prop.kind.toughness() == Toughness::Solid);
    for is_shadow in [true, false] {
        for (prop, reach_px) in sized(solids(), sheet, PropKind::reach_m) {
            let (shift_px, paint) = match prop.kind {
                _ if is_shadow => (1.5, (Vec3::ZERO, 0.45)),
                PropKind::Hedge => (0.0, (rgb(TREE) * 1.2, 1.0)),
                PropKind::Rock => (0.0, (rgb(ROCK), 1.0)),
                _ => (0.0, (rgb(BUILDING), 1.0)),
            };
            let at = prop.position.xz();
            // The distance is nothing all through the inside, so the edge is half a pixel out.
            canvas.shape(sheet.pixel(at) + shift_px, reach_px, paint, |offset| {
                prop.distance_m(at + offset / sheet.px_per_m) * sheet.px_per_m - 0.5
            });
        }
    }
}
