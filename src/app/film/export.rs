//! From what a user asks of an export to all that the window needs in order to draw it.

use std::path::{Path, PathBuf};

use glam::Vec3;
use replay::{CameraPath, Highlight, Keyframe, Notes, Replay, Shot, Transport};
use sim::{Arena, TankId};

use super::{Encoder, ExportPlan, Video};
use crate::{CameraMode, Error, match_span_s, tank_named, watch::usual_tank};

/// What a user picks, in the menu or with flags.
#[derive(Debug, Clone, PartialEq)]
pub struct ExportChoices {
    pub video: Video,
    /// From the replay's start. By default its ends, or those of the path.
    pub from_s: Option<f64>,
    pub to_s: Option<f64>,
    /// By default the director; or free with a path, or chase with a tank to follow.
    pub camera: Option<CameraMode>,
    /// A tank's name.
    pub follow: Option<String>,
    /// The name of a camera path in the replay's notes.
    pub path: Option<String>,
    /// Negative for reverse.
    pub speed: f64,
    pub has_hud: bool,
    pub only_highlights: bool,
}

/// An export that has been checked, and for which nothing has been written yet.
pub struct Export {
    pub file: PathBuf,
    pub replay: Replay,
    pub video: Video,
    pub plan: ExportPlan,
    pub camera: CameraMode,
    /// There is one just when the camera is free.
    pub path: Option<CameraPath>,
    pub has_hud: bool,
    /// Empty unless only they are filmed.
    pub highlights: Vec<Highlight>,
    follow: Option<TankId>,
}

impl ExportChoices {
    /// All of the replay, as the director sees it.
    pub fn new(video: Video) -> Self {
        Self {
            video,
            from_s: None,
            to_s: None,
            camera: None,
            follow: None,
            path: None,
            speed: 1.0,
            has_hud: true,
            only_highlights: false,
        }
    }

    /// It opens the file and tries ffmpeg, so it takes a moment.
    pub fn prepare(&self, file: &Path) -> Result<Export, Error> {
        let refuse = |cause: &str| Err(Error::Replay(cause.into()));
        let replay = Replay::open(file)?;
        let about = replay.about();
        if !Transport::SPEEDS.contains(&self.speed.abs()) {
            return refuse("a speed is from 1/16 to 16, and negative for reverse");
        }
        let same_file = [file, &self.video.out].map(|path| path.canonicalize().ok());
        if same_file[0] == same_file[1] {
            return refuse("the video would take the place of the replay; give it another name");
        }
        let follow = self.follow.as_ref().map(|name| tank_named(about, name)).transpose()?;
        let camera = self.camera.unwrap_or(match (&self.path, follow) {
            (Some(_), _) => CameraMode::Free,
            (None, Some(_)) => CameraMode::Chase,
            (None, None) => CameraMode::Director,
        });
        let path = match (&self.path, camera) {
            (Some(name), CameraMode::Free) => Some(path_named(name, file, *about.span_s.start())?),
            (Some(_), _) => return refuse("a path is its own camera; leave --camera out"),
            (None, CameraMode::Free) => Some(overview(&replay.stage().arena)),
            (None, CameraMode::Director) if follow.is_some() => {
                return refuse("the director chooses whom to follow; use --camera chase");
            }
            (None, _) => None,
        };

        let start_s = *about.span_s.start();
        let path_s = path.as_ref().and_then(CameraPath::span_s).filter(|it| it.start() < it.end());
        let path_s = path_s.filter(|_| self.from_s.is_none() && self.to_s.is_none());
        let span_s = match path_s {
            Some(path_s) => {
                let end_s = path_s.end().min(*about.span_s.end());
                match_span_s(about, Some(path_s.start() - start_s), Some(end_s - start_s))?
            }
            None => match_span_s(about, self.from_s, self.to_s)?,
        };
        let (spans_s, highlights) = if self.only_highlights {
            let highlights = replay::highlights(&replay);
            (replay::reel(highlights.iter().map(|it| it.span_s.clone()), &span_s), highlights)
        } else {
            (vec![span_s], Vec::new())
        };
        if spans_s.is_empty() {
            return refuse("there is no highlight to film there; leave --highlights out");
        }
        Encoder::check(&self.video)?;
        let plan = ExportPlan::new(&spans_s, self.video.fps, self.speed, path.as_ref())?;
        let (file, video, has_hud) = (file.to_owned(), self.video.clone(), self.has_hud);
        Ok(Export { file, replay, video, plan, camera, path, has_hud, highlights, follow })
    }
}

impl Export {
    /// Its replay, paused where it begins.
    pub fn watch(&self) -> crate::Watch {
        let (file, replay, at_s) =
            (self.file.clone(), self.replay.clone(), self.plan.exposures[0].time_s);
        crate::Watch {
            file,
            replay,
            at_s,
            is_paused: true,
            camera: Some(self.camera),
            follow: self.follow_at(at_s),
        }
    }

    /// The one under way, or the last before a short gap.
    fn highlight_at(&self, time_s: f64) -> Option<&Highlight> {
        self.highlights.iter().rfind(|highlight| *highlight.span_s.start() <= time_s)
    }

    /// The tank that was named, or else the highlight's, the recorder's or the best. A free camera
    /// has only one that was named, and the director its own subject.
    pub fn follow_at(&self, time_s: f64) -> Option<TankId> {
        let usual =
            || self.highlight_at(time_s).and_then(|it| it.tank).or(usual_tank(self.replay.about()));
        match self.camera {
            CameraMode::Free | CameraMode::Director => self.follow,
            CameraMode::Chase | CameraMode::Sniper | CameraMode::Player => {
                self.follow.or_else(usual)
            }
        }
    }
}

fn path_named(name: &str, file: &Path, start_s: f64) -> Result<CameraPath, Error> {
    let notes = Notes::of(file, start_s)?;
    let names = Vec::from_iter(notes.paths.iter().map(|path| format!("`{}`", path.name)));
    Err(Error::Replay(match notes.path(name) {
        Some(path) if !path.keyframes().is_empty() => return Ok(path.clone()),
        Some(_) => format!("the camera path `{name}` has no keyframes; add some in `watch`"),
        None if names.is_empty() => format!(
            "this replay has no camera paths; make one in `watch`, which saves it in {}",
            Notes::file_beside(file).display()
        ),
        None => format!("there is no camera path `{name}`; choose one of {}", names.join(", ")),
    }))
}

/// With nobody to fly it, a free camera hangs over the south of the map.
fn overview(arena: &Arena) -> CameraPath {
    let (half_m, middle) =
        (arena.terrain.lattice.half_m(), arena.terrain.ground(Default::default()));
    let eye = middle + Vec3::new(0.0, 0.6, 0.75) * half_m;
    let mut path = CameraPath::new("overview");
    path.set(Keyframe {
        time_s: 0.0,
        shot: Shot::looking_at(eye, middle, Shot::USUAL_FOV_DEG),
        speed: 1.0,
    });
    path
}
