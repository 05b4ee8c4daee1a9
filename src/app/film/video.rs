//! What an export is to become, and whether it can.

use std::{
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use super::{FilmError, ffmpeg, stills::Pattern};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Video {
    /// A video file, or for PNG frames and a WAV, a folder or a `.png` pattern.
    pub out: PathBuf,
    pub width: u32,
    pub height: u32,
    pub fps: u32,
    /// The program to run.
    pub ffmpeg: PathBuf,
}

pub(super) enum Target {
    /// With its extension, in small letters.
    File(&'static str),
    Stills(Pattern),
}

impl Video {
    pub const SIDE_PX: RangeInclusive<u32> = 16..=8192;
    pub const FPS: RangeInclusive<u32> = 1..=240;
    pub const EXTENSIONS: [&str; 5] = ["mp4", "mkv", "mov", "webm", "gif"];

    /// 1080p at 60 frames a second, or at 25 for a GIF.
    pub fn to(out: impl Into<PathBuf>) -> Self {
        let out: PathBuf = out.into();
        let is_gif = out.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gif"));
        let named = std::env::var_os("HULLDOWN_FFMPEG").filter(|program| !program.is_empty());
        let ffmpeg = named.map_or("ffmpeg".into(), PathBuf::from);
        Self { out, width: 1920, height: 1080, fps: if is_gif { 25 } else { 60 }, ffmpeg }
    }

    /// Runs it, so it takes a moment. The error says how to get it.
    pub(super) fn find_ffmpeg(&self) -> Result<(), FilmError> {
        ffmpeg::find(&self.ffmpeg)
    }

    pub(super) fn bytes_per_frame(&self) -> usize {
        self.width as usize * self.height as usize * 4
    }

    pub(super) fn target(&self) -> Result<Target, FilmError> {
        let refuse = |cause: String| Err(FilmError::Refused(cause));
        let Self { out, width, height, fps, .. } = self;
        if ![width, height].into_iter().all(|side| Self::SIDE_PX.contains(side)) {
            let (least, most) = Self::SIDE_PX.into_inner();
            return refuse(format!("each side of a video is from {least} to {most} pixels"));
        }
        if !Self::FPS.contains(fps) {
            let (least, most) = Self::FPS.into_inner();
            return refuse(format!("a video has from {least} to {most} frames a second"));
        }
        let has = |ending: &str| out.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending));
        if is_folder(out) {
            return Ok(Target::Stills(Pattern::in_folder(out)));
        }
        if has("png") {
            return Ok(Target::Stills(Pattern::like(out)));
        }
        match Self::EXTENSIONS.into_iter().find(|ending| has(ending)) {
            None => refuse(format!(
                "cannot tell what to make of {}; end it with .{} for a video, or with / or .png \
                 for PNG frames and a WAV",
                out.display(),
                Self::EXTENSIONS.join(", .")
            )),
            Some(ending) if ending != "gif" && (width % 2 == 1 || height % 2 == 1) => {
                let even = format!("{}x{}", width / 2 * 2, height / 2 * 2);
                refuse(format!("a video's sides must be even, so not {width}x{height}; try {even}"))
            }
            Some("gif") if *fps > ffmpeg::MOST_GIF_FPS => refuse(format!(
                "a GIF plays at most {} frames a second; choose fewer, such as --fps 25",
                ffmpeg::MOST_GIF_FPS
            )),
            Some(ending) => Ok(Target::File(ending)),
        }
    }
}

fn is_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}
