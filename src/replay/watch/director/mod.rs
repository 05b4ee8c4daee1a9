//! A camera that finds the action. It knows what is coming, so it is in place before a kill.
//!
//! The replay is divided into takes by its moments alone. When a take is first shown, its tanks are
//! followed through it, several angles are tried, and the clearest becomes a camera path. All of it
//! depends only on the file, so it is the same in reverse, after a jump and in an export.

mod angles;
mod casting;
mod schedule;

use glam::Vec3Swizzles;
use sim::{Frame, Random, TankId};

use super::skyline::Skyline;
use crate::{CameraPath, Replay, Shot};
use schedule::{Schedule, Take};

/// Between a take's keyframes, at most.
const STEP_S: f64 = 0.8;

/// What the director shows at one instant.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Direction {
    /// Clear of the ground and the scenery.
    pub shot: Shot,
    /// Whom it is about, unless it is about a place.
    pub subject: Option<TankId>,
    /// The camera has cut whenever this changes.
    pub take: usize,
}

/// A camera that finds the action. It follows from the file alone, so it shows the same in reverse
/// and after a jump.
#[derive(Debug)]
pub struct Director {
    schedule: Schedule,
    /// The last two shown, so that stepping back and forth over a cut stages nothing again.
    staged: Vec<Staged>,
}

#[derive(Debug)]
struct Staged {
    take: usize,
    subject: Option<TankId>,
    path: CameraPath,
    /// The scenery as it began. What falls later is still flown over.
    opening: Frame,
}

impl Director {
    /// Divides the replay into takes by its moments, and decodes no track.
    pub fn new(replay: &Replay) -> Self {
        Self { schedule: Schedule::of(replay), staged: Vec::new() }
    }

    /// When each take after the first begins.
    // Public only for the tests.
    #[doc(hidden)]
    pub fn cuts_s(&self) -> impl Iterator<Item = f64> {
        self.schedule.takes().skip(1).map(|take| take.start_s)
    }

    /// The first call in a take reads about ten frames of `replay`, and the rest read none.
    pub fn direct(&mut self, replay: &mut Replay, time_s: f64) -> Direction {
        let (number, take) = self.schedule.take_at(time_s);
        let index =
            self.staged.iter().position(|staged| staged.take == number).unwrap_or_else(|| {
                let staged = Self::stage(number, &take, replay);
                self.staged.truncate(1);
                self.staged.insert(0, staged);
                0
            });
        let Staged { subject, path, opening, .. } = &self.staged[index];
        let shot = path.sample(time_s).expect("a take has keyframes").shot;
        // Each keyframe is in the open, but the way between two may not be.
        let eye = Skyline::around(shot.eye.xz(), 0.0, opening, replay.stage()).cleared(shot.eye);
        Direction { shot: Shot { eye, ..shot }, subject: *subject, take: number }
    }

    fn stage(number: usize, take: &Take, replay: &mut Replay) -> Staged {
        let steps = ((take.end_s - take.start_s) / STEP_S).ceil().max(1.0) as i32;
        let step_s = ((take.end_s - take.start_s) / f64::from(steps)).max(0.1);
        // One more at each end, or the camera would ease to a stop while its tank drove on.
        let times_s =
            Vec::from_iter((-1..=steps + 1).map(|step| take.start_s + f64::from(step) * step_s));
        let mut frames = Vec::<Frame>::new();
        for &time_s in &times_s {
            // Casting reads only the last frame's events.
            if let Some(earlier) = frames.last_mut() {
                earlier.events = Vec::new();
            }
            frames.push(replay.frame(time_s, None));
        }
        let cast = casting::cast(take, &frames, replay.about().own_tank, replay.stage());
        let random = Random::new(replay.about().rules.seed, number as u64);
        let path = angles::clearest(&cast, &times_s, &frames, replay.stage(), random);
        Staged { take: number, subject: cast.subject, path, opening: frames.swap_remove(0) }
    }
}
