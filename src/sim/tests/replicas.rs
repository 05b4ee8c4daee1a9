//! One peer owns every tank, and another hears of them only by reports.

use std::collections::VecDeque;

use content::{Class, Skill};
use glam::{Vec2, Vec3};
use sim::*;

use crate::table::*;

const DELAY_TICKS: u32 = 2;
const GUIDANCE: u32 = 60;
const UPDATES: u32 = 3;

struct Pair {
    owner: Peer,
    listener: Peer,
    controls: Controls,
    /// Between two reports of a tank; 0 for none.
    every_ticks: u32,
    reports: VecDeque<Report>,
    refusals: Vec<Refusal>,
}

impl Pair {
    fn new(stage: &Stage, tanks: usize, pilot: Pilot) -> Self {
        let peer =
            |id| Peer::new(PeerId(id), World::new(stage.clone(), rules(Mode::Control), PeerId(0)));
        let mut owner = peer(0);
        for seat in 0..tanks {
            let class = Class::ALL[seat / 2 % 3];
            let entrant =
                Entrant { name: "Test".into(), team: None, class, pilot, owner: PeerId(0) };
            owner.order(Order::Seat(entrant)).unwrap();
        }
        owner.order(Order::OpenRound).unwrap();
        let (reports, refusals) = Default::default();
        let mut pair = Self {
            owner,
            listener: peer(1),
            controls: Controls::default(),
            every_ticks: UPDATES,
            reports,
            refusals,
        };
        pair.run(7.0, |_, _, _| {});
        pair
    }

    fn report(&self, tank: TankId) -> Report {
        let state = self.owner.world().tank(tank).unwrap().state;
        let motion = Motion { tick: self.owner.world().now(), ..state.motion() };
        let guidance = self.owner.guidance(tank).filter(|_| self.every_ticks > UPDATES);
        Report { tank, motion, vitals: Some(state.vitals()), guidance }
    }

    /// Shows `watch` each tank at each tick: as it is, as it is shown, and as it was shown before.
    fn run(&mut self, seconds: f32, mut watch: impl FnMut(&Tank, &Tank, &Tank)) {
        for _ in 0..(seconds / TICK_S).round() as u32 {
            let before = self.listener.world().tanks().to_vec();
            let now = self.listener.world().now();
            while let Some(report) =
                self.reports.pop_front_if(|it| it.motion.tick + DELAY_TICKS <= now)
            {
                self.refusals.extend(self.listener.handle_report(&report).err());
            }
            self.owner.step(&self.controls);
            self.listener.step(&Controls::default());
            assert_eq!(self.listener.poll(), None, "a replica's doings are not announced");
            while let Some(said) = self.owner.poll() {
                if let Outgoing::Fact(fact @ Fact::Event(Event { what: What::Ruled { .. }, .. })) =
                    said
                {
                    self.listener.handle_fact(&fact);
                }
            }
            for tank in self.owner.world().tanks() {
                if (now.0 + tank.id().0 * 7).checked_rem(self.every_ticks) == Some(0) {
                    self.reports.push_back(self.report(tank.id()));
                }
                let before = before
                    .iter()
                    .find(|it| it.id() == tank.id() && it.state.life == tank.state.life);
                if let Some((shown, before)) = self.listener.world().tank(tank.id()).zip(before) {
                    watch(tank, shown, before);
                }
            }
        }
    }

    /// Of the living, sorted.
    fn errors_m(&mut self, seconds: f32) -> Vec<f32> {
        let mut errors = Vec::new();
        self.run(seconds, |real, shown, _| {
            errors.extend(real.state.is_alive().then(|| real.at().distance(shown.at())))
        });
        errors.sort_by(f32::total_cmp);
        errors
    }
}

fn share(sorted: &[f32], share: f32) -> f32 {
    sorted[((sorted.len() - 1) as f32 * share) as usize]
}

fn battle(map: usize) -> Pair {
    Pair::new(&STAGES[map], 16, Pilot::Bot(Skill::Normal))
}

#[test]
fn updates_are_followed_to_the_centimetre_and_guidance_to_a_tank_s_length() {
    for map in 0..3 {
        let mut pair = battle(map);
        let followed = pair.errors_m(40.0);
        pair.every_ticks = GUIDANCE;
        let guided = pair.errors_m(80.0);
        assert!(share(&followed, 0.5) < 0.01 && share(&followed, 0.95) < 0.15);
        assert!(share(&guided, 0.5) < 0.6 && share(&guided, 0.95) < 6.5);
        assert!(
            !pair.refusals.iter().any(|refusal| refusal.is_suspicious()),
            "{:?}",
            pair.refusals
        );
    }
}

#[test]
fn a_replica_never_leaps_or_passes_through_a_wall_whatever_it_is_told_or_not() {
    for (map, stage) in STAGES.iter().enumerate() {
        let mut pair = battle(map);
        // Gates are open in it, so that only walls and the ground are met.
        let mut scenery = pair.listener.world().frame(None);
        scenery.fixtures.gates.fill(GateState { open: true, since: None });
        for (every_ticks, seconds) in
            [(GUIDANCE, 20.0), (UPDATES, 2.0), (0, 6.0), (GUIDANCE, 10.0), (0, 3.0), (UPDATES, 9.0)]
                .repeat(2)
        {
            pair.every_ticks = every_ticks;
            pair.run(seconds, |_, shown, before| {
                let step_m = shown.at().distance(before.at());
                assert!(step_m < 1.0, "it moved {step_m} m in a tick");
                let [from, to] = [before, shown].map(|tank| tank.pose.position + Vec3::Y * 1.4);
                let wall = scenery
                    .cast_at_scenery(stage, from, to)
                    .filter(|it| it.surface == Surface::Solid);
                assert_eq!(wall, None);
            });
        }
        assert!(share(&pair.errors_m(1.0), 0.9) < 0.3, "and it has caught up");
    }
}

#[test]
fn on_entering_focus_a_replica_converges_and_then_follows() {
    let mut pair = battle(1);
    let (mut followers, mut all) = (0, 0);
    for _ in 0..20 {
        pair.every_ticks = GUIDANCE;
        pair.run(3.3, |_, _, _| {});
        let tanks = Vec::from_iter(pair.owner.world().tanks().iter().map(Tank::id));
        assert!(tanks.iter().all(|&tank| !pair.listener.is_following(tank)));
        pair.every_ticks = UPDATES;
        pair.run(0.6, |_, _, _| {});
        for tank in tanks.into_iter().filter(|&tank| pair.owner.world().living(tank).is_some()) {
            (followers, all) = (followers + u32::from(pair.listener.is_following(tank)), all + 1);
        }
    }
    assert!(followers * 10 >= all * 9, "{followers} of {all}");
}

#[test]
fn replicas_that_overlap_stay_where_their_owners_say() {
    let mut pair = Pair::new(&range(), 2, Pilot::Player);
    pair.every_ticks = 0;
    pair.run(0.1, |_, _, _| {});
    let first = pair.report(TankId(0)).motion.at;
    let places = [first, first + Vec2::X * 1.5];
    for _ in 0..20 {
        for (tank, at) in (0..).map(TankId).zip(places) {
            // Only a new life may begin somewhere else.
            let mut report = pair.report(tank);
            let vitals = report.vitals.as_mut().unwrap();
            vitals.life += 1;
            (report.motion.life, report.motion.at) = (vitals.life % Motion::LIVES, at);
            assert_eq!(pair.listener.handle_report(&report), Ok(()));
        }
        pair.run(0.05, |_, _, _| {});
    }
    for (shown, at) in pair.listener.world().tanks().iter().zip(places) {
        assert!(shown.at().distance(at) < 0.01, "{} and {at}", shown.at());
    }
}

#[test]
fn a_guided_replica_fires_for_show_about_as_often_as_its_tank() {
    let mut pair = battle(0);
    pair.every_ticks = GUIDANCE;
    let (mut real, mut shown) = (0, 0);
    for _ in 0..12 {
        pair.run(10.0, |_, _, _| {});
        let shots = |peer: &Peer| {
            let is_recent = |event: &&Event| peer.world().now().seconds_since(event.tick) < 10.0;
            peer.world()
                .events()
                .filter(is_recent)
                .filter(|it| matches!(it.what, What::Fired { .. }))
                .count()
        };
        (real, shown) = (real + shots(&pair.owner), shown + shots(&pair.listener));
    }
    assert!(real > 100 && (real / 2..=real).contains(&shown), "{shown} of {real}");
    assert!(pair.listener.world().events().all(|event| !matches!(event.what, What::Hit(_))));
}

#[test]
fn an_impossible_report_is_refused_and_moves_nothing() {
    type Spoil = fn(&mut Motion, &mut Vitals);
    let cases: [(Spoil, Refusal); 7] = [
        (|motion, _| motion.at += Vec2::X * 30.0, Refusal::TooFast),
        (|motion, _| motion.speed_m_s = 60.0, Refusal::TooFast),
        (|_, vitals| vitals.health *= 2, Refusal::Impossible),
        (|_, vitals| vitals.health = 0, Refusal::Impossible),
        (|_, vitals| vitals.class = Class::Bulwark, Refusal::Impossible),
        (|motion, _| motion.tick = motion.tick.after(10.0), Refusal::Outdated),
        (|motion, _| motion.tick.0 -= 30, Refusal::Outdated),
    ];
    for (index, (spoil, refusal)) in cases.into_iter().enumerate() {
        let mut pair = Pair::new(&range(), 1, Pilot::Player);
        let (mut report, before) =
            (pair.report(TankId(0)), pair.listener.world().knowledge().clone());
        spoil(&mut report.motion, report.vitals.as_mut().unwrap());
        assert_eq!(pair.listener.handle_report(&report), Err(refusal), "case {index}");
        assert!(*pair.listener.world().knowledge() == before);
    }
}

#[test]
fn small_steps_do_not_add_up_to_an_impossible_speed_nor_new_lives_to_a_teleport() {
    let mut pair = Pair::new(&range(), 1, Pilot::Player);
    let mut report = pair.report(TankId(0));
    let results = Vec::from_iter((0..20).map(|_| {
        (report.motion.tick, report.motion.at) =
            (report.motion.tick + 1, report.motion.at + Vec2::X * 2.0);
        pair.listener.handle_report(&report)
    }));
    assert_eq!((results[0], results[19]), (Ok(()), Err(Refusal::TooFast)));

    for result in [Ok(()), Err(Refusal::TooFast)] {
        let vitals = report.vitals.as_mut().unwrap();
        (vitals.life, vitals.timers.spawned) = (vitals.life + 1, Tick(0));
        report.motion.life = vitals.life % Motion::LIVES;
        assert_eq!(pair.listener.handle_report(&report), result);
    }
}

#[test]
fn a_shot_too_soon_too_far_or_in_another_s_name_is_refused() {
    let mut pair = Pair::new(&range(), 2, Pilot::Player);
    let muzzle = pair.listener.world().tank(TankId(0)).unwrap().pose.position;
    let (now, mut sequence) = (pair.listener.world().now(), 0);
    let mut shoot = |tank: u32, ticks_ago: u32, at: Vec3| {
        sequence += 1;
        let (id, what) = (
            EventId { peer: PeerId(0), sequence },
            What::Fired { tank: TankId(tank), velocity: Vec3::X },
        );
        pair.listener
            .handle_event(TankId(0), &Event { id, tick: Tick(now.0 - ticks_ago), at, what })
    };
    assert_eq!(shoot(0, 200, muzzle), Ok(()));
    assert_eq!(shoot(0, 190, muzzle), Err(Refusal::TooSoon));
    assert_eq!(shoot(0, 10, muzzle + Vec3::X * 100.0), Err(Refusal::TooFar));
    assert_eq!(shoot(1, 10, muzzle), Err(Refusal::NotTheirs));
    assert_eq!(shoot(0, 10, muzzle), Ok(()));
}

#[test]
fn a_tank_is_heard_up_to_sixty_times_a_second() {
    let mut pair = Pair::new(&range(), 1, Pilot::Player);
    let (tank, tick) = (TankId(0), pair.listener.world().now());
    for sequence in 1..=61 {
        let (id, what) = (EventId { peer: PeerId(0), sequence }, What::Pinged { tank });
        let heard = pair.listener.handle_event(tank, &Event { id, tick, at: Vec3::ZERO, what });
        assert_eq!(heard, if sequence <= 60 { Ok(()) } else { Err(Refusal::TooSoon) });
    }
}
