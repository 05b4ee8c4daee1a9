//! The map in the corner, with north up.

use bevy::prelude::{Vec2, Vec3Swizzles};
use bevy_egui::egui::{Align2, Rect, Shape, Stroke, vec2};
use sim::What;

use super::{Readout, markers};
use crate::ui::{ACCENT, INK, MapPicture, PAPER, Type, ink, pad_colour, team_colour, words};

const SIDE: f32 = 190.0;

pub(super) fn draw(readout: &Readout, picture: &mut MapPicture) {
    let Readout { pen, frame, stage, view, me } = readout;
    let rect =
        Rect::from_min_size(pen.screen.max - vec2(SIDE + 24.0, SIDE + 24.0), vec2(SIDE, SIDE));
    pen.panel(rect.expand(4.0));
    let place = picture.draw(pen, rect);
    pen.fill(rect, INK.gamma_multiply(0.35));

    let here = place(me.pose.position.xz());
    let ahead = view.transform.forward().xz().normalize_or_zero();
    let half_angle = (view.half_height * pen.screen.aspect_ratio()).atan();
    let edge = |part: f32| {
        here + <[f32; 2]>::from(Vec2::from_angle(half_angle * part).rotate(ahead) * 48.0).into()
    };
    let cone = [here].into_iter().chain([-1.0, -0.5, 0.0, 0.5, 1.0].map(edge)).collect();
    pen.painter.with_clip_rect(rect).add(Shape::convex_polygon(
        cone,
        PAPER.gamma_multiply(0.22),
        Stroke::NONE,
    ));

    for (pad, &ready_at) in stage.arena.sites.pads.iter().zip(&frame.fixtures.pads_ready_at) {
        if frame.until_s(ready_at) == 0.0 {
            for size in [vec2(6.0, 2.0), vec2(2.0, 6.0)] {
                pen.painter.rect_filled(
                    Rect::from_center_size(place(pad.at), size),
                    0.0,
                    ink(pad_colour(pad.kind)),
                );
            }
        }
    }
    for (point, letter) in frame.points.iter().zip(words::POINT_LETTERS) {
        let at = place(point.position.xz());
        pen.polygon(at, vec2(0.0, 9.0), 6, ink(team_colour(point.state.owner)));
        pen.text(at, Align2::CENTER_CENTER, Type::Small, INK, letter);
    }
    for tank in
        frame.tanks.iter().filter(|tank| tank.id != me.id && tank.is_alive() && tank.is_spotted)
    {
        readout.badge(place(tank.pose.position.xz()), 4.5, tank.side);
    }
    for flag in &frame.flags {
        markers::pennant(
            readout,
            place(flag.position.xz()),
            8.0,
            ink(team_colour(Some(flag.team))),
        );
    }
    for (event, age_s) in frame.aged_events().filter(|&(_, age_s)| age_s < markers::PING_SHOWN_S) {
        if let What::Pinged { .. } = event.what {
            pen.arc(
                rect.clamp(place(event.at.xz())),
                3.0 + 8.0 * age_s.fract(),
                [0.0, 1.0],
                1.5,
                ACCENT,
            );
        }
    }
    let heading = (me.pose.rotation * bevy::prelude::Vec3::NEG_Z).xz();
    let (forward, aside) = (vec2(heading.x, heading.y), vec2(-heading.y, heading.x));
    let arrow = vec![
        here + forward * 8.0,
        here - forward * 5.0 + aside * 4.5,
        here - forward * 5.0 - aside * 4.5,
    ];
    pen.painter.add(Shape::convex_polygon(arrow, PAPER, (1.0, INK)));
}
