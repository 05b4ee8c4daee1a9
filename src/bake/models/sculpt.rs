//! From a recipe to a model, at three levels of detail.

use content::baked::{Finish, Lod, Model, Piece};
use glam::{Affine3A, Mat3, Vec2, Vec3, Vec3Swizzles};
use sim::Random;

use super::{
    face::{Face, bounds, way},
    paint::{Paint, Surfaces, linear},
    recipe::{self, Coat, Recipe, Shape},
    shapes::{self, Detail},
    trim::trim,
};

pub(super) const MAX_TRIANGLES: usize = 100_000;
pub(super) const MAX_REACH_M: f32 = 500.0;
/// A shape is left out of a level that begins this many of its widths away.
const LOST_AT_WIDTHS: [f32; 3] = [1.0, 120.0, 100.0];
/// About a pixel, as a share of the distance.
const SLACK: f32 = 1.0 / 800.0;

/// One copy of a shape.
struct Placed<'a> {
    shape: &'a Shape,
    placing: Affine3A,
    levels: Option<(usize, usize)>,
    /// The same at every level, so that textures and shades stay put.
    dice: Random,
}

/// Where each level begins, for a model this far from its middle to its corner.
pub(super) fn levels_from_m(radius_m: f32) -> [f32; 3] {
    let middle_m = (14.0 + 5.5 * radius_m).min(110.0).round();
    [0.0, middle_m, middle_m * 3.0]
}

pub(crate) fn sculpt(recipe: &Recipe) -> Result<Model, String> {
    if let Some(id) = recipe.uses().first() {
        return Err(format!("the part `{id}` is missing"));
    }
    let mut pieces = Vec::new();
    let (mut corners, mut triangles) = (Vec::new(), 0);
    for piece in &recipe.pieces {
        let mut placed = Vec::new();
        place(&piece.shapes, Affine3A::IDENTITY, None, recipe.seed, &mut placed);
        for copy in &placed {
            let faces = copy.faces(Detail { level: 0, slack_m: 0.0 });
            count(&faces, &mut triangles)?;
            if !faces.iter().flat_map(Face::points).all(|at| at.length() < MAX_REACH_M) {
                return Err(format!(
                    "`{}` reaches more than {MAX_REACH_M} m from its joint",
                    piece.name
                ));
            }
            let (low, high) = bounds(faces.iter().flat_map(Face::points));
            corners.extend(
                [low, high].map(|at| at + piece.at_m).into_iter().filter(|at| at.is_finite()),
            );
        }
        pieces.push((piece, placed));
    }
    if corners.is_empty() {
        return Err("it has nothing to draw".into());
    }
    let (low, high) = bounds(corners);
    let radius_m = low.with_y(low.y.max(0.0)).distance(high) / 2.0;
    let from_m =
        recipe.levels_from_m.map_or(levels_from_m(radius_m), |(middle, far)| [0.0, middle, far]);
    let cell_m = recipe.shading_cell_m.unwrap_or((radius_m * 0.17).clamp(0.65, 1.9));

    let mut triangles = [0; 3];
    let finish = |(piece, placed): (&recipe::Piece, Vec<Placed>)| {
        let lod = |level: usize| {
            let detail = Detail { level, slack_m: from_m[level] * SLACK };
            let least_m = from_m[level] / LOST_AT_WIDTHS[level];
            let mut shapes: Vec<_> = placed.iter().map(|copy| copy.seen(detail, least_m)).collect();
            trim(&mut shapes, (level == 0).then_some(cell_m));
            let mut surfaces = Surfaces::default();
            for (copy, faces) in placed.iter().zip(&shapes) {
                count(faces, &mut triangles[level])?;
                let tyre = if let Shape::Wheel { tyre, .. } = copy.shape {
                    Some(tyre.as_str())
                } else {
                    None
                };
                let paint = |name| {
                    Ok::<_, String>(copy.paint(
                        coat(recipe, name, level)?,
                        recipe.grime_m,
                        piece.at_m,
                    ))
                };
                let own = copy.shape.coat().unwrap_or_default();
                let paints = [paint(own)?, paint(tyre.unwrap_or(own))?];
                faces
                    .iter()
                    .for_each(|face| surfaces.add(face, &paints[usize::from(face.is_tyre)]));
            }
            Ok(Lod { from_m: from_m[level], surfaces: surfaces.finish() })
        };
        let lods = (0..3).map(lod).collect::<Result<_, String>>()?;
        Ok(Piece { name: piece.name.clone(), at_m: piece.at_m, fits_m: piece.fits_m, lods })
    };
    Ok(Model { pieces: pieces.into_iter().map(finish).collect::<Result<_, String>>()? })
}

fn count(faces: &[Face], triangles: &mut usize) -> Result<(), String> {
    *triangles += faces.iter().map(|face| face.corners.len().saturating_sub(2)).sum::<usize>();
    if *triangles > MAX_TRIANGLES {
        return Err(format!(
            "it has more than {MAX_TRIANGLES} triangles; use fewer shapes or sides"
        ));
    }
    Ok(())
}

fn coat<'a>(recipe: &'a Recipe, name: &str, level: usize) -> Result<&'a Coat, String> {
    let coat = recipe.coat(name).ok_or_else(|| format!("it has no coat called {name:?}"))?;
    Ok(coat.far.as_ref().filter(|_| level == 2).and_then(|far| recipe.coat(far)).unwrap_or(coat))
}

/// About x, then z, then y.
fn turn(degrees: Vec3) -> Affine3A {
    let [x, y, z] = degrees.to_array().map(|angle| way(angle / 360.0));
    let about_x = Mat3::from_cols_array(&[1.0, 0.0, 0.0, 0.0, x.x, x.y, 0.0, -x.y, x.x]);
    let about_y = Mat3::from_cols_array(&[y.x, 0.0, -y.y, 0.0, 1.0, 0.0, y.y, 0.0, y.x]);
    let about_z = Mat3::from_cols_array(&[z.x, z.y, 0.0, -z.y, z.x, 0.0, 0.0, 0.0, 1.0]);
    Affine3A::from_mat3(about_y * about_z * about_x)
}

fn place<'a>(
    within: &'a [Shape],
    placing: Affine3A,
    outer_levels: Option<(usize, usize)>,
    seed: u32,
    placed: &mut Vec<Placed<'a>>,
) {
    for shape in within {
        let Shape::Group {
            scale,
            turn_deg,
            at,
            repeat,
            step_m,
            step_deg,
            mirror,
            levels,
            shapes,
            ..
        } = shape
        else {
            let dice = Random::new(seed.into(), placed.len() as u64);
            placed.push(Placed { shape, placing, levels: outer_levels, dice });
            continue;
        };
        let levels = match (outer_levels, *levels) {
            (Some(outer), Some(own)) => Some((outer.0.max(own.0), outer.1.min(own.1))),
            (outer, own) => own.or(outer),
        };
        let own = Affine3A::from_translation(*at) * turn(*turn_deg) * Affine3A::from_scale(*scale);
        for image in 0..1 << mirror.len() {
            let flips = mirror.iter().enumerate().filter(|(bit, _)| image >> bit & 1 == 1);
            let flip =
                Affine3A::from_scale(flips.map(|(_, axis)| 1.0 - axis.unit() * 2.0).product());
            for copy in (0..*repeat).map(|copy| copy as f32) {
                let step = Affine3A::from_translation(step_m * copy) * turn(step_deg * copy);
                place(shapes, placing * flip * step * own, levels, seed, placed);
            }
        }
    }
}

impl Placed<'_> {
    fn faces(&self, detail: Detail) -> Vec<Face> {
        let mut dice = self.dice.clone();
        let shift_m = Vec2::new(dice.between(0.0, 8.0), dice.between(0.0, 8.0));
        let mut faces = shapes::faces(self.shape, detail, &mut dice);
        faces.iter_mut().for_each(|face| face.place(&self.placing, shift_m));
        faces
    }

    /// Nothing, if it is too small for this level.
    fn seen(&self, detail: Detail, least_m: f32) -> Vec<Face> {
        if self.levels.is_some_and(|(first, last)| !(first..=last).contains(&detail.level)) {
            return Vec::new();
        }
        let mut faces = self.faces(detail);
        faces.retain(|face| face.area().length() > 1e-7);
        // On average, a solid shows a quarter of its surface.
        let shown = if faces.len() == 1 { 1.0 } else { 0.25 };
        let width_m = (faces.iter().map(|face| face.area().length()).sum::<f32>() * shown).sqrt();
        if self.levels.is_some() || width_m >= least_m { faces } else { Vec::new() }
    }

    fn paint<'a>(&self, coat: &'a Coat, grime_m: f32, joint: Vec3) -> Paint<'a> {
        let finish = match (self.shape, coat.finish) {
            (Shape::Belt { .. }, _) => Finish::Track,
            (&Shape::Wheel { at, radius_m, .. }, _) => Finish::Wheel {
                axle_m: self.placing.transform_point3(at).yz(),
                radius_m: radius_m * self.placing.y_axis.length(),
            },
            (_, recipe::Finish::Plain) => Finish::Plain,
            (_, recipe::Finish::Team) => Finish::Team,
            (_, recipe::Finish::Leaves) => Finish::Leaves,
            (_, recipe::Finish::Lamp) => Finish::Lamp,
        };
        // Dirt on the foot of a wheel would turn with it.
        let is_grimy = grime_m > 0.0 && matches!(finish, Finish::Plain | Finish::Team);
        Paint {
            material: &coat.material,
            colour: linear(coat.tint.0)
                * coat.shade
                * (1.0 + coat.vary * self.dice.clone().between(-1.0, 1.0)),
            finish,
            joint,
            grime_m: is_grimy.then_some(grime_m),
        }
    }
}
