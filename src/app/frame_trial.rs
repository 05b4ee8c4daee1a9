//! What the command line asks of `bench frame`, which needs the engine, and what it gets back.

use std::path::PathBuf;

use crate::Graphics;

#[derive(Debug, Clone)]
pub struct FrameTrial {
    pub size: [u32; 2],
    /// In each run. `None` is as many as suit the adapter.
    pub frames: Option<u32>,
    pub presets: Vec<Graphics>,
    /// Each preset plays each of these.
    pub replays: Vec<PathBuf>,
    /// A folder for some pictures of each run.
    pub pictures: Option<PathBuf>,
    /// The scenes' draw calls are prepared and counted, but not made.
    pub skips_draws: bool,
}

#[derive(Debug, Clone)]
pub struct FrameRuns {
    pub adapter: String,
    /// Each frame of a bare scene.
    pub reference_ms: Vec<f32>,
    /// For each replay, each preset's.
    pub runs: Vec<Vec<FrameRun>>,
}

#[derive(Debug, Clone, Default)]
pub struct FrameRun {
    /// From the start of each frame until the GPU has finished it.
    pub frame_ms: Vec<f32>,
    /// For each set of the game's own systems, its time in each frame.
    pub set_ms: Vec<(&'static str, Vec<f32>)>,
    /// The same for all the engine's.
    pub engine_ms: Vec<f32>,
    pub draw_calls: Vec<f32>,
    /// How many were first asked for after loading.
    pub late_pipelines: usize,
    pub texture_bytes: u64,
    /// Known only on Linux.
    pub resident_bytes: Option<u64>,
}
