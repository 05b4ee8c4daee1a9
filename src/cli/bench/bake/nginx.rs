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
    process: Owned,
}

/// Workers would outlive a master that is killed.
impl Drop for Nginx {
    fn drop(&mut self) {
        // The shell's own `kill`, since not every system has the program.
        let asked =
            Command::new("sh").arg("-c").arg(format!("kill {}", self.process.0.id())).status();
        if asked.is_ok_and(|it| it.success()) {
            drop(self.process.0.wait());
        }
    }
}

impl Nginx {
    /// Empty, on loopback.
    pub(super) fn start(folder: &Path) -> Result<Self, Failed> {
        Self::serving(Path::new("store"), Ipv4Addr::LOCALHOST.into(), folder)
    }

    /// It keeps its own files in `folder`.
    pub(crate) fn serving(root: &Path, ip: IpAddr, folder: &Path) -> Result<Self, Failed> {
        // One process, which keeps this user.
        Self::launch(root, ip, folder, ("master_process off;", ""))
    }

    /// As Debian sets it up, with a worker for each core and no copying of files, and never closing a
    /// connection.
    pub(crate) fn at_full_speed(root: &Path, folder: &Path) -> Result<Self, Failed> {
        // It is heeded only when this is root, whose files another user's workers could not read.
        let main = "worker_processes auto; user root; error_log stderr error;";
        let http = "sendfile on; tcp_nopush on; keepalive_requests 1000000000;";
        Self::launch(root, Ipv4Addr::LOCALHOST.into(), folder, (main, http))
    }

    fn launch(
        root: &Path,
        ip: IpAddr,
        folder: &Path,
        (main, http): (&str, &str),
    ) -> Result<Self, Failed> {
        let address = TcpListener::bind((ip, 0))?.local_addr()?;
        fs::create_dir_all(folder)?;
        let configuration = CONFIGURATION
            .replace("listen 8080", &format!("listen {address}"))
            .replace("http {", &format!("http {{ {http}"))
            .replace("root store", &format!("root {root:?}"));
        fs::write(folder.join("nginx.conf"), configuration)?;
        let start = |program: &str| {
            let mut command = Command::new(program);
            command.arg("-p").arg(folder).args(["-c", "nginx.conf", "-e", "stderr"]);
            command.args(["-g", &format!("daemon off; {main}")]).spawn()
        };
        let started = start("nginx").or_else(|_| start("/usr/sbin/nginx"));
        let mut process = Owned(started.map_err(|_| "nginx is not installed")?);
        while TcpStream::connect(address).is_err() {
            if process.0.try_wait()?.is_some() {
                return Err("nginx would not start".into());
            }
            thread::sleep(Duration::from_millis(10));
        }
        Ok(Self { address, process })
    }
}
