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
            InternedScheduleLabel, InternedSystemSet, NodeId, ScheduleGraph, ScheduleLabel,
            SingleThreadedExecutor, SystemWithAccess, graph::Direction,
        },
        system::{Adapt, AdapterSystem, RunSystemError},
    },
    prelude::*,
    render::{Render, RenderApp},
};

/// The sum of the time of the systems that it is fitted to.
#[derive(Clone, Default)]
pub struct Stopwatch(Arc<AtomicU64>);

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
pub fn systems_of(app: &mut App) -> HashSet<TypeId> {
    let mut kinds = HashSet::new();
    each_schedule(app, |schedule| {
        kinds.extend(schedule.graph().systems.iter().map(|(_, system, _)| system.system_type()));
    });
    kinds
}

/// A system that could be timed.
pub struct Candidate<'a> {
    pub kind: TypeId,
    node: NodeId,
    graph: &'a ScheduleGraph,
}

impl Candidate<'_> {
    /// Directly, or through other sets.
    pub fn is_in(&self, set: InternedSystemSet) -> bool {
        let wanted = self.graph.system_sets.get_key(set).map(NodeId::Set);
        let mut above = vec![self.node];
        while let Some(node) = above.pop() {
            if Some(node) == wanted {
                return true;
            }
            above.extend(
                self.graph.hierarchy().graph().neighbors_directed(node, Direction::Incoming),
            );
        }
        false
    }
}

/// Gives each system of an app that has not run yet the stopwatch chosen for it. All then run on one
/// thread, so their time is CPU time.
pub fn fit(app: &mut App, choose: impl Fn(&Candidate) -> Option<Stopwatch>) {
    each_schedule(app, |schedule| {
        schedule.set_executor(SingleThreadedExecutor::new());
        // The engine applies what was extracted later, in a system of its own.
        let is_extracting = schedule.label() == ExtractSchedule.intern();
        schedule.set_apply_final_deferred(!is_extracting);
        let graph = schedule.graph();
        let chosen = Vec::from_iter(graph.systems.iter().filter_map(|(key, system, _)| {
            let candidate =
                Candidate { kind: system.system_type(), node: NodeId::System(key), graph };
            // The executor knows a sync point by its type.
            let is_a_sync_point = candidate.kind == TypeId::of::<ApplyDeferred>();
            Some((key, choose(&candidate).filter(|_| !is_a_sync_point)?))
        }));
        for (key, stopwatch) in chosen {
            let Some(slot) = schedule.graph_mut().systems.get_mut(key) else { continue };
            let system = std::mem::replace(slot, SystemWithAccess::new(Box::new(ApplyDeferred)));
            let name = system.name();
            *slot = SystemWithAccess::new(Box::new(AdapterSystem::new(stopwatch, system, name)));
        }
    });
}

impl Stopwatch {
    /// The time since the last call.
    pub fn take(&self) -> Duration {
        Duration::from_nanos(self.0.swap(0, Ordering::Relaxed))
    }
}
