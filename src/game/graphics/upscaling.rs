//! The resolution scale. The scene is drawn into a corner of the picture, and stretched over all of it
//! before the HUD goes on top.

use bevy::{
    camera::MainPassResolutionOverride,
    core_pipeline::fullscreen_material::{
        FullscreenMaterial, FullscreenMaterialPipelineId, FullscreenMaterialPlugin,
    },
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        camera::ExtractedCamera,
        extract_component::ExtractComponent,
        render_resource::{PipelineCache, ShaderType},
    },
    shader::ShaderRef,
};

use crate::{camera::OnWindow, preferences::Preferences, scene::shader_path};

#[derive(Component, ExtractComponent, ShaderType, Debug, Clone, Copy, PartialEq, Default)]
struct Stretch {
    /// The corner's width and height in pixels. The rest is padding.
    corner: Vec4,
}

impl FullscreenMaterial for Stretch {
    fn fragment_shader() -> ShaderRef {
        shader_path("stretch.wgsl")
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(FullscreenMaterialPlugin::<Stretch>::default())
        .add_systems(PostUpdate, follow_the_setting.after(bevy::camera::CameraUpdateSystems));
    let shrink = shrink_the_scene.in_set(RenderSystems::PrepareViews);
    app.sub_app_mut(RenderApp).add_systems(Render, shrink);
}

fn follow_the_setting(
    mut commands: Commands,
    preferences: Res<Preferences>,
    camera: Single<(Entity, &Camera, Option<&Stretch>), With<OnWindow>>,
) {
    let ((entity, camera, stretch), scale) = (*camera, preferences.video.resolution_scale);
    let size = camera.physical_viewport_size().filter(|_| scale < 1.0);
    let wanted = size.map(|size| Stretch { corner: (size.as_vec2() * scale).ceil().xyxy() });
    match wanted {
        _ if wanted.as_ref() == stretch => {}
        Some(wanted) => _ = commands.entity(entity).insert(wanted),
        None => _ = commands.entity(entity).remove::<Stretch>(),
    }
}

type Stretched<'a> = (Entity, Option<&'a Stretch>, Option<&'a FullscreenMaterialPipelineId>);

/// Only once there is a shader to stretch it again.
fn shrink_the_scene(
    mut commands: Commands,
    views: Query<Stretched, With<ExtractedCamera>>,
    pipelines: Res<PipelineCache>,
) {
    for (view, stretch, pipeline) in &views {
        let is_ready = pipeline.is_some_and(|id| pipelines.get_render_pipeline(id.0).is_some());
        match stretch.filter(|_| is_ready) {
            Some(it) => {
                commands.entity(view).insert(MainPassResolutionOverride(it.corner.xy().as_uvec2()))
            }
            None => commands.entity(view).remove::<MainPassResolutionOverride>(),
        };
    }
}
