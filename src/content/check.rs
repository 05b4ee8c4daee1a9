//! Checks parsed values against their limits, and remembers where in the file it is.

use std::{fmt::Display, ops::RangeInclusive};

use crate::{FileError, Source};

pub type Checked = Result<(), FileError>;

/// A place in a file, such as `props[3]`.
pub struct Check<'a> {
    source: &'a Source,
    path: String,
}

impl<'a> Check<'a> {
    pub fn root(source: &'a Source) -> Self {
        Self { source, path: String::new() }
    }

    pub fn field(&self, name: &str) -> Self {
        let dot = if self.path.is_empty() { "" } else { "." };
        Self { source: self.source, path: format!("{}{dot}{name}", self.path) }
    }

    pub fn refuse(&self, cause: impl Display) -> Checked {
        Err(self.source.fault(&self.path, cause))
    }

    /// NaN lies in no range, so this is also where it stops.
    pub fn range<T>(&self, name: &str, value: T, limits: RangeInclusive<T>) -> Checked
    where
        T: PartialOrd + Display,
    {
        if limits.contains(&value) {
            return Ok(());
        }
        let (low, high) = limits.into_inner();
        self.field(name).refuse(format!("is {value}; it must be a number from {low} to {high}"))
    }

    pub fn text(&self, name: &str, value: &str, length: RangeInclusive<usize>) -> Checked {
        // Spaces at its ends are no text, and yet they are kept and sent with it.
        let fits = [value, value.trim()].iter().all(|it| length.contains(&it.chars().count()));
        if fits && !value.contains(char::is_control) {
            return Ok(());
        }
        let (low, high) = length.into_inner();
        self.field(name).refuse(format!("must be one line of {low} to {high} characters"))
    }

    pub fn list<T>(
        &self,
        name: &str,
        items: &[T],
        length: RangeInclusive<usize>,
        mut check_item: impl FnMut(&Self, &T) -> Checked,
    ) -> Checked {
        if !length.contains(&items.len()) {
            let (low, high) = length.into_inner();
            let wanted = if low == high {
                format!("exactly {low}")
            } else {
                format!("from {low} to {high}")
            };
            let count = items.len();
            return self.field(name).refuse(format!("has {count} entries; it must have {wanted}"));
        }
        items.iter().enumerate().try_for_each(|(index, item)| {
            check_item(&self.field(&format!("{name}[{index}]")), item)
        })
    }
}

/// Checks named fields of one struct, each against its range.
#[macro_export]
macro_rules! ranges {
    ($check:expr, $value:expr, { $($field:ident: $limits:expr),+ $(,)? }) => {{
        let check = &$check;
        $(check.range(stringify!($field), $value.$field, $limits)?;)+
    }};
}
