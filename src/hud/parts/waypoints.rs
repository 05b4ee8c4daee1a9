//! Objectives and pings over the scene.

use ui::{Animated, Canvas, Colour, Id, Paint, Row, Style, anchor};

use super::{differs, pin, square};
use crate::{
    Hud, Model, icons,
    news::Stamp,
    readings::{self, Ping, Waypoint},
    theme::{INK, LABEL},
};

pub(super) fn waypoints(hud: &mut Hud, parent: Id) {
    let objectives = hud.add(parent, Style::FILL);
    hud.list(objectives, "objectives", readings::waypoints, WaypointRow::build);
    let pings = hud.add(parent, Style::FILL);
    hud.feed(pings, "pings", Ping::MOST, |canvas, parent| {
        PingRow(WaypointRow::build(canvas, parent))
    });
    for order in ["Take", "Guard", "Escort", "Stop", "Defend", "Bring it home"] {
        hud.prime(LABEL.haloed(), order);
    }
}

/// The ring round a point's letter.
pub(super) fn grip_ring(grip: Option<(f32, Colour)>) -> Paint {
    let (to, colour) = grip.unwrap_or_default();
    Paint::Arc { radius: 17.5, from: 0.0, to, width: 3.0, colour, halo: true }
}

struct WaypointRow {
    root: Id,
    /// It turns about the icon.
    pointer: Id,
    chevron: Id,
    ring: Id,
    icon: Id,
    order: Id,
    distance: Id,
}

impl WaypointRow {
    fn build(canvas: &mut Canvas, parent: Id) -> Self {
        let root = pin(canvas, parent);
        let pointer = pin(canvas, root);
        // The words go above, since tanks' markers gather below.
        let line = |y: f32| Style::sized(110.0, 15.0).at(anchor::CENTRE, 0.0, y);
        Self {
            root,
            pointer,
            chevron: canvas.add(pointer, square(12.0).at(anchor::CENTRE, 0.0, -25.0)),
            ring: canvas.add(root, square(0.0)),
            icon: canvas.add_text(root, square(24.0), LABEL.coloured(INK).centred(), ""),
            order: canvas.add_text(root, line(-42.0), LABEL.haloed().centred(), ""),
            distance: canvas.add_text(root, line(-27.0), LABEL.haloed().centred(), ""),
        }
    }

    fn follow(&self, canvas: &mut Canvas, waypoint: &Waypoint, before: Option<&Waypoint>) {
        canvas.set_shift(self.root, waypoint.at);
        if differs(waypoint, before, |it| &it.beyond) {
            canvas.set_shown(self.pointer, waypoint.beyond.is_some());
            waypoint.beyond.iter().for_each(|&way| canvas.set_turn(self.pointer, way));
        }
        if differs(waypoint, before, |it| &it.distance_m) {
            canvas.set_shown(self.distance, waypoint.distance_m.is_some());
            waypoint
                .distance_m
                .iter()
                .for_each(|it| canvas.set_text(self.distance, format_args!("{it} m")));
        }
    }

    fn dress(&self, canvas: &mut Canvas, icon: ui::Icon, colour: Colour) {
        canvas.set_paint(self.chevron, Paint::haloed(icons::CHEVRON, colour));
        canvas.set_paint(self.icon, Paint::haloed(icon, colour));
    }
}

impl Row for WaypointRow {
    type Item = Waypoint;
    type Key = usize;

    fn key(waypoint: &Waypoint) -> usize {
        waypoint.index
    }

    fn root(&self) -> Id {
        self.root
    }

    fn show(&self, canvas: &mut Canvas, waypoint: &Waypoint, before: Option<&Waypoint>) {
        self.follow(canvas, waypoint, before);
        if differs(waypoint, before, |it| &it.grip) {
            canvas.set_paint(self.ring, grip_ring(waypoint.grip));
        }
        let looks = |it: &Waypoint| (it.colour, it.letter, it.order, it.icon);
        if before.is_none_or(|before| looks(before) != looks(waypoint)) {
            self.dress(canvas, waypoint.icon, waypoint.colour);
            canvas.set_text(self.icon, waypoint.letter);
            canvas.set_text(self.order, waypoint.order);
        }
    }
}

struct PingRow(WaypointRow);

impl Row for PingRow {
    type Item = Ping;
    type Key = Stamp;

    fn key(ping: &Ping) -> Stamp {
        ping.stamp
    }

    fn root(&self) -> Id {
        self.0.root
    }

    fn show(&self, canvas: &mut Canvas, _: &Ping, _: Option<&Ping>) {
        self.0.dress(canvas, icons::PING, crate::theme::ACCENT);
    }
}

impl Animated<Model> for PingRow {
    fn is_over(model: &Model, ping: &Ping) -> bool {
        ping.opacity(&model.frame) == 0.0
    }

    fn animate(&self, canvas: &mut Canvas, model: &Model, ping: &Ping) {
        self.0.follow(canvas, &ping.waypoint(model), None);
        canvas.set_zoom(self.0.root, ping.zoom(&model.frame));
        canvas.set_opacity(self.0.root, ping.opacity(&model.frame));
    }
}
