//! Lists the assets, the shaders and the web page for `include_bytes!`, so that a binary runs with no
//! checkout.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    let mut paths = Vec::from(["LICENSE-APACHE", "LICENSE-MIT"].map(String::from));
    for folder in ["assets", "shaders", "web/dist"] {
        println!("cargo::rerun-if-changed={folder}");
        list_files(folder, &mut paths)?;
    }
    paths.sort();
    let entry = |path: &String| {
        format!(
            "({path:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {path:?}))),\n"
        )
    };
    let table = format!("app::Assets(&[\n{}])\n", paths.iter().map(entry).collect::<String>());
    let out_dir = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    fs::write(Path::new(&out_dir).join("assets.rs"), table)
}

fn list_files(folder: &str, paths: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        // Editors leave hidden files beside the ones that they have open.
        if name.starts_with('.') {
            continue;
        }
        let path = format!("{folder}/{name}");
        if entry.path().is_dir() {
            list_files(&path, paths)?;
        } else {
            paths.push(path);
        }
    }
    Ok(())
}
