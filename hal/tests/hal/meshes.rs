//! The vertex codec.

use std::collections::BTreeMap;

use grapnel_hal::glam::Vec2;
use grapnel_hal::*;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{seeded, triangle};

fn vertex(bones: u8) -> impl Strategy<Value = Vertex> {
    let bones = [0..bones, 0..bones];
    let uv = [0..=Vertex::MAX_UV, 0..=Vertex::MAX_UV];
    (uv, any::<[u8; 4]>(), any::<[i16; 3]>(), bones, any::<[i8; 2]>(), 0..=Vertex::FULL_WEIGHT).prop_map(
        |(uv, color, position, bones, [x, z], weight)| Vertex {
            uv,
            color: color.into(),
            position,
            bones,
            normal: [x, 5, z],
            weight,
        },
    )
}

fn mesh(bones: u8) -> impl Strategy<Value = Mesh> {
    (vec(vertex(bones), 20), vec([0..20u16, 0..20, 0..20], 0..30)).prop_map(|(vertices, triangles)| {
        Mesh::encode(VertexLayout::Skinned20, &vertices, triangles.as_flattened(), 1.0, Vec2::ONE).unwrap()
    })
}

/// Each corner in drawing order, with its weights by bone, whichever way round they are stored.
fn corners(mesh: &Mesh) -> Vec<(Vertex, BTreeMap<u8, u8>)> {
    let (vertices, indices) = mesh.decode();
    let corner = |index: u16| {
        let vertex = vertices[usize::from(index)];
        let mut weights = BTreeMap::new();
        vertex.influences().for_each(|(bone, weight)| *weights.entry(bone).or_default() += weight);
        (Vertex { bones: [0; 2], weight: 0, ..vertex }, weights)
    };
    indices.into_iter().map(corner).collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_skinned_mesh_batches_by_eight_without_loss(mesh in mesh(24)) {
        let batched = mesh.converted(VertexLayout::Batched28).unwrap();
        batched.validate(&Limits::CORE).unwrap();
        prop_assert_eq!(corners(&batched), corners(&mesh));
    }

    #[test]
    fn batches_of_four_lose_nothing_or_are_refused(mesh in mesh(5)) {
        let bones = |triangle: &[(Vertex, BTreeMap<u8, u8>)]| triangle.iter().flat_map(|c| c.1.clone()).collect::<BTreeMap<_, _>>().len();
        let fits = corners(&mesh).chunks(3).all(|triangle| bones(triangle) <= 4);
        let batched = mesh.converted(VertexLayout::Batched24).ok();
        prop_assert_eq!(batched.as_ref().map(corners), fits.then(|| corners(&mesh)));
    }

    #[test]
    fn the_small_static_layout_widens_without_loss(mesh in mesh(1)) {
        let small = mesh.converted(VertexLayout::Static12).unwrap();
        let wide = small.converted(VertexLayout::Static16).unwrap();
        prop_assert_eq!(wide.decode(), small.decode());
        prop_assert_eq!(wide.converted(VertexLayout::Static12).unwrap(), small);
    }
}

#[test]
fn layouts_match_their_table() {
    let color = Color::rgba(255, 0, 0, 9);
    let vertex =
        Vertex { uv: [1, 2], color, position: [3, 4, 5], bones: [6, 7], normal: [10, 11, 12], weight: 100 };
    let bytes = |layout| Mesh::encode(layout, &[vertex], &[0; 3], 1.0, Vec2::ONE).unwrap().vertices.to_vec();
    let (uv, rgba, position) = (&[1, 0, 2, 0][..], &[255, 0, 0, 9][..], &[3, 0, 4, 0, 5, 0][..]);
    assert_eq!(bytes(VertexLayout::Static12), [uv, &[0x1f, 0], position].concat());
    assert_eq!(bytes(VertexLayout::Static16), [uv, rgba, position, &[0, 0]].concat());
    assert_eq!(bytes(VertexLayout::Skinned20), [uv, rgba, position, &[6, 7, 10, 11, 12, 100]].concat());
    assert_eq!(
        bytes(VertexLayout::Batched24),
        [&[100, 28, 0, 0], uv, rgba, &[10, 11, 12, 0], position, &[0, 0]].concat()
    );
}

#[test]
fn a_mesh_that_breaks_a_rule_is_refused() {
    let with = |vertex| Mesh::encode(VertexLayout::Skinned20, &[vertex], &[], 1.0, Vec2::ONE).unwrap();
    let good = triangle(VertexLayout::Batched24);
    assert_eq!(good.validate(&Limits::CORE), Ok(3));
    for (mesh, words) in [
        (with(Vertex { uv: [0, 40_000], ..Vertex::default() }), "a texture coordinate"),
        (with(Vertex { bones: [0, 24], ..Vertex::default() }), "the bone count is 25"),
        (with(Vertex { normal: [0; 3], ..Vertex::default() }), "needs a normal"),
        (Mesh { indices: Bytes::copy_of(&[0u16, 1, 3]), ..good.clone() }, "4 vertices are needed"),
        (Mesh { vertices: Bytes::zeroed(73).slice(1..73), ..good.clone() }, "aligned to 4"),
        (Mesh { vertices: Bytes::zeroed(72), ..good.clone() }, "add up to 128"),
        (Mesh { batches: Vec::new(), ..good.clone() }, "batches must cover"),
    ] {
        let error = mesh.validate(&Limits::CORE).unwrap_err().to_string();
        assert!(error.contains(words), "{error} should say {words}");
    }
}
