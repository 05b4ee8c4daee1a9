//! Decides which hint a new player is shown, and when they are done with it.

use std::collections::BTreeSet;

use sim::{Frame, Phase, What};

/// Between two hints.
const REST_S: f32 = 2.5;
/// A hint that is obeyed at once still stays long enough to be read.
const LEAST_S: f32 = 4.0;
const MOST_S: f32 = 12.0;
const DRIVES_M: f32 = 20.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lesson {
    Driving,
    Reticles,
    Armour,
    HullDown,
    Ability,
}

impl Lesson {
    pub const ALL: [Self; 5] =
        [Self::Driving, Self::Reticles, Self::Armour, Self::HullDown, Self::Ability];

    pub fn id(self) -> &'static str {
        ["driving", "reticles", "armour", "hull_down", "ability"][self as usize]
    }
}

#[derive(Debug, Default)]
pub struct Coach {
    /// The hint, and for how long it has been on screen. Below 0 it is still to come.
    showing: Option<(Lesson, f32)>,
    driven_m: f32,
    has_fought: bool,
}

impl Coach {
    /// Call it for each frame that the player is at the controls, with the time since the last. It
    /// gives the hint to show and its age, and adds to `seen` each that is done with.
    pub fn advise(
        &mut self,
        frame: &Frame,
        step_s: f32,
        seen: &mut BTreeSet<Lesson>,
    ) -> Option<(Lesson, f32)> {
        let is_playing = matches!(frame.phase, Phase::Battle { .. });
        let tank = frame.viewer().filter(|tank| tank.is_alive() && is_playing)?;
        self.driven_m += tank.speed_m_s.abs() * step_s;
        self.has_fought |= frame.events.iter().any(|event| match event.what {
            What::Hit(hit) => [hit.shooter, hit.victim].contains(&tank.id),
            What::Ricocheted { shooter, off, .. } => [shooter, off].contains(&tank.id),
            _ => false,
        });
        if self.showing.is_none() {
            // Armour means nothing to one who has not been shot at.
            let is_due = |lesson: &Lesson| *lesson != Lesson::Armour || self.has_fought;
            let lesson = Lesson::ALL.into_iter().filter(is_due).find(|it| !seen.contains(it))?;
            self.showing = Some((lesson, if lesson == Lesson::Driving { 0.0 } else { -REST_S }));
        }
        let (lesson, age_s) = self.showing.as_mut()?;
        *age_s += step_s;
        let is_done = match lesson {
            Lesson::Driving => self.driven_m >= DRIVES_M,
            Lesson::Ability if frame.until_s(tank.timers.ability_ready_at) > 0.0 => true,
            _ => *age_s >= MOST_S,
        };
        if is_done && *age_s >= LEAST_S {
            seen.insert(*lesson);
            self.showing = None;
        }
        self.showing.filter(|&(_, age_s)| age_s >= 0.0)
    }
}
