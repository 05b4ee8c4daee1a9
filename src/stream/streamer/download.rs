//! One attempt at one part from one server.

use std::{
    cell::{Cell, RefCell},
    ops::Range,
    pin::pin,
    rc::Rc,
    sync::{Arc, atomic::Ordering},
    time::Instant,
};

use content::baked::Blob;
use futures_util::{StreamExt, stream};
use reqwest::{
    Method, Response, StatusCode,
    header::{CONTENT_RANGE, CONTENT_TYPE, RANGE},
};

use super::{Url, fault::Fault, http::header, rate::Limiter, shared::Shared};

/// Enough small pieces to fill a fast link with a long round trip.
const MOST_PIECES_IN_FLIGHT: usize = 24;
const MOST_PIECE_BYTES: u64 = 64 << 10;
const LEAST_LIMITED_PIECE_BYTES: u64 = 2 << 10;
const LIMITED_PIECES_PER_S: u64 = 10;

/// How a part is asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Manner {
    /// One request for all that is missing.
    Whole,
    /// Small ranges, each when it is permitted. Reading slowly would not do: a server sends as fast
    /// as it can until the kernel's buffers are full.
    Pieces,
}

/// It outlives a download that is dropped, so that the next can resume.
#[derive(Default)]
pub(super) struct Progress {
    /// The part's first bytes, not yet verified.
    pub(super) start: RefCell<Vec<u8>>,
    pub(super) received_bytes: Cell<u64>,
}

impl Progress {
    pub(super) fn bytes(&self) -> u64 {
        self.start.borrow().len() as u64
    }

    fn extend(&self, bytes: &[u8]) {
        self.start.borrow_mut().extend_from_slice(bytes);
    }
}

pub(super) struct Download {
    pub(super) shared: Arc<Shared>,
    pub(super) server: Url,
    pub(super) blob: Blob,
    pub(super) manner: Manner,
    pub(super) progress: Rc<Progress>,
    /// The player's, and that of the server's operator.
    pub(super) limiters: [Rc<RefCell<Limiter>>; 2],
}

impl Download {
    /// Gives the verified part.
    pub(super) async fn run(self) -> Result<Vec<u8>, Fault> {
        match self.manner {
            _ if self.progress.bytes() == self.blob.bytes => {}
            Manner::Whole => self.whole().await?,
            Manner::Pieces => self.pieces().await?,
        }
        let bytes = self.progress.start.take();
        if Blob::of(&bytes) == self.blob {
            return Ok(bytes);
        }
        Err(Fault::of_wrong(&bytes))
    }

    async fn whole(&self) -> Result<(), Fault> {
        let range = self.progress.bytes()..self.blob.bytes;
        self.turn().await;
        let mut reply = self.open(&range).await?;
        while let Some(chunk) =
            self.next_chunk(&mut reply, range.end - self.progress.bytes()).await?
        {
            self.shared.pacer.arrived(chunk.len() as u64);
            self.progress.extend(&chunk);
            self.spend(chunk.len() as u64);
            self.turn().await;
        }
        Ok(())
    }

    async fn pieces(&self) -> Result<(), Fault> {
        // The first goes alone, as the server may lack the part or answer with all of it.
        let first = self.permit(self.progress.bytes()).await;
        self.progress.extend(&self.piece(first).await?);
        let permits = stream::unfold(self.progress.bytes(), async |from| {
            let range = if from < self.blob.bytes { self.permit(from).await } else { return None };
            Some((range.clone(), range.end))
        });
        let mut pieces = pin!(permits.map(|it| self.piece(it)).buffered(MOST_PIECES_IN_FLIGHT));
        while let Some(piece) = pieces.next().await {
            self.progress.extend(&piece?);
        }
        Ok(())
    }

    async fn permit(&self, from: u64) -> Range<u64> {
        self.turn().await;
        let rates = self.limiters.iter().filter_map(|limiter| limiter.borrow().bytes_s());
        let limited_bytes = rates.min().map_or(u64::MAX, |rate| rate / LIMITED_PIECES_PER_S);
        let most_bytes = limited_bytes.clamp(LEAST_LIMITED_PIECE_BYTES, MOST_PIECE_BYTES);
        let bytes = self.shared.pacer.permit(most_bytes.min(self.blob.bytes - from)).await;
        self.spend(bytes);
        from..from + bytes
    }

    async fn piece(&self, range: Range<u64>) -> Result<Vec<u8>, Fault> {
        let mut reply = self.open(&range).await?;
        let (mut piece, bytes) = (Vec::new(), range.end - range.start);
        while let Some(chunk) = self.next_chunk(&mut reply, bytes - piece.len() as u64).await? {
            self.shared.pacer.arrived(chunk.len() as u64);
            piece.extend_from_slice(&chunk);
        }
        Ok(piece)
    }

    /// Gives a reply whose headers promise just that range.
    async fn open(&self, range: &Range<u64>) -> Result<Response, Fault> {
        let (http, is_all) = (&self.shared.http, *range == (0..self.blob.bytes));
        let file = format!("parts/{}", self.blob.digest);
        let mut request = http.request(Method::GET, &self.server, &file)?;
        if !is_all {
            request = request.header(RANGE, format!("bytes={}-{}", range.start, range.end - 1));
        }
        let reply = http.send(request).await?;
        let is_partial = reply.status() == StatusCode::PARTIAL_CONTENT;
        let (start, total_bytes) = match is_partial {
            true => content_range(&reply).ok_or(Fault::WrongBytes)?,
            false => (0, reply.content_length()),
        };
        match total_bytes {
            Some(bytes) if bytes > self.blob.bytes => Err(or_page(&reply, Fault::TooMuch)),
            Some(bytes) if bytes < self.blob.bytes => Err(or_page(&reply, Fault::CutShort)),
            None if !is_partial && !is_all => Err(or_page(&reply, Fault::NoRanges)),
            _ if !is_partial && !is_all => Err(Fault::NoRanges),
            _ if start != range.start => Err(Fault::WrongBytes),
            _ => Ok(reply),
        }
    }

    /// `None` once the reply has ended with nothing owed.
    async fn next_chunk(
        &self,
        reply: &mut Response,
        owed_bytes: u64,
    ) -> Result<Option<bytes::Bytes>, Fault> {
        let chunk = self.shared.http.chunk(reply).await?;
        let bytes = chunk.as_ref().map_or(0, |chunk| chunk.len() as u64);
        self.progress.received_bytes.update(|received| received + bytes);
        self.shared.downloaded_bytes.fetch_add(bytes, Ordering::Relaxed);
        self.shared.ledger.add(bytes);
        match chunk {
            None if owed_bytes > 0 => Err(or_page(reply, Fault::CutShort)),
            _ if bytes > owed_bytes => Err(or_page(reply, Fault::TooMuch)),
            chunk => Ok(chunk),
        }
    }

    async fn turn(&self) {
        let wait = || self.limiters.iter().map(|it| it.borrow().wait(Instant::now())).max();
        while let Some(wait) = wait().filter(|wait| !wait.is_zero()) {
            // In steps, as the limit may be lifted meanwhile.
            tokio::time::sleep(wait.min(self.shared.timing.first_rest)).await;
        }
    }

    fn spend(&self, bytes: u64) {
        for limiter in &self.limiters {
            limiter.borrow_mut().spend(bytes, Instant::now());
        }
    }
}

/// The first byte and the size of the whole, from `bytes 10-19/300`.
fn content_range(reply: &Response) -> Option<(u64, Option<u64>)> {
    let (range, total) = header(reply, CONTENT_RANGE)?.strip_prefix("bytes ")?.split_once('/')?;
    Some((range.split_once('-')?.0.parse().ok()?, total.parse().ok()))
}

/// The type alone condemns no reply, as some servers call every file with no extension a page.
fn or_page(reply: &Response, fault: Fault) -> Fault {
    let is_page = header(reply, CONTENT_TYPE).is_some_and(|kind| kind.starts_with("text/html"));
    if is_page { Fault::WebPage } else { fault }
}
