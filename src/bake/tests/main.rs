//! The engine, with a generator of text notes, and then Hulldown's own generators.

mod briefings;
mod faults;
mod game_assets;
mod incremental;
mod notes;
mod properties;
mod remote;
mod streaming;
mod watching;
