//! The "figure" blob of release 0.1.0.

use glam::{Vec2, Vec3};
use grapnel_hal::{Blend, CommandList, Device, Mesh, Vertex, VertexLayout, Wrap};
use grapnel_scene::pack::{Role, Surface, Tree, Writer};
use grapnel_scene::{Camera, Model, Pack, Scene, Shot};
use grapnel_sim::animation::Transform;

use super::yard::{PSP, RED, middle_of};

/// The blob is as that release cooked it, for a mesh on a node that one clip slides 4 m to the right in a second.
#[test]
fn a_figure_from_the_first_release_plays_its_clip() {
    let mut writer = Writer::new(PSP.tuning().clone(), *PSP.daylight());
    writer.blob("figure", include_bytes!("figure-0.1.0.bin"));
    let corners = [[0, 0, 0], [1, 0, 0], [0, 1, 0]].map(|position| Vertex {
        position,
        color: RED,
        ..Vertex::default()
    });
    let mesh = Mesh::encode(VertexLayout::Skinned20, &corners, &[0, 1, 2], 1.0, Vec2::ONE).unwrap();
    writer.mesh(Role::Model("figure 0".into()), mesh);
    let surface = Surface {
        texture: None,
        blend: Blend::Opaque,
        two_sided: true,
        wrap: [Wrap::Repeat; 2],
        scroll: Vec2::ZERO,
    };
    let bytes =
        writer.finish(vec![surface], Vec::new(), Tree { unit: 1.0, cell: 64.0, ..Tree::default() }).unwrap();

    let mut device = Device::new(grapnel_soft::Soft::new());
    let mut scene = Scene::new(Pack::open(bytes).unwrap(), &mut device).unwrap();
    let figure = scene.model(Model::FIGURE).unwrap();
    let mut animator = figure.animator();
    animator.play(figure.clip("SlideRight").unwrap());
    animator.advance(0.5);
    let mut list = CommandList::default();
    let shot = Shot::new(Camera::look_at(Vec3::Z * 8.0, Vec3::ZERO, 1.0), PSP.tuning().screen);
    let mut frame = scene.frame(&mut list, &shot);
    frame.place(&figure, Transform::IDENTITY).animated(&animator);
    let expected = frame.project(Vec3::new(2.0 + 1.0 / 3.0, 1.0 / 3.0, 0.0)).unwrap();
    frame.end();
    assert!(middle_of(&crate::picture(&mut device, &list), RED).distance(expected) < 2.0);
}
