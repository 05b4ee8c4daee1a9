use std::{collections::BTreeSet, time::Duration};

use transport::*;

use crate::bench::*;

const EVERY: Option<Duration> = Some(Duration::from_millis(50));

fn soundings(bench: &mut Bench, host: usize) -> Vec<Sounding> {
    std::iter::from_fn(|| bench.meshes[host].poll_sounding()).collect()
}

#[test]
fn each_peer_times_three_others_and_none_answers_more_than_its_share() {
    let configs = (0..6).map(|host| MeshConfig { uplink_kbit: Some(128), ..config(host) });
    let mut bench = Bench::of(configs, WIRED);
    for (from, to) in (0..6).flat_map(|from| (0..from).map(move |to| (from, to))) {
        bench.connect(from, to);
    }
    bench.run(2.0);
    let bytes_in_10_s = |bench: &mut Bench| {
        let before = [0, 1, 2, 3, 4, 5].map(|host| bench.network.traffic(host).bytes);
        bench.run(10.0);
        [0, 1, 2, 3, 4, 5].map(|host| bench.network.traffic(host).bytes - before[host])
    };
    let quiet = bytes_in_10_s(&mut bench);
    assert_eq!(soundings(&mut bench, 0), []);
    bench.meshes.iter_mut().for_each(|mesh| mesh.sound_every(EVERY));
    let sounding = bytes_in_10_s(&mut bench);
    for host in 0..6 {
        let kbit = (sounding[host] - quiet[host]) * 8 / 10_000;
        assert!(kbit <= 13, "{kbit} kbit/s");
        let all = soundings(&mut bench, host);
        assert!((195..=200).contains(&all.len()), "{}", all.len());
        assert_eq!(BTreeSet::from_iter(all.iter().map(|it| it.link)).len(), 3);
        let pings_ms = BTreeSet::from_iter(all.iter().map(|it| it.took.as_millis()));
        assert_eq!(pings_ms.len(), 1, "{pings_ms:?}");
    }
}

#[test]
fn a_lone_link_answers_every_sounding_and_a_cut_one_is_reported_lost() {
    let mut bench = Bench::new(2, WIRED);
    bench.connect(0, 1);
    bench.meshes[0].sound_every(EVERY);
    bench.run(60.0);
    assert!(soundings(&mut bench, 0).iter().all(|sounding| !sounding.is_lost));
    bench.cut(0, 1, true);
    bench.run(4.0);
    soundings(&mut bench, 0);
    bench.run(1.0);
    let cut = soundings(&mut bench, 0);
    assert!(cut.len() >= 19 && cut.iter().all(|sounding| sounding.is_lost));
}
