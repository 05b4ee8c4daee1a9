//! One setting's value, as people type it. It is TOML when that parses, and otherwise the bare text.

use std::{fmt::Display, ops::RangeInclusive};

use toml::Value;

const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];

/// Without case, spaces or punctuation.
pub(super) fn folded(text: &str) -> String {
    text.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// What stands after the equals sign, less any comment.
#[derive(Debug, Clone, Copy)]
pub(super) struct Typed<'a>(pub &'a str);

impl Typed<'_> {
    pub(super) fn text(self) -> String {
        let bare = self.0.trim().trim_end_matches(';');
        match bare.parse::<Value>() {
            // `"C:\temp\new.ron"` is a path, not a tab and a line break.
            Ok(Value::String(text)) if !text.contains(char::is_control) => text,
            _ => bare.trim_matches(QUOTES).to_owned(),
        }
    }

    pub(super) fn switch(self) -> Result<bool, String> {
        match folded(&self.text()).as_str() {
            "true" | "on" | "yes" | "1" | "enabled" => Ok(true),
            "false" | "off" | "no" | "0" | "disabled" => Ok(false),
            _ => Err("it must be true or false".into()),
        }
    }

    fn number(self) -> Option<f64> {
        let text = self.text().replace(['_', '°'], "");
        let (digits, unit) = text.strip_suffix('%').map_or((&*text, 1.0), |it| (it, 0.01));
        let is_grouped =
            !digits.starts_with('0') && digits.split(',').skip(1).all(|group| group.len() == 3);
        let digits = digits.trim().replace(',', if is_grouped { "" } else { "." });
        digits.parse::<f64>().ok().map(|number| number * unit)
    }

    pub(super) fn decimal(self, limits: RangeInclusive<f32>) -> Result<f32, String> {
        within(self.number().map(|it| it as f32), "a number", limits)
    }

    pub(super) fn whole(self, limits: RangeInclusive<u32>) -> Result<u32, String> {
        let whole = self.number().filter(|&it| f64::from(it as u32) == it);
        within(whole.map(|it| it as u32), "a whole number", limits)
    }

    pub(super) fn one_of<T: Copy>(self, all: &[T], id: fn(T) -> &'static str) -> Result<T, String> {
        let wanted = folded(&self.text());
        all.iter().copied().find(|&it| folded(id(it)) == wanted).ok_or_else(|| {
            format!("it must be one of {}", Vec::from_iter(all.iter().map(|&it| id(it))).join(", "))
        })
    }

    /// In brackets or not.
    pub(super) fn list(self) -> Vec<String> {
        let item = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        match self.0.trim().parse::<Value>() {
            Ok(Value::Array(items)) => items.iter().map(item).collect(),
            Ok(Value::String(text)) if text.len() == 1 => vec![text],
            _ => (self.0.trim().trim_matches(['[', ']', '(', ')']).split(','))
                .map(|item| Typed(item).text())
                .filter(|item| !item.is_empty())
                .collect(),
        }
    }
}

fn within<T: PartialOrd + Display>(
    value: Option<T>,
    sort: &str,
    limits: RangeInclusive<T>,
) -> Result<T, String> {
    let refusal = || format!("it must be {sort} from {} to {}", limits.start(), limits.end());
    value.filter(|value| limits.contains(value)).ok_or_else(refusal)
}
