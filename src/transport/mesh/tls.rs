//! TLS between peers that no authority vouches for. Each end must hold the key of the certificate
//! that it shows; whether that is the right key is for the link and the roster to say.

use std::sync::Arc;

use quinn_proto::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use rustls::{
    DigitallySignedStruct, DistinguishedName, Error, SignatureScheme,
    client::{
        Resumption,
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
    },
    crypto::{CryptoProvider, ring::kx_group::X25519, verify_tls13_signature},
    pki_types::{CertificateDer, ServerName, UnixTime},
    server::danger::{ClientCertVerified, ClientCertVerifier},
    version::TLS13,
};

use crate::Identity;

pub(super) const SERVER_NAME: &str = "hulldown";

pub(super) fn configs(identity: &Identity) -> (QuicClientConfig, QuicServerConfig) {
    build(identity).expect("ring has TLS 1.3 and Ed25519")
}

fn build(
    identity: &Identity,
) -> Result<(QuicClientConfig, QuicServerConfig), Box<dyn std::error::Error>> {
    // What ring lacks is a post-quantum key exchange, which would double a handshake's size.
    #[allow(deprecated)]
    let usual = rustls::crypto::ring::default_provider();
    // Its first choice, P-384, takes milliseconds, and a joiner shakes hands with everyone.
    let provider = Arc::new(CryptoProvider { kx_groups: vec![X25519], ..usual });
    let verifier = Arc::new(HoldsItsKey(provider.clone()));
    let mut client = rustls::ClientConfig::builder_with_provider(provider.clone())
        .with_protocol_versions(&[&TLS13])?
        .dangerous()
        .with_custom_certificate_verifier(verifier.clone())
        .with_client_auth_cert(vec![identity.certificate()], identity.key().into())?;
    client.resumption = Resumption::disabled();
    client.alpn_protocols = vec![SERVER_NAME.into()];
    let mut server = rustls::ServerConfig::builder_with_provider(provider)
        .with_protocol_versions(&[&TLS13])?
        .with_client_cert_verifier(verifier)
        .with_single_cert(vec![identity.certificate()], identity.key().into())?;
    server.send_tls13_tickets = 0;
    server.alpn_protocols = vec![SERVER_NAME.into()];
    Ok((client.try_into()?, server.try_into()?))
}

#[derive(Debug)]
struct HoldsItsKey(Arc<CryptoProvider>);

/// The part of a verifier that is the same at both ends.
macro_rules! signature_checks {
    () => {
        fn verify_tls12_signature(
            &self,
            _: &[u8],
            _: &CertificateDer,
            _: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, Error> {
            Err(rustls::PeerIncompatible::Tls13RequiredForQuic.into())
        }

        fn verify_tls13_signature(
            &self,
            message: &[u8],
            certificate: &CertificateDer,
            signature: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, Error> {
            let algorithms = &self.0.signature_verification_algorithms;
            verify_tls13_signature(message, certificate, signature, algorithms)
        }

        fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
            vec![SignatureScheme::ED25519]
        }
    };
}

impl ServerCertVerifier for HoldsItsKey {
    fn verify_server_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        Ok(ServerCertVerified::assertion())
    }

    signature_checks!();
}

impl ClientCertVerifier for HoldsItsKey {
    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &[]
    }

    fn verify_client_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: UnixTime,
    ) -> Result<ClientCertVerified, Error> {
        Ok(ClientCertVerified::assertion())
    }

    signature_checks!();
}
