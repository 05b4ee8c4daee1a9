//! How large things are on screen, which is what says how sharp their textures must be.

use glam::{Affine3A, Mat4, Vec2, Vec3, Vec4};

/// A camera can stand inside a thing's box, and is still no nearer than this to its surface.
const NEAREST_M: f32 = 1.0;

/// One camera, at one instant. Its zoom is in its projection.
#[derive(Debug, Clone)]
pub struct Sight {
    eye: Vec3,
    forward: Vec3,
    /// The picture's four edges, each facing inward.
    edges: [Vec4; 4],
    /// Directions along which nothing in the picture is further than it is deep. See [`slants`].
    slants: Vec<Vec3>,
    is_perspective: bool,
    /// The size of a pixel: at a depth of one metre, if there is perspective.
    pixel_m: f32,
    pixels: f32,
}

/// A box along the world's axes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    /// Its middle.
    pub centre: Vec3,
    /// Half of its size.
    pub half: Vec3,
}

/// What a camera sees of one thing, or of all that share a texture.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Glimpse {
    /// How much of its nearest surface one pixel covers.
    pub pixel_m: f32,
    /// About how much of the picture it fills.
    pub share: f32,
    /// To its nearest point.
    pub distance_m: f32,
}

impl Sight {
    /// The camera looks along its own -Z.
    pub fn new(world_from_view: Affine3A, clip_from_view: Mat4, size_px: Vec2) -> Self {
        let clip_from_world = clip_from_view * Mat4::from(world_from_view.inverse());
        let [x, y, w] = [0, 1, 3].map(|row| clip_from_world.row(row));
        let (edges, is_perspective) =
            ([w + x, w - x, w + y, w - y], clip_from_view.w_axis.w == 0.0);
        let forward = world_from_view.transform_vector3(Vec3::NEG_Z).normalize();
        Self {
            eye: world_from_view.translation.into(),
            forward,
            edges,
            slants: if is_perspective { slants(forward, edges) } else { Vec::new() },
            is_perspective,
            pixel_m: 2.0 / (clip_from_view.y_axis.y * size_px.y),
            pixels: size_px.element_product(),
        }
    }

    /// `None` if it is out of the picture. It errs toward sharpness: slant and cover are ignored.
    pub fn glimpse(&self, Bounds { centre, half }: Bounds) -> Option<Glimpse> {
        let reach = |way: Vec3| half.dot(way.abs());
        let is_beyond = |edge: &Vec4| edge.dot(centre.extend(1.0)) + reach(edge.truncate()) < 0.0;
        let (offset, thickness_m) = (centre - self.eye, reach(self.forward));
        let depth_m = offset.dot(self.forward);
        if depth_m + thickness_m < 0.0 || self.edges.iter().any(is_beyond) {
            return None;
        }
        let distance_m = (offset.abs() - half).max(Vec3::ZERO).length();
        let pixel_at = |depth_m: f32| {
            self.pixel_m * if self.is_perspective { depth_m.max(NEAREST_M) } else { 1.0 }
        };
        let least_m = |&way: &Vec3| offset.dot(way) - reach(way);
        let nearest_m = self.slants.iter().map(least_m).fold(depth_m - thickness_m, f32::max);
        let faces_m2 = 4.0 * Vec3::new(half.y * half.z, half.x * half.z, half.x * half.y);
        let area_m2 = faces_m2.dot(offset.normalize_or_zero().abs());
        let share = (area_m2 / pixel_at(depth_m).powi(2) / self.pixels).min(1.0);
        Some(Glimpse { pixel_m: pixel_at(nearest_m), share, distance_m })
    }
}

/// A box's nearest corner is often out of the picture, as the ground under the camera is, and would
/// ask for a mip too many. Inside an edge, depth is at least the distance along `forward` less any
/// multiple of the edge's normal. For a box, the best multiples are those that cancel one axis.
fn slants(forward: Vec3, edges: [Vec4; 4]) -> Vec<Vec3> {
    const MOST_MULTIPLE: f32 = 100.0;
    let of_edge = |edge: Vec4| {
        let normal = edge.truncate().normalize();
        let multiples = (forward / normal).to_array().into_iter();
        multiples
            .filter(|it| (0.0..MOST_MULTIPLE).contains(it))
            .map(move |it| forward - normal * it)
    };
    edges.into_iter().flat_map(of_edge).collect()
}

impl Bounds {
    /// The least that holds them all.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let widen = |(low, high): (Vec3, Vec3), point: Vec3| (low.min(point), high.max(point));
        let (low, high) = points.into_iter().fold((Vec3::MAX, Vec3::MIN), widen);
        Self { centre: low.midpoint(high), half: (high - low) / 2.0 }
    }

    /// The least that holds this one once it has been moved, turned and scaled.
    pub fn placed(self, by: &Affine3A) -> Self {
        Self { centre: by.transform_point3(self.centre), half: by.matrix3.abs() * self.half }
    }
}

impl Glimpse {
    /// Of nothing. It changes no other that it is added to.
    pub const NONE: Self = Self { pixel_m: f32::INFINITY, share: 0.0, distance_m: f32::INFINITY };

    /// Of both things.
    pub fn and(self, other: Self) -> Self {
        Self {
            pixel_m: self.pixel_m.min(other.pixel_m),
            share: self.share + other.share,
            distance_m: self.distance_m.min(other.distance_m),
        }
    }
}
