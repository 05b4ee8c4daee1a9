//! Replays that are elsewhere: in a hub's library, or at any web address.

mod fetching;
mod link;

use std::{io::Read, sync::Arc, time::Duration};

use serde::Deserialize;
use stream::Url;
use ureq::{Agent, Body, http::Response, tls::TlsConfig};

pub use self::link::HubLink;

const CONNECTS_WITHIN: Duration = Duration::from_secs(5);
/// A hub checks an upload before it answers.
const MOST_SILENCE: Duration = Duration::from_secs(30);
const MOST_EXCUSE_BYTES: u64 = 4096;
const MOST_EXCUSE_CHARS: usize = 300;

fn agent(server: &Url) -> Agent {
    // As for QUIC: the other provider needs a C toolchain with CMake.
    #[allow(deprecated)]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config = Agent::config_builder()
        .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(provider).build())
        .proxy(ureq::Proxy::try_from_env().filter(|_| !server.is_nearby()))
        .http_status_as_error(false)
        .timeout_resolve(Some(CONNECTS_WITHIN))
        .timeout_connect(Some(CONNECTS_WITHIN))
        .timeout_per_read(Some(MOST_SILENCE))
        .timeout_per_write(Some(MOST_SILENCE));
    config.build().new_agent()
}

/// The error is a sentence, with the hub's own reason if it gave one.
fn successful(
    outcome: Result<Response<Body>, ureq::Error>,
    server: &Url,
) -> Result<Response<Body>, String> {
    #[derive(Deserialize)]
    struct Excuse {
        error: String,
    }
    let reply = outcome.map_err(|it| format!("{server} cannot be reached: {}", cause_of(it)))?;
    let status = reply.status();
    if status.is_success() {
        return Ok(reply);
    }
    let body = reply.into_body().into_reader().take(MOST_EXCUSE_BYTES);
    let remedy = if status == 401 { "; add ?key=PASSWORD to its address" } else { "" };
    Err(match serde_json::from_reader(body) {
        Ok(Excuse { error }) => {
            format!("{server} says: {}{remedy}", net::to_line(&error, MOST_EXCUSE_CHARS))
        }
        Err(_) => format!("{server} answered {status}"),
    })
}

/// All of it, or a sentence on why not. One that is announced as too long is not waited for.
fn body_of(reply: Response<Body>, most_bytes: u64, server: &Url) -> Result<Vec<u8>, String> {
    let too_large = || format!("{server} sends more than the limit of {} MiB", most_bytes >> 20);
    if reply.body().content_length().is_some_and(|bytes| bytes > most_bytes) {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    let read = reply.into_body().into_reader().take(most_bytes + 1).read_to_end(&mut bytes);
    read.map_err(|error| format!("{server} was cut short: {}", cause_of(error.into())))?;
    if bytes.len() as u64 > most_bytes { Err(too_large()) } else { Ok(bytes) }
}

fn cause_of(error: ureq::Error) -> String {
    match error {
        ureq::Error::Io(cause) => cause.to_string(),
        ureq::Error::Timeout(_) => "it did not answer in time".into(),
        cause => cause.to_string(),
    }
}

/// For a URL's query, or its path if `kept` has a slash.
fn escaped(text: &str, kept: &str) -> String {
    let spell = |byte: u8| match byte.is_ascii_alphanumeric()
        || b"-._~".contains(&byte)
        || kept.as_bytes().contains(&byte)
    {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    text.bytes().map(spell).collect()
}

fn unescaped(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([&[byte], &piece.as_bytes()[2..]].concat()),
            None => bytes.extend([b"%", piece.as_bytes()].concat()),
        }
    }
    String::from_utf8_lossy(&bytes).into()
}
