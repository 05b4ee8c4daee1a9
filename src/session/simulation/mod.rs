//! Every peer of a match in one process, on a simulated network in virtual time. The nodes and the
//! QUIC are the ones that a real match runs.

mod switchboard;

use std::{cmp::Reverse, collections::BinaryHeap, sync::Arc, time::Duration};

use content::{FileError, Skill};
use net::{Applicant, Choice, Command, Gaze, Node, PackedStage, Role, Setup, Stages, Status};
use sim::{Controls, Random};
use transport::{Conditions, Identity, Limiter, MeshConfig, Network, Password};

use self::switchboard::Switchboard;
use crate::{
    Archive, Failure, Recording,
    wiring::{self, Wiring},
};

/// What carries the nodes' messages.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Carrier {
    Quic,
    /// No QUIC: each message is charged a packet's overhead and delivered. It is for a thousand
    /// peers, and knows nothing of faults.
    Messages,
}

#[derive(Debug, Clone)]
pub struct Newcomer {
    pub name: String,
    pub role: Role,
    pub choice: Choice,
    pub autopilot: Option<Skill>,
    /// Two newcomers of one number have one identity.
    pub identity: u32,
    pub password: Password,
    /// What it is told that its uplink is, whatever its connection really allows.
    pub uplink_kbit: Option<u32>,
    pub connection: Conditions,
}

impl Newcomer {
    /// A player with a bot at the controls, who knows its uplink.
    pub fn bot(number: u32, skill: Skill, connection: Conditions) -> Self {
        Self {
            name: format!("Peer {number}"),
            role: Role::Player,
            choice: Choice {
                class: content::Class::ALL[number as usize / 2 % 3],
                ..Choice::default()
            },
            autopilot: Some(skill),
            identity: number,
            password: Password::default(),
            uplink_kbit: connection.uplink_kbit,
            connection,
        }
    }
}

struct Host {
    node: Node,
    /// `None` at message level.
    wiring: Option<Box<Wiring>>,
    /// How far its own clock is ahead of the simulation's.
    skew: Duration,
    controls: Controls,
    camera: Option<Gaze>,
    asleep_since: Option<Duration>,
    recording: Option<Recording>,
}

/// Hosts are numbered from 0 as they are added, as the network's are.
pub struct Simulation {
    pub network: Network,
    carrier: Carrier,
    hosts: Vec<Host>,
    switchboard: Switchboard,
    stages: Stages,
    random: Random,
    now: Duration,
    wakes: BinaryHeap<Reverse<(Duration, usize)>>,
}

impl Simulation {
    /// The same seed and the same calls give the same match.
    pub fn new(carrier: Carrier, seed: u64, stages: Stages) -> Self {
        Self {
            network: Network::new(seed),
            carrier,
            hosts: Vec::new(),
            switchboard: Switchboard::default(),
            stages,
            random: Random::new(seed, 0),
            now: Duration::ZERO,
            wakes: BinaryHeap::new(),
        }
    }

    pub fn host(
        &mut self,
        who: Newcomer,
        setup: Setup,
        stage: PackedStage,
    ) -> Result<usize, FileError> {
        let stages = self.stages.clone();
        self.add(who, |now, applicant| Node::host(now, applicant, setup, stage, stages))
    }

    /// Through the host numbered `door`.
    pub fn join(&mut self, who: Newcomer, door: usize) -> usize {
        let (addresses, stages) = (vec![Network::address(door)], self.stages.clone());
        let node = |now, applicant| {
            Ok::<_, std::convert::Infallible>(Node::join(now, applicant, addresses, stages))
        };
        let Ok(host) = self.add(who, node);
        host
    }

    fn add<E>(
        &mut self,
        who: Newcomer,
        node: impl FnOnce(Duration, Applicant) -> Result<Node, E>,
    ) -> Result<usize, E> {
        let Newcomer { name, role, choice, autopilot, identity, password, uplink_kbit, connection } =
            who;
        let identity =
            Identity::from_secret(std::array::from_fn(|at| identity.to_le_bytes()[at % 4]));
        let (number, fingerprint) = (self.hosts.len(), identity.fingerprint());
        let (instance, addresses) =
            (self.random.index(usize::MAX) as u64, vec![Network::address(number)]);
        let skew = Duration::from_secs_f32(self.random.between(3600.0, 3700.0));
        let node = node(
            self.now + skew,
            Applicant { name, role, choice, autopilot, fingerprint, instance, addresses },
        )?;
        let config = MeshConfig {
            identity,
            password,
            protocol: net::PROTOCOL,
            uplink_kbit,
            seed: Some(instance),
        };
        let wiring = (self.carrier == Carrier::Quic).then(|| Box::new(Wiring::new(config)));
        self.switchboard.add(fingerprint, Limiter::new(uplink_kbit));
        self.hosts.push(Host {
            node,
            wiring,
            skew,
            controls: Controls::default(),
            camera: None,
            asleep_since: None,
            recording: None,
        });
        self.wakes.push(Reverse((self.now, number)));
        Ok(self.network.add_host(connection))
    }

    /// Has a host record each match from here on.
    pub fn record(&mut self, host: usize, archive: Arc<dyn Archive>) -> Recording {
        self.hosts[host].recording.insert(Recording::new(archive)).clone()
    }

    pub fn now(&self) -> Duration {
        self.now
    }

    pub fn hosts(&self) -> std::ops::Range<usize> {
        0..self.hosts.len()
    }

    pub fn node(&self, host: usize) -> &Node {
        &self.hosts[host].node
    }

    pub fn node_mut(&mut self, host: usize) -> &mut Node {
        &mut self.hosts[host].node
    }

    /// Whether it is awake and a member.
    pub fn is_playing(&self, host: usize) -> bool {
        self.hosts[host].asleep_since.is_none() && *self.node(host).status() == Status::Joined
    }

    pub fn failure(&self, host: usize) -> Option<Failure> {
        self.hosts[host].wiring.as_ref()?.failure(self.node(host))
    }

    /// When a tick of a host's match clock begins, on the simulation's.
    pub fn time_of(&self, host: usize, tick: sim::Tick) -> Duration {
        self.node(host).time_of(tick).saturating_sub(self.hosts[host].skew)
    }

    pub fn limiter(&self, host: usize) -> &Limiter {
        self.hosts[host]
            .wiring
            .as_ref()
            .map_or_else(|| self.switchboard.limiter(host), |it| it.mesh.limiter())
    }

    /// Changes both what its connection allows and what it is told.
    pub fn set_uplink(&mut self, host: usize, kbit: Option<u32>) {
        self.network.conditions(host).uplink_kbit = kbit;
        self.switchboard.set_uplink(host, kbit);
        self.hosts[host].wiring.iter_mut().for_each(|wiring| wiring.mesh.set_uplink(kbit));
    }

    pub fn set_controls(&mut self, host: usize, controls: Controls, camera: Option<Gaze>) {
        (self.hosts[host].controls, self.hosts[host].camera) = (controls, camera);
    }

    pub fn command(&mut self, host: usize, command: Command) {
        let Host { node, skew, .. } = &mut self.hosts[host];
        node.command(self.now + *skew, command);
        self.exchange(host);
    }

    /// A host that is asleep does nothing, as one that has crashed. Its own clock stops meanwhile.
    pub fn set_asleep(&mut self, number: usize, is_asleep: bool) {
        let host = &mut self.hosts[number];
        if let Some(since) = host.asleep_since.take() {
            host.skew = host.skew.saturating_sub(self.now - since);
        }
        host.asleep_since = is_asleep.then_some(self.now);
    }

    /// Wakes a host whose clock has run on, as after a stop by a signal.
    pub fn resume(&mut self, host: usize) {
        self.hosts[host].asleep_since = None;
    }

    pub fn run_for(&mut self, seconds: f32) {
        self.run_until(self.now + Duration::from_secs_f32(seconds), |_, _| {});
    }

    /// Calls `watch` with each host just after each of its ticks.
    pub fn run_until(&mut self, end: Duration, mut watch: impl FnMut(&mut Self, usize)) {
        while let Some(&Reverse((wakes_at, host))) = self.wakes.peek() {
            self.deliver_until(wakes_at.min(end));
            if wakes_at > end {
                break;
            }
            self.wakes.pop();
            self.now = self.now.max(wakes_at);
            let mut next = self.now + Duration::from_secs_f32(sim::TICK_S);
            if self.hosts[host].asleep_since.is_none() {
                let uplink = wiring::uplink(self.limiter(host), self.now + self.hosts[host].skew);
                let Host { node, skew, controls, camera, recording, .. } = &mut self.hosts[host];
                node.advance(self.now + *skew, controls, *camera, uplink);
                recording.iter().for_each(|it| it.follow_node(node, controls, *camera));
                self.exchange(host);
                watch(self, host);
                let due = self.time_of(host, self.node(host).tick() + 1);
                next = due
                    .clamp(self.now + Duration::from_micros(200), next + Duration::from_millis(1));
            }
            self.wakes.push(Reverse((next, host)));
        }
        self.now = self.now.max(end);
    }

    fn deliver_until(&mut self, time: Duration) {
        while let Some((at, number, packet)) = self.network.next_arrival(time) {
            self.now = self.now.max(at);
            let host = &mut self.hosts[number];
            if let (Some(wiring), None) = (&mut host.wiring, host.asleep_since) {
                wiring.mesh.handle_packet(self.now + host.skew, &packet);
                self.exchange(number);
            }
        }
        while let Some((at, number, input)) = self.switchboard.next_arrival(time) {
            self.now = self.now.max(at);
            let host = &mut self.hosts[number];
            host.node.handle(self.now + host.skew, input);
            self.exchange(number);
        }
    }

    fn exchange(&mut self, number: usize) {
        let Host { node, wiring, skew, .. } = &mut self.hosts[number];
        let Some(wiring) = wiring else {
            return self.switchboard.exchange(number, node, (self.now, *skew), &mut self.network);
        };
        wiring.exchange(node, self.now + *skew);
        while let Some(packet) = wiring.mesh.poll_packet() {
            self.network.send(self.now, number, packet);
        }
    }
}
