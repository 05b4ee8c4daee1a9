//! Every path that the hub answers, and who may ask for it. Anything else is 404.

mod game;
mod kit;
mod library;
mod limit;
mod page;
mod parts;
mod records;
mod uploads;
mod welcome;

use std::{error::Error, io, sync::Arc};

use axum::{
    Router,
    body::Body,
    middleware::{from_fn_with_state, map_response},
    routing::{delete, get, patch, post, put},
};
use futures_util::StreamExt;
use serde::de::DeserializeOwned;

use crate::{
    Limits, Site,
    access::{Door, Gate, Rank, guard},
    reply::Refusal,
    store::Store,
};

const MOST_JSON_BYTES: usize = 4096;

/// What the site's routes share.
struct Front {
    site: Site,
    store: Arc<Store>,
    gate: Arc<Gate>,
    limits: Limits,
    library: library::Desk,
    archives: kit::Archives,
}

pub(crate) fn router(
    store: Arc<Store>,
    gate: Arc<Gate>,
    site: Option<Site>,
    limits: Limits,
) -> Router {
    let door = |least: Rank, is_counted: bool| {
        from_fn_with_state(Door { gate: gate.clone(), least, is_counted }, guard)
    };
    let content = Router::new()
        .route("/parts/{hash}", get(parts::get))
        .route("/records/{key}", get(records::get))
        .route("/limit.txt", get(limit::get))
        .route_layer(door(Rank::Guest, false))
        .route("/parts/{hash}", put(uploads::put).route_layer(door(Rank::Player, true)))
        .fallback(async || Refusal::NotFound)
        .with_state(store.clone());
    let Some(site) = site else { return content };

    let for_anyone = Router::new()
        .route("/", get(page::index))
        .route("/replays", get(page::index))
        .route("/standings", get(page::index))
        .route("/organiser", get(page::index))
        .route("/page/{*file}", get(page::file))
        // A match's page, or with an ending its file, which checks the rank for itself.
        .route("/replays/{id}", get(library::page_or_file))
        .route("/api/hub", get(welcome::about))
        .route("/api/unlock", post(welcome::unlock));
    let for_guests = Router::new()
        .route("/game.tar.gz", get(kit::get))
        .route("/api/match", get(game::live))
        .route("/api/replays", get(library::list))
        .route("/api/replays/{id}", get(library::report))
        .route("/api/replays/{id}/heat.png", get(library::heat_map))
        .route("/api/standings", get(library::standings));
    let for_players = Router::new().route("/api/replays", post(library::upload));
    let for_the_organiser = Router::new()
        .route("/api/match/next", patch(game::next))
        .route("/api/match/start", post(game::start))
        .route("/api/match/lobby", post(game::lobby))
        .route("/api/match/members/{id}", delete(game::kick))
        .route("/api/replays/{id}", delete(library::delete));
    let (library, archives) = (library::Desk::new(limits), kit::Archives::default());
    let site = Site { replays: site.replays.within(limits), ..site };
    let front = Front { site, store, gate: gate.clone(), limits, library, archives };
    let site = (for_anyone.route_layer(door(Rank::Stranger, true)))
        .merge(for_guests.route_layer(door(Rank::Guest, true)))
        .merge(for_players.route_layer(door(Rank::Player, true)))
        .merge(for_the_organiser.route_layer(door(Rank::Organiser, true)))
        .route_layer(map_response(page::fence));
    content.merge(site.with_state(Arc::new(front)))
}

/// For what waits on the disk or works for long, so that parts keep flowing meanwhile.
async fn aside<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    tokio::task::spawn_blocking(work).await.map_err(|_| Refusal::Busy)?
}

/// Whatever its `Content-Type`, since `curl -d` names the wrong one.
async fn json_in<T: DeserializeOwned>(body: Body, limits: Limits) -> Result<T, Refusal> {
    let read = async {
        let (mut pieces, mut bytes) = (body.into_data_stream(), Vec::new());
        while let Some(piece) = pieces.next().await {
            bytes.extend_from_slice(&piece.map_err(|error| broken_off(&error))?);
            if bytes.len() > MOST_JSON_BYTES {
                let most_bytes = MOST_JSON_BYTES as u64;
                return Err(Refusal::TooLarge { what: "a request", most_bytes });
            }
        }
        Ok(bytes)
    };
    let bytes = tokio::time::timeout(limits.idle, read).await.map_err(|_| Refusal::TooSlow)??;
    serde_json::from_slice(&bytes)
        .map_err(|error| Refusal::Invalid(format!("the request's JSON will not do: {error}")))
}

/// A body that stalls fails with its idle connection, before the request's own time is up.
fn broken_off(error: &(dyn Error + 'static)) -> Refusal {
    let is_idle = std::iter::successors(Some(error), |&it| it.source())
        .filter_map(|it| it.downcast_ref::<io::Error>())
        .any(|it| it.kind() == io::ErrorKind::TimedOut);
    if is_idle { Refusal::TooSlow } else { Refusal::CutShort }
}
