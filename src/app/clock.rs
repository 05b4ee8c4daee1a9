//! Match time as people read it.

/// Minutes and seconds, to the nearest second.
pub fn clock(seconds: f32) -> String {
    let whole = seconds.round() as u32;
    format!("{}:{:02}", whole / 60, whole % 60)
}

/// The same to the hundredth, which tells any two ticks apart.
pub fn exact_clock(seconds: f64) -> String {
    let hundredths = (seconds * 100.0).round() as u64;
    format!("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
}
