//! Records a minute of bots, seeks to the last kill, and steps backwards through it.

use std::{error::Error, sync::Arc};

use content::{Class, Skill, Source, Specs};
use replay::{Heading, MomentKind, Recorder, Replay, Scribe, Transport, Witness};
use sim::{Arena, Entrant, Frame, Mode, Order, Peer, PeerId, Pilot, Rules, Stage, Team, World};

type Fallible<T> = Result<T, Box<dyn Error>>;

const ME: PeerId = PeerId(0);
const RULES: Rules = Rules { mode: Mode::Tdm, duration_s: 60.0, score_limit: None, seed: 1 };

fn battle() -> Fallible<Peer> {
    let map = Source::new("map", include_str!("../../../assets/maps/quarry.ron"));
    let tanks = Source::new("tanks", include_str!("../../../assets/tanks.ron"));
    let stage = Stage { arena: Arena::build(&map)?.into(), specs: Specs::parse(&tanks)?.into() };
    let mut peer = Peer::new(ME, World::new(stage, RULES, ME));
    for seat in 0..12 {
        let (name, team) = (format!("Bot {seat}").into(), Some(Team::BOTH[seat % 2]));
        let (class, pilot) = (Class::ALL[seat % 3], Pilot::Bot(Skill::Hard));
        peer.order(Order::Seat(Entrant { name, team, class, pilot, owner: ME })).expect("a seat");
    }
    peer.order(Order::OpenRound).expect("a round");
    peer.step(&Default::default());
    Ok(peer)
}

/// The bytes of a file. A game would give the scribe a `File`, on a thread of its own.
fn record(mut peer: Peer) -> Fallible<Vec<u8>> {
    let (map, manifest) = ("Quarry".into(), "".into());
    let heading = Heading { match_id: 1, round: 1, recorded_at: 0, map, rules: RULES, manifest };
    let witness = Witness { peer: ME, look: None, chat: &Arc::default() };
    let mut recorder = Recorder::new(heading, peer.world(), witness);
    let mut scribe = Scribe::new(Vec::new(), recorder.heading(), recorder.stage())?;
    while !recorder.has_ended() {
        peer.step(&Default::default());
        while peer.poll().is_some() {}
        recorder.observe(peer.world(), witness);
        std::iter::from_fn(|| recorder.poll()).try_for_each(|batch| scribe.write(&batch))?;
    }
    recorder.finish();
    std::iter::from_fn(|| recorder.poll()).try_for_each(|batch| scribe.write(&batch))?;
    Ok(scribe.finish()?)
}

/// Jumps to `from_s`, and goes back half a second at a time.
fn rewind(replay: &mut Replay, from_s: f64) -> Vec<Frame> {
    let mut transport = Transport::new(replay.about().span_s.clone());
    transport.jump_to(from_s);
    let step_back = |_| {
        transport.step(-30);
        replay.frame(transport.time_s(), None)
    };
    (0..8).map(step_back).collect()
}

fn main() -> Fallible<()> {
    let bytes = record(battle()?)?;
    println!("The recording is {} bytes.", bytes.len());
    let mut replay = Replay::from_bytes("the example", bytes)?;

    let mut kills = replay.moments().iter().filter_map(|moment| match moment.kind {
        MomentKind::Kill { victim, .. } => Some((moment.time_s(), victim)),
        _ => None,
    });
    let (killed_s, victim) = kills.next_back().ok_or("nobody was destroyed")?;
    println!("Of its {:.0} s, the last kill is at {killed_s:.2} s.", replay.about().duration_s());

    for frame in rewind(&mut replay, killed_s + 1.25) {
        let tank = frame.tank(victim).ok_or("the victim has no seat")?;
        let (time_s, score, at) = (frame.time_s, frame.team_scores, tank.pose.position);
        println!(
            "{time_s:6.2} s  score {score:?}  {} has {:3} health at {at:.1}",
            tank.name, tank.health
        );
    }
    Ok(())
}

#[test]
fn a_step_backwards_shows_what_playing_forwards_does() -> Fallible<()> {
    let bytes = record(battle()?)?;
    let backwards = rewind(&mut Replay::from_bytes("one", bytes.clone())?, 42.0);
    assert!(backwards.is_sorted_by(|later, earlier| later.time_s > earlier.time_s));
    let mut forwards = Replay::from_bytes("another", bytes)?;
    for frame in backwards.iter().rev() {
        assert!(*frame == forwards.frame(frame.time_s, None), "at {} s", frame.time_s);
    }
    main()
}
