//! Stands a map's props, rows, scatter and gates on the ground. Pinned, as the ground is.

use content::{FileError, Footprint, Map, PropKind, Row, Scatter, Solid, Source, Toughness};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{
    colliders::{Collider, Colliders, Part},
    effort::Effort,
    footing::Footing,
    signs,
    sites::Sites,
    terrain::Terrain,
};
use crate::random::Random;

const MAX_PROPS: usize = 30_000;
/// Props reach this far below their origin, so that none floats on a slope.
const FOUNDATION_M: f32 = 4.0;
/// Scattered solids leave a tank room to pass, so that chance builds no traps.
const PASSAGE_M: f32 = 9.0;
const SCATTER_TRIES: u32 = 12;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PlacedProp {
    pub kind: PropKind,
    pub position: Vec3,
    pub yaw: f32,
    pub scale: f32,
}

impl PlacedProp {
    /// From a place to the nearest of its solids, seen from above; 0 inside one.
    pub fn distance_m(&self, at: Vec2) -> f32 {
        let local = Vec2::from_angle(self.yaw).rotate(at - self.position.xz()) / self.scale;
        let outside = |solid: &Solid| match (local - solid.offset_m, solid.footprint) {
            (offset, Footprint::Round { radius_m }) => (offset.length() - radius_m).max(0.0),
            (offset, Footprint::Box { half_m }) => (offset.abs() - half_m).max(Vec2::ZERO).length(),
        };
        self.kind.solids().iter().map(outside).fold(f32::MAX, f32::min) * self.scale
    }
}

/// A leaf that sinks into the ground between two posts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PlacedGate {
    pub position: Vec3,
    pub yaw: f32,
    pub width_m: f32,
}

impl PlacedGate {
    pub const LEAF_HEIGHT_M: f32 = 3.4;
    pub const LEAF_THICKNESS_M: f32 = 0.7;
    pub const POST_HEIGHT_M: f32 = 4.6;
    pub const POST_WIDTH_M: f32 = 1.8;
}

pub(super) struct Furnishings {
    pub props: Vec<PlacedProp>,
    pub gates: Vec<PlacedGate>,
    pub solids: Colliders,
    pub breakables: Colliders,
}

pub(super) fn furnish(
    map: &Map,
    source: &Source,
    terrain: &Terrain,
    footing: &Footing,
    sites: &Sites,
    effort: Effort,
) -> Result<Furnishings, FileError> {
    let empty = Colliders::new(terrain.lattice.half_m());
    let done = Furnishings {
        props: Vec::new(),
        gates: Vec::new(),
        solids: empty.clone(),
        breakables: empty,
    };
    let mut work = Work { map, terrain, effort, done };
    for prop in &map.props {
        let kinds = [prop.kind, prop.twin.unwrap_or(prop.kind)];
        work.place_pair(kinds, prop.at, -prop.facing_deg.to_radians(), prop.scale);
    }
    for gate in &map.gates {
        for (at, yaw) in work.copies(gate.at, -gate.facing_deg.to_radians()) {
            work.place_gate(PlacedGate {
                position: terrain.ground(at),
                yaw,
                width_m: gate.width_m,
            });
        }
    }
    let within_limit = |work: &Work, path: String| match work.done.props.len() {
        0..=MAX_PROPS => Ok(()),
        _ => Err(source.fault(&path, format!("takes the map past the limit of {MAX_PROPS} props"))),
    };
    for (index, row) in map.rows.iter().enumerate() {
        work.line_up(row, &mut Random::new(map.seed.into(), 1000 + index as u64));
        within_limit(&work, format!("rows[{index}]"))?;
    }
    for (index, scatter) in map.scatter.iter().enumerate() {
        work.strew(scatter, footing, sites, &mut Random::new(map.seed.into(), index as u64));
        within_limit(&work, format!("scatter[{index}]"))?;
        work.effort.check(source, "scatter", index)?;
    }
    Ok(work.done)
}

struct Work<'a> {
    map: &'a Map,
    terrain: &'a Terrain,
    effort: Effort,
    done: Furnishings,
}

fn right_of(yaw: f32) -> Vec2 {
    Vec2::new(libm::cosf(yaw), -libm::sinf(yaw))
}

impl Work<'_> {
    /// A place and yaw, and their mirror image unless that would stand in the same spot.
    fn copies(&self, at: Vec2, yaw: f32) -> impl Iterator<Item = (Vec2, f32)> + use<> {
        signs(self.map)
            .zip([yaw, yaw + std::f32::consts::PI])
            .filter(move |&(sign, _)| sign > 0.0 || at.length() > 0.5)
            .map(move |(sign, yaw)| (at * sign, yaw))
    }

    fn place_pair(&mut self, kinds: [PropKind; 2], at: Vec2, yaw: f32, scale: f32) {
        for ((at, yaw), kind) in self.copies(at, yaw).zip(kinds) {
            let position = self.terrain.ground(at);
            let right = right_of(yaw);
            let colliders = match kind.toughness() {
                Toughness::Solid => &mut self.done.solids,
                _ => &mut self.done.breakables,
            };
            for solid in kind.solids() {
                colliders.add(Collider {
                    part: Part::Prop(self.done.props.len()),
                    centre: at + right.rotate(solid.offset_m * scale),
                    right,
                    footprint: match solid.footprint {
                        Footprint::Round { radius_m } => {
                            Footprint::Round { radius_m: radius_m * scale }
                        }
                        Footprint::Box { half_m } => Footprint::Box { half_m: half_m * scale },
                    },
                    bottom_m: position.y - FOUNDATION_M * scale,
                    top_m: position.y + solid.height_m * scale,
                });
            }
            self.done.props.push(PlacedProp { kind, position, yaw, scale });
        }
    }

    fn place_gate(&mut self, gate: PlacedGate) {
        let (index, right) = (self.done.gates.len(), right_of(gate.yaw));
        let mut add = |part: Part, aside_m: f32, size_m: Vec2, height_m: f32| {
            self.done.solids.add(Collider {
                part,
                centre: gate.position.xz() + right * aside_m,
                right,
                footprint: Footprint::Box { half_m: size_m / 2.0 },
                bottom_m: gate.position.y - FOUNDATION_M,
                top_m: gate.position.y + height_m,
            });
        };
        let leaf_m = Vec2::new(gate.width_m, PlacedGate::LEAF_THICKNESS_M);
        add(Part::GateLeaf(index), 0.0, leaf_m, PlacedGate::LEAF_HEIGHT_M);
        for side in [-0.5, 0.5] {
            let aside_m = side * (gate.width_m + PlacedGate::POST_WIDTH_M);
            let post_m = Vec2::splat(PlacedGate::POST_WIDTH_M);
            add(Part::GatePost(index), aside_m, post_m, PlacedGate::POST_HEIGHT_M);
        }
        self.done.gates.push(gate);
    }

    fn line_up(&mut self, row: &Row, random: &mut Random) {
        let spacing_m = row.spacing_m.unwrap_or(row.kind.row_spacing_m());
        let grows = matches!(row.kind, PropKind::Rock | PropKind::Tree | PropKind::Pine);
        for leg in row.path.windows(2) {
            let span = leg[1] - leg[0];
            let count = (span.length() / spacing_m - 0.01).ceil().max(1.0);
            for step in 0..count as u32 {
                let at = leg[0] + span * ((step as f32 + 0.5) / count);
                let (yaw, scale) =
                    if grows { natural(random) } else { (libm::atan2f(-span.y, span.x), 1.0) };
                self.place_pair([row.kind; 2], at, yaw, scale);
            }
        }
    }

    fn strew(&mut self, scatter: &Scatter, footing: &Footing, sites: &Sites, random: &mut Random) {
        let is_solid = scatter.kind.toughness() == Toughness::Solid;
        let wanted = self.done.props.len() + scatter.count as usize * signs(self.map).count();
        for _ in 0..scatter.count * SCATTER_TRIES {
            let at = scatter.at + random.in_disc(scatter.radius_m);
            let (yaw, scale) = natural(random);
            let scale = if is_solid && scatter.kind != PropKind::Rock { 1.0 } else { scale };
            let reach_m = scatter.kind.reach_m() * scale;
            let gap_m = reach_m + if is_solid { PASSAGE_M } else { 2.5 };
            let Furnishings { solids, breakables, .. } = &self.done;
            let near = solids.count_around(at, gap_m) + breakables.count_around(at, gap_m);
            if !self.effort.spend(near + sites.written.len()) {
                break;
            }
            let on_road = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y, Vec2::ZERO].iter().any(|&aside| {
                self.terrain.roads[self.terrain.lattice.nearest(at + aside * (reach_m + 1.0))] > 0.1
            });
            let fits = !on_road
                && footing.room(at).0 >= gap_m.min(7.9)
                && self.terrain.water_depth_m(at) == 0.0
                && (!self.map.mirrored || at.length() > gap_m)
                && !self.done.solids.any_within(at, gap_m)
                && !self.done.breakables.any_within(at, reach_m + 2.5)
                && signs(self.map).all(|sign| !sites.crowded_by(at * sign, reach_m));
            if fits {
                self.place_pair([scatter.kind; 2], at, yaw, scale);
            }
            if self.done.props.len() >= wanted {
                break;
            }
        }
    }
}

/// A yaw and a scale for something that was not built.
fn natural(random: &mut Random) -> (f32, f32) {
    (random.between(0.0, std::f32::consts::TAU), random.between(0.8, 1.35))
}
