//! Why a link ended, and how that is said to the other end.

use bytes::Bytes;
use quinn_proto::{ConnectionError, VarInt};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Closure {
    /// Nothing answered.
    Unreachable,
    /// It fell silent, or QUIC gave up on it.
    Lost,
    /// The other end closed it, with these words.
    Farewell(Vec<u8>),
    /// Something answered that does not hold the expected key.
    Impostor,
    OtherProtocol {
        theirs: u32,
    },
    WrongPassword,
    /// The end that answered has a password, and the caller gave none.
    PasswordNeeded,
    /// The caller gave a password, and the end that answered has none.
    PasswordUnwanted,
    /// The other end sent a message that is over the lane's limit.
    Oversized,
    /// The other end sent more than any honest peer does.
    Flooded,
}

const FAREWELL: u32 = 0;
const OTHER_PROTOCOL: u32 = 1;
const WRONG_PASSWORD: u32 = 2;
const PASSWORD_NEEDED: u32 = 3;
const PASSWORD_UNWANTED: u32 = 4;
const OTHER: u32 = 5;

impl Closure {
    pub(super) fn for_the_other_end(&self, own_protocol: u32) -> (VarInt, Bytes) {
        let (code, words) = match self {
            Self::Farewell(words) => (FAREWELL, words.clone()),
            Self::OtherProtocol { .. } => (OTHER_PROTOCOL, own_protocol.to_le_bytes().to_vec()),
            Self::WrongPassword => (WRONG_PASSWORD, Vec::new()),
            Self::PasswordNeeded => (PASSWORD_NEEDED, Vec::new()),
            Self::PasswordUnwanted => (PASSWORD_UNWANTED, Vec::new()),
            _ => (OTHER, Vec::new()),
        };
        (code.into(), words.into())
    }

    pub(super) fn from_the_other_end(error: ConnectionError) -> Self {
        let ConnectionError::ApplicationClosed(close) = error else { return Self::Lost };
        match (u32::try_from(close.error_code.into_inner()), close.reason.first_chunk()) {
            (Ok(FAREWELL), _) => Self::Farewell(close.reason.to_vec()),
            (Ok(OTHER_PROTOCOL), Some(&theirs)) => {
                Self::OtherProtocol { theirs: u32::from_le_bytes(theirs) }
            }
            (Ok(WRONG_PASSWORD), _) => Self::WrongPassword,
            (Ok(PASSWORD_NEEDED), _) => Self::PasswordNeeded,
            (Ok(PASSWORD_UNWANTED), _) => Self::PasswordUnwanted,
            _ => Self::Lost,
        }
    }
}
