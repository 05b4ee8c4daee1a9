//! `bench sim`.

use std::{fmt, time::Instant};

use content::Skill;
use serde::Serialize;
use session::{Lineup, Session};
use sim::{Controls, Mode, Phase, Rules, Stage, TICK_S};

use super::percentile;
use crate::output::Table;

const TANK_COUNTS: [u32; 3] = [16, 64, 256];

#[derive(Debug, Serialize)]
pub(super) struct Report {
    map: String,
    duration_s: f32,
    runs: Vec<Run>,
}

#[derive(Debug, Serialize)]
struct Run {
    tanks: u32,
    times_real_time: f32,
    step_us: f32,
    step_p99_us: f32,
    step_worst_us: f32,
    per_tank_us: f32,
    /// The baseline: the same tanks parked, which leaves the rules and takes away the battle.
    parked_step_us: f32,
    kills: u32,
}

pub(super) fn measure(stage: &Stage, duration_s: f32) -> Report {
    let mean = |steps_us: &[f32]| {
        (steps_us.iter().copied().map(f64::from).sum::<f64>() / steps_us.len() as f64) as f32
    };
    let run = |tanks: u32| {
        let (parked_us, _) = time_steps(stage, duration_s, tanks, None);
        let (steps_us, kills) = time_steps(stage, duration_s, tanks, Some([Skill::Normal; 2]));
        let step_us = mean(&steps_us);
        Run {
            tanks,
            times_real_time: TICK_S * 1e6 / step_us,
            step_us,
            step_p99_us: percentile(&steps_us, 0.99).unwrap_or_default(),
            step_worst_us: percentile(&steps_us, 1.0).unwrap_or_default(),
            per_tank_us: step_us / tanks as f32,
            parked_step_us: mean(&parked_us),
            kills,
        }
    };
    Report { map: stage.arena.map.name.clone(), duration_s, runs: TANK_COUNTS.map(run).into() }
}

/// The time of each step of the battle, sorted, and the kills made in it.
fn time_steps(
    stage: &Stage,
    duration_s: f32,
    bots: u32,
    skills: Option<[Skill; 2]>,
) -> (Vec<f32>, u32) {
    let rules = Rules { mode: Mode::Tdm, duration_s, score_limit: None, seed: 1 };
    let mut session = Session::solo(stage.clone(), rules, &Lineup { player: None, bots, skills });
    let mut steps_us = Vec::new();
    loop {
        let started = Instant::now();
        session.step(&Controls::default());
        let elapsed_us = started.elapsed().as_secs_f32() * 1e6;
        let ledger = session.world().ledger();
        match ledger.phase {
            Phase::Battle { .. } => steps_us.push(elapsed_us),
            Phase::Results { .. } => {
                steps_us.sort_by(f32::total_cmp);
                return (steps_us, ledger.team_scores.iter().sum());
            }
            Phase::Waiting | Phase::Countdown { .. } => {}
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let columns = [
            "tanks",
            "× real time",
            "step µs",
            "p99 µs",
            "worst µs",
            "µs per tank",
            "parked step µs",
            "kills",
        ];
        let mut table = Table::new(&[], &columns);
        for run in &self.runs {
            table.row(&[
                &run.tanks,
                &format!("{:.0}", run.times_real_time),
                &format!("{:.1}", run.step_us),
                &format!("{:.0}", run.step_p99_us),
                &format!("{:.0}", run.step_worst_us),
                &format!("{:.2}", run.per_tank_us),
                &format!("{:.1}", run.parked_step_us),
                &run.kills,
            ]);
        }
        write!(
            out,
            "{} of team deathmatch on {}, on one core\n\n{table}",
            app::clock(self.duration_s),
            self.map
        )
    }
}
