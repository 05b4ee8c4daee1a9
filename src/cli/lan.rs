//! `host`, `join` and `find`.

use std::{
    collections::VecDeque,
    error::Error,
    net::IpAddr,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use net::Line;
use session::{Browser, Driver, Listing, Party};
use sim::{Frame, Mode};

use crate::{
    output::{self, Output, Table},
    play::{scoreboard, warn},
};

const LISTENS_FOR: Duration = Duration::from_millis(1200);
const LINES_REMEMBERED: usize = 100;
pub(crate) const LOOKS_EVERY: Duration = Duration::from_millis(25);
/// A coordinator stays this long after the whistle for a peer that has not had the results.
const WAITS_FOR_STRAGGLERS: Duration = Duration::from_secs(8);
/// And any peer this long to exchange the last exact tracks. The next match begins after 20 s.
const WAITS_FOR_TRACKS: Duration = Duration::from_secs(18);

pub(crate) fn find(bind: Option<IpAddr>, output: Output) -> Result<(), Box<dyn Error>> {
    let mut browser = Browser::open(bind)?;
    browser.refresh_for(LISTENS_FOR);
    let mut listings = Vec::from_iter(browser.listings());
    listings.sort_by_key(|listing| (&listing.name, listing.address));
    let mut table = Table::new(&["name", "address", "map", "mode", "state"], &["players"]);
    for listing @ Listing { name, address, map, mode, players, seats, .. } in &listings {
        table.row(&[
            name,
            address,
            map,
            mode,
            &app::state_of(listing),
            &format!("{players}/{seats}"),
        ]);
    }
    let none = "No matches were found. One on another network can still be joined by its address.";
    Ok(output
        .print(&listings, if listings.is_empty() { none.to_owned() } else { table.to_string() })?)
}

/// `door` is the address that is being joined, if this peer is not the founder.
pub(crate) fn wait_to_be_let_in(driver: &Driver, door: Option<&str>) -> Result<(), String> {
    loop {
        match driver.party().as_deref() {
            Some(Party { failure: Some(failure), .. }) => {
                let door = door.unwrap_or("the match").trim();
                return Err(format!("cannot join {door}: {failure}{}", app::flag_for(failure)));
            }
            Some(Party { has_joined: true, .. }) => return Ok(()),
            _ => thread::sleep(LOOKS_EVERY),
        }
    }
}

/// Plays `matches` to their end, or with 0 until it is stopped.
pub(crate) fn headless(
    driver: &Driver,
    door: Option<&str>,
    matches: u32,
    output: Output,
) -> Result<(), Box<dyn Error>> {
    wait_to_be_let_in(driver, door)?;
    let is_stopped = Arc::new(AtomicBool::new(false));
    let stop = is_stopped.clone();
    // Without it, a signal would make the others wait for this peer to time out.
    ctrlc::set_handler(move || stop.store(true, Ordering::Relaxed))?;

    let (mut journal, mut outcomes, mut count) = (Journal::default(), Vec::new(), 0);
    let mut ended_at = None;
    while !is_stopped.load(Ordering::Relaxed) {
        thread::sleep(LOOKS_EVERY);
        if let Some((ended, outcome)) = driver.outcome_after(count).filter(|_| ended_at.is_none()) {
            if !output.json || matches == 1 {
                let gap = if outcomes.is_empty() { "" } else { "\n" };
                output.print(&outcome, format_args!("{gap}{}", scoreboard(&outcome)))?;
            }
            outcomes.push(outcome);
            count = ended;
            ended_at = (outcomes.len() == matches as usize).then(Instant::now);
        }
        warn(driver.take_recording_notice());
        let Some(party) = driver.party() else { continue };
        journal.follow(&party, door.is_none());
        if let Some(frame) = party.stage.as_ref().and_then(|stage| driver.frame(stage)) {
            journal.follow_the_score(&frame);
        }
        if let Some(waited) = ended_at.map(|time| time.elapsed())
            && (party.has_shared_the_results || waited >= WAITS_FOR_STRAGGLERS)
            && (party.has_shared_the_tracks
                || waited >= WAITS_FOR_TRACKS
                || party.failure.is_some())
        {
            break;
        }
        if let Some(failure) = &party.failure {
            return Err(failure.clone().into());
        }
    }
    if output.json && matches != 1 {
        output.print(&outcomes, "")?;
    }
    if outcomes.len() < matches as usize {
        return Err("stopped before the match ended".into());
    }
    Ok(())
}

/// Tells standard error what happens in a match.
#[derive(Default)]
struct Journal {
    has_joined: bool,
    games: u32,
    team_scores: [u32; 2],
    /// After a rejoin the roster has lines that were told before, among others that were not.
    told: VecDeque<Line>,
}

impl Journal {
    fn follow_the_score(&mut self, frame: &Frame) {
        // Control scores every second, and free for all has no teams.
        let is_news =
            matches!(frame.rules.mode, Mode::Tdm | Mode::Ctf) && frame.team_scores != [0; 2];
        if std::mem::replace(&mut self.team_scores, frame.team_scores) != frame.team_scores
            && is_news
        {
            let (clock, [blue, orange]) = (app::clock(frame.time_s as f32), frame.team_scores);
            output::note(format_args!("[{clock}] Blue {blue}, orange {orange}"));
        }
    }

    fn follow(&mut self, party: &Party, is_founder: bool) {
        let (roster, Some(stage)) = (&party.roster, &party.stage) else { return };
        if party.has_joined && !std::mem::replace(&mut self.has_joined, true) {
            let addresses =
                Vec::from_iter(party.addresses.iter().map(ToString::to_string)).join(", ");
            let verb = if is_founder { "Hosting" } else { "Joined" };
            let (name, map, mode) =
                (&roster.setup.name, &stage.arena.map.name, roster.setup.mode.id());
            output::note(format_args!(
                "{verb} {name}'s match: {mode} on {}. Others can join at {addresses}",
                net::to_line(map, 40)
            ));
            if !party.is_playing {
                output::note(app::waiting_for(roster));
            }
            self.told = roster.lines.clone();
        }
        let since = self.told.iter().map(|line| line.tick).max().unwrap_or_default();
        let fresh =
            roster.lines.iter().filter(|line| line.tick >= since && !self.told.contains(line));
        for line in Vec::from_iter(fresh) {
            self.told.drain(..self.told.len().saturating_sub(LINES_REMEMBERED));
            self.told.push_back(line.clone());
            output::note(format_args!(
                "[{}] {}",
                app::clock(line.tick.as_seconds() as f32),
                app::sentence(line)
            ));
        }
        if party.is_playing && std::mem::replace(&mut self.games, roster.games) != roster.games {
            let (clock, players) =
                (app::clock(party.tick.as_seconds() as f32), roster.players().count());
            output::note(format_args!(
                "[{clock}] Match {} is on. Players: {players}",
                roster.games
            ));
        }
    }
}
