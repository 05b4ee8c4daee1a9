//! Edits that leave a text well formed, which a change of random bytes seldom does.

use sim::Random;

const NUMBERS: [&str; 20] = [
    "0",
    "-0.0",
    "1",
    "-1",
    "2",
    "3",
    "7",
    "64",
    "255",
    "360",
    "1000",
    "65536",
    "4294967295",
    "0.5",
    "0.01",
    "0.000001",
    "1e-40",
    "1e30",
    "NaN",
    "inf",
];

/// Changes a number, or repeats or drops a line. `None` if there is nothing to change.
pub fn edit_text(bytes: &[u8], seed: u32) -> Option<String> {
    let (text, mut random) = (str::from_utf8(bytes).ok()?, Random::new(seed.into(), 0));
    if random.chance(0.25) {
        let mut lines = Vec::from_iter(text.split('\n'));
        let [from, to] = [(); 2].map(|()| random.index(lines.len()));
        match random.index(3) {
            0 => drop(lines.remove(from)),
            1 => lines.insert(from, lines[from]),
            _ => lines.insert(to, lines[from]),
        }
        return Some(lines.join("\n"));
    }
    let is_numeric = |it: char| it.is_ascii_digit() || ".-".contains(it);
    let starts = text.match_indices([' ', '(', '[']).map(|(at, _)| at + 1);
    let starts = Vec::from_iter(starts.filter(|&at| text[at..].starts_with(is_numeric)));
    let start = *starts.get(random.index(starts.len().max(1)))?;
    let after = text[start..].trim_start_matches(is_numeric);
    let old: f32 = text[start..text.len() - after.len()].parse().unwrap_or_default();
    let new = match random.index(3) {
        0 => (old * random.between(-1.0, 4.0)).round().to_string(),
        1 => (old * random.between(0.0, 2.0)).to_string(),
        _ => NUMBERS[random.index(NUMBERS.len())].into(),
    };
    Some([&text[..start], &new, after].concat())
}
