//! The bytes. What is sent many times a second is packed by the bit, and the rest goes through the
//! common codec. Every number that is read is finite and in range, or the whole is garbled.

mod bits;
mod datagram;
mod event;
mod log;
mod message;
mod section;
#[cfg(test)]
mod tests;

pub(crate) use content::codec::Garbled;
pub(crate) use datagram::{ClockAnswer, ClockQuestion, Datagram, Interest, Interests};
pub(crate) use log::{Batch, Logged};
pub(crate) use message::{Decree, Farewell, Knock, Message, Petition, Standing, Welcome, Wish};
pub(crate) use section::{Leaf, MOST_EVENTS, MOST_LEAVES, MOST_SEEN, Section};
use sim::Tick;

use crate::Input;

pub(crate) fn deflate(bytes: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec(bytes, 6)
}

pub(crate) fn inflate(bytes: &[u8], most: usize) -> Result<Vec<u8>, Garbled> {
    miniz_oxide::inflate::decompress_to_vec_with_limit(bytes, most).map_err(|_| Garbled)
}

impl Input {
    /// Whether its bytes pass every decoder that a node would give them to. It is for fuzzers.
    #[doc(hidden)]
    pub fn is_readable(&self) -> bool {
        let is_a_datagram = |bytes: &[u8]| Datagram::decode(bytes, Tick(600)).is_ok();
        match self {
            Self::Datagram { bytes, .. } => is_a_datagram(bytes),
            Self::Message { bytes, .. } => match Message::decode(bytes) {
                Ok(Message::Log(batch) | Message::Ballot { tail: Some(batch), .. }) => {
                    Batch::decode(&batch).is_ok()
                }
                Ok(Message::Welcome(welcome)) => Welcome::unpack(&welcome).is_ok(),
                Ok(Message::Verdict { aftermath, .. }) => is_a_datagram(&aftermath),
                other => other.is_ok(),
            },
            _ => true,
        }
    }
}
