//! What is measured in each frame besides its length: systems' time, draw calls and memory.

use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering},
};

use app::FrameRun;
use bevy::{
    core_pipeline::core_3d::{AlphaMask3d, Opaque3d, Transparent3d},
    ecs::schedule::InternedSystemSet,
    pbr::Shadow,
    prelude::*,
    render::{
        RenderApp,
        render_phase::{Draw, DrawError, DrawFunctions, PhaseItem, TrackedRenderPass},
        render_resource::PipelineCache,
    },
};
use bevy_egui::EguiPostUpdateSet;
use stopwatch::Stopwatch;
use stream_bevy::StreamingSystems;
use ui_bevy::RetainedUiSystems;

use crate::Step;

pub(super) struct Meters {
    /// The last is for the game's systems that are in none of the sets.
    sets: Vec<(&'static str, Vec<InternedSystemSet>, Stopwatch)>,
    engine: Stopwatch,
    draws: Arc<AtomicU32>,
}

impl Meters {
    /// The engine's systems are those that `bare` has too, and it is fitted in the same way.
    pub(super) fn fit(game: &mut App, bare: &mut App, skips_draws: bool) -> Self {
        let streaming =
            [StreamingSystems::Upload, StreamingSystems::Demand, StreamingSystems::Plan];
        let sets = [
            ("input", vec![Step::Input.intern(), Step::Controls.intern()]),
            ("frame", vec![Step::Load.intern(), Step::Frame.intern(), Step::Camera.intern()]),
            ("scene", vec![Step::Scene.intern()]),
            ("effects", vec![Step::Effects.intern()]),
            ("hud", vec![RetainedUiSystems::Update.intern()]),
            ("streaming", streaming.iter().map(SystemSet::intern).collect()),
            (
                "menus",
                vec![
                    EguiPostUpdateSet::EndPass.intern(),
                    EguiPostUpdateSet::ProcessOutput.intern(),
                ],
            ),
            ("other", vec![]),
        ];
        let sets = Vec::from(sets.map(|(name, sets)| (name, sets, Stopwatch::default())));
        let (engine, of_the_engine) = (Stopwatch::default(), stopwatch::systems_of(bare));
        stopwatch::fit(bare, |_| Some(Stopwatch::default()));
        stopwatch::fit(game, |system| {
            let own = sets
                .iter()
                .find(|(_, sets, _)| sets.is_empty() || sets.iter().any(|&it| system.is_in(it)));
            Some(
                own.filter(|_| !of_the_engine.contains(&system.kind))
                    .map_or(&engine, |it| &it.2)
                    .clone(),
            )
        });
        let [draws, _] = [game, bare].map(|app| {
            let (draws, world) = (Arc::default(), app.sub_app(RenderApp).world());
            count::<Opaque3d>(world, &draws, skips_draws);
            count::<AlphaMask3d>(world, &draws, skips_draws);
            count::<Transparent3d>(world, &draws, skips_draws);
            count::<Shadow>(world, &draws, skips_draws);
            draws
        });
        Self { sets, engine, draws }
    }

    /// Adds what has been measured since the last time.
    pub(super) fn read(&self, run: &mut FrameRun) {
        let milliseconds = |stopwatch: &Stopwatch| stopwatch.take().as_secs_f32() * 1000.0;
        run.set_ms.resize(self.sets.len(), default());
        for ((name, _, stopwatch), (named, times)) in self.sets.iter().zip(&mut run.set_ms) {
            *named = name;
            times.push(milliseconds(stopwatch));
        }
        run.engine_ms.push(milliseconds(&self.engine));
        run.draw_calls.push(self.draws.swap(0, Ordering::Relaxed) as f32);
    }
}

struct Counted<P> {
    draw: Box<dyn Draw<P>>,
    count: Arc<AtomicU32>,
    is_skipped: bool,
}

impl<P: PhaseItem> Draw<P> for Counted<P> {
    fn prepare(&mut self, world: &World) {
        self.draw.prepare(world);
    }

    fn draw<'w>(
        &mut self,
        world: &'w World,
        pass: &mut TrackedRenderPass<'w>,
        view: Entity,
        item: &P,
    ) -> Result<(), DrawError> {
        self.count.fetch_add(1, Ordering::Relaxed);
        if self.is_skipped { Ok(()) } else { self.draw.draw(world, pass, view, item) }
    }
}

fn count<P: PhaseItem>(world: &World, draws: &Arc<AtomicU32>, is_skipped: bool) {
    let functions = &mut world.resource::<DrawFunctions<P>>().write().draw_functions;
    let counted =
        |draw| Box::new(Counted { draw, count: draws.clone(), is_skipped }) as Box<dyn Draw<P>>;
    *functions = functions.drain(..).map(counted).collect();
}

pub(super) fn pipelines(app: &App) -> usize {
    app.sub_app(RenderApp).world().resource::<PipelineCache>().pipelines().count()
}

pub(super) fn resident_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split("VmRSS:").nth(1)?.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}
