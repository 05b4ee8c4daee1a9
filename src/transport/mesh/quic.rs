//! How QUIC is set up for many small packets on many quiet links.
//!
//! A stock endpoint answers a lone packet with an acknowledgement within 25 ms, which nearly doubles
//! the cost of sparse traffic. These declare a long `max_ack_delay` instead, as RFC 9000 allows, and
//! a link holds its acknowledgements until it has something of its own to send.

use std::{
    any::Any,
    sync::Arc,
    time::{Duration, Instant},
};

use quinn_proto::{
    ClientConfig, ConnectError, Connection, ConnectionId, Endpoint, EndpointConfig,
    RandomConnectionIdGenerator, RttEstimator, ServerConfig, Side, TransportConfig, VarInt,
    coding::Codec,
    congestion::{Controller, ControllerFactory},
    crypto::{self, Keys, Session, UnsupportedVersion},
    transport_parameters::TransportParameters,
};

use super::{MeshConfig, tls};

pub(super) const MAX_ACK_DELAY: Duration = Duration::from_millis(1500);
const MAX_ACK_DELAY_PARAMETER: u32 = 0x0b;
/// Enough to tell a few hundred links apart, and in every packet.
const CONNECTION_ID_BYTES: usize = 2;
const STREAM_WINDOW_BYTES: u32 = 512 << 10;
/// quinn paces any window that fits 32 bits, in bursts of ten packets. An open link does not wake
/// for quinn's timers, so the rest of a long message would wait for the next ping.
const UNPACED_WINDOW_BYTES: u64 = 1 << 32;

pub(super) fn endpoint(config: &MeshConfig) -> (Endpoint, ClientConfig) {
    let mut transport = TransportConfig::default();
    transport
        .max_concurrent_bidi_streams(0_u8.into())
        .max_concurrent_uni_streams(3_u8.into())
        .stream_receive_window(STREAM_WINDOW_BYTES.into())
        .datagram_receive_buffer_size(Some(16 << 10))
        .datagram_send_buffer_size(8 << 10)
        .max_idle_timeout(None)
        .initial_rtt(Duration::from_millis(150))
        .mtu_discovery_config(None)
        .enable_segmentation_offload(false)
        // On a quiet link, three later packets are three seconds. A false alarm costs a few bytes.
        .packet_threshold(1)
        .congestion_controller_factory(Arc::new(FixedWindow::default()));
    let transport = Arc::new(transport);

    let (client, server) = tls::configs(&config.identity);
    let mut client = ClientConfig::new(Arc::new(Patient(Arc::new(client))));
    client.transport_config(transport.clone());
    let mut server = ServerConfig::with_crypto(Arc::new(Patient(Arc::new(server))));
    server.transport_config(transport).migration(false);

    let mut endpoint = EndpointConfig::default();
    // The fixed bit is what tells a QUIC packet from an envelope.
    endpoint.grease_quic_bit(false);
    endpoint.cid_generator(|| Box::new(RandomConnectionIdGenerator::new(CONNECTION_ID_BYTES)));
    let seed = config.seed.map(|seed| std::array::from_fn(|index| seed.to_le_bytes()[index % 8]));
    (Endpoint::new(Arc::new(endpoint), Some(Arc::new(server)), false, seed), client)
}

/// Declares [`MAX_ACK_DELAY`] in the handshake. quinn has no setting for it.
struct Patient<T>(Arc<T>);

fn declare_patience(parameters: &TransportParameters, reader: Side) -> TransportParameters {
    let (mut bytes, mut value) = (Vec::new(), Vec::new());
    parameters.write(&mut bytes);
    VarInt::from_u32(MAX_ACK_DELAY.as_millis() as u32).encode(&mut value);
    VarInt::from_u32(MAX_ACK_DELAY_PARAMETER).encode(&mut bytes);
    VarInt::from_u32(value.len() as u32).encode(&mut bytes);
    bytes.extend(value);
    TransportParameters::read(reader, &mut &bytes[..]).expect("quinn leaves the default unwritten")
}

impl<T: crypto::ClientConfig> crypto::ClientConfig for Patient<T> {
    fn start_session(
        self: Arc<Self>,
        version: u32,
        server_name: &str,
        parameters: &TransportParameters,
    ) -> Result<Box<dyn Session>, ConnectError> {
        let parameters = declare_patience(parameters, Side::Server);
        self.0.clone().start_session(version, server_name, &parameters)
    }
}

impl<T: crypto::ServerConfig> crypto::ServerConfig for Patient<T> {
    fn initial_keys(&self, version: u32, id: &ConnectionId) -> Result<Keys, UnsupportedVersion> {
        self.0.initial_keys(version, id)
    }

    fn retry_tag(&self, version: u32, id: &ConnectionId, packet: &[u8]) -> [u8; 16] {
        self.0.retry_tag(version, id, packet)
    }

    fn start_session(
        self: Arc<Self>,
        version: u32,
        parameters: &TransportParameters,
    ) -> Box<dyn Session> {
        self.0.clone().start_session(version, &declare_patience(parameters, Side::Client))
    }
}

/// Leaves congestion and pacing to the limiter, which sees all links at once.
#[derive(Debug, Clone, Default)]
struct FixedWindow {
    newest_acknowledged: Option<Instant>,
}

/// When the newest packet that the other end has acknowledged was sent.
pub(super) fn newest_acknowledged(connection: &Connection) -> Option<Instant> {
    let window = connection.congestion_state().clone_box().into_any();
    window.downcast_ref::<FixedWindow>()?.newest_acknowledged
}

impl Controller for FixedWindow {
    fn on_ack(&mut self, _: Instant, sent: Instant, _: u64, _: bool, _: &RttEstimator) {
        self.newest_acknowledged = self.newest_acknowledged.max(Some(sent));
    }

    fn on_congestion_event(&mut self, _: Instant, _: Instant, _: bool, _: u64) {}

    fn on_mtu_update(&mut self, _: u16) {}

    fn window(&self) -> u64 {
        UNPACED_WINDOW_BYTES
    }

    fn initial_window(&self) -> u64 {
        self.window()
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(self.clone())
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}

impl ControllerFactory for FixedWindow {
    fn build(self: Arc<Self>, _: Instant, _: u16) -> Box<dyn Controller> {
        self.clone_box()
    }
}
