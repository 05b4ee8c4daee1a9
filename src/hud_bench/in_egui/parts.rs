//! Each of the five parts.

use std::f32::consts::TAU;

use bevy::math::Vec3Swizzles;
use bevy_egui::egui::{
    self, Align2, Color32, FontId, Mesh, Pos2, Rect, Stroke, TextureHandle, Vec2, pos2, vec2,
};
use hud::{
    Model, icons,
    readings::{self, Bearing, Blip, Detail, MINIMAP_SIDE, Member, Standing, Standings, Waypoint},
    theme::{ACCENT, DARK_TRACK, INK, MARGIN, MUTED, PANEL, PAPER},
    words,
};

use super::{
    Lists,
    pen::{Pen, across, tint},
};
use crate::recent::Recent;

pub(super) fn markers(pen: &mut Pen, model: &Model, recent: &Recent, lists: &mut Lists) {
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
    if let Some(metres) = waypoint.distance_m {
        let distance = format_args!("{metres} m");
        pen.label(at + vec2(0.0, 27.0), Align2::CENTER_CENTER, distance, PAPER.faded(opacity));
    }
}

pub(super) fn team(pen: &mut Pen, list: usize, members: &[Member]) {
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
        let opacity = member.opacity();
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

pub(super) fn kills(pen: &mut Pen, model: &Model, recent: &Recent) {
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

pub(super) fn minimap(
    pen: &mut Pen,
    model: &Model,
    map: &TextureHandle,
    recent: &Recent,
    blips: &[Blip],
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

pub(super) fn scoreboard(pen: &mut Pen, model: &Model, column: usize, rows: &mut Vec<Standing>) {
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
