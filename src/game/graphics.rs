//! What the two levels of graphics change.

use app::Graphics;
use bevy::{
    light::{CascadeShadowConfigBuilder, DirectionalLightShadowMap, ShadowFilteringMethod},
    prelude::*,
};

use crate::preferences::Preferences;

#[derive(Resource)]
pub(crate) struct Adapter(pub wgpu::AdapterInfo);

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, apply);
}

fn apply(
    mut commands: Commands,
    mut applied: Local<Option<Graphics>>,
    preferences: Res<Preferences>,
    adapter: Res<Adapter>,
    camera: Single<Entity, With<Camera3d>>,
    sun: Single<Entity, With<DirectionalLight>>,
) {
    if applied.replace(preferences.graphics) == Some(preferences.graphics) {
        return;
    }
    let is_high = match preferences.graphics {
        Graphics::Auto => adapter.0.device_type != wgpu::DeviceType::Cpu,
        level => level == Graphics::High,
    };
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
