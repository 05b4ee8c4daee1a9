//! Hulldown's HTTP server.
//!
//! A [`Hub`] answers the paths of a bake's `cdn` folder, so a game downloads from it as from any
//! static web server. A host runs one beside its match: it then also takes the players' skins, and
//! sends only as fast as the match's [`stream::Pacer`] allows. Given a [`Site`], it serves the web
//! page and its JSON too: the [`Match`], the [`Replays`] and the game's own [`Kit`].
//!
//! `listener` accepts connections, `wire` paces them and times them out, `access` says who may do
//! what, `routes` says what each path means, `store` and `replays` find the bytes, and `reply` sends
//! them. No path is ever joined to a folder: a file is named by a parsed hash, by a constant, or by a
//! listing of the hub's own. No symbolic link to a file is followed.

mod access;
mod hub;
mod limits;
mod listener;
mod live;
mod replays;
mod reply;
mod routes;
mod site;
mod store;
mod wire;

pub use access::{Keys, Lock};
pub use hub::{Hub, HubError, Options};
pub use limits::Limits;
pub use live::{ChatLine, Denial, Live, Match, Member, Next, NextChange, Order, Score, Stage};
pub use replays::{Listed, Replays, Source};
pub use site::{Kit, KitLabel, Site};

fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
