//! A cache on a web server: GET and PUT of `/ac/HASH` and `/cas/HASH`. It can only ever save work,
//! so each of its failures is a warning.

use std::{
    collections::BTreeSet,
    fmt,
    io::Read,
    net::IpAddr,
    str::FromStr,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use base64::{Engine, engine::general_purpose::STANDARD};
use content::baked::Digest;
use ureq::{
    Agent, Body, RequestBuilder,
    config::RedirectAuthHeaders,
    http::{Response, Uri, header::AUTHORIZATION},
    tls::TlsConfig,
};

use super::crew::lock;
use crate::percent::percent_decoded;

const CONNECT: Duration = Duration::from_secs(3);
const SILENCE: Duration = Duration::from_secs(10);
/// Of one request, so that a reply which trickles for ever still ends.
const WHOLE: Duration = Duration::from_secs(300);
/// Of a reply whose body is not wanted.
const MOST_IGNORED_BYTES: u64 = 16 << 10;

/// Of a cache that speaks Bazel's HTTP protocol. Parse it from text, which may hold a user and
/// password.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RemoteUrl(Uri);

impl FromStr for RemoteUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_plain = |uri: &Uri| {
            matches!(uri.scheme_str(), Some("http" | "https"))
                && uri.host().is_some_and(|host| !host.is_empty())
                && uri.query().is_none()
        };
        let uri = text.trim().parse().ok().filter(is_plain);
        uri.map(Self).ok_or("write it as http://HOST:PORT/PATH or https://HOST/PATH")
    }
}

/// Without its password.
impl fmt::Display for RemoteUrl {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let authority = self.0.authority().map_or("", |it| it.as_str());
        let host = authority.rsplit('@').next().unwrap_or_default();
        write!(out, "{}://{host}{}", self.0.scheme_str().unwrap_or_default(), self.0.path())
    }
}

impl RemoteUrl {
    /// The header for its user and password. `ureq` would send their escapes as they are written.
    fn authorisation(&self) -> Option<String> {
        let (login, _) = self.0.authority()?.as_str().rsplit_once('@')?;
        let (user, password) = login.split_once(':').unwrap_or((login, ""));
        let login = [user, password].map(percent_decoded).join(":");
        Some(format!("Basic {}", STANDARD.encode(login)))
    }

    /// A proxy cannot reach these.
    fn is_nearby(&self) -> bool {
        let host = self.0.host().unwrap_or_default().trim_matches(['[', ']']);
        match host.parse() {
            Ok(IpAddr::V4(ip)) => ip.is_loopback() || ip.is_private() || ip.is_link_local(),
            Ok(IpAddr::V6(ip)) => ip.is_loopback() || ip.is_unique_local(),
            Err(_) => host.eq_ignore_ascii_case("localhost"),
        }
    }
}

pub(super) struct Remote {
    url: RemoteUrl,
    agent: Agent,
    /// After one failure of each sort the bake stops asking, or it would wait out every request.
    is_down: AtomicBool,
    is_read_only: AtomicBool,
    warnings: Mutex<BTreeSet<String>>,
}

impl Remote {
    pub(super) fn new(url: RemoteUrl) -> Self {
        // As for QUIC: the other provider needs a C toolchain with CMake.
        #[allow(deprecated)]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let config = Agent::config_builder()
            .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(provider).build())
            .proxy(ureq::Proxy::try_from_env().filter(|_| !url.is_nearby()))
            .http_status_as_error(false)
            .redirect_auth_headers(RedirectAuthHeaders::SameHost)
            .timeout_global(Some(WHOLE))
            .timeout_resolve(Some(CONNECT))
            .timeout_connect(Some(CONNECT))
            .timeout_per_read(Some(SILENCE))
            .timeout_per_write(Some(SILENCE))
            .build();
        let (is_down, is_read_only, warnings) = Default::default();
        Self { url, agent: config.new_agent(), is_down, is_read_only, warnings }
    }

    fn address(&self, store: &str, digest: Digest) -> String {
        format!("{}/{store}/{digest}", self.url.to_string().trim_end_matches('/'))
    }

    fn signed<B>(&self, request: RequestBuilder<B>) -> RequestBuilder<B> {
        match self.url.authorisation() {
            Some(value) => request.header(AUTHORIZATION, value),
            None => request,
        }
    }

    /// At most one byte more than `most_bytes`. The caller checks what it gets.
    pub(super) fn get(&self, store: &str, digest: Digest, most_bytes: u64) -> Option<Vec<u8>> {
        if self.is_down.load(Ordering::Relaxed) {
            return None;
        }
        let request = self.signed(self.agent.get(self.address(store, digest)));
        match request.call().and_then(|reply| body_of(reply, most_bytes)) {
            Ok(bytes) => return Some(bytes),
            Err(ureq::Error::StatusCode(404)) => {}
            Err(error) => self.give_up(&self.is_down, "is not used", &error),
        }
        None
    }

    /// Only where it could be put right.
    pub(super) fn lacks(&self, store: &str, digest: Digest) -> bool {
        if !self.takes_uploads() {
            return false;
        }
        match self.signed(self.agent.head(self.address(store, digest))).call() {
            Ok(reply) => reply.status() == 404,
            Err(error) => {
                self.give_up(&self.is_down, "is not used", &error);
                false
            }
        }
    }

    pub(super) fn takes_uploads(&self) -> bool {
        !self.is_down.load(Ordering::Relaxed) && !self.is_read_only.load(Ordering::Relaxed)
    }

    pub(super) fn put(&self, store: &str, digest: Digest, bytes: &[u8]) -> bool {
        let send = || {
            // A redirect would be followed with a GET, whose success would pass for the upload's.
            let request = self.agent.put(self.address(store, digest));
            let request = self.signed(request.config().max_redirects(0).build());
            let sent = request.send(bytes).and_then(|reply| body_of(reply, MOST_IGNORED_BYTES));
            sent.inspect_err(|error| self.give_up(&self.is_read_only, "is only read", error))
                .is_ok()
        };
        self.takes_uploads() && send()
    }

    fn give_up(&self, flag: &AtomicBool, outcome: &str, error: &ureq::Error) {
        if !flag.swap(true, Ordering::Relaxed) {
            self.warn(&match error {
                ureq::Error::StatusCode(413) => {
                    format!("{outcome}: it refuses large files; raise its client_max_body_size")
                }
                ureq::Error::StatusCode(status) => format!("{outcome}: it answered {status}"),
                ureq::Error::Io(error) => format!("{outcome}: {error}"),
                error => format!("{outcome}: {error}"),
            });
        }
    }

    pub(super) fn warn(&self, what: &str) {
        lock(&self.warnings).insert(format!("the remote cache {} {what}", self.url));
    }

    /// Ends a bake. The next one tries the server again.
    pub(super) fn take_warnings(&self) -> BTreeSet<String> {
        self.is_down.store(false, Ordering::Relaxed);
        self.is_read_only.store(false, Ordering::Relaxed);
        std::mem::take(&mut lock(&self.warnings))
    }
}

/// Any status but a success is an error. Its body is read too, or each miss would cost a new
/// connection.
fn body_of(reply: Response<Body>, most_bytes: u64) -> Result<Vec<u8>, ureq::Error> {
    let (status, mut bytes) = (reply.status(), Vec::new());
    let body = reply.into_body().into_reader();
    if !status.is_success() {
        let _ = body.take(MOST_IGNORED_BYTES).read_to_end(&mut bytes);
        return Err(ureq::Error::StatusCode(status.as_u16()));
    }
    body.take(most_bytes + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
