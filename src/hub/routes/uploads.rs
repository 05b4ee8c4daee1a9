//! `PUT parts/<hash>`: how a player's skin reaches the others.

use std::sync::Arc;

use axum::{
    body::{Body, HttpBody},
    extract::{Extension, Path, State},
    http::StatusCode,
};
use content::baked::Digest;
use futures_util::StreamExt;

use super::body;
use crate::{listener::Ends, reply::Refusal, store::Store};

pub(super) async fn put(
    State(store): State<Arc<Store>>,
    Extension(ends): Extension<Ends>,
    Path(hash): Path<String>,
    body: Body,
) -> Result<StatusCode, Refusal> {
    let digest = Digest::parse(&hash).ok_or(Refusal::NotFound)?;
    let mut upload = store.uploads.begin(ends.client, body.size_hint().lower())?;
    let mut pieces = body::pieces(body);
    while let Some(piece) = pieces.next().await {
        upload.add(&piece?)?;
    }
    upload.finish(digest)?;
    Ok(StatusCode::CREATED)
}
