//! The web page's own files. They hold nothing of any match, so they need no password.

use std::sync::Arc;

use axum::{
    extract::{Path, Request, State},
    http::{HeaderValue, header},
    response::Response,
};
use content::baked::Digest;

use super::Front;
use crate::reply::{self, Kind, Refusal, Source};

/// Nothing from outside, nothing inline, and no text ever taken for markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'";

pub(super) async fn index(
    State(front): State<Arc<Front>>,
    request: Request,
) -> Result<Response, Refusal> {
    send(&front, "index.html", &request)
}

pub(super) async fn file(
    State(front): State<Arc<Front>>,
    Path(name): Path<String>,
    request: Request,
) -> Result<Response, Refusal> {
    send(&front, &name, &request)
}

pub(super) fn send(front: &Front, name: &str, request: &Request) -> Result<Response, Refusal> {
    let found = front.site.page.iter().find(|(known, _)| *known == name);
    let &(_, bytes) = found.ok_or(Refusal::NotFound)?;
    let media_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("otf") => "font/otf",
        _ => reply::TEXT,
    };
    reply::send(Source::Memory(bytes.into()), Kind::Tagged(media_type, Digest::of(bytes)), request)
}

/// The headers of every reply of the site.
pub(super) async fn fence(mut reply: Response) -> Response {
    let (headers, value) = (reply.headers_mut(), HeaderValue::from_static);
    headers.insert(header::CONTENT_SECURITY_POLICY, value(POLICY));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, value("nosniff"));
    headers.insert(header::REFERRER_POLICY, value("same-origin"));
    headers.insert("cross-origin-resource-policy", value("same-origin"));
    headers.entry(header::CACHE_CONTROL).or_insert(value("no-store"));
    reply
}
