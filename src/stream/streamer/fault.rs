//! What can go wrong, and the sentence that says so.

use std::{fmt, sync::Arc, time::Duration};

use reqwest::StatusCode;

use super::{Sources, Url};

/// The largest part that is downloaded. It is held in memory until it has been verified.
pub(super) const MOST_PART_BYTES: u64 = 128 << 20;

/// Which of the two servers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Host,
    Cdn,
}

impl Role {
    pub(super) const IN_ORDER: [Self; 2] = [Self::Host, Self::Cdn];

    pub(super) fn name(self) -> &'static str {
        ["host", "CDN"][self as usize]
    }

    pub(super) fn url(self, sources: &Sources) -> Option<&Url> {
        [&sources.host, &sources.cdn][self as usize].as_ref()
    }

    /// A sentence with this server as its subject.
    pub(super) fn blame(self, sources: &Sources, deed: impl fmt::Display) -> String {
        let place = self.url(sources).map(|url| format!(" at {url}")).unwrap_or_default();
        format!("The {}{place} {deed}.", self.name())
    }
}

/// How a request failed. The text completes "the server …".
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub(super) enum Fault {
    #[error("cannot be reached: {0}")]
    Down(Arc<str>),
    #[error("has stalled: the request timed out")]
    Stalled,
    #[error("lacks some of the content: it answered 404 Not Found")]
    Missing,
    #[error("answered {status}{}", remedy(*status))]
    Refused { status: StatusCode, retry_after: Option<Duration> },
    #[error("cut a reply short")]
    CutShort,
    #[error("sent too much: the reply is larger than the part")]
    TooMuch,
    #[error("sent a file that is larger than the limit of {} KiB", most_bytes >> 10)]
    LargeFile { most_bytes: u64 },
    #[error("sent a web page in place of a part; the network may want a login")]
    WebPage,
    #[error("sent a damaged part: it does not match its hash")]
    WrongBytes,
    #[error("redirects in a loop")]
    RedirectLoop,
    #[error("cannot send a part in pieces (ranges), so its downloads wait for the match's end")]
    NoRanges,
}

fn remedy(status: StatusCode) -> &'static str {
    match status {
        StatusCode::UNAUTHORIZED => "; a password goes in its address, as in http://:PASSWORD@HOST",
        _ => "",
    }
}

impl Fault {
    /// For a whole reply that is not what was asked for.
    pub(super) fn of_wrong(bytes: &[u8]) -> Self {
        let start = bytes.trim_ascii_start().get(..5).unwrap_or_default();
        let is_a_page = [b"<html", b"<!doc"].iter().any(|tag| start.eq_ignore_ascii_case(*tag));
        if is_a_page { Self::WebPage } else { Self::WrongBytes }
    }

    /// Whether a request for anything else would fare no better.
    pub(super) fn is_of_whole_server(&self) -> bool {
        match self {
            Self::Down(_) | Self::Stalled => true,
            Self::Refused { status, retry_after } => {
                *status == StatusCode::TOO_MANY_REQUESTS || retry_after.is_some()
            }
            _ => false,
        }
    }

    pub(super) fn retry_after(&self) -> Duration {
        match self {
            Self::Refused { retry_after: Some(wait), .. } => *wait,
            _ => Duration::ZERO,
        }
    }

    /// Whether the bytes that came before it are worth resuming from.
    pub(super) fn spares_the_start(&self) -> bool {
        !matches!(self, Self::TooMuch | Self::WebPage | Self::WrongBytes)
    }
}

/// Why a part is not coming.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Obstacle {
    NoServer,
    Off,
    Capped,
    TooLarge,
    NoRoom,
    Stopped(Role),
    Failed(Role, Fault),
}

impl Obstacle {
    /// Whether trying again within seconds might overcome it.
    pub(super) fn may_pass(&self) -> bool {
        matches!(self, Self::Failed(_, fault) if !matches!(fault, Fault::Missing | Fault::NoRanges))
    }

    pub(super) fn sentence(&self, sources: &Sources) -> String {
        match self {
            Self::NoServer => "There is no source for some of the content: it is in no local \
                               folder, and no CDN is set."
                .into(),
            Self::Off => "Downloads are switched off.".into(),
            Self::Capped => "The daily data cap is reached; downloads go on tomorrow.".into(),
            Self::TooLarge => {
                format!("A part is larger than the limit of {} MiB.", MOST_PART_BYTES >> 20)
            }
            Self::NoRoom => "The cache limit is too small for everything that is in use.".into(),
            Self::Stopped(role) => role.blame(sources, "has been stopped by its operator for now"),
            Self::Failed(role, fault) => role.blame(sources, fault),
        }
    }
}
