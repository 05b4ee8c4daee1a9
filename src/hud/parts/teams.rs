//! The lists down each side: who is in the match, and how they are doing.

use sim::{TankId, TankView};
use ui::{Canvas, Colour, Id, Length, Paint, Row, Style, anchor};

use super::{differs, square};
use crate::{
    Hud,
    readings::{self, Member, Pace},
    theme::{ACCENT, MARGIN, MUTED, PANEL, PAPER, SMALL, TINY},
};

pub(super) const WIDTH: f32 = 136.0;

pub(crate) fn teams(hud: &mut Hud, parent: Id) {
    for (list, (corner, x)) in
        [(anchor::TOP_LEFT, MARGIN), (anchor::TOP_RIGHT, -MARGIN)].into_iter().enumerate()
    {
        let style =
            Style::sized(WIDTH, Length::Fit).column(0.0).padded(3.0, 3.0).at(corner, x, MARGIN);
        let panel = hud.add_painted(parent, style, Paint::fill(PANEL, 5.0));
        hud.show_when(panel, "team list", move |model| {
            let is_listed = |tank: &TankView| tank.side.team().map_or(0, |it| it as usize) == list;
            (list == 0 || !model.player.hides_the_right) && model.frame.tanks.iter().any(is_listed)
        });
        let read = move |model: &_, members: &mut _| readings::members(model, list, members);
        let mut pace = Pace::TEAMS[list];
        hud.paced_list(panel, "team list", move |model| pace.is_due(model), read, MemberRow::build);
    }
}

struct MemberRow {
    root: Id,
    health: Id,
    icon: Id,
    name: Id,
    kills: Id,
}

impl MemberRow {
    fn build(canvas: &mut Canvas, parent: Id) -> Self {
        let root = canvas.add(parent, Style::FIT);
        let cell = |width: f32| Style::sized(width, Length::Fill);
        Self {
            root,
            health: canvas.add(root, Style::FIT),
            icon: canvas.add(root, square(12.0).at(anchor::LEFT, 2.0, 0.0)),
            name: canvas.add_text(root, cell(WIDTH - 46.0).at(anchor::LEFT, 18.0, 0.0), SMALL, ""),
            kills: canvas.add_text(root, cell(22.0).at(anchor::RIGHT, -3.0, 0.0), SMALL, ""),
        }
    }
}

impl Row for MemberRow {
    type Item = Member;
    type Key = TankId;

    fn key(member: &Member) -> TankId {
        member.tank
    }

    fn root(&self) -> Id {
        self.root
    }

    fn show(&self, canvas: &mut Canvas, member: &Member, before: Option<&Member>) {
        canvas.set_opacity(self.root, member.opacity());
        if differs(member, before, |it| &it.health_share)
            || differs(member, before, |it| &it.colour)
        {
            let (share, fill) = (member.health_share.unwrap_or(0.0), member.colour.faded(0.17));
            canvas.set_paint(self.health, Paint::Bar { share, fill, track: Colour::CLEAR });
        }
        if differs(member, before, |it| &it.tally.kills) {
            canvas.set_text(self.kills, member.tally.kills);
        }
        let looks = |it: &Member| (it.is_compact, it.is_viewer, it.colour, it.icon);
        if before.is_none_or(|it| looks(it) != looks(member) || it.name != member.name) {
            let (height, text) = if member.is_compact { (14.0, TINY) } else { (18.0, SMALL) };
            canvas.set_style(self.root, Style::sized(Length::Fill, height));
            canvas.set_style(self.health, Style::sized(Length::Fill, height - 1.0));
            canvas.set_paint(self.icon, Paint::icon(member.icon, member.colour));
            canvas.set_text_style(
                self.name,
                text.coloured(if member.is_viewer { ACCENT } else { PAPER }),
            );
            canvas.set_text(self.name, &member.name);
            canvas.set_text_style(self.kills, text.coloured(MUTED).to_the_right());
        }
    }
}
