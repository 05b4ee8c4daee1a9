//! Commands and flags. Scripts rely on their names.

use std::{env, ffi::OsString, net::IpAddr, path::PathBuf};

use app::{
    Choices, Connection, Downloads, MAX_BOTS, Settings, UPLINK_KBIT, clean_name, split_address,
};
use clap::{
    Args, CommandFactory, FromArgMatches, Parser, Subcommand,
    builder::{PossibleValue, PossibleValuesParser, RangedI64ValueParser, TypedValueParser},
};
use content::{Class, MAX_SEATS, Skill};
use sim::Mode;

use crate::{
    bake,
    bench::Bench,
    cache, dedicated, package,
    replay::{ExportFlags, Tool, WatchFlags},
    serve, time,
};

const ABOUT_GAME: &str = "Hulldown, a 3D tank game. With no command, it opens the main menu.";
const ABOUT_HEADLESS: &str = "Hulldown with no window: it needs no display, GPU or sound.";
const ABOUT_HEADLESS_PLAY: &str =
    "Play one solo match as fast as possible, with a bot at your controls, and print the result";
const PLAY_EXAMPLES: &str = "\
Examples:
  play --map village --mode ctf --skill hard
  play --map my-map.ron --bots 7 --duration 5:00 --score-limit 0 --seed 1 --json";

const HOST_EXAMPLES: &str = "\
Examples:
  host --map village --mode ctf --password 'open sesame'
  host --dedicated --wait-for 4 --bots 12";
const DEDICATED_EXAMPLES: &str = "\
Examples:
  dedicated
  dedicated dedicated.toml --password 'open sesame'";
const JOIN_EXAMPLES: &str = "\
Examples:
  join 192.168.1.20
  join study-laptop:47811 --spectate";
const WATCH_EXAMPLES: &str = "\
Examples:
  watch match.hdreplay --at 1:30 --paused
  watch match.hdreplay --camera player --follow Ada
  watch http://192.168.1.20:47810/replays/3f9c0a71d2e4.hdreplay --at 1:30";
const EXPORT_EXAMPLES: &str = "\
Examples:
  export match.hdreplay --out best.mp4 --highlights
  export match.hdreplay --out kill.gif --from 1:28 --to 1:32 --speed -0.5 --size 640x360 --no-hud
  export match.hdreplay --out frames/ --path 'Path 1'";
const BAKE_EXAMPLES: &str = "\
Examples:
  bake --assets assets --out content --remote-cache http://cache.local:8080
  bake --assets assets --out content --only materials/rust
  bake --assets assets --out content --watch --relax ao,audio";
const CACHE_EXAMPLES: &str = "\
Examples:
  cache prime --content content --cdn http://192.168.1.20:47810
  cache prime --map village --cdn https://example.com/hulldown/cdn/";

#[derive(Debug, Parser)]
#[command(version)]
pub(crate) struct Arguments {
    /// The folder for settings, your identity, your own files and caches [default: the platform's usual one]
    #[arg(
        long,
        global = true,
        value_name = "DIR",
        env = "HULLDOWN_DATA_DIR",
        help_heading = "Everywhere"
    )]
    pub data_dir: Option<PathBuf>,
    /// A folder of recipes, maps and tank specs to use and to watch [default: the built-in ones]
    #[arg(
        long,
        global = true,
        value_name = "DIR",
        env = "HULLDOWN_ASSETS",
        help_heading = "Everywhere"
    )]
    pub assets: Option<PathBuf>,
    /// Play with what `bake --out DIR` wrote, and bake nothing
    #[arg(long, global = true, value_name = "DIR", help_heading = "Everywhere")]
    pub content: Option<PathBuf>,
    /// Where the content's `cdn` folder is served, for the parts that this machine lacks
    #[arg(
        long,
        global = true,
        value_name = "URL",
        env = "HULLDOWN_CDN",
        hide_env_values = true,
        help_heading = "Everywhere"
    )]
    pub cdn: Option<stream::Url>,
    /// The most that downloaded parts may take on disk [default: the settings', at first 2000]
    #[arg(long, global = true, value_name = "MB", value_parser = cache_mb(), help_heading = "Everywhere")]
    pub cache_limit: Option<u32>,
    /// Print the result as one JSON document
    #[arg(long, global = true, help_heading = "Everywhere")]
    pub json: bool,
    /// In the menus, use only this address of yours for LAN matches [default: all of them]
    #[arg(long, value_name = "IP")]
    pub bind: Option<IpAddr>,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Go straight into a solo match against bots
    #[command(after_help = PLAY_EXAMPLES)]
    Play(MatchFlags),
    /// Open a match on the LAN
    #[command(after_help = HOST_EXAMPLES)]
    Host(HostFlags),
    /// Host all evening with no window: a map rotation, the web page and a log
    #[command(after_help = DEDICATED_EXAMPLES)]
    Dedicated(dedicated::Flags),
    /// Join a match on the LAN, through any of its players
    #[command(after_help = JOIN_EXAMPLES)]
    Join(JoinFlags),
    /// List the matches on the LAN
    Find {
        /// Look only on the network of this address of yours
        #[arg(long, value_name = "IP")]
        bind: Option<IpAddr>,
    },
    /// Play a replay
    #[command(after_help = WATCH_EXAMPLES)]
    Watch(WatchFlags),
    /// Film a replay as a video, with sound
    #[command(after_help = EXPORT_EXAMPLES)]
    Export(ExportFlags),
    /// Read, check, cut, join and share replay files
    #[command(subcommand)]
    Replay(Tool),
    /// Turn recipes into the models, textures and sounds that the game loads
    #[command(after_help = BAKE_EXAMPLES)]
    Bake(bake::Flags),
    /// Run the hub with no match: the web page, the game, the replays, and parts for --cdn
    Serve(serve::Flags),
    /// Pack this build and the content's `base` as an archive
    Package(package::Flags),
    /// Fill, check and empty the cache of downloaded parts
    #[command(subcommand, after_help = CACHE_EXAMPLES)]
    Cache(cache::Tool),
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
    /// Tanks beside the players', up to 63 [default: enough to fill the map]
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
    /// Record to this file; if it is taken, to NAME-2 and so on [default: the replays folder]
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Your own copy of tanks.ron, to play with other numbers
    #[arg(long, value_name = "FILE")]
    tanks: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub(crate) struct HostFlags {
    #[command(flatten)]
    pub game: MatchFlags,
    /// Start once this many players are in, you included [default: when you say; headless, when all
    /// who are in are ready, which a headless player always is]
    #[arg(long, value_name = "N", value_parser = seat_count())]
    pub wait_for: Option<u32>,
    /// The most tanks; more players than this are turned away [default: 64]
    #[arg(long, value_name = "N", value_parser = seat_count())]
    pub seats: Option<u32>,
    /// Host without a tank
    #[arg(long)]
    pub dedicated: bool,
    #[command(flatten)]
    pub net: NetFlags,
}

#[derive(Debug, Args)]
pub(crate) struct JoinFlags {
    /// A name or an IP address, with :PORT unless that is 47810
    #[arg(value_parser = |text: &str| split_address(text).map(|_| text.to_owned()))]
    pub address: String,
    /// Watch without a tank
    #[arg(long)]
    pub spectate: bool,
    /// Your name on the scoreboard [default: the one set in the menu]
    #[arg(long, value_name = "TEXT", value_parser = clean_name)]
    pub name: Option<String>,
    /// Your tank
    #[arg(long, default_value = "striker", ignore_case = true, value_parser = one_of(Class::ALL, Class::id))]
    pub class: Class,
    /// Record to this file; if it is taken, to NAME-2 and so on [default: the replays folder]
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    pub net: NetFlags,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Network")]
pub(crate) struct NetFlags {
    /// Use only this address of yours, for discovery too [default: all of them]
    #[arg(long, value_name = "IP")]
    bind: Option<IpAddr>,
    /// Your UDP port; 0 for any [default: 47810, or the next that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The match's password
    #[arg(long, value_name = "TEXT", env = "HULLDOWN_PASSWORD", hide_env_values = true)]
    password: Option<String>,
    /// Send no more than this many kbit/s [default: back off when delay or loss grows]
    #[arg(long, value_name = "KBIT", value_parser = uplink_kbit())]
    uplink: Option<u32>,
    /// Exit after this many matches; 0 for never. For any but 1, --json prints a list [default: 1,
    /// or for `dedicated` 0]
    #[arg(long, value_name = "N")]
    pub matches: Option<u32>,
}

impl Command {
    pub(crate) fn record(&self) -> Option<PathBuf> {
        match self {
            Self::Play(game) | Self::Host(HostFlags { game, .. }) => game.record.clone(),
            Self::Join(flags) => flags.record.clone(),
            _ => None,
        }
    }
}

impl NetFlags {
    pub(crate) fn connection(&self) -> Connection {
        self.over(Connection::default())
    }

    /// Each flag that is given takes the place of what `usual` has.
    pub(crate) fn over(&self, usual: Connection) -> Connection {
        Connection {
            bind: self.bind.or(usual.bind),
            port: self.port.or(usual.port),
            password: self.password.clone().unwrap_or(usual.password),
            uplink_kbit: self.uplink.or(usual.uplink_kbit),
        }
    }
}

impl Arguments {
    /// Exits with 2 on wrong usage.
    pub(crate) fn read(has_window: bool) -> Self {
        Self::of(env::args_os(), has_window).unwrap_or_else(|error| error.exit())
    }

    /// The first word is the program's name.
    fn of(words: impl Iterator<Item = OsString>, has_window: bool) -> Result<Self, clap::Error> {
        let command = if has_window {
            // A window stays open for as many matches as its player likes.
            let hide_matches =
                |command: clap::Command| command.mut_arg("matches", |it| it.hide(true));
            let command = Self::command().name("hulldown").about(ABOUT_GAME);
            command.mut_subcommand("host", hide_matches).mut_subcommand("join", hide_matches)
        } else {
            let command = Self::command().name("hulldown-headless").about(ABOUT_HEADLESS);
            command
                .mut_arg("bind", |bind| bind.hide(true))
                .subcommand_required(true)
                .arg_required_else_help(true)
                .mut_subcommand("play", |play| play.about(ABOUT_HEADLESS_PLAY))
                .mut_subcommand("watch", |watch| watch.hide(true))
                .mut_subcommand("export", |export| export.hide(true))
        };
        let matches = without_empty_variables(command).try_get_matches_from(words)?;
        let mut arguments = Self::from_arg_matches(&matches)?;
        // Before the command or after it, it means the same.
        if let Some(
            Command::Host(HostFlags { net: NetFlags { bind, .. }, .. })
            | Command::Join(JoinFlags { net: NetFlags { bind, .. }, .. })
            | Command::Dedicated(dedicated::Flags { net: NetFlags { bind, .. }, .. })
            | Command::Serve(serve::Flags { bind, .. })
            | Command::Find { bind },
        ) = &mut arguments.command
        {
            *bind = bind.or(arguments.bind);
        }
        if let Some(Command::Host(HostFlags {
            wait_for: Some(players), seats: Some(seats), ..
        })) = arguments.command
            && players > seats
        {
            let cause =
                format!("--wait-for {players} is more players than --seats {seats} lets in\n");
            return Err(clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, cause));
        }
        Ok(arguments)
    }
}

/// Clap would take an empty one as a flag's value, and so lift the password of a dedicated host's file.
fn without_empty_variables(command: clap::Command) -> clap::Command {
    let unless_empty = |flag: clap::Arg| match flag.get_env().and_then(env::var_os) {
        Some(value) if value.is_empty() => flag.env(None::<&'static str>),
        _ => flag,
    };
    command.mut_args(unless_empty).mut_subcommands(without_empty_variables)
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
            seats: None,
        }
    }
}

fn seat_count() -> RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(1..=i64::from(MAX_SEATS))
}

fn cache_mb() -> RangedI64ValueParser<u32> {
    let limits = Downloads::CACHE_MB;
    clap::value_parser!(u32).range(i64::from(*limits.start())..=i64::from(*limits.end()))
}

pub(crate) fn uplink_kbit() -> RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(i64::from(*UPLINK_KBIT.start())..=i64::from(*UPLINK_KBIT.end()))
}

pub(crate) fn one_of<T, const N: usize>(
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

#[cfg(test)]
mod tests {
    use std::process;

    use super::*;

    fn read(line: &str) -> Result<Arguments, clap::Error> {
        Arguments::of(["hulldown"].into_iter().chain(line.split(' ')).map(Into::into), true)
    }

    #[test]
    fn each_flag_takes_its_limit_and_names_it_for_what_is_just_past() {
        let [longest_name, too_long_a_name] = [24, 25].map(|count| "é".repeat(count));
        for (flag, last, past, cause) in [
            ("play --bots", "63", "64", "63"),
            ("play --duration", "1", "0.99", "from 1 second"),
            ("play --duration", "24:00:00", "24:00:01", "24 hours"),
            ("play --name", longest_name.as_str(), too_long_a_name.as_str(), "24 characters"),
            ("play --cache-limit", "1", "0", "1..=1000000"),
            ("play --cache-limit", "1000000", "1000001", "1..=1000000"),
            ("host --seats", "1", "0", "1..=64"),
            ("host --seats", "64", "65", "1..=64"),
            ("host --wait-for", "64", "65", "1..=64"),
            ("host --seats 2 --wait-for", "2", "3", "more players than --seats 2"),
            ("host --uplink", "32", "31", "32..=1000000"),
            ("host --uplink", "1000000", "1000001", "32..=1000000"),
            ("host --port", "65535", "65536", "0..=65535"),
            ("join", "study:65535", "study:65536", "write an address"),
            ("export a --out b --fps", "1", "0", "1..=240"),
            ("export a --out b --fps", "240", "241", "1..=240"),
            ("export a --out b --size", "16x16", "16x15", "16 to 8192"),
            ("export a --out b --size", "8192x8192", "8193x8192", "16 to 8192"),
            ("export a --out b --speed", "1/16", "1/17", "1/16 to 16"),
            ("export a --out b --speed", "-16", "-16.1", "1/16 to 16"),
            ("bake --jobs", "1024", "1025", "1..=1024"),
            ("bake --memory", "1", "0", "1.."),
        ] {
            read(&format!("{flag} {last}")).unwrap();
            let refusal = read(&format!("{flag} {past}")).unwrap_err();
            assert!(refusal.to_string().contains(cause) && refusal.exit_code() == 2, "{refusal}");
        }
    }

    /// It runs itself again, since a process cannot safely change its own variables.
    #[test]
    fn an_empty_variable_is_one_that_is_not_set() {
        const VARIABLES: [&str; 4] =
            ["HULLDOWN_ASSETS", "HULLDOWN_CDN", "HULLDOWN_DATA_DIR", "HULLDOWN_PASSWORD"];
        if VARIABLES.iter().any(|name| env::var_os(name).is_none_or(|it| !it.is_empty())) {
            let mut again = process::Command::new(env::current_exe().unwrap());
            again.arg("an_empty_variable_is_one_that_is_not_set");
            let said = again.envs(VARIABLES.map(|name| (name, ""))).output().unwrap();
            assert!(said.status.success(), "{}", String::from_utf8_lossy(&said.stdout));
            return;
        }
        let Arguments { assets, cdn, data_dir, command, .. } = read("dedicated").unwrap();
        assert_eq!((assets, cdn, data_dir), (None, None, None));
        let Some(Command::Dedicated(flags)) = command else { panic!("{command:?}") };
        let from_the_file = Connection { password: "sesame".into(), ..Connection::default() };
        assert_eq!(flags.net.over(from_the_file.clone()), from_the_file);
    }
}
