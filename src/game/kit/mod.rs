//! What the menus and the tools share in egui: one typeface, one palette, and one way to draw.

mod chat_lines;
mod colour_vision;
mod map_picture;
mod palette;
mod pen;
mod scripts;
pub(crate) mod words;

use bevy::{asset::AssetEventSystems, ecs::schedule::SingleThreadedExecutor, prelude::*};
use bevy_egui::{EguiContexts, EguiPlugin, EguiPostUpdateSet, EguiPrimaryContextPass, egui};

pub(crate) use chat_lines::chat_lines;
pub(crate) use colour_vision::{recoloured, signals, substitutes};
pub(crate) use map_picture::MapPicture;
pub(crate) use palette::*;
pub(crate) use pen::{Pen, Type};

use crate::{Library, readout};

/// The parts of the egui pass, from the back to the front.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Layer {
    Tools,
    Menus,
}

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin::default())
        // Otherwise a new font atlas reaches the GPU a frame late, and the whole UI blinks.
        .configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems))
        .configure_sets(EguiPrimaryContextPass, (Layer::Tools, Layer::Menus).chain())
        .add_systems(EguiPrimaryContextPass, scripts::borrow_fonts.after(Layer::Menus))
        .add_systems(Update, (set_theme.run_if(run_once), fit_to_window));
    // Every system there draws to the one context, so other threads would only be woken to wait.
    app.edit_schedule(EguiPrimaryContextPass, |pass| {
        pass.set_executor(SingleThreadedExecutor::new());
    });
}

fn set_theme(mut contexts: EguiContexts, library: Res<Library>) -> Result {
    let mut fonts = egui::FontDefinitions::default();
    let fallbacks = fonts.families[&egui::FontFamily::Proportional].clone();
    let families = [egui::FontFamily::Proportional, pen::heavy()];
    for (family, (file, bytes)) in families.into_iter().zip(library.fonts()) {
        fonts.font_data.insert(file.into(), egui::FontData::from_static(bytes).into());
        fonts.families.insert(family, [vec![file.into()], fallbacks.clone()].concat());
    }
    let context = contexts.ctx_mut()?;
    context.set_fonts(fonts);
    context.set_theme(egui::Theme::Dark);
    context.options_mut(|options| {
        options.zoom_with_keyboard = false;
        // A second pass would run the menus' systems twice on one click.
        options.max_passes = std::num::NonZeroUsize::MIN;
    });
    Ok(())
}

/// At the HUD's usual scale, so that the two line up.
fn fit_to_window(mut contexts: EguiContexts, window: Single<&Window>) -> Result {
    let zoom = readout::usual_scale(window.physical_size()) / window.scale_factor();
    contexts.ctx_mut()?.set_zoom_factor(zoom.max(0.25));
    Ok(())
}
