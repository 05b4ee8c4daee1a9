//! Builds a faceted mesh out of convex lumps.

use std::f32::consts::TAU;

use bevy::{
    asset::RenderAssetUsages,
    math::Affine3A,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};
use content::Colour;
use sim::Random;

use crate::scene::linear;

/// Things that stand on the ground reach this far into it, so that none floats on a slope.
pub(super) const FOOTING_M: f32 = -3.0;

/// How `paint.wgsl` treats a surface.
#[derive(Debug, Clone, Copy)]
pub(super) enum Finish {
    Matt,
    /// Multiplied by the team's colour.
    Team,
    /// Striped, and the stripes move as the tank drives.
    Track,
    /// Thins out near the camera.
    Leaves,
    Lamp,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Coat {
    pub colour: Colour,
    pub finish: Finish,
    pub shade: f32,
}

impl Coat {
    pub(super) const fn new(finish: Finish, colour: Colour) -> Self {
        Self { colour, finish, shade: 1.0 }
    }

    pub(super) const fn matt(rgb: u32) -> Self {
        Self::new(Finish::Matt, Colour::hex(rgb))
    }

    pub(super) const fn shaded(self, by: f32) -> Self {
        Self { shade: self.shade * by, ..self }
    }
}

#[derive(Default)]
pub(super) struct Clay {
    placing: Affine3A,
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    finishes: Vec<[f32; 2]>,
    colours: Vec<Vec4>,
    indices: Vec<u32>,
}

/// The corners of a level rectangle, each cut off by `bevel_m`.
pub(super) fn rectangle(centre: Vec3, size_m: Vec2, bevel_m: f32) -> Vec<Vec3> {
    let (outer, inner) = (size_m / 2.0, size_m / 2.0 - bevel_m);
    let half = [
        Vec2::new(outer.x, inner.y),
        Vec2::new(inner.x, outer.y),
        Vec2::new(-inner.x, outer.y),
        Vec2::new(-outer.x, inner.y),
    ];
    [1.0, -1.0]
        .into_iter()
        .flat_map(|sign| half.map(|at| centre + (at * sign).extend(0.0).xzy()))
        .collect()
}

pub(super) fn circle(centre: Vec3, axis: Vec3, radius_m: f32, sides: u32) -> Vec<Vec3> {
    let turn = Quat::from_rotation_arc(Vec3::Y, axis.normalize());
    let corner = |side: u32| Vec2::from_angle((side as f32 + 0.5) * TAU / sides as f32) * radius_m;
    (0..sides).map(|side| centre + turn * corner(side).extend(0.0).xzy()).collect()
}

impl Clay {
    /// Whatever `sculpt` makes is moved by `transform`, which may mirror it.
    pub(super) fn placed(&mut self, transform: Transform, sculpt: impl FnOnce(&mut Self)) {
        let before = self.placing;
        self.placing = before * transform.compute_affine();
        sculpt(self);
        self.placing = before;
    }

    /// Sculpts once as written, and once mirrored along `axis`.
    pub(super) fn mirrored(&mut self, axis: Vec3, sculpt: impl Fn(&mut Self)) {
        sculpt(self);
        self.placed(Transform::from_scale(Vec3::ONE - axis * 2.0), sculpt);
    }

    /// A flat convex face that looks away from `inside`. Each corner has its place along a track.
    pub(super) fn face(&mut self, coat: Coat, inside: Vec3, corners: &[(Vec3, f32)]) {
        let points: Vec<Vec3> =
            corners.iter().map(|&(at, _)| self.placing.transform_point3(at)).collect();
        let area: Vec3 =
            points.windows(2).map(|pair| (pair[0] - points[0]).cross(pair[1] - points[0])).sum();
        let Some(normal) = area.try_normalize().filter(|_| area.length() > 1e-6) else { return };
        let is_outward = normal.dot(points[0] - self.placing.transform_point3(inside)) > 0.0;
        let first = self.positions.len() as u32;
        for corner in first + 1..first + points.len() as u32 - 1 {
            self.indices.extend(if is_outward {
                [first, corner, corner + 1]
            } else {
                [first, corner + 1, corner]
            });
        }
        for (&at, &(_, along)) in points.iter().zip(corners) {
            self.positions.push(at);
            self.normals.push(if is_outward { normal } else { -normal });
            self.finishes.push([coat.finish as u8 as f32, along]);
            self.colours.push((linear(coat.colour) * coat.shade).extend(1.0));
        }
    }

    /// A skin over rings of equally many corners, closed at both ends.
    pub(super) fn loft(&mut self, coat: Coat, rings: &[Vec<Vec3>]) {
        let middle = |ring: &[Vec3]| ring.iter().sum::<Vec3>() / ring.len() as f32;
        for pair in rings.windows(2) {
            let inside = middle(&pair[0]).midpoint(middle(&pair[1]));
            for corner in 0..pair[0].len() {
                let next = (corner + 1) % pair[0].len();
                let quad = [pair[0][corner], pair[0][next], pair[1][next], pair[1][corner]];
                self.face(coat, inside, &quad.map(|at| (at, 0.0)));
            }
        }
        for (end, beside) in [(0, 1), (rings.len() - 1, rings.len() - 2)] {
            let corners: Vec<(Vec3, f32)> = rings[end].iter().map(|&at| (at, 0.0)).collect();
            self.face(coat, middle(&rings[beside]), &corners);
        }
    }

    /// A box between two opposite corners.
    pub(super) fn block(&mut self, coat: Coat, from: [f32; 3], to: [f32; 3]) {
        self.bevelled(coat, from, to, 0.0);
    }

    /// The same, with its upright and top edges cut.
    pub(super) fn bevelled(&mut self, coat: Coat, from: [f32; 3], to: [f32; 3], bevel_m: f32) {
        let (low, high) = (Vec3::from(from).min(to.into()), Vec3::from(from).max(to.into()));
        let ring = |height_m: f32, inset_m: f32| {
            rectangle(
                low.midpoint(high).with_y(height_m),
                (high - low).xz() - inset_m * 2.0,
                bevel_m,
            )
        };
        let mut rings = vec![ring(low.y, 0.0), ring(high.y - bevel_m, 0.0)];
        rings.extend((bevel_m > 0.0).then(|| ring(high.y, bevel_m)));
        self.loft(coat, &rings);
    }

    /// Turned on a lathe about `axis`; each step is how far along it, and the radius there.
    pub(super) fn turned(
        &mut self,
        coat: Coat,
        base: [f32; 3],
        axis: Vec3,
        sides: u32,
        steps: &[(f32, f32)],
    ) {
        let ring = |&(along_m, radius_m): &(f32, f32)| {
            circle(Vec3::from(base) + axis * along_m, axis, radius_m, sides)
        };
        self.loft(coat, &steps.iter().map(ring).collect::<Vec<_>>());
    }

    pub(super) fn beam(&mut self, coat: Coat, from: Vec3, to: Vec3, thickness_m: f32) {
        self.loft(coat, &[from, to].map(|end| circle(end, to - from, thickness_m * 0.7, 4)));
    }

    /// An outline of (z, y) corners, drawn out from one x to another.
    pub(super) fn extruded(&mut self, coat: Coat, xs: [f32; 2], outline: &[(f32, f32)]) {
        self.loft(coat, &xs.map(|x| outline.iter().map(|&(z, y)| Vec3::new(x, y, z)).collect()));
    }

    /// An uneven ball.
    pub(super) fn lump(&mut self, coat: Coat, centre: Vec3, radii_m: Vec3, random: &mut Random) {
        let mut ring = |(height, radius): (f32, f32)| -> Vec<Vec3> {
            let corners = circle(Vec3::Y * height, Vec3::Y, radius, 7);
            let twist = Quat::from_rotation_y(height * 0.6);
            corners
                .iter()
                .map(|&at| centre + twist * at * random.between(0.9, 1.1) * radii_m)
                .collect()
        };
        self.loft(coat, &[(-0.85, 0.5), (-0.3, 0.98), (0.4, 0.9), (0.92, 0.42)].map(&mut ring));
    }

    pub(super) fn into_mesh(self) -> Mesh {
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, self.normals)
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, self.finishes)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, self.colours)
            .with_inserted_indices(Indices::U32(self.indices))
    }
}
