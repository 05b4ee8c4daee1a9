//! The thread that brings the catalogue what only the network has: records, and borrowed assets.

use std::{
    sync::Weak,
    thread,
    time::{Duration, Instant},
};

use stream::Sources;

use super::{
    Saying,
    borrowing::{Borrower, Loan},
    bundle::Bundle,
    feed::Shared,
};

const POLL: Duration = Duration::from_millis(100);
/// A CDN that lacks a record is asked again after this, and then twice as long each time.
const ASKS_AGAIN_AFTER: Duration = Duration::from_secs(10);
const MOST_PATIENCE: Duration = Duration::from_secs(60);
const REFUSED: &str = "some of the other players' art is too large or damaged, and is not shown";

/// Ends when the feed has been dropped. `sources` are those that there are outside a match.
pub(super) fn run(shared: &Weak<Shared>, sources: &Sources) {
    let (mut borrower, mut borrowed, mut lent) =
        (Borrower::default(), Bundle::default(), Loan::default());
    let (mut asks_at, mut patience) = (Instant::now(), ASKS_AGAIN_AFTER);
    let mut has_refused = false;
    while let Some(shared) = shared.upgrade() {
        let loan = shared.lock().loan.clone();
        if loan.hub != lent.hub {
            shared.streamer.set_sources(Sources { host: loan.hub.clone(), ..sources.clone() });
        }
        lent = loan;
        if let Ok(catalogue) = shared.catalogue() {
            let gathered = borrower.gather(&lent, &catalogue.own, &shared.streamer);
            if std::mem::replace(&mut has_refused, borrower.has_refused) != borrower.has_refused {
                let says = if has_refused { Saying::News(REFUSED.into()) } else { Saying::Nothing };
                shared.lock().board.say_once("borrowed art", says);
            }
            if gathered != borrowed {
                borrowed = gathered;
                shared.change(|catalogue| catalogue.borrow(borrowed.clone()));
            }
            // A record cannot be checked against its key, so none that a host might give is kept.
            if sources.cdn.is_some() && lent.hub.is_none() && Instant::now() >= asks_at {
                shared.fetch_records();
                (asks_at, patience) = (Instant::now() + patience, MOST_PATIENCE.min(patience * 2));
            }
        }
        drop(shared);
        thread::sleep(POLL);
    }
}
