//! The game.

fn main() -> std::process::ExitCode {
    cli::run(include!(concat!(env!("OUT_DIR"), "/assets.rs")), Some(game::run))
}
