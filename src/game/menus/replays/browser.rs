//! The list of replays. Typing searches, up and down pick a replay, and left and right what to do with it.

use std::path::PathBuf;

use app::{HubLink, Saying};
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Rect, vec2};
use replay::{Query, Row};

use super::{
    Desk,
    library::Listing,
    table::{self, COLUMNS, WIDTH},
};
use crate::{
    Screen,
    input::Nav,
    kit::{MUTED, PAPER, Type},
    menus::{Bulletins, Notice, rows::Menu},
    theatre::OpenReplay,
};

const MOST_CHARS: usize = 160;
const SHARED_SHOWN_S: f32 = 15.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Deed {
    Watch,
    Favourite,
    Rename,
    Delete,
    ShowInFolder,
    Sort,
    OnlyFavourites,
    Share,
    /// Shows a hub's library, or another hub's.
    Hub,
    Folder,
    Back,
}

fn deeds(listing: &Listing) -> &'static [Deed] {
    use Deed::*;
    match listing.hub {
        None => &[
            Watch,
            Favourite,
            Rename,
            Delete,
            ShowInFolder,
            Sort,
            OnlyFavourites,
            Share,
            Hub,
            Back,
        ],
        Some(_) => &[Watch, Sort, Hub, Folder, Back],
    }
}

#[derive(Debug, Default, PartialEq)]
enum Asking {
    #[default]
    Nothing,
    Name(String),
    ToDelete,
    /// The link of the hub to show, or to share with.
    Link(Deed, String),
}

#[derive(Resource, Default)]
pub(super) struct Browser {
    pub query: Query,
    /// An index into [`deeds`].
    deed: usize,
    /// In rows.
    pub scroll: f32,
    /// The selection that was last brought into view.
    pub scrolled_to: usize,
    asking: Asking,
    /// The replay that was selected when it was asked.
    asked_of: Option<PathBuf>,
}

pub(super) fn show(
    mut menu: Menu,
    (mut browser, mut listing): (ResMut<Browser>, ResMut<Listing>),
    (mut notice, mut screen): (ResMut<Notice>, ResMut<NextState<Screen>>),
    (mut bulletins, time): (ResMut<Bulletins>, Res<Time<Real>>),
    mut commands: Commands,
) -> Result {
    let (desk, step, browser) = (Desk::new(menu.pen()?, "replays"), menu.step(), &mut *browser);
    match listing.refresh(&browser.query) {
        Ok(Some(news)) => bulletins.post_for("share", Saying::News(news), &time, SHARED_SHOWN_S),
        Ok(None) => {}
        Err(error) => notice.show(error),
    }
    let deeds = deeds(&listing);
    let (pen, top_left) = (&desk.pen, desk.pen.screen.center() - vec2(WIDTH / 2.0, 250.0));
    pen.dim(0.6);
    let title =
        pen.text(top_left - vec2(0.0, 16.0), Align2::LEFT_BOTTOM, Type::Banner, PAPER, "Replays");
    if let Some(hub) = &listing.hub {
        let (at, room) = (title.right_bottom() + vec2(16.0, -8.0), WIDTH - 550.0 - title.width());
        pen.fitted(at, Align2::LEFT_BOTTOM, room, Type::Strong, MUTED, &format!("at {hub}"));
    }
    let field = Rect::from_min_size(top_left + vec2(WIDTH - 520.0, -58.0), vec2(520.0, 42.0));
    match &mut browser.asking {
        Asking::Name(name) => text_field(&desk, field, "New name", name),
        Asking::Link(_, link) => text_field(&desk, field, "Hub's link", link),
        _ => text_field(&desk, field, "Search", &mut browser.query.search),
    }

    let table = Rect::from_min_size(top_left, vec2(WIDTH, table::HEIGHT));
    let clicked = table::show(&desk, table, browser, &mut listing, step);
    let row = listing.row(listing.selected).cloned();
    // A search or a sort moves the selection too, and an answer must never be taken for another file.
    let selected = row.as_ref().map(|row| row.path.clone());
    if std::mem::replace(&mut browser.asked_of, selected) != browser.asked_of {
        browser.asking = Asking::Nothing;
    }
    let sideways = isize::from(step == Some(Nav::Right)) - isize::from(step == Some(Nav::Left));
    if sideways != 0 && !matches!(browser.asking, Asking::Name(_) | Asking::Link(..)) {
        browser.deed = (browser.deed as isize + sideways).rem_euclid(deeds.len() as isize) as usize;
        browser.asking = Asking::Nothing;
    }
    let keys = Rect::from_min_size(table.left_bottom() + vec2(0.0, 10.0), vec2(WIDTH, 54.0));
    let pressed = buttons(&desk, keys, browser, &listing, row.as_ref());
    let deed = match step {
        Some(Nav::Confirm) => Some(deeds[browser.deed]),
        Some(Nav::Back | Nav::Menu) if std::mem::take(&mut browser.asking) == Asking::Nothing => {
            Some(Deed::Back)
        }
        _ => clicked.or(pressed),
    };
    let Some(deed) = deed else { return Ok(()) };
    notice.clear();
    match (deed, row, std::mem::take(&mut browser.asking)) {
        (Deed::Back, ..) => screen.set(Screen::Title),
        (Deed::Sort, ..) => {
            let column = COLUMNS.iter().position(|it| it.1 == browser.query.sort_by).unwrap_or(0);
            (browser.query.sort_by, browser.query.is_reversed) =
                (COLUMNS[(column + 1) % COLUMNS.len()].1, false);
        }
        (Deed::OnlyFavourites, ..) => browser.query.only_favourites ^= true,
        (Deed::Folder, ..) => visit(None, browser, &mut listing),
        (Deed::Hub | Deed::Share, row, Asking::Link(asked, text)) if asked == deed => {
            match (text.parse::<HubLink>().map(|it| it.or_as_before(listing.last_hub.clone())), row)
            {
                (Ok(hub), Some(row)) if deed == Deed::Share => listing.share(row.path, hub),
                (Ok(hub), _) => visit(Some(hub), browser, &mut listing),
                (Err(cause), _) => {
                    notice.show(cause);
                    browser.asking = Asking::Link(asked, text);
                }
            }
        }
        (Deed::Hub, ..) | (Deed::Share, Some(_), _) => {
            let link = listing.last_hub.as_ref().map(ToString::to_string);
            browser.asking = Asking::Link(deed, link.unwrap_or_default());
        }
        (Deed::ShowInFolder, row, _) => {
            let path = row.map_or(listing.shelf().folder().to_owned(), |row| row.path);
            app::show_in_folder(&path).unwrap_or_else(|cause| notice.show(cause));
        }
        (_, None, _) => {}
        (Deed::Watch, Some(row), _) => commands.trigger(OpenReplay(row.path)),
        (Deed::Favourite, Some(row), _) => {
            listing.send(move |shelf| {
                shelf.set_favourite(&row.path, !row.is_favourite).map(|()| None)
            });
        }
        (Deed::Rename, Some(row), Asking::Name(name)) => {
            listing.send(move |shelf| shelf.rename(&row.path, &name).map(Some))
        }
        (Deed::Rename, Some(row), _) => browser.asking = Asking::Name(row.name),
        (Deed::Delete, Some(row), Asking::ToDelete) => {
            listing.send(move |shelf| shelf.delete(&row.path).map(|()| None))
        }
        (Deed::Delete, ..) => browser.asking = Asking::ToDelete,
    }
    debug!("deed={deed:?} asking={:?}", browser.asking);
    Ok(())
}

fn visit(hub: Option<HubLink>, browser: &mut Browser, listing: &mut Listing) {
    (browser.deed, browser.query.only_favourites) = (0, false);
    listing.show(hub);
}

/// It always has the keyboard, and starts with all of its text selected.
fn text_field(desk: &Desk, rect: Rect, label: &str, text: &mut String) {
    desk.pen.panel(rect);
    desk.pen.text(
        rect.left_center() + vec2(14.0, 0.0),
        Align2::LEFT_CENTER,
        Type::Body,
        MUTED,
        label,
    );
    let (field, id, length) = (
        rect.with_min_x(rect.left() + 100.0).shrink(6.0),
        desk.ui.id().with(label),
        text.chars().count(),
    );
    desk.pen.fill(field, PAPER.gamma_multiply(0.08));
    let context = desk.ui.ctx();
    if !context.memory(|memory| memory.has_focus(id)) {
        context.memory_mut(|memory| memory.request_focus(id));
        let mut state = egui::TextEdit::load_state(context, id).unwrap_or_default();
        let ends = [0, length].map(egui::text::CCursor::new);
        state.cursor.set_char_range(Some(egui::text::CCursorRange::two(ends[0], ends[1])));
        state.store(context, id);
    }
    let editor = egui::TextEdit::singleline(text).id(id).char_limit(MOST_CHARS).return_key(None);
    let editor =
        editor.font(Type::Body.font()).text_color(PAPER).vertical_align(egui::Align::Center);
    Desk::new(desk.pen.clone(), "field")
        .ui
        .put(field.shrink2(vec2(10.0, 0.0)), editor.frame(egui::Frame::NONE));
}

fn buttons(
    desk: &Desk,
    area: Rect,
    browser: &mut Browser,
    listing: &Listing,
    row: Option<&Row>,
) -> Option<Deed> {
    desk.pen.panel(area);
    let (inner, mut pressed) = (area.shrink(8.0), None);
    let pitch = (inner.width() + 6.0) / deeds(listing).len() as f32;
    for (index, &deed) in deeds(listing).iter().enumerate() {
        let label = match (deed, &browser.asking) {
            (Deed::Watch, _) => "Watch",
            (Deed::Favourite, _) if row.is_some_and(|row| row.is_favourite) => "Unfavourite",
            (Deed::Favourite, _) => "Favourite",
            (Deed::Rename, Asking::Name(_)) => "Save the name",
            (Deed::Rename, _) => "Rename",
            (Deed::Delete, Asking::ToDelete) => "Delete for good?",
            (Deed::Delete, _) => "Delete",
            (Deed::ShowInFolder, _) => "Show in folder",
            (Deed::Sort, _) => "Sort",
            (Deed::OnlyFavourites, _) if browser.query.only_favourites => "Show all",
            (Deed::OnlyFavourites, _) => "Only favourites",
            (Deed::Share, Asking::Link(Deed::Share, _)) => "Share there",
            (Deed::Share, _) => "Share",
            (Deed::Hub, Asking::Link(Deed::Hub, _)) => "Look there",
            (Deed::Hub, _) if listing.hub.is_some() => "Another hub",
            (Deed::Hub, _) => "A hub's replays",
            (Deed::Folder, _) => "My replays",
            (Deed::Back, _) => "Back",
        };
        let rect = Rect::from_min_size(
            inner.min + vec2(pitch * index as f32, 0.0),
            vec2(pitch - 6.0, inner.height()),
        );
        if desk.button(rect, label, browser.deed == index).clicked() {
            (browser.deed, pressed) = (index, Some(deed));
        }
    }
    pressed
}
