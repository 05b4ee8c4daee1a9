//! What a page asks first: whether it may read, and what there is.

use std::sync::Arc;

use axum::{
    Json,
    body::Body,
    extract::{Extension, State},
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Front, body};
use crate::{access::Rank, listener::Ends, reply::Refusal};

#[derive(Deserialize)]
struct Guess {
    password: String,
}

pub(super) async fn about(
    State(front): State<Arc<Front>>,
    Extension(rank): Extension<Rank>,
) -> Json<Value> {
    let (key, may_read) = (front.gate.reading_key(), rank >= Rank::Guest);
    Json(json!({
        "version": env!("CARGO_PKG_VERSION"),
        "you": rank,
        "locked": key.is_some(),
        "key": key.filter(|_| may_read),
        "game": front.site.kit.as_ref().filter(|_| may_read).map(|kit| kit.label()),
        "most_replay_bytes": front.limits.replay_bytes,
    }))
}

pub(super) async fn unlock(
    State(front): State<Arc<Front>>,
    Extension(ends): Extension<Ends>,
    body: Body,
) -> Result<Json<Value>, Refusal> {
    let Guess { password } = body::json(body, front.limits).await?;
    match front.gate.rank(Some(&password), ends.client)? {
        Rank::Stranger => Err(Refusal::WrongPassword),
        _ => Ok(Json(json!({ "key": front.gate.reading_key() }))),
    }
}
