//! Draws text, panels and bars in the game's style.

use std::{f32::consts::TAU, sync::LazyLock};

use bevy_egui::egui::{
    Align2, Color32, Context, FontFamily, FontId, LayerId, Painter, Pos2, Rect, Shape, Stroke,
    Vec2,
    text::{LayoutJob, TextWrapping},
    vec2,
};

use super::{ACCENT, INK, PAPER};

const CORNER: f32 = 5.0;
/// How much of two corners is cut off a plate.
const CUT: f32 = 9.0;

pub(super) fn heavy() -> FontFamily {
    static HEAVY: LazyLock<FontFamily> = LazyLock::new(|| FontFamily::Name("heavy".into()));
    HEAVY.clone()
}

/// The whole scale of type.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Type {
    Small,
    Body,
    Label,
    Strong,
    Heading,
    Banner,
    Title,
}

impl Type {
    pub(crate) fn font(self) -> FontId {
        match self {
            Self::Small => FontId::proportional(12.0),
            Self::Body => FontId::proportional(15.0),
            Self::Label => FontId::new(13.0, heavy()),
            Self::Strong => FontId::new(18.0, heavy()),
            Self::Heading => FontId::new(26.0, heavy()),
            Self::Banner => FontId::new(46.0, heavy()),
            Self::Title => FontId::new(72.0, heavy()),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Pen {
    pub painter: Painter,
    pub screen: Rect,
}

impl Pen {
    /// All pens share one layer, so what is drawn later lies on top.
    pub(crate) fn new(context: &Context) -> Self {
        Self {
            painter: context.layer_painter(LayerId::background()),
            screen: context.viewport_rect(),
        }
    }

    pub(crate) fn faded(&self, opacity: f32) -> Self {
        let mut pen = self.clone();
        pen.painter.multiply_opacity(opacity.clamp(0.0, 1.0));
        pen
    }

    pub(crate) fn width(&self, kind: Type, text: &str) -> f32 {
        self.painter.layout_no_wrap(text.into(), kind.font(), PAPER).size().x
    }

    pub(crate) fn text(
        &self,
        at: Pos2,
        anchor: Align2,
        kind: Type,
        colour: Color32,
        text: impl ToString,
    ) -> Rect {
        self.painter.text(at, anchor, text, kind.font(), colour)
    }

    /// For text that lies over the scene, which may be snow or shadow.
    pub(crate) fn outlined(
        &self,
        at: Pos2,
        anchor: Align2,
        kind: Type,
        colour: Color32,
        text: impl ToString,
    ) -> Rect {
        let galley =
            self.painter.layout_no_wrap(text.to_string(), kind.font(), Color32::PLACEHOLDER);
        let rect = anchor.anchor_size(at, galley.size());
        for offset in [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, -1.0)] {
            self.painter.galley(rect.min + offset, galley.clone(), INK.gamma_multiply(0.75));
        }
        self.painter.galley(rect.min, galley, colour);
        rect
    }

    /// One line, cut short with an ellipsis if it is wider than `width`.
    pub(crate) fn fitted(
        &self,
        at: Pos2,
        anchor: Align2,
        width: f32,
        kind: Type,
        colour: Color32,
        text: &str,
    ) -> Rect {
        let mut job = LayoutJob::simple_singleline(text.into(), kind.font(), colour);
        job.wrap = TextWrapping::truncate_at_width(width);
        let galley = self.painter.layout_job(job);
        let rect = anchor.anchor_size(at, galley.size());
        self.painter.galley(rect.min, galley, colour);
        rect
    }

    pub(crate) fn paragraph_height(&self, width: f32, kind: Type, text: &str) -> f32 {
        self.painter.layout(text.into(), kind.font(), PAPER, width).size().y
    }

    pub(crate) fn paragraph(
        &self,
        top_left: Pos2,
        width: f32,
        kind: Type,
        colour: Color32,
        text: &str,
    ) -> Rect {
        let galley = self.painter.layout(text.into(), kind.font(), colour, width);
        let rect = Rect::from_min_size(top_left, galley.size());
        self.painter.galley(top_left, galley, colour);
        rect
    }

    pub(crate) fn fill(&self, rect: Rect, colour: Color32) {
        self.painter.rect_filled(rect, CORNER.min(rect.height() / 3.0), colour);
    }

    pub(crate) fn panel(&self, rect: Rect) {
        self.plate(rect, INK.gamma_multiply(0.98), (1.0, PAPER.gamma_multiply(0.1)));
    }

    /// With two corners cut like armour, as the HUD's panels have.
    pub(crate) fn plate(&self, rect: Rect, colour: Color32, edge: impl Into<Stroke>) {
        let cut = CUT.min(rect.size().min_elem() / 5.0);
        let corners = vec![
            rect.left_top() + vec2(0.0, cut),
            rect.left_top() + vec2(cut, 0.0),
            rect.right_top(),
            rect.right_bottom() - vec2(0.0, cut),
            rect.right_bottom() - vec2(cut, 0.0),
            rect.left_bottom(),
        ];
        self.painter.add(Shape::convex_polygon(corners, colour, edge.into()));
    }

    /// A button's name on a cap. Returns where it is.
    pub(crate) fn key_cap(&self, left_middle: Pos2, name: &str) -> Rect {
        let size = vec2((self.width(Type::Label, name) + 12.0).max(20.0), 20.0);
        let cap = Align2::LEFT_CENTER.anchor_size(left_middle, size);
        self.fill(cap, PAPER);
        self.text(cap.center(), Align2::CENTER_CENTER, Type::Label, INK, name);
        cap
    }

    /// Each a key cap and what it does, from left to right.
    pub(crate) fn prompts(&self, mut at: Pos2, prompts: &[(&str, &str)]) {
        for (button, meaning) in prompts {
            let cap = self.key_cap(at, button);
            let said = self.outlined(
                cap.right_center() + vec2(7.0, 0.0),
                Align2::LEFT_CENTER,
                Type::Small,
                PAPER,
                meaning,
            );
            at.x = said.right() + 18.0;
        }
    }

    /// A heading and a paragraph on a panel as tall as they need, and `extra` more. Returns that room.
    pub(crate) fn card(
        &self,
        top_left: Pos2,
        width: f32,
        [title, text]: [&str; 2],
        extra: f32,
    ) -> Rect {
        let words = self.painter.layout(text.into(), Type::Body.font(), PAPER, width - 36.0);
        let card = Rect::from_min_size(top_left, vec2(width, 66.0 + words.size().y + extra));
        self.panel(card);
        self.fitted(
            top_left + vec2(18.0, 16.0),
            Align2::LEFT_TOP,
            width - 36.0,
            Type::Strong,
            ACCENT,
            title,
        );
        self.painter.galley(top_left + vec2(18.0, 48.0), words, PAPER);
        card.shrink(18.0).with_min_y(card.bottom() - 18.0 - extra)
    }

    pub(crate) fn dim(&self, opacity: f32) {
        self.painter.rect_filled(self.screen, 0.0, INK.gamma_multiply(opacity));
    }

    pub(crate) fn bar(&self, rect: Rect, share: f32, colour: Color32) {
        self.fill(rect.expand(1.0), Color32::from_black_alpha(150));
        if share > 0.0 {
            self.fill(rect.with_max_x(rect.left() + rect.width() * share.min(1.0)), colour);
        }
    }

    /// From and to a share of a turn, clockwise from the top.
    pub(crate) fn arc(
        &self,
        centre: Pos2,
        radius: f32,
        turns: [f32; 2],
        width: f32,
        colour: Color32,
    ) {
        let steps = ((turns[1] - turns[0]).abs() * 48.0).ceil().max(1.0);
        let point = |step: u32| {
            let turn = turns[0] + (turns[1] - turns[0]) * step as f32 / steps;
            centre + Vec2::angled((turn - 0.25) * TAU) * radius
        };
        self.line((0..=steps as u32).map(point).collect(), width, colour);
    }

    /// With a dark edge, as outlined text has.
    pub(crate) fn line(&self, points: Vec<Pos2>, width: f32, colour: Color32) {
        self.painter.line(
            points.clone(),
            Stroke::new(width + 2.0, Color32::from_black_alpha(colour.a() / 4 * 3)),
        );
        self.painter.line(points, Stroke::new(width, colour));
    }

    /// A regular polygon with one corner toward `tip`.
    pub(crate) fn polygon(&self, centre: Pos2, tip: Vec2, corners: u32, colour: Color32) {
        let corner = |corner: u32| {
            centre + Vec2::angled(tip.angle() + corner as f32 * TAU / corners as f32) * tip.length()
        };
        let edge = Stroke::new(1.0, Color32::from_black_alpha(170));
        self.painter.add(Shape::convex_polygon((0..corners).map(corner).collect(), colour, edge));
    }
}
