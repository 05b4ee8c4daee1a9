//! Capture the flag. A capture does not need one's own flag at home, and only time returns a
//! dropped flag. With dozens of tanks, the usual rules leave most matches without a capture.

use glam::{Vec2, Vec3Swizzles};

use crate::{FlagChange, FlagState, Mode, Object, Ruling, Tank, Team, What, World, peer::Voice};

/// What `tank` would do by touching a flag or its base, and where it must be to do it.
pub(super) fn effect_of_touch(
    tank: &Tank,
    object: Object,
    world: &World,
) -> Option<(Ruling, Vec2)> {
    let own_team = tank.side.team().filter(|_| world.rules().mode == Mode::Ctf)?;
    let team = own_team.other();
    let carried = FlagState::Carried { tank: tank.id(), life: tank.state.life };
    let (change, state, at) = match (object, world.ledger().flags[team as usize]) {
        (Object::Flag(touched), FlagState::Home | FlagState::Dropped { .. }) if touched == team => {
            (FlagChange::Taken, carried, world.flag_at(team))
        }
        (Object::OwnBase, flag) if flag == carried => {
            (FlagChange::Captured, FlagState::Home, world.arena().sites.flags[own_team as usize])
        }
        _ => return None,
    };
    Some((Ruling::FlagChanged { team, change, by: Some(tank.id()), state }, at))
}

pub(super) fn step(voice: &mut Voice) {
    for team in Team::BOTH {
        let world = &voice.world;
        let (change, by, state) = match world.ledger().flags[team as usize] {
            FlagState::Carried { tank, life }
                if world.living(tank).is_none_or(|carrier| carrier.state.life != life) =>
            {
                // A carrier that has left, or is somewhere new already, leaves its flag where it died.
                let died_at = world.events().rev().find_map(|event| {
                    matches!(event.what, What::Destroyed { victim, .. } if victim == tank)
                        .then_some(event.at.xz())
                });
                let wreck = world.tank(tank).filter(|wreck| wreck.state.life == life).map(Tank::at);
                match wreck.or(died_at) {
                    Some(at) => {
                        let returns = world.now().after(world.specs().modes.flag_return_s);
                        (FlagChange::Dropped, Some(tank), FlagState::Dropped { at, returns })
                    }
                    None => (FlagChange::Returned, None, FlagState::Home),
                }
            }
            FlagState::Dropped { returns, .. } if world.now() >= returns => {
                (FlagChange::Returned, None, FlagState::Home)
            }
            _ => continue,
        };
        voice.rule(Ruling::FlagChanged { team, change, by, state });
    }
}
