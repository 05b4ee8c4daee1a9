//! Joins a node of the protocol to a QUIC mesh. Neither knows of the other.

use std::time::Duration;

use net::{Ending, Gone, Input, Node, Output, Purpose, Status, Uplink};
use transport::{Callee, Closure, Event, Limiter, Mesh, MeshConfig};

const HEALTH_EVERY: Duration = Duration::from_millis(100);

/// Why a peer is not, or is no longer, in a match.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error(
        "nothing answered there; check the address, that the match is still on, and that no firewall blocks UDP"
    )]
    Unreachable,
    #[error("the host stopped answering while you were joining; try again")]
    Interrupted,
    #[error("that is not the match's password")]
    WrongPassword,
    #[error("the match has a password; ask the host for it")]
    PasswordNeeded,
    #[error("the match has no password; join without one")]
    PasswordUnwanted,
    #[error("the match speaks protocol {theirs} and this game speaks {}; {} needs a newer version",
        net::PROTOCOL, if *.theirs > net::PROTOCOL { "this game" } else { "the host" })]
    OtherProtocol { theirs: u32 },
    #[error(transparent)]
    Ended(Ending),
}

pub(crate) fn uplink(limiter: &Limiter, now: Duration) -> Uplink {
    Uplink {
        rate_bytes_s: limiter.rate_bytes_s(),
        credit_bytes: limiter.credit_bytes(now),
        sent_bytes: limiter.sent_bytes(),
    }
}

pub(crate) struct Wiring {
    pub mesh: Mesh,
    /// Why the first link failed, which the node is not told.
    refusal: Option<Failure>,
    health_at: Duration,
}

impl Wiring {
    pub(crate) fn new(config: MeshConfig) -> Self {
        Self { mesh: Mesh::new(config), refusal: None, health_at: Duration::ZERO }
    }

    pub(crate) fn failure(&self, node: &Node) -> Option<Failure> {
        let Status::Ended(ending) = node.status() else { return None };
        Some(self.refusal.clone().unwrap_or_else(|| Failure::Ended(ending.clone())))
    }

    /// Passes events up and outputs down until neither has more, leaving packets in the mesh.
    pub(crate) fn exchange(&mut self, node: &mut Node, now: Duration) {
        self.pass_up(node, now);
        if now >= self.health_at {
            self.health_at = now + HEALTH_EVERY;
            for (link, transport::Health { heard_at, round_trip, is_relayed }) in self.mesh.health()
            {
                node.handle(
                    now,
                    Input::Health { link: net::LinkId(link.0), heard_at, round_trip, is_relayed },
                );
            }
        }
        loop {
            while let Some(output) = node.poll() {
                self.carry_out(output, node, now);
            }
            self.mesh.advance(now);
            if !self.pass_up(node, now) {
                return;
            }
        }
    }

    /// Says whether there was anything.
    fn pass_up(&mut self, node: &mut Node, now: Duration) -> bool {
        let mut had_any = false;
        while let Some(event) = self.mesh.poll_event() {
            had_any = true;
            let input = match event {
                Event::Opened { link, fingerprint, address } => {
                    Input::Opened { link: net::LinkId(link.0), fingerprint, address }
                }
                Event::Datagram { link, bytes } => {
                    Input::Datagram { link: net::LinkId(link.0), bytes }
                }
                Event::Message { link, bytes } => {
                    Input::Message { link: net::LinkId(link.0), bytes }
                }
                Event::Closed { link, closure } => {
                    if *node.status() == Status::Knocking {
                        self.refusal = refusal(&closure);
                    }
                    let why = match closure {
                        Closure::Farewell(words) => Gone::Farewell(words),
                        Closure::Oversized | Closure::Flooded => Gone::Misbehaved,
                        _ => Gone::Lost,
                    };
                    Input::Closed { link: net::LinkId(link.0), why }
                }
            };
            node.handle(now, input);
        }
        had_any
    }

    fn carry_out(&mut self, output: Output, node: &mut Node, now: Duration) {
        let own = |link: net::LinkId| transport::LinkId(link.0);
        match output {
            Output::Call { purpose, addresses, fingerprint, patience } => {
                let name = match purpose {
                    Purpose::Member(peer) => Some(peer.0),
                    Purpose::Door | Purpose::Absentee(_) => None,
                };
                let link = self.mesh.call(Callee { addresses, fingerprint, name, patience });
                node.handle(now, Input::Calling { purpose, link: net::LinkId(link.0) });
            }
            Output::Name { link, peer, addresses } => self.mesh.name(own(link), peer.0, &addresses),
            Output::Datagram { link, bytes } => self.mesh.send_datagram(own(link), bytes),
            Output::Message { link, lane, bytes } => {
                let lane = match lane {
                    net::Lane::Urgent => transport::Lane::Urgent,
                    net::Lane::Steady => transport::Lane::Steady,
                    net::Lane::Spare => transport::Lane::Spare,
                };
                self.mesh.send(own(link), lane, &bytes);
            }
            Output::Close { link, farewell } => self.mesh.close(own(link), farewell),
        }
    }
}

fn refusal(closure: &Closure) -> Option<Failure> {
    Some(match *closure {
        Closure::Unreachable => Failure::Unreachable,
        Closure::Lost | Closure::Impostor => Failure::Interrupted,
        Closure::WrongPassword => Failure::WrongPassword,
        Closure::PasswordNeeded => Failure::PasswordNeeded,
        Closure::PasswordUnwanted => Failure::PasswordUnwanted,
        Closure::OtherProtocol { theirs } => Failure::OtherProtocol { theirs },
        Closure::Oversized | Closure::Flooded => Failure::Ended(Ending::HostMisbehaved),
        Closure::Farewell(_) => return None,
    })
}
