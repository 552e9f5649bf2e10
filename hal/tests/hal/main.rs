//! The HAL through its public interface.

mod allocation;
mod capture;
mod device;
mod labels;
mod lower;
mod meshes;
mod picks;
mod styles;
mod textures;

use grapnel_hal::glam::{Affine3, Vec2, Vec3};
use grapnel_hal::*;
use proptest::test_runner::{Config, RngSeed};

const SIZE: Size = Size::new(320, 240);

fn seeded() -> Config {
    Config { cases: 96, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

fn triangle(layout: VertexLayout) -> Mesh {
    let corner = |position, bone| Vertex { position, bones: [bone; 2], ..Vertex::default() };
    let vertices = [corner([0, 0, 0], 0), corner([9, 0, 0], 1), corner([0, 9, 0], 2)];
    Mesh::encode(layout, &vertices, &[0, 1, 2], 0.125, Vec2::ONE).unwrap()
}

fn gradient(size: Size) -> Image {
    Image::from_fn(size, |x, y| Color::rgb((x % 16 * 16) as u8, (y % 8 * 32) as u8, 90))
}

/// A valid list with one command of each kind: target, view, cells, skinned, geometry, post, quads.
fn every_command(device: &mut Device) -> CommandList {
    let texture = Texture::encode(TextureFormat::Indexed8Swizzled, &[gradient(Size::new(8, 8))]).unwrap();
    let material = Material::textured(device.create_texture(texture).unwrap());
    let fixed = device.create_mesh(triangle(VertexLayout::Static12)).unwrap();
    let skinned = device.create_mesh(triangle(VertexLayout::Batched24)).unwrap();
    let camera = View::look_at(Vec3::Z * 4.0, Vec3::ZERO);
    let corners =
        [Vec3::NEG_X, Vec3::ZERO, Vec3::Y].map(|at| FrameVertex::new(at, Vec2::ZERO, Color::NEUTRAL));

    let mut list = CommandList::default();
    list.target(Target::new(SIZE, Color::BLACK));
    list.view(View::perspective(SIZE, camera, 1.0, DepthRange::new(0.5, 50.0)));
    list.cells(material, fixed, Affine3::IDENTITY, [IndexRange { first: 0, count: 3 }]);
    list.skinned(material, skinned, Light::default(), &[Affine3::IDENTITY; 3]);
    list.geometry(material, corners, [0, 1, 2]);
    list.post(Post::default());
    list.quads(material, SIZE.into(), [Quad::filled([1.0, 2.0, 30.0, 40.0], Color::NEUTRAL); 2]);
    list
}
