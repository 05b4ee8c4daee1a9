//! The catalogue of things that stand on a map, and the room that each takes.

use glam::Vec2;
use serde::Deserialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize)]
pub enum PropKind {
    Rock,
    Blocks,
    Wall,
    Hedge,
    Container,
    Shed,
    House,
    Barn,
    Bunker,
    Church,
    Windmill,
    Silo,
    Conveyor,
    Crane,
    Radar,
    Mast,
    Fence,
    Crate,
    Tree,
    Pine,
}

/// What a prop does to a tank or a shell that meets it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Toughness {
    /// Stops tanks, shells and sight for good.
    Solid,
    /// Breaks under a tank, and stops the one shell that breaks it.
    Absorbing,
    /// Breaks under a tank or a shell, and stops neither.
    Flimsy,
}

/// A shape seen from above.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Footprint {
    Round { radius_m: f32 },
    Box { half_m: Vec2 },
}

impl Footprint {
    /// The radius of the circle around it.
    pub fn reach_m(self) -> f32 {
        match self {
            Self::Round { radius_m } => radius_m,
            Self::Box { half_m } => half_m.length(),
        }
    }
}

/// An upright part of a prop, in the prop's own frame: x to its right, y (the world's z) behind it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Solid {
    pub offset_m: Vec2,
    pub footprint: Footprint,
    pub height_m: f32,
}

const fn block(width_m: f32, depth_m: f32, height_m: f32) -> Solid {
    Solid {
        offset_m: Vec2::ZERO,
        footprint: Footprint::Box { half_m: Vec2::new(width_m / 2.0, depth_m / 2.0) },
        height_m,
    }
}

const fn round(radius_m: f32, height_m: f32) -> Solid {
    Solid { offset_m: Vec2::ZERO, footprint: Footprint::Round { radius_m }, height_m }
}

const fn moved(x_m: f32, z_m: f32, solid: Solid) -> Solid {
    Solid { offset_m: Vec2::new(x_m, z_m), ..solid }
}

impl PropKind {
    pub fn solids(self) -> &'static [Solid] {
        // A roof or a rock narrows as it rises, so it is a stack of ever smaller solids.
        match self {
            Self::Rock => const { &[round(2.6, 2.2), round(1.6, 3.3)] },
            Self::Blocks => const { &[block(6.0, 3.0, 1.6), block(3.0, 3.0, 3.2)] },
            Self::Wall => const { &[block(6.0, 0.9, 1.6)] },
            Self::Hedge => const { &[block(6.0, 2.0, 3.1)] },
            Self::Container => const { &[block(7.0, 2.8, 2.9)] },
            Self::Shed => const { &[block(16.0, 10.0, 5.5), block(16.0, 5.0, 6.8)] },
            Self::House => const { &[block(10.0, 7.0, 5.2), block(10.0, 3.5, 7.0)] },
            Self::Barn => const { &[block(14.0, 9.0, 5.0), block(14.0, 4.5, 7.4)] },
            Self::Bunker => const { &[block(11.0, 8.0, 3.4)] },
            Self::Church => {
                const {
                    &[
                        block(18.0, 9.0, 7.0),
                        block(18.0, 4.5, 9.4),
                        moved(-11.0, 0.0, block(6.0, 6.0, 17.0)),
                    ]
                }
            }
            Self::Windmill => const { &[round(3.8, 6.0), round(3.0, 14.0)] },
            Self::Silo => const { &[round(3.6, 14.0)] },
            Self::Conveyor => {
                const {
                    &[
                        moved(-13.0, 0.0, block(4.0, 4.0, 5.5)),
                        moved(13.0, 0.0, block(4.0, 4.0, 13.0)),
                    ]
                }
            }
            Self::Crane => const { &[block(6.0, 6.0, 3.0), block(2.2, 2.2, 24.0)] },
            Self::Radar => const { &[round(7.0, 9.0), round(5.5, 17.0)] },
            Self::Mast => const { &[block(4.0, 4.0, 1.5), round(0.9, 30.0)] },
            Self::Fence => const { &[block(4.0, 0.3, 1.4)] },
            Self::Crate => const { &[block(1.9, 1.9, 1.9)] },
            Self::Tree => const { &[round(0.45, 7.0)] },
            Self::Pine => const { &[round(0.45, 7.0)] },
        }
    }

    pub fn toughness(self) -> Toughness {
        match self {
            Self::Fence | Self::Tree | Self::Pine => Toughness::Flimsy,
            Self::Crate => Toughness::Absorbing,
            _ => Toughness::Solid,
        }
    }

    /// The radius of the circle that holds all of it.
    pub fn reach_m(self) -> f32 {
        self.solids()
            .iter()
            .map(|solid| solid.offset_m.length() + solid.footprint.reach_m())
            .fold(0.0, f32::max)
    }

    /// How far apart a row of them stands unless the map says: end to end, or as an avenue.
    pub fn row_spacing_m(self) -> f32 {
        match (self, self.solids()[0].footprint) {
            (Self::Fence | Self::Wall | Self::Hedge, Footprint::Box { half_m }) => half_m.x * 2.0,
            _ => self.reach_m() * 2.0 + 8.0,
        }
    }
}
