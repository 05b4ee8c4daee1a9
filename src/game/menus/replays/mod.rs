//! The pages of replays: the browser, the player's bar and menu, and an export.

mod bar;
mod browser;
mod export;
mod library;
mod menu;
mod table;
mod timeline;

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Align2, Color32, Id, LayerId, Rect, Response, Sense, Ui, UiBuilder},
};

use crate::{
    Overlay, Screen,
    kit::{ACCENT, INK, Layer, PAPER, Pen, Type},
    theatre::{Filming, Theatre},
};

pub(super) fn plugin(app: &mut App) {
    let under = |overlay: Overlay| in_state(overlay).and_then(not(resource_exists::<Filming>));
    let player = (
        (bar::show, menu::open).run_if(under(Overlay::None)),
        menu::show.run_if(under(Overlay::Pause)),
        export::choose.run_if(under(Overlay::Export)),
        export::show_progress.run_if(resource_exists::<Filming>),
    );
    let pages = (
        browser::show
            .run_if(in_state(Screen::Replays).and_then(resource_exists::<library::Listing>)),
        player.chain().run_if(in_state(Screen::Replay).and_then(resource_exists::<Theatre>)),
    );
    app.init_resource::<export::Draft>()
        .init_resource::<browser::Browser>()
        .add_systems(OnEnter(Screen::Replays), library::open)
        .add_systems(OnExit(Overlay::Export), export::close)
        .add_systems(EguiPrimaryContextPass, pages.in_set(Layer::Tools));
}

/// For pages that are not a column of rows.
struct Desk {
    pen: Pen,
    ui: Ui,
}

impl Desk {
    fn new(pen: Pen, page: &'static str) -> Self {
        let builder = UiBuilder::new().layer_id(LayerId::background()).max_rect(pen.screen);
        Self { ui: Ui::new(pen.painter.ctx().clone(), Id::new(page), builder), pen }
    }

    fn pointer_on(&self, rect: Rect, sense: Sense) -> Response {
        self.ui.interact(rect, self.ui.id().with((rect.min.x as i32, rect.min.y as i32)), sense)
    }

    /// Draws its back, and gives whether it was clicked and the colour for its face.
    fn key(&self, rect: Rect, is_on: bool) -> (Response, Color32) {
        let response = self.pointer_on(rect, Sense::CLICK);
        let plain = PAPER.gamma_multiply(if response.hovered() { 0.26 } else { 0.12 });
        self.pen.fill(rect, if is_on { ACCENT } else { plain });
        (response, if is_on { INK } else { PAPER })
    }

    fn button(&self, rect: Rect, label: &str, is_on: bool) -> Response {
        let (response, colour) = self.key(rect, is_on);
        self.pen.fitted(
            rect.center(),
            Align2::CENTER_CENTER,
            rect.width() - 8.0,
            Type::Label,
            colour,
            label,
        );
        response
    }

    /// A line on a panel of its own, kept on the screen.
    fn tip(&self, above: egui::Pos2, kind: Type, colour: Color32, text: &str) {
        let width = self.pen.width(kind, text).min(self.pen.screen.width() - 60.0);
        let reach = (self.pen.screen.width() - width) / 2.0 - 20.0;
        let middle = self.pen.screen.center().x;
        let at = egui::pos2(middle + (above.x - middle).clamp(-reach.abs(), reach.abs()), above.y);
        let rect = Align2::CENTER_BOTTOM
            .anchor_size(at, egui::vec2(width + 20.0, kind.font().size + 12.0));
        self.pen.panel(rect);
        self.pen.fitted(rect.center(), Align2::CENTER_CENTER, width + 1.0, kind, colour, text);
    }
}
