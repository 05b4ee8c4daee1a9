//! An event inside a tank's section. That tank is its author, so none can be pinned on another.

use content::Ability;
use glam::Vec3;
use sim::{Event, EventId, Hit, Module, PeerId, Surface, TankId, Tick, What, Zone};

use super::{
    Garbled,
    bits::{Read, Reader, Scale, Writer},
};

const PLACE: Scale = Scale { most: 2048.0, bits: 17 };
const VELOCITY: Scale = Scale { most: 2048.0, bits: 16 };
const DIRECTION: Scale = Scale { most: 1.0, bits: 6 };

const ZONES: [Zone; 3] = [Zone::Front, Zone::Side, Zone::Rear];
const MODULES: [Module; 2] = [Module::Track, Module::Engine];
const ABILITIES: [Ability; 3] = [Ability::Boost, Ability::Smoke, Ability::Harden];

pub(super) fn write(event: &Event, now: Tick, out: &mut Writer) {
    let sequence = event.id.sequence;
    out.number(sequence, 7);
    out.tick(event.tick, now);
    out.vec3(event.at, PLACE);
    let write_flight =
        |out: &mut Writer, flight: EventId| out.number(sequence.wrapping_sub(flight.sequence), 3);
    match event.what {
        What::Fired { velocity, .. } => {
            out.bits(0, 3);
            out.vec3(velocity, VELOCITY);
        }
        What::Ricocheted { flight, off, velocity, .. } => {
            out.bits(1, 3);
            write_flight(out, flight);
            out.tank(off);
            out.vec3(velocity, VELOCITY);
        }
        What::Landed { flight, surface, normal, .. } => {
            out.bits(2, 3);
            write_flight(out, flight);
            write_surface(surface, out);
            out.vec3(normal, DIRECTION);
        }
        What::Hit(hit) => {
            out.bits(3, 3);
            out.tank(hit.shooter);
            out.tick(hit.fired, event.tick);
            out.vec3(hit.direction, DIRECTION);
            out.bits(hit.zone as u32, 2);
            out.option(hit.module, |out, module| out.bits(module as u32, 1));
            out.number(hit.damage, 9);
        }
        What::Destroyed { killer, .. } => {
            out.bits(4, 3);
            out.tank(killer);
        }
        What::Spawned { .. } => out.bits(5, 3),
        What::AbilityUsed { ability, .. } => {
            out.bits(6, 3);
            out.bits(ability as u32, 2);
        }
        What::Pinged { .. } => out.bits(7, 3),
        What::Ruled { .. } => unreachable!("a ruling has no author, and travels in the log"),
    }
}

pub(super) fn read(tank: TankId, now: Tick, input: &mut Reader) -> Read<Event> {
    let (sequence, tick, at) = (input.number(7)?, input.tick(now)?, input.vec3(PLACE)?);
    let id = |sequence: u32| EventId { peer: PeerId(0), sequence };
    let read_flight = |input: &mut Reader| Ok(id(sequence.wrapping_sub(input.number(3)?)));
    let read_direction = |input: &mut Reader| Ok(input.vec3(DIRECTION)?.normalize_or(Vec3::Y));
    let read_velocity = |input: &mut Reader| {
        input.vec3(VELOCITY).map(|it| if it == Vec3::ZERO { Vec3::Y } else { it })
    };
    let what = match input.bits(3)? {
        0 => What::Fired { tank, velocity: read_velocity(input)? },
        1 => What::Ricocheted {
            flight: read_flight(input)?,
            shooter: tank,
            off: input.tank()?,
            velocity: read_velocity(input)?,
        },
        2 => What::Landed {
            flight: read_flight(input)?,
            shooter: tank,
            surface: read_surface(input)?,
            normal: read_direction(input)?,
        },
        3 => What::Hit(Hit {
            shooter: input.tank()?,
            victim: tank,
            fired: input.tick(tick)?,
            direction: read_direction(input)?,
            zone: input.one_of(&ZONES, 2)?,
            module: input.option(|input| input.one_of(&MODULES, 1))?,
            damage: input.number(9)?,
        }),
        4 => What::Destroyed { victim: tank, killer: input.tank()? },
        5 => What::Spawned { tank },
        6 => What::AbilityUsed { tank, ability: input.one_of(&ABILITIES, 2)? },
        _ => What::Pinged { tank },
    };
    Ok(Event { id: id(sequence), tick, at, what })
}

fn write_surface(surface: Surface, out: &mut Writer) {
    match surface {
        Surface::Ground => out.bits(0, 3),
        Surface::Water => out.bits(1, 3),
        Surface::Solid => out.bits(2, 3),
        Surface::Breakable(prop) => {
            out.bits(3, 3);
            out.number(prop as u32, 7);
        }
        Surface::Tank(tank) => {
            out.bits(4, 3);
            out.tank(tank);
        }
    }
}

fn read_surface(input: &mut Reader) -> Read<Surface> {
    Ok(match input.bits(3)? {
        0 => Surface::Ground,
        1 => Surface::Water,
        2 => Surface::Solid,
        3 => Surface::Breakable(input.number(7)? as usize),
        4 => Surface::Tank(input.tank()?),
        _ => return Err(Garbled),
    })
}
