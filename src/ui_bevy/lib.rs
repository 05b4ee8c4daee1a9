//! Shows a retained [`ui::Ui`] in Bevy, over one camera's picture.
//!
//! `bevy_ui` makes an entity of each node, and extracts and batches them on every frame. Here the
//! whole UI is one resource, and its quads, their placements and the order to draw them in are
//! three buffers that persist on the GPU. Only the ranges that have changed are extracted and
//! written, so a frame in which nothing changed uploads nothing. One instanced draw call after
//! post-processing shows it all. The page of [`ui`] says how a change is kept small.
//!
//! # Driving it
//!
//! 1. Build a [`ui::Ui`] for a model of your own type, with its elements and bindings.
//! 2. After `DefaultPlugins`, add [`RetainedUiPlugin`] for that type, and insert a [`Retained`]
//!    with the UI.
//! 3. Put [`ShowsRetainedUi`] on a 2D or 3D camera.
//! 4. Keep [`Retained::model`] up to date, in `Update` or anywhere before
//!    [`RetainedUiSystems::Update`].
//!
//! The UI is laid out in points, and scaled so that it has at least [`Retained::least_size`] of
//! them in any window. Text is rasterised at the screen's own pixels.
//!
//! `./x example bound_ui` binds a few gauges to a model, and shows what each binding invalidates.
//!
//! # Limits
//!
//! An app has one such UI, over one camera. It takes no input, and its elements are not entities,
//! so menus are better left to another toolkit, which can run beside it. The vertex shader reads
//! storage buffers, which WebGL 2 lacks.
//!
//! It depends on Bevy 0.19's renderer, but not on `bevy_ui` or `bevy_text`, and on `ui`. It uses
//! nothing about tanks. `docs/hud.md` has the costs and the limits of the atlas.

#![warn(missing_docs)]

mod buffers;
mod pass;

use std::{
    marker::PhantomData,
    time::{Duration, Instant},
};

use bevy::{
    camera::CameraUpdateSystems,
    prelude::*,
    render::{ExtractSchedule, MainWorld, Render, RenderApp, RenderSystems},
};
use ui::{Limits, Ui};

use crate::buffers::Buffers;

/// The scale goes in steps, so that dragging a window's corner does not rasterise all text each frame.
const SCALE_STEPS: f32 = 16.0;
/// The budget is for a frame this long. A longer frame has more, up to a limit, so that a panel takes
/// about as long to fill on a slow machine.
const BUDGETED_FRAME_S: f32 = 1.0 / 60.0;
const MOST_BUDGETS: f32 = 32.0;

/// A UI, and the model that its bindings read.
#[derive(Resource)]
pub struct Retained<M: Send + Sync + 'static> {
    /// It is resized and updated for you.
    pub ui: Ui<M>,
    /// With none, the UI stays as it is.
    pub model: Option<M>,
    /// The UI is scaled so that it has at least this many points each way.
    pub least_size: Vec2,
    /// See [`Limits::budget`].
    pub budget: u32,
    /// Leaves nothing for a later frame, however long that takes: for loading screens and films.
    pub settles: bool,
    cpu_time: Duration,
    camera: Option<Entity>,
    fitted_to: (UVec2, Vec2),
}

impl<M: Send + Sync + 'static> Retained<M> {
    /// With no model yet.
    pub fn new(ui: Ui<M>, least_size: Vec2) -> Self {
        let budget = Limits::default().budget;
        Self {
            ui,
            model: None,
            least_size,
            budget,
            settles: false,
            cpu_time: Duration::ZERO,
            camera: None,
            fitted_to: default(),
        }
    }

    /// Sizes the UI to a viewport, as each update does. It is for a model that must know the UI's size
    /// before that. These are physical pixels, so a screen's own scale factor changes nothing.
    pub fn fit(&mut self, size: UVec2) {
        if std::mem::replace(&mut self.fitted_to, (size, self.least_size)) != self.fitted_to {
            let scale = scale_for(size, self.least_size);
            self.ui.resize(size, scale);
        }
    }

    /// Of the latest frame, from the first binding to the last upload. Read it before
    /// [`RetainedUiSystems::Update`], as with the UI's own counts.
    pub fn cpu_time(&self) -> Duration {
        self.cpu_time
    }
}

/// Pixels to the point in a viewport of this size, for whatever must line up with a UI.
pub fn scale_for(size: UVec2, least_size: Vec2) -> f32 {
    ((size.as_vec2() / least_size).min_element() * SCALE_STEPS + 0.001).floor() / SCALE_STEPS
}

/// Marks the camera that the UI is sized to and drawn over.
#[derive(Component, Debug, Clone, Copy, Default)]
pub struct ShowsRetainedUi;

/// To order other systems against.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum RetainedUiSystems {
    /// In `PostUpdate`, after the cameras: bindings, layout and painting.
    Update,
    /// In the render world's `Core2d` and `Core3d`.
    Draw,
}

/// For a [`Retained<M>`].
pub struct RetainedUiPlugin<M>(PhantomData<fn() -> M>);

impl<M> Default for RetainedUiPlugin<M> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<M: Send + Sync + 'static> Plugin for RetainedUiPlugin<M> {
    fn build(&self, app: &mut App) {
        let update = update::<M>.in_set(RetainedUiSystems::Update).after(CameraUpdateSystems);
        app.add_systems(PostUpdate, update).add_plugins(pass::plugin);
        if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
            let write =
                buffers::write_what_was_extracted.in_set(RenderSystems::PrepareResourcesFlush);
            render_app.add_systems(ExtractSchedule, extract::<M>).add_systems(Render, write);
        }
    }
}

fn update<M: Send + Sync + 'static>(
    retained: If<ResMut<Retained<M>>>,
    cameras: Query<(Entity, &Camera), With<ShowsRetainedUi>>,
    time: Res<Time<Real>>,
) {
    let (began, retained) = (Instant::now(), retained.0.into_inner());
    let camera = cameras.iter().find(|(_, camera)| camera.is_active);
    retained.camera = camera.map(|(entity, _)| entity);
    retained
        .fit(camera.and_then(|(_, camera)| camera.physical_viewport_size()).unwrap_or_default());
    let budgets = (time.delta_secs() / BUDGETED_FRAME_S).clamp(1.0, MOST_BUDGETS);
    retained.ui.set_budget((retained.budget as f32 * budgets) as u32);
    match &retained.model {
        Some(model) if retained.settles => retained.ui.settle(model),
        Some(model) => retained.ui.update(model),
        None => {}
    }
    retained.cpu_time = began.elapsed();
}

fn extract<M: Send + Sync + 'static>(
    mut main: ResMut<MainWorld>,
    mut buffers: If<ResMut<Buffers>>,
) {
    let began = Instant::now();
    let Some(mut retained) = main.get_resource_mut::<Retained<M>>() else {
        return buffers.instances = 0;
    };
    buffers.camera = retained.camera;
    // They are made afresh if the render device is.
    if buffers.is_new() {
        retained.ui.forget_the_gpu();
    }
    buffers.instances = retained.ui.flush(&mut *buffers.0);
    retained.cpu_time += began.elapsed() + buffers.write_time;
}
