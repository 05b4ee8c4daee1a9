//! Who a peer is: a key that it made for itself. Others know it by the key's fingerprint.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::atomic::{AtomicU32, Ordering},
};

use ring::{
    digest,
    rand::{SecureRandom, SystemRandom},
};
use rustls::{
    pki_types::{CertificateDer, PrivatePkcs8KeyDer},
    server::ParsedCertificate,
};

const HEADING: &str = "hulldown identity 1";
/// What goes before an Ed25519 secret to make a PKCS #8 document of it (RFC 8410).
const PKCS8_PREFIX: [u8; 16] = [48, 46, 2, 1, 0, 48, 5, 6, 3, 43, 101, 112, 4, 34, 4, 32];

/// The first half of the SHA-256 of a public key.
pub type Fingerprint = [u8; 16];

#[derive(Debug, thiserror::Error)]
pub enum IdentityError {
    #[error("cannot keep your identity in {}: {source}", .path.display())]
    File { path: PathBuf, source: io::Error },
    #[error("{} is not an identity; put the original back, or delete it to get a new one", .0.display())]
    Garbled(PathBuf),
}

#[derive(Clone)]
pub struct Identity {
    secret: [u8; 32],
    certificate: CertificateDer<'static>,
    fingerprint: Fingerprint,
}

impl Identity {
    pub fn from_secret(secret: [u8; 32]) -> Self {
        let certificate =
            rcgen::KeyPair::from_pkcs8_der_and_sign_algo(&pkcs8(&secret), &rcgen::PKCS_ED25519)
                .and_then(|key| {
                    // Only the key is ever read, and each byte of the rest is sent to every peer.
                    let mut bare = rcgen::CertificateParams::default();
                    bare.distinguished_name = rcgen::DistinguishedName::new();
                    bare.serial_number = Some(1.into());
                    bare.self_signed(&key)
                })
                .expect("any 32 bytes are an Ed25519 key");
        let certificate = certificate.der().clone();
        let fingerprint = fingerprint_of(&certificate).expect("the certificate was just made");
        Self { secret, certificate, fingerprint }
    }

    /// Reads the file, or makes it if there is none. Any number of processes may do so at once.
    pub fn load_or_create(path: &Path) -> Result<Self, IdentityError> {
        let fail = |source| IdentityError::File { path: path.to_owned(), source };
        if !path.exists() {
            create(path).map_err(fail)?;
        }
        let secret = parse(&fs::read(path).map_err(fail)?);
        secret.map(Self::from_secret).ok_or_else(|| IdentityError::Garbled(path.to_owned()))
    }

    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    pub(crate) fn certificate(&self) -> CertificateDer<'static> {
        self.certificate.clone()
    }

    pub(crate) fn key(&self) -> PrivatePkcs8KeyDer<'static> {
        pkcs8(&self.secret)
    }
}

impl std::fmt::Debug for Identity {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "Identity({})", hex(&self.fingerprint))
    }
}

pub(crate) fn fingerprint_of(certificate: &CertificateDer) -> Option<Fingerprint> {
    let key = ParsedCertificate::try_from(certificate).ok()?.subject_public_key_info();
    digest::digest(&digest::SHA256, &key).as_ref().first_chunk().copied()
}

fn pkcs8(secret: &[u8; 32]) -> PrivatePkcs8KeyDer<'static> {
    [&PKCS8_PREFIX[..], secret].concat().into()
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn parse(file: &[u8]) -> Option<[u8; 32]> {
    // Whatever an editor or a mail program has added is not a letter or a digit.
    let kept = |bytes: &[u8]| -> String {
        let plain = bytes.iter().filter(|byte| byte.is_ascii_alphanumeric());
        plain.map(|&byte| char::from(byte.to_ascii_lowercase())).collect()
    };
    let text = kept(file);
    let digits = text.strip_prefix(&kept(HEADING.as_bytes())).filter(|rest| rest.len() == 64)?;
    let byte = |index: usize| u8::from_str_radix(&digits[index * 2..][..2], 16).ok();
    (0..32).map(byte).collect::<Option<Vec<u8>>>()?.try_into().ok()
}

fn create(path: &Path) -> io::Result<()> {
    static DRAFTS: AtomicU32 = AtomicU32::new(0);
    let mut secret = [0; 32];
    SystemRandom::new().fill(&mut secret).map_err(|_| io::Error::other("no random numbers"))?;
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let count = DRAFTS.fetch_add(1, Ordering::Relaxed);
    let draft = path.with_extension(format!("{}-{count}", std::process::id()));
    let mut options = fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let written =
        options.write(true).create(true).truncate(true).open(&draft).and_then(|mut file| {
            io::Write::write_all(&mut file, format!("{HEADING}\n{}\n", hex(&secret)).as_bytes())?;
            file.sync_all()
        });
    // A link, unlike a rename, never replaces the file of a process that was quicker.
    let placed = written.and_then(|()| match fs::hard_link(&draft, path) {
        Err(_) if !path.exists() => fs::rename(&draft, path),
        _ => Ok(()),
    });
    let _ = fs::remove_file(&draft);
    placed
}
