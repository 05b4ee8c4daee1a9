//! What comes in rows: the team lists, the kill feed and the scoreboard.

use bevy::prelude::*;
use hud::{
    Model, icons,
    readings::{self, Kill, Member, Pace, Standing, Standings},
    theme::{ACCENT, MARGIN, MUTED, PANEL, PAPER},
    words,
};
use sim::{EventId, TankId};
use ui::Colour;

use super::kit::{Kit, Rows, boxed, centred, rounded};
use crate::recent::Recent;

fn column(left: Val, right: Val, top: f32, width: f32, padding: f32) -> Node {
    let (flex_direction, padding) = (FlexDirection::Column, UiRect::all(px(padding)));
    Node {
        left,
        right,
        height: auto(),
        flex_direction,
        padding,
        ..rounded(boxed(0.0, top, width, 0.0), 5.0)
    }
}

fn line(height: f32) -> Node {
    Node { height: px(height), ..default() }
}

pub(super) struct Sides {
    teams: [Rows<TankId, Member, 5>; 2],
    paces: [Pace; 2],
    /// Each with its opacity.
    kills: Rows<EventId, (Kill, f32), 6>,
}

impl Sides {
    pub(super) fn new(kit: &mut Kit, parent: Entity) -> Self {
        let edges = [(px(MARGIN), auto()), (auto(), px(MARGIN))];
        let teams = edges
            .map(|(left, right)| kit.panel(parent, column(left, right, MARGIN, 136.0, 3.0), PANEL));
        let feed = column(auto(), px(MARGIN + 142.0), MARGIN, 300.0, 0.0);
        let feed = kit.spawn(parent, Node { align_items: AlignItems::End, row_gap: px(3), ..feed });
        Self { teams: teams.map(Rows::new), paces: Pace::TEAMS, kills: Rows::new(feed) }
    }

    pub(super) fn follow(&mut self, kit: &mut Kit, model: &Model, recent: &Recent) {
        for (list, rows) in self.teams.iter_mut().enumerate() {
            if !self.paces[list].is_due(model) {
                continue;
            }
            readings::members(model, list, &mut rows.items);
            let spawn = |kit: &mut Kit, parent| {
                let root = kit.spawn(parent, line(14.0));
                [
                    root,
                    kit.panel(root, default(), PAPER),
                    kit.icon(root, centred(8.0, 7.0, 14.0)),
                    kit.text(root, boxed(18.0, 0.0, 90.0, 14.0), 11.0, Justify::Left),
                    kit.text(root, boxed(105.0, 0.0, 22.0, 14.0), 11.0, Justify::Right),
                ]
            };
            rows.sync(
                kit,
                |it| it.tank,
                spawn,
                |kit, [_, health, icon, name, kills], member| {
                    let (opacity, share) = (member.opacity(), member.health_share.unwrap_or(0.0));
                    kit.change(health, |it: &mut Node| {
                        *it = rounded(boxed(0.0, 0.0, 130.0 * share, 13.0), 2.0)
                    });
                    kit.fill(health, member.colour.faded(0.17));
                    kit.draw(icon, member.icon, member.colour.faded(opacity), false);
                    kit.write(
                        name,
                        &member.name,
                        if member.is_viewer { ACCENT } else { PAPER }.faded(opacity),
                    );
                    kit.write(kills, member.tally.kills, MUTED.faded(opacity));
                },
            );
        }
        self.kills
            .items
            .extend(recent.kills.iter().map(|kill| (kill.clone(), kill.opacity(&model.frame))));
        let spawn = |kit: &mut Kit, parent| {
            let (padding, align_items) = (UiRect::horizontal(px(7)), AlignItems::Center);
            let root = kit.panel(
                parent,
                Node { padding, align_items, column_gap: px(5), ..rounded(line(22.0), 4.0) },
                PANEL,
            );
            let icon = |kit: &mut Kit| kit.icon(root, Node { width: px(14), ..line(14.0) });
            let name = |kit: &mut Kit| kit.text(root, default(), 12.0, Justify::Left);
            [root, icon(kit), name(kit), icon(kit), icon(kit), name(kit)]
        };
        self.kills.sync(
            kit,
            |it| it.0.stamp.1,
            spawn,
            |kit, entities, &(ref kill, opacity)| {
                kit.fill(entities[0], PANEL.faded(opacity));
                kit.draw(entities[3], icons::SHELL, PAPER.faded(opacity), false);
                for (first, (name, colour, icon)) in [1, 4].into_iter().zip(&kill.tanks) {
                    kit.draw(entities[first], *icon, colour.faded(opacity), false);
                    kit.write(entities[first + 1], name, colour.faded(opacity));
                }
            },
        );
    }
}

/// Each column's title and rows.
pub(super) struct Scoreboard([(Entity, Rows<TankId, Standing, 9>); 2]);

fn numbers(kit: &mut Kit, row: Entity, top: f32) -> [Entity; 3] {
    [348.0, 400.0, 460.0]
        .map(|right| kit.text(row, boxed(right - 50.0, top, 50.0, 15.0), 12.0, Justify::Right))
}

impl Scoreboard {
    pub(super) fn new(kit: &mut Kit, parent: Entity) -> Self {
        Self([155.0, 645.0].map(|left| {
            let panel = kit.panel(parent, column(px(left), auto(), 76.0, 480.0, 6.0), PANEL);
            let head = kit.spawn(panel, line(30.0));
            for (cell, title) in
                numbers(kit, head, 8.0).into_iter().zip(["Kills", "Deaths", "Damage"])
            {
                kit.write(cell, title, MUTED);
            }
            let rows =
                kit.spawn(panel, Node { flex_direction: FlexDirection::Column, ..default() });
            (kit.text(head, boxed(8.0, 4.0, 200.0, 22.0), 18.0, Justify::Left), Rows::new(rows))
        }))
    }

    pub(super) fn follow(&mut self, kit: &mut Kit, model: &Model) {
        for (index, (title, rows)) in self.0.iter_mut().enumerate() {
            let Some(head) = Standings::of(model, index) else { continue };
            kit.write(
                *title,
                format_args!("{}  {}", head.title, head.score.unwrap_or(0)),
                head.colour,
            );
            readings::standings(model, index, &mut rows.items);
            let spawn = |kit: &mut Kit, parent| {
                let root = kit.panel(parent, rounded(line(17.0), 4.0), Colour::CLEAR);
                let mut cell = |left, width, justify| {
                    kit.text(root, boxed(left, 1.0, width, 15.0), 12.0, justify)
                };
                let (rank, name) =
                    (cell(8.0, 18.0, Justify::Right), cell(50.0, 176.0, Justify::Left));
                let (bot, class) =
                    (cell(232.0, 22.0, Justify::Left), cell(260.0, 48.0, Justify::Left));
                let [kills, deaths, damage] = numbers(kit, root, 1.0);
                [
                    root,
                    rank,
                    kit.icon(root, centred(38.0, 8.5, 14.0)),
                    name,
                    bot,
                    class,
                    kills,
                    deaths,
                    damage,
                ]
            };
            rows.sync(
                kit,
                |it| it.tank,
                spawn,
                |kit, [root, rank, icon, name, bot, class, numbers @ ..], row| {
                    let opacity = if row.is_alive { 1.0 } else { 0.35 };
                    let (loud, quiet) = (
                        if row.is_viewer { ACCENT } else { PAPER }.faded(opacity),
                        MUTED.faded(opacity),
                    );
                    kit.fill(root, if row.is_viewer { ACCENT.faded(0.05) } else { Colour::CLEAR });
                    kit.write(rank, row.rank, quiet);
                    kit.draw(icon, row.icon, row.colour.faded(opacity), false);
                    kit.write(name, &row.name, loud);
                    kit.write(bot, if row.is_bot { "bot" } else { "" }, quiet);
                    kit.write(class, words::class(row.class), quiet);
                    let counts = [row.tally.kills, row.tally.deaths, row.tally.damage];
                    numbers
                        .into_iter()
                        .zip(counts)
                        .for_each(|(cell, count)| kit.write(cell, count, loud));
                },
            );
            rows.put_in_order(kit);
        }
    }
}
