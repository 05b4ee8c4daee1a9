//! All that is said about one tank at one time. A plain update takes 18 bytes.

use std::f32::consts::PI;

use content::Class;
use sim::{Drive, Event, Guidance, Motion, PeerId, Report, TankId, Tick, Timers, Vitals};

use super::{
    bits::{Read, Reader, Scale, Writer},
    event,
};

pub(crate) const MOST_EVENTS: usize = 16;
pub(crate) const MOST_SEEN: usize = 16;
pub(crate) const MOST_LEAVES: usize = 32;

// These are fine enough that rounding adds less to a replica's error than the wait for the next
// update does. They are a quarter of a packet even so.
const PLACE: Scale = Scale { most: 1024.0, bits: 24 };
const YAW: Scale = Scale { most: PI, bits: 16 };
const SPEED: Scale = Scale { most: 96.0, bits: 17 };
const TURN: Scale = Scale { most: 2.0 * PI, bits: 12 };
const THROTTLE: Scale = Scale { most: 1.0, bits: 9 };
const STEER: Scale = Scale { most: 1.0, bits: 9 };
const TURRET_YAW: Scale = Scale { most: PI, bits: 10 };
const GUN_PITCH: Scale = Scale { most: 1.05, bits: 8 };
const TRAVEL: Scale = Scale { most: 96.0, bits: 11 };
const SHOTS: Scale = Scale { most: 2.0, bits: 6 };

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Section {
    pub report: Report,
    /// The tank's epoch, modulo [`Section::EPOCHS`]. A section from just before or after a change of
    /// owner is then not taken for a forgery.
    pub epoch: u32,
    /// Their ids lack the peer, which is the tank's owner.
    pub events: Vec<Event>,
    pub seen: Option<Vec<TankId>>,
    /// With guidance: who relays this tank's updates to the listener.
    pub helper: Option<PeerId>,
    /// To whom the listener is asked to pass this on.
    pub leaves: Vec<Leaf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Leaf {
    pub peer: PeerId,
    /// It gets every other update.
    pub is_half_rate: bool,
}

impl Section {
    pub(crate) const EPOCHS: u32 = 4;

    pub(crate) fn new(report: Report, epoch: u32) -> Self {
        let epoch = epoch % Self::EPOCHS;
        Self { report, epoch, events: Vec::new(), seen: None, helper: None, leaves: Vec::new() }
    }

    /// More than it will take.
    pub(crate) fn most_bytes(&self) -> usize {
        let seen = self.seen.as_ref().map_or(0, Vec::len);
        64 + 28 * self.events.len() + 2 * (seen + self.leaves.len())
    }

    pub(super) fn write(&self, base: Tick, out: &mut Writer) {
        let Self { report: Report { tank, motion, vitals, guidance }, epoch, .. } = *self;
        out.tank(tank);
        out.bits(epoch, 2);
        write_motion(&motion, base, out);
        let has_more = vitals.is_some()
            || guidance.is_some()
            || self.seen.is_some()
            || self.helper.is_some()
            || !self.events.is_empty()
            || !self.leaves.is_empty();
        out.flag(has_more);
        if has_more {
            out.option(vitals, |out, vitals| write_vitals(&vitals, motion.tick, out));
            out.option(guidance, |out, guidance| {
                out.vec2(guidance.travel, TRAVEL);
                out.option(guidance.target, Writer::tank);
                out.real(guidance.shots_per_s, SHOTS);
            });
            out.list(&self.events, |out, each| event::write(each, motion.tick, out));
            out.option(self.seen.as_ref(), |out, seen| {
                out.list(seen.iter().copied(), Writer::tank)
            });
            out.option(self.helper, |out, helper| out.number(helper.0, 6));
            out.list(&self.leaves, |out, leaf| {
                out.number(leaf.peer.0, 6);
                out.flag(leaf.is_half_rate);
            });
        }
    }

    pub(super) fn read(base: Tick, input: &mut Reader) -> Read<Self> {
        let (tank, epoch, motion) = (input.tank()?, input.bits(2)?, read_motion(base, input)?);
        let mut section = Self::new(Report { tank, motion, vitals: None, guidance: None }, epoch);
        if input.flag()? {
            section.report.vitals = input.option(|input| read_vitals(motion.tick, input))?;
            section.report.guidance = input.option(|input| {
                Ok(Guidance {
                    travel: input.vec2(TRAVEL)?,
                    target: input.option(Reader::tank)?,
                    shots_per_s: input.real(SHOTS)?.abs(),
                })
            })?;
            section.events =
                input.list(MOST_EVENTS, |input| event::read(tank, motion.tick, input))?;
            section.seen = input.option(|input| input.list(MOST_SEEN, Reader::tank))?;
            section.helper = input.option(|input| input.number(6).map(PeerId))?;
            section.leaves = input.list(MOST_LEAVES, |input| {
                Ok(Leaf { peer: PeerId(input.number(6)?), is_half_rate: input.flag()? })
            })?;
        }
        Ok(section)
    }
}

fn write_motion(motion: &Motion, base: Tick, out: &mut Writer) {
    out.tick(motion.tick, base);
    out.bits(motion.life, 2);
    out.vec2(motion.at, PLACE);
    out.real(motion.yaw, YAW);
    out.real(motion.speed_m_s, SPEED);
    out.real(motion.turn_rad_s, TURN);
    out.real(motion.drive.throttle, THROTTLE);
    out.real(motion.drive.steer, STEER);
    out.real(motion.turret_yaw, TURRET_YAW);
    out.real(motion.gun_pitch, GUN_PITCH);
}

fn read_motion(base: Tick, input: &mut Reader) -> Read<Motion> {
    Ok(Motion {
        tick: input.tick(base)?,
        life: input.bits(2)?,
        at: input.vec2(PLACE)?,
        yaw: input.real(YAW)?,
        speed_m_s: input.real(SPEED)?,
        turn_rad_s: input.real(TURN)?,
        drive: Drive { throttle: input.real(THROTTLE)?, steer: input.real(STEER)? },
        turret_yaw: input.real(TURRET_YAW)?,
        gun_pitch: input.real(GUN_PITCH)?,
    })
}

/// The timers that mean nothing once they have run out.
fn deadlines(timers: &mut Timers) -> [&mut Tick; 8] {
    [
        &mut timers.protected_until,
        &mut timers.reloaded_at,
        &mut timers.ability_until,
        &mut timers.ability_ready_at,
        &mut timers.track_broken_until,
        &mut timers.engine_damaged_until,
        &mut timers.speed_pad_until,
        &mut timers.reload_pad_until,
    ]
}

fn write_vitals(vitals: &Vitals, now: Tick, out: &mut Writer) {
    let Vitals { round, life, class, health, mut timers, last_pickup } = *vitals;
    out.number(round, 3);
    out.number(life, 4);
    out.bits(class as u32, 2);
    out.number(health, 11);
    out.option(last_pickup, |out, index| out.number(index, 7));
    out.tick(timers.spawned, now);
    out.option(timers.destroyed, |out, tick| out.tick(tick, now));
    out.option(timers.fired, |out, tick| out.tick(tick, now));
    for deadline in deadlines(&mut timers) {
        out.option(deadline.0.checked_sub(now.0), |out, left| out.number(left, 5));
    }
}

fn read_vitals(now: Tick, input: &mut Reader) -> Read<Vitals> {
    let mut vitals = Vitals {
        round: input.number(3)?,
        life: input.number(4)?.min(u32::MAX / 2),
        class: input.one_of(&Class::ALL, 2)?,
        health: input.number(11)?,
        last_pickup: input.option(|input| input.number(7))?,
        timers: Timers {
            spawned: input.tick(now)?,
            destroyed: input.option(|input| input.tick(now))?,
            fired: input.option(|input| input.tick(now))?,
            ..Timers::default()
        },
    };
    for deadline in deadlines(&mut vitals.timers) {
        *deadline = input.option(|input| input.number(5))?.map_or(Tick(0), |left| now + left);
    }
    Ok(vitals)
}
