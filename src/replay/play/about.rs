//! What a replay is of, and what it lacks.

use std::{collections::BTreeMap, ops::RangeInclusive, path::Path, sync::Arc};

use content::{Class, baked::Blob};
use sim::{Phase, Pilot, Rules, Side, Skin, Tally, TankId, Tick};

use super::{Stretch, Volume};
use crate::{
    Error,
    format::{Item, Kind, Record, Standing},
};

/// Of gaps, and of damaged places.
const MOST_LISTED: usize = 5;

/// What a replay is of, how it ended and what it lacks. Reading it builds no map.
#[derive(Debug, Clone, PartialEq)]
pub struct About {
    /// Of the file, which may be older than [`FORMAT_VERSION`](crate::FORMAT_VERSION).
    pub format_version: u32,
    /// The same in every peer's replay of one match, and in clips of those.
    pub match_id: (u64, u32),
    /// Its name.
    pub map: String,
    /// The mode, the limits and the seed.
    pub rules: Rules,
    /// In Unix seconds.
    pub recorded_at: u64,
    /// The name of the content's manifest. It is empty if nothing had been baked.
    pub manifest: String,
    /// Of the art that the host last offered, up to the whistle.
    pub catalogue: Option<Blob>,
    /// The `Frame::time_s` of the first frame and of the last.
    pub span_s: RangeInclusive<f64>,
    /// Whether `missing` is empty. A match that was left early can still be complete.
    pub is_complete: bool,
    /// A sentence for each thing that keeps it from being complete.
    pub missing: Vec<String>,
    /// The tank of the player who recorded it.
    pub own_tank: Option<TankId>,
    /// At the end. It is `Results` if the match was played out.
    pub phase: Phase,
    /// `None` for a draw too.
    pub winner: Option<Side>,
    /// Blue's, then orange's.
    pub team_scores: [u32; 2],
    /// In order of id, as they stood at the whistle or at the end.
    pub seats: Vec<SeatSummary>,
}

/// One line of the last scoreboard.
#[derive(Debug, Clone, PartialEq)]
pub struct SeatSummary {
    /// Frames and moments name its tank by this.
    pub id: TankId,
    /// The last that it had.
    pub name: Arc<str>,
    /// Its team, or in free for all itself alone.
    pub side: Side,
    /// At the end, so a player's tank that a bot was minding counts.
    pub is_bot: bool,
    /// `None` for the usual paint.
    pub skin: Option<Skin>,
    /// The class that it was seated with.
    pub class: Class,
    /// Of the match up to the end, even in a clip.
    pub tally: Tally,
    /// All of its track is its owner's own.
    pub is_exact: bool,
    /// How much is another peer's estimate.
    pub estimated_s: u32,
}

impl About {
    /// Reads a few small blocks, and so does not notice damage in the middle of a finished file.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Ok(Self::of(&Volume::open(path, 0)?))
    }

    /// Checks every block.
    pub fn read_checked(path: &Path) -> Result<Self, Error> {
        Ok(Self::of(&Volume::open(path, u64::MAX)?))
    }

    /// From the first frame to the last, with any gaps.
    pub fn duration_s(&self) -> f64 {
        self.span_s.end() - self.span_s.start()
    }

    /// `None` for a tank that is not on the last scoreboard.
    pub fn seat(&self, id: TankId) -> Option<&SeatSummary> {
        Some(&self.seats[self.seats.binary_search_by_key(&id, |seat| seat.id).ok()?])
    }

    pub(super) fn of(volume: &Volume) -> Self {
        let (heading, span, missing) = (&volume.heading, volume.span(), missing(volume));
        let (standing, estimated) = last_standing(volume);
        let seats = standing.seats.iter().map(|(&id, seat)| SeatSummary {
            id,
            name: seat.entrant.name.clone(),
            side: seat.entrant.team.map_or(Side::Alone(id), Side::Team),
            is_bot: seat.entrant.pilot != Pilot::Player,
            skin: seat.skin,
            class: seat.entrant.class,
            tally: seat.tally,
            is_exact: !estimated.contains_key(&id),
            estimated_s: estimated.get(&id).copied().unwrap_or_default(),
        });
        Self {
            format_version: volume.version,
            match_id: (heading.match_id, heading.round),
            map: heading.map.to_string(),
            rules: heading.rules,
            recorded_at: heading.recorded_at,
            manifest: heading.manifest.to_string(),
            catalogue: standing.catalogue,
            span_s: span.start().as_seconds()..=span.end().as_seconds(),
            is_complete: missing.is_empty(),
            missing,
            own_tank: standing.own,
            phase: standing.phase,
            winner: if let Phase::Results { winner, .. } = standing.phase { winner } else { None },
            team_scores: standing.team_scores,
            seats: seats.collect(),
        }
    }

    /// For what is met only in playing.
    pub(super) fn note_losses(&mut self, stretch: &Stretch) {
        let loss = match stretch {
            Stretch { is_damaged: true, .. } => "is damaged",
            Stretch { is_overfull: true, .. } => "is left out: they hold more than any match could",
            _ => return,
        };
        let near = clock(stretch.first().as_seconds() - self.span_s.start());
        let sentence = format!("Part of the ten seconds from {near} {loss}.");
        if self.missing.len() < MOST_LISTED && !self.missing.contains(&sentence) {
            self.missing.push(sentence);
        }
        self.is_complete = false;
    }
}

/// The last summary that is intact, brought up to date by the play that follows it.
fn last_standing(volume: &Volume) -> (Standing, BTreeMap<TankId, u32>) {
    let (mut standing, mut estimated) = (Standing::new(None), BTreeMap::new());
    let mut reader = volume.reader();
    let mut summaries = volume.index.of_kind(Kind::SUMMARY).iter().rev();
    let summary = summaries.find(|block| {
        reader.read(block, |Record { item, .. }| match item {
            Item::Change(change) => standing.apply(&change),
            Item::Estimated { tank, seconds } => drop(estimated.insert(tank, seconds)),
            _ => {}
        })
    });
    let from = summary.map_or(0, |summary| summary.offset);
    for block in volume.index.of_kind(Kind::PLAY).iter().filter(|block| block.offset > from) {
        reader.read(block, |Record { item, .. }| match item {
            Item::Change(change) if !standing.is_over() => standing.apply(&change),
            _ => {}
        });
    }
    (standing, estimated)
}

fn missing(volume: &Volume) -> Vec<String> {
    let (index, span) = (&volume.index, volume.span());
    let time = |tick: Tick| clock(tick.as_seconds() - span.start().as_seconds());
    let mut sentences = Vec::new();
    let mut list = |mut all: Vec<String>, things: &str| {
        let more = all.len().saturating_sub(MOST_LISTED);
        all.truncate(MOST_LISTED);
        sentences.extend(all);
        sentences.extend((more > 0).then(|| format!("There are {more} more {things}.")));
    };
    let gaps = volume.runs.windows(2).map(|pair| {
        format!(
            "The match is missing from {} to {}.",
            time(*pair[0].end() + 1),
            time(*pair[1].start())
        )
    });
    list(gaps.collect(), "gaps");
    let damage = index.damage.iter().map(|bytes| match bytes.end - bytes.start {
        count if bytes.end == volume.length => {
            format!("The last {count} bytes of the file are damaged, unfinished or padding.")
        }
        count => format!("{count} bytes are damaged, from byte {} on.", bytes.start),
    });
    list(damage.collect(), "damaged places");
    if let Some(summary) = index.of_kind(Kind::SUMMARY).last() {
        let [early_s, late_s] =
            [span.start().seconds_since(summary.first), summary.last.seconds_since(*span.end())];
        sentences.extend((early_s > 0.0).then(|| format!("The first {early_s:.1} s are missing.")));
        sentences.extend((late_s > 0.0).then(|| format!("The last {late_s:.1} s are missing.")));
    }
    if !index.is_sealed {
        sentences.push(format!(
            "The file is cut short or still being recorded: whatever came after {} is missing.",
            time(*span.end())
        ));
    }
    sentences
}

fn clock(time_s: f64) -> String {
    let seconds = time_s.round() as u64;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}
