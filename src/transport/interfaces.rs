//! This machine's places on its networks.

use std::{
    net::{IpAddr, Ipv6Addr, SocketAddr, SocketAddrV6},
    time::Duration,
};

use if_addrs::{IfAddr, Interface};

const ALL_NODES_ON_THE_LINK: Ipv6Addr = Ipv6Addr::new(0xff02, 0, 0, 0, 0, 0, 0, 1);
/// Listing the interfaces is slow, above all on Windows, and a beacon answers on its match's thread.
const NETWORKS_HOLD_FOR: Duration = Duration::from_secs(5);

/// Those that `bind` leaves in use: all of them if it names none.
fn interfaces(bind: Option<IpAddr>) -> impl Iterator<Item = Interface> {
    let all = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
    all.filter(move |each| match bind {
        None => true,
        Some(bind) if bind.is_unspecified() => bind.is_ipv6() || each.ip().is_ipv4(),
        Some(bind) => each.ip() == bind,
    })
}

/// Where other machines may reach this one, IPv4 first. Loopback, if it is on no network.
pub fn own_ips(bind: Option<IpAddr>) -> Vec<IpAddr> {
    if let Some(bind) = bind.filter(|bind| !bind.is_unspecified()) {
        return vec![bind];
    }
    // A link-local IPv6 address means nothing without the reader's own interface number.
    let is_portable = |ip: &IpAddr| !matches!(ip, IpAddr::V6(ip) if ip.is_unicast_link_local());
    let mut ips = Vec::from_iter(interfaces(bind).map(|each| each.ip()).filter(is_portable));
    if !ips.iter().all(IpAddr::is_loopback) {
        ips.retain(|ip| !ip.is_loopback());
    }
    ips.sort_by_key(IpAddr::is_ipv6);
    ips
}

/// Where to send a packet, whatever its port, for every neighbour to get it. Each interface has its
/// own broadcast address; 255.255.255.255 would leave by only one of them.
pub(crate) fn neighbourhoods(bind: Option<IpAddr>) -> Vec<SocketAddr> {
    if let Some(bind) = bind.filter(IpAddr::is_loopback) {
        return vec![(bind, 0).into()];
    }
    let mut all = Vec::from_iter(interfaces(bind).filter_map(|each| match each.addr {
        _ if each.is_loopback() => Some((each.ip(), 0).into()),
        IfAddr::V4(v4) => Some((v4.ip | !v4.netmask, 0).into()),
        IfAddr::V6(_) => Some(SocketAddrV6::new(ALL_NODES_ON_THE_LINK, 0, 0, each.index?).into()),
    }));
    all.sort();
    all.dedup();
    all
}

/// The networks of the interfaces in use.
#[derive(Debug)]
pub(crate) struct Networks {
    bind: Option<IpAddr>,
    known: Vec<IfAddr>,
    reads_at: Duration,
}

impl Networks {
    pub(crate) fn new(bind: Option<IpAddr>) -> Self {
        Self { bind, known: Vec::new(), reads_at: Duration::ZERO }
    }

    pub(crate) fn include(&mut self, ip: IpAddr, now: Duration) -> bool {
        if self.bind.is_some_and(|bind| bind.is_loopback()) {
            return ip.is_loopback();
        }
        if now >= self.reads_at {
            self.known = interfaces(self.bind).map(|each| each.addr).collect();
            self.reads_at = now + NETWORKS_HOLD_FOR;
        }
        self.known.iter().any(|own| match (own, ip) {
            (IfAddr::V4(own), IpAddr::V4(ip)) => own.ip & own.netmask == ip & own.netmask,
            (IfAddr::V6(own), IpAddr::V6(ip)) => {
                ip.is_unicast_link_local() || own.ip & own.netmask == ip & own.netmask
            }
            _ => false,
        })
    }
}
