//! Puts the parser's complaints in an author's words.

use ron::{Error, error::SpannedError};

use crate::locate;

const QUOTED_CHARS: usize = 30;

/// The line to blame, and the cause.
pub(crate) fn explain(text: &str, error: &SpannedError) -> (usize, String) {
    let last_line = text.trim_end().lines().count().max(1);
    if text.trim().is_empty() {
        return (1, "the file is empty".into());
    }
    if locate::ends_early(text) && error.span.end.line >= last_line {
        return (
            last_line,
            "the file ends before its last closing bracket; was it cut short?".into(),
        );
    }
    let lines_before: usize =
        text.split_inclusive('\n').take(error.span.end.line - 1).map(str::len).sum();
    let column = text[lines_before..]
        .chars()
        .take(error.span.end.col - 1)
        .map(char::len_utf8)
        .sum::<usize>();
    let offset = lines_before + column;
    let (path, previous_end) = locate::path_before(text, offset);
    let (before, ahead) = (&text[..previous_end], text[offset..].trim_start());
    let value = if path.is_empty() { "the file".to_owned() } else { format!("`{path}`") };
    let line = error.span.end.line.min(last_line);

    let cause = match &error.code {
        Error::MissingStructField { field, .. } => {
            format!("`{field}` is missing from the brackets that end here")
        }
        Error::NoSuchStructField { expected, found, .. } => {
            format!("there is no field `{found}` here; use one of {}", expected.join(", "))
        }
        Error::NoSuchEnumVariant { expected, found, .. } => {
            format!("{value} cannot be `{found}`; use one of {}", expected.join(", "))
        }
        Error::ExceededRecursionLimit => "the brackets here are nested too deep".into(),
        Error::Message(message) => format!("{value}: {message}"),
        _ if ahead.starts_with(['#', ';']) && !before.ends_with(':') => {
            "a comment must start with //".into()
        }
        Error::IntegerOutOfBounds | Error::InvalidIntegerDigit { .. } | Error::ExpectedInteger => {
            whole_number(&value)
        }
        Error::ExpectedComma if ahead.starts_with('.') => whole_number(&value),
        Error::ExpectedComma => {
            let cause = format!("a comma or a closing bracket is missing after {value}");
            return (before.matches('\n').count() + 1, cause);
        }
        Error::ExpectedIdentifier if ahead.starts_with('"') => {
            format!("a field or a kind is written without quotes, at {value}")
        }
        Error::ExpectedNamedStructLike("Vec2") => {
            format!("{value} must be a place, written (x, z)")
        }
        Error::ExpectedStructLikeEnd
            if ahead.starts_with(|c: char| c.is_ascii_digit() || c == '-') =>
        {
            format!("{value} has a number too many; a place is written (x, z)")
        }
        Error::SuggestRawIdentifier(word) if word.starts_with(|c: char| c.is_ascii_digit()) => {
            format!("`{word}` stands where a field's name should; a decimal is written as 1.5")
        }
        Error::ExpectedString => format!("{value} must be text in double quotes"),
        Error::ExpectedFloat => format!("{value} must be a number"),
        other => {
            let quoted: String =
                ahead.chars().take_while(|&c| c != '\n').take(QUOTED_CHARS).collect();
            format!("{other}, in {value}, before `{}`", quoted.escape_debug())
        }
    };
    (line, cause)
}

fn whole_number(value: &str) -> String {
    format!("{value} must be a whole number, not negative and not huge")
}
