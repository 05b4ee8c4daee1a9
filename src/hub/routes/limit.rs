//! `GET limit.txt`: the operator's flag, which slows or stops every client.

use std::sync::Arc;

use axum::{
    extract::{Request, State},
    response::Response,
};

use crate::{
    reply::{self, Kind, Refusal},
    store::Store,
};

pub(super) async fn get(
    State(store): State<Arc<Store>>,
    request: Request,
) -> Result<Response, Refusal> {
    reply::send(store.limit()?, Kind::Changing(reply::TEXT), &request)
}
