use std::fs;

use transport::{Identity, IdentityError};

#[test]
fn many_at_once_agree_on_one_identity_and_keep_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new folder/identity");
    let load = || Identity::load_or_create(&path).unwrap().fingerprint();
    let found = std::thread::scope(|scope| {
        [(); 8].map(|()| scope.spawn(load)).map(|thread| thread.join().unwrap())
    });
    assert_eq!(found, [load(); 8]);
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn a_resaved_file_still_opens_and_a_garbled_one_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("identity");
    let original = Identity::load_or_create(&path).unwrap().fingerprint();
    let text = fs::read_to_string(&path).unwrap();
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [text.replace('\n', "\r\n").into_bytes(), text.to_uppercase().into_bytes(), utf16]
    {
        fs::write(&path, saved).unwrap();
        assert_eq!(Identity::load_or_create(&path).unwrap().fingerprint(), original);
    }
    for garbled in ["", &text[..40], "hulldown identity 2\n"] {
        fs::write(&path, garbled).unwrap();
        assert!(matches!(Identity::load_or_create(&path), Err(IdentityError::Garbled(_))));
        assert_eq!(fs::read_to_string(&path).unwrap(), garbled);
    }
}
