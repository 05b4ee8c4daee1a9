//! The battle HUD: a retained [`ui::Ui`] bound to a [`Model`], with no engine.
//!
//! All that it says of the match comes from the model's frame, so it cannot tell a live match from a
//! replay, and is right after any jump in time. What lasts, such as health or a marker, is a binding or
//! a list. What happens, such as a kill or a hit, the [`Announcer`] turns into an event that a feed shows
//! for a while, as a function of its age.
//!
//! [`readings`] are what the five busiest parts show, as plain data. `bench hud` draws the same readings
//! with other libraries.

pub mod icons;
mod model;
mod news;
mod parts;
pub mod readings;
pub mod theme;
pub mod words;

use glam::Vec2;
use sim::Phase;
use ui::{Fonts, Id, Limits, Style, Ui};

pub use model::{KeyNames, Lens, Model, Player, Presence};
pub use news::Announcer;
pub use parts::RESULTS_END_BELOW_MIDDLE;

/// The HUD is laid out for at least this many points.
pub const LEAST_SIZE: Vec2 = Vec2::new(1280.0, 720.0);
/// On a screen wider than 21:9 the corners would be out of sight.
pub const WIDEST: f32 = 1700.0;

type Hud = Ui<Model>;

/// How much of the HUD to build.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Parts {
    All,
    /// Markers, minimap, team lists, kill feed and scoreboard.
    Busiest,
}

/// `fonts` are [`theme::FONT_FILES`], in that order.
pub fn build(fonts: Fonts, wanted: Parts) -> Ui<Model> {
    let mut hud = Hud::new(fonts, Limits::default());
    let (root, is_whole) = (hud.root(), wanted == Parts::All);
    news::announce(&mut hud);
    let all = hud.add(root, Style::FILL);
    let opacity = |model: &Model| match model.player.presence {
        Presence::Hidden => None,
        Presence::Preparing => Some(0.0),
        Presence::Shown | Presence::Outline | Presence::Killcam => Some(1.0),
    };
    hud.bind_or_hide(all, "presence", opacity, move |canvas, &it| canvas.set_opacity(all, it));

    let is_over = |model: &Model| matches!(model.frame.phase, Phase::Results { .. });
    let is_open = move |model: &Model| !is_over(model) && !model.player.wants_scoreboard;
    let is_clear = move |model: &Model| {
        is_open(model) && matches!(model.player.presence, Presence::Shown | Presence::Preparing)
    };
    let edges = Style::FILL.no_wider_than(WIDEST);
    if is_whole {
        parts::scope(&mut hud, all);
    }
    let over_the_scene = layer(&mut hud, all, Style::FILL, is_clear);
    parts::markers(&mut hud, over_the_scene);
    let corners = layer(&mut hud, all, edges, is_clear);
    parts::teams(&mut hud, corners);
    parts::kills(&mut hud, corners);
    parts::minimap(&mut hud, corners);
    if is_whole {
        parts::sights(&mut hud, over_the_scene);
        parts::hits(&mut hud, over_the_scene);
        parts::status(&mut hud, corners);
        parts::damage_log(&mut hud, corners);
        parts::banners(&mut hud, corners);
        let is_waiting =
            move |model: &Model| is_open(model) && model.player.presence != Presence::Outline;
        let with_a_killcam_too = layer(&mut hud, all, edges, is_waiting);
        parts::chat(&mut hud, with_a_killcam_too);
        parts::respawn(&mut hud, with_a_killcam_too);
    }
    parts::scoreboard(&mut hud, all);
    if is_whole {
        let top = layer(&mut hud, all, edges, move |model| !is_over(model));
        parts::score(&mut hud, top);
    }
    hud
}

fn layer(
    hud: &mut Hud,
    parent: Id,
    style: Style,
    is_wanted: impl Fn(&Model) -> bool + ui::Keepable,
) -> Id {
    let id = hud.add(parent, style);
    hud.show_when(id, "layer", is_wanted);
    id
}
