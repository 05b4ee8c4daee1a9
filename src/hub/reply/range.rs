//! The `Range` header, as far as one range of bytes.

use std::ops::Range;

use super::Refusal;

/// `None` is the whole file, which is how HTTP has a server answer a header that it does not follow.
pub(super) fn select(header: &str, length: u64) -> Result<Option<Range<u64>>, Refusal> {
    match parse(header, length) {
        Some(range) if range.is_empty() => Err(Refusal::PastTheEnd { length }),
        range => Ok(range),
    }
}

fn parse(header: &str, length: u64) -> Option<Range<u64>> {
    let (unit, range) = header.split_once('=')?;
    if !unit.eq_ignore_ascii_case("bytes") {
        return None;
    }
    Some(match range.trim().split_once('-')? {
        ("", count) => length.saturating_sub(number(count)?)..length,
        (first, "") => number(first)?..length,
        (first, last) => {
            let (first, last) = (number(first)?, number(last)?);
            (first <= last).then(|| first..last.saturating_add(1).min(length))?
        }
    })
}

/// One too large to hold is past the end of any file.
fn number(digits: &str) -> Option<u64> {
    let is_a_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_a_number.then(|| digits.parse().unwrap_or(u64::MAX))
}
