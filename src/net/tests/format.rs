//! A change here is a change of protocol: raise `net::PROTOCOL` with it. This is real traffic;
//! `wire/tests` pins one of each kind of message.

use net::{Command, Input, PROTOCOL};
use sim::Tick;

use crate::pipes::Pipes;

fn hex(input: &Input) -> String {
    let (Input::Datagram { bytes, .. } | Input::Message { bytes, .. }) = input else {
        return String::new();
    };
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn the_bytes_are_pinned_to_the_protocol_s_number() {
    let mut pipes = Pipes::new(2);
    let knock = hex(pipes.sent(1, 0).next().unwrap());
    // During the countdown a tank stands where the map's text puts it.
    let update =
        hex(pipes.sent(1, 0).filter(|it| matches!(it, Input::Datagram { .. })).nth(20).unwrap());
    pipes.nodes[0].command(pipes.now, Command::Say("hi".into()));
    pipes.record.clear();
    pipes.run(0.05);
    let log = hex(pipes.sent(0, 1).find(|it| matches!(it, Input::Message { .. })).unwrap());
    assert_eq!(
        (PROTOCOL, [knock, update, log].each_ref().map(String::as_str)),
        (
            1,
            [
                "080650656572203100000101000101007f00000101",
                "01c100faff37fcff534b27fffff77ffffefdf7a700fdff1bfeff553efafdfffbbf7ffffefb9380feff19ffff26e92ffffffddfbf7ffffd01",
                "0209056f13050180005a1a"
            ]
        )
    );
}

#[test]
fn a_parcel_is_pinned() {
    let mut pipes = Pipes::new(2);
    pipes.nodes.iter_mut().for_each(|node| node.want_parcels(Tick(0)));
    pipes.nodes[0].post_parcel(vec![7, 8], true);
    pipes.record.clear();
    pipes.run(1.0);
    let sent =
        Vec::from_iter(pipes.sent(0, 1).filter(|it| matches!(it, Input::Message { .. })).map(hex));
    assert!(sent.iter().any(|it| it == "110a070000fb2c0101020708"), "{sent:?}");
}
