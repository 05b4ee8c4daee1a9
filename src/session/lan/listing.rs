//! What a match says about itself to whoever looks on the LAN.

use std::net::SocketAddr;

use content::codec;
use net::{MAX_NAME_CHARS, Node, to_line};
use serde::{Deserialize, Serialize};
use transport::Reply;

const MOST_MAP_CHARS: usize = 40;

/// The same in every version, so that each can list the others' matches as ones that it cannot join.
/// Whatever a later version adds goes in `more`.
#[derive(Serialize, Deserialize)]
struct Advert {
    protocol: u32,
    match_id: u64,
    name: String,
    map: String,
    mode: String,
    players: u32,
    seats: u32,
    has_password: bool,
    is_playing: bool,
    more: Vec<u8>,
}

/// The field names are the keys of `find --json`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Listing {
    pub name: String,
    pub address: SocketAddr,
    pub map: String,
    pub mode: String,
    pub players: u32,
    pub compatible: bool,
    pub seats: u32,
    pub password: bool,
    /// It has left its lobby. It can be joined all the same.
    pub playing: bool,
    #[serde(skip)]
    pub match_id: u64,
}

pub(super) fn advert(node: &Node, has_password: bool) -> Vec<u8> {
    let roster = node.roster();
    let mode = node.game().map_or(roster.setup.mode, |game| game.world().rules().mode);
    codec::encode(&Advert {
        protocol: net::PROTOCOL,
        match_id: roster.match_id,
        name: roster.setup.name.clone(),
        map: node
            .stage()
            .map_or(String::new(), |stage| to_line(&stage.arena.map.name, MOST_MAP_CHARS)),
        mode: mode.id().into(),
        players: roster.players().count() as u32,
        seats: roster.setup.seats,
        has_password,
        is_playing: node.game().is_some(),
        more: Vec::new(),
    })
}

impl Listing {
    /// `None` if the advert is garbled.
    pub fn read(reply: &Reply) -> Option<Self> {
        let advert: Advert = codec::decode(&reply.advert).ok()?;
        Some(Self {
            name: to_line(&advert.name, MAX_NAME_CHARS),
            address: reply.address,
            map: to_line(&advert.map, MOST_MAP_CHARS),
            mode: to_line(&advert.mode, MAX_NAME_CHARS),
            players: advert.players,
            compatible: advert.protocol == net::PROTOCOL,
            seats: advert.seats,
            password: advert.has_password,
            playing: advert.is_playing,
            match_id: advert.match_id,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_advert_is_pinned_and_another_version_s_is_listed() {
        let pinned = b"\xc8\x07\x03Ada\x06Quarry\x03ctf\x02\x40\x01\x00\x01\x09";
        let address = SocketAddr::from(([10, 0, 0, 1], 1));
        let listing = Listing {
            name: "Ada".into(),
            address,
            map: "Quarry".into(),
            mode: "ctf".into(),
            players: 2,
            compatible: false,
            seats: 64,
            password: true,
            playing: false,
            match_id: 7,
        };
        assert_eq!(Listing::read(&Reply { address, advert: pinned.to_vec() }), Some(listing));
        assert_eq!(codec::encode(&codec::decode::<Advert>(pinned).unwrap()), pinned);
    }
}
