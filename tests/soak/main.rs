//! An evening in an hour: a dedicated host and its guests play match after match on a private LAN,
//! through joins, kills, sleeps, splits and loss. `./x soak [MINUTES [SEED]]` runs it, as root.

mod evening;
mod lan;
mod player;
mod results;
mod usage;

use std::{env, fs, path::Path, process::ExitCode, time::Duration};

use evening::Evening;

fn main() -> ExitCode {
    let mut numbers = env::args().skip(1).filter(|word| word != "--bench").map(|word| word.parse());
    let [Ok(minutes), Ok(seed)] = [60, 1].map(|usual| numbers.next().unwrap_or(Ok(usual))) else {
        eprintln!("the minutes and the seed are whole numbers");
        return ExitCode::from(2);
    };
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("soak");
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    println!("Every log and replay goes to {}", folder.display());

    let mut evening = Evening::open(&folder, seed);
    evening.play_for(Duration::from_secs(minutes * 60));
    let (mut faults, usages) = evening.close();
    faults.extend(results::judge(&folder));
    faults.extend(usage::judge(&usages));
    faults.iter().for_each(|fault| println!("FAULT: {fault}"));
    println!("\n{} faults", faults.len());
    ExitCode::from(u8::from(!faults.is_empty()))
}
