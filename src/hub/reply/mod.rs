//! Answers a `GET` or `HEAD` as a static web server does.

mod range;
mod refusal;
mod source;

use axum::{
    body::Body,
    extract::Request,
    http::{HeaderName, Method, StatusCode, header},
    response::{IntoResponse, Response},
};
use content::baked::Digest;

pub(crate) use self::{
    refusal::Refusal,
    source::{OpenFile, Source},
};

pub(crate) const BINARY: &str = "application/octet-stream";
pub(crate) const TEXT: &str = "text/plain; charset=utf-8";

#[derive(Debug, Clone, Copy)]
pub(crate) enum Kind {
    /// Named by its content, so any cache may keep it for good.
    Hashed(Digest),
    /// Of this media type. It may differ the next time.
    Changing(&'static str),
    /// The same, with what tells one version from another.
    Tagged(&'static str, Digest),
}

/// Has a browser save a reply under this name, whatever its letters.
pub(crate) fn saved_as(name: &str) -> [(HeaderName, String); 1] {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._".contains(&byte);
    let spelt = |other: fn(u8) -> String| {
        let spell = |byte| if is_plain(byte) { char::from(byte).into() } else { other(byte) };
        String::from_iter(name.bytes().map(spell))
    };
    let (plain, exact) = (spelt(|_| "_".into()), spelt(|byte| format!("%{byte:02X}")));
    let value = format!("attachment; filename=\"{plain}\"; filename*=UTF-8''{exact}");
    [(header::CONTENT_DISPOSITION, value)]
}

pub(crate) fn send(source: Source, kind: Kind, request: &Request) -> Result<Response, Refusal> {
    let asked = |name: HeaderName| request.headers().get(name)?.to_str().ok();
    let (media_type, caching, tag) = match kind {
        Kind::Hashed(digest) => {
            (BINARY, "public, max-age=31536000, immutable", Some(format!("\"{digest}\"")))
        }
        Kind::Changing(media_type) => (media_type, "no-cache", None),
        Kind::Tagged(media_type, tag) => (media_type, "no-cache", Some(format!("\"{tag}\""))),
    };
    let is_named_in = |tags: &str| tag.as_deref().is_some_and(|tag| tags.contains(tag));
    let is_unchanged = asked(header::IF_NONE_MATCH).is_some_and(is_named_in);
    let wanted = asked(header::RANGE).filter(|_| asked(header::IF_RANGE).is_none_or(is_named_in));
    let validity = ([(header::CACHE_CONTROL, caching)], tag.map(|tag| [(header::ETAG, tag)]));
    if is_unchanged {
        return Ok((StatusCode::NOT_MODIFIED, validity, ()).into_response());
    }

    let length = source.length();
    let (status, range, placing) = match wanted.map_or(Ok(None), |it| range::select(it, length))? {
        Some(range) => {
            let place = format!("bytes {}-{}/{length}", range.start, range.end - 1);
            (StatusCode::PARTIAL_CONTENT, range, Some([(header::CONTENT_RANGE, place)]))
        }
        None => (StatusCode::OK, 0..length, None),
    };
    let size = [(header::CONTENT_LENGTH, range.end - range.start)];
    let form = [
        (header::CONTENT_TYPE, media_type),
        (header::ACCEPT_RANGES, "bytes"),
        // An upload must never be taken for a page by a browser.
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    let body = match *request.method() {
        Method::HEAD => Body::empty(),
        _ => source.into_body(range)?,
    };
    Ok((status, validity, placing, size, form, body).into_response())
}
