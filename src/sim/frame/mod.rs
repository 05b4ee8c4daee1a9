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
    Event, Fixtures, FlagState, Mark, Phase, PointState, Pose, Rules, Side, Skin, Tally, TankId,
    Team, Tick, Timers, Trail,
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
    /// The latest lines, oldest first. A world has none: whoever keeps the chat adds them.
    pub chat: Arc<[Remark]>,
    /// The peer that this frame is from has lost touch with the coordinator.
    pub is_out_of_touch: bool,
}

/// A line of chat, or news of a player such as "joined".
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Remark {
    pub tick: Tick,
    pub name: Arc<str>,
    pub text: Arc<str>,
    /// Typed by the player, and not said of them.
    pub is_spoken: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct TankView {
    pub id: TankId,
    pub name: Arc<str>,
    pub side: Side,
    pub is_bot: bool,
    /// Its player's choice, which a bot that takes the tank over keeps.
    pub skin: Option<Skin>,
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
    /// When the viewer's side last saw it in this life, and where it was then.
    pub last_seen: Option<(Tick, Vec2)>,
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
