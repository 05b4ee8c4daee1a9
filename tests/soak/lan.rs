//! Machines on one switch, each a network namespace. None has a route out.

use std::{
    net::Ipv4Addr,
    process::{self, Command},
};

const SWITCH: &str = "switch";

/// The namespaces go when it is dropped.
pub(crate) struct Lan {
    machines: usize,
}

fn namespace(name: impl std::fmt::Display) -> String {
    format!("hulldown-soak-{}-{name}", process::id())
}

fn carry_out(script: &str) {
    let status = Command::new("sh").args(["-ec", script]).status().unwrap();
    assert!(status.success(), "the soak needs root, iproute2 and nftables; this failed: {script}");
}

pub(crate) fn address(machine: usize) -> Ipv4Addr {
    Ipv4Addr::new(10, 77, 0, machine as u8 + 1)
}

/// It becomes `program`, so its process id is the program's.
pub(crate) fn command_on(machine: usize, program: &str) -> Command {
    let mut command = Command::new("ip");
    command.args(["netns", "exec", &namespace(machine), program]);
    command
}

impl Lan {
    pub(crate) fn new(machines: usize) -> Self {
        let (lan, switch) = (Self { machines }, namespace(SWITCH));
        carry_out(&format!(
            "ip netns add {switch}
             ip -n {switch} link add whole up type bridge
             ip -n {switch} link add apart up type bridge"
        ));
        for machine in 0..machines {
            let (own, ip) = (namespace(machine), address(machine));
            carry_out(&format!(
                "ip netns add {own}
                 ip link add eth0 netns {own} type veth peer name port{machine} netns {switch}
                 ip -n {switch} link set port{machine} master whole up
                 ip -n {own} addr add {ip}/24 broadcast + dev eth0
                 ip -n {own} link set lo up
                 ip -n {own} link set eth0 up
                 ip netns exec {own} nft 'add table inet soak'
                 ip netns exec {own} nft 'add chain inet soak loss {{ type filter hook input priority 0; }}'"
            ));
        }
        lan
    }

    /// Those that are apart reach only each other.
    pub(crate) fn set_apart(&self, machine: usize, is_apart: bool) {
        let bridge = if is_apart { "apart" } else { "whole" };
        carry_out(&format!("ip -n {} link set port{machine} master {bridge}", namespace(SWITCH)));
    }

    /// Of what comes to it.
    pub(crate) fn set_loss(&self, machine: usize, percent: u32) {
        carry_out(&format!(
            "ip netns exec {} nft 'flush chain inet soak loss
             add rule inet soak loss numgen random mod 100 < {percent} drop'",
            namespace(machine)
        ));
    }
}

impl Drop for Lan {
    fn drop(&mut self) {
        for name in (0..self.machines).map(namespace).chain([namespace(SWITCH)]) {
            let _ = Command::new("ip").args(["netns", "delete", &name]).status();
        }
    }
}
