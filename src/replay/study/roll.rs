//! Keeps a study to a number of tanks that it can remember, however many a file names.

use std::collections::HashSet;

use sim::{Event, TankId, Tick, What};

use crate::{Change, Entry, Replay};

/// Twice the most that a scoreboard holds.
const MOST_TANKS: usize = 8192;

/// [`Replay::walk`], less what concerns a tank that comes after the limit is reached.
pub(super) fn entries(replay: &Replay) -> impl Iterator<Item = (Tick, Entry)> {
    let mut known: HashSet<TankId> = replay.about().seats.iter().map(|seat| seat.id).collect();
    replay.walk().filter(move |(_, entry)| {
        let mut tanks = tanks_in(entry).into_iter().flatten();
        tanks.all(|tank| known.contains(&tank) || known.len() < MOST_TANKS && known.insert(tank))
    })
}

fn tanks_in(entry: &Entry) -> [Option<TankId>; 2] {
    match entry {
        Entry::State { state, .. } => [Some(state.id), None],
        Entry::Change(Change::Seat { tank, .. }) => [Some(*tank), None],
        Entry::Event(Event { what, .. }) => match what {
            What::Hit(hit) => [what.author(), Some(hit.shooter)],
            What::Destroyed { killer, .. } => [what.author(), Some(*killer)],
            _ => [what.author(), None],
        },
        Entry::Change(_) | Entry::Sight(_) => [None; 2],
    }
}
