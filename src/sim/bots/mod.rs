//! Bots. One gives the same `Controls` as a player, and knows of enemies only what its side has
//! spotted.
//!
//! Ten times a second `strategy` picks a goal for the mode, `gunner` a target, and `tactics` the
//! way to move given both. Every tick `driver` steers that course and `gunner` lays the gun.

mod driver;
mod gunner;
mod strategy;
mod tactics;

use content::{Ability, SkillSpec};
use glam::Vec2;

use self::{driver::Driver, gunner::Gunner, strategy::Strategy, tactics::Tactics};
use crate::{
    Body, Controls, Drive, Random, Tank, TankId, Tick, World, crowd::Crowd, nav::PathFinder,
};

const THINK_EVERY_TICKS: u32 = 6;
/// Bounds the cost of one step. A bot that misses out asks again at its next thought.
const SEARCHES_PER_STEP: u32 = 3;
const GRUDGE_S: f32 = 5.0;

/// What a peer's bots and replicas share during one step.
pub(crate) struct Surroundings<'a> {
    pub crowd: &'a Crowd,
    paths: &'a mut PathFinder,
    searches_left: u32,
}

impl<'a> Surroundings<'a> {
    pub(crate) fn new(crowd: &'a Crowd, paths: &'a mut PathFinder) -> Self {
        Self { crowd, paths, searches_left: SEARCHES_PER_STEP }
    }

    pub(crate) fn find_path(&mut self, from: Vec2, to: Vec2, world: &World) -> Option<Vec<Vec2>> {
        self.searches_left = self.searches_left.checked_sub(1)?;
        self.paths.find(&world.arena().nav, from, to)
    }
}

/// What every part of a bot reads.
#[derive(Clone, Copy)]
struct Situation<'a> {
    me: &'a Tank,
    world: &'a World,
    skill: &'a SkillSpec,
    attack: Option<Attack>,
}

impl Situation<'_> {
    fn now(&self) -> Tick {
        self.world.now()
    }

    fn distance_m(&self, to: Vec2) -> f32 {
        self.me.at().distance(to)
    }

    fn health_share(&self) -> f32 {
        self.me.state.health as f32 / self.world.spec_of(self.me).health as f32
    }
}

/// The last hit taken. A player sees where a shell came from, so a bot knows too.
#[derive(Debug, Clone, Copy)]
struct Attack {
    by: TankId,
    from: Vec2,
    tick: Tick,
}

#[derive(Debug)]
pub(crate) struct Bot {
    skill: SkillSpec,
    random: Random,
    mind: Option<Mind>,
}

/// Begun afresh with each life.
#[derive(Debug)]
struct Mind {
    life: u32,
    attack: Option<Attack>,
    strategy: Strategy,
    tactics: Tactics,
    driver: Driver,
    gunner: Gunner,
}

impl Bot {
    pub(crate) fn new(skill: SkillSpec, random: Random) -> Self {
        Self { skill, random, mind: None }
    }

    pub(crate) fn notice_attacker(&mut self, by: TankId, world: &World) {
        if let Some(mind) = &mut self.mind {
            mind.attack = world.tank(by).map(|attacker| Attack {
                by,
                from: attacker.at(),
                tick: world.now(),
            });
        }
    }

    /// How it means to drive, given where each tick leaves it.
    pub(crate) fn rehearse(&self, me: &Tank) -> Option<impl FnMut(&Body) -> Drive> {
        Some(self.mind.as_ref().filter(|mind| mind.life == me.state.life)?.driver.rehearse())
    }

    pub(crate) fn decide(
        &mut self,
        me: &Tank,
        world: &World,
        surroundings: &mut Surroundings,
    ) -> Controls {
        let Self { skill, random, mind } = self;
        mind.take_if(|mind| mind.life != me.state.life);
        let mind = mind.get_or_insert_with(|| Mind {
            life: me.state.life,
            attack: None,
            strategy: Strategy::new(me, world, random),
            tactics: Tactics::default(),
            driver: Driver::new(me, world.now()),
            gunner: Gunner::default(),
        });
        let attack = mind.attack.filter(|attack| world.now() < attack.tick.after(GRUDGE_S));
        let situation = Situation { me, world, skill, attack };

        let mut ability = false;
        if world.now().is_turn(me.id().0, THINK_EVERY_TICKS) {
            let target = mind.gunner.think(situation, surroundings.crowd, random);
            let goal = mind.strategy.think(situation, random);
            let course = mind.tactics.think(situation, goal, target, random);
            mind.driver.think(situation, course, surroundings, random);
            ability = wants_ability(situation, &mind.driver) && random.chance(skill.cunning * 0.25);
        }
        let (aim, fire) = mind.gunner.lay(situation, mind.driver.looking_at(me));
        Controls {
            drive: mind.driver.drive(me),
            aim: Some(aim),
            fire,
            ability,
            ..Controls::default()
        }
    }
}

fn wants_ability(situation: Situation, driver: &Driver) -> bool {
    let Situation { me, world, attack, .. } = situation;
    let just_hit = attack.is_some_and(|attack| world.now() < attack.tick.after(2.5));
    match world.spec_of(me).ability {
        Ability::Boost => driver.has_a_straight_run(me),
        Ability::Smoke => {
            just_hit && (situation.health_share() < 0.4 || world.carries_flag(me.id()))
        }
        Ability::Harden => just_hit,
    }
}
