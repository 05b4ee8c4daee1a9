//! The few packets that are not QUIC. Their first byte lacks QUIC's fixed bit. Their layout is the
//! same in every version, so that two versions can get far enough to say that they differ.

const HAIL: u8 = 1;
const ECHO: u8 = 2;
const FORWARD: u8 = 3;
const FORWARDED: u8 = 4;
const QUIC_FIXED_BIT: u8 = 0x40;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Envelope<'a> {
    Quic(&'a [u8]),
    /// Asks for an echo: far cheaper than a handshake, to find a way or to time one. `callee` is
    /// the start of the fingerprint that should answer, or 0 for anyone.
    Hail {
        link: u32,
        sent_us: u32,
        callee: u32,
    },
    Echo {
        link: u32,
        sent_us: u32,
    },
    /// To a relay, which cannot read or alter the QUIC inside.
    Forward {
        to: u32,
        inner: &'a [u8],
    },
    Forwarded {
        from: u32,
        inner: &'a [u8],
    },
}

impl<'a> Envelope<'a> {
    pub(super) fn open(bytes: &'a [u8]) -> Option<Self> {
        let (&kind, rest) = bytes.split_first()?;
        let word = |index: usize| Some(u32::from_le_bytes(*rest.get(index * 4..)?.first_chunk()?));
        Some(match kind {
            HAIL => Self::Hail { link: word(0)?, sent_us: word(1)?, callee: word(2)? },
            ECHO => Self::Echo { link: word(0)?, sent_us: word(1)? },
            FORWARD => Self::Forward { to: word(0)?, inner: &rest[4..] },
            FORWARDED => Self::Forwarded { from: word(0)?, inner: &rest[4..] },
            _ if kind & QUIC_FIXED_BIT != 0 => Self::Quic(bytes),
            _ => return None,
        })
    }

    pub(super) fn seal(self) -> Vec<u8> {
        let sealed = |kind: u8, words: &[u32], inner: &[u8]| {
            let words = words.iter().flat_map(|word| word.to_le_bytes());
            [kind].into_iter().chain(words).chain(inner.iter().copied()).collect()
        };
        match self {
            Self::Quic(bytes) => bytes.to_vec(),
            Self::Hail { link, sent_us, callee } => sealed(HAIL, &[link, sent_us, callee], &[]),
            Self::Echo { link, sent_us } => sealed(ECHO, &[link, sent_us], &[]),
            Self::Forward { to, inner } => sealed(FORWARD, &[to], inner),
            Self::Forwarded { from, inner } => sealed(FORWARDED, &[from], inner),
        }
    }
}
