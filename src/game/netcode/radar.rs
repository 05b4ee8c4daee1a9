//! The player's focus set from above, with the camera's direction up.

use bevy::prelude::{Vec2, Vec3Swizzles};
use bevy_egui::egui::{Align2, Rect, vec2};
use session::Reception;
use sim::TankView;

use super::{Overlay, colour};
use crate::kit::{MUTED, PAPER, Type};

const REACH_M: f32 = 220.0;

pub(super) fn draw(overlay: &Overlay, area: Rect) {
    let (sight, netcode) = (overlay.sight, overlay.netcode);
    let (pen, count) =
        (&sight.pen, |kind| netcode.audience.iter().filter(|it| it.1 == kind).count());
    let title = match (netcode.sharing, count(Reception::Focus), count(Reception::Relayed)) {
        (net::Sharing::EqualRate, ..) => {
            format!("You send all {} the same", netcode.audience.len())
        }
        (_, focus, 0) => format!("Your focus set: {focus} of {}", netcode.audience.len()),
        (_, focus, relayed) => {
            format!("Your focus set: {focus} of {}, +{relayed} relayed", netcode.audience.len())
        }
    };
    pen.fitted(area.min, Align2::LEFT_TOP, area.width(), Type::Label, PAPER, &title);
    let area = area.with_min_y(area.top() + 22.0);
    let (ahead, radius) =
        (sight.view.transform.forward().xz().normalize_or(Vec2::NEG_Y), area.height() / 2.0);
    let place = |tank: &TankView| {
        let offset = (tank.pose.position - sight.me.pose.position).xz() / REACH_M;
        // Near tanks are spread out, and far ones gathered at the rim.
        let offset = offset.normalize_or_zero() * offset.length().min(1.0).sqrt();
        area.center() + vec2(offset.dot(ahead.perp()), -offset.dot(ahead)) * radius
    };
    pen.painter.circle_stroke(area.center(), radius, (1.0, MUTED.gamma_multiply(0.3)));
    for &(tank, reception, helper) in &netcode.audience {
        let from = helper.map_or(Some(sight.me), |helper| overlay.tank(helper));
        if let Some((from, to)) =
            from.zip(overlay.tank(tank)).filter(|_| reception != Reception::Sparse)
        {
            pen.painter.line_segment([place(from), place(to)], (1.5, colour(reception)));
        }
    }
    for replica in &netcode.replicas {
        if let Some(tank) = overlay.tank(replica.tank) {
            sight.badge(place(tank), if replica.is_attended { 6.0 } else { 4.0 }, tank.side);
        }
    }
    pen.polygon(area.center(), vec2(0.0, -7.0), 3, PAPER);
}
