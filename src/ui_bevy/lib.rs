//! Shows a retained [`ui::Ui`] in Bevy, over one camera's picture.
//!
//! Add [`RetainedUiPlugin`] for your model's type, insert a [`Retained`] with the UI that you have
//! built, and put [`ShowsRetainedUi`] on a camera. Then keep [`Retained::model`] up to date, between
//! the two [`RetainedUiSystems`] of `PostUpdate`.
//!
//! The ranges that have changed are written straight into buffers that persist on the GPU, while the
//! render world extracts. One instanced draw call after post-processing shows them all. An app has one
//! such UI.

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
    render::{ExtractSchedule, MainWorld, RenderApp},
};
use ui::{Limits, Ui};

use crate::buffers::Buffers;

/// The scale goes in steps, so that dragging a window's corner does not rasterise all text each frame.
const SCALE_STEPS: f32 = 8.0;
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
}

impl<M: Send + Sync + 'static> Retained<M> {
    /// With no model yet.
    pub fn new(ui: Ui<M>, least_size: Vec2) -> Self {
        let budget = Limits::default().budget;
        Self { ui, model: None, least_size, budget, settles: false, cpu_time: Duration::ZERO }
    }

    /// Of the latest frame, from the first binding to the last upload. Read it before
    /// [`RetainedUiSystems::Update`], as with the UI's own counts.
    pub fn cpu_time(&self) -> Duration {
        self.cpu_time
    }
}

/// Marks the camera that the UI is sized to and drawn over.
#[derive(Component, Debug, Clone, Copy, Default)]
pub struct ShowsRetainedUi;

/// In `PostUpdate`, and last of all where it is drawn.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum RetainedUiSystems {
    /// Gives the UI the camera's size.
    Fit,
    /// Runs bindings, layout and painting.
    Update,
    /// In the render world's `Core2d` and `Core3d`, to order other overlays against.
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
        let (fitting, updating) = (RetainedUiSystems::Fit, RetainedUiSystems::Update);
        app.configure_sets(PostUpdate, (CameraUpdateSystems, fitting, updating).chain())
            .add_systems(PostUpdate, (fit::<M>.in_set(fitting), update::<M>.in_set(updating)))
            .add_plugins(pass::plugin);
        if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
            render_app.add_systems(ExtractSchedule, upload::<M>);
        }
    }
}

/// Where the render world finds the camera.
#[derive(Resource, Default)]
struct Host(Option<Entity>);

fn fit<M: Send + Sync + 'static>(
    mut retained: If<ResMut<Retained<M>>>,
    cameras: Query<(Entity, &Camera), With<ShowsRetainedUi>>,
    mut host: ResMut<Host>,
) {
    let camera = cameras.iter().find(|(_, camera)| camera.is_active);
    host.0 = camera.map(|(entity, _)| entity);
    // Physical pixels, so a screen's own scale factor changes nothing.
    let size = camera.and_then(|(_, camera)| camera.physical_viewport_size()).unwrap_or_default();
    let scale = (size.as_vec2() / retained.least_size).min_element();
    retained.ui.resize(size, (scale * SCALE_STEPS).floor() / SCALE_STEPS);
}

fn update<M: Send + Sync + 'static>(retained: If<ResMut<Retained<M>>>, time: Res<Time<Real>>) {
    let (began, retained) = (Instant::now(), retained.0.into_inner());
    let budgets = (time.delta_secs() / BUDGETED_FRAME_S).clamp(1.0, MOST_BUDGETS);
    retained.ui.set_budget((retained.budget as f32 * budgets) as u32);
    match &retained.model {
        Some(model) if retained.settles => retained.ui.settle(model),
        Some(model) => retained.ui.update(model),
        None => {}
    }
    retained.cpu_time = began.elapsed();
}

fn upload<M: Send + Sync + 'static>(mut main: ResMut<MainWorld>, mut buffers: If<ResMut<Buffers>>) {
    let began = Instant::now();
    buffers.camera = main.resource::<Host>().0;
    let Some(mut retained) = main.get_resource_mut::<Retained<M>>() else {
        return buffers.instances = 0;
    };
    // They are made afresh if the render device is.
    if buffers.is_new() {
        retained.ui.forget_the_gpu();
    }
    buffers.instances = retained.ui.flush(&mut *buffers.0);
    retained.cpu_time += began.elapsed();
}
