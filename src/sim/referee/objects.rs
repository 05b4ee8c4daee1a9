//! Pads, gates and breakable props.

use content::{PadKind, Toughness};
use glam::{Vec2, Vec3Swizzles};

use super::flags;
use crate::{Object, PeerId, Refusal, Ruling, Tank, TankId, Team, World, peer::Voice};

const PAD_REACH_M: f32 = 5.0;
const FLAG_REACH_M: f32 = 6.0;
/// Far enough that a gate is down before the fastest tank gets there.
const GATE_REACH_M: f32 = 22.0;
/// The coordinator sees a tank late, and must not refuse it for that.
const POSITION_SLACK_M: f32 = 20.0;
const GATE_STAYS_OPEN_S: f32 = 3.0;
const GATE_CHECK_EVERY_TICKS: u32 = 15;

/// How far a tank is beyond an object's reach, if touching it would do anything just now.
fn shortfall_m(tank: &Tank, object: Object, world: &World) -> Option<f32> {
    let (arena, fixtures) = (world.arena(), &world.ledger().fixtures);
    let (at, reach_m) = match object {
        Object::Pad(index) => {
            let pad = arena.sites.pads.get(index)?;
            // A whole tank leaves a repair for someone who needs it.
            let is_wanted =
                pad.kind != PadKind::Repair || tank.state.health < world.spec_of(tank).health;
            (is_wanted && world.now() >= fixtures.pads_ready_at[index])
                .then_some((pad.at, PAD_REACH_M))?
        }
        Object::Gate(index) => {
            let gate = arena.gates.get(index)?;
            (!fixtures.gates[index].open).then_some((gate.position.xz(), GATE_REACH_M))?
        }
        Object::Flag(_) | Object::OwnBase => {
            (flags::effect_of_touch(tank, object, world)?.1, FLAG_REACH_M)
        }
    };
    Some(tank.at().distance(at) - reach_m)
}

/// What a tank's owner should ask the coordinator for.
pub(crate) fn objects_touched(id: TankId, world: &World) -> impl Iterator<Item = Object> {
    let tank = world.tank(id).filter(|_| world.ledger().is_battle());
    (0..world.arena().sites.pads.len())
        .map(Object::Pad)
        .chain((0..world.arena().gates.len()).map(Object::Gate))
        .chain(Team::BOTH.map(Object::Flag))
        .chain([Object::OwnBase])
        .filter(move |&object| {
            tank.and_then(|tank| shortfall_m(tank, object, world))
                .is_some_and(|short_m| short_m <= 0.0)
        })
}

/// `doubt_m` is how far from its replica the tank may really be.
pub(crate) fn touch(
    from: PeerId,
    id: TankId,
    object: Object,
    doubt_m: f32,
    voice: &mut Voice,
) -> Result<(), Refusal> {
    let world = &voice.world;
    if !world.ledger().may_speak_for(from, id, world.now()) {
        return Err(Refusal::NotTheirs);
    }
    let tank = world.living(id).filter(|_| world.ledger().is_battle()).ok_or(Refusal::Outdated)?;
    if shortfall_m(tank, object, world).ok_or(Refusal::Outdated)? > POSITION_SLACK_M + doubt_m {
        return Err(Refusal::TooFar);
    }
    let ruling = match object {
        Object::Pad(pad) => Ruling::PadTaken { pad, tank: id, life: tank.state.life },
        Object::Gate(gate) => Ruling::GateMoved { gate, open: true },
        Object::Flag(_) | Object::OwnBase => {
            flags::effect_of_touch(tank, object, world).ok_or(Refusal::Outdated)?.0
        }
    };
    voice.rule(ruling);
    Ok(())
}

pub(crate) fn break_prop(
    from: PeerId,
    tank: TankId,
    round: u32,
    prop: usize,
    falls_toward: Vec2,
    voice: &mut Voice,
) -> Result<(), Refusal> {
    let ledger = voice.world.ledger();
    if !ledger.may_speak_for(from, tank, voice.world.now()) {
        return Err(Refusal::NotTheirs);
    }
    let placed = voice
        .world
        .arena()
        .props
        .get(prop)
        .filter(|placed| placed.kind.toughness() != Toughness::Solid);
    placed.ok_or(Refusal::Impossible)?;
    if ledger.round != round || ledger.fixtures.broken[prop].is_some() {
        return Err(Refusal::Outdated);
    }
    voice.rule(Ruling::PropBroken { prop, falls_toward: falls_toward.normalize_or(Vec2::X) });
    Ok(())
}

pub(super) fn close_gates(voice: &mut Voice) {
    for gate in 0..voice.world.arena().gates.len() {
        let world = &voice.world;
        let (position, state) =
            (world.arena().gates[gate].position, world.ledger().fixtures.gates[gate]);
        let may_close = state.open
            && world.now().is_turn(gate as u32, GATE_CHECK_EVERY_TICKS)
            && state.since.is_some_and(|since| world.now() >= since.after(GATE_STAYS_OPEN_S))
            && world
                .tanks()
                .iter()
                .all(|tank| tank.at().distance(position.xz()) > GATE_REACH_M + 2.0);
        if may_close {
            voice.rule(Ruling::GateMoved { gate, open: false });
        }
    }
}
