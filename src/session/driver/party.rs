//! A LAN match's people, as menus and logs show them.

use std::{
    collections::{BTreeMap, HashSet},
    net::{IpAddr, SocketAddr},
    time::Duration,
};

use content::baked::Blob;
use net::{Member, Node, Roster, Status};
use sim::{PeerId, Rules, Stage, Tick};

use crate::Failure;

#[derive(Debug, Clone)]
pub struct Party {
    /// Why this peer is not in the match, once that is so.
    pub failure: Option<Failure>,
    /// Until this, the roster holds nobody else and means nothing.
    pub has_joined: bool,
    pub roster: Roster,
    pub me: PeerId,
    pub tick: Tick,
    /// What the next match, or this one, is played on.
    pub stage: Option<Stage>,
    pub is_playing: bool,
    /// A player who arrives during the results has none until the next match.
    pub has_a_tank: bool,
    pub is_coordinator: bool,
    /// Its commands about the match are heeded.
    pub is_in_charge: bool,
    /// Of the match under way. The roster's set-up is for the next.
    pub rules: Option<Rules>,
    /// The coordinator has fallen silent, or this peer is finding its way back in.
    pub is_out_of_touch: bool,
    /// This peer can go without keeping the last results from anyone.
    pub has_shared_the_results: bool,
    /// The recording has ended, and this peer and the others have one another's exact tracks.
    pub has_shared_the_tracks: bool,
    /// Where others can join through this peer, the likeliest first.
    pub addresses: Vec<SocketAddr>,
    pub links: BTreeMap<PeerId, LinkReport>,
    /// This peer's own, and each at which another member has proved its key to it.
    pub member_ips: HashSet<IpAddr>,
    /// Where this peer reaches the hub that is offered, and its catalogue. `None` once that member has
    /// left, and for a peer that has reached it only through a third.
    pub hub: Option<(SocketAddr, Blob)>,
    /// The last that was offered. It stays when its hub has gone.
    pub catalogue: Option<Blob>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LinkReport {
    pub round_trip: Option<Duration>,
    pub is_relayed: bool,
    /// How many impossible things that member has told this peer.
    pub refused: u32,
}

impl Party {
    pub(super) fn of(
        node: &Node,
        failure: Option<Failure>,
        addresses: Vec<SocketAddr>,
        has_recorded: bool,
    ) -> Self {
        let links = node.roster().members().filter_map(|member| {
            let &net::Contact { round_trip, is_relayed, refused, .. } = node.contact(member.id)?;
            Some((member.id, LinkReport { round_trip, is_relayed, refused }))
        });
        let others = node.roster().members().filter_map(|member| node.contact(member.id)?.address);
        let everyone = addresses.iter().copied().chain(others);
        let member_ips = everyone.map(|address| address.ip().to_canonical()).collect();
        Self {
            failure,
            has_joined: *node.status() == Status::Joined,
            roster: node.roster().clone(),
            me: node.id(),
            tick: node.tick(),
            stage: node.stage().cloned(),
            has_a_tank: node.game().is_some_and(|game| game.player().is_some()),
            is_playing: node.game().is_some(),
            is_coordinator: node.is_coordinator(),
            is_in_charge: node.is_in_charge(),
            rules: node.game().map(|game| *game.world().rules()),
            is_out_of_touch: node.is_out_of_touch(),
            has_shared_the_results: node.has_shared_the_results(),
            has_shared_the_tracks: has_recorded && node.has_exchanged_parcels(),
            addresses,
            links: links.collect(),
            member_ips,
            hub: node.hub(),
            catalogue: node.roster().catalogue(),
        }
    }

    pub fn member(&self) -> Option<&Member> {
        self.roster.member(self.me)
    }
}
