mod browsing;
mod filming;
mod notes;
mod shelf;
mod skirmish;
mod study;
mod transport;
