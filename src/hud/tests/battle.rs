//! Frames of real battles, and a HUD on a GPU in memory.

use std::sync::{Arc, LazyLock};

use content::{Class, Skill, Source, Specs};
use glam::{Quat, UVec2, Vec3, Vec3Swizzles};
use hud::{LEAST_SIZE, Lens, Model, Parts, Player};
use session::{Lineup, Session};
use sim::{Arena, Controls, Event, EventId, Frame, Mode, PeerId, Rules, Stage, Tick, What};
use ui::{Drawn, Fonts, Mirror, Stats, Ui};

static STAGE: LazyLock<Stage> = LazyLock::new(|| {
    let arena = Arena::build(&Source::new("map", include_str!("../../../assets/maps/quarry.ron")));
    let specs = Specs::parse(&Source::new("tanks", include_str!("../../../assets/tanks.ron")));
    Stage { arena: arena.unwrap().into(), specs: specs.unwrap().into() }
});

/// Four frames a second, from the countdown into the results.
pub(crate) fn play(mode: Mode, tanks: u32, duration_s: f32) -> Vec<Frame> {
    let player =
        session::Player { name: "Ada".into(), class: Class::Striker, autopilot: Some(Skill::Hard) };
    let lineup = Lineup { player: Some(player), bots: tanks - 1, skills: Some([Skill::Hard; 2]) };
    let rules = Rules { mode, duration_s, score_limit: Some(500), seed: 2 };
    let mut session = Session::solo(STAGE.clone(), rules, &lineup);
    let step = |_| {
        (0..15).for_each(|_| session.step(&Controls::default()));
        session.frame()
    };
    (0..(duration_s as u32 + 5) * 4).map(step).collect()
}

/// Just after the start, with nothing having happened.
pub(crate) fn quiet(mode: Mode, tanks: u32) -> Frame {
    Frame { events: Vec::new(), ..play(mode, tanks, 6.0).swap_remove(28) }
}

/// From behind the viewer's gun.
pub(crate) fn model(frame: &Frame) -> Model {
    let tank = frame.viewer().unwrap_or(&frame.tanks[0]);
    let rotation = Quat::from_rotation_y(sim::yaw_of(tank.pose.gun_direction().xz()));
    let (anchor, forward) = (tank.pose.position + Vec3::Y * 4.0, rotation * Vec3::NEG_Z);
    let (eye, aim) = (anchor - forward * 15.0, anchor + forward * 80.0);
    Model {
        frame: Arc::new(frame.clone()),
        stage: STAGE.clone(),
        map: None,
        lens: Lens { eye, rotation, half_height: 0.49, is_sniping: false, aim },
        screen: LEAST_SIZE,
        player: Player::default(),
    }
}

pub(crate) fn now(frame: &Frame) -> Tick {
    Tick((frame.time_s * 60.0).round() as u32)
}

pub(crate) fn happen(frame: &mut Frame, at: Vec3, what: What) {
    let id = EventId { peer: PeerId(9), sequence: frame.events.len() as u32 };
    frame.events.push(Event { id, tick: now(frame), at, what });
}

pub(crate) struct Screen {
    pub hud: Ui<Model>,
    pub gpu: Mirror,
}

impl Screen {
    pub(crate) fn new() -> Self {
        let files = [
            include_bytes!("../../../assets/fonts/Inter-Medium.otf").as_slice(),
            include_bytes!("../../../assets/fonts/Inter-ExtraBold.otf"),
        ];
        let mut hud = hud::build(Fonts::new(files).unwrap(), Parts::All);
        hud.resize(UVec2::new(1280, 720), 1.0);
        Self { hud, gpu: Mirror::default() }
    }

    pub(crate) fn showing(model: &Model) -> Self {
        let mut screen = Self::new();
        screen.settle(model);
        screen
    }

    pub(crate) fn frame(&mut self, model: &Model) -> Stats {
        self.hud.update(model);
        self.gpu.follow(&mut self.hud);
        self.hud.stats()
    }

    pub(crate) fn settle(&mut self, model: &Model) {
        self.hud.settle(model);
        self.gpu.follow(&mut self.hud);
    }

    pub(crate) fn drawn(&self) -> Vec<Drawn> {
        self.gpu.drawn()
    }

    /// All its visible text, with a bar between elements.
    pub(crate) fn words(&self) -> String {
        let texts = self.hud.visible_texts().into_iter().map(|(_, text)| format!("{text}|"));
        format!("|{}", texts.collect::<String>())
    }

    #[track_caller]
    pub(crate) fn assert_says(&self, words: &str) {
        assert!(self.words().contains(words), "no {words:?} in {}", self.words());
    }
}
