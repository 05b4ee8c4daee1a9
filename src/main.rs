//! The game.

fn main() -> std::process::ExitCode {
    let engine = cli::Engine {
        window: game::run,
        bench_hud: |library, trial, advance| {
            game::find_adapter()?;
            hud_bench::measure(library, trial, advance)
        },
        bench_frame: game::bench_frame,
    };
    cli::run(include!(concat!(env!("OUT_DIR"), "/assets.rs")), Some(engine))
}
