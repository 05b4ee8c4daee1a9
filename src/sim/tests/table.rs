//! Peers at one table: what each says reaches the others through a queue, after a delay.

use std::{
    collections::VecDeque,
    sync::{Arc, LazyLock},
};

use content::{Class, Skill, Source, Specs, TankSpec};
use glam::{Vec2, Vec3};
use sim::*;

pub(crate) const MAPS: [&str; 3] = [
    include_str!("../../../assets/maps/quarry.ron"),
    include_str!("../../../assets/maps/village.ron"),
    include_str!("../../../assets/maps/tundra.ron"),
];
pub(crate) const RANGE: &str = include_str!("range.ron");

pub(crate) fn specs() -> Specs {
    Specs::parse(&Source::new("tanks.ron", include_str!("../../../assets/tanks.ron"))).unwrap()
}

fn stage(map: &str, specs: Specs) -> Stage {
    let arena = Arena::build(&Source::new("map.ron", map)).unwrap();
    Stage { arena: Arc::new(arena), specs: Arc::new(specs) }
}

pub(crate) static STAGES: LazyLock<[Stage; 3]> =
    LazyLock::new(|| MAPS.map(|map| stage(map, specs())));

/// The range, with guns that have no spread.
pub(crate) fn range() -> Stage {
    static STAGE: LazyLock<Stage> = LazyLock::new(|| {
        let mut specs = specs();
        (specs.guns.spread_at_rest_deg, specs.guns.spread_moving_deg) = (0.0, 0.0);
        stage(RANGE, specs)
    });
    STAGE.clone()
}

pub(crate) fn rules(mode: Mode) -> Rules {
    Rules { mode, duration_s: 600.0, score_limit: None, seed: 1 }
}

pub(crate) const FORWARD: Drive = Drive { throttle: 1.0, steer: 0.0 };

pub(crate) struct Table {
    pub peers: Vec<Peer>,
    /// Each peer's player's.
    pub controls: Vec<Controls>,
    pub delay_ticks: u32,
    pub says_everything_twice: bool,
    /// A peer that has gone neither steps nor hears.
    pub gone: Option<usize>,
    pub refusals: Vec<Refusal>,
    pub facts: Vec<Fact>,
    queue: VecDeque<(Tick, PeerId, Outgoing)>,
}

impl Table {
    pub(crate) fn new(stage: Stage, rules: Rules, peers: u32) -> Self {
        let peer = |id: u32| Peer::new(PeerId(id), World::new(stage.clone(), rules, PeerId(0)));
        Self {
            peers: (0..peers).map(peer).collect(),
            controls: vec![Controls::default(); peers as usize],
            delay_ticks: 2,
            says_everything_twice: false,
            gone: None,
            refusals: Vec::new(),
            facts: Vec::new(),
            queue: VecDeque::new(),
        }
    }

    /// Tank `n` is the player of peer `n`. The countdown has begun.
    pub(crate) fn seated(stage: Stage, rules: Rules, players: &[(Team, Class)]) -> Self {
        let mut table = Self::new(stage, rules, players.len() as u32);
        for (owner, &(team, class)) in players.iter().enumerate() {
            table.seat(owner, Some(team), class, Pilot::Player);
        }
        table.open_round();
        table
    }

    /// The same on the range, once the battle is on and nobody is protected.
    pub(crate) fn in_battle(rules: Rules, players: &[(Team, Class)]) -> Self {
        let mut table = Self::seated(range(), rules, players);
        let modes = table.specs().modes;
        table.run(modes.countdown_s + modes.protection_s + 0.2);
        table
    }

    /// Blue's tank 0 at (0, 60) faces north, toward orange's tank 1 at the centre.
    pub(crate) fn duel(class: Class, target_bearing_deg: f32) -> Self {
        let mut table = Self::in_battle(
            rules(Mode::Tdm),
            &[(Team::Blue, class), (Team::Orange, Class::Bulwark)],
        );
        table.put(0, (0.0, 60.0), 0.0);
        table.put(1, (0.0, 0.0), target_bearing_deg);
        table
    }

    pub(crate) fn alone(class: Class, at: (f32, f32), bearing_deg: f32) -> Self {
        let mut table = Self::in_battle(rules(Mode::Tdm), &[(Team::Blue, class)]);
        table.put(0, at, bearing_deg);
        table
    }

    /// Bots, dealt round the peers.
    pub(crate) fn of_bots(stage: Stage, rules: Rules, peers: u32, bots: usize) -> Self {
        let mut table = Self::new(stage, rules, peers);
        for bot in 0..bots {
            table.seat(
                bot % peers as usize,
                None,
                Class::ALL[bot / 2 % 3],
                Pilot::Bot(Skill::Hard),
            );
        }
        table.open_round();
        table
    }

    pub(crate) fn seat(&mut self, owner: usize, team: Option<Team>, class: Class, pilot: Pilot) {
        let entrant =
            Entrant { name: "Test".into(), team, class, pilot, owner: PeerId(owner as u32) };
        self.peers[0].order(Order::Seat(entrant)).unwrap();
    }

    pub(crate) fn open_round(&mut self) {
        self.peers[0].order(Order::OpenRound).unwrap();
        self.run(0.2);
    }

    pub(crate) fn step(&mut self) {
        for (index, peer) in
            self.peers.iter_mut().enumerate().filter(|&(index, _)| self.gone != Some(index))
        {
            peer.step(&self.controls[index]);
            let due = peer.world().now() + self.delay_ticks;
            while let Some(said) = peer.poll() {
                if let Outgoing::Fact(fact) = &said {
                    self.facts.push(fact.clone());
                }
                let copies = 1 + usize::from(self.says_everything_twice);
                self.queue.extend(std::iter::repeat_n((due, peer.id(), said), copies));
            }
        }
        let now = self.world().now();
        while let Some((_, from, said)) = self.queue.pop_front_if(|(due, ..)| *due <= now) {
            for (_, peer) in
                self.peers.iter_mut().enumerate().filter(|&(index, _)| self.gone != Some(index))
            {
                match &said {
                    Outgoing::Fact(fact) if peer.id() != from => peer.handle_fact(fact),
                    Outgoing::Request { to, request } if *to == peer.id() => {
                        self.refusals.extend(peer.handle_request(from, *request).err());
                    }
                    _ => {}
                }
            }
        }
    }

    pub(crate) fn run(&mut self, seconds: f32) {
        (0..(seconds / TICK_S).round() as u32).for_each(|_| self.step());
    }

    /// The match time that it took.
    #[track_caller]
    pub(crate) fn run_until(&mut self, most_s: f32, is_so: impl Fn(&Self) -> bool) -> f32 {
        let began = self.world().now();
        while !is_so(self) {
            assert!(
                self.world().now() < began.after(most_s),
                "it was still not so after {most_s} s"
            );
            self.step();
        }
        self.world().now().seconds_since(began)
    }

    /// As the last peer knows it, which in most tests has it by hearsay.
    pub(crate) fn world(&self) -> &World {
        self.peers.last().unwrap().world()
    }

    pub(crate) fn specs(&self) -> &Specs {
        self.world().specs()
    }

    /// As its owner has it.
    pub(crate) fn tank(&self, tank: usize) -> &Tank {
        let id = TankId(tank as u32);
        let owner = self.world().ledger().seat(id).unwrap().entrant.owner;
        self.peers[owner.0 as usize].world().tank(id).unwrap()
    }

    pub(crate) fn spec(&self, tank: usize) -> TankSpec {
        *self.specs().tank(self.tank(tank).state.class)
    }

    pub(crate) fn speed_m_s(&self, tank: usize) -> f32 {
        self.tank(tank).state.body.speed_m_s
    }

    pub(crate) fn harm(&self, tank: usize) -> u32 {
        self.spec(tank).health - self.tank(tank).state.health
    }

    /// Tells every peer that a tank is other than it was.
    pub(crate) fn change(&mut self, tank: usize, change: impl FnOnce(&mut TankState)) {
        let mut state = self.tank(tank).state;
        state.revision += 1;
        change(&mut state);
        self.peers.iter_mut().for_each(|peer| peer.handle_fact(&Fact::State(state)));
    }

    pub(crate) fn put(&mut self, tank: usize, at: (f32, f32), bearing_deg: f32) {
        let body = Body { at: Vec2::from(at), yaw: -bearing_deg.to_radians(), ..Body::default() };
        self.change(tank, |state| state.body = body);
    }

    /// Lays the gun, waits for it to load, fires once, and waits for all to hear of the result.
    pub(crate) fn shoot(&mut self, tank: usize, at: impl Into<Vec3>) {
        self.controls[tank].aim = Some(at.into());
        self.run(3.0);
        let fired = self.tank(tank).state.timers.fired;
        self.controls[tank].fire = true;
        self.run_until(10.0, |table| table.tank(tank).state.timers.fired != fired);
        self.controls[tank].fire = false;
        let range_m = self.controls[tank].aim.unwrap().distance(self.tank(tank).pose.position);
        self.run(range_m / self.spec(tank).shell_m_s + 0.4);
    }

    pub(crate) fn kill(&mut self, killer: usize, victim: usize) {
        self.change(victim, |state| state.health = 1);
        let at = self.tank(victim).at();
        let behind = at - self.tank(victim).state.body.heading() * 25.0;
        self.put(killer, behind.into(), 0.0);
        self.shoot(killer, (at.x, 1.2, at.y));
        assert!(!self.tank(victim).state.is_alive());
    }

    pub(crate) fn events(&self) -> impl DoubleEndedIterator<Item = &Event> {
        self.facts
            .iter()
            .filter_map(|fact| if let Fact::Event(event) = fact { Some(event) } else { None })
    }

    pub(crate) fn count(&self, is_one: impl Fn(&What) -> bool) -> usize {
        self.events().filter(|event| is_one(&event.what)).count()
    }

    pub(crate) fn last_landing(&self) -> (Vec3, Surface) {
        let landing = |event: &Event| match event.what {
            What::Landed { surface, .. } => Some((event.at, surface)),
            _ => None,
        };
        self.events().rev().find_map(landing).expect("a shell has landed")
    }
}

#[track_caller]
pub(crate) fn assert_near(found: f32, wanted: f32, tolerance: f32) {
    assert!((found - wanted).abs() <= tolerance, "{found} is not within {tolerance} of {wanted}");
}
