//! What the command line asks of `bench hud`, which needs the engine, and what it gets back.

use std::path::PathBuf;

#[derive(Debug, Clone)]
pub struct HudTrial {
    /// In each scenario.
    pub frames: usize,
    pub runs: usize,
    /// A folder for a picture of each contender in each scenario.
    pub pictures: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Contender {
    Ours,
    BevyUi,
    Egui,
    /// Ours, with all the parts that the others leave out.
    WholeHud,
}

impl Contender {
    pub const ALL: [Self; 4] = [Self::Ours, Self::BevyUi, Self::Egui, Self::WholeHud];

    pub fn id(self) -> &'static str {
        ["ours", "bevy_ui", "egui", "whole_hud"][self as usize]
    }
}

/// One contender's way through one scenario.
#[derive(Debug, Clone)]
pub struct HudRun {
    pub scenario: &'static str,
    pub contender: Contender,
    /// For each frame.
    pub micros: Vec<f32>,
}
