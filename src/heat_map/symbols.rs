//! The marks that are both on the map and in its legend.

use glam::{Vec2, Vec3};
use sim::Team;

use crate::{
    INK,
    canvas::{Canvas, rgb},
};

#[derive(Clone, Copy)]
pub(crate) enum Symbol {
    Wreck(Option<Team>),
    Flag(Team),
    Point { radius_px: f32 },
    Swatch(u32),
}

impl Symbol {
    /// Each has a dark edge, to be seen on any heat.
    pub(crate) fn draw(self, canvas: &mut Canvas, centre: Vec2) {
        let reach_px = if let Self::Point { radius_px } = self { radius_px + 3.0 } else { 14.0 };
        canvas.shape(centre, reach_px, (rgb(INK), 0.85), |offset| self.outside_px(offset) - 1.2);
        canvas.shape(centre, reach_px, (self.colour(), 1.0), |offset| self.outside_px(offset));
    }

    fn colour(self) -> Vec3 {
        rgb(match self {
            Self::Wreck(Some(Team::Blue)) | Self::Flag(Team::Blue) => 0x5cb4ff,
            Self::Wreck(Some(Team::Orange)) | Self::Flag(Team::Orange) => 0xff9440,
            Self::Wreck(None) | Self::Point { .. } => 0xf4f1e8,
            Self::Swatch(colour) => colour,
        })
    }

    fn outside_px(self, offset: Vec2) -> f32 {
        let folded = offset.abs();
        match self {
            Self::Wreck(_) => {
                folded.distance(Vec2::splat((folded.element_sum() / 2.0).min(4.0))) - 1.3
            }
            Self::Flag(_) => ((folded.x + folded.y - 8.5).abs() - 2.5) * 0.7,
            Self::Point { radius_px } => (offset.length() - radius_px).abs() - 0.9,
            Self::Swatch(_) => (folded - 5.0).max(Vec2::ZERO).length() - 2.0,
        }
    }
}
