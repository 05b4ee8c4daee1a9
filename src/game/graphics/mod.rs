//! What the three presets change, and the pace and resolution of the picture.

mod pacing;
mod upscaling;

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

/// Shadows reach further in steps of this much height, since each step makes them jump.
const SHADOW_STEP_M: f32 = 25.0;

#[derive(Resource)]
pub(crate) struct Adapter(pub wgpu::AdapterInfo);

impl Adapter {
    pub(crate) fn suits(&self) -> Preset {
        match self.0.device_type {
            wgpu::DeviceType::Cpu => Preset::Low,
            wgpu::DeviceType::DiscreteGpu => Preset::High,
            _ => Preset::Medium,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub(crate) enum Preset {
    #[default]
    Low,
    Medium,
    High,
}

impl Preset {
    pub(crate) fn name(self) -> &'static str {
        ["low", "medium", "high"][self as usize]
    }
}

/// The preset in force. It changes only when the picture is to.
#[derive(Resource, Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub(crate) struct Quality {
    pub preset: Preset,
    /// Nearly free on a GPU, and minutes a frame in software.
    pub is_anisotropic: bool,
}

impl Quality {
    /// Shadow maps, normal maps, undergrowth and antialiasing.
    pub(crate) fn is_fine(self) -> bool {
        self.preset != Preset::Low
    }

    /// How far each level of detail is kept, against what its model asks for.
    pub(crate) fn reach(self) -> f32 {
        [0.7, 1.2, 2.0][self.preset as usize]
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Quality>()
        .add_plugins((pacing::plugin, upscaling::plugin))
        .add_systems(Update, choose.before(Step::Load))
        .add_systems(Update, (fit_the_camera, cast_shadows).in_set(Step::Scene));
}

fn choose(
    mut chosen: Local<Option<Graphics>>,
    preferences: Res<Preferences>,
    (adapter, mut quality): (Res<Adapter>, ResMut<Quality>),
) {
    if chosen.replace(preferences.video.graphics) == *chosen {
        return;
    }
    let preset = match preferences.video.graphics {
        Graphics::Auto => adapter.suits(),
        Graphics::Low => Preset::Low,
        Graphics::Medium => Preset::Medium,
        Graphics::High => Preset::High,
    };
    quality.set_if_neq(Quality { preset, is_anisotropic: adapter.suits() != Preset::Low });
    info!("drawing on {}, at {} quality", adapter.0.name, preset.name());
}

fn fit_the_camera(mut commands: Commands, quality: Res<Quality>, eye: Single<(Entity, Ref<Eye>)>) {
    if quality.is_changed() || eye.1.is_added() {
        commands.entity(eye.0).insert(match quality.preset {
            Preset::Low => (Msaa::Off, ShadowFilteringMethod::Hardware2x2),
            Preset::Medium => (Msaa::Sample4, ShadowFilteringMethod::Hardware2x2),
            Preset::High => (Msaa::Sample4, ShadowFilteringMethod::Gaussian),
        });
    }
}

/// From high above, nothing is near, and shadows must reach the ground.
fn cast_shadows(
    mut commands: Commands,
    mut applied: Local<Option<(Preset, f32)>>,
    (quality, view, staged): (Res<Quality>, Res<View>, Res<Staged>),
    sun: Single<(Entity, &mut DirectionalLight)>,
) {
    let up_m = (view.altitude_m(&staged.arena.terrain) / SHADOW_STEP_M).round() * SHADOW_STEP_M;
    if applied.replace((quality.preset, up_m)) == *applied {
        return;
    }
    let (sun, mut light) = sun.into_inner();
    light.shadow_maps_enabled = quality.is_fine();
    let (num_cascades, first_m, last_m) =
        if quality.preset == Preset::High { (4, 26.0, 420.0) } else { (2, 36.0, 190.0) };
    let cascades = CascadeShadowConfigBuilder {
        num_cascades,
        minimum_distance: 0.1 + up_m * 0.5,
        first_cascade_far_bound: first_m + up_m * 1.6,
        maximum_distance: last_m + up_m * 3.0,
        ..default()
    };
    commands.entity(sun).insert(cascades.build());
    commands.insert_resource(DirectionalLightShadowMap {
        size: if quality.is_fine() { 2048 } else { 16 },
    });
}
