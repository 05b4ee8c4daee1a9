//! Fills the cache with a list of parts, and says why if it cannot.

use std::{
    collections::HashSet,
    sync::{Arc, atomic::Ordering},
    thread,
    time::{Duration, Instant},
};

use content::baked::Blob;

use super::{
    Primed, Want,
    fault::Obstacle,
    lock,
    shared::{List, Shared},
    writer::is_for_want_of_room,
};

const POLL: Duration = Duration::from_millis(20);
/// More than a server that is down gives in the same time, so that a slow one may stand in for it.
const MOST_FRUITLESS_FAILURES: u64 = 32;

pub(super) fn prime(shared: &Shared, blobs: &[Blob], progress: impl FnMut(u64, u64)) -> Primed {
    let downloaded_before = shared.downloaded_bytes.load(Ordering::Relaxed);
    let mut seen = HashSet::new();
    let blobs: Vec<_> = blobs.iter().copied().filter(|blob| seen.insert(*blob)).collect();
    shared.cache.refresh();
    let (chosen, needed_bytes) = choose_what_fits(shared, &blobs);

    let label: Arc<str> = "priming".into();
    // Below whatever is being looked at.
    let want = |&blob| Want {
        blob,
        priority: f32::MIN,
        is_prefetch: false,
        label: label.clone(),
        distance_m: None,
    };
    let wants = chosen.iter().map(want).collect();
    let list = shared.order(|orders| {
        orders.primings += 1;
        orders.epoch += 1;
        let list = List::Priming(orders.primings);
        orders.set_list(list, wants);
        list
    });
    let cause = wait_for(shared, chosen, progress);
    shared.order(|orders| orders.set_list(list, Vec::new()));

    let parts = blobs.iter().filter(|blob| is_stored(shared, **blob)).count();
    let too_small = || {
        let megabytes = |bytes: u64| bytes as f64 / 1e6;
        let (limit, needed) =
            (megabytes(shared.cache.status().limit_bytes), megabytes(needed_bytes));
        format!("The cache limit of {limit:.1} MB is too small for {needed:.1} MB of parts.")
    };
    Primed {
        downloaded_bytes: shared.downloaded_bytes.load(Ordering::Relaxed) - downloaded_before,
        parts,
        failed: blobs.len() - parts,
        cause: (parts < blobs.len()).then(|| cause.unwrap_or_else(too_small)),
    }
}

/// What is cached already comes first, so that priming twice downloads nothing twice. Also gives
/// the room that all of them would need.
fn choose_what_fits(shared: &Shared, blobs: &[Blob]) -> (Vec<Blob>, u64) {
    let (mut chosen, mut others): (Vec<_>, Vec<_>) =
        blobs.iter().partition(|blob| shared.folders.look_for(**blob).is_some());
    let needed_bytes = others.iter().map(|blob: &Blob| blob.bytes).fold(0, u64::saturating_add);
    others.sort_by_cached_key(|blob| !shared.cache.has(*blob));
    let limit_bytes = shared.cache.status().limit_bytes;
    // If some must be left out anyway, the cache is left room to work in.
    let mut room_bytes = if needed_bytes > limit_bytes { limit_bytes / 4 * 3 } else { limit_bytes };
    for blob in others {
        if let Some(rest) = room_bytes.checked_sub(blob.bytes) {
            room_bytes = rest;
            chosen.push(blob);
        }
    }
    (chosen, needed_bytes)
}

/// Gives the cause if it gives up on any.
fn wait_for(
    shared: &Shared,
    mut missing: Vec<Blob>,
    mut progress: impl FnMut(u64, u64),
) -> Option<String> {
    let total_bytes = missing.iter().map(|blob| blob.bytes).sum();
    let (mut done_bytes, mut drought, mut refusal) = (0, Drought::begin(shared), None);
    progress(0, total_bytes);
    loop {
        missing.retain(|&blob| {
            let Some(outcome) = secure(shared, blob) else { return true };
            refusal = refusal.take().or(outcome.err());
            (done_bytes, drought) = (done_bytes + blob.bytes, Drought::begin(shared));
            progress(done_bytes, total_bytes);
            false
        });
        if missing.is_empty() || refusal.is_some() {
            return refusal;
        }
        if let Some(obstacle) = drought.reason_to_give_up(shared, &missing) {
            let sources = lock(&shared.orders).sources.clone();
            return Some(obstacle.sentence(&sources));
        }
        thread::sleep(POLL);
    }
}

/// The time since a part last arrived.
struct Drought {
    began: Instant,
    failures_before: u64,
    first_blocked: Option<Instant>,
}

impl Drought {
    fn begin(shared: &Shared) -> Self {
        let failures_before = lock(&shared.report).status.failures;
        Self { began: Instant::now(), failures_before, first_blocked: None }
    }

    fn reason_to_give_up(&mut self, shared: &Shared, missing: &[Blob]) -> Option<Obstacle> {
        let (patience, report) = (shared.timing.patience, lock(&shared.report).clone());
        // A server that cuts every reply can keep parts creeping without ever finishing one.
        let failures = report.status.failures - self.failures_before;
        if failures > MOST_FRUITLESS_FAILURES && self.began.elapsed() >= patience * 3 / 2 {
            return report.last_failure.clone();
        }
        let obstacles: Vec<_> =
            missing.iter().map(|it| shared.obstacle(*it)).collect::<Option<_>>()?;
        let Some(passing) = obstacles.iter().find(|obstacle| obstacle.may_pass()) else {
            return obstacles.first().cloned();
        };
        // A part that took long over a slow link is not given up at its first stumble.
        let blocked_for = self.first_blocked.get_or_insert_with(Instant::now).elapsed();
        (self.began.elapsed() >= patience && blocked_for >= patience / 4).then(|| passing.clone())
    }
}

/// `None` while the part is still to come. Reading it finds any damage, which has it fetched again.
fn secure(shared: &Shared, blob: Blob) -> Option<Result<(), String>> {
    if !shared.has(blob) || lock(&shared.memory).is_unwritten(blob) {
        return None;
    }
    let bytes = shared.read(blob)?;
    if is_stored(shared, blob) {
        return Some(Ok(()));
    }
    // It is in memory only: the cache has since been cleared, or will now say why it refuses.
    let refusal = shared.cache.insert(blob, &bytes).err().filter(|it| !is_for_want_of_room(it));
    Some(refusal.map_or(Ok(()), |error| Err(format!("Downloads cannot be kept: {error}."))))
}

fn is_stored(shared: &Shared, blob: Blob) -> bool {
    shared.cache.has(blob) || shared.folders.has(blob)
}
