//! What the menus remember between runs, in a file that can be edited by hand.

use std::{fs, io, ops::RangeInclusive, path::Path};

use serde::{Deserialize, de::DeserializeOwned};
use toml::{Table, Value};

use crate::{Choices, DataDir, Downloads, Error, MAX_BOTS, UPLINK_KBIT, clean_name};

#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    /// The last solo set-up. Only what the menu offers is kept.
    pub solo: Choices,
    /// The last one typed to join a match.
    pub address: String,
    /// For matches hosted or joined from the menus.
    pub uplink_kbit: Option<u32>,
    pub sensitivity: f32,
    pub invert_look: bool,
    pub graphics: Graphics,
    pub fullscreen: bool,
    /// The name of one of the assets in `skins`.
    pub skin: String,
    pub volume: f32,
    /// The room for automatic recordings. With none, no more are made, and those there stay.
    pub replays_mb: u32,
    pub killcam: bool,
    pub downloads: Downloads,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Graphics {
    /// High, unless the picture is drawn in software.
    Auto,
    Low,
    High,
}

impl Graphics {
    pub const ALL: [Self; 3] = [Self::Auto, Self::Low, Self::High];

    fn id(self) -> &'static str {
        ["auto", "low", "high"][self as usize]
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            solo: Choices::default(),
            address: String::new(),
            uplink_kbit: None,
            sensitivity: 1.0,
            invert_look: false,
            graphics: Graphics::Auto,
            fullscreen: false,
            skin: "woodland".into(),
            volume: 0.8,
            replays_mb: 500,
            killcam: true,
            downloads: Downloads::default(),
        }
    }
}

impl Settings {
    pub const SENSITIVITY: RangeInclusive<f32> = 0.1..=4.0;
    pub const MAX_ADDRESS_CHARS: usize = 260;
    pub const REPLAYS_MB: RangeInclusive<u32> = 0..=1_000_000;

    /// The limit to prune to, unless nothing is recorded automatically.
    pub fn replays_bytes(&self) -> Option<u64> {
        (self.replays_mb > 0).then(|| u64::from(self.replays_mb) * 1_000_000)
    }

    /// A wrong value falls back alone. The second result has a sentence for each.
    pub fn load(data_dir: &DataDir) -> (Self, Vec<String>) {
        let path = data_dir.settings_file();
        let mut settings = Self::default();
        let complaints = match read_table(&path) {
            Ok(table) => table
                .into_iter()
                .filter_map(|(key, value)| {
                    let cause = settings.set(&key, value).err()?;
                    Some(format!("{}: `{key}` is ignored: {}", path.display(), cause.trim()))
                })
                .collect(),
            Err(cause) => vec![format!("{} is ignored: {}", path.display(), cause.trim())],
        };
        (settings, complaints)
    }

    fn set(&mut self, key: &str, value: Value) -> Result<(), String> {
        let (solo, downloads) = (&mut self.solo, &mut self.downloads);
        match key {
            "name" => solo.name = clean_name(&typed::<String>(value)?)?,
            "class" => solo.class = typed(value)?,
            "map" => solo.map = typed(value)?,
            "mode" => solo.mode = typed(value)?,
            "skill" => solo.skill = typed(value)?,
            "bots" => solo.bots = Some(within(typed(value)?, 0..=MAX_BOTS)?),
            "address" => {
                self.address = net::to_line(&typed::<String>(value)?, Self::MAX_ADDRESS_CHARS)
            }
            "uplink" => self.uplink_kbit = Some(within(typed(value)?, UPLINK_KBIT)?),
            "sensitivity" => self.sensitivity = within(typed(value)?, Self::SENSITIVITY)?,
            "invert_look" => self.invert_look = typed(value)?,
            "graphics" => self.graphics = typed(value)?,
            "fullscreen" => self.fullscreen = typed(value)?,
            "skin" => self.skin = typed(value)?,
            "volume" => self.volume = within(typed(value)?, 0.0..=1.0)?,
            "replays_mb" => self.replays_mb = within(typed(value)?, Self::REPLAYS_MB)?,
            "killcam" => self.killcam = typed(value)?,
            "downloads" => downloads.is_on = typed(value)?,
            "cdn" => {
                let text: String = typed(value)?;
                let url = (!text.trim().is_empty()).then(|| text.parse::<stream::Url>());
                downloads.cdn = url.transpose().map_err(|error| error.to_string())?;
            }
            "download_mbit" => downloads.speed_mbit = within(typed(value)?, Downloads::LIMIT)?,
            "daily_mb" => downloads.daily_mb = within(typed(value)?, Downloads::LIMIT)?,
            "disk_write_mb" => downloads.write_mb_s = within(typed(value)?, Downloads::LIMIT)?,
            "cache_mb" => downloads.cache_mb = within(typed(value)?, Downloads::CACHE_MB)?,
            "gpu_mb" => downloads.gpu_mb = within(typed(value)?, Downloads::GPU_MB)?,
            _ => return Err("there is no such setting".into()),
        }
        Ok(())
    }

    /// Keys that this version does not know are kept, and a file that cannot be read is moved aside.
    pub fn save(&self, data_dir: &DataDir) -> Result<(), Error> {
        let path = data_dir.settings_file();
        self.write(&path).map_err(|source| Error::Save { path, source })
    }

    fn write(&self, path: &Path) -> io::Result<()> {
        let mut table = read_table(path).or_else(|_| {
            fs::rename(path, path.with_extension("toml.unreadable")).map(|()| Table::new())
        })?;
        let (solo, downloads) = (&self.solo, &self.downloads);
        let values: [(&str, Option<Value>); _] = [
            ("name", clean_name(&solo.name).ok().map(Value::from)),
            ("class", Some(solo.class.id().into())),
            ("map", solo.map.to_str().map(Value::from)),
            ("mode", Some(solo.mode.id().into())),
            ("skill", Some(solo.skill.id().into())),
            ("bots", solo.bots.map(Value::from)),
            ("address", Some(self.address.as_str()).filter(|it| !it.is_empty()).map(Value::from)),
            ("uplink", self.uplink_kbit.map(Value::from)),
            ("sensitivity", Some(hundredths(self.sensitivity))),
            ("invert_look", Some(self.invert_look.into())),
            ("graphics", Some(self.graphics.id().into())),
            ("fullscreen", Some(self.fullscreen.into())),
            ("skin", Some(self.skin.as_str().into())),
            ("volume", Some(hundredths(self.volume))),
            ("replays_mb", Some(self.replays_mb.into())),
            ("killcam", Some(self.killcam.into())),
            ("downloads", Some(downloads.is_on.into())),
            ("download_mbit", Some(downloads.speed_mbit.into())),
            ("daily_mb", Some(downloads.daily_mb.into())),
            ("disk_write_mb", Some(downloads.write_mb_s.into())),
            ("cache_mb", Some(downloads.cache_mb.into())),
            ("gpu_mb", Some(downloads.gpu_mb.into())),
        ];
        for (key, value) in values {
            match value {
                Some(value) => table.insert(key.into(), value),
                None => table.remove(key),
            };
        }
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        // Written beside and renamed, so that a crash or a full disk leaves the old file whole.
        let draft = path.with_extension(format!("toml.{}", std::process::id()));
        fs::write(&draft, table.to_string()).and_then(|()| fs::rename(&draft, path)).inspect_err(
            |_| {
                let _ = fs::remove_file(&draft);
            },
        )
    }
}

fn read_table(path: &Path) -> Result<Table, String> {
    if !path.exists() {
        return Ok(Table::new());
    }
    let source = content::Source::read(path).map_err(|error| error.cause)?;
    source.text().parse().map_err(|error: toml::de::Error| {
        let line =
            error.span().map_or(0, |span| source.text()[..span.start].matches('\n').count()) + 1;
        format!("line {line}: {}", error.message())
    })
}

fn hundredths(value: f32) -> Value {
    ((f64::from(value) * 100.0).round() / 100.0).into()
}

fn typed<T: DeserializeOwned>(value: Value) -> Result<T, String> {
    value.try_into().map_err(|error: toml::de::Error| error.message().to_owned())
}

fn within<T: PartialOrd + std::fmt::Display>(
    value: T,
    limits: RangeInclusive<T>,
) -> Result<T, String> {
    if limits.contains(&value) {
        Ok(value)
    } else {
        Err(format!("it must be from {} to {}", limits.start(), limits.end()))
    }
}
