//! How soon a view is sharp from a cold cache, what a second visit costs, and the GPU's budget.

use std::{
    collections::HashMap,
    net::SocketAddr,
    path::Path,
    thread,
    time::{Duration, Instant},
};

use app::{Catalogue, MB, hub_url};
use content::Skill;
use replay::{Shot, chase_shot, sniper_shot};
use serde::Serialize;
use session::Session;
use sim::{Controls, Frame, Mode, Stage, TICKS_PER_S};
use stream::{Cache, Glimpse, Pacer, ShapedLink, Sources, Streamer, Want};

use super::{
    Failed, LINK,
    scenery::Scenery,
    viewer::{Viewer, sight},
};
use crate::bench::full_match;

pub(super) const PATIENCE: Duration = Duration::from_secs(40);
const FRAME: Duration = Duration::from_micros(16_667);
const CACHE_BYTES: u64 = 2000 * MB;
/// By then the tanks have met.
const VIEWED_AT_S: u32 = 40;
/// The tour spends this long on each map, and moves to another tank or sight this often.
const TOUR_S: u32 = 90;
const TAKE_S: u32 = 3;
/// It ends on one view, and then counts the uploads of as long again.
const RESTS_FRAMES: u32 = 600;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Way {
    /// As in a LAN match.
    Throttled,
    /// As in solo.
    Unthrottled,
    /// The map's parts by name, with no throttle.
    ManifestOrder,
}

/// A time is `None` if it is over [`PATIENCE`].
#[derive(Debug, Serialize)]
pub(super) struct Sharpening {
    pub map: String,
    pub view: &'static str,
    pub way: Way,
    pub textures: usize,
    pub within_one_mip_s: Option<f32>,
    pub exact_s: Option<f32>,
    pub downloaded_bytes: u64,
    /// By a new streamer on the same cache, until the view is exact again. Only after a first that ended.
    pub second_visit_bytes: Option<u64>,
}

#[derive(Debug, Serialize)]
pub(super) struct Budgeted {
    pub budget_bytes: u64,
    pub has_bc: bool,
    pub peak_bytes: u64,
    pub parts: usize,
    pub uploads: u32,
    pub parts_fetched_twice: u64,
    pub uploads_at_rest: u32,
}

/// One map, under way.
pub(super) struct Field {
    pub name: String,
    stage: Stage,
    scenery: Scenery,
}

impl Field {
    pub(super) fn new(name: &str, stage: Stage, catalogue: &Catalogue) -> Self {
        Self { name: name.into(), scenery: Scenery::of(&stage.arena, catalogue), stage }
    }

    fn battle(&self) -> Session {
        full_match(&self.stage, Mode::Control, [Skill::Normal; 2], 1)
    }

    /// From behind the tank that `pick` falls on, or through its sight.
    fn view(&self, frame: Frame, pick: usize, is_sniping: bool) -> HashMap<&str, Glimpse> {
        let alive = Vec::from_iter(frame.tanks.iter().filter(|it| it.is_alive()).map(|it| it.id));
        let frame = Frame { viewer: alive.get(pick % alive.len().max(1)).copied(), ..frame };
        let camera = if is_sniping { sniper_shot } else { chase_shot };
        let shot: Option<Shot> = frame.viewer.and_then(|tank| camera(&frame, &self.stage, tank));
        shot.map(|shot| self.scenery.survey(&sight(&shot), &frame, is_sniping)).unwrap_or_default()
    }
}

fn streamer(cache: &Path, server: SocketAddr) -> Result<Streamer, Failed> {
    let streamer = Streamer::start(Cache::open(cache, CACHE_BYTES), Pacer::default(), None)?;
    streamer.set_sources(Sources { cdn: hub_url(server), ..Sources::default() });
    Ok(streamer)
}

/// The three ways run at once, each on a link of its own.
pub(super) fn sharpen(
    field: &Field,
    catalogue: &Catalogue,
    server: SocketAddr,
) -> Result<Vec<Sharpening>, Failed> {
    let mut battle = field.battle();
    (0..VIEWED_AT_S * TICKS_PER_S).for_each(|_| battle.step(&Controls::default()));
    let mut rows = Vec::new();
    for (view, is_sniping) in [("chase", false), ("sniper", true)] {
        let seen = &field.view(battle.frame(), 0, is_sniping);
        let trial =
            |way| cold(field, view, way, seen, catalogue, server).map_err(|it| it.to_string());
        let ways = [Way::Throttled, Way::Unthrottled, Way::ManifestOrder];
        let results = thread::scope(|scope| {
            ways.map(|way| scope.spawn(move || trial(way))).map(|it| it.join())
        });
        for result in results {
            rows.push(result.map_err(|_| "a trial crashed")??);
        }
    }
    Ok(rows)
}

fn cold(
    field: &Field,
    view: &'static str,
    way: Way,
    seen: &HashMap<&str, Glimpse>,
    catalogue: &Catalogue,
    server: SocketAddr,
) -> Result<Sharpening, Failed> {
    let (cache, link) = (tempfile::tempdir()?, ShapedLink::start(server, LINK)?);
    let visit = |way: Way| -> Result<Sharpening, Failed> {
        let (streamer, mut viewer) =
            (streamer(cache.path(), link.address())?, Viewer::new(catalogue, 1000 * MB, 1));
        link.echo_to((way == Way::Throttled).then(|| streamer.pacer().clone()));
        while way == Way::Throttled && !streamer.pacer().is_pacing() {
            thread::sleep(FRAME);
        }
        if way == Way::ManifestOrder {
            streamer.want("all", in_manifest_order(&field.name, catalogue));
        }
        let (began, mut times_s, mut textures) = (Instant::now(), [None; 2], 0);
        while times_s[1].is_none() && began.elapsed() < PATIENCE {
            let sharpness =
                viewer.look(began.elapsed(), seen, &streamer, way != Way::ManifestOrder);
            for (time_s, most_mips) in times_s.iter_mut().zip([1, 0]) {
                let is_met = sharpness.worst_mips <= most_mips;
                *time_s = time_s.or(is_met.then(|| began.elapsed().as_secs_f32()));
            }
            textures = sharpness.seen;
            thread::sleep(FRAME);
        }
        Ok(Sharpening {
            map: field.name.clone(),
            view,
            way,
            textures,
            within_one_mip_s: times_s[0],
            exact_s: times_s[1],
            downloaded_bytes: streamer.status().downloaded_bytes,
            second_visit_bytes: None,
        })
    };
    let first = visit(way)?;
    let second =
        (way != Way::ManifestOrder && first.exact_s.is_some()).then(|| visit(way)).transpose()?;
    Ok(Sharpening { second_visit_bytes: second.map(|it| it.downloaded_bytes), ..first })
}

fn in_manifest_order(map: &str, catalogue: &Catalogue) -> Vec<Want> {
    let ids = catalogue.needed_on(map).into_iter();
    let parts = ids.flat_map(|id| catalogue.large_parts(id).unwrap_or_default());
    let want = |(index, part): (usize, &content::baked::Part)| Want {
        blob: part.blob,
        priority: -(index as f32),
        is_prefetch: false,
        label: part.name.as_str().into(),
        distance_m: None,
    };
    parts.enumerate().map(want).collect()
}

/// Tours every map on match time, from a cold cache. Each take waits for its parts, so that all
/// that the views can ask for is uploaded.
pub(super) fn tour(
    fields: &[Field],
    catalogue: &Catalogue,
    server: SocketAddr,
    (budget_bytes, has_bc): (u64, bool),
) -> Result<Budgeted, Failed> {
    let cache = tempfile::tempdir()?;
    let streamer = streamer(cache.path(), server)?;
    let mut viewer = Viewer::new(catalogue, budget_bytes, if has_bc { 1 } else { 4 });
    let (mut now, mut seen) = (Duration::ZERO, HashMap::new());
    for field in fields {
        let mut battle = field.battle();
        for tick in 0..TOUR_S * TICKS_PER_S {
            battle.step(&Controls::default());
            now += FRAME;
            let take = (tick / (TAKE_S * TICKS_PER_S)) as usize;
            if tick % 6 == 0 {
                seen = field.view(battle.frame(), take / 2, take % 2 == 1);
            }
            while viewer.look(now, &seen, &streamer, true).sharpening > 0
                && streamer.status().waiting_parts > 0
            {
                thread::sleep(Duration::from_millis(2));
            }
        }
    }
    let [moving, rested] = [(); 2].map(|()| {
        for _ in 0..RESTS_FRAMES {
            now += FRAME;
            viewer.look(now, &seen, &streamer, true);
        }
        viewer.uploads.values().sum::<u32>()
    });
    Ok(Budgeted {
        budget_bytes,
        has_bc,
        peak_bytes: viewer.peak_bytes,
        parts: viewer.uploads.len(),
        uploads: rested,
        parts_fetched_twice: streamer.status().refetched_parts,
        uploads_at_rest: rested - moving,
    })
}
