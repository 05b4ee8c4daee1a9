//! The game without its window.

fn main() -> std::process::ExitCode {
    cli::run(include!(concat!(env!("OUT_DIR"), "/assets.rs")), None)
}
