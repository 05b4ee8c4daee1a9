//! What an element looks like behind its text and its children, and the quads for that.

use std::{f32::consts::TAU, sync::Arc};

use glam::Vec2;

use crate::{
    Colour, Icon, Picture, Quad,
    art::{Bitmap, Studio},
    output::{Atlas, Shape},
};

const HALO_POINTS: f32 = 1.3;

/// It fills the element's box. Lengths are in points.
#[derive(Debug, Clone, PartialEq, Default)]
pub enum Paint {
    /// Nothing, for an element that only holds text or children.
    #[default]
    None,
    /// A box with rounded corners, and a line `edge_width` wide inside its edge.
    Panel {
        /// Of all that is inside the line.
        fill: Colour,
        /// Of the corners. It is cut to half of the shorter side.
        radius: f32,
        /// Of the line.
        edge: Colour,
        /// 0 for no line.
        edge_width: f32,
    },
    /// From one colour to another.
    Ramp {
        /// At the left edge.
        left: Colour,
        /// At the right edge.
        right: Colour,
    },
    /// A track, filled from the left to `share`. A negative share fills from the right.
    Bar {
        /// From -1 to 1.
        share: f32,
        /// Drawn over the track.
        fill: Colour,
        /// Of the whole box.
        track: Colour,
    },
    /// Part of a ring about the middle, between two shares of a turn, clockwise from the top. Its
    /// `radius` is the outer one, and need not fit, so that it can change with no layout.
    Arc {
        /// To its outer edge.
        radius: f32,
        /// In turns from the top.
        from: f32,
        /// Nothing is drawn unless it is past `from`.
        to: f32,
        /// Inward from `radius`.
        width: f32,
        /// A halo fades with its alpha.
        colour: Colour,
        /// Gives it a dark edge, to be read against anything.
        halo: bool,
    },
    /// A slice `turns` wide that points up from the middle, and fades toward its rim.
    Cone {
        /// 1 for a whole disc.
        turns: f32,
        /// At the middle.
        colour: Colour,
    },
    /// Clear within `inner` of the middle and whole from `outer` on, both in halves of its height.
    Vignette {
        /// Where it begins to show.
        inner: f32,
        /// It may lie beyond the box.
        outer: f32,
        /// Where it is whole.
        colour: Colour,
    },
    /// In the largest square that fits.
    Icon {
        /// It is rasterised at the size that it is shown.
        icon: Icon,
        /// A halo fades with its alpha.
        colour: Colour,
        /// Gives it a dark edge, to be read against anything.
        halo: bool,
    },
    /// The icon at one unit to the point, with all but `corner` at each side stretched.
    NineSlice {
        /// A frame, or a panel's shape.
        icon: Icon,
        /// A box too small for its corners squeezes them.
        corner: f32,
        /// Of the whole shape.
        colour: Colour,
    },
    /// Stretched to the box.
    Picture {
        /// It is halved first, for as long as it has pixels to spare.
        picture: Picture,
        /// It multiplies the pixels, so white leaves them as they are.
        tint: Colour,
    },
}

impl Paint {
    /// A panel with no edge.
    pub const fn fill(fill: Colour, radius: f32) -> Self {
        Self::Panel { fill, radius, edge: Colour::CLEAR, edge_width: 0.0 }
    }

    /// An icon on a panel.
    pub const fn icon(icon: Icon, colour: Colour) -> Self {
        Self::Icon { icon, colour, halo: false }
    }

    /// An icon with a dark edge, to be read against anything.
    pub const fn haloed(icon: Icon, colour: Colour) -> Self {
        Self::Icon { icon, colour, halo: true }
    }
}

/// How wide a halo is.
pub(crate) fn halo_px(scale: f32) -> f32 {
    (HALO_POINTS * scale).max(1.0)
}

/// Builds one element's quads, in pixels from its top left corner.
pub(crate) struct Brush<'a> {
    pub quads: &'a mut Vec<Quad>,
    pub atlas: &'a mut Atlas,
    pub studio: &'a mut Studio,
    pub element: u32,
    pub scale: f32,
}

impl Brush<'_> {
    fn quad(&mut self, shape: Shape, corners: [Vec2; 2], values: [f32; 4], colours: [Colour; 2]) {
        let [min, max] = corners;
        if max.cmpgt(min).all() && colours.iter().any(|colour| colour.0[3] > 0) {
            let (rect, colours) = ([min.x, min.y, max.x, max.y], colours.map(|colour| colour.0));
            self.quads.push(Quad {
                rect,
                values,
                colours,
                element: self.element,
                shape: shape as u32,
            });
        }
    }

    fn panel(&mut self, corners: [Vec2; 2], radius: f32, edge_width: f32, colours: [Colour; 2]) {
        let radius = radius.min((corners[1] - corners[0]).min_element() / 2.0);
        self.quad(Shape::Panel, corners, [radius, edge_width, 0.0, 0.0], colours);
    }

    /// `part` is in the bitmap's own pixels.
    fn stretch(&mut self, bitmap: &Arc<Bitmap>, part: [Vec2; 2], to: [Vec2; 2], tint: Colour) {
        if let Some(corner) = self.atlas.place(bitmap) {
            let [from, until] = part.map(|at| at + corner.as_vec2());
            self.quad(Shape::Texels, to, [from.x, from.y, until.x, until.y], [tint, Colour::CLEAR]);
        }
    }

    /// Pixel for pixel, less whatever is outside `within`.
    pub(crate) fn stamp(
        &mut self,
        bitmap: &Arc<Bitmap>,
        at: Vec2,
        within: [Vec2; 2],
        tint: Colour,
    ) {
        let corner = at + bitmap.offset.as_vec2();
        let to = [corner.max(within[0]), (corner + bitmap.size.as_vec2()).min(within[1])];
        self.stretch(bitmap, to.map(|at| at - corner), to, tint);
    }

    pub(crate) fn paint(&mut self, paint: &Paint, size: Vec2) {
        let (whole, side, scale) = ([Vec2::ZERO, size], size.min_element(), self.scale);
        let square = |grown: f32| {
            let corner = ((size - side) / 2.0).floor();
            [corner - grown, corner + side + grown]
        };
        match *paint {
            Paint::None => {}
            Paint::Panel { fill, radius, edge, edge_width } => {
                self.panel(whole, radius * scale, (edge_width * scale).round(), [fill, edge]);
            }
            Paint::Ramp { left, right } => self.quad(Shape::Ramp, whole, [0.0; 4], [left, right]),
            Paint::Bar { share, fill, track } => {
                let (radius, width) = (2.0 * scale, (size.x * share.abs().min(1.0)).ceil());
                let left = if share < 0.0 { size.x - width } else { 0.0 };
                let filled = [Vec2::new(left, 0.0), Vec2::new(left + width, size.y)];
                self.panel(whole, radius, 0.0, [track, Colour::CLEAR]);
                self.panel(filled, radius, 0.0, [fill, Colour::CLEAR]);
            }
            Paint::Arc { radius, from, to, width, colour, halo } if to > from && radius > 0.0 => {
                let mut arc = |grown: f32, colour: Colour| {
                    let (outer, more) = (radius * scale + grown, grown / (radius * scale * TAU));
                    let values = [outer - width * scale - grown * 2.0, from - more, to + more, 0.0];
                    let corners = [size / 2.0 - outer, size / 2.0 + outer];
                    self.quad(Shape::Arc, corners, values, [colour, Colour::CLEAR]);
                };
                if halo {
                    arc(halo_px(scale), colour.halo());
                }
                arc(0.0, colour);
            }
            Paint::Arc { .. } => {}
            Paint::Cone { turns, colour } => {
                let values = [-1.0, -turns / 2.0, turns / 2.0, 1.0];
                self.quad(Shape::Arc, square(0.0), values, [colour, Colour::CLEAR]);
            }
            Paint::Vignette { inner, outer, colour } => {
                let values = [inner * size.y / 2.0, outer * size.y / 2.0, 0.0, 0.0];
                self.quad(Shape::Vignette, whole, values, [colour, Colour::CLEAR]);
            }
            Paint::Icon { icon, colour, halo } => {
                let layers = [(halo_px(scale), colour.halo()), (0.0, colour)];
                for (halo_px, colour) in layers.into_iter().skip(usize::from(!halo)) {
                    let bitmap = self.studio.icon(icon, side as u32, halo_px);
                    let to = square(-bitmap.offset.x as f32);
                    self.stretch(&bitmap, [Vec2::ZERO, bitmap.size.as_vec2()], to, colour);
                }
            }
            Paint::NineSlice { icon, corner, colour } => {
                self.nine_slice(icon, corner, colour, size)
            }
            Paint::Picture { ref picture, tint } => {
                let bitmap = self.studio.picture(picture, size.as_uvec2());
                self.stretch(&bitmap, [Vec2::ZERO, bitmap.size.as_vec2()], whole, tint);
            }
        }
    }

    fn nine_slice(&mut self, icon: Icon, corner: f32, colour: Colour, size: Vec2) {
        let bitmap = self.studio.icon(icon, (f32::from(icon.side) * self.scale).ceil() as u32, 0.0);
        let (start, end) =
            (-bitmap.offset.as_vec2(), (bitmap.size.as_ivec2() + bitmap.offset).as_vec2());
        let corner = (corner * self.scale).ceil().min(((end.x - start.x - 1.0) / 2.0).floor());
        // A box too small for its corners squeezes them.
        let shown = Vec2::splat(corner).min((size / 2.0).floor());
        let (from, to) =
            ([start, start + corner, end - corner, end], [Vec2::ZERO, shown, size - shown, size]);
        for (x, y) in (0..9).map(|slice| (slice % 3, slice / 3)) {
            let slice =
                |cuts: [Vec2; 4]| [0, 1].map(|far| Vec2::new(cuts[x + far].x, cuts[y + far].y));
            self.stretch(&bitmap, slice(from), slice(to), colour);
        }
    }
}
