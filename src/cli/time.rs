//! Times as people write them: `90`, `90.5`, `1:30` or `1:00:00`.

pub(crate) fn parse_duration_s(text: &str) -> Result<f32, String> {
    let seconds = parse_time_s(text)? as f32;
    if app::DURATION_S.contains(&seconds) {
        Ok(seconds)
    } else {
        Err("a match lasts from 1 second to 24 hours".into())
    }
}

pub(crate) fn parse_time_s(text: &str) -> Result<f64, String> {
    parse_s(text.trim()).ok_or("write a time as 90, 90.5 or 1:30".into())
}

fn parse_s(text: &str) -> Option<f64> {
    let parts: Vec<&str> = text.split(':').collect();
    let mut seconds = 0.0;
    for (position, part) in parts.iter().enumerate() {
        let is_last = position + 1 == parts.len();
        let value: f64 = part.parse().ok()?;
        let is_plain = part.chars().all(|c| c.is_ascii_digit() || c == '.' && is_last);
        if !is_plain || position > 0 && value >= 60.0 || position > 2 {
            return None;
        }
        seconds = seconds * 60.0 + value;
    }
    Some(seconds)
}

#[cfg(test)]
mod tests {
    use super::parse_duration_s;

    #[test]
    fn reads_every_way_of_writing_a_time() {
        for (text, seconds) in
            [("90", 90.0), ("90.5", 90.5), ("1:30", 90.0), ("05:00.5", 300.5), ("1:00:00", 3600.0)]
        {
            assert_eq!(parse_duration_s(text), Ok(seconds), "{text}");
        }
    }

    #[test]
    fn refuses_what_is_not_a_time() {
        for text in [
            "", "soon", "NaN", "inf", "-5", "1e3", "1:60", "1.5:00", ":30", "1:", "1:0:0:0", "0",
            "25:00:00",
        ] {
            assert!(parse_duration_s(text).is_err(), "{text}");
        }
    }
}
