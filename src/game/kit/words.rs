//! What things are called, beyond what the HUD has words for.

use content::Skill;
pub(crate) use hud::words::*;
use net::Sharing;
use sim::Mode;

pub(crate) fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub(crate) fn short_mode(mode: Mode) -> &'static str {
    ["Teams", "Free for all", "Flag", "Control"][mode as usize]
}

pub(crate) fn skill(skill: Skill) -> &'static str {
    ["Easy", "Normal", "Hard"][skill as usize]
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
