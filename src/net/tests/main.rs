//! The protocol against members that misbehave. Whole matches over QUIC are tested in `session`.

mod chat;
mod format;
mod misbehaviour;
mod parcels;
mod patience;
mod pipes;
