//! Bytes to be sent, which are read only as the client takes them.

use std::{
    fs::File,
    io::{self, ErrorKind, Read, Seek, SeekFrom},
    ops::Range,
};

use axum::body::Body;
use bytes::Bytes;
use tokio::sync::OwnedSemaphorePermit;

/// A reply holds two of these at most, whatever the size of its file.
const PIECE_BYTES: u64 = 128 << 10;

pub(crate) enum Source {
    Memory(Bytes),
    File(OpenFile),
}

pub(crate) struct OpenFile {
    pub file: File,
    pub length: u64,
    /// Its place among the files that may be open at once.
    pub _permit: OwnedSemaphorePermit,
}

impl Source {
    pub(super) fn length(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::File(open) => open.length,
        }
    }

    /// `range` must lie within it.
    pub(super) fn into_body(self, range: Range<u64>) -> io::Result<Body> {
        match self {
            Self::Memory(bytes) => Ok(bytes.slice(range.start as usize..range.end as usize).into()),
            Self::File(mut open) => {
                open.file.seek(SeekFrom::Start(range.start))?;
                let starts = range.clone().step_by(PIECE_BYTES as usize);
                let pieces = starts.map(move |at| open.read(PIECE_BYTES.min(range.end - at)));
                Ok(Body::from_stream(futures_util::stream::iter(pieces)))
            }
        }
    }
}

impl OpenFile {
    /// It blocks one of the hub's own threads, as nginx does a worker: most reads are of the
    /// system's cache, and take less time than handing them to another thread would.
    fn read(&mut self, bytes: u64) -> io::Result<Bytes> {
        let mut piece = Vec::with_capacity(bytes as usize);
        let read = (&self.file).take(bytes).read_to_end(&mut piece)?;
        if read as u64 == bytes { Ok(piece.into()) } else { Err(ErrorKind::UnexpectedEof.into()) }
    }
}
