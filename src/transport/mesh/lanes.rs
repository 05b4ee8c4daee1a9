//! Reliable messages: one QUIC stream each way for each lane, cut up by length prefixes.

use std::collections::VecDeque;

use quinn_proto::{Connection, Dir, StreamId};

use super::Closure;

/// Messages in one lane arrive once and in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    /// Leaves at once, whatever the limiter says.
    Urgent,
    /// Leaves at once if it is short, and otherwise in pieces as the limiter allows.
    Steady,
    /// Leaves at once, behind the other two, so its sender must pace it. A loss in it holds up
    /// neither of them.
    Spare,
}

impl Lane {
    pub(super) const ALL: [Self; 3] = [Self::Urgent, Self::Steady, Self::Spare];

    /// A longer message closes the link.
    pub const fn most_bytes(self) -> usize {
        match self {
            Self::Urgent | Self::Spare => 16 << 10,
            Self::Steady => 8 << 20,
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Lanes {
    unsent: [VecDeque<u8>; 3],
    unread: [Vec<u8>; 3],
}

impl Lanes {
    pub(super) fn open(connection: &mut Connection) -> Option<()> {
        for priority in [1, 0] {
            let stream = connection.streams().open(Dir::Uni)?;
            connection.send_stream(stream).set_priority(priority).ok()?;
        }
        // An end of the first protocol allows no third stream, and must still be told why it is
        // refused.
        if let Some(stream) = connection.streams().open(Dir::Uni) {
            connection.send_stream(stream).set_priority(-1).ok()?;
        }
        Some(())
    }

    pub(super) fn queue(&mut self, lane: Lane, message: &[u8]) {
        let unsent = &mut self.unsent[lane as usize];
        let mut length = message.len();
        while length >= 0x80 {
            unsent.push_back(length as u8 | 0x80);
            length >>= 7;
        }
        unsent.push_back(length as u8);
        unsent.extend(message);
    }

    pub(super) fn backlog(&self, lane: Lane) -> usize {
        self.unsent[lane as usize].len()
    }

    /// Hands QUIC up to `most` bytes, and says how many it took.
    pub(super) fn write(&mut self, lane: Lane, most: usize, connection: &mut Connection) -> usize {
        let unsent = &mut self.unsent[lane as usize];
        let piece = unsent.len().min(most);
        if piece == 0 {
            return 0;
        }
        let stream = StreamId::new(connection.side(), Dir::Uni, lane as u64);
        let taken = connection.send_stream(stream).write(&unsent.make_contiguous()[..piece]);
        unsent.drain(..taken.unwrap_or(0)).len()
    }

    /// Takes in what QUIC has for a lane.
    pub(super) fn fill(&mut self, lane: Lane, connection: &mut Connection) {
        let stream = StreamId::new(!connection.side(), Dir::Uni, lane as u64);
        if let Ok(mut chunks) = connection.recv_stream(stream).read(true) {
            while let Ok(Some(chunk)) = chunks.next(usize::MAX) {
                self.unread[lane as usize].extend_from_slice(&chunk.bytes);
            }
            // The window's update leaves with the next acknowledgement.
            let _ = chunks.finalize();
        }
    }

    /// Refuses an oversized message by its prefix, before the rest is stored.
    pub(super) fn next(&mut self, lane: Lane, most: usize) -> Result<Option<Vec<u8>>, Closure> {
        let unread = &mut self.unread[lane as usize];
        let Some(last) = unread.iter().take(4).position(|&byte| byte < 0x80) else {
            return if unread.len() < 4 { Ok(None) } else { Err(Closure::Oversized) };
        };
        let digits = unread[..=last].iter().rev();
        let length = digits.fold(0, |length, &byte| length << 7 | usize::from(byte & 0x7f));
        if length > most {
            return Err(Closure::Oversized);
        }
        let end = last + 1 + length;
        Ok((unread.len() >= end).then(|| unread.drain(..end).skip(last + 1).collect()))
    }
}
