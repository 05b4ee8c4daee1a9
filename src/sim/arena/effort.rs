//! Bounds the time that a map takes to build. Each of its lists is limited, but their products could
//! still take minutes, and a map comes in every replay and from every host.

use content::{FileError, Source};

/// A few seconds' work. It is counted and not timed, so that every peer refuses the same maps.
const MOST_STEPS: u64 = 250_000_000;

/// A step is one look at a point of the lattice, a collider or a site.
#[derive(Default)]
pub(super) struct Effort(u64);

impl Effort {
    /// Says whether these steps may be taken.
    pub(super) fn spend(&mut self, steps: usize) -> bool {
        self.0 += steps as u64;
        self.0 <= MOST_STEPS
    }

    /// Blames an entry of a list, if it has been denied any.
    pub(super) fn check(&self, source: &Source, list: &str, index: usize) -> Result<(), FileError> {
        if self.0 <= MOST_STEPS {
            return Ok(());
        }
        let cause =
            "makes the map too slow to build; use fewer or smaller shapes, roads and scatter";
        Err(source.fault(&format!("{list}[{index}]"), cause))
    }
}
