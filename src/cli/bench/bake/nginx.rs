//! Stock nginx as a shared cache or a CDN.

use std::{
    fs,
    net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener, TcpStream},
    path::Path,
    process::Command,
    thread,
    time::Duration,
};

use super::{Failed, process::Owned};

/// The one that the manual gives, which the tests use too.
const CONFIGURATION: &str = include_str!("../../../../docs/nginx.conf");

pub(crate) struct Nginx {
    pub address: SocketAddr,
    _process: Owned,
}

impl Nginx {
    /// Empty, on loopback.
    pub(super) fn start(folder: &Path) -> Result<Self, Failed> {
        Self::serving(Path::new("store"), Ipv4Addr::LOCALHOST.into(), folder)
    }

    /// It keeps its own files in `folder`.
    pub(crate) fn serving(root: &Path, ip: IpAddr, folder: &Path) -> Result<Self, Failed> {
        let address = TcpListener::bind((ip, 0))?.local_addr()?;
        fs::create_dir_all(folder)?;
        let configuration = CONFIGURATION
            .replace("listen 8080", &format!("listen {address}"))
            .replace("root store", &format!("root {root:?}"));
        fs::write(folder.join("nginx.conf"), configuration)?;
        let start = |program: &str| {
            let mut command = Command::new(program);
            command.arg("-p").arg(folder).args(["-c", "nginx.conf", "-e", "stderr"]);
            // One process, which keeps this user and ends when it is killed.
            command.args(["-g", "daemon off; master_process off;"]).spawn()
        };
        let started = start("nginx").or_else(|_| start("/usr/sbin/nginx"));
        let mut process = Owned(started.map_err(|_| "nginx is not installed")?);
        while TcpStream::connect(address).is_err() {
            if process.0.try_wait()?.is_some() {
                return Err("nginx would not start".into());
            }
            thread::sleep(Duration::from_millis(10));
        }
        Ok(Self { address, _process: process })
    }
}
