//! Other peers' tanks, kept moving between the reports of their owners.
//!
//! With frequent reports a replica *follows*: the driving model carries the last one to the present,
//! and each correction is blended out. With only guidance it is *guided*: it drives itself to where
//! its owner says that it will be. When frequent reports resume it drives on until it is close, and
//! then follows again. Only a new life puts it somewhere else at once.

mod forecast;
mod guided;
mod plausible;
mod reckoning;
mod turret;

use std::collections::BTreeMap;

pub(crate) use forecast::forecast;
use glam::Vec2;

use self::{guided::Guided, plausible::Record, reckoning::Reckoning, turret::Turret};
use crate::{
    Body, Event, Fact, Guidance, Motion, Refusal, Report, TankId, TankState, Tick, Vitals, What,
    World,
    bots::Surroundings,
    crowd::Crowd,
    geometry::wrap_angle,
    peer::{Shells, Voice},
};

/// ε: a guided replica that comes this close to the updates starts to follow them.
const CLOSE_M: f32 = 1.0;
const CLOSE_RAD: f32 = 0.4;
/// A correction larger than this would be seen as a slide, so it is driven instead. It is less than
/// any hull's width, so a blend cannot pass through a wall either.
const MOST_BLENDED_M: f32 = 2.5;
/// The share of a correction that is left after each tick: half of it goes in 50 ms.
const BLEND: f32 = 0.79;
/// A step of the least cannot be seen, so the last of a correction need not linger.
const BLEND_M_PER_TICK: (f32, f32) = (0.01, 0.25);
/// With no update for this long, a tank is out of focus.
const OUT_OF_FOCUS_S: f32 = 0.35;

/// What a peer does about the tanks that it does not own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Replication {
    #[default]
    Guided,
    /// Dead reckoning alone, however rare the updates: what focus sets are measured against.
    Reckoned,
}

#[derive(Debug, Default)]
pub(crate) struct Replicas {
    pub replication: Replication,
    /// If set, only these are kept moving, and the rest jump from one report to the next.
    pub only: Option<Vec<TankId>>,
    all: BTreeMap<TankId, Replica>,
}

#[derive(Debug)]
struct Replica {
    epoch: u32,
    latest: Motion,
    /// When it was heard, which is later than it was said.
    heard_at: Tick,
    guidance: Option<Guidance>,
    /// `None` while there is only guidance to go by.
    reckoning: Option<Reckoning>,
    way: Way,
    turret: Turret,
    record: Record,
}

#[derive(Debug)]
enum Way {
    /// What is left of the corrections, to add to the reckoning.
    Following {
        offset: Vec2,
        yaw_offset: f32,
    },
    Guided(Guided),
}

impl Replicas {
    /// Forgets the tanks that have left, and those that this peer now owns.
    pub(crate) fn follow_roster(&mut self, voice: &Voice) {
        let ledger = voice.world.ledger();
        self.all.retain(|&tank, replica| {
            ledger.seat(tank).is_some_and(|seat| seat.present && seat.epoch == replica.epoch)
        });
    }

    pub(crate) fn has(&self, tank: TankId) -> bool {
        self.all.contains_key(&tank)
    }

    pub(crate) fn is_following(&self, tank: TankId) -> bool {
        self.all.get(&tank).is_some_and(|replica| matches!(replica.way, Way::Following { .. }))
    }

    /// How far from its replica a tank could be by now, going by its last report.
    pub(crate) fn doubt_m(&self, tank: TankId, world: &World) -> f32 {
        let Some((shown, Replica { latest, .. })) = world.tank(tank).zip(self.all.get(&tank))
        else {
            return 0.0;
        };
        let age_s = world.now().seconds_since(latest.tick).max(0.0);
        // In that time it could have died, and come back somewhere else.
        if age_s >= world.specs().modes.respawn_s {
            return f32::INFINITY;
        }
        shown.at().distance(latest.at)
            + plausible::top_speed_m_s(&shown.state.vitals(), world) * age_s
    }

    /// The caller has checked who sent it.
    pub(crate) fn hear(
        &mut self,
        report: &Report,
        world: &mut World,
        crowd: &Crowd,
    ) -> Result<(), Refusal> {
        let Report { tank, motion, vitals, guidance } = *report;
        let epoch = world.ledger().seat(tank).filter(|seat| seat.present).map(|seat| seat.epoch);
        let epoch = epoch.ok_or(Refusal::Outdated)?;
        let shown = world.tank(tank).map(|tank| tank.state);
        let vitals = vitals.or(shown.map(|shown| shown.vitals()));
        let vitals = vitals.filter(|vitals| vitals.life % Motion::LIVES == motion.life);
        let vitals = vitals.ok_or(Refusal::Outdated)?;
        plausible::check_alone(&motion, &vitals, world)?;

        let known = self.all.get_mut(&tank).filter(|replica| replica.epoch == epoch);
        let is_new_life = shown.is_none_or(|shown| shown.life != vitals.life);
        if let (Some(replica), Some(shown)) = (known, &shown) {
            replica.record.check(&replica.latest, shown, &motion, &vitals, world)?;
        } else {
            self.all.insert(tank, Replica::new(epoch, motion, world.now()));
        }
        let Some(replica) = self.all.get_mut(&tank) else { return Err(Refusal::Outdated) };

        let is_kept_moving = self.only.as_ref().is_none_or(|only| only.contains(&tank));
        let mut state = match shown {
            Some(shown) if !is_new_life && is_kept_moving => {
                let fired = shown.timers.fired.max(vitals.timers.fired);
                let mut state = shown.with_vitals(vitals);
                // A shot for show has its recoil too.
                state.timers.fired = fired;
                state
            }
            _ => placed(tank, &motion, vitals),
        };
        let is_in_focus = replica.reckoning.is_some()
            && world.now().seconds_since(replica.heard_at) < OUT_OF_FOCUS_S;
        let is_update =
            guidance.is_none() || is_in_focus || self.replication == Replication::Reckoned;
        if guidance.is_none() {
            replica.heard_at = world.now();
        }
        (replica.latest, replica.guidance) = (motion, guidance);
        replica.reckoning = (is_update && is_kept_moving && state.is_alive())
            .then(|| Reckoning::to_the_present(&motion, &state, world, crowd));
        if is_new_life {
            replica.way = Way::Guided(Guided::default());
        }
        replica.choose_way(&state.body, self.replication);
        state.drive = motion.drive;
        show(state, epoch, world);
        Ok(())
    }

    /// Refuses what the tank could not have done so soon.
    pub(crate) fn hear_event(
        &mut self,
        tank: TankId,
        event: &Event,
        world: &mut World,
    ) -> Result<(), Refusal> {
        if world.remembers(event.id) {
            return Ok(());
        }
        let replica = self.all.get_mut(&tank).ok_or(Refusal::Outdated)?;
        replica.record.check_event(tank, &replica.latest, event, world)?;
        if let What::Fired { .. } = event.what {
            replica.turret.note_shot(event.tick);
        }
        world.apply(&Fact::Event(event.clone()));
        Ok(())
    }

    pub(crate) fn step(
        &mut self,
        voice: &mut Voice,
        surroundings: &mut Surroundings,
        shells: &mut Shells,
    ) {
        let replication = self.replication;
        let mut step = |tank: TankId, replica: &mut Replica| {
            if let Some(mut state) = voice.world.tank(tank).map(|tank| tank.state) {
                replica.drive(&mut state, replication, &voice.world, surroundings);
                if state.is_alive() {
                    replica.turret.step(
                        &mut state,
                        &replica.latest,
                        replica.guidance,
                        voice,
                        shells,
                    );
                }
                show(state, replica.epoch, &mut voice.world);
            }
        };
        match &self.only {
            None => self.all.iter_mut().for_each(|(&tank, replica)| step(tank, replica)),
            Some(only) => {
                for &tank in only {
                    self.all.get_mut(&tank).into_iter().for_each(|replica| step(tank, replica));
                }
            }
        }
    }
}

impl Replica {
    fn new(epoch: u32, latest: Motion, now: Tick) -> Self {
        Self {
            epoch,
            latest,
            heard_at: now,
            guidance: None,
            reckoning: None,
            way: Way::Guided(Guided::default()),
            turret: Turret::default(),
            record: Record::default(),
        }
    }

    fn choose_way(&mut self, shown: &Body, replication: Replication) {
        let gap = self.reckoning.as_ref().map(|reckoning| {
            (shown.at - reckoning.body.at, wrap_angle(shown.yaw - reckoning.body.yaw))
        });
        let is_following = matches!(self.way, Way::Following { .. });
        match gap {
            Some((offset, yaw_offset))
                if replication == Replication::Reckoned
                    || is_following && offset.length() < MOST_BLENDED_M
                    || offset.length() < CLOSE_M && yaw_offset.abs() < CLOSE_RAD =>
            {
                self.way = Way::Following { offset, yaw_offset };
            }
            _ if is_following => self.way = Way::Guided(Guided::default()),
            _ => {}
        }
    }

    fn drive(
        &mut self,
        state: &mut TankState,
        replication: Replication,
        world: &World,
        surroundings: &mut Surroundings,
    ) {
        let is_stale = world.now().seconds_since(self.heard_at) > OUT_OF_FOCUS_S;
        if is_stale && self.guidance.is_some() && self.reckoning.take().is_some() {
            self.choose_way(&state.body, replication);
        }
        let yaw_before = state.body.yaw;
        if let Some(reckoning) = &mut self.reckoning {
            reckoning.carry(&self.latest, state, world, surroundings.crowd);
        }
        match (&mut self.way, &self.reckoning) {
            (Way::Following { offset, yaw_offset }, Some(reckoning)) => {
                let (least_m, most_m) = match replication {
                    Replication::Guided => BLEND_M_PER_TICK,
                    Replication::Reckoned => (BLEND_M_PER_TICK.0, f32::MAX),
                };
                let step_m = (offset.length() * (1.0 - BLEND)).clamp(least_m, most_m);
                *offset = offset.move_towards(Vec2::ZERO, step_m);
                *yaw_offset *= BLEND;
                let Body { at, yaw, .. } = reckoning.body;
                state.body =
                    Body { at: at + *offset, yaw: wrap_angle(yaw + *yaw_offset), ..reckoning.body };
            }
            (Way::Guided(guided), reckoning) => {
                let mark = match reckoning {
                    Some(reckoning) => guided::Mark::of(&reckoning.body),
                    None => {
                        guided::Mark::predicted(&self.latest, self.guidance, state, world.now())
                    }
                };
                guided.drive(state, mark, world, surroundings);
                self.choose_way(&state.body, replication);
            }
            (Way::Following { .. }, None) => {}
        }
        if state.is_alive() {
            state.turret_yaw = wrap_angle(state.turret_yaw - (state.body.yaw - yaw_before));
        }
    }
}

pub(crate) fn place(report: &Report, world: &mut World) {
    if let (Some(vitals), Some(seat)) = (report.vitals, world.ledger().seat(report.tank))
        && plausible::check_alone(&report.motion, &vitals, world).is_ok()
    {
        show(placed(report.tank, &report.motion, vitals), seat.epoch, world);
    }
}

fn placed(id: TankId, motion: &Motion, vitals: Vitals) -> TankState {
    let Vitals { round, life, class, health, timers, last_pickup } = vitals;
    let Motion { tick, at, yaw, speed_m_s, turn_rad_s, drive, turret_yaw, gun_pitch, .. } = *motion;
    TankState {
        id,
        epoch: 0,
        revision: 0,
        tick,
        round,
        life,
        class,
        health,
        body: Body { at, yaw, speed_m_s, turn_rad_s, ..Body::default() },
        drive,
        turret_yaw,
        gun_pitch,
        spread_deg: 0.0,
        timers,
        last_pickup,
    }
}

/// A replica's state is a fact like any other, but for this peer's world alone.
fn show(state: TankState, epoch: u32, world: &mut World) {
    let revision = world.tank(state.id).map_or(0, |tank| tank.state.revision) + 1;
    world.apply(&Fact::State(TankState { epoch, revision, tick: world.now(), ..state }));
}
