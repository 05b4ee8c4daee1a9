//! `GET game.tar.gz`. It is packed when it is first asked for, and then sent as any file is.

use std::{
    collections::VecDeque,
    fs::File,
    sync::{Arc, Mutex},
};

use axum::{
    extract::{Extension, Request, State},
    response::{IntoResponse, Response},
};
use content::baked::Digest;

use super::{Front, aside};
use crate::{
    listener::Ends,
    reply::{self, Kind, Refusal, Source},
};

/// An archive names the hub, so there is one for each of its addresses that guests use.
const MOST_KEPT: usize = 3;

/// Each is a file with no name, which leaves nothing behind however the hub ends.
#[derive(Clone)]
struct Archive {
    stamp: Digest,
    file: Arc<Mutex<File>>,
    length: u64,
}

/// The lock is held while one is packed, so that a crowd has it packed once.
#[derive(Default)]
pub(super) struct Archives(Arc<tokio::sync::Mutex<VecDeque<Archive>>>);

pub(super) async fn get(
    State(front): State<Arc<Front>>,
    Extension(ends): Extension<Ends>,
    request: Request,
) -> Result<Response, Refusal> {
    let kit = front.site.kit.clone().ok_or(Refusal::NotFound)?;
    let name = format!("{}.tar.gz", kit.label().name);
    let mut kept = front.archives.0.clone().lock_owned().await;
    let find_or_pack = move || {
        let stamp = kit.stamp(ends.hub)?;
        if let Some(archive) = kept.iter().find(|archive| archive.stamp == stamp) {
            return Ok(archive.clone());
        }
        let mut file = tempfile::tempfile()?;
        kit.pack(ends.hub, &mut file)?;
        let archive =
            Archive { stamp, length: file.metadata()?.len(), file: Arc::new(file.into()) };
        kept.truncate(MOST_KEPT - 1);
        kept.push_front(archive.clone());
        Ok(archive)
    };
    let Archive { stamp, file, length } = aside(find_or_pack).await?;
    let kind = Kind::Tagged("application/gzip", stamp);
    let sent = reply::send(Source::Shared(file, length), kind, &request)?;
    Ok((reply::saved_as(&name), sent).into_response())
}
