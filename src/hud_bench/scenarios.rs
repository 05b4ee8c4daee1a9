//! The frames that every contender is fed: a real battle of 64 bots, with each burst laid over it.

use std::{path::Path, sync::Arc};

use app::Library;
use bevy::math::{Quat, UVec2, Vec3, Vec3Swizzles};
use content::{Class, Skill};
use hud::{
    LEAST_SIZE, Lens, Model, Player,
    readings::{Detail, markers},
};
use session::{Lineup, Session};
use sim::{
    Controls, Event, EventId, Frame, Mode, PeerId, PointState, Rules, Stage, TICKS_PER_S, Team,
    Tick, What,
};
use ui::Picture;

/// Frames of plain battle before each scenario, which are not timed.
pub(crate) const LEAD_IN: usize = 30;
const TANKS: u32 = 64;
/// The recording starts once the teams have met and this many markers are on screen.
const BUSY_FROM: (Tick, usize) = (Tick(40 * TICKS_PER_S), 28);
const GIVES_UP_AT: Tick = Tick(240 * TICKS_PER_S);
const BURSTS_AT_FRAME: usize = 10;

#[derive(Clone, Copy)]
pub(crate) struct Scenario {
    pub name: &'static str,
    /// Changes a frame, given the tick of the first burst.
    change: fn(&mut Frame, &mut Player, Tick),
}

pub(crate) const ALL: [Scenario; 6] = [
    Scenario { name: "idle", change: |_, _, _| {} },
    Scenario { name: "battle", change: |_, _, _| {} },
    Scenario { name: "scoreboard", change: |_, player, _| player.wants_scoreboard = true },
    Scenario { name: "team_wipe", change: wipe_out_orange },
    Scenario { name: "ping_storm", change: ping_from_all_of_blue },
    Scenario { name: "objective_update", change: turn_every_point },
];

pub(crate) struct Battle {
    stage: Stage,
    frames: Vec<Frame>,
    /// The terrain from above, and the length of its side.
    pub map: (Vec<[u8; 4]>, u32),
    picture: Option<Picture>,
}

impl Battle {
    pub(crate) fn play(library: &Library, frames: usize) -> Result<Self, app::Error> {
        let stage = library.stage(Path::new("tundra"), None)?;
        let rules = Rules { mode: Mode::Control, duration_s: 480.0, score_limit: None, seed: 1 };
        let player = session::Player {
            name: "Commander".into(),
            class: Class::Bulwark,
            autopilot: Some(Skill::Normal),
        };
        let lineup =
            Lineup { player: Some(player), bots: TANKS - 1, skills: Some([Skill::Normal; 2]) };
        let mut session = Session::solo(stage.clone(), rules, &lineup);

        let (terrain, side) = (&stage.arena.terrain, stage.arena.terrain.lattice.side());
        let shade =
            |index: usize| (terrain.normal(terrain.lattice.place(index)).x * 300.0 + 150.0) as u8;
        let map = Vec::from_iter((0..terrain.roads.len()).map(shade).map(|it| [it, it, it, 255]));
        let picture = Picture::new(UVec2::splat(side), map.clone());
        let mut battle = Self { stage, frames: Vec::new(), map: (map, side), picture };
        while battle.frames.len() < LEAD_IN + frames {
            session.step(&Controls::default());
            let now = session.world().now();
            if !battle.frames.is_empty()
                || now >= GIVES_UP_AT
                || now >= BUSY_FROM.0 && battle.is_busy(session.frame())
            {
                battle.frames.push(session.frame());
            }
        }
        Ok(battle)
    }

    fn is_busy(&self, frame: Frame) -> bool {
        let is_under_way =
            frame.viewer().is_some_and(|tank| tank.is_alive() && tank.speed_m_s > 3.0);
        let mut all = Vec::new();
        markers(&self.model(frame, Player::default()), &mut all);
        is_under_way
            && all.iter().filter(|marker| marker.detail > Detail::Hidden).count() >= BUSY_FROM.1
    }

    /// From behind the viewer's gun.
    fn model(&self, frame: Frame, player: Player) -> Model {
        let pose = frame.viewer().map(|tank| (tank.pose.position, tank.pose.gun_direction()));
        let (position, way) = pose.unwrap_or((Vec3::ZERO, Vec3::NEG_Z));
        let rotation = Quat::from_rotation_y(sim::yaw_of(way.xz())) * Quat::from_rotation_x(-0.05);
        let (anchor, forward) = (position + Vec3::Y * 5.0, rotation * Vec3::NEG_Z);
        let far = anchor + forward * 700.0;
        let aim = frame.cast(&self.stage, anchor, far).map_or(far, |contact| contact.point);
        let lens = Lens {
            eye: anchor - forward * 15.5,
            rotation,
            half_height: 0.49,
            is_sniping: false,
            aim,
        };
        let (stage, map) = (self.stage.clone(), self.picture.clone());
        Model { frame: Arc::new(frame), stage, map, lens, screen: LEAST_SIZE, player }
    }

    /// The lead-in, and then the scenario. Each frame is a fresh copy, as it is in the game.
    pub(crate) fn models(&self, scenario: Scenario, cut: u32) -> impl Iterator<Item = Model> {
        let burst = tick_of(&self.frames[LEAD_IN + BURSTS_AT_FRAME]);
        (0..self.frames.len()).map(move |index| {
            let shown = if scenario.name == "idle" { index.min(LEAD_IN - 1) } else { index };
            let (mut frame, mut player) =
                (Frame { cut, ..self.frames[shown].clone() }, Player::default());
            if index >= LEAD_IN {
                (scenario.change)(&mut frame, &mut player, burst);
            }
            self.model(frame, player)
        })
    }
}

fn tick_of(frame: &Frame) -> Tick {
    Tick((frame.time_s * f64::from(TICKS_PER_S)).round() as u32)
}

/// In its place among the frame's own.
fn add_event(frame: &mut Frame, tick: Tick, number: usize, at: Vec3, what: What) {
    let id = EventId { peer: PeerId(1), sequence: tick.0 * TANKS + number as u32 };
    let place =
        frame.events.iter().rposition(|event| event.tick <= tick).map_or(0, |last| last + 1);
    frame.events.insert(place, Event { id, tick, at, what });
}

/// Teams take turns in the list, so each orange tank falls to the blue one before it.
fn wipe_out_orange(frame: &mut Frame, _: &mut Player, burst: Tick) {
    if tick_of(frame) < burst {
        return;
    }
    for index in (1..frame.tanks.len()).step_by(2) {
        let [.., killer, victim] = &mut frame.tanks[..=index] else { continue };
        (victim.health, victim.timers.destroyed) = (0, Some(burst));
        victim.tally.deaths += 1;
        killer.tally.kills += 1;
        let (at, what) =
            (victim.pose.position, What::Destroyed { victim: victim.id, killer: killer.id });
        add_event(frame, burst, index, at, what);
    }
}

/// All in one tick, and again each second, which is as often as the rules allow.
fn ping_from_all_of_blue(frame: &mut Frame, _: &mut Player, burst: Tick) {
    for tick in (burst.0..=tick_of(frame).0).step_by(TICKS_PER_S as usize) {
        for index in (0..frame.tanks.len()).step_by(2) {
            let mut random = sim::Random::new(tick.into(), index as u64);
            let place = random.in_disc(300.0);
            let what = What::Pinged { tank: frame.tanks[index].id };
            add_event(frame, Tick(tick), index, Vec3::new(place.x, 5.0, place.y), what);
        }
    }
}

/// Twice a second all three change hands at once, and the losers start to pull them back.
fn turn_every_point(frame: &mut Frame, _: &mut Player, burst: Tick) {
    let Some(turn) = tick_of(frame).0.checked_sub(burst.0).map(|ticks| ticks / 30) else { return };
    for (index, point) in frame.points.iter_mut().enumerate() {
        let owner = Team::BOTH[(turn as usize + index) % 2];
        let grip = if owner == Team::Blue { 1.0 } else { -1.0 };
        point.state =
            PointState { owner: Some(owner), since: burst + turn * 30, grip, grip_per_s: -grip };
    }
}
