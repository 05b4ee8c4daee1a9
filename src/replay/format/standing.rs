//! What changes add up to: all of a match but its tanks' tracks, its events and its marks.

use std::{collections::BTreeMap, sync::Arc};

use content::baked::Blob;
use glam::Vec2;
use sim::{
    Arena, Breakage, Entrant, Fixtures, FlagState, Phase, PointState, Remark, Side, Skin, Tally,
    TankId, Team, World,
};

use super::Change;

const MOST_REMARKS: usize = 50;
/// Those that were left count too.
const MOST_SEATS: usize = 4096;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Standing {
    pub phase: Phase,
    pub team_scores: [u32; 2],
    pub seats: BTreeMap<TankId, Seat>,
    pub own: Option<TankId>,
    pub flags: [FlagState; 2],
    pub points: [PointState; 3],
    pub fixtures: Fixtures,
    pub chat: Arc<[Remark]>,
    pub catalogue: Option<Blob>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Seat {
    pub entrant: Entrant,
    pub is_present: bool,
    pub tally: Tally,
    pub skin: Option<Skin>,
}

impl Standing {
    /// Before any change. With no arena it ignores gates, pads and props.
    pub(crate) fn new(arena: Option<&Arena>) -> Self {
        let bare =
            Fixtures { broken: Arc::default(), gates: Vec::new(), pads_ready_at: Vec::new() };
        Self {
            phase: Phase::Waiting,
            team_scores: [0; 2],
            seats: BTreeMap::new(),
            own: None,
            flags: Default::default(),
            points: Default::default(),
            fixtures: arena.map_or(bare, Fixtures::new),
            chat: Arc::default(),
            catalogue: None,
        }
    }

    pub(crate) fn of(
        world: &World,
        own: Option<TankId>,
        chat: Arc<[Remark]>,
        catalogue: Option<Blob>,
    ) -> Self {
        let ledger = world.ledger();
        let seats = ledger.seats().iter().map(|seat| {
            let (entrant, is_present) = (seat.entrant.clone(), seat.present);
            (seat.id, Seat { entrant, is_present, tally: seat.tally, skin: seat.skin })
        });
        Self {
            phase: ledger.phase,
            team_scores: ledger.team_scores,
            seats: seats.collect(),
            own,
            flags: ledger.flags,
            points: ledger.points,
            fixtures: ledger.fixtures.clone(),
            chat,
            catalogue,
        }
    }

    pub(crate) fn side_of(&self, tank: TankId) -> Option<Side> {
        Some(self.seats.get(&tank)?.entrant.team.map_or(Side::Alone(tank), Side::Team))
    }

    pub(crate) fn is_over(&self) -> bool {
        matches!(self.phase, Phase::Results { .. })
    }

    /// Applying one twice changes nothing, and nor does one about something that is not there.
    pub(crate) fn apply(&mut self, change: &Change) {
        match *change {
            Change::Phase(phase) => self.phase = phase,
            Change::Scores(scores) => self.team_scores = scores,
            Change::Seat { tank, ref entrant, is_present } => {
                let known = self.seats.get(&tank).map(|seat| (seat.tally, seat.skin));
                if known.is_some() || self.seats.len() < MOST_SEATS {
                    let (entrant, (tally, skin)) = (entrant.clone(), known.unwrap_or_default());
                    self.seats.insert(tank, Seat { entrant, is_present, tally, skin });
                }
            }
            Change::SeatForgotten { tank } => drop(self.seats.remove(&tank)),
            Change::Tally { tank, tally } => {
                self.seats.entry(tank).and_modify(|seat| seat.tally = tally);
            }
            Change::Skin { tank, skin } => {
                self.seats.entry(tank).and_modify(|seat| seat.skin = skin);
            }
            Change::Catalogue(catalogue) => self.catalogue = Some(catalogue),
            Change::Own { tank } => self.own = tank,
            Change::Flag { team, state } => self.flags[team as usize] = state,
            Change::Point { point, state } => set(&mut self.points, point, state),
            Change::Gate { gate, state } => set(&mut self.fixtures.gates, gate, state),
            Change::Pad { pad, ready_at } => set(&mut self.fixtures.pads_ready_at, pad, ready_at),
            Change::Prop { prop, broken } => {
                set(Arc::make_mut(&mut self.fixtures.broken).as_mut_slice(), prop, broken)
            }
            Change::Said(ref remark) if !self.chat.contains(remark) => {
                let kept = &self.chat[self.chat.len().saturating_sub(MOST_REMARKS - 1)..];
                self.chat = kept.iter().chain([remark]).cloned().collect();
            }
            Change::Said(_) => {}
        }
    }

    /// What makes `earlier` into this. The phase comes last, so the score is final by the results.
    pub(crate) fn changes_since(&self, earlier: &Self) -> Vec<Change> {
        let forgotten = earlier.seats.keys().filter(|tank| !self.seats.contains_key(tank));
        let mut changes = Vec::from_iter(forgotten.map(|&tank| Change::SeatForgotten { tank }));
        for (&tank, &Seat { ref entrant, is_present, tally, skin }) in &self.seats {
            let before = earlier.seats.get(&tank);
            if before.is_none_or(|it| (&it.entrant, it.is_present) != (entrant, is_present)) {
                changes.push(Change::Seat { tank, entrant: entrant.clone(), is_present });
            }
            if before.map(|it| it.tally).unwrap_or_default() != tally {
                changes.push(Change::Tally { tank, tally });
            }
            if before.and_then(|it| it.skin) != skin {
                changes.push(Change::Skin { tank, skin });
            }
        }
        let (now, before) = (&self.fixtures, &earlier.fixtures);
        let flags = changed(&self.flags, &earlier.flags);
        changes.extend(flags.map(|(team, state)| Change::Flag { team: Team::BOTH[team], state }));
        let points = changed(&self.points, &earlier.points);
        changes.extend(points.map(|(point, state)| Change::Point { point, state }));
        let gates = changed(&now.gates, &before.gates);
        changes.extend(gates.map(|(gate, state)| Change::Gate { gate, state }));
        let pads = changed(&now.pads_ready_at, &before.pads_ready_at);
        changes.extend(pads.map(|(pad, ready_at)| Change::Pad { pad, ready_at }));
        if !Arc::ptr_eq(&now.broken, &before.broken) {
            let props = changed(&now.broken, &before.broken);
            changes.extend(props.map(|(prop, broken)| Change::Prop { prop, broken }));
        }
        if !Arc::ptr_eq(&self.chat, &earlier.chat) {
            let said = self.chat.iter().filter(|remark| !earlier.chat.contains(remark));
            changes.extend(said.cloned().map(Change::Said));
        }
        changes.extend((self.own != earlier.own).then_some(Change::Own { tank: self.own }));
        let catalogue = self.catalogue.filter(|_| self.catalogue != earlier.catalogue);
        changes.extend(catalogue.map(Change::Catalogue));
        let scores = self.team_scores;
        changes.extend((scores != earlier.team_scores).then_some(Change::Scores(scores)));
        changes.extend((self.phase != earlier.phase).then_some(Change::Phase(self.phase)));
        changes
    }

    /// With each direction, which is stored in hundredths, of length 1 again.
    pub(crate) fn shown_props(&self) -> Vec<Option<Breakage>> {
        let righted =
            |it: Breakage| Breakage { falls_toward: it.falls_toward.normalize_or(Vec2::X), ..it };
        self.fixtures.broken.iter().map(|broken| broken.map(righted)).collect()
    }
}

fn changed<'a, T: Copy + PartialEq>(
    now: &'a [T],
    before: &'a [T],
) -> impl Iterator<Item = (usize, T)> {
    let pairs = now.iter().zip(before).enumerate();
    pairs.filter(|(_, (now, before))| now != before).map(|(index, (&now, _))| (index, now))
}

fn set<T>(list: &mut [T], index: usize, value: T) {
    if let Some(slot) = list.get_mut(index) {
        *slot = value;
    }
}
