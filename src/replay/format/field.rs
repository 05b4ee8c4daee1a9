//! Plain values as bytes.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use sim::Tick;

use super::LAST_TICK;

/// Beyond any map, speed or length of match.
const LARGEST: f32 = 1e6;
const CENTIMETRES_PER_M: f32 = 100.0;
/// Of a name or a line of chat.
const MOST_TEXT_BYTES: usize = 4096;

/// The bytes are not what was asked for, or are of a kind that this reader does not know.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Garbled;

pub(crate) type Read<T> = Result<T, Garbled>;

pub(crate) trait Field: Sized {
    fn put(&self, out: &mut Vec<u8>);
    /// Moves `input` past it.
    fn take(input: &mut &[u8]) -> Read<Self>;
}

/// Writes a struct as the named fields, in this order.
macro_rules! fields {
    ($type:ty { $($field:ident),* $(,)? }) => {
        impl $crate::format::Field for $type {
            fn put(&self, out: &mut Vec<u8>) {
                $($crate::format::Field::put(&self.$field, out);)*
            }

            fn take(input: &mut &[u8]) -> $crate::format::Read<Self> {
                Ok(Self { $($field: $crate::format::Field::take(input)?),* })
            }
        }
    };
}

/// Writes an enum as the variant's number and then its fields.
macro_rules! choice {
    ($type:ty {
        $($number:literal => $variant:ident $({ $($field:ident),* })? $(($part:ident))?),* $(,)?
    }) => {
        impl $crate::format::Field for $type {
            fn put(&self, out: &mut Vec<u8>) {
                match self {
                    $(Self::$variant $({ $($field),* })? $(($part))? => {
                        <u32 as $crate::format::Field>::put(&$number, out);
                        $($($crate::format::Field::put($field, out);)*)?
                        $($crate::format::Field::put($part, out);)?
                    })*
                }
            }

            fn take(input: &mut &[u8]) -> $crate::format::Read<Self> {
                match <u32 as $crate::format::Field>::take(input)? {
                    $($number => {
                        $($(let $field = $crate::format::Field::take(input)?;)*)?
                        $(let $part = $crate::format::Field::take(input)?;)?
                        Ok(Self::$variant $({ $($field),* })? $(($part))?)
                    })*
                    _ => Err($crate::format::Garbled),
                }
            }
        }
    };
}

pub(super) use {choice, fields};

pub(super) fn zigzag(number: i64) -> u64 {
    (number << 1 ^ number >> 63) as u64
}

pub(super) fn unzigzag(number: u64) -> i64 {
    (number >> 1) as i64 ^ -((number & 1) as i64)
}

pub(super) fn take_bytes<'a>(input: &mut &'a [u8], count: usize) -> Read<&'a [u8]> {
    input.split_off(..count).ok_or(Garbled)
}

pub(super) fn put_run(bytes: &[u8], out: &mut Vec<u8>) {
    bytes.len().put(out);
    out.extend(bytes);
}

fn take_run<'a>(input: &mut &'a [u8]) -> Read<&'a [u8]> {
    let count = usize::take(input)?;
    take_bytes(input, count)
}

impl Field for u64 {
    fn put(&self, out: &mut Vec<u8>) {
        let mut rest = *self;
        while rest >= 0x80 {
            out.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        out.push(rest as u8);
    }

    fn take(input: &mut &[u8]) -> Read<Self> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let &byte = input.split_off_first().ok_or(Garbled)?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(Garbled)
    }
}

impl Field for u32 {
    fn put(&self, out: &mut Vec<u8>) {
        u64::from(*self).put(out);
    }

    fn take(input: &mut &[u8]) -> Read<Self> {
        u64::take(input)?.try_into().or(Err(Garbled))
    }
}

impl Field for usize {
    fn put(&self, out: &mut Vec<u8>) {
        (*self as u64).put(out);
    }

    fn take(input: &mut &[u8]) -> Read<Self> {
        Ok(u32::take(input)? as usize)
    }
}

impl Field for i64 {
    fn put(&self, out: &mut Vec<u8>) {
        zigzag(*self).put(out);
    }

    fn take(input: &mut &[u8]) -> Read<Self> {
        u64::take(input).map(unzigzag)
    }
}

impl Field for bool {
    fn put(&self, out: &mut Vec<u8>) {
        out.push(u8::from(*self));
    }

    fn take(input: &mut &[u8]) -> Read<Self> {
        Ok(u64::take(input)? != 0)
    }
}

impl Field for Tick {
    fn put(&self, out: &mut Vec<u8>) {
        self.0.min(LAST_TICK.0).put(out);
    }

    fn take(input: &mut &[u8]) -> Read<Self> {
        Some(Self(u32::take(input)?)).filter(|&tick| tick <= LAST_TICK).ok_or(Garbled)
    }
}

fn modest(number: f32) -> Read<f32> {
    if number.abs() <= LARGEST { Ok(number) } else { Err(Garbled) }
}

impl Field for f32 {
    fn put(&self, out: &mut Vec<u8>) {
        out.extend(self.to_le_bytes());
    }

    fn take(input: &mut &[u8]) -> Read<Self> {
        modest(Self::from_le_bytes(take_bytes(input, 4)?.try_into().or(Err(Garbled))?))
    }
}

fn put_hundredths(number: f32, out: &mut Vec<u8>) {
    ((number * CENTIMETRES_PER_M).round() as i64).put(out);
}

fn take_hundredths(input: &mut &[u8]) -> Read<f32> {
    modest(i64::take(input)? as f32 / CENTIMETRES_PER_M)
}

impl Field for Vec2 {
    fn put(&self, out: &mut Vec<u8>) {
        self.to_array().into_iter().for_each(|part| put_hundredths(part, out));
    }

    fn take(input: &mut &[u8]) -> Read<Self> {
        Ok(Self::new(take_hundredths(input)?, take_hundredths(input)?))
    }
}

impl Field for Vec3 {
    fn put(&self, out: &mut Vec<u8>) {
        self.to_array().into_iter().for_each(|part| put_hundredths(part, out));
    }

    fn take(input: &mut &[u8]) -> Read<Self> {
        Ok(Self::new(take_hundredths(input)?, take_hundredths(input)?, take_hundredths(input)?))
    }
}

impl Field for Arc<[u8]> {
    fn put(&self, out: &mut Vec<u8>) {
        put_run(self, out);
    }

    fn take(input: &mut &[u8]) -> Read<Self> {
        take_run(input).map(Self::from)
    }
}

/// Text of any length, such as a map's.
impl Field for String {
    fn put(&self, out: &mut Vec<u8>) {
        put_run(self.as_bytes(), out);
    }

    fn take(input: &mut &[u8]) -> Read<Self> {
        str::from_utf8(take_run(input)?).map(Self::from).or(Err(Garbled))
    }
}

/// One line. It may reach a terminal, so control characters stop here.
impl Field for Arc<str> {
    fn put(&self, out: &mut Vec<u8>) {
        put_run(&self.as_bytes()[..self.floor_char_boundary(MOST_TEXT_BYTES)], out);
    }

    fn take(input: &mut &[u8]) -> Read<Self> {
        let text = Some(String::take(input)?).filter(|text| text.len() <= MOST_TEXT_BYTES);
        Ok(text.ok_or(Garbled)?.replace(char::is_control, " ").into())
    }
}

impl<T: Field> Field for Option<T> {
    fn put(&self, out: &mut Vec<u8>) {
        self.is_some().put(out);
        self.iter().for_each(|value| value.put(out));
    }

    fn take(input: &mut &[u8]) -> Read<Self> {
        bool::take(input)?.then(|| T::take(input)).transpose()
    }
}

impl<T: Field> Field for [T; 2] {
    fn put(&self, out: &mut Vec<u8>) {
        self.iter().for_each(|value| value.put(out));
    }

    fn take(input: &mut &[u8]) -> Read<Self> {
        Ok([T::take(input)?, T::take(input)?])
    }
}
