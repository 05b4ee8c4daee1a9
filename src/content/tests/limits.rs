//! The limits of maps and tank files, and the cost of refusing a huge wrong one.

use content::{MAX_FILE_BYTES, Map, Source, Specs};

use crate::{TANKS, edges::check_edges};

const FIELD: &str = r#"(name: "Field", size_m: 400, tanks: 2, mirrored: true,
    blue: (flag: (0, 40), spawns: [(0, 70)]), points: [(-50, 0), (0, 0), (50, 0)])"#;

#[test]
fn a_map_is_taken_at_each_limit_and_refused_past_it() {
    let check = |from, to, cases: &[&str]| check_edges(Map::parse, &FIELD.replace(from, to), cases);
    check("Field", "$", &["<é*40>"]);
    check("400", "$", &["<2000|2001>"]);
    check("tanks: 2", "tanks: $", &["<2|1>", "<64|65>"]);
    check("(0, 70)", "$", &["<(0, 70),*64>", "(<200|201>, 0)"]);
    check("(-50, 0), (0, 0), (50, 0)", "$", &["<(0, 0),*3>"]);
    check(
        "mirrored",
        "$, mirrored",
        &[
            "version: <1|2>",
            r#"description: "<a*200>""#,
            r#"description: "< *200>""#,
            "water_level_m: <-100|-101>",
            "roughness: [<(height_m: 1, wavelength_m: 50),*8>]",
            "shapes: [<Hill(at: (0, 0), radius_m: 9, height_m: 1),*256>]",
            "shapes: [Hill(at: (0, 0), radius_m: <500|501>, height_m: 1)]",
            "water_level_m: 0, shapes: [River(path: [(0, 0), (9, 9)], width_m: 9, fords: [<(0, 0),*16>])]",
            "roads: [<(path: [(0, 0), (9, 9)], width_m: 8),*128>]",
            "roads: [(path: [<(0, 0),*64>], width_m: 8)]",
            "props: [<(kind: Tree, at: (0, 0)),*10000>]",
            "props: [(kind: Tree, at: (0, 0), scale: <4|4.1>)]",
            "rows: [<(kind: Hedge, path: [(0, 0), (9, 9)]),*512>]",
            "rows: [(kind: Hedge, path: [(0, 0), (9, 9)], spacing_m: <1|0.9>)]",
            "scatter: [<(kind: Tree, at: (0, 0), radius_m: 9, count: 1),*256>]",
            "scatter: [(kind: Tree, at: (0, 0), radius_m: 9, count: <5000|5001>)]",
            "gates: [<(at: (0, 0), width_m: 9),*32>]",
            "pads: [<(kind: Speed, at: (0, 0)),*64>]",
            "spawns: [<(0, 0),*64>]",
            r#"look: (swaps: {<"models/@": "models/rock",*1024>})"#,
        ],
    );
}

#[test]
fn an_asset_s_id_in_a_map_may_have_200_bytes() {
    let refusal = |end: &str| {
        let look = format!(r#"look: (ambience: "sounds/{}{end}"), mirrored"#, "é".repeat(96));
        Map::parse(&Source::new("test.ron", &FIELD.replace("mirrored", &look))).err()
    };
    assert_eq!(refusal("a"), None);
    assert!(refusal("aa").unwrap().cause.contains("200 bytes"));
}

#[test]
fn a_tank_file_is_taken_at_a_limit_and_refused_past_it() {
    for (field, case) in [("health", "<50000|50001>"), ("reload_s", "<0.2|0.19>")] {
        let name = format!("{field}: ");
        let (before, rest) = TANKS.split_once(&name).unwrap();
        let after = &rest[rest.find(',').unwrap()..];
        check_edges(Specs::parse, &format!("{before}{name}${after}"), &[case]);
    }
}

#[test]
fn a_file_is_taken_at_its_largest_and_refused_past_it() {
    check_edges(Source::parse::<Vec<u8>>, "[$]", &["<0,*250000>"]);
    let spaces = vec![b' '; MAX_FILE_BYTES as usize + 1];
    assert!(Source::decode("", &spaces[1..]).is_ok());
    assert!(Source::decode("", &spaces).unwrap_err().cause.contains("4 MiB"));
}

#[test]
fn a_huge_wrong_file_gets_a_short_refusal() {
    let (word, values) = ("é".repeat(500_000), " 0".repeat(1_000_000));
    for (text, cause) in [
        (format!("({word}: {values})"), "there is no field"),
        (format!(r#"(look: (sky: "{word}"))"#), "is not a colour"),
        ("(".repeat(4_000_000), "cut short"),
    ] {
        let error = Map::parse(&Source::new("huge.ron", &text)).unwrap_err();
        assert!(error.cause.len() < 1000 && error.cause.contains(cause), "{cause}");
    }
}
