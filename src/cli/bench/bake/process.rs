//! Runs a bake as a process, and measures it from outside.

use std::{
    fs,
    io::Read,
    process::{Child, Command, Stdio},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use super::Failed;

const SAMPLE: Duration = Duration::from_millis(100);
/// Linux counts a process's time in hundredths of a second.
const TICK_MS: f64 = 10.0;

pub(super) struct Baked {
    pub time_ms: f64,
    pub built: u64,
    /// These two are known only on Linux, and only of a bake that outlasts a sample.
    pub cpu_ms: Option<f64>,
    pub peak_bytes: Option<u64>,
}

/// A process that ends with the benchmark.
pub(crate) struct Owned(pub Child);

impl Drop for Owned {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub(super) fn milliseconds_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1000.0
}

/// `command` must print a bake's JSON.
pub(super) fn bake(command: &mut Command) -> Result<Baked, Failed> {
    let started = Instant::now();
    let mut child = Owned(command.stdout(Stdio::piped()).spawn()?);
    let (id, (running, has_ended)) = (child.0.id(), mpsc::channel::<()>());
    let sampler = thread::spawn(move || {
        let mut last = None;
        while has_ended.recv_timeout(SAMPLE) == Err(RecvTimeoutError::Timeout) {
            last = usage(id).or(last);
        }
        last
    });
    let mut json = String::new();
    child.0.stdout.take().map(|mut out| out.read_to_string(&mut json)).transpose()?;
    let (status, time_ms) = (child.0.wait()?, milliseconds_since(started));
    drop(running);
    let (cpu_ms, peak_bytes) = sampler.join().ok().flatten().unzip();
    let built =
        serde_json::from_str::<serde_json::Value>(&json).ok().and_then(|it| it["built"].as_u64());
    let built = built.filter(|_| status.success()).ok_or("a bake failed, for the reason above")?;
    Ok(Baked { time_ms, built, cpu_ms, peak_bytes })
}

/// Its processor time so far, and the most memory that it has had.
pub(crate) fn usage(id: u32) -> Option<(f64, u64)> {
    let read = |name: &str| fs::read_to_string(format!("/proc/{id}/{name}")).ok();
    let (stat, status) = (read("stat")?, read("status")?);
    let ticks = stat.rsplit(')').next()?.split_whitespace().skip(11).take(2);
    let kib: u64 = status.split("VmHWM:").nth(1)?.split_whitespace().next()?.parse().ok()?;
    Some((ticks.flat_map(str::parse::<f64>).sum::<f64>() * TICK_MS, kib * 1024))
}
