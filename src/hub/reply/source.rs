//! Bytes to be sent, which are read only as the client takes them.

use std::{
    fs::File,
    io::{self, ErrorKind, Read, Seek, SeekFrom},
    ops::Range,
    sync::{Arc, Mutex},
};

use axum::body::Body;
use bytes::Bytes;
use tokio::sync::OwnedSemaphorePermit;

use crate::lock;

/// A reply holds two of these at most, whatever the size of its file.
const PIECE_BYTES: u64 = 128 << 10;

pub(crate) enum Source {
    Memory(Bytes),
    File(OpenFile),
    /// One that has no name, and so cannot be opened again for each reader. With its length.
    Shared(Arc<Mutex<File>>, u64),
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
            Self::Shared(_, length) => *length,
        }
    }

    /// `range` must lie within it.
    pub(super) fn into_body(self, range: Range<u64>) -> io::Result<Body> {
        match self {
            Self::Memory(bytes) => Ok(bytes.slice(range.start as usize..range.end as usize).into()),
            Self::File(mut open) => {
                if range.start > 0 {
                    open.file.seek(SeekFrom::Start(range.start))?;
                }
                Ok(in_pieces(range, move |piece| open.read(piece)))
            }
            Self::Shared(file, _) => Ok(in_pieces(range, move |piece| {
                let mut file = lock(&file);
                file.seek(SeekFrom::Start(piece.start))?;
                read(&file, piece)
            })),
        }
    }
}

impl OpenFile {
    fn read(&self, piece: Range<u64>) -> io::Result<Bytes> {
        read(&self.file, piece)
    }
}

fn in_pieces(
    range: Range<u64>,
    read: impl FnMut(Range<u64>) -> io::Result<Bytes> + Send + 'static,
) -> Body {
    let starts = range.clone().step_by(PIECE_BYTES as usize);
    let pieces = starts.map(move |at| at..range.end.min(at + PIECE_BYTES));
    Body::from_stream(futures_util::stream::iter(pieces.map(read)))
}

/// It blocks one of the hub's own threads, as nginx does a worker: most reads are of the system's
/// cache, and take less time than handing them to another thread would.
fn read(file: &File, piece: Range<u64>) -> io::Result<Bytes> {
    let length = piece.end - piece.start;
    let mut bytes = Vec::with_capacity(length as usize);
    let read = file.take(length).read_to_end(&mut bytes)?;
    if read as u64 == length { Ok(bytes.into()) } else { Err(ErrorKind::UnexpectedEof.into()) }
}
