//! What a replay's report leaves out.

use std::sync::Arc;

use replay::{Heading, Recorder, Scribe, Witness};
use reqwest::Method;
use session::{Lineup, Session};
use sim::{Controls, Mode, PeerId, Remark, Rules, Tick};

use crate::{Site, json, recordings::stage};

/// A replay of two seconds.
fn replay_with(chat: Arc<[Remark]>) -> Vec<u8> {
    let rules = Rules { mode: Mode::Tdm, duration_s: 60.0, score_limit: None, seed: 1 };
    let mut session =
        Session::solo(stage(), rules, &Lineup { player: None, bots: 2, skills: None });
    let (round, map, manifest) = (session.world().ledger().round, "Quarry".into(), "".into());
    let heading = Heading { match_id: 0, round, recorded_at: 0, map, rules, manifest };
    let mut scribe = Scribe::new(Vec::new(), &heading, session.world().stage()).unwrap();
    let witness = Witness { peer: PeerId(0), look: None, chat: &chat };
    let mut recorder = Recorder::new(heading, session.world(), witness);
    for _ in 0..120 {
        session.step(&Controls::default());
        recorder.observe(session.world(), witness);
    }
    recorder.finish();
    std::iter::from_fn(|| recorder.poll()).for_each(|batch| scribe.write(&batch).unwrap());
    scribe.finish().unwrap()
}

#[tokio::test]
async fn a_report_has_the_first_1000_spoken_lines() {
    // The first is news, and does not count.
    let remark = |number: u32| Remark {
        tick: Tick(0),
        name: "Ada".into(),
        text: number.to_string().into(),
        is_spoken: number > 0,
    };
    let site = Site::new();
    let id = site.add(&replay_with((0..=1001).map(remark).collect()), "Chatter").await;
    let (_, report) = json(site.ask(Method::GET, &format!("api/replays/{id}"))).await;
    let chat = report["chat"].as_array().unwrap();
    assert_eq!(chat.len(), 1000);
    assert_eq!([&chat[0]["text"], &chat[999]["text"]], ["1", "1000"]);
}
