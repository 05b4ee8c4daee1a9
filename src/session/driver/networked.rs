//! The thread of a LAN match. It sleeps on the socket between ticks, so a claim is answered as it comes.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use net::{Command, Line, Node};
use sim::{Controls, Frame, Remark, Stage, TankId};

use super::{Party, STEP, desk::Desk, herald::Herald};
use crate::{Lan, Outcome, Recording, netcode::Gauge};

const PARTY_EVERY: Duration = Duration::from_millis(250);
/// With no ghosts to move, the overlay changes only as often as attention does.
const NETCODE_EVERY: Duration = Duration::from_millis(100);
/// A window that has stalled with a key down must not drive its tank into the enemy for ever.
const CONTROLS_HOLD_FOR: Duration = Duration::from_secs(3);
/// Long enough to repeat a farewell that was lost.
const LINGERS_FOR: Duration = Duration::from_millis(80);

/// Through the player's eyes, or else those of the tank that is watched, or else any player's.
pub(super) fn scene(node: &Node, watched: Option<TankId>) -> Option<(&Stage, Frame)> {
    let game = node.game()?;
    let world = game.world();
    let first = || world.tanks().first().map(sim::Tank::id);
    let viewer =
        game.player().or(watched.filter(|&tank| world.tank(tank).is_some())).or_else(first);
    let mut frame = world.frame(viewer);
    // A new match, a new welcome and a new pair of eyes are each a jump.
    let parts = [node.roster().games, node.id().0, viewer.map_or(0, |tank| tank.0)];
    frame.cut =
        parts.into_iter().fold(frame.cut, |cut, part| cut.wrapping_mul(1021).wrapping_add(part));
    frame.viewer().is_some().then_some((world.stage(), frame))
}

pub(super) fn run(mut lan: Lan, desk: &Desk, mut herald: Herald) {
    let (mut gauge, addresses) = (Gauge::default(), lan.addresses());
    let (mut netcode_at, mut party_at, mut party_revision) = (Duration::ZERO, Duration::ZERO, 0);
    let mut chat: Arc<[Remark]> = Arc::default();
    loop {
        let node = lan.parts().0;
        let next_tick = node.time_of(node.tick() + 1);
        lan.listen_until(next_tick.min(lan.now() + STEP + STEP / 4));
        let asked = desk.take();
        asked.commands.into_iter().for_each(|command| lan.command(command));
        if asked.wants_to_stop {
            lan.command(Command::Leave);
        }
        let is_steered = asked.steered_at.is_some_and(|at| at.elapsed() < CONTROLS_HOLD_FOR);
        let controls = if is_steered { asked.controls } else { Controls::default() };
        lan.advance(&controls, asked.camera);

        let (result, failure) = (lan.node().take_result(), lan.failure());
        let has_recorded = lan.recording.as_ref().is_none_or(Recording::has_ended);
        let (now, (node, limiter)) = (lan.now(), lan.parts());
        if node.revision() != party_revision {
            chat = node.roster().lines.iter().map(Line::remark).collect();
        }
        match scene(node, asked.watched) {
            Some((stage, frame)) => {
                let frame =
                    Frame { chat: chat.clone(), is_out_of_touch: node.is_out_of_touch(), ..frame };
                let since_the_tick = now.saturating_sub(node.time_of(node.tick()));
                gauge.look(node, limiter, now, |_| None);
                let netcode = (now >= netcode_at).then(|| {
                    netcode_at = now + NETCODE_EVERY;
                    gauge.read(node, |_| None)
                });
                desk.show(stage, frame, Instant::now() - since_the_tick.min(STEP), netcode);
            }
            None if node.game().is_none() => desk.read(|shown| shown.scene = None),
            None => {}
        }
        if now >= party_at
            || node.revision() != party_revision
            || result.is_some()
            || failure.is_some()
        {
            (party_at, party_revision) = (now + PARTY_EVERY, node.revision());
            let party = Arc::new(Party::of(node, failure.clone(), addresses.clone(), has_recorded));
            desk.read(|shown| shown.party = Some(party));
        }
        herald.hear(result.as_ref().and_then(Outcome::of));
        herald.report_if_due(desk);
        if failure.is_some() {
            lan.listen_until(lan.now() + LINGERS_FOR);
            lan.recording.iter().for_each(Recording::finish);
            return herald.report_if_due(desk);
        }
    }
}
