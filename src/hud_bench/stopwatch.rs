//! Times chosen systems where they stand in Bevy's schedules.

use std::{
    any::TypeId,
    collections::HashSet,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

use bevy::{
    ecs::{
        schedule::{
            InternedScheduleLabel, ScheduleLabel, SingleThreadedExecutor, SystemWithAccess,
        },
        system::{Adapt, AdapterSystem, RunSystemError},
    },
    prelude::*,
    render::{Render, RenderApp},
};

/// The sum of the time of the systems that it is fitted to.
#[derive(Clone, Default)]
pub(crate) struct Stopwatch(Arc<AtomicU64>);

impl Adapt<SystemWithAccess> for Stopwatch {
    type In = ();
    type Out = ();

    fn adapt(
        &mut self,
        (): (),
        run: impl FnOnce(()) -> Result<(), RunSystemError>,
    ) -> Result<(), RunSystemError> {
        let began = Instant::now();
        let result = run(());
        self.0.fetch_add(began.elapsed().as_nanos() as u64, Ordering::Relaxed);
        result
    }
}

/// Every schedule of a frame but the render passes. egui's own runs inside one of `PostUpdate`'s systems.
fn each_schedule(app: &mut App, mut visit: impl FnMut(&mut Schedule)) {
    let main =
        [First.intern(), PreUpdate.intern(), Update.intern(), PostUpdate.intern(), Last.intern()];
    let mut visit_in = |app: &mut SubApp, labels: &[InternedScheduleLabel]| {
        labels
            .iter()
            .for_each(|&label| app.get_schedule_mut(label).into_iter().for_each(&mut visit));
    };
    visit_in(app.main_mut(), &main);
    visit_in(app.sub_app_mut(RenderApp), &[ExtractSchedule.intern(), Render.intern()]);
}

/// Of an app that has not run yet.
pub(crate) fn systems_of(app: &mut App) -> HashSet<TypeId> {
    let mut kinds = HashSet::new();
    each_schedule(app, |schedule| {
        kinds.extend(schedule.graph().systems.iter().map(|(_, system, _)| system.system_type()));
    });
    kinds
}

impl Stopwatch {
    /// To every system that is not `bare`. They all run on one thread, so their time is CPU time.
    pub(crate) fn fit(app: &mut App, bare: &HashSet<TypeId>) -> Self {
        let stopwatch = Self::default();
        each_schedule(app, |schedule| {
            schedule.set_executor(SingleThreadedExecutor::new());
            // The engine applies what was extracted later, in a system of its own.
            let is_extracting = schedule.label() == ExtractSchedule.intern();
            schedule.set_apply_final_deferred(!is_extracting);
            let systems = &mut schedule.graph_mut().systems;
            let added =
                systems.iter().filter(|(_, system, _)| !bare.contains(&system.system_type()));
            for key in Vec::from_iter(added.map(|(key, ..)| key)) {
                let Some(slot) = systems.get_mut(key) else { continue };
                let system =
                    std::mem::replace(slot, SystemWithAccess::new(Box::new(ApplyDeferred)));
                let name = system.name();
                *slot = SystemWithAccess::new(Box::new(AdapterSystem::new(
                    stopwatch.clone(),
                    system,
                    name,
                )));
            }
        });
        stopwatch
    }

    pub(crate) fn take(&self) -> Duration {
        Duration::from_nanos(self.0.swap(0, Ordering::Relaxed))
    }
}
