//! Where a tank can drive, and what each step costs.

use glam::Vec2;

use crate::arena::{Colliders, Footing, Lattice, Part, SPACING_M, Terrain};

/// Half the widest hull, and a little to spare.
pub(crate) const ROOM_TO_DRIVE_M: f32 = 2.8;
/// Closer than this a tank scrapes on corners, so paths prefer not to be.
const COMFORTABLE_ROOM_M: f32 = 5.5;
pub(super) const CLOSED: u8 = 0;
pub(super) const OPEN_GROUND_COST: u8 = 10;

#[derive(Debug, Clone)]
pub(crate) struct NavGrid {
    pub(super) lattice: Lattice,
    /// The border is always closed, so an open point has all eight neighbours.
    pub(super) costs: Vec<u8>,
}

impl NavGrid {
    /// Gates and breakables count as open: both give way to a tank.
    pub(crate) fn new(terrain: &Terrain, footing: &Footing, solids: &Colliders) -> Self {
        let lattice = terrain.lattice;
        let mut room_m: Vec<f32> =
            (0..lattice.point_count()).map(|index| footing.room_at_point_m(index)).collect();
        for solid in solids.all().iter().filter(|solid| !matches!(solid.part, Part::GateLeaf(_))) {
            let reach_m = solid.footprint.reach_m() + COMFORTABLE_ROOM_M;
            for index in lattice.around(solid.centre, solid.centre, reach_m) {
                room_m[index] = room_m[index].min(solid.room(lattice.place(index)).0);
            }
        }
        let cost = |(index, &room_m): (usize, &f32)| {
            if room_m < ROOM_TO_DRIVE_M {
                return CLOSED;
            }
            let cramped = (COMFORTABLE_ROOM_M - room_m).max(0.0) * 7.0;
            let steep = (terrain.steepness(index) - 0.25).max(0.0) * 20.0;
            OPEN_GROUND_COST + (cramped + steep) as u8
        };
        Self { lattice, costs: room_m.iter().enumerate().map(cost).collect() }
    }

    pub(crate) fn closed(lattice: Lattice) -> Self {
        Self { lattice, costs: vec![CLOSED; lattice.point_count()] }
    }

    pub(crate) fn is_open(&self, at: Vec2) -> bool {
        self.costs[self.lattice.nearest(at)] != CLOSED
    }

    /// Closes all but the joined-up ground that holds the most of `places`.
    pub(crate) fn keep_region_with_most(&mut self, places: &[Vec2]) {
        let side = self.lattice.side() as usize;
        let starts: Vec<usize> = places.iter().map(|&at| self.lattice.nearest(at)).collect();
        let mut regions = vec![0_usize; self.costs.len()];
        for (region, &start) in (1..).zip(&starts) {
            let mut frontier = vec![start];
            while let Some(index) = frontier.pop() {
                if regions[index] == 0 && self.costs[index] != CLOSED {
                    regions[index] = region;
                    frontier.extend([index - 1, index + 1, index - side, index + side]);
                }
            }
        }
        let members =
            |region: &usize| starts.iter().filter(|&&start| regions[start] == *region).count();
        let kept = (1..=starts.len()).rev().max_by_key(members);
        for (cost, region) in self.costs.iter_mut().zip(&regions) {
            if Some(*region) != kept {
                *cost = CLOSED;
            }
        }
    }

    /// The place itself if it is open, or else the nearest that is.
    pub(crate) fn nearest_open(&self, at: Vec2) -> Option<Vec2> {
        if self.is_open(at) {
            return Some(at);
        }
        [4.0, 12.0, 40.0, 120.0].into_iter().find_map(|reach_m| {
            self.lattice
                .around(at, at, reach_m)
                .filter(|&index| self.costs[index] != CLOSED)
                .map(|index| self.lattice.place(index))
                .min_by(|a, b| a.distance_squared(at).total_cmp(&b.distance_squared(at)))
        })
    }

    /// Whether a tank can drive straight there. It may start against a wall.
    pub(crate) fn is_straight_drive(&self, from: Vec2, to: Vec2) -> bool {
        self.costs_along(from, to).skip(1).all(|cost| cost != CLOSED)
    }

    pub(super) fn costs_along(&self, from: Vec2, to: Vec2) -> impl Iterator<Item = u8> {
        let steps = (from.distance(to) / (SPACING_M * 0.75)).ceil().max(2.0);
        (1..=steps as u32)
            .map(move |step| self.costs[self.lattice.nearest(from.lerp(to, step as f32 / steps))])
    }
}
