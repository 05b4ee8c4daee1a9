//! A briefing as its author wrote it.

use std::ops::RangeInclusive;

use content::{
    Check, Checked, FileError, Source,
    baked::{self, Briefing},
    ranges,
};
use glam::Vec2;
use serde::{Deserialize, Serialize};

const DURATION_S: RangeInclusive<f32> = 5.0..=Briefing::MOST_DURATION_S;
/// Wider than any map. A place off the map is taken as the nearest on it, so that an edit of the
/// map cannot break its briefing.
const PLACE_M: RangeInclusive<f32> = -10_000.0..=10_000.0;
const MOST_KEYS: usize = 64;
/// Between one caption and the next.
const PAUSE_SHARE: f32 = 0.06;

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Recipe {
    duration_s: f32,
    seed: u32,
    /// Each has an equal share of the time.
    captions: Vec<Caption>,
    camera: Vec<Key>,
}

impl Default for Recipe {
    fn default() -> Self {
        Self { duration_s: 25.0, seed: 0, captions: Vec::new(), camera: Vec::new() }
    }
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Caption {
    text: String,
    /// The place that it is about.
    #[serde(default)]
    at: Option<Vec2>,
}

/// Where the camera is at one time, and the place that it looks at.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Key {
    pub time_s: f32,
    pub from: Vec2,
    /// Over the ground at `at`.
    pub above_m: f32,
    pub at: Vec2,
}

/// All of a recipe that the film depends on, so that new words film nothing again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Script {
    pub(super) duration_s: f32,
    pub(super) seed: u32,
    /// The place of each caption.
    pub(super) stops: Vec<Option<Vec2>>,
    pub(super) camera: Vec<Key>,
}

impl Recipe {
    pub(crate) fn parse(source: &Source) -> Result<Self, FileError> {
        let recipe: Self = source.parse()?;
        recipe.check(&Check::root(source))?;
        Ok(recipe)
    }

    fn check(&self, check: &Check) -> Checked {
        let place = |check: &Check, name: &str, at: Vec2| {
            at.to_array().into_iter().try_for_each(|it| check.range(name, it, PLACE_M))
        };
        ranges!(check, self, { duration_s: DURATION_S });
        check.list("captions", &self.captions, 1..=Briefing::MOST_CAPTIONS, |check, caption| {
            check.text("text", &caption.text, 1..=baked::Caption::MOST_CHARACTERS)?;
            caption.at.map_or(Ok(()), |at| place(check, "at", at))
        })?;
        let mut last_s = None;
        check.list("camera", &self.camera, 0..=MOST_KEYS, |check, key| {
            ranges!(check, key, { time_s: 0.0..=self.duration_s, above_m: 0.0..=500.0 });
            if last_s.replace(key.time_s).is_some_and(|last_s| key.time_s <= last_s) {
                return check.field("time_s").refuse("must be later than the key before it");
            }
            place(check, "from", key.from).and_then(|()| place(check, "at", key.at))
        })
    }

    pub(crate) fn briefing(&self) -> Briefing {
        let share_s = self.duration_s / self.captions.len() as f32;
        let caption = |(index, caption): (usize, &Caption)| baked::Caption {
            from_s: (index as f32 + PAUSE_SHARE / 2.0) * share_s,
            to_s: (index as f32 + 1.0 - PAUSE_SHARE / 2.0) * share_s,
            text: caption.text.trim().into(),
        };
        let captions = self.captions.iter().enumerate().map(caption).collect();
        Briefing { duration_s: self.duration_s, captions }
    }

    pub(crate) fn script(&self) -> Script {
        Script {
            duration_s: self.duration_s,
            seed: self.seed,
            stops: self.captions.iter().map(|caption| caption.at).collect(),
            camera: self.camera.clone(),
        }
    }
}
