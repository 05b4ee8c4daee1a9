//! Texture streaming in this game: the player's limits, what a match borrows and lends, the panel and
//! the lab. `stream_bevy` does the streaming itself.

mod lab;
mod panel;
mod sharing;

use app::Saying;
use bevy::{
    prelude::*,
    render::settings::{WgpuFeatures, WgpuSettings},
};
use stream_bevy::{StreamedTextures, StreamingSystems, TextureStreamingPlugin};

pub(crate) use lab::Lab;
pub(crate) use panel::megabytes;

use crate::{
    Library,
    art::{Art, Expected},
    graphics::Quality,
    input::{Action, Actions},
    menus::Bulletins,
    preferences::Preferences,
};

/// Briefer than other faults: play goes on, and the player can seldom mend it.
const NOTICE_S: f32 = 8.0;

/// What is shown of streaming.
#[derive(Resource, Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) struct Insight {
    pub has_panel: bool,
    /// Surfaces are tinted by the mips that they lack.
    pub is_tinted: bool,
}

/// `HULLDOWN_NO_BC` has any GPU draw as one without block-compressed formats does.
pub(crate) fn gpu_settings() -> WgpuSettings {
    let has_no_bc = std::env::var_os("HULLDOWN_NO_BC").is_some_and(|it| !it.is_empty());
    let disabled_features = has_no_bc.then_some(WgpuFeatures::TEXTURE_COMPRESSION_BC);
    WgpuSettings { disabled_features, ..default() }
}

pub(crate) fn plugin(app: &mut App) {
    let streamer = app.world().resource::<Art>().streamer().clone();
    let budget_bytes = app.world().resource::<Preferences>().downloads.gpu_bytes();
    app.init_resource::<Insight>()
        .add_plugins(TextureStreamingPlugin { streamer, budget_bytes })
        .add_plugins((lab::plugin, panel::plugin, sharing::plugin))
        .add_systems(Update, (apply_the_limits, expect_normals, switch, pass_notices_on))
        .add_systems(PostUpdate, log.after(StreamingSystems::Plan));
}

fn apply_the_limits(
    mut applied: Local<Option<app::Downloads>>,
    (preferences, library, art): (Res<Preferences>, Res<Library>, Res<Art>),
    mut textures: ResMut<StreamedTextures>,
) {
    let downloads = &preferences.downloads;
    if applied.as_ref() == Some(downloads) {
        return;
    }
    *applied = Some(downloads.clone());
    textures.set_budget(downloads.gpu_bytes());
    art.streamer().set_limits(downloads.limits());
    // A lower limit evicts at once.
    let (cache, limit_bytes) = (art.streamer().cache().clone(), library.cache_bytes(downloads));
    bevy::tasks::IoTaskPool::get().spawn(async move { cache.set_limit(limit_bytes) }).detach();
}

fn expect_normals(quality: Res<Quality>, mut expected: ResMut<Expected>) {
    if expected.has_normals != quality.is_fine() {
        expected.has_normals = quality.is_fine();
    }
}

fn switch(actions: Res<Actions>, mut insight: ResMut<Insight>) {
    insight.has_panel ^= actions.began(Action::StreamingPanel);
    insight.is_tinted ^= actions.began(Action::MipTint);
}

fn pass_notices_on(
    textures: Res<StreamedTextures>,
    (mut bulletins, time): (ResMut<Bulletins>, Res<Time<Real>>),
) {
    for notice in textures.streamer().take_notices() {
        bulletins.post_for(&notice.clone(), Saying::Fault(notice), &time, NOTICE_S);
    }
}

/// Whenever the picture's sharpness changes; and at `trace`, each frame's cost, for `bench stream`.
fn log(mut last: Local<[usize; 5]>, textures: Res<StreamedTextures>) {
    let figures = textures.figures();
    let stream::Sharpness { seen, blurred, worst_mips, sharpening, unlisted } = figures.sharpness;
    let state = [seen.min(1), blurred, worst_mips, sharpening, unlisted];
    if std::mem::replace(&mut *last, state) != state {
        debug!(
            "textures={seen} blurred={blurred} worst_mips={worst_mips} sharpening={sharpening} \
             unlisted={unlisted} is_sharp={} downloaded_bytes={}",
            seen > 0 && blurred + unlisted == 0,
            textures.streamer().status().downloaded_bytes,
        );
    }
    trace!(
        "streaming_us={} gpu_bytes={} uploaded_bytes={} resizes={} frames_lacking={}",
        figures.cpu_time.as_micros(),
        figures.gpu_bytes,
        figures.uploaded_bytes,
        figures.resizes,
        figures.frames_lacking,
    );
}
