//! How each tank shot and was shot, and where the match was fought.

use std::collections::{BTreeMap, HashMap};

use glam::{UVec2, Vec2, Vec3Swizzles};
use sim::{Event, Lattice, Phase, TankId, TankState, Team, Tick, What, Zone};

use super::roll;
use crate::{About, Change, Entry, Replay, format::stretch_of};

/// Two states further apart than this have a gap in the recording between them.
const UNBROKEN_S: f32 = 0.5;
/// Well past the last that can be heard of a shot.
const SHOTS_KEPT_S: f32 = 30.0;

/// Of what the replay holds, which for a clip is less than its scoreboard counts.
#[derive(Debug, Clone, PartialEq)]
pub struct Stats {
    /// Every seat has one, even if it did nothing.
    pub tanks: BTreeMap<TankId, TankStats>,
    /// For each point of the terrain's lattice, how long living tanks were there in battle.
    pub presence_s: Vec<f32>,
    /// In order of time.
    pub wrecks: Vec<Wreck>,
}

/// What one tank did and suffered, over all its lives.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct TankStats {
    /// With any that are known only by their hit.
    pub shots: u32,
    /// Of its own shells.
    pub ricochets: u32,
    /// By the zone of the victim that was struck.
    pub dealt: ByZone,
    /// By its own zones.
    pub taken: ByZone,
    /// Tanks that it destroyed within the recording.
    pub kills: u32,
    /// Times that it was destroyed within the recording.
    pub deaths: u32,
    /// Along the ground. 0 if no hit was seen fired.
    pub longest_hit_m: f32,
    /// Alive and in battle. Respawns and gaps add nothing.
    pub driven_m: f32,
}

/// Each is indexed by [`Zone`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct ByZone {
    /// Ricochets are not among them.
    pub hits: [u32; 3],
    /// In points of health.
    pub damage: [u32; 3],
}

/// Where a tank was destroyed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Wreck {
    /// The world's x and z, in metres.
    pub at: Vec2,
    /// The victim's. `None` in free for all.
    pub team: Option<Team>,
}

impl ByZone {
    fn count(&mut self, zone: Zone, damage: u32) {
        self.hits[zone as usize] += 1;
        self.damage[zone as usize] = self.damage[zone as usize].saturating_add(damage);
    }
}

impl TankStats {
    /// Its shots that did damage, in any zone.
    pub fn hits(&self) -> u32 {
        self.dealt.hits.iter().sum()
    }

    /// The share of its shots that did damage, if it fired any.
    pub fn accuracy(&self) -> Option<f32> {
        (self.shots > 0).then(|| self.hits() as f32 / self.shots as f32)
    }
}

#[derive(Default)]
struct Shot {
    from: Option<Vec2>,
    has_hit: bool,
}

impl Stats {
    /// Reads the whole replay through, so it is for a thread.
    pub fn of(replay: &Replay) -> Self {
        let (about, lattice) = (replay.about(), replay.stage().arena.terrain.lattice);
        let mut stats = Self {
            tanks: about.seats.iter().map(|seat| (seat.id, TankStats::default())).collect(),
            presence_s: vec![0.0; (lattice.side() * lattice.side()) as usize],
            wrecks: Vec::new(),
        };
        let (mut is_battle, mut last_states, mut stretch) = (false, HashMap::new(), 0);
        let mut shots = HashMap::<(TankId, Tick), Shot>::new();
        for (tick, entry) in roll::entries(replay) {
            if std::mem::replace(&mut stretch, stretch_of(tick)) != stretch {
                let is_over = |fired: Tick| tick.seconds_since(fired).abs() > SHOTS_KEPT_S;
                stats.count_shots(shots.extract_if(|&(_, fired), _| is_over(fired)));
            }
            match entry {
                Entry::Change(Change::Phase(phase)) => {
                    is_battle = matches!(phase, Phase::Battle { .. })
                }
                Entry::State { state, .. } if is_battle => {
                    if let Some(last) = last_states.insert(state.id, state) {
                        stats.count_step(&last, &state, lattice);
                    }
                }
                Entry::Event(event) => stats.count_event(&event, &mut shots, about),
                _ => {}
            }
        }
        stats.count_shots(shots.into_iter());
        stats
    }

    /// A shot that the recorder never saw fired is still known by its hit.
    fn count_shots(&mut self, shots: impl Iterator<Item = ((TankId, Tick), Shot)>) {
        shots.for_each(|((shooter, _), _)| self.tank(shooter).shots += 1);
    }

    fn tank(&mut self, id: TankId) -> &mut TankStats {
        self.tanks.entry(id).or_default()
    }

    fn count_step(&mut self, last: &TankState, state: &TankState, lattice: Lattice) {
        let seconds = state.tick.seconds_since(last.tick);
        if last.life != state.life || !last.is_alive() || seconds > UNBROKEN_S {
            return;
        }
        self.tank(state.id).driven_m += state.body.at.distance(last.body.at);
        // Shared between the four points around it, or a straight drive would look like stairs.
        let last_point = lattice.side() - 1;
        let scaled = (last.body.at / lattice.half_m() + 1.0) / 2.0 * last_point as f32;
        let corner = scaled.as_uvec2().min(UVec2::splat(last_point - 1));
        let across = (scaled - corner.as_vec2()).clamp(Vec2::ZERO, Vec2::ONE);
        for step in [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE] {
            let share = (1.0 - (across - step.as_vec2()).abs()).element_product();
            self.presence_s[lattice.index(corner + step)] += seconds * share;
        }
    }

    fn count_event(
        &mut self,
        event: &Event,
        shots: &mut HashMap<(TankId, Tick), Shot>,
        about: &About,
    ) {
        let at = event.at.xz();
        match event.what {
            What::Fired { tank, .. } => {
                shots.entry((tank, event.tick)).or_default().from = Some(at)
            }
            What::Ricocheted { shooter, .. } => self.tank(shooter).ricochets += 1,
            What::Hit(hit) => {
                let shot = shots.entry((hit.shooter, hit.fired)).or_default();
                // A tank that changes owner may have one hit told by both.
                if std::mem::replace(&mut shot.has_hit, true) {
                    return;
                }
                let shooter = self.tank(hit.shooter);
                shooter.dealt.count(hit.zone, hit.damage);
                let range_m = shot.from.map_or(0.0, |from| from.distance(at));
                shooter.longest_hit_m = shooter.longest_hit_m.max(range_m);
                self.tank(hit.victim).taken.count(hit.zone, hit.damage);
            }
            What::Destroyed { victim, killer } => {
                self.tank(killer).kills += 1;
                self.tank(victim).deaths += 1;
                self.wrecks
                    .push(Wreck { at, team: about.seat(victim).and_then(|it| it.side.team()) });
            }
            _ => {}
        }
    }
}
