//! Picks the moments out of a match. The parts of a kill come from three owners in any order, so it
//! is told again whenever more is known.

use std::collections::BTreeMap;

use glam::Vec3;
use sim::{Event, EventId, FlagChange, Ruling, TankId, Tick, What, World};

use crate::{
    Change, Moment, MomentKind,
    format::{Record, STRETCH_TICKS, Standing},
};

/// As long as a score may take to be counted.
const SHOTS_KEPT_S: f32 = 60.0;
const ESCAPES_WITH_HEALTH_SHARE: f32 = 0.12;
const ESCAPES_AFTER_S: f32 = 10.0;

#[derive(Debug, Default)]
pub(super) struct Chronicle {
    /// By shooter, and when it fired.
    shots: BTreeMap<(TankId, Tick), Shot>,
    close_calls: BTreeMap<TankId, CloseCall>,
}

#[derive(Debug, Default)]
struct Shot {
    flight: Option<EventId>,
    /// The muzzle, or until that is known where the shooter was thought to be.
    from: Option<Vec3>,
    has_ricocheted: bool,
    hit: Option<(Tick, Vec3)>,
    /// The victim, and when and where the coordinator ruled it dead.
    kill: Option<(TankId, Tick, Vec3)>,
    told: Option<Moment>,
}

#[derive(Debug)]
struct CloseCall {
    tick: Tick,
    life: u32,
    health: u32,
}

impl Chronicle {
    /// For what the world can add to an event that it has just heard.
    pub(super) fn note_heard(&mut self, event: &Event, world: &World) {
        match event.what {
            What::Hit(hit) => {
                let Some(state) = world.living(hit.victim).map(|tank| tank.state) else { return };
                let share = state.health as f32 / world.specs().tank(state.class).health as f32;
                if share <= ESCAPES_WITH_HEALTH_SHARE {
                    let call =
                        CloseCall { tick: event.tick, life: state.life, health: state.health };
                    self.close_calls.insert(hit.victim, call);
                }
            }
            What::Ruled { ruling: Ruling::Scored(score), .. } if score.killed => {
                let shot = self.shots.entry((score.shooter, score.fired)).or_default();
                shot.from = shot.from.or(world.tank(score.shooter).map(|tank| tank.pose.position));
            }
            _ => {}
        }
    }

    pub(super) fn note_event(&mut self, event: &Event, out: &mut Vec<Record>) {
        let Event { id, tick, at, .. } = *event;
        let name = match event.what {
            What::Fired { tank, .. } => (tank, tick),
            What::Hit(hit) => (hit.shooter, hit.fired),
            What::Ruled { ruling: Ruling::Scored(it), .. } if it.killed => (it.shooter, it.fired),
            What::Ricocheted { flight, shooter, .. } => {
                let mut latest =
                    self.shots.range((shooter, Tick(0))..=(shooter, tick)).rev().take(16);
                let Some((&name, _)) = latest.find(|it| it.1.flight == Some(flight)) else {
                    return;
                };
                name
            }
            What::Ruled {
                ruling: Ruling::FlagChanged { team, change: FlagChange::Captured, by, .. },
                ..
            } => {
                let kind = MomentKind::FlagCaptured { team: team.other(), by };
                return out.push(Moment { tick, kind }.into());
            }
            _ => return,
        };
        let shot = self.shots.entry(name).or_default();
        match event.what {
            What::Fired { .. } => (shot.flight, shot.from) = (Some(id), Some(at)),
            What::Hit(_) => shot.hit = Some((tick, at)),
            What::Ruled { ruling: Ruling::Scored(it), .. } => {
                shot.kill = Some((it.victim, tick, at))
            }
            _ => shot.has_ricocheted = true,
        }
        let moment = shot.moment(name);
        if std::mem::replace(&mut shot.told, moment) != moment {
            out.extend(moment.map(Record::from));
        }
    }

    pub(super) fn note_change(
        &self,
        tick: Tick,
        change: &Change,
        before: &Standing,
        out: &mut Vec<Record>,
    ) {
        let kind = match *change {
            Change::Phase(phase) => Some(MomentKind::Phase(phase)),
            // Those that were held when the recording began are no news.
            Change::Point { point, state } if !before.seats.is_empty() => (state.owner)
                .filter(|&team| before.points[point].owner != Some(team))
                .map(|team| MomentKind::PointCaptured { point, team }),
            _ => None,
        };
        out.extend(kind.map(|kind| Record::from(Moment { tick, kind })));
    }

    pub(super) fn look_for_escapes(&mut self, world: &World, out: &mut Vec<Record>) {
        let due =
            self.close_calls.extract_if(.., |_, it| world.now() >= it.tick.after(ESCAPES_AFTER_S));
        for (tank, CloseCall { tick, life, health }) in due {
            if world.living(tank).is_some_and(|tank| tank.state.life == life) {
                out.push(Moment { tick, kind: MomentKind::NarrowEscape { tank, health } }.into());
            }
        }
    }

    /// Kills stay, since an owner's track may come at the very end.
    pub(super) fn forget(&mut self, second: Tick) {
        if second.0.is_multiple_of(STRETCH_TICKS) {
            self.shots.retain(|&(_, fired), shot| {
                shot.kill.is_some() || second.seconds_since(fired).abs() < SHOTS_KEPT_S
            });
        }
    }
}

impl Shot {
    fn moment(&self, (killer, fired): (TankId, Tick)) -> Option<Moment> {
        let (victim, ruled, victim_at) = self.kill?;
        let (tick, at) = self.hit.unwrap_or((ruled, victim_at));
        let range_m = self.from.map_or(0.0, |from| from.distance(at).round());
        let by_ricochet = self.has_ricocheted;
        Some(Moment {
            tick,
            kind: MomentKind::Kill { killer, victim, fired, range_m, by_ricochet },
        })
    }
}
