//! Logs what the player sees, for bug reports and for tests of the real window.
//! `RUST_LOG=game=debug` turns it on.

use bevy::{diagnostic::FrameCount, prelude::*};
use sim::{Phase, What};

use crate::{
    Overlay, Screen, Step,
    battle::{Shown, Viewpoint},
    camera::View,
    lan::Link,
    readout::{Inspector, Readout},
    theatre::Theatre,
};

const STATUS_EVERY_S: f32 = 0.5;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, (log_page, log_party))
        .add_systems(Update, (log_status, log_replay).in_set(Step::Effects));
}

fn log_page(screen: Res<State<Screen>>, overlay: Res<State<Overlay>>) {
    if screen.is_changed() || overlay.is_changed() {
        debug!("screen={:?} overlay={:?}", screen.get(), overlay.get());
    }
}

fn log_party(mut last: Local<String>, link: If<Res<Link>>) {
    let Some(party) = &link.party else { return };
    let (members, ready) =
        (party.roster.members(), party.roster.players().filter(|it| it.choice.is_ready));
    let news = party.roster.lines.back().map(app::sentence).unwrap_or_default();
    let line = format!(
        "members={} ready={} hosting={} news: {news}",
        members.len(),
        ready.count(),
        party.is_coordinator
    );
    if line != *last {
        debug!("{line}");
        *last = line;
    }
}

fn log_status(
    mut last: Local<(f32, u32)>,
    time: Res<Time<Real>>,
    frames: Res<FrameCount>,
    shown: Res<Shown>,
    view: Res<View>,
    (readout, inspector, viewpoint): (Res<Readout>, Res<Inspector>, Res<Viewpoint>),
) {
    let (since_s, drawn) = (time.elapsed_secs() - last.0, frames.0.wrapping_sub(last.1));
    let Some(tank) = shown.viewer().filter(|_| since_s >= STATUS_EVERY_S) else { return };
    *last = (time.elapsed_secs(), frames.0);
    let phase = match shown.phase {
        Phase::Waiting | Phase::Countdown { .. } => "countdown",
        Phase::Battle { .. } => "battle",
        Phase::Results { .. } => "results",
    };
    let is_own_shot = |what: &What| matches!(*what, What::Fired { tank: by, .. } if by == tank.id);
    debug!(
        "phase={phase} time_s={:.2} x={:.1} z={:.1} health={} recent_shots={} bearing_deg={:.0} \
         sniping={} damage={} class={} killcam={} inspector={:?} hud_quads={} hud_draws={} hud_us={} fps={:.1}",
        shown.time_s,
        tank.pose.position.x,
        tank.pose.position.z,
        tank.health,
        shown.events.iter().filter(|event| is_own_shot(&event.what)).count(),
        -sim::yaw_of(view.transform.forward().xz()).to_degrees(),
        view.is_sniping,
        tank.tally.damage,
        tank.class.id(),
        viewpoint.live.is_some(),
        inspector.mode,
        readout.ui.stats().quads,
        readout.ui.stats().draw_calls,
        readout.cpu_time().as_micros(),
        drawn as f32 / since_s,
    );
}

/// Whenever it changes, or twice a second while only the time does.
fn log_replay(
    mut last: Local<(String, f64, f32)>,
    theatre: If<Res<Theatre>>,
    time: Res<Time<Real>>,
) {
    let (transport, eye) = (&theatre.transport, theatre.shot.eye);
    let line = format!(
        "speed={} paused={} camera={} cuts={} follow={}",
        transport.speed(),
        transport.is_paused(),
        theatre.angle.name(),
        transport.cuts(),
        theatre.followed_name(),
    );
    let (at_s, now_s) = (transport.elapsed_s(), time.elapsed_secs());
    if line != last.0 || now_s - last.2 >= STATUS_EVERY_S || transport.is_paused() && at_s != last.1
    {
        debug!("replay_s={at_s:.3} eye_y={:.1} {line}", eye.y);
        *last = (line, at_s, now_s);
    }
}
