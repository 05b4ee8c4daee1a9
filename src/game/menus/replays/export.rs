//! Choosing what to export, and watching it being made.

use app::{CameraMode, Export, ExportChoices, Video};
use bevy::{
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
};
use bevy_egui::{
    EguiTextureHandle,
    egui::{Align2, Color32, Pos2, Rect, pos2, vec2},
};
use replay::{CameraPath, Keyframe};

use crate::{
    Library, Overlay,
    kit::{ACCENT, MUTED, PAPER, Type},
    menus::{Notice, rows::Menu},
    theatre::{Angle, Filming, Theatre, unused_path},
};

const HEIGHTS: [u32; 5] = [360, 720, 1080, 1440, 2160];
/// Each a name and an extension.
const FORMATS: [(&str, &str); 3] = [("MP4", "mp4"), ("GIF", "gif"), ("PNG frames", "")];
const FROM_HERE_S: f64 = 10.0;
const GIF_FPS: u32 = 25;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Part {
    FromHere,
    Loop,
    Path,
    Highlights,
    All,
}

#[derive(Resource)]
pub(super) struct Draft {
    /// `None` until it is picked: the loop, the path or the highlights, if one is playing.
    part: Option<Part>,
    height: u32,
    fps: u32,
    format: (&'static str, &'static str),
    has_hud: bool,
    preparing: Option<Task<Result<Export, app::Error>>>,
}

impl Default for Draft {
    fn default() -> Self {
        Self {
            part: None,
            height: 1080,
            fps: 60,
            format: FORMATS[0],
            has_hud: true,
            preparing: None,
        }
    }
}

impl Draft {
    /// With the camera, the tank and the speed that it is being watched with.
    fn prepare(
        &self,
        part: Part,
        theatre: &Theatre,
        library: &Library,
    ) -> Task<Result<Export, app::Error>> {
        let (transport, file, folder) =
            (&theatre.transport, theatre.file.clone(), library.data_dir.videos_folder());
        let (now_s, start_s) = (transport.time_s(), *transport.span_s().start());
        let next_s =
            (now_s + FROM_HERE_S * transport.speed()).clamp(start_s, *transport.span_s().end());
        let span_s = match part {
            Part::FromHere => Some(now_s.min(next_s)..=now_s.max(next_s)),
            Part::Loop => transport.loop_s(),
            Part::Path => theatre.notebook.span_s(),
            Part::Highlights | Part::All => None,
        };
        let angle = if part == Part::Path { Angle::Path } else { theatre.angle };
        let path =
            theatre.notebook.path().filter(|_| angle == Angle::Path).map(|path| path.name.clone());
        let follow = theatre.follow.filter(|_| angle.follows_a_tank() && part != Part::Highlights);
        let fps = if self.format.1 == "gif" { GIF_FPS } else { self.fps };
        let video =
            Video { width: self.height * 16 / 9, height: self.height, fps, ..Video::to("") };
        let mut choices = ExportChoices {
            from_s: span_s.as_ref().map(|span_s| span_s.start() - start_s),
            to_s: span_s.map(|span_s| span_s.end() - start_s),
            camera: Some(angle.for_export()),
            follow: follow.map(|tank| format!("#{}", tank.0)),
            path,
            // The speed that its keyframes were placed at is in a path already.
            speed: if angle == theatre.angle { transport.speed() } else { 1.0 },
            has_hud: self.has_hud,
            only_highlights: part == Part::Highlights,
            ..ExportChoices::new(video)
        };
        let (extension, shot) = (self.format.1, theatre.shot);
        IoTaskPool::get().spawn(async move {
            choices.video.out = unused_path(&folder, &file, "", extension);
            if extension.is_empty() {
                choices.video.out.push("");
            }
            let mut export = choices.prepare(&file)?;
            if export.camera == CameraMode::Free && choices.path.is_none() {
                export.path.insert(CameraPath::new("")).set(Keyframe {
                    time_s: now_s,
                    shot,
                    speed: 1.0,
                });
            }
            Ok(export)
        })
    }
}

pub(super) fn choose(
    mut menu: Menu,
    mut draft: ResMut<Draft>,
    (theatre, library): (Res<Theatre>, Res<Library>),
    (mut notice, mut overlay): (ResMut<Notice>, ResMut<NextState<Overlay>>),
    mut commands: Commands,
) -> Result {
    let pen = menu.pen()?;
    pen.dim(0.45);
    let top_left = pen.screen.center() - vec2(280.0, 200.0);
    pen.text(top_left - vec2(0.0, 44.0), Align2::LEFT_BOTTOM, Type::Banner, PAPER, "Export");

    let has_a_path = theatre.notebook.span_s().is_some_and(|span_s| span_s.start() < span_s.end());
    let offers = [
        (Part::Loop, theatre.transport.loop_s().is_some(), true),
        (Part::Path, has_a_path, theatre.angle == Angle::Path),
        (Part::Highlights, !theatre.highlights.is_empty(), theatre.transport.is_skipping()),
        (Part::FromHere, true, true),
        (Part::All, true, false),
    ];
    let parts = Vec::from_iter(offers.iter().filter(|it| it.1).map(|it| it.0));
    let usual = offers.iter().find(|it| it.1 && it.2).map_or(Part::All, |it| it.0);
    let part = draft.part.filter(|part| parts.contains(part)).unwrap_or(usual);

    let about = match (part, theatre.angle) {
        (Part::Path, _) | (_, Angle::Path) => "Along the path, at its own speeds.".into(),
        (_, angle) => format!(
            "With the {} camera, at the speed that you are watching at.",
            angle.for_export().id()
        ),
    };
    pen.outlined(top_left - vec2(0.0, 14.0), Align2::LEFT_BOTTOM, Type::Body, PAPER, about);

    let goes_back = menu.goes_back();
    let mut rows = menu.rows("export", 5, top_left, 560.0)?;
    let name =
        |&part: &Part| ["Next 10 s", "Loop", "Path", "Highlights", "All"][part as usize].into();
    draft.part = rows.choice("Part", &part, &parts, name).or(draft.part);
    rows.pick("Format", &mut draft.format, &FORMATS, |format| format.0);
    draft.height = rows
        .choice("Size", &draft.height, &HEIGHTS, |it| format!("{} × {it}", it * 16 / 9))
        .unwrap_or(draft.height);
    if draft.format.1 == "gif" {
        rows.note(&format!("A GIF has {GIF_FPS} frames a second, and no sound"), MUTED);
    } else {
        draft.fps =
            rows.choice("Frame rate", &draft.fps, &[30, 60], u32::to_string).unwrap_or(draft.fps);
    }
    rows.switch("HUD", &mut draft.has_hud);
    rows.gap();
    if rows.button("Export") && draft.preparing.is_none() {
        notice.clear();
        draft.preparing = Some(draft.prepare(part, &theatre, &library));
    }
    if let Some(last) = &theatre.last_export
        && rows.button("Show the last export in its folder")
    {
        app::show_in_folder(last).unwrap_or_else(|cause| notice.show(cause));
    }
    if rows.button("Back") || goes_back {
        notice.clear();
        overlay.set(Overlay::Pause);
        return Ok(());
    }
    if let Some(result) = draft.preparing.as_mut().and_then(check_ready) {
        draft.preparing = None;
        match result {
            Ok(export) => commands.insert_resource(Filming::new(export)),
            Err(error) => notice.show(error),
        }
    }
    Ok(())
}

/// What was being prepared must not start over the next replay.
pub(super) fn close(mut draft: ResMut<Draft>) {
    (draft.part, draft.preparing) = (None, None);
}

pub(super) fn show_progress(mut menu: Menu, mut filming: ResMut<Filming>) -> Result {
    let pen = menu.pen()?;
    pen.dim(1.0);
    let (video, middle) = (&filming.export.video, pen.screen.center());
    let size = vec2(video.width as f32, video.height as f32);
    let preview = Rect::from_center_size(
        middle - vec2(0.0, 110.0),
        size * (vec2(720.0, 405.0) / size).min_elem(),
    );
    if let Some(target) = &filming.target {
        let texture = menu.texture(EguiTextureHandle::Weak(target.id()));
        pen.painter.image(
            texture,
            preview,
            Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
            Color32::WHITE,
        );
    }
    let (all, progress) = (filming.export.plan.exposures.len(), filming.progress());
    let state = match progress {
        None => "Waiting for the textures to be sharp".into(),
        Some((done, _)) if done == all => "Finishing the file".into(),
        Some((done, None)) => format!("Frame {done} of {all}"),
        Some((done, Some(left))) => {
            format!("Frame {done} of {all}, with about {} to go", app::clock(left.as_secs_f32()))
        }
    };
    let share = progress.map_or(0.0, |(done, _)| done as f32 / all as f32);
    pen.bar(Rect::from_center_size(middle + vec2(0.0, 125.0), vec2(720.0, 10.0)), share, ACCENT);
    pen.text(middle + vec2(0.0, 156.0), Align2::CENTER_CENTER, Type::Strong, PAPER, state);
    pen.fitted(
        middle + vec2(0.0, 184.0),
        Align2::CENTER_CENTER,
        1100.0,
        Type::Body,
        MUTED,
        &video.out.to_string_lossy(),
    );
    let goes_back = menu.goes_back();
    let mut rows = menu.rows("exporting", 0, middle + vec2(-110.0, 216.0), 220.0)?;
    filming.is_cancelled |= rows.button("Cancel") || goes_back;
    Ok(())
}
