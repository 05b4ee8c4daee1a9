//! One step in the life of a tank that this peer owns.

use content::{Ability, Class, Skill};
use glam::Vec3Swizzles;

use super::{Voice, shells::Shells, spawning, spotting};
use crate::{
    Controls, Drive, Fact, Object, Phase, Pose, Random, Request, Seat, TankId, TankState, Tick,
    What, World,
    bots::{Bot, Surroundings},
    crowd::Crowd,
    geometry::wrap_angle,
    referee,
    tank::{
        collision::{self, Outline},
        driving,
        gun::{self, Trajectory},
    },
};

const LOOK_EVERY_TICKS: u32 = 20;
/// A request to the coordinator is repeated this often until it is answered.
const TOUCH_EVERY_TICKS: u32 = 3;
const PING_EVERY_S: f32 = 1.0;
const RECOIL_PER_DAMAGE: f32 = 0.0022;
const SPEED_KEPT_CRUSHING: f32 = 0.85;

#[derive(Debug)]
pub(super) struct Crew {
    tank: TankId,
    epoch: u32,
    next_class: Option<Class>,
    bot: Option<Bot>,
    random: Random,
    may_ping_at: Tick,
    /// The last prop driven over, which slows the tank once however late the coordinator answers.
    crushed: Option<usize>,
}

impl Crew {
    pub(super) fn new(seat: &Seat, skill: Option<Skill>, world: &World) -> Self {
        let stream = u64::from(seat.id.0) << 32 | u64::from(seat.epoch) << 1;
        let seed = world.rules().seed;
        Self {
            tank: seat.id,
            epoch: seat.epoch,
            next_class: None,
            bot: skill
                .map(|skill| Bot::new(*world.specs().skill(skill), Random::new(seed, stream + 1))),
            random: Random::new(seed, stream),
            may_ping_at: Tick(0),
            crushed: None,
        }
    }

    pub(super) fn serves(&self, seat: &Seat) -> bool {
        seat.present && seat.epoch == self.epoch
    }

    pub(super) fn bot(&self) -> Option<&Bot> {
        self.bot.as_ref()
    }

    pub(super) fn notice_attacker(&mut self, attacker: TankId, world: &World) {
        if let Some(bot) = &mut self.bot {
            bot.notice_attacker(attacker, world);
        }
    }

    pub(super) fn step(
        &mut self,
        player: &Controls,
        voice: &mut Voice,
        surroundings: &mut Surroundings,
        shells: &mut Shells,
    ) {
        if self.bot.is_none() {
            self.next_class = player.next_class.or(self.next_class);
        }
        if let Some(state) =
            spawning::spawn_if_due(self.tank, self.next_class, &voice.world, &mut self.random)
        {
            voice.announce_state(state);
            let at = voice.world.arena().terrain.ground(state.body.at);
            voice.announce_event(at, What::Spawned { tank: self.tank });
        }
        let world = &voice.world;
        let Some(me) = world.living(self.tank) else { return };
        let controls = match (&mut self.bot, world.ledger().phase) {
            (Some(bot), Phase::Battle { .. }) => bot.decide(me, world, surroundings),
            (Some(_), _) => Controls::default(),
            (None, Phase::Battle { .. }) => *player,
            (None, _) => Controls { aim: player.aim, ..Controls::default() },
        };
        let mut state = me.state;
        collect_pickup(&mut state, world);
        drive(&mut state, controls.drive, world, surroundings.crowd);
        let pose = aim(&mut state, &controls, world);
        self.act(&mut state, &pose, &controls, voice, shells);
        self.crush_props(&mut state, voice);
        voice.announce_state(state);

        let now = voice.world.now();
        if now.is_turn(self.tank.0, TOUCH_EVERY_TICKS) {
            let touched: Vec<Object> = referee::objects_touched(self.tank, &voice.world).collect();
            touched
                .into_iter()
                .for_each(|object| voice.ask(Request::Touch { tank: self.tank, object }));
        }
        if now.is_turn(self.tank.0, LOOK_EVERY_TICKS)
            && let Some(sight) = spotting::look(self.tank, &voice.world, surroundings.crowd)
        {
            voice.announce(Fact::Sight(sight));
        }
    }

    fn act(
        &mut self,
        state: &mut TankState,
        pose: &Pose,
        controls: &Controls,
        voice: &mut Voice,
        shells: &mut Shells,
    ) {
        let (now, tank) = (voice.world.now(), self.tank);
        if controls.fire && now >= state.timers.reloaded_at {
            let specs = voice.world.specs();
            let spec = specs.tank(state.class);
            let direction = gun::scatter(pose.gun_direction(), state.spread_deg, &mut self.random);
            let hurry =
                if now < state.timers.reload_pad_until { specs.pads.reload_factor } else { 1.0 };
            state.timers.reloaded_at = now.after(spec.reload_s * hurry);
            state.timers.fired = Some(now);
            state.timers.protected_until = state.timers.protected_until.min(now);
            state.body.jolt(-direction.xz(), (spec.damage as f32 * RECOIL_PER_DAMAGE).min(1.0));
            shells.fire(
                tank,
                pose.trunnion(spec),
                Trajectory::of_shot(pose, spec, direction),
                voice,
            );
        }
        if controls.ability && now >= state.timers.ability_ready_at {
            let specs = voice.world.specs();
            let ability = specs.tank(state.class).ability;
            state.timers.ability_until = now.after(specs.abilities.duration_s(ability));
            state.timers.ability_ready_at = now.after(specs.abilities.cooldown_s);
            // Smoke is thrown where the gun points, so that it stands between the tank and its foe.
            let thrown_m =
                if ability == Ability::Smoke { specs.abilities.smoke_radius_m } else { 0.0 };
            let at = state.body.at + pose.gun_direction().xz() * thrown_m;
            let at = voice.world.arena().terrain.ground(at);
            voice.announce_event(at, What::AbilityUsed { tank, ability });
        }
        if let Some(at) =
            controls.aim.filter(|at| controls.ping && at.is_finite() && now >= self.may_ping_at)
        {
            self.may_ping_at = now.after(PING_EVERY_S);
            // A ping at the sky marks the edge of the map in that direction.
            let terrain = &voice.world.arena().terrain;
            let half_m = glam::Vec2::splat(terrain.lattice.half_m());
            let at = terrain.ground(at.xz().clamp(-half_m, half_m));
            voice.announce_event(at, What::Pinged { tank });
        }
    }

    fn crush_props(&mut self, state: &mut TankState, voice: &mut Voice) {
        let world = &voice.world;
        let outline = Outline::new(&state.body, world.specs().tank(state.class));
        let mut under = outline
            .centres
            .into_iter()
            .flat_map(|at| world.scenery().breakables_at(at, outline.radius_m));
        let Some(prop) = under.next() else { return };
        drop(under);
        let is_new = self.crushed.replace(prop) != Some(prop);
        if is_new {
            state.body.speed_m_s *= SPEED_KEPT_CRUSHING;
            state.body.jolt(state.body.heading(), 0.012 * state.body.speed_m_s);
        }
        if is_new || world.now().is_turn(self.tank.0, TOUCH_EVERY_TICKS) {
            let falls_toward = state.body.heading() * state.body.speed_m_s.signum();
            voice.ask(Request::Break { tank: self.tank, round: state.round, prop, falls_toward });
        }
    }
}

fn collect_pickup(state: &mut TankState, world: &World) {
    if let Some(pickup) = world.ledger().seat(state.id).and_then(|seat| seat.pickup)
        && pickup.life == state.life
        && state.last_pickup.replace(pickup.index) != Some(pickup.index)
    {
        state.collect(pickup.kind, world.specs(), world.now());
    }
}

fn drive(state: &mut TankState, drive: Drive, world: &World, crowd: &Crowd) {
    let spec = world.specs().tank(state.class);
    let (before, mobility) = (state.body, state.mobility(world.specs(), world.now()));
    driving::drive(&mut state.body, drive, spec, mobility, &world.arena().terrain);
    state.drive = drive.limited();
    let others = Outline::near(state.id, state.body.at, world, crowd);
    collision::resolve(&mut state.body, &before, spec, world.scenery(), others);
    // The turret is stabilised: the hull turns under it without dragging the aim along.
    state.turret_yaw = wrap_angle(state.turret_yaw - (state.body.yaw - before.yaw));
}

fn aim(state: &mut TankState, controls: &Controls, world: &World) -> Pose {
    let (spec, guns) = (world.specs().tank(state.class), &world.specs().guns);
    let pose = Pose::of(state, spec, &world.arena().terrain);
    if let Some(target) = controls.aim.filter(|target| target.is_finite()) {
        gun::lay(state, &pose, gun::solve(&pose, spec, target), spec, guns);
    }
    gun::settle(state, spec, guns);
    Pose { turret_yaw: state.turret_yaw, gun_pitch: state.gun_pitch, ..pose }
}
