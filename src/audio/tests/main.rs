//! The mixer, judged by the samples that it gives for frames of real matches.

mod battle;
mod controls;
mod events;
mod places;
mod studio;
