//! How it works: the five techniques, each with a way to try it.

use app::{Choices, Saying};
use bevy::prelude::*;
use bevy_egui::egui::{Align2, vec2};
use sim::Mode;

use super::{Bulletins, Notice, rows::Menu, title::heading};
use crate::{
    Library, Screen,
    kit::{MUTED, PAPER, Type},
    loading::Wanted,
    preferences::Preferences,
    readout::{Inspecting, Inspector},
};

const WIDTH: f32 = 392.0;
/// The sandbox's path is there to be read and typed.
const PATH_SHOWN_S: f32 = 120.0;

#[derive(Debug, Clone, Copy)]
enum Trial {
    Netcode,
    Streaming,
    Inspector,
    Replay,
    Editing,
}

/// Each with its button, its title, what it is and what to try.
const TOPICS: [(Trial, [&str; 4]); 5] = [
    (
        Trial::Netcode,
        [
            "Netcode lab",
            "No server, and a thin uplink",
            "Every player runs their own tank and tells the others directly. Nobody can watch 31 tanks, so \
         each sends 20 updates a second to the few who are watching it, and one forecast a second to the rest.",
            "Thin the links of 32 real peers, and see where each tank really is.",
        ],
    ),
    (
        Trial::Streaming,
        [
            "Streaming lab",
            "Textures that come as you look",
            "The game ships only small copies of its textures. It measures what the camera needs, fetches \
         that first, and slows the download down before your ping would show it.",
            "Watch a village sharpen over a slow link, with the throttle on and off.",
        ],
    ),
    (
        Trial::Inspector,
        [
            "HUD inspector",
            "A HUD that rests",
            "The HUD keeps what it drew, and works only on what has changed. A marker that moves costs one \
         small write, and all of it is drawn in one call.",
            "See each change flash in a battle of 64 tanks, then turn the caching off.",
        ],
    ),
    (
        Trial::Replay,
        [
            "Sample replay",
            "Replays that run backwards",
            "A replay keeps what happened, with a checkpoint every few seconds. Every effect follows from \
         its event and its age, so any instant can be drawn at once, in any order.",
            "Drag the timeline, rewind a kill and fly the camera round it.",
        ],
    ),
    (
        Trial::Editing,
        [
            "Live editing",
            "Everything is a recipe",
            "Maps, models, textures and sounds are small text files. Save one, and only what depends on it \
         is made again, and swapped in while you drive.",
            "Drive on your own copy of a map, and edit its file in any text editor.",
        ],
    ),
];

pub(super) fn show(
    mut menu: Menu,
    (mut wanted, mut screen): (ResMut<Wanted>, ResMut<NextState<Screen>>),
    (library, preferences, mut inspector): (Res<Library>, Res<Preferences>, ResMut<Inspector>),
    (mut notice, mut bulletins, time): (ResMut<Notice>, ResMut<Bulletins>, Res<Time<Real>>),
) -> Result {
    let pen = menu.pen()?;
    let (top_left, goes_back) = (heading(&pen, "How it works", 180.0), menu.goes_back());
    let (mut rows, mut chosen) = (menu.rows("guide", 0, top_left, WIDTH)?, None);
    for (trial, [button, title, about, to_try]) in TOPICS {
        chosen = rows.button(button).then_some(trial).or(chosen);
        if rows.is_focused() {
            let room = pen.card(top_left + vec2(WIDTH + 20.0, 0.0), 440.0, [title, about], 72.0);
            pen.text(room.min + vec2(0.0, 14.0), Align2::LEFT_TOP, Type::Label, MUTED, "TRY IT");
            pen.paragraph(room.min + vec2(0.0, 34.0), room.width(), Type::Body, PAPER, to_try);
        }
    }
    rows.gap();
    if rows.button("Back") || goes_back {
        screen.set(Screen::Title);
    }

    let usual = preferences.solo.quick(1);
    *wanted = match chosen {
        None => return Ok(()),
        Some(Trial::Netcode) => Wanted::Lab,
        Some(Trial::Streaming) => Wanted::StreamingLab,
        Some(Trial::Replay) => Wanted::Sample,
        Some(Trial::Inspector) => {
            inspector.mode = Inspecting::On;
            Wanted::Chosen(Box::new(Choices { map: "tundra".into(), mode: Mode::Control, ..usual }))
        }
        Some(Trial::Editing) => {
            let Ok(map) = library.sandbox().map_err(|error| notice.show(error)) else {
                return Ok(());
            };
            let advice = format!(
                "Open {} in a text editor, move a prop or the sun, and save.",
                map.display()
            );
            bulletins.post_for("sandbox", Saying::News(advice), &time, PATH_SHOWN_S);
            let (bots, duration_s) = (Some(0), 3600.0);
            Wanted::Chosen(Box::new(Choices { map, mode: Mode::Tdm, bots, duration_s, ..usual }))
        }
    };
    screen.set(Screen::Loading);
    Ok(())
}
