//! The limits on a recipe's numbers and lists, as `docs/materials.md` states them.

use std::ops::RangeInclusive;

use content::{Check, Checked, Source, baked::Material, ranges};

use super::{
    recipe::{Layer, Pattern, Recipe},
    scatter::Scatter,
};

pub(super) const MIN_SIDE: u32 = 64;
pub(super) const TILE_M: RangeInclusive<f32> = 0.1..=100.0;
pub(super) const MAX_REPEATS: u32 = 16;
const MAX_LAYERS: usize = 32;
const MAX_PICTURES: usize = 4;
/// In one layer.
const MAX_STAMPS: u32 = 200_000;
/// How many times over a recipe's stamps may cover its tile.
const MAX_COATS: f32 = 100.0;
const SHARE: RangeInclusive<f32> = 0.0..=1.0;
const SIZE_M: RangeInclusive<f32> = 0.001..=100.0;
const MARGIN_M: RangeInclusive<f32> = 0.0..=10.0;
const HEIGHT_M: RangeInclusive<f32> = -2.0..=2.0;
const TURN_DEG: RangeInclusive<f32> = 0.0..=360.0;

pub(super) fn check(recipe: &Recipe, source: &Source) -> Checked {
    let root = Check::root(source);
    if let Some(id) = &recipe.like {
        root.text("like", id, 1..=200)?;
    }
    let side = recipe.side();
    if !side.is_power_of_two() || !(MIN_SIDE..=Material::MAX_SIDE).contains(&side) {
        let most = Material::MAX_SIDE;
        let cause = format!("is {side}; it must be a power of two from {MIN_SIDE} to {most}");
        return root.field("side").refuse(cause);
    }
    root.range("tile_m", recipe.tile_m(), TILE_M)?;
    root.range("metallic", recipe.metallic(), SHARE)?;
    let fewest = usize::from(recipe.like.is_none());
    root.list("layers", &recipe.layers, fewest..=MAX_LAYERS, check_layer)?;
    root.list("finish", &recipe.finish, 0..=MAX_LAYERS, check_layer)?;
    // Until it is laid over its parent, a recipe may not know the size of its tile.
    match excess(recipe).filter(|_| recipe.like.is_none()) {
        Some(cause) => root.field("layers").refuse(format!("is too much: the recipe {cause}")),
        None => Ok(()),
    }
}

/// What a whole recipe has too much of.
pub(super) fn excess(recipe: &Recipe) -> Option<String> {
    let (layers, pictures) = (recipe.all_layers().count(), recipe.pictures().len());
    let tile_m = recipe.tile_m();
    let scatters = || {
        recipe.all_layers().filter_map(|layer| match &layer.pattern {
            Pattern::Scatter(scatter) => Some(scatter),
            _ => None,
        })
    };
    let coats: f32 = scatters().map(|scatter| scatter.coats(tile_m)).sum();
    if layers > MAX_LAYERS {
        Some(format!("has {layers} layers, and the limit is {MAX_LAYERS}"))
    } else if pictures > MAX_PICTURES {
        Some(format!("uses {pictures} pictures, and the limit is {MAX_PICTURES}"))
    } else if scatters().any(|scatter| scatter.span_m() > 2.0 * tile_m) {
        Some(format!("scatters something more than twice as large as its {tile_m} m tile"))
    } else if coats > MAX_COATS {
        Some(format!(
            "scatters enough to cover its tile {coats:.0} times, and the limit is {MAX_COATS}; \
             scatter fewer or smaller things"
        ))
    } else {
        None
    }
}

fn check_layer(check: &Check, layer: &Layer) -> Checked {
    check_pattern(&check.field("pattern"), &layer.pattern)?;
    check.list("only", &layer.only, 0..=4, |check, mask| match mask {
        Pattern::Scatter(_) => check.refuse("is a `Scatter`, which can only be a layer's pattern"),
        _ => check_pattern(check, mask),
    })?;
    check.list("paint", &layer.paint, 0..=16, |_, _| Ok(()))?;
    check.list("glaze", &layer.glaze, 0..=16, |_, _| Ok(()))?;
    ranges!(check, layer, { opacity: SHARE, height_m: HEIGHT_M });
    check.range("roughness", layer.roughness.unwrap_or(0.0), SHARE)?;
    check.range("level_m", layer.level_m.unwrap_or(0.0), HEIGHT_M)?;
    if let Some(warp) = layer.warp {
        ranges!(check.field("warp"), warp, { by_m: MARGIN_M, size_m: SIZE_M });
        use Pattern::{Bricks, Cells, Noise, Stripes};
        if !matches!(layer.pattern, Noise(_) | Cells(_) | Bricks(_) | Stripes(_)) {
            return check.field("warp").refuse("bends only Noise, Cells, Bricks and Stripes");
        }
    }
    if layer.invert && matches!(layer.pattern, Pattern::Scatter(_)) {
        return check.field("invert").refuse("does not work on a `Scatter`");
    }
    if !layer.paint.is_empty() && !layer.glaze.is_empty() {
        return check.field("glaze").refuse("cannot share a layer with `paint`; use two layers");
    }
    Ok(())
}

fn check_pattern(check: &Check, pattern: &Pattern) -> Checked {
    match pattern {
        Pattern::Fill => {}
        Pattern::Noise(noise) => ranges!(check, noise, {
            size_m: SIZE_M, tall: 0.01..=100.0, octaves: 1..=8, grit: SHARE, cover: SHARE,
            soft: SHARE, blocks: 0..=512,
        }),
        Pattern::Cells(cells) => {
            pair(check, "count", cells.count, 1..=128)?;
            ranges!(check, cells, {
                uneven: SHARE, gap_m: MARGIN_M, bevel_m: MARGIN_M, round_m: MARGIN_M, lift: SHARE,
                tilt: 0.0..=4.0,
            });
        }
        Pattern::Bricks(bricks) => {
            pair(check, "count", bricks.count, 1..=256)?;
            pair(check, "uneven", bricks.uneven, SHARE)?;
            ranges!(check, bricks, {
                stagger: SHARE, shuffle: SHARE, gap_m: MARGIN_M, bevel_m: MARGIN_M,
                round_m: MARGIN_M, lift: SHARE, tilt: 0.0..=4.0, lap: SHARE, barrel: SHARE,
                scallop: SHARE, ragged: SHARE,
            });
        }
        Pattern::Stripes(stripes) => {
            pair(check, "count", stripes.count, -512..=512)?;
            ranges!(check, stripes, { width: SHARE, shift: SHARE });
            if stripes.count == (0, 0) {
                return check.field("count").refuse("is (0, 0), which makes no stripes");
            }
        }
        Pattern::Scatter(scatter) => check_scatter(check, scatter)?,
        Pattern::Picture(decal) => {
            check.text("id", &decal.id, 1..=200)?;
            pair(check, "repeats", decal.repeats, 1..=MAX_REPEATS)?;
            check.range("size", decal.size.unwrap_or(1.0), 0.02..=1.0)?;
        }
        Pattern::Relief(relief) | Pattern::Hollows(relief) | Pattern::Edges(relief) => {
            ranges!(check, relief, { radius_m: SIZE_M, depth_m: 0.0001..=2.0, from_above: SHARE });
        }
        Pattern::Above(contour) | Pattern::Below(contour) => {
            ranges!(check, contour, { height_m: HEIGHT_M, soft_m: 0.0001..=2.0 });
        }
        Pattern::Elements(elements) => ranges!(check, elements, { share: SHARE }),
    }
    Ok(())
}

fn check_scatter(check: &Check, scatter: &Scatter) -> Checked {
    pair(check, "grid", scatter.grid.unwrap_or((1, 1)), 1..=256)?;
    pair(check, "shift", scatter.shift, SHARE)?;
    pair(check, "size_m", scatter.size_m, SIZE_M)?;
    ranges!(check, scatter, {
        count: 1..=MAX_STAMPS, vary: 0.0..=0.9, angle_deg: -360.0..=360.0, spread_deg: TURN_DEG,
        bend: SHARE, bunch: 1..=64, fan_deg: TURN_DEG, huddle_m: MARGIN_M, stem_m: MARGIN_M,
        shadow: SHARE, depth: SHARE,
    });
    check.range("swirl_m", scatter.swirl_m.unwrap_or(1.0), SIZE_M)?;
    let stamps = scatter.stamp_count();
    if stamps > MAX_STAMPS {
        return check.refuse(format!("makes {stamps} stamps, and the limit is {MAX_STAMPS}"));
    }
    Ok(())
}

fn pair<T>(check: &Check, name: &str, (first, second): (T, T), limits: RangeInclusive<T>) -> Checked
where
    T: PartialOrd + std::fmt::Display + Clone,
{
    check.range(name, first, limits.clone())?;
    check.range(name, second, limits)
}
