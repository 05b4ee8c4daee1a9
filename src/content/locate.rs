//! Finds where a value stands in RON text, which the parser forgets once it has succeeded.

use std::fmt::Write;

/// One open bracket, and which of its members is being read.
enum Scope<'a> {
    Fields(Option<&'a str>),
    List(usize),
}

/// The line of the value at `path` (as in `props[3].at`), or of the nearest enclosing value that
/// the text spells out.
pub(crate) fn line_of(text: &str, path: &str) -> usize {
    let (mut best_length, mut best_offset) = (0, 0);
    walk(text, |offset, token, here| {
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
    let mut found = (String::new(), 0);
    walk(text, |start, token, here| {
        if start < offset {
            here.clone_into(&mut found.0);
            found.1 = start + token.len();
        }
    });
    found
}

/// Shows `visit` each token, with its offset and the path of the value that it is part of.
fn walk(text: &str, mut visit: impl FnMut(usize, &str, &str)) {
    let mut scopes = Vec::new();
    let mut here = String::new();
    let mut tokens = Tokens { text, offset: 0 }.peekable();
    while let Some((offset, token)) = tokens.next() {
        let names_a_field = tokens.peek().is_some_and(|&(_, next)| next == ":");
        match (token, scopes.last_mut()) {
            (",", Some(Scope::List(index))) => *index += 1,
            (")" | "]", _) => drop(scopes.pop()),
            (name, Some(Scope::Fields(field))) if names_a_field => *field = Some(name),
            _ => {}
        }
        write_path(&scopes, &mut here);
        visit(offset, token, &here);
        match token {
            "(" => scopes.push(Scope::Fields(None)),
            "[" => scopes.push(Scope::List(0)),
            _ => {}
        }
    }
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

fn write_path(scopes: &[Scope], path: &mut String) {
    path.clear();
    // No real file is nested this deep, and a wrong one must not take long to refuse.
    for scope in scopes.iter().take(16) {
        let _ = match scope {
            Scope::Fields(None) => Ok(()),
            Scope::Fields(Some(name)) if path.is_empty() => write!(path, "{name}"),
            Scope::Fields(Some(name)) => write!(path, ".{name}"),
            Scope::List(index) => write!(path, "[{index}]"),
        };
    }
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
