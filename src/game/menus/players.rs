//! Each member of a LAN match and the link to it. The host removes people here.

use bevy::prelude::*;
use bevy_egui::egui::{Align2, vec2};
use net::{Command, Member, Role};
use session::Party;
use sim::PeerId;

use super::{Notice, rows::Menu};
use crate::{
    Overlay, Screen,
    kit::{PAPER, Type},
    lan::Link,
};

const PER_PAGE: usize = 7;
const WIDTH: f32 = 760.0;

#[derive(Resource, Default)]
pub(super) struct Leafing {
    page: usize,
    /// Pressed once. A second press removes.
    marked: Option<PeerId>,
}

pub(super) fn show(
    mut menu: Menu,
    mut leafing: ResMut<Leafing>,
    (link, mut notice): (If<Res<Link>>, ResMut<Notice>),
    screen: Res<State<Screen>>,
    mut overlay: ResMut<NextState<Overlay>>,
) -> Result {
    let Some(party) = &link.party else { return Ok(()) };
    let pen = menu.pen()?;
    pen.dim(0.7);
    let top_left = pen.screen.center() - vec2(WIDTH / 2.0, 240.0);
    pen.text(top_left - vec2(0.0, 40.0), Align2::LEFT_BOTTOM, Type::Banner, PAPER, "Players");
    let hint = match party.is_coordinator {
        true => {
            "Choose someone twice to remove them. \"Refused\" counts impossible moves and shots."
        }
        false => "\"Refused\" counts the impossible moves and shots that someone has sent you.",
    };
    pen.text(top_left - vec2(0.0, 12.0), Align2::LEFT_BOTTOM, Type::Body, PAPER, hint);

    let goes_back = menu.goes_back();
    let mut rows = menu.rows("players", 0, top_left, WIDTH)?;
    if rows.button("Back") || goes_back {
        overlay.set(if *screen == Screen::Battle { Overlay::Pause } else { Overlay::None });
    }
    if link.page().is_some_and(|page| rows.detailed_button("Open the page", &page)) {
        link.open_page().unwrap_or_else(|cause| notice.show(cause));
    }
    let pages = party.roster.members().len().div_ceil(PER_PAGE).max(1);
    if pages > 1 && rows.button(&format!("More ({} of {pages})", leafing.page % pages + 1)) {
        leafing.page += 1;
    }
    rows.gap();
    for member in party.roster.members().skip(leafing.page % pages * PER_PAGE).take(PER_PAGE) {
        let is_marked = leafing.marked == Some(member.id);
        let detail = if is_marked {
            "Choose again to remove them for good".into()
        } else {
            describe(member, party)
        };
        if rows.detailed_button(&member.name, &detail)
            && party.is_coordinator
            && member.id != party.me
        {
            leafing.marked = (!is_marked).then_some(member.id);
            if is_marked {
                link.driver.command(Command::Kick(member.id));
            }
        }
    }
    Ok(())
}

fn describe(member: &Member, party: &Party) -> String {
    let link = party.links.get(&member.id);
    let parts = [
        (member.id == party.me).then(|| "you".into()),
        (member.id == party.roster.coordinator()).then(|| "host".into()),
        (member.role != Role::Player).then(|| "watching".into()),
        link.and_then(|link| link.round_trip).map(|time| format!("{} ms", time.as_millis())),
        link.filter(|link| link.is_relayed).map(|_| "through another player".into()),
        link.map(|link| format!("{} refused", link.refused)),
    ];
    Vec::<String>::from_iter(parts.into_iter().flatten()).join(" · ")
}
