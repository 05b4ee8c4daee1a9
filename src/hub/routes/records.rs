//! `GET records/<key>`: which parts an asset has, once they are baked.

use std::sync::Arc;

use axum::{
    extract::{Path, Request, State},
    response::Response,
};
use content::baked::Digest;

use crate::{
    reply::{self, Kind, Refusal},
    store::Store,
};

pub(super) async fn get(
    State(store): State<Arc<Store>>,
    Path(key): Path<String>,
    request: Request,
) -> Result<Response, Refusal> {
    let key = Digest::parse(&key).ok_or(Refusal::NotFound)?;
    reply::send(store.record(key)?, Kind::Changing(reply::BINARY), &request)
}
