//! What a backend with shaders is given for a list. The conformance suite holds the pictures that follow.

use grapnel_hal::glam::{Affine3, Mat4, Vec2};
use grapnel_hal::lower::*;
use grapnel_hal::*;

use crate::{SIZE, every_command};

#[test]
fn picked_triangles_follow_the_list_s_indices_across_screens() {
    let mesh = Mesh::encode(VertexLayout::Static16, &[Vertex::default(); 4], &Quad::INDICES, 1.0, Vec2::ONE);
    let (mesh, mut meshes) = (mesh.unwrap(), Slots::default());
    let id = Device::new(Recorder::default()).create_mesh(mesh.clone()).unwrap();
    meshes.insert(id, Uploaded::new(&mesh, "mesh"));
    let mut list = CommandList::default();
    for (screen, bits) in [(Screen::Main, 0b10), (Screen::RightEye, 0), (Screen::Second, 0b11)] {
        list.target(Target { screen, ..Target::new(SIZE, Color::BLACK) });
        list.view(View::overlay(SIZE));
        list.picks([Pick { first: 0, bits }]);
        list.cells(Material::default(), id, Affine3::IDENTITY, []);
    }
    list.quads(Material::default(), SIZE.into(), [Quad::filled([0.0, 0.0, 8.0, 8.0], Color::WHITE)]);

    let (calls, mut scratch) = (Calls::new(&list, &meshes, Mat4::IDENTITY), Vec::new());
    let indices = calls.indices(&mut scratch).unwrap();
    let mut drawn = Vec::new();
    for call in list.passes().flat_map(|pass| calls.of_views(pass)) {
        assert_eq!((call.vertices_in, call.indices_in), (Some(&"mesh"), None));
        drawn.extend(call.ranges().map(|range| (range.first, &indices[range.range()])));
    }
    assert_eq!(drawn, [(6, &Quad::INDICES[3..]), (9, &Quad::INDICES[..])]);
}

#[test]
fn a_small_list_cannot_pick_without_end() {
    let mesh = Mesh::encode(VertexLayout::Static16, &[Vertex::default()], &[0; 96_000], 1.0, Vec2::ONE);
    let (mesh, mut meshes, mut device) = (mesh.unwrap(), Slots::default(), Device::new(Recorder::default()));
    let id = device.create_mesh(mesh.clone()).unwrap();
    meshes.insert(id, Uploaded::new(&mesh, ()));
    let mut list = CommandList::default();
    list.target(Target::new(SIZE, Color::BLACK));
    list.view(View::overlay(SIZE));
    list.picks((0..1000).map(|n| Pick { first: n * 32, bits: u32::MAX }));
    list.cells(Material::default(), id, Affine3::IDENTITY, []);
    (0..400).for_each(|_| list.commands.extend_from_within(2..4));
    device.submit(&list).unwrap();
    let error = Calls::new(&list, &meshes, Mat4::IDENTITY).indices(&mut Vec::new()).unwrap_err();
    assert!(error.to_string().starts_with("out of memory for picked triangles"), "{error}");
}

#[test]
fn a_cover_reads_only_what_has_been_drawn() {
    let mut list = every_command(&mut Device::new(Recorder::default()));
    let shafts = Some(Shafts::default());
    let posts = [
        (Post::default(), 0),
        (Post { speed_blur: 0.1, ..Post::default() }, 1),
        (Post { bloom: 1.0, ..Post::default() }, 4),
        (Post { shafts, ..Post::default() }, Cover::MOST),
    ];
    for (post, count) in posts {
        list.commands[5] = Command::Post(post);
        let pass = list.passes().next().unwrap();
        let mut drawn = vec![pass.first_picture()];
        for cover in pass.covers() {
            assert!(
                cover.reads.iter().all(|read| drawn.contains(read) && *read != cover.writes),
                "{cover:?}"
            );
            assert_eq!(cover.viewport, pass.extents().size(cover.writes).into());
            drawn.push(cover.writes);
        }
        assert_eq!((drawn.len() - 1, drawn.last()), (count, Some(&Picture::Finished)));
    }
}
