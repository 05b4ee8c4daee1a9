//! Upright boxes and cylinders, and a grid that finds the ones nearby.

use content::Footprint;
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use crate::geometry::{Crossing, Overlap, cast_at_box, lift};

const BUCKET_M: f32 = 16.0;
/// A collider is listed in every bucket that comes this close, so one bucket answers for a tank.
const MARGIN_M: f32 = 4.0;

/// What a collider is part of, by its index in the arena's list of those.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Prop(usize),
    GatePost(usize),
    GateLeaf(usize),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Collider {
    pub part: Part,
    pub centre: Vec2,
    /// The world's direction of the collider's own x.
    pub right: Vec2,
    pub footprint: Footprint,
    pub bottom_m: f32,
    pub top_m: f32,
}

impl Collider {
    fn local(&self, vector: Vec2) -> Vec2 {
        Vec2::new(vector.dot(self.right), vector.dot(self.right.perp()))
    }

    /// The distance to its side, negative inside, and the way out.
    pub(crate) fn room(&self, at: Vec2) -> (f32, Vec2) {
        let offset = at - self.centre;
        match self.footprint {
            Footprint::Round { radius_m } => {
                (offset.length() - radius_m, offset.normalize_or(Vec2::X))
            }
            Footprint::Box { half_m } => {
                let local = self.local(offset);
                let beyond = local.abs() - half_m;
                let outside = beyond.max(Vec2::ZERO);
                let nearest_face = if beyond.x > beyond.y { Vec2::X } else { Vec2::Y };
                let away = outside.normalize_or(nearest_face) * local.signum();
                (outside.length() + beyond.max_element().min(0.0), self.right.rotate(away))
            }
        }
    }

    /// `sunk_m` lowers it, as a gate lowers its leaf.
    pub(crate) fn cast(&self, from: Vec3, to: Vec3, sunk_m: f32) -> Option<Crossing> {
        let half_height_m = (self.top_m - self.bottom_m) / 2.0;
        let start = from - lift(self.centre, self.bottom_m + half_height_m - sunk_m);
        let span = to - from;
        match self.footprint {
            Footprint::Round { radius_m } => within_circle(start.xz(), span.xz(), radius_m)?
                .slab(start, span, Vec3::Y, half_height_m)?
                .crossing(),
            Footprint::Box { half_m } => {
                let local = |vector: Vec3| lift(self.local(vector.xz()), vector.y);
                let hit = cast_at_box(local(start), local(span), lift(half_m, half_height_m))?;
                let normal = lift(self.right.rotate(hit.normal.xz()), hit.normal.y);
                Some(Crossing { normal, ..hit })
            }
        }
    }
}

fn within_circle(start: Vec2, span: Vec2, radius_m: f32) -> Option<Overlap> {
    let length_squared = span.length_squared();
    if length_squared < 1e-9 {
        return (start.length() <= radius_m).then_some(Overlap::ALL);
    }
    let nearest = -start.dot(span) / length_squared;
    let spare = radius_m * radius_m - (start + span * nearest).length_squared();
    if spare < 0.0 {
        return None;
    }
    let half = (spare / length_squared).sqrt();
    let normal = (start + span * (nearest - half)) / radius_m;
    Overlap::ALL.narrow(nearest - half, nearest + half, lift(normal, 0.0))
}

#[derive(Debug, Clone)]
pub(crate) struct Colliders {
    half_m: f32,
    side: u32,
    all: Vec<Collider>,
    buckets: Vec<Vec<u32>>,
}

impl Colliders {
    pub(super) fn new(half_m: f32) -> Self {
        let side = (half_m * 2.0 / BUCKET_M).ceil() as u32;
        Self { half_m, side, all: Vec::new(), buckets: vec![Vec::new(); (side * side) as usize] }
    }

    fn bucket(&self, at: Vec2) -> UVec2 {
        ((at + self.half_m) / BUCKET_M).as_uvec2().min(UVec2::splat(self.side - 1))
    }

    fn buckets_around(&self, at: Vec2, reach_m: f32) -> impl Iterator<Item = UVec2> + use<> {
        let (first, last) = (self.bucket(at - reach_m), self.bucket(at + reach_m));
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| UVec2::new(x, y)))
    }

    fn listed(&self, bucket: UVec2) -> impl ExactSizeIterator<Item = &Collider> {
        let listed = &self.buckets[(bucket.y * self.side + bucket.x) as usize];
        listed.iter().map(|&index| &self.all[index as usize])
    }

    pub(super) fn add(&mut self, collider: Collider) {
        for bucket in self.buckets_around(collider.centre, collider.footprint.reach_m() + MARGIN_M)
        {
            self.buckets[(bucket.y * self.side + bucket.x) as usize].push(self.all.len() as u32);
        }
        self.all.push(collider);
    }

    pub(crate) fn all(&self) -> &[Collider] {
        &self.all
    }

    /// At least those within a tank's length of a place.
    pub(crate) fn near(&self, at: Vec2) -> impl Iterator<Item = &Collider> {
        self.listed(self.bucket(at))
    }

    /// The most that [`Self::any_within`] could look at.
    pub(super) fn count_around(&self, at: Vec2, reach_m: f32) -> usize {
        self.buckets_around(at, reach_m).map(|bucket| self.listed(bucket).len()).sum()
    }

    pub(super) fn any_within(&self, at: Vec2, reach_m: f32) -> bool {
        self.buckets_around(at, reach_m)
            .any(|bucket| self.listed(bucket).any(|collider| collider.room(at).0 < reach_m))
    }

    /// At least those that a segment touches, some of them more than once.
    pub(crate) fn along(&self, from: Vec2, to: Vec2) -> impl Iterator<Item = &Collider> {
        let steps = (from.distance(to) / (MARGIN_M * 2.0)).ceil().max(1.0);
        let mut previous = None;
        (0..steps as u32)
            .map(move |step| self.bucket(from.lerp(to, (step as f32 + 0.5) / steps)))
            .filter(move |&bucket| previous.replace(bucket) != Some(bucket))
            .flat_map(|bucket| self.listed(bucket))
    }
}
