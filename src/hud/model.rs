//! What the HUD is bound to.

use std::sync::Arc;

use content::Class;
use glam::{Mat3A, Quat, Vec2, Vec3, Vec3A, Vec3Swizzles};
use sim::{Frame, Side, Stage, TankView, Team};
use ui::{Colour, Picture};

use crate::theme;

/// A frame of the match, and how it is being looked at.
#[derive(Debug, Clone)]
pub struct Model {
    pub frame: Arc<Frame>,
    pub stage: Stage,
    /// The terrain from above, with north up.
    pub map: Option<Picture>,
    pub lens: Lens,
    /// In points.
    pub screen: Vec2,
    pub player: Player,
}

/// The camera.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Lens {
    pub eye: Vec3,
    pub rotation: Quat,
    /// Half the picture's height, at one metre.
    pub half_height: f32,
    pub is_sniping: bool,
    /// What is in the middle of the picture.
    pub aim: Vec3,
}

/// What the person at the screen is doing, which is no part of the match.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Player {
    pub presence: Presence,
    pub wants_scoreboard: bool,
    pub is_typing: bool,
    /// The frame's viewer is someone else's tank.
    pub is_spectating: bool,
    /// The view is not down the viewer's gun, or not theirs to aim.
    pub hides_sights: bool,
    /// Nothing that they press changes the match.
    pub hides_keys: bool,
    pub keys: KeyNames,
    /// A tool has the right of the screen.
    pub hides_the_right: bool,
    pub next_class: Option<Class>,
}

/// Of the buttons that the HUD mentions, on the device in the player's hands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct KeyNames {
    pub fire: &'static str,
    pub ability: &'static str,
    pub classes: [&'static str; 3],
}

impl Default for KeyNames {
    fn default() -> Self {
        Self { fire: "Left click", ability: "Space", classes: ["1", "2", "3"] }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Presence {
    #[default]
    Shown,
    /// Only the score and the clock.
    Outline,
    /// That, and the wait to respawn, over a scene that is not the frame's.
    Killcam,
    /// Built and bound, but clear: behind a loading screen.
    Preparing,
    Hidden,
}

impl Model {
    pub(crate) fn viewer(&self) -> Option<&TankView> {
        self.frame.viewer()
    }

    pub(crate) fn living_viewer(&self) -> Option<&TankView> {
        self.viewer().filter(|tank| tank.is_alive())
    }

    /// Whose markers are round. With no viewer, that is blue.
    pub(crate) fn own_side(&self) -> Side {
        self.viewer().map_or(Side::Team(Team::Blue), |tank| tank.side)
    }

    pub(crate) fn colour(&self, side: Side) -> Colour {
        theme::ink(theme::side_colour(side, &self.frame))
    }

    /// Where distances are measured from.
    pub(crate) fn standpoint(&self) -> Vec3 {
        self.viewer().map_or(self.lens.eye, |tank| tank.pose.position)
    }

    /// Over the ground.
    pub(crate) fn facing(&self) -> Vec2 {
        (self.lens.rotation * Vec3::NEG_Z).xz().normalize_or(Vec2::NEG_Y)
    }

    pub(crate) fn projector(&self) -> Projector {
        Projector {
            to_camera: Mat3A::from_quat(self.lens.rotation.inverse()),
            eye: self.lens.eye.into(),
            points_per_radian: self.screen.y / 2.0 / self.lens.half_height,
            reach: self.screen / 2.0 + 40.0,
        }
    }
}

pub(crate) struct Projector {
    to_camera: Mat3A,
    eye: Vec3A,
    pub points_per_radian: f32,
    reach: Vec2,
}

impl Projector {
    /// Points from the middle of the screen, and metres ahead. Behind the camera, only the direction
    /// is right.
    pub(crate) fn offset(&self, point: Vec3) -> (Vec2, f32) {
        let local = self.to_camera * (Vec3A::from(point) - self.eye);
        (Vec2::new(local.x, -local.y) * (self.points_per_radian / (-local.z).max(0.01)), -local.z)
    }

    /// The same, if it is on the screen or nearly so.
    pub(crate) fn on_screen(&self, point: Vec3) -> Option<(Vec2, f32)> {
        Some(self.offset(point))
            .filter(|(at, ahead_m)| *ahead_m > 0.0 && at.abs().cmplt(self.reach).all())
    }
}
