use std::time::Duration;

use transport::*;

use crate::bench::*;

/// Host 0, with a link to each of the others.
fn star(others: usize, stated_kbit: Option<u32>) -> (Bench, Vec<(LinkId, LinkId)>) {
    let first = MeshConfig { uplink_kbit: stated_kbit, ..config(0) };
    let mut bench = Bench::of([first].into_iter().chain((1..=others).map(config)), WIRED);
    bench.network.conditions(0).uplink_kbit = Some(128);
    let links = Vec::from_iter((1..=others).map(|other| bench.connect(0, other)));
    bench.run(2.0);
    (bench, links)
}

#[test]
fn acknowledgements_wait_for_a_ride() {
    let configs = (0..2).map(|host| MeshConfig { uplink_kbit: Some(128), ..config(host) });
    let mut bench = Bench::of(configs, WIRED);
    let (out, back) = bench.connect(0, 1);
    bench.run(1.0);
    let before = [0, 1].map(|host| bench.network.traffic(host).packets);
    for tick in 0..600 {
        if tick % 3 == 0 {
            bench.meshes[0].send_datagram(out, vec![0; 20]);
        }
        if tick % 60 == 0 {
            bench.meshes[1].send_datagram(back, vec![0; 20]);
        }
        bench.step();
    }
    let sent = [0, 1].map(|host| bench.network.traffic(host).packets - before[host]);
    // Each also times the link twice a second, and echoes as often.
    assert!(sent[0] <= 200 + 42 && sent[1] <= 10 + 42, "{sent:?}");
}

#[test]
fn long_messages_fill_a_stated_uplink_without_overflowing_it_or_delaying_urgent_ones() {
    let (mut bench, links) = star(4, Some(128));
    for &(link, _) in &links {
        bench.meshes[0].send(link, Lane::Steady, &[7; 30_000]);
    }
    bench.run(2.0);
    let sent_at = bench.now;
    bench.meshes[0].send(links[0].0, Lane::Urgent, b"claim");
    bench.run(10.0);
    assert!(bench.messages(1)[0].0 - sent_at < Duration::from_millis(30 + 60));
    assert!((1..=4).all(|host| bench.messages(host).last().unwrap().1.len() == 30_000));
    assert_eq!(bench.network.traffic(0).overflowed, 0);
    assert_eq!(bench.network.traffic(0).bytes, bench.meshes[0].limiter().sent_bytes());
}

#[test]
fn an_unstated_uplink_is_found_and_so_is_its_recovery() {
    let (mut bench, links) = star(8, None);
    let mean_kbit = |bench: &mut Bench, seconds: u32| {
        let mut sum = 0.0;
        for tick in 0..seconds as usize * 60 {
            // It would like to send 500 kbit/s.
            for turn in 0..8 {
                if bench.meshes[0].limiter().credit_bytes(bench.now) > 0.0 {
                    bench.meshes[0].send_datagram(links[(tick + turn) % 8].0, vec![0; 80]);
                    bench.meshes[0].advance(bench.now);
                }
            }
            bench.step();
            sum += bench.meshes[0].limiter().rate_bytes_s() / 125.0;
        }
        sum / (seconds * 60) as f32
    };
    mean_kbit(&mut bench, 5);
    let before = bench.network.traffic(0);
    let found = mean_kbit(&mut bench, 30);
    let after = bench.network.traffic(0);
    assert!((90.0..130.0).contains(&found), "{found} kbit/s");
    assert!((after.overflowed - before.overflowed) * 100 < after.packets - before.packets);

    bench.network.conditions(0).uplink_kbit = None;
    mean_kbit(&mut bench, 20);
    assert!(mean_kbit(&mut bench, 1) > 500.0);
}

#[test]
fn heavy_loss_that_goes_on_cuts_an_unstated_uplink_though_nothing_queues() {
    let mut bench = Bench::new(2, WIRED);
    let (out, back) = bench.connect(0, 1);
    bench.network.conditions(0).loss = 0.3;
    for _ in 0..4 * 60 {
        for _ in 0..4 {
            bench.meshes[0].send_datagram(out, vec![0; 80]);
            bench.meshes[0].advance(bench.now);
        }
        bench.meshes[1].send_datagram(back, vec![0; 20]);
        bench.step();
    }
    let [lossy, sound] = [0, 1].map(|host| bench.meshes[host].limiter().rate_bytes_s());
    assert!(lossy < 30_000.0 && sound > 1e6, "{lossy}, {sound}");
}
