//! The camera. It runs on wall time, and answers the mouse at once whatever the turret does.

mod orbit;
mod tour;

use bevy::{
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    light::cluster::ClusterConfig,
    prelude::*,
};

use crate::Step;

const FOV_Y_DEG: f32 = 52.0;

/// Where the camera is this frame, for whatever must face it or project through it.
#[derive(Resource, Debug, Clone, Copy)]
pub(crate) struct View {
    pub transform: Transform,
    /// Half the picture's height, at one metre.
    pub half_height: f32,
    pub is_sniping: bool,
    /// What is in the middle of the picture.
    pub aim: Vec3,
}

impl Default for View {
    fn default() -> Self {
        Self {
            transform: Transform::IDENTITY,
            half_height: (FOV_Y_DEG.to_radians() / 2.0).tan(),
            is_sniping: false,
            aim: Vec3::NEG_Z,
        }
    }
}

impl View {
    /// A point as the camera has it: right, up, and the distance ahead.
    pub(crate) fn local(&self, point: Vec3) -> Vec3 {
        self.transform.rotation.inverse()
            * (point - self.transform.translation)
            * Vec3::new(1.0, 1.0, -1.0)
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<View>()
        .init_resource::<orbit::Orbit>()
        .add_systems(PreStartup, spawn.before(bevy_egui::EguiStartupSet::InitContexts))
        .add_systems(Update, (orbit::follow, tour::circle, place).chain().in_set(Step::Camera));
}

fn spawn(mut commands: Commands) {
    commands.spawn((
        Camera3d::default(),
        ui_bevy::ShowsRetainedUi,
        // The shaders roll their own highlights off, and the sun is the only light.
        Tonemapping::None,
        DebandDither::Disabled,
        ClusterConfig::Single,
        DistanceFog::default(),
    ));
}

fn place(view: Res<View>, camera: Single<(&mut Transform, &mut Projection), With<Camera3d>>) {
    let (mut transform, mut projection) = camera.into_inner();
    *transform = view.transform;
    if let Projection::Perspective(lens) = &mut *projection {
        (lens.fov, lens.near, lens.far) = (view.half_height.atan() * 2.0, 0.2, 10_000.0);
    }
}
