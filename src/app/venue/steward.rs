//! Decides what is played next: by the rotation, or as the organiser says.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
    time::{Duration, Instant},
};

use hub::{Denial, Live, Match, NextChange, Order};
use net::{Command, PackedStage, Setup};
use session::{Party, Remote};
use sim::{PeerId, Phase};

use super::{Notices, Programme, scoreboard};
use crate::{Choices, DURATION_S, Error, Library, MAX_BOTS};

const LISTS_MAPS_EVERY: Duration = Duration::from_secs(5);
/// An order is answered once the match shows it, so that the next request sees it too.
const WAITS_FOR_THE_MATCH: Duration = Duration::from_secs(3);
const LOOKS_EVERY: Duration = Duration::from_millis(10);
/// Of the results, this much is left when a host that everyone has left goes back to its lobby.
const RETIRES_AT_S: f32 = 2.0;

pub(super) struct Steward {
    library: Library,
    remote: Remote,
    pub notices: Notices,
    /// Held through each order, which may build a map.
    plan: Mutex<Plan>,
    /// Held only to copy, so that the page never waits.
    maps: Mutex<Maps>,
}

struct Plan {
    programme: Programme,
    /// Indexes the rotation.
    turn: usize,
    /// How many matches had begun, and who coordinated them, at the last look.
    seen: (u32, Option<PeerId>),
    lists_maps_at: Instant,
}

#[derive(Default)]
struct Maps {
    /// The organiser chooses among these names, and can never give a path.
    offered: Vec<(String, PathBuf)>,
    chosen: Option<Chosen>,
}

struct Chosen {
    name: String,
    /// What the map calls itself.
    title: String,
    packed: PackedStage,
    /// How many matches had begun.
    games: u32,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn name_of(map: &Path) -> String {
    let is_a_file = map.components().count() > 1;
    map.file_stem().filter(|_| is_a_file).unwrap_or(map.as_os_str()).to_string_lossy().into()
}

/// In order of name. Files of one name in several folders are numbered from the second.
fn name_apart(maps: impl Iterator<Item = PathBuf>) -> Vec<(String, PathBuf)> {
    let mut named = BTreeMap::new();
    for map in maps {
        let stem = name_of(&map);
        let is_the_same = |other: &PathBuf| other.as_os_str().eq_ignore_ascii_case(&map);
        let numbered = (2..).map(|number| format!("{stem} ({number})"));
        let free = [stem.clone()].into_iter().chain(numbered).find(|name| {
            named.get(&name.to_lowercase()).is_none_or(|(_, other)| is_the_same(other))
        });
        if let Some(name) = free {
            named.entry(name.to_lowercase()).or_insert((name, map));
        }
    }
    named.into_values().collect()
}

impl Steward {
    pub(super) fn new(
        library: Library,
        remote: Remote,
        programme: Programme,
        notices: Notices,
    ) -> Self {
        let plan = Plan { programme, turn: 0, seen: (0, None), lists_maps_at: Instant::now() };
        Self { library, remote, notices, plan: Mutex::new(plan), maps: Mutex::default() }
    }

    pub(super) fn tend(&self, party: &Party) {
        let mut plan = lock(&self.plan);
        self.list_maps(&mut plan);
        if !party.is_in_charge || party.is_out_of_touch {
            return;
        }
        let now = (party.roster.games, Some(party.roster.coordinator()));
        let (games, coordinator) = std::mem::replace(&mut plan.seen, now);
        if games != now.0 && !plan.programme.rotation.is_empty() {
            plan.turn = (plan.turn + 1) % plan.programme.rotation.len();
            self.queue(&plan.programme.rotation[plan.turn], party);
        } else if coordinator != now.1 {
            let maps = lock(&self.maps);
            let waiting = maps.chosen.iter().filter(|it| it.is_waiting(party));
            waiting.for_each(|it| self.remote.command(Command::Stage(it.packed.clone())));
        }
        let is_ending = self.remote.frame().is_none_or(|frame| {
            matches!(frame.phase, Phase::Results { until, .. } if frame.until_s(until) < RETIRES_AT_S)
        });
        if plan.programme.is_endless
            && party.is_playing
            && party.roster.members().len() == 1
            && is_ending
        {
            self.remote.command(Command::BackToLobby);
        }
    }

    fn list_maps(&self, plan: &mut Plan) {
        if Instant::now() < plan.lists_maps_at {
            return;
        }
        plan.lists_maps_at = Instant::now() + LISTS_MAPS_EVERY;
        let listed = self.library.map_names().into_iter().map(PathBuf::from);
        let played = plan.programme.rotation.iter().chain([&plan.programme.choices]);
        let offered = name_apart(played.map(|it| it.map.clone()).chain(listed));
        lock(&self.maps).offered = offered;
    }

    fn queue(&self, round: &Choices, party: &Party) {
        if let Err(error) = self.choose_map(&round.map, round.tanks.as_deref(), party) {
            self.notices.give(format!("the next match stays on this map: {error}"));
        }
        let Setup { name, seed, wait_for, seats, .. } = party.roster.setup.clone();
        if !self.set_up(Setup { name, seed, seats, ..round.setup(wait_for) }) {
            self.notices.give("the next match may keep this one's mode and length".into());
        }
    }

    fn choose_map(&self, map: &Path, tanks: Option<&Path>, party: &Party) -> Result<(), Error> {
        let packed = self.library.packed_stage(map, tanks)?;
        let title = self.library.stages.build(&packed)?.arena.map.name.clone();
        self.remote.command(Command::Stage(packed.clone()));
        let mut maps = lock(&self.maps);
        let listed = maps.offered.iter().find(|(_, path)| path == map);
        let name = listed.map_or_else(|| name_of(map), |(name, _)| name.clone());
        maps.chosen = Some(Chosen { name, title, packed, games: party.roster.games });
        Ok(())
    }

    fn set_up(&self, setup: Setup) -> bool {
        self.remote.command(Command::SetUp(setup.clone()));
        self.wait_until(|party| party.roster.setup == setup)
    }

    fn wait_until(&self, is_so: impl Fn(&Party) -> bool) -> bool {
        let deadline = Instant::now() + WAITS_FOR_THE_MATCH;
        while let Some(party) = self.remote.party().filter(|_| Instant::now() < deadline) {
            if is_so(&party) {
                return true;
            }
            thread::sleep(LOOKS_EVERY);
        }
        false
    }

    /// The map and the mode are for one match. The rest hold for the whole rotation.
    fn change_next(
        &self,
        change: NextChange,
        plan: &mut Plan,
        party: &Party,
    ) -> Result<bool, String> {
        let NextChange { map, mode, bots, skill, duration_s } = change;
        if bots.flatten().is_some_and(|bots| bots > MAX_BOTS) {
            return Err(format!("a match has at most {MAX_BOTS} bots"));
        }
        if duration_s.is_some_and(|it| !DURATION_S.contains(&it)) {
            return Err("a match lasts from 1 second to 24 hours".into());
        }
        if let Some(name) = map {
            let map = lock(&self.maps).path_of(&name)?;
            self.choose_map(&map, plan.programme.choices.tanks.as_deref(), party).map_err(
                |error| {
                    self.notices.give(error.to_string());
                    format!("the map `{name}` cannot be played; the host has been told why")
                },
            )?;
        }
        for round in &mut plan.programme.rotation {
            round.bots = bots.unwrap_or(round.bots);
            round.skill = skill.unwrap_or(round.skill);
            round.duration_s = duration_s.unwrap_or(round.duration_s);
        }
        let setup = &party.roster.setup;
        Ok(self.set_up(Setup {
            mode: mode.unwrap_or(setup.mode),
            // A limit in kills means nothing in captures.
            score_limit: setup.score_limit.filter(|_| mode.is_none_or(|mode| mode == setup.mode)),
            bots: bots.unwrap_or(setup.bots),
            skill: skill.unwrap_or(setup.skill),
            duration_s: duration_s.unwrap_or(setup.duration_s),
            ..setup.clone()
        }))
    }

    fn party(&self) -> Option<Arc<Party>> {
        self.remote.party().filter(|party| party.has_joined)
    }
}

impl Chosen {
    fn is_waiting(&self, party: &Party) -> bool {
        party.is_playing && party.roster.games == self.games
    }
}

impl Maps {
    fn names(&self) -> Vec<String> {
        self.offered.iter().map(|(name, _)| name.clone()).collect()
    }

    fn find(&self, name: &str) -> Option<&(String, PathBuf)> {
        self.offered.iter().find(|(known, _)| known.to_lowercase() == name.to_lowercase())
    }

    fn path_of(&self, name: &str) -> Result<PathBuf, String> {
        let unknown = || format!("there is no such map; choose one of {}", self.names().join(", "));
        self.find(name).map(|(_, path)| path.clone()).ok_or_else(unknown)
    }

    fn next(&self, party: &Party) -> Option<String> {
        let title = &party.stage.as_ref()?.arena.map.name;
        let chosen = self.chosen.as_ref().filter(|it| it.is_waiting(party) || it.title == *title);
        let name = chosen.map_or(title, |chosen| &chosen.name);
        Some(self.find(name).map_or(name, |(listed, _)| listed).clone())
    }
}

impl Match for Steward {
    fn live(&self) -> Option<Live> {
        let (party, maps) = (self.party()?, lock(&self.maps));
        scoreboard::live(&party, self.remote.frame().as_deref(), maps.next(&party)?, maps.names())
    }

    fn order(&self, order: Order) -> Result<(), Denial> {
        let not_now = |cause: &str| Denial::NotNow(cause.into());
        let mut plan = lock(&self.plan);
        self.list_maps(&mut plan);
        let party = self.party().ok_or(not_now("the match is over"))?;
        if !party.is_in_charge {
            return Err(not_now("another player has taken the match over, and decides for it"));
        }
        let is_done = match order {
            Order::Next(change) => {
                self.change_next(change, &mut plan, &party).map_err(Denial::Invalid)?
            }
            Order::Start => {
                self.remote.command(Command::Start);
                self.wait_until(|now| now.roster.games > party.roster.games)
            }
            Order::BackToLobby => {
                self.remote.command(Command::BackToLobby);
                self.wait_until(|now| !now.is_playing || now.roster.games > party.roster.games)
            }
            Order::Kick(id) => {
                let member = party
                    .roster
                    .member(PeerId(id))
                    .ok_or(not_now("nobody in the match has that id"))?;
                if member.id == party.me || member.id == party.roster.coordinator() {
                    let name = &member.name;
                    return Err(not_now(&format!(
                        "{name} is hosting the match, and cannot be removed"
                    )));
                }
                self.remote.command(Command::Kick(member.id));
                self.wait_until(|now| now.roster.member(member.id).is_none())
            }
        };
        is_done.then_some(()).ok_or(not_now("the match has not answered; it may be changing hosts"))
    }
}
