//! The HUD's icons on one texture, as a game would ship them for the baselines: white, to be tinted,
//! and once more with the halo baked in.

use bevy::math::{Rect, UVec2, Vec2};
use content::{Class, PadKind};
use hud::icons;
use ui::Icon;

const SIDE: u32 = 28;
const HALO: u32 = 2;
const CELL: u32 = SIDE + HALO * 2;

pub(crate) struct IconSheet {
    icons: Vec<Icon>,
    pub size: UVec2,
    pub pixels: Vec<[u8; 4]>,
}

impl IconSheet {
    /// How much larger than its icon a cell is.
    pub(crate) const GROWTH: f32 = CELL as f32 / SIDE as f32;

    pub(crate) fn new() -> Self {
        let badges = [true, false]
            .into_iter()
            .flat_map(|it| Class::ALL.map(|class| icons::badge(class, it)));
        let pads = [PadKind::Repair, PadKind::Speed, PadKind::Reload].map(icons::pad);
        let dots = [icons::DISC, icons::DIAMOND, icons::HOLLOW_DIAMOND, icons::HEXAGON];
        let signs = [icons::ARROW, icons::PING, icons::FLAG, icons::CHEVRON];
        let icons = Vec::from_iter(dots.into_iter().chain(badges).chain(pads).chain(signs));
        let size = UVec2::new(icons.len() as u32, 2) * CELL;
        let mut pixels = vec![[255, 255, 255, 0]; size.element_product() as usize];
        for (column, icon) in (0..).zip(&icons) {
            let ((_, ink), (_, halo)) =
                (icon.coverage(SIDE, 0.0), icon.coverage(SIDE, HALO as f32));
            for (x, y) in (0..CELL * CELL).map(|index| (index % CELL, index / CELL)) {
                let is_inside = [x, y].iter().all(|at| (HALO..HALO + SIDE).contains(at));
                let ink = if is_inside { ink[((y - HALO) * SIDE + x - HALO) as usize] } else { 0 };
                let at = |row: u32| ((row * CELL + y) * size.x + column * CELL + x) as usize;
                pixels[at(0)][3] = ink;
                pixels[at(1)] = [ink, ink, ink, ink.max(halo[(y * CELL + x) as usize])];
            }
        }
        Self { icons, size, pixels }
    }

    /// In pixels.
    pub(crate) fn cell(&self, icon: Icon, has_halo: bool) -> Rect {
        let column = self.icons.iter().position(|&known| known == icon).unwrap_or(0);
        let corner = Vec2::new(column as f32, f32::from(has_halo)) * CELL as f32;
        Rect::from_corners(corner, corner + CELL as f32)
    }
}
