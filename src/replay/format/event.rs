//! How the rules' own types are written. A number given here never changes its meaning.

use content::{Ability, Class, Skill, baked::Blob, codec};
use sim::{
    Breakage, Entrant, EventId, FlagChange, FlagState, GateState, Hit, Mode, Module, PeerId, Phase,
    Pilot, PointState, Remark, Rules, Ruling, Score, Side, Skin, Surface, Tally, TankId, Team,
    What, Zone,
};

use super::{
    Field, Garbled, Read,
    field::{choice, fields, take_bytes},
};

const DIGEST_BYTES: usize = 32;
/// Whoever plays the file may go and fetch it.
const MOST_BLOB_BYTES: u64 = 16 << 20;

impl Field for TankId {
    fn put(&self, out: &mut Vec<u8>) {
        self.0.put(out);
    }

    fn take(input: &mut &[u8]) -> Read<Self> {
        u32::take(input).map(Self)
    }
}

/// One more than its number, which makes the log's 0.
impl Field for PeerId {
    fn put(&self, out: &mut Vec<u8>) {
        self.0.wrapping_add(1).put(out);
    }

    fn take(input: &mut &[u8]) -> Read<Self> {
        Ok(Self(u32::take(input)?.wrapping_sub(1)))
    }
}

impl Field for Blob {
    fn put(&self, out: &mut Vec<u8>) {
        out.extend(codec::encode(&self.digest));
        self.bytes.put(out);
    }

    fn take(input: &mut &[u8]) -> Read<Self> {
        let digest = codec::decode(take_bytes(input, DIGEST_BYTES)?).or(Err(Garbled))?;
        let bytes = u64::take(input)?;
        if bytes <= MOST_BLOB_BYTES { Ok(Self { digest, bytes }) } else { Err(Garbled) }
    }
}

/// A skin as it is written, before its limits are checked.
enum Paint {
    Named(String),
    Bundled(Blob),
}

impl Field for Skin {
    fn put(&self, out: &mut Vec<u8>) {
        let named = || Paint::Named(self.to_string());
        self.bundle().map_or_else(named, Paint::Bundled).put(out);
    }

    fn take(input: &mut &[u8]) -> Read<Self> {
        let skin = match Paint::take(input)? {
            Paint::Named(name) => Self::named(&name),
            Paint::Bundled(bundle) => Self::bundled(bundle),
        };
        skin.or(Err(Garbled))
    }
}

choice!(Ability { 0 => Boost, 1 => Smoke, 2 => Harden });
choice!(Class { 0 => Scout, 1 => Striker, 2 => Bulwark });
choice!(FlagChange { 0 => Taken, 1 => Dropped, 2 => Returned, 3 => Captured });
choice!(FlagState { 0 => Home, 1 => Carried { tank, life }, 2 => Dropped { at, returns } });
choice!(Mode { 0 => Tdm, 1 => Ffa, 2 => Ctf, 3 => Control });
choice!(Module { 0 => Track, 1 => Engine });
choice!(Paint { 0 => Named(name), 1 => Bundled(bundle) });
choice!(Pilot { 0 => Player, 1 => Bot(skill) });
choice!(Side { 0 => Team(team), 1 => Alone(tank) });
choice!(Skill { 0 => Easy, 1 => Normal, 2 => Hard });
choice!(Surface { 0 => Ground, 1 => Water, 2 => Solid, 3 => Breakable(prop), 4 => Tank(tank) });
choice!(Team { 0 => Blue, 1 => Orange });
choice!(Zone { 0 => Front, 1 => Side, 2 => Rear });

fields!(Breakage { tick, falls_toward });
fields!(Entrant { name, team, class, pilot, owner });
fields!(EventId { peer, sequence });
fields!(GateState { open, since });
fields!(Hit { shooter, victim, fired, direction, zone, module, damage });
fields!(PointState { owner, since, grip, grip_per_s });
fields!(Remark { tick, name, text, is_spoken });
fields!(Rules { mode, duration_s, score_limit, seed });
fields!(Score { shooter, fired, victim, damage, killed });
fields!(Tally { kills, deaths, damage, captures });

choice!(Phase {
    0 => Waiting,
    1 => Countdown { until },
    2 => Battle { began, until },
    3 => Results { winner, lasted_s, until },
});

choice!(What {
    0 => Fired { tank, velocity },
    1 => Ricocheted { flight, shooter, off, velocity },
    2 => Landed { flight, shooter, surface, normal },
    3 => Hit(hit),
    4 => Destroyed { victim, killer },
    5 => Spawned { tank },
    6 => AbilityUsed { tank, ability },
    7 => Pinged { tank },
    8 => Ruled { index, ruling },
});

choice!(Ruling {
    0 => Seated { tank, entrant },
    1 => Unseated { tank },
    2 => HandedOver { tank, owner, pilot },
    3 => CoordinatorChanged { peer },
    4 => PhaseChanged(phase),
    5 => Scored(score),
    6 => PointsHeld { gained },
    7 => PointChanged { point, state },
    8 => FlagChanged { team, change, by, state },
    9 => PadTaken { pad, tank, life },
    10 => GateMoved { gate, open },
    11 => PropBroken { prop, falls_toward },
    12 => Dressed { tank, skin },
});
