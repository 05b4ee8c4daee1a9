//! A retained UI whose cost follows what changed, not what is on screen. It knows no engine.
//!
//! A HUD has hundreds of elements, few of which change in any frame, and most UIs visit them all.
//! Here a [`Canvas`] keeps a tree of elements with their layout and quads. Each has a [`Style`]
//! that places it, and may have a [`Paint`] and text. Every setter compares before it writes, and
//! invalidates the least that it can:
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
//! # Driving it
//!
//! 1. Make a [`Ui`] for a model of your own type, and [add](Canvas::add) elements to it once.
//! 2. Tie them to the model with [bindings](Ui::bind), pooled [lists](Ui::list), [events](Ui::emit)
//!    and [feeds](Ui::feed) that animate. No binding or list runs while its element is hidden, and
//!    a burst of new rows is spread over frames by a budget.
//! 3. Each frame, call [`Ui::update`], and then [`Canvas::flush`] to hand the changed bytes to a
//!    [`Gpu`]. One instanced draw call shows it all. `ui_bevy` does this for Bevy, and a [`Mirror`]
//!    for tests.
//!
//! [`Canvas::stats`] counts a frame's work, and [`Canvas::trace`] names the binding behind each
//! invalidation. `./x example bound_ui` shows those counts in a window.
//!
//! # Limits
//!
//! It shows things and takes no input: there is no focus, picking or editing. Layout is anchors,
//! rows and columns only, so that it can start and stop anywhere in a tree, which may be 64 deep.
//! Glyphs, icons and pictures share one atlas. Emoji may be bitmaps or COLRv0, but not COLRv1.
//!
//! It depends on `parley` and `swash` for text and on `glam`, and on no other crate of Hulldown.
//! Bring a font: the system's are used only for what that lacks. `docs/hud.md` has the rest.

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
use style::Flow;
pub use style::{Length, Style, anchor};
pub use text::{FontError, Fonts, TextStyle};
