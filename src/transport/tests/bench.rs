//! Meshes on one simulated network.

use std::time::Duration;

use transport::*;

pub(crate) const STEP: Duration = Duration::from_micros(16_667);

pub(crate) fn config(host: usize) -> MeshConfig {
    MeshConfig {
        identity: Identity::from_secret([host as u8; 32]),
        password: Password::default(),
        protocol: 1,
        uplink_kbit: None,
        seed: Some(host as u64),
    }
}

pub(crate) fn callee(host: usize) -> Callee {
    Callee {
        addresses: vec![Network::address(host)],
        fingerprint: Some(config(host).identity.fingerprint()),
        name: Some(host as u32),
        patience: Duration::from_secs(4),
    }
}

pub(crate) const WIRED: Conditions = Conditions {
    uplink_kbit: None,
    delay: Duration::from_millis(15),
    jitter: Duration::ZERO,
    loss: 0.0,
    burst: 0.0,
};

pub(crate) struct Bench {
    pub network: Network,
    pub meshes: Vec<Mesh>,
    /// Each host's, with their times.
    pub events: Vec<Vec<(Duration, Event)>>,
    /// Every packet that arrived anywhere.
    pub wire: Vec<Vec<u8>>,
    pub now: Duration,
}

impl Bench {
    pub(crate) fn of(
        configs: impl IntoIterator<Item = MeshConfig>,
        conditions: Conditions,
    ) -> Self {
        let meshes = Vec::from_iter(configs.into_iter().map(Mesh::new));
        let mut network = Network::new(1);
        for _ in &meshes {
            network.add_host(conditions);
        }
        let events = vec![Vec::new(); meshes.len()];
        Self { network, meshes, events, wire: Vec::new(), now: Duration::ZERO }
    }

    pub(crate) fn new(hosts: usize, conditions: Conditions) -> Self {
        Self::of((0..hosts).map(config), conditions)
    }

    fn serve(&mut self, host: usize, now: Duration) {
        let mesh = &mut self.meshes[host];
        mesh.advance(now);
        while let Some(packet) = mesh.poll_packet() {
            self.network.send(now, host, packet);
        }
        self.events[host]
            .extend(std::iter::from_fn(|| mesh.poll_event()).map(|event| (now, event)));
    }

    pub(crate) fn step(&mut self) {
        (0..self.meshes.len()).for_each(|host| self.serve(host, self.now));
        self.now += STEP;
        while let Some((at, host, packet)) = self.network.next_arrival(self.now) {
            self.meshes[host].handle_packet(at, &packet);
            self.wire.push(packet.bytes);
            self.serve(host, at);
        }
    }

    pub(crate) fn run(&mut self, seconds: f32) {
        (0..(seconds * 60.0) as u32).for_each(|_| self.step());
    }

    #[track_caller]
    pub(crate) fn run_until<T>(&mut self, most_s: f32, find: impl Fn(&Self) -> Option<T>) -> T {
        for _ in 0..(most_s * 60.0) as u32 {
            self.step();
            if let Some(found) = find(self) {
                return found;
            }
        }
        panic!("it had not happened after {most_s} s");
    }

    fn link_to(&self, host: usize, other: usize) -> Option<LinkId> {
        let wanted = callee(other).fingerprint;
        self.events[host].iter().rev().find_map(|(_, event)| match *event {
            Event::Opened { link, fingerprint, .. } if Some(fingerprint) == wanted => Some(link),
            _ => None,
        })
    }

    /// The named link as the caller has it, and as the other end has it.
    #[track_caller]
    pub(crate) fn connect(&mut self, from: usize, to: usize) -> (LinkId, LinkId) {
        self.meshes[from].call(callee(to));
        let (out, back) = self.run_until(10.0, |it| it.link_to(from, to).zip(it.link_to(to, from)));
        self.meshes[from].name(out, to as u32, &[Network::address(to)]);
        self.meshes[to].name(back, from as u32, &[Network::address(from)]);
        (out, back)
    }

    pub(crate) fn closure(&self, host: usize) -> Option<Closure> {
        self.events[host].iter().find_map(|(_, event)| match event {
            Event::Closed { closure, .. } => Some(closure.clone()),
            _ => None,
        })
    }

    pub(crate) fn messages(&self, host: usize) -> Vec<(Duration, &[u8])> {
        Vec::from_iter(self.events[host].iter().filter_map(|(at, event)| match event {
            Event::Message { bytes, .. } => Some((*at, &bytes[..])),
            _ => None,
        }))
    }

    pub(crate) fn health(&self, host: usize, link: LinkId) -> Option<Health> {
        self.meshes[host].health().find(|&(id, _)| id == link).map(|(_, health)| health)
    }

    pub(crate) fn cut(&mut self, a: usize, b: usize, is_cut: bool) {
        self.network.set_cut(a, b, is_cut);
        self.network.set_cut(b, a, is_cut);
    }
}
