//! What things are called.

use content::{Ability, Class, Skill};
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
