//! Tells the pacer of downloads what the match's network is like. Neither knows of the other.

use std::time::Duration;

use session::{EchoListener, Lan};
use stream::{Echo, Pacer};
use transport::Sounding;

/// Holds the pacer back while this peer plays a match with others, and not in the lobby.
pub fn pace_by_match(lan: Lan, pacer: Pacer) -> Lan {
    lan.heard_by(MatchEchoes(pacer))
}

pub struct MatchEchoes(pub Pacer);

impl EchoListener for MatchEchoes {
    fn echo_every(&self) -> Duration {
        self.0.echo_every()
    }

    fn hear(&self, Sounding { link, took, is_lost }: Sounding) {
        self.0.hear(Echo { peer: link.0, ping: took, sent: 1, lost: is_lost.into() });
    }
}
