//! One match of bots on the simulated network, and what can be measured in it.

use std::time::Duration;

use content::Skill;
use glam::Vec2;
use net::{Game, PackedStage, Setup, Sharing, Stages, Verdict};
use session::{Carrier, Newcomer, Outcome, Simulation};
use sim::{Mode, Phase, Random, Team, Tick};
use transport::{Conditions, Traffic};

/// Runs of more peers than this keep full replicas at only a sample of them.
const MOST_FULL_PEERS: usize = 64;
const SAMPLED_OBSERVERS: usize = 16;
/// Shares no factor with the three ticks between updates, so that every age of update is seen.
const SAMPLES_EVERY_TICKS: u32 = 5;
const COORDINATOR_OF_A_THOUSAND_KBIT: u32 = 10_000;
const FORMS_WITHIN_S: u32 = 300;

#[derive(Debug, Clone)]
pub(crate) struct Trial {
    pub stage: PackedStage,
    pub mode: Mode,
    pub peers: usize,
    /// `None` is unlimited.
    pub uplink_kbit: Option<u32>,
    pub sharing: Sharing,
    pub carrier: Carrier,
    pub duration_s: f32,
    pub skills: &'static [Skill],
    pub seed: u64,
}

/// What was seen over one stretch of a battle.
#[derive(Debug, Default)]
pub(super) struct Observations {
    pub seconds: f32,
    /// Each peer's, in the stretch.
    pub traffic: Vec<Traffic>,
    pub attended_errors_m: Vec<f32>,
    pub other_errors_m: Vec<f32>,
    /// Looks at an attended tank, and how many found it at ten updates a second or more.
    pub attended_looks: u32,
    pub at_ten_hertz: u32,
    pub carrier_ages_s: Vec<f32>,
    pub clock_errors_s: Vec<f32>,
    /// Each with the round trip between the two peers.
    pub verdicts: Vec<(Verdict, Duration)>,
}

/// Where an observer showed a tank.
struct Look {
    tank: usize,
    tick: Tick,
    life: u32,
    at: Vec2,
    is_attended: bool,
}

pub(crate) struct Run {
    pub simulation: Simulation,
    observers: Vec<bool>,
}

impl Trial {
    /// Round trips of 40 to 80 ms, and 1% loss.
    fn connection(&self, random: &mut Random) -> Conditions {
        let delay = Duration::from_secs_f32(random.between(0.010, 0.020));
        Conditions { uplink_kbit: self.uplink_kbit, delay, loss: 0.01, ..Conditions::default() }
    }

    /// Each six in a row are of one skill: the three classes, on both teams.
    pub(super) fn skill(&self, host: usize) -> Skill {
        self.skills[host / 6 % self.skills.len()]
    }

    pub(super) fn bot(&self, host: usize) -> Newcomer {
        self.newcomer(host, Conditions::default())
    }

    fn newcomer(&self, host: usize, connection: Conditions) -> Newcomer {
        let mut who = Newcomer::bot(host as u32, self.skill(host), connection);
        who.choice.team = Some(Team::BOTH[host % 2]);
        who
    }

    /// Has every peer join, and plays up to the first tick of the battle.
    pub(crate) fn begin(&self) -> Result<Run, String> {
        let mut simulation = Simulation::new(self.carrier, self.seed, Stages::default());
        let mut random = Random::new(self.seed, 1);
        let seats = self.peers as u32;
        let setup = Setup {
            mode: self.mode,
            duration_s: self.duration_s,
            score_limit: Some(0),
            seed: self.seed,
            bots: Some(0),
            wait_for: Some(seats),
            seats,
            ..Setup::default()
        };
        let stride = if self.peers > MOST_FULL_PEERS { self.peers / SAMPLED_OBSERVERS } else { 1 };
        // An odd stride samples both teams. The coordinator is left out of a sample, being unlike the rest.
        let stride = (stride - 1) | 1;
        let observers =
            Vec::from_iter((0..self.peers).map(|host| {
                stride == 1 || host % stride == 1 && host / stride < SAMPLED_OBSERVERS
            }));
        for (host, &is_observer) in observers.iter().enumerate() {
            let mut who = self.newcomer(host, self.connection(&mut random));
            if self.carrier == Carrier::Messages {
                // That carrier does not pace a long message, such as the map.
                (who.uplink_kbit, who.connection.uplink_kbit) = (Some(u32::MAX), None);
            }
            if host == 0 {
                simulation
                    .host(who, setup.clone(), self.stage.clone())
                    .map_err(|error| error.to_string())?;
            } else {
                simulation.join(who, 0);
            }
            simulation.node_mut(host).set_sharing(self.sharing);
            if !is_observer {
                simulation.node_mut(host).make_sketchy();
            }
            // As fast as the host's uplink can send each its welcome.
            let pause_s = self
                .uplink_kbit
                .filter(|_| self.carrier == Carrier::Quic)
                .map_or(0.002, |kbit| 64.0 / kbit as f32);
            simulation.run_for(pause_s);
        }
        let is_battle = |simulation: &Simulation, host: usize| {
            simulation.node(host).game().is_some_and(|game| game.world().ledger().is_battle())
        };
        let mut is_capped = self.carrier == Carrier::Quic;
        for _ in 0..FORMS_WITHIN_S * 50 {
            if let Some(failure) = simulation.hosts().find_map(|host| simulation.failure(host)) {
                return Err(format!("a peer could not join: {failure}"));
            }
            if !is_capped && simulation.node(0).game().is_some() {
                is_capped = true;
                simulation.hosts().for_each(|host| simulation.set_uplink(host, self.uplink_kbit));
                // The log of a thousand peers' hits, sent to each, is more than one such uplink.
                simulation.set_uplink(0, Some(COORDINATOR_OF_A_THOUSAND_KBIT));
            }
            if is_battle(&simulation, 0) {
                return Ok(Run { simulation, observers });
            }
            simulation.run_for(0.02);
        }
        Err(format!("{} peers had not linked up after {FORMS_WITHIN_S} s", self.peers))
    }
}

impl Run {
    pub(super) fn observe(&mut self, seconds: f32) -> Observations {
        let Self { simulation, observers } = self;
        let before =
            Vec::from_iter(simulation.hosts().map(|host| simulation.network.traffic(host)));
        let delays = Vec::from_iter(
            simulation.hosts().map(|host| simulation.network.conditions(host).delay),
        );
        simulation.hosts().for_each(|host| drop(simulation.node_mut(host).take_verdicts()));
        let first_tick = simulation.node(0).tick();
        let mut seen = Observations { seconds, ..Observations::default() };
        // By tank and tick: its life, and where it really was while alive.
        let mut truth: Vec<Vec<Option<(u32, Vec2)>>> = vec![Vec::new(); observers.len()];
        let (mut looks, mut last_ticks) = (Vec::new(), vec![Tick(0); observers.len()]);

        let end = simulation.now() + Duration::from_secs_f32(seconds);
        simulation.run_until(end, |simulation, host| {
            for verdict in simulation.node_mut(host).take_verdicts() {
                let judge =
                    simulation.hosts().find(|&other| simulation.node(other).id() == verdict.judge);
                seen.verdicts.push((verdict, 2 * (delays[host] + delays[judge.unwrap_or(host)])));
            }
            let Some(game) = simulation.node(host).game() else { return };
            let tick = game.world().now();
            let Some(index) = tick.0.checked_sub(first_tick.0) else { return };
            if std::mem::replace(&mut last_ticks[host], tick) == tick {
                return;
            }
            if let Some(own) = game.player().and_then(|tank| game.world().living(tank))
                && let Some(track) = truth.get_mut(own.id().0 as usize)
            {
                track.resize(index as usize, None);
                track.push(Some((own.state.life, own.at())));
            }
            if observers[host] && index % SAMPLES_EVERY_TICKS == 0 {
                look(game, &mut looks, &mut seen);
                seen.clock_errors_s.push(
                    simulation
                        .time_of(host, tick)
                        .abs_diff(simulation.time_of(0, tick))
                        .as_secs_f32(),
                );
            }
        });

        for Look { tank, tick, life, at, is_attended } in looks {
            let real =
                truth.get(tank).and_then(|track| *track.get((tick.0 - first_tick.0) as usize)?);
            if let Some((_, real)) = real.filter(|&(real_life, _)| real_life == life) {
                let errors = if is_attended {
                    &mut seen.attended_errors_m
                } else {
                    &mut seen.other_errors_m
                };
                errors.push(at.distance(real));
            }
        }
        seen.traffic = Vec::from_iter(before.into_iter().enumerate().map(|(host, before)| {
            let Traffic { bytes, packets, overflowed } = simulation.network.traffic(host);
            Traffic {
                bytes: bytes - before.bytes,
                packets: packets - before.packets,
                overflowed: overflowed - before.overflowed,
            }
        }));
        for list in [
            &mut seen.attended_errors_m,
            &mut seen.other_errors_m,
            &mut seen.carrier_ages_s,
            &mut seen.clock_errors_s,
        ] {
            list.sort_by(f32::total_cmp);
        }
        seen
    }

    /// How many members the match has lost since it began, whether or not they have come back.
    pub(super) fn dropped(&self) -> usize {
        let simulation = &self.simulation;
        let is_original = |host: &usize| {
            let node = simulation.node(*host);
            simulation.is_playing(*host)
                && (node.id().0 as usize) < self.observers.len()
                && node.roster().coordinator().0 == 0
                && simulation.node(0).roster().member(node.id()).is_some()
        };
        self.observers.len() - simulation.hosts().filter(is_original).count()
    }

    /// Plays to the end, and gives each peer's scoreboard.
    pub(super) fn finish(&mut self) -> Vec<Option<Outcome>> {
        let simulation = &mut self.simulation;
        while simulation
            .node(0)
            .game()
            .is_some_and(|game| !matches!(game.world().ledger().phase, Phase::Results { .. }))
        {
            simulation.run_for(1.0);
        }
        simulation.run_for(5.0);
        simulation
            .hosts()
            .map(|host| Outcome::of(&simulation.node_mut(host).take_result()?))
            .collect()
    }
}

fn look(game: &Game, looks: &mut Vec<Look>, seen: &mut Observations) {
    let (world, attended, player) = (game.world(), game.attended(), game.player());
    let tick = world.now();
    for tank in
        world.tanks().iter().filter(|tank| tank.state.is_alive() && Some(tank.id()) != player)
    {
        let (is_attended, heard) = (attended.contains(&tank.id()), game.heard(tank.id()));
        looks.push(Look {
            tank: tank.id().0 as usize,
            tick,
            life: tank.state.life,
            at: tank.at(),
            is_attended,
        });
        if is_attended {
            seen.attended_looks += 1;
            seen.at_ten_hertz += u32::from(heard.is_some_and(|heard| heard.is_at_ten_hertz(tick)));
        }
        if let Some(heard) = heard.filter(|_| world.carries_flag(tank.id())) {
            seen.carrier_ages_s.push(tick.seconds_since(heard.reported));
        }
    }
}
