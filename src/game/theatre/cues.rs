//! All that a viewer can ask of the player. Keys, a gamepad, the bar and the menu give the same cues.

use std::ops::RangeInclusive;

use bevy::{input::keyboard::KeyboardInput, prelude::*};
use replay::Keyframe;
use sim::TankId;

use super::{Angle, Dressing, Theatre, snapshot::Snap};
use crate::{
    battle::Shown,
    input::{Action, Actions, of_key},
    preferences::Preferences,
};

const REMARK_S: f32 = 3.0;
const JUMPS_S: [f64; 2] = [5.0, 30.0];
/// Going back from within this of a mark's start goes to the one before.
const JUST_PAST_S: f64 = 1.0;

#[derive(Message, Debug, Clone, Copy, PartialEq)]
pub(crate) enum Cue {
    Pause,
    Reverse,
    Faster,
    Slower,
    Step(i32),
    JumpBy(f64),
    JumpTo(f64),
    /// To the next highlight or bookmark, or with `false` the last.
    Skip(bool),
    Loop,
    OnlyHighlights,
    Bookmark,
    Camera(Angle),
    NextCamera,
    Follow(TankId),
    FollowNext(isize),
    Dress(Dressing),
    NextDressing,
    AddKeyframe,
    RemoveKeyframe,
    Screenshot,
}

fn meaning(action: Action, is_hurried: bool) -> Option<Cue> {
    let jump_s = JUMPS_S[usize::from(is_hurried)];
    Some(match action {
        Action::Pause => Cue::Pause,
        Action::Rewind => Cue::Reverse,
        Action::Faster => Cue::Faster,
        Action::Slower => Cue::Slower,
        Action::JumpBack => Cue::JumpBy(-jump_s),
        Action::JumpOn => Cue::JumpBy(jump_s),
        Action::StepBack => Cue::Step(-1),
        Action::StepOn => Cue::Step(1),
        Action::ToStart => Cue::JumpTo(f64::MIN),
        Action::ToEnd => Cue::JumpTo(f64::MAX),
        Action::PreviousMark => Cue::Skip(false),
        Action::NextMark => Cue::Skip(true),
        Action::OnlyHighlights => Cue::OnlyHighlights,
        Action::Loop => Cue::Loop,
        Action::Bookmark => Cue::Bookmark,
        Action::NextCamera => Cue::NextCamera,
        Action::DirectorCamera => Cue::Camera(Angle::Director),
        Action::ChaseCamera => Cue::Camera(Angle::Chase),
        Action::OrbitCamera => Cue::Camera(Angle::Orbit),
        Action::SniperCamera => Cue::Camera(Angle::Sniper),
        Action::PlayerCamera => Cue::Camera(Angle::Player),
        Action::FreeCamera => Cue::Camera(Angle::Free),
        Action::PathCamera => Cue::Camera(Angle::Path),
        Action::PreviousTank => Cue::FollowNext(-1),
        Action::NextTank => Cue::FollowNext(1),
        Action::AddKeyframe => Cue::AddKeyframe,
        Action::RemoveKeyframe => Cue::RemoveKeyframe,
        Action::HideHud => Cue::NextDressing,
        Action::Screenshot => Cue::Screenshot,
        _ => return None,
    })
}

/// Keys come in the order pressed, since on a slow machine several come in one frame.
pub(super) fn read(
    mut presses: MessageReader<KeyboardInput>,
    (actions, preferences): (Res<Actions>, Res<Preferences>),
    overlay: Res<State<crate::Overlay>>,
    mut is_hurried: Local<bool>,
    mut cues: MessageWriter<Cue>,
) {
    // What closed a menu is not for the player.
    if overlay.is_changed() {
        return presses.clear();
    }
    let (bindings, mut keys) = (&preferences.bindings, Vec::new());
    for (press, key) in presses.read().filter_map(|it| Some((it, of_key(&it.key_code)?))) {
        keys.push(key);
        for action in bindings.actions_of(key) {
            let is_down = press.state.is_pressed();
            *is_hurried = if action == Action::Hurry { is_down } else { *is_hurried };
            let counts = |cue: &Cue| !press.repeat || matches!(cue, Cue::Step(_) | Cue::JumpBy(_));
            cues.write_batch(meaning(action, *is_hurried).filter(|cue| is_down && counts(cue)));
        }
    }
    *is_hurried = actions.is_down(Action::Hurry);
    let others = actions.pressed.iter().filter(|button| !keys.contains(button));
    let others = others.flat_map(|&button| bindings.actions_of(button));
    cues.write_batch(others.filter_map(|action| meaning(action, *is_hurried)));
}

pub(super) fn obey(
    mut cues: MessageReader<Cue>,
    (mut theatre, shown): (ResMut<Theatre>, Res<Shown>),
    time: Res<Time<Real>>,
    mut commands: Commands,
) {
    for &cue in cues.read() {
        if cue == Cue::Screenshot {
            commands.trigger(Snap);
        } else if let Some(remark) = theatre.obey(cue, &shown) {
            theatre.say(remark, &time);
        }
    }
    theatre.remark.take_if(|(_, until_s)| time.elapsed_secs() > *until_s);
}

fn after<T: Copy + PartialEq>(all: &[T], current: T, by: isize) -> Option<T> {
    let index = all.iter().position(|&it| it == current).map_or(0, |index| index as isize + by);
    all.get(index.checked_rem_euclid(all.len() as isize)? as usize).copied()
}

impl Theatre {
    pub(crate) fn say(&mut self, remark: String, time: &Time<Real>) {
        debug!("remark: {remark}");
        self.remark = Some((remark, time.elapsed_secs() + REMARK_S));
    }

    /// Gives whatever there is to say about it that the bar does not show.
    fn obey(&mut self, cue: Cue, shown: &Shown) -> Option<String> {
        let (transport, time_s) = (&mut self.transport, shown.time_s);
        match cue {
            Cue::Pause => transport.toggle_pause(),
            Cue::Reverse => transport.reverse(),
            Cue::Faster => transport.faster(),
            Cue::Slower => transport.slower(),
            Cue::Step(ticks) => transport.step(ticks),
            Cue::JumpBy(seconds) => transport.jump_by(seconds),
            Cue::JumpTo(time_s) => transport.jump_to(time_s),
            Cue::Skip(is_onward) => return self.skip(is_onward),
            Cue::Loop => {
                transport.mark_loop();
                self.remark = None;
                return transport
                    .loop_mark_s()
                    .map(|_| "The loop starts here. Press again where it ends".into());
            }
            Cue::OnlyHighlights if transport.is_skipping() => transport.play_all(),
            Cue::OnlyHighlights if self.highlights.is_empty() => {
                return Some("This replay has no highlights".into());
            }
            Cue::OnlyHighlights => {
                transport.play_only(self.highlights.iter().map(|it| it.span_s.clone()));
                transport.play();
            }
            Cue::Bookmark => return Some(self.notebook.toggle_bookmark(transport.time_s())),
            Cue::Camera(Angle::Path) if self.notebook.span_s().is_none() => {
                return Some(
                    "There is no path yet. Place the camera and add a keyframe, at two times or more"
                        .into(),
                );
            }
            Cue::Camera(Angle::Path) => self.fly_the_path(),
            Cue::Camera(angle) => self.angle = angle,
            Cue::NextCamera => {
                let next = after(self.angles(), self.angle, 1)?;
                return self.obey(Cue::Camera(next), shown);
            }
            Cue::Follow(tank) => {
                self.follow = Some(tank);
                self.angle = if self.angle.follows_a_tank() { self.angle } else { Angle::Chase };
            }
            Cue::FollowNext(by) => {
                let tanks = Vec::from_iter(shown.tanks.iter().map(|tank| Some(tank.id)));
                return self.obey(Cue::Follow(after(&tanks, self.follow, by)??), shown);
            }
            Cue::Dress(dressing) => self.dressing = dressing,
            Cue::NextDressing => self.dressing = after(&Dressing::ALL, self.dressing, 1)?,
            Cue::AddKeyframe => {
                // The speed that it is being watched at becomes the path's own there.
                let speed = transport.speed().abs();
                let speed =
                    speed * self.path().and_then(|it| it.sample(time_s)).map_or(1.0, |it| it.speed);
                return Some(self.notebook.add_keyframe(Keyframe {
                    time_s,
                    shot: self.shot,
                    speed,
                }));
            }
            Cue::RemoveKeyframe => return Some(self.notebook.remove_keyframe(time_s)),
            Cue::Screenshot => {}
        }
        None
    }

    /// From its start, unless the time is within it already. It has its own speeds.
    fn fly_the_path(&mut self) {
        let Some((start_s, end_s)) = self.notebook.span_s().map(RangeInclusive::into_inner) else {
            return;
        };
        self.angle = Angle::Path;
        self.transport.set_speed(1.0);
        if !(start_s..end_s).contains(&self.transport.time_s()) {
            self.transport.jump_to(start_s);
            self.transport.play();
        }
    }

    fn skip(&mut self, is_onward: bool) -> Option<String> {
        let now_s = self.transport.time_s();
        let highlights = self.highlights.iter().map(|it| (*it.span_s.start(), it.tank));
        let stops = highlights.chain(self.notebook.bookmarks().iter().map(|it| (it.time_s, None)));
        let ahead =
            stops.filter(
                |&(time_s, _)| {
                    if is_onward { time_s > now_s } else { time_s < now_s - JUST_PAST_S }
                },
            );
        let Some((time_s, tank)) =
            ahead.min_by(|a, b| (a.0 - now_s).abs().total_cmp(&(b.0 - now_s).abs()))
        else {
            return Some("There are no more highlights or bookmarks that way".into());
        };
        self.transport.jump_to(time_s);
        self.follow = tank.or(self.follow);
        None
    }
}
