//! The palette, the type and the spacing that the HUD and the menus share.

use content::PadKind;
use sim::{Frame, Side, Team};
use ui::{Colour, Paint, TextStyle};

use crate::icons;

/// In `assets/fonts`.
pub const FONT_FILES: [&str; 2] = ["Inter-Medium.otf", "Inter-ExtraBold.otf"];

pub const INK: Colour = Colour::hex(0x11151b);
pub const PAPER: Colour = Colour::hex(0xf4f1e8);
pub const MUTED: Colour = Colour::hex(0xa9b1bc);
pub const ACCENT: Colour = Colour::hex(0xffcb45);
pub const GOOD: Colour = Colour::hex(0x6ce078);
pub const BAD: Colour = Colour::hex(0xff554a);
/// Light is mixed linearly, so snow shows through even this.
pub const PANEL: Colour = INK.faded(0.95);
/// The empty part of a bar, on a panel and over the scene.
pub(crate) const TRACK: Colour = PAPER.faded(0.05);
pub const DARK_TRACK: Colour = INK.faded(0.92);

/// Between the screen's edge and the panels.
pub const MARGIN: f32 = 12.0;

const fn medium(size: f32) -> TextStyle {
    TextStyle::new(0, size).coloured(PAPER)
}

const fn heavy(size: f32) -> TextStyle {
    TextStyle::new(1, size).coloured(PAPER)
}

pub(crate) const TINY: TextStyle = medium(11.0);
pub(crate) const SMALL: TextStyle = medium(12.0);
pub(crate) const BODY: TextStyle = medium(14.0);
pub(crate) const LABEL: TextStyle = heavy(12.0);
pub(crate) const STRONG: TextStyle = heavy(18.0);
pub(crate) const HEADING: TextStyle = heavy(26.0);
pub(crate) const BANNER: TextStyle = heavy(46.0);
pub(crate) const TITLE: TextStyle = heavy(72.0);

/// A large panel, with two corners cut like armour plate.
pub(crate) const PLATE: Paint =
    Paint::NineSlice { icon: icons::PLATE, corner: 10.0, colour: PANEL };
pub(crate) const CHIP: Paint = Paint::fill(PANEL, 4.0);

/// `None` is nobody's.
pub fn team_colour(team: Option<Team>) -> content::Colour {
    content::Colour::hex(match team {
        Some(Team::Blue) => 0x4a9df5,
        Some(Team::Orange) => 0xff8432,
        None => 0xe6e3da,
    })
}

/// In free for all the viewer is blue, and everyone else orange.
pub fn side_colour(side: Side, frame: &Frame) -> content::Colour {
    team_colour(Some(match side {
        Side::Team(team) => team,
        Side::Alone(tank) if frame.viewer == Some(tank) => Team::Blue,
        Side::Alone(_) => Team::Orange,
    }))
}

pub fn pad_colour(kind: PadKind) -> content::Colour {
    content::Colour::hex(match kind {
        PadKind::Repair => 0x52d964,
        PadKind::Speed => 0xffd63a,
        PadKind::Reload => 0xd873ff,
    })
}

pub(crate) fn ink(content::Colour([red, green, blue]): content::Colour) -> Colour {
    Colour([red, green, blue, 255])
}

pub(crate) fn team_ink(team: impl Into<Option<Team>>) -> Colour {
    ink(team_colour(team.into()))
}
