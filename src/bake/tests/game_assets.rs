//! Hulldown's own generators in the engine: users' files, and what each sort of edit costs.

use bake::{
    AUDIO, GENERATORS, OCCLUSION, Picture,
    engine::{Report, Status},
};
use content::baked::{Digest, Entry, Material, Model, Occlusion, Part, Sound};

use crate::notes::*;

pub(crate) const MAP: &str = r##"(name: "Field", size_m: 400, tanks: 2, mirrored: true,
look: (sky: "#3a7fd6", ground: (low: "materials/soil")),
roughness: [(height_m: 1, wavelength_m: 50)],
props: [(kind: Barn, at: (-140, -140), facing_deg: 20)],
blue: (flag: (0, 40), spawns: [(0, 70)]), points: [(-50, 0), (0, 0), (50, 0)])"##;
pub(crate) const TANKS: &str = include_str!("../../../assets/tanks.ron");
const SOIL: &str = r##"(side: 512, layers: [
(pattern: Noise(size_m: 0.5, octaves: 3), paint: ["#604020", "#806040"], height_m: 0.03),
(pattern: Bricks(count: (4, 8), gap_m: 0.02), glaze: ["#707070", "#909090"], height_m: 0.01),
(pattern: Scatter(shape: Pebble, count: 90, size_m: (0.1, 0.08)), paint: ["#a0a0a0"], height_m: 0.02)])"##;
const POST: &str = r##"(coats: [(name: "wood", material: "materials/soil", tint: "#ffffff")],
pieces: [(shapes: [Box(coat: "wood", from: (-1, 0, -1), to: (1, 2, 1), bevel_m: 0.1)])])"##;
const GATE: &str =
    r#"(pieces: [(shapes: [Group(at: (1.2, 0, 0), mirror: [X], part: "models/parts/post")])])"#;
const BANG: &str =
    "(length_s: 0.2, loudness_db: -20, reverb: (decay_s: 0.1, db: -12, below_hz: 2000),
layers: [(voice: Noise(Pink), decay_s: 0.1), (voice: Tone(hz: [200, 60]), decay_s: 0.1)])";
pub(crate) const FILES: [(&str, &str); 5] = [
    ("maps/field.ron", MAP),
    ("materials/soil.ron", SOIL),
    ("models/parts/post.ron", POST),
    ("models/gate.ron", GATE),
    ("sounds/bang.ron", BANG),
];

pub(crate) fn workshop(files: &[(&str, &str)]) -> Workshop {
    let mut shop = Workshop::with(&[]);
    shop.generators = GENERATORS;
    files.iter().for_each(|(file, text)| shop.write(file, text));
    shop
}

#[track_caller]
pub(crate) fn baked(shop: &Workshop) -> Report {
    let report = shop.bake();
    assert_eq!(report.assets.iter().find(|it| it.status == Status::Failed), None);
    report
}

pub(crate) fn tasks<'a>(report: &'a Report, id: &str) -> &'a [&'static str] {
    &report.asset(id).unwrap().tasks
}

fn occlusion(shop: &Workshop) -> Occlusion {
    let Entry::Built { parts, .. } = shop.entry("maps/field") else { panic!() };
    Occlusion::decode(&shop.part("maps/field", &parts[1].name)).unwrap()
}

#[test]
fn recipes_give_the_same_bytes_however_they_were_saved() {
    let (plain, windows) = (workshop(&FILES), workshop(&[]));
    for (file, text) in FILES {
        windows.write(file, format!("\u{feff}{}", text.replace('\n', "\r\n")));
    }
    let units =
        format!("\u{feff}{BANG}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    windows.write("sounds/bang.ron", units);
    assert_eq!(built(&baked(&plain)), built(&baked(&windows)));
    assert_eq!(files_under(&plain.path("out")), files_under(&windows.path("out")));
}

#[test]
fn each_edit_runs_only_the_tasks_that_it_touches() {
    let shop = workshop(&FILES);
    baked(&shop);
    shop.write("materials/soil.ron", SOIL.replace("#604020", "#604021"));
    assert_eq!(built(&baked(&shop)), ["materials/soil"]);

    shop.write("models/parts/post.ron", POST.replace("#ffffff", "#ff0000"));
    assert_eq!(tasks(&baked(&shop), "models/gate"), ["sculpt"]);

    shop.write("maps/field.ron", MAP.replace("#3a7fd6", "#000000"));
    assert_eq!(tasks(&baked(&shop), "maps/field"), NONE);
    // The barn and its twin are each within one tile of the sixteen.
    shop.write("maps/field.ron", MAP.replace("facing_deg: 20", "facing_deg: 50"));
    assert_eq!(
        tasks(&baked(&shop), "maps/field"),
        ["occlude tile", "occlude tile", "occlude ground"]
    );
    shop.assert_as_clean();
}

#[test]
fn the_ground_is_shaded_beside_a_wall_and_open_in_a_field() {
    let shop = workshop(&[("maps/field.ron", &MAP.replace("facing_deg: 20", "facing_deg: 0"))]);
    baked(&shop);
    let Occlusion { side, openness } = occlusion(&shop);
    let at = |x: i32, z: i32| openness[((z + 200) * side as i32 + x + 200) as usize];
    // The barn's wall is 4.5 m from its middle.
    let [beside, near, far] = [6, 10, 40].map(|away_m| at(-140, -140 + away_m));
    assert!(beside < 190 && beside < near && near < far && far > 240, "{beside} {near} {far}");
}

#[test]
fn relaxed_bakes_keep_stale_occlusion_and_any_audio_or_none() {
    let shop = workshop(&FILES);
    baked(&shop);
    let (ground, bang) = (occlusion(&shop), shop.entry("sounds/bang"));
    shop.write("maps/field.ron", MAP.replace("-140", "-100"));
    shop.write("models/parts/post.ron", POST.replace("(1, 2, 1)", "(1, 3, 1)"));
    shop.write("sounds/bang.ron", BANG.replace("200", "300"));
    shop.write("sounds/new.ron", BANG.replace("200", "400"));
    let report = shop.bake_with(|it| it.relaxed = vec![OCCLUSION, AUDIO]);
    for (id, subject) in [
        ("maps/field", OCCLUSION),
        ("models/gate", OCCLUSION),
        ("sounds/bang", AUDIO),
        ("sounds/new", AUDIO),
    ] {
        assert_eq!(report.asset(id).unwrap().relaxed, [subject]);
        assert!(tasks(&report, id).iter().all(|&task| task == "sculpt"));
    }
    assert_eq!((occlusion(&shop), shop.entry("sounds/bang")), (ground, bang));
    assert_eq!(shop.entry("sounds/new").part(Part::MAIN), None);
    baked(&shop);
    shop.assert_as_clean();
}

#[test]
fn a_users_picture_sound_and_model_are_baked() {
    let shop = workshop(&[(
        "materials/sign.ron",
        "(side: 64, layers: [(pattern: Picture(id: \"images/logo\"))])",
    )]);
    let png = |colour: [u8; 3]| Picture::from_fn(37, 21, |_, _| colour).to_png();
    for file in ["skins/My Skin.PNG", "images/logo.png", "models/lorry/paint job.png"] {
        shop.write(file, png([200, 40, 40]));
    }
    let spec = hound::WavSpec {
        channels: 2,
        sample_rate: 44_100,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    std::fs::create_dir(shop.path("sources/sounds")).unwrap();
    let mut wav = hound::WavWriter::create(shop.path("sources/sounds/horn.wav"), spec).unwrap();
    (0..8820).for_each(|index: i32| wav.write_sample(index / 2 % 100 * 200 - 10_000).unwrap());
    wav.finalize().unwrap();
    let floats = [0., 0., 0., 2., 0., 0., 0., 3., 0., /* uvs */ 0., 0., 1., 0., 0., 1_f32];
    shop.write("models/lorry/shape.bin", floats.map(f32::to_le_bytes).concat());
    shop.write(
        "models/lorry/scene.gltf",
        r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}], "images": [{"uri": "paint%20job.png"}],
        "buffers": [{"uri": "shape.bin", "byteLength": 60}], "bufferViews": [{"buffer": 0, "byteLength": 60}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [2, 3, 0]},
            {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC2"}]}"#,
    );
    baked(&shop);
    let mean = |id: &str, part: &str| Material::decode(&shop.part(id, part)).unwrap().mean;
    assert_eq!(
        [mean("skins/My Skin", Part::MAIN), mean("models/lorry/scene", "#0 main")],
        [[200, 40, 40]; 2]
    );
    assert_eq!(Sound::decode(&shop.part("sounds/horn", Part::MAIN)).unwrap().takes.len(), 1);
    let lorry = Model::decode(&shop.part("models/lorry/scene", Part::MAIN)).unwrap();
    assert_eq!(lorry.pieces[0].lods[0].surfaces[0].material, "#0");

    for file in ["images/logo.png", "models/lorry/paint job.png"] {
        shop.write(file, png([40, 40, 200]));
    }
    let report = baked(&shop);
    assert_eq!(reason(&report, "materials/sign"), "`images/logo`, which it needs, changed");
    assert_eq!(mean("models/lorry/scene", "#0 main"), [40, 40, 200]);
}

#[test]
fn a_recipe_that_needs_the_wrong_sort_of_thing_says_so() {
    let shop = workshop(&FILES);
    shop.write("materials/a.ron", "(\nlike: \"models/gate\")");
    shop.write("materials/b.ron", "(\n\nlike: \"soil.ron\")");
    shop.write("models/c.ron", GATE.replace("models/parts/post", "materials/soil"));
    shop.write("materials/d.ron", "(layers: [(pattern: Picture(id: \"materials/soil\"))])");
    shop.write("models/scout.ron", POST.replace("materials/soil", "sounds/bang"));
    let report = shop.bake();
    assert_eq!(
        report.asset("models/scout").unwrap().warnings,
        [
            "is painted with `sounds/bang`, which is no material",
            "lacks pieces that the game looks for: hull, track, turret, barrel"
        ]
    );
    assert_eq!(
        with_status(&report, Status::Failed),
        ["materials/a", "materials/b", "materials/d", "models/c"]
    );
    assert!(reason(&report, "materials/a").starts_with("materials/a.ron, line 2: `like`"));
    assert_eq!(
        reason(&report, "materials/b"),
        "materials/b.ron, line 3: needs `soil.ron`, which is not there; did you mean `materials/soil`?"
    );
    assert!(report.assets.iter().all(|asset| !asset.reason.contains("bug")));
}

/// Users' caches are keyed by the versions in each task's `Kind`. Other systems' mathematics may
/// round differently, which is harmless.
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
fn a_generator_whose_output_changes_must_raise_its_version() {
    let shop = workshop(&FILES);
    shop.write("tanks.ron", TANKS);
    shop.write("briefings/field.ron", r#"(duration_s: 5, captions: [(text: "A field.")])"#);
    baked(&shop);
    let pins = [
        // This one also follows the bots and `tanks.ron`. After an edit of that file, pin it anew.
        ("briefings/field", "fe0f5d88b3b0", "cdfbe14a3c4c"),
        ("maps/field", "8a6b884a1180", "9229325ea274"),
        ("materials/soil", "fb3184bc1ccc", "3facb89ef940"),
        ("models/gate", "28caa6e8e4ad", "3b64055baba4"),
        ("sounds/bang", "72c844ab0c06", "7130c75c967f"),
    ];
    let found = pins.map(|(id, ..)| {
        let generator = GENERATORS.iter().find(|it| it.id(&format!("{id}.ron")).is_some()).unwrap();
        let Entry::Built { parts, later, .. } = shop.entry(id) else { panic!() };
        let output = Digest::of_value(&(parts, later.map(|key| shop.out().record(key))));
        (id, format!("{:?}", Digest::of_value(generator.kind())), format!("{output:?}"))
    });
    let found =
        found.each_ref().map(|(id, versions, output)| (*id, versions.as_str(), output.as_str()));
    assert_eq!(found, pins, "where the output differs, the versions must too; then pin both");
}
