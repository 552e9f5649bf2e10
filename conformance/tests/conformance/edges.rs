//! Edges that a hair would move to the next line of pixels.

use glam::{Affine3, Mat4, Vec2, Vec3};
use grapnel_conformance::{Case, Status, Suite, Tolerance, models};
use grapnel_hal::*;

const SIZE: Size = Size::new(480, 272);
/// Metres in a step of a mesh.
const STEP: f32 = 1.0 / 1024.0;
/// How near to a tie an edge is put, in pixels. Single precision has 1/4,096 in the GE's space.
const MARGIN: std::ops::Range<f64> = 0.0004..0.001;

/// Where a point lies on the screen, in pixels.
fn pixel(view: &View, point: Vec3) -> [f64; 2] {
    let rows = Mat4::from(view.view_from_world).transpose().to_cols_array_2d();
    let [x, y, z, _] = rows.map(|row| {
        row.iter().zip(point.extend(1.0).to_array()).map(|(&a, b)| f64::from(a) * f64::from(b)).sum::<f64>()
    });
    [0, 1].map(|axis| {
        let unit = [x, -y][axis] / -z / f64::from(view.lens.half_extent[axis]);
        (unit + 1.0) * f64::from(SIZE.to_vec2()[axis]) / 2.0
    })
}

/// Bars that follow one another along screen `axis`. Each starts just to one side of the tie between the subpixel
/// on a pixel's centre and the next, and so only exact rounding tells whether it covers that pixel.
fn bars(view: &View, axis: usize) -> Mesh {
    // In steps: along the axis, across it, and away from the camera.
    let place =
        |along: i16, across: i16, z: i16| if axis == 0 { [along, across, z] } else { [across, -along, z] };
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for along in (-6000..6000).step_by(250) {
        let is_close = |&z: &i16| {
            let at = pixel(view, Vec3::from(place(along, 0, z).map(f32::from)) * STEP)[axis];
            MARGIN.contains(&(at.rem_euclid(1.0) - 17.0 / 32.0).abs())
        };
        let Some(z) = (-9500..-9000).find(is_close) else { continue };
        indices.extend(Quad::INDICES.map(|index| index + vertices.len() as u16));
        // The far end is a point, so that no other edge runs along a line of pixels.
        let corners = [(0, -2000), (100, 0), (100, 0), (0, 2000)];
        vertices.extend(corners.map(|(ahead, across)| Vertex {
            position: place(along + ahead, across, z),
            color: Color::NEUTRAL,
            ..Vertex::default()
        }));
    }
    assert!(vertices.len() >= 4 * 8, "only {} bars were placed", vertices.len() / 4);
    Mesh::encode(VertexLayout::Static16, &vertices, &indices, STEP, Vec2::ONE).unwrap()
}

#[test]
fn the_ge_rounds_upright_and_level_edges_as_the_reference_does() {
    let case = |number: u8| {
        let (axis, n) = (usize::from(number % 2), f32::from(number));
        // Turning about the bars' own direction keeps them upright or level.
        let turn = Affine3::from_axis_angle(Vec3::AXES[1 - axis], 0.023 * n - 0.3);
        let camera = turn * Affine3::from_translation(Vec3::new(0.031, -0.047, 0.059) * n);
        let view = View::perspective(SIZE, camera, 0.8 + 0.017 * n, DepthRange::new(0.5, 100.0));
        let mut case = Case::new(format!("edges/{number}"), "White bars.", move |device| {
            let mesh = bars(&view, axis);
            let (whole, mut list) = (mesh.whole(), CommandList::default());
            list.target(Target::new(SIZE, Color::BLACK));
            list.view(view);
            list.cells(Material::default(), device.create_mesh(mesh)?, Affine3::IDENTITY, [whole]);
            device.submit(&list).map(drop)
        });
        case.judge_by(Tolerance { reach: 0, ..Tolerance::DEFAULT }, "No edge may move.");
        case
    };
    let suite = Suite { cases: (0..24).map(case).collect(), known: Vec::new() };
    let run = suite.run(models::ge::CONSOLE.driver, &mut |_, _, _| {});
    assert!(run.conforms() && run.with(Status::Passed).count() == 24, "{run}");
}
