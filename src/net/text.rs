//! Names and chat. They are only ever shown as text, and hold nothing that steers a terminal or
//! reorders the line around them.

/// Of a member or a match, in `char`s.
pub const MAX_NAME_CHARS: usize = 24;
/// Of one line, in `char`s.
pub const MAX_CHAT_CHARS: usize = 200;

fn steers(c: char) -> bool {
    let is_invisible = matches!(c, '\u{200b}' | '\u{2060}'..='\u{2064}' | '\u{feff}');
    let reorders =
        matches!(c, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    c.is_control() || is_invisible || reorders
}

/// Whether it is one line, not blank, of at most `most_chars`.
pub fn is_line(text: &str, most_chars: usize) -> bool {
    !text.trim().is_empty() && text.chars().count() <= most_chars && !text.contains(steers)
}

/// As much of any text as makes such a line, or nothing.
pub fn to_line(text: &str, most_chars: usize) -> String {
    let plain = text.replace(steers, " ");
    plain.trim().chars().take(most_chars).collect::<String>().trim_end().to_owned()
}

/// `wanted`, or that with the first number that makes it differ from every name that `is_taken`.
pub(crate) fn unique_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|count: u32| {
        let suffix = format!(" ({count})");
        to_line(wanted, MAX_NAME_CHARS - suffix.len()) + &suffix
    });
    let mut names = [wanted.to_owned()].into_iter().chain(numbered);
    names.find(|name| !is_taken(&name.to_lowercase())).unwrap_or_default()
}
