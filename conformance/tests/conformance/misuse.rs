//! Calls that break the contract, made on each backend with no device in between.

use grapnel_conformance::models::CONSOLES;
use grapnel_hal::glam::{Affine3, Vec2, Vec3};
use grapnel_hal::*;

const SIZE: Size = Size::new(32, 32);
const PAPER: Color = Color::rgb(0, 0, 255);

fn on_each_backend(test: impl Fn(&mut Device<Box<dyn Backend>>)) {
    let native = [grapnel_soft::DRIVER, grapnel_wgpu::DRIVER, grapnel_gles2::DRIVER];
    for driver in native.into_iter().chain(CONSOLES.iter().map(|console| console.driver)) {
        println!("on {}", driver.name);
        let mut device = Device::new((driver.open)().expect("a backend"));
        test(&mut device);
        device.submit(&cleared()).expect("a backend that still works");
        assert_eq!(device.picture([Screen::Main]).unwrap(), Image::new(SIZE, PAPER));
    }
}

fn triangles(count: usize) -> Mesh {
    let indices = [0, 1, 2].repeat(count);
    Mesh::encode(VertexLayout::Static16, &[Vertex::default(); 3], &indices, 1.0, Vec2::ONE).unwrap()
}

fn texture(format: TextureFormat) -> Texture {
    Texture::encode(format, &[Image::new(SIZE, Color::WHITE)]).unwrap()
}

fn cleared() -> CommandList {
    let mut list = CommandList::default();
    list.target(Target::new(SIZE, PAPER));
    list.view(View::perspective(SIZE, View::look_at(Vec3::Z, Vec3::ZERO), 1.0, DepthRange::new(0.5, 50.0)));
    list
}

fn drawing(mesh: MeshId, indices: u32) -> CommandList {
    let mut list = cleared();
    list.cells(Material::default(), mesh, Affine3::IDENTITY, [IndexRange { first: 0, count: indices }]);
    list
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, words: &str) {
    let message = result.err().expect("an error").to_string();
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}

#[test]
fn bad_resources_are_refused() {
    let mut elsewhere = Device::new(Recorder::default());
    let mesh_id = elsewhere.create_mesh(triangles(1)).unwrap();
    let texture_id = elsewhere.create_texture(texture(TextureFormat::Rgba8)).unwrap();
    on_each_backend(|device| {
        let Capabilities { formats, layouts, .. } = *device.capabilities();
        let backend = device.backend_mut();
        for &format in TextureFormat::ALL.iter().filter(|format| !formats.contains(format)) {
            assert_refused(backend.create_texture(texture_id, &texture(format)), "does not read this format");
        }
        let short = Texture { size: Size::new(256, 256), ..texture(TextureFormat::Rgba8) };
        assert_refused(backend.create_texture(texture_id, &short), "the texels take 4096 bytes");

        for &layout in VertexLayout::ALL.iter().filter(|layout| !layouts.contains(layout)) {
            let mesh = triangles(1).converted(layout).unwrap();
            assert_refused(backend.create_mesh(mesh_id, &mesh), "does not read this layout");
        }
        let beyond = Mesh { indices: Bytes::copy_of(&[0u16, 1, 60_000]), ..triangles(1) };
        assert_refused(backend.create_mesh(mesh_id, &beyond), "60001 vertices are needed");
        assert_refused(backend.update_mesh(mesh_id, &triangles(1)), "the mesh was destroyed");

        // Replacing a resource this way would free it under a frame that is reading it.
        backend.create_mesh(mesh_id, &triangles(1)).unwrap();
        assert_refused(backend.create_mesh(mesh_id, &triangles(1)), "this handle's slot");
    });
}

#[test]
fn bad_lists_are_refused() {
    on_each_backend(|device| {
        let mesh = device.create_mesh(triangles(100)).unwrap();
        assert_refused(device.backend_mut().submit(&drawing(mesh, 303)), "303 indices are needed");

        let mut list = cleared();
        list.geometry(Material::default(), [FrameVertex::default(); 3], [0, 1, 9]);
        assert_refused(device.backend_mut().submit(&list), "10 vertices are needed");

        let mut list = CommandList::default();
        list.target(Target::new(Size::new(1 << 20, 8), PAPER));
        assert_refused(device.backend_mut().submit(&list), "the width is 1048576");

        // The device still takes the mesh for a large one.
        device.backend_mut().update_mesh(mesh, &triangles(1)).unwrap();
        assert_refused(device.submit(&drawing(mesh, 300)), "300 indices are needed and there are 3");
        device.backend_mut().destroy_mesh(mesh);
        assert_refused(device.submit(&drawing(mesh, 3)), "the mesh was destroyed");
    });
}

#[test]
fn a_picture_is_read_only_into_an_image_of_its_size() {
    on_each_backend(|device| {
        let backend = device.backend_mut();
        let mut image = Image::new(SIZE, Color::BLACK);
        assert_refused(backend.read_back(Screen::Main, &mut image), "has not been drawn");
        backend.submit(&cleared()).unwrap();
        for size in [Size::new(8, 8), Size::new(1024, 1024)] {
            let result = backend.read_back(Screen::Main, &mut Image::new(size, Color::BLACK));
            assert_refused(result, "the image's size");
        }
        // Nobody has waited for the frame.
        backend.read_back(Screen::Main, &mut image).unwrap();
        assert_eq!(image, Image::new(SIZE, PAPER));
    });
}

#[test]
fn a_refusal_through_a_device_changes_nothing() {
    on_each_backend(|device| {
        let mesh = device.create_mesh(triangles(2)).unwrap();
        device.submit(&cleared()).unwrap();
        let beyond = Mesh { indices: Bytes::copy_of(&[0u16, 1, 3]), ..triangles(1) };
        assert_refused(device.update_mesh(mesh, beyond), "update_mesh: 4 vertices are needed");
        assert_refused(device.submit(&drawing(mesh, 9)), "9 indices are needed");
        assert_refused(device.capture(&drawing(mesh, 9)), "9 indices are needed");
        assert_eq!(device.screen_size(Screen::Main), Some(SIZE));
        device.submit(&drawing(mesh, 6)).unwrap();

        let mut recorder = Device::new(Recorder::like(device.capabilities()));
        assert_refused(recorder.submit(&drawing(mesh, 6)), "the mesh was destroyed");
    });
}
