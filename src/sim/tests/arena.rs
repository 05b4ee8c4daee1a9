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

/// What building the range says, with one of its lists put in place of its rows.
fn fault_with(list: &str) -> Option<String> {
    let text = RANGE.replace("rows: [(kind: Wall, path: [(160, 0), (256, 0)])]", list);
    Arena::build_to_show(&Source::new("mine.ron", &text)).err().map(|error| error.cause)
}

/// To and fro between two places.
fn zigzag(ends: [&str; 2], points: usize) -> String {
    Vec::from_iter(ends.into_iter().cycle().take(points)).join(", ")
}

#[test]
fn a_map_has_up_to_30_000_props() {
    // The range has four of its own, and each whole leg has 500.
    let legs = zigzag(["(-250, -50)", "(250, -50)"], 60);
    let fence = |x: i32| format!("rows: [(kind: Fence, spacing_m: 1, path: [{legs}, ({x}, -50)])]");
    assert_eq!(fault_with(&fence(-246)), None);
    assert!(fault_with(&fence(-247)).unwrap().contains("`rows[0]` takes the map past the limit"));
}

#[test]
fn a_map_that_would_take_minutes_to_build_is_refused() {
    // Each of these roads is 63 looks at the whole lattice, so 43 of them come within the limit.
    let road = format!("(width_m: 8, path: [{}]),", zigzag(["(-300, -300)", "(300, 300)"], 64));
    let pile =
        format!("(kind: Rock, spacing_m: 1, path: [{}]),", zigzag(["(0, 50)", "(5, 50)"], 64));
    let scatter = "scatter: [(kind: Tree, at: (0, 50), radius_m: 1, count: 5000)]";
    for (list, blamed) in [
        (format!("roads: [{}]", road.repeat(128)), "`roads[43]`"),
        (format!("rows: [{}], {scatter}", pile.repeat(64)), "`scatter[0]`"),
    ] {
        let fault = fault_with(&list).unwrap();
        assert!(fault.contains(blamed) && fault.contains("too slow to build"), "{fault}");
    }
}
