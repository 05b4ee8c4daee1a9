//! What a camera needs, and what is kept on the GPU for it.

use std::{cell::RefCell, collections::HashSet, time::Duration};

use content::baked::{Blob, Mip, Mips};
use glam::{Affine3A, Mat4, Quat, Vec2, Vec3};
use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use stream::{Availability, Bounds, Chain, Glimpse, Residency, Resize, Sight, Want};

const MB: u64 = 1_000_000;
const FRAME: Duration = Duration::from_millis(16);
const SPAN_M: f32 = 4.0;

fn sight(fov_deg: f32) -> Sight {
    let lens = Mat4::perspective_infinite_reverse_rh(fov_deg.to_radians(), 2.0, 0.1);
    Sight::new(Affine3A::IDENTITY, lens, Vec2::new(2000.0, 1000.0))
}

fn cube(centre: Vec3) -> Bounds {
    Bounds { centre, half: Vec3::ONE }
}

#[test]
fn a_pixel_covers_more_with_distance_and_less_with_zoom() {
    let pixel_m = |fov_deg, z| sight(fov_deg).glimpse(cube(Vec3::Z * z)).unwrap().pixel_m;
    assert!((pixel_m(90.0, -11.0) - 0.02).abs() < 1e-6);
    assert!((pixel_m(90.0, -101.0) - 0.2).abs() < 1e-5);
    let zoomed_deg = 0.1f32.atan().to_degrees() * 2.0;
    assert!((pixel_m(zoomed_deg, -101.0) - 0.02).abs() < 1e-5);
}

#[test]
fn what_is_outside_the_picture_is_not_seen() {
    for centre in [[0.0, 0.0, 5.0], [30.0, 0.0, -10.0], [0.0, -13.0, -10.0]] {
        assert_eq!(sight(90.0).glimpse(cube(centre.into())), None, "{centre:?}");
    }
    assert!(sight(90.0).glimpse(cube(Vec3::new(22.0, 0.0, -10.0))).is_some());
}

#[test]
fn ground_that_reaches_under_the_camera_is_measured_where_it_enters_the_picture() {
    let ground = Bounds { centre: Vec3::NEG_Y * 5.0, half: Vec3::new(50.0, 0.0, 50.0) };
    assert!((sight(90.0).glimpse(ground).unwrap().pixel_m - 0.01).abs() < 1e-6);
}

#[test]
fn without_perspective_distance_changes_nothing() {
    let lens = Mat4::orthographic_rh(-10.0, 10.0, -5.0, 5.0, 0.0, 1000.0);
    let sight = Sight::new(Affine3A::IDENTITY, lens, Vec2::new(2000.0, 1000.0));
    for z in [-5.0, -500.0] {
        assert!((sight.glimpse(cube(Vec3::Z * z)).unwrap().pixel_m - 0.01).abs() < 1e-6);
    }
}

fn blob(key: usize, side: u32) -> Blob {
    Blob::of(format!("{key} {side}").as_bytes())
}

fn chain(key: usize, gain: f32) -> Chain {
    let mip = |side: u32| Mip { side, blob: blob(key, side), gain };
    let large = Some([256, 512, 1024, 2048].map(mip).into());
    Chain { label: key.to_string().into(), small_side: 128, large, is_pinned: false }
}

/// Stands for the GPU, and for a disk that has every part but those that are `absent`.
struct Rig {
    residency: Residency<usize>,
    now: Duration,
    sides: Vec<u32>,
    filling: Vec<Resize<usize>>,
    retiring: Vec<u64>,
    absent: RefCell<HashSet<Blob>>,
    wants: Vec<Want>,
    resizes: usize,
    fails: bool,
}

impl Rig {
    fn new(count: usize, budget_bytes: u64, bytes_per_texel: u64) -> Self {
        let mut residency = Residency::new(budget_bytes, bytes_per_texel);
        (0..count).for_each(|key| residency.add(key, chain(key, 0.1)));
        Self {
            residency,
            now: Duration::ZERO,
            sides: vec![128; count],
            filling: Vec::new(),
            retiring: Vec::new(),
            absent: RefCell::default(),
            wants: Vec::new(),
            resizes: 0,
            fails: false,
        }
    }

    /// Each texture in view is given with the side that it needs.
    fn frame(&mut self, view: &[(usize, f32)]) {
        self.now += FRAME;
        self.retiring.drain(..).for_each(|bytes| self.residency.release(bytes));
        for resize in self.filling.drain(..) {
            self.sides[resize.key] = if self.fails { self.sides[resize.key] } else { resize.side };
            self.retiring.push(self.residency.settle(self.now, &resize, !self.fails));
        }
        self.residency.look_away();
        for &(key, side) in view {
            let glimpse = Glimpse { pixel_m: SPAN_M / side, share: 0.1, distance_m: 8000.0 / side };
            self.residency.see(key, SPAN_M, glimpse);
        }
        let plan =
            self.residency.plan(self.now, |blob| match self.absent.borrow().contains(&blob) {
                true => Availability::Coming,
                false => Availability::AtHand,
            });
        self.wants = plan.wants.unwrap_or(std::mem::take(&mut self.wants));
        self.resizes += plan.resizes.len();
        self.filling = plan.resizes;
    }

    fn watch(&mut self, view: &[(usize, f32)], seconds: u32) {
        (0..seconds * 63).for_each(|_| self.frame(view));
    }

    fn wanted(&self) -> Vec<Blob> {
        self.wants.iter().map(|want| want.blob).collect()
    }
}

fn chain_bytes(side: u32) -> u64 {
    (0..=side.ilog2()).map(|level| Mips::level_bytes(side >> level) as u64).sum()
}

#[test]
fn each_texture_gets_the_mips_that_it_needs_and_no_more() {
    let mut rig = Rig::new(4, 100 * MB, 1);
    rig.watch(&[(0, 100.0), (1, 513.0), (2, 9000.0)], 1);
    assert_eq!(rig.sides, [128, 1024, 2048, 128]);
    assert_eq!(rig.residency.bytes(), rig.sides.iter().map(|&side| chain_bytes(side)).sum());
    assert_eq!((rig.residency.sharpness().seen, rig.residency.sharpness().blurred), (3, 0));
}

#[test]
fn near_comes_before_far_noisy_before_smooth_and_small_before_large() {
    let mut rig = Rig::new(2, 100 * MB, 1);
    rig.residency.add(2, chain(2, 0.3));
    rig.sides.push(128);
    rig.frame(&[(0, 200.0), (1, 1000.0), (2, 200.0)]);
    let order = [(1, 256), (1, 512), (2, 256), (0, 256), (1, 1024)];
    assert_eq!(rig.wanted(), order.map(|(key, side)| blob(key, side)));
}

#[test]
fn a_texture_grows_as_far_as_its_parts_have_come_and_turning_away_cancels_the_rest() {
    let mut rig = Rig::new(1, 100 * MB, 1);
    rig.absent.borrow_mut().insert(blob(0, 1024));
    rig.watch(&[(0, 2000.0)], 1);
    let sharpness = rig.residency.sharpness();
    assert_eq!((rig.sides[0], sharpness.worst_mips, sharpness.sharpening), (512, 2, 1));
    rig.watch(&[], 1);
    assert_eq!((rig.sides[0], rig.wanted()), (512, vec![]));
}

#[test]
fn nothing_is_dropped_until_its_room_is_needed_and_then_what_was_seen_longest_ago() {
    let mut rig = Rig::new(5, 28 * MB, 1);
    (0..4).for_each(|key| rig.watch(&[(key, 2000.0)], 5));
    assert_eq!(rig.sides, [2048, 2048, 2048, 2048, 128]);
    rig.watch(&[(4, 2000.0)], 5);
    assert!(rig.sides[0] < 2048);
    assert_eq!(rig.sides[1..], [2048; 4]);
}

#[test]
fn two_that_are_needed_about_equally_do_not_take_turns() {
    let mut rig = Rig::new(6, 24 * MB, 1);
    let view = |frame: usize| {
        Vec::from_iter((0..6).map(|key| (key, 1800.0 + ((key + frame / 20) % 3) as f32 * 100.0)))
    };
    (0..100).for_each(|frame| rig.frame(&view(frame)));
    let settled = rig.resizes;
    (100..2000).for_each(|frame| rig.frame(&view(frame)));
    assert!(rig.residency.sharpness().blurred > 0);
    assert_eq!(rig.resizes, settled);
}

#[test]
fn a_lowered_budget_is_met_and_starting_over_drops_all() {
    let mut rig = Rig::new(8, 100 * MB, 1);
    let view = Vec::from_iter((0..8).map(|key| (key, 2000.0)));
    rig.watch(&view, 1);
    rig.residency.set_budget(10 * MB);
    rig.watch(&view, 1);
    assert!(rig.residency.bytes() <= 10 * MB && rig.sides.iter().all(|&side| side >= 512));
    rig.residency.start_over();
    rig.watch(&[], 1);
    assert_eq!(rig.sides, [128; 8]);
}

#[test]
fn a_part_that_cannot_be_decoded_is_not_tried_for_ever() {
    let mut rig = Rig::new(1, 100 * MB, 1);
    rig.fails = true;
    rig.watch(&[(0, 2000.0)], 20);
    assert_eq!((rig.resizes, rig.residency.sharpness().sharpening), (3, 0));
    assert_eq!(rig.residency.bytes(), chain_bytes(128));
}

#[test]
fn a_pinned_texture_is_whole_unseen_and_an_unlisted_one_waits_for_its_list() {
    let mut rig = Rig::new(0, 100 * MB, 1);
    rig.residency.add(0, Chain { is_pinned: true, ..chain(0, 0.1) });
    rig.residency.add(1, Chain { large: None, ..chain(1, 0.1) });
    rig.sides = vec![128; 2];
    rig.watch(&[(1, 500.0)], 1);
    assert_eq!((&rig.sides[..], rig.residency.sharpness().unlisted), (&[2048, 128][..], 1));
    rig.residency.list(1, chain(1, 0.1).large.unwrap());
    rig.watch(&[(1, 500.0)], 1);
    assert_eq!((rig.sides[1], rig.residency.sharpness().unlisted), (512, 0));
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_point_in_the_picture_needs_more_than_its_box_asks_for(
        (yaw, pitch) in (-3.1..3.1f32, -1.5..1.5f32),
        centre in prop::array::uniform3(-20.0..20.0f32),
        half in prop::array::uniform3(0.0..15.0f32),
    ) {
        let turn = Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch);
        let lens = Mat4::perspective_infinite_reverse_rh(1.0, 2.0, 0.1);
        let sight = Sight::new(Affine3A::from_quat(turn), lens, Vec2::new(2000.0, 1000.0));
        let whole = Bounds { centre: centre.into(), half: half.into() };
        for index in 0..9 * 9 * 9 {
            let step = Vec3::from([index % 9, index / 9 % 9, index / 81].map(|it| it as f32));
            let centre = whole.centre + whole.half * (step / 4.0 - 1.0);
            if let Some(point) = sight.glimpse(Bounds { centre, half: Vec3::ZERO }) {
                prop_assert!(sight.glimpse(whole).unwrap().pixel_m <= point.pixel_m * 1.001);
            }
        }
    }

    #[test]
    fn the_budget_is_never_exceeded_and_a_still_view_comes_to_rest(
        budget_mb in 8..120u64,
        is_unpacked: bool,
        views in prop::collection::vec(
            (prop::collection::vec((0..20usize, 50.0..4000.0f32), 0..20), 1..30),
            1..12,
        ),
    ) {
        let mut rig = Rig::new(20, budget_mb * MB, if is_unpacked { 4 } else { 1 });
        for (view, frames) in &views {
            for _ in 0..*frames {
                rig.frame(view);
                prop_assert!(rig.residency.bytes() <= budget_mb * MB);
            }
        }
        let view = &views[views.len() - 1].0;
        rig.watch(view, 5);
        let settled = rig.resizes;
        rig.watch(view, 2);
        prop_assert_eq!((rig.resizes, rig.residency.sharpness().sharpening), (settled, 0));
    }
}
