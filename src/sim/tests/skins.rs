use content::{baked::Blob, codec};
use sim::{Skin, SkinError};

fn bundle(bytes: u64) -> Blob {
    Blob { bytes, ..Blob::of(b"a bundle") }
}

#[test]
fn a_skin_at_its_limit_is_decoded_as_it_was() {
    let (name, largest) = ("é".repeat(Skin::MOST_NAME_BYTES / 2), bundle(Skin::MOST_BUNDLE_BYTES));
    let skins = [Skin::named(&name), Skin::named("a"), Skin::bundled(largest)].map(Result::unwrap);
    let decoded: [Skin; 3] = codec::decode(&codec::encode(&skins)).unwrap();
    assert_eq!(decoded.each_ref().map(Skin::name), [Some(&*name), Some("a"), None]);
    assert_eq!(decoded.each_ref().map(Skin::bundle), [None, None, Some(largest)]);
}

#[test]
fn a_skin_beyond_its_limits_can_be_neither_made_nor_decoded() {
    for name in ["", "two\nlines", "a\0", &"a".repeat(Skin::MOST_NAME_BYTES + 1)] {
        assert_eq!(Skin::named(name), Err(SkinError::Name));
        assert!(codec::decode::<Skin>(&codec::encode(&(0_u32, name))).is_err());
    }
    for bytes in [0, Skin::MOST_BUNDLE_BYTES + 1, u64::MAX] {
        assert_eq!(Skin::bundled(bundle(bytes)), Err(SkinError::Size(bytes)));
        assert!(codec::decode::<Skin>(&codec::encode(&(1_u32, bundle(bytes)))).is_err());
    }
}
