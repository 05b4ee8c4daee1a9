//! The same trials with real TCP in the kernel's own queue: each end is a process in a network
//! namespace, and a third namespace routes between them through `tbf`. None has a route out.

use std::{
    env,
    io::{self, BufRead, BufReader},
    net::{IpAddr, Ipv4Addr},
    path::{Path, PathBuf},
    process::{self, Command, Stdio},
};

use app::Library;
use clap::Args;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Failed, FarEnd, LINK, Measured, Ports, Trial, near};
use crate::{bench::bake::process::Owned, output::Output};

const NEEDS: &str = "measuring in the kernel needs Linux, root, and iproute2's `ip` and `tc`";
const ROUTER: &str = "router";
/// Each end's name, and the number of its subnet.
const FAR: (&str, u8) = ("far", 1);
const NEAR: (&str, u8) = ("near", 2);
/// Two packets. `tbf` lets this much through at once, where a wire would let one.
const BURST_BYTES: u32 = 3100;
const EXIT_ON_INTERRUPT: i32 = 130;

/// One end of a trial, which [`Network`] runs as a process.
#[derive(Debug, Args)]
pub(crate) struct EndFlags {
    job: String,
}

#[derive(Debug, Serialize, Deserialize)]
struct Job {
    trial: Trial,
    content: PathBuf,
    /// Given to the near end.
    far: Option<Ports>,
}

impl EndFlags {
    /// Prints one line of JSON. The far end then serves until its input is closed.
    pub(crate) fn run(self, library: &Library) -> Result<(), Failed> {
        let Job { trial, content, far } = serde_json::from_str(&self.job)?;
        let output = Output { json: true };
        if let Some(ports) = far {
            output.print_line(&near::run(library, trial, address(NEAR), ports, &content)?, "")?;
        } else {
            let far = FarEnd::start(library, trial, address(FAR), &content)?;
            output.print_line(&far.ports, "")?;
            io::copy(&mut io::stdin(), &mut io::sink())?;
        }
        Ok(())
    }
}

/// The namespaces are removed when it is dropped, or the process is interrupted.
pub(super) struct Network(());

impl Network {
    pub(super) fn make() -> Result<Self, Failed> {
        let network = Self(());
        ctrlc::set_handler(|| {
            remove_namespaces();
            process::exit(EXIT_ON_INTERRUPT);
        })?;
        let router = namespace(ROUTER);
        carry_out(&format!("ip netns add {router}"))?;
        carry_out(&format!("ip netns exec {router} sysctl -q net.ipv4.ip_forward=1"))?;
        for end @ (name, subnet) in [FAR, NEAR] {
            let (own, ip, gateway) = (namespace(name), address(end), format!("10.77.{subnet}.1"));
            let (kbit, buffer_ms) = (LINK.kbit, LINK.buffer.as_millis());
            let script = format!(
                "ip netns add {own}
                 ip link add name eth0 netns {own} type veth peer name to-{name} netns {router}
                 ip -n {router} addr add {gateway}/24 dev to-{name}
                 ip -n {router} link set dev to-{name} up
                 tc -n {router} qdisc add dev to-{name} root tbf rate {kbit}kbit \
                    burst {BURST_BYTES} latency {buffer_ms}ms
                 ip -n {own} addr add {ip}/24 broadcast + dev eth0
                 ip -n {own} link set dev lo up
                 ip -n {own} link set dev eth0 gso_max_segs 1 up
                 ip -n {own} route add default via {gateway} congctl cubic"
            );
            script.lines().try_for_each(carry_out)?;
        }
        Ok(network)
    }

    pub(super) fn run(&self, trial: Trial, content: &Path) -> Result<Measured, Failed> {
        let job = |far| Job { trial, content: content.into(), far };
        let (mut far, ports) = start(FAR.0, &job(None))?;
        let near = start(NEAR.0, &job(Some(ports)));
        // Waiting closes its input. Were it killed, its nginx would be left running.
        far.0.wait()?;
        let (mut near, measured) = near?;
        near.0.wait()?;
        Ok(measured)
    }
}

impl Drop for Network {
    fn drop(&mut self) {
        remove_namespaces();
    }
}

/// Gives the process, and the line that it printed.
fn start<T: DeserializeOwned>(end: &str, job: &Job) -> Result<(Owned, T), Failed> {
    let mut command = Command::new(find("ip"));
    command.args(["netns", "exec", &namespace(end)]).arg(env::current_exe()?);
    command.args(["bench", "stream-end", &serde_json::to_string(job)?]);
    let mut process = Owned(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?);
    let mut line = String::new();
    process.0.stdout.as_mut().map(|out| BufReader::new(out).read_line(&mut line)).transpose()?;
    let said = serde_json::from_str(&line);
    Ok((process, said.map_err(|_| format!("the {end} end failed, for the reason above"))?))
}

fn carry_out(line: &str) -> Result<(), Failed> {
    let mut words = line.split_whitespace();
    let program = words.next().unwrap_or_default();
    let outcome = Command::new(find(program)).args(words).output();
    let outcome =
        outcome.map_err(|error| format!("{NEEDS}; `{program}` would not run: {error}"))?;
    if !outcome.status.success() {
        let complaint = String::from_utf8_lossy(&outcome.stderr);
        return Err(format!("{NEEDS}; `{}` said: {}", line.trim(), complaint.trim()).into());
    }
    Ok(())
}

/// `/usr/sbin` is often not on the path.
fn find(program: &str) -> PathBuf {
    let path = Path::new("/usr/sbin").join(program);
    if path.exists() { path } else { program.into() }
}

fn remove_namespaces() {
    for name in [FAR.0, NEAR.0, ROUTER] {
        // It may never have been made.
        let _ = carry_out(&format!("ip netns delete {}", namespace(name)));
    }
}

fn namespace(name: &str) -> String {
    format!("hulldown-{}-{name}", process::id())
}

fn address((_, subnet): (&str, u8)) -> IpAddr {
    Ipv4Addr::new(10, 77, subnet, 2).into()
}
