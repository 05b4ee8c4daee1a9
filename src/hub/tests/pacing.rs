//! In a match, the hub sends at the pacer's word.

use std::time::Duration;

use content::baked::Shelf;
use hub::Limits;
use stream::{Echo, Pacer, Throttle};

use crate::{Site, answer, client, noise};

/// Until `download` is done, the match hears a steady ping.
async fn in_a_match<T>(pacer: &Pacer, download: impl Future<Output = T>) -> T {
    let echo = Echo { ping: Duration::from_millis(20), ..Echo::default() };
    pacer.hear(echo);
    let echoes = async {
        loop {
            tokio::time::sleep(Throttle::ECHO_EVERY).await;
            pacer.hear(echo);
        }
    };
    tokio::select! { done = download => done, () = echoes => unreachable!() }
}

#[tokio::test]
async fn paced_downloads_share_the_rate_and_arrive_whole() {
    for client in [client(), client().http2_prior_knowledge()] {
        let pacer = Pacer::default();
        let mut site = Site::with(Limits::default(), |options| options.pacer = pacer.clone());
        site.client = client.build().unwrap();
        let parts = [noise(1, 30_000), noise(2, 20_001)];
        let [first, second] = parts.each_ref().map(|it| site.part(site.bake(Shelf::Cdn, it)));
        let got = in_a_match(&pacer, async { tokio::join!(answer(first), answer(second)) }).await;
        assert!([got.0, got.1] == parts.map(|part| (200, part)));
        assert!(pacer.report().active.ping_ms.is_some());
    }
}

#[tokio::test]
async fn a_reply_leaves_in_small_pieces() {
    let pacer = Pacer::default();
    let site = Site::with(Limits::default(), |options| options.pacer = pacer.clone());
    let request = site.part(site.bake(Shelf::Cdn, &vec![1; 4_000_000]));
    let mut reply = in_a_match(&pacer, request.send()).await.unwrap();
    reply.chunk().await.unwrap();
    assert!(site.hub.sent_bytes() < 128 << 10, "{}", site.hub.sent_bytes());

    // The echoes have stopped, so the rest follows at full speed.
    while reply.chunk().await.unwrap().is_some() {}
    assert!(!pacer.is_pacing());
}
