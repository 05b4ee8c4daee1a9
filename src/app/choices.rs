//! What a player picks for a match, in the menu or with flags.

use std::{ops::RangeInclusive, path::PathBuf, sync::Arc};

use content::{Class, MAX_SEATS, Skill};
use net::{MAX_NAME_CHARS, is_line};
use rand::{TryRng, rngs::SysRng};
use session::{Lab, Lineup, Player, Session};
use sim::{Controls, Mode, Rules, Stage, TICKS_PER_S};

use crate::{Error, Library};

pub const MAX_BOTS: u32 = MAX_SEATS - 1;
pub const DURATION_S: RangeInclusive<f32> = 1.0..=24.0 * 3600.0;
/// The lengths that the menus offer.
pub const MENU_MINUTES: RangeInclusive<u32> = 1..=30;

#[derive(Debug, Clone, PartialEq)]
pub struct Choices {
    pub name: String,
    pub class: Class,
    /// A name or a file.
    pub map: PathBuf,
    pub tanks: Option<PathBuf>,
    pub mode: Mode,
    /// `None` fills the map's seats.
    pub bots: Option<u32>,
    pub skill: Skill,
    pub duration_s: f32,
    /// `None` is the mode's usual limit, and 0 is no limit.
    pub score_limit: Option<u32>,
    /// `None` is a new one each time.
    pub seed: Option<u64>,
    /// The most tanks in a LAN match. `None` is as many as any match can have.
    pub seats: Option<u32>,
}

impl Default for Choices {
    fn default() -> Self {
        Self {
            name: "Player".into(),
            class: Class::default(),
            map: "quarry".into(),
            tanks: None,
            mode: Mode::default(),
            bots: None,
            skill: Skill::default(),
            duration_s: 8.0 * 60.0,
            score_limit: None,
            seed: None,
            seats: None,
        }
    }
}

impl Choices {
    /// Every built-in map, each in two modes that suit it.
    pub const ROUND: [(&str, Mode); 6] = [
        ("quarry", Mode::Tdm),
        ("village", Mode::Control),
        ("tundra", Mode::Tdm),
        ("quarry", Mode::Ctf),
        ("village", Mode::Tdm),
        ("tundra", Mode::Control),
    ];

    /// Five minutes in this player's tank, on the next map and mode of a round. The first is against
    /// easy bots.
    pub fn quick(&self, played: u32) -> Self {
        let (map, mode) = Self::ROUND[played as usize % Self::ROUND.len()];
        let skill = if played == 0 { Skill::Easy } else { self.skill };
        let (name, class, map) = (self.name.clone(), self.class, map.into());
        Self { name, class, map, mode, skill, duration_s: 5.0 * 60.0, ..Self::default() }
    }

    /// With `autopilot`, a bot drives the player's tank.
    pub fn start(&self, library: &Library, autopilot: bool) -> Result<Session, Error> {
        Ok(self.unrecorded(library, autopilot)?.recorded_in(Arc::new(library.clone())))
    }

    fn unrecorded(&self, library: &Library, autopilot: bool) -> Result<Session, Error> {
        let stage = library.stage(&self.map, self.tanks.as_deref())?;
        let player = Player {
            name: self.clean_name(),
            class: self.class,
            autopilot: autopilot.then_some(self.skill),
        };
        let bots = self.bots.unwrap_or(stage.arena.map.tanks - 1).min(MAX_BOTS);
        let lineup = Lineup { player: Some(player), bots, skills: Some([self.skill; 2]) };
        let score_limit =
            self.score_limit.unwrap_or_else(|| self.mode.usual_score_limit(lineup.tanks()));
        let rules = Rules {
            mode: self.mode,
            duration_s: self.duration_s,
            score_limit: (score_limit > 0).then_some(score_limit),
            seed: self.seed_or_new(),
        };
        Ok(Session::solo(stage, rules, &lineup))
    }

    /// The lab keeps its own map and mode, which put its 32 tanks in one another's sight.
    pub fn lab(&self, library: &Library) -> Result<Lab, Error> {
        let stage = library.packed_stage("village".as_ref(), None)?;
        let player = Player { name: self.clean_name(), class: self.class, autopilot: None };
        Ok(Lab::new(&player, Self::default().lasting().setup(None), stage, library.stages.clone())?)
    }

    /// The Streaming lab's match, on the map with the most kinds of surface.
    pub fn streaming_lab(&self, library: &Library) -> Result<Session, Error> {
        let choices = Self { map: "village".into(), bots: Some(11), ..self.lasting() };
        Ok(choices.unrecorded(library, false)?.with_stand_in())
    }

    fn lasting(&self) -> Self {
        Self {
            name: self.name.clone(),
            class: self.class,
            mode: Mode::Control,
            duration_s: 3600.0,
            score_limit: Some(0),
            ..Self::default()
        }
    }

    pub fn clean_name(&self) -> String {
        clean_name(&self.name).unwrap_or_else(|_| Self::default().name)
    }

    pub(crate) fn seed_or_new(&self) -> u64 {
        // 32 bits are enough, and survive a JSON reader that has only doubles.
        self.seed.unwrap_or_else(|| random().into())
    }

    /// Bots fighting over the middle of a map, already under way, to show behind a menu.
    pub fn exhibition(stage: Stage) -> Session {
        const WARM_UP_S: u32 = 25;
        let lineup = Lineup { player: None, bots: 24, skills: Some([Skill::Normal; 2]) };
        let rules = Rules { mode: Mode::Control, duration_s: 3600.0, score_limit: None, seed: 0 };
        let mut session = Session::solo(stage, rules, &lineup);
        (0..WARM_UP_S * TICKS_PER_S).for_each(|_| session.step(&Controls::default()));
        session
    }
}

/// A rank and a call sign, so that it is never a bot's.
pub(crate) fn suggested_name() -> String {
    const RANKS: [&str; 5] = ["Captain", "Major", "Sergeant", "Corporal", "Colonel"];
    let mut dice = sim::Random::new(random().into(), 0);
    let call_sign = sim::call_signs(&mut dice).next().unwrap_or_default();
    format!("{} {call_sign}", RANKS[dice.index(RANKS.len())])
}

/// Tokens are made of these, so nothing weaker may stand in. No `HashMap` could be made without it either.
pub(crate) fn random() -> u32 {
    SysRng.try_next_u32().expect("the system gives random numbers")
}

/// A name without the spaces around it, or why it will not do.
pub fn clean_name(name: &str) -> Result<String, String> {
    let name = name.trim();
    if !is_line(name, MAX_NAME_CHARS) {
        return Err(format!("a name is one line of 1 to {MAX_NAME_CHARS} characters"));
    }
    Ok(name.to_owned())
}
