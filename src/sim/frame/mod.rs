//! Everything there is to show at one instant. Scene, sound and HUD read nothing else, so they
//! cannot tell a solo match from a networked or a replayed one.

mod blend;
mod build;
mod queries;

use std::sync::Arc;

use content::Class;
use glam::{Vec2, Vec3};

pub use queries::ShellView;

use crate::{
    Event, Fixtures, FlagState, Mark, Phase, PointState, Pose, Rules, Side, Tally, TankId, Team,
    Timers, Trail,
};

#[derive(Debug, Clone, PartialEq)]
pub struct Frame {
    /// Match time. It can stop, and it lies between ticks when two frames are blended.
    pub time_s: f64,
    /// Changes whenever this frame does not follow on from the last: drop any smoothing.
    pub cut: u32,
    pub rules: Rules,
    pub phase: Phase,
    /// Whose eyes these are.
    pub viewer: Option<TankId>,
    /// In order of id.
    pub tanks: Vec<TankView>,
    /// Indexed by team.
    pub team_scores: [u32; 2],
    /// Empty unless the mode has them.
    pub flags: Vec<FlagView>,
    pub points: Vec<PointView>,
    pub fixtures: Fixtures,
    /// The last ten seconds, less the pings of other sides.
    pub events: Vec<Event>,
    pub marks: Arc<Vec<Mark>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct TankView {
    pub id: TankId,
    pub name: Arc<str>,
    pub side: Side,
    pub is_bot: bool,
    pub tally: Tally,
    pub class: Class,
    pub life: u32,
    pub health: u32,
    pub pose: Pose,
    /// Radians of suspension travel: nose up, and right side up.
    pub lean: Vec2,
    pub speed_m_s: f32,
    pub odometer_m: [f32; 2],
    pub trail: Trail,
    pub spread_deg: f32,
    pub timers: Timers,
    /// Whether the viewer's side knows where it is. This governs markers, never the model.
    pub is_spotted: bool,
}

impl TankView {
    pub fn is_alive(&self) -> bool {
        self.timers.destroyed.is_none()
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FlagView {
    pub team: Team,
    pub state: FlagState,
    pub home: Vec3,
    pub position: Vec3,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PointView {
    pub position: Vec3,
    pub state: PointState,
}
