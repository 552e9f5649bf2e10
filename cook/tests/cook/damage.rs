//! Packs that are cut, damaged or forged.

use glam::vec3;
use grapnel_hal::{Bytes, Device, Recorder};
use grapnel_scene::pack::{Header, Tier};
use grapnel_scene::{Camera, Pack, PackError, Scene};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::{frame, hamlet};

/// The front of the pack, which is all that is parsed.
fn front(pack: &Pack) -> Vec<u8> {
    pack.bytes()[..pack.header().len_through(Tier::Coarse)].to_vec()
}

/// Gives damaged bytes the checksums that they should have, as a forger would.
pub fn reseal(original: &Pack, bytes: &mut [u8], index_is_intact: bool) {
    let mut index = original.index().clone();
    let index_end = index.sections[0].offset as usize;
    if index_is_intact {
        for section in &mut index.sections {
            section.checksum = bytes.get(section.padded()).map_or(section.checksum, crc32fast::hash);
        }
        postcard::to_slice(&index, &mut bytes[Header::LEN..index_end]).unwrap();
    }
    let checksum = crc32fast::hash(&bytes[16..index_end]);
    bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
}

#[test]
fn errors_name_the_cause() {
    let open = |bytes: &[u8]| Pack::open(Bytes::copy_of(bytes)).unwrap_err();
    assert_eq!(open(b""), PackError::NotAPack);
    assert_eq!(open(b"\x89PNG\r\n\x1a\n"), PackError::NotAPack);
    let mut bytes = front(&hamlet::PACK);
    assert_eq!(open(&bytes), PackError::Cut { len: bytes.len(), needed: hamlet::PACK.bytes().len() });
    bytes[8] = 9;
    assert_eq!(open(&bytes).to_string(), "the pack has format version 9 and this release reads version 1");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_cut_pack_says_so(len: Index, shift in 0..20u32) {
        let bytes = hamlet::PACK.bytes();
        let cut = Pack::open(bytes.slice(0..(len.index(bytes.len()) >> shift).max(1)));
        prop_assert!(matches!(cut, Err(PackError::Cut { .. })), "{cut:?}");
    }

    #[test]
    fn any_changed_byte_is_refused(place: Index, shift in 0..20u32, change in 1..=255u8) {
        let mut bytes = Bytes::copy_of(hamlet::PACK.bytes());
        let place = place.index(bytes.len()) >> shift;
        bytes.get_mut().unwrap()[place] ^= change;
        prop_assert!(Pack::open(bytes).is_err());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 3000, ..ProptestConfig::default() })]

    #[test]
    fn a_forged_pack_never_panics(has_planes: bool, target in 0..8usize, changes in proptest::collection::vec(any::<(Index, u8)>(), 1..4)) {
        let original = if has_planes { &hamlet::PLANES_PACK } else { &hamlet::PACK };
        let (mut bytes, index) = (front(original), original.index());
        let array = index.tree.sections.get(target).map(|&section| index.sections[section as usize].padded());
        let region = array.clone().unwrap_or(16..index.sections[0].offset as usize);
        for (place, value) in changes {
            bytes[region.start + place.index(region.len())] = value;
        }
        reseal(original, &mut bytes, array.is_some());
        let Ok(pack) = Pack::open_front(Bytes::copy_of(&bytes)) else { return Ok(()) };
        prop_assert!(pack.to_string().starts_with("pack"));
        let mut device = Device::new(Recorder::default());
        let Ok(mut scene) = Scene::new(pack, &mut device) else { return Ok(()) };
        // The device may refuse the frame, which is an error and not a panic.
        let _ = device.submit(&frame(&mut scene, Camera::look_at(vec3(30.0, 3.0, -150.0), vec3(30.0, 3.0, -200.0), 1.1)));
    }
}
