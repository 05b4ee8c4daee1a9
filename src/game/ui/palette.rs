//! The colours that mean something.

use bevy_egui::egui::Color32;
use content::{Colour, PadKind};
use sim::{Frame, Side, Team};

pub(crate) const INK: Color32 = Color32::from_rgb(0x11, 0x15, 0x1b);
pub(crate) const PAPER: Color32 = Color32::from_rgb(0xf4, 0xf1, 0xe8);
pub(crate) const MUTED: Color32 = Color32::from_rgb(0xa9, 0xb1, 0xbc);
pub(crate) const ACCENT: Color32 = Color32::from_rgb(0xff, 0xcb, 0x45);
pub(crate) const GOOD: Color32 = Color32::from_rgb(0x6c, 0xe0, 0x78);
pub(crate) const BAD: Color32 = Color32::from_rgb(0xff, 0x55, 0x4a);

/// `None` is nobody's.
pub(crate) fn team_colour(team: Option<Team>) -> Colour {
    Colour::hex(match team {
        Some(Team::Blue) => 0x4a9df5,
        Some(Team::Orange) => 0xff8432,
        None => 0xe6e3da,
    })
}

/// In free for all the viewer is blue, and everyone else orange.
pub(crate) fn side_colour(side: Side, frame: &Frame) -> Colour {
    team_colour(Some(match side {
        Side::Team(team) => team,
        Side::Alone(tank) if frame.viewer == Some(tank) => Team::Blue,
        Side::Alone(_) => Team::Orange,
    }))
}

pub(crate) fn pad_colour(kind: PadKind) -> Colour {
    Colour::hex(match kind {
        PadKind::Repair => 0x52d964,
        PadKind::Speed => 0xffd63a,
        PadKind::Reload => 0xd873ff,
    })
}

pub(crate) fn ink(Colour([red, green, blue]): Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}
