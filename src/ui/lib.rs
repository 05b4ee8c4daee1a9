//! A retained UI whose cost follows what changed, not what is on screen. It knows no engine.
//!
//! A [`Canvas`] is a tree of elements. Each has a [`Style`] that places it, and may have a [`Paint`]
//! and text. Every setter compares before it writes, and invalidates the least that it can:
//!
//! | change | costs |
//! |---|---|
//! | *transform*: shift, turn, zoom, opacity | one [`Placement`], however much the element holds |
//! | *paint*: a colour, a bar, text in a box of fixed size | that element's [`Quad`]s |
//! | *layout*: anything that alters a size | measuring up to the nearest element whose size cannot change |
//!
//! Quads are in their own element's space, and the vertex shader follows the chain of placements up
//! to the screen. So nothing is rebuilt because its parent moved, faded or was hidden.
//!
//! A [`Ui`] adds what drives a canvas from a model of your own type: [bindings](Ui::bind), pooled
//! [lists](Ui::list), [events](Ui::emit), and [feeds](Ui::feed) that animate. None of them runs
//! while its element is hidden, and a burst of new rows is spread over frames by a budget.
//!
//! Each frame, call [`Ui::update`], and then [`Canvas::flush`] to hand the changed bytes to a [`Gpu`].
//! One instanced draw call shows it all. `ui_bevy` does this for Bevy, and a [`Mirror`] for tests.

#![warn(missing_docs)]

mod art;
mod behaviour;
mod canvas;
mod colour;
mod output;
mod paint;
mod stats;
mod style;
mod text;

pub use art::{Icon, Picture};
pub use behaviour::{Animated, Keepable, Row, Source, Ui};
pub use canvas::{Canvas, Id, Limits};
pub use colour::Colour;
pub use output::{Buffer, Drawn, Gpu, Mirror, Placement, Quad};
pub use paint::Paint;
pub use stats::{Change, Invalidation, Stats};
pub use style::{Flow, Length, Style, anchor};
pub use text::{FontError, Fonts, MAX_TEXT_CHARS, TextStyle};
