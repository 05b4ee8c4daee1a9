//! The players' totals over an evening.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use serde::Serialize;

use super::{Shelved, Source};

/// Matches that begin further apart than this are of different evenings.
const LONGEST_BREAK_S: u64 = 6 * 3600;
const POINTS_FOR_A_WIN: u32 = 3;
const POINTS_FOR_A_DRAW: u32 = 1;

/// The field names are the keys of its JSON.
#[derive(Serialize, Default)]
pub(crate) struct Standings {
    /// When the first of the matches began, in Unix seconds.
    since: Option<u64>,
    matches: u32,
    players: Vec<Totals>,
}

#[derive(Serialize, Default)]
struct Totals {
    name: String,
    points: u32,
    matches: u32,
    wins: u32,
    draws: u32,
    kills: u64,
    deaths: u64,
    damage: u64,
    captures: u64,
}

/// Of the latest evening in a list that has the newest first. What players share is not counted, or
/// anyone could bring wins from home.
pub(crate) fn standings(replays: &[Arc<Shelved>]) -> Standings {
    let (mut all, mut counted) = (Standings::default(), HashSet::new());
    let mut players = BTreeMap::<String, Totals>::new();
    let official =
        replays.iter().filter(|it| it.listed.source != Source::Shared && it.listed.finished);
    for about in official.map(|it| &it.about).filter(|about| counted.insert(about.match_id)) {
        if all.since.is_some_and(|since| since - about.recorded_at > LONGEST_BREAK_S) {
            break;
        }
        (all.since, all.matches) = (Some(about.recorded_at), all.matches + 1);
        for seat in about.seats.iter().filter(|seat| !seat.is_bot) {
            let newcomer = || Totals { name: (*seat.name).into(), ..Totals::default() };
            let totals = players.entry(seat.name.to_lowercase()).or_insert_with(newcomer);
            totals.matches += 1;
            totals.wins += u32::from(about.winner == Some(seat.side));
            totals.draws += u32::from(about.winner.is_none());
            totals.points = totals.wins * POINTS_FOR_A_WIN + totals.draws * POINTS_FOR_A_DRAW;
            totals.kills += u64::from(seat.tally.kills);
            totals.deaths += u64::from(seat.tally.deaths);
            totals.damage += u64::from(seat.tally.damage);
            totals.captures += u64::from(seat.tally.captures);
        }
    }
    all.players = players.into_values().collect();
    all.players.sort_by_key(|it| Reverse((it.points, it.kills, it.damage)));
    all
}
