//! Match time as people read it.

/// Minutes and seconds, to the nearest second.
pub fn clock(seconds: f32) -> String {
    let whole = seconds.round() as u32;
    format!("{}:{:02}", whole / 60, whole % 60)
}
