//! `GET parts/<hash>`.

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
    Path(hash): Path<String>,
    request: Request,
) -> Result<Response, Refusal> {
    let digest = Digest::parse(&hash).ok_or(Refusal::NotFound)?;
    let source = store.part(digest).await?;
    reply::send(source, Kind::Hashed(digest), &request)
}
