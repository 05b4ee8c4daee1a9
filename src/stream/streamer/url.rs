//! The address of a server of parts.

use std::{
    fmt,
    net::{IpAddr, SocketAddr},
    str::FromStr,
};

/// Where a folder of `parts` is served, with or without its last slash.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Url(reqwest::Url);

/// Why some text is not a [`Url`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}; write it as http://HOST:PORT/PATH or https://HOST/PATH")]
pub struct UrlError(String);

impl FromStr for Url {
    type Err = UrlError;

    fn from_str(text: &str) -> Result<Self, UrlError> {
        let refuse = |cause: &str| Err(UrlError(format!("the address {cause}")));
        let scheme = text.trim().split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
        if !matches!(scheme.as_deref(), Some("http" | "https")) {
            return refuse("does not start with http:// or https://");
        }
        let mut url = match reqwest::Url::parse(text.trim()) {
            Ok(url) => url,
            Err(error) => return refuse(&format!("cannot be read ({error})")),
        };
        if url.query().is_some() || url.fragment().is_some() {
            return refuse("has a `?` or `#`, so it is not that of a folder");
        }
        url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
        Ok(Self(url))
    }
}

/// Without its password or last slash.
impl fmt::Display for Url {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let origin = self.0.origin().ascii_serialization();
        write!(out, "{origin}{}", self.0.path().trim_end_matches('/'))
    }
}

impl fmt::Debug for Url {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl Url {
    /// Whether it has a name or a password, which are left out when it is shown.
    pub fn has_secret(&self) -> bool {
        self.0.password().is_some() || !self.0.username().is_empty()
    }

    /// `None` if its host is a name, which would have to be looked up.
    pub fn socket_address(&self) -> Option<SocketAddr> {
        Some(SocketAddr::new(self.host().parse().ok()?, self.0.port_or_known_default()?))
    }

    fn host(&self) -> &str {
        self.0.host_str().unwrap_or_default().trim_matches(['[', ']'])
    }

    /// On this machine or its LAN, where a proxy cannot reach it.
    pub fn is_nearby(&self) -> bool {
        let host = self.host();
        match host.parse().map(|address: IpAddr| address.to_canonical()) {
            Ok(IpAddr::V4(ip)) => {
                // 100.64.0.0/10 is where virtual LANs put their members.
                let is_shared = matches!(ip.octets(), [100, 64..128, ..]);
                let is_this_machine = ip.is_loopback() || ip.is_unspecified();
                is_this_machine || ip.is_private() || ip.is_link_local() || is_shared
            }
            Ok(IpAddr::V6(ip)) => {
                let is_this_machine = ip.is_loopback() || ip.is_unspecified();
                is_this_machine || ip.is_unique_local() || ip.is_unicast_link_local()
            }
            Err(_) => {
                let (host, local) = (host.trim_end_matches('.'), [".localhost", ".local", ".lan"]);
                !host.contains('.') || local.iter().any(|ending| host.ends_with(ending))
            }
        }
    }

    pub(super) fn of_file(&self, name: &str) -> reqwest::Url {
        let mut url = self.0.clone();
        url.set_path(&format!("{}{name}", self.0.path()));
        url
    }
}
