//! The secret that a request shows.

use axum::{
    extract::{Query, Request},
    http::header,
};
use base64::{Engine, prelude::BASE64_STANDARD};
use content::baked::Digest;
use serde::Deserialize;

#[derive(Deserialize)]
struct InTheUrl {
    #[serde(alias = "token")]
    key: String,
}

/// As a bearer token, as the password of a URL such as `http://:KEY@HOST`, or as `?key=`.
pub(super) fn shown_by(request: &Request) -> Option<String> {
    let in_a_header = || {
        let text = str::from_utf8(request.headers().get(header::AUTHORIZATION)?.as_bytes()).ok()?;
        let (scheme, value) = text.split_once(' ')?;
        if !scheme.eq_ignore_ascii_case("basic") {
            return scheme.eq_ignore_ascii_case("bearer").then(|| value.trim().to_owned());
        }
        let pair = String::from_utf8(BASE64_STANDARD.decode(value.trim()).ok()?).ok()?;
        Some(pair.split_once(':')?.1.to_owned())
    };
    let in_the_url = || {
        request.uri().query()?;
        Some(Query::<InTheUrl>::try_from_uri(request.uri()).ok()?.0.key)
    };
    in_a_header().or_else(in_the_url)
}

/// By their hashes, so that the time it takes says nothing of how near a guess was.
pub(super) fn is_same(shown: &str, secret: &str) -> bool {
    !secret.is_empty() && Digest::of(shown.as_bytes()) == Digest::of(secret.as_bytes())
}
