//! Each kind of fact as a word and its fields. Scripts rely on their names.

use std::{collections::HashMap, fmt::Debug};

use glam::Vec3;
use replay::{Change, Entry, Replay};
use serde_json::{Value, json};
use sim::{
    Event, FlagState, Phase, Pilot, Pose, Ruling, Side, Surface, TankId, TankState, Team, Tick,
    What,
};

use crate::replay::{info::bearing_deg, rounded};

pub(super) struct Line {
    pub kind: &'static str,
    pub fields: Vec<(&'static str, Value)>,
    /// Those that it names.
    pub tanks: Vec<TankId>,
}

/// A line that is being put together.
struct Draft<'a>(Line, &'a Describer<'a>);

impl Draft<'_> {
    fn with(mut self, key: &'static str, value: impl Into<Value>) -> Self {
        self.0.fields.push((key, value.into()));
        self
    }

    fn tank(mut self, key: &'static str, tank: impl Into<Option<TankId>>) -> Self {
        let tank = tank.into();
        self.0.tanks.extend(tank);
        let name = tank.map(|tank| self.1.name(tank));
        self.with(key, name)
    }

    fn vector(self, key: &'static str, vector: Vec3) -> Self {
        self.with(key, json!(vector.to_array().map(rounded)))
    }

    /// From the replay's start.
    fn time(self, key: &'static str, tick: Tick) -> Self {
        let time_s = tick.as_seconds() - self.1.replay.about().span_s.start();
        self.with(key, rounded(time_s))
    }

    /// One of a choice of plain words.
    fn word(self, key: &'static str, choice: Option<impl Debug>) -> Self {
        self.with(key, choice.map(|choice| format!("{choice:?}").to_lowercase()))
    }
}

pub(super) struct Describer<'a> {
    replay: &'a Replay,
    /// Where two are alike, each has its id after it.
    names: HashMap<TankId, String>,
}

impl<'a> Describer<'a> {
    pub(super) fn new(replay: &'a Replay) -> Self {
        let seats = &replay.about().seats;
        let names = seats.iter().map(|seat| {
            let is_shared =
                seats.iter().any(|other| other.id != seat.id && other.name == seat.name);
            (
                seat.id,
                if is_shared {
                    format!("{}#{}", seat.name, seat.id.0)
                } else {
                    seat.name.to_string()
                },
            )
        });
        Self { replay, names: names.collect() }
    }

    fn name(&self, tank: TankId) -> String {
        self.names.get(&tank).cloned().unwrap_or_else(|| format!("#{}", tank.0))
    }

    fn draft(&self, kind: &'static str) -> Draft<'_> {
        Draft(Line { kind, fields: Vec::new(), tanks: Vec::new() }, self)
    }

    pub(super) fn line(&self, entry: &Entry) -> Line {
        let draft = match entry {
            Entry::Change(change) => self.change(change),
            Entry::State { state, is_exact } => self.state(state).with("exact", *is_exact),
            Entry::Sight(sight) => {
                let seen = Vec::from_iter(sight.seen.iter().map(|&tank| self.name(tank)));
                self.draft("sight").tank("tank", sight.tank).with("sees", seen)
            }
            Entry::Event(event) => self.event(event).vector("position", event.at),
        };
        draft.0
    }

    fn state(&self, state: &TankState) -> Draft<'_> {
        let stage = self.replay.stage();
        let pose = Pose::of(state, stage.specs.tank(state.class), &stage.arena.terrain);
        (self.draft("state").tank("tank", state.id))
            .vector("position", pose.position)
            .with("bearing_deg", bearing_deg(state.body.yaw))
            .with("gun_deg", bearing_deg(state.body.yaw + state.turret_yaw))
            .with("speed_m_s", rounded(state.body.speed_m_s))
            .with("health", state.health)
    }

    fn event(&self, event: &Event) -> Draft<'_> {
        match event.what {
            What::Fired { tank, velocity } => {
                self.draft("fired").tank("tank", tank).vector("velocity", velocity)
            }
            What::Ricocheted { shooter, off, velocity, .. } => self
                .draft("ricochet")
                .tank("shooter", shooter)
                .tank("off", off)
                .vector("velocity", velocity),
            What::Landed { shooter, surface, .. } => {
                let (on, tank) = match surface {
                    Surface::Ground => ("ground", None),
                    Surface::Water => ("water", None),
                    Surface::Solid => ("solid", None),
                    Surface::Breakable(_) => ("breakable", None),
                    Surface::Tank(tank) => ("tank", Some(tank)),
                };
                self.draft("landed").tank("shooter", shooter).with("on", on).tank("tank", tank)
            }
            What::Hit(hit) => {
                (self.draft("hit").tank("shooter", hit.shooter).tank("victim", hit.victim))
                    .with("damage", hit.damage)
                    .word("zone", Some(hit.zone))
                    .word("module", hit.module)
                    .time("fired_s", hit.fired)
            }
            What::Destroyed { victim, killer } => {
                self.draft("destroyed").tank("victim", victim).tank("killer", killer)
            }
            What::Spawned { tank } => self.draft("spawned").tank("tank", tank),
            What::AbilityUsed { tank, ability } => {
                self.draft("ability").tank("tank", tank).word("ability", Some(ability))
            }
            What::Pinged { tank } => self.draft("ping").tank("tank", tank),
            What::Ruled { ref ruling, .. } => self.ruling(ruling),
        }
    }

    fn ruling(&self, ruling: &Ruling) -> Draft<'_> {
        match *ruling {
            Ruling::CoordinatorChanged { peer } => self.draft("coordinator").with("peer", peer.0),
            Ruling::Scored(score) => (self.draft("scored").tank("shooter", score.shooter))
                .tank("victim", score.victim)
                .with("damage", score.damage)
                .with("killed", score.killed),
            Ruling::FlagChanged { team, change, by, .. } => self
                .draft("flag_moved")
                .with("team", team.id())
                .word("how", Some(change))
                .tank("by", by),
            Ruling::PadTaken { pad, tank, .. } => {
                let kind = self.replay.stage().arena.sites.pads.get(pad).map(|pad| pad.kind);
                self.draft("pickup").tank("tank", tank).with("pad", pad).word("bonus", kind)
            }
            _ => self.draft("ruling"),
        }
    }

    fn change(&self, change: &Change) -> Draft<'_> {
        match *change {
            Change::Phase(phase) => self.phase(phase),
            Change::Scores([blue, orange]) => {
                self.draft("scores").with("blue", blue).with("orange", orange)
            }
            Change::Seat { tank, ref entrant, is_present } => {
                (self.draft("seat").tank("tank", tank))
                    .with("id", tank.0)
                    .with("team", entrant.team.map(Team::id))
                    .with("class", entrant.class.id())
                    .with("bot", entrant.pilot != Pilot::Player)
                    .with("peer", entrant.owner.0)
                    .with("present", is_present)
            }
            Change::SeatForgotten { tank } => self.draft("forgotten").tank("tank", tank),
            Change::Tally { tank, tally } => (self.draft("tally").tank("tank", tank))
                .with("kills", tally.kills)
                .with("deaths", tally.deaths)
                .with("damage", tally.damage)
                .with("captures", tally.captures),
            Change::Own { tank } => self.draft("recorder").tank("tank", tank),
            Change::Flag { team, state } => {
                let flag = self.draft("flag").with("team", team.id());
                match state {
                    FlagState::Home => flag.with("is", "home"),
                    FlagState::Carried { tank, .. } => flag.with("is", "carried").tank("by", tank),
                    FlagState::Dropped { returns, .. } => {
                        flag.with("is", "dropped").time("returns_s", returns)
                    }
                }
            }
            Change::Point { point, state } => (self.draft("point").with("point", point))
                .with("owner", state.owner.map(Team::id))
                .with("grip", rounded(state.grip))
                .with("grip_per_s", rounded(state.grip_per_s)),
            Change::Gate { gate, state } => {
                self.draft("gate").with("gate", gate).with("open", state.open)
            }
            Change::Pad { pad, ready_at } => {
                self.draft("pad").with("pad", pad).time("ready_s", ready_at)
            }
            Change::Prop { prop, broken } => {
                let kind = self.replay.stage().arena.props.get(prop).map(|prop| prop.kind);
                self.draft("prop")
                    .with("prop", prop)
                    .word("is", kind)
                    .with("broken", broken.is_some())
            }
            Change::Skin { tank, skin } => {
                self.draft("skin").tank("tank", tank).with("skin", skin.map(|it| it.to_string()))
            }
            Change::Catalogue(catalogue) => (self.draft("catalogue"))
                .with("digest", catalogue.digest.to_string())
                .with("bytes", catalogue.bytes),
            Change::Said(ref remark) => {
                let kind = if remark.is_spoken { "chat" } else { "news" };
                self.draft(kind).with("name", &*remark.name).with("text", &*remark.text)
            }
        }
    }

    fn phase(&self, phase: Phase) -> Draft<'_> {
        let named = |name: &str| self.draft("phase").with("phase", name);
        match phase {
            Phase::Waiting => named("waiting"),
            Phase::Countdown { until } => named("countdown").time("until_s", until),
            Phase::Battle { until, .. } => named("battle").time("until_s", until),
            Phase::Results { winner: Some(Side::Alone(tank)), .. } => {
                named("results").tank("winner", tank)
            }
            Phase::Results { winner, .. } => {
                named("results").with("winner", winner.and_then(Side::team).map(Team::id))
            }
        }
    }
}
