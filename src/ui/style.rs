//! Where an element goes and how large it is. All lengths are in points.

use glam::Vec2;

/// Places in a box, as shares of its width and height.
pub mod anchor {
    use glam::Vec2;

    /// The origin: x runs to the right from here, and y down.
    pub const TOP_LEFT: Vec2 = Vec2::new(0.0, 0.0);
    /// The middle of the top edge.
    pub const TOP: Vec2 = Vec2::new(0.5, 0.0);
    /// Inward from here, x is negative.
    pub const TOP_RIGHT: Vec2 = Vec2::new(1.0, 0.0);
    /// The middle of the left edge.
    pub const LEFT: Vec2 = Vec2::new(0.0, 0.5);
    /// Where an element is unless its style says otherwise.
    pub const CENTRE: Vec2 = Vec2::new(0.5, 0.5);
    /// The middle of the right edge.
    pub const RIGHT: Vec2 = Vec2::new(1.0, 0.5);
    /// Inward from here, y is negative.
    pub const BOTTOM_LEFT: Vec2 = Vec2::new(0.0, 1.0);
    /// The middle of the bottom edge.
    pub const BOTTOM: Vec2 = Vec2::new(0.5, 1.0);
    /// Inward from here, both x and y are negative.
    pub const BOTTOM_RIGHT: Vec2 = Vec2::new(1.0, 1.0);
}

/// A width or a height. An element with no `Fit` is a boundary: nothing inside it lays out anything
/// outside it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Length {
    /// Exactly this.
    Points(f32),
    /// As much as its text and its shown children need.
    Fit,
    /// All of its parent, or along a row or column an equal share of what is left.
    Fill,
}

impl From<f32> for Length {
    fn from(points: f32) -> Self {
        Self::Points(points)
    }
}

/// How an element places its children.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flow {
    /// Each by its own anchor, whatever the others do.
    Free,
    /// From left to right. Anchors say only how high.
    Row,
    /// From top to bottom. Anchors say only how far across.
    Column,
}

/// Built from [`Style::FIT`], [`Style::FILL`] or [`Style::sized`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
pub struct Style {
    pub(crate) size: [Length; 2],
    pub(crate) max_width: f32,
    pub(crate) anchor: Vec2,
    pub(crate) pivot: Vec2,
    pub(crate) offset: Vec2,
    pub(crate) flow: Flow,
    pub(crate) gap: f32,
    pub(crate) padding: Vec2,
    pub(crate) clips: bool,
    pub(crate) moves: bool,
}

impl Style {
    /// As large as its content, in the middle of its parent.
    pub const FIT: Self = Self {
        size: [Length::Fit; 2],
        max_width: f32::INFINITY,
        anchor: anchor::CENTRE,
        pivot: anchor::CENTRE,
        offset: Vec2::ZERO,
        flow: Flow::Free,
        gap: 0.0,
        padding: Vec2::ZERO,
        clips: false,
        moves: false,
    };
    /// As large as its parent.
    pub const FILL: Self = Self { size: [Length::Fill; 2], ..Self::FIT };

    /// Each is a [`Length`], or a number of points.
    pub fn sized(width: impl Into<Length>, height: impl Into<Length>) -> Self {
        Self { size: [width.into(), height.into()], ..Self::FIT }
    }

    /// Text that is then too wide ends in an ellipsis.
    pub const fn no_wider_than(self, max_width: f32) -> Self {
        Self { max_width, ..self }
    }

    /// Puts this [place](anchor) of the element on the same place of its parent, moved by `x` and `y`.
    pub const fn at(self, anchor: Vec2, x: f32, y: f32) -> Self {
        Self { anchor, pivot: anchor, offset: Vec2::new(x, y), ..self }
    }

    /// After [`Style::at`]: puts another place of the element there, as for a label beside a box.
    pub const fn by(self, pivot: Vec2) -> Self {
        Self { pivot, ..self }
    }

    /// Its children flow left to right, `gap` apart.
    pub const fn row(self, gap: f32) -> Self {
        Self { flow: Flow::Row, gap, ..self }
    }

    /// Its children flow top to bottom, `gap` apart.
    pub const fn column(self, gap: f32) -> Self {
        Self { flow: Flow::Column, gap, ..self }
    }

    /// Keeps its text and children this far from its sides, and from its top and bottom.
    pub const fn padded(self, x: f32, y: f32) -> Self {
        Self { padding: Vec2::new(x, y), ..self }
    }

    /// Cuts off whatever leaves its box. If it is turned, the cut is the upright box around it.
    pub const fn clipping(self) -> Self {
        Self { clips: true, ..self }
    }

    /// Says that it will be transformed on most frames. Such elements' placements are kept side by
    /// side, so that they are uploaded as one range.
    pub const fn moving(self) -> Self {
        Self { moves: true, ..self }
    }

    pub(crate) fn follows_content(&self) -> bool {
        self.size.contains(&Length::Fit)
    }

    /// 0 across a row, 1 down a column.
    pub(crate) fn main_axis(&self) -> Option<usize> {
        match self.flow {
            Flow::Free => None,
            Flow::Row => Some(0),
            Flow::Column => Some(1),
        }
    }
}
