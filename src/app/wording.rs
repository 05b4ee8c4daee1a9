//! How the window and the command line both put a match into words.

use net::{Line, Roster};
use session::{Failure, Listing};

pub fn sentence(line: &Line) -> String {
    let sim::Remark { name, text, is_spoken, .. } = line.remark();
    format!("{name}{} {text}", if is_spoken { ":" } else { "" })
}

/// What a lobby needs before its match starts.
pub fn waiting_for(roster: &Roster) -> String {
    let players = roster.players().count();
    match roster.setup.wait_for.filter(|_| roster.games == 0) {
        Some(count) if players >= count as usize => "The match is about to start.".into(),
        Some(1) => "The match starts when a player is in.".into(),
        Some(count) => format!("The match starts when {count} players are in; so far, {players}."),
        None if !roster.starts_by_itself() => "The match starts when the host says so.".into(),
        None if players == 0 => "The match starts when someone has joined and is ready.".into(),
        None => "The match starts when everyone is ready, or a minute after the first is.".into(),
    }
}

pub fn state_of(listing: &Listing) -> String {
    let state = match listing {
        Listing { compatible: false, .. } => "another version",
        _ if listing.players >= listing.seats => "full",
        Listing { playing: true, .. } => "playing",
        _ => "in the lobby",
    };
    format!("{state}{}", if listing.password { ", password" } else { "" })
}

/// The flag that is the remedy, to follow the sentence on a command line.
pub fn flag_for(failure: &Failure) -> &'static str {
    match failure {
        Failure::WrongPassword | Failure::PasswordNeeded | Failure::PasswordUnwanted => {
            " (--password)"
        }
        Failure::Ended(net::Ending::Full) => " (--spectate)",
        _ => "",
    }
}
