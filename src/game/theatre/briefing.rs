//! A map's briefing, behind the map chooser: a short replay with a camera path, fetched when it is
//! first wanted. A still of the map stands in until it has come.

use std::sync::Arc;

use app::Catalogue;
use bevy::{
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
};
use content::baked::{Blob, Briefing as Script};
use replay::{CameraPath, Notes, Replay};
use sim::{Arena, Frame};
use stream::{Availability, Streamer, Want};

use super::angles::Scene;
use crate::{
    Screen, Step,
    art::Art,
    battle::{Battle, Kind, Shown, Staged, TakeFrame, Viewpoint},
    camera,
};

const WANTS: &str = "briefing";
/// It is small, and the whole picture waits for it.
const PRIORITY: f32 = 1e30;
/// The menus are on the left, so the subject goes to the right.
const ASIDE_RAD: f32 = 0.17;

/// What is said under the picture.
#[derive(Resource, Default)]
pub(crate) struct Caption(pub Option<String>);

struct Showing {
    arena: Arc<Arena>,
    still: Arc<Frame>,
    reel: Reel,
}

enum Reel {
    Finding(Task<Option<(String, Script)>>),
    /// By the id of its asset, with its parts once they have been asked for.
    Awaited(String, Script, Option<[Blob; 2]>),
    Opening(Task<Option<Film>>),
    Playing(Box<Film>),
    /// The map has none, and the battle behind the menus shows.
    None,
}

struct Film {
    script: Script,
    replay: Replay,
    path: CameraPath,
    played_s: f64,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Caption>().add_systems(Update, show.in_set(Step::Frame).after(TakeFrame));
}

fn show(
    mut showing: Local<Option<Showing>>,
    (screen, battle, staged): (Res<State<Screen>>, Res<Battle>, Res<Staged>),
    (art, time): (Res<Art>, Res<Time<Real>>),
    (mut shown, mut viewpoint, mut caption): (ResMut<Shown>, ResMut<Viewpoint>, ResMut<Caption>),
) {
    let is_choosing =
        matches!(**screen, Screen::Setup | Screen::Lobby) && battle.kind == Kind::Backdrop;
    if showing.take_if(|it| !is_choosing || it.arena.text != staged.arena.text).is_some() {
        art.streamer().want(WANTS, Vec::new());
    }
    caption.0 = None;
    let (true, Ok(catalogue)) = (is_choosing, art.catalogue()) else { return };
    let showing = showing.get_or_insert_with(|| {
        let (arena, catalogue) = (staged.arena.clone(), catalogue.clone());
        let reel = Reel::Finding(IoTaskPool::get().spawn(async move {
            let id = format!("briefings/{}", catalogue.map_name(&arena)?);
            catalogue.briefing(&id).map(|script| (id, script))
        }));
        Showing { arena: staged.arena.clone(), still: shown.0.clone(), reel }
    });
    showing.advance(&catalogue, &art);
    match &mut showing.reel {
        Reel::None => {}
        Reel::Playing(film) => {
            film.played_s += time.delta_secs_f64().min(super::LONGEST_FRAME_S);
            let length_s = f64::from(film.script.duration_s);
            let (round, into_s) = (film.played_s / length_s, film.played_s % length_s);
            let time_s = film.replay.about().span_s.start() + into_s;
            let Some(keyframe) = film.path.sample(time_s) else { return };
            let frame = Frame { cut: !(round as u32), ..film.replay.frame(time_s, None) };
            let scene = Scene::new(frame, keyframe.shot, default());
            let mut view = scene.view(&staged);
            view.transform.rotate_y(ASIDE_RAD);
            viewpoint.view = Some(view);
            shown.0 = Arc::new(scene.frame);
            caption.0 = film.script.caption_at(into_s as f32).map(String::from);
        }
        reel => {
            (shown.0, viewpoint.view) = (showing.still.clone(), Some(camera::toured(&staged, 0.0)));
            if let Reel::Awaited(_, _, blobs) = reel {
                let is_lost = |blob| art.streamer().availability(blob) == Availability::Unavailable;
                let is_coming =
                    blobs.map_or(art.large_to_come() > 0, |it| !it.into_iter().any(is_lost));
                caption.0 = is_coming.then(|| "The briefing is on its way".into());
            }
        }
    }
}

impl Showing {
    fn advance(&mut self, catalogue: &Catalogue, art: &Art) {
        let streamer = art.streamer();
        self.reel = match &mut self.reel {
            Reel::Finding(task) => match check_ready(task) {
                Some(Some((id, script))) => {
                    art.prefer(std::slice::from_ref(&id));
                    Reel::Awaited(id, script, None)
                }
                Some(None) => Reel::None,
                None => return,
            },
            Reel::Awaited(id, _, blobs @ None) => return *blobs = ask_for(id, catalogue, streamer),
            Reel::Awaited(_, script, Some(blobs)) if blobs.iter().all(|&it| streamer.has(it)) => {
                let (script, blobs) = (script.clone(), *blobs);
                let (streamer, arena) = (streamer.clone(), self.arena.clone());
                let open = async move { Film::open(script, blobs, &streamer, &arena) };
                Reel::Opening(IoTaskPool::get().spawn(open))
            }
            Reel::Opening(task) => match check_ready(task) {
                Some(Some(film)) => {
                    debug!("briefing={}", self.arena.map.name);
                    Reel::Playing(Box::new(film))
                }
                Some(None) => Reel::None,
                None => return,
            },
            _ => return,
        };
    }
}

/// `None` while it is not baked.
fn ask_for(id: &str, catalogue: &Catalogue, streamer: &Streamer) -> Option<[Blob; 2]> {
    let parts = catalogue.large_parts(id)?;
    let named = |name: &str| parts.iter().find(|part| part.name == name).map(|part| part.blob);
    let blobs = [named(Script::MOVIE)?, named(Script::PATH)?];
    let want = |blob| Want {
        blob,
        priority: PRIORITY,
        is_prefetch: false,
        label: id.into(),
        distance_m: None,
    };
    streamer.want(WANTS, blobs.map(want).into());
    Some(blobs)
}

impl Film {
    fn open(script: Script, blobs: [Blob; 2], streamer: &Streamer, arena: &Arena) -> Option<Self> {
        let replay = Replay::from_bytes("the briefing", streamer.read(blobs[0])?).ok()?;
        let notes = Notes::from_bytes(&streamer.read(blobs[1])?, *replay.about().span_s.start());
        let path = notes.ok()?.paths.pop()?;
        // Its frames name props by their place in the map.
        (replay.stage().arena.text == arena.text).then_some(Self {
            script,
            replay,
            path,
            played_s: 0.0,
        })
    }
}
