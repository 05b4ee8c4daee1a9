use net::Command;
use sim::Tick;

use crate::pipes::Pipes;

/// What the second node gets of all that the first has posted, if it asks only now.
fn fetch(pipes: &mut Pipes) -> Vec<Vec<u8>> {
    pipes.nodes.iter_mut().for_each(|node| node.want_parcels(Tick(0)));
    pipes.run(2.0);
    std::iter::from_fn(|| pipes.nodes[1].take_parcel()).map(|(_, contents)| contents).collect()
}

#[test]
fn only_the_parcels_of_this_match_and_the_last_are_kept() {
    let mut pipes = Pipes::new(2);
    for count in 0..4 {
        pipes.nodes[0].command(pipes.now, Command::Start);
        pipes.nodes[0].post_parcel(vec![count], true);
        pipes.run(0.5);
    }
    assert_eq!(fetch(&mut pipes), [[2], [3]]);
}

#[test]
fn a_parcel_of_a_mebibyte_is_sent_empty() {
    let mut pipes = Pipes::new(2);
    pipes.nodes[0].post_parcel(vec![7; 1 << 20], false);
    pipes.nodes[0].post_parcel(vec![8], true);
    assert_eq!(fetch(&mut pipes), [vec![], vec![8]]);
}
