//! `bench balance`.

use std::fmt;

use content::{Class, Skill};
use serde::Serialize;
use session::Outcome;
use sim::{Mode, Stage, Team};

use super::{full_match, play_all};
use crate::output::Table;

const TEAM_MODES: [Mode; 3] = [Mode::Tdm, Mode::Ctf, Mode::Control];

#[derive(Debug, Serialize)]
pub(super) struct Report {
    skill: Vec<SkillResult>,
    sides: Vec<SideResult>,
    classes: Vec<ClassResult>,
}

#[derive(Debug, Serialize)]
struct SkillResult {
    map: String,
    hard: usize,
    easy: usize,
    draws: usize,
}

#[derive(Debug, Serialize)]
struct SideResult {
    map: String,
    blue: usize,
    orange: usize,
    draws: usize,
}

#[derive(Debug, Serialize)]
struct ClassResult {
    map: String,
    class: Class,
    kills: u32,
    deaths: u32,
    kills_per_death: f32,
}

#[derive(Clone, Copy)]
struct Fixture {
    stage: usize,
    mode: Mode,
    /// `None` is normal against normal.
    hard: Option<Team>,
    seed: u64,
}

pub(super) fn measure(stages: &[Stage], matches: u32) -> Report {
    let mode = |turn: usize| TEAM_MODES[turn % TEAM_MODES.len()];
    // Each seed, map and mode is played twice, with the sides swapped.
    let uneven = (0..matches as usize).map(|index| {
        let pair = index / 2;
        Fixture {
            stage: pair % stages.len(),
            mode: mode(pair / stages.len()),
            hard: Some(Team::BOTH[index % 2]),
            seed: pair as u64,
        }
    });
    let even = (0..stages.len()).flat_map(|stage| {
        (0..matches as usize).map(move |index| Fixture {
            stage,
            mode: mode(index),
            hard: None,
            seed: index as u64,
        })
    });
    let fixtures: Vec<Fixture> = uneven.chain(even).collect();
    let outcomes = play_all(&fixtures, |fixture| {
        let skill = |team: Team| {
            fixture
                .hard
                .map_or(Skill::Normal, |hard| if hard == team { Skill::Hard } else { Skill::Easy })
        };
        full_match(&stages[fixture.stage], fixture.mode, Team::BOTH.map(skill), fixture.seed)
            .play_out(|_| {})
    });

    let mut report = Report { skill: Vec::new(), sides: Vec::new(), classes: Vec::new() };
    for (index, stage) in stages.iter().enumerate() {
        let map = || stage.arena.map.name.clone();
        let here = fixtures.iter().zip(&outcomes).filter(|(fixture, _)| fixture.stage == index);
        let (uneven, even): (Vec<_>, Vec<_>) =
            here.partition(|(fixture, _)| fixture.hard.is_some());
        let [hard, easy, draws] = tally(&uneven);
        report.skill.push(SkillResult { map: map(), hard, easy, draws });
        let [blue, orange, draws] = tally(&even);
        report.sides.push(SideResult { map: map(), blue, orange, draws });
        for class in Class::ALL {
            let players = even
                .iter()
                .flat_map(|(_, outcome)| &outcome.players)
                .filter(|player| player.class == class);
            let (kills, deaths) = players.fold((0, 0), |(kills, deaths), player| {
                (kills + player.kills, deaths + player.deaths)
            });
            let kills_per_death = kills as f32 / deaths.max(1) as f32;
            report.classes.push(ClassResult { map: map(), class, kills, deaths, kills_per_death });
        }
    }
    report
}

/// Wins for the hard team (or for blue, between equals), wins for the other, and draws.
fn tally(played: &[(&Fixture, &Outcome)]) -> [usize; 3] {
    let mut counts = [0; 3];
    for (fixture, outcome) in played {
        let first = fixture.hard.unwrap_or(Team::Blue).id();
        counts[outcome.winner.as_deref().map_or(2, |winner| usize::from(winner != first))] += 1;
    }
    counts
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut skill = Table::new(&["map"], &["hard", "easy", "draws"]);
        self.skill.iter().for_each(|row| skill.row(&[&row.map, &row.hard, &row.easy, &row.draws]));
        let mut sides = Table::new(&["map"], &["blue", "orange", "draws"]);
        self.sides
            .iter()
            .for_each(|row| sides.row(&[&row.map, &row.blue, &row.orange, &row.draws]));
        let mut classes = Table::new(&["map", "class"], &["kills", "deaths", "kills per death"]);
        for row in &self.classes {
            classes.row(&[
                &row.map,
                &row.class.id(),
                &row.kills,
                &row.deaths,
                &format!("{:.2}", row.kills_per_death),
            ]);
        }
        writeln!(
            out,
            "Wins of hard against easy, sides swapped, in the three team modes by turns\n\n{skill}"
        )?;
        writeln!(out, "Wins with normal bots on both sides\n\n{sides}")?;
        writeln!(out, "The classes in those matches\n\n{classes}")
    }
}
