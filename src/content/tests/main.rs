//! Reading authored files: every ordinary way of saving one, and every way of getting one wrong.
//! Then reading baked parts.

mod edges;
mod limits;
mod parts;
mod refusals;
mod saving;

const MAP: &str = include_str!("../../../assets/maps/village.ron");
const TANKS: &str = include_str!("../../../assets/tanks.ron");
