use content::{Class, Footprint, Toughness};
use glam::{Vec2, Vec3, Vec3Swizzles};
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};
use sim::*;

use crate::table::*;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 20,
        ..ProptestConfig::default()
    }
}

/// Whether a point is inside a solid prop by more than `margin_m`. It shares no code with the rules.
fn is_in_a_prop(arena: &Arena, point: Vec3, margin_m: f32) -> bool {
    let near = arena.props.iter().filter(|prop| prop.position.xz().distance(point.xz()) < 25.0);
    near.filter(|prop| prop.kind.toughness() == Toughness::Solid).any(|prop| {
        let local = glam::Quat::from_rotation_y(-prop.yaw) * (point - prop.position) / prop.scale;
        prop.kind.solids().iter().any(|solid| {
            let offset = local.xz() - solid.offset_m;
            let outside_m = match solid.footprint {
                Footprint::Round { radius_m } => offset.length() - radius_m,
                Footprint::Box { half_m } => {
                    (offset.abs() - half_m).max(Vec2::ZERO).length()
                        + (offset.abs() - half_m).max_element().min(0.0)
                }
            };
            outside_m * prop.scale < -margin_m
                && (-3.0..solid.height_m - margin_m.max(0.0)).contains(&local.y)
        })
    })
}

/// The stage with shells of any speed that a tank file may ask for.
fn with_shell_speed(stage: &Stage, shell_m_s: f32) -> Stage {
    let text = include_str!("../../../assets/tanks.ron");
    let usual = format!("shell_m_s: {}", stage.specs.tank(Class::Striker).shell_m_s);
    assert!(text.contains(&usual));
    let text = text.replace(&usual, &format!("shell_m_s: {shell_m_s}"));
    let mut specs = content::Specs::parse(&content::Source::new("tanks.ron", &text)).unwrap();
    specs.guns = stage.specs.guns;
    Stage { specs: specs.into(), ..stage.clone() }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn no_shell_tunnels_through_ground_or_props(map in 0..3_usize, shell_m_s in 60.0..2000.0_f32, seed: u64, props in vec(any::<prop::sample::Index>(), 5)) {
        let stage = with_shell_speed(&STAGES[map], shell_m_s);
        let arena = stage.arena.clone();
        let mut table = Table::seated(stage, Rules { seed, ..rules(Mode::Ffa) }, &[(Team::Blue, Class::Striker)]);
        let solids: Vec<_> = arena.props.iter().filter(|prop| prop.kind.toughness() == Toughness::Solid).collect();
        for prop in props {
            table.shoot(0, prop.get(&solids).position + Vec3::Y);
        }
        table.run(5.0);
        prop_assert_eq!(table.count(|what| matches!(what, What::Fired { .. })), 5);
        for fired in table.events() {
            let What::Fired { velocity, .. } = fired.what else { continue };
            let landed = table.events().find(|event| matches!(event.what, What::Landed { flight, .. } if flight == fired.id));
            let reach_m = landed.map_or(velocity.xz().length() * 4.9, |landed| (landed.at - fired.at).xz().dot(velocity.xz().normalize())).min(900.0);
            let flight = Trajectory { origin: fired.at, velocity };
            for step in 0..(reach_m / 0.25) as u32 {
                let point = flight.position(step as f32 * 0.25 / velocity.xz().length());
                prop_assert!(point.y > arena.terrain.height_m(point.xz()) - 0.02, "under the ground at {point}");
                prop_assert!(!is_in_a_prop(&arena, point, 0.02), "inside a prop at {point}");
            }
        }
    }

    #[test]
    fn no_shell_tunnels_through_a_tank(shell_m_s in 60.0..2000.0_f32, range_m in 12.0..200.0_f32, bearing_deg in 0.0..360.0_f32) {
        let players = [(Team::Blue, Class::Striker), (Team::Orange, Class::Scout)];
        let mut table = Table::seated(with_shell_speed(&range(), shell_m_s), rules(Mode::Tdm), &players);
        table.run(4.0);
        table.put(0, (0.0, range_m), 0.0);
        table.put(1, (0.0, 0.0), bearing_deg);
        table.shoot(0, (0.0, 0.8, 0.0));
        table.run(0.5);
        let ricochets = table.count(|what| matches!(what, What::Ricocheted { .. }));
        prop_assert!(table.harm(1) > 0 || ricochets == 1);
    }

    #[test]
    fn no_tank_leaves_the_map_or_ends_inside_an_obstacle(
        map in 0..3_usize,
        seed: u64,
        legs in vec((0..4_u8, -1.0..1.0_f32, 0.3..6.0_f32), 24),
    ) {
        let (stage, arena) = (STAGES[map].clone(), &STAGES[map].arena);
        let mut table = Table::seated(stage, Rules { seed, ..rules(Mode::Tdm) }, &Class::ALL.map(|class| (Team::Blue, class)));
        for (intent, steer, seconds) in legs {
            for _ in 0..(seconds / TICK_S) as u32 {
                for tank in 0..3 {
                    // Left to chance, they would spend their time in open fields.
                    let body = table.tank(tank).state.body;
                    let solids = arena.props.iter().filter(|prop| prop.kind.toughness() == Toughness::Solid);
                    let nearest = || solids.map(|prop| prop.position.xz()).min_by(|a, b| a.distance_squared(body.at).total_cmp(&b.distance_squared(body.at))).unwrap();
                    let ram = |at: Vec2| Drive { throttle: 1.0, steer: body.heading().angle_to(at - body.at) * 3.0 + steer };
                    table.controls[tank].ability = true;
                    table.controls[tank].drive = match intent {
                        0 => ram(nearest()),
                        1 => ram(body.at * 2.0),
                        2 => ram(table.tank((tank + 1) % 3).at() + 0.01),
                        _ => Drive { throttle: -1.0, steer },
                    };
                }
                table.step();
                for tank in 0..3 {
                    let (position, half_width_m) = (table.tank(tank).pose.position, table.spec(tank).hull.width_m / 2.0);
                    prop_assert!(position.xz().abs().max_element() < arena.terrain.lattice.half_m() - half_width_m, "off the map at {position}");
                    prop_assert!(!is_in_a_prop(arena, position, 0.45 - half_width_m), "inside a prop at {position}");
                    prop_assert!(arena.terrain.water_depth_m(position.xz()) < 1.2, "under water at {position}");
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn a_fact_applied_twice_changes_nothing(mode in 0..4_usize, seed: u64) {
        let rules = Rules { seed, duration_s: 30.0, ..rules(Mode::ALL[mode]) };
        let mut table = Table::of_bots(STAGES[0].clone(), rules, 2, 8);
        table.run(60.0);
        prop_assert!(table.count(|what| matches!(what, What::Hit(_))) > 0 && table.world().ledger().round == 2);

        let new_world = || World::new(STAGES[0].clone(), rules, PeerId(0));
        let (mut once, mut again, mut random) = (new_world(), new_world(), Random::new(seed, 0));
        for (heard, fact) in table.facts.iter().enumerate() {
            for world in [&mut once, &mut again] {
                if let Fact::State(state) = fact && state.tick > world.now() {
                    world.advance_to(state.tick);
                }
                world.apply(fact);
            }
            // At once, and one from any time before.
            again.apply(fact);
            again.apply(&table.facts[random.index(heard + 1)]);
            prop_assert!(once.knowledge() == again.knowledge(), "after {fact:?}");
        }
    }

    #[test]
    fn the_log_adds_up_the_same_in_any_order(mode in 0..4_usize, seed: u64) {
        let rules = Rules { seed, duration_s: 40.0, ..rules(Mode::ALL[mode]) };
        let mut table = Table::of_bots(STAGES[0].clone(), rules, 2, 8);
        table.run(45.0);
        let (mut world, mut random) = (World::new(STAGES[0].clone(), rules, PeerId(0)), Random::new(seed, 0));
        while !table.facts.is_empty() {
            world.apply(&table.facts.swap_remove(random.index(table.facts.len())));
        }
        prop_assert!(world.ledger() == table.world().ledger());
    }
}
