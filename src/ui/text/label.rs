//! One element's text, and its quads.

use std::sync::Arc;

use glam::Vec2;

use super::{Glyph, Piece, TextStyle, Typesetter};
use crate::{Colour, art::Pixels, paint::Brush};

/// How far ink may leave the box, as a share of the line: enough for accents, and not for a name
/// that stacks forty of them.
const OVERHANG: Vec2 = Vec2::new(0.12, 0.2);

#[derive(Debug)]
pub(crate) struct Label {
    pub style: TextStyle,
    pub string: String,
    pieces: Vec<Arc<Piece>>,
    /// In pixels.
    pub size: Vec2,
}

impl Label {
    pub(crate) fn new(style: TextStyle) -> Self {
        Self { style, string: String::new(), pieces: Vec::new(), size: Vec2::ZERO }
    }

    /// Says whether it is whole. If not, it is blank until the typesetter has collected the rest.
    pub(crate) fn compose(&mut self, typesetter: &mut Typesetter, scale: f32) -> bool {
        let cut = typesetter.cut(&self.style, scale);
        self.pieces.clear();
        let is_whole = typesetter.compose(cut, &self.string, &mut self.pieces);
        self.size = self.pieces.iter().fold(Vec2::new(0.0, cut.line_px()), |size, piece| {
            Vec2::new(size.x + piece.size.x, size.y.max(piece.size.y))
        });
        is_whole
    }

    /// Room that spares a short number from moving house as it grows.
    pub(crate) fn expected_quads(&self) -> usize {
        if self.style.has_halo { 8 } else { 4 }
    }

    pub(crate) fn paint(&self, brush: &mut Brush, typesetter: &mut Typesetter, room: [Vec2; 2]) {
        let (cut, size) = (typesetter.cut(&self.style, brush.scale), room[1] - room[0]);
        let ellipsis = (self.size.x > size.x).then(|| typesetter.ellipsis(cut)).flatten();
        let mut corner = room[0] + ((size - self.size) * Vec2::new(self.style.align, 0.5)).floor();
        let mut kept = [f32::NEG_INFINITY, f32::INFINITY];
        let mut ellipsis_x = 0.0;
        if let Some(ellipsis) = &ellipsis {
            // The start of the text stays, which in some scripts is its right.
            let spans = self.glyphs().map(|(left, glyph)| glyph.span.map(|x| left + x));
            let width = size.x - ellipsis.size.x;
            if self.pieces.first().is_some_and(|piece| piece.is_right_to_left) {
                let starts = spans.map(|span| span[0]).filter(|&x| x >= self.size.x - width);
                kept[0] = starts.fold(self.size.x, f32::min);
                (corner.x, ellipsis_x) = (room[1].x - self.size.x, kept[0] - ellipsis.size.x);
            } else {
                kept[1] = spans.map(|span| span[1]).filter(|&x| x <= width).fold(0.0, f32::max);
                (corner.x, ellipsis_x) = (room[0].x, kept[1]);
            }
        }
        let margin = (OVERHANG * cut.line_px() + cut.halo_px).ceil();
        let within = [room[0] - margin, room[1] + margin];
        let is_kept = |&(left, glyph): &(f32, &Glyph)| {
            left + glyph.span[0] >= kept[0] && left + glyph.span[1] <= kept[1]
        };
        let shown = || {
            let dots = ellipsis.iter().flat_map(|piece| &piece.glyphs);
            let glyphs =
                self.glyphs().filter(is_kept).chain(dots.map(|it| (ellipsis_x.round(), it)));
            glyphs.map(|(left, glyph)| (corner + glyph.at + Vec2::X * left, glyph))
        };
        let colour = self.style.colour;
        if self.style.has_halo {
            // All before any ink, or each would eat into the letter before it.
            for (at, halo) in shown().filter_map(|(at, glyph)| Some((at, glyph.halo.as_ref()?))) {
                brush.stamp(halo, at, within, colour.halo());
            }
        }
        for (at, glyph) in shown() {
            let tint = match glyph.ink.pixels {
                Pixels::Coverage(_) => colour,
                Pixels::Colours(_) => Colour([255, 255, 255, colour.0[3]]),
            };
            brush.stamp(&glyph.ink, at, within, tint);
        }
    }

    /// Each with the left of its piece.
    fn glyphs(&self) -> impl Iterator<Item = (f32, &Glyph)> {
        let placed = self.pieces.iter().scan(0.0, |right, piece| {
            *right += piece.size.x;
            Some((*right - piece.size.x, piece))
        });
        placed.flat_map(|(left, piece)| piece.glyphs.iter().map(move |glyph| (left, glyph)))
    }
}
