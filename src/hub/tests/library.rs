//! The replays that a hub lists, takes and tells of.

use std::{fs, io::Read, time::Duration};

use hub::Limits;
use reqwest::Method;
use serde_json::{Value, json};
use sim::Mode;

use crate::{
    PASS, Site, TOKEN, answer, json, noise,
    recordings::{FFA, TDM, record},
    until_closed, write,
};

impl Site {
    async fn upload(&self, bytes: &[u8], name: &str, secret: &str) -> (u16, Value) {
        let name = String::from_iter(name.bytes().map(|byte| format!("%{byte:02X}")));
        let request = self.ask(Method::POST, &format!("api/replays?name={name}"));
        json(request.bearer_auth(secret).body(bytes.to_vec())).await
    }

    /// As the organiser. Gives its id.
    pub(crate) async fn add(&self, bytes: &[u8], name: &str) -> String {
        let (status, said) = self.upload(bytes, name, TOKEN).await;
        assert_eq!(status, 201, "{said}");
        said["id"].as_str().unwrap().into()
    }

    fn host(&self, bytes: &[u8], title: &str) {
        let recording = self.folder.path().join("recording");
        write(&recording, bytes);
        self.replays.add_hosted(&recording, title).unwrap();
    }

    async fn get(&self, path: &str) -> Value {
        json(self.ask(Method::GET, path)).await.1
    }

    async fn names(&self, query: &str) -> Vec<String> {
        let listed = self.get(&format!("api/replays?{query}")).await;
        let rows = listed["replays"].as_array().unwrap().iter();
        let mut names = Vec::from_iter(rows.map(|it| it["name"].as_str().unwrap().to_owned()));
        names.sort();
        names
    }
}

#[tokio::test]
async fn an_upload_is_found_downloaded_whole_and_deleted() {
    let site = Site::new();
    let id = site.add(&TDM.0, "Final ~1a2b3.hdreplay").await;
    site.add(&FFA.0, "Final").await;
    assert_eq!(site.upload(&TDM.0, "again", TOKEN).await.1["id"], id);
    assert_eq!(site.names("").await, ["Final", "Final (2)"]);
    assert_eq!(site.names("q=ADA+team+quarry").await, ["Final"]);
    assert_eq!(site.names("q=ada+free").await, [""; 0]);
    assert_eq!(site.names("offset=1&limit=5").await.len(), 1);

    let file = || answer(site.ask(Method::GET, &format!("replays/{id}.hdreplay")));
    assert!(file().await == (200, TDM.0.clone()));
    answer(site.ask(Method::DELETE, &format!("api/replays/{id}")).bearer_auth(TOKEN)).await;
    assert_eq!((file().await.0, site.names("").await), (404, vec!["Final (2)".into()]));
}

#[tokio::test]
async fn a_name_stays_a_name_in_paths_and_headers() {
    for name in [
        "../../outside",
        "a\"\r\nset-cookie: b",
        "C:\\x",
        "NUL",
        "..",
        "戦車 <i>",
        &"é".repeat(400),
    ] {
        let site = Site::new();
        let id = site.add(&FFA.0, name).await;
        assert_eq!(
            fs::read_dir(site.folder.path().join("hub/added")).unwrap().count(),
            1,
            "{name}"
        );
        let reply = site.ask(Method::GET, &format!("replays/{id}.hdreplay")).send().await.unwrap();
        let saved_as = reply.headers()["content-disposition"].to_str().unwrap();
        assert_eq!(saved_as.matches(['"', ';', '/', '\\']).count(), 4, "{saved_as}");
    }
}

#[tokio::test]
async fn what_is_no_whole_replay_is_refused_with_its_cause_and_leaves_nothing() {
    let (whole, site) = (&TDM.0, Site::new());
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    let faulty = [
        (Vec::new(), "empty"),
        (noise(1, 5000), "not a Hulldown replay"),
        (whole[..whole.len() / 2].to_vec(), "incomplete"),
        ([whole, b"<script>".as_slice()].concat(), "incomplete"),
        (flipped, "incomplete"),
    ];
    for (bytes, cause) in faulty {
        let (status, said) = site.upload(&bytes, "a", TOKEN).await;
        let said = said["error"].as_str().unwrap();
        assert!(status == 400 && said.contains(cause) && !said.contains(".drafts"), "{said}");
    }
    assert_eq!(site.names("").await, [""; 0]);
    assert_eq!(fs::read_dir(site.folder.path().join("hub/.drafts")).unwrap().count(), 0);
}

#[tokio::test]
async fn each_limit_refuses_what_is_just_past_it() {
    let (usual, bytes) = (Limits::default(), TDM.0.len() as u64);
    let within = |limits| Site::with(limits, |_| {});
    for (limits, refusal) in [
        (Limits { library_files: 1, ..usual }, 507),
        (Limits { library_bytes: bytes + FFA.0.len() as u64 - 1, ..usual }, 507),
        (Limits { replays_a_minute: 1, ..usual }, 429),
    ] {
        let site = within(limits);
        site.add(&TDM.0, "a").await;
        let request = site.ask(Method::POST, "api/replays").bearer_auth(TOKEN);
        let body = if refusal == 429 { Vec::new() } else { FFA.0.clone() };
        assert_eq!(answer(request.body(body)).await.0, refusal);
    }
    within(Limits { replay_bytes: bytes, ..usual }).add(&TDM.0, "a").await;
    let site =
        within(Limits { replay_bytes: 4, replay_upload_time: Duration::from_millis(200), ..usual });
    for (rest, refusal) in [
        ("content-length: 5\r\n\r\n", "413"),
        ("transfer-encoding: chunked\r\n\r\n5\r\n12345\r\n", "413"),
        ("content-length: 4\r\n\r\n1", "408"),
    ] {
        let said = until_closed(site.open(&format!(
            "POST /api/replays?key={TOKEN} HTTP/1.1\r\nconnection: close\r\n{rest}"
        )));
        assert!(said.starts_with(&format!("HTTP/1.1 {refusal}")), "{said}");
    }
}

#[tokio::test]
async fn a_ninth_upload_at_once_and_json_past_4_kib_are_refused() {
    let site = Site::new();
    let head = format!(
        "POST /api/replays?key={TOKEN} HTTP/1.1\r\nexpect: 100-continue\r\ncontent-length: 9\r\n\r\n"
    );
    // The hub asks for a body only once it has a place for it.
    let uploads = [(); 9].map(|()| {
        let (mut stream, mut status) = (site.open(&head), [0; 12]);
        stream.read_exact(&mut status).unwrap();
        (stream, status)
    });
    assert!(uploads[..8].iter().all(|(_, status)| status == b"HTTP/1.1 100"));
    assert_eq!(&uploads[8].1, b"HTTP/1.1 503");

    let unlock = |bytes: usize| {
        answer(
            site.ask(Method::POST, "api/unlock").body(format!("{:bytes$}", r#"{"password": ""}"#)),
        )
    };
    assert_ne!(unlock(4096).await.0, 413);
    assert_eq!(unlock(4097).await.0, 413);
}

#[tokio::test]
async fn the_organiser_s_upload_of_a_shared_file_counts_and_any_tank_s_name_finds_it() {
    let site = Site::new();
    site.hub.seat(&[site.hub.address().ip()].into());
    assert_eq!(site.upload(&TDM.0, "a", PASS).await.0, 201);
    site.add(&TDM.0, "b").await;
    assert_eq!(site.upload(&TDM.0, "c", PASS).await.0, 200);
    assert_eq!(site.get("api/standings").await["matches"], 1);
    for player in &TDM.1.players {
        assert_eq!(site.names(&format!("q={}", player.name)).await, ["b"]);
    }
}

#[tokio::test]
async fn the_oldest_hosted_match_makes_room() {
    let site = Site::with(Limits { library_files: 1, ..Limits::default() }, |_| {});
    site.add(&FFA.0, "kept").await;
    ["first", "second"].iter().for_each(|title| site.host(&TDM.0, title));
    assert_eq!(site.names("").await, ["kept", "second"]);
}

#[tokio::test]
async fn a_report_ends_where_the_match_did() {
    let site = Site::new();
    for (bytes, outcome) in [&*TDM, &*FFA] {
        let report = site.get(&format!("api/replays/{}", site.add(bytes, "a").await)).await;
        assert_eq!(report["winner"], json!(outcome.winner));
        assert_eq!(report["players"][0]["kills"], outcome.players[0].kills);
        let lines = report["scores"].as_array().unwrap().iter();
        let last = Vec::from_iter(lines.map(|it| {
            it["points"].as_array().unwrap().last().map_or(json!(0), |it| it[1].clone())
        }));
        let best = outcome.players.iter().take(5).map(|it| it.kills).collect();
        assert_eq!(json!(last), json!(outcome.team_scores.map_or(best, Vec::from)));
        assert!(last.iter().any(|it| it.as_u64() > Some(0)));
        let picture =
            answer(site.ask(Method::GET, &report["heat_map"]["url"].as_str().unwrap()[1..])).await;
        assert!(picture.1.starts_with(b"\x89PNG"));
    }
}

#[tokio::test]
async fn standings_count_each_match_once_and_none_that_a_player_brought() {
    let (site, (second, drawn)) = (Site::new(), record("ADA", Mode::Tdm, 1.0));
    site.hub.seat(&[site.hub.address().ip()].into());
    for bytes in [&TDM.0, &TDM.0, &second] {
        site.host(bytes, "match");
    }
    assert_eq!(site.upload(&FFA.0, "from home", PASS).await.1["source"], "shared");
    let (standings, ada) =
        (site.get("api/standings").await, TDM.1.players.iter().find(|it| !it.bot).unwrap());
    assert_eq!((&standings["matches"], drawn.winner), (&json!(2), None));
    let [totals] = &standings["players"].as_array().unwrap()[..] else { panic!("{standings}") };
    let first_points =
        TDM.1.winner.as_deref().map_or(1, |team| if Some(team) == ada.team { 3 } else { 0 });
    assert_eq!(
        [&totals["matches"], &totals["points"], &totals["kills"]],
        [2, first_points + 1, ada.kills]
    );
}

#[cfg(unix)]
#[tokio::test]
async fn no_path_encoding_or_link_leads_to_a_private_file() {
    use std::os::unix::fs::symlink;

    use content::baked::{Digest, Shelf};
    let site = Site::new();
    let (id, root, digest) =
        (site.add(&FFA.0, "public").await, site.folder.path(), Digest::of(&TDM.0));
    let private = root.join("replays/private.hdreplay");
    write(&private, &TDM.0);
    write(&root.join("hub/loose.hdreplay"), &TDM.0);
    symlink(root.join("replays"), root.join("hub/shared")).unwrap();
    for link in [
        root.join("hub/added/link.hdreplay"),
        site.content.part_file(Shelf::Cdn, digest),
        site.content.record_file(Shelf::Base, digest),
        site.content.0.join("cdn/limit.txt"),
    ] {
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        symlink(&private, link).unwrap();
    }
    assert_eq!(site.names("").await, ["public"]);

    let climbs =
        ["../../", "..%2f..%2f", "%2e%2e/%2e%2e/", "..%5c..%5c", "%252e%252e%252f", "/", "../"];
    let starts = ["", "page/", "replays/", "api/replays/", "parts/", &format!("replays/{id}/")];
    let mut paths =
        Vec::from([format!("parts/{digest}"), format!("records/{digest}"), "limit.txt".into()]);
    for (start, climb) in starts.iter().flat_map(|start| climbs.map(|climb| (start, climb))) {
        paths.push(format!("{start}{climb}replays/private.hdreplay"));
        paths.push(format!("{start}{climb}{}", private.display()));
    }
    for path in paths {
        let said =
            until_closed(site.open(&format!("GET /{path} HTTP/1.1\r\nconnection: close\r\n\r\n")));
        assert!(said.starts_with("HTTP/1.1 404"), "{path}: {said}");
    }
}
