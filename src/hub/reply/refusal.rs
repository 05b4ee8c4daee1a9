//! Every way in which the hub says no.

use std::io;

use axum::{
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};

/// Its text is the reply's body.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("there is no such file")]
    NotFound,
    #[error("the file has only {length} bytes")]
    PastTheEnd { length: u64 },
    #[error("the hub is busy")]
    Busy,
    #[error("only the match's players may upload")]
    NotAPlayer,
    #[error("a part may have at most {most_bytes} bytes")]
    TooLarge { most_bytes: u64 },
    #[error("the hub has no more room for uploads from this address")]
    NoRoom,
    #[error("the upload was cut short")]
    CutShort,
    #[error("the bytes do not have the hash that names them")]
    WrongHash,
    /// Only the kind is told, since the rest may name the host's folders.
    #[error("the hub's disk failed: {}", .0.kind())]
    Disk(#[from] io::Error),
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status = match self {
            Self::NotFound => StatusCode::NOT_FOUND,
            Self::PastTheEnd { .. } => StatusCode::RANGE_NOT_SATISFIABLE,
            Self::Busy => StatusCode::SERVICE_UNAVAILABLE,
            Self::NotAPlayer => StatusCode::FORBIDDEN,
            Self::TooLarge { .. } => StatusCode::PAYLOAD_TOO_LARGE,
            Self::NoRoom => StatusCode::INSUFFICIENT_STORAGE,
            Self::CutShort | Self::WrongHash => StatusCode::BAD_REQUEST,
            Self::Disk(_) => StatusCode::INTERNAL_SERVER_ERROR,
        };
        // What is missing now may be baked in a moment.
        let headers = [(header::CACHE_CONTROL, HeaderValue::from_static("no-store"))];
        let reply = (status, headers, format!("{self}\n"));
        match self {
            Self::PastTheEnd { length } => {
                ([(header::CONTENT_RANGE, format!("bytes */{length}"))], reply).into_response()
            }
            Self::Busy => ([(header::RETRY_AFTER, "1")], reply).into_response(),
            _ => reply.into_response(),
        }
    }
}
