//! One player's own file of a match on thin links, beside what the owners really did.

use std::{collections::BTreeMap, fmt, path::Path, sync::Arc, time::Duration};

use app::Library;
use content::Skill;
use glam::Vec2;
use net::Sharing;
use replay::{ANGLE_STEP_RAD, POSITION_STEP_M, Replay};
use serde::Serialize;
use session::{Carrier, Outcome, Simulation};
use sim::{Mode, Pose, TankId, Tick, wrap_angle};

use super::{Failed, OneFile, kb_per_tank_minute};
use crate::{
    bench::{net::trial::Trial, percentile},
    output::Table,
};

const UPLINK_KBIT: u32 = 128;
/// The peer whose file is looked at. It is not the coordinator.
const PLAYER: usize = 1;
/// The results show for 20 s, and then the next match begins.
const WAITS_AT_MOST_S: f32 = 19.0;

#[derive(Debug, Serialize)]
pub(super) struct Report {
    peers: usize,
    uplink_kbit: u32,
    duration_s: f32,
    /// Of all tanks at all ticks.
    exact_share: f32,
    /// From the whistle until the player had every track, unless that took too long.
    whole_after_s: Option<f32>,
    /// Each with the format's step. A position's is along either axis.
    worst_position_m: [f32; 2],
    worst_angle_deg: [f32; 2],
    /// The baseline: the same for what the player was shown in the match.
    live_worst_position_m: f32,
    is_scoreboard_equal: bool,
    kb_per_tank_minute: f64,
    /// The match's own traffic, with tracks shared and with none.
    play: [Play; 2],
}

#[derive(Debug, Serialize)]
struct Play {
    /// Of the tanks that each peer attends to.
    at_ten_hertz_share: f32,
    error_m: f32,
    error_p95_m: f32,
    sent_kbit_s: f32,
}

/// What was so, and what peers were shown.
#[derive(Default)]
struct Witnessed {
    /// With the tank's life and the hull's yaw.
    truth: BTreeMap<(Tick, TankId), (u32, Pose, f32)>,
    shown: Vec<Shown>,
    at_ten_hertz: usize,
}

/// Where a peer showed another's tank.
struct Shown {
    name: (Tick, TankId),
    life: u32,
    at: Vec2,
    is_to_the_player: bool,
    is_attended: bool,
}

pub(super) fn measure(
    peers: usize,
    duration_s: f32,
    library: &Library,
    folder: &Path,
) -> Result<Report, Failed> {
    let trial = Trial {
        stage: library.packed_stage("village".as_ref(), None)?,
        mode: Mode::Tdm,
        peers,
        uplink_kbit: Some(UPLINK_KBIT),
        sharing: Sharing::FocusSets,
        carrier: Carrier::Quic,
        duration_s,
        skills: &[Skill::Normal],
        seed: 1,
    };
    let (unshared, _) = play(&mut trial.begin()?.simulation, duration_s);

    let (mut simulation, path) = (trial.begin()?.simulation, folder.join("shared"));
    let archive = |host: usize| Arc::new(OneFile((host == PLAYER).then(|| path.clone())));
    let recordings = Vec::from_iter((0..peers).map(|host| simulation.record(host, archive(host))));
    let (shared, witnessed) = play(&mut simulation, duration_s);
    let whole_after_s =
        (1..=(WAITS_AT_MOST_S * 10.0) as u32).map(|it| it as f32 / 10.0).find(|_| {
            simulation.run_for(0.1);
            recordings[PLAYER].has_ended() && simulation.node(PLAYER).has_exchanged_parcels()
        });
    recordings[PLAYER].finish();
    let outcome = simulation.node_mut(0).take_result().as_ref().and_then(Outcome::of);

    let mut replay = Replay::open(&path)?;
    let (mut exact, mut count, mut worst_m, mut worst_rad) = (0, 0, 0.0_f32, 0.0_f32);
    let mut frame = replay.frame(0.0, None);
    // Its first second is left out, in which the peers began to record one after another.
    let first = Tick(((frame.time_s + 1.0) * 60.0) as u32);
    for (&(tick, id), &(_, pose, yaw)) in witnessed.truth.range((first, TankId(0))..) {
        if frame.time_s != tick.as_seconds() {
            frame = replay.frame(tick.as_seconds(), None);
        }
        let shown = frame.tank(id).ok_or("a tank is missing from the file")?.pose;
        let (error, turned) =
            ((shown.position - pose.position).abs(), shown.turret_yaw - pose.turret_yaw);
        let yaw_error = wrap_angle(yaw_of(&shown) - yaw);
        worst_m = worst_m.max(error.x).max(error.z);
        let errors = [yaw_error, wrap_angle(yaw_error + turned), shown.gun_pitch - pose.gun_pitch];
        worst_rad = errors.into_iter().map(f32::abs).fold(worst_rad, f32::max);
        (exact, count) = (exact + u32::from(replay.is_exact(frame.time_s, id)), count + 1);
    }
    let last = replay.frame(f64::MAX, None);
    let is_listed = |player: &session::PlayerResult| {
        let tally = last.tanks.iter().find(|tank| *tank.name == player.name).map(|tank| tank.tally);
        tally.is_some_and(|it| {
            (it.kills, it.deaths, it.damage) == (player.kills, player.deaths, player.damage)
        })
    };
    let live = witnessed.errors().filter(|(_, shown)| shown.is_to_the_player);
    Ok(Report {
        peers,
        uplink_kbit: UPLINK_KBIT,
        duration_s,
        exact_share: exact as f32 / count.max(1) as f32,
        whole_after_s,
        worst_position_m: [worst_m, POSITION_STEP_M],
        worst_angle_deg: [worst_rad, ANGLE_STEP_RAD].map(f32::to_degrees),
        live_worst_position_m: live.map(|(error, _)| error.abs().max_element()).fold(0.0, f32::max),
        is_scoreboard_equal: outcome.is_some_and(|it| it.players.iter().all(is_listed)),
        kb_per_tank_minute: kb_per_tank_minute(&path)?,
        play: [shared, unshared],
    })
}

fn yaw_of(pose: &Pose) -> f32 {
    let ahead = pose.rotation * glam::Vec3::NEG_Z;
    sim::yaw_of(Vec2::new(ahead.x, ahead.z))
}

/// Up to the whistle.
fn play(simulation: &mut Simulation, duration_s: f32) -> (Play, Witnessed) {
    let sent = |it: &Simulation| it.hosts().map(|host| it.limiter(host).sent_bytes()).sum::<u64>();
    let (mut witnessed, sent_before) = (Witnessed::default(), sent(simulation));
    simulation.run_until(
        simulation.now() + Duration::from_secs_f32(duration_s),
        |simulation, host| {
            let Some(game) = simulation.node(host).game() else { return };
            let now = game.world().now();
            for tank in game.world().tanks() {
                let (name, life) = ((now, tank.id()), tank.state.life);
                let is_attended = game.attended().contains(&tank.id());
                if game.player() == Some(tank.id()) {
                    witnessed.truth.entry(name).or_insert((life, tank.pose, tank.state.body.yaw));
                } else if tank.state.is_alive()
                    && now.0.is_multiple_of(5)
                    && (is_attended || host == PLAYER)
                {
                    let (at, is_to_the_player) = (tank.at(), host == PLAYER);
                    witnessed.shown.push(Shown { name, life, at, is_to_the_player, is_attended });
                    let is_heard = game.heard(tank.id()).is_some_and(|it| it.is_at_ten_hertz(now));
                    witnessed.at_ten_hertz += usize::from(is_attended && is_heard);
                }
            }
        },
    );
    let attended = witnessed.errors().filter(|(_, shown)| shown.is_attended);
    let mut errors_m = Vec::from_iter(attended.map(|(error, _)| error.length()));
    errors_m.sort_by(f32::total_cmp);
    let looks = witnessed.shown.iter().filter(|shown| shown.is_attended).count();
    let peers = simulation.hosts().len() as f32;
    let play = Play {
        at_ten_hertz_share: witnessed.at_ten_hertz as f32 / looks.max(1) as f32,
        error_m: errors_m.iter().sum::<f32>() / errors_m.len().max(1) as f32,
        error_p95_m: percentile(&errors_m, 0.95).unwrap_or_default(),
        sent_kbit_s: (sent(simulation) - sent_before) as f32 / 125.0 / peers / duration_s,
    };
    (play, witnessed)
}

impl Witnessed {
    fn errors(&self) -> impl Iterator<Item = (Vec2, &Shown)> {
        self.shown.iter().filter_map(|shown| {
            let (_, pose, _) = self.truth.get(&shown.name).filter(|it| it.0 == shown.life)?;
            Some((shown.at - Vec2::new(pose.position.x, pose.position.z), shown))
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { peers, uplink_kbit, live_worst_position_m, kb_per_tank_minute, .. } = self;
        let ([worst_m, step_m], [worst_deg, step_deg]) =
            (self.worst_position_m, self.worst_angle_deg);
        let whole = self.whole_after_s.map_or(format!("not whole {WAITS_AT_MOST_S} s"), |time_s| {
            format!("whole {time_s:.1} s")
        });
        let scoreboard = if self.is_scoreboard_equal { "equals" } else { "DIFFERS FROM" };
        let numbers = ["attended at 10 Hz", "their error, m", "p95, m", "kbit/s sent"];
        let mut table = Table::new(&["the match"], &numbers);
        for (title, play) in ["with tracks shared", "with none"].iter().zip(&self.play) {
            table.row(&[
                title,
                &format!("{:.1}%", play.at_ten_hertz_share * 100.0),
                &format!("{:.3}", play.error_m),
                &format!("{:.2}", play.error_p95_m),
                &format!("{:.1}", play.sent_kbit_s),
            ]);
        }
        write!(
            out,
            "Sharing: {peers} peers at {uplink_kbit} kbit/s for {}.\n\
             One player's file was {whole} after the whistle, and is {:.2}% exact.\n\
             Its worst errors are {worst_m:.4} m and {worst_deg:.3}°, in steps of {step_m} m and \
             {step_deg:.3}°. Live, the worst was {live_worst_position_m:.1} m.\n\
             Its scoreboard {scoreboard} the match's. It takes {kb_per_tank_minute:.2} kB per tank-minute.\n\n{table}",
            app::clock(self.duration_s),
            self.exact_share * 100.0,
        )
    }
}
