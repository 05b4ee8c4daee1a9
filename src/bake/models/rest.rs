//! How a model stands while nothing moves.

use content::baked::{Model, Piece, Surface, Vertex};
use glam::Vec3;

use super::face::bounds;

/// The game draws this piece on both sides.
pub(super) const TRACK: &str = "track";

/// Every surface of one level, with where its piece stands.
pub(super) fn surfaces(model: &Model, level: usize) -> Vec<(Vec3, &Surface)> {
    let mut found = Vec::new();
    for piece in &model.pieces {
        let Some(lod) = piece.lods.get(level).or(piece.lods.last()) else { continue };
        found.extend(joints(piece).flat_map(|at| lod.surfaces.iter().map(move |it| (at, it))));
    }
    found
}

fn joints(piece: &Piece) -> impl Iterator<Item = Vec3> {
    let left = (piece.name == TRACK).then(|| piece.at_m.with_x(-piece.at_m.x));
    [piece.at_m].into_iter().chain(left)
}

pub(super) fn triangles(surface: &Surface) -> impl Iterator<Item = [&Vertex; 3]> {
    let (triples, _) = surface.indices.as_chunks::<3>();
    triples.iter().map(|triple| triple.map(|index| &surface.vertices[index as usize]))
}

/// The box round what shows of it, and whether it stands on the ground. A small model whose middle
/// is at the origin floats, as a pickup does.
pub(super) fn stance(model: &Model) -> (Vec3, Vec3, bool) {
    let surfaces = surfaces(model, 0);
    let points =
        surfaces.iter().flat_map(|&(at, it)| it.vertices.iter().map(move |it| at + it.position));
    let (low, high) = bounds(points);
    if !low.is_finite() {
        return (Vec3::ZERO, Vec3::ONE, true);
    }
    let floats =
        high.y <= 0.0 || (low.y > -2.0 && (low.y + high.y).abs() < (high.y - low.y) * 0.15);
    (if floats { low } else { low.with_y(low.y.max(0.0)) }, high, !floats)
}
