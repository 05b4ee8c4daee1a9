//! Hulldown's HTTP server.
//!
//! A [`Hub`] answers the paths of a bake's `cdn` folder, so a game downloads from it as from any
//! static web server. A host runs one beside its match: it then also takes the players' skins, and
//! sends only as fast as the match's [`stream::Pacer`] allows.
//!
//! `listener` accepts connections, `wire` paces them and times them out, `routes` says what each
//! path means, `store` finds the bytes, and `reply` sends them. No path is ever joined to a folder:
//! a file is named by a parsed hash or by a constant.

mod hub;
mod limits;
mod listener;
mod reply;
mod routes;
mod store;
mod wire;

pub use hub::{Hub, HubError, Options};
pub use limits::Limits;
