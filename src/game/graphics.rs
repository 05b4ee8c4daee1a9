//! What the two levels of graphics change.

use app::Graphics;
use bevy::{
    light::{CascadeShadowConfigBuilder, DirectionalLightShadowMap, ShadowFilteringMethod},
    prelude::*,
};

use crate::{Step, preferences::Preferences};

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

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Quality>().add_systems(Update, apply.before(Step::Load));
}

fn apply(
    mut commands: Commands,
    mut applied: Local<Option<Graphics>>,
    preferences: Res<Preferences>,
    (adapter, mut quality): (Res<Adapter>, ResMut<Quality>),
    camera: Single<Entity, With<Camera3d>>,
    sun: Single<Entity, With<DirectionalLight>>,
) {
    if applied.replace(preferences.graphics) == Some(preferences.graphics) {
        return;
    }
    let has_gpu = adapter.0.device_type != wgpu::DeviceType::Cpu;
    let is_high = match preferences.graphics {
        Graphics::Auto => has_gpu,
        level => level == Graphics::High,
    };
    quality.set_if_neq(Quality { is_high, is_anisotropic: has_gpu });
    info!("drawing on {}, at {} quality", adapter.0.name, if is_high { "high" } else { "low" });
    let (msaa, filter, size, num_cascades, first_cascade_far_bound, maximum_distance) = if is_high {
        (Msaa::Sample4, ShadowFilteringMethod::Gaussian, 2048, 4, 26.0, 420.0)
    } else {
        (Msaa::Off, ShadowFilteringMethod::Hardware2x2, 1024, 2, 32.0, 150.0)
    };
    let cascades = CascadeShadowConfigBuilder {
        num_cascades,
        first_cascade_far_bound,
        maximum_distance,
        ..default()
    };
    commands.entity(*camera).insert((msaa, filter));
    commands.entity(*sun).insert(cascades.build());
    commands.insert_resource(DirectionalLightShadowMap { size });
}
