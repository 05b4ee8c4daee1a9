//! An entry of the action cache, as the Bazel protocol spells it: an `ActionResult` in protobuf.
//! nginx would take anything, but a server that checks its entries takes only this.

use content::baked::{Blob, Digest};

const OUTPUT_FILES: u8 = 2;
const PATH: u8 = 1;
const DIGEST: u8 = 2;
const HASH: u8 = 1;
const SIZE_BYTES: u8 = 2;

/// The first file is the task's result, and the others are the blobs that it names.
pub(super) fn encode(files: impl Iterator<Item = Blob>) -> Vec<u8> {
    let file = |(index, blob): (usize, Blob)| {
        let mut digest = nested(HASH, blob.digest.to_string().as_bytes());
        digest.push(SIZE_BYTES << 3);
        digest.extend(varint(blob.bytes));
        let path = if index == 0 { "result".into() } else { format!("blob-{index}") };
        nested(OUTPUT_FILES, &[nested(PATH, path.as_bytes()), nested(DIGEST, &digest)].concat())
    };
    files.enumerate().flat_map(file).collect()
}

/// The task's result. A server may have added fields of its own.
pub(super) fn result_in(action: &[u8]) -> Option<Blob> {
    let file = fields(action)
        .filter_map(|field| field.nested(OUTPUT_FILES))
        .find(|file| fields(file).any(|field| field.nested(PATH) == Some(b"result")))?;
    let digest = fields(file).find_map(|field| field.nested(DIGEST))?;
    let hash = fields(digest).find_map(|field| field.nested(HASH))?;
    let bytes = fields(digest).find_map(|field| match field {
        Field::Number(SIZE_BYTES, bytes) => Some(bytes),
        _ => None,
    })?;
    Some(Blob { digest: Digest::parse(str::from_utf8(hash).ok()?)?, bytes })
}

fn nested(number: u8, body: &[u8]) -> Vec<u8> {
    [&[number << 3 | 2], varint(body.len() as u64).as_slice(), body].concat()
}

fn varint(mut value: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
    bytes
}

enum Field<'a> {
    Number(u8, u64),
    Nested(u8, &'a [u8]),
}

impl<'a> Field<'a> {
    fn nested(self, wanted: u8) -> Option<&'a [u8]> {
        match self {
            Self::Nested(number, body) if number == wanted => Some(body),
            _ => None,
        }
    }
}

/// Stops at whatever is not a field.
fn fields(mut bytes: &[u8]) -> impl Iterator<Item = Field<'_>> {
    std::iter::from_fn(move || {
        let (tag, value) = (take_varint(&mut bytes)?, take_varint(&mut bytes)?);
        let number = u8::try_from(tag >> 3).ok()?;
        match tag & 7 {
            0 => Some(Field::Number(number, value)),
            2 => Some(Field::Nested(number, bytes.split_off(..usize::try_from(value).ok()?)?)),
            _ => None,
        }
    })
}

fn take_varint(bytes: &mut &[u8]) -> Option<u64> {
    let mut value = 0;
    for shift in (0..64).step_by(7) {
        let byte = *bytes.split_off_first()?;
        value |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(value);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_is_the_protobuf_that_bazel_reads() {
        let blob = Blob { digest: Digest::of(b""), bytes: 300 };
        let hash = b"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";
        let expected =
            [&b"\x12\x4f\x0a\x06result\x12\x45\x0a\x40"[..], hash, b"\x10\xac\x02"].concat();
        assert_eq!(encode([blob].into_iter()), expected);

        let with_metadata = [&b"\x4a\x04\x0a\x02me\x20\x00"[..], &expected].concat();
        assert_eq!(result_in(&with_metadata), Some(blob));
        assert!((0..expected.len()).all(|length| result_in(&expected[..length]).is_none()));
    }
}
