//! The five parts in egui, the quickest way that it offers: straight onto a painter, with no widgets,
//! with its cache of laid-out text, and with all the icons of a part in one mesh.

mod parts;
mod pen;

use bevy::prelude::{App, Res, ResMut, Resource, Result};
use bevy_egui::{
    EguiContexts, EguiPlugin, EguiPrimaryContextPass,
    egui::{self, ColorImage, FontFamily, Mesh, TextureHandle},
};
use hud::readings::{self, Blip, Marker, Member, Pace, Standing, Waypoint};

use self::{
    parts::{kills, markers, minimap, scoreboard, team},
    pen::Pen,
};
use crate::{
    icon_sheet::IconSheet,
    recent::Recent,
    rig::{Current, FontFiles},
    scenarios::Battle,
};

#[derive(Resource)]
struct State {
    fonts: FontFiles,
    sheet: IconSheet,
    map: ColorImage,
    /// The icons and the map.
    textures: Option<[TextureHandle; 2]>,
    heavy: FontFamily,
    recent: Recent,
    lists: Lists,
    /// For the two teams, and the blips.
    paces: [Pace; 3],
}

/// Kept from frame to frame for their capacity.
#[derive(Default)]
struct Lists {
    markers: Vec<Marker>,
    waypoints: Vec<Waypoint>,
    blips: Vec<Blip>,
    members: [Vec<Member>; 2],
    standings: Vec<Standing>,
}

pub(crate) fn add(app: &mut App, fonts: FontFiles, battle: &Battle) {
    let map =
        ColorImage::from_rgba_unmultiplied([battle.map.1 as usize; 2], battle.map.0.as_flattened());
    let (sheet, heavy) = (IconSheet::new(), FontFamily::Name("heavy".into()));
    let state = State {
        fonts,
        sheet,
        map,
        textures: None,
        heavy,
        recent: Recent::default(),
        lists: Lists::default(),
        paces: [Pace::TEAMS[0], Pace::TEAMS[1], Pace::BLIPS],
    };
    app.add_plugins(EguiPlugin::default())
        .insert_resource(state)
        .add_systems(EguiPrimaryContextPass, draw);
}

fn load(context: &egui::Context, state: &State) -> [TextureHandle; 2] {
    let mut fonts = egui::FontDefinitions::default();
    for (index, family) in [FontFamily::Proportional, state.heavy.clone()].into_iter().enumerate() {
        fonts
            .font_data
            .insert(index.to_string(), egui::FontData::from_static(state.fonts[index]).into());
        fonts.families.insert(family, vec![index.to_string()]);
    }
    context.set_fonts(fonts);
    let size = state.sheet.size.as_usizevec2().into();
    let sheet = ColorImage::from_rgba_unmultiplied(size, state.sheet.pixels.as_flattened());
    [sheet, state.map.clone()]
        .map(|image| context.load_texture("", image, egui::TextureOptions::LINEAR))
}

fn draw(mut contexts: EguiContexts, current: Res<Current>, state: ResMut<State>) -> Result {
    let (context, state, model) = (contexts.ctx_mut()?, state.into_inner(), &current.0);
    let Some([sheet, map]) = &state.textures else {
        // The fonts take effect in the next pass.
        state.textures = Some(load(context, state));
        return Ok(());
    };
    state.recent.follow(model);
    let mut pen = Pen {
        painter: context.layer_painter(egui::LayerId::background()),
        screen: context.viewport_rect(),
        icons: Mesh::with_texture(sheet.id()),
        texts: Vec::new(),
        sheet: &state.sheet,
        heavy: &state.heavy,
    };
    if model.player.wants_scoreboard {
        (0..2).for_each(|column| scoreboard(&mut pen, model, column, &mut state.lists.standings));
    } else {
        for (list, members) in state.lists.members.iter_mut().enumerate() {
            if state.paces[list].is_due(model) {
                members.clear();
                readings::members(model, list, members);
            }
        }
        if state.paces[2].is_due(model) {
            state.lists.blips.clear();
            readings::blips(model, &mut state.lists.blips);
        }
        markers(&mut pen, model, &state.recent, &mut state.lists);
        pen.finish_part();
        (0..2).for_each(|list| team(&mut pen, list, &state.lists.members[list]));
        kills(&mut pen, model, &state.recent);
        pen.finish_part();
        minimap(&mut pen, model, map, &state.recent, &state.lists.blips);
    }
    pen.finish_part();
    Ok(())
}
