//! Where the ground itself stops a tank: cliffs, deep water and the map's edge.

use glam::Vec2;

use super::{
    lattice::{Lattice, SPACING_M},
    terrain::Terrain,
};

/// About 33°.
const CLIFF_STEEPNESS: f32 = 0.65;
const WADING_DEPTH_M: f32 = 1.1;
/// Nothing asks about more room than this.
const AMPLE_ROOM_M: f32 = 8.0;

/// The distance to the nearest such place. Tanks slide along its contours as they do along walls.
#[derive(Debug, Clone)]
pub(crate) struct Footing {
    lattice: Lattice,
    room_m: Vec<f32>,
}

impl Footing {
    pub(super) fn new(terrain: &Terrain) -> Self {
        let lattice = terrain.lattice;
        let floor_m = terrain.water_level_m.map_or(f32::MIN, |level_m| level_m - WADING_DEPTH_M);
        let mut room_m = vec![AMPLE_ROOM_M; lattice.point_count()];
        let barred = (0..lattice.point_count()).filter(|&index| {
            lattice.is_border(index)
                || terrain.heights_m[index] < floor_m
                || terrain.steepness(index) > CLIFF_STEEPNESS
        });
        for at in barred.map(|index| lattice.place(index)) {
            for index in lattice.around(at, at, AMPLE_ROOM_M - SPACING_M) {
                room_m[index] = room_m[index].min(lattice.place(index).distance(at));
            }
        }
        Self { lattice, room_m }
    }

    pub(crate) fn room_at_point_m(&self, index: usize) -> f32 {
        self.room_m[index]
    }

    /// The room at a place, and the way to more of it.
    pub(crate) fn room(&self, at: Vec2) -> (f32, Vec2) {
        let ([nw, ne, sw, se], across) = self.lattice.cell(&self.room_m, at);
        let (north, south) = (nw + (ne - nw) * across.x, sw + (se - sw) * across.x);
        let eastward = (ne - nw) * (1.0 - across.y) + (se - sw) * across.y;
        let away = Vec2::new(eastward, south - north).normalize_or_zero();
        (north + (south - north) * across.y, away)
    }
}
