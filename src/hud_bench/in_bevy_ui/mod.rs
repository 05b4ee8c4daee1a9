//! The five parts in bevy_ui, written to be quick: a node is touched only when what it shows has
//! changed, things move by their transforms, all icons share a texture, and nothing that is out of
//! sight for long exists at all.

mod kit;
mod lists;
mod places;

use bevy::{
    asset::RenderAssetUsages,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
    text::TextPlugin,
    ui::UiPlugin,
    ui_render::UiRenderPlugin,
};

use self::{
    kit::{Art, Kit},
    lists::{Scoreboard, Sides},
    places::{Markers, Minimap},
};
use crate::{
    icon_sheet::IconSheet,
    recent::Recent,
    rig::{Current, FontFiles},
    scenarios::Battle,
};

fn add_image(world: &mut World, size: UVec2, pixels: &[[u8; 4]]) -> Handle<Image> {
    let size = Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
    let (bytes, format) = (pixels.as_flattened().to_vec(), TextureFormat::Rgba8UnormSrgb);
    world.add_asset(Image::new(size, TextureDimension::D2, bytes, format, RenderAssetUsages::all()))
}

pub(crate) fn add(app: &mut App, camera: Entity, fonts: FontFiles, battle: &Battle) {
    app.add_plugins((TextPlugin, UiPlugin, UiRenderPlugin));
    let (world, sheet) = (app.world_mut(), IconSheet::new());
    let fonts = fonts.map(|file| world.add_asset(Font::from_bytes(file.to_vec())));
    let art = Art { fonts, icons: add_image(world, sheet.size, &sheet.pixels), sheet };
    let map = add_image(world, UVec2::splat(battle.map.1), &battle.map.0);
    let screen = Node {
        position_type: PositionType::Absolute,
        width: percent(100),
        height: percent(100),
        ..default()
    };
    let [usual, over] =
        [(); 2].map(|()| world.spawn((screen.clone(), UiTargetCamera(camera))).id());

    let kit = &mut Kit { world, art: &art, scratch: String::new() };
    let (mut markers, mut sides) = (Markers::new(kit, usual), Sides::new(kit, usual));
    let (mut minimap, mut scoreboard) = (Minimap::new(kit, usual, map), None);
    let (mut recent, mut scratch) = (Recent::default(), String::new());
    let bind = move |world: &mut World| {
        world.resource_scope(|world, current: Mut<Current>| {
            let (model, mut kit) =
                (&current.0, Kit { world, art: &art, scratch: std::mem::take(&mut scratch) });
            recent.follow(model);
            kit.show(usual, !model.player.wants_scoreboard);
            if model.player.wants_scoreboard {
                scoreboard
                    .get_or_insert_with(|| Scoreboard::new(&mut kit, over))
                    .follow(&mut kit, model);
            } else {
                if scoreboard.take().is_some() {
                    kit.world.entity_mut(over).despawn_children();
                }
                markers.follow(&mut kit, model, &recent);
                sides.follow(&mut kit, model, &recent);
                minimap.follow(&mut kit, model, &recent);
            }
            scratch = kit.scratch;
        });
    };
    app.add_systems(Update, bind);
}
