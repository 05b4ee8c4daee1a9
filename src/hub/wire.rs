//! A connection that sends at the pacer's rate, and fails when nothing moves on it.
//!
//! Pacing lies beneath HTTP, so it covers every route and header, and no buffer above it can gather
//! small pieces into a burst.

use std::{
    io::{self, ErrorKind, IoSlice},
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    task::{Context, Poll, ready},
    time::Duration,
};

use futures_util::{FutureExt, future::BoxFuture};
use stream::Pacer;
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::TcpStream,
    time::{Instant, Sleep},
};

/// What all connections share.
pub(crate) struct Uplink {
    pacer: Pacer,
    sent_bytes: AtomicU64,
}

impl Uplink {
    pub(crate) fn new(pacer: Pacer) -> Self {
        Self { pacer, sent_bytes: AtomicU64::new(0) }
    }

    pub(crate) fn sent_bytes(&self) -> u64 {
        self.sent_bytes.load(Relaxed)
    }
}

pub(crate) struct Wire {
    stream: TcpStream,
    uplink: Arc<Uplink>,
    /// A place in the pacer's line.
    turn: Option<BoxFuture<'static, u64>>,
    granted_bytes: usize,
    idle: Duration,
    moved_at: Instant,
    alarm: Pin<Box<Sleep>>,
}

impl Wire {
    pub(crate) fn new(stream: TcpStream, uplink: Arc<Uplink>, idle: Duration) -> Self {
        // Without it, paced pieces are only less evenly spaced.
        let _ = stream.set_nodelay(true);
        let (moved_at, alarm) = (Instant::now(), Box::pin(tokio::time::sleep(idle)));
        Self { stream, uplink, turn: None, granted_bytes: 0, idle, moved_at, alarm }
    }

    /// Turns a wait on the client that has gone on too long into an error.
    fn watch<T>(
        &mut self,
        context: &mut Context,
        poll: Poll<io::Result<T>>,
    ) -> Poll<io::Result<T>> {
        // Waiting for the pacer is not the client's fault.
        if poll.is_ready() || self.turn.is_some() {
            self.moved_at = Instant::now();
            return poll;
        }
        loop {
            ready!(self.alarm.as_mut().poll(context));
            let deadline = self.moved_at + self.idle;
            if Instant::now() >= deadline {
                return Poll::Ready(Err(ErrorKind::TimedOut.into()));
            }
            self.alarm.as_mut().reset(deadline);
        }
    }

    /// How many of `wanted_bytes` may be written now.
    fn poll_grant(&mut self, context: &mut Context, wanted_bytes: usize) -> Poll<usize> {
        if self.turn.is_none() && !self.uplink.pacer.is_pacing() {
            self.granted_bytes = 0;
            return Poll::Ready(wanted_bytes);
        }
        if self.granted_bytes == 0 {
            let turn = self.turn.get_or_insert_with(|| {
                let pacer = self.uplink.pacer.clone();
                async move { pacer.permit_write(wanted_bytes as u64).await }.boxed()
            });
            self.granted_bytes = ready!(turn.poll_unpin(context)) as usize;
            (self.turn, self.moved_at) = (None, Instant::now());
        }
        Poll::Ready(self.granted_bytes.min(wanted_bytes))
    }
}

impl AsyncRead for Wire {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let poll = Pin::new(&mut self.stream).poll_read(context, buffer);
        self.watch(context, poll)
    }
}

impl AsyncWrite for Wire {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        slices: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        let wanted_bytes = slices.iter().map(|slice| slice.len()).sum();
        let allowed_bytes = ready!(self.poll_grant(context, wanted_bytes));
        let stream = Pin::new(&mut self.stream);
        let poll = if allowed_bytes == wanted_bytes {
            stream.poll_write_vectored(context, slices)
        } else {
            stream.poll_write_vectored(context, &first_bytes(slices, allowed_bytes))
        };
        let written = ready!(self.watch(context, poll))?;
        self.granted_bytes = self.granted_bytes.saturating_sub(written);
        self.uplink.sent_bytes.fetch_add(written as u64, Relaxed);
        self.uplink.pacer.arrived(written as u64);
        Poll::Ready(Ok(written))
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}

fn first_bytes<'a>(slices: &'a [IoSlice], mut left: usize) -> Vec<IoSlice<'a>> {
    let cut = |slice: &'a IoSlice| {
        let length = slice.len().min(left);
        left -= length;
        IoSlice::new(&slice[..length])
    };
    slices.iter().map(cut).filter(|slice| !slice.is_empty()).collect()
}
