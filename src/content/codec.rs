//! The one binary encoding. Nothing else names the library behind it, and `net`'s tests pin its bytes.

use std::{fmt, marker::PhantomData};

use bincode::config;
use serde::{
    Deserialize, Deserializer, Serialize,
    de::{self, DeserializeOwned, SeqAccess, Visitor},
};

use crate::baked::Digest;

/// Of a value's numbers and text at their full width, whatever its bytes claim. The lists that
/// hold them take up to six times as much again, unless they are read with [`at_most`].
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

/// For `deserialize_with`: a list that is refused before more than `MOST` of it is held. A few
/// compressed bytes can stand for millions of empty members.
pub(crate) fn at_most<'de, const MOST: usize, D: Deserializer<'de>, T: Deserialize<'de>>(
    input: D,
) -> Result<Vec<T>, D::Error> {
    struct Short<T>(usize, PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for Short<T> {
        type Value = Vec<T>;

        fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
            write!(out, "a list of up to {}", self.0)
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut members: A) -> Result<Vec<T>, A::Error> {
            let mut list = Vec::new();
            while let Some(member) = members.next_element()? {
                if list.len() == self.0 {
                    return Err(de::Error::invalid_length(self.0 + 1, &self));
                }
                list.push(member);
            }
            Ok(list)
        }
    }

    input.deserialize_seq(Short(MOST, PhantomData))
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
