//! `replays` and `api/replays`: listing, reading, adding and deleting.

use std::{io::Write, num::NonZeroUsize, sync::Arc};

use axum::{
    Json,
    body::Body,
    extract::{Extension, Path, Query, Request, State},
    http::{StatusCode, Uri},
    response::{IntoResponse, Response},
};
use content::baked::Digest;
use futures_util::StreamExt;
use lru::LruCache;
use replay::EXTENSION;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use tempfile::NamedTempFile;
use tokio::sync::{Mutex, Semaphore};

use super::{Front, aside, body, page};
use crate::{
    Limits, Source,
    access::{Rank, Rate},
    listener::Ends,
    replays::{self, Report, Shelved},
    reply::{self, Kind, Refusal},
};

const REPORTS_KEPT: NonZeroUsize = NonZeroUsize::new(16).unwrap();
const UPLOADS_AT_ONCE: usize = 8;

pub(super) struct Desk {
    /// Its lock is held while a replay is read through, so that the match keeps its cores.
    reports: Arc<Mutex<LruCache<Digest, Arc<Report>>>>,
    uploading: Semaphore,
    uploads: Rate,
}

impl Desk {
    pub(super) fn new(limits: Limits) -> Self {
        Self {
            reports: Arc::new(Mutex::new(LruCache::new(REPORTS_KEPT))),
            uploading: Semaphore::new(UPLOADS_AT_ONCE),
            uploads: Rate::new("uploads", limits.replays_a_minute),
        }
    }
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Search {
    q: String,
    offset: usize,
    limit: Option<usize>,
}

#[derive(Deserialize)]
struct Naming {
    name: Option<String>,
}

fn query<T: DeserializeOwned>(uri: &Uri) -> Result<T, Refusal> {
    Query::try_from_uri(uri).map(|query| query.0).map_err(|it| Refusal::Invalid(it.body_text()))
}

async fn find(front: &Front, id: &str) -> Result<Arc<Shelved>, Refusal> {
    let (replays, id) = (front.site.replays.clone(), id.to_owned());
    aside(move || replays.find(&id).ok_or(Refusal::NoSuchReplay)).await
}

pub(super) async fn list(
    State(front): State<Arc<Front>>,
    uri: Uri,
) -> Result<Json<Value>, Refusal> {
    let Search { q, offset, limit } = query(&uri)?;
    aside(move || {
        let all = front.site.replays.list();
        let found = Vec::from_iter(all.iter().filter(|it| it.matches(&q)).map(|it| &it.listed));
        let shown = Vec::from_iter(found.iter().skip(offset).take(limit.unwrap_or(usize::MAX)));
        Ok(Json(json!({ "total": found.len(), "replays": shown })))
    })
    .await
}

pub(super) async fn standings(State(front): State<Arc<Front>>) -> Result<Response, Refusal> {
    aside(move || Ok(Json(replays::standings(&front.site.replays.list())).into_response())).await
}

pub(super) async fn page_or_file(
    State(front): State<Arc<Front>>,
    Extension(rank): Extension<Rank>,
    Path(name): Path<String>,
    request: Request,
) -> Result<Response, Refusal> {
    let id = match name.split_once('.') {
        None if name.bytes().all(|byte| byte.is_ascii_alphanumeric()) => {
            return page::send(&front, "index.html", &request);
        }
        Some((_, EXTENSION)) if rank < Rank::Guest => return Err(Refusal::Locked),
        Some((id, EXTENSION)) => id,
        _ => return Err(Refusal::NotFound),
    };
    let shelved = find(&front, id).await?;
    let file = front.store.open_first([shelved.path.clone()])?;
    let sent = reply::send(file, Kind::Tagged(reply::BINARY, shelved.stamp), &request)?;
    Ok((reply::saved_as(&format!("{}.{EXTENSION}", shelved.listed.name)), sent).into_response())
}

async fn study(front: &Front, id: &str) -> Result<(Arc<Report>, Digest), Refusal> {
    let shelved = find(front, id).await?;
    let mut reports = front.library.reports.clone().lock_owned().await;
    aside(move || {
        let made = reports.try_get_or_insert(shelved.stamp, || Report::of(&shelved).map(Arc::new));
        Ok((made?.clone(), shelved.stamp))
    })
    .await
}

pub(super) async fn report(
    State(front): State<Arc<Front>>,
    Path(id): Path<String>,
) -> Result<Response, Refusal> {
    Ok(Json(&*study(&front, &id).await?.0).into_response())
}

pub(super) async fn heat_map(
    State(front): State<Arc<Front>>,
    Path(id): Path<String>,
    request: Request,
) -> Result<Response, Refusal> {
    let (report, stamp) = study(&front, &id).await?;
    let picture = reply::Source::Memory(report.picture.clone());
    reply::send(picture, Kind::Tagged("image/png", stamp), &request)
}

pub(super) async fn delete(
    State(front): State<Arc<Front>>,
    Path(id): Path<String>,
) -> Result<StatusCode, Refusal> {
    let shelved = find(&front, &id).await?;
    aside(move || Ok(front.site.replays.delete(&shelved)?)).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub(super) async fn upload(
    State(front): State<Arc<Front>>,
    (Extension(rank), Extension(ends)): (Extension<Rank>, Extension<Ends>),
    uri: Uri,
    body: Body,
) -> Result<Response, Refusal> {
    let Naming { name } = query(&uri)?;
    front.library.uploads.spend(ends.client)?;
    let _place = front.library.uploading.try_acquire().map_err(|_| Refusal::Busy)?;
    let received = tokio::time::timeout(front.limits.replay_upload_time, receive(&front, body));
    let draft = received.await.map_err(|_| Refusal::TooSlow)??;

    let source = if rank == Rank::Organiser { Source::Added } else { Source::Shared };
    let (replays, turn) =
        (front.site.replays.clone(), front.library.reports.clone().lock_owned().await);
    let (shelved, is_new) = aside(move || {
        let _turn = turn;
        replays.add_upload(draft, name.as_deref(), source)
    })
    .await?;
    let status = if is_new { StatusCode::CREATED } else { StatusCode::OK };
    Ok((status, Json(&shelved.listed)).into_response())
}

async fn receive(front: &Front, body: Body) -> Result<NamedTempFile, Refusal> {
    let mut pieces = body::pieces_within(body, "a replay", front.limits.replay_bytes)?;
    let mut draft = front.site.replays.draft()?;
    while let Some(piece) = pieces.next().await {
        draft.write_all(&piece?)?;
    }
    Ok(draft)
}
