use glam::vec3;
use grapnel_sim::world::{Stand, encode};
use proptest::prelude::*;

use super::*;

/// Folds and unfolds, which must give the same bytes, and gives the folded ones.
fn round_trip(shape: Shape, bytes: &[u8]) -> Vec<u8> {
    let folded = fold(&[(shape, bytes), (Shape::Skipped, &[1, 2]), (shape, bytes)]);
    let mut unfolded = vec![7; 2 * bytes.len() + 2];
    assert!(unfold(&folded, &mut unfolded));
    assert_eq!(unfolded, [bytes, &[7, 7], bytes].concat());
    folded
}

fn mesh(vertices: usize, triangles: usize) -> impl Strategy<Value = Shape> {
    proptest::sample::select(VertexLayout::ALL).prop_map(move |layout| Shape::Mesh {
        layout,
        vertices,
        triangles,
    })
}

fn any_shape() -> impl Strategy<Value = Shape> {
    let meshes = (0..8usize, 0..8usize).prop_flat_map(|(vertices, triangles)| mesh(vertices, triangles));
    prop_oneof![Just(Shape::Collision), Just(Shape::Bc1), (0..24u8).prop_map(Shape::Table), meshes]
}

fn bytes(len: impl Into<proptest::collection::SizeRange>) -> impl Strategy<Value = Vec<u8>> {
    proptest::collection::vec(prop_oneof![Just(0), Just(255), any::<u8>()], len)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_bytes_come_back(shape in any_shape(), bytes in bytes(0..300)) {
        round_trip(shape, &bytes);
    }

    #[test]
    fn triangles_that_share_edges_in_any_way_come_back(
        shape in mesh(6, 60),
        vertices in bytes(6 * 28),
        indices in proptest::collection::vec(0..7u16, 180),
    ) {
        let Shape::Mesh { layout, .. } = shape else { unreachable!() };
        round_trip(shape, &[&vertices[..6 * layout.stride()], bytemuck::cast_slice(&indices)].concat());
    }

    #[test]
    fn damage_causes_no_panic(shape in any_shape(), bytes in bytes(300), damage in any::<[(prop::sample::Index, u8); 4]>()) {
        let mut folded = fold(&[(shape, &bytes)]);
        for (place, byte) in damage {
            *place.get_mut(&mut folded) = byte;
        }
        _ = unfold(&folded, &mut [0; 300]);
    }
}

#[test]
fn a_collision_world_travels_without_its_tree() {
    let triangle = |step: u16| {
        let corner = vec3(f32::from(step % 40), f32::from(step % 7), f32::from(step / 40));
        [corner, corner + vec3(0.5, 0.0, 0.0), corner + vec3(0.0, 0.5, 0.25)]
    };
    let world =
        encode(&(0..1000).map(triangle).collect::<Vec<_>>(), Stand::default(), b"the game's own").unwrap();
    let folded = round_trip(Shape::Collision, &world);
    // There are two copies, and each lone triangle is stored as a quad of 24 bytes.
    assert!(folded.len() / 2 < 1000 * 24, "{} bytes", folded.len());
}
