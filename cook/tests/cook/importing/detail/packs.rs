//! How the levels of detail are stored, streamed and fitted to a pack.

use super::*;

/// Answers each read at once.
struct Disc(Pack, Vec<Read>);

impl stream::Source for Disc {
    fn request(&mut self, read: Read) {
        self.1.push(read);
    }

    fn poll(&mut self) -> Option<Answer> {
        let read = self.1.pop()?;
        let bytes = &self.0.bytes()[read.section.padded()];
        Some(read.fill(|memory| {
            memory.copy_from_slice(bytes);
            true
        }))
    }
}

fn park_within(pack_bytes: u32) -> Result<grapnel_cook::Cooked, CookError> {
    let mut profile = profile("psp", 22_000);
    profile.limits.pack_bytes = pack_bytes;
    cooked(&profile, park())
}

#[test]
fn the_front_of_a_pack_draws_it_coarsely_until_the_rest_is_streamed() {
    let whole = park_within(3_000_000).unwrap().pack;
    let len = whole.header().len_through(Tier::Coarse);
    assert!(len < whole.bytes().len() * 2 / 3);
    let front = Pack::open_front(Bytes::copy_of(&whole.bytes()[..len])).unwrap();
    let (coarse, fine) = (view(&front, in_the_park()), view(&whole, in_the_park()));
    let changed = pixels(&coarse).zip(pixels(&fine)).filter(|&(a, b)| is_red(a) != is_red(b)).count();
    assert!((1..3000).contains(&changed), "{changed}");

    let (mut device, mut scene) = open(&front);
    scene.stream(Disc(whole, Vec::new()), Memory::pool(&front, 3 << 20), 1);
    scene.catch_up(&mut device, in_the_park().eye, || ()).unwrap();
    let list = frame(&mut scene, in_the_park());
    assert!(picture(&mut device, &list) == fine);
}

#[test]
fn a_level_that_nearly_fits_loses_its_finest_detail_and_says_so() {
    let limit = PARK.bytes().len() as u32 * 3 / 4;
    let cooked = park_within(limit).unwrap();
    assert!((limit / 10 * 9..=limit).contains(&(cooked.pack.bytes().len() as u32)));
    assert!(
        cooked.notes.iter().any(|note| note.contains("loses its finest detail between [")),
        "{:?}",
        cooked.notes
    );
    assert!(pixels(&view(&cooked.pack, in_the_park())).filter(|&color| is_red(color)).count() > 10_000);
}

#[test]
fn a_level_that_cannot_fit_is_refused_before_the_bake() {
    let mut profile = profile("psp", 22_000);
    profile.limits.pack_bytes = 500_000;
    let source = || Source { name: "park".into(), hash: blake3::hash(b""), world: park(), lit: false };
    let outcome = grapnel_cook::cook(&profile, source, &|progress| assert_eq!(progress.pass, "source"));
    assert!(matches!(outcome, Err(CookError::Budget { key: "limits.pack_bytes", .. })));
}

#[test]
fn copies_are_stored_once_and_a_fan_of_slivers_fits_a_frame() {
    let copies = cooked(&profile("psp", 22_000), level(vec![ball(Vec3::ZERO, 1.0, 4); 500])).unwrap().pack;
    let finest = copies.hierarchy().unwrap().meshlets.iter().filter(|own| own.replaced_by == Meshlet::FINEST);
    assert_eq!(finest.map(|meshlet| meshlet.triangles).sum::<u32>(), 24);

    let rim = |index: u32| {
        let turn = index as f32 / 20_000.0 * std::f32::consts::TAU;
        vec3(turn.cos(), turn.sin(), 0.0) * 20.0
    };
    let vertex = |position| Vertex { position, color: RED, ..Vertex::default() };
    let fan = Patch {
        vertices: (0..20_000).map(rim).chain([Vec3::ZERO]).map(vertex).collect(),
        triangles: (0..20_000).map(|index| [20_000, index, (index + 1) % 20_000]).collect(),
        ..ball(Vec3::ZERO, 1.0, 1)
    };
    let pack = cooked(&profile("psp", 3000), level(vec![fan])).unwrap().pack;
    let image = view(&pack, Camera::look_at(Vec3::Z * 10.0, Vec3::ZERO, 1.0));
    assert!(pixels(&image).filter(|&color| !is_red(color)).count() < 20);
}

#[test]
fn the_same_level_gives_the_same_bytes_on_any_number_of_threads() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
    let again = pool.install(|| cooked(&profile("psp", 12_000), park()).unwrap().pack);
    assert!(again.bytes()[..] == PARK.bytes()[..]);
}

static SMALL: LazyLock<Pack> = LazyLock::new(|| {
    let mut world = level(vec![ball(Vec3::ZERO, 1.0, 24), Patch { surface: 1, ..ball(Vec3::X, 1.0, 8) }]);
    world.surfaces.push(Surface { alpha: Alpha::Blended, ..Surface::default() });
    cooked(&profile("n3ds", 1000), world).unwrap().pack
});

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_forged_hierarchy_never_panics(
        blob in prop::sample::select(&["detail/refinements", "detail/meshlets", "detail/parts"][..]),
        changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
    ) {
        let (_, section) = SMALL.index().blobs.iter().find(|(name, _)| name == blob).unwrap();
        let region = SMALL.index().sections[*section as usize].padded();
        let mut bytes = SMALL.bytes().to_vec();
        for (place, value) in changes {
            bytes[region.start + place.index(region.len())] = value;
        }
        crate::damage::reseal(&SMALL, &mut bytes, true);
        let Ok(pack) = Pack::open(Bytes::copy_of(&bytes)) else { return Ok(()) };
        let mut device = Device::new(Recorder::default());
        let mut scene = Scene::new(pack, &mut device).unwrap();
        // The device may refuse the frame, which is an error and not a panic.
        let _ = device.submit(&frame(&mut scene, Camera::look_at(Vec3::Z * 4.0, Vec3::ZERO, 1.0)));
    }
}
