//! Reading what a request brings, within its limits.

use std::{error::Error, io};

use axum::body::{Body, Bytes, HttpBody};
use futures_util::{Stream, StreamExt, TryStreamExt};
use serde::de::DeserializeOwned;

use crate::{Limits, reply::Refusal};

const MOST_JSON_BYTES: u64 = 4096;

pub(super) fn pieces(body: Body) -> impl Stream<Item = Result<Bytes, Refusal>> + Unpin {
    body.into_data_stream().map_err(|error| broken_off(&error))
}

/// One that says that it is too large is refused before any of it is read.
pub(super) fn pieces_within(
    body: Body,
    what: &'static str,
    most_bytes: u64,
) -> Result<impl Stream<Item = Result<Bytes, Refusal>> + Unpin, Refusal> {
    let check = move |bytes: u64| match bytes <= most_bytes {
        true => Ok(()),
        false => Err(Refusal::TooLarge { what, most_bytes }),
    };
    check(body.size_hint().lower())?;
    let mut bytes = 0;
    Ok(pieces(body).map(move |piece| {
        let piece = piece?;
        bytes += piece.len() as u64;
        check(bytes).map(|()| piece)
    }))
}

/// Whatever its `Content-Type`, since `curl -d` names the wrong one.
pub(super) async fn json<T: DeserializeOwned>(body: Body, limits: Limits) -> Result<T, Refusal> {
    let read = pieces_within(body, "a request", MOST_JSON_BYTES)?.map_ok(Vec::from).try_concat();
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
