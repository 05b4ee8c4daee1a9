//! The arena at one instant, as a thing to drive into and shoot at.

use content::Toughness;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{
    Arena, Fixtures, PlacedGate,
    colliders::{Collider, Part},
};
use crate::geometry::Crossing;

/// A tank rides over a leaf that has sunk this far.
const PASSABLE_OPENNESS: f32 = 0.7;

#[derive(Clone, Copy)]
pub(crate) struct Scenery<'a> {
    pub arena: &'a Arena,
    pub fixtures: &'a Fixtures,
    pub time_s: f64,
    /// Takes every gate as open, whatever the fixtures say.
    pub are_gates_open: bool,
}

/// What a line ran into.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Surface {
    Ground,
    Water,
    Solid,
    /// A prop that breaks, by its index in the arena.
    Breakable(usize),
    Tank(crate::TankId),
}

impl<'a> Scenery<'a> {
    fn openness(self, collider: &Collider) -> f32 {
        match collider.part {
            Part::GateLeaf(_) if self.are_gates_open => 1.0,
            Part::GateLeaf(gate) => self.fixtures.gates[gate].openness(self.time_s),
            _ => 0.0,
        }
    }

    /// For everything near `at` that stops a tank: the distance to it, and the way from it.
    pub(crate) fn barriers(self, at: Vec2) -> impl Iterator<Item = (f32, Vec2)> + 'a {
        let solids = self.arena.solids.near(at);
        solids
            .filter(move |collider| self.openness(collider) < PASSABLE_OPENNESS)
            .map(move |collider| collider.room(at))
            .chain([self.arena.footing.room(at)])
    }

    fn standing(self, collider: &'a Collider) -> Option<(usize, &'a Collider)> {
        match collider.part {
            Part::Prop(prop) if self.fixtures.broken[prop].is_none() => Some((prop, collider)),
            _ => None,
        }
    }

    /// The breakable props that still stand within `reach_m` of a place.
    pub(crate) fn breakables_at(self, at: Vec2, reach_m: f32) -> impl Iterator<Item = usize> + 'a {
        let near = self.arena.breakables.near(at).filter_map(move |each| self.standing(each));
        near.filter(move |(_, collider)| collider.room(at).0 < reach_m).map(|(prop, _)| prop)
    }

    /// The standing props of one toughness that a segment crosses.
    pub(crate) fn breakables_along(
        self,
        from: Vec3,
        to: Vec3,
        toughness: Toughness,
    ) -> impl Iterator<Item = (Crossing, usize)> + 'a {
        let along = self.arena.breakables.along(from.xz(), to.xz());
        along
            .filter_map(move |collider| self.standing(collider))
            .filter(move |&(prop, _)| self.arena.props[prop].kind.toughness() == toughness)
            .filter_map(move |(prop, collider)| Some((collider.cast(from, to, 0.0)?, prop)))
    }

    fn solids_along(self, from: Vec3, to: Vec3) -> impl Iterator<Item = Crossing> + 'a {
        self.arena.solids.along(from.xz(), to.xz()).filter_map(move |collider| {
            collider.cast(from, to, self.openness(collider) * PlacedGate::LEAF_HEIGHT_M)
        })
    }

    /// Whether neither ground nor anything solid stands between two points.
    pub(crate) fn is_clear(self, from: Vec3, to: Vec3) -> bool {
        self.solids_along(from, to).next().is_none() && self.arena.terrain.cast(from, to).is_none()
    }

    /// The first thing, tanks apart, that would stop a shell.
    pub(crate) fn cast(self, from: Vec3, to: Vec3) -> Option<(Crossing, Surface)> {
        let terrain = &self.arena.terrain;
        let water =
            terrain.water_level_m.filter(|&level_m| from.y > level_m && to.y <= level_m).map(
                |level_m| Crossing { along: (from.y - level_m) / (from.y - to.y), normal: Vec3::Y },
            );
        let crates = self.breakables_along(from, to, Toughness::Absorbing);
        (self.solids_along(from, to).map(|crossing| (crossing, Surface::Solid)))
            .chain(crates.map(|(crossing, prop)| (crossing, Surface::Breakable(prop))))
            .chain(terrain.cast(from, to).map(|crossing| (crossing, Surface::Ground)))
            .chain(water.map(|crossing| (crossing, Surface::Water)))
            .min_by(|a, b| a.0.along.total_cmp(&b.0.along))
    }
}
