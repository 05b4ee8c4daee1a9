//! Each part adds its elements to a parent, and binds them.

mod awards;
mod banners;
mod chat;
mod damage_log;
mod hits;
mod kills;
mod markers;
mod minimap;
mod respawn;
mod scope;
mod score;
mod scoreboard;
mod sights;
mod status;
mod teams;
mod waypoints;

use ui::{Canvas, Id, Style};

pub(crate) use banners::{Announcement, banners};
pub(crate) use chat::chat;
pub(crate) use damage_log::damage_log;
pub(crate) use hits::{Blow, hits};
pub(crate) use kills::kills;
pub(crate) use markers::markers;
pub(crate) use minimap::minimap;
pub(crate) use respawn::respawn;
pub(crate) use scope::scope;
pub(crate) use score::score;
pub use scoreboard::RESULTS_END_BELOW_MIDDLE;
pub(crate) use scoreboard::scoreboard;
pub(crate) use sights::sights;
pub(crate) use status::status;
pub(crate) use teams::teams;

fn square(side: f32) -> Style {
    Style::sized(side, side)
}

/// A point that starts in the middle of its parent and moves, for other things to hang on.
fn pin(canvas: &mut Canvas, parent: Id) -> Id {
    canvas.add(parent, square(0.0).moving())
}

/// Whether a row has to show this part of its item again.
fn differs<I, T: PartialEq + ?Sized>(
    item: &I,
    before: Option<&I>,
    part: impl Fn(&I) -> &T,
) -> bool {
    before.is_none_or(|before| part(before) != part(item))
}

/// As a clock shows it.
struct Minutes(u32);

impl std::fmt::Display for Minutes {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}:{:02}", self.0 / 60, self.0 % 60)
    }
}
