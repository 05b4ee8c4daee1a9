use net::{Command, News};

use crate::pipes::Pipes;

#[test]
fn eight_lines_wait_their_turn_and_a_ninth_is_dropped() {
    let mut pipes = Pipes::new(2);
    (0..9).for_each(|count| pipes.nodes[1].command(pipes.now, Command::Say(count.to_string())));
    pipes.run(10.0);
    let said = pipes.nodes[0].roster().lines.iter().filter_map(|line| match &line.news {
        News::Said(text) => Some(text.as_str()),
        _ => None,
    });
    assert_eq!(String::from_iter(said), "01234567");
}
