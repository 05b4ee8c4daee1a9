//! The limits on a recipe's numbers and lists, as `docs/models.md` states them.

use std::ops::RangeInclusive;

use content::{
    Check, Checked, Source,
    baked::{Model, Surface},
    ranges,
};

use super::recipe::{Recipe, Shape};

pub(super) const MAX_COATS: usize = Model::MOST_MATERIALS;
/// Counting every copy, and groups too.
pub(super) const MAX_SHAPES: usize = 4096;
const MAX_DEPTH: usize = 8;
const PLACE_M: RangeInclusive<f32> = -200.0..=200.0;
const SIZE_M: RangeInclusive<f32> = 0.005..=200.0;
const SMALL_M: RangeInclusive<f32> = 0.0..=5.0;
const SHARE: RangeInclusive<f32> = 0.0..=1.0;
const TURN_DEG: RangeInclusive<f32> = -360.0..=360.0;
const MAX_POINTS: usize = 32;

pub(super) fn check(recipe: &Recipe, source: &Source) -> Checked {
    let root = Check::root(source);
    ranges!(root, recipe, { grime_m: 0.0..=20.0 });
    if let Some((middle_m, far_m)) = recipe.levels_from_m {
        root.range("levels_from_m", middle_m, 5.0..=1000.0)?;
        root.range("levels_from_m", far_m, middle_m + 1.0..=2000.0)?;
    }
    root.range("shading_cell_m", recipe.shading_cell_m.unwrap_or(1.0), 0.2..=50.0)?;
    let mut names = Vec::new();
    root.list("coats", &recipe.coats, 0..=MAX_COATS, |check, coat| {
        new_name(check, &coat.name, &mut names)?;
        if coat.material != Surface::SKIN {
            id(&check.field("material"), &coat.material, "materials/brick")?;
        }
        ranges!(check, coat, { shade: 0.0..=2.0, vary: SHARE });
        coat.far.iter().try_for_each(|far| coat_name(&check.field("far"), far, recipe))
    })?;
    names.clear();
    root.list("pieces", &recipe.pieces, 1..=Model::MOST_PIECES, |check, piece| {
        new_name(check, &piece.name, &mut names)?;
        all(check, "at_m", &piece.at_m, PLACE_M)?;
        piece.fits_m.iter().try_for_each(|size| all(check, "fits_m", size, SIZE_M))?;
        check.list("shapes", &piece.shapes, 1..=MAX_SHAPES, |check, it| shape(check, it, recipe))
    })?;
    extent(recipe).or_else(|cause| root.field("pieces").refuse(cause))
}

/// The limits that taking in parts can break.
pub(super) fn extent(recipe: &Recipe) -> Result<(), String> {
    let mut total = 0;
    for piece in &recipe.pieces {
        total += count(&piece.shapes, 0)?;
    }
    if total > MAX_SHAPES { Err(too_many()) } else { Ok(()) }
}

pub(super) fn count(shapes: &[Shape], depth: usize) -> Result<usize, String> {
    if depth > MAX_DEPTH {
        return Err(format!("has groups and parts nested more than {MAX_DEPTH} deep"));
    }
    shapes.iter().try_fold(0, |total, shape| {
        let copies = match shape {
            Shape::Group { repeat, mirror, shapes, .. } => {
                (count(shapes, depth + 1)?.max(1) * *repeat as usize) << mirror.len()
            }
            _ => 0,
        };
        Some(total + copies + 1).filter(|&total| total <= MAX_SHAPES).ok_or_else(too_many)
    })
}

pub(super) fn too_many() -> String {
    format!("has more than {MAX_SHAPES} shapes, counting every copy")
}

fn new_name(check: &Check, name: &str, taken: &mut Vec<String>) -> Checked {
    check.text("name", name, 1..=40)?;
    if taken.iter().any(|other| other == name) {
        return check.field("name").refuse(format!("is {name:?}, which is taken already"));
    }
    taken.push(name.into());
    Ok(())
}

fn id(check: &Check, id: &str, example: &str) -> Checked {
    if id.len() > 200 {
        return check.refuse("is an id of more than 200 bytes");
    }
    let is_word = |word: &str| !["", ".", ".."].contains(&word) && !word.contains(char::is_control);
    if id.contains('/') && id.split('/').all(is_word) {
        return Ok(());
    }
    check.refuse(format!("is {id:?}; it must be an asset's id, such as {example:?}"))
}

fn coat_name(check: &Check, name: &str, recipe: &Recipe) -> Checked {
    match recipe.coat(name) {
        Some(_) => Ok(()),
        None => check.refuse(format!("is {name:?}, which is not among this file's `coats`")),
    }
}

fn all<const N: usize>(
    check: &Check,
    name: &str,
    vector: &impl AsRef<[f32; N]>,
    limits: RangeInclusive<f32>,
) -> Checked {
    vector.as_ref().iter().try_for_each(|&value| check.range(name, value, limits.clone()))
}

fn points<const N: usize>(
    check: &Check,
    name: &str,
    points: &[impl AsRef<[f32; N]>],
    fewest: usize,
    last: RangeInclusive<f32>,
) -> Checked {
    check.list(name, points, fewest..=MAX_POINTS, |_, _| Ok(()))?;
    points.iter().enumerate().try_for_each(|(index, point)| {
        let name = format!("{name}[{index}]");
        all(check, &name, point, PLACE_M)?;
        check.range(&name, point.as_ref()[N - 1], last.clone())
    })
}

fn shape(check: &Check, it: &Shape, recipe: &Recipe) -> Checked {
    // Each field is checked under its own name: a vector, then `;`, then plain numbers.
    macro_rules! within {
        ($($vector:ident: $all:expr),* ; $($number:ident: $limits:expr),*) => {{
            $(all(check, stringify!($vector), $vector, $all)?;)*
            $(check.range(stringify!($number), *$number, $limits)?;)*
        }};
    }
    it.coat().iter().try_for_each(|coat| coat_name(&check.field("coat"), coat, recipe))?;
    match it {
        Shape::Group {
            scale,
            turn_deg,
            at,
            repeat,
            step_m,
            step_deg,
            mirror,
            levels,
            part,
            shapes,
        } => {
            within!(scale: 0.02..=50.0, turn_deg: TURN_DEG, at: PLACE_M; repeat: 1..=128);
            within!(step_m: PLACE_M, step_deg: TURN_DEG;);
            check.list("mirror", mirror, 0..=3, |_, _| Ok(()))?;
            if let Some((first, last)) = *levels {
                check.range("levels", first, 0..=2)?;
                check.range("levels", last, first..=2)?;
            }
            part.iter().try_for_each(|part| id(&check.field("part"), part, "models/parts/door"))?;
            check.list("shapes", shapes, 0..=MAX_SHAPES, |check, it| shape(check, it, recipe))?;
        }
        Shape::Box { from, to, bevel_m, taper_m, .. } => {
            within!(from: PLACE_M, to: PLACE_M, taper_m: PLACE_M; bevel_m: SMALL_M);
        }
        Shape::Prism { span_m, outline, bevel_m, .. } => {
            within!(span_m: PLACE_M; bevel_m: SMALL_M);
            points(check, "outline", outline, 3, PLACE_M)?;
        }
        Shape::Loft { plan, rings, bevel_m, .. } => {
            within!(; bevel_m: SMALL_M);
            points(check, "plan", plan, 2, PLACE_M)?;
            points(check, "rings", rings, 2, PLACE_M)?;
        }
        Shape::Lathe { at, profile, sides, .. } => {
            within!(at: PLACE_M; sides: 3..=48);
            points(check, "profile", profile, 2, 0.0..=200.0)?;
        }
        Shape::Beam { from, to, size_m, bevel_m, .. } => {
            within!(from: PLACE_M, to: PLACE_M, size_m: SIZE_M; bevel_m: SMALL_M);
        }
        Shape::Pipe { path, radius_m, end_radius_m, sides, .. } => {
            within!(; radius_m: SIZE_M, sides: 3..=48);
            check.range("end_radius_m", end_radius_m.unwrap_or(*radius_m), SIZE_M)?;
            points(check, "path", path, 2, PLACE_M)?;
        }
        Shape::Panel { at, size_m, .. } => within!(at: PLACE_M, size_m: SIZE_M;),
        Shape::Truss { from, to, width_m, bays, bar_m, .. } => {
            within!(from: PLACE_M, to: PLACE_M, width_m: SIZE_M; bays: 1..=48, bar_m: SIZE_M);
        }
        Shape::Roof { span_m, slope, thickness_m, courses, .. } => {
            within!(span_m: PLACE_M; thickness_m: SIZE_M, courses: 1..=16);
            points(check, "slope", slope, 2, PLACE_M)?;
        }
        Shape::Banner { at, size_m, wave_m, .. } => {
            within!(at: PLACE_M, size_m: SIZE_M; wave_m: SMALL_M);
        }
        Shape::Rock { at, size_m, facets, squareness, bevel_m, .. } => {
            within!(at: PLACE_M, size_m: SIZE_M; facets: 8..=40, squareness: SHARE, bevel_m: SMALL_M);
        }
        Shape::Lump { at, size_m, squareness, rough_m, cells, tufts, .. } => {
            within!(at: PLACE_M, size_m: SIZE_M; squareness: SHARE, rough_m: SMALL_M);
            within!(; cells: 2..=24, tufts: 0..=500);
        }
        Shape::Foliage { clumps, tufts, .. } => {
            within!(; tufts: 0..=500);
            points(check, "clumps", clumps, 1, SIZE_M)?;
        }
        Shape::Boughs { span_m, radius_m, tiers, .. } => {
            within!(span_m: PLACE_M; radius_m: SIZE_M, tiers: 2..=24);
        }
        Shape::Belt { width_m, thickness_m, around, .. } => {
            within!(; width_m: SIZE_M, thickness_m: SIZE_M);
            points(check, "around", around, 2, SIZE_M)?;
        }
        Shape::Wheel { tyre, at, radius_m, width_m, teeth, .. } => {
            within!(at: PLACE_M; radius_m: SIZE_M, width_m: SIZE_M, teeth: 0..=32);
            coat_name(&check.field("tyre"), tyre, recipe)?;
        }
    }
    Ok(())
}
