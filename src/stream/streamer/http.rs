//! Requests, and the [`Fault`] that each bad answer stands for.

use std::{error::Error, iter, sync::OnceLock, time::Duration};

use bytes::Bytes;
use jiff::{Timestamp, fmt::rfc2822::DateTimeParser};
use reqwest::{
    Client, Method, RequestBuilder, Response, StatusCode,
    header::{HeaderName, RETRY_AFTER},
};
use tokio::time::timeout;

use super::{Url, fault::Fault};
use crate::Pacer;

/// A server that asks for a longer wait is asked again after this one.
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(600);

pub(super) struct Http {
    /// Each is built when it is first needed, as loading certificates takes a while.
    direct: OnceLock<Result<Client, Fault>>,
    proxied: OnceLock<Result<Client, Fault>>,
    stall: Duration,
    pacer: Pacer,
}

impl Http {
    pub(super) fn new(stall: Duration, pacer: Pacer) -> Self {
        Self { direct: OnceLock::new(), proxied: OnceLock::new(), stall, pacer }
    }

    pub(super) fn request(
        &self,
        method: Method,
        server: &Url,
        file: &str,
    ) -> Result<RequestBuilder, Fault> {
        let is_direct = server.is_nearby();
        let client = if is_direct { &self.direct } else { &self.proxied };
        let client = client.get_or_init(|| build_client(is_direct, self.stall)).clone()?;
        Ok(client.request(method, server.of_file(file)))
    }

    /// How long a server may be silent.
    pub(super) fn stall(&self) -> Duration {
        self.stall * if self.pacer.is_pacing() { 3 } else { 1 }
    }

    pub(super) async fn send(&self, request: RequestBuilder) -> Result<Response, Fault> {
        successful(timeout(self.stall(), request.send()).await.or(Err(Fault::Stalled))?)
    }

    pub(super) async fn chunk(&self, reply: &mut Response) -> Result<Option<Bytes>, Fault> {
        let chunk = timeout(self.stall(), reply.chunk()).await.or(Err(Fault::Stalled))?;
        chunk.or(Err(Fault::CutShort))
    }

    /// A file that may change, and is small enough to need no pacing.
    pub(super) async fn small_file(
        &self,
        server: &Url,
        file: &str,
        most_bytes: u64,
    ) -> Result<Vec<u8>, Fault> {
        let download = async {
            let mut reply = self.send(self.request(Method::GET, server, file)?).await?;
            let mut bytes = Vec::new();
            while let Some(chunk) = self.chunk(&mut reply).await? {
                bytes.extend_from_slice(&chunk);
                if bytes.len() as u64 > most_bytes {
                    return Err(Fault::LargeFile { most_bytes });
                }
            }
            Ok(bytes)
        };
        // A trickle must not hold up what waits for the file.
        timeout(self.stall() * 3 / 2, download).await.or(Err(Fault::Stalled))?
    }
}

fn build_client(is_direct: bool, stall: Duration) -> Result<Client, Fault> {
    // The other provider needs CMake to build. This fails only if a provider is set already.
    #[allow(deprecated)]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let builder = || {
        let builder = Client::builder()
            .user_agent(concat!("stream/", env!("CARGO_PKG_VERSION")))
            // Within the wait for an answer, so that "down" is told from "stalled".
            .connect_timeout(stall * 5 / 6)
            // One dead HTTP/2 connection would otherwise take every retry.
            .http2_keep_alive_interval(stall)
            .http2_keep_alive_timeout(stall);
        if is_direct { builder.no_proxy() } else { builder }
    };
    // Plain HTTP must work on a machine with no certificates.
    let client = builder().build().or_else(|_| builder().tls_certs_only([]).build());
    client.map_err(|error| down(&error))
}

pub(super) fn successful(outcome: reqwest::Result<Response>) -> Result<Response, Fault> {
    let reply = outcome
        .map_err(|error| if error.is_redirect() { Fault::RedirectLoop } else { down(&error) })?;
    match reply.status() {
        status if status.is_success() => Ok(reply),
        StatusCode::NOT_FOUND => Err(Fault::Missing),
        StatusCode::RANGE_NOT_SATISFIABLE => Err(Fault::CutShort),
        status => Err(Fault::Refused { status, retry_after: retry_after(&reply) }),
    }
}

/// The innermost error is the one that says what happened.
fn down(error: &reqwest::Error) -> Fault {
    let causes = iter::successors(Some(error as &dyn Error), |&error| error.source());
    Fault::Down(causes.last().unwrap_or(error).to_string().into())
}

pub(super) fn header(reply: &Response, name: HeaderName) -> Option<&str> {
    reply.headers().get(name)?.to_str().ok().map(str::trim)
}

fn retry_after(reply: &Response) -> Option<Duration> {
    let date = |text| DateTimeParser::new().parse_timestamp(text).ok();
    let text = header(reply, RETRY_AFTER)?;
    let wait = text.parse().map(Duration::from_secs).ok().or_else(|| {
        // The server's own clock, as this machine's may be wrong.
        let now = header(reply, reqwest::header::DATE).and_then(date);
        date(text)?.duration_since(now.unwrap_or_else(Timestamp::now)).try_into().ok()
    });
    wait.map(|wait| wait.min(LONGEST_RETRY_AFTER))
}
