//! The flags of `watch` and `export`. They are checked against the file before any window opens.

use std::{error::Error, path::PathBuf};

use app::{CameraMode, ExportChoices, Library, Opening, Video, Watch};
use clap::Args;
use replay::Transport;

use super::warn_of_gaps;
use crate::{arguments::one_of, time::parse_time_s};

#[derive(Debug, Args)]
pub(crate) struct WatchFlags {
    /// A replay, or its web address
    #[arg(value_name = "FILE|URL")]
    file: PathBuf,
    /// Where to start, as 90, 90.5 or 1:30
    #[arg(long, value_name = "TIME", value_parser = parse_time_s)]
    at: Option<f64>,
    /// Start paused
    #[arg(long)]
    paused: bool,
    /// The camera to start with
    #[arg(long, value_name = "MODE", ignore_case = true, value_parser = one_of(CameraMode::ALL, CameraMode::id))]
    camera: Option<CameraMode>,
    /// The tank to start with [default: the recorder's, or the best]
    #[arg(long, value_name = "NAME")]
    follow: Option<String>,
}

#[derive(Debug, Args)]
pub(crate) struct ExportFlags {
    /// A replay, or its web address
    #[arg(value_name = "FILE|URL")]
    file: PathBuf,
    /// An .mp4, .mkv, .mov, .webm or .gif, which needs ffmpeg; or DIR/ or a pattern such as
    /// kill-%04d.png, for PNG frames and a WAV
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// As 90, 90.5 or 1:30 [default: the start of the replay, or of the path]
    #[arg(long, value_name = "TIME", value_parser = parse_time_s)]
    from: Option<f64>,
    /// [default: the end of the replay, or of the path]
    #[arg(long, value_name = "TIME", value_parser = parse_time_s)]
    to: Option<f64>,
    /// In pixels
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = parse_size)]
    size: (u32, u32),
    /// Frames a second, up to 240 [default: 60, or 25 for a GIF]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(*Video::FPS.end())))]
    fps: Option<u32>,
    /// Free, with no path, is a still view from above [default: director, or chase with --follow]
    #[arg(long, value_name = "MODE", ignore_case = true, value_parser = one_of(CameraMode::ALL, CameraMode::id))]
    camera: Option<CameraMode>,
    /// The tank to film [default: each highlight's, the recorder's, or the best]
    #[arg(long, value_name = "NAME")]
    follow: Option<String>,
    /// Fly a camera path that was saved in `watch`
    #[arg(long, value_name = "NAME")]
    path: Option<String>,
    /// From 1/16 to 16; negative films it backwards
    #[arg(long, value_name = "X", default_value = "1", allow_hyphen_values = true, value_parser = parse_speed)]
    speed: f64,
    /// Leave the HUD out
    #[arg(long)]
    no_hud: bool,
    /// Film only the highlights
    #[arg(long)]
    highlights: bool,
}

impl WatchFlags {
    pub(crate) fn opening(mut self, library: &Library) -> Result<Opening, Box<dyn Error>> {
        self.file = library.replay_file(&self.file)?;
        let usual = Watch::open(&self.file)?;
        let about = usual.replay.about();
        warn_of_gaps(&self.file, about);
        let at_s = app::match_time_s(about, self.at.unwrap_or(0.0))?;
        let named = self.follow.map(|name| app::tank_named(about, &name)).transpose()?;
        let (follow, camera) =
            (named.or(usual.follow), self.camera.or(named.and(Some(CameraMode::Chase))));
        Ok(Opening::Watch(Box::new(Watch {
            at_s,
            is_paused: self.paused,
            camera,
            follow,
            ..usual
        })))
    }
}

impl ExportFlags {
    pub(crate) fn opening(mut self, library: &Library) -> Result<Opening, Box<dyn Error>> {
        self.file = library.replay_file(&self.file)?;
        let ((width, height), usual) = (self.size, Video::to(self.out));
        let choices = ExportChoices {
            video: Video { width, height, fps: self.fps.unwrap_or(usual.fps), ..usual },
            from_s: self.from,
            to_s: self.to,
            camera: self.camera,
            follow: self.follow,
            path: self.path,
            speed: self.speed,
            has_hud: !self.no_hud,
            only_highlights: self.highlights,
        };
        let export = choices.prepare(&self.file)?;
        warn_of_gaps(&self.file, export.replay.about());
        Ok(Opening::Export(Box::new(export)))
    }
}

pub(crate) fn parse_size(text: &str) -> Result<(u32, u32), String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| Video::SIDE_PX.contains(side));
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(wide, high)| side(wide).zip(side(high)));
    let (least, most) = Video::SIDE_PX.into_inner();
    sides.ok_or(format!("write a size as 1920x1080, with each side from {least} to {most}"))
}

fn parse_speed(text: &str) -> Result<f64, &'static str> {
    let text = text.trim().trim_end_matches(['x', 'X', '×']);
    let (over, under) = text.split_once('/').unwrap_or((text, "1"));
    let speed = over.parse::<f64>().and_then(|over| Ok(over / under.parse::<f64>()?));
    (speed.ok().filter(|speed| Transport::SPEEDS.contains(&speed.abs())))
        .ok_or("write a speed as 2, 0.25 or 1/4, from 1/16 to 16, and negative for reverse")
}
