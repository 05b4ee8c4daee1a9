//! Proves that both ends of a link know the password, without sending it.
//!
//! A proof is an HMAC of a secret that TLS derives for that one link, so it is of no use on another.

use std::num::NonZeroU32;

use icu_normalizer::ComposingNormalizerBorrowed;
use ring::{hmac, pbkdf2};

use crate::identity::hex;

/// Someone who poses as a host gets one proof, and can try guesses against it at leisure. This
/// makes each guess cost about as much as a handshake does a hundred times over.
const STRETCHING_ROUNDS: NonZeroU32 = NonZeroU32::new(100_000).unwrap();

#[derive(Debug, Clone, Default)]
pub struct Password(Option<hmac::Key>);

impl Password {
    /// An empty text is no password. An accent may be part of its letter, or follow it.
    pub fn new(text: &str) -> Self {
        let text = ComposingNormalizerBorrowed::new_nfc().normalize(text);
        Self((!text.is_empty()).then(|| {
            let mut key = [0; 32];
            let (algorithm, salt) = (pbkdf2::PBKDF2_HMAC_SHA256, b"hulldown match password");
            pbkdf2::derive(algorithm, STRETCHING_ROUNDS, salt, text.as_bytes(), &mut key);
            hmac::Key::new(hmac::HMAC_SHA256, &key)
        }))
    }

    pub fn is_set(&self) -> bool {
        self.0.is_some()
    }

    /// 32 hexadecimal digits that stand for it in one use, and say nothing of it in another.
    pub fn derive(&self, purpose: &str) -> Option<String> {
        let tag = hmac::sign(self.0.as_ref()?, purpose.as_bytes());
        Some(hex(&tag.as_ref()[..16]))
    }

    /// Empty if there is no password.
    pub(crate) fn prove(&self, link_secret: &[u8]) -> Vec<u8> {
        self.0.as_ref().map_or(Vec::new(), |key| hmac::sign(key, link_secret).as_ref().to_vec())
    }

    pub(crate) fn is_proved_by(&self, link_secret: &[u8], proof: &[u8]) -> bool {
        match &self.0 {
            Some(key) => hmac::verify(key, link_secret, proof).is_ok(),
            None => proof.is_empty(),
        }
    }
}

#[test]
fn a_password_is_the_same_however_its_accents_are_stored() {
    let key = |text| Password::new(text).derive("test");
    assert_eq!(key("s\u{e9}same"), key("se\u{301}same"));
    assert_ne!(key("s\u{e9}same"), key("sesame"));
}
