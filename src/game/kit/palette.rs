//! The HUD's colours, as egui takes them.

use bevy_egui::egui::Color32;
use content::Colour;
use hud::theme;
pub(crate) use hud::theme::{pad_colour, side_colour, team_colour};

pub(crate) const INK: Color32 = opaque(theme::INK);
pub(crate) const PAPER: Color32 = opaque(theme::PAPER);
pub(crate) const MUTED: Color32 = opaque(theme::MUTED);
pub(crate) const ACCENT: Color32 = opaque(theme::ACCENT);
pub(crate) const GOOD: Color32 = opaque(theme::GOOD);
pub(crate) const BAD: Color32 = opaque(theme::BAD);

pub(crate) const fn opaque(ui::Colour([red, green, blue, _]): ui::Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub(crate) fn ink(Colour([red, green, blue]): Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}
