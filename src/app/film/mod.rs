//! All of exporting a replay but drawing it.
//!
//! [`ExportChoices`] become an [`Export`], whose [`ExportPlan`] gives each frame of the video its
//! instant. The window draws that, a [`Soundtrack`] mixes it, and an [`Encoder`] turns both into a
//! [`Video`].

mod draft;
mod encoder;
mod export;
mod ffmpeg;
mod matroska;
mod plan;
mod soundtrack;
mod stills;
mod video;

use std::{io, path::PathBuf};

pub use encoder::Encoder;
pub use export::{Export, ExportChoices};
pub use plan::{ExportPlan, Exposure};
pub use soundtrack::Soundtrack;
pub use video::Video;

#[derive(Debug, thiserror::Error)]
pub enum FilmError {
    #[error("{0}")]
    Refused(String),
    #[error(
        "a video needs ffmpeg, and `{}` cannot be run: {source}. Install it with {remedy}, or name it \
         in HULLDOWN_FFMPEG. Without it, export to a folder, as in `--out frames/`, for PNG frames \
         and a WAV",
        .program.display()
    )]
    NoFfmpeg { program: PathBuf, source: io::Error, remedy: &'static str },
    #[error("ffmpeg could not make {}: {complaint}", .path.display())]
    Ffmpeg { path: PathBuf, complaint: String },
    #[error("cannot write to {}: {source}", .path.display())]
    Disk { path: PathBuf, source: io::Error },
    #[error("cannot start a thread for the export: {0}")]
    NoThread(io::Error),
    #[error("the export was cancelled")]
    Cancelled,
}

/// One frame of a video, and the sound that lasts as long.
struct Take {
    rgba: Vec<u8>,
    sound: Vec<[f32; 2]>,
}

/// Dropping one unfinished leaves nothing behind.
trait Sink: Send {
    fn write(&mut self, take: &Take) -> Result<(), FilmError>;

    /// Completes it, and then moves it to its destination if it is still wanted.
    fn finish(self: Box<Self>, is_wanted: &dyn Fn() -> bool) -> Result<(), FilmError>;
}
