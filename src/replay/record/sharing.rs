//! Owners' exact tracks, to and from the other peers.
//!
//! A *share* is one second of all that a peer owns: the same records that go in its own file. Only
//! the peer that owned a tank in that second is believed, and only once.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use sim::{Event, EventId, PeerId, TICKS_PER_S, TankId, Tick};

use super::Recorder;
use crate::format::{Field, Item, Read, Record, Track, second_of};

/// An honest track with a camera that never rests is under half of this.
const MOST_TRACK_BYTES: usize = 8 << 10;
const MOST_EVENTS_PER_TRACK: usize = 120;
/// Shares from peers whose clocks are ahead wait for their second, up to this many bytes.
const MOST_EARLY_BYTES: usize = 4 << 20;
const MOST_EARLY_S: f32 = 5.0;

#[derive(Debug, Default)]
pub(super) struct Sharing {
    own_events: Vec<Event>,
    /// Each with whether it is the last.
    outgoing: VecDeque<(Vec<u8>, bool)>,
    /// The tracks that have not come, by second, each with its owner then.
    wanted: BTreeMap<(Tick, TankId), PeerId>,
    early: Vec<(PeerId, Vec<u8>)>,
    early_bytes: usize,
    /// The events of the latest shares, which the world may yet hear a rougher copy of.
    brought: BTreeSet<(Tick, EventId)>,
}

impl Sharing {
    pub(super) fn note_own(&mut self, event: &Event) {
        self.own_events.push(event.clone());
    }

    pub(super) fn has_brought(&self, event: &Event) -> bool {
        self.brought.contains(&(event.tick, event.id))
    }

    pub(super) fn awaits(&self, second: Tick) -> bool {
        self.wanted.range((second, TankId(0))..=(second, TankId(u32::MAX))).next().is_some()
    }

    pub(super) fn close(&mut self) {
        self.outgoing.push_back((Vec::new(), true));
    }
}

impl Recorder {
    /// What to send to every other peer, and whether it is the last of this recording.
    pub fn poll_share(&mut self) -> Option<(Vec<u8>, bool)> {
        self.sharing.outgoing.pop_front()
    }

    /// Whether any tank's track is still an estimate.
    pub fn lacks_tracks(&self) -> bool {
        !self.sharing.wanted.is_empty()
    }

    /// Tells a share from one of the match before or after, in which a tank's id is another's.
    fn tag(&self) -> u32 {
        (self.heading.match_id.wrapping_add(self.heading.round.into()) % 128) as u32
    }

    /// `tracks` are those of a second that has just closed, each with whether it reaches the end.
    pub(super) fn share(&mut self, second: Tick, tracks: &[(Track, bool)], me: PeerId) {
        let seats = self.standing.seats.iter();
        let others = seats.filter(|(_, seat)| seat.is_present && seat.entrant.owner != me);
        self.sharing
            .wanted
            .extend(others.map(|(&tank, seat)| ((second, tank), seat.entrant.owner)));
        self.sharing.brought.retain(|&(tick, _)| second.seconds_since(tick) < sim::EVENT_MEMORY_S);

        let own = tracks.iter().filter(|(track, is_whole)| track.is_exact && *is_whole);
        let own = own.map(|(track, _)| Record { tick: second, item: Item::Track(track.clone()) });
        let mut records = Vec::from_iter(own);
        let events = self.sharing.own_events.extract_if(.., |it| it.tick < second + TICKS_PER_S);
        records.extend(events.map(Record::from));
        if !records.is_empty() || self.has_ended() {
            let mut share = Vec::new();
            self.tag().put(&mut share);
            second.put(&mut share);
            share.extend(Record::encode_all(&records, second));
            self.sharing.outgoing.push_back((share, self.has_ended()));
        }
    }

    pub(super) fn hear_the_early(&mut self) {
        self.sharing.early_bytes = 0;
        for (from, share) in std::mem::take(&mut self.sharing.early) {
            self.hear_share(from, &share);
        }
    }

    /// Takes from another peer's share whatever is wanted of that peer, and ignores the rest.
    pub fn hear_share(&mut self, from: PeerId, share: &[u8]) {
        let mut body = share;
        let (tag, second): (Read<u32>, Read<Tick>) =
            (Field::take(&mut body), Field::take(&mut body));
        let (true, Ok(second)) = (tag == Ok(self.tag()), second) else { return };
        if second >= self.second {
            let bytes = self.sharing.early_bytes + share.len() + size_of::<(PeerId, Vec<u8>)>();
            let has_room = bytes <= MOST_EARLY_BYTES;
            if has_room && !self.has_ended() && second <= self.second.after(MOST_EARLY_S) {
                self.sharing.early.push((from, share.to_vec()));
                self.sharing.early_bytes = bytes;
            }
            return;
        }
        let mut events_left = BTreeMap::new();
        for record in Record::decode_all(body, second).filter(|it| second_of(it.tick) == second) {
            if let Item::Track(track) = record.item {
                let tank = track.tank;
                if self.take_track(from, second, track) {
                    events_left.insert(tank, MOST_EVENTS_PER_TRACK);
                }
            } else if let Some(event) = record.event().filter(|event| event.id.peer == from)
                && let Some(left @ 1..) =
                    event.what.author().and_then(|it| events_left.get_mut(&it))
            {
                *left -= 1;
                self.take_event(&event);
            }
        }
    }

    fn take_track(&mut self, from: PeerId, second: Tick, track: Track) -> bool {
        let is_fit = self.sharing.wanted.get(&(second, track.tank)) == Some(&from)
            && track.is_exact
            && track.bits.len() <= MOST_TRACK_BYTES
            && track.motion(second).is_ok();
        if is_fit {
            self.sharing.wanted.remove(&(second, track.tank));
            self.pending.retain(|record| {
                !matches!(&record.item, Item::Track(it) if (record.tick, it.tank) == (second, track.tank))
            });
            self.pending.push(Record { tick: second, item: Item::Track(track) });
        }
        is_fit
    }

    fn take_event(&mut self, event: &Event) {
        self.pending.retain(|record| {
            !matches!(record.item, Item::Event { id, .. } | Item::Mark { id, .. } if id == event.id)
        });
        self.sharing.brought.insert((event.tick, event.id));
        self.record_event(event);
    }
}
