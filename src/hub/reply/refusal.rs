//! Every way in which the hub says no.

use std::io;

use axum::{
    Json,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use serde_json::json;

/// Its text is the reply's `error`.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("there is no such file")]
    NotFound,
    #[error("there is no such replay here; it may have been deleted")]
    NoSuchReplay,
    #[error("this address does not take that method")]
    WrongMethod,
    #[error("the file has only {length} bytes")]
    PastTheEnd { length: u64 },
    #[error("the hub is busy")]
    Busy,
    #[error("this address has made too many {what}; try again in {wait_s} s")]
    TooOften { what: &'static str, wait_s: u64 },
    #[error("this hub needs the match's password")]
    Locked,
    #[error("that is not the match's password")]
    WrongPassword,
    #[error("only the organiser and the match's players may upload")]
    NotAPlayer,
    #[error("this needs the token in the organiser's link")]
    NotTheOrganiser,
    #[error("a page from another site may change nothing here")]
    OtherOrigin,
    #[error("{what} may have at most {most_bytes} bytes")]
    TooLarge { what: &'static str, most_bytes: u64 },
    #[error("the hub has no more room for uploads from this address")]
    NoRoom,
    #[error("the hub's library is full; its organiser can delete some replays")]
    LibraryFull,
    #[error("the upload was cut short")]
    CutShort,
    #[error("the upload took too long")]
    TooSlow,
    #[error("the bytes do not have the hash that names them")]
    WrongHash,
    #[error("{0}")]
    Invalid(String),
    /// It makes sense, but not as things stand.
    #[error("{0}")]
    NotNow(String),
    /// Only the kind is told, since the rest may name the host's folders.
    #[error("the hub's disk failed: {}", .0.kind())]
    Disk(#[from] io::Error),
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status = match self {
            Self::NotFound | Self::NoSuchReplay => StatusCode::NOT_FOUND,
            Self::WrongMethod => StatusCode::METHOD_NOT_ALLOWED,
            Self::PastTheEnd { .. } => StatusCode::RANGE_NOT_SATISFIABLE,
            Self::Busy => StatusCode::SERVICE_UNAVAILABLE,
            Self::TooOften { .. } => StatusCode::TOO_MANY_REQUESTS,
            Self::Locked | Self::WrongPassword => StatusCode::UNAUTHORIZED,
            Self::NotAPlayer | Self::NotTheOrganiser | Self::OtherOrigin => StatusCode::FORBIDDEN,
            Self::TooLarge { .. } => StatusCode::PAYLOAD_TOO_LARGE,
            Self::NoRoom | Self::LibraryFull => StatusCode::INSUFFICIENT_STORAGE,
            Self::CutShort | Self::WrongHash | Self::Invalid(_) => StatusCode::BAD_REQUEST,
            Self::TooSlow => StatusCode::REQUEST_TIMEOUT,
            Self::NotNow(_) => StatusCode::CONFLICT,
            Self::Disk(_) => StatusCode::INTERNAL_SERVER_ERROR,
        };
        let detail = match self {
            Self::PastTheEnd { length } => {
                Some((header::CONTENT_RANGE, format!("bytes */{length}")))
            }
            Self::Busy => Some((header::RETRY_AFTER, "1".into())),
            Self::TooOften { wait_s, .. } => Some((header::RETRY_AFTER, wait_s.to_string())),
            // `Basic` is taken too, but naming it would have a browser ask in a box of its own.
            Self::Locked | Self::WrongPassword => Some((header::WWW_AUTHENTICATE, "Bearer".into())),
            _ => None,
        };
        // What is missing now may be baked in a moment.
        let caching = [(header::CACHE_CONTROL, HeaderValue::from_static("no-store"))];
        let body = Json(json!({ "error": self.to_string() }));
        (status, caching, detail.map(|it| [it]), body).into_response()
    }
}
