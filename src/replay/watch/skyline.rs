//! How low a camera may fly. The limit is a surface with no steps in it, which slopes up over walls
//! and trees, so a camera that keeps above it moves smoothly with no memory of where it was.

use content::{Footprint, PropKind, Toughness};
use glam::{Vec2, Vec3, Vec3Swizzles};
use sim::{Frame, PlacedGate, Stage, Terrain, smoothstep};

/// More than the corners of a near plane reach.
const CLEARANCE_M: f32 = 1.2;
/// Keeps a camera out of any tank that drives under it.
const OVER_TANKS_M: f32 = 2.4;
/// Of the skirt around each obstacle.
const SLOPE: f32 = 1.2;
/// A mast is passed by, not flown over.
const POLE_RADIUS_M: f32 = 2.0;
const POLE_HEIGHT_M: f32 = 20.0;
/// A tree's crown, which its solid leaves out.
const CROWN_RADIUS_M: f32 = 2.6;
const TREE_FALLS_S: f32 = 1.5;
/// Beyond this, no skirt matters.
const SKIRT_M: f32 = 30.0;
/// The most that a camera climbs in order to see over something.
const PEEK_M: f32 = 12.0;

struct Obstacle {
    centre: Vec2,
    /// Turns the world's directions into its own.
    turn: Vec2,
    /// A box with rounded corners, which may be all corners.
    half_m: Vec2,
    radius_m: f32,
    top_m: f32,
    is_tree: bool,
}

impl Obstacle {
    fn distance_m(&self, at: Vec2) -> f32 {
        let beyond = self.turn.rotate(at - self.centre).abs() - self.half_m;
        (beyond.max(Vec2::ZERO).length() - self.radius_m).max(0.0)
    }

    fn height_m(&self, at: Vec2, slope: f32) -> f32 {
        self.top_m - self.distance_m(at) * slope
    }
}

pub(super) struct Skyline<'a> {
    terrain: &'a Terrain,
    obstacles: Vec<Obstacle>,
    /// Each with its radius and its top.
    poles: Vec<(Vec2, f32, f32)>,
}

impl<'a> Skyline<'a> {
    /// Good for any camera within `reach_m` of a place.
    pub(super) fn around(at: Vec2, reach_m: f32, frame: &Frame, stage: &'a Stage) -> Self {
        let arena = &*stage.arena;
        let mut skyline =
            Self { terrain: &arena.terrain, obstacles: Vec::new(), poles: Vec::new() };
        let is_near =
            |place: Vec3, size_m: f32| place.xz().distance(at) < reach_m + SKIRT_M + size_m;
        for (prop, broken) in arena.props.iter().zip(&*frame.fixtures.broken) {
            let is_tree = matches!(prop.kind, PropKind::Tree | PropKind::Pine);
            if !is_near(prop.position, 16.0 * prop.scale)
                || !is_tree && prop.kind.toughness() == Toughness::Flimsy
            {
                continue;
            }
            let age_s = broken.map_or(0.0, |broken| frame.age_s(broken.tick));
            let standing = smoothstep(TREE_FALLS_S, 0.0, age_s);
            for solid in prop.kind.solids() {
                let offset = Vec2::from_angle(-prop.yaw).rotate(solid.offset_m) * prop.scale;
                let centre = prop.position.xz() + offset;
                let top_m = prop.position.y + solid.height_m * prop.scale * standing;
                let size_m = solid.footprint.reach_m();
                if size_m < POLE_RADIUS_M && solid.height_m > POLE_HEIGHT_M {
                    skyline.poles.push((centre, size_m * prop.scale + CLEARANCE_M, top_m));
                    continue;
                }
                let (half_m, radius_m) = match solid.footprint {
                    _ if is_tree => (Vec2::ZERO, CROWN_RADIUS_M),
                    Footprint::Round { radius_m } => (Vec2::ZERO, radius_m),
                    Footprint::Box { half_m } => (half_m, 0.0),
                };
                let (half_m, radius_m) = (half_m * prop.scale, radius_m * prop.scale);
                let turn = Vec2::from_angle(prop.yaw);
                skyline.obstacles.push(Obstacle { centre, turn, half_m, radius_m, top_m, is_tree });
            }
        }
        let gates = arena.gates.iter().filter(|gate| is_near(gate.position, gate.width_m));
        skyline.obstacles.extend(gates.map(|gate| Obstacle {
            centre: gate.position.xz(),
            turn: Vec2::from_angle(gate.yaw),
            half_m: Vec2::new(gate.width_m / 2.0, 0.0) + PlacedGate::POST_WIDTH_M,
            radius_m: 0.0,
            top_m: gate.position.y + PlacedGate::POST_HEIGHT_M,
            is_tree: false,
        }));
        skyline
    }

    /// The nearest place that is in the open.
    pub(super) fn cleared(&self, eye: Vec3) -> Vec3 {
        let mut at = eye.xz();
        for &(centre, radius_m, top_m) in &self.poles {
            if eye.y < top_m + CLEARANCE_M && at.distance(centre) < radius_m {
                at = centre + (at - centre).normalize_or(Vec2::X) * radius_m;
            }
        }
        let water_m = self.terrain.water_level_m.unwrap_or(f32::MIN);
        let heights_m = self.obstacles.iter().map(|obstacle| obstacle.height_m(at, SLOPE));
        let floor_m =
            heights_m.fold((self.terrain.height_m(at) + OVER_TANKS_M).max(water_m), f32::max);
        Vec3::new(at.x, eye.y.max(floor_m + CLEARANCE_M), at.y)
    }

    /// The same, and raised as far as it reasonably can be to see `subject` over what lies between.
    pub(super) fn overlooking(&self, eye: Vec3, subject: Vec3) -> Vec3 {
        let needed_m = |part: f32| {
            let at = subject.xz().lerp(eye.xz(), part);
            // Steep skirts, or a tank that is only beside a wall would be filmed from overhead.
            let walls = self.obstacles.iter().filter(|obstacle| !obstacle.is_tree);
            let heights_m = walls.map(|wall| wall.height_m(at, SLOPE * 2.0));
            subject.y + (heights_m.fold(self.terrain.height_m(at), f32::max) - subject.y) / part
        };
        let needed_m = [0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9].map(needed_m);
        let height_m = needed_m.into_iter().fold(eye.y, f32::max).min(eye.y + PEEK_M);
        self.cleared(eye.with_y(height_m))
    }

    /// Whether a tree's crown is in the way. Shells pass through those, so no cast finds them.
    pub(super) fn has_leaves_between(&self, from: Vec3, to: Vec3) -> bool {
        let span = (to - from).xz();
        self.obstacles.iter().filter(|obstacle| obstacle.is_tree).any(|tree| {
            let part = (tree.centre - from.xz()).dot(span) / span.length_squared().max(1e-6);
            let nearest = from.lerp(to, part.clamp(0.0, 1.0));
            nearest.y < tree.top_m && tree.distance_m(nearest.xz()) == 0.0
        })
    }
}
