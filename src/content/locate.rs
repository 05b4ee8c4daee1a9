//! Finds where a value stands in RON text, which the parser forgets once it has succeeded.

use std::fmt::Write;

/// The parser refuses what is nested deeper, so nothing past that is ever to blame.
const MOST_DEPTH: usize = 128;

/// One open bracket.
struct Scope {
    /// The length of the path that leads to it.
    start: usize,
    /// Of the member that is being read, if it is a list.
    index: Option<usize>,
}

/// The line of the value at `path` (as in `props[3].at`), or of the nearest enclosing value that
/// the text spells out.
pub(crate) fn line_of(text: &str, path: &str) -> usize {
    let (mut best_length, mut best_offset) = (0, 0);
    walk(text, text.len(), |offset, token, here| {
        let encloses = path
            .strip_prefix(here)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']));
        if encloses && here.len() > best_length && ![",", ")", "]"].contains(&token) {
            (best_length, best_offset) = (here.len(), offset);
        }
    });
    text[..best_offset].matches('\n').count() + 1
}

/// The path of the last token that begins before `offset`, and where that token ends.
pub(crate) fn path_before(text: &str, offset: usize) -> (String, usize) {
    let mut end = 0;
    let path = walk(text, offset, |start, token, _| end = start + token.len());
    (path, end)
}

/// Shows `visit` each token that begins before `end`, with its offset and the path of the value
/// that it is part of, and gives the last path. Only a path's last step is ever rewritten, so a
/// long name costs once.
fn walk(text: &str, end: usize, mut visit: impl FnMut(usize, &str, &str)) -> String {
    let (mut scopes, mut here, mut last) = (Vec::new(), String::new(), "");
    let mut tokens = Tokens { text, offset: 0 }.peekable();
    while let Some((offset, token)) = tokens.next_if(|&(offset, _)| offset < end) {
        match last {
            "(" | "[" if scopes.len() == MOST_DEPTH => break,
            "(" => scopes.push(Scope { start: here.len(), index: None }),
            "[" => {
                scopes.push(Scope { start: here.len(), index: Some(0) });
                here.push_str("[0]");
            }
            _ => {}
        }
        let names_a_field = tokens.peek().is_some_and(|&(_, next)| next == ":");
        match (token, scopes.last_mut()) {
            (",", Some(Scope { start, index: Some(index) })) => {
                *index += 1;
                here.truncate(*start);
                let _ = write!(here, "[{index}]");
            }
            (")" | "]", _) => here.truncate(scopes.pop().map_or(0, |scope| scope.start)),
            (name, Some(Scope { start, index: None })) if names_a_field => {
                here.truncate(*start);
                here.extend([if *start == 0 { "" } else { "." }, name]);
            }
            _ => {}
        }
        visit(offset, token, &here);
        last = token;
    }
    here
}

/// Whether the text stops with a bracket still open.
pub(crate) fn ends_early(text: &str) -> bool {
    let depth: isize = Tokens { text, offset: 0 }
        .map(|(_, token)| match token {
            "(" | "[" => 1,
            ")" | "]" => -1,
            _ => 0,
        })
        .sum();
    depth > 0
}

/// Words, strings and punctuation with their byte offsets, without comments or spaces.
struct Tokens<'a> {
    text: &'a str,
    offset: usize,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = (usize, &'a str);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let start = self.offset;
            let rest = &self.text[start..];
            let first = rest.chars().next()?;
            let is_word = |c: char| c.is_alphanumeric() || c == '_';
            let (length, is_token) = if rest.starts_with("//") {
                (rest.find('\n'), false)
            } else if rest.starts_with("/*") {
                (rest.find("*/").map(|end| end + 2), false)
            } else if first == '"' {
                (string_length(rest), true)
            } else if is_word(first) {
                (rest.find(|c| !is_word(c)), true)
            } else {
                (Some(first.len_utf8()), !first.is_whitespace())
            };
            self.offset += length.unwrap_or(rest.len());
            if is_token {
                return Some((start, &self.text[start..self.offset]));
            }
        }
    }
}

fn string_length(text: &str) -> Option<usize> {
    let mut escaped = false;
    for (index, c) in text.char_indices().skip(1) {
        if c == '"' && !escaped {
            return Some(index + 1);
        }
        escaped = c == '\\' && !escaped;
    }
    None
}
