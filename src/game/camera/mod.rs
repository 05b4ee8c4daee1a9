//! The camera. It runs on wall time, and answers the mouse at once whatever the turret does.

mod orbit;
mod tour;

use bevy::{
    camera::{RenderTarget, visibility::RenderLayers},
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    light::cluster::ClusterConfig,
    prelude::*,
    render::view::ColorGrading,
};
use stream_bevy::StreamsTextures;
use ui_bevy::ShowsRetainedUi;

pub(crate) use self::orbit::{AIM_RANGE_M, SNIPER_ZOOM, room_behind_m};
pub(crate) use self::tour::toured;
use crate::{Step, battle::Viewpoint};

const FOV_Y_DEG: f32 = replay::Shot::USUAL_FOV_DEG;
const TANK_CAMERA_UNDER_M: f32 = 30.0;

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
    /// How far it is above where a tank's camera can be.
    pub(crate) fn altitude_m(&self, terrain: &sim::Terrain) -> f32 {
        let eye = self.transform.translation;
        (eye.y - terrain.height_m(eye.xz()) - TANK_CAMERA_UNDER_M).max(0.0)
    }

    /// A point as the camera has it: right, up, and the distance ahead.
    pub(crate) fn local(&self, point: Vec3) -> Vec3 {
        self.transform.rotation.inverse()
            * (point - self.transform.translation)
            * Vec3::new(1.0, 1.0, -1.0)
    }
}

/// The camera that draws the scene and the HUD.
#[derive(Component)]
#[require(ShowsRetainedUi, StreamsTextures)]
pub(crate) struct Eye;

/// The one that draws to the window, and has the menus.
#[derive(Component)]
pub(crate) struct OnWindow;

pub(crate) fn plugin(app: &mut App) {
    let own =
        (orbit::follow, tour::film).run_if(|viewpoint: Res<Viewpoint>| viewpoint.view.is_none());
    app.init_resource::<View>()
        .init_resource::<orbit::Orbit>()
        .add_systems(PreStartup, spawn.before(bevy_egui::EguiStartupSet::InitContexts))
        .add_systems(Update, (own, place).chain().in_set(Step::Camera));
}

fn eye() -> impl Bundle {
    // The shaders roll their own highlights off, and the sun is the only light.
    let plain = (Tonemapping::None, DebandDither::Disabled, ClusterConfig::Single);
    (Eye, Camera3d::default(), plain, DistanceFog::default(), ColorGrading::default())
}

fn spawn(mut commands: Commands) {
    commands.spawn((eye(), OnWindow));
}

/// Has the scene drawn to an image, which leaves only the menus in the window; or there again.
pub(crate) fn draw_to(
    In(image): In<Option<Handle<Image>>>,
    mut commands: Commands,
    on_window: Single<Entity, With<OnWindow>>,
    others: Query<Entity, (With<Eye>, Without<OnWindow>)>,
) {
    others.iter().for_each(|other| commands.entity(other).despawn());
    let mut on_window = commands.entity(*on_window);
    let Some(image) = image else {
        on_window.insert((Eye, RenderLayers::default()));
        return;
    };
    on_window.remove::<(Eye, ShowsRetainedUi, StreamsTextures)>().insert(RenderLayers::none());
    commands.spawn((eye(), Camera { order: -1, ..default() }, RenderTarget::from(image)));
}

fn place(
    (viewpoint, mut view): (Res<Viewpoint>, ResMut<View>),
    camera: Single<(&mut Transform, &mut Projection), With<Eye>>,
) {
    *view = viewpoint.view.unwrap_or(*view);
    let (mut transform, mut projection) = camera.into_inner();
    *transform = view.transform;
    if let Projection::Perspective(lens) = &mut *projection {
        (lens.fov, lens.near, lens.far) = (view.half_height.atan() * 2.0, 0.2, 10_000.0);
    }
}
