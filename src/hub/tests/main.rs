//! A real hub on loopback, asked by a real client.

mod access;
mod connections;
mod library;
mod pacing;
mod recordings;
mod reports;
mod serving;
mod uploads;

use std::{
    fs,
    io::{Read, Write},
    net::{Ipv4Addr, TcpStream},
    path::Path,
};

use content::baked::{Blob, Digest, Folder, Shelf};
use hub::{Hub, Keys, Limits, Options, Replays};
use reqwest::{Client, ClientBuilder, Method, RequestBuilder};
use tempfile::TempDir;

const TOKEN: &str = "0rganiser";
const PASS: &str = "5eat";

struct Site {
    hub: Hub,
    content: Folder,
    client: Client,
    replays: Replays,
    folder: TempDir,
}

impl Site {
    fn new() -> Self {
        Self::with(Limits::default(), |_| {})
    }

    fn with(limits: Limits, change: impl FnOnce(&mut Options)) -> Self {
        let folder = TempDir::new().unwrap();
        let mut options = options(&folder.path().join("content"));
        let replays = Replays::new(folder.path().join("hub"), None).within(limits);
        let page = vec![("index.html", b"the page".as_slice())];
        options.site = Some(hub::Site { page, replays: replays.clone(), game: None, kit: None });
        change(&mut options);
        let content = options.content[0].clone();
        let hub = Hub::start_within(options, limits).unwrap();
        Self { hub, content, client: client().build().unwrap(), replays, folder }
    }

    fn bake(&self, shelf: Shelf, bytes: &[u8]) -> Digest {
        let digest = Blob::of(bytes).digest;
        write(&self.content.part_file(shelf, digest), bytes);
        digest
    }

    fn ask(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, format!("http://{}/{path}", self.hub.address()))
    }

    fn part(&self, digest: Digest) -> RequestBuilder {
        self.ask(Method::GET, &format!("parts/{digest}"))
    }

    /// Sends text as it is, which a client would tidy.
    fn open(&self, text: &str) -> TcpStream {
        let mut stream = TcpStream::connect(self.hub.address()).unwrap();
        stream.write_all(text.as_bytes()).unwrap();
        stream
    }
}

fn options(content: &Path) -> Options {
    Options {
        bind: Some(Ipv4Addr::LOCALHOST.into()),
        content: vec![Folder(content.to_owned())],
        keys: Keys { organiser: Some(TOKEN.into()), seat: Some(PASS.into()), lock: None },
        ..Options::default()
    }
}

fn client() -> ClientBuilder {
    // As for QUIC: the other provider needs a C toolchain with CMake.
    #[allow(deprecated)]
    let _ = rustls::crypto::ring::default_provider().install_default();
    Client::builder().no_proxy()
}

/// The status and the body.
async fn answer(request: RequestBuilder) -> (u16, Vec<u8>) {
    let reply = request.send().await.unwrap();
    (reply.status().as_u16(), reply.bytes().await.unwrap().into())
}

async fn json(request: RequestBuilder) -> (u16, serde_json::Value) {
    let (status, body) = answer(request).await;
    (status, serde_json::from_slice(&body).unwrap_or_default())
}

/// What comes before the hub closes or resets the connection.
fn until_closed(mut stream: TcpStream) -> String {
    let mut bytes = Vec::new();
    let _ = stream.read_to_end(&mut bytes);
    String::from_utf8_lossy(&bytes).into()
}

fn write(path: &Path, bytes: &[u8]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

/// Bytes that differ by seed, and do not repeat at any size that the hub cuts them into.
fn noise(seed: u32, length: u32) -> Vec<u8> {
    (0..length).map(|index| ((index ^ seed << 20).wrapping_mul(0x9e37_79b1) >> 24) as u8).collect()
}
