//! Commands and flags. Scripts rely on their names.

use std::path::PathBuf;

use app::{Choices, MAX_BOTS, Settings, clean_name};
use clap::{
    Args, CommandFactory, FromArgMatches, Parser, Subcommand,
    builder::{PossibleValue, PossibleValuesParser, TypedValueParser},
};
use content::{Class, Skill};
use sim::Mode;

use crate::{bench::Bench, time};

const ABOUT_GAME: &str = "Hulldown, a 3D tank game. With no command, it opens the main menu.";
const ABOUT_HEADLESS: &str = "Hulldown with no window: it needs no display, GPU or sound.";
const ABOUT_HEADLESS_PLAY: &str =
    "Play one solo match as fast as possible, with a bot at your controls, and print the result";
const PLAY_EXAMPLES: &str = "\
Examples:
  play --map village --mode ctf --skill hard
  play --map my-map.ron --bots 7 --duration 5:00 --score-limit 0 --seed 1 --json";

#[derive(Debug, Parser)]
#[command(version)]
pub(crate) struct Arguments {
    /// The folder for settings and your own maps [default: the platform's usual one]
    #[arg(
        long,
        global = true,
        value_name = "DIR",
        env = "HULLDOWN_DATA_DIR",
        help_heading = "Everywhere"
    )]
    pub data_dir: Option<PathBuf>,
    /// Print the result as one JSON document
    #[arg(long, global = true, help_heading = "Everywhere")]
    pub json: bool,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Go straight into a solo match against bots
    #[command(after_help = PLAY_EXAMPLES)]
    Play(MatchFlags),
    /// Measure the game on this machine
    #[command(subcommand)]
    Bench(Bench),
}

#[derive(Debug, Args)]
pub(crate) struct MatchFlags {
    /// quarry, village, tundra, a map in the data folder's `maps`, or a file [default: quarry]
    #[arg(long, value_name = "NAME|FILE")]
    map: Option<PathBuf>,
    /// Team deathmatch, free for all, capture the flag, or three control points
    #[arg(long, default_value = "tdm", ignore_case = true, value_parser = one_of(Mode::ALL, Mode::id))]
    mode: Mode,
    /// Tanks beside yours, up to 63 [default: enough to fill the map]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_BOTS)))]
    bots: Option<u32>,
    /// How well the bots play
    #[arg(long, default_value = "normal", ignore_case = true, value_parser = one_of(Skill::ALL, Skill::id))]
    skill: Skill,
    /// Your tank
    #[arg(long, default_value = "striker", ignore_case = true, value_parser = one_of(Class::ALL, Class::id))]
    class: Class,
    /// The length of the battle, as 90, 90.5 or 1:30 [default: 8:00]
    #[arg(long, value_name = "TIME", value_parser = time::parse_duration_s)]
    duration: Option<f32>,
    /// The kills, captures or points that end it early; 0 for none [default: by mode]
    #[arg(long, value_name = "N")]
    score_limit: Option<u32>,
    /// Makes the bots and the dice repeatable [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Your name on the scoreboard [default: the one set in the menu]
    #[arg(long, value_name = "TEXT", value_parser = clean_name)]
    name: Option<String>,
    /// Your own copy of tanks.ron, to play with other numbers
    #[arg(long, value_name = "FILE")]
    tanks: Option<PathBuf>,
}

impl Arguments {
    /// Exits with 2 on wrong usage.
    pub(crate) fn read(has_window: bool) -> Self {
        let command = if has_window {
            Self::command().name("hulldown").about(ABOUT_GAME)
        } else {
            let command = Self::command().name("hulldown-headless").about(ABOUT_HEADLESS);
            command
                .subcommand_required(true)
                .arg_required_else_help(true)
                .mut_subcommand("play", |play| play.about(ABOUT_HEADLESS_PLAY))
        };
        Self::from_arg_matches(&command.get_matches()).unwrap_or_else(|error| error.exit())
    }
}

impl MatchFlags {
    /// Only the name comes from the settings, so that a command means the same on every machine.
    pub(crate) fn choices(self, settings: &Settings) -> Choices {
        let usual = Choices::default();
        Choices {
            name: self.name.unwrap_or_else(|| settings.solo.name.clone()),
            class: self.class,
            map: self.map.unwrap_or(usual.map),
            tanks: self.tanks,
            mode: self.mode,
            bots: self.bots,
            skill: self.skill,
            duration_s: self.duration.unwrap_or(usual.duration_s),
            score_limit: self.score_limit,
            seed: self.seed,
        }
    }
}

fn one_of<T, const N: usize>(
    all: [T; N],
    id: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync + 'static,
{
    PossibleValuesParser::new(all.map(|each| PossibleValue::new(id(each)))).try_map(move |text| {
        all.into_iter().find(|&each| id(each).eq_ignore_ascii_case(&text)).ok_or("unknown")
    })
}
