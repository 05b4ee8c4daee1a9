use std::collections::BTreeMap;

use glam::Vec3;
use sim::Random;

use super::*;

const CUBE: &str = r#"Box(coat: "a", from: (-1, 0, -1), to: (1, 2, 1), bevel_m: 0.1)"#;
const EVERY_SHAPE: [&str; 16] = [
    r#"Box(coat: "a", from: (-1, 0, -1), to: (1, 2, 1), bevel_m: 0.1, taper_m: (0.2, 0.1))"#,
    r#"Prism(coat: "a", span_m: (0, 2), outline: [(0, 0), (2, 0), (1, 0.5), (2, 2), (0, 2)], bevel_m: 0.05)"#,
    r#"Loft(coat: "a", plan: [(1, -1), (1.5, 0), (1, 1)], rings: [(0, 1, 1, 0), (2, 0.5, 0.5, 0)], smooth: true)"#,
    r#"Lathe(coat: "a", profile: [(0, 1), (2, 1), (3, 0)], sides: 8)"#,
    r#"Beam(coat: "a", from: (0, 0, 0), to: (1, 3, 1), size_m: (0.3, 0.2), bevel_m: 0.02)"#,
    r#"Pipe(coat: "a", path: [(0, 0, 0), (0, 2, 0), (1, 3, 0)], radius_m: 0.2)"#,
    r#"Panel(coat: "a", at: (0, 2, 1), size_m: (1, 2), arched: true)"#,
    r#"Truss(coat: "a", from: (0, 0, 0), to: (0, 6, 0), width_m: (1, 1), bays: 3, bar_m: 0.1)"#,
    r#"Roof(coat: "a", span_m: (-2, 2), slope: [(0, 3), (2, 1)], thickness_m: 0.2, courses: 2)"#,
    r#"Banner(coat: "a", at: (0, 3, 0), size_m: (2, 1), wave_m: 0.1)"#,
    r#"Rock(coat: "a", at: (0, 1, 0), size_m: (2, 2, 2), facets: 14, bevel_m: 0.05)"#,
    r#"Lump(coat: "a", at: (0, 1, 0), size_m: (2, 2, 2), rough_m: 0.1, cells: 4, tufts: 3)"#,
    r#"Foliage(coat: "a", clumps: [(0, 3, 0, 1), (1, 3, 0, 1)], tufts: 4)"#,
    r#"Boughs(coat: "a", span_m: (1, 5), radius_m: 2, tiers: 3)"#,
    r#"Belt(coat: "a", width_m: 1, thickness_m: 0.1, around: [(-2, 1, 0.5), (2, 1, 0.5)])"#,
    r#"Wheel(coat: "a", tyre: "b", at: (0, 1, 0), radius_m: 1, width_m: 0.5, teeth: 8)"#,
];

/// The shapes are on its fourth line.
fn text(shapes: &str) -> String {
    let a = r#"(name: "a", material: "materials/brick")"#;
    let b = r#"(name: "b", material: "materials/rust")"#;
    format!("(\ncoats: [{a}, {b}],\npieces: [(shapes: [\n{shapes}\n])])")
}

fn model(text: &str) -> Model {
    sculpt(&parse(text).unwrap()).unwrap()
}

fn shaded(text: &str) -> Model {
    let mut model = model(text);
    let shading = trace(&Geometry::of(&model));
    shade(&mut model, &shading);
    model
}

#[test]
fn a_fault_names_its_line_and_cause() {
    for (shape, cause) in [
        (r#"Panel(coat: "c", size_m: (1, 1))"#, "not among this file's `coats`"),
        (r#"Panel(coat: "a", size_m: (1, NaN))"#, "size_m` is NaN"),
        (r#"Panel(coat: "a", size_m: (1, 1), sise: 2)"#, "sise"),
        (r#"Lathe(coat: "a", profile: [(0, 1), (1, -1)])"#, "profile[1]` is -1"),
        (r#"Lathe(coat: "a", profile: [(0, 1)])"#, "has 1 entries"),
        ("Group(repeat: 4000000000)", "from 1 to 128"),
        ("Group(levels: (2, 1))", "levels"),
        (r#"Group(part: "../secret")"#, "an asset's id"),
    ] {
        let error = parse(&text(shape)).unwrap_err();
        assert!(error.starts_with("test.ron, line 4") && error.contains(cause), "{error}");
    }
}

#[test]
fn too_much_is_refused_before_it_is_made() {
    let nested =
        |group: &str, depth| format!("{}{CUBE}{}", group.repeat(depth), "])".repeat(depth));
    let refusal = |shapes: &str| parse(&text(shapes)).and_then(|it| sculpt(&it)).unwrap_err();
    assert!(refusal(&nested("Group(repeat: 128, shapes: [", 8)).contains("4096 shapes"));
    assert!(refusal(&nested("Group(shapes: [", 9)).contains("nested"));
    assert!(refusal(&nested("Group(scale: (50, 50, 50), shapes: [", 2)).contains("500 m"));
    let lumps = r#"Group(repeat: 99, shapes: [Lump(coat: "a", at: (0, 0, 0), size_m: (1, 1, 1), cells: 24)])"#;
    assert!(refusal(lumps).contains("100000 triangles"));
    assert!(refusal("Group()").contains("nothing to draw"));
}

#[test]
fn faces_are_divided_no_further_than_a_refusal_needs() {
    let wall = [Vec3::ZERO, Vec3::X, Vec3::X + Vec3::Y, Vec3::Y].map(|corner| corner * 6.0);
    let mut shapes = vec![vec![face::Face::flat(&wall)]; 2000];
    trim::trim(&mut shapes, Some(0.5));
    assert_eq!(shapes.iter().map(Vec::len).sum::<usize>(), sculpt::MAX_TRIANGLES + 1);
}

#[test]
fn any_numbers_give_a_sound_model_or_a_refusal() {
    let mut random = Random::new(1, 0);
    for shape in EVERY_SHAPE.iter().cycle().take(1600) {
        let mut garble = |word: &str| {
            let number = word.trim_end_matches([',', ')']);
            let other = ["0", "0", "1", "-1", "0.005", "5", "200"][random.index(7)];
            let is_changed = number.parse::<f32>().is_ok() && random.chance(0.3);
            if is_changed { word.replace(number, other) } else { word.into() }
        };
        let shape: String = shape.split_inclusive([',', ')', '(', ' ']).map(&mut garble).collect();
        if let Ok(model) = parse(&text(&shape)).and_then(|recipe| sculpt(&recipe)) {
            assert!(is_sound(&model), "{shape}");
        }
    }
}

#[test]
fn every_shape_faces_the_way_of_its_normals_even_in_a_mirror() {
    for shape in EVERY_SHAPE.map(|it| it.replace("tufts: 3", "").replace("tufts: 4", "")) {
        let model = model(&text(&format!("Group(at: (9, 0, 0), mirror: [X], shapes: [{shape}])")));
        for [a, b, c] in triangles(&model.pieces[0].lods[0]) {
            let facing = (b.position - a.position).cross(c.position - a.position).normalize();
            assert!(facing.dot(a.normal + b.normal + c.normal) > -0.5, "{shape}");
        }
    }
}

#[test]
fn a_texture_runs_down_a_wall_in_metres_however_the_wall_is_scaled() {
    let cube = CUBE.replace("0.1", "0");
    let model =
        model(&text(&format!("Group(scale: (3, 2, 0.5), turn_deg: (0, 30, 0), shapes: [{cube}])")));
    for [a, b, _] in triangles(&model.pieces[0].lods[0]) {
        assert!((a.uv.distance(b.uv) - a.position.distance(b.position)).abs() < 0.01);
        assert!(a.normal.y != 0.0 || (a.uv.y + a.position.y).abs() < 0.01);
    }
}

#[test]
fn a_buried_shape_leaves_no_faces() {
    let inner = r#"Box(coat: "b", from: (-0.5, 0.5, -0.5), to: (0.5, 1.5, 0.5))"#;
    assert_eq!(model(&text(&format!("{CUBE}, {inner}"))), model(&text(CUBE)));
}

#[test]
fn a_part_is_placed_and_can_be_repainted() {
    let whole = r#"(coats: [(name: "a", material: "materials/thatch")],
        pieces: [(shapes: [Group(at: (0, 5, 0), part: "models/parts/cube")])])"#;
    let whole = parse(whole).unwrap();
    assert_eq!(whole.uses(), ["models/parts/cube"]);
    assert!(whole.with_parts(&BTreeMap::new()).unwrap_err().contains("missing"));
    assert!(sculpt(&whole).unwrap_err().contains("missing"));

    let parts = |shapes: &str| [("models/parts/cube".into(), parse(&text(shapes)).unwrap())].into();
    let model = sculpt(&whole.with_parts(&parts(CUBE)).unwrap()).unwrap();
    assert_eq!(model.pieces[0].lods[0].surfaces[0].material, "materials/thatch");
    assert!(finest(&model).all(|vertex| vertex.position.y >= 5.0));

    let many = parse(&text(r#"Group(repeat: 100, part: "models/parts/cube")"#)).unwrap();
    let error =
        many.with_parts(&parts(&format!("Group(repeat: 100, shapes: [{CUBE}])"))).unwrap_err();
    assert!(error.contains("with its parts"), "{error}");
}

#[test]
fn a_new_coat_leaves_the_geometry_equal() {
    let before = text(&EVERY_SHAPE.join(","));
    let geometry = Geometry::of(&model(&before));
    for coat in [r#"rust""#, r##"zinc", tint: "#000000""##, r#"brick", vary: 0.5, far: "b""#] {
        assert!(Geometry::of(&model(&before.replace(r#"brick""#, coat))) == geometry, "{coat}");
    }
    assert!(Geometry::of(&model(&before.replace("(1, 3, 1)", "(1, 4, 1)"))) != geometry);
}

#[test]
fn the_foot_of_a_wall_is_darker_than_its_top_unless_it_floats() {
    let mean = |model: &Model, y: f32| {
        let walls =
            finest(model).filter(|it| it.normal == Vec3::X && (it.position.y - y).abs() < 0.2);
        let values: Vec<f32> = walls.map(|it| it.openness.into()).collect();
        values.iter().sum::<f32>() / values.len() as f32
    };
    let standing = shaded(&text(CUBE));
    assert!(mean(&standing, 0.0) < 200.0 && mean(&standing, 2.0) > 250.0);
    assert!(
        mean(&shaded(&text(&format!("Group(at: (0, -1, 0), shapes: [{CUBE}])"))), -1.0) > 250.0
    );
}

#[test]
fn stale_shading_is_taken_from_the_nearest_sample() {
    let stale = trace(&Geometry::of(&model(&text(CUBE))));
    let moved = text(&CUBE.replace("(1, 2, 1)", "(1.03, 2.02, 1)"));
    let (mut relaxed, exact) = (model(&moved), shaded(&moved));
    shade(&mut relaxed, &stale);
    let errors = finest(&relaxed).zip(finest(&exact)).map(|(a, b)| a.openness.abs_diff(b.openness));
    assert!(errors.map(usize::from).sum::<usize>() < finest(&exact).count() * 4);
}

#[test]
fn a_portrait_shows_the_materials_colour() {
    let picture = portrait(&model(&text(CUBE)), 0, 30.0, 32, &|_, _| [200, 0, 0]);
    let [red, green, _] = picture.pixels[16 * 32 + 16];
    assert!(red > 100 && green == 0);
}
