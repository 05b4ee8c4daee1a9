//! The entities of the 3D picture, kept looking like the frame.

mod figures;
mod fixtures;
mod land;
mod materials;
mod noise;
mod objectives;
mod sky;
mod soil;
mod tanks;
mod wardrobe;
mod water;

use app::Catalogue;
use bevy::{prelude::*, render::render_resource::TextureFormat};
use content::Colour;
use sim::Arena;
use stream_bevy::Patches;

pub(crate) use materials::shader_path;
pub(crate) use noise::Noise;
pub(crate) use soil::Soil;

use self::wardrobe::Wardrobe;
use crate::{Step, art, battle::Staged};

/// Despawned when another map takes the stage.
#[derive(Component, Default)]
pub(crate) struct OnStage;

/// The ground and the water of one map. Making them is slow, and needs no world.
pub(crate) struct Landscape {
    land: Vec<(Mesh, Patches)>,
    water: Option<Mesh>,
    occlusion: Image,
    pub soil: Soil,
}

impl Landscape {
    pub(crate) fn new(arena: &Arena, catalogue: &Catalogue) -> Self {
        let occlusion = catalogue.occlusion(arena);
        Self {
            land: land::sculpt(arena),
            water: water::sculpt(&arena.terrain),
            occlusion: art::image(occlusion.side, 1, TextureFormat::R8Unorm, occlusion.openness),
            soil: Soil::new(&arena.map.look, catalogue),
        }
    }
}

pub(crate) fn plugin(app: &mut App) {
    let follow = (
        (sky::keep_overhead, sky::haze),
        water::ripple,
        fixtures::topple,
        fixtures::sink_gates,
        objectives::place_flags,
        objectives::spin_pickups,
        (tanks::muster, tanks::pose).chain(),
    );
    let dress = (figures::dress, figures::pass_liveries_on, wardrobe::refresh).chain();
    app.add_plugins(materials::plugin)
        .add_systems(Startup, sky::spawn)
        .add_systems(Update, (follow, dress).chain().in_set(Step::Scene));
}

/// Clears the last map away, and lays out the one in [`Staged`].
pub(crate) fn set_stage(
    In(landscape): In<Landscape>,
    mut commands: Commands,
    old: Query<Entity, With<OnStage>>,
    (staged, noise): (Res<Staged>, Res<Noise>),
    (mut meshes, mut images): (ResMut<Assets<Mesh>>, ResMut<Assets<Image>>),
    (grounds, mut waters): (Res<Assets<materials::Ground>>, ResMut<Assets<materials::Water>>),
) {
    old.iter().for_each(|entity| commands.entity(entity).despawn());
    let wardrobe = Wardrobe::new(grounds.reserve_handle(), images.add(landscape.occlusion));
    for (chunk, patches) in landscape.land {
        commands.spawn((
            OnStage,
            Mesh3d(meshes.add(chunk)),
            MeshMaterial3d(wardrobe.ground.clone()),
            patches,
        ));
    }
    if let Some(surface) = landscape.water {
        let water = waters.add(materials::Water::new(&staged.arena.map.look, &noise));
        commands.spawn((OnStage, Mesh3d(meshes.add(surface)), MeshMaterial3d(water)));
    }
    commands.insert_resource(wardrobe);
    commands.insert_resource(landscape.soil);
    commands.run_system_cached(sky::light_the_map);
    commands.run_system_cached(fixtures::spawn);
    commands.run_system_cached(objectives::spawn);
}

/// An authored colour in linear light, which is what mixes properly.
pub(crate) fn linear(Colour(rgb): Colour) -> Vec3 {
    Color::srgb_u8(rgb[0], rgb[1], rgb[2]).to_linear().to_vec3()
}
