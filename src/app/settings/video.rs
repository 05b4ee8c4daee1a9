//! The settings of the window and its picture.

use std::ops::RangeInclusive;

#[derive(Debug, Clone, PartialEq)]
pub struct Video {
    pub graphics: Graphics,
    pub fullscreen: bool,
    /// In pixels, when it is not full screen.
    pub window_size: [u32; 2],
    /// The name of the screen that it was last on, or nothing.
    pub screen: String,
    /// The scene's share of the window's pixels, each way. The HUD and the menus have them all.
    pub resolution_scale: f32,
    pub vsync: bool,
    /// Frames a second. 0 is no cap.
    pub frame_cap: u32,
    /// From the top of the picture to the bottom.
    pub fov_deg: f32,
    pub hud_scale: f32,
    pub palette: Palette,
    pub camera_shake: bool,
}

impl Video {
    pub const LEAST_WINDOW: [u32; 2] = [640, 360];
    pub const LONGEST_SIDE: u32 = 8192;
    pub const RESOLUTION_SCALE: RangeInclusive<f32> = 0.25..=1.0;
    pub(super) const FRAME_CAP: RangeInclusive<u32> = 10..=1000;
    pub const FOV_DEG: RangeInclusive<f32> = 40.0..=90.0;
    pub const HUD_SCALE: RangeInclusive<f32> = 0.6..=1.2;
}

impl Default for Video {
    fn default() -> Self {
        Self {
            graphics: Graphics::Auto,
            fullscreen: false,
            window_size: [1280, 720],
            screen: String::new(),
            resolution_scale: 1.0,
            vsync: true,
            frame_cap: 0,
            fov_deg: replay::Shot::USUAL_FOV_DEG,
            hud_scale: 1.0,
            palette: Palette::Standard,
            camera_shake: true,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Graphics {
    /// Whichever preset suits the adapter.
    Auto,
    Low,
    Medium,
    High,
}

impl Graphics {
    pub const ALL: [Self; 4] = [Self::Auto, Self::Low, Self::Medium, Self::High];

    pub fn id(self) -> &'static str {
        ["auto", "low", "medium", "high"][self as usize]
    }
}

/// Named for the colours that the player cannot tell apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Palette {
    Standard,
    RedGreen,
    BlueYellow,
}

impl Palette {
    pub const ALL: [Self; 3] = [Self::Standard, Self::RedGreen, Self::BlueYellow];

    pub fn id(self) -> &'static str {
        ["standard", "red_green", "blue_yellow"][self as usize]
    }
}
