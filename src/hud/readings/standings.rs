//! The team lists and the scoreboard.

use std::sync::Arc;

use content::Class;
use sim::{Mode, Phase, Tally, TankId, Team};
use ui::{Colour, Icon};

use crate::{Model, icons, theme::team_ink, words};

/// A team list of more than this has smaller rows.
const MOST_ROOMY_MEMBERS: usize = 20;
const MOST_MEMBERS: usize = 32;
const LEADERS: usize = 8;
const MOST_ROOMY_STANDINGS: usize = 24;
/// Half the seats and a few more, for uneven teams.
const MOST_STANDINGS: usize = 35;
/// With the results, which need room for a verdict and for buttons.
const MOST_RESULTS: usize = 16;

/// A row of a team list.
#[derive(Debug, Clone, PartialEq)]
pub struct Member {
    pub tank: TankId,
    pub name: Arc<str>,
    pub icon: Icon,
    pub colour: Colour,
    /// An enemy's is known only while it is spotted.
    pub health_share: Option<f32>,
    pub tally: Tally,
    pub is_alive: bool,
    pub is_viewer: bool,
    pub is_compact: bool,
}

impl Member {
    /// An enemy that is not spotted is dimmer, and a wreck dimmer still.
    pub fn opacity(&self) -> f32 {
        match self.health_share {
            Some(_) => 1.0,
            None if self.is_alive => 0.55,
            None => 0.14,
        }
    }
}

/// Blue's list is 0, and orange's 1. In free for all, the first has the leaders and the second nobody.
pub fn members(model: &Model, list: usize, members: &mut Vec<Member>) {
    let (frame, own_side) = (&*model.frame, model.own_side());
    let has_teams = frame.rules.mode.has_teams();
    let listed =
        frame.tanks.iter().filter(|it| it.side.team().map_or(0, |team| team as usize) == list);
    members.extend(listed.map(|tank| {
        Member {
            tank: tank.id,
            name: tank.name.clone(),
            icon: icons::badge(tank.class, tank.side == own_side),
            colour: model.colour(tank.side),
            health_share: (tank.is_spotted && tank.is_alive())
                .then(|| tank.health as f32 / model.stage.specs.tank(tank.class).health as f32),
            tally: tank.tally,
            is_alive: tank.is_alive(),
            is_viewer: frame.viewer == Some(tank.id),
            is_compact: has_teams && frame.tanks.len() > MOST_ROOMY_MEMBERS * 2,
        }
    }));
    if !has_teams {
        members.sort_unstable_by_key(|member| (member.tally.ranking(), member.tank));
    }
    let is_compact = members.first().is_some_and(|member| member.is_compact);
    let most = [LEADERS, if is_compact { MOST_MEMBERS } else { MOST_ROOMY_MEMBERS + 4 }];
    cut_to(members, most[usize::from(has_teams)], |member| member.is_viewer);
}

/// Keeps the first `most`, with the viewer among them.
fn cut_to<T>(rows: &mut Vec<T>, most: usize, is_viewer: impl Fn(&T) -> bool) {
    if let Some(own) = rows.iter().skip(most).position(is_viewer) {
        rows.swap(most - 1, most + own);
    }
    rows.truncate(most);
}

/// A row of the scoreboard.
#[derive(Debug, Clone, PartialEq)]
pub struct Standing {
    pub tank: TankId,
    /// From 1.
    pub rank: usize,
    pub name: Arc<str>,
    pub class: Class,
    pub icon: Icon,
    pub colour: Colour,
    pub tally: Tally,
    pub is_bot: bool,
    pub is_alive: bool,
    pub is_viewer: bool,
    pub has_captures: bool,
    pub is_compact: bool,
}

/// The head of one of the scoreboard's two columns.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Standings {
    pub title: &'static str,
    pub colour: Colour,
    pub score: Option<u32>,
    pub has_captures: bool,
    /// How many of its tanks are left out.
    pub unlisted: usize,
}

/// How many tanks belong in each column, and how many of those are shown at most.
fn split(model: &Model) -> ([usize; 2], usize) {
    let (frame, count) = (&*model.frame, model.frame.tanks.len());
    let is_brief = matches!(frame.phase, Phase::Results { .. }) && !model.player.wants_scoreboard;
    let most = if is_brief { MOST_RESULTS } else { MOST_STANDINGS };
    let first = match frame.rules.mode.has_teams() {
        true => frame.tanks.iter().filter(|tank| tank.side.team() == Some(Team::Blue)).count(),
        false if count <= MOST_RESULTS => count,
        false => count.div_ceil(2).min(most),
    };
    ([first, count - first], most)
}

impl Standings {
    /// `None` for a second column that free for all does not need.
    pub fn of(model: &Model, column: usize) -> Option<Self> {
        let (frame, (counts, most)) = (&*model.frame, split(model));
        let team = Some(Team::BOTH[column]).filter(|_| frame.rules.mode.has_teams());
        (team.is_some() || counts[column] > 0).then(|| Self {
            title: team.map_or(["Standings", ""][column], words::team),
            colour: team_ink(team),
            score: team.map(|team| frame.team_scores[team as usize]),
            has_captures: frame.rules.mode == Mode::Ctf,
            unlisted: counts[column].saturating_sub(most),
        })
    }
}

/// The rows of one column, best first.
pub fn standings(model: &Model, column: usize, rows: &mut Vec<Standing>) {
    let (frame, own_side, (counts, most)) = (&*model.frame, model.own_side(), split(model));
    let listed =
        frame.tanks.iter().filter(|it| it.side.team().is_none_or(|team| team as usize == column));
    rows.extend(listed.map(|tank| Standing {
        tank: tank.id,
        rank: 0,
        name: tank.name.clone(),
        class: tank.class,
        icon: icons::badge(tank.class, tank.side == own_side),
        colour: model.colour(tank.side),
        tally: tank.tally,
        is_bot: tank.is_bot,
        is_alive: tank.is_alive() || matches!(frame.phase, Phase::Results { .. }),
        is_viewer: frame.viewer == Some(tank.id) && !model.player.is_spectating,
        has_captures: frame.rules.mode == Mode::Ctf,
        is_compact: counts[0].max(counts[1]).min(most) > MOST_ROOMY_STANDINGS,
    }));
    rows.sort_unstable_by_key(|row| (row.tally.ranking(), row.tank));
    rows.iter_mut().zip(1..).for_each(|(row, rank)| row.rank = rank);
    if !frame.rules.mode.has_teams() {
        rows.retain(|row| (row.rank <= counts[0]) == (column == 0));
    }
    cut_to(rows, most, |row| row.is_viewer);
}
