//! The rules, played by two or three peers that are joined by a plain queue.

mod arena;
mod armour;
mod bots;
mod claims;
mod driving;
mod gunnery;
mod modes;
mod objects;
mod peers;
mod properties;
mod replicas;
mod skins;
mod spotting;
mod table;
