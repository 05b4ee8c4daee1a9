//! The shared cache, on stock nginx with the manual's configuration.

use std::{
    fs,
    net::{Ipv4Addr, TcpListener, TcpStream},
    path::PathBuf,
    process::{Child, Command},
    thread,
};

use bake::engine::{RemoteUrl, Report};
use content::baked::Digest;
use tempfile::TempDir;

use crate::notes::*;

struct Nginx {
    url: String,
    process: Child,
    folder: TempDir,
}

impl Nginx {
    /// `directive` replaces the one that allows uploads.
    fn start(directive: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap().local_addr().unwrap();
        let manual = include_str!("../../../docs/nginx.conf");
        let configuration = manual.replace("listen 8080", &format!("listen {address}"));
        fs::write(folder.path().join("nginx.conf"), configuration.replace(WRITABLE, directive))
            .unwrap();
        let start = |program: &str| {
            let options =
                ["-c", "nginx.conf", "-e", "errors.log", "-g", "daemon off; master_process off;"];
            Command::new(program).arg("-p").arg(folder.path()).args(options).spawn()
        };
        let process = start("nginx").or_else(|_| start("/usr/sbin/nginx"));
        let mut process = process.expect("nginx starts; `./x test` installs it");
        while TcpStream::connect(address).is_err() {
            assert_eq!(process.try_wait().unwrap(), None);
            thread::yield_now();
        }
        Self { url: format!("http://{address}/team"), process, folder }
    }

    fn store(&self, name: &str) -> PathBuf {
        self.folder.path().join("store/team").join(name)
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

const WRITABLE: &str = "dav_methods PUT;";

fn bake(shop: &Workshop, url: &str) -> Report {
    shop.bake_with(|it| it.remote = Some(url.parse().unwrap()))
}

#[test]
fn an_empty_cache_and_a_warm_server_rebuild_nothing() {
    let (nginx, first, second) =
        (Nginx::start(WRITABLE), Workshop::with(THREE), Workshop::with(THREE));
    // What was baked before there was a server is shared too.
    first.bake();
    assert!(bake(&first, &nginx.url).assets.iter().all(|asset| !asset.is_news()));
    let report = bake(&second, &format!("{}/", nginx.url));
    assert_eq!((built(&report), report.warnings.len()), (vec![], 0));
    assert_eq!(reason(&report, "b"), "`b.txt` is new; taken from the remote cache");
    assert_eq!(files_under(&second.path("out")), files_under(&first.path("out")));
    let blobs = files_under(&nginx.store("cas"));
    assert!(
        blobs.iter().all(|(name, bytes)| name.to_str() == Some(&Digest::of(bytes).to_string()))
    );
}

#[test]
fn a_damaged_server_gives_no_wrong_output_and_is_mended() {
    for store in ["cas", "ac"] {
        let nginx = Nginx::start(WRITABLE);
        bake(&Workshop::with(THREE), &nginx.url);
        for name in files_under(&nginx.store(store)).into_keys() {
            fs::write(nginx.store(store).join(name), "<html>Please log in</html>").unwrap();
        }
        let shop = Workshop::with(THREE);
        assert_eq!(built(&bake(&shop, &nginx.url)), ["a", "b", "c"]);
        shop.assert_as_clean();
        assert_eq!(built(&bake(&Workshop::with(THREE), &nginx.url)), NONE);
    }
}

#[test]
fn a_server_that_is_down_failing_or_read_only_is_one_warning() {
    let gone = Nginx::start(WRITABLE).url.replace("//", "//me:secret@");
    let (failing, read_only) = (Nginx::start("return 500;"), Nginx::start(""));
    let moved = Nginx::start("if ($request_method = PUT) { return 301 /; }");
    for (url, cause) in [
        (&gone, "is not used: "),
        (&failing.url, "is not used: it answered 500"),
        (&read_only.url, "is only read: it answered 405"),
        (&moved.url, "is only read: it answered 301"),
    ] {
        let shop = Workshop::with(THREE);
        let warnings = bake(&shop, url).warnings;
        assert!(
            matches!(&warnings[..], [it] if it.contains(cause) && !it.contains("secret")),
            "{warnings:?}"
        );
        shop.assert_as_clean();
    }
    assert!(
        ["cache.local", "ftp://cache", "http://", "http://cache/?x"]
            .iter()
            .all(|it| it.parse::<RemoteUrl>().is_err())
    );
}

#[test]
fn a_password_is_sent_without_its_escapes() {
    // This is `me:p@ss/`.
    let guard = r#"if ($http_authorization != "Basic bWU6cEBzcy8=") { return 401; }"#;
    let nginx = Nginx::start(&format!("{WRITABLE} {guard}"));
    let url = nginx.url.replace("//", "//me:p%40ss%2F@");
    assert_eq!(bake(&Workshop::with(THREE), &url).warnings, NONE);
    assert_eq!(built(&bake(&Workshop::with(THREE), &url)), NONE);
    assert!(bake(&Workshop::with(THREE), &nginx.url).warnings[0].contains("it answered 401"));
}

#[test]
fn a_relaxed_result_never_reaches_the_server() {
    let (nginx, hurried) = (Nginx::start(WRITABLE), Workshop::with(&[("a", "one")]));
    bake(&hurried, &nginx.url);
    hurried.note("a", "one;two");
    let report =
        hurried.bake_with(|it| (it.remote, it.relaxed) = (nginx.url.parse().ok(), vec!["count"]));
    assert_eq!(report.assets[0].relaxed, ["count"]);

    let careful = Workshop::with(&[("a", "one;two")]);
    assert_eq!(bake(&careful, &nginx.url).assets[0].tasks, ["count"]);
    assert_eq!(careful.part("a", "count"), b"2");
}

#[test]
fn a_warm_client_refills_a_server_that_has_lost_its_blobs() {
    let (nginx, warm) = (Nginx::start(WRITABLE), Workshop::with(THREE));
    bake(&warm, &nginx.url);
    fs::remove_dir_all(nginx.store("cas")).unwrap();
    bake(&warm, &nginx.url);
    assert_eq!(built(&bake(&Workshop::with(THREE), &nginx.url)), NONE);
}
