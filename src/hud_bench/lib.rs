//! `bench hud`: the HUD's five busiest parts, built three ways and fed the same frames.
//!
//! Each contender runs in a Bevy app of its own, with no window, and really draws each frame. All three
//! take what to show from [`hud::readings`], at the same pace, so they differ only in how they show it. What is timed is
//! every system that the contender adds to the main and render worlds, up to the render passes.

mod icon_sheet;
mod in_bevy_ui;
mod in_egui;
mod recent;
mod rig;
mod scenarios;

use app::{Contender, HudRun, HudTrial, Library};
use hud::theme::FONT_FILES;

use crate::{rig::Rig, scenarios::Battle};

/// `advance` is called after each run of each contender.
pub fn measure(
    library: &Library,
    trial: &HudTrial,
    advance: &dyn Fn(),
) -> Result<Vec<HudRun>, String> {
    let battle = Battle::play(library, trial.frames).map_err(|error| error.to_string())?;
    let [Some(medium), Some(heavy)] = FONT_FILES.map(|file| library.assets.font(file)) else {
        return Err("a font is missing from this build".into());
    };
    let bare = Rig::systems_of_a_bare_app();
    let mut runs = Vec::new();
    // Taking turns spreads whatever else the machine is doing over all of them.
    for (round, contender) in (0..trial.runs).flat_map(|round| Contender::ALL.map(|it| (round, it)))
    {
        let mut rig = Rig::new(contender, [medium, heavy], &battle, &bare)?;
        for (index, scenario) in scenarios::ALL.into_iter().enumerate() {
            let mut models = battle.models(scenario, index as u32);
            models.by_ref().take(scenarios::LEAD_IN).for_each(|model| _ = rig.frame(model));
            rig.finish_loading();
            let mut micros = Vec::new();
            for (frame, model) in models.enumerate() {
                micros.push(rig.frame(model).as_secs_f32() * 1e6);
                if let Some(folder) =
                    trial.pictures.as_ref().filter(|_| (round, frame) == (0, trial.frames / 4))
                {
                    rig.photograph(folder.join(format!(
                        "{}-{}.png",
                        scenario.name,
                        contender.id()
                    )));
                }
            }
            runs.push(HudRun { scenario: scenario.name, contender, micros });
        }
        advance();
    }
    Ok(runs)
}
