//! The shaped link, with real sockets at both ends.

use std::{
    io::{Read, Write},
    net::{Shutdown, SocketAddr, TcpListener, TcpStream, UdpSocket},
    thread,
    time::Duration,
};

use stream::{LinkShape, Pacer, ShapedLink};

const SHAPE: LinkShape =
    LinkShape { kbit: 20_000, delay: Duration::from_millis(5), buffer: Duration::from_millis(100) };

/// Serves one connection.
fn server(serve: impl FnOnce(TcpStream) + Send + 'static) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || serve(listener.accept().unwrap().0));
    address
}

#[test]
fn bytes_and_their_end_cross_it_both_ways() {
    let reverser = server(|mut stream| {
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes).unwrap();
        bytes.reverse();
        stream.write_all(&bytes).unwrap();
    });
    let link = ShapedLink::start(reverser, LinkShape { kbit: 1, ..SHAPE }).unwrap();
    link.set_kbit(20_000);
    let sent: Vec<u8> = (0..400_000_u32).map(|index| (index % 251) as u8).collect();
    let (mut client, mut got) = (TcpStream::connect(link.address()).unwrap(), Vec::new());
    client.write_all(&sent).unwrap();
    client.shutdown(Shutdown::Write).unwrap();
    client.read_to_end(&mut got).unwrap();
    assert!(got.iter().rev().eq(&sent));
}

#[test]
fn datagrams_are_answered_to_their_own_sender() {
    let link = ShapedLink::start(server(drop), SHAPE).unwrap();
    let [far, first, second] = [(); 3].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
    let near = link.carry_datagrams(far.local_addr().unwrap()).unwrap();
    for (client, word) in [(first, b"one"), (second, b"two")] {
        client.send_to(word, near).unwrap();
        let mut heard = [0; 3];
        let (_, from) = far.recv_from(&mut heard).unwrap();
        far.send_to(&heard, from).unwrap();
        assert_eq!((client.recv_from(&mut heard).unwrap(), &heard), ((3, near), word));
    }
}

#[test]
fn a_greedy_download_fills_the_buffer_that_pings_wait_in() {
    let flood = server(|mut stream| while stream.write_all(&[0; 1 << 16]).is_ok() {});
    let (link, pacer) = (ShapedLink::start(flood, SHAPE).unwrap(), Pacer::default());
    let ping_ms = || pacer.report().idle.ping_ms;
    link.echo_to(Some(pacer.clone()));
    while ping_ms().is_none() {
        thread::yield_now();
    }
    assert_eq!(ping_ms().map(f32::round), Some(10.0));

    let mut client = TcpStream::connect(link.address()).unwrap();
    while ping_ms() < Some(70.0) {
        client.read_exact(&mut [0; 10_000]).unwrap();
    }
    assert!(ping_ms() < Some(115.0));
}
