//! The pages that lead to a LAN match: hosting one, and joining one.

use bevy::prelude::*;
use bevy_egui::egui::{Align2, pos2};
use net::MAX_NAME_CHARS;
use session::{Browser, Listing};
use sim::Mode;

use super::{
    Notice,
    rows::{Menu, Rows},
    title::{MARGIN, heading},
};
use crate::{
    Screen,
    kit::{MUTED, PAPER, Type, words},
    lan::{Connect, Connecting, Link, Network},
    preferences::Preferences,
};

const WIDTH: f32 = 500.0;
const MAX_PASSWORD_CHARS: usize = 200;
const UPLINKS_KBIT: [Option<u32>; 4] = [None, Some(128), Some(256), Some(1000)];
const MATCHES_PER_PAGE: usize = 7;
/// The rows of the list come after the page's others.
const FIRST_MATCH_ROW: i32 = 7;

/// Looks for matches while the join page is open.
#[derive(Resource)]
pub(super) struct Search {
    browser: Browser,
    page: usize,
}

pub(super) fn begin_search(
    mut commands: Commands,
    network: Res<Network>,
    mut notice: ResMut<Notice>,
) {
    match Browser::open(network.connection.bind) {
        Ok(browser) => commands.insert_resource(Search { browser, page: 0 }),
        Err(error) => notice.show(error),
    }
}

pub(super) fn end_search(mut commands: Commands) {
    commands.remove_resource::<Search>();
}

/// The four rows that both pages have.
fn about_you(
    rows: &mut Rows,
    preferences: &mut Preferences,
    network: &mut Network,
    roles: [&str; 2],
) {
    rows.text("Your name", &mut preferences.solo.name, MAX_NAME_CHARS);
    rows.secret("Password", &mut network.connection.password, MAX_PASSWORD_CHARS);
    let role = rows.choice("Take part", &network.has_no_tank, &[false, true], |&it| {
        roles[usize::from(it)].into()
    });
    network.has_no_tank = role.unwrap_or(network.has_no_tank);
    let mut uplinks = UPLINKS_KBIT.to_vec();
    if !uplinks.contains(&preferences.uplink_kbit) {
        uplinks.push(preferences.uplink_kbit);
    }
    let uplink = rows.choice("Upload limit", &preferences.uplink_kbit, &uplinks, |&it| {
        it.map_or("Auto".into(), words::kbit)
    });
    preferences.uplink_kbit = uplink.unwrap_or(preferences.uplink_kbit);
}

/// Gives up a join that is under way, or else leaves the page.
fn go_back(commands: &mut Commands, is_busy: bool, screen: &mut NextState<Screen>) {
    commands.remove_resource::<Connecting>();
    commands.remove_resource::<Link>();
    if is_busy {
        // It may have been let in on this very frame.
        screen.reset();
    } else {
        screen.set(Screen::Title);
    }
}

pub(super) fn host(
    mut menu: Menu,
    mut commands: Commands,
    (mut preferences, mut network): (ResMut<Preferences>, ResMut<Network>),
    (connecting, link): (Option<Res<Connecting>>, Option<Res<Link>>),
    mut screen: ResMut<NextState<Screen>>,
) -> Result {
    let pen = menu.pen()?;
    let (top, goes_back) = (heading(&pen, "Host a match", 200.0).y, menu.goes_back());
    let is_busy = connecting.is_some() || link.is_some();
    let mut rows = menu.rows("host", 4, pos2(MARGIN, top), WIDTH)?;
    about_you(&mut rows, &mut preferences, &mut network, ["In a tank", "Only host"]);
    rows.gap();
    if rows.button(if is_busy { "Opening…" } else { "Open the lobby" }) && !is_busy {
        commands.trigger(Connect(None));
    }
    if rows.button("Back") || goes_back {
        go_back(&mut commands, false, &mut screen);
    }
    let note = "Everyone on your network will see the match in their list. With no password, any of them \
                can join. If you leave, another player takes over.";
    pen.paragraph(pos2(MARGIN, top + 340.0), WIDTH, Type::Body, PAPER, note);
    Ok(())
}

pub(super) fn join(
    mut menu: Menu,
    mut commands: Commands,
    (mut preferences, mut network): (ResMut<Preferences>, ResMut<Network>),
    (connecting, link): (Option<Res<Connecting>>, Option<Res<Link>>),
    (mut search, mut notice): (Option<ResMut<Search>>, ResMut<Notice>),
    mut screen: ResMut<NextState<Screen>>,
) -> Result {
    let pen = menu.pen()?;
    let (top, goes_back) = (heading(&pen, "Join a match", 200.0).y, menu.goes_back());
    let is_busy = connecting.is_some() || link.is_some();
    let mut rows = menu.rows("join", FIRST_MATCH_ROW, pos2(MARGIN, top), WIDTH)?;
    let password = network.connection.password.clone();
    about_you(&mut rows, &mut preferences, &mut network, ["In a tank", "Only watch"]);
    if network.connection.password != password {
        notice.clear();
    }
    rows.gap();
    let is_entered =
        rows.text("Address", &mut preferences.address, app::Settings::MAX_ADDRESS_CHARS);
    let is_pressed = rows.button(if is_busy { "Joining…" } else { "Join by address" });
    let mut address = (is_entered || is_pressed).then(|| preferences.address.clone());
    if rows.button(if is_busy { "Cancel" } else { "Back" }) || goes_back {
        go_back(&mut commands, is_busy, &mut screen);
    }

    let left = MARGIN + WIDTH + 32.0;
    pen.outlined(
        pos2(left, top - 14.0),
        Align2::LEFT_BOTTOM,
        Type::Strong,
        PAPER,
        "On this network",
    );
    rows.continue_at(pos2(left, top), (pen.screen.width() - left - MARGIN).min(720.0));
    if let Some(search) = &mut search {
        address = list(&mut rows, search).or(address);
    }
    if let Some(address) = address.filter(|_| !is_busy) {
        commands.trigger(Connect(Some(address)));
    }
    Ok(())
}

/// Gives the address of the one that is pressed.
fn list(rows: &mut Rows, search: &mut Search) -> Option<String> {
    search.browser.refresh();
    let listings = Vec::from_iter(search.browser.listings());
    if listings.is_empty() {
        rows.note(
            "Looking for matches… One on another network can be joined by its address.",
            MUTED,
        );
        return None;
    }
    let pages = listings.len().div_ceil(MATCHES_PER_PAGE);
    let mut pressed = None;
    for listing in
        listings.iter().skip(search.page % pages * MATCHES_PER_PAGE).take(MATCHES_PER_PAGE)
    {
        let Listing { name, map, mode, players, address, .. } = listing;
        let mode = Mode::ALL
            .into_iter()
            .find(|known| known.id() == mode)
            .map_or(mode.as_str(), |it| words::short_mode(it));
        let players = if *players == 1 { "1 player".into() } else { format!("{players} players") };
        if rows.detailed_button(
            name,
            &format!("{mode} on {map} · {players} · {}", app::state_of(listing)),
        ) {
            pressed = Some(address.to_string());
        }
    }
    if pages > 1 && rows.button(&format!("More ({} of {pages})", search.page % pages + 1)) {
        search.page += 1;
    }
    pressed
}
