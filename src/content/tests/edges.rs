//! Tries a limit from both sides. `bake` checks its recipes with this too.

use content::{FileError, Source};

/// Each case stands for the `$` in `frame`, and marks one limit. `<9|10>` is the last value that
/// is taken and one that is not. `<text*9>` is the most copies of `text`, with `@` for the number
/// of each. The refusal must name the limit.
#[track_caller]
pub(crate) fn check_edges<T>(
    parse: fn(&Source) -> Result<T, FileError>,
    frame: &str,
    cases: &[&str],
) {
    for case in cases {
        let (before, rest) = case.split_once('<').unwrap();
        let (marked, after) = rest.split_once('>').unwrap();
        let (limit, [at, past]) = match marked.split_once('|') {
            Some((at, past)) => (at, [at, past].map(String::from)),
            None => {
                let (text, limit) = marked.split_once('*').unwrap();
                let most: usize = limit.parse().unwrap();
                let copy = |number: usize| text.replace('@', &number.to_string());
                (limit, [most, most + 1].map(|count| (0..count).map(copy).collect::<String>()))
            }
        };
        let refusal = |value: &str| {
            let text = frame.replace('$', &[before, value, after].concat());
            parse(&Source::new("test.ron", &text)).err()
        };
        assert_eq!(refusal(&at), None, "{case}");
        let error = refusal(&past);
        assert!(error.as_ref().is_some_and(|it| it.cause.contains(limit)), "{case}: {error:?}");
    }
}
