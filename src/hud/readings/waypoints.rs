//! Objectives and pings, which stay within the screen's edge wherever they are.

use glam::{Vec2, Vec3};
use sim::{Event, EventId, FlagState, Frame, PointView, Team, Tick, What, smoothstep};
use ui::{Colour, Icon};

use crate::{
    Model, icons,
    theme::{ACCENT, team_ink},
    words,
};

/// Clear of the team lists at the sides, and of the panels above and below.
const EDGE: Vec2 = Vec2::new(205.0, 150.0);
/// With the words over the tank that is aimed at.
const RETICLES: Vec2 = Vec2::new(100.0, 84.0);
/// What one takes up, with its words.
const ROOM: Vec2 = Vec2::new(56.0, 62.0);
/// Further off, distances go in fives, or their last digit would be a blur.
const EXACT_WITHIN_M: u32 = 50;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Waypoint {
    /// Which point or flag it is.
    pub index: usize,
    /// In points from the middle of the screen.
    pub at: Vec2,
    /// If it is held at the edge, which way its place lies, in radians clockwise from up.
    pub beyond: Option<f32>,
    /// None near the middle, which is the reticles'.
    pub distance_m: Option<u32>,
    pub icon: Icon,
    pub colour: Colour,
    pub letter: &'static str,
    pub order: &'static str,
    /// How much of a point a team has taken, while it is neither free nor held.
    pub grip: Option<(f32, Colour)>,
}

impl Waypoint {
    fn to(model: &Model, place: Vec3, icon: Icon, colour: Colour) -> Self {
        let (bounds, (mut at, ahead_m)) =
            (model.screen / 2.0 - EDGE, model.projector().offset(place));
        let bounds = bounds.clamp(Vec2::ONE, Vec2::new(crate::WIDEST / 2.0 - EDGE.x, f32::MAX));
        if ahead_m <= 0.0 {
            // What is behind is shown at the side to turn to, and lower the further behind it is.
            let behind = (-ahead_m / place.distance(model.lens.eye).max(0.01)).min(1.0);
            at = Vec2::new(bounds.x.copysign(at.x), bounds.y * behind * 0.5) * 2.0;
        }
        let distance_m = ((place - model.standpoint()).with_y(0.0).length() + 0.5) as u32;
        let excess = (at.abs() / bounds).max_element();
        Self {
            index: 0,
            at: at / excess.max(1.0),
            beyond: (excess > 1.0).then(|| Vec2::NEG_Y.angle_to(at)),
            distance_m: (at - Vec2::Y * 27.0).abs().cmpgt(RETICLES).any().then_some(
                if distance_m < EXACT_WITHIN_M { distance_m } else { (distance_m + 2) / 5 * 5 },
            ),
            icon,
            colour,
            letter: "",
            order: "",
            grip: None,
        }
    }
}

/// In hundredths, which is finer than a ring shows.
pub(crate) fn grip(point: &PointView, frame: &Frame) -> Option<(f32, Colour)> {
    let grip = f32::from((point.state.grip_at(frame.time_s) * 100.0) as i8) / 100.0;
    let team = if grip > 0.0 { Team::Blue } else { Team::Orange };
    (grip != 0.0 && grip.abs() < 1.0).then(|| (grip.abs(), team_ink(team)))
}

pub fn waypoints(model: &Model, waypoints: &mut Vec<Waypoint>) {
    let frame = &*model.frame;
    for (index, (point, letter)) in frame.points.iter().zip(words::POINT_LETTERS).enumerate() {
        let (place, colour) = (point.position + Vec3::Y * 13.0, team_ink(point.state.owner));
        let plain = Waypoint::to(model, place, icons::HEXAGON, colour);
        waypoints.push(Waypoint { index, letter, grip: grip(point, frame), ..plain });
    }
    let is_carried = |state: FlagState| matches!(state, FlagState::Carried { tank, .. } if frame.viewer == Some(tank));
    for (index, flag) in frame.flags.iter().enumerate() {
        let is_ours = model.own_side().team() == Some(flag.team);
        let home = frame.flags.get(flag.team.other() as usize).map_or(flag.home, |ours| ours.home);
        let (place, order, colour) = match flag.state {
            state if is_carried(state) => (home, "Bring it home", ACCENT),
            FlagState::Home if frame.flags.iter().any(|flag| is_carried(flag.state)) => continue,
            state => {
                let orders = match state {
                    _ if frame.viewer.is_none() => ["", ""],
                    FlagState::Home => ["Take", "Guard"],
                    FlagState::Carried { .. } => ["Escort", "Stop"],
                    FlagState::Dropped { .. } => ["Take", "Defend"],
                };
                (flag.position, orders[usize::from(is_ours)], team_ink(flag.team))
            }
        };
        let plain = Waypoint::to(model, place + Vec3::Y * 10.0, icons::FLAG, colour);
        waypoints.push(Waypoint { index, order, ..plain });
    }
    keep_apart(waypoints);
}

/// Those that are held at the edge step along it, toward its middle.
fn keep_apart(waypoints: &mut [Waypoint]) {
    for index in 1..waypoints.len() {
        let [earlier @ .., waypoint] = &mut waypoints[..=index] else { continue };
        let along = usize::from(waypoint.at.x.abs() > waypoint.at.y.abs() * 2.0);
        let step = -ROOM[along].copysign(waypoint.at[along]);
        let overlaps =
            |at: Vec2| earlier.iter().any(|other| (other.at - at).abs().cmplt(ROOM).all());
        while waypoint.beyond.is_some() && overlaps(waypoint.at) {
            waypoint.at[along] += step;
        }
    }
}

/// A place that a teammate has marked.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ping {
    pub stamp: (Tick, EventId),
    pub place: Vec3,
}

impl Ping {
    /// How many are shown at once.
    pub const MOST: usize = 16;
    const SHOWN_S: f32 = 5.0;

    pub fn of(event: &Event) -> Option<Self> {
        matches!(event.what, What::Pinged { .. })
            .then_some(Self { stamp: (event.tick, event.id), place: event.at })
    }

    /// 0 once it is over.
    pub fn opacity(&self, frame: &Frame) -> f32 {
        smoothstep(Self::SHOWN_S, Self::SHOWN_S - 0.5, frame.age_s(self.stamp.0))
    }

    /// It lands with a thump.
    pub fn zoom(&self, frame: &Frame) -> f32 {
        1.0 + smoothstep(0.3, 0.0, frame.age_s(self.stamp.0))
    }

    /// The size of its ring on the minimap, which spreads once a second.
    pub fn ripple(&self, frame: &Frame) -> f32 {
        0.4 + 0.7 * frame.age_s(self.stamp.0).max(0.0).fract()
    }

    pub fn waypoint(&self, model: &Model) -> Waypoint {
        Waypoint::to(model, self.place + Vec3::Y * 2.0, icons::PING, ACCENT)
    }
}
