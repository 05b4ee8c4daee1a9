//! The entities of the 3D picture, kept looking like the frame.

mod fixtures;
mod land;
mod materials;
mod objectives;
mod sky;
mod soil;
mod tanks;
mod water;

use bevy::{mesh::MeshTag, platform::collections::HashMap, prelude::*};
use content::Colour;
use sim::Stage;

pub(crate) use materials::{Noise, shader_path};
pub(crate) use soil::soil_colours;

use self::materials::Paint;
use crate::{
    Step,
    battle::Staged,
    models::{self, Model},
};

/// Despawned when another map takes the stage.
#[derive(Component, Default)]
pub(crate) struct OnStage;

/// Every mesh of one stage. Making them is slow, and needs no world.
pub(crate) struct Sculpted {
    models: Vec<(Model, Mesh)>,
    land: Vec<Mesh>,
    water: Option<Mesh>,
}

impl Sculpted {
    pub(crate) fn new(stage: &Stage, soil: &[Vec4]) -> Self {
        Self {
            models: models::sculpt_all(stage),
            land: land::sculpt(&stage.arena, soil),
            water: water::sculpt(&stage.arena.terrain),
        }
    }
}

/// The models and materials of the stage.
#[derive(Resource)]
struct Kit {
    meshes: HashMap<Model, Handle<Mesh>>,
    /// For what stands out in the weather.
    weathered: Handle<Paint>,
    clean: Handle<Paint>,
    burnt: Handle<Paint>,
}

impl Kit {
    fn part(&self, model: Model, paint: &Handle<Paint>) -> impl Bundle + use<> {
        let mesh = self.meshes.get(&model).cloned().unwrap_or_default();
        (Mesh3d(mesh), MeshMaterial3d(paint.clone()), MeshTag(0))
    }
}

pub(crate) fn plugin(app: &mut App) {
    let furnish = (sky::light_the_map, fixtures::spawn, objectives::spawn);
    let follow = (
        sky::keep_overhead,
        water::ripple,
        fixtures::topple,
        fixtures::sink_gates,
        objectives::place_flags,
        objectives::spin_pickups,
        (tanks::muster, tanks::pose).chain(),
    );
    app.add_plugins(materials::plugin).add_systems(Startup, sky::spawn).add_systems(
        Update,
        (furnish.run_if(resource_exists_and_changed::<Staged>), follow).chain().in_set(Step::Scene),
    );
}

/// Clears the last map away, and lays out the ground of the one in [`Staged`].
pub(crate) fn set_stage(
    In(sculpted): In<Sculpted>,
    mut commands: Commands,
    old: Query<Entity, With<OnStage>>,
    (staged, noise, assets): (Res<Staged>, Res<Noise>, Res<AssetServer>),
) {
    old.iter().for_each(|entity| commands.entity(entity).despawn());
    let look = &staged.arena.map.look;
    let paint = |snow: bool, soot: bool| assets.add(Paint::new(snow, soot));
    commands.insert_resource(Kit {
        meshes: sculpted
            .models
            .into_iter()
            .map(|(model, mesh)| (model, assets.add(mesh)))
            .collect(),
        weathered: paint(look.snow, false),
        clean: paint(false, false),
        burnt: paint(false, true),
    });
    let ground = assets.add(materials::Ground::new(look, &noise));
    for chunk in sculpted.land {
        commands.spawn((OnStage, Mesh3d(assets.add(chunk)), MeshMaterial3d(ground.clone())));
    }
    if let Some(surface) = sculpted.water {
        let water = assets.add(materials::Water::new(look, &noise));
        commands.spawn((OnStage, Mesh3d(assets.add(surface)), MeshMaterial3d(water)));
    }
}

/// An authored colour in linear light, which is what mixes properly.
pub(crate) fn linear(Colour(rgb): Colour) -> Vec3 {
    Color::srgb_u8(rgb[0], rgb[1], rgb[2]).to_linear().to_vec3()
}

/// What `paint.wgsl` reads from a mesh's tag. `travel` is in links of track.
fn tag(Colour([red, green, blue]): Colour, travel: f32) -> MeshTag {
    MeshTag(u32::from_le_bytes([red, green, blue, (travel.rem_euclid(1.0) * 255.0) as u8]))
}
