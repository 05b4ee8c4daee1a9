//! The first message each way on a link: the protocol's version, and proof of the password. The
//! caller goes first, so that a stranger learns nothing by calling.

use quinn_proto::{Connection, Side};
use rustls::pki_types::CertificateDer;

use super::{Closure, MeshConfig};
use crate::{Fingerprint, identity::fingerprint_of};

pub(super) const MOST_BYTES: usize = 256;

pub(super) fn write(connection: &Connection, config: &MeshConfig) -> Option<Vec<u8>> {
    let proof = config.password.prove(&link_secret(connection, connection.side())?);
    Some([&config.protocol.to_le_bytes()[..], &proof].concat())
}

pub(super) fn check(
    greeting: &[u8],
    connection: &Connection,
    config: &MeshConfig,
) -> Result<(), Closure> {
    let (theirs, proof) = greeting.split_first_chunk().ok_or(Closure::Lost)?;
    let theirs = u32::from_le_bytes(*theirs);
    let secret = link_secret(connection, !connection.side()).ok_or(Closure::Lost)?;
    if theirs != config.protocol {
        Err(Closure::OtherProtocol { theirs })
    } else if config.password.is_proved_by(&secret, proof) {
        Ok(())
    } else if connection.side() == Side::Client {
        // It let the caller in without knowing the password itself.
        Err(Closure::Impostor)
    } else if proof.is_empty() {
        Err(Closure::PasswordNeeded)
    } else if config.password.is_set() {
        Err(Closure::WrongPassword)
    } else {
        Err(Closure::PasswordUnwanted)
    }
}

pub(super) fn fingerprint(connection: &Connection) -> Option<Fingerprint> {
    let shown = connection.crypto_session().peer_identity()?;
    fingerprint_of(shown.downcast_ref::<Vec<CertificateDer<'static>>>()?.first()?)
}

/// It differs by side, so that a proof cannot be handed back to its maker.
fn link_secret(connection: &Connection, prover: Side) -> Option<[u8; 32]> {
    let mut secret = [0; 32];
    let session = connection.crypto_session();
    session.export_keying_material(&mut secret, b"hulldown password", &[prover as u8]).ok()?;
    Some(secret)
}
