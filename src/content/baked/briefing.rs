//! A map's briefing: a short film of a battle there, with captions.

use serde::{Deserialize, Serialize};

use crate::codec;

/// The main part of `briefings/MAP`. The film itself is in its record, and is fetched on demand.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Briefing {
    pub duration_s: f32,
    /// In order, one at a time.
    pub captions: Vec<Caption>,
}

/// Its times count from the start of the film.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Caption {
    pub from_s: f32,
    pub to_s: f32,
    pub text: String,
}

impl Briefing {
    /// The name of the part that is a replay file.
    pub const MOVIE: &str = "movie";
    /// The name of the part that is that replay's notes file, whose one path is the camera's.
    pub const PATH: &str = "path";
    pub const MOST_DURATION_S: f32 = 120.0;
    pub const MOST_CAPTIONS: usize = 16;

    /// `None` if the bytes are not a sound briefing.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        codec::decode(bytes).ok().filter(|it: &Self| {
            let is_sound = |caption: &Caption| {
                (0.0..caption.to_s).contains(&caption.from_s)
                    && caption.to_s <= it.duration_s
                    && caption.text.chars().count() <= Caption::MOST_CHARACTERS
            };
            (1.0..=Self::MOST_DURATION_S).contains(&it.duration_s)
                && it.captions.len() <= Self::MOST_CAPTIONS
                && it.captions.iter().all(is_sound)
        })
    }

    /// What is shown this far into the film.
    pub fn caption_at(&self, time_s: f32) -> Option<&str> {
        let caption = self.captions.iter().find(|it| (it.from_s..it.to_s).contains(&time_s))?;
        Some(&caption.text)
    }
}

impl Caption {
    pub const MOST_CHARACTERS: usize = 120;
}
