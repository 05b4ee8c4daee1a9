mod notes;
mod shelf;
mod transport;
