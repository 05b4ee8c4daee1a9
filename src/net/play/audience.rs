//! What an owner knows of those who listen to its tanks, and what it has told each of them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use sim::{
    Event, Guidance, Ledger, Motion, Peer, PeerId, Report, Seat, TankId, Tick, Vitals, What,
};

use crate::wire::{Interests, Leaf, MOST_EVENTS, MOST_SEEN, Section};

/// A change of vitals is in this many sections in a row, since any one may be lost.
const VITALS_REPEATS: u8 = 3;
const EVENTS_KEPT_S: f32 = 3.0;
/// A shot that is heard of later than this is over.
const SHELL_NEWS_S: f32 = 0.5;
const FORECAST_HOLDS_FOR_TICKS: u32 = 3;
const AVOIDS_A_HELPER_FOR_S: f32 = 4.0;

/// How one listener hears of one tank.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Feed {
    /// A prediction to drive toward, 0.8 to 2 times a second.
    #[default]
    Guidance,
    /// 20 updates a second, straight from the owner.
    Focus,
    /// Updates that a member of the focus set passes on.
    Relayed {
        /// The helper.
        by: PeerId,
        /// 10 a second, where a keen watcher has 20.
        is_half_rate: bool,
    },
}

/// One of this peer's tanks.
#[derive(Debug)]
pub(super) struct Own {
    pub tank: TankId,
    vitals: Option<Vitals>,
    /// Counts changes of `vitals`.
    version: u32,
    /// The latest of `announced` in all.
    events: VecDeque<Event>,
    announced: u32,
    forecast: Option<(Tick, Guidance)>,
}

/// One tank, as told to one listener.
#[derive(Debug, Clone, Default)]
pub(super) struct Stream {
    pub level: u8,
    pub feed: Feed,
    /// Whom this listener passes the updates on to.
    pub leaves: Vec<Leaf>,
    /// A helper that failed this listener, and until when it is passed over.
    pub avoided: Option<(PeerId, Tick)>,
    /// Until then the listener is being shot at, and sees the real shells.
    pub involved_until: Tick,
    version: u32,
    vitals_left: u8,
    /// How many events had been announced at the last section but one, and at the last. Each goes twice.
    told: [u32; 2],
}

#[derive(Debug, Default)]
pub(super) struct Listener {
    /// Parallel to the owner's tanks.
    pub streams: Vec<Stream>,
    pub offer: u32,
    pub offered_at: Option<Tick>,
    /// Its own, and by team whether one of them is there.
    pub tanks: Vec<TankId>,
    pub is_on: [bool; 2],
    pub update_at: Tick,
    /// When it is next told everything.
    pub round_at: Tick,
    pub is_round_due: bool,
}

impl Listener {
    pub(super) fn is_in_focus(&self) -> bool {
        self.streams.iter().any(|stream| stream.feed == Feed::Focus)
    }
}

#[derive(Debug, Default)]
pub(super) struct Audience {
    /// In order of tank.
    pub owned: Vec<Own>,
    pub listeners: BTreeMap<PeerId, Listener>,
    /// Each listener once, by its `round_at`.
    rounds: BTreeSet<(Tick, PeerId)>,
}

impl Audience {
    pub(super) fn position(&self, tank: TankId) -> Option<usize> {
        self.owned.binary_search_by_key(&tank, |own| own.tank).ok()
    }

    pub(super) fn add_listener(&mut self, peer: PeerId, first_round_at: Tick) {
        self.remove_listener(peer);
        let streams = vec![Stream::default(); self.owned.len()];
        self.listeners
            .insert(peer, Listener { streams, round_at: first_round_at, ..Listener::default() });
        self.rounds.insert((first_round_at, peer));
    }

    pub(super) fn remove_listener(&mut self, peer: PeerId) {
        if let Some(listener) = self.listeners.remove(&peer) {
            self.rounds.remove(&(listener.round_at, peer));
        }
    }

    /// Sees who owns what.
    pub(super) fn follow_seats(&mut self, me: PeerId, ledger: &Ledger) {
        for listener in self.listeners.values_mut() {
            (listener.tanks, listener.is_on) = (Vec::new(), [false; 2]);
        }
        let mut own = Vec::new();
        for Seat { id, entrant, .. } in ledger.seats().iter().filter(|seat| seat.present) {
            if let Some(listener) = self.listeners.get_mut(&entrant.owner) {
                listener.tanks.push(*id);
                entrant.team.into_iter().for_each(|team| listener.is_on[team as usize] = true);
            } else if entrant.owner == me {
                own.push(*id);
            }
        }
        self.set_tanks(&own);
    }

    fn set_tanks(&mut self, tanks: &[TankId]) {
        let places = Vec::from_iter(tanks.iter().map(|&tank| self.position(tank)));
        for listener in self.listeners.values_mut() {
            let mut old = std::mem::take(&mut listener.streams);
            let kept = |place: &Option<usize>| place.map(|at| std::mem::take(&mut old[at]));
            listener.streams = places.iter().map(kept).map(Option::unwrap_or_default).collect();
        }
        self.owned.retain(|own| tanks.contains(&own.tank));
        let new = tanks.iter().zip(places).filter(|(_, place)| place.is_none());
        self.owned.extend(new.map(|(&tank, _)| Own {
            tank,
            vitals: None,
            version: 0,
            events: VecDeque::new(),
            announced: 0,
            forecast: None,
        }));
        self.owned.sort_by_key(|own| own.tank);
    }

    pub(super) fn disband_focus_sets(&mut self) {
        for stream in self.listeners.values_mut().flat_map(|listener| &mut listener.streams) {
            (stream.feed, stream.leaves) = (Feed::Guidance, Vec::new());
        }
    }

    pub(super) fn hear_interests(&mut self, from: PeerId, interests: &Interests, now: Tick) {
        let Some(listener) = self.listeners.get_mut(&from) else { return };
        (listener.offer, listener.offered_at) = (interests.offer, Some(now));
        let mut failing = Vec::new();
        for (own, stream) in self.owned.iter().zip(&mut listener.streams) {
            let interest = interests.tanks.iter().find(|interest| interest.tank == own.tank);
            stream.level = interest.map_or(0, |interest| interest.level);
            if let (Some(true), Feed::Relayed { by, .. }) =
                (interest.map(|it| it.is_starved), stream.feed)
            {
                stream.avoided = Some((by, now.after(AVOIDS_A_HELPER_FOR_S)));
                failing.push(by);
            }
        }
        // It may have crashed. If it has not, it soon offers again.
        for helper in failing {
            self.listeners.entry(helper).and_modify(|helper| helper.offered_at = None);
        }
    }

    pub(super) fn set_round(&mut self, peer: PeerId, at: Tick) {
        if let Some(listener) = self.listeners.get_mut(&peer) {
            self.rounds.remove(&(std::mem::replace(&mut listener.round_at, at), peer));
            self.rounds.insert((at, peer));
        }
    }

    /// Brings a listener's round forward.
    pub(super) fn hurry(&mut self, peer: PeerId, now: Tick) {
        if self.listeners.get(&peer).is_some_and(|listener| listener.round_at > now) {
            self.set_round(peer, now);
        }
    }

    pub(super) fn next_round(&self) -> Option<(Tick, PeerId)> {
        self.rounds.first().copied()
    }
}

/// How much a section says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Telling {
    /// Vitals whether or not they have changed.
    pub is_full: bool,
    pub has_guidance: bool,
    pub has_shells: bool,
    /// What the tank sees, and its pings.
    pub has_team_secrets: bool,
}

impl Own {
    pub(super) fn note_event(&mut self, event: Event) {
        while self
            .events
            .pop_front_if(|old| event.tick.seconds_since(old.tick) > EVENTS_KEPT_S)
            .is_some()
        {}
        self.events.push_back(event);
        self.announced += 1;
    }

    pub(super) fn forecast(&mut self, peer: &Peer) -> Option<Guidance> {
        let now = peer.world().now();
        if self.forecast.is_none_or(|(made, _)| now >= made + FORECAST_HOLDS_FOR_TICKS) {
            self.forecast = peer.guidance(self.tank).map(|guidance| (now, guidance));
        }
        self.forecast.map(|(_, guidance)| guidance)
    }

    /// Nothing, if it has not spawned yet or is a wreck about which all has been said.
    pub(super) fn tell(
        &mut self,
        stream: &mut Stream,
        telling: Telling,
        peer: &Peer,
    ) -> Option<Section> {
        let (world, tank) = (peer.world(), self.tank);
        let known = world.tank(tank)?;
        let (state, now) = (&known.state, world.now());
        if self.vitals.replace(state.vitals()) != self.vitals {
            (self.version, self.forecast) = (self.version + 1, None);
        }
        if std::mem::replace(&mut stream.version, self.version) != self.version {
            stream.vitals_left = VITALS_REPEATS;
        }
        let has_vitals = telling.is_full || stream.vitals_left > 0;
        stream.vitals_left = stream.vitals_left.saturating_sub(1);

        let fresh = ((self.announced - stream.told[0]) as usize).min(self.events.len());
        stream.told = [stream.told[1], self.announced];
        let is_news = |event: &&Event| {
            let age_s = now.seconds_since(event.tick);
            match event.what {
                What::Fired { .. } | What::Ricocheted { .. } | What::Landed { .. } => {
                    telling.has_shells && age_s < SHELL_NEWS_S
                }
                What::Pinged { .. } => telling.has_team_secrets && age_s < EVENTS_KEPT_S,
                _ => age_s < EVENTS_KEPT_S,
            }
        };
        let news = self.events.range(self.events.len() - fresh..).filter(is_news);
        let mut events = Vec::from_iter(news.rev().take(MOST_EVENTS).cloned());
        events.reverse();
        if !state.is_alive() && !has_vitals && events.is_empty() {
            return None;
        }

        let report = Report {
            tank,
            motion: Motion { tick: now, ..state.motion() },
            vitals: self.vitals.filter(|_| has_vitals),
            guidance: if telling.has_guidance { self.forecast(peer) } else { None },
        };
        let seen = &known.sight().seen;
        let tells_sight =
            telling.is_full && telling.has_team_secrets && state.is_alive() && !seen.is_empty();
        Some(Section {
            events,
            seen: tells_sight.then(|| seen.iter().copied().take(MOST_SEEN).collect()),
            helper: match stream.feed {
                Feed::Relayed { by, .. } => Some(by),
                _ => None,
            },
            leaves: stream.leaves.clone(),
            ..Section::new(report, world.ledger().seat(tank)?.epoch)
        })
    }
}
