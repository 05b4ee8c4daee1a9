//! The protocol against members that misbehave. Whole matches over QUIC are tested in `session`.

mod format;
mod misbehaviour;
mod pipes;
