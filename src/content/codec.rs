//! The one binary encoding. Nothing else names the library behind it, and `net`'s tests pin its bytes.

use bincode::config;
use serde::{Serialize, de::DeserializeOwned};

/// No value takes more than this to hold, whatever its bytes claim.
const MOST_BYTES: usize = 64 << 20;

/// The bytes are not a value of the type that was asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the bytes are garbled")]
pub struct Garbled;

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, config::standard())
        .expect("plain data always fits in memory")
}

/// All of the bytes must belong to the value.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Garbled> {
    match bincode::serde::decode_from_slice(bytes, config::standard().with_limit::<MOST_BYTES>()) {
        Ok((value, length)) if length == bytes.len() => Ok(value),
        _ => Err(Garbled),
    }
}
