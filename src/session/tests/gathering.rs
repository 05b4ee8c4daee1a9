//! A match on the simulated network, with a witness to every hit.

use std::{collections::BTreeMap, sync::LazyLock, time::Duration};

use content::{Skill, Source};
use net::{Command, Game, Node, PackedStage, Setup, Stages};
use session::{Carrier, Newcomer, Outcome, Simulation};
use sim::{EventId, Hit, Ledger, Mode, Phase, TankId, Tick, What};
use transport::Conditions;

pub(crate) const QUARRY: &str = include_str!("../../../assets/maps/quarry.ron");

pub(crate) fn packed(map: &str) -> PackedStage {
    PackedStage::new(
        &Source::new("map", map),
        &Source::new("tanks", include_str!("../../../assets/tanks.ron")),
    )
}

pub(crate) const LAN: Conditions = Conditions {
    uplink_kbit: None,
    delay: Duration::from_millis(1),
    jitter: Duration::ZERO,
    loss: 0.0,
    burst: 0.0,
};
pub(crate) const THIN: Conditions =
    Conditions { uplink_kbit: Some(128), delay: Duration::from_millis(15), loss: 0.01, ..LAN };

pub(crate) fn setup(players: usize, bots: u32, duration_s: f32) -> Setup {
    let wait_for = Some(players as u32);
    Setup {
        mode: Mode::Tdm,
        duration_s,
        score_limit: Some(0),
        bots: Some(bots),
        wait_for,
        ..Setup::default()
    }
}

pub(crate) fn bot(number: usize, connection: Conditions) -> Newcomer {
    Newcomer::bot(number as u32, Skill::Hard, connection)
}

pub(crate) struct Gathering {
    pub simulation: Simulation,
    /// As the victims' owners applied them, each with the host that did.
    hits: BTreeMap<(usize, EventId), Applied>,
}

struct Applied {
    hit: Hit,
    tick: Tick,
    health_left: u32,
}

impl Gathering {
    pub(crate) fn hosted_by(host: Newcomer, setup: Setup) -> Self {
        static STAGES: LazyLock<Stages> = LazyLock::new(Stages::default);
        let mut simulation = Simulation::new(Carrier::Quic, setup.seed, STAGES.clone());
        simulation.host(host, setup, packed(QUARRY)).unwrap();
        Self { simulation, hits: BTreeMap::new() }
    }

    /// Once the battle has begun everywhere.
    pub(crate) fn in_battle(setup: Setup, connection: Conditions) -> Self {
        let players = setup.wait_for.unwrap() as usize;
        let mut gathering = Self::hosted_by(bot(0, connection), setup);
        for number in 1..players {
            // On a very poor link a knock can go unanswered, and a player would try again.
            let mut tries = (0..3).map(|_| {
                let host = gathering.join(bot(number, connection), 0);
                gathering.simulation.is_playing(host)
            });
            assert!(tries.any(|is_in| is_in));
        }
        gathering.run_until(30.0, |it| {
            it.playing().all(|host| it.node(host).game().is_some() && it.ledger(host).is_battle())
        });
        gathering
    }

    /// Until it is in, or turned away.
    #[track_caller]
    pub(crate) fn join(&mut self, who: Newcomer, door: usize) -> usize {
        let host = self.simulation.join(who, door);
        self.run_until(15.0, |it| {
            it.simulation.is_playing(host) || it.simulation.failure(host).is_some()
        });
        host
    }

    pub(crate) fn run(&mut self, seconds: f32) {
        let end = self.simulation.now() + Duration::from_secs_f32(seconds);
        self.simulation.run_until(end, |simulation, host| {
            let node = simulation.node(host);
            let Some(world) = node.game().map(Game::world) else { return };
            for event in world.events().rev().take(64) {
                if let (&What::Hit(hit), true) = (&event.what, event.id.peer == node.id()) {
                    self.hits.entry((host, event.id)).or_insert_with(|| Applied {
                        hit,
                        tick: event.tick,
                        health_left: world.tank(hit.victim).map_or(0, |it| it.state.health),
                    });
                }
            }
        });
    }

    /// The virtual time that it took.
    #[track_caller]
    pub(crate) fn run_until(&mut self, most_s: f32, is_so: impl Fn(&Self) -> bool) -> f32 {
        let began = self.simulation.now();
        loop {
            let taken_s = (self.simulation.now() - began).as_secs_f32();
            if is_so(self) {
                return taken_s;
            }
            assert!(taken_s < most_s, "it was still not so after {most_s} s:\n{}", self.describe());
            self.run(0.05);
        }
    }

    fn describe(&self) -> String {
        let describe = |host: usize| {
            let (node, roster) = (self.node(host), self.node(host).roster());
            let members = Vec::from_iter(roster.members().map(|member| member.id.0));
            let state = (
                self.simulation.is_playing(host),
                node.status(),
                node.id(),
                roster.coordinator(),
                node.tick(),
            );
            format!("{host}: {state:?} {members:?}\n")
        };
        self.simulation.hosts().map(describe).collect()
    }

    pub(crate) fn command(&mut self, host: usize, command: Command) {
        self.simulation.command(host, command);
    }

    pub(crate) fn node(&self, host: usize) -> &Node {
        self.simulation.node(host)
    }

    #[track_caller]
    pub(crate) fn game(&self, host: usize) -> &Game {
        self.node(host).game().unwrap()
    }

    #[track_caller]
    pub(crate) fn ledger(&self, host: usize) -> &Ledger {
        self.game(host).world().ledger()
    }

    #[track_caller]
    pub(crate) fn tank(&self, host: usize) -> TankId {
        self.game(host).player().unwrap()
    }

    pub(crate) fn playing(&self) -> impl Iterator<Item = usize> + Clone {
        self.simulation.hosts().filter(|&host| self.simulation.is_playing(host))
    }

    /// Whether all who are awake have one coordinator, and it has exactly them for members.
    pub(crate) fn is_whole(&self) -> bool {
        let mut ids = Vec::from_iter(self.playing().map(|host| self.node(host).id()));
        ids.sort();
        let coordinators =
            Vec::from_iter(self.playing().filter(|&host| self.node(host).is_coordinator()));
        let [coordinator] = coordinators[..] else { return false };
        self.playing().map(|host| self.node(host)).all(|node| {
            node.roster().members().map(|member| member.id).eq(ids.iter().copied())
                && node.roster().coordinator() == self.node(coordinator).id()
                && !node.is_out_of_touch()
        })
    }

    pub(crate) fn cut(&mut self, some: &[usize], is_cut: bool) {
        for other in self.simulation.hosts().filter(|host| !some.contains(host)) {
            for &one in some {
                self.simulation.network.set_cut(one, other, is_cut);
                self.simulation.network.set_cut(other, one, is_cut);
            }
        }
    }

    /// Plays to one scoreboard, and checks that nobody was taken for a cheat.
    #[track_caller]
    pub(crate) fn finish(&mut self) -> Outcome {
        let outcome = self.one_scoreboard();
        for host in self.playing() {
            let node = self.node(host);
            let refused =
                node.roster().members().filter_map(|it| node.contact(it.id)).map(|it| it.refused);
            assert_eq!(refused.sum::<u32>(), 0, "host {host} suspects someone");
        }
        outcome
    }

    /// Plays to the results, and checks that everyone has the same and that no shot did harm twice.
    #[track_caller]
    pub(crate) fn one_scoreboard(&mut self) -> Outcome {
        self.run_until(600.0, |it| {
            it.playing().all(|host| matches!(it.ledger(host).phase, Phase::Results { .. }))
        });
        let hosts = Vec::from_iter(self.playing());
        let mut outcomes = hosts
            .into_iter()
            .map(|host| Outcome::of(&self.simulation.node_mut(host).take_result().unwrap()));
        let outcome = outcomes.next().unwrap().unwrap();
        outcomes.for_each(|other| assert_eq!(other.as_ref(), Some(&outcome)));
        // A peer that was lost may have applied a hit that nobody heard of. Its successor then does.
        let has_lasted = |host: usize, id: EventId| {
            self.simulation.is_playing(host) && self.node(host).id() == id.peer
        };
        let hits = self.hits.iter().filter(|((host, id), _)| has_lasted(*host, *id));
        let mut hits = Vec::from_iter(hits.map(|((host, _), applied)| (applied, host)));
        let shot = |it: &Applied| (it.hit.shooter, it.hit.fired);
        hits.sort_by_key(|(it, _)| (shot(it), it.tick));
        for pair in hits.windows(2) {
            let [(first, one), (second, other)] = [pair[0], pair[1]];
            // So may one whose tank was being handed over. The new owner has it without that harm.
            let is_made_good =
                one != other && second.health_left + second.hit.damage > first.health_left;
            assert!(shot(first) != shot(second) || is_made_good, "a shot did harm twice");
        }
        outcome
    }

    /// Of the hits that `counts`, by the host that applied them and the tick. Each shot counts once.
    pub(crate) fn damage(&self, counts: impl Fn(usize, Tick) -> bool) -> u32 {
        let hits = self.hits.iter().filter(|((host, _), it)| counts(*host, it.tick));
        let mut shots = BTreeMap::new();
        for (_, Applied { hit, .. }) in hits {
            let most = shots.entry((hit.shooter, hit.fired)).or_default();
            *most = hit.damage.max(*most);
        }
        shots.values().sum()
    }
}

pub(crate) fn total_damage(outcome: &Outcome) -> u32 {
    outcome.players.iter().map(|player| player.damage).sum()
}
