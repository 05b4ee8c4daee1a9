//! `bench fights`.

use std::fmt;

use content::Skill;
use serde::Serialize;
use session::Statistics;
use sim::{Mode, Phase, Stage};

use super::{full_match, percentile, play_all};
use crate::output::Table;

const OPENING_S: f32 = 120.0;

#[derive(Debug, Serialize)]
pub(super) struct Report {
    matches_each: u32,
    pairs: Vec<Pair>,
}

/// Counts are the fewest in any match and times the longest, so that no bad match hides in a mean.
#[derive(Debug, Serialize)]
struct Pair {
    map: String,
    mode: Mode,
    tanks: u32,
    kills_in_two_minutes: u32,
    kills: u32,
    captures: u32,
    points_turned: u32,
    first_contact_s: f32,
    longest_stall_s: f32,
    mean_duration_s: f32,
    hit_share: f32,
    /// The 10th, 50th and 90th percentiles.
    hit_range_m: [f32; 3],
}

struct Played {
    statistics: Statistics,
    opening_kills: u32,
    duration_s: f32,
}

pub(super) fn measure(stages: &[Stage], matches_each: u32) -> Report {
    let pairs: Vec<(&Stage, Mode)> =
        stages.iter().flat_map(|stage| Mode::ALL.map(|mode| (stage, mode))).collect();
    let jobs: Vec<_> =
        pairs.iter().flat_map(|&pair| (1..=matches_each).map(move |seed| (pair, seed))).collect();
    let played = play_all(&jobs, |&((stage, mode), seed)| play(stage, mode, seed.into()));
    let pairs = pairs.iter().zip(played.chunks(matches_each as usize));
    Report {
        matches_each,
        pairs: pairs.map(|(&(stage, mode), played)| summarise(stage, mode, played)).collect(),
    }
}

fn play(stage: &Stage, mode: Mode, seed: u64) -> Played {
    let (mut statistics, mut opening_kills) = (Statistics::default(), 0);
    let outcome = full_match(stage, mode, [Skill::Normal; 2], seed).play_out(|world| {
        statistics.watch(world);
        if matches!(world.ledger().phase, Phase::Battle { began, .. } if world.now() < began.after(OPENING_S)) {
            opening_kills = statistics.kills;
        }
    });
    Played { statistics, opening_kills, duration_s: outcome.duration_s }
}

fn summarise(stage: &Stage, mode: Mode, played: &[Played]) -> Pair {
    let fewest = |count: fn(&Played) -> u32| played.iter().map(count).min().unwrap_or(0);
    let longest = |time_s: fn(&Played) -> f32| played.iter().map(time_s).fold(0.0, f32::max);
    let mut ranges_m: Vec<f32> =
        played.iter().flat_map(|each| each.statistics.hit_ranges_m.iter().copied()).collect();
    ranges_m.sort_by(f32::total_cmp);
    let shots: u32 = played.iter().map(|each| each.statistics.shots).sum();
    Pair {
        map: stage.arena.map.name.clone(),
        mode,
        tanks: stage.arena.map.tanks,
        kills_in_two_minutes: fewest(|each| each.opening_kills),
        kills: fewest(|each| each.statistics.kills),
        captures: fewest(|each| each.statistics.captures),
        points_turned: fewest(|each| each.statistics.points_turned),
        first_contact_s: longest(|each| each.statistics.first_contact_s.unwrap_or(each.duration_s)),
        longest_stall_s: longest(|each| each.statistics.longest_stall_s),
        mean_duration_s: played.iter().map(|each| each.duration_s).sum::<f32>()
            / played.len() as f32,
        hit_share: ranges_m.len() as f32 / shots.max(1) as f32,
        hit_range_m: [0.1, 0.5, 0.9].map(|share| percentile(&ranges_m, share).unwrap_or_default()),
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut table = Table::new(
            &["map", "mode"],
            &[
                "tanks",
                "kills by 2:00",
                "kills",
                "captures",
                "points turned",
                "contact s",
                "stall s",
                "length",
                "hits",
                "range m",
            ],
        );
        for pair in &self.pairs {
            let only_in = |mode: Mode, count: u32| {
                if pair.mode == mode { count.to_string() } else { "-".into() }
            };
            let [near_m, median_m, far_m] = pair.hit_range_m;
            table.row(&[
                &pair.map,
                &pair.mode.id(),
                &pair.tanks,
                &pair.kills_in_two_minutes,
                &pair.kills,
                &only_in(Mode::Ctf, pair.captures),
                &only_in(Mode::Control, pair.points_turned),
                &format!("{:.1}", pair.first_contact_s),
                &format!("{:.1}", pair.longest_stall_s),
                &app::clock(pair.mean_duration_s),
                &format!("{:.0}%", pair.hit_share * 100.0),
                &format!("{near_m:.0}/{median_m:.0}/{far_m:.0}"),
            ]);
        }
        writeln!(
            out,
            "{} full-length matches of normal bots for each map and mode\n\n{table}",
            self.matches_each
        )?;
        writeln!(
            out,
            "Counts are the fewest in any match. Contact and stall are the longest: a stall is a"
        )?;
        writeln!(
            out,
            "living tank staying within 3 m of one place. Range is p10/p50/p90 of all hits."
        )
    }
}
