//! The list of matches on the LAN.

use std::{
    net::IpAddr,
    time::{Duration, Instant},
};

use transport::Finder;

use super::{LanError, Listing, explain};

const ASKS_EVERY: Duration = Duration::from_millis(500);
/// Counted in questions and not in seconds, so that a window that stalls forgets nothing.
const FORGETS_AFTER_UNANSWERED: u32 = 5;
const MOST_LISTINGS: usize = 256;

/// It never waits, unless told to.
#[derive(Debug)]
pub struct Browser {
    finder: Finder,
    asked_at: Option<Instant>,
    questions: u32,
    /// Each with the last question that it answered.
    listings: Vec<(Listing, u32)>,
}

impl Browser {
    pub fn open(bind: Option<IpAddr>) -> Result<Self, LanError> {
        let finder = Finder::open(bind).map_err(|error| explain(error, bind, None))?;
        Ok(Self { finder, asked_at: None, questions: 0, listings: Vec::new() })
    }

    /// Takes in the replies, and asks again if it is time to.
    pub fn refresh(&mut self) {
        let replies = std::iter::from_fn(|| self.finder.reply()).take(4 * MOST_LISTINGS);
        for listing in Vec::from_iter(replies.filter_map(|reply| Listing::read(&reply))) {
            self.note(listing);
        }
        if self.asked_at.is_none_or(|at| at.elapsed() >= ASKS_EVERY) {
            self.listings
                .retain(|&(_, answered)| self.questions - answered < FORGETS_AFTER_UNANSWERED);
            (self.asked_at, self.questions) = (Some(Instant::now()), self.questions + 1);
            self.finder.ask();
        }
    }

    pub fn refresh_for(&mut self, time: Duration) {
        let began = Instant::now();
        while let Some(left) = time.checked_sub(began.elapsed()) {
            self.refresh();
            self.finder.wait(left.min(ASKS_EVERY));
        }
        self.refresh();
    }

    /// In the order that they were found, so that a row does not move under the pointer.
    pub fn listings(&self) -> impl Iterator<Item = &Listing> {
        self.listings.iter().map(|(listing, _)| listing)
    }

    fn note(&mut self, listing: Listing) {
        // Joined through loopback, this peer would be known to the match by an address that others cannot use.
        let drawback = |it: &Listing| (it.address.ip().is_loopback(), it.address.is_ipv6());
        let has_room = self.listings.len() < MOST_LISTINGS;
        match self.listings.iter_mut().find(|(known, _)| known.match_id == listing.match_id) {
            Some((known, answered))
                if drawback(&listing) > drawback(known) && *answered + 1 >= self.questions => {}
            Some(known) => *known = (listing, self.questions),
            None if has_room => self.listings.push((listing, self.questions)),
            None => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use super::*;

    #[test]
    fn a_list_of_256_matches_takes_no_more_but_is_kept_up_to_date() {
        let listing = |match_id, players| Listing {
            name: "Ada".into(),
            address: (Ipv4Addr::LOCALHOST, 1).into(),
            map: "Quarry".into(),
            mode: "ctf".into(),
            players,
            compatible: true,
            seats: 64,
            password: false,
            playing: false,
            match_id,
        };
        let mut browser = Browser::open(Some(Ipv4Addr::LOCALHOST.into())).unwrap();
        for players in [1, 2] {
            (0..257).for_each(|match_id| browser.note(listing(match_id, players)));
            let listed = browser.listings().map(|it| (it.match_id, it.players));
            assert!(listed.eq((0..256).map(|match_id| (match_id, players))));
        }
    }
}
