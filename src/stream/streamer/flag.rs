//! The operator's `limit.txt`, which is typed by hand.

use content::Source;

/// What the operator of a server asks of all its clients.
// Public only for the tests.
#[doc(hidden)]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Flag {
    /// No limit, as when there is no file.
    #[default]
    Open,
    /// Downloads go on, more slowly.
    Slow {
        /// For each client.
        bytes_s: u64,
    },
    /// No downloads, until the file says otherwise.
    Stop,
}

impl Flag {
    pub(super) const FILE: &str = "limit.txt";
    pub(super) const MOST_BYTES: u64 = 16 << 10;

    /// The first line that is not blank or a comment is `stop`, or a rate in kbit/s. Anything else,
    /// such as a web page, sets no limit.
    pub fn parse(bytes: &[u8]) -> Self {
        let Ok(source) = Source::decode(Self::FILE, bytes) else { return Self::Open };
        let text = source.text().to_lowercase().replace("//", "#");
        let mut lines = text.lines().filter_map(|line| line.split(['#', ';']).next());
        let line = lines.find(|line| !line.trim().is_empty()).unwrap_or_default();
        // Windows' `echo` keeps the quotes.
        Self::of_words(line.trim().trim_matches(['"', '\''])).unwrap_or_default()
    }

    fn of_words(words: &str) -> Option<Self> {
        if words == "stop" {
            return Some(Self::Stop);
        }
        let (number, unit) = words.split_at(words.find(char::is_alphabetic).unwrap_or(words.len()));
        let unit_bytes_s = match unit {
            "" | "k" | "kbit" | "kbit/s" | "kbps" => 125.0,
            "m" | "mbit" | "mbit/s" | "mbps" => 125_000.0,
            _ => return None,
        };
        let rate = number.trim().parse().ok().filter(|rate: &f64| *rate >= 0.0)?;
        Some(match (rate * unit_bytes_s) as u64 {
            0 => Self::Stop,
            bytes_s => Self::Slow { bytes_s },
        })
    }

    pub(super) fn bytes_s(self) -> Option<u64> {
        match self {
            Self::Slow { bytes_s } => Some(bytes_s),
            Self::Open | Self::Stop => None,
        }
    }
}
