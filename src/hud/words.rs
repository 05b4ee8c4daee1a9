//! What things are called, in the HUD and the menus alike.

use content::{Ability, Class};
use sim::{Mode, Team};

pub const POINT_LETTERS: [&str; 3] = ["A", "B", "C"];

pub fn goal(mode: Mode) -> &'static str {
    match mode {
        Mode::Tdm => "Destroy more tanks than the other team.",
        Mode::Ffa => "Everyone is an enemy. The most kills wins.",
        Mode::Ctf => "Bring the enemy's flag to your base, and guard your own.",
        Mode::Control => "Stand in a ring to take it. Each one that you hold scores.",
    }
}

pub fn class(class: Class) -> &'static str {
    ["Scout", "Striker", "Bulwark"][class as usize]
}

pub fn team(team: Team) -> &'static str {
    ["Blue", "Orange"][team as usize]
}

/// Its name, and what it does.
pub fn ability(ability: Ability) -> (&'static str, &'static str) {
    match ability {
        Ability::Boost => ("Boost", "a burst of speed"),
        Ability::Smoke => ("Smoke", "a screen that blocks sight"),
        Ability::Harden => ("Harden", "shells do less harm"),
    }
}
