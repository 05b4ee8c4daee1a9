//! Each tick's datagrams: at most one for each listener, and only while the limiter has credit.

use sim::{PeerId, Report, TICKS_PER_S, Tick};

use super::{
    Feed, Game, Mail, Sharing, attention::KEEN, audience::Telling, focus::UPDATE_EVERY_TICKS,
};
use crate::wire::{Datagram, Interest, Interests, Section};

/// Updates go first, and may run the limiter this far into debt.
const UPDATES_MAY_OWE_S: f32 = 0.012;
/// A round that is this late goes ahead of updates, or the listener would think this peer gone.
pub(super) const OVERDUE_TICKS: u32 = 24;
const OVERDUE_MAY_OWE_S: f32 = 0.025;
/// How often an owner is reminded that its tank is wanted, while the updates have not come.
const ASKS_EVERY_TICKS: u32 = 24;
const LOOKS_FOR_STARVING_EVERY_TICKS: u32 = 6;
/// Leaves room in a QUIC packet for its headers, an acknowledgement and the interests.
const MOST_SECTION_BYTES: usize = 850;

impl Game {
    pub(crate) fn tell(&mut self, mail: &mut impl Mail) {
        match mail.sharing() {
            Sharing::FocusSets => {
                self.serve_rounds(OVERDUE_TICKS, OVERDUE_MAY_OWE_S, mail);
                self.ask_for_updates(mail);
                self.serve_focus_sets(mail);
                self.serve_rounds(0, 0.0, mail);
            }
            Sharing::EqualRate => self.serve_equally(mail),
        }
    }

    fn serve_focus_sets(&mut self, mail: &mut impl Mail) {
        let now = self.world().now();
        for peer in self.plan.focused.clone() {
            // One that must wait goes in the next tick, which spreads the set over the three.
            if mail.credit_s() > -UPDATES_MAY_OWE_S
                && self.audience.listeners.get(&peer).is_some_and(|it| now >= it.update_at)
            {
                self.send_to(peer, false, mail);
            }
        }
    }

    fn serve_rounds(&mut self, late_ticks: u32, may_owe_s: f32, mail: &mut impl Mail) {
        let now = self.world().now();
        while let Some((due, peer)) = self.audience.next_round()
            && now >= due + late_ticks
            && mail.credit_s() > -may_owe_s
        {
            self.audience.set_round(peer, now + self.plan.round_ticks.max(1));
            let Some(listener) = self.audience.listeners.get_mut(&peer) else { continue };
            let missed_its_ride = std::mem::replace(&mut listener.is_round_due, true);
            if missed_its_ride || !listener.is_in_focus() {
                self.send_to(peer, false, mail);
            }
        }
    }

    fn serve_equally(&mut self, mail: &mut impl Mail) {
        let now = self.world().now();
        while mail.credit_s() > 0.0 {
            let listeners = &self.audience.listeners;
            let later = listeners.range(PeerId(self.last_served.0 + 1)..);
            let next = later.chain(listeners).next().filter(|(_, next)| now >= next.update_at);
            let Some((&peer, listener)) = next else { return };
            if now >= listener.round_at {
                self.audience.set_round(peer, now + TICKS_PER_S);
                self.audience.listeners.entry(peer).and_modify(|it| it.is_round_due = true);
            }
            self.last_served = peer;
            self.send_to(peer, false, mail);
        }
    }

    /// Tells an owner at once when its tank is wanted and not being heard.
    fn ask_for_updates(&mut self, mail: &mut impl Mail) {
        let now = self.world().now();
        let mut wanted = Vec::from_iter(self.attention.keenly_watched());
        if now.0.is_multiple_of(LOOKS_FOR_STARVING_EVERY_TICKS) {
            wanted.extend(self.heard.iter().filter(|(_, it)| it.is_starved(now)).map(|it| *it.0));
        }
        for tank in wanted {
            let Some(owner) = self.world().ledger().owner_of(tank) else { continue };
            let is_alive = self.world().living(tank).is_some();
            let heard = self.heard.entry(tank).or_default();
            let is_lacking = !heard.is_flowing(now) || !heard.was_told_keen;
            if is_alive
                && is_lacking
                && now >= heard.asks_at
                && mail.credit_s() > -OVERDUE_MAY_OWE_S
            {
                heard.asks_at = now + ASKS_EVERY_TICKS;
                self.send_to(owner, true, mail);
            }
        }
    }

    fn send_to(&mut self, peer: PeerId, is_asking: bool, mail: &mut impl Mail) {
        let (world, now) = (self.peer.world(), self.world().now());
        let Some(listener) = self.audience.listeners.get_mut(&peer) else { return };
        let is_round = std::mem::take(&mut listener.is_round_due);
        let is_equal_rate = mail.sharing() == Sharing::EqualRate;
        listener.update_at = now + UPDATE_EVERY_TICKS;

        let mut sections = Vec::new();
        for (own, stream) in self.audience.owned.iter_mut().zip(&mut listener.streams) {
            let is_update = is_equal_rate || stream.feed == Feed::Focus;
            let team = world.tank(own.tank).and_then(|tank| tank.side.team());
            let telling = Telling {
                is_full: is_round,
                has_guidance: !is_update,
                has_shells: is_update || now < stream.involved_until,
                has_team_secrets: team
                    .is_some_and(|team| listener.tanks.is_empty() || listener.is_on[team as usize]),
            };
            if is_update || is_round {
                sections.extend(own.tell(stream, telling, &self.peer));
            }
        }
        let interests = (!is_equal_rate && (is_round || is_asking)).then(|| self.interests(peer));
        if is_round || is_asking || !sections.is_empty() {
            self.post(peer, sections, interests, mail);
        }
    }

    fn interests(&mut self, owner: PeerId) -> Interests {
        let now = self.world().now();
        let tanks = self.audience.listeners.get(&owner).into_iter().flat_map(|it| &it.tanks);
        let has_a_flag = tanks.clone().any(|&tank| self.peer.world().carries_flag(tank));
        let interests = tanks.filter_map(|&tank| {
            let (level, heard) = (self.attention.level(tank), self.heard.entry(tank).or_default());
            heard.was_told_keen = level >= KEEN;
            let is_starved = heard.is_starved(now) && self.peer.world().living(tank).is_some();
            (level > 0 || is_starved).then_some(Interest { tank, level, is_starved })
        });
        Interests {
            tanks: interests.collect(),
            offer: self.duties.offer(owner, has_a_flag, self.plan.relay_units),
        }
    }

    pub(super) fn datagram(&self, tick: Tick, sections: Vec<Section>) -> Datagram {
        Datagram { game: self.number % Datagram::GAMES, tick, sections, ..Datagram::default() }
    }

    /// In several datagrams, for an owner of many bots.
    fn post(
        &self,
        to: PeerId,
        mut sections: Vec<Section>,
        mut interests: Option<Interests>,
        mail: &mut impl Mail,
    ) {
        loop {
            let mut bytes = interests.as_ref().map_or(0, |it| 3 * it.tanks.len());
            let fitting = sections.iter().take_while(|section| {
                bytes += section.most_bytes();
                bytes <= MOST_SECTION_BYTES
            });
            let count = fitting.count().max(1).min(sections.len());
            let rest = sections.split_off(count);
            let datagram =
                self.datagram(self.world().now(), std::mem::replace(&mut sections, rest));
            mail.send_datagram(to, Datagram { interests: interests.take(), ..datagram });
            if sections.is_empty() {
                return;
            }
        }
    }

    /// Every tank as this peer sees it, for a newcomer.
    pub(crate) fn overview(&self) -> Datagram {
        let world = self.world();
        let sections = world.tanks().iter().map(|tank| {
            let (motion, vitals) = (tank.state.motion(), Some(tank.state.vitals()));
            Section::new(Report { tank: tank.id(), motion, vitals, guidance: None }, 0)
        });
        self.datagram(world.now(), sections.collect())
    }
}
