//! Who starts a match in which tank, and who simulates each bot.
//!
//! It follows from the roster, so every peer works it out for itself. Sent seat by seat to everyone,
//! it would hold a thin uplink for longer than the countdown lasts.

use content::Class;
use sim::{Entrant, PeerId, Pilot, Random, Rules, Team, call_signs};

use crate::{Member, Role, Roster};

pub(crate) fn lineup(roster: &Roster, rules: &Rules, bots: u32) -> Vec<Entrant> {
    // Those who have chosen a team go first, so that the rest can even the teams up.
    let mut players = Vec::from_iter(roster.players());
    players.sort_by_key(|player| player.choice.team.is_none());
    let mut entrants = Vec::from_iter(players.into_iter().map(|it| entrant(it, it.choice.team)));

    let taken = Vec::from_iter(roster.members().map(|member| member.name.to_lowercase()));
    let names = call_signs(&mut Random::new(rules.seed, u64::MAX))
        .filter(|name| !taken.contains(&name.to_lowercase()));
    for (count, name) in names.take(bots.min(roster.setup.seats) as usize).enumerate() {
        let owner = least_burdened(roster, entrants.iter().map(|entrant| entrant.owner), |_| true);
        let (class, pilot) =
            (Class::ALL[count / 2 % Class::ALL.len()], Pilot::Bot(roster.setup.skill));
        entrants.push(Entrant { name: name.into(), team: None, class, pilot, owner });
    }

    let mut sizes = [0; 2];
    for entrant in &mut entrants {
        let team = entrant.team.unwrap_or(Team::BOTH[usize::from(sizes[1] < sizes[0])]);
        sizes[team as usize] += 1;
        entrant.team = rules.mode.has_teams().then_some(team);
    }
    entrants
}

pub(crate) fn entrant(player: &Member, team: Option<Team>) -> Entrant {
    let name = player.name.as_str().into();
    Entrant { name, team, class: player.choice.class, pilot: Pilot::Player, owner: player.id }
}

/// Who is given the next bot. `owners` has the owner of each tank.
pub(crate) fn least_burdened(
    roster: &Roster,
    owners: impl Iterator<Item = PeerId> + Clone,
    is_well: impl Fn(PeerId) -> bool,
) -> PeerId {
    let burden = |member: &&Member| {
        let tanks = owners.clone().filter(|&owner| owner == member.id).count();
        // The coordinator has the log to send as well.
        let is_coordinator = member.id == roster.coordinator();
        (
            !(member.is_linked && is_well(member.id)),
            member.role == Role::Spectator,
            tanks,
            is_coordinator,
        )
    };
    roster.members().min_by_key(burden).map_or(roster.coordinator(), |member| member.id)
}
