//! Importing a picture as a skin.

use std::fs;

use app::{Assets, Library};

use crate::folder_with;

fn png(grey: u8) -> Vec<u8> {
    let mut bytes = Vec::new();
    png::Encoder::new(&mut bytes, 2, 2)
        .write_header()
        .unwrap()
        .write_image_data(&[grey; 4])
        .unwrap();
    bytes
}

#[test]
fn a_picture_is_copied_under_a_free_name_and_only_once() {
    let (folder, data_dir) = folder_with("My Cat (1).JPG", png(1));
    let (library, picture) =
        (Library::new(Assets(&[]), data_dir), folder.path().join("My Cat (1).JPG"));
    for _ in 0..2 {
        assert_eq!(library.import_skin(&picture, &[]).unwrap(), "my_cat_1");
    }
    fs::write(&picture, png(2)).unwrap();
    assert_eq!(library.import_skin(&picture, &["my_cat_1_2".into()]).unwrap(), "my_cat_1_3");
    assert_eq!(fs::read(folder.path().join("skins/my_cat_1.png")).unwrap(), png(1));
    let listed = app::pictures_in(folder.path()).unwrap();
    assert_eq!(listed[..2], [(false, picture), (true, folder.path().join("maps"))]);
}

#[test]
fn what_is_no_picture_is_refused_with_its_cause_and_leaves_nothing() {
    for (bytes, cause) in [(&b"GIF89a"[..], "a GIF"), (b"", "empty"), (&png(1)[..40], "cat.png")] {
        let (folder, data_dir) = folder_with("cat.png", bytes);
        let refusal =
            Library::new(Assets(&[]), data_dir).import_skin(&folder.path().join("cat.png"), &[]);
        assert!(refusal.as_ref().unwrap_err().contains(cause), "{refusal:?}");
        assert!(!folder.path().join("skins").exists());
    }
}
