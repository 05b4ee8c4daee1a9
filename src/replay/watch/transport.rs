//! Where in a replay the viewer is, and how that moves. It has no clock of its own.

use std::ops::RangeInclusive;

use sim::TICKS_PER_S;

type Span = RangeInclusive<f64>;

/// A loop shorter than this would only flicker.
const SHORTEST_LOOP_S: f64 = 0.1;

/// Times are match time, except where a name says `elapsed`.
#[derive(Debug, Clone, PartialEq)]
pub struct Transport {
    span_s: Span,
    time_s: f64,
    /// Negative in reverse.
    speed: f64,
    is_paused: bool,
    is_scrubbing: bool,
    loop_s: Option<Span>,
    /// A loop's first point, until it has a second.
    loop_mark_s: Option<f64>,
    /// All that is played, in order and apart; or, if empty, everything is.
    reel: Vec<Span>,
    cuts: u32,
}

impl Transport {
    /// In either direction.
    pub const SPEEDS: RangeInclusive<f64> = 0.0625..=16.0;

    /// Playing from the start.
    pub fn new(span_s: Span) -> Self {
        Self {
            time_s: *span_s.start(),
            span_s: *span_s.start()..=span_s.end().max(*span_s.start()),
            speed: 1.0,
            is_paused: false,
            is_scrubbing: false,
            loop_s: None,
            loop_mark_s: None,
            reel: Vec::new(),
            cuts: 0,
        }
    }

    /// The whole replay's, whatever is looped or skipped.
    pub fn span_s(&self) -> Span {
        self.span_s.clone()
    }

    /// At normal speed, with nothing skipped.
    pub fn length_s(&self) -> f64 {
        self.span_s.end() - self.span_s.start()
    }

    /// The time to ask [`Replay::frame`](crate::Replay::frame) for.
    pub fn time_s(&self) -> f64 {
        self.time_s
    }

    /// From the replay's start: the time to show.
    pub fn elapsed_s(&self) -> f64 {
        self.time_s - self.span_s.start()
    }

    /// Where a time lies on the timeline, from 0 to 1.
    pub fn share_of(&self, time_s: f64) -> f64 {
        ((time_s - self.span_s.start()) / self.length_s().max(f64::EPSILON)).clamp(0.0, 1.0)
    }

    /// The reverse of [`Self::share_of`], for a click on the timeline.
    pub fn time_at_share(&self, share: f64) -> f64 {
        self.clamped(self.span_s.start() + share * self.length_s())
    }

    /// Rises whenever the time does not follow on from the last. Add it to a frame's `cut`.
    pub fn cuts(&self) -> u32 {
        self.cuts
    }

    /// Negative in reverse. A pause keeps it.
    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// Also true after a step, and once it has come to the end.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Between [`Self::scrub_to`] and [`Self::stop_scrubbing`].
    pub fn is_scrubbing(&self) -> bool {
        self.is_scrubbing
    }

    /// Whether playing on in this direction would show nothing more.
    pub fn is_at_end(&self) -> bool {
        self.loop_s.is_none() && self.next_part().is_none()
    }

    /// It keeps its speed and direction.
    pub fn pause(&mut self) {
        self.is_paused = true;
    }

    /// At the end, it starts again.
    pub fn play(&mut self) {
        if self.is_at_end() {
            self.jump_to(self.ends_of(&self.span_s).0);
        }
        self.is_paused = false;
    }

    /// For one key. At the end, it starts again.
    pub fn toggle_pause(&mut self) {
        if self.is_paused { self.play() } else { self.pause() }
    }

    /// Negative for reverse, and kept within [`Self::SPEEDS`].
    pub fn set_speed(&mut self, speed: f64) {
        if !speed.is_nan() {
            let size = speed.abs().clamp(*Self::SPEEDS.start(), *Self::SPEEDS.end());
            self.speed = size.copysign(speed);
        }
    }

    /// To the next power of two.
    pub fn faster(&mut self) {
        self.set_speed((self.speed.abs().log2().floor() + 1.0).exp2().copysign(self.speed));
    }

    /// To the power of two below.
    pub fn slower(&mut self) {
        self.set_speed((self.speed.abs().log2().ceil() - 1.0).exp2().copysign(self.speed));
    }

    /// Plays the other way, at the same speed.
    pub fn reverse(&mut self) {
        (self.speed, self.is_paused) = (-self.speed, false);
    }

    /// Pauses on a whole tick, this many on or back. It is not a cut.
    pub fn step(&mut self, ticks: i32) {
        let (rate, slack) = (f64::from(TICKS_PER_S), 1e-4);
        let now = self.time_s * rate;
        let from = if ticks > 0 { (now + slack).floor() } else { (now - slack).ceil() };
        self.time_s = self.clamped((from + f64::from(ticks)) / rate);
        self.is_paused = true;
    }

    /// It is a cut, unless it is there already. A time outside the replay is taken as its nearer
    /// end.
    pub fn jump_to(&mut self, time_s: f64) {
        let time_s = self.clamped(time_s);
        if time_s != self.time_s {
            (self.time_s, self.cuts) = (time_s, self.cuts.wrapping_add(1));
        }
    }

    /// Of match time, and negative for back.
    pub fn jump_by(&mut self, seconds: f64) {
        self.jump_to(self.time_s + seconds);
    }

    /// Time stays where it is put until [`Self::stop_scrubbing`], and then goes on as it was.
    pub fn scrub_to(&mut self, time_s: f64) {
        self.is_scrubbing = true;
        self.jump_to(time_s);
    }

    /// It plays on if it was playing before.
    pub fn stop_scrubbing(&mut self) {
        self.is_scrubbing = false;
    }

    /// `None` until both of its points are set.
    pub fn loop_s(&self) -> Option<Span> {
        self.loop_s.clone()
    }

    /// The first point of a loop that has no second yet.
    pub fn loop_mark_s(&self) -> Option<f64> {
        self.loop_mark_s
    }

    /// Between two points, in either order. While there is a loop, nothing else is played.
    pub fn set_loop(&mut self, one_s: f64, other_s: f64) {
        let (one_s, other_s) = (self.clamped(one_s), self.clamped(other_s));
        if (one_s - other_s).abs() >= SHORTEST_LOOP_S {
            self.loop_s = Some(one_s.min(other_s)..=one_s.max(other_s));
            self.loop_mark_s = None;
        }
    }

    /// A first point that has no second goes too.
    pub fn clear_loop(&mut self) {
        (self.loop_s, self.loop_mark_s) = (None, None);
    }

    /// For one key: it marks the first point, then the second, and then clears the loop.
    pub fn mark_loop(&mut self) {
        match self.loop_mark_s {
            _ if self.loop_s.is_some() => self.clear_loop(),
            Some(mark_s) if (mark_s - self.time_s).abs() < SHORTEST_LOOP_S => self.clear_loop(),
            Some(mark_s) => self.set_loop(mark_s, self.time_s),
            None => self.loop_mark_s = Some(self.time_s),
        }
    }

    /// Skips all but these, such as the highlights. With none, it plays everything.
    pub fn play_only(&mut self, spans_s: impl IntoIterator<Item = Span>) {
        self.reel = reel(spans_s, &self.span_s);
    }

    /// Undoes [`Self::play_only`].
    pub fn play_all(&mut self) {
        self.reel.clear();
    }

    /// Whether [`Self::play_only`] is in force.
    pub fn is_skipping(&self) -> bool {
        !self.reel.is_empty()
    }

    /// Moves on by some wall time. It pauses when it comes to the end.
    pub fn advance(&mut self, wall_s: f64) {
        if self.is_paused || self.is_scrubbing || !wall_s.is_finite() || wall_s <= 0.0 {
            return;
        }
        let (mut left_s, way) = (wall_s * self.speed.abs(), self.speed.signum());
        if let Some(loop_s) = self.loop_s() {
            let (first_s, last_s) = self.ends_of(&loop_s);
            if !loop_s.contains(&self.time_s) {
                self.jump_to(first_s);
            }
            let (done_s, length_s) = ((self.time_s - first_s).abs(), (last_s - first_s).abs());
            self.cuts = self.cuts.wrapping_add(u32::from(done_s + left_s >= length_s));
            let time_s = first_s + (done_s + left_s) % length_s * way;
            self.time_s = time_s.clamp(*loop_s.start(), *loop_s.end());
            return;
        }
        while let Some(part) = self.next_part() {
            let (first_s, last_s) = self.ends_of(&part);
            if !part.contains(&self.time_s) {
                self.jump_to(first_s);
            }
            let room_s = (last_s - self.time_s).abs();
            if left_s < room_s {
                self.time_s = (self.time_s + left_s * way).clamp(*part.start(), *part.end());
                return;
            }
            (self.time_s, left_s) = (last_s, left_s - room_s);
        }
        self.is_paused = true;
    }

    /// The part under way, or else the next in this direction.
    fn next_part(&self) -> Option<Span> {
        let parts =
            if self.is_skipping() { &self.reel } else { std::slice::from_ref(&self.span_s) };
        if self.speed > 0.0 {
            parts.iter().find(|part| self.time_s < *part.end()).cloned()
        } else {
            parts.iter().rfind(|part| self.time_s > *part.start()).cloned()
        }
    }

    /// In the order that they are reached.
    fn ends_of(&self, span_s: &Span) -> (f64, f64) {
        let (start_s, end_s) = (*span_s.start(), *span_s.end());
        if self.speed > 0.0 { (start_s, end_s) } else { (end_s, start_s) }
    }

    fn clamped(&self, time_s: f64) -> f64 {
        let time_s = if time_s.is_nan() { self.time_s } else { time_s };
        time_s.clamp(*self.span_s.start(), *self.span_s.end())
    }
}

/// What lies in any of `spans_s` and in `within_s`, in order. Spans that nearly meet are joined,
/// since a cut over a second is more jarring than the second.
pub fn reel(spans_s: impl IntoIterator<Item = Span>, within_s: &Span) -> Vec<Span> {
    const SHORTEST_GAP_S: f64 = 1.0;
    let clip = |span: Span| span.start().max(*within_s.start())..=span.end().min(*within_s.end());
    let mut spans =
        Vec::from_iter(spans_s.into_iter().map(clip).filter(|it| it.start() < it.end()));
    spans.sort_by(|a, b| a.start().total_cmp(b.start()));
    spans.dedup_by(|next, kept| {
        let meets = next.start() - kept.end() < SHORTEST_GAP_S;
        if meets {
            *kept = *kept.start()..=kept.end().max(*next.end());
        }
        meets
    });
    spans
}
