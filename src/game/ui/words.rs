//! What things are called.

use content::{Ability, Class, Skill};
use net::Sharing;
use sim::{Mode, Team};

pub(crate) const POINT_LETTERS: [&str; 3] = ["A", "B", "C"];

pub(crate) fn mode(mode: Mode) -> &'static str {
    match mode {
        Mode::Tdm => "Team deathmatch",
        Mode::Ffa => "Free for all",
        Mode::Ctf => "Capture the flag",
        Mode::Control => "Control",
    }
}

pub(crate) fn short_mode(mode: Mode) -> &'static str {
    ["Teams", "Free for all", "Flag", "Control"][mode as usize]
}

pub(crate) fn goal(mode: Mode) -> &'static str {
    match mode {
        Mode::Tdm => "Destroy more tanks than the other team.",
        Mode::Ffa => "Everyone is an enemy. The most kills wins.",
        Mode::Ctf => "Bring the enemy's flag to your base, and guard your own.",
        Mode::Control => "Stand in a ring to take it. Each one that you hold scores.",
    }
}

pub(crate) fn class(class: Class) -> &'static str {
    ["Scout", "Striker", "Bulwark"][class as usize]
}

pub(crate) fn skill(skill: Skill) -> &'static str {
    ["Easy", "Normal", "Hard"][skill as usize]
}

pub(crate) fn team(team: Team) -> &'static str {
    ["Blue", "Orange"][team as usize]
}

/// Its name, and what it does.
pub(crate) fn ability(ability: Ability) -> (&'static str, &'static str) {
    match ability {
        Ability::Boost => ("Boost", "a burst of speed"),
        Ability::Smoke => ("Smoke", "a screen that blocks sight"),
        Ability::Harden => ("Harden", "shells do less harm"),
    }
}

pub(crate) fn sharing(sharing: Sharing) -> &'static str {
    ["Focus sets", "Equal rate"][sharing as usize]
}

pub(crate) fn kbit(kbit: u32) -> String {
    if kbit.is_multiple_of(1000) {
        format!("{} Mbit/s", kbit / 1000)
    } else {
        format!("{kbit} kbit/s")
    }
}

pub(crate) fn length(metres: f32) -> String {
    match metres {
        ..0.00095 => format!("{:.1} mm", metres * 1000.0),
        ..0.0095 => format!("{:.0} mm", metres * 1000.0),
        ..0.995 => format!("{:.0} cm", metres * 100.0),
        _ => format!("{} m", (metres * 10.0).round() / 10.0),
    }
}
