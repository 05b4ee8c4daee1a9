use content::Source;
use sim::Arena;

use crate::table::*;

/// FNV-1a over the bits of everything that the generator decides.
fn fingerprint(arena: &Arena) -> u64 {
    let props = arena
        .props
        .iter()
        .flat_map(|prop| [prop.position.x, prop.position.y, prop.position.z, prop.yaw, prop.scale]);
    let numbers = arena.terrain.heights_m.iter().chain(&arena.terrain.roads).copied().chain(props);
    numbers.fold(0xcbf2_9ce4_8422_2325, |hash, number| {
        (hash ^ u64::from(number.to_bits())).wrapping_mul(0x100_0000_01b3)
    })
}

/// Peers and replays rebuild the ground from a map's text. If this changes, so must the map version.
#[test]
fn version_1_of_the_generator_is_pinned() {
    let arena = Arena::build(&Source::new("pinned.ron", include_str!("pinned.ron"))).unwrap();
    assert_eq!((arena.props.len(), fingerprint(&arena)), (74, 6_950_465_867_379_113_308));
}

#[test]
fn a_mirrored_map_is_the_same_for_both_teams() {
    for stage in STAGES.iter() {
        let heights_m = &stage.arena.terrain.heights_m;
        let difference_m = heights_m
            .iter()
            .zip(heights_m.iter().rev())
            .map(|(a, b)| (a - b).abs())
            .fold(0.0, f32::max);
        assert_near(difference_m, 0.0, 0.01);
    }
}

#[test]
fn a_site_that_cannot_be_driven_to_is_refused_with_its_line_and_cause() {
    for (from, to, cause) in [
        ("(100, 260)]", "(200, -100)]", "`blue.spawns[1]` is at (200, -100), inside the Shed"),
        ("(100, 260)]", "(100, 900)]", "`blue.spawns[1]` is off the map"),
        ("(100, 260)]", "(100, 297)]", "on the bank at the map's edge"),
        (
            "flag: (0, -150)",
            "flag: (-210, 220)",
            "`orange.flag` is at (-210, 220), in or beside deep water",
        ),
        ("flag: (0, 150)", "flag: (0, -140)", "within 30 m of the other team's flag"),
        ("[(-100, 0),", "[(-10, 0),", "`points[1]` is within 30 m of another point"),
        (
            "(100, 260)]",
            "(100, -250)]",
            "`blue.spawns[1]` is within 30 m of a spawn of the other team",
        ),
        ("[(-100, 0),", "[(-220, 0),", "`points[0]` is at (-220, 0), which no tank can reach"),
        (
            "Speed, at: (100, 140)",
            "Speed, at: (-220, 32)",
            "`pads[1]` is at (-220, 32), on or beside a cliff",
        ),
    ] {
        let error = Arena::build(&Source::new("mine.ron", &RANGE.replace(from, to))).unwrap_err();
        let line = RANGE.lines().position(|line| line.contains(from)).unwrap() + 1;
        assert!(error.cause.contains(cause), "{error}");
        assert_eq!((error.file.as_str(), error.line), ("mine.ron", Some(line)), "{error}");
    }
}
