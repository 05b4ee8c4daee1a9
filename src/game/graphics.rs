//! What the two levels of graphics change.

use app::Graphics;
use bevy::{
    light::{CascadeShadowConfigBuilder, DirectionalLightShadowMap, ShadowFilteringMethod},
    prelude::*,
};

use crate::{
    Step,
    battle::Staged,
    camera::{Eye, View},
    preferences::Preferences,
};

#[derive(Resource)]
pub(crate) struct Adapter(pub wgpu::AdapterInfo);

/// The level in force. It changes only when the picture is to.
#[derive(Resource, Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub(crate) struct Quality {
    /// Normal maps, antialiasing and long shadows.
    pub is_high: bool,
    /// Nearly free on a GPU, and minutes a frame in software.
    pub is_anisotropic: bool,
}

impl Quality {
    /// How far each level of detail is kept, against what its model asks for.
    pub(crate) fn reach(self) -> f32 {
        if self.is_high { 1.5 } else { 0.7 }
    }
}

/// Shadows reach further in steps of this much height, since each step makes them jump.
const SHADOW_STEP_M: f32 = 25.0;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Quality>()
        .add_systems(Update, choose.before(Step::Load))
        .add_systems(Update, (fit_the_camera, cast_shadows).in_set(Step::Scene));
}

fn choose(
    mut chosen: Local<Option<Graphics>>,
    preferences: Res<Preferences>,
    (adapter, mut quality): (Res<Adapter>, ResMut<Quality>),
) {
    if chosen.replace(preferences.graphics) == Some(preferences.graphics) {
        return;
    }
    let has_gpu = adapter.0.device_type != wgpu::DeviceType::Cpu;
    let is_high = match preferences.graphics {
        Graphics::Auto => has_gpu,
        level => level == Graphics::High,
    };
    quality.set_if_neq(Quality { is_high, is_anisotropic: has_gpu });
    info!("drawing on {}, at {} quality", adapter.0.name, if is_high { "high" } else { "low" });
}

fn fit_the_camera(mut commands: Commands, quality: Res<Quality>, eye: Single<(Entity, Ref<Eye>)>) {
    if quality.is_changed() || eye.1.is_added() {
        commands.entity(eye.0).insert(match quality.is_high {
            true => (Msaa::Sample4, ShadowFilteringMethod::Gaussian),
            false => (Msaa::Off, ShadowFilteringMethod::Hardware2x2),
        });
    }
}

/// From high above, nothing is near, and shadows must reach the ground.
fn cast_shadows(
    mut commands: Commands,
    mut applied: Local<Option<(bool, f32)>>,
    (quality, view, staged): (Res<Quality>, Res<View>, Res<Staged>),
    sun: Single<Entity, With<DirectionalLight>>,
) {
    let up_m = (view.altitude_m(&staged.arena.terrain) / SHADOW_STEP_M).round() * SHADOW_STEP_M;
    if applied.replace((quality.is_high, up_m)) == *applied {
        return;
    }
    let (size, num_cascades, first_m, last_m) =
        if quality.is_high { (2048, 4, 26.0, 420.0) } else { (1024, 2, 32.0, 150.0) };
    let cascades = CascadeShadowConfigBuilder {
        num_cascades,
        minimum_distance: 0.1 + up_m * 0.5,
        first_cascade_far_bound: first_m + up_m * 1.6,
        maximum_distance: last_m + up_m * 3.0,
        ..default()
    };
    commands.entity(*sun).insert(cascades.build());
    commands.insert_resource(DirectionalLightShadowMap { size });
}
