//! The hamlet in a pack that has the scene find its triangles' planes.

use glam::{Vec3, vec3};
use grapnel_hal::{Bytes, Capabilities, Device, Features};
use grapnel_scene::pack::Tier;
use grapnel_scene::stream::{Answer, Memory, Read, Source, slot_len};
use grapnel_scene::{Camera, Pack, Scene, Visibility};
use grapnel_soft::Soft;

use crate::hamlet::PLANES_PACK;
use crate::{frame, load, picture};

fn open(pack: Pack, features: Features) -> (Device<Soft>, Scene) {
    let mut device = Device::new(Soft::like(&Capabilities { features, ..Capabilities::full("plain") }));
    let scene = Scene::new(pack, &mut device).unwrap();
    (device, scene)
}

#[test]
fn what_faces_away_is_dropped_and_the_picture_is_that_of_whole_clusters() {
    let (mut device, mut scene) = open(PLANES_PACK.clone(), Features::PICKS);
    let (mut other, mut without_picks) = open(PLANES_PACK.clone(), Features::empty());
    without_picks.visibility = Visibility::Frustum;
    let mut triangles = |eye: Vec3, target: Vec3| {
        let camera = Camera::look_at(eye, target, 1.1);
        let (picked, whole) = (frame(&mut scene, camera), frame(&mut without_picks, camera));
        assert_eq!(picture(&mut device, &picked), picture(&mut other, &whole), "from {eye}");
        [load(&picked, &device).triangles, load(&whole, &other).triangles]
    };
    // Both sides of the fence, and the barn from every side.
    triangles(vec3(204.0, 3.0, 230.0), vec3(204.0, 3.0, 200.0));
    triangles(vec3(204.0, 3.0, 170.0), vec3(204.0, 3.0, 200.0));
    let barn = vec3(30.0, 6.0, -205.0);
    for offset in [vec3(30.0, 0.0, 6.0), vec3(-21.0, 7.0, -30.0), vec3(0.0, 30.0, 5.5)] {
        triangles(barn + offset, barn);
    }
    let [picked, whole] = triangles(vec3(0.0, -20.0, 100.0), Vec3::Z * 200.0);
    assert!(picked * 2 < whole, "the ground from below: {picked} of {whole}");
}

/// Answers each read at once.
struct Disc(Vec<Read>);

impl Source for Disc {
    fn request(&mut self, read: Read) {
        self.0.push(read);
    }

    fn poll(&mut self) -> Option<Answer> {
        let read = self.0.pop()?;
        let bytes = &PLANES_PACK.bytes()[read.section.padded()];
        Some(read.fill(|memory| {
            memory.copy_from_slice(bytes);
            true
        }))
    }
}

#[test]
fn cells_get_their_planes_each_time_they_are_streamed_in() {
    let front = &PLANES_PACK.bytes()[..PLANES_PACK.header().len_through(Tier::Middle)];
    let (mut device, mut scene) = open(Pack::open_front(Bytes::copy_of(front)).unwrap(), Features::PICKS);
    let (_, mut whole) = open(PLANES_PACK.clone(), Features::PICKS);
    scene.stream(Disc(Vec::new()), Memory::pool(scene.pack(), 8 * slot_len(scene.pack())), 2);
    for step in [-3, -1, 1, 3, -3] {
        let place = vec3(100.0, 0.0, 90.0) * step as f32;
        let camera = Camera::look_at(place + vec3(0.0, 15.0, 20.0), place, 1.1);
        scene.catch_up(&mut device, camera.eye, || ()).unwrap();
        let picks = frame(&mut scene, camera).picks;
        assert!(!picks.is_empty());
        assert_eq!(picks, frame(&mut whole, camera).picks, "at {place}");
    }
}
