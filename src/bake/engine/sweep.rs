//! Visits the assets of a plan in parallel, each after all that it needs.

use std::sync::{Condvar, Mutex, OnceLock};

use super::{
    Error,
    build::Done,
    crew::{Crew, lock, wait},
    plan::{Node, Plan},
};

struct Queue {
    ready: Vec<usize>,
    /// For each asset, how many of its needs are not done.
    unmet: Vec<usize>,
    left: usize,
    idle: usize,
    error: Option<Error>,
}

/// Gives what `visit` did for each asset that is wanted. The first error stops it.
pub(super) fn sweep(
    plan: &Plan,
    is_wanted: &[bool],
    crew: &Crew,
    visit: impl Fn(&Node, &[(&Node, &Done)]) -> Result<Done, Error> + Sync,
) -> Result<Vec<Option<Done>>, Error> {
    let nodes = &plan.nodes;
    let wanted = || (0..nodes.len()).filter(|&index| is_wanted[index]);
    let mut needed_by = vec![Vec::new(); nodes.len()];
    wanted().for_each(|index| nodes[index].needs.iter().for_each(|&it| needed_by[it].push(index)));
    let queue = Mutex::new(Queue {
        ready: wanted().filter(|&index| nodes[index].needs.is_empty()).rev().collect(),
        unmet: nodes.iter().map(|node| node.needs.len()).collect(),
        left: wanted().count(),
        idle: 0,
        error: None,
    });
    let (results, changed) =
        (Vec::from_iter(nodes.iter().map(|_| OnceLock::new())), Condvar::new());

    crew.together(nodes.len(), || {
        let mut state = lock(&queue);
        while state.left > 0 && state.error.is_none() {
            let Some(index) = state.ready.pop() else {
                state.idle += 1;
                state = wait(&changed, state);
                state.idle -= 1;
                continue;
            };
            drop(state);
            let needs = nodes[index].needs.iter();
            let needed =
                Vec::from_iter(needs.filter_map(|&it| Some((&nodes[it], results[it].get()?))));
            let visited =
                visit(&nodes[index], &needed).map(|done| results[index].get_or_init(|| done));
            state = lock(&queue);
            state.error = state.error.take().or(visited.err());
            state.left -= 1;
            for &other in &needed_by[index] {
                state.unmet[other] -= 1;
                if state.unmet[other] == 0 {
                    state.ready.push(other);
                }
            }
            if state.idle > 0 {
                changed.notify_all();
            }
        }
    });
    let error = lock(&queue).error.take();
    error.map_or_else(|| Ok(results.into_iter().map(OnceLock::into_inner).collect()), Err)
}
