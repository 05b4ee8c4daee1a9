use content::{Source, codec};

use super::{assets, recipe, shipped};
use crate::materials::{Recipe, memory_bytes};

fn shipped_in(folder: &str) -> Vec<Recipe> {
    let paths = std::fs::read_dir(assets().join(folder)).unwrap().map(|it| it.unwrap().path());
    let recipes = paths.filter(|path| path.extension().is_some_and(|it| it == "ron"));
    recipes.map(|it| shipped(&format!("{folder}/{}", it.file_stem().unwrap().display()))).collect()
}

#[test]
fn every_shipped_recipe_parses_and_survives_the_codec() {
    let (materials, skins) = (shipped_in("materials"), shipped_in("skins"));
    assert!(materials.iter().filter(|it| it.side() == 2048).count() >= 44);
    assert!(skins.len() >= 10);
    for recipe in materials.iter().chain(&skins) {
        assert_eq!(codec::decode(&codec::encode(recipe)).as_ref(), Ok(recipe));
        assert!(memory_bytes(recipe) <= 350 << 20);
    }
}

#[test]
fn the_manuals_examples_parse() {
    let manual = std::fs::read_to_string(assets().join("../docs/materials.md")).unwrap();
    let examples = manual.split("```ron").skip(1).map(|it| it.split("```").next().unwrap());
    assert!(examples.map(recipe).count() >= 2);
}

#[test]
fn a_fault_names_its_line_and_cause() {
    for (layer, cause) in [
        ("(opacity: 2)", "`layers[1].opacity` is 2; it must be a number from 0 to 1"),
        ("(height_m: NaN)", "`layers[1].height_m` is NaN"),
        ("(colour: [])", "there is no field `colour`"),
        ("(paint: [\"red\"])", "is not a colour"),
        ("(pattern: Plaid)", "cannot be `Plaid`"),
        ("(pattern: Noise(octaves: 99))", "`layers[1].pattern.octaves` is 99"),
        ("(pattern: Noise(size: 1))", "there is no field `size`"),
        ("(pattern: Cells(count: (0, 4)))", "`layers[1].pattern.count` is 0"),
        ("(pattern: Stripes(count: (0, 0)))", "makes no stripes"),
        ("(pattern: Scatter(count: 100000, bunch: 9))", "makes 900000 stamps"),
        ("(only: [Scatter()])", "can only be a layer's pattern"),
        ("(warp: (by_m: 1, size_m: 1))", "bends only"),
        ("(paint: [\"#000000\"], glaze: [\"#000000\"])", "use two layers"),
    ] {
        let text = format!("\u{feff}(\r\n layers: [\r\n  (),\r\n  {layer},\r\n ],\r\n)");
        let error = Recipe::parse(&Source::new("test.ron", &text)).unwrap_err();
        assert_eq!(error.line, Some(4), "{error}");
        assert!(error.cause.contains(cause), "{error}");
    }
}

#[test]
fn a_recipe_that_is_wrong_as_a_whole_is_refused() {
    for (text, cause) in [
        ("", "the file is empty"),
        ("(layers: [(", "cut short"),
        ("()", "has 0 entries"),
        ("(side: 1000, layers: [()])", "a power of two"),
        ("(layers: [(pattern: Scatter(count: 9999, size_m: (3, 3)))])", "fewer or smaller"),
        ("(layers: [(pattern: Scatter(count: 1, size_m: (90, 1)))])", "twice as large"),
    ] {
        let error = Recipe::parse(&Source::new("test.ron", text)).unwrap_err();
        assert!(error.cause.contains(cause), "{error}");
    }
}

#[test]
fn a_recipe_paints_between_its_parents_layers_and_finish() {
    let parent = recipe(
        r#"(side: 128, tile_m: 2, layers: [(opacity: 0.1)], finish: [(only: [Picture(id: "b")])])"#,
    );
    let child = recipe(r#"(like: "parent", tile_m: 3, layers: [(pattern: Picture(id: "a"))])"#);
    let whole = recipe(
        r#"(side: 128, tile_m: 3, layers: [(opacity: 0.1), (pattern: Picture(id: "a"))],
            finish: [(only: [Picture(id: "b")])])"#,
    );
    assert_eq!(child.like(), Some("parent"));
    assert_eq!(whole.pictures(), ["a", "b"]);
    assert_eq!(child.over(&parent), Ok(whole));
}

#[test]
fn limits_hold_across_a_parent() {
    let many = recipe(&format!("(layers: [{}])", "(),".repeat(20)));
    assert!(many.over(&many).unwrap_err().contains("has 40 layers"));
    let shrunk = recipe(r#"(like: "materials/leaves", tile_m: 0.5)"#);
    assert!(shrunk.over(&shipped("materials/leaves")).unwrap_err().contains("fewer or smaller"));
}
