//! The requests that are not for parts: fetching a record, and uploading.

use std::{
    convert::Infallible,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll},
    time::Instant,
};

use bytes::Bytes;
use content::baked::{Digest, Record};
use hyper::body::{Body, Frame};
use reqwest::{Method, StatusCode, header::CONTENT_LENGTH};
use tokio::{sync::mpsc, time::timeout};

use super::{
    Url,
    fault::{Fault, Obstacle, Role},
    http::successful,
    lock,
    shared::Shared,
};

/// A record of a thousand parts takes a tenth of this.
const MOST_RECORD_BYTES: u64 = 1 << 20;
const MOST_UPLOAD_PIECE_BYTES: usize = 64 << 10;

pub(super) async fn record(shared: Arc<Shared>, key: Digest) -> Option<Record> {
    let orders = lock(&shared.orders).clone();
    let is_capped = orders.limits.daily_bytes.is_some_and(|cap| shared.ledger.today_bytes() >= cap);
    if !orders.limits.is_on || is_capped {
        return None;
    }
    for role in Role::IN_ORDER {
        let Some(url) = role.url(&orders.sources) else { continue };
        // Or a caller with a hundred records would wait out a hundred stalls.
        lock(&shared.record_rests).retain(|_, until| Instant::now() < *until);
        if lock(&shared.record_rests).contains_key(url) {
            continue;
        }
        let file = shared.http.small_file(url, &format!("records/{key}"), MOST_RECORD_BYTES).await;
        let record = file.and_then(|bytes| {
            shared.ledger.add(bytes.len() as u64);
            Record::from_bytes(&bytes, key).ok_or_else(|| Fault::of_wrong(&bytes))
        });
        match record {
            Ok(record) => return Some(record),
            // It is not baked yet.
            Err(Fault::Missing) => {}
            Err(fault) => {
                if fault.is_of_whole_server() {
                    let rest = fault.retry_after().max(shared.timing.stall);
                    lock(&shared.record_rests).insert(url.clone(), Instant::now() + rest);
                }
                shared.notices.explain(&Obstacle::Failed(role, fault), &orders.sources);
            }
        }
    }
    None
}

pub(super) async fn upload(shared: Arc<Shared>, to: Url, bytes: Vec<u8>) -> Result<(), String> {
    if !lock(&shared.orders).limits.is_on {
        return Err("Nothing is uploaded while downloads are switched off.".into());
    }
    put(&shared, &to, bytes.into()).await.map_err(|fault| match fault {
        Fault::Missing => format!("The server at {to} takes no uploads: it answered 404."),
        fault => format!("The server at {to} {fault}."),
    })
}

async fn put(shared: &Shared, to: &Url, mut bytes: Bytes) -> Result<(), Fault> {
    let (pieces, body) = mpsc::channel(1);
    let file = format!("parts/{}", Digest::of(&bytes));
    let request = (shared.http.request(Method::PUT, to, &file)?)
        .header(CONTENT_LENGTH, bytes.len())
        .body(reqwest::Body::wrap(Pieces(body)));
    // It ends only if the server stalls.
    let feed = async move {
        while !bytes.is_empty() {
            let permitted =
                shared.pacer.permit_write(bytes.len().min(MOST_UPLOAD_PIECE_BYTES) as u64).await;
            match timeout(shared.http.stall(), pieces.send(bytes.split_to(permitted as usize)))
                .await
            {
                Ok(Ok(())) => shared.pacer.arrived(permitted),
                // The server has answered early, and the answer says why.
                Ok(Err(_)) => break,
                Err(_) => return,
            }
        }
        drop(pieces);
        // The kernel's buffers have yet to drain.
        tokio::time::sleep(shared.http.stall() * 3).await;
    };
    let reply = tokio::select! {
        outcome = request.send() => successful(outcome)?,
        () = feed => return Err(Fault::Stalled),
    };
    // The client follows a 303 with a `GET`, so the success may be that of a login page.
    match reply.url().path().ends_with(&file) {
        true => Ok(()),
        false => Err(Fault::Refused { status: StatusCode::SEE_OTHER, retry_after: None }),
    }
}

/// A request's body that is sent as its pieces are handed over.
struct Pieces(mpsc::Receiver<Bytes>);

impl Body for Pieces {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        self.0.poll_recv(context).map(|piece| piece.map(|bytes| Ok(Frame::data(bytes))))
    }
}
