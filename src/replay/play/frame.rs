//! A frame from the stretches around its time.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use sim::{
    Breakage, EVENT_MEMORY_S, Event, Fixtures, FlagState, FlagView, Frame, MOST_MARKS, Mark, Mode,
    Pilot, PointView, Pose, Ruling, Side, Stage, TICKS_PER_S, TRAIL_EVERY_TICKS, TankId, TankState,
    TankView, Team, Tick, Trail, TrailPoint, What,
};

use super::{Cache, Stretch, stretch::Lap};
use crate::{
    Look,
    format::{Motion, Sample, Standing, second_of, stretch_of},
};

/// An enemy's last known place is forgotten after this long.
pub(crate) const SIGHTINGS_KEPT_TICKS: u32 = 20 * TICKS_PER_S;
/// Events are shown for this long, and a tank whose track is lost stands for as long where it was.
pub(super) const EVENTS_KEPT_TICKS: u32 = EVENT_MEMORY_S as u32 * TICKS_PER_S;

/// An instant, and the stretches from some time before it to the tick after it.
pub(super) struct Window<'a> {
    cache: &'a Cache,
    time_s: f64,
    pub tick: Tick,
    /// Of the way to the next tick.
    part: f32,
    pub stretches: Vec<Arc<Stretch>>,
}

/// A stretch, and how many of its changes or marks have come.
type Place = (u32, usize);

/// What most frames share with the one before. It saves work, and changes no result.
#[derive(Default)]
pub(super) struct Memo {
    standing: Option<(Place, Standing)>,
    marks: Option<(Place, Arc<Vec<Mark>>)>,
    /// As they are stored, and as they are shown.
    props: [Arc<Vec<Option<Breakage>>>; 2],
}

impl<'a> Window<'a> {
    pub(super) fn new(cache: &'a Cache, time_s: f64, back_ticks: u32) -> Self {
        let span = cache.volume.span();
        let time_s = time_s.max(span.start().as_seconds()).min(span.end().as_seconds());
        // A tick's own time is not exact as a float, and must not be taken for the tick before.
        let ticks = time_s * f64::from(TICKS_PER_S);
        let tick = Tick((ticks + 1e-4) as u32);
        let part = Some((ticks - f64::from(tick.0)) as f32).filter(|&part| part > 1e-4);
        let first = stretch_of(Tick(tick.0.saturating_sub(back_ticks)));
        let last = stretch_of(tick + u32::from(part.is_some()));
        let stretches = (first..=last).map(|number| cache.stretch(number)).collect();
        Self { cache, time_s, tick, part: part.unwrap_or_default(), stretches }
    }

    fn stage(&self) -> &Stage {
        &self.cache.stage
    }

    fn stretch_at(&self, tick: Tick) -> Option<&Stretch> {
        let place = stretch_of(tick).checked_sub(self.stretches[0].number)?;
        self.stretches.get(place as usize).map(Arc::as_ref)
    }

    pub(super) fn lap(&self, tank: TankId, tick: Tick) -> Option<&Lap> {
        self.stretch_at(tick)?.lap(tank, second_of(tick))
    }

    fn motion(&self, tank: TankId, tick: Tick) -> Option<&Motion> {
        self.lap(tank, tick)?.motion()
    }

    fn sample(&self, tank: TankId) -> Option<(Sample, TankState, Pose)> {
        let earlier = (0..=EVENTS_KEPT_TICKS.min(self.tick.0)).step_by(TICKS_PER_S as usize);
        let motion =
            earlier.into_iter().find_map(|back| self.motion(tank, Tick(self.tick.0 - back)));
        let (sample, Stage { arena, specs }) = (motion?.sample(self.tick, self.part), self.stage());
        let state = sample.state(tank, self.tick, specs);
        Some((sample, state, Pose::of(&state, specs.tank(state.class), &arena.terrain)))
    }

    pub(super) fn look(&self, tank: TankId) -> Option<Look> {
        let (sample, _, pose) = self.sample(tank)?;
        sample.look(pose.position)
    }

    pub(super) fn frame(&self, viewer: Option<TankId>, memo: &mut Memo) -> Frame {
        let (arena, heading) = (&self.stage().arena, &self.cache.volume.heading);
        let stretch = &self.stretches[(stretch_of(self.tick) - self.stretches[0].number) as usize];
        let (marks, broken) = (memo.marks(stretch, self), memo.props(stretch, self));
        let standing = memo.standing(stretch, self);
        let side = viewer.and_then(|viewer| standing.side_of(viewer));
        let ids = standing.seats.keys().copied();
        let allies = Vec::from_iter(ids.clone().filter(|&id| standing.side_of(id) == side));
        let mut tanks = Vec::with_capacity(standing.seats.len());
        tanks.extend(ids.filter_map(|id| self.view_of(id, standing, side, &allies)));

        let flag = |team: Team| {
            let (state, home) = (standing.flags[team as usize], arena.sites.flags[team as usize]);
            let carrier = |id: TankId| tanks.iter().find(|tank| tank.id == id);
            let position = match state {
                FlagState::Home => None,
                FlagState::Carried { tank, .. } => carrier(tank).map(|tank| tank.pose.position),
                FlagState::Dropped { at, .. } => Some(arena.terrain.ground(at)),
            };
            let home = arena.terrain.ground(home);
            FlagView { team, state, home, position: position.unwrap_or(home) }
        };
        let mode = heading.rules.mode;
        let points =
            arena.sites.points.iter().zip(standing.points).filter(|_| mode == Mode::Control);
        let is_for_viewer = |event: &&Event| match event.what {
            What::Pinged { tank } => side.is_none() || standing.side_of(tank) == side,
            _ => true,
        };
        Frame {
            time_s: self.time_s,
            cut: heading.round,
            rules: heading.rules,
            phase: standing.phase,
            viewer,
            team_scores: standing.team_scores,
            flags: Team::BOTH.into_iter().filter(|_| mode == Mode::Ctf).map(flag).collect(),
            tanks,
            points: points
                .map(|(&at, state)| PointView { position: arena.terrain.ground(at), state })
                .collect(),
            fixtures: Fixtures { broken, ..standing.fixtures.clone() },
            events: self.events().filter(is_for_viewer).map(shown).collect(),
            marks,
            chat: standing.chat.clone(),
            is_out_of_touch: false,
        }
    }

    /// Between two ticks these include the next one's, as a blended frame's do, so that a shell is
    /// not drawn past the place where it lands.
    fn events(&self) -> impl Iterator<Item = &Event> {
        let first = Tick(self.tick.0.saturating_sub(EVENTS_KEPT_TICKS));
        let last = self.tick + u32::from(self.part > 0.0);
        self.stretches.iter().flat_map(move |stretch| {
            let events = &stretch.events[..stretch.events.partition_point(|it| it.tick <= last)];
            &events[events.partition_point(|it| it.tick < first)..]
        })
    }

    fn view_of(
        &self,
        id: TankId,
        standing: &Standing,
        viewer: Option<Side>,
        allies: &[TankId],
    ) -> Option<TankView> {
        let seat = standing.seats.get(&id).filter(|seat| seat.is_present)?;
        let (side, (_, state, pose)) = (standing.side_of(id)?, self.sample(id)?);
        let is_enemy = viewer.is_some_and(|viewer| viewer != side);
        let last_seen = is_enemy.then(|| self.last_seen(&state, allies)).flatten();
        let spotted_s = self.stage().specs.modes.spotted_s;
        Some(TankView {
            id,
            name: seat.entrant.name.clone(),
            side,
            is_bot: seat.entrant.pilot != Pilot::Player,
            skin: seat.skin,
            tally: seat.tally,
            class: state.class,
            life: state.life,
            health: state.health,
            pose,
            lean: state.body.lean,
            speed_m_s: state.body.speed_m_s,
            odometer_m: state.body.odometer_m,
            trail: self.trail(&state),
            spread_deg: state.spread_deg,
            timers: state.timers,
            is_spotted: !is_enemy
                || last_seen.is_some_and(|(tick, _)| self.tick.seconds_since(tick) <= spotted_s),
            last_seen,
        })
    }

    fn last_seen(&self, state: &TankState, by: &[TankId]) -> Option<(Tick, Vec2)> {
        let since =
            state.timers.spawned.max(Tick(self.tick.0.saturating_sub(SIGHTINGS_KEPT_TICKS)));
        let sightings = self.stretches.iter().rev().flat_map(|stretch| {
            let all = stretch.sightings_of(state.id);
            all[..all.partition_point(|&(_, tick, _)| tick <= self.tick)].iter().rev()
        });
        let mut sightings = sightings.take_while(|&&(_, tick, _)| tick >= since);
        let &(_, tick, _) = sightings.find(|(.., spotter)| by.binary_search(spotter).is_ok())?;
        Some((tick, self.motion(state.id, tick)?.whereabouts(tick).0))
    }

    /// A wreck's ends where it died.
    fn trail(&self, state: &TankState) -> Trail {
        let mut trail = Trail::default();
        let (length, latest) = (trail.len(), self.tick.0 / TRAIL_EVERY_TICKS);
        let mut held: Option<(Tick, Option<&Motion>)> = None;
        for period in (0..=latest).rev().take(length) {
            let tick = Tick(period * TRAIL_EVERY_TICKS);
            if tick <= state.timers.spawned || state.timers.destroyed.is_some_and(|it| tick > it) {
                continue;
            }
            held.take_if(|(second, _)| *second != second_of(tick));
            let (_, motion) =
                held.get_or_insert_with(|| (second_of(tick), self.motion(state.id, tick)));
            if let Some((at, yaw, speed_m_s)) = motion.map(|motion| motion.whereabouts(tick)) {
                let position = self.stage().arena.terrain.ground(at);
                trail[period as usize % length] = TrailPoint { tick, position, yaw, speed_m_s };
            }
        }
        trail
    }
}

impl Memo {
    fn standing(&mut self, stretch: &Stretch, window: &Window) -> &Standing {
        let name = (stretch.number, stretch.changes_by(window.tick));
        self.standing.take_if(|(known, _)| *known != name);
        let Cache { volume, stage, .. } = window.cache;
        &self
            .standing
            .get_or_insert_with(|| (name, stretch.standing_at(window.tick, volume, stage)))
            .1
    }

    fn props(&mut self, stretch: &Stretch, window: &Window) -> Arc<Vec<Option<Breakage>>> {
        let known = self.props[0].clone();
        let standing = self.standing(stretch, window);
        let stored = standing.fixtures.broken.clone();
        if !Arc::ptr_eq(&stored, &known) && stored != known {
            self.props[1] = Arc::new(standing.shown_props());
        }
        self.props[0] = stored;
        self.props[1].clone()
    }

    fn marks(&mut self, stretch: &Stretch, window: &Window) -> Arc<Vec<Mark>> {
        let all = stretch.marks(&window.cache.volume);
        let count = all.partition_point(|mark| mark.born <= window.tick);
        self.marks.take_if(|(known, _)| *known != (stretch.number, count));
        let latest = || Arc::new(all[count.saturating_sub(MOST_MARKS)..count].to_vec());
        self.marks.get_or_insert_with(|| ((stretch.number, count), latest())).1.clone()
    }
}

/// Directions are stored in hundredths, and must be of length 1 again.
pub(super) fn shown(event: &Event) -> Event {
    let mut event = event.clone();
    match &mut event.what {
        What::Landed { normal: direction, .. } | What::Hit(sim::Hit { direction, .. }) => {
            *direction = direction.normalize_or(Vec3::Y);
        }
        What::Fired { velocity, .. } | What::Ricocheted { velocity, .. }
            if *velocity == Vec3::ZERO =>
        {
            *velocity = Vec3::Y;
        }
        What::Ruled { ruling, .. } => *ruling = righted(ruling.clone()),
        _ => {}
    }
    event
}

pub(super) fn righted(mut ruling: Ruling) -> Ruling {
    if let Ruling::PropBroken { falls_toward, .. } = &mut ruling {
        *falls_toward = falls_toward.normalize_or(Vec2::X);
    }
    ruling
}
