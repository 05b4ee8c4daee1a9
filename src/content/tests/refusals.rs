use content::{FileError, Map, Source, Specs};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::{MAP, TANKS};

type Refuse = fn(&str) -> Option<FileError>;
const AS_MAP: Refuse = |text| Map::parse(&Source::new("mine.ron", text)).err();
const AS_TANKS: Refuse = |text| Specs::parse(&Source::new("mine.ron", text)).err();

fn line_at(text: &str, offset: usize) -> usize {
    text[..offset].matches('\n').count() + 1
}

/// Where each number outside comments and strings begins and ends.
fn numbers(text: &str) -> impl Iterator<Item = (usize, usize)> {
    text.char_indices().filter_map(|(start, first)| {
        let line = text[..start].rsplit('\n').next().unwrap();
        let is_code = !line.contains("//") && line.matches('"').count().is_multiple_of(2);
        let begins = (first.is_ascii_digit() || first == '-') && line.ends_with([' ', '(']);
        (is_code && begins).then(|| (start, start + text[start..].find([',', ')']).unwrap()))
    })
}

#[test]
fn no_number_anywhere_may_be_nan_infinite_or_absurd() {
    for (text, refuse) in [(MAP, AS_MAP), (TANKS, AS_TANKS)] {
        assert!(numbers(text).count() > 80);
        for (start, end) in numbers(text) {
            for wrong in ["NaN", "inf", "-1e30"] {
                let line = line_at(text, start);
                let error = refuse(&format!("{}{wrong}{}", &text[..start], &text[end..]));
                assert_eq!(
                    error.as_ref().and_then(|error| error.line),
                    Some(line),
                    "{wrong}: {error:?}"
                );
            }
        }
    }
}

#[test]
fn a_file_cut_anywhere_says_that_it_is_cut_and_where() {
    for (text, refuse) in [(MAP, AS_MAP), (TANKS, AS_TANKS)] {
        let opens = text.find("\n(").unwrap() + 2;
        for end in
            (opens..text.trim_end().len()).step_by(7).filter(|&end| text.is_char_boundary(end))
        {
            let error = refuse(&text[..end]).expect("a cut file is refused");
            let last_line = text[..end].trim_end().lines().count();
            assert!(
                error.cause.contains("cut short") && error.line == Some(last_line),
                "cut at {end}: {error}"
            );
        }
    }
}

#[test]
fn a_mistake_is_named_with_its_line() {
    for (text, refuse, from, to, cause) in [
        (MAP, AS_MAP, "seed:", "sead:", "`sead`"),
        (MAP, AS_MAP, "kind: Windmill", "kind: Castle", "`Castle`"),
        (MAP, AS_MAP, "\"#3a7fd6\"", "\"blue\"", "is not a colour"),
        (
            MAP,
            AS_MAP,
            "size_m: 570",
            "size_m: 5700",
            "`size_m` is 5700; it must be a number from 100 to 2000",
        ),
        (MAP, AS_MAP, "tanks: 32", "tanks: 32, version: 2", "update the game"),
        (
            MAP,
            AS_MAP,
            "(0, 0), (184, 50)]",
            "(0, 0)]",
            "`points` has 2 entries; it must have exactly 3",
        ),
        (MAP, AS_MAP, "name: \"Village\"", "name: \"\"", "1 to 40 characters"),
        (MAP, AS_MAP, "tanks: 32", "tanks: 32.0", "`tanks` must be a whole number"),
        (MAP, AS_MAP, "count: 38", "count: -3", "`scatter[5].count` must be a whole number"),
        (
            MAP,
            AS_MAP,
            "tanks: 32,",
            "tanks: 32 // enough",
            "a comma or a closing bracket is missing after `tanks`",
        ),
        (MAP, AS_MAP, "seed: 5,", "seed: 5, # lucky", "a comment must start with //"),
        (MAP, AS_MAP, "kind: Church", "kind: \"Church\"", "without quotes, at `props[0].kind`"),
        (MAP, AS_MAP, "at: (-38, 12)", "at: [-38, 12]", "`props[0].at` must be a place"),
        (MAP, AS_MAP, "at: (-38, 12)", "at: (-38, 0, 12)", "`props[0].at` has a number too many"),
        (MAP, AS_MAP, "Church, at: (-38, 12)", "Church", "`at` is missing"),
        (MAP, AS_MAP, "\"#3a7fd6\"", "#3a7fd6", "`look.sky` must be text in double quotes"),
        (MAP, AS_MAP, "size_m: 570", "size_m: \"570\"", "`size_m` must be a number"),
        (TANKS, AS_TANKS, "ability: Smoke", "ability: Laser", "`Laser`"),
        (TANKS, AS_TANKS, "settle_s:", "settle:", "`settle`"),
    ] {
        let error = refuse(&text.replacen(from, to, 1)).expect(to);
        let place = format!("mine.ron, line {}: ", line_at(text, text.find(from).unwrap()));
        assert!(error.to_string().starts_with(&place) && error.cause.contains(cause), "{error}");
    }
}

#[test]
fn an_empty_file_and_a_file_of_the_other_kind_are_refused() {
    assert!(AS_MAP(" \n").unwrap().cause.contains("empty"));
    assert!(AS_MAP(TANKS).unwrap().cause.contains("`scout`"));
    assert!(AS_TANKS(MAP).unwrap().cause.contains("`name`"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damage_anywhere_is_blamed_on_a_line_of_the_file(at in 0..MAP.len() - 40, lost in 0..40_usize, junk in "[\\]\\[(){}\"\\\\/*:,.a-z0-9é\n -]{0,6}") {
        let text = format!("{}{junk}{}", &MAP[..at], &MAP[at + lost..]);
        if let Some(error) = AS_MAP(&text) {
            prop_assert!(error.line.is_some_and(|line| (1..=text.lines().count()).contains(&line)), "{error}");
        }
    }
}
