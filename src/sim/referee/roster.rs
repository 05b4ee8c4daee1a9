//! Who is in the match, and who simulates them.

use super::rounds;
use crate::{Entrant, PeerId, Pilot, Refusal, Ruling, Skin, TankId, Team, World, peer::Voice};

/// A decision of whoever runs the match.
#[derive(Debug, Clone, PartialEq)]
pub enum Order {
    Seat(Entrant),
    Unseat(TankId),
    HandOver {
        tank: TankId,
        owner: PeerId,
        pilot: Pilot,
    },
    Dress {
        tank: TankId,
        skin: Option<Skin>,
    },
    /// Starts the countdown to a new round, whatever is going on.
    OpenRound,
    /// Makes this peer the coordinator. The caller must know that the last one is gone.
    TakeOver,
}

pub(crate) fn carry_out(order: Order, voice: &mut Voice) -> Result<(), Refusal> {
    let world = &voice.world;
    let ruling = match order {
        Order::TakeOver => Ruling::CoordinatorChanged { peer: voice.id },
        _ if !voice.is_coordinator() => return Err(Refusal::NotMine),
        Order::Unseat(tank) | Order::HandOver { tank, .. } | Order::Dress { tank, .. }
            if world.ledger().owner_of(tank).is_none() =>
        {
            return Err(Refusal::Outdated);
        }
        Order::Seat(entrant) => {
            let team = world
                .rules()
                .mode
                .has_teams()
                .then(|| entrant.team.unwrap_or_else(|| smaller_team(world)));
            Ruling::Seated { tank: world.ledger().next_tank, entrant: Entrant { team, ..entrant } }
        }
        Order::Unseat(tank) => Ruling::Unseated { tank },
        Order::HandOver { tank, owner, pilot } => Ruling::HandedOver { tank, owner, pilot },
        Order::Dress { tank, skin } => Ruling::Dressed { tank, skin },
        Order::OpenRound => Ruling::PhaseChanged(rounds::countdown(world)),
    };
    voice.rule(ruling);
    Ok(())
}

fn smaller_team(world: &World) -> Team {
    let size = |team: Team| {
        world
            .ledger()
            .seats()
            .iter()
            .filter(|seat| seat.present && seat.entrant.team == Some(team))
            .count()
    };
    if size(Team::Orange) < size(Team::Blue) { Team::Orange } else { Team::Blue }
}
