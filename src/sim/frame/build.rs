//! Takes a frame of a world.

use super::{FlagView, Frame, PointView, TankView};
use crate::{Event, Mode, Pilot, Side, Tank, TankId, Team, What, World};

impl World {
    /// With no viewer, every tank counts as spotted.
    pub fn frame(&self, viewer: Option<TankId>) -> Frame {
        let (ledger, arena, mode) = (self.ledger(), self.arena(), self.rules().mode);
        let side_of = |tank: TankId| ledger.seat(tank).map(|seat| seat.side());
        let side = viewer.and_then(side_of);
        let is_for_viewer = |event: &&Event| match event.what {
            What::Pinged { tank } => side.is_none() || side_of(tank) == side,
            _ => true,
        };
        let flag = |team: Team| FlagView {
            team,
            state: ledger.flags[team as usize],
            home: arena.terrain.ground(arena.sites.flags[team as usize]),
            position: arena.terrain.ground(self.flag_at(team)),
        };
        let points = arena.sites.points.iter().zip(ledger.points).filter(|_| mode == Mode::Control);
        Frame {
            time_s: self.now().as_seconds(),
            cut: ledger.round,
            rules: *self.rules(),
            phase: ledger.phase,
            viewer,
            tanks: self.tanks().iter().filter_map(|tank| self.view_of(tank, side)).collect(),
            team_scores: ledger.team_scores,
            flags: Team::BOTH.into_iter().filter(|_| mode == Mode::Ctf).map(flag).collect(),
            points: points
                .map(|(&at, state)| PointView { position: arena.terrain.ground(at), state })
                .collect(),
            fixtures: ledger.fixtures.clone(),
            events: self.events().filter(is_for_viewer).cloned().collect(),
            marks: self.marks().clone(),
            chat: Default::default(),
            is_out_of_touch: false,
        }
    }

    fn view_of(&self, tank: &Tank, viewer: Option<Side>) -> Option<TankView> {
        let (seat, state) = (self.ledger().seat(tank.id())?, &tank.state);
        Some(TankView {
            id: seat.id,
            name: seat.entrant.name.clone(),
            side: tank.side,
            is_bot: seat.entrant.pilot != Pilot::Player,
            skin: seat.skin,
            tally: seat.tally,
            class: state.class,
            life: state.life,
            health: state.health,
            pose: tank.pose,
            lean: state.body.lean,
            speed_m_s: state.body.speed_m_s,
            odometer_m: state.body.odometer_m,
            trail: tank.trail,
            spread_deg: state.spread_deg,
            timers: state.timers,
            is_spotted: viewer.is_none_or(|side| side == tank.side || self.is_spotted(tank, side)),
            last_seen: viewer.and_then(|side| tank.sighting(side)).map(|seen| (seen.tick, seen.at)),
        })
    }
}
