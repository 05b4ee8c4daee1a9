use std::collections::BTreeMap;

use base64::{Engine, engine::general_purpose::STANDARD};
use glam::{Vec2, Vec3};
use sim::Random;

use super::*;
use crate::models::gltf::Imported;

/// A square that faces +Z, in the order of a strip.
const SQUARE: [f32; 12] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0];
const JSON: &str = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
    "nodes": [{"children": [1], "translation": [0, 2, 0]}, {"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5, "material": 0}]}],
    "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0.25, 0, 1]}}],
    "textures": [{"source": 0}], "images": [{"uri": "./art/my%20skin.png"}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 48}], "buffers": [{"uri": "square.bin"}]}"#;

fn bytes_of(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn files(numbers: &[f32]) -> BTreeMap<String, Vec<u8>> {
    [("square.bin".into(), bytes_of(numbers)), ("art/my skin.png".into(), b"\x89PNG".into())].into()
}

fn edited(from: &str, to: &str) -> Result<Imported, String> {
    assert!(JSON.contains(from));
    import_gltf(JSON.replace(from, to).as_bytes(), &files(&SQUARE))
}

fn glb() -> Vec<u8> {
    let chunk =
        |kind: &[u8], bytes: &[u8]| [&(bytes.len() as u32).to_le_bytes(), kind, bytes].concat();
    let json = JSON.replace(r#""uri": "square.bin""#, "");
    let chunks = [chunk(b"JSON", json.as_bytes()), chunk(b"BIN\0", &bytes_of(&SQUARE))].concat();
    [b"glTF\x02\0\0\0", &(chunks.len() as u32 + 12).to_le_bytes()[..], &chunks].concat()
}

fn facings(imported: &Imported) -> Vec<f32> {
    let facing = |[a, b, c]: [&Vertex; 3]| {
        let wound = (b.position - a.position).cross(c.position - a.position).normalize();
        assert_eq!(wound, a.normal);
        wound.z
    };
    triangles(&imported.model.pieces[0].lods[0]).map(facing).collect()
}

#[test]
fn every_packaging_gives_the_same_prop() {
    let plain = import_gltf(JSON.as_bytes(), &files(&SQUARE)).unwrap();
    assert_eq!(facings(&plain), [1.0, 1.0]);
    assert!(finest(&plain.model).all(|it| it.position.y >= 2.0 && it.tint == [180, 90, 0]));
    let data =
        format!("data:application/octet-stream;base64,{}", STANDARD.encode(bytes_of(&SQUARE)));
    assert_eq!(edited("square.bin", &data).unwrap(), plain);
    assert_eq!(edited(r#"{"asset""#, "\u{feff}{\"asset\"").unwrap(), plain);
    assert_eq!(import_gltf(&glb(), &BTreeMap::new()).unwrap(), plain);
}

#[test]
fn mirrors_fans_and_double_sides_face_the_right_way() {
    let facings = |from, to| facings(&edited(from, to).unwrap());
    assert_eq!(facings(r#""mesh": 0"#, r#""mesh": 0, "scale": [-1, 1, 1]"#), [1.0, 1.0]);
    assert_eq!(facings(r#""mesh": 0"#, r#""mesh": 0, "scale": [1, 1, -1]"#), [-1.0, -1.0]);
    assert_eq!(facings(r#""mode": 5"#, r#""mode": 6"#), [1.0, -1.0]);
    assert_eq!(facings(r#"{"pbr"#, r#"{"doubleSided": true, "pbr"#), [1.0, 1.0, -1.0, -1.0]);
}

#[test]
fn a_texture_becomes_a_material_and_vertex_colours_a_tint() {
    let json = JSON
        .replace(r#""baseColorFactor": [1, 0.25, 0, 1]"#, r#""baseColorTexture": {"index": 0}"#)
        .replace(r#""POSITION": 0"#, r#""POSITION": 0, "TEXCOORD_0": 0, "COLOR_0": 0"#);
    let Imported { model, pictures, .. } = import_gltf(json.as_bytes(), &files(&SQUARE)).unwrap();
    assert_eq!(pictures, [b"\x89PNG"]);
    assert_eq!(model.pieces[0].lods[0].surfaces[0].material, "#0");
    assert!(finest(&model).any(|it| it.uv == Vec2::X && it.tint == [180, 0, 0]));
}

#[test]
fn its_files_must_lie_beside_it() {
    assert_eq!(gltf_files(JSON.as_bytes()).unwrap(), ["art/my skin.png", "square.bin"]);
    for uri in [
        "/a.bin",
        "../a.bin",
        "a/%2e%2e/%2E%2E/b",
        "..%5Ca",
        "C:/a",
        "https://example.invalid/a",
        "",
    ] {
        let error = gltf_files(JSON.replace("square.bin", uri).as_bytes()).unwrap_err();
        assert!(error.contains("its own folder"), "{uri}");
    }
}

#[test]
fn a_damaged_file_gets_a_sentence() {
    let needing = |name: &str| format!(r#""extensionsRequired": ["{name}"], "scenes""#);
    for (from, to, cause) in [
        (r#"{"mesh": 0}"#, r#"{"children": [0]}"#, "its own ancestor"),
        (r#""mesh": 0"#, r#""mesh": 7"#, "mesh 7"),
        (r#""count": 4"#, r#""count": 5"#, "beyond its data"),
        (r#""count": 4"#, r#""count": 4000000000000"#, "500000 triangles"),
        (
            r#""byteLength": 48"#,
            r#""byteLength": 48, "byteOffset": 18446744073709551615"#,
            "beyond",
        ),
        ("[0, 2, 0]", "[0, 2000, 0]", "metres"),
        (r#""mode": 5"#, r#""mode": 1"#, "no triangles"),
        ("square.bin", "other.bin", "missing"),
        ("2.0", "1.0", "glTF 2"),
        (r#""scenes""#, &needing("KHR_draco_mesh_compression"), "Draco"),
        (r#""scenes""#, &needing("EXT_other"), "EXT_other"),
    ] {
        let error = edited(from, to).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    assert!(
        import_gltf(JSON.as_bytes(), &files(&[f32::NAN; 12])).unwrap_err().contains("not a number")
    );
}

#[test]
fn a_file_just_past_a_limit_is_told_which() {
    let longer = |list: &'static str, count| (list, list.to_owned() + &"{},".repeat(count));
    let counting = |count: usize| (r#""count": 4"#, format!(r#""count": {count}"#));
    for ((from, to), cause) in [
        (longer(r#""images": ["#, 255), "256 buffers and pictures"),
        (longer(r#""primitives": ["#, 100_000), "100000 meshes"),
        (longer(r#""textures": ["#, 1_000_000), "2000000 values"),
        (counting(1_500_001), "500000 triangles"),
        (("[0, 2, 0]", "[0, 499, 0]".into()), "500 m"),
    ] {
        let error = edited(from, &to).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_file_may_have_32_pictures_of_256_mib_in_all() {
    let with_pictures = |count: usize, bytes: usize| {
        let mut json = JSON.to_owned();
        for (list, member) in [
            ("primitives", r#"{"attributes": {"POSITION": 0}, "mode": 5, "material": @},"#),
            ("materials", r#"{"pbrMetallicRoughness": {"baseColorTexture": {"index": @}}},"#),
            ("textures", r#"{"source": @},"#),
            ("images", r#"{"uri": "art/my skin.png"},"#),
        ] {
            let opening = format!(r#""{list}": ["#);
            let members = (0..count).map(|index| member.replace('@', &index.to_string()));
            json = json.replace(&opening, &(opening.clone() + &String::from_iter(members)));
        }
        let mut files = files(&SQUARE);
        files.get_mut("art/my skin.png").unwrap().resize(bytes, 0);
        import_gltf(json.as_bytes(), &files).map(|it| it.pictures.len())
    };
    assert_eq!(with_pictures(32, 8 << 20), Ok(32));
    assert!(with_pictures(33, 4).unwrap_err().contains("32 pictures"));
    assert!(with_pictures(32, (8 << 20) + 1).unwrap_err().contains("256 MiB"));
}

#[test]
fn a_file_may_have_a_million_vertices() {
    // 668 lists of 499 triangles have all but four of them, and a strip has the rest.
    let vertices_with = |strip: usize| {
        let lists = r#"{"attributes": {"POSITION": 1}},"#.repeat(668);
        let accessor = r#"{"bufferView": 0, "componentType": 5126, "count": 1497, "type": "VEC3"}"#;
        let json = JSON
            .replace(r#""POSITION": 0"#, r#""POSITION": 0, "NORMAL": 0"#)
            .replace(r#""primitives": ["#, &format!(r#""primitives": [{lists}"#))
            .replace(r#""count": 4"#, &format!(r#""count": {strip}"#))
            .replace(r#""VEC3"}"#, &format!(r#""VEC3"}}, {accessor}"#))
            .replace(r#""byteLength": 48"#, r#""byteLength": 17964"#);
        let imported = import_gltf(json.as_bytes(), &files(&SQUARE[..9].repeat(499)));
        imported.map(|it| finest(&it.model).count())
    };
    assert_eq!(vertices_with(4), Ok(1_000_000));
    assert!(vertices_with(5).unwrap_err().contains("1000000 vertices"));
}

#[test]
fn no_cut_or_changed_byte_panics() {
    let (whole, mut random) = (glb(), Random::new(1, 0));
    assert!(
        (0..whole.len()).all(|length| import_gltf(&whole[..length], &BTreeMap::new()).is_err())
    );
    for _ in 0..5000 {
        let mut bytes = whole.clone();
        bytes[random.index(whole.len())] = b"0123456789-e\xff\x7f"[random.index(14)];
        assert!(import_gltf(&bytes, &BTreeMap::new()).map_or(true, |it| is_sound(&it.model)));
    }
}

#[test]
fn a_dense_mesh_gets_coarser_levels() {
    let mut points = Vec::new();
    for cell in 0..100 * 100 {
        for (x, z) in [(0, 0), (0, 1), (1, 0), (1, 0), (0, 1), (1, 1)] {
            let at = Vec3::new((cell % 100 + x) as f32, 0.0, (cell / 100 + z) as f32) / 10.0;
            points.extend(at.with_y(libm::sinf(at.x)).to_array());
        }
    }
    let json = (JSON
        .replace(r#""mode": 5"#, r#""mode": 4"#)
        .replace(r#""count": 4"#, r#""count": 60000"#))
    .replace("48", "720000");
    let model = import_gltf(json.as_bytes(), &files(&points)).unwrap().model;
    let counts: Vec<_> = model.pieces[0].lods.iter().map(|lod| triangles(lod).count()).collect();
    assert!(matches!(counts[..], [20_000, 500..=2000, 50..=250]) && is_sound(&model), "{counts:?}");
}
