//! Imported packs and their captures, damaged behind checksums that hold, so that the damage meets the readers.

use std::sync::LazyLock;

use grapnel_hal::{Bytes, Capture};
use grapnel_scene::pack::PackError;
use proptest::sample::Index;

use super::*;

/// A map and a figure, which have every kind of blob between them.
static PACKS: LazyLock<[Pack; 2]> = LazyLock::new(|| {
    let (mut model, _) = gltf::square();
    gltf::animate(&mut model);
    let map = maps::map(30, &[maps::miptex("+0lamp", Some(1)), maps::miptex("+1lamp", Some(2))]);
    [map, model.to_string().into()].map(|bytes| cook(&folder_with("file", &bytes).path().join("file")))
});

static CAPTURES: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    PACKS.clone().map(|pack| {
        let mut viewer = Viewer::new(pack);
        let list = viewer.game.draw(&mut viewer.device).unwrap();
        viewer.device.capture(list).unwrap().encode()
    })
});

/// Most of a long run of bytes is texels, so its ends, where the structure is, get most of the damage.
fn damage(bytes: &mut [u8], changes: &[(Index, u32, u8)]) {
    for &(place, shift, value) in changes {
        let depth = place.index(bytes.len().min(64 << (shift / 2)));
        bytes[if shift % 2 == 0 { depth } else { bytes.len() - 1 - depth }] = value;
    }
}

fn changes() -> impl Strategy<Value = Vec<(Index, u32, u8)>> {
    prop::collection::vec((any::<Index>(), 0..16u32, prop_oneof![any::<u8>(), Just(0x7F), Just(0xFF)]), 1..4)
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_forged_blob_is_refused_or_shown_without_a_panic(kind in 0..2usize, blob: Index, changes in changes()) {
        let (mut bytes, index) = (PACKS[kind].bytes().to_vec(), PACKS[kind].index());
        let section = &index.sections[blob.get(&Vec::from_iter(&index.blobs)).1 as usize];
        damage(&mut bytes[section.offset as usize..][..section.len as usize], &changes);
        crate::damage::reseal(&PACKS[kind], &mut bytes, true);
        // The pack checks the structure of some blobs itself. Any other error would mean that the seal failed.
        let pack = match Pack::open(Bytes::copy_of(&bytes)) {
            Err(PackError::Malformed(_)) => return Ok(()),
            opened => opened.unwrap(),
        };
        let Ok(Viewer { mut game, mut device }) = Viewer::open(pack, None) else { return Ok(()) };
        for _ in 0..10 { game.update(&mut device, Default::default()).unwrap(); }
        _ = game.draw(&mut device).map(|list| device.submit(list));
    }

    #[test]
    fn a_forged_capture_is_refused_or_drawn_without_a_panic(kind in 0..2usize, changes in changes()) {
        let mut bytes = CAPTURES[kind].clone();
        damage(&mut bytes[16..], &changes);
        let checksum = crc32fast::hash(&bytes[16..]);
        bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
        let Ok(capture) = Capture::decode(&bytes) else { return Ok(()) };
        prop_assert!(!capture.to_string().is_empty());
        _ = capture.replay(&mut Device::new(Soft::default()), |_, _| Ok(()));
    }
}
