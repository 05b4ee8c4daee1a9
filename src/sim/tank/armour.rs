//! Where a shell meets a tank, and what that means. There are no dice.

use content::{Armour, TankSpec};
use glam::{Quat, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::Pose;
use crate::geometry::{Crossing, cast_at_box, nearest_along};

/// The tracks fill this much of the hull's height, and this much of its width on each side.
const TRACK_HEIGHT_SHARE: f32 = 0.5;
const TRACK_WIDTH_SHARE: f32 = 0.18;
const SURFACE_TOLERANCE_M: f32 = 0.1;

/// One of the two boxes that a tank is to a shell.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Section {
    Hull,
    Turret,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Zone {
    Front,
    /// The roof counts as a side.
    Side,
    Rear,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Module {
    Track,
    Engine,
}

/// A shell's point and direction in one section's own frame. That means the same to the shooter
/// and to the victim, wherever each of them believes the tank to be.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Plate {
    pub section: Section,
    pub point: Vec3,
    pub direction: Vec3,
}

impl Section {
    fn half_size(self, spec: &TankSpec) -> Vec3 {
        let size = match self {
            Self::Hull => spec.hull,
            Self::Turret => spec.turret,
        };
        Vec3::new(size.width_m, size.height_m, size.length_m) / 2.0
    }

    fn placement(self, pose: &Pose, spec: &TankSpec) -> (Vec3, Quat) {
        match self {
            Self::Hull => (pose.hull_centre(spec), pose.rotation),
            Self::Turret => (pose.turret_centre(spec), pose.turret_rotation()),
        }
    }
}

impl Zone {
    pub fn damage_factor(self, armour: &Armour) -> f32 {
        match self {
            Self::Front => armour.front_factor,
            Self::Side => armour.side_factor,
            Self::Rear => armour.rear_factor,
        }
    }
}

impl Plate {
    /// The outward normal of the face that the point lies on.
    fn normal(&self, spec: &TankSpec) -> Vec3 {
        let axis = (self.point.abs() - self.section.half_size(spec)).max_position();
        Vec3::AXES[axis] * self.point[axis].signum()
    }

    pub fn zone(&self, spec: &TankSpec) -> Zone {
        match self.normal(spec).z {
            ..-0.5 => Zone::Front,
            0.5.. => Zone::Rear,
            _ => Zone::Side,
        }
    }

    pub fn is_glancing(&self, spec: &TankSpec, armour: &Armour) -> bool {
        -self.direction.dot(self.normal(spec)) < armour.ricochet_past_deg.to_radians().cos()
    }

    pub(crate) fn module(&self, spec: &TankSpec) -> Option<Module> {
        let share = self.point / self.section.half_size(spec);
        let on_track = share.y < TRACK_HEIGHT_SHARE * 2.0 - 1.0
            && share.x.abs() > 1.0 - TRACK_WIDTH_SHARE * 2.0;
        match self.section {
            Section::Hull if self.zone(spec) == Zone::Rear => Some(Module::Engine),
            Section::Hull if on_track => Some(Module::Track),
            _ => None,
        }
    }

    /// Whether a shell could really have struck here.
    pub(crate) fn is_possible(&self, spec: &TankSpec) -> bool {
        let outside_m = (self.point.abs() - self.section.half_size(spec)).max_element();
        self.point.is_finite()
            && outside_m.abs() < SURFACE_TOLERANCE_M
            && self.direction.is_normalized()
    }

    /// The point and the direction in the world.
    pub(crate) fn placed(&self, pose: &Pose, spec: &TankSpec) -> (Vec3, Vec3) {
        let (centre, rotation) = self.section.placement(pose, spec);
        (centre + rotation * self.point, rotation * self.direction)
    }
}

pub(crate) fn cast(
    pose: &Pose,
    spec: &TankSpec,
    from: Vec3,
    to: Vec3,
) -> Option<(Crossing, Plate)> {
    let nearest = from.lerp(to, nearest_along(from.xz(), to.xz(), pose.position.xz()));
    if nearest.xz().distance_squared(pose.position.xz()) > spec.hull.length_m.powi(2) {
        return None;
    }
    let cast_at = |section: Section| {
        let (centre, rotation) = section.placement(pose, spec);
        let (start, span) =
            (rotation.inverse() * (from - centre), rotation.inverse() * (to - from));
        let half = section.half_size(spec);
        let hit = cast_at_box(start, span, half)?;
        // If the tank drove onto the shell, the point is inside; it belongs on the face entered.
        let on_face = hit.normal.cmpne(Vec3::ZERO);
        let point = Vec3::select(
            on_face,
            hit.normal * half,
            (start + span * hit.along).clamp(-half, half) * 0.999,
        );
        let plate = Plate { section, point, direction: span.try_normalize()? };
        Some((Crossing { normal: rotation * hit.normal, ..hit }, plate))
    };
    [Section::Hull, Section::Turret]
        .into_iter()
        .filter_map(cast_at)
        .min_by(|a, b| a.0.along.total_cmp(&b.0.along))
}
