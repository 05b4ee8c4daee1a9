//! The battle as the overlay draws on it.

use bevy::prelude::Vec3;
use bevy_egui::egui::{self, Color32, Pos2};
use sim::{Frame, Side, Stage, TankView};

use crate::{
    camera::View,
    kit::{Pen, ink, side_colour},
};

pub(super) struct Sight<'a> {
    pub pen: Pen,
    pub frame: &'a Frame,
    pub stage: &'a Stage,
    pub view: &'a View,
    pub me: &'a TankView,
}

impl Sight<'_> {
    /// From the middle of the screen. For a point behind the camera, only the direction is right.
    pub(super) fn offset(&self, point: Vec3) -> egui::Vec2 {
        let local = self.view.local(point);
        egui::vec2(local.x, -local.y) * self.points_per_radian() / local.z.max(0.01)
    }

    pub(super) fn project(&self, point: Vec3) -> Option<Pos2> {
        let at = self.pen.screen.center() + self.offset(point);
        (self.view.local(point).z > 0.0 && self.pen.screen.expand(40.0).contains(at)).then_some(at)
    }

    fn points_per_radian(&self) -> f32 {
        self.pen.screen.height() / 2.0 / self.view.half_height
    }

    fn colour(&self, side: Side) -> Color32 {
        ink(side_colour(side, self.frame))
    }

    /// Friends are round and enemies pointed, for those who cannot tell the colours apart.
    pub(super) fn badge(&self, at: Pos2, radius: f32, side: Side) {
        let (corners, radius) = if side == self.me.side { (12, radius * 0.8) } else { (4, radius) };
        self.pen.polygon(at, egui::vec2(0.0, radius), corners, self.colour(side));
    }
}
