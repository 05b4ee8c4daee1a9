//! What the five busiest parts show, as plain data that changes no more often than the picture should.

mod awards;
mod kills;
mod markers;
mod minimap;
mod pace;
mod standings;
mod waypoints;

pub(crate) use awards::{Award, awards};
pub use kills::Kill;
pub use markers::{Detail, Marker, markers};
pub use minimap::{Bearing, Blip, MINIMAP_SIDE, blips, on_minimap};
pub use pace::Pace;
pub use standings::{Member, Standing, Standings, members, standings};
pub(crate) use waypoints::grip;
pub use waypoints::{Ping, Waypoint, waypoints};
