//! Streaming the hamlet from sources that are slow, that fail, or that lie.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::mpsc;

use glam::{Vec3, vec3};
use grapnel_hal::{Bytes, Device};
use grapnel_scene::pack::Tier;
use grapnel_scene::stream::{Answer, Memory, Read, Source, slot_len};
use grapnel_scene::{Camera, Pack, Scene};
use grapnel_soft::Soft;

use crate::drawing::level_at;
use crate::{frame, hamlet, picture};

#[derive(Clone, Copy, Default)]
enum Fault {
    #[default]
    None,
    Refuses,
    Corrupts,
}

/// Answers one read at every tenth poll, the newest first.
#[derive(Clone, Default)]
struct Disc {
    reads: Rc<RefCell<VecDeque<Read>>>,
    requests: Rc<Cell<usize>>,
    fault: Rc<Cell<Fault>>,
    polls: u32,
}

fn answer(read: Read, fault: Fault) -> Answer {
    let bytes = &hamlet::PACK.bytes()[read.section.padded()];
    read.fill(|memory| {
        memory.copy_from_slice(bytes);
        memory[9] ^= u8::from(matches!(fault, Fault::Corrupts));
        !matches!(fault, Fault::Refuses)
    })
}

impl Source for Disc {
    fn request(&mut self, read: Read) {
        self.requests.set(self.requests.get() + 1);
        self.reads.borrow_mut().push_front(read);
    }

    fn poll(&mut self) -> Option<Answer> {
        self.polls += 1;
        let read = self.polls.is_multiple_of(10).then(|| self.reads.borrow_mut().pop_front()).flatten()?;
        Some(answer(read, self.fault.get()))
    }
}

fn front(tier: Tier) -> (Device<Soft>, Scene) {
    let len = hamlet::PACK.header().len_through(tier);
    let pack = Pack::open_front(Bytes::copy_of(&hamlet::PACK.bytes()[..len])).unwrap();
    let mut device = Device::new(Soft::new());
    let scene = Scene::new(pack, &mut device).unwrap();
    (device, scene)
}

fn over(place: Vec3) -> Camera {
    Camera::look_at(place + vec3(0.0, 15.0, 20.0), place, 1.1)
}

fn assert_as_if_whole(device: &mut Device, scene: &mut Scene, camera: Camera) {
    let (mut other, mut whole) = front(Tier::Near);
    assert_eq!(picture(device, &frame(scene, camera)), picture(&mut other, &frame(&mut whole, camera)));
}

#[test]
fn the_coarse_world_shows_at_once_and_the_nearest_detail_comes_first() {
    let ((mut device, mut scene), disc, place) =
        (front(Tier::Coarse), Disc::default(), vec3(100.0, 0.0, 100.0));
    scene.stream(disc.clone(), Memory::Heap, 1);
    assert_eq!(level_at(&mut device, &mut scene, over(place), place), 2);
    scene.catch_up(&mut device, over(place).eye, || ()).unwrap();
    assert_as_if_whole(&mut device, &mut scene, over(place));
    let progress = scene.progress();
    assert!(progress.loaded < progress.total / 2, "{progress:?}");

    (0..progress.total * 10).for_each(|_| scene.pump(&mut device).unwrap());
    assert_eq!((scene.progress().loaded, disc.requests.get()), (progress.total, progress.total));
}

#[test]
fn a_pool_follows_the_eye_from_another_thread() {
    struct Channels(mpsc::Sender<Read>, mpsc::Receiver<Answer>);
    impl Source for Channels {
        fn request(&mut self, read: Read) {
            self.0.send(read).unwrap();
        }
        fn poll(&mut self) -> Option<Answer> {
            self.1.try_recv().ok()
        }
    }
    let ((reads, inbox), (outbox, answers)) = (mpsc::channel(), mpsc::channel());
    std::thread::spawn(move || inbox.iter().try_for_each(|read| outbox.send(answer(read, Fault::None)).ok()));

    let (mut device, mut scene) = front(Tier::Middle);
    scene.stream(Channels(reads, answers), Memory::pool(scene.pack(), 8 * slot_len(scene.pack())), 2);
    for step in -3..=3 {
        let camera = over(vec3(100.0, 0.0, 90.0) * step as f32);
        scene.catch_up(&mut device, camera.eye, std::thread::yield_now).unwrap();
        assert_as_if_whole(&mut device, &mut scene, camera);
        assert!(scene.progress().loaded <= 8);
    }
}

#[test]
fn a_pool_that_is_too_small_keeps_the_nearest_cell_and_rests() {
    let ((mut device, mut scene), disc, place) =
        (front(Tier::Middle), Disc::default(), vec3(30.0, 0.0, 20.0));
    scene.stream(disc.clone(), Memory::pool(scene.pack(), slot_len(scene.pack())), 2);
    scene.catch_up(&mut device, over(place).eye, || ()).unwrap();
    assert_eq!((scene.progress().loaded, disc.requests.get()), (1, 1));
}

#[test]
fn failed_reads_keep_the_coarser_cell_and_stop_being_tried() {
    for fault in [Fault::Refuses, Fault::Corrupts] {
        let ((mut device, mut scene), disc, place) =
            (front(Tier::Middle), Disc::default(), vec3(30.0, 0.0, 30.0));
        disc.fault.set(fault);
        scene.stream(disc.clone(), Memory::pool(scene.pack(), 1 << 20), 2);
        scene.catch_up(&mut device, over(place).eye, || ()).unwrap();
        (0..5000).for_each(|_| scene.pump(&mut device).unwrap());
        assert_eq!(level_at(&mut device, &mut scene, over(place), place), 1);
        let progress = scene.progress();
        assert!(progress.failed > 0 && progress.loaded == 0);
        assert_eq!(disc.requests.get(), 4 * progress.failed);

        disc.fault.set(Fault::None);
        scene.retry_failed();
        scene.catch_up(&mut device, over(place).eye, || ()).unwrap();
        assert_eq!(level_at(&mut device, &mut scene, over(place), place), 0);
    }
}

#[test]
fn an_early_pack_draws_with_smaller_textures_until_it_is_completed() {
    let whole = front(Tier::Near).1.pack().clone();
    let mut bytes = whole.bytes().to_vec();
    for range in whole.late_ranges() {
        bytes[range].fill(0);
    }
    assert!(Pack::open_front(Bytes::copy_of(&bytes)).is_err());
    let early = Pack::open_early(Bytes::copy_of(&bytes)).unwrap();
    let [small, large] = [&early, &whole].map(|pack| pack.textures().next().unwrap());
    assert!(small.levels < large.levels);
    assert_eq!(small.level(0), large.level(large.levels - small.levels));

    let mut device = Device::new(Soft::new());
    let mut scene = Scene::new(early, &mut device).unwrap();
    picture(&mut device, &frame(&mut scene, over(Vec3::ZERO)));
    scene.complete(whole, &mut device).unwrap();
    assert_as_if_whole(&mut device, &mut scene, over(Vec3::ZERO));
}
