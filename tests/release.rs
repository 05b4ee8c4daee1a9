//! A release, from packing to a guest who gets it at the hub.

use std::{
    env::consts::EXE_SUFFIX,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    process::Command,
};

use crate::{Said, dedicated::agent, lan::Peer, streaming::Release};

/// Gives the one folder in it.
fn unpack(archive: &Path, into: &Path) -> PathBuf {
    fs::create_dir(into).unwrap();
    let mut tar = Command::new("tar");
    let said =
        Said::by(tar.arg("xzf").arg("-").stdin(File::open(archive).unwrap()).current_dir(into));
    assert_eq!((said.code, said.err.as_str()), (Some(0), ""));
    let [folder] = &Vec::from_iter(fs::read_dir(into).unwrap().flatten())[..] else { panic!() };
    folder.path()
}

fn files_under(folder: &Path) -> usize {
    let count = |path: PathBuf| if path.is_dir() { files_under(&path) } else { 1 };
    fs::read_dir(folder).unwrap().map(|entry| count(entry.unwrap().path())).sum()
}

#[test]
fn a_guest_gets_the_game_from_a_packaged_host_and_its_textures_after_it() {
    let (release, binary) = (Release::new(), format!("hulldown-headless{EXE_SUFFIX}"));
    let command = |home: &Path, who: &str, words: &str| {
        let mut command = Command::new(home.join(&binary));
        command
            .env_clear()
            .envs(std::env::vars().filter(|(name, _)| !name.starts_with("HULLDOWN")));
        command.current_dir(release.path("")).args(words.split(' ')).args(["--data-dir", who]);
        command
    };
    // By itself, since the game's binary beside it would take long to pack.
    let built = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    fs::hard_link(env!("CARGO_BIN_EXE_hulldown-headless"), built.path().join(&binary)).unwrap();
    Said::by(&mut command(built.path(), "packer", "package --out dist"))
        .assert_refused(1, &["--content"]);
    let locked = "package --content whole --out dist --cdn http://ada:sesame@127.0.0.1:1";
    Said::by(&mut command(built.path(), "packer", locked)).assert_refused(1, &["password"]);
    let packed =
        Said::by(&mut command(built.path(), "packer", "package --content whole --out dist --json"))
            .json();
    let hosts =
        unpack(&release.path(packed["archive"].as_str().unwrap()), &release.path("the host's"));
    assert!(hosts.join("licences/Inter-OFL.txt").is_file() && !hosts.join("content/cdn").exists());
    fs::rename(release.path("whole/cdn"), hosts.join("content/cdn")).unwrap();
    fs::write(hosts.join("private.txt"), "").unwrap();

    let net = "--bind 127.0.0.1 --port 0 --password sesame";
    let mut host = Peer::run(command(
        &hosts,
        "host",
        &format!("host --dedicated --map flat --duration 1 {net}"),
    ));
    let reply = agent().get(format!("{}game.tar.gz?key=sesame", host.links()[0])).call().unwrap();
    let download = release.path("download");
    io::copy(&mut reply.into_body().into_reader(), &mut File::create(&download).unwrap()).unwrap();
    let guests = unpack(&download, &release.path("the guest's"));
    assert!(!guests.join("private.txt").exists() && !guests.join("content/cdn").exists());
    let files = files_under(&guests);

    let primed = Said::by(&mut command(&guests, "guest", "cache prime --json")).json();
    assert_eq!(primed["parts"], files_under(&hosts.join("content/cdn/parts")));
    let guest = Peer::run(command(&guests, "guest", &format!("join {} {net}", host.address)));
    assert_eq!([guest, host].map(|it| it.finish().json()["map"].take()), ["Flat"; 2]);
    assert_eq!(files_under(&guests), files);
}
