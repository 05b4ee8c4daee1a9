//! A dedicated host's settings file. Each value is read as its flag is, with or without quotes.

use std::{
    collections::BTreeSet,
    fmt::Display,
    ops::RangeInclusive,
    path::{Path, PathBuf},
    str::FromStr,
};

use app::{Choices, Connection, Library, MAX_BOTS, UPLINK_KBIT, clean_name};
use content::{FileError, MAX_SEATS, Skill, Source};
use sim::Mode;
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use crate::time::parse_duration_s;

const MOST_ROUNDS: usize = 200;
const ROTATION: &str = "rotation";
/// At the top of the file, these hold for every match of the rotation.
const OF_A_MATCH: &str = "map, mode, bots, skill, duration, score_limit";
const OF_THE_HOST: &str = "name, password, bind, port, uplink, seats, wait_for, tanks, log";

#[derive(Debug, Default)]
pub(super) struct Settings {
    pub connection: Connection,
    /// It is never empty.
    pub rotation: Vec<Choices>,
    pub wait_for: Option<u32>,
    pub log: Option<PathBuf>,
}

struct Reader<'a> {
    source: &'a Source,
    /// Paths in the file count from here.
    folder: &'a Path,
    library: &'a Library,
    /// So that a map that is played many times is built once.
    checked: BTreeSet<PathBuf>,
}

impl Settings {
    /// Every map is built here, so that a slip is found now and not at midnight.
    pub(super) fn read(file: Option<&Path>, library: &Library) -> Result<Self, FileError> {
        let source = file.map_or(Ok(Source::new("", "")), Source::read)?;
        let folder = file.and_then(Path::parent).filter(|it| it.components().count() > 0);
        Reader {
            source: &source,
            folder: folder.unwrap_or(".".as_ref()),
            library,
            checked: BTreeSet::new(),
        }
        .read()
    }
}

impl Reader<'_> {
    fn read(mut self) -> Result<Settings, FileError> {
        let top = DeTable::parse(self.source.text()).map_err(|error| {
            let hint = "write `name = value`, with text in 'single quotes'";
            self.fault(
                error.span().map_or(0, |it| it.start),
                format!("{}; {hint}", error.message().trim()),
            )
        })?;
        let (mut settings, mut rounds) = (Settings::default(), [].as_slice());
        let mut usual = Choices { name: "Hulldown".into(), ..Choices::default() };
        for (key, value) in top.get_ref() {
            match value.get_ref() {
                DeValue::Array(listed) if key.get_ref() == ROTATION => rounds = listed,
                _ if key.get_ref() == ROTATION => {
                    let cause =
                        format!("begin each match with [[{ROTATION}]], in two pairs of brackets");
                    return Err(self.fault(key.span().start, cause));
                }
                _ => self.take(key, value, |reader, key, text| {
                    reader.set_host(key, text, &mut settings, &mut usual)
                })?,
            }
        }
        if let Some(extra) = rounds.get(MOST_ROUNDS) {
            return Err(self.fault(
                extra.span().start,
                format!("a rotation has at most {MOST_ROUNDS} matches"),
            ));
        }
        for round in rounds {
            let not_a_table = || {
                self.fault(round.span().start, "write a match as { map = 'quarry', mode = 'tdm' }")
            };
            let choices = settings.rotation.push_mut(usual.clone());
            for (key, value) in round.get_ref().as_table().ok_or_else(not_a_table)? {
                let misplaced = || {
                    format!(
                        "a match has only {OF_A_MATCH}; the rest go above the first [[{ROTATION}]]"
                    )
                };
                self.take(key, value, |reader, key, text| {
                    reader.set_match(key, text, choices)?.ok_or_else(misplaced)
                })?;
            }
        }
        if rounds.is_empty() {
            let is_given = |name: &str| top.get_ref().keys().any(|key| key.get_ref() == name);
            settings.rotation.extend(Choices::ROUND.map(|(map, mode)| Choices {
                map: if is_given("map") { usual.map.clone() } else { map.into() },
                mode: if is_given("map") || is_given("mode") { usual.mode } else { mode },
                ..usual.clone()
            }));
        }
        if let Some((players, seats)) = settings.wait_for.zip(usual.seats).filter(|(a, b)| a > b) {
            let at = top
                .get_ref()
                .keys()
                .find(|key| key.get_ref() == "wait_for")
                .map_or(0, |key| key.span().start);
            return Err(self
                .fault(at, format!("`wait_for`: {players} players do not fit in {seats} seats")));
        }
        Ok(settings)
    }

    fn fault(&self, at: usize, cause: impl Display) -> FileError {
        let line = self.source.text().bytes().take(at).filter(|&byte| byte == b'\n').count() + 1;
        FileError { file: self.source.name().into(), line: Some(line), cause: cause.to_string() }
    }

    fn take(
        &mut self,
        key: &Spanned<impl AsRef<str>>,
        value: &Spanned<DeValue>,
        set: impl FnOnce(&mut Self, &str, &str) -> Result<(), String>,
    ) -> Result<(), FileError> {
        let (name, source) = (key.get_ref().as_ref(), self.source);
        let done = match value.get_ref() {
            DeValue::String(text) => set(self, name, text),
            DeValue::Array(_) | DeValue::Table(_) => {
                Err(format!("only [[{ROTATION}]] is a list or a heading"))
            }
            _ => set(self, name, &source.text()[value.span()]),
        };
        done.map_err(|cause| self.fault(key.span().start, format!("`{name}`: {cause}")))
    }

    fn set_host(
        &mut self,
        key: &str,
        text: &str,
        settings: &mut Settings,
        usual: &mut Choices,
    ) -> Result<(), String> {
        let connection = &mut settings.connection;
        match key {
            "name" => usual.name = clean_name(text)?,
            "password" => connection.password = text.into(),
            "bind" => connection.bind = Some(text.trim().parse().map_err(|_| "write an IP address, as '192.168.1.20'")?),
            "port" => connection.port = Some(number(text, 0..=u16::MAX)?),
            "uplink" => connection.uplink_kbit = Some(number(text, UPLINK_KBIT)?),
            "seats" => usual.seats = Some(number(text, 1..=MAX_SEATS)?),
            "wait_for" => settings.wait_for = Some(number(text, 1..=MAX_SEATS)?),
            "log" => settings.log = Some(self.folder.join(text)),
            "tanks" => {
                let file = usual.tanks.insert(self.folder.join(text));
                self.library.specs(Some(file)).map_err(|error| error.to_string())?;
            }
            _ => self.set_match(key, text, usual)?.ok_or_else(|| {
                format!("there is no such setting; there are {OF_THE_HOST}, {OF_A_MATCH} and [[{ROTATION}]]")
            })?,
        }
        Ok(())
    }

    /// `None` if the key is not one of a match's.
    fn set_match(
        &mut self,
        key: &str,
        text: &str,
        choices: &mut Choices,
    ) -> Result<Option<()>, String> {
        match key {
            "map" => choices.map = self.map(text.trim())?,
            "mode" => choices.mode = one_of(text, Mode::ALL, Mode::id)?,
            "skill" => choices.skill = one_of(text, Skill::ALL, Skill::id)?,
            "bots" if text.trim().eq_ignore_ascii_case("fill") => choices.bots = None,
            "bots" => {
                choices.bots = Some(number(text, 0..=MAX_BOTS).map_err(|it| it + ", or 'fill'")?)
            }
            "duration" => choices.duration_s = parse_duration_s(text)?,
            "score_limit" => choices.score_limit = Some(number(text, 0..=u32::MAX)?),
            _ => return Ok(None),
        }
        Ok(Some(()))
    }

    fn map(&mut self, text: &str) -> Result<PathBuf, String> {
        let beside = self.folder.join(text);
        let is_a_file = beside.is_file() || Path::new(text).components().count() > 1;
        let map = if is_a_file { beside } else { text.into() };
        if self.checked.insert(map.clone()) {
            self.library.stage(&map, None).map_err(|error| error.to_string())?;
        }
        Ok(map)
    }
}

fn number<T: FromStr + PartialOrd + Display>(
    text: &str,
    range: RangeInclusive<T>,
) -> Result<T, String> {
    let number = text.trim().replace('_', "").parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("write a whole number from {} to {}", range.start(), range.end()))
}

fn one_of<T: Copy, const N: usize>(
    text: &str,
    all: [T; N],
    id: fn(T) -> &'static str,
) -> Result<T, String> {
    let found = all.into_iter().find(|&each| id(each).eq_ignore_ascii_case(text.trim()));
    found.ok_or_else(|| format!("choose one of {}", all.map(id).join(", ")))
}

#[cfg(test)]
mod tests {
    use app::{Assets, DataDir};

    use super::*;

    fn read(text: &str) -> Result<Settings, FileError> {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("evening.toml");
        std::fs::write(&file, text).unwrap();
        let data_dir = DataDir::locate(Some(folder.path().into())).unwrap();
        Settings::read(Some(&file), &Library::new(Assets(&[]), data_dir))
    }

    #[test]
    fn each_limit_is_taken_and_what_is_just_past_it_is_refused() {
        let values = |key: &str, both: [&str; 2]| both.map(|it| format!("{key} = '{it}'"));
        let most_bytes = content::MAX_FILE_BYTES as usize;
        for ([last, past], cause) in [
            (values("name", [&"é".repeat(24), &"é".repeat(25)]), "24 characters"),
            (values("port", ["65535", "65536"]), "0 to 65535"),
            (values("uplink", ["32", "31"]), "32 to 1000000"),
            (values("uplink", ["1_000_000", "1_000_001"]), "32 to 1000000"),
            (values("seats", ["1", "0"]), "1 to 64"),
            (values("seats", ["64", "65"]), "1 to 64"),
            (values("wait_for", ["64", "65"]), "1 to 64"),
            (values("bots", ["63", "64"]), "0 to 63"),
            (values("duration", ["24:00:00", "24:00:01"]), "24 hours"),
            ([200, 201].map(|count| "[[rotation]]\n".repeat(count)), "at most 200"),
            ([0, 1].map(|extra| "#".repeat(most_bytes + extra)), "4 MiB"),
        ] {
            read(&last).unwrap();
            let refusal = read(&past).unwrap_err().to_string();
            assert!(refusal.contains(cause), "{refusal}");
        }
    }

    #[test]
    fn endless_nesting_is_a_slip_like_any_other() {
        for text in [format!("map = {}", "[".repeat(10_000)), "a.".repeat(10_000) + "a = 1"] {
            assert_eq!(read(&text).unwrap_err().line, Some(1));
        }
    }
}
