//! The coordinator's log. Every member keeps the recent part, so that any of them can carry it on.

use std::collections::VecDeque;

use sim::{PeerId, Phase, Ruling, TankId, Tick, World};

use super::{Ending, Node, links::DOOR_PATIENCE, post::Post};
use crate::{
    Dismissal, Game,
    lineup::lineup,
    roster::{Entry, Reign},
    wire::{Batch, Farewell, Garbled, Logged, Message},
};

/// Longer than any member can be out of touch and still be one, as a newcomer is until its welcome
/// has come.
const KEPT_FOR_S: f32 = DOOR_PATIENCE.as_secs_f32() + 10.0;
/// An entry that nobody is waiting for rides on a datagram. Batches are no more frequent than the
/// first, and an entry waits no longer than the second.
const RIDES_AFTER_S: f32 = 0.3;
const WAITS_AT_MOST_S: f32 = 1.6;
const MAY_OWE_S: f32 = 0.02;

#[derive(Debug)]
pub(super) struct Log {
    /// Each with the reign that it belongs to.
    entries: VecDeque<(Logged, Reign)>,
    first: u32,
    /// That of the entry before the first.
    earlier_reign: Reign,
    /// Everyone is sent this much without waiting for a ride.
    pressing: u32,
}

impl Log {
    pub(super) fn starting_at(first: u32, earlier_reign: Reign) -> Self {
        Self { entries: VecDeque::new(), first, earlier_reign, pressing: first }
    }

    pub(super) fn length(&self) -> u32 {
        self.first + self.entries.len() as u32
    }

    /// Whether a log of this length, which ended in this reign, is the start of this one, and all
    /// the rest is still here.
    pub(super) fn continues(&self, length: u32, reign: Reign) -> bool {
        match length.checked_sub(self.first) {
            Some(0) => self.earlier_reign == reign,
            Some(count) => {
                self.entries.get(count as usize - 1).is_some_and(|entry| entry.1 == reign)
            }
            None => false,
        }
    }

    pub(super) fn batch_from(&self, index: u32) -> Vec<u8> {
        let index = index.clamp(self.first, self.length());
        Batch::encode(
            index,
            self.entries.range((index - self.first) as usize..).map(|entry| &entry.0),
        )
    }

    fn push(&mut self, logged: Logged, reign: Reign) {
        let is_old = |old: &mut (Logged, Reign)| logged.tick.seconds_since(old.0.tick) > KEPT_FOR_S;
        while let Some((_, reign)) = self.entries.pop_front_if(is_old) {
            (self.first, self.earlier_reign) = (self.first + 1, reign);
        }
        let can_wait = matches!(
            logged.entry,
            Entry::Ruled(
                Ruling::Scored(_)
                    | Ruling::PointsHeld { .. }
                    | Ruling::PointChanged { .. }
                    | Ruling::PadTaken { .. }
                    | Ruling::GateMoved { .. }
                    | Ruling::PropBroken { .. }
            )
        );
        self.entries.push_back((logged, reign));
        if !can_wait {
            self.pressing = self.length();
        }
    }

    /// Sends a member what it lacks, if its last batch was at least `gap_s` ago. Says whether it did.
    pub(super) fn send(&self, to: PeerId, gap_s: f32, post: &mut Post) -> bool {
        let now = post.now;
        let Some(follower) = post.contacts.get_mut(&to).map(|contact| &mut contact.follower) else {
            return false;
        };
        let Some(sent) = follower.sent.filter(|&sent| sent < self.length()) else { return false };
        let is_due = now.saturating_sub(follower.sent_at).as_secs_f32() >= gap_s;
        if is_due {
            (follower.sent, follower.sent_at) = (Some(self.length()), now);
            post.send(to, &Message::Log(self.batch_from(sent)));
        }
        is_due
    }

    pub(super) fn ride(&self, to: PeerId, post: &mut Post) {
        self.send(to, RIDES_AFTER_S, post);
    }

    fn has_waited_too_long(&self, index: u32, now: Tick) -> bool {
        let entry = index.checked_sub(self.first).and_then(|at| self.entries.get(at as usize));
        entry.is_some_and(|(logged, _)| now.seconds_since(logged.tick) > WAITS_AT_MOST_S)
    }
}

impl Node {
    /// As coordinator.
    pub(super) fn append(&mut self, entry: Entry) {
        let logged = Logged { tick: self.tick(), entry };
        // The coordinator's own entries are sound.
        let _ = self.apply(logged);
    }

    /// Logs what the rules have ruled at this peer, which its own world has applied already.
    pub(super) fn log_rulings(&mut self) {
        while let Some((tick, ruling)) =
            self.game.as_mut().and_then(|game| game.rulings.pop_front())
        {
            self.follow_ruling(&ruling);
            if let Ruling::Scored(score) = ruling
                && let Some(ledger) = self.game.as_ref().map(|game| game.world().ledger())
                && (score.killed || ledger.owner_of(score.victim) == Some(self.me))
            {
                // The shooter is waiting to see it. And a hit on this peer's own tank has no other
                // witness to report it again, should this peer vanish.
                self.awaiting_the_log.extend(ledger.owner_of(score.shooter));
            }
            self.log.push(Logged { tick, entry: Entry::Ruled(ruling) }, self.roster.reign);
        }
    }

    /// Those whom an entry concerns are sent it whatever the limiter says.
    pub(super) fn serve_those_awaiting_the_log(&mut self) {
        while let Some(peer) = self.awaiting_the_log.pop() {
            if self.log.send(peer, 0.0, &mut self.post) {
                self.post.charge_a_packet();
            }
        }
    }

    /// Sends the log to those who should not wait for a ride.
    pub(super) fn spread_log(&mut self) {
        self.serve_those_awaiting_the_log();
        let (log, tick) = (&self.log, self.tick());
        let has_room = self.game.as_ref().is_none_or(Game::is_everyone_in_focus);
        let pressing = if has_room { log.length() } else { log.pressing };
        let is_due = |sent: u32| sent < pressing || log.has_waited_too_long(sent, tick);
        let contacts = self.post.contacts.iter();
        let due = contacts
            .filter_map(|(&peer, it)| Some((it.follower.sent.filter(|&sent| is_due(sent))?, peer)));
        let mut due = Vec::from_iter(due);
        due.sort();
        for (_, peer) in due {
            if self.post.credit_s() > -MAY_OWE_S && log.send(peer, 0.0, &mut self.post) {
                self.post.charge_a_packet();
            }
        }
    }

    /// Entries that this peer has already are passed over.
    pub(super) fn hear_batch(&mut self, bytes: &[u8]) -> Result<(), Garbled> {
        let Batch { first, entries } = Batch::decode(bytes)?;
        let known = self.log.length().checked_sub(first).ok_or(Garbled)?;
        entries.into_iter().skip(known as usize).try_for_each(|logged| {
            if self.roster.has_room_for(&logged.entry) { self.apply(logged) } else { Err(Garbled) }
        })
    }

    fn apply(&mut self, logged: Logged) -> Result<(), Garbled> {
        let Logged { tick, ref entry } = logged;
        self.roster.apply(entry, tick);
        match *entry {
            Entry::Ruled(ref ruling) => {
                let game = self.game.as_mut().filter(|game| ruling.is_sound(game.world().stage()));
                game.ok_or(Garbled)?.peer.handle_ruling(tick, ruling.clone());
                self.follow_ruling(ruling);
            }
            Entry::Joined { ref member, .. } => self.meet(member.id),
            Entry::Dismissed { peer, why, .. } => self.part_from(peer, why),
            Entry::Staged(ref packed) => match self.stages.build(packed) {
                Ok(stage) => self.stage = Some((packed.clone(), stage)),
                Err(error) => self.end(Ending::BadStage(error), Farewell::Leaving),
            },
            Entry::Began { rules, bots } => {
                let (_, stage) = self.stage.clone().ok_or(Garbled)?;
                self.open_game(World::new(stage, rules, self.roster.coordinator()));
                for (tank, entrant) in (0..).map(TankId).zip(lineup(&self.roster, &rules, bots)) {
                    self.presume(tick, Ruling::Seated { tank, entrant });
                }
                for (tank, skin) in self.changes_of_skin() {
                    self.presume(tick, Ruling::Dressed { tank, skin });
                }
            }
            Entry::BackToLobby => {
                self.game = None;
                self.applicant.choice.is_ready = self.applicant.autopilot.is_some();
            }
            Entry::Chose { .. }
            | Entry::Said { .. }
            | Entry::Wore { .. }
            | Entry::Offered { .. }
            | Entry::Crowned(_)
            | Entry::SetUp(_) => {}
        }
        if !matches!(entry, Entry::Ruled(_)) {
            self.revision += 1;
        }
        self.log.push(logged, self.roster.reign);
        Ok(())
    }

    /// Applies a ruling that follows from the roster, and so is never sent.
    fn presume(&mut self, tick: Tick, ruling: Ruling) {
        if let Some(game) = &mut self.game {
            game.peer.handle_ruling(tick, ruling);
        }
    }

    fn follow_ruling(&mut self, ruling: &Ruling) {
        match ruling {
            Ruling::Seated { .. } | Ruling::Unseated { .. } | Ruling::HandedOver { .. } => {
                self.game.iter_mut().for_each(Game::note_change_of_seats);
            }
            Ruling::PhaseChanged(Phase::Results { .. }) => {
                self.note_results(self.log.length() + 1);
            }
            _ => {}
        }
    }

    /// Keeps the world as it stands, before anyone's leaving changes the seats.
    pub(super) fn note_results(&mut self, log_length: u32) {
        self.result = self.game.as_ref().map(|game| game.world().clone());
        self.results_at = log_length;
        self.post.send(self.leader, &Message::Reached { length: log_length });
    }

    fn part_from(&mut self, peer: PeerId, why: Dismissal) {
        let farewell = match why {
            Dismissal::Kicked => Farewell::Kicked,
            Dismissal::Misbehaved | Dismissal::Reported => Farewell::Misbehaved,
            Dismissal::Left | Dismissal::Lost => Farewell::Dropped,
        };
        self.hang_up(peer, farewell);
        self.post.contacts.remove(&peer);
    }
}
