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

use content::baked::Digest;
use ureq::{Agent, http::Uri, tls::TlsConfig};

use super::crew::lock;

const CONNECT: Duration = Duration::from_secs(3);
const SILENCE: Duration = Duration::from_secs(10);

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
            .timeout_resolve(Some(CONNECT))
            .timeout_connect(Some(CONNECT))
            .timeout_per_read(Some(SILENCE))
            .timeout_per_write(Some(SILENCE))
            .build();
        let (is_down, is_read_only, warnings) = Default::default();
        Self { url, agent: config.new_agent(), is_down, is_read_only, warnings }
    }

    fn address(&self, store: &str, digest: Digest) -> String {
        format!("{}/{store}/{digest}", self.url.0.to_string().trim_end_matches('/'))
    }

    /// At most one byte more than `most_bytes`. The caller checks what it gets.
    pub(super) fn get(&self, store: &str, digest: Digest, most_bytes: u64) -> Option<Vec<u8>> {
        if self.is_down.load(Ordering::Relaxed) {
            return None;
        }
        let fetched = self.agent.get(self.address(store, digest)).call().and_then(|reply| {
            let mut bytes = Vec::new();
            reply.into_body().into_reader().take(most_bytes + 1).read_to_end(&mut bytes)?;
            Ok(bytes)
        });
        match fetched {
            Ok(bytes) => return Some(bytes),
            Err(ureq::Error::StatusCode(404)) => {}
            Err(error) => self.give_up(&self.is_down, "is not used", &error),
        }
        None
    }

    /// Only where it could be put right.
    pub(super) fn lacks(&self, store: &str, digest: Digest) -> bool {
        let ask = || self.agent.head(self.address(store, digest)).call();
        self.takes_uploads() && matches!(ask(), Err(ureq::Error::StatusCode(404)))
    }

    pub(super) fn takes_uploads(&self) -> bool {
        !self.is_down.load(Ordering::Relaxed) && !self.is_read_only.load(Ordering::Relaxed)
    }

    pub(super) fn put(&self, store: &str, digest: Digest, bytes: &[u8]) -> bool {
        let send = || {
            let sent = self.agent.put(self.address(store, digest)).send(bytes);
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
