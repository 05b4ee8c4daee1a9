//! From what a user says of a replay, in names and in times from its start, to what the window needs.

use std::path::{Path, PathBuf};

use replay::{About, Replay};
use sim::TankId;

use crate::{Error, exact_clock};

/// Lengths are shown rounded, so a time this far past the end means the end.
const PAST_END_S: f64 = 1.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CameraMode {
    Free,
    Chase,
    Sniper,
    /// What the player saw.
    Player,
    Director,
}

impl CameraMode {
    pub const ALL: [Self; 5] =
        [Self::Free, Self::Chase, Self::Sniper, Self::Player, Self::Director];

    pub fn id(self) -> &'static str {
        ["free", "chase", "sniper", "player", "director"][self as usize]
    }
}

/// A replay to open the player on.
pub struct Watch {
    pub file: PathBuf,
    pub replay: Replay,
    /// Match time.
    pub at_s: f64,
    pub is_paused: bool,
    /// `None` if the user did not say.
    pub camera: Option<CameraMode>,
    /// Unless another was named, the recorder's tank, or else the best.
    pub follow: Option<TankId>,
}

impl Watch {
    /// Playing, from its start.
    pub fn open(file: &Path) -> Result<Self, Error> {
        let replay = Replay::open(file)?;
        let (at_s, follow) = (*replay.about().span_s.start(), usual_tank(replay.about()));
        Ok(Self { file: file.to_owned(), replay, at_s, is_paused: false, camera: None, follow })
    }
}

/// The match time that is `elapsed_s` into a replay.
pub fn match_time_s(about: &About, elapsed_s: f64) -> Result<f64, Error> {
    let (start_s, end_s) = about.span_s.clone().into_inner();
    if !(0.0..=end_s - start_s + PAST_END_S).contains(&elapsed_s) {
        let (time, length) = (exact_clock(elapsed_s), exact_clock(end_s - start_s));
        return Err(Error::Replay(format!("{time} is not in the replay, which lasts {length}")));
    }
    Ok((start_s + elapsed_s).min(end_s))
}

/// The same for two times, which by default are its ends.
pub fn match_span_s(
    about: &About,
    from_s: Option<f64>,
    to_s: Option<f64>,
) -> Result<std::ops::RangeInclusive<f64>, Error> {
    let start_s = match_time_s(about, from_s.unwrap_or(0.0))?;
    let end_s = to_s.map_or(Ok(*about.span_s.end()), |to_s| match_time_s(about, to_s))?;
    if start_s >= end_s {
        let [from, to] = [start_s, end_s].map(|time_s| exact_clock(time_s - about.span_s.start()));
        return Err(Error::Replay(format!("there is nothing from {from} to {to}; start earlier")));
    }
    Ok(start_s..=end_s)
}

/// By its name, in capitals or not, or as `#7` by its id. Of two alike, the one spelt so is meant.
pub fn tank_named(about: &About, name: &str) -> Result<TankId, Error> {
    let name = name.trim();
    let seats = |is_it: &dyn Fn(&replay::SeatSummary) -> bool| {
        Some(Vec::from_iter(about.seats.iter().filter(|seat| is_it(seat))))
            .filter(|it| !it.is_empty())
    };
    let found = seats(&|seat| *seat.name == *name)
        .or_else(|| seats(&|seat| seat.name.to_lowercase() == name.to_lowercase()))
        .or_else(|| seats(&|seat| format!("#{}", seat.id.0) == name));
    Err(Error::Replay(match found.as_deref() {
        Some([seat]) => return Ok(seat.id),
        Some(seats) => {
            let ids = Vec::from_iter(seats.iter().map(|seat| format!("'#{}'", seat.id.0)));
            format!("several tanks are named `{name}`; choose one as {}", ids.join(" or "))
        }
        None => {
            let names = Vec::from_iter(about.seats.iter().map(|seat| &*seat.name));
            format!("nobody in this replay is named `{name}`; choose one of {}", names.join(", "))
        }
    }))
}

pub(crate) fn usual_tank(about: &About) -> Option<TankId> {
    let best = about.seats.iter().min_by_key(|seat| seat.tally.ranking());
    about.own_tank.or(best.map(|seat| seat.id))
}
