//! The entities of the 3D picture, kept looking like the frame.

mod figures;
mod fixtures;
mod land;
mod materials;
mod noise;
mod objectives;
mod recolouring;
mod shade;
mod sky;
mod snowfall;
mod soil;
mod tanks;
mod turntable;
mod undergrowth;
mod wardrobe;
mod water;

use app::Catalogue;
use bevy::prelude::*;
use content::Colour;
use sim::Arena;
use stream_bevy::Patches;

pub(crate) use fixtures::TREE_FALL_S;
pub(crate) use materials::shader_path;
pub(crate) use noise::Noise;
pub(crate) use sky::toward_sun;
pub(crate) use soil::Soil;

use self::{undergrowth::Growth, wardrobe::Wardrobe};
use crate::{Step, battle::Staged, graphics::Quality};

/// Despawned when another map takes the stage.
#[derive(Component, Default)]
pub(crate) struct OnStage;

/// The ground and the water of one map. Making them is slow, and needs no world.
pub(crate) struct Landscape {
    land: Vec<(Mesh, Patches)>,
    water: Option<Mesh>,
    occlusion: Image,
    undergrowth: [Image; 2],
    pub soil: Soil,
}

impl Landscape {
    pub(crate) fn new(arena: &Arena, catalogue: &Catalogue) -> Self {
        let soil = Soil::new(&arena.map.look, catalogue);
        Self {
            land: land::sculpt(arena),
            water: water::sculpt(&arena.terrain),
            occlusion: shade::openness(arena, &catalogue.occlusion(arena)),
            undergrowth: undergrowth::survey(arena, &soil),
            soil,
        }
    }
}

pub(crate) fn plugin(app: &mut App) {
    let follow = (
        (sky::light_the_map, water::flood, undergrowth::sow, snowfall::spawn).run_if(is_stale),
        (sky::keep_overhead, sky::weather),
        recolouring::follow_materials,
        turntable::place,
        fixtures::topple,
        fixtures::sink_gates,
        objectives::place_flags,
        objectives::spin_pickups,
        (tanks::muster, tanks::pose).chain(),
    );
    let dress =
        (figures::dress, figures::dissolve, figures::pass_liveries_on, wardrobe::refresh).chain();
    app.add_plugins(materials::plugin)
        .add_plugins((
            MaterialPlugin::<Growth>::default(),
            MaterialPlugin::<snowfall::Snow>::default(),
        ))
        .add_systems(Startup, sky::spawn)
        .add_systems(Update, (follow, dress).chain().in_set(Step::Scene));
}

/// Each map brings its own soil.
fn is_stale(soil: Option<Res<Soil>>, quality: Res<Quality>) -> bool {
    soil.is_some_and(|soil| soil.is_changed()) || quality.is_changed()
}

/// Clears the last map away, and lays out the one in [`Staged`].
pub(crate) fn set_stage(
    In(landscape): In<Landscape>,
    mut commands: Commands,
    old: Query<Entity, With<OnStage>>,
    (staged, noise): (Res<Staged>, Res<Noise>),
    (mut meshes, mut images): (ResMut<Assets<Mesh>>, ResMut<Assets<Image>>),
    (grounds, mut growths): (Res<Assets<materials::Ground>>, ResMut<Assets<Growth>>),
) {
    old.iter().for_each(|entity| commands.entity(entity).despawn());
    let occlusion = images.add(landscape.occlusion);
    let wardrobe = Wardrobe::new(grounds.reserve_handle(), occlusion.clone());
    let [heights, grass] = landscape.undergrowth.map(|image| images.add(image));
    let growth = Growth::new(
        &staged.arena,
        &landscape.soil,
        [noise.image.clone(), heights, grass, occlusion],
    );
    commands.spawn((undergrowth::Undergrowth, MeshMaterial3d(growths.add(growth))));
    for (chunk, patches) in landscape.land {
        commands.spawn((
            OnStage,
            Mesh3d(meshes.add(chunk)),
            MeshMaterial3d(wardrobe.ground.clone()),
            patches,
        ));
    }
    if let Some(surface) = landscape.water {
        commands.spawn((water::Surface, Mesh3d(meshes.add(surface))));
    }
    commands.insert_resource(wardrobe);
    commands.insert_resource(landscape.soil);
    commands.run_system_cached(turntable::spawn);
    commands.run_system_cached(fixtures::spawn);
    commands.run_system_cached(objectives::spawn);
}

/// An authored colour in linear light, which is what mixes properly.
pub(crate) fn linear(Colour(rgb): Colour) -> Vec3 {
    Color::srgb_u8(rgb[0], rgb[1], rgb[2]).to_linear().to_vec3()
}
