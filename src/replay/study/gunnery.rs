//! Judges what a tank does with its gun and its ability.

use std::collections::{HashMap, VecDeque};

use content::Class;
use glam::{Vec3, Vec3Swizzles};
use sim::{
    Breakage, Event, EventId, Frame, GateState, Hit, PeerId, Surface, TICK_S, TankId, Tick,
    Trajectory, What, World,
};

use super::verify::{Findings, History, Offence};
use crate::{Replay, format::second_of};

/// A victim's clock may be behind the shooter's, so a hit can be listed before its shot.
const HITS_WAIT_S: f32 = 1.0;
const SHOTS_KEPT_S: f32 = 15.0;
/// Of one tank. No gun that the specs allow fires so many in that time.
const MOST_SHOTS_KEPT: usize = 512;
const SHELL_SPEED_SLACK: f32 = 1.02;
/// What a victim's owner allows for clocks, and for seeing a tank where it is not.
const CLOCK_SLACK_S: f32 = 0.25;
const POSITION_SLACK_M: f32 = 60.0;
/// Past the muzzle, from the middle of the hull.
const MUZZLE_SLACK_M: f32 = 6.0;
/// A shell went through something only if it would have from this far to each side, too.
const GRAZE_M: f32 = 0.75;
/// Shares of that. The near ones find the gap of a shell that shaved one thing and then another on its other side.
const SHIFTS_ASIDE: [f32; 7] = [0.0, 1.0, -1.0, 0.3, -0.3, 0.1, -0.1];
const CHORD_S: f32 = 0.1;
const LONGEST_FLIGHT_S: f32 = 5.0;
/// Past the diagonal of the largest map.
const LONGEST_FLIGHT_M: f32 = 3000.0;

struct Shot {
    tick: Tick,
    flight: EventId,
    trajectory: Trajectory,
    /// The life in which it was fired and the least time to reload, if those are known.
    reload: Option<(u32, f32)>,
    /// When it first met a tank, by the shooter's clock.
    struck: Option<Tick>,
}

pub(super) struct Gunnery<'a> {
    replay: &'a Replay,
    /// Has only what never moves or breaks.
    bare: Frame,
    shots: HashMap<TankId, VecDeque<Shot>>,
    abilities: HashMap<TankId, (u32, Tick)>,
    hits: VecDeque<(Tick, Vec3, Hit)>,
}

impl<'a> Gunnery<'a> {
    pub(super) fn new(replay: &'a Replay) -> Self {
        let mut bare =
            World::new(replay.stage().clone(), replay.about().rules, PeerId(0)).frame(None);
        let broken = Some(Breakage { tick: Tick(0), falls_toward: glam::Vec2::X });
        bare.fixtures.broken = vec![broken; bare.fixtures.broken.len()].into();
        bare.fixtures.gates.fill(GateState { open: true, since: None });
        Self {
            replay,
            bare,
            shots: HashMap::new(),
            abilities: HashMap::new(),
            hits: VecDeque::new(),
        }
    }

    pub(super) fn judge(&mut self, event: &Event, history: &History, findings: &mut Findings) {
        let tick = event.tick;
        match event.what {
            What::Fired { tank, velocity } => {
                self.judge_shot(event, tank, velocity, history, findings)
            }
            What::Hit(hit) => self.hits.push_back((tick, event.at, hit)),
            What::Landed { flight, shooter, surface: Surface::Tank(victim), .. }
            | What::Ricocheted { flight, shooter, off: victim, .. } => {
                let mut shots = self.shots.get_mut(&shooter).into_iter().flatten();
                if let Some(shot) = shots.find(|shot| shot.flight == flight) {
                    shot.struck.get_or_insert(tick);
                }
                let shot = self.shots_of(shooter).find(|shot| shot.flight == flight);
                let is_judged = |shot: &&Shot| shot.reload.is_some();
                if shot.filter(is_judged).is_some_and(|shot| self.is_blocked(shot, event.at)) {
                    let deed = format!("strikes {} through a wall or a hill", self.name(victim));
                    findings.add(tick, shooter, Offence::Hit, deed);
                }
            }
            What::AbilityUsed { tank, .. } => {
                let Some(state) = history.exact(tank, tick) else { return };
                let least_s = self.replay.stage().specs.abilities.cooldown_s;
                let last = self.abilities.insert(tank, (state.life, tick));
                let gap_s = last.filter(|it| it.0 == state.life).map(|it| tick.seconds_since(it.1));
                if let Some(gap_s) = gap_s.filter(|&gap_s| gap_s < least_s - TICK_S) {
                    let deed = format!(
                        "uses its ability again after {gap_s:.1} s, and the wait is {least_s} s"
                    );
                    findings.add(tick, tank, Offence::Ability, deed);
                }
            }
            _ => {}
        }
    }

    fn judge_shot(
        &mut self,
        event: &Event,
        tank: TankId,
        velocity: Vec3,
        history: &History,
        findings: &mut Findings,
    ) {
        let (tick, specs) = (event.tick, &self.replay.stage().specs);
        let mut report = |offence, deed| findings.add(tick, tank, offence, deed);
        let shots = self.shots.entry(tank).or_default();
        let reload = history.exact(tank, tick).map(|state| {
            let (spec, class) = (specs.tank(state.class), state.class.id());
            if let Some(Shot { tick: last, reload: Some((life, least_s)), .. }) = shots.back()
                && *life == state.life
                && tick.seconds_since(*last) < least_s - TICK_S
            {
                let gap_s = tick.seconds_since(*last);
                report(
                    Offence::FireRate,
                    format!(
                        "fires again after {gap_s:.2} s, and this {class} reloads in {least_s:.2} s"
                    ),
                );
            }
            if velocity.length() > spec.shell_m_s * SHELL_SPEED_SLACK + 1.0 {
                let (speed_m_s, most_m_s) = (velocity.length(), spec.shell_m_s);
                report(
                    Offence::Shell,
                    format!(
                        "fires a shell at {speed_m_s:.0} m/s, and a {class}'s flies at {most_m_s}"
                    ),
                );
            }
            let from_m = event.at.xz().distance(state.body.at);
            if from_m > spec.hull.length_m + spec.turret.length_m + spec.barrel_m + MUZZLE_SLACK_M {
                report(Offence::Shell, format!("fires from {from_m:.0} m away from where it is"));
            }
            let hurry =
                if tick < state.timers.reload_pad_until { specs.pads.reload_factor } else { 1.0 };
            (state.life, spec.reload_s * hurry)
        });
        let is_full = shots.len() == MOST_SHOTS_KEPT;
        shots.pop_front_if(|_| is_full);
        while shots.pop_front_if(|shot| tick.seconds_since(shot.tick) >= SHOTS_KEPT_S).is_some() {}
        shots.push_back(Shot {
            tick,
            flight: event.id,
            trajectory: Trajectory { origin: event.at, velocity },
            reload,
            struck: None,
        });
    }

    /// Lets go of the tanks whose last shot is too old for any hit or reload to depend on it.
    pub(super) fn forget(&mut self, now: Tick) {
        let specs = &self.replay.stage().specs;
        let kept_s =
            Class::ALL.iter().map(|&it| specs.tank(it).reload_s).fold(SHOTS_KEPT_S, f32::max);
        let is_recent = |shot: &Shot| now.seconds_since(shot.tick) < kept_s;
        self.shots.retain(|_, shots| shots.back().is_some_and(is_recent));
    }

    pub(super) fn judge_hits_before(
        &mut self,
        now: Tick,
        history: &History,
        findings: &mut Findings,
    ) {
        while let Some((tick, at, hit)) = self.hits.pop_front_if(|it| it.0.after(HITS_WAIT_S) < now)
        {
            if let Some(fault) = self.fault_in(tick, at, &hit, history) {
                findings.add(
                    tick,
                    hit.shooter,
                    Offence::Hit,
                    format!("hits {} {fault}", self.name(hit.victim)),
                );
            }
        }
    }

    fn fault_in(&self, tick: Tick, at: Vec3, hit: &Hit, history: &History) -> Option<String> {
        let (about, specs) = (self.replay.about(), &self.replay.stage().specs);
        let [shooter, victim] =
            [hit.shooter, hit.victim].map(|tank| about.seat(tank).map(|it| it.side));
        if shooter.is_some() && shooter == victim {
            return Some("of its own side".into());
        }
        // A hit's damage is that of the class that the shooter is when it lands.
        let classes =
            [hit.fired, tick].into_iter().flat_map(|tick| history.classes(hit.shooter, tick));
        let gun = classes.map(|class| specs.tank(class).damage).max()? as f32;
        let factors = [specs.armour.ricochet_factor, specs.abilities.harden_damage_factor];
        let most = gun
            * hit.zone.damage_factor(&specs.armour)
            * factors.map(|it| it.max(1.0)).iter().product::<f32>();
        if hit.damage as f32 > most + 1.0 {
            return Some(format!(
                "for {} damage, and its gun does at most {most:.0} there",
                hit.damage
            ));
        }
        let Some(shot) = self.shots_of(hit.shooter).find(|shot| shot.tick == hit.fired) else {
            let is_within = about.span_s.contains(&hit.fired.as_seconds());
            // A shot comes with its owner's track of that second.
            let state = history.exact(hit.shooter, hit.fired);
            let is_known =
                is_within && state.is_some_and(|it| second_of(it.tick) == second_of(hit.fired));
            return is_known.then(|| "with a shell that it never fired".into());
        };
        // The hit is timed by the victim's clock, which may be behind.
        let age_s = tick.max(shot.struck.unwrap_or(tick)).seconds_since(hit.fired);
        let range_m = shot.trajectory.origin.distance(at);
        let reach_m =
            shot.trajectory.velocity.length() * (age_s + CLOCK_SLACK_S) + POSITION_SLACK_M;
        (range_m > reach_m && shot.reload.is_some())
            .then(|| format!("from {range_m:.0} m, only {age_s:.2} s after firing"))
    }

    fn is_blocked(&self, Shot { trajectory, .. }: &Shot, end: Vec3) -> bool {
        let over_ground = trajectory.velocity.xz();
        let flight_s =
            (end - trajectory.origin).xz().dot(over_ground) / over_ground.length_squared().max(1.0);
        let flight_s =
            flight_s.clamp(0.0, LONGEST_FLIGHT_S.min(LONGEST_FLIGHT_M / over_ground.length()));
        let chords = (flight_s / CHORD_S).ceil() as u32;
        let aside = trajectory.velocity.cross(Vec3::Y).normalize_or(Vec3::X);
        SHIFTS_ASIDE.into_iter().map(|share| aside * share).chain([Vec3::Y]).all(|shift| {
            let place = |chord: u32| {
                trajectory.position(flight_s * chord as f32 / chords as f32) + shift * GRAZE_M
            };
            let stage = self.replay.stage();
            (0..chords).any(|chord| {
                self.bare.cast_at_scenery(stage, place(chord), place(chord + 1)).is_some()
            })
        })
    }

    fn shots_of(&self, tank: TankId) -> impl Iterator<Item = &Shot> {
        self.shots.get(&tank).into_iter().flatten()
    }

    fn name(&self, tank: TankId) -> &str {
        self.replay.about().seat(tank).map_or("a tank", |seat| &seat.name)
    }
}
