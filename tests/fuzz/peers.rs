//! What other machines send.

#[path = "../../src/net/tests/pipes.rs"]
#[expect(dead_code, reason = "it is the bench of `net`'s tests, which need more of it")]
mod pipes;

use std::{net::Ipv4Addr, sync::LazyLock, time::Duration};

use content::codec;
use net::{Command, Input, LinkId};
use session::Listing;
use transport::{Identity, Mesh, MeshConfig, Packet, Password, Reply};

use self::pipes::Pipes;
use crate::Target;

/// The decoders alone, which is quick.
pub(crate) const MESSAGES: Target = Target {
    name: "messages",
    is_text: false,
    seeds: || TRAFFIC.iter().step_by(7).map(|(_, bytes)| bytes.clone()).collect(),
    try_out: |bytes| [false, true].map(|it| input(it, 0, bytes).is_readable()).contains(&true),
};

/// A run of messages, delivered in a battle of three peers.
pub(crate) const MATCHES: Target = Target {
    name: "matches",
    is_text: false,
    seeds: || TRAFFIC.chunks(24).step_by(9).map(script).collect(),
    try_out: play,
};

/// What anyone on the LAN may send to a game's ports, with no handshake.
pub(crate) const DISCOVERY: Target = Target {
    name: "discovery",
    is_text: false,
    seeds: || {
        let advert = (net::PROTOCOL, 7_u64, "Ada", "Quarry", "tdm", 2_u32, 64_u32, false, true, "");
        vec![
            [&b"hulldown!\xc2\xba"[..], &codec::encode(&advert)].concat(),
            vec![1; 13],
            vec![3; 40],
        ]
    },
    try_out: hear,
};

/// Comes before each message of a script, and is followed by its route.
const MARK: &[u8] = b"\xfe\xed\xfa";
const ROUTES: [(usize, usize); 3] = [(0, 1), (1, 0), (1, 2)];

/// Each with its route: an index into [`ROUTES`], doubled, and one more for a datagram.
static TRAFFIC: LazyLock<Vec<(u8, Vec<u8>)>> = LazyLock::new(|| {
    let mut pipes = Pipes::new(3);
    pipes.nodes[1].command(pipes.now, Command::Say("hello".into()));
    pipes.run(25.0);
    let of = |(from, to, input): &(usize, usize, Input)| {
        let route = 2 * ROUTES.iter().position(|&it| it == (*from, *to))? as u8;
        match input {
            Input::Message { bytes, .. } => Some((route, bytes.clone())),
            Input::Datagram { bytes, .. } => Some((route + 1, bytes.clone())),
            _ => None,
        }
    };
    pipes.record.iter().filter_map(of).collect()
});

fn script(traffic: &[(u8, Vec<u8>)]) -> Vec<u8> {
    traffic.iter().flat_map(|(route, bytes)| [MARK, &[*route], bytes].concat()).collect()
}

fn input(is_a_datagram: bool, from: usize, bytes: &[u8]) -> Input {
    let (link, bytes) = (LinkId(from as u32), bytes.into());
    if is_a_datagram { Input::Datagram { link, bytes } } else { Input::Message { link, bytes } }
}

fn play(script: &[u8]) -> bool {
    let marks = (0..script.len()).filter(|&at| script[at..].starts_with(MARK));
    let marks = Vec::from_iter(marks.chain([script.len()]));
    let delivery = |ends: &[usize]| {
        let (&route, bytes) = script.get(ends[0] + MARK.len()..ends[1])?.split_first()?;
        let (from, to) = ROUTES[usize::from(route / 2) % ROUTES.len()];
        Some((from, to, input(route % 2 == 1, from, bytes)))
    };
    // One that is garbled would only close its link.
    let deliveries = marks.windows(2).filter_map(delivery).filter(|it| it.2.is_readable());
    let deliveries = Vec::from_iter(deliveries.take(64));
    if deliveries.is_empty() {
        return false;
    }
    let mut pipes = Pipes::new(3);
    for (from, to, input) in deliveries {
        pipes.deliver(from, to, input);
        pipes.run(0.02);
    }
    pipes.run(0.3);
    pipes.assert_all_is_finite();
    true
}

fn hear(bytes: &[u8]) -> bool {
    static IDENTITY: LazyLock<Identity> = LazyLock::new(|| Identity::from_secret([1; 32]));
    let packet = Packet { address: (Ipv4Addr::LOCALHOST, 1).into(), bytes: bytes.into() };
    let mut mesh = Mesh::new(MeshConfig {
        identity: IDENTITY.clone(),
        password: Password::default(),
        protocol: net::PROTOCOL,
        uplink_kbit: None,
        seed: Some(1),
    });
    mesh.handle_packet(Duration::ZERO, &packet);
    mesh.advance(Duration::from_secs(1));
    while mesh.poll_packet().is_some() {}
    let Some(listing) = Reply::read(packet).as_ref().and_then(Listing::read) else { return false };
    assert!(![listing.name, listing.map, listing.mode].concat().contains(char::is_control));
    true
}
