//! Takes away the faces that nobody can see, and divides those too large to carry occlusion.

use glam::Vec3;

use super::{
    face::{Face, Mapping, bounds},
    sculpt::MAX_TRIANGLES,
};

/// Things reach this far into the ground, and nobody sees their undersides.
const FOOTING_M: f32 = -2.9;
/// Testing a more intricate shape for what it hides would cost more than it saves.
const MOST_PLANES: usize = 100;
const MOST_CUTS: f32 = 12.0;

/// The room that a closed, convex shape takes.
struct Filled {
    shape: usize,
    low: Vec3,
    high: Vec3,
    planes: Vec<(Vec3, f32)>,
}

impl Filled {
    fn by(shape: usize, faces: &[Face]) -> Option<Self> {
        let is_closed = faces.iter().map(Face::area).sum::<Vec3>().length() < 1e-3;
        if !is_closed || !(4..=MOST_PLANES).contains(&faces.len()) {
            return None;
        }
        let plane = |face: &Face| {
            let normal = face.area().normalize_or_zero();
            (normal, face.points().map(|at| at.dot(normal)).fold(f32::INFINITY, f32::min))
        };
        let planes: Vec<_> = faces.iter().map(plane).collect();
        let (low, high) = bounds(faces.iter().flat_map(Face::points));
        // The ends of a tube cancel out too, but there its planes let a point slip past.
        let is_shut = |way: Vec3| planes.iter().any(|plane| plane.0.dot(way) > 0.5);
        let is_tube = faces.iter().all(|face| face.mapping == Mapping::Given);
        (!is_tube && Vec3::AXES.iter().all(|&axis| is_shut(axis) && is_shut(-axis)))
            .then_some(Self { shape, low, high, planes })
    }

    fn holds(&self, at: Vec3) -> bool {
        at.cmpge(self.low - 1e-3).all()
            && at.cmple(self.high + 1e-3).all()
            && self.planes.iter().all(|&(normal, distance)| at.dot(normal) <= distance + 1e-3)
    }
}

/// `cell_m` is the size to divide faces to, if at all. Each list holds the faces of one shape.
pub(super) fn trim(shapes: &mut [Vec<Face>], cell_m: Option<f32>) {
    let mut filled: Vec<Filled> =
        shapes.iter().enumerate().filter_map(|(index, faces)| Filled::by(index, faces)).collect();
    // The largest hide the most.
    let volume = |it: &Filled| (it.high - it.low).element_product();
    filled.sort_by(|a, b| volume(b).total_cmp(&volume(a)));
    filled.truncate(128);
    // Dividing makes up to 169 faces of one, so it stops where the model is sure to be refused.
    let mut room = MAX_TRIANGLES + 1;
    for (shape, faces) in shapes.iter_mut().enumerate() {
        let is_seen = |face: &Face| {
            let normal = face.area().normalize_or_zero();
            let hides = |other: &Filled| {
                other.shape != shape && face.points().all(|at| other.holds(at + normal * 4e-3))
            };
            !face.points().all(|at| at.y < FOOTING_M && normal.y < -0.9)
                && !filled.iter().any(hides)
        };
        faces.retain(is_seen);
        if let Some(cell_m) = cell_m {
            let cells = faces.drain(..).flat_map(|face| divided(face, cell_m));
            *faces = cells.filter(is_seen).take(room).collect();
            room -= faces.len();
        }
    }
}

/// Cuts along one grid for the whole piece, so that neighbours are cut at the same places.
fn divided(face: Face, cell_m: f32) -> Vec<Face> {
    let (area, (low, high)) = (face.area(), bounds(face.points()));
    let width_m = area.length() / low.distance(high);
    let is_flat = face.corners.iter().all(|it| it.normal == face.corners[0].normal);
    if width_m < cell_m * 0.3 || area.y < -0.8 * area.length() || face.mapping == Mapping::Fixed {
        return vec![face];
    }
    let mut cells = vec![face];
    // A curved face is one of a ring, which is divided round about already.
    for axis in (0..3).filter(|&axis| axis != area.abs().max_position() && (is_flat || axis == 1)) {
        let step_m = cell_m * ((high - low)[axis] / cell_m / MOST_CUTS).ceil().max(1.0);
        let first = ((low[axis] / step_m) + 0.3).ceil() as i32;
        let last = ((high[axis] / step_m) - 0.3).floor() as i32;
        for line in (first..=last).filter(|&line| axis != 1 || line >= 0 || high.y <= 0.0) {
            let (normal, distance) = (Vec3::AXES[axis], line as f32 * step_m);
            let halves =
                |cell: &Face| [cell.clipped(normal, distance), cell.clipped(-normal, -distance)];
            cells = cells.iter().flat_map(halves).filter(|cell| cell.corners.len() >= 3).collect();
        }
    }
    cells
}
