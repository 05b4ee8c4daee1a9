//! Where a LAN match's players meet: who is in, who is ready, and what the host has chosen.

use std::sync::Arc;

use app::MAX_BOTS;
use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use bevy_egui::egui::{Align2, Rect, pos2, vec2};
use content::{Class, Skill};
use net::{Command, Member, PackedStage, Role, Setup};
use session::Party;
use sim::{Arena, Mode, Team};

use super::{
    Notice, chat,
    rows::{Menu, Rows},
    setup::{MapNames, pick_length},
    title::{MARGIN, shade},
};
use crate::{
    Library, Overlay,
    kit::{ACCENT, GOOD, MUTED, PAPER, Pen, Type, ink, team_colour, words},
    lan::Link,
    loading::ShowChosenMap,
    preferences::Preferences,
};

const WIDTH: f32 = 520.0;
const OPEN_WIDTH: f32 = 180.0;
const MEMBER_ROWS: usize = 11;
const MEMBER_ROW_HEIGHT: f32 = 23.0;

/// What the lobby remembers while it is open.
#[derive(Resource, Default)]
pub(super) struct Lobby {
    /// The map that is behind it.
    shown: Option<Arc<Arena>>,
    /// The host's pick, by its name in the list, and that being built.
    map: Option<String>,
    building: Option<Task<Result<PackedStage, app::Error>>>,
}

/// Sends a map once it is built, and puts whichever the match has behind the menu.
pub(super) fn follow_the_map(
    mut commands: Commands,
    (mut lobby, link): (ResMut<Lobby>, If<Res<Link>>),
    mut notice: ResMut<Notice>,
) {
    if let Some(built) = lobby.building.as_mut().and_then(check_ready) {
        lobby.building = None;
        match built {
            Ok(stage) => link.driver.command(Command::Stage(stage)),
            Err(error) => notice.show(error),
        }
    }
    if let Some(stage) = link.party.as_ref().and_then(|party| party.stage.as_ref())
        && lobby
            .shown
            .replace(stage.arena.clone())
            .is_none_or(|shown| !Arc::ptr_eq(&shown, &stage.arena))
    {
        commands.trigger(ShowChosenMap);
    }
}

pub(super) fn show(
    mut menu: Menu,
    (mut link, mut lobby): (If<ResMut<Link>>, ResMut<Lobby>),
    (maps, library, preferences): (Res<MapNames>, Res<Library>, Res<Preferences>),
    (mut draft, mut notice): (ResMut<chat::Draft>, ResMut<Notice>),
    mut overlay: ResMut<NextState<Overlay>>,
) -> Result {
    let Some(party) = link.party.clone() else { return Ok(()) };
    let Some(arena) = party.stage.as_ref().map(|stage| &stage.arena) else { return Ok(()) };
    let (pen, setup, is_a_player) = (menu.pen()?, &party.roster.setup, link.is_a_player());
    shade(&pen);
    let top = pen.screen.center().y - 250.0;
    let title = format!("{}'s match", setup.name);
    let kind = if pen.width(Type::Banner, &title) <= WIDTH { Type::Banner } else { Type::Heading };
    pen.fitted(pos2(MARGIN, top - 16.0), Align2::LEFT_BOTTOM, WIDTH, kind, PAPER, &title);

    let goes_back = menu.goes_back();
    let page = if party.is_coordinator { "host's lobby" } else { "lobby" };
    let mut rows = menu.rows(page, 0, pos2(MARGIN, top), WIDTH)?;
    if party.is_coordinator {
        if rows.button("Start battle") && lobby.building.is_none() {
            link.driver.command(Command::Start);
        }
    } else if is_a_player {
        link.choice.is_ready ^=
            rows.button(if link.choice.is_ready { "Not ready after all" } else { "I am ready" });
    }
    if is_a_player {
        if setup.mode.has_teams() {
            pick_team(&mut rows, "Team", &mut link);
        }
        rows.pick("Tank", &mut link.choice.class, &Class::ALL, words::class);
    }
    rows.gap();
    let players = party.roster.players().count() as u32;
    let bots = setup.bots_beside(players, arena);
    if party.is_coordinator {
        let mut names = maps.0.clone();
        let listed = names.iter().find(|name| name.eq_ignore_ascii_case(&arena.map.name));
        let chosen = lobby.map.as_ref().or(listed).unwrap_or(&arena.map.name).clone();
        names.extend(Some(chosen.clone()).filter(|chosen| !maps.0.contains(chosen)));
        let mut wanted = rules(&mut rows, setup, bots);
        if let Some(map) = rows.choice("Map", &chosen, &names, |name| words::capitalised(name)) {
            notice.clear();
            let (library, tanks, name) =
                (library.clone(), preferences.solo.tanks.clone(), map.clone());
            let build = async move { library.packed_stage(name.as_ref(), tanks.as_deref()) };
            // Each map has its own right number of tanks.
            (lobby.map, lobby.building, wanted.bots) =
                (Some(map), Some(AsyncComputeTaskPool::get().spawn(build)), None);
        }
        if wanted != *setup {
            link.driver.command(Command::SetUp(wanted));
        }
    } else {
        let (mode, length, skill) =
            (setup.mode.name(), app::clock(setup.duration_s), words::skill(setup.skill));
        rows.note(&format!("{mode} on {}, for {length}", arena.map.name), PAPER);
        rows.note(words::goal(setup.mode), MUTED);
        rows.note(&format!("Bots: {bots}, {}", skill.to_lowercase()), MUTED);
    }
    rows.gap();
    if rows.button("Players and connections") {
        overlay.set(Overlay::Players);
    }
    if rows.button("Leave") || goes_back && draft.0.is_empty() {
        link.leave();
    } else if goes_back {
        draft.0.clear();
    }

    let left = MARGIN + WIDTH + 24.0;
    let width = (pen.screen.width() - left - MARGIN).min(760.0);
    let members = Rect::from_min_size(
        pos2(left, top),
        vec2(width, 76.0 + MEMBER_ROWS as f32 * MEMBER_ROW_HEIGHT),
    );
    list_members(&pen, members, &party);
    let lines = Rect::from_min_size(members.left_bottom() + vec2(0.0, 6.0), vec2(width, 155.0));
    pen.panel(lines);
    crate::kit::chat_lines(
        &pen,
        lines.shrink(12.0),
        party.roster.lines.iter().map(|line| (line, 1.0)),
    );
    rows.continue_at(lines.left_bottom() + vec2(0.0, 6.0), width);
    chat::entry(&mut rows, &mut draft, &link);
    if link.page().is_some_and(|page| offer_the_link(&pen, &mut rows, members, &page)) {
        link.open_page().unwrap_or_else(|cause| notice.show(cause));
    }
    Ok(())
}

/// Large enough to read out across a room. Gives whether to open it.
fn offer_the_link(pen: &Pen, rows: &mut Rows, members: Rect, page: &str) -> bool {
    let size = vec2(members.width() - OPEN_WIDTH - 6.0, 64.0);
    let panel = Rect::from_min_size(members.min - vec2(0.0, 70.0), size);
    pen.panel(panel);
    let inner = panel.shrink2(vec2(16.0, 8.0));
    pen.text(
        inner.min,
        Align2::LEFT_TOP,
        Type::Small,
        MUTED,
        "The game, the scores and the replays are at",
    );
    let link = page.trim_end_matches('/');
    pen.fitted(inner.left_bottom(), Align2::LEFT_BOTTOM, inner.width(), Type::Strong, ACCENT, link);
    rows.continue_at(panel.right_top() + vec2(6.0, 18.0), OPEN_WIDTH);
    rows.button("Open the page")
}

pub(super) fn pick_team(rows: &mut Rows, label: &str, link: &mut Link) {
    let teams = [None, Some(Team::Blue), Some(Team::Orange)];
    rows.pick(label, &mut link.choice.team, &teams, |team| team.map_or("Either", words::team));
}

/// The set-up as the host's rows leave it.
fn rules(rows: &mut Rows, setup: &Setup, bots: u32) -> Setup {
    let mut wanted = setup.clone();
    rows.pick("Mode", &mut wanted.mode, &Mode::ALL, words::short_mode);
    if wanted.mode != setup.mode {
        // A limit in kills means nothing in captures.
        wanted.score_limit = None;
    }
    pick_length(rows, &mut wanted.duration_s);
    let count = rows.slider("Bots", bots as f32, 0.0..=MAX_BOTS as f32, 1.0, &bots.to_string());
    wanted.bots = count.map(|count| count as u32).or(setup.bots);
    rows.pick("Bot skill", &mut wanted.skill, &Skill::ALL, words::skill);
    wanted
}

fn list_members(pen: &Pen, panel: Rect, party: &Party) {
    pen.panel(panel);
    let (inner, roster) = (panel.shrink2(vec2(16.0, 12.0)), &party.roster);
    let (players, ready) =
        (roster.players().count(), roster.players().filter(|it| is_ready(it, party)).count());
    pen.text(
        inner.min,
        Align2::LEFT_TOP,
        Type::Strong,
        PAPER,
        format!("{ready} of {players} ready"),
    );
    if let Some(address) = party.addresses.first() {
        pen.text(
            inner.right_top() + vec2(0.0, 4.0),
            Align2::RIGHT_TOP,
            Type::Small,
            MUTED,
            format!("Others can join at {address}"),
        );
    }
    let status = if party.is_out_of_touch {
        "Waiting for the host…".into()
    } else if party.is_coordinator && (roster.setup.wait_for.is_none() || roster.games > 0) {
        "Start when you like. Anyone can still join later.".into()
    } else {
        app::waiting_for(roster)
    };
    pen.text(inner.left_bottom(), Align2::LEFT_BOTTOM, Type::Small, MUTED, status);

    let mut members = Vec::from_iter(roster.members());
    members.sort_by_key(|member| {
        (member.role != Role::Player, member.choice.team.map_or(2, |team| team as u8))
    });
    let columns = members.len().div_ceil(MEMBER_ROWS).clamp(1, 4);
    if let Some(hidden) = members.len().checked_sub(columns * MEMBER_ROWS + 1) {
        pen.text(
            inner.right_bottom(),
            Align2::RIGHT_BOTTOM,
            Type::Small,
            MUTED,
            format!("and {} more", hidden + 1),
        );
    }
    let width = inner.width() / columns as f32;
    for (index, member) in members.into_iter().take(columns * MEMBER_ROWS).enumerate() {
        let offset = vec2(
            (index / MEMBER_ROWS) as f32 * width,
            32.0 + (index % MEMBER_ROWS) as f32 * MEMBER_ROW_HEIGHT,
        );
        member_row(
            pen,
            Rect::from_min_size(inner.min + offset, vec2(width - 12.0, MEMBER_ROW_HEIGHT)),
            member,
            party,
        );
    }
}

/// The host shows that it is by starting.
fn is_ready(member: &Member, party: &Party) -> bool {
    member.choice.is_ready || member.id == party.roster.coordinator()
}

fn member_row(pen: &Pen, row: Rect, member: &Member, party: &Party) {
    let team = member.choice.team.filter(|_| party.roster.setup.mode.has_teams());
    if member.role == Role::Player {
        pen.painter.circle_filled(row.left_center() + vec2(6.0, 0.0), 5.0, ink(team_colour(team)));
    }
    let (state, colour) = match member.role {
        _ if member.id == party.roster.coordinator() => ("Host", ACCENT),
        _ if !member.is_linked => ("Linking", MUTED),
        Role::Spectator | Role::Dedicated => ("Watching", MUTED),
        Role::Player if is_ready(member, party) => ("Ready", GOOD),
        Role::Player => ("Not ready", MUTED),
    };
    let state = pen.text(row.right_center(), Align2::RIGHT_CENTER, Type::Label, colour, state);
    let has_room = row.width() > 260.0 && member.role == Role::Player;
    if has_room {
        pen.text(
            row.right_center() - vec2(130.0, 0.0),
            Align2::LEFT_CENTER,
            Type::Small,
            MUTED,
            words::class(member.choice.class),
        );
    }
    let room = if has_room { row.width() - 160.0 } else { state.left() - row.left() - 24.0 };
    let colour = if member.id == party.me { ACCENT } else { PAPER };
    pen.fitted(
        row.left_center() + vec2(20.0, 0.0),
        Align2::LEFT_CENTER,
        room,
        Type::Body,
        colour,
        &member.name,
    );
}
