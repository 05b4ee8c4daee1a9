//! Stock nginx, and a server that answers as a test tells it to.

use std::{
    collections::HashMap,
    fs,
    io::{self, BufRead, BufReader, Write},
    net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream},
    path::PathBuf,
    process::{Child, Command},
    sync::{Arc, Mutex},
    thread,
};

use content::baked::Digest;
use stream::Url;
use tempfile::TempDir;

use super::{fill, until};

pub(super) fn url_of(address: SocketAddr) -> Url {
    format!("http://{address}").parse().unwrap()
}

fn listen() -> (TcpListener, SocketAddr) {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let address = listener.local_addr().unwrap();
    (listener, address)
}

pub(super) struct Nginx {
    pub(super) url: Url,
    pub(super) address: SocketAddr,
    process: Child,
    folder: TempDir,
}

impl Nginx {
    pub(super) fn serving(parts: &[Vec<u8>]) -> Self {
        Self::with(parts, ";")
    }

    /// `directives` go on from `listen ADDRESS`.
    pub(super) fn with(parts: &[Vec<u8>], directives: &str) -> Self {
        let (folder, address) = (tempfile::tempdir().unwrap(), listen().1);
        fill(&folder.path().join("store/parts"), parts);
        let log = "log_format brief '$uri $status $body_bytes_sent $server_protocol';";
        let configuration = include_str!("../../../../docs/nginx.conf")
            .replace("access_log off;", &format!("{log} access_log requests brief;"))
            .replace("listen 8080;", &format!("listen {address}{directives}"));
        fs::write(folder.path().join("nginx.conf"), configuration).unwrap();
        let start = |program: &str| {
            let options =
                ["-c", "nginx.conf", "-e", "errors.log", "-g", "daemon off; master_process off;"];
            Command::new(program).arg("-p").arg(folder.path()).args(options).spawn()
        };
        let process = start("nginx").or_else(|_| start("/usr/sbin/nginx"));
        let mut process = process.expect("nginx starts; `./x test` installs it");
        until(|| {
            assert_eq!(process.try_wait().unwrap(), None);
            TcpStream::connect(address).is_ok()
        });
        Self { url: url_of(address), address, process, folder }
    }

    pub(super) fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join("store").join(name)
    }

    /// Lines of path, status, bytes and protocol.
    pub(super) fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("requests")).unwrap()
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// A request for a part that the server has.
pub(super) struct Ask<'a> {
    pub(super) part: &'a [u8],
    pub(super) path: &'a str,
    /// How many requests for parts came before it.
    pub(super) number: usize,
    range: Option<(usize, usize)>,
    socket: &'a TcpStream,
}

impl Ask<'_> {
    pub(super) fn send(&mut self, head: &str, body: &[u8]) {
        let head = format!("HTTP/1.1 {head}\nConnection: close\n\n").replace('\n', "\r\n");
        let _ = self.socket.write_all(&[head.as_bytes(), body].concat());
    }

    pub(super) fn send_whole(&mut self, head: &str, body: &[u8]) {
        self.send(&format!("{head}\nContent-Length: {}", body.len()), body);
    }

    pub(super) fn serve(&mut self) {
        self.serve_at_most(usize::MAX);
    }

    /// With the headers of a full answer.
    pub(super) fn serve_at_most(&mut self, most_bytes: usize) {
        let total = self.part.len();
        let (first, last) = self.range.unwrap_or((0, total - 1));
        let status = match self.range {
            Some(_) => format!("206 Partial Content\nContent-Range: bytes {first}-{last}/{total}"),
            None => "200 OK".into(),
        };
        let body = &self.part[first..=last];
        let head = format!("{status}\nContent-Length: {}", body.len());
        self.send(&head, &body[..body.len().min(most_bytes)]);
    }

    /// Until the client hangs up.
    pub(super) fn stall(&mut self) {
        let _ = io::copy(&mut self.socket, &mut io::sink());
    }
}

/// It keeps no connection alive, and answers 404 for anything but its parts.
pub(super) struct Scripted {
    pub(super) url: Url,
    log: Arc<Mutex<Log>>,
}

#[derive(Default)]
struct Log {
    requests: usize,
    /// Of each request for a part: which part, and from which byte.
    asked: Vec<(usize, usize)>,
}

impl Scripted {
    pub(super) fn serving(parts: &[Vec<u8>]) -> Self {
        Self::with(parts, |ask| ask.serve())
    }

    pub(super) fn with(
        parts: &[Vec<u8>],
        script: impl Fn(&mut Ask) + Send + Sync + 'static,
    ) -> Self {
        let ((listener, address), log) = (listen(), Arc::<Mutex<Log>>::default());
        let path = |part: &[u8]| format!("/parts/{}", Digest::of(part));
        let parts: HashMap<_, _> =
            parts.iter().enumerate().map(|(index, it)| (path(it), (index, it.clone()))).collect();
        let own_log = log.clone();
        let answer = Arc::new(move |socket: TcpStream| {
            let Some((path, range)) = read_request(&socket) else { return };
            let mut log = own_log.lock().unwrap();
            let (number, socket) = (log.asked.len(), &socket);
            let mut ask = Ask { part: &[], path: &path, number, range, socket };
            log.requests += 1;
            let Some((index, part)) = parts.get(&path) else {
                return ask.send_whole("404 Not Found", b"");
            };
            log.asked.push((*index, range.map_or(0, |(first, _)| first)));
            drop(log);
            script(&mut Ask { part, ..ask });
        });
        thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                let answer = answer.clone();
                thread::spawn(move || answer(socket));
            }
        });
        Self { url: url_of(address), log }
    }

    pub(super) fn requests(&self) -> usize {
        self.log.lock().unwrap().requests
    }

    /// Of each request for a part: which part, and from which byte.
    pub(super) fn asked(&self) -> Vec<(usize, usize)> {
        self.log.lock().unwrap().asked.clone()
    }
}

fn read_request(socket: &TcpStream) -> Option<(String, Option<(usize, usize)>)> {
    let lines = BufReader::new(socket).lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let range = head.iter().find_map(|line| {
        let (first, last) = line.strip_prefix("range: bytes=")?.split_once('-')?;
        first.parse().ok().zip(last.parse().ok())
    });
    Some((head.first()?.split(' ').nth(1)?.into(), range))
}

/// A port that is held, so that no other test takes it, but refuses every connection.
pub(super) fn dead_server() -> (Url, tokio::net::TcpSocket) {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind((Ipv4Addr::LOCALHOST, 0).into()).unwrap();
    (url_of(socket.local_addr().unwrap()), socket)
}
