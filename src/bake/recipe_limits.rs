//! Each sort of recipe is taken at its limits, and refused just past them.

#[path = "../content/tests/edges.rs"]
mod edges;

use content::Source;

use crate::{briefings, materials, models, sounds};
use edges::check_edges;

#[test]
fn of_materials() {
    let check = |frame, cases: &[&str]| check_edges(materials::Recipe::parse, frame, cases);
    check(
        "(layers: [()], $)",
        &["side: <64|32>", "side: <4096|8192>", "tile_m: <0.1|0.09>", "tile_m: <100|101>"],
    );
    check("(layers: [$])", &["<(),*32>", r#"<(pattern: Picture(id: "@")),*4>"#]);
    check(
        "(layers: [($)])",
        &[
            "only: [<Fill,*4>]",
            r##"paint: [<"#000000",*16>]"##,
            "height_m: <-2|-2.1>",
            "pattern: Noise(octaves: <8|9>)",
            "pattern: Noise(blocks: <512|513>)",
            "pattern: Noise(size_m: <100|101>)",
            "pattern: Cells(count: (1, <128|129>))",
            "pattern: Bricks(count: (<256|257>, 1))",
            "pattern: Stripes(count: (<-512|-513>, 1))",
            "pattern: Scatter(count: <200000|200001>, size_m: (0.01, 0.01))",
            "pattern: Scatter(grid: (<256|257>, 1))",
            "pattern: Scatter(bunch: <64|65>)",
            r#"pattern: Picture(id: "a", repeats: (1, <16|17>))"#,
        ],
    );
}

const SHAPES: &str = r#"(coats: [(name: "a", material: "skin")], pieces: [(shapes: [$])])"#;

#[test]
fn of_models() {
    check_edges(
        models::Recipe::parse,
        "($)",
        &[
            r#"pieces: [<(name: "@", shapes: [Group()]),*16>]"#,
            r#"pieces: [(name: "<a*40>", shapes: [Group()])]"#,
            r#"pieces: [(shapes: [Group()])], coats: [<(name: "@", material: "skin"),*64>]"#,
        ],
    );
    check_edges(
        models::Recipe::parse,
        SHAPES,
        &[
            r#"<Panel(coat: "a", size_m: (1, 1)),*4096>"#,
            r#"Panel(coat: "a", size_m: (1, <0.005|0.004>))"#,
            "Group(at: (0, 0, <-200|-201>))",
            "Group(repeat: <128|129>)",
            "Group(scale: (1, 1, <50|51>))",
            r#"Pipe(coat: "a", radius_m: 1, path: [<(0, @, 0),*32>])"#,
            r#"Lathe(coat: "a", profile: [(0, 1), (1, 1)], sides: <48|49>)"#,
            r#"Rock(coat: "a", at: (0, 0, 0), size_m: (1, 1, 1), facets: <40|41>)"#,
            r#"Lump(coat: "a", at: (0, 0, 0), size_m: (1, 1, 1), cells: <24|25>)"#,
            r#"Foliage(coat: "a", clumps: [(0, 0, 0, 1)], tufts: <500|501>)"#,
            r#"Boughs(coat: "a", span_m: (0, 1), radius_m: 1, tiers: <24|25>)"#,
            r#"Roof(coat: "a", span_m: (0, 1), slope: [(0, 1), (1, 0)], thickness_m: 1, courses: <16|17>)"#,
            r#"Truss(coat: "a", from: (0, 0, 0), to: (0, 9, 0), width_m: (1, 1), bar_m: 1, bays: <48|49>)"#,
            r#"Wheel(coat: "a", tyre: "a", at: (0, 0, 0), radius_m: 1, width_m: 1, teeth: <32|33>)"#,
        ],
    );
}

#[test]
fn of_ids() {
    check_edges(
        materials::Recipe::parse,
        "($)",
        &[r#"like: "<é*200>""#, r#"layers: [(pattern: Picture(id: "<é*200>"))]"#],
    );
    let refusal = |end: &str| {
        let group = format!(r#"Group(part: "models/{}{end}")"#, "é".repeat(96));
        models::Recipe::parse(&Source::new("test.ron", &SHAPES.replace('$', &group))).err()
    };
    assert_eq!(refusal("a"), None);
    assert!(refusal("aa").unwrap().cause.contains("200 bytes"));
}

#[test]
fn of_nesting() {
    let refusal = |depth: usize| {
        let groups = "Group(shapes: [".repeat(depth) + &"])".repeat(depth);
        let source = Source::new("test.ron", &SHAPES.replace('$', &groups));
        models::Recipe::parse(&source).err().map(|error| error.cause)
    };
    assert_eq!(refusal(8), None);
    assert!(refusal(9).unwrap().contains("more than 8 deep"));
    assert!(refusal(10_000).unwrap().contains("nested too deep"));
}

#[test]
fn of_sounds() {
    let check = |frame, cases: &[&str]| check_edges(sounds::Recipe::parse, frame, cases);
    check(
        "(loudness_db: -20, layers: [(voice: Noise(Pink))], $)",
        &[
            "length_s: <0.02|0.01>",
            "length_s: <30|31>",
            "length_s: 1, rate_hz: <48000|48001>",
            "length_s: 1, takes: <8|9>",
            "length_s: 1, echoes: [<(after_s: 0.1, db: -9, below_hz: 900),*8>]",
            "length_s: 1, reverb: (decay_s: <8|8.1>, db: -9, below_hz: 900)",
        ],
    );
    check(
        "(length_s: 1, loudness_db: -20, layers: [$])",
        &[
            "<(voice: Noise(Pink)),*32>",
            "(voice: Noise(Pink), plays: [<(0, 0),*64>])",
            "(voice: Noise(Pink), filters: [<Low(hz: [900]),*6>])",
            "(voice: Tone(hz: [<440,*32>]))",
            "(voice: Tone(hz: [<20000|20001>]))",
            "(voice: Modes([<(440, 1, 0),*16>]))",
            "(voice: Plate(hz: (99, 999), ring_s: 1, modes: <128|129>))",
        ],
    );
}

#[test]
fn of_briefings() {
    let check = |frame, cases: &[&str]| check_edges(briefings::Recipe::parse, frame, cases);
    check("(captions: [$])", &[r#"<(text: "A"),*16>"#, r#"(text: "<a*120>")"#]);
    check(
        r#"(captions: [(text: "A")], $)"#,
        &[
            "duration_s: <5|4>",
            "duration_s: <120|121>",
            "duration_s: 99, camera: [<(time_s: @, from: (0, 9), above_m: 9, at: (0, 0)),*64>]",
        ],
    );
}
