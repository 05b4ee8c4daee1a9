//! `api/match`: the running match, and the organiser's orders for it.

use std::sync::Arc;

use axum::{
    Json,
    body::Body,
    extract::{Path, State},
    http::StatusCode,
};

use super::{Front, aside, body};
use crate::{Denial, Live, Order, reply::Refusal};

type Done = Result<StatusCode, Refusal>;

pub(super) async fn live(State(front): State<Arc<Front>>) -> Json<Option<Live>> {
    Json(front.site.game.as_ref().and_then(|game| game.live()))
}

pub(super) async fn next(State(front): State<Arc<Front>>, body: Body) -> Done {
    give(&front, Order::Next(body::json(body, front.limits).await?)).await
}

pub(super) async fn start(State(front): State<Arc<Front>>) -> Done {
    give(&front, Order::Start).await
}

pub(super) async fn lobby(State(front): State<Arc<Front>>) -> Done {
    give(&front, Order::BackToLobby).await
}

pub(super) async fn kick(State(front): State<Arc<Front>>, Path(id): Path<String>) -> Done {
    let unknown = |_| Refusal::Invalid("a member is named by the number that is its `id`".into());
    give(&front, Order::Kick(id.parse().map_err(unknown)?)).await
}

async fn give(front: &Front, order: Order) -> Done {
    let game = front.site.game.clone().ok_or(Refusal::NotNow("this hub has no match".into()))?;
    let refuse = |denial| match denial {
        Denial::Invalid(cause) => Refusal::Invalid(cause),
        Denial::NotNow(cause) => Refusal::NotNow(cause),
    };
    aside(move || game.order(order).map_err(refuse)).await?;
    Ok(StatusCode::NO_CONTENT)
}
