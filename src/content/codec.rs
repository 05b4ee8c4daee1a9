//! The one binary encoding. Nothing else names the library behind it, and `net`'s tests pin its bytes.

use bincode::config;
use serde::{Serialize, de::DeserializeOwned};

use crate::baked::Digest;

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

/// Compressed, for what is shipped.
pub(crate) fn pack(value: &impl Serialize) -> Vec<u8> {
    compress(&encode(value))
}

pub(crate) fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Garbled> {
    let claimed = zstd::zstd_safe::get_frame_content_size(bytes).ok().flatten().ok_or(Garbled)?;
    decode(&decompress(bytes, claimed.min(MOST_BYTES as u64) as usize)?)
}

/// One zstd frame. The level is low, since a bake compresses hundreds of megabytes.
pub(crate) fn compress(bytes: &[u8]) -> Vec<u8> {
    zstd::bulk::compress(bytes, 3).expect("any bytes can be compressed")
}

/// One frame or several. No more than `most_bytes` are ever held, whatever they claim.
pub(crate) fn decompress(frames: &[u8], most_bytes: usize) -> Result<Vec<u8>, Garbled> {
    zstd::bulk::decompress(frames, most_bytes).or(Err(Garbled))
}

/// Ends with its own hash, for a file that is not named by one.
pub fn seal(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = encode(value);
    bytes.extend(encode(&Digest::of(&bytes)));
    bytes
}

pub fn unseal<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Garbled> {
    let (body, seal) = bytes.split_last_chunk::<32>().ok_or(Garbled)?;
    if decode(seal) == Ok(Digest::of(body)) { decode(body) } else { Err(Garbled) }
}
