//! The coordinator's part in who drives what: the line-up, latecomers, and each peer's share of bots.

use std::time::Duration;

use sim::{Order, Phase, Pilot, Seat, Skin, TankId, Team};

use super::Node;
use crate::{
    Member, Role,
    lineup::{entrant, least_burdened},
    roster::Entry,
};

/// The rules would open another round in the same world. This is just ahead of them.
const NEXT_MATCH_EARLY_S: f32 = 0.5;
/// Or one idle player could hold a host that has nobody at it for ever.
const WAITS_FOR_THE_UNREADY: Duration = Duration::from_secs(60);

impl Node {
    pub(super) fn order(&mut self, order: Order) {
        // An order about a tank that has gone changes nothing.
        self.with_game(|game, mail| game.peer.order(order).map(|()| game.pass_on(mail)));
    }

    pub(super) fn begin_if_due(&mut self) {
        let is_anyone_ready =
            self.game.is_none() && self.roster.players().any(|it| it.choice.is_ready);
        self.readied_at = is_anyone_ready.then(|| self.readied_at.unwrap_or(self.post.now));
        let is_due =
            match (&self.game, self.roster.setup.wait_for.filter(|_| self.roster.games == 0)) {
                (Some(game), _) => matches!(game.world().ledger().phase,
                Phase::Results { until, .. } if self.tick().after(NEXT_MATCH_EARLY_S) >= until),
                (None, Some(count)) => {
                    self.roster.players().filter(|it| it.is_linked).count() >= count as usize
                }
                (None, None) => self.is_lobby_ready(),
            };
        if is_due {
            self.begin();
        }
    }

    /// A coordinator with a person at it is never ready, and starts the match by hand.
    fn is_lobby_ready(&self) -> bool {
        let has_waited =
            self.readied_at.is_some_and(|at| self.post.now >= at + WAITS_FOR_THE_UNREADY);
        self.applicant.choice.is_ready
            && self.readied_at.is_some()
            && (has_waited || self.roster.players().all(|it| it.is_linked && it.choice.is_ready))
    }

    /// Opens a new world, and seats everyone in it.
    pub(super) fn begin(&mut self) {
        if self.next_stage.is_some() {
            self.go_to_the_lobby();
        }
        let Some((_, stage)) = &self.stage else { return };
        let (setup, players) = (&self.roster.setup, self.roster.players().count() as u32);
        let bots = setup.bots_beside(players, &stage.arena);
        self.append(Entry::Began { rules: setup.rules(players + bots, self.roster.games), bots });
        self.order(Order::OpenRound);
    }

    fn seats(&self) -> impl Iterator<Item = &Seat> + Clone {
        self.game.iter().flat_map(|game| game.world().ledger().seats()).filter(|seat| seat.present)
    }

    /// By name, since one who comes back during the results is not handed its seat, and still has it.
    pub(super) fn tank_of(&self, member: &Member) -> Option<TankId> {
        self.seats().find(|seat| *seat.entrant.name == member.name).map(|seat| seat.id)
    }

    /// The players' tanks that do not wear what the roster says, each with what it should.
    pub(super) fn changes_of_skin(&self) -> Vec<(TankId, Option<Skin>)> {
        let driven = self.seats().filter(|seat| seat.entrant.pilot == Pilot::Player);
        let changes = driven.filter_map(|seat| {
            let skin = self.roster.member(seat.entrant.owner)?.skin;
            (skin != seat.skin).then_some((seat.id, skin))
        });
        changes.collect()
    }

    pub(super) fn dress_tanks(&mut self) {
        for (tank, skin) in self.changes_of_skin() {
            self.order(Order::Dress { tank, skin });
        }
    }

    /// The seats then stay as the whistle left them, so that a late arrival reads the same results.
    fn is_showing_results(&self) -> bool {
        self.game.iter().any(|game| matches!(game.world().ledger().phase, Phase::Results { .. }))
    }

    /// Gives the tanks of those who are no longer members to bots at other peers.
    pub(super) fn deal_out_orphans(&mut self) {
        if self.is_showing_results() {
            return;
        }
        let orphans = self.seats().filter(|seat| self.roster.member(seat.entrant.owner).is_none());
        for (tank, pilot) in Vec::from_iter(orphans.map(|seat| (seat.id, seat.entrant.pilot))) {
            let pilot =
                if pilot == Pilot::Player { Pilot::Bot(self.roster.setup.skill) } else { pilot };
            let is_well = |peer| peer == self.me || self.post.heard().any(|heard| heard == peer);
            let owner =
                least_burdened(&self.roster, self.seats().map(|seat| seat.entrant.owner), is_well);
            self.order(Order::HandOver { tank, owner, pilot });
        }
    }

    /// `minded` is the tank that it left to a bot.
    pub(super) fn seat_latecomer(&mut self, member: &Member, minded: Option<TankId>) {
        let Some(world) =
            self.game.as_ref().map(|game| game.world()).filter(|_| member.role == Role::Player)
        else {
            return;
        };
        if self.is_showing_results() {
            return;
        }
        if let Some(tank) = minded {
            return self.order(Order::HandOver { tank, owner: member.id, pilot: Pilot::Player });
        }
        let is_minded =
            |seat: &Seat| self.roster.absentees.iter().any(|it| it.tank == Some(seat.id));
        let is_full = self.seats().count() >= self.roster.setup.seats as usize;
        let players_in = |team: Option<Team>| {
            self.seats()
                .filter(|seat| seat.entrant.team == team && seat.entrant.pilot == Pilot::Player)
                .count()
        };
        let bots = self.seats().filter(|seat| {
            let is_of_the_team =
                member.choice.team.zip(seat.entrant.team).is_none_or(|(a, b)| a == b);
            seat.entrant.pilot != Pilot::Player && (is_full || is_of_the_team && !is_minded(seat))
        });
        // The bot that will be missed least, on the team with fewer players.
        let replaced = bots.min_by_key(|seat| {
            let is_busy = (world.carries_flag(seat.id), world.living(seat.id).is_some());
            (is_minded(seat), players_in(seat.entrant.team), is_busy)
        });
        let replaced = replaced.map(|seat| (seat.id, seat.entrant.team));
        if let Some((tank, _)) = replaced {
            self.order(Order::Unseat(tank));
        }
        self.order(Order::Seat(entrant(
            member,
            replaced.map_or(member.choice.team, |(_, team)| team),
        )));
    }
}
