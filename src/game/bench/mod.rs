//! `bench frame`: the real game plays replays to an image, beside a bare Bevy scene.

mod meters;
mod reference;

use std::{
    f32::consts::PI,
    path::Path,
    thread,
    time::{Duration, Instant},
};

use app::{CameraMode, FrameRun, FrameRuns, FrameTrial, Graphics, Settings, Watch};
use bevy::{
    prelude::*,
    render::view::screenshot::{Screenshot, save_to_disk},
    time::TimeUpdateStrategy,
};
use stream_bevy::StreamedTextures;

use self::meters::Meters;
use crate::{
    Screen, Step,
    art::Art,
    battle::{Shown, Staged, Viewpoint},
    camera::View,
    graphics::{Adapter, Preset},
    loading::{ShadersAreCompiling, Wanted},
    offscreen::{self, Offscreen, draw_a_frame},
    preferences::Preferences,
    theatre::Theatre,
};

/// The stretch of each replay that is played.
const FROM_S: f64 = 30.0;
const LENGTH_S: f64 = 20.0;
/// Drawn in software, and otherwise.
const FRAMES: [u32; 2] = [24, 1200];
/// The first picture is given this many frames at most to sharpen.
const MOST_SETTLING: usize = 8;
const PICTURES: u32 = 4;
const PATIENCE: Duration = Duration::from_secs(300);
/// The camera goes half round the middle point, about as high as a player's.
const PATH_RADIUS_M: f32 = 58.0;
const PATH_HEIGHT_M: f32 = 7.0;

/// `advance` is called after each run.
pub fn bench_frame(
    library: &app::Library,
    trial: &FrameTrial,
    advance: &dyn Fn(),
) -> Result<FrameRuns, String> {
    let size = UVec2::from(trial.size);
    let mut game = offscreen::game(library.clone(), Settings::default(), default(), size)?;
    let mut reference = reference::build(size);
    let meters = Meters::fit(&mut game, &mut reference, trial.skips_draws);
    game.add_systems(Update, fly.after(Step::Frame).before(Step::Camera));
    // A bake would share the cores.
    let art = game.world().resource::<Art>();
    art.wait_for_catalogue();
    while art.large_to_come() > 0 {
        thread::sleep(Duration::from_millis(100));
    }

    let adapter = game.world().resource::<Adapter>();
    let is_quick = trial.skips_draws || adapter.suits() != Preset::Low;
    let frames = trial.frames.unwrap_or(FRAMES[usize::from(is_quick)]);
    let adapter = adapter.0.name.clone();
    let reference_ms = reference::measure(&mut reference, frames);
    drop(reference);
    let mut runs = vec![Vec::new(); trial.replays.len()];
    for &preset in &trial.presets {
        for (replay, runs) in trial.replays.iter().zip(&mut runs) {
            load(&mut game, replay, preset)?;
            let name = replay.file_stem().unwrap_or_default().to_string_lossy();
            let pictures =
                trial.pictures.as_ref().map(|it| it.join(format!("{name}-{}", preset.id())));
            runs.push(play(&mut game, &meters, frames, pictures.as_deref()));
            advance();
        }
    }
    Ok(FrameRuns { adapter, reference_ms, runs })
}

/// Through the game's own loading screen.
fn load(game: &mut App, replay: &Path, preset: Graphics) -> Result<(), String> {
    let watch = Watch::open(replay).map_err(|error| error.to_string())?;
    let watch = Watch { at_s: FROM_S, is_paused: true, camera: Some(CameraMode::Chase), ..watch };
    let world = game.world_mut();
    world.resource_mut::<Preferences>().video.graphics = preset;
    world.insert_resource(TimeUpdateStrategy::Automatic);
    world.insert_resource(Wanted::Replay(Box::new(watch)));
    world.resource_mut::<NextState<Screen>>().set(Screen::Loading);
    let began = Instant::now();
    draw_a_frame(game);
    while *game.world().resource::<State<Screen>>() == Screen::Loading {
        if game.should_exit().is_some() || began.elapsed() > PATIENCE {
            return Err("the game could not draw; `hulldown play` logs why".into());
        }
        draw_a_frame(game);
    }
    let mut theatre =
        game.world_mut().get_resource_mut::<Theatre>().ok_or("a replay did not load")?;
    // A battle has no player's bar.
    theatre.is_posing = true;
    for _ in 0..MOST_SETTLING {
        draw_a_frame(game);
        let is_sharp =
            game.world().resource::<StreamedTextures>().figures().sharpness.sharpening == 0;
        if is_sharp && !game.world().resource::<ShadersAreCompiling>().is_so() {
            break;
        }
    }
    Ok(())
}

fn play(game: &mut App, meters: &Meters, frames: u32, pictures: Option<&Path>) -> FrameRun {
    let step = Duration::from_secs_f64(LENGTH_S / f64::from(frames));
    game.insert_resource(TimeUpdateStrategy::ManualDuration(step));
    game.world_mut().resource_mut::<Theatre>().transport.play();
    let (mut run, pipelines) = (FrameRun::default(), meters::pipelines(game));
    meters.read(&mut FrameRun::default());
    for frame in 0..frames {
        if let Some(stem) = pictures.filter(|_| frame % (frames / PICTURES) == 0) {
            let (target, file) =
                (game.world().resource::<Offscreen>().0.clone(), format!("{frame}.png"));
            game.world_mut()
                .spawn(Screenshot::image(target))
                .observe(save_to_disk(stem.with_extension(file)));
        }
        run.frame_ms.push(time_a_frame(game));
        meters.read(&mut run);
    }
    FrameRun {
        late_pipelines: meters::pipelines(game) - pipelines,
        texture_bytes: game.world().resource::<StreamedTextures>().figures().gpu_bytes,
        resident_bytes: meters::resident_bytes(),
        ..run
    }
}

fn time_a_frame(app: &mut App) -> f32 {
    let began = Instant::now();
    draw_a_frame(app);
    began.elapsed().as_secs_f32() * 1000.0
}

fn fly(shown: If<Res<Shown>>, staged: If<Res<Staged>>, mut viewpoint: ResMut<Viewpoint>) {
    let (terrain, middle) = (&staged.arena.terrain, staged.arena.sites.points[1]);
    let turn = ((shown.time_s - FROM_S) / LENGTH_S) as f32 * PI;
    let eye = terrain.ground(middle + Vec2::from_angle(turn + 0.3) * PATH_RADIUS_M)
        + Vec3::Y * PATH_HEIGHT_M;
    let aim = middle.extend(eye.y - PATH_HEIGHT_M).xzy();
    let transform = Transform::from_translation(eye).looking_at(aim, Vec3::Y);
    (viewpoint.view, viewpoint.hides_sights) = (Some(View { transform, aim, ..default() }), false);
}
