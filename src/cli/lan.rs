//! `host`, `join` and `find`.

use std::{
    error::Error,
    net::IpAddr,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use app::{Feed, Gathering, Lender, Library, Origin, Settings};
use session::{Browser, Driver, Listing, Party};

use crate::{
    journal::Journal,
    output::{Output, Table},
    play::scoreboard,
    serve::faults_of,
};

const LISTENS_FOR: Duration = Duration::from_millis(1200);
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

/// A peer with no window.
pub(crate) struct Headless {
    /// The address that is being joined, if this peer is not the founder.
    pub door: Option<String>,
    /// It plays this many to their end, or with 0 until it is stopped.
    pub matches: u32,
    pub journal: Journal,
    pub output: Output,
}

impl Headless {
    pub(crate) fn run(
        mut self,
        gathering: Gathering,
        library: &Library,
    ) -> Result<(), Box<dyn Error>> {
        let Gathering { driver, venue } = gathering;
        wait_to_be_let_in(&driver, self.door.as_deref())?;
        let is_stopped = Arc::new(AtomicBool::new(false));
        let stop = is_stopped.clone();
        // Without it, a signal would make the others wait for this peer to time out.
        ctrlc::set_handler(move || stop.store(true, Ordering::Relaxed))?;
        // A host that guests will get the game from bakes the art that they will ask it for.
        let is_packaged = matches!(library.origin, Origin::Packaged(_));
        let bakes = self.door.is_none() && (self.matches == 0 || is_packaged);
        let feed = Arc::new(if bakes { Feed::start(library) } else { Feed::following(library) }?);
        let skin = Settings::load(&library.data_dir).0.skin;
        let _lender = Lender::start(library, feed.clone(), driver.remote(), Some(&venue), &skin)?;

        let played = self.play(&driver, &is_stopped, |journal| {
            venue.portal().into_iter().for_each(|portal| journal.follow_the_hub(portal));
            let faults = faults_of(&feed).filter(|_| bakes).chain(venue.take_notices());
            for fault in faults.chain(driver.take_recording_notice()) {
                journal.note(format_args!("warning: {fault}"));
            }
        });
        let party = driver.party().filter(|_| is_stopped.load(Ordering::Relaxed));
        // This says farewell, and waits until the replay is whole and in the hub's library.
        drop(driver);
        if let Some(party) = party {
            let has_an_heir = party.is_coordinator && party.roster.members().len() > 1;
            self.journal.note(if has_an_heir {
                "Stopped, and handed the match over."
            } else {
                "Stopped."
            });
        }
        played
    }

    fn play(
        &mut self,
        driver: &Driver,
        is_stopped: &AtomicBool,
        tell_the_rest: impl Fn(&mut Journal),
    ) -> Result<(), Box<dyn Error>> {
        let Self { matches, output, .. } = *self;
        let is_a_list = output.json && matches != 1;
        let (mut outcomes, mut played, mut count, mut ended_at) = (Vec::new(), 0, 0, None);
        while !is_stopped.load(Ordering::Relaxed) {
            thread::sleep(LOOKS_EVERY);
            if let Some((ended, outcome)) =
                driver.outcome_after(count).filter(|_| ended_at.is_none())
            {
                self.journal.log_outcome(&outcome);
                if is_a_list {
                    outcomes.push(outcome);
                } else {
                    let gap = if played == 0 { "" } else { "\n" };
                    output.print(&outcome, format_args!("{gap}{}", scoreboard(&outcome)))?;
                }
                (played, count) = (played + 1, ended);
                ended_at = (played == matches).then(Instant::now);
            }
            let Some(party) = driver.party() else { continue };
            self.journal.follow(&party, self.door.is_none());
            tell_the_rest(&mut self.journal);
            if let Some(frame) = driver.remote().frame() {
                self.journal.follow_the_score(&frame);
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
                // The matches that were played before it still count.
                if !outcomes.is_empty() {
                    output.print(&outcomes, "")?;
                }
                return Err(failure.clone().into());
            }
        }
        if is_a_list {
            output.print(&outcomes, "")?;
        }
        if played < matches {
            return Err("stopped before the match ended".into());
        }
        Ok(())
    }
}
