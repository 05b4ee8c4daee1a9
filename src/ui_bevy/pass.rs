//! The one draw call.

use bevy::{
    core_pipeline::{Core2d, Core2dSystems, Core3d, Core3dSystems, upscaling::upscaling},
    mesh::VertexBufferLayout,
    platform::collections::HashMap,
    prelude::*,
    render::{
        RenderApp, RenderStartup,
        camera::ExtractedCamera,
        render_resource::{
            BindGroupLayoutDescriptor, BindGroupLayoutEntries, BlendState, CachedRenderPipelineId,
            ColorTargetState, ColorWrites, FragmentState, PipelineCache, PrimitiveState,
            PrimitiveTopology, RenderPassDescriptor, RenderPipelineDescriptor, SamplerBindingType,
            ShaderStages, TextureFormat, TextureSampleType, VertexFormat, VertexState,
            VertexStepMode,
            binding_types::{sampler, storage_buffer_read_only_sized, texture_2d},
        },
        renderer::{RenderContext, RenderDevice, RenderQueue, ViewQuery},
        sync_world::MainEntity,
        view::ViewTarget,
    },
};

use crate::{RetainedUiSystems, buffers::Buffers};

#[derive(Resource)]
struct Pipelines {
    shader: Handle<Shader>,
    layout: BindGroupLayoutDescriptor,
    by_format: HashMap<TextureFormat, CachedRenderPipelineId>,
}

pub(crate) fn plugin(app: &mut App) {
    let Some(mut shaders) = app.world_mut().get_resource_mut::<Assets<Shader>>() else { return };
    let shader = shaders.add(Shader::from_wgsl(include_str!("quads.wgsl"), "ui_bevy/quads.wgsl"));
    let Some(render_app) = app.get_sub_app_mut(RenderApp) else { return };
    let start = move |mut commands: Commands,
                      device: Res<RenderDevice>,
                      queue: Res<RenderQueue>| {
        let table = storage_buffer_read_only_sized(false, None).visibility(ShaderStages::VERTEX);
        let atlas = texture_2d(TextureSampleType::Float { filterable: true });
        let entries = (table, table, atlas, sampler(SamplerBindingType::Filtering));
        let entries = BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, entries);
        let layout = BindGroupLayoutDescriptor::new("retained ui", &entries);
        commands.insert_resource(Pipelines {
            shader: shader.clone(),
            layout,
            by_format: default(),
        });
        commands.insert_resource(Buffers::new(device.clone(), queue.clone()));
    };
    let draw = || draw.in_set(RetainedUiSystems::Draw).before(upscaling);
    render_app
        .add_systems(RenderStartup, start)
        .add_systems(Core2d, draw().after(Core2dSystems::PostProcess))
        .add_systems(Core3d, draw().after(Core3dSystems::PostProcess));
}

impl Pipelines {
    fn for_format(
        &mut self,
        format: TextureFormat,
        cache: &PipelineCache,
    ) -> CachedRenderPipelineId {
        *self.by_format.entry(format).or_insert_with(|| {
            let order = VertexBufferLayout::from_vertex_formats(
                VertexStepMode::Instance,
                [VertexFormat::Uint32],
            );
            let blend = Some(BlendState::ALPHA_BLENDING);
            cache.queue_render_pipeline(RenderPipelineDescriptor {
                label: Some("retained ui".into()),
                layout: vec![self.layout.clone()],
                vertex: VertexState {
                    shader: self.shader.clone(),
                    buffers: vec![order],
                    ..default()
                },
                fragment: Some(FragmentState {
                    shader: self.shader.clone(),
                    targets: vec![Some(ColorTargetState {
                        format,
                        blend,
                        write_mask: ColorWrites::ALL,
                    })],
                    ..default()
                }),
                primitive: PrimitiveState {
                    topology: PrimitiveTopology::TriangleStrip,
                    ..default()
                },
                ..default()
            })
        })
    }
}

fn draw(
    view: ViewQuery<(&MainEntity, &ViewTarget, &ExtractedCamera)>,
    (mut buffers, mut pipelines): (ResMut<Buffers>, ResMut<Pipelines>),
    cache: Res<PipelineCache>,
    mut context: RenderContext,
) {
    let ((entity, target, camera), instances) = (view.into_inner(), buffers.instances);
    if buffers.camera != Some(entity.id()) {
        return;
    }
    // Asked for even with nothing to draw, so that it is compiled by the time that there is.
    let pipeline = pipelines.for_format(target.main_texture_format(), &cache);
    let Some(pipeline) = cache.get_render_pipeline(pipeline).filter(|_| instances > 0) else {
        return;
    };
    let layout = cache.get_bind_group_layout(&pipelines.layout);
    let Some((bind_group, order)) = buffers.bound(&layout) else { return };
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("retained ui"),
        color_attachments: &[Some(target.get_unsampled_color_attachment())],
        ..default()
    });
    if let Some(viewport) = &camera.viewport {
        pass.set_camera_viewport(viewport);
    }
    pass.set_render_pipeline(pipeline);
    pass.set_bind_group(0, bind_group, &[]);
    pass.set_vertex_buffer(0, order.slice(..));
    pass.draw(0..4, 0..instances);
}
