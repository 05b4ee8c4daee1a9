//! Divides the uplink: who gets updates, and how often the rest get guidance.

use std::cmp::Reverse;

use sim::{PeerId, TICKS_PER_S, Tick};

use super::{
    attention::KEEN,
    audience::{Audience, Feed},
};
use crate::PACKET_OVERHEAD_BYTES;

/// α: the share of the uplink that goes to focus sets. Guidance has the rest.
const FOCUS_SHARE: f32 = 0.8;
pub(super) const UPDATE_EVERY_TICKS: u32 = 3;
const UPDATES_PER_S: f32 = (TICKS_PER_S / UPDATE_EVERY_TICKS) as f32;
/// Guidance keeps to this range. At the slow end it takes from the focus sets instead.
const ROUNDS_PER_S: std::ops::RangeInclusive<f32> = 0.8..=2.0;
/// However thin the uplink, this share is kept for updates.
const LEAST_FOCUS_SHARE: f32 = 0.3;

/// Typical sizes. What they miss is found by measuring, and taken off the capacity.
const PACKET_BYTES: f32 = PACKET_OVERHEAD_BYTES as f32 + 3.0;
const UPDATE_BYTES: f32 = 20.0;
const GUIDANCE_BYTES: f32 = 40.0;
/// One stream of 10 updates a second, relayed.
pub(super) const RELAY_UNIT_BYTES_S: f32 = (PACKET_BYTES + UPDATE_BYTES) * UPDATES_PER_S / 2.0;

/// Hysteresis: a member of the set outranks a newcomer of up to this many half levels more, and may
/// overdraw the budget by this much.
const STAYING_HALF_LEVELS: u8 = 3;
const STAYING_BUDGET_FACTOR: f32 = 1.04;
/// Dropping a helper would cut off all its leaves too.
const HELPING_HALF_LEVELS: u8 = 16;

#[derive(Debug, Clone, Default)]
pub(super) struct Plan {
    /// Those in any focus set, the most attentive first.
    pub focused: Vec<PeerId>,
    pub round_ticks: u32,
    /// What is left for relaying once this peer's own keen watchers are served.
    pub relay_units: u32,
    pub is_everyone_in_focus: bool,
}

/// Sets each stream's feed to focus, or takes it out. `duty_units` is what this peer relays for others.
pub(super) fn plan(
    audience: &mut Audience,
    capacity_bytes_s: f32,
    duty_units: u32,
    me: PeerId,
    now: Tick,
) -> Plan {
    let (tanks, listeners) = (audience.owned.len(), audience.listeners.len());
    let round_bytes = |listeners: usize, streams: usize| {
        listeners as f32 * PACKET_BYTES + streams as f32 * GUIDANCE_BYTES
    };
    let slowest_guidance = round_bytes(listeners, listeners * tanks) * ROUNDS_PER_S.start();
    let budget = (capacity_bytes_s - slowest_guidance)
        .clamp(capacity_bytes_s * LEAST_FOCUS_SHARE, capacity_bytes_s * FOCUS_SHARE);
    let duty = duty_units as f32 * RELAY_UNIT_BYTES_S;

    let mut streams = Vec::with_capacity(tanks * listeners);
    for (place, (&peer, listener)) in audience.listeners.iter_mut().enumerate() {
        streams.extend(listener.streams.iter_mut().map(|stream| (peer, place, stream)));
    }
    // Among equals, each owner favours different listeners.
    streams.sort_by_cached_key(|(peer, _, stream)| {
        let staying = match stream.feed {
            Feed::Focus if stream.leaves.len() > 1 => HELPING_HALF_LEVELS,
            Feed::Focus => STAYING_HALF_LEVELS,
            _ => 0,
        };
        (Reverse(stream.level * 2 + staying), peer.0.wrapping_sub(me.0))
    });

    let (mut focused, mut has_a_packet) = (Vec::new(), vec![false; listeners]);
    let (mut spent, mut spent_on_the_keen, mut left_out) = (0.0, 0.0, 0);
    let mut dropped = Vec::new();
    for (peer, place, stream) in streams {
        let (was_in, is_keen) =
            (stream.feed == Feed::Focus, stream.level >= KEEN || stream.leaves.len() > 1);
        let cost =
            (UPDATE_BYTES + if has_a_packet[place] { 0.0 } else { PACKET_BYTES }) * UPDATES_PER_S;
        let room = if is_keen { budget } else { budget - duty };
        if spent + cost <= room * if was_in { STAYING_BUDGET_FACTOR } else { 1.0 } {
            stream.feed = Feed::Focus;
            spent += cost;
            spent_on_the_keen += if is_keen { cost } else { 0.0 };
            if !std::mem::replace(&mut has_a_packet[place], true) {
                focused.push(peer);
            }
        } else {
            left_out += 1;
            if was_in {
                stream.feed = Feed::Guidance;
                dropped.push(peer);
            }
        }
    }
    // A replica that has lost its updates needs guidance now.
    dropped.into_iter().for_each(|peer| audience.hurry(peer, now));

    let guidance = round_bytes(listeners - focused.len(), left_out).max(1.0);
    let rounds_per_s = (capacity_bytes_s - spent - duty) / guidance;
    let rounds_per_s = rounds_per_s.clamp(*ROUNDS_PER_S.start(), *ROUNDS_PER_S.end());
    Plan {
        focused,
        round_ticks: (TICKS_PER_S as f32 / rounds_per_s).ceil() as u32,
        relay_units: ((budget - spent_on_the_keen) / RELAY_UNIT_BYTES_S) as u32,
        is_everyone_in_focus: left_out == 0,
    }
}
