//! Events, and the animations that they start. The model is the time.

use ui::{Animated, Canvas, Style};

use crate::screen::{Line, Screen, TEXT};

const LASTS: u32 = 10;

/// An event's key is when it happened.
impl Animated<u32> for Line {
    fn is_over(now: &u32, (began, _): &(u32, u32)) -> bool {
        *now >= began + LASTS
    }

    fn animate(&self, canvas: &mut Canvas, now: &u32, (began, _): &(u32, u32)) {
        canvas.set_opacity(self.0, 1.0 - now.saturating_sub(*began) as f32 / LASTS as f32);
    }
}

fn feeding() -> Screen<u32> {
    let mut screen = Screen::<u32>::new();
    let root = screen.ui.root();
    let feed = screen.ui.add(root, Style::FIT.column(0.0));
    screen.ui.feed(feed, "feed", 3, Line::build);
    screen.ui.set_budget(u32::MAX);
    screen
}

#[test]
fn an_event_reaches_those_who_subscribe_to_its_type_and_nobody_else() {
    let mut screen = feeding();
    let root = screen.ui.root();
    let label = screen.ui.add_text(root, Style::FIT, TEXT, "");
    screen.ui.listen(label, "word", move |canvas, _, word: &&str| canvas.set_text(label, word));
    screen.ui.poll(root, "speaker", |ui, now| ui.emit(now, &"heard"));
    let stats = screen.frame(&0);
    assert_eq!((stats.events, stats.ticks, screen.texts()), (1, 0, vec!["heard"]));
    screen.ui.remove(label);
    assert_eq!(screen.frame(&0).events, 0);
}

#[test]
fn only_what_is_animating_is_ticked() {
    let mut screen = feeding();
    assert_eq!(screen.frame(&0).ticks, 0);
    screen.ui.emit(&0, &(0_u32, 1_u32));
    screen.ui.emit(&4, &(4_u32, 2_u32));
    let ticks = [4, 9, 10, 13, 14, 15].map(|now| screen.frame(&now).ticks);
    assert_eq!(ticks, [2, 2, 1, 1, 0, 0]);
    assert_eq!(screen.gpu.drawn(), []);
}

#[test]
fn a_feed_keeps_the_latest_in_order_and_each_once() {
    let mut screen = feeding();
    for began in [5_u32, 2, 7, 5, 1, 6] {
        screen.ui.emit(&7, &(began, 0_u32));
    }
    screen.frame(&7);
    assert_eq!(screen.texts(), ["5: 0", "6: 0", "7: 0"]);
}

#[test]
fn after_a_jump_only_what_is_told_again_stays_and_it_is_not_painted_again() {
    let mut screen = feeding();
    for began in [3_u32, 8] {
        screen.ui.emit(&8, &(began, 0_u32));
    }
    screen.frame(&8);
    screen.ui.forget_events();
    screen.ui.emit(&5, &(3_u32, 0_u32));
    assert_eq!((screen.frame(&5).quads, screen.texts()), (0, vec!["3: 0"]));
    screen.ui.forget_events();
    screen.frame(&0);
    assert_eq!(screen.gpu.drawn(), []);
}
