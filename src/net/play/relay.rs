//! The relay tree, for a tank that has more watchers than its owner can serve.
//!
//! Members of the focus set that have uplink to spare each pass the updates on to a few *leaves*.
//! Every update names those leaves, so a helper keeps no tree, and the owner can mend it at any tick:
//! when a helper leaves, falls silent or runs out of room, or when a leaf says that it is starved.
//! Two levels reach the square of a focus set's size, which is more than a match seats.

use std::{cmp::Reverse, collections::BTreeMap};

use sim::{PeerId, TankId, Tick, World};

use super::{
    attention::{KEEN, WARM},
    audience::{Audience, Feed},
    telling::OVERDUE_TICKS,
};
use crate::wire::{Leaf, MOST_LEAVES};

/// An offer comes with each round, so one this old is from a helper that may be gone.
const OFFER_HOLDS_FOR_S: f32 = 2.6;
const DUTY_HOLDS_FOR_S: f32 = 0.4;
/// Several owners may take up one offer at once, so a new one is for only this share of the room.
const OFFERED_SHARE: f32 = 0.6;
const LEAST_UNITS_FOR_A_FLAG: u32 = 3;

fn units(is_half_rate: bool) -> u32 {
    if is_half_rate { 1 } else { 2 }
}

/// Finds helpers for those who want a tank and are not in its focus set. Everyone wants a flag carrier.
pub(super) fn mend(audience: &mut Audience, world: &World) {
    let now = world.now();
    let has_a_flag = audience.owned.iter().any(|own| world.carries_flag(own.tank));
    let mut offers = BTreeMap::new();
    for (&peer, listener) in &mut audience.listeners {
        listener.streams.iter_mut().for_each(|stream| stream.leaves.clear());
        if listener.is_in_focus()
            && listener.offered_at.is_some_and(|at| now.seconds_since(at) < OFFER_HOLDS_FOR_S)
        {
            // Until a helper has heard of the flag and offered more, this much is taken for granted.
            let least = if has_a_flag { LEAST_UNITS_FOR_A_FLAG } else { 0 };
            offers.insert(peer, listener.offer.clamp(least, MOST_LEAVES as u32));
        }
    }
    for index in 0..audience.owned.len() {
        let is_carrier = world.carries_flag(audience.owned[index].tank);
        let streams =
            audience.listeners.iter().map(|(&peer, listener)| (peer, &listener.streams[index]));
        let mut wanting = Vec::from_iter(streams.filter_map(|(peer, stream)| {
            let helper = match stream.feed {
                Feed::Focus => return None,
                Feed::Relayed { by, .. } => Some(by),
                Feed::Guidance if is_carrier || stream.level >= WARM => None,
                Feed::Guidance => return None,
            };
            let avoided = stream.avoided.filter(|&(_, until)| now < until).map(|(peer, _)| peer);
            Some((peer, stream.level, helper, avoided))
        }));
        // The keen come first, and of equals those who have a helper keep it.
        wanting.sort_by_key(|&(_, level, helper, _)| (Reverse(level >= KEEN), helper.is_none()));

        for (peer, level, helper, avoided) in wanting {
            let is_half_rate = level < KEEN;
            let can_help = |helper: &PeerId| {
                Some(*helper) != avoided
                    && offers.get(helper).is_some_and(|&left| left >= units(is_half_rate))
                    && audience.listeners[helper].streams[index].feed == Feed::Focus
            };
            let roomiest = || offers.keys().copied().filter(can_help).max_by_key(|it| offers[it]);
            let chosen = if level < WARM && !is_carrier {
                None
            } else {
                helper.filter(can_help).or_else(roomiest)
            };
            if let Some(by) = chosen {
                offers.entry(by).and_modify(|left| *left -= units(is_half_rate));
                audience.listeners.entry(by).and_modify(|listener| {
                    listener.streams[index].leaves.push(Leaf { peer, is_half_rate });
                });
            }
            let feed = chosen.map_or(Feed::Guidance, |by| Feed::Relayed { by, is_half_rate });
            audience
                .listeners
                .entry(peer)
                .and_modify(|listener| listener.streams[index].feed = feed);
            if chosen != helper {
                // A leaf takes updates only from the helper that the owner has named to it.
                let is_pressing = chosen.is_some() && is_carrier;
                audience.hurry(
                    peer,
                    if is_pressing { Tick(now.0.saturating_sub(OVERDUE_TICKS)) } else { now },
                );
            }
        }
    }
}

/// What this peer relays for others.
#[derive(Debug, Default)]
pub(super) struct Duties(BTreeMap<TankId, Duty>);

#[derive(Debug, Clone, Copy)]
struct Duty {
    owner: PeerId,
    units: u32,
    at: Tick,
    updates: u32,
}

impl Duties {
    /// Takes on an update, and gives those whose turn it is to get it.
    pub(super) fn accept(
        &mut self,
        owner: PeerId,
        tank: TankId,
        leaves: &[Leaf],
        now: Tick,
    ) -> Vec<PeerId> {
        let updates = self.0.get(&tank).map_or(0, |duty| duty.updates.wrapping_add(1));
        let units = leaves.iter().map(|leaf| units(leaf.is_half_rate)).sum();
        self.0.insert(tank, Duty { owner, units, at: now, updates });
        let has_its_turn = |leaf: &&Leaf| !leaf.is_half_rate || leaf.peer.0 % 2 == updates % 2;
        leaves.iter().filter(has_its_turn).map(|leaf| leaf.peer).collect()
    }

    pub(super) fn forget_the_lapsed(&mut self, now: Tick) {
        self.0.retain(|_, duty| now.seconds_since(duty.at) < DUTY_HOLDS_FOR_S);
    }

    pub(super) fn units(&self) -> u32 {
        self.0.values().map(|duty| duty.units).sum()
    }

    /// What it already relays for `owner`, and some of what is free; or less, if it is overbooked. A
    /// flag carrier comes before all other owners.
    pub(super) fn offer(&self, owner: PeerId, has_a_flag: bool, room_units: u32) -> u32 {
        let theirs: u32 = self.0.values().filter(|it| it.owner == owner).map(|it| it.units).sum();
        let share = |units: u32| (units as f32 * OFFERED_SHARE).ceil() as u32;
        match room_units.checked_sub(self.units()) {
            _ if has_a_flag => share(room_units).max(LEAST_UNITS_FOR_A_FLAG),
            Some(free) => theirs + share(free),
            None => theirs.saturating_sub(self.units() - room_units),
        }
        .min(MOST_LEAVES as u32)
    }
}
