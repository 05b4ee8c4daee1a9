//! The netcode overlay: how each tank is being heard of, who hears of the player's, and what that
//! costs. In a real match it shows only the tanks that the player's side has spotted.

mod graphs;
mod radar;
mod sight;
mod tanks;

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts, EguiPrimaryContextPass,
    egui::{Align2, Color32, Rect, pos2, vec2},
};
use net::Sharing;
use session::{Netcode, Reception};
use sim::{TankId, TankView};

use self::sight::Sight;
use crate::{
    Screen,
    battle::{AtTheControls, Battle, Inspected, Kind, Shown, Staged},
    camera::View,
    input::{Action, Actions},
    kit::{ACCENT, GOOD, Layer, MUTED, PAPER, Pen, Type, words},
    preferences::Preferences,
};

const WIDTH: f32 = 250.0;
const RELAYED: Color32 = Color32::from_rgb(0xc9, 0x8c, 0xff);

struct Overlay<'a> {
    sight: &'a Sight<'a>,
    netcode: &'a Netcode,
    is_lab: bool,
}

impl Overlay<'_> {
    fn tank(&self, id: TankId) -> Option<&TankView> {
        self.sight.frame.tank(id).filter(|tank| tank.is_alive() && (tank.is_spotted || self.is_lab))
    }
}

fn colour(reception: Reception) -> Color32 {
    match reception {
        Reception::Focus => GOOD,
        Reception::Relayed => RELAYED,
        Reception::Sparse => ACCENT,
    }
}

pub(crate) fn plugin(app: &mut App) {
    let draw = draw.in_set(Layer::Tools).run_if(in_state(Screen::Battle));
    app.add_systems(EguiPrimaryContextPass, draw);
}

fn draw(
    mut contexts: EguiContexts,
    (shown, staged, view): (Res<Shown>, Res<Staged>, Res<View>),
    (battle, inspected, preferences): (Res<Battle>, Res<Inspected>, Res<Preferences>),
    (actions, at_the_controls): (Res<Actions>, Res<AtTheControls>),
    menu: Res<State<crate::Overlay>>,
) -> Result {
    let is_clear = at_the_controls.0 && !actions.is_held(Action::Scoreboard)
        || matches!(**menu, crate::Overlay::Chat | crate::Overlay::Lab);
    if let (Some(me), Some(netcode), true) = (shown.viewer(), &inspected.netcode, is_clear) {
        let pen = Pen::new(contexts.ctx_mut()?);
        let sight = Sight { pen, frame: &shown, stage: &staged, view: &view, me };
        let overlay = Overlay { sight: &sight, netcode, is_lab: battle.kind == Kind::Lab };
        tanks::draw(&overlay);
        draw_panels(&overlay, &preferences);
    }
    Ok(())
}

/// Down the right of the screen, in the minimap's place.
fn draw_panels(overlay: &Overlay, preferences: &Preferences) {
    let (sight, screen) = (overlay.sight, overlay.sight.pen.screen);
    let mut bottom = screen.bottom() - 14.0;
    let mut panel = |height: f32| {
        let rect = Rect::from_min_size(
            pos2(screen.right() - WIDTH - 20.0, bottom - height),
            vec2(WIDTH, height),
        );
        sight.pen.panel(rect);
        bottom -= height + 6.0;
        rect.shrink2(vec2(12.0, 8.0))
    };
    radar::draw(overlay, panel(170.0));
    graphs::upload(overlay, panel(70.0));
    graphs::error(overlay, panel(140.0));
    graphs::rate(overlay, panel(62.0));
    legend(overlay, panel(96.0), preferences);
}

fn legend(overlay: &Overlay, area: Rect, preferences: &Preferences) {
    let (pen, netcode) = (&overlay.sight.pen, overlay.netcode);
    pen.text(area.min, Align2::LEFT_TOP, Type::Label, PAPER, words::sharing(netcode.sharing));
    let keys = match overlay.is_lab {
        true => format!("{} switches, Esc sliders", preferences.key(Action::SwitchSharing)),
        false => format!("{} hides", preferences.key(Action::Netcode)),
    };
    pen.text(area.right_top() + vec2(0.0, 1.0), Align2::RIGHT_TOP, Type::Small, MUTED, keys);
    let meanings = match netcode.sharing {
        Sharing::FocusSets => {
            ["updated 20 times a second", "relayed by another peer", "guided by forecasts"]
        }
        Sharing::EqualRate => ["at 10 updates a second or more", "", "at fewer than 10"],
    };
    let kinds = [Reception::Focus, Reception::Relayed, Reception::Sparse].into_iter().zip(meanings);
    for (row, (reception, meaning)) in kinds.filter(|(_, meaning)| !meaning.is_empty()).enumerate()
    {
        let at = area.min + vec2(5.0, 32.0 + row as f32 * 19.0);
        let count =
            netcode.replicas.iter().filter(|replica| replica.reception == reception).count();
        pen.painter.circle_stroke(at, 4.5, (2.0, colour(reception)));
        pen.text(at + vec2(28.0, 0.0), Align2::RIGHT_CENTER, Type::Label, PAPER, count);
        pen.text(at + vec2(34.0, 0.0), Align2::LEFT_CENTER, Type::Small, MUTED, meaning);
    }
}
