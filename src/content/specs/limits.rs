//! The ranges within which the rules are known to hold.

use super::{Class, Skill, Specs};
use crate::{Check, Checked, Source, ranges};

pub(super) fn check(specs: &Specs, source: &Source) -> Checked {
    let root = Check::root(source);
    for class in Class::ALL {
        let (check, tank) = (root.field(class.id()), specs.tank(class));
        ranges!(check, tank, {
            health: 1..=50_000,
            forward_m_s: 2.0..=30.0,
            reverse_m_s: 2.0..=30.0,
            to_top_speed_s: 0.2..=20.0,
            hull_turn_deg_s: 20.0..=360.0,
            turret_turn_deg_s: 10.0..=720.0,
            damage: 1..=50_000,
            reload_s: 0.2..=60.0,
            shell_m_s: 60.0..=2000.0,
            spots_at_m: 20.0..=600.0,
            barrel_m: 1.0..=8.0,
        });
        // Paths are planned for one width of tank, so a hull cannot grow far.
        ranges!(check.field("hull"), tank.hull, {
            length_m: 4.2..=7.5, width_m: 2.6..=4.2, height_m: 1.0..=2.5,
        });
        ranges!(check.field("turret"), tank.turret, {
            length_m: 1.0..=4.2, width_m: 1.0..=3.5, height_m: 0.5..=2.0,
        });
    }
    for skill in Skill::ALL {
        ranges!(root.field(skill.id()), specs.skill(skill), {
            reaction_s: 0.0..=5.0, miss_deg: 0.0..=20.0, cunning: 0.0..=1.0,
        });
    }
    ranges!(root.field("guns"), specs.guns, {
        depression_deg: 0.0..=45.0,
        elevation_deg: 1.0..=60.0,
        spread_at_rest_deg: 0.0..=10.0,
        spread_moving_deg: specs.guns.spread_at_rest_deg..=10.0,
        settle_s: 0.05..=10.0,
    });
    ranges!(root.field("armour"), specs.armour, {
        front_factor: 0.0..=10.0,
        side_factor: 0.0..=10.0,
        rear_factor: 0.0..=10.0,
        ricochet_past_deg: 30.0..=90.0,
        ricochet_factor: 0.0..=1.0,
        track_speed_factor: 0.0..=1.0,
        track_repair_s: 0.0..=30.0,
        engine_power_factor: 0.1..=1.0,
        engine_repair_s: 0.0..=30.0,
    });
    ranges!(root.field("abilities"), specs.abilities, {
        cooldown_s: 1.0..=600.0,
        boost_s: 0.0..=30.0,
        boost_speed_factor: 1.0..=1.6,
        smoke_s: 1.0..=10.0,
        smoke_radius_m: 2.0..=40.0,
        harden_s: 0.0..=30.0,
        harden_damage_factor: 0.0..=1.0,
    });
    ranges!(root.field("pads"), specs.pads, {
        refill_s: 5.0..=600.0,
        repair_share: 0.0..=1.0,
        speed_s: 0.0..=120.0,
        speed_factor: 1.0..=1.6,
        reload_s: 0.0..=120.0,
        reload_factor: 0.2..=1.0,
    });
    ranges!(root.field("modes"), specs.modes, {
        countdown_s: 0.0..=60.0,
        results_s: 1.0..=600.0,
        respawn_s: 1.0..=60.0,
        protection_s: 0.0..=30.0,
        spotted_s: 0.5..=60.0,
        flag_return_s: 1.0..=600.0,
        point_radius_m: 5.0..=50.0,
        point_capture_s: 1.0..=120.0,
    });
    Ok(())
}
