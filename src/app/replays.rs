//! The replays folder as a person meets it: local dates, and the desktop's file manager and
//! browser.

use std::{
    ffi::OsStr,
    io,
    path::Path,
    process::{Command, Stdio},
    thread,
};

use jiff::{Timestamp, tz::TimeZone};
use sim::Mode;

/// What to call a match that starts now, for `Shelf::create`. Such titles sort by date.
pub(crate) fn recording_title(map: &str, mode: Mode, player: &str) -> String {
    let now = Timestamp::now().to_zoned(TimeZone::system());
    format!("{} {map} {} {player}", now.strftime("%Y-%m-%d %H.%M.%S"), mode.id())
}

/// As in `2026-03-14 21:05`, in this machine's time zone.
pub fn local_date(unix_s: u64) -> String {
    let time = i64::try_from(unix_s).ok().and_then(|unix_s| Timestamp::from_second(unix_s).ok());
    time.map_or("an unknown date".into(), |time| {
        time.to_zoned(TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string()
    })
}

/// As in `2026-03-14 21:05:09`.
pub fn local_time_now() -> String {
    Timestamp::now().to_zoned(TimeZone::system()).strftime("%Y-%m-%d %H:%M:%S").to_string()
}

/// Opens the file manager at a file or a folder, and does not wait for it.
pub fn show_in_folder(path: &Path) -> Result<(), String> {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().filter(|_| !path.is_dir()).unwrap_or(&path);
    let (program, words): (_, &[&Path]) = match std::env::consts::OS {
        "windows" if path.is_file() => ("explorer", &["/select,".as_ref(), &path]),
        "windows" => ("explorer", &[folder]),
        "macos" if path.is_file() => ("open", &["-R".as_ref(), &path]),
        "macos" => ("open", &[folder]),
        _ => ("xdg-open", &[folder]),
    };
    let open = || folder.metadata().and_then(|_| launch(program, words));
    open().map_err(|cause| format!("cannot open {} with {program}: {cause}", folder.display()))
}

/// Opens a web address in the desktop's browser, and does not wait for it.
pub fn open_in_browser(link: &str) -> Result<(), String> {
    let (program, words): (_, &[&str]) = match std::env::consts::OS {
        "windows" => ("rundll32", &["url.dll,FileProtocolHandler", link]),
        "macos" => ("open", &[link]),
        _ => ("xdg-open", &[link]),
    };
    launch(program, words).map_err(|cause| format!("cannot open a browser with {program}: {cause}"))
}

fn launch(program: &str, words: &[impl AsRef<OsStr>]) -> io::Result<()> {
    let mut command = Command::new(program);
    command.args(words).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn()?;
    thread::Builder::new().name(program.into()).spawn(move || child.wait()).map(drop)
}
