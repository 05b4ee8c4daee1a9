//! Draws an export, one fixed step of the replay to each frame however long that takes.
//!
//! The scene's camera draws to an image of the video's size, and the window shows the progress. Each
//! picture is read back a frame or two later, and meets its sound on the way to the encoder.

use std::{
    collections::{BTreeMap, VecDeque},
    path::PathBuf,
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use app::{Encoder, Export, FilmError, Saying, Soundtrack};
use audio::Ears;
use bevy::{
    prelude::*,
    render::{
        render_resource::TextureFormat,
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
};
use stream_bevy::{StreamedTextures, StreamingSystems};

use super::{Projector, Theatre};
use crate::{
    Screen, Step,
    art::{Art, Store},
    battle::{Shown, TakeFrame, Viewpoint},
    camera::{self, View},
    loading::ShadersAreCompiling,
    menus::Bulletins,
};

/// Frames that are drawn and not kept: at the start until all has been quiet for this many, and after
/// a cut while new levels of detail come in.
const REHEARSALS: (u32, u32) = (6, 1);
const MOST_IN_FLIGHT: usize = 4;

/// How an export that the command line asked for ended. The game closes when it is set.
#[derive(Resource, Clone, Default)]
pub(crate) struct Verdict(Arc<OnceLock<Result<PathBuf, String>>>);

impl Verdict {
    /// Once the window has closed.
    pub(crate) fn announce(self) -> Result<(), String> {
        let out = self.0.get().cloned().unwrap_or_else(|| Err(FilmError::Cancelled.to_string()))?;
        info!("exported to {}", out.display());
        Ok(())
    }
}

/// Inserting it starts an export, once its replay is on screen. Removing it cancels.
#[derive(Resource)]
pub(crate) struct Filming {
    pub export: Export,
    pub target: Option<Handle<Image>>,
    pub is_cancelled: bool,
    projector: Projector,
    rehearsals: u32,
    coat_changes: u32,
    /// This frame shows the next exposure, and is to be kept if its textures are sharp.
    is_posed: bool,
    has_warned: bool,
    rolling: Option<Rolling>,
}

struct Rolling {
    encoder: Encoder,
    soundtrack: Soundtrack,
    began: Instant,
    /// How many frames have been drawn, and the sound of the last few, whose pictures are awaited.
    drawn: usize,
    sounds: VecDeque<Vec<[f32; 2]>>,
    pictures: BTreeMap<usize, Vec<u8>>,
}

impl Filming {
    pub(crate) fn new(export: Export) -> Self {
        let projector = Projector::new(export.replay.clone());
        let rehearsals = REHEARSALS.0;
        Self {
            export,
            target: None,
            is_cancelled: false,
            projector,
            rehearsals,
            coat_changes: 0,
            is_posed: false,
            has_warned: false,
            rolling: None,
        }
    }

    /// Frames written, and about how long the rest will take. `None` while it waits for textures.
    pub(crate) fn progress(&self) -> Option<(usize, Option<Duration>)> {
        let rolling = self.rolling.as_ref()?;
        let (done, all) = (rolling.encoder.written(), self.export.plan.exposures.len());
        let left = |pace: Duration| pace * (all - done) as u32;
        Some((done, rolling.began.elapsed().checked_div(done as u32).map(left)))
    }

    /// Says whether all is written.
    fn feed_the_encoder(&mut self) -> Result<bool, FilmError> {
        if self.is_cancelled {
            return Err(FilmError::Cancelled);
        }
        let Some(rolling) = &mut self.rolling else { return Ok(false) };
        let all = self.export.plan.exposures.len();
        while rolling.encoder.has_room()
            && let next = rolling.drawn - rolling.sounds.len()
            && let Some(picture) = rolling.pictures.remove(&next)
        {
            rolling.encoder.push(picture, rolling.sounds.pop_front().unwrap_or_default())?;
            if (next + 1) * 10 / all > next * 10 / all {
                info!("exported {} of {all} frames", next + 1);
            }
        }
        let finished = self.rolling.take_if(|rolling| rolling.encoder.is_finished());
        finished.map_or(Ok(false), |rolling| rolling.encoder.finish().map(|()| true))
    }
}

pub(super) fn plugin(app: &mut App) {
    let is_filming = || resource_exists::<Filming>.and_then(in_state(Screen::Replay));
    let posing = (set_up, pose.pipe(conclude)).chain().run_if(is_filming());
    let exposing = expose.pipe(conclude).run_if(is_filming());
    app.add_systems(Update, posing.in_set(Step::Frame).after(TakeFrame))
        .add_systems(PostUpdate, exposing.after(StreamingSystems::Plan));
}

fn set_up(mut filming: ResMut<Filming>, mut images: ResMut<Assets<Image>>, mut commands: Commands) {
    if filming.target.is_none() {
        let (video, format) = (&filming.export.video, TextureFormat::Rgba8UnormSrgb);
        let target = images.add(Image::new_target_texture(video.width, video.height, format, None));
        commands.run_system_cached_with(camera::draw_to, Some(target.clone()));
        let frames = filming.export.plan.exposures.len();
        info!("exporting {frames} frames of {}x{}", video.width, video.height);
        filming.target = Some(target);
    }
}

/// Says whether all is written.
fn pose(
    filming: ResMut<Filming>,
    (store, compiling): (Res<Store>, Res<ShadersAreCompiling>),
    (mut shown, mut viewpoint): (ResMut<Shown>, ResMut<Viewpoint>),
) -> Result<bool, FilmError> {
    let filming = filming.into_inner();
    if filming.feed_the_encoder()? {
        return Ok(true);
    }
    let Filming { export, projector, rolling, rehearsals, .. } = filming;
    let (exposures, index) = (&export.plan.exposures, rolling.as_ref().map_or(0, |it| it.drawn));
    let exposure = exposures[index.min(exposures.len() - 1)];
    let given =
        export.path.as_ref().and_then(|path| path.sample(exposure.time_s)).map(|it| it.shot);
    let mut scene = projector.project(
        exposure.time_s,
        export.camera.into(),
        export.follow_at(exposure.time_s),
        given,
    );
    scene.frame.cut = scene.frame.cut.wrapping_add(exposure.cuts);
    let (stage, is_a_cut) = (projector.replay.stage(), scene.frame.cut != shown.cut);
    let view = scene.view(stage);
    *viewpoint = Viewpoint {
        view: Some(view),
        hides_hud: !export.has_hud,
        is_silent: true,
        is_filmed: true,
        ..scene.viewpoint
    };
    shown.0 = Arc::new(scene.frame);

    let has_new_art =
        std::mem::replace(&mut filming.coat_changes, store.coat_changes) != store.coat_changes;
    if rolling.is_none() && has_new_art {
        *rehearsals = REHEARSALS.0;
    } else if is_a_cut || compiling.is_so() {
        *rehearsals = REHEARSALS.1.max(*rehearsals);
    }
    (filming.is_posed, *rehearsals) = (*rehearsals == 0, rehearsals.saturating_sub(1));
    Ok(false)
}

/// Keeps the frame, unless it would be sharper for waiting: then it is posed again.
fn expose(
    filming: ResMut<Filming>,
    (store, art, textures): (Res<Store>, Res<Art>, Res<StreamedTextures>),
    (shown, view): (Res<Shown>, Res<View>),
    mut commands: Commands,
) -> Result<bool, FilmError> {
    let (filming, sharpness) = (filming.into_inner(), textures.figures().sharpness);
    let awaits_the_bake = sharpness.unlisted > 0 && art.large_to_come() > 0;
    if !std::mem::take(&mut filming.is_posed) || sharpness.sharpening > 0 || awaits_the_bake {
        return Ok(false);
    }
    if sharpness.blurred + sharpness.unlisted > 0
        && !std::mem::replace(&mut filming.has_warned, true)
    {
        warn!(
            "some textures stay blurred: their parts cannot be had, or do not fit the GPU budget"
        );
    }
    let Filming { export, projector, rolling, .. } = filming;
    let (exposures, stage) = (&export.plan.exposures, projector.replay.stage());
    let rolling = match rolling {
        Some(rolling) => rolling,
        None => rolling.insert(Rolling {
            encoder: Encoder::start(&export.video, exposures.len())?,
            soundtrack: Soundtrack::new(export.video.fps, &store.sounds),
            began: Instant::now(),
            drawn: 0,
            sounds: VecDeque::new(),
            pictures: BTreeMap::new(),
        }),
    };
    let index = rolling.drawn;
    let has_room = index < exposures.len() && rolling.sounds.len() < MOST_IN_FLIGHT;
    if let Some(target) = filming.target.clone().filter(|_| has_room) {
        let ears = Ears { position: view.transform.translation, rotation: view.transform.rotation };
        rolling.sounds.push_back(rolling.soundtrack.mix(&shown, stage, ears));
        rolling.drawn += 1;
        let screenshot = Screenshot::image(target.clone());
        commands.spawn(screenshot).observe(
            move |mut taken: On<ScreenshotCaptured>, mut filming: If<ResMut<Filming>>| {
                // It may be of an export that has been cancelled.
                let is_ours = filming.target.as_ref() == Some(&target);
                if let Some(rolling) = filming.rolling.as_mut().filter(|_| is_ours) {
                    rolling
                        .pictures
                        .insert(index, taken.event_mut().image.data.take().unwrap_or_default());
                }
            },
        );
    }
    Ok(false)
}

fn conclude(
    In(result): In<Result<bool, FilmError>>,
    (filming, verdict): (Res<Filming>, Option<Res<Verdict>>),
    (mut theatre, mut bulletins, time): (ResMut<Theatre>, ResMut<Bulletins>, Res<Time<Real>>),
    (mut commands, mut exit): (Commands, MessageWriter<AppExit>),
) {
    let out = &filming.export.video.out;
    match (result, verdict) {
        (Ok(false), _) => return,
        (result, Some(verdict)) => {
            let _ = verdict.0.set(result.map(|_| out.clone()).map_err(|error| error.to_string()));
            exit.write(AppExit::Success);
        }
        (Ok(true), None) => {
            bulletins.post("export", Saying::News(format!("exported to {}", out.display())), &time);
            theatre.last_export = Some(out.clone());
        }
        (Err(FilmError::Cancelled), None) => theatre.say("The export was cancelled".into(), &time),
        (Err(error), None) => bulletins.post("export", Saying::Fault(error.to_string()), &time),
    }
    commands.remove_resource::<Filming>();
    commands.run_system_cached_with(camera::draw_to, None);
}
