//! Who may read and change what.

use std::net::{IpAddr, Ipv4Addr};

use content::baked::{Digest, Shelf};
use hub::{Limits, Lock};
use reqwest::Method;
use serde_json::json;

use crate::{PASS, Site, TOKEN, answer, json, recordings::TDM};

const PASSWORD: &str = "öffne dich: 100%";
const KEY: &str = "4ey";

fn locked(limits: Limits) -> Site {
    Site::with(limits, |it| {
        it.keys.lock = Some(Lock { password: PASSWORD.into(), key: KEY.into() })
    })
}

/// Each with whether a seat is enough for it.
fn changes(id: &str) -> [(Method, String, bool); 7] {
    [
        (Method::POST, "api/replays".into(), true),
        (Method::PUT, format!("parts/{}", Digest::of(b"")), true),
        (Method::PATCH, "api/match/next".into(), false),
        (Method::POST, "api/match/start".into(), false),
        (Method::POST, "api/match/lobby".into(), false),
        (Method::DELETE, "api/match/members/1".into(), false),
        (Method::DELETE, format!("api/replays/{id}"), false),
    ]
}

#[tokio::test]
async fn every_change_needs_the_token_or_for_an_upload_a_seat() {
    let site = locked(Limits::default());
    let id = site.add(&TDM.0, "a").await;
    site.hub.seat(&[IpAddr::from(Ipv4Addr::LOCALHOST)].into());
    for (method, path, is_for_players) in changes(&id) {
        assert_eq!(answer(site.ask(method.clone(), &path)).await.0, 403, "{path}");
        for (secret, is_enough) in
            [("", false), (KEY, false), (PASS, is_for_players), (TOKEN, true)]
        {
            let status = answer(site.ask(method.clone(), &path).bearer_auth(secret)).await.0;
            assert_eq!(status != 403, is_enough, "{path} with `{secret}` gave {status}");
        }
    }
}

#[tokio::test]
async fn another_sites_page_changes_nothing_even_with_the_token() {
    let site = Site::new();
    let (id, own) = (site.add(&TDM.0, "a").await, format!("http://{}", site.hub.address()));
    let foreign = [
        ("origin", "http://127.0.0.1:1".to_owned()),
        ("origin", format!("{own}.invalid")),
        ("origin", "null".into()),
        ("sec-fetch-site", "same-site".into()),
        ("sec-fetch-site", "cross-site".into()),
    ];
    for ((method, path, _), (name, value)) in
        changes(&id).iter().flat_map(|it| foreign.iter().map(move |by| (it, by)))
    {
        let (status, said) =
            json(site.ask(method.clone(), path).bearer_auth(TOKEN).header(*name, value)).await;
        assert!(
            status == 403 && said["error"].as_str().unwrap().contains("another site"),
            "{path} {value}"
        );
    }
    let asking_first =
        site.ask(Method::OPTIONS, "api/replays").header("origin", "null").send().await.unwrap();
    assert!(!asking_first.headers().contains_key("access-control-allow-origin"));
    let own = site
        .ask(Method::DELETE, &format!("api/replays/{id}"))
        .bearer_auth(TOKEN)
        .header("origin", own);
    assert_eq!(answer(own).await.0, 204);
}

#[tokio::test]
async fn a_password_shuts_all_but_the_page_itself() {
    let site = locked(Limits::default());
    let (id, part) = (site.add(&TDM.0, "a").await, site.bake(Shelf::Cdn, b"texels"));
    let shut = [
        "api/match".into(),
        "api/replays".into(),
        "api/standings".into(),
        format!("api/replays/{id}"),
        format!("api/replays/{id}/heat.png"),
        format!("replays/{id}.hdreplay"),
        format!("parts/{part}"),
    ];
    for path in &shut {
        let get = || site.ask(Method::GET, path);
        assert_eq!(answer(get()).await.0, 401, "{path}");
        let in_the_url = site.ask(Method::GET, &format!("{path}?key={KEY}"));
        for shown in [get().basic_auth("", Some(PASSWORD)), get().bearer_auth(PASS), in_the_url] {
            assert_eq!(answer(shown).await.0, 200, "{path}");
        }
    }
    for path in ["game.tar.gz", "limit.txt", &format!("records/{part}")] {
        assert_eq!(answer(site.ask(Method::GET, path)).await.0, 401, "{path}");
    }
    let page = site.ask(Method::GET, &format!("replays/{id}")).send().await.unwrap();
    assert!(
        page.headers()["content-security-policy"]
            .to_str()
            .unwrap()
            .starts_with("default-src 'none'")
    );
    assert_eq!(page.text().await.unwrap(), "the page");
    let welcome = json(site.ask(Method::GET, "api/hub")).await.1;
    assert_eq!((&welcome["you"], &welcome["key"]), (&json!("stranger"), &json!(null)));
}

#[tokio::test]
async fn guesses_run_out_and_keys_go_on_working() {
    let site = locked(Limits { wrong_passwords_a_minute: 1, ..Limits::default() });
    let unlock = |it: &str| {
        json(site.ask(Method::POST, "api/unlock").body(json!({"password": it}).to_string()))
    };
    assert_eq!(unlock(PASSWORD).await, (200, json!({ "key": KEY })));
    assert_eq!(unlock("sesame").await.0, 401);
    assert_eq!(unlock(PASSWORD).await.0, 429);
    assert_eq!(
        answer(site.ask(Method::GET, "api/match").basic_auth("", Some(PASSWORD))).await.0,
        429
    );
    assert_eq!(answer(site.ask(Method::GET, "api/match").bearer_auth(KEY)).await.0, 200);
}

#[tokio::test]
async fn requests_are_counted_and_parts_are_not() {
    let site = Site::with(Limits { requests_a_minute: 2, ..Limits::default() }, |_| {});
    let part = site.bake(Shelf::Cdn, b"texels");
    for expected in [200, 200, 429] {
        let reply = site.ask(Method::GET, "api/match").send().await.unwrap();
        assert_eq!(
            (reply.status().as_u16(), reply.headers().contains_key("retry-after")),
            (expected, expected == 429)
        );
        assert_eq!(answer(site.part(part)).await.0, 200);
    }
}
