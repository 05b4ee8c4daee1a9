//! The shapes of stamps. Each is told how far along and across a stamp four texels lie.

use glam::{Vec2, Vec4};
use serde::{Deserialize, Serialize};

use super::stamp::Stamp;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Shape {
    /// Tapers from a dark root to a light tip.
    Blade,
    /// Pointed, and folded along its rib.
    Leaf,
    /// A dome.
    Pebble,
    /// Angular, with facets and a flat top.
    Stone,
    /// Bevelled, with round ends and a flat top.
    Bar,
    /// A flat polygon with few sides.
    Shard,
    /// A flat ellipse.
    Spot,
    /// An ellipse that fades to its edge.
    Smudge,
    /// A line that tapers to both ends.
    Scratch,
    /// A stain that fades as it runs.
    Streak,
}

impl Shape {
    /// Whether it grows from its place, rather than lying centred on it.
    pub(super) fn has_root(self) -> bool {
        matches!(self, Self::Blade | Self::Leaf | Self::Streak)
    }

    /// Whether it lies on the surface and hides its relief, rather than marking it.
    pub(super) fn is_solid(self) -> bool {
        matches!(self, Self::Blade | Self::Leaf | Self::Pebble | Self::Stone | Self::Bar)
    }
}

/// Four texels of a stamp.
pub(super) struct Touch {
    pub cover: Vec4,
    /// How far beyond its edge they are.
    pub outside: Vec4,
    pub relief: Vec4,
    /// Multiplies its colour.
    pub tone: Vec4,
}

#[inline(always)]
pub(super) fn slender(shape: Shape, stamp: &Stamp, along: Vec4, across: Vec4) -> Touch {
    let grown = unit(along * (0.5 / stamp.half.x) + 0.5);
    let across = across - stamp.bend * grown * grown;
    let bulge = 4.0 * grown * (1.0 - grown);
    let half_width = stamp.half.y
        * match shape {
            Shape::Blade => (1.0 - grown * grown) * (0.5 + 3.0 * grown).min(Vec4::ONE),
            Shape::Leaf => bulge * (1.35 - 0.75 * grown).min(Vec4::splat(1.02)),
            Shape::Streak => 1.0 - 0.6 * grown,
            _ => bulge,
        };
    // The share of a texel that lies between two edges, however close they are.
    let between = |half: Vec4, at: Vec4| unit(half - at + 0.5) - unit(0.5 - half - at);
    let (aside, past_end) = (across.abs(), along.abs() - stamp.half.x);
    let cover = between(half_width, aside) * between(Vec4::splat(stamp.half.x), along.abs());
    let outside = (aside - half_width).max(Vec4::ZERO) + past_end.max(Vec4::ZERO);
    let to_edge = unit(aside / (half_width + 0.5));
    let fold = unit(across + 0.5) - 0.5;
    let (cover, relief, tone) = match shape {
        Shape::Blade => (cover, grown * (1.0 - 0.3 * to_edge), 0.6 + 0.8 * grown + 0.16 * fold),
        Shape::Leaf => {
            let rib = between(Vec4::splat(0.07 * stamp.half.y), aside);
            let relief = 0.5 * grown + 0.5 * bulge * (1.0 - to_edge * to_edge);
            (cover, relief, 0.72 + 0.5 * grown + 0.22 * fold + 0.25 * rib)
        }
        Shape::Streak => {
            let fade = (1.0 - grown) * unit(12.0 * grown) * (1.0 - to_edge * to_edge);
            (cover * fade, Vec4::ONE, Vec4::ONE)
        }
        _ => (cover, 1.0 - 0.5 * to_edge, Vec4::ONE),
    };
    Touch { cover, outside, relief, tone }
}

#[inline(always)]
pub(super) fn round(shape: Shape, radii: Vec2, along: Vec4, across: Vec4) -> Touch {
    let (x, y) = (along / radii.x, across / radii.y);
    let squared = x * x + y * y + 1e-6;
    let (steep_x, steep_y) = (x / radii.x, y / radii.y);
    let steepness = (steep_x * steep_x + steep_y * steep_y + 1e-14).sqrt();
    let outside = (squared - squared.sqrt()) / steepness;
    let (cover, dome) = (unit(0.5 - outside), unit(1.0 - squared));
    match shape {
        Shape::Pebble => Touch { cover, outside, relief: dome, tone: 0.75 + 0.45 * dome },
        Shape::Smudge => Touch { cover: dome * dome, outside, relief: Vec4::ONE, tone: Vec4::ONE },
        _ => Touch { cover, outside, relief: Vec4::ONE, tone: Vec4::ONE },
    }
}

#[inline(always)]
pub(super) fn bar(radii: Vec2, along: Vec4, across: Vec4) -> Touch {
    let radius = radii.min_element();
    let x = (along.abs() - (radii.x - radius)).max(Vec4::ZERO);
    let y = (across.abs() - (radii.y - radius)).max(Vec4::ZERO);
    let outside = (x * x + y * y).sqrt() - radius;
    let relief = unit(outside * (-1.8 / radius));
    Touch { cover: unit(0.5 - outside), outside, relief, tone: 0.6 + 0.55 * relief }
}

#[inline(always)]
pub(super) fn angular(
    shape: Shape,
    outline: &[(Vec2, f32)],
    radii: Vec2,
    along: Vec4,
    across: Vec4,
) -> Touch {
    let (x, y) = (along / radii.x, across / radii.y);
    // 1 on the edge. The circle trims any corner that would leave the box.
    let (mut out, mut facet) = ((x * x + y * y).sqrt(), Vec4::splat(0.8));
    for &(side, tone) in outline {
        let toward = x * side.x + y * side.y;
        (out, facet) = (out.max(toward), Vec4::select(toward.cmpgt(out), Vec4::splat(tone), facet));
    }
    let size = radii.min_element() * 0.75;
    let outside = (out - 1.0) * size;
    let cover = unit(0.5 - outside);
    if shape == Shape::Shard {
        return Touch { cover, outside, relief: Vec4::ONE, tone: Vec4::ONE };
    }
    let (slope, top) = (2.2 * (1.0 - out), 0.9 + 0.3 * x + 0.15 * y);
    let on_top = unit((slope - top) * size * 0.5 + 0.5);
    let relief = slope.min(top).max(Vec4::ZERO);
    Touch { cover, outside, relief, tone: facet + (1.18 - facet) * on_top }
}

pub(super) fn unit(values: Vec4) -> Vec4 {
    values.clamp(Vec4::ZERO, Vec4::ONE)
}
