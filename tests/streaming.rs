//! `serve` and `cache`, and the window's textures as they come over HTTP.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread,
};

use serde_json::Value;
use tempfile::TempDir;

use crate::{Owned, Said};

/// Grit of two colours, which only the large mips can show.
const GRIT: &str = r##"(side: 1024, tile_m: 24, layers: [
    (pattern: Noise(size_m: 0.06, octaves: 1, grit: 1), paint: ["#000000", "#ffffff"], roughness: 1),
])"##;
const MAP: &str = r#"(name: "Flat", size_m: 200, tanks: 2, mirrored: true,
    look: (ground: (low: "materials/grit", high: "materials/grit", patches: "materials/grit")),
    blue: (flag: (0, 40), spawns: [(0, 70)]), points: [(-50, 0), (0, 0), (50, 0)])"#;

/// A small game's whole content, and a player who has only its `base`.
pub(crate) struct Release(TempDir);

impl Release {
    pub(crate) fn new() -> Self {
        let release = Self(tempfile::tempdir().unwrap());
        let unseen = GRIT.replace("tile_m: 24", "tile_m: 25");
        let files = [
            ("materials/grit.ron", GRIT),
            ("materials/unseen.ron", &unseen),
            ("maps/flat.ron", MAP),
            ("tanks.ron", include_str!("../assets/tanks.ron")),
        ];
        for (file, text) in files {
            let path = release.path("assets").join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        release.run("bake --assets assets --out whole").json();
        release.run("bake --assets assets --out shipped --base-only").json();
        drop(fs::remove_dir_all(release.path("shipped/cdn")));
        drop(fs::remove_dir_all(release.path("shipped/base/records")));
        release
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hulldown-headless"));
        command.current_dir(self.0.path()).env("HULLDOWN_DATA_DIR", self.path("data"));
        command.env_remove("HULLDOWN_ASSETS").env_remove("HULLDOWN_CDN");
        command.args(words.split(' ')).arg("--json");
        command
    }

    fn run(&self, words: &str) -> Said {
        Said::by(&mut self.command(words))
    }

    fn serve(&self) -> (Owned, String) {
        let mut command = self.command("serve --content whole --bind 127.0.0.1 --port 0");
        command.env("HULLDOWN_DATA_DIR", self.path("server"));
        let mut server = Owned(command.stdout(Stdio::piped()).spawn().unwrap());
        let mut line = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        (server, serde_json::from_str::<Value>(&line).unwrap()["url"].as_str().unwrap().into())
    }
}

fn files(folder: &Path) -> Vec<(PathBuf, u64)> {
    let entries = fs::read_dir(folder).unwrap().flatten();
    entries.map(|entry| (entry.path(), entry.metadata().unwrap().len())).collect()
}

#[test]
fn the_cache_is_primed_once_checked_mended_and_cleared() {
    let release = Release::new();
    let (_server, url) = release.serve();
    let prime =
        |more: &str| release.run(&format!("cache prime --content shipped --cdn {more}")).json();
    let parts = files(&release.path("whole/cdn/parts"));
    let all_bytes: u64 = parts.iter().map(|(_, bytes)| bytes).sum();

    let of_the_map = prime(&format!("{url} --map Flat"))["downloaded_bytes"].as_u64().unwrap();
    assert!((1..all_bytes).contains(&of_the_map));
    let rest = prime(url.trim_end_matches('/'));
    assert_eq!(
        (&rest["downloaded_bytes"], &rest["failed"]),
        (&(all_bytes - of_the_map).into(), &0.into())
    );
    assert_eq!(prime(&url)["downloaded_bytes"], 0);
    // Looking evicts nothing, whatever the limit.
    for look in ["status", "verify"] {
        let parts = release.run("cache status").json()["parts"].take();
        assert_eq!(release.run(&format!("cache {look} --cache-limit 1")).json()["parts"], parts);
    }
    let status = release.run("cache status --cache-limit 300").json();
    assert_eq!(
        (&status["parts"], &status["limit_bytes"]),
        (&parts.len().into(), &300_000_000.into())
    );

    let (slice, bytes) =
        files(&release.path("data/cache/parts")).into_iter().max_by_key(|it| it.1).unwrap();
    let mut rotten = fs::read(&slice).unwrap();
    rotten[bytes as usize / 2] ^= 1;
    fs::write(slice, rotten).unwrap();
    assert_eq!(release.run("cache verify").json()["damaged"], 1);
    assert!((1..all_bytes).contains(&prime(&url)["downloaded_bytes"].as_u64().unwrap()));
    assert_eq!(release.run("cache verify").json()["damaged"], 0);

    release.run("cache clear").json();
    assert_eq!(release.run("cache status").json()["parts"], 0);
}

#[test]
fn priming_fails_with_its_cause_and_caches_nothing() {
    let release = Release::new();
    let portal = TcpListener::bind("127.0.0.1:0").unwrap();
    let login = format!("--cdn http://{}", portal.local_addr().unwrap());
    let down =
        format!("--cdn http://{}", TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    thread::spawn(move || {
        for mut client in portal.incoming().flatten() {
            drop(client.read(&mut [0; 4096]));
            let reply = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close\r\n\r\n<html>Log in";
            drop(client.write_all(reply.as_bytes()));
        }
    });
    let cases = [(login.as_str(), "page"), (&down, "127.0.0.1"), ("--cache-limit 50", "--cdn")];
    thread::scope(|scope| {
        for (content, (flags, cause)) in
            ["shipped", "whole"].into_iter().flat_map(|it| cases.map(|case| (it, case)))
        {
            let release = &release;
            scope.spawn(move || {
                let said = release.run(&format!("cache prime --content {content} {flags}"));
                // With no CDN, content that has its own parts needs nothing.
                let fails = content == "shipped" || flags.contains("--cdn");
                assert_eq!(said.code, Some(fails.into()), "{content} {flags}: {}", said.err);
                assert_eq!(said.err.contains(cause), fails, "{content} {flags}: {}", said.err);
                let result: Value = serde_json::from_str(&said.out).unwrap();
                assert_eq!(result["failed"] != 0, fails);
            });
        }
    });
    assert_eq!(release.run("cache status").json()["parts"], 0);
    release.run("cache prime --content whole --map moon").assert_refused(1, &["`moon`", "flat"]);
    release.run("cache prime --cdn ftp://example").assert_refused(2, &["--cdn"]);
}

#[cfg(all(feature = "game", target_os = "linux"))]
#[test]
fn the_ground_sharpens_from_a_cdn_with_bc_formats_and_then_offline_without_them() {
    use crate::screen::{Screen, game_command};

    let (release, screen) = (Release::new(), Screen::new());
    let (server, url) = release.serve();
    fs::write(release.path("data/settings.toml"), "graphics = 'low'\ndownloads = false").unwrap();
    let play = |has_no_bc: &str| {
        let mut command = game_command(&release.path("data"));
        command.current_dir(release.0.path()).env("HULLDOWN_NO_BC", has_no_bc);
        screen.show(
            command.args("play --map flat --bots 0 --content shipped --cdn".split(' ')).arg(&url),
        )
    };
    let mut game = play("");
    game.wait_for(|line| line.has("phase=battle"));
    let blurred = screen.grain();
    drop(game);

    fs::write(release.path("data/settings.toml"), "graphics = 'low'").unwrap();
    let mut server = Some(server);
    for has_no_bc in ["", "1"] {
        let mut game = play(has_no_bc);
        let sharp = game.wait_for(|line| line.has("is_sharp=true"));
        assert_eq!(sharp.number("downloaded_bytes") > 0.0, server.is_some());
        game.wait_for(|line| line.has("phase=battle"));
        screen.wait_for_picture(|_| screen.grain() > blurred * 4.0);
        server.take();
    }
}
