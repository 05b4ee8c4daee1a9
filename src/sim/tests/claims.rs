//! An owner checks what it is asked.

use content::Class;
use glam::{Vec2, Vec3};
use sim::*;

use crate::table::*;

fn fair_claim(table: &Table) -> Claim {
    let point = Vec3::new(table.spec(1).hull.width_m / 2.0, 0.5, 0.0);
    Claim {
        shooter: TankId(0),
        fired: table.world().now(),
        victim: TankId(1),
        life: table.tank(1).state.life,
        plate: Plate { section: Section::Hull, point, direction: Vec3::NEG_X },
        ricocheted: false,
    }
}

#[test]
fn a_claim_is_applied_once_and_no_faster_than_the_gun_reloads() {
    let mut table = Table::duel(Class::Striker, 90.0);
    let claim = fair_claim(&table);
    let mut ask = |claim: Claim| table.peers[1].handle_request(PeerId(0), Request::Claim(claim));
    assert_eq!(ask(claim), Ok(()));
    assert_eq!(ask(claim), Err(Refusal::Outdated));
    assert_eq!(ask(Claim { fired: claim.fired + 5, ..claim }), Err(Refusal::TooSoon));
    assert_eq!(table.harm(1), table.spec(0).damage);
}

#[test]
fn an_unfair_claim_is_refused_with_its_reason() {
    type Spoil = fn(&mut Table, &mut Claim);
    let cases: [(Spoil, Refusal); 8] = [
        (|_, claim| claim.victim = TankId(0), Refusal::NotMine),
        (|_, claim| claim.shooter = TankId(1), Refusal::NotTheirs),
        (|_, claim| claim.life += 1, Refusal::Outdated),
        (|table, _| table.run(9.0), Refusal::Outdated),
        (|_, claim| claim.fired = claim.fired.after(2.0), Refusal::Outdated),
        (|_, claim| claim.plate.point = Vec3::ZERO, Refusal::Impossible),
        (|_, claim| claim.plate.point.y = f32::NAN, Refusal::Impossible),
        (|table, _| table.put(0, (0.0, 270.0), 0.0), Refusal::TooFar),
    ];
    for (index, (spoil, refusal)) in cases.into_iter().enumerate() {
        let mut table = Table::duel(Class::Striker, 90.0);
        let mut claim = fair_claim(&table);
        spoil(&mut table, &mut claim);
        assert_eq!(
            table.peers[1].handle_request(PeerId(0), Request::Claim(claim)),
            Err(refusal),
            "case {index}"
        );
        assert_eq!(table.harm(1), 0);
    }
}

#[test]
fn the_coordinator_refuses_what_a_tank_could_not_have_done() {
    let mut table = Table::duel(Class::Striker, 90.0);
    let touch = |tank: u32, object: Object| Request::Touch { tank: TankId(tank), object };
    let smash =
        |prop: usize| Request::Break { tank: TankId(1), round: 1, prop, falls_toward: Vec2::X };
    for (to, request, refusal) in [
        (0, touch(1, Object::Pad(1)), Refusal::TooFar),
        (0, touch(0, Object::Pad(1)), Refusal::NotTheirs),
        (0, touch(1, Object::Pad(99)), Refusal::Outdated),
        (0, touch(1, Object::Flag(Team::Blue)), Refusal::Outdated),
        (0, smash(0), Refusal::Impossible),
        (0, smash(9999), Refusal::Impossible),
        (1, smash(1), Refusal::NotMine),
    ] {
        let before = table.peers[to].world().knowledge().clone();
        assert_eq!(table.peers[to].handle_request(PeerId(1), request), Err(refusal), "{request:?}");
        assert!(*table.peers[to].world().knowledge() == before);
    }
    assert_eq!(table.peers[1].order(Order::OpenRound), Err(Refusal::NotMine));
}
