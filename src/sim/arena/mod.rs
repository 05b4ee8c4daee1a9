//! All that the rules derive from a map's text: ground, colliders, sites and the grid for paths.

mod colliders;
mod earthworks;
mod effort;
mod fixtures;
mod footing;
mod furnishing;
mod lattice;
mod scenery;
mod sites;
mod survey;
mod terrain;

use std::sync::Arc;

use content::{FileError, Map, Source};
use glam::Vec2;

pub(crate) use colliders::{Colliders, Part};
pub use fixtures::{Breakage, Fixtures, GateState};
pub(crate) use footing::Footing;
pub use furnishing::{PlacedGate, PlacedProp};
pub use lattice::Lattice;
pub(crate) use lattice::SPACING_M;
pub(crate) use scenery::Scenery;
pub use scenery::Surface;
pub use sites::Sites;
pub use terrain::Terrain;

use crate::nav::NavGrid;

#[derive(Debug, Clone)]
pub struct Arena {
    /// What it was built from.
    pub text: Arc<str>,
    pub map: Map,
    pub terrain: Terrain,
    pub props: Vec<PlacedProp>,
    pub gates: Vec<PlacedGate>,
    pub sites: Sites,
    pub(crate) footing: Footing,
    pub(crate) solids: Colliders,
    pub(crate) breakables: Colliders,
    pub(crate) nav: NavGrid,
}

impl Arena {
    /// Refuses a map in which any spawn or objective cannot be driven to.
    pub fn build(source: &Source) -> Result<Self, FileError> {
        let mut arena = Self::build_to_show(source)?;
        arena.nav = NavGrid::new(&arena.terrain, &arena.footing, &arena.solids);
        survey::survey(&mut arena, source)?;
        Ok(arena)
    }

    /// One that can be shown and cast against, and has no paths to play a match by. It does not
    /// depend on what the rules now ask of a map.
    pub fn build_to_show(source: &Source) -> Result<Self, FileError> {
        let map = Map::parse(source)?;
        let mut effort = effort::Effort::default();
        let terrain = earthworks::generate(&map, source, &mut effort)?;
        let footing = Footing::new(&terrain);
        let sites = Sites::new(&map);
        let furnishing::Furnishings { props, gates, solids, breakables } =
            furnishing::furnish(&map, source, &terrain, &footing, &sites, effort)?;
        let (text, nav) = (source.text().into(), NavGrid::closed(terrain.lattice));
        Ok(Self { text, map, terrain, props, gates, sites, footing, solids, breakables, nav })
    }

    pub(crate) fn can_stand_at(&self, at: Vec2) -> bool {
        at.abs().max_element() < self.terrain.lattice.half_m() && self.room_m(at) > 0.0
    }

    /// The distance to the nearest thing that can stop a tank, up to a tank's length or so.
    pub(crate) fn room_m(&self, at: Vec2) -> f32 {
        self.solids.near(at).map(|solid| solid.room(at).0).fold(self.footing.room(at).0, f32::min)
    }
}

/// What to multiply a written place by, to get each of its copies.
fn signs(map: &Map) -> impl Iterator<Item = f32> + use<> {
    [1.0, -1.0].into_iter().take(if map.mirrored { 2 } else { 1 })
}
