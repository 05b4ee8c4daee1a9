//! Hulldown's HTTP server.
