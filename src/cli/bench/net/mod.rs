//! `bench net`: focus sets beside equal-rate updates, with real QUIC on simulated links in virtual time.

mod fairness;
mod figures;
mod report;
mod statistics;
pub(super) mod trial;

use std::{error::Error, path::Path, time::Duration};

use app::Library;
use clap::{Args, ValueEnum};
use content::Skill;
use net::Sharing;
use session::Carrier;
use sim::Mode;

use self::{
    figures::{Flag, Scale, Wifi},
    report::Report,
    trial::Trial,
};
use super::play_all;
use crate::time;

/// The first shots come within about this long, so measuring starts after it.
const WARM_UP_S: f32 = 15.0;
const BOTH: [Sharing; 2] = [Sharing::FocusSets, Sharing::EqualRate];

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Part {
    /// 8 and 32 peers at 128 kbit/s, and 64 at 256
    Scale,
    /// 256 peers at 1 Mbit/s
    Large,
    /// How old the news of a flag carrier is, among 64 peers
    Flag,
    /// Whether a thin uplink changes who wins
    Fairness,
    /// Loss in bursts, jitter and blackouts
    Wifi,
    /// 1,000 peers, with no QUIC
    Thousand,
}

#[derive(Debug, Args)]
pub(crate) struct Flags {
    /// Run only this part; may be repeated [default: all]
    #[arg(long, value_name = "PART", conflicts_with = "peers")]
    only: Vec<Part>,
    /// Measure a match of this many peers instead
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=512))]
    peers: Option<u32>,
    /// Each one's uplink, with --peers
    #[arg(long, value_name = "KBIT", default_value_t = 128, requires = "peers", value_parser = crate::arguments::uplink_kbit())]
    uplink: u32,
    /// Virtual time to measure in each match [default: by part]
    #[arg(long, value_name = "TIME", value_parser = time::parse_duration_s)]
    duration: Option<f32>,
    /// Matches on each side of the fairness test
    #[arg(long, value_name = "N", default_value_t = 32, value_parser = clap::value_parser!(u32).range(1..=1000))]
    matches: u32,
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl Flags {
    fn has(&self, part: Part) -> bool {
        self.peers.is_none() && (self.only.is_empty() || self.only.contains(&part))
    }

    fn trial(
        &self,
        peers: usize,
        kbit: u32,
        sharing: Sharing,
        library: &Library,
    ) -> Result<Trial, app::Error> {
        let map = match peers {
            ..=16 => "quarry",
            17..=32 => "village",
            _ => "tundra",
        };
        Ok(Trial {
            stage: library.packed_stage(Path::new(map), None)?,
            mode: Mode::Tdm,
            peers,
            uplink_kbit: Some(kbit),
            sharing,
            carrier: Carrier::Quic,
            duration_s: 24.0 * 3600.0,
            skills: &[Skill::Normal],
            seed: self.seed,
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Aim {
    Scale,
    Flag,
    Wifi,
}

enum Finding {
    Scale(Scale),
    Flag(Flag),
    Wifi(Wifi),
}

pub(super) fn measure(flags: &Flags, library: &Library) -> Result<Report, Box<dyn Error>> {
    let mut jobs = jobs(flags, library)?;
    // The longest first, so that no core is left with one at the end.
    jobs.sort_by_key(|(_, trial, _)| std::cmp::Reverse(trial.peers));
    let findings = play_all(&jobs, |(aim, trial, seconds)| find(*aim, trial, *seconds));

    let mut report = Report::default();
    for finding in findings {
        match finding? {
            Finding::Scale(scale) => report.scale.push(scale),
            Finding::Flag(flag) => report.flag.push(flag),
            Finding::Wifi(wifi) => report.wifi.push(wifi),
        }
    }
    report.scale.sort_by_key(|scale| scale.peers);
    if flags.has(Part::Fairness) {
        let mixed = Trial {
            duration_s: flags.duration.unwrap_or(240.0),
            skills: &Skill::ALL,
            ..flags.trial(32, 128, Sharing::FocusSets, library)?
        };
        report.fairness = Some(fairness::measure(&mixed, flags.matches as usize)?);
    }
    Ok(report)
}

/// Each with the seconds to measure.
fn jobs(flags: &Flags, library: &Library) -> Result<Vec<(Aim, Trial, f32)>, app::Error> {
    let mut jobs = Vec::new();
    let trial = |peers, kbit, sharing| flags.trial(peers, kbit, sharing, library);
    let (has, seconds) = (|part| flags.has(part), |usual_s| flags.duration.unwrap_or(usual_s));
    let mut sizes = Vec::from_iter(flags.peers.map(|peers| (peers as usize, flags.uplink)));
    sizes.extend([(8, 128), (32, 128), (64, 256)].into_iter().filter(|_| has(Part::Scale)));
    sizes.extend(has(Part::Large).then_some((256, 1000)));
    for sharing in BOTH {
        for &(peers, kbit) in &sizes {
            jobs.push((
                Aim::Scale,
                trial(peers, kbit, sharing)?,
                seconds(if peers > 64 { 20.0 } else { 120.0 }),
            ));
        }
        if has(Part::Thousand) {
            jobs.push((
                Aim::Scale,
                Trial { carrier: Carrier::Messages, ..trial(1000, 1000, sharing)? },
                seconds(20.0),
            ));
        }
        if has(Part::Flag) {
            jobs.push((
                Aim::Flag,
                Trial { mode: Mode::Ctf, ..trial(64, 256, sharing)? },
                seconds(240.0),
            ));
        }
        if has(Part::Wifi) {
            jobs.push((
                Aim::Wifi,
                Trial { duration_s: seconds(120.0), ..trial(32, 128, sharing)? },
                0.0,
            ));
        }
    }
    Ok(jobs)
}

fn find(aim: Aim, trial: &Trial, seconds: f32) -> Result<Finding, String> {
    let mut run = trial.begin()?;
    Ok(match aim {
        Aim::Scale | Aim::Flag => {
            run.simulation.run_for(WARM_UP_S);
            let seen = run.observe(seconds);
            match aim {
                Aim::Scale => Finding::Scale(Scale::of(trial, &seen, run.dropped())),
                _ => Finding::Flag(Flag::of(trial, &seen)),
            }
        }
        Aim::Wifi => {
            let blackouts = spoil_the_wifi(&mut run.simulation, trial.duration_s);
            let outcomes = run.finish();
            Finding::Wifi(Wifi::of(trial, blackouts, run.dropped(), &outcomes))
        }
    })
}

/// Plays with 5% loss in bursts and 30 ms of jitter. Every ten seconds one peer loses its network for
/// two: the coordinator first, then the next in line, and so on. Gives how many did.
fn spoil_the_wifi(simulation: &mut session::Simulation, seconds: f32) -> usize {
    for host in simulation.hosts() {
        let connection = simulation.network.conditions(host);
        (connection.loss, connection.burst, connection.jitter) =
            (0.05, 4.0, Duration::from_millis(30));
    }
    let blackouts = (seconds / 10.0) as usize;
    for host in simulation.hosts().cycle().take(blackouts) {
        simulation.run_for(8.0);
        simulation.network.set_offline(host, true);
        simulation.run_for(2.0);
        simulation.network.set_offline(host, false);
    }
    blackouts
}
