//! Every path that the hub answers. Anything else is 404.

mod limit;
mod parts;
mod records;
mod uploads;

use std::sync::Arc;

use axum::{Router, routing::get};

use crate::{reply::Refusal, store::Store};

pub(crate) fn router(store: Arc<Store>) -> Router {
    Router::new()
        .route("/parts/{hash}", get(parts::get).put(uploads::put))
        .route("/records/{key}", get(records::get))
        .route("/limit.txt", get(limit::get))
        .fallback(async || Refusal::NotFound)
        .with_state(store)
}
