use std::fs;

use content::{FileError, Map, Source, Specs};

use crate::{MAP, TANKS};

fn saved_forms(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let utf16 =
        |text: &str, to_bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(to_bytes).collect();
    let (marked, crlf) = (format!("\u{feff}{text}"), text.replace('\n', "\r\n"));
    vec![
        ("byte-order mark", marked.clone().into()),
        ("CRLF", crlf.clone().into()),
        ("CR", text.replace('\n', "\r").into()),
        ("tabs", text.replace("    ", "\t").into()),
        ("no-break spaces", text.replace("    ", "\u{a0}\u{a0}").into()),
        ("no final newline", text.trim_end().into()),
        ("a last comment with no newline", format!("{text}// the end").into()),
        ("block comments", text.replace(",\n", ", /* ) ] \" */\n").into()),
        ("Ctrl-Z", format!("{crlf}\u{1a}").into()),
        ("UTF-16 LE", utf16(&marked, u16::to_le_bytes)),
        ("UTF-16 BE", utf16(&marked, u16::to_be_bytes)),
        ("UTF-16 with no mark", utf16(text, u16::to_le_bytes)),
        ("Windows-1252", [b"// caf\xe9\n", text.as_bytes()].concat()),
    ]
}

fn check<T: PartialEq + std::fmt::Debug>(text: &str, parse: fn(&Source) -> Result<T, FileError>) {
    let (folder, clean) =
        (tempfile::tempdir().unwrap(), parse(&Source::new("clean", text)).unwrap());
    let path = folder.path().join("Vallée d’été.RON");
    for (form, bytes) in saved_forms(text) {
        fs::write(&path, bytes).unwrap();
        assert_eq!(
            Source::read(&path).and_then(|source| parse(&source)).as_ref(),
            Ok(&clean),
            "{form}"
        );
    }
}

#[test]
fn a_map_reads_the_same_however_it_was_saved() {
    check(MAP, Map::parse);
}

#[test]
fn a_tank_file_reads_the_same_however_it_was_saved() {
    check(TANKS, Specs::parse);
}

#[test]
fn what_is_not_a_text_file_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, bytes: &[u8]| {
        fs::write(folder.path().join(name), bytes).unwrap();
        folder.path().join(name)
    };
    for (path, cause) in [
        (folder.path().join("absent.ron"), "cannot be read"),
        (folder.path().to_owned(), "is a folder"),
        (file("picture.ron", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"), "not a text file"),
        (file("huge.ron", &vec![b' '; 5 << 20]), "limit of 4 MiB"),
    ] {
        let message = Source::read(&path).unwrap_err().to_string();
        assert!(
            message.starts_with(&*path.to_string_lossy()) && message.contains(cause),
            "{message}"
        );
    }
}
