//! Icons, text and boxes.

use bevy_egui::egui::{
    self, Align2, Color32, FontFamily, FontId, Mesh, Painter, Pos2, Rect, Vec2,
    emath::Rot2,
    text::{LayoutJob, TextWrapping},
    vec2,
};
use hud::theme::INK;
use ui::{Colour, Icon};

use crate::icon_sheet::IconSheet;

pub(super) struct Pen<'a> {
    pub painter: Painter,
    pub screen: Rect,
    /// Both are added when a part is finished, so that textures do not alternate.
    pub icons: Mesh,
    pub texts: Vec<egui::Shape>,
    pub sheet: &'a IconSheet,
    pub heavy: &'a FontFamily,
}

pub(super) fn tint(Colour([red, green, blue, alpha]): Colour) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

pub(super) fn across(offset: bevy::math::Vec2) -> Vec2 {
    vec2(offset.x, offset.y)
}

impl Pen<'_> {
    pub(super) fn finish_part(&mut self) {
        let next = Mesh::with_texture(self.icons.texture_id);
        self.painter.add(std::mem::replace(&mut self.icons, next));
        self.painter.extend(self.texts.drain(..));
    }

    pub(super) fn icon(&mut self, at: Pos2, side: f32, icon: Icon, colour: Colour, has_halo: bool) {
        let (cell, size) = (self.sheet.cell(icon, has_halo), self.sheet.size.as_vec2());
        let [min, max] = [cell.min, cell.max].map(|corner| across(corner / size).to_pos2());
        let rect = Rect::from_center_size(at, Vec2::splat(side * IconSheet::GROWTH));
        self.icons.add_rect_with_uv(rect, Rect::from_min_max(min, max), tint(colour));
    }

    pub(super) fn turn_the_last_icon(&mut self, about: Pos2, radians: f32) {
        let turn = Rot2::from_angle(radians);
        for corner in self.icons.vertices.iter_mut().rev().take(4) {
            corner.pos = about + turn * (corner.pos - about);
        }
    }

    pub(super) fn galley(
        &self,
        text: impl ToString,
        font: FontId,
        width: f32,
    ) -> std::sync::Arc<egui::Galley> {
        let mut job = LayoutJob::simple_singleline(text.to_string(), font, Color32::PLACEHOLDER);
        job.wrap = TextWrapping::truncate_at_width(width);
        self.painter.layout_job(job)
    }

    pub(super) fn text(
        &mut self,
        at: Pos2,
        anchor: Align2,
        text: impl ToString,
        (size, width): (f32, f32),
        colour: Colour,
    ) {
        let galley = self.galley(text, FontId::proportional(size), width);
        self.texts.push(egui::Shape::galley(
            anchor.anchor_size(at, galley.size()).min,
            galley,
            tint(colour),
        ));
    }

    /// egui has no outlines, so text over the scene has one shadow.
    pub(super) fn label(&mut self, at: Pos2, anchor: Align2, text: impl ToString, colour: Colour) {
        let galley = self.galley(text, FontId::new(12.0, self.heavy.clone()), 130.0);
        let corner = anchor.anchor_size(at, galley.size()).min;
        if colour != INK {
            let shadow = Color32::from_black_alpha(colour.0[3]);
            self.texts.push(egui::Shape::galley(corner + Vec2::splat(1.0), galley.clone(), shadow));
        }
        self.texts.push(egui::Shape::galley(corner, galley, tint(colour)));
    }

    pub(super) fn fill(&self, rect: Rect, radius: f32, colour: Colour) {
        self.painter.rect_filled(rect, radius, tint(colour));
    }
}
