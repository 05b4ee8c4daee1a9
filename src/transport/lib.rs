//! Moves bytes between peers. It knows nothing of what they mean.
//!
//! A [`Mesh`] is one peer's QUIC links to all the others, over one UDP port. It has no socket or
//! clock: it is handed [`Packet`]s and the time, and gives back packets and [`Event`]s. A
//! [`Socket`] carries those over a real network, and a [`Network`] over a simulated one in virtual
//! time, so tests and benchmarks run the same QUIC as a match does.
//!
//! Each end of a link shows its [`Identity`] and proves that it knows the [`Password`]. A
//! [`Limiter`] holds all links together within one uplink. A [`Beacon`] answers a [`Finder`], so
//! that nobody has to type an address.

mod bucket;
mod discovery;
mod identity;
mod interfaces;
mod limiter;
mod mesh;
mod packet;
mod password;
mod simulated;
mod socket;

pub use discovery::{Beacon, Finder, Reply};
pub use identity::{Fingerprint, Identity, IdentityError};
pub use interfaces::own_ips;
pub use limiter::Limiter;
pub use mesh::{Callee, Closure, Event, Health, Lane, LinkId, Mesh, MeshConfig, Sounding};
pub use packet::Packet;
pub use password::Password;
pub use simulated::{Conditions, Network, Traffic};
pub use socket::Socket;
