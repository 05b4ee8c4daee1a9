//! Twelve peers on thin uplinks, joined by queues on virtual time. It prints who is in whose focus set.

use std::{collections::VecDeque, net::SocketAddr, time::Duration};

use content::{Skill, Source};
use net::{
    Applicant, Choice, Feed, Gone, Input, LinkId, Node, Output, PACKET_OVERHEAD_BYTES, PackedStage,
    Role, Setup, Stages, Uplink,
};

const PEERS: usize = 12;
const UPLINK_BYTES_S: f32 = 8000.0;
const DELAY: Duration = Duration::from_millis(25);
const TICK: Duration = Duration::from_micros(16_667);

/// Nothing is bound: a peer's port is its number, and so is every other's link to it.
fn address(peer: usize) -> SocketAddr {
    ([127, 0, 0, 1], peer as u16).into()
}

fn start(peer: usize, stages: Stages) -> Node {
    let applicant = Applicant {
        name: format!("Peer {peer}"),
        role: Role::Player,
        choice: Choice::default(),
        autopilot: Some(Skill::Hard),
        fingerprint: [peer as u8; 16],
        instance: peer as u64,
        addresses: vec![address(peer)],
    };
    if peer > 0 {
        return Node::join(Duration::ZERO, applicant, vec![address(0)], stages);
    }
    let map = Source::new("map", include_str!("../../../assets/maps/quarry.ron"));
    let tanks = Source::new("tanks", include_str!("../../../assets/tanks.ron"));
    let setup = Setup { bots: Some(0), wait_for: Some(PEERS as u32), ..Setup::default() };
    Node::host(Duration::ZERO, applicant, setup, PackedStage::new(&map, &tanks), stages).unwrap()
}

fn play(seconds: u32) -> Vec<Node> {
    let stages = Stages::default();
    let mut nodes = Vec::from_iter((0..PEERS).map(|peer| start(peer, stages.clone())));
    let idle = Uplink { rate_bytes_s: UPLINK_BYTES_S, credit_bytes: 0.0, sent_bytes: 0 };
    let mut uplinks = [idle; PEERS];
    // What is on its way: when it is due, and to whom.
    let mut wire = VecDeque::<(Duration, usize, Input)>::new();
    for now in (0..seconds * 60).map(|tick| TICK * tick) {
        while let Some((_, to, input)) = wire.pop_front_if(|(due, ..)| *due <= now) {
            nodes[to].handle(now, input);
        }
        for (me, (node, uplink)) in nodes.iter_mut().zip(&mut uplinks).enumerate() {
            for link in (0..PEERS as u32).map(LinkId) {
                let round_trip = Some(2 * DELAY);
                node.handle(
                    now,
                    Input::Health { link, heard_at: now, round_trip, is_relayed: false },
                );
            }
            uplink.credit_bytes = (uplink.credit_bytes + UPLINK_BYTES_S / 60.0).min(1500.0);
            node.advance(now, &Default::default(), None, *uplink);
            while let Some(output) = node.poll() {
                if let Output::Datagram { bytes, .. } | Output::Message { bytes, .. } = &output {
                    uplink.credit_bytes -= (bytes.len() + PACKET_OVERHEAD_BYTES) as f32;
                    uplink.sent_bytes += (bytes.len() + PACKET_OVERHEAD_BYTES) as u64;
                }
                let link = LinkId(me as u32);
                let mut send =
                    |to: LinkId, input| wire.push_back((now + DELAY, to.0 as usize, input));
                match output {
                    Output::Call { purpose, addresses, .. } => {
                        let to = LinkId(addresses[0].port().into());
                        node.handle(now, Input::Calling { purpose, link: to });
                        for (end, link) in [(to, link), (link, to)] {
                            let (fingerprint, address) = ([link.0 as u8; 16], None);
                            send(end, Input::Opened { link, fingerprint, address });
                        }
                    }
                    Output::Datagram { link: to, bytes } => {
                        send(to, Input::Datagram { link, bytes })
                    }
                    Output::Message { link: to, bytes, .. } => {
                        send(to, Input::Message { link, bytes })
                    }
                    Output::Close { link: to, farewell } => {
                        send(to, Input::Closed { link, why: Gone::Farewell(farewell) });
                    }
                    Output::Name { .. } => {}
                }
            }
        }
    }
    nodes
}

/// How each peer hears of this one's tank. Nobody watches a wreck, so its uplink is free to relay.
fn row(owner: &Node, nodes: &[Node]) -> String {
    let game = owner.game().expect("the match has begun");
    let tank = game.player().expect("every peer has a seat");
    let letter = |listener: &Node| match game.feeds(tank).find(|it| it.0 == listener.id()) {
        Some((_, Feed::Focus)) => " F",
        Some((_, Feed::Relayed { .. })) => " r",
        Some((_, Feed::Guidance)) => " .",
        None => "  ",
    };
    let fate = if game.world().living(tank).is_some() { "" } else { "  (a wreck)" };
    nodes.iter().map(letter).chain([fate]).collect()
}

fn main() {
    let nodes = play(40);
    println!("After 40 s at {} kbit/s each. A column is a listener.", UPLINK_BYTES_S / 125.0);
    println!(
        "F: in the focus set, 20 updates a second   r: relayed, 10 or 20   .: guidance, 1 or 2"
    );
    for (peer, node) in nodes.iter().enumerate() {
        println!("owner {peer:2} {}", row(node, &nodes));
    }
}

#[test]
fn every_owner_tells_all_the_others_and_focuses_on_a_few() {
    let nodes = play(40);
    let rows = Vec::from_iter(nodes.iter().map(|node| row(node, &nodes)));
    for row in &rows {
        assert_eq!(row[..2 * PEERS].split_whitespace().count(), PEERS - 1, "{row}");
        assert!(row.matches('F').count() < PEERS / 2, "{row}");
    }
    assert!(rows.concat().matches('F').count() >= PEERS, "{rows:#?}");
}
