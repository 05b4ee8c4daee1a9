//! Every path that the hub answers, and who may ask for it. Anything else is 404.

mod body;
mod game;
mod kit;
mod library;
mod limit;
mod page;
mod parts;
mod records;
mod uploads;
mod welcome;

use std::sync::Arc;

use axum::{
    Router,
    http::{HeaderValue, StatusCode, header},
    middleware::{from_fn_with_state, map_response},
    response::{IntoResponse, Response},
    routing::{delete, get, patch, post, put},
};

use crate::{
    Limits, Site,
    access::{Door, Gate, Rank, guard},
    reply::Refusal,
    store::Store,
};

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
        .route_layer(map_response(reword))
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
        .route_layer(map_response(reword))
        .route_layer(map_response(page::fence));
    content.merge(site.with_state(Arc::new(front)))
}

/// For what waits on the disk or works for long, so that parts keep flowing meanwhile.
async fn aside<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    tokio::task::spawn_blocking(work).await.map_err(|_| Refusal::Busy)?
}

/// axum's own refusals are plain text or empty, and every refusal here is JSON.
async fn reword(reply: Response) -> Response {
    let is_text = |kind: &HeaderValue| kind.as_bytes().starts_with(b"text/plain");
    match reply.status() {
        StatusCode::BAD_REQUEST
            if reply.headers().get(header::CONTENT_TYPE).is_some_and(is_text) =>
        {
            Refusal::Invalid("the address cannot be decoded".into()).into_response()
        }
        StatusCode::METHOD_NOT_ALLOWED => Refusal::WrongMethod.into_response(),
        _ => reply,
    }
}
