//! A running match, as the hub's page shows it.

use hub::{ChatLine, Live, Member, Next, Score, Stage};
use net::Role;
use session::Party;
use sim::{Frame, Phase, Side};

use crate::waiting_for;

/// A match with no tank in it has no frame.
pub(super) fn live(
    party: &Party,
    frame: Option<&Frame>,
    next_map: String,
    maps: Vec<String>,
) -> Option<Live> {
    let (roster, setup) = (&party.roster, &party.roster.setup);
    let frame = frame.filter(|frame| Some(frame.rules) == party.rules);
    let (state, until, winner) = match frame.map(|frame| frame.phase) {
        _ if !party.is_playing => (Stage::Lobby, None, None),
        None | Some(Phase::Waiting) => (Stage::Countdown, None, None),
        Some(Phase::Countdown { until }) => (Stage::Countdown, Some(until), None),
        Some(Phase::Battle { until, .. }) => (Stage::Battle, Some(until), None),
        Some(Phase::Results { until, winner, .. }) => (Stage::Results, Some(until), winner),
    };
    let winner = winner.and_then(|side| match side {
        Side::Team(team) => Some(team.id().to_owned()),
        Side::Alone(tank) => Some(frame?.tank(tank)?.name.to_string()),
    });
    let mut tanks = Vec::from_iter(frame.iter().flat_map(|frame| &frame.tanks));
    tanks.sort_by_key(|tank| tank.tally.ranking());
    let members = roster.members().map(|member| Member {
        id: member.id.0,
        name: member.name.clone(),
        role: match member.role {
            Role::Player => "player",
            Role::Spectator => "spectator",
            Role::Dedicated => "dedicated",
        },
        ready: member.choice.is_ready,
        host: member.id == party.me,
        ping_ms: party.links.get(&member.id).and_then(|it| Some(it.round_trip?.as_millis() as u32)),
    });
    let mode = party.rules.map_or(setup.mode, |rules| rules.mode);
    Some(Live {
        name: setup.name.clone(),
        state,
        number: roster.games,
        map: party.stage.as_ref()?.arena.map.name.clone(),
        mode,
        remaining_s: frame.zip(until).map(|(frame, until)| frame.until_s(until).max(0.0)),
        score_limit: party.rules.and_then(|rules| rules.score_limit),
        team_scores: frame.filter(|_| mode.has_teams()).map(|frame| frame.team_scores),
        winner,
        waiting_for: (!party.is_playing).then(|| waiting_for(roster)),
        players: tanks
            .iter()
            .map(|it| Score::new(&it.name, it.side, it.is_bot, it.class, it.tally))
            .collect(),
        members: members.collect(),
        chat: roster.lines.iter().map(|line| ChatLine::from(&line.remark())).collect(),
        port: party.addresses.first()?.port(),
        seats: setup.seats,
        next: Next {
            map: next_map,
            mode: setup.mode,
            bots: setup.bots,
            skill: setup.skill,
            duration_s: setup.duration_s,
        },
        maps,
        in_charge: party.is_in_charge,
    })
}
