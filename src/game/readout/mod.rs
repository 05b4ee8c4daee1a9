//! The battle's read-out, redrawn in egui every frame. It reads the frame and the view and changes
//! nothing, and nothing else refers to it: a HUD can replace this folder whole.

mod feed;
mod markers;
mod minimap;
mod netcode;
mod party;
mod score;
mod sights;
mod status;

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts, EguiPrimaryContextPass,
    egui::{self, Color32, Pos2},
};
use sim::{Frame, Side, Stage, TankView};

use crate::{
    Overlay, Screen,
    battle::{AtTheControls, Battle, Inspected, Kind, Shown, Staged},
    camera::View,
    input::{Action, Actions},
    lan::Link,
    ui::{Layer, MapPicture, Pen, ink, scoreboard, side_colour},
};

struct Readout<'a> {
    pen: Pen,
    frame: &'a Frame,
    stage: &'a Stage,
    view: &'a View,
    me: &'a TankView,
}

impl Readout<'_> {
    /// From the middle of the screen. For a point behind the camera, only the direction is right.
    fn offset(&self, point: Vec3) -> egui::Vec2 {
        let local = self.view.local(point);
        egui::vec2(local.x, -local.y) * self.points_per_radian() / local.z.max(0.01)
    }

    fn project(&self, point: Vec3) -> Option<Pos2> {
        let at = self.pen.screen.center() + self.offset(point);
        (self.view.local(point).z > 0.0 && self.pen.screen.expand(40.0).contains(at)).then_some(at)
    }

    fn points_per_radian(&self) -> f32 {
        self.pen.screen.height() / 2.0 / self.view.half_height
    }

    fn colour(&self, side: Side) -> Color32 {
        ink(side_colour(side, self.frame))
    }

    /// Friends are round and enemies pointed, for those who cannot tell the colours apart.
    fn badge(&self, at: Pos2, radius: f32, side: Side) {
        let (corners, radius) = if side == self.me.side { (12, radius * 0.8) } else { (4, radius) };
        self.pen.polygon(at, egui::vec2(0.0, radius), corners, self.colour(side));
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        draw.in_set(Layer::Readout).run_if(in_state(Screen::Battle)),
    );
}

fn draw(
    mut contexts: EguiContexts,
    (shown, staged): (Res<Shown>, Res<Staged>),
    (view, overlay): (Res<View>, Res<State<Overlay>>),
    (battle, link, inspected): (Res<Battle>, Option<Res<Link>>, Res<Inspected>),
    (actions, at_the_controls): (Res<Actions>, Res<AtTheControls>),
    mut picture: ResMut<MapPicture>,
) -> Result {
    let (is_typing, has_lab_panel) = (*overlay == Overlay::Chat, *overlay == Overlay::Lab);
    let Some(me) = shown.viewer().filter(|_| at_the_controls.0 || is_typing || has_lab_panel)
    else {
        return Ok(());
    };
    let readout = Readout {
        pen: Pen::new(contexts.ctx_mut()?),
        frame: &shown,
        stage: &staged,
        view: &view,
        me,
    };
    sights::draw_scope(&readout);
    score::draw(&readout);
    if actions.is_held(Action::Scoreboard) && at_the_controls.0 {
        scoreboard(&readout.pen, &shown, 120.0);
        return Ok(());
    }
    let (netcode, is_lab) = (inspected.netcode.as_deref(), battle.kind == Kind::Lab);
    if let Some(netcode) = netcode {
        netcode::draw_over_the_scene(&readout, netcode, is_lab);
    }
    if !has_lab_panel {
        markers::draw(&readout);
        if battle.is_spectating {
            party::draw_spectating(&readout, actions.is_on_gamepad);
        } else {
            sights::draw(&readout);
        }
        status::draw(&readout, actions.is_on_gamepad, battle.is_spectating);
        feed::draw(&readout, battle.is_spectating);
    }
    match netcode {
        Some(netcode) => netcode::draw_panels(&readout, netcode, is_lab),
        None => minimap::draw(&readout, &mut picture),
    }
    if let Some(party) = link.as_ref().and_then(|link| link.party.as_ref()) {
        party::draw(&readout, party, is_typing);
    }
    Ok(())
}
