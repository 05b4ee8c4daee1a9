//! The Netcode lab: a battle whose bots are real peers, on simulated links.

use std::{ops::RangeInclusive, time::Duration};

use content::{FileError, Skill};
use net::{Choice, Command, Gaze, Node, PackedStage, Setup, Sharing, Stages};
use sim::{Controls, Random, Skin, Team, call_signs};
use transport::Conditions;

use crate::{Carrier, Netcode, Newcomer, Player, Simulation, netcode::Gauge};

/// The player joins another's match, as most players do.
const PLAYER: usize = 1;
const WARM_UP_S: f32 = 12.0;
const FORMS_WITHIN_S: u32 = 60;

/// Every peer has the same link.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LabSettings {
    pub uplink_kbit: u32,
    pub round_trip_ms: u32,
    pub loss_percent: u32,
    pub sharing: Sharing,
    /// A bot drives the player's tank, so that there is something to see while the sliders move.
    pub is_on_autopilot: bool,
}

impl LabSettings {
    pub const UPLINK_KBIT: RangeInclusive<u32> = 32..=1024;
    pub const ROUND_TRIP_MS: RangeInclusive<u32> = 0..=300;
    pub const LOSS_PERCENT: RangeInclusive<u32> = 0..=20;

    fn connection(self) -> Conditions {
        Conditions {
            uplink_kbit: Some(self.uplink_kbit),
            delay: Duration::from_millis(self.round_trip_ms.into()) / 4,
            loss: self.loss_percent as f32 / 100.0,
            ..Conditions::default()
        }
    }
}

impl Default for LabSettings {
    fn default() -> Self {
        Self {
            uplink_kbit: 128,
            round_trip_ms: 60,
            loss_percent: 1,
            sharing: Sharing::FocusSets,
            is_on_autopilot: true,
        }
    }
}

pub struct Lab {
    simulation: Simulation,
    settings: Option<LabSettings>,
    gauge: Gauge,
}

impl Lab {
    pub const PEERS: u32 = 32;

    /// Links the peers up and plays up to the first shots, which takes a few seconds.
    pub fn new(
        player: &Player,
        setup: Setup,
        stage: PackedStage,
        stages: Stages,
    ) -> Result<Self, FileError> {
        let mut simulation = Simulation::new(Carrier::Quic, setup.seed, stages);
        let quick = Conditions { uplink_kbit: Some(4000), ..LabSettings::default().connection() };
        let mut names = call_signs(&mut Random::new(setup.seed, u64::MAX));
        let mut newcomer = |number: u32| {
            let bot = Newcomer::bot(number, Skill::Normal, quick);
            let team = Some(Team::BOTH[usize::from(number % 2 != PLAYER as u32 % 2)]);
            if number as usize == PLAYER {
                let choice = Choice { team, class: player.class, is_ready: true };
                Newcomer { name: player.name.clone(), choice, ..bot }
            } else {
                Newcomer {
                    name: names.next().unwrap_or_default(),
                    choice: Choice { team, ..bot.choice },
                    ..bot
                }
            }
        };
        let setup = Setup { bots: Some(0), wait_for: Some(Self::PEERS), ..setup };
        let host = simulation.host(newcomer(0), setup, stage)?;
        for number in 1..Self::PEERS {
            simulation.join(newcomer(number), host);
        }
        let has_a_tank =
            |node: &Node| node.game().and_then(|it| it.world().tank(it.player()?)).is_some();
        for _ in 0..FORMS_WITHIN_S * 4 {
            if !has_a_tank(simulation.node(PLAYER)) {
                simulation.run_for(0.25);
            }
        }
        let mut lab = Self { simulation, settings: None, gauge: Gauge::default() };
        lab.adjust(LabSettings::default());
        // The graphs should have a fight to show from the start.
        lab.simulation.run_for(WARM_UP_S);
        Ok(lab)
    }

    pub fn adjust(&mut self, settings: LabSettings) {
        if self.settings.replace(settings) != Some(settings) {
            self.simulation
                .node_mut(PLAYER)
                .set_autopilot(settings.is_on_autopilot.then_some(Skill::Hard));
            for host in self.simulation.hosts() {
                *self.simulation.network.conditions(host) = settings.connection();
                self.simulation.set_uplink(host, Some(settings.uplink_kbit));
                self.simulation.node_mut(host).set_sharing(settings.sharing);
            }
        }
    }

    /// The player's own peer.
    pub fn node(&self) -> &Node {
        self.simulation.node(PLAYER)
    }

    pub(crate) fn restart(&mut self) {
        self.simulation.hosts().for_each(|host| self.simulation.command(host, Command::Start));
    }

    pub(crate) fn wear(&mut self, skin: Option<Skin>) {
        self.simulation.command(PLAYER, Command::Wear(skin));
    }

    /// Runs every peer for one tick of the player's.
    pub fn step(&mut self, controls: &Controls, camera: Option<Gaze>) -> Netcode {
        let simulation = &mut self.simulation;
        simulation.set_controls(PLAYER, *controls, camera);
        // To halfway between two ticks, when all the peers have had the same number.
        let half = Duration::from_secs_f32(sim::TICK_S / 2.0);
        let next = simulation.time_of(PLAYER, simulation.node(PLAYER).tick() + 1) + half;
        simulation
            .run_until(next.clamp(simulation.now() + half, simulation.now() + 4 * half), |_, _| {});

        let (simulation, own) = (&self.simulation, self.simulation.node(PLAYER));
        let truth = |tank| {
            let world = own.game()?.world();
            let owner = world.ledger().owner_of(tank)?;
            let theirs = simulation
                .hosts()
                .map(|host| simulation.node(host))
                .find(|node| node.id() == owner)?;
            let real = theirs.game()?.world().tank(tank)?.state;
            let at = real.body.at + real.body.velocity() * world.now().seconds_since(real.tick);
            (world.tank(tank)?.state.life == real.life).then_some((at, real.body.yaw))
        };
        self.gauge.look(own, simulation.limiter(PLAYER), simulation.now(), truth);
        self.gauge.read(own, truth)
    }
}
