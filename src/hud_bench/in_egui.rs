//! The five parts in egui, the quickest way that it offers: straight onto a painter, with no widgets,
//! with its cache of laid-out text, and with all the icons of a part in one mesh.

use std::f32::consts::TAU;

use bevy::{
    math::Vec3Swizzles,
    prelude::{App, Res, ResMut, Resource, Result},
};
use bevy_egui::{
    EguiContexts, EguiPlugin, EguiPrimaryContextPass,
    egui::{
        self, Align2, Color32, ColorImage, FontFamily, FontId, Mesh, Painter, Pos2, Rect, Stroke,
        TextureHandle, Vec2,
        emath::Rot2,
        pos2,
        text::{LayoutJob, TextWrapping},
        vec2,
    },
};
use hud::{
    Model, icons,
    readings::{
        self, Bearing, Blip, Detail, MINIMAP_SIDE, Marker, Member, Standing, Standings, Waypoint,
    },
    theme::{ACCENT, DARK_TRACK, INK, MARGIN, MUTED, PANEL, PAPER},
    words,
};
use ui::{Colour, Icon};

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
}

/// Kept from frame to frame for their capacity.
#[derive(Default)]
struct Lists {
    markers: Vec<Marker>,
    waypoints: Vec<Waypoint>,
    blips: Vec<Blip>,
    members: Vec<Member>,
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
        markers(&mut pen, model, &state.recent, &mut state.lists);
        pen.finish_part();
        (0..2).for_each(|list| team(&mut pen, model, list, &mut state.lists.members));
        kills(&mut pen, model, &state.recent);
        pen.finish_part();
        minimap(&mut pen, model, map, &state.recent, &mut state.lists.blips);
    }
    pen.finish_part();
    Ok(())
}

struct Pen<'a> {
    painter: Painter,
    screen: Rect,
    /// Both are added when a part is finished, so that textures do not alternate.
    icons: Mesh,
    texts: Vec<egui::Shape>,
    sheet: &'a IconSheet,
    heavy: &'a FontFamily,
}

fn tint(Colour([red, green, blue, alpha]): Colour) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

fn across(offset: bevy::math::Vec2) -> Vec2 {
    vec2(offset.x, offset.y)
}

impl Pen<'_> {
    fn finish_part(&mut self) {
        let next = Mesh::with_texture(self.icons.texture_id);
        self.painter.add(std::mem::replace(&mut self.icons, next));
        self.painter.extend(self.texts.drain(..));
    }

    fn icon(&mut self, at: Pos2, side: f32, icon: Icon, colour: Colour, has_halo: bool) {
        let (cell, size) = (self.sheet.cell(icon, has_halo), self.sheet.size.as_vec2());
        let [min, max] = [cell.min, cell.max].map(|corner| across(corner / size).to_pos2());
        let rect = Rect::from_center_size(at, Vec2::splat(side * IconSheet::GROWTH));
        self.icons.add_rect_with_uv(rect, Rect::from_min_max(min, max), tint(colour));
    }

    fn turn_the_last_icon(&mut self, about: Pos2, radians: f32) {
        let turn = Rot2::from_angle(radians);
        for corner in self.icons.vertices.iter_mut().rev().take(4) {
            corner.pos = about + turn * (corner.pos - about);
        }
    }

    fn galley(
        &self,
        text: impl ToString,
        font: FontId,
        width: f32,
    ) -> std::sync::Arc<egui::Galley> {
        let mut job = LayoutJob::simple_singleline(text.to_string(), font, Color32::PLACEHOLDER);
        job.wrap = TextWrapping::truncate_at_width(width);
        self.painter.layout_job(job)
    }

    fn text(
        &mut self,
        at: Pos2,
        anchor: Align2,
        text: impl ToString,
        (size, width): (f32, f32),
        colour: Colour,
    ) {
        let galley = self.galley(text, FontId::proportional(size), width);
        self.texts.push(egui::Shape::galley(
            anchor.anchor_size(at, galley.size()).min,
            galley,
            tint(colour),
        ));
    }

    /// egui has no outlines, so text over the scene has one shadow.
    fn label(&mut self, at: Pos2, anchor: Align2, text: impl ToString, colour: Colour) {
        let galley = self.galley(text, FontId::new(12.0, self.heavy.clone()), 130.0);
        let corner = anchor.anchor_size(at, galley.size()).min;
        if colour != INK {
            let shadow = Color32::from_black_alpha(colour.0[3]);
            self.texts.push(egui::Shape::galley(corner + Vec2::splat(1.0), galley.clone(), shadow));
        }
        self.texts.push(egui::Shape::galley(corner, galley, tint(colour)));
    }

    fn fill(&self, rect: Rect, radius: f32, colour: Colour) {
        self.painter.rect_filled(rect, radius, tint(colour));
    }
}

fn markers(pen: &mut Pen, model: &Model, recent: &Recent, lists: &mut Lists) {
    lists.markers.clear();
    readings::markers(model, &mut lists.markers);
    for marker in lists.markers.iter().filter(|marker| marker.detail > Detail::Hidden) {
        let (foot, side) = (pen.screen.center() + across(marker.at), marker.icon_side());
        pen.icon(foot - vec2(0.0, side / 2.0), side, marker.icon(), marker.colour, true);
        if marker.detail >= Detail::Full {
            let bar = Rect::from_center_size(foot - vec2(0.0, 20.0), vec2(36.0, 4.0));
            pen.fill(bar.expand(1.0), 3.0, DARK_TRACK);
            pen.fill(bar.with_max_x(bar.left() + 36.0 * marker.health_share), 2.0, marker.colour);
        }
        if let Some(name) = &marker.name {
            pen.label(foot - vec2(0.0, 24.0), Align2::CENTER_BOTTOM, name, PAPER);
        }
        if marker.detail == Detail::Target {
            let figures = format_args!("{} {}", words::class(marker.class), marker.health);
            pen.label(foot + vec2(12.0, 0.0), Align2::LEFT_BOTTOM, figures, PAPER);
        }
    }
    lists.waypoints.clear();
    readings::waypoints(model, &mut lists.waypoints);
    lists.waypoints.iter().for_each(|it| waypoint(pen, it, 1.0, 1.0));
    for ping in &recent.pings {
        waypoint(pen, &ping.waypoint(model), ping.zoom(&model.frame), ping.opacity(&model.frame));
    }
}

fn waypoint(pen: &mut Pen, waypoint: &Waypoint, zoom: f32, opacity: f32) {
    let (at, colour) = (pen.screen.center() + across(waypoint.at), waypoint.colour.faded(opacity));
    if let Some(way) = waypoint.beyond {
        pen.icon(at - vec2(0.0, 25.0), 12.0, icons::CHEVRON, colour, true);
        pen.turn_the_last_icon(at, way);
    }
    if let Some((share, colour)) = waypoint.grip {
        let steps = (share * 32.0).ceil();
        let point =
            |step: u32| at + Vec2::angled((share * step as f32 / steps - 0.25) * TAU) * 16.0;
        pen.painter.line((0..=steps as u32).map(point).collect(), Stroke::new(3.0, tint(colour)));
    }
    pen.icon(at, 24.0 * zoom, waypoint.icon, colour, true);
    for (y, words, colour) in [(0.0, waypoint.letter, INK), (-24.0, waypoint.order, PAPER)] {
        if !words.is_empty() {
            pen.label(at + vec2(0.0, y), Align2::CENTER_CENTER, words, colour);
        }
    }
    let distance = format_args!("{} m", waypoint.distance_m);
    pen.label(at + vec2(0.0, 27.0), Align2::CENTER_CENTER, distance, PAPER.faded(opacity));
}

fn team(pen: &mut Pen, model: &Model, list: usize, members: &mut Vec<Member>) {
    members.clear();
    readings::members(model, list, members);
    let (height, size) =
        if members.iter().any(|it| it.is_compact) { (14.0, 11.0) } else { (18.0, 12.0) };
    let left = [MARGIN, pen.screen.right() - MARGIN - 136.0][list];
    pen.fill(
        Rect::from_min_size(pos2(left, MARGIN), vec2(136.0, members.len() as f32 * height + 6.0)),
        5.0,
        PANEL,
    );
    for (index, member) in members.iter().enumerate() {
        let row = Rect::from_min_size(
            pos2(left + 3.0, MARGIN + 3.0 + index as f32 * height),
            vec2(130.0, height - 1.0),
        );
        let opacity = if member.is_alive { 1.0 } else { 0.22 };
        if let Some(share) = member.health_share {
            pen.fill(
                row.with_max_x(row.left() + row.width() * share),
                2.0,
                member.colour.faded(0.17),
            );
        }
        pen.icon(
            row.left_center() + vec2(8.0, 0.0),
            12.0,
            member.icon,
            member.colour.faded(opacity),
            false,
        );
        let colour = if member.is_viewer { ACCENT } else { PAPER }.faded(opacity);
        pen.text(
            row.left_center() + vec2(18.0, 0.0),
            Align2::LEFT_CENTER,
            &member.name,
            (size, 90.0),
            colour,
        );
        let at = row.right_center() - vec2(3.0, 0.0);
        pen.text(at, Align2::RIGHT_CENTER, member.tally.kills, (size, 22.0), MUTED.faded(opacity));
    }
}

fn kills(pen: &mut Pen, model: &Model, recent: &Recent) {
    for (index, kill) in recent.kills.iter().enumerate() {
        let opacity = kill.opacity(&model.frame);
        let names = kill
            .tanks
            .each_ref()
            .map(|(name, ..)| pen.galley(name, FontId::proportional(12.0), 110.0));
        let size = vec2(names[0].size().x + names[1].size().x + 78.0, 22.0);
        let corner = pos2(pen.screen.right() - MARGIN - 142.0, MARGIN + index as f32 * 25.0);
        let chip = Align2::RIGHT_TOP.anchor_size(corner, size);
        pen.fill(chip, 4.0, PANEL.faded(opacity));
        let mut at = chip.left_center() + vec2(13.0, 0.0);
        pen.icon(
            at + vec2(names[0].size().x + 26.0, 0.0),
            14.0,
            icons::SHELL,
            PAPER.faded(opacity),
            false,
        );
        for (name, &(_, colour, icon)) in names.into_iter().zip(&kill.tanks) {
            pen.icon(at, 12.0, icon, colour.faded(opacity), false);
            let (corner, width) = (at + vec2(11.0, -name.size().y / 2.0), name.size().x);
            pen.texts.push(egui::Shape::galley(corner, name, tint(colour.faded(opacity))));
            at.x += width + 47.0;
        }
    }
}

fn minimap(
    pen: &mut Pen,
    model: &Model,
    map: &TextureHandle,
    recent: &Recent,
    blips: &mut Vec<Blip>,
) {
    let square = Align2::RIGHT_BOTTOM
        .anchor_size(pen.screen.max - Vec2::splat(MARGIN + 4.0), Vec2::splat(MINIMAP_SIDE));
    pen.fill(square.expand(4.0), 5.0, PANEL);
    pen.painter.set_clip_rect(square);
    pen.painter.image(
        map.id(),
        square,
        Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
        Color32::from_gray(164),
    );
    let (bearing, mut cone) = (Bearing::of(model), Mesh::default());
    let here = square.center() + across(bearing.at);
    cone.colored_vertex(here, tint(PAPER.faded(0.5)));
    for step in 0..=8 {
        let angle = bearing.view + ((step as f32 / 8.0 - 0.5) * bearing.cone_turns - 0.25) * TAU;
        cone.colored_vertex(here + Vec2::angled(angle) * 75.0, Color32::TRANSPARENT);
    }
    (1..=8).for_each(|step| cone.add_triangle(0, step, step + 1));
    pen.painter.add(cone);
    blips.clear();
    readings::blips(model, blips);
    for blip in blips.iter().filter(|blip| blip.opacity > 0.0) {
        let at = square.center() + across(blip.at);
        pen.icon(at, blip.side, blip.icon, blip.colour.faded(blip.opacity), true);
        if !blip.letter.is_empty() {
            pen.label(at, Align2::CENTER_CENTER, blip.letter, INK);
        }
    }
    for ping in &recent.pings {
        let at = square.center() + across(readings::on_minimap(model, ping.place.xz()));
        let stroke = Stroke::new(2.0, tint(ACCENT.faded(ping.opacity(&model.frame))));
        pen.painter.circle_stroke(at, 9.0 * ping.ripple(&model.frame), stroke);
    }
    pen.icon(here, 13.0, icons::ARROW, PAPER, true);
    pen.turn_the_last_icon(here, bearing.hull);
}

fn scoreboard(pen: &mut Pen, model: &Model, column: usize, rows: &mut Vec<Standing>) {
    let Some(head) = Standings::of(model, column) else { return };
    rows.clear();
    readings::standings(model, column, rows);
    let left = pen.screen.center().x + [-485.0, 5.0][column];
    pen.fill(
        Rect::from_min_size(pos2(left, 76.0), vec2(480.0, 42.0 + rows.len() as f32 * 17.0)),
        6.0,
        PANEL,
    );
    let title = format!("{}  {}", head.title, head.score.unwrap_or(0));
    pen.text(pos2(left + 14.0, 97.0), Align2::LEFT_CENTER, title, (18.0, 200.0), head.colour);
    let rights = [354.0, 406.0, 466.0].map(|x| left + x);
    for (x, title) in rights.into_iter().zip(["Kills", "Deaths", "Damage"]) {
        pen.text(pos2(x, 97.0), Align2::RIGHT_CENTER, title, (12.0, 54.0), MUTED);
    }
    for (index, row) in rows.iter().enumerate() {
        let (y, opacity) = (120.5 + index as f32 * 17.0, if row.is_alive { 1.0 } else { 0.35 });
        let (loud, quiet) =
            (if row.is_viewer { ACCENT } else { PAPER }.faded(opacity), MUTED.faded(opacity));
        if row.is_viewer {
            pen.fill(
                Rect::from_center_size(pos2(left + 240.0, y), vec2(468.0, 17.0)),
                4.0,
                ACCENT.faded(0.05),
            );
        }
        pen.text(pos2(left + 32.0, y), Align2::RIGHT_CENTER, row.rank, (12.0, 18.0), quiet);
        pen.icon(pos2(left + 44.0, y), 12.0, row.icon, row.colour.faded(opacity), false);
        pen.text(pos2(left + 56.0, y), Align2::LEFT_CENTER, &row.name, (12.0, 176.0), loud);
        if row.is_bot {
            pen.text(pos2(left + 238.0, y), Align2::LEFT_CENTER, "bot", (12.0, 22.0), quiet);
        }
        pen.text(
            pos2(left + 266.0, y),
            Align2::LEFT_CENTER,
            words::class(row.class),
            (12.0, 48.0),
            quiet,
        );
        for (x, count) in
            rights.into_iter().zip([row.tally.kills, row.tally.deaths, row.tally.damage])
        {
            pen.text(pos2(x, y), Align2::RIGHT_CENTER, count, (12.0, 54.0), loud);
        }
    }
}
