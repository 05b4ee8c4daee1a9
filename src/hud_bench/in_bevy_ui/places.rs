//! What stands for a place: markers over the scene, and the minimap.

use std::f32::consts::TAU;

use bevy::prelude::*;
use hud::{
    Model, icons,
    readings::{self, Bearing, Blip, Detail, MINIMAP_SIDE, Marker, Pace, Waypoint},
    theme::{ACCENT, DARK_TRACK, INK, MARGIN, PANEL, PAPER},
    words,
};
use sim::{EventId, TankId};
use ui::Colour;

use super::kit::{Kit, Rows, boxed, centred, rounded, tint};
use crate::{icon_sheet::IconSheet, recent::Recent};

fn middle() -> Node {
    Node { left: percent(50), top: percent(50), ..centred(0.0, 0.0, 0.0) }
}

/// A slice of a turn, clockwise from `start`.
fn slice(start: f32, turns: f32, colour: Colour) -> Vec<Gradient> {
    let stops = [(colour, 0.0), (colour, turns), (Colour::CLEAR, turns), (Colour::CLEAR, 1.0)];
    let stops = stops.map(|(colour, turns)| AngularColorStop::new(tint(colour), turns * TAU));
    vec![
        ConicGradient { start, stops: stops.into(), position: UiPosition::CENTER, ..default() }
            .into(),
    ]
}

/// With its ping's id if it has one, its zoom and its opacity.
type Shown = (Waypoint, Option<EventId>, f32, f32);

pub(super) struct Markers {
    tanks: Rows<TankId, Marker, 4>,
    names: Rows<TankId, Marker, 3>,
    waypoints: Rows<(usize, Option<EventId>), Shown, 7>,
}

impl Markers {
    pub(super) fn new(kit: &mut Kit, parent: Entity) -> Self {
        let [tanks, names, waypoints] = [(); 3].map(|()| kit.spawn(parent, middle()));
        Self { tanks: Rows::new(tanks), names: Rows::new(names), waypoints: Rows::new(waypoints) }
    }

    pub(super) fn follow(&mut self, kit: &mut Kit, model: &Model, recent: &Recent) {
        readings::markers(model, &mut self.tanks.items);
        self.tanks.items.retain(|marker| marker.detail > Detail::Hidden);
        self.names.items.extend(self.tanks.items.iter().filter(|it| it.name.is_some()).cloned());
        let spawn = |kit: &mut Kit, parent| {
            let root = kit.spawn(parent, centred(0.0, 0.0, 0.0));
            let frame = kit.panel(root, rounded(boxed(-19.0, -23.0, 38.0, 6.0), 3.0), DARK_TRACK);
            [root, kit.icon(root, default()), frame, kit.panel(frame, default(), PAPER)]
        };
        self.tanks.sync(
            kit,
            |it| it.tank,
            spawn,
            |kit, [root, icon, frame, bar], marker| {
                let side = marker.icon_side();
                kit.shift(root, marker.at);
                kit.change(icon, |it: &mut Node| {
                    *it = centred(0.0, -side / 2.0, side * IconSheet::GROWTH)
                });
                kit.draw(icon, marker.icon(), marker.colour, true);
                kit.show(frame, marker.detail >= Detail::Full);
                kit.change(bar, |it: &mut Node| {
                    *it = rounded(boxed(1.0, 1.0, 36.0 * marker.health_share, 4.0), 2.0)
                });
                kit.fill(bar, marker.colour);
            },
        );
        let spawn = |kit: &mut Kit, parent| {
            let root = kit.spawn(parent, centred(0.0, 0.0, 0.0));
            let name = kit.label(root, boxed(-65.0, -39.0, 130.0, 15.0), Justify::Center, true);
            [root, name, kit.label(root, boxed(12.0, -15.0, 110.0, 15.0), Justify::Left, true)]
        };
        self.names.sync(
            kit,
            |it| it.tank,
            spawn,
            |kit, [root, name, figures], marker| {
                kit.shift(root, marker.at);
                kit.write(name, marker.name.as_deref().unwrap_or_default(), PAPER);
                kit.show(figures, marker.detail == Detail::Target);
                if marker.detail == Detail::Target {
                    kit.write(
                        figures,
                        format_args!("{} {}", words::class(marker.class), marker.health),
                        PAPER,
                    );
                }
            },
        );
        self.follow_waypoints(kit, model, recent);
    }

    fn follow_waypoints(&mut self, kit: &mut Kit, model: &Model, recent: &Recent) {
        let (frame, mut objectives) = (&model.frame, Vec::new());
        readings::waypoints(model, &mut objectives);
        let pings = recent
            .pings
            .iter()
            .map(|it| (it.waypoint(model), Some(it.stamp.1), it.zoom(frame), it.opacity(frame)));
        self.waypoints
            .items
            .extend(objectives.into_iter().map(|it| (it, None, 1.0, 1.0)).chain(pings));
        let spawn = |kit: &mut Kit, parent| {
            let root = kit.spawn(parent, centred(0.0, 0.0, 0.0));
            let pointer = kit.spawn(root, centred(0.0, 0.0, 0.0));
            let ring =
                Node { border: UiRect::all(px(3)), ..rounded(centred(0.0, 0.0, 35.0), 17.5) };
            [
                root,
                pointer,
                kit.icon(pointer, centred(0.0, -25.0, 12.0 * IconSheet::GROWTH)),
                kit.spawn(root, (ring, BorderGradient::default())),
                kit.icon(root, centred(0.0, 0.0, 24.0 * IconSheet::GROWTH)),
                kit.label(root, boxed(-12.0, -7.0, 24.0, 15.0), Justify::Center, false),
                kit.label(root, boxed(-55.0, 20.0, 110.0, 15.0), Justify::Center, true),
            ]
        };
        self.waypoints.sync(
            kit,
            |it| (it.0.index, it.1),
            spawn,
            |kit, entities, &(waypoint, _, zoom, opacity)| {
                let ([root, pointer, chevron, ring, icon, letter, distance], colour) =
                    (entities, waypoint.colour.faded(opacity));
                kit.shift(root, waypoint.at);
                kit.zoom(root, zoom);
                kit.show(pointer, waypoint.beyond.is_some());
                kit.turn(pointer, waypoint.beyond.unwrap_or(0.0));
                kit.draw(chevron, icons::CHEVRON, colour, true);
                let grip = waypoint.grip.map(|(share, colour)| slice(0.0, share, colour));
                kit.change(ring, |it: &mut BorderGradient| it.0 = grip.unwrap_or_default());
                kit.draw(icon, waypoint.icon, colour, true);
                kit.write(letter, waypoint.letter, INK);
                kit.show(distance, waypoint.distance_m.is_some());
                if let Some(metres) = waypoint.distance_m {
                    kit.write(distance, format_args!("{metres} m"), PAPER.faded(opacity));
                }
            },
        );
    }
}

pub(super) struct Minimap {
    cone: Entity,
    arrow: Entity,
    bearing: Option<Bearing>,
    pace: Pace,
    blips: Rows<(u8, u32), Blip, 1>,
    letters: Rows<(u8, u32), Blip, 1>,
    /// Each with its place, zoom and opacity.
    pings: Rows<EventId, (EventId, Vec2, f32, f32), 1>,
}

impl Minimap {
    pub(super) fn new(kit: &mut Kit, parent: Entity, map: Handle<Image>) -> Self {
        let outer = rounded(boxed(0.0, 0.0, MINIMAP_SIDE + 8.0, MINIMAP_SIDE + 8.0), 5.0);
        let outer =
            Node { left: auto(), top: auto(), right: px(MARGIN), bottom: px(MARGIN), ..outer };
        let frame = kit.panel(parent, outer, PANEL);
        let square =
            Node { overflow: Overflow::clip(), ..boxed(4.0, 4.0, MINIMAP_SIDE, MINIMAP_SIDE) };
        let terrain = kit
            .spawn(frame, (square, ImageNode::new(map).with_color(Color::srgb(0.64, 0.64, 0.64))));
        let [under, blips, letters, over] = [(); 4].map(|()| kit.spawn(terrain, middle()));
        let cone = kit
            .spawn(under, (rounded(centred(0.0, 0.0, 150.0), 75.0), BackgroundGradient::default()));
        let arrow = kit.icon(over, centred(0.0, 0.0, 13.0 * IconSheet::GROWTH));
        kit.draw(arrow, icons::ARROW, PAPER, true);
        Self {
            cone,
            arrow,
            bearing: None,
            pace: Pace::BLIPS,
            blips: Rows::new(blips),
            letters: Rows::new(letters),
            pings: Rows::new(over),
        }
    }

    pub(super) fn follow(&mut self, kit: &mut Kit, model: &Model, recent: &Recent) {
        let (bearing, frame) = (Bearing::of(model), &model.frame);
        if self
            .bearing
            .replace(bearing)
            .is_none_or(|before| before.cone_turns != bearing.cone_turns)
        {
            let cone = slice(-bearing.cone_turns * TAU / 2.0, bearing.cone_turns, PAPER.faded(0.2));
            kit.change(self.cone, |it: &mut BackgroundGradient| it.0 = cone);
        }
        for (entity, turn) in [(self.cone, bearing.view), (self.arrow, bearing.hull)] {
            kit.shift(entity, bearing.at);
            kit.turn(entity, turn);
        }
        if self.pace.is_due(model) {
            self.follow_blips(kit, model);
        }
        self.pings.items.extend(recent.pings.iter().map(|ping| {
            (
                ping.stamp.1,
                readings::on_minimap(model, ping.place.xz()),
                ping.ripple(frame),
                ping.opacity(frame),
            )
        }));
        let spawn = |kit: &mut Kit, parent| {
            [kit.spawn(
                parent,
                Node { border: UiRect::all(px(2)), ..rounded(centred(0.0, 0.0, 20.0), 10.0) },
            )]
        };
        self.pings.sync(
            kit,
            |it| it.0,
            spawn,
            |kit, [ring], &(_, at, zoom, opacity)| {
                kit.shift(ring, at);
                kit.zoom(ring, zoom);
                kit.change(ring, |it: &mut BorderColor| {
                    *it = BorderColor::all(tint(ACCENT.faded(opacity)))
                });
            },
        );
    }

    fn follow_blips(&mut self, kit: &mut Kit, model: &Model) {
        readings::blips(model, &mut self.blips.items);
        self.blips.items.retain(|blip| blip.opacity > 0.0);
        self.letters.items.extend(self.blips.items.iter().filter(|blip| !blip.letter.is_empty()));
        self.blips.sync(
            kit,
            |it| it.key,
            |kit, parent| [kit.icon(parent, default())],
            |kit, [icon], blip| {
                kit.shift(icon, blip.at);
                kit.change(icon, |it: &mut Node| {
                    *it = centred(0.0, 0.0, blip.side * IconSheet::GROWTH)
                });
                kit.draw(icon, blip.icon, blip.colour.faded(blip.opacity), true);
            },
        );
        let spawn = |kit: &mut Kit, parent| {
            [kit.label(parent, centred(0.0, 0.0, 15.0), Justify::Center, false)]
        };
        self.letters.sync(
            kit,
            |it| it.key,
            spawn,
            |kit, [letter], blip| {
                kit.shift(letter, blip.at);
                kit.write(letter, blip.letter, INK);
            },
        );
    }
}
