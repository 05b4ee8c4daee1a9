//! The throttle on a modelled link in virtual time, and the pacer that shares it.

mod links;
mod model;
mod pacer;
mod states;
