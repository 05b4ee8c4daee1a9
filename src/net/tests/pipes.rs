//! Nodes joined by perfect pipes. Each one's link to another has that one's number.

use std::{
    net::{Ipv4Addr, SocketAddr},
    sync::LazyLock,
    time::Duration,
};

use content::{FileError, Skill, Source};
use net::*;
use sim::Controls;

pub(crate) struct Pipes {
    pub nodes: Vec<Node>,
    /// All that has been delivered: from whom, to whom, and what.
    pub record: Vec<(usize, usize, Input)>,
    pub now: Duration,
    /// A node that does nothing, and is not heard.
    pub stopped: Option<usize>,
}

fn address(node: usize) -> SocketAddr {
    (Ipv4Addr::LOCALHOST, node as u16).into()
}

static STAGES: LazyLock<Stages> = LazyLock::new(Stages::default);

fn applicant(number: usize, autopilot: Option<Skill>) -> Applicant {
    Applicant {
        name: format!("Peer {number}"),
        role: Role::Player,
        choice: Choice::default(),
        autopilot,
        fingerprint: [number as u8; 16],
        instance: number as u64,
        addresses: vec![address(number)],
    }
}

pub(crate) fn host(setup: Setup, autopilot: Option<Skill>) -> Node {
    try_to_host(setup, autopilot).unwrap()
}

pub(crate) fn try_to_host(setup: Setup, autopilot: Option<Skill>) -> Result<Node, FileError> {
    let stage = PackedStage::new(
        &Source::new("map", include_str!("../../../assets/maps/quarry.ron")),
        &Source::new("tanks", include_str!("../../../assets/tanks.ron")),
    );
    Node::host(Duration::ZERO, applicant(0, autopilot), setup, stage, STAGES.clone())
}

pub(crate) fn guest(now: Duration, number: usize, autopilot: Option<Skill>) -> Node {
    Node::join(now, applicant(number, autopilot), vec![address(0)], STAGES.clone())
}

impl Pipes {
    /// With the battle on.
    pub(crate) fn new(count: usize) -> Self {
        let setup = Setup { bots: Some(4), wait_for: Some(count as u32), ..Setup::default() };
        let node = |number: usize| match number {
            0 => host(setup.clone(), Some(Skill::Hard)),
            _ => guest(Duration::ZERO, number, Some(Skill::Hard)),
        };
        let nodes = (0..count).map(node).collect();
        let mut pipes = Self { nodes, record: Vec::new(), now: Duration::ZERO, stopped: None };
        pipes.run(5.0);
        pipes
    }

    pub(crate) fn deliver(&mut self, from: usize, to: usize, input: Input) {
        self.nodes[to].handle(self.now, input.clone());
        self.record.push((from, to, input));
    }

    pub(crate) fn run(&mut self, seconds: f32) {
        for _ in 0..(seconds * 60.0) as u32 {
            self.now += Duration::from_micros(16_667);
            let running =
                Vec::from_iter((0..self.nodes.len()).filter(|&it| Some(it) != self.stopped));
            for &from in &running {
                let uplink = Uplink { rate_bytes_s: 1e6, credit_bytes: 1e5, sent_bytes: 0 };
                for link in running.iter().map(|&it| LinkId(it as u32)) {
                    let health = Input::Health {
                        link,
                        heard_at: self.now,
                        round_trip: None,
                        is_relayed: false,
                    };
                    self.nodes[from].handle(self.now, health);
                }
                self.nodes[from].advance(self.now, &Controls::default(), None, uplink);
                while let Some(output) = self.nodes[from].poll() {
                    self.carry_out(from, output);
                }
            }
        }
    }

    fn carry_out(&mut self, from: usize, output: Output) {
        let back = LinkId(from as u32);
        match output {
            Output::Call { purpose: Purpose::Absentee(_), .. } | Output::Name { .. } => {}
            Output::Call { purpose, addresses, .. } => {
                let to = addresses[0].port().into();
                self.deliver(from, from, Input::Calling { purpose, link: LinkId(to as u32) });
                for (end, other) in [(to, from), (from, to)] {
                    let (link, fingerprint) = (LinkId(other as u32), [other as u8; 16]);
                    self.deliver(
                        other,
                        end,
                        Input::Opened { link, fingerprint, address: Some(address(other)) },
                    );
                }
            }
            Output::Datagram { link, bytes } => {
                self.deliver(from, link.0 as usize, Input::Datagram { link: back, bytes })
            }
            Output::Message { link, bytes, .. } => {
                self.deliver(from, link.0 as usize, Input::Message { link: back, bytes })
            }
            Output::Close { link, farewell } => {
                self.deliver(
                    from,
                    link.0 as usize,
                    Input::Closed { link: back, why: Gone::Farewell(farewell) },
                );
            }
        }
    }

    pub(crate) fn assert_all_is_finite(&self) {
        for game in self.nodes.iter().filter_map(Node::game) {
            let frame = game.world().frame(game.player());
            let mut poses = frame.tanks.iter().map(|tank| tank.pose);
            assert!(poses.all(|it| it.position.is_finite() && it.rotation.is_finite()));
            assert!(frame.shells().all(|shell| shell.trajectory.position(shell.age_s).is_finite()));
        }
    }

    pub(crate) fn members(&self, node: usize) -> Vec<u32> {
        self.nodes[node].roster().members().map(|member| member.id.0).collect()
    }

    pub(crate) fn has_hung_up(&self, from: usize, to: usize) -> bool {
        let mut between = self.record.iter().filter(|record| (record.0, record.1) == (from, to));
        between.any(|record| matches!(record.2, Input::Closed { .. }))
    }

    /// What `from` has sent to `to`.
    pub(crate) fn sent(&self, from: usize, to: usize) -> impl DoubleEndedIterator<Item = &Input> {
        let between = self.record.iter().filter(move |record| (record.0, record.1) == (from, to));
        between
            .map(|record| &record.2)
            .filter(|it| matches!(it, Input::Datagram { .. } | Input::Message { .. }))
    }
}

/// The same bytes, changed, as if they had come from `from`.
pub(crate) fn forged(input: &Input, from: usize, change: impl FnOnce(&mut Vec<u8>)) -> Input {
    let mut input = input.clone();
    if let Input::Datagram { link, bytes } | Input::Message { link, bytes } = &mut input {
        *link = LinkId(from as u32);
        change(bytes);
    }
    input
}
