//! The settings file. It is written as TOML, and read a line at a time, so that one slip costs one line
//! and saving can leave comments and all else as the player typed them.

use std::{fs, io, ops::Range, path::Path};

use super::{Device, Settings, keys::Key, values::Typed};
use crate::{DataDir, Error, choices::suggested_name};

const PREAMBLE: &str = "# Hulldown's settings. Your comments and edits are kept.\n\
    # To rebind an action here, add a line such as: keys.fire = [\"Left click\", \"F\"]\n\n";
const MOST_COMPLAINTS: usize = 20;
/// A bracket that is still open after this many lines was never closed.
const LONGEST_LIST_LINES: usize = 20;

/// `name = value`, or a line that is neither that, a heading nor a comment.
struct Entry {
    line: usize,
    name: String,
    key: Option<Key>,
    /// Of its bytes in the file.
    whole: Range<usize>,
    value: Option<Range<usize>>,
}

#[derive(Default)]
struct Sheet {
    text: String,
    entries: Vec<Entry>,
    /// Where the first heading begins. TOML would take a key after it for part of that table.
    first_heading: Option<usize>,
}

impl Settings {
    /// A wrong value falls back alone. The second result has a sentence for each.
    pub fn load(data_dir: &DataDir) -> (Self, Vec<String>) {
        let path = data_dir.settings_file();
        match Sheet::read(&path) {
            Ok(sheet) => {
                let (settings, mut faults) = sheet.settings();
                faults.truncate(MOST_COMPLAINTS);
                (settings, faults.iter().map(|it| format!("{}, {it}", path.display())).collect())
            }
            Err(cause) => {
                let fate = "It is kept aside when a setting is next saved";
                (
                    Self::default(),
                    vec![format!("{} is ignored: it {cause}. {fate}", path.display())],
                )
            }
        }
    }

    /// Gives a player who has no name in the file one to start with, and keeps it if it can.
    pub fn suggest_a_name(&mut self, data_dir: &DataDir) {
        let is_name = |entry: &Entry| entry.key.is_some_and(|key| key.name() == "name");
        let sheet = Sheet::read(&data_dir.settings_file());
        if sheet.iter().any(|it| it.entries.iter().any(is_name)) {
            return;
        }
        let before = self.clone();
        self.solo.name = suggested_name();
        // A file that cannot be read stays where it is, for the player to mend.
        if sheet.is_ok() {
            drop(self.save(&before, data_dir));
        }
    }

    /// Writes what differs from `before`, so that an edit by hand meanwhile is kept. A file that
    /// cannot be read is moved aside.
    pub fn save(&self, before: &Self, data_dir: &DataDir) -> Result<(), Error> {
        let path = data_dir.settings_file();
        self.write(before, &path).map_err(|source| Error::Save { path, source })
    }

    fn write(&self, before: &Self, path: &Path) -> io::Result<()> {
        let sheet = Sheet::read(path).or_else(|_| set_aside(path).map(|()| Sheet::default()))?;
        let text = sheet.revised(before, self);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        // Written beside and renamed, so that a crash or a full disk leaves the old file whole. A link
        // to the file stays one.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let draft = path.with_added_extension(std::process::id().to_string());
        let written = fs::write(&draft, text).and_then(|()| fs::rename(&draft, path));
        written.inspect_err(|_| drop(fs::remove_file(&draft)))
    }
}

fn set_aside(path: &Path) -> io::Result<()> {
    let endings = (1..).map(|count| if count == 1 { String::new() } else { format!("-{count}") });
    let mut places = endings.map(|it| path.with_added_extension(format!("unreadable{it}")));
    fs::rename(path, places.find(|place| !place.exists()).unwrap_or_default())
}

impl Sheet {
    fn read(path: &Path) -> Result<Self, String> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let sheet = Self::of(content::Source::read(path).map_err(|it| it.cause)?.text().into());
        let is_foreign = sheet.entries.iter().any(|it| it.value.is_none())
            && sheet.entries.iter().all(|it| it.key.is_none());
        if is_foreign { Err("has no line of the form `name = value`".into()) } else { Ok(sheet) }
    }

    fn of(text: String) -> Self {
        let (mut sheet, mut heading, mut start, mut line) = (Self::default(), "", 0, 1);
        while start < text.len() {
            let rest = &text[start..];
            let first = rest.lines().next().unwrap_or_default();
            let (words, mut length) = (first[..uncommented(first)].trim(), first.len());
            if words.starts_with('[') && words.ends_with(']') {
                heading = words.trim_matches(['[', ']', ' ']);
                sheet.first_heading.get_or_insert(start);
            } else if !words.is_empty() && !words.starts_with(';') && !words.starts_with("//") {
                let sign = first[..uncommented(first)].find(['=', ':']);
                let name = sign.map_or(words, |sign| first[..sign].trim());
                let value = sign.map(|sign| value_after(rest, sign));
                let end = value.as_ref().map_or(0, |value| value.end);
                length = end + rest[end..].lines().next().unwrap_or_default().len();
                // A line added at the end of the file is not meant for the heading above it.
                let is_bound =
                    Device::BOTH.iter().any(|it| it.section().eq_ignore_ascii_case(heading));
                let under_it = is_bound.then(|| Key::named(&format!("{heading}.{name}"))).flatten();
                sheet.entries.push(Entry {
                    line,
                    name: name.chars().take(40).collect(),
                    key: under_it.or_else(|| Key::named(name)),
                    whole: start..(start + length + 1).min(text.len()),
                    value: value.map(|value| start + value.start..start + value.end),
                });
            }
            line += rest[..length].matches('\n').count() + 1;
            start += length + 1;
        }
        Self { text, ..sheet }
    }

    /// Of two lines for one setting, the later counts.
    fn settings(&self) -> (Settings, Vec<String>) {
        let (mut settings, mut faults, mut bound) = (Settings::default(), Vec::new(), Vec::new());
        for Entry { line, name, key, value, .. } in &self.entries {
            let result = match (key, value) {
                (_, None) => Err("write it as `name = value`".into()),
                (None, _) => Err("there is no such setting".into()),
                (Some(key), Some(value)) => {
                    key.read(&mut settings, Typed(&self.text[value.clone()]))
                }
            };
            match (result, *key) {
                (Err(cause), _) => {
                    faults.push(format!("line {line}: `{name}` is ignored: {cause}"))
                }
                (Ok(losers), Some(Key::Binding(device, action))) => {
                    let robbed = losers.into_iter().filter(|&it| bound.contains(&(device, it)));
                    let fault = |it: super::Action| {
                        format!("line {line}: `{name}` takes a button from `{}`", it.id())
                    };
                    faults.extend(robbed.map(fault));
                    bound.push((device, action));
                }
                _ => {}
            }
        }
        (settings, faults)
    }

    fn revised(&self, before: &Settings, now: &Settings) -> String {
        let (mut edits, mut added, usual) = (Vec::new(), String::new(), Settings::default());
        for key in Key::all() {
            let (name, value) = (key.name(), key.value(now));
            let is_its = |entry: &&Entry| entry.key.is_some_and(|it| it.name() == name);
            let lines = Vec::from_iter(self.entries.iter().filter(is_its));
            let is_listed = matches!(key, Key::Plain(_)) || value != key.value(&usual);
            if lines.is_empty()
                && is_listed
                && let Some(value) = value
            {
                let (line, about) = (format!("{name} = {value}"), key.about());
                added +=
                    &if about.is_empty() { line + "\n" } else { format!("{line:<28} # {about}\n") };
            } else if value != key.value(before) {
                edits.extend(lines.into_iter().map(|entry| match (&entry.value, &value) {
                    (Some(old), Some(new)) => (old.clone(), new.to_string()),
                    (None, Some(new)) => (entry.whole.clone(), format!("{name} = {new}\n")),
                    (_, None) => (entry.whole.clone(), String::new()),
                }));
            }
        }
        let end = self.first_heading.unwrap_or(self.text.len());
        let lead = match self.text[..end].chars().last() {
            None if self.text.is_empty() => PREAMBLE,
            None | Some('\n') => "",
            Some(_) => "\n",
        };
        edits.sort_by_key(|(range, _)| range.start);
        let place = edits.partition_point(|(range, _)| range.start < end || end == self.text.len());
        edits.insert(place, (end..end, format!("{lead}{added}")));
        let (mut text, mut copied) = (String::new(), 0);
        for (range, new) in edits {
            text.extend([&self.text[copied..range.start], new.as_str()]);
            copied = range.end;
        }
        text + &self.text[copied..]
    }
}

/// How long a line is without its comment.
fn uncommented(line: &str) -> usize {
    let (mut quote, mut last) = (None, ' ');
    for (index, letter) in line.char_indices() {
        match (quote, letter) {
            (None, '#') if !last.is_alphabetic() => return index,
            // An apostrophe within a word opens nothing.
            (None, '"' | '\'') if !last.is_alphanumeric() => quote = Some(letter),
            (Some(open), _) if letter == open && (last != '\\' || open == '\'') => quote = None,
            _ => {}
        }
        last = if last == '\\' && letter == '\\' { '/' } else { letter };
    }
    line.len()
}

/// Where the value is that follows the sign in the first line of `text`. A list may take more lines.
fn value_after(text: &str, sign: usize) -> Range<usize> {
    let first = text.lines().next().unwrap_or_default();
    let value = &first[sign + 1..uncommented(first)];
    let start = sign + 1 + value.len() - value.trim_start().len();
    let (mut end, mut next) = (start + value.trim().len(), first.len() + 1);
    if value.trim_start().starts_with('[') && !value.contains(']') {
        for line in text.lines().skip(1).take(LONGEST_LIST_LINES) {
            let words = line[..uncommented(line)].trim_end();
            let name = words.split_once(['=', ':']).and_then(|(name, _)| Key::named(name));
            if words.contains(" = ") || name.is_some() || words.trim_start().starts_with('[') {
                // The next setting or heading has begun, so the list was never closed.
                break;
            } else if words.ends_with(']') {
                end = next + words.len();
                break;
            }
            next += line.len() + 1;
        }
    }
    start..end
}
