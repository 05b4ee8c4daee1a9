//! The progress of the first launch's bake.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{Align2, Rect, vec2},
};

use crate::{
    art::Art,
    kit::{ACCENT, MUTED, PAPER, Pen, Type},
};

/// A launch with nothing to bake is over before there is anything to say.
const QUIET_S: f32 = 0.7;

pub(super) fn show_progress(
    mut contexts: EguiContexts,
    art: Res<Art>,
    time: Res<Time<Real>>,
) -> Result {
    let pen = Pen::new(contexts.ctx_mut()?);
    pen.dim(1.0);
    if time.elapsed_secs() > QUIET_S {
        let middle = pen.screen.center();
        let text = |y: f32, kind, colour, text| {
            pen.text(middle + vec2(0.0, y), Align2::CENTER_CENTER, kind, colour, text)
        };
        text(-60.0, Type::Heading, PAPER, "Making the models, textures and sounds");
        pen.bar(
            Rect::from_center_size(middle, vec2(480.0, 10.0)),
            art.catalogue().err().unwrap_or(1.0),
            ACCENT,
        );
        text(
            44.0,
            Type::Body,
            MUTED,
            "This is done once. Textures go on sharpening while you play.",
        );
    }
    Ok(())
}
