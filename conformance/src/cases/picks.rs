//! Scattered triangles of a mesh, drawn in one call.

use super::Group;
use super::kit::*;

/// Picks of the triangles for which `chosen` holds, in runs of `len`, which need not start at multiples of 32.
fn choose(c: &mut CaseBuilder, triangles: u32, len: u32, chosen: impl Fn(u32) -> bool) {
    let pick = |first: u32| {
        let bits = (0..len).filter(|bit| first + bit < triangles && chosen(first + bit));
        Pick { first, bits: bits.map(|bit| 1 << bit).sum() }
    };
    c.picks((0..triangles).step_by(len as usize).map(pick));
}

fn cells(c: &mut CaseBuilder, material: Material, mesh: Mesh, place: Affine3, chosen: impl Fn(u32) -> bool) {
    let (triangles, Some(mesh)) = (mesh.whole().count / 3, c.mesh(mesh)) else { return };
    choose(c, triangles, 27, chosen);
    c.cells(material, mesh, place, []);
}

/// A board of 16 × 12 squares that fills the flat view.
fn board(color: Color) -> Model {
    Model::surface(16, 12, color, |uv| (vec3(8.0 * uv.x - 4.0, 3.0 - 6.0 * uv.y, 0.0), Vec3::Z))
}

fn is_dark(triangle: u32) -> bool {
    (triangle / 2 + triangle / 32).is_multiple_of(2)
}

pub fn picks(g: &mut Group) {
    g.aligned("cells", "A yellow chessboard of picks; then a draw with none, and a whole blue bar.", |c| {
        c.view(flat());
        for layout in [VertexLayout::Static12, VertexLayout::Static16] {
            let own = |triangle: u32| (triangle < 192) == (layout == VertexLayout::Static12);
            cells(c, Material::default(), board(YELLOW).mesh(layout), at(0.0, 0.0, 0.0), |n| {
                own(n) && is_dark(n)
            });
        }
        cells(c, Material::default(), board(RED).mesh(VertexLayout::Static16), at(0.0, 0.0, 1.0), |_| false);
        c.route = Route::Cells;
        c.solid(Model::over(area(0, 110, 320, 20), 1.0, BLUE));
    });
    g.aligned("order", "Picked triangles blend in their order, each once: green over red, not blue.", |c| {
        c.view(flat());
        let panes = [RED, BLUE, GREEN].map(|color| color.with_alpha(150)).into_iter().zip([40, 100, 120]);
        let panes: Model = panes.map(|(color, x)| Model::over(area(x, x / 2, 160, 120), 0.0, color)).sum();
        cells(c, plain(Blend::Blended), panes.mesh(VertexLayout::Static16), at(0.0, 0.0, 0.0), |n| {
            n / 2 != 1
        });
    });
    g.add("skinned", "Every other square of a bent tube in each layout, across its batches of bones.", |c| {
        c.view(front());
        let layouts = VertexLayout::ALL.iter().filter(|layout| layout.is_skinned());
        for (&layout, x) in layouts.zip([-2.8, -0.3, 2.2]) {
            let mesh = Model::tube(0.7, 5.0, 12).mesh(layout);
            let bend = |bone: u8| at(x, -2.5, 0.0) * Affine3::from_rotation_z(-0.012 * f32::from(bone));
            choose(c, mesh.whole().count / 3, 32, |triangle| {
                (triangle / 4 + triangle / 80).is_multiple_of(2)
            });
            c.pose(
                Material::default(),
                mesh,
                daylight(),
                &std::array::from_fn::<_, 12, _>(|n| bend(n as u8)),
            );
        }
    });
    g.add("clipped", "Half the squares of a huge floor, some of which pass behind the camera.", |c| {
        c.view(camera(vec3(3.0, 0.6, 9.0), vec3(0.0, 0.0, -3.0)));
        let floor = Model::floor(0.0, 96.0, 16, GREEN).mesh(VertexLayout::Static16);
        cells(c, Material::default(), floor, at(0.0, 0.0, 0.0), is_dark);
    });
    g.aligned("frames", "Only the last frame's picks show, though each frame's memory is used again.", |c| {
        for frame in 0..4 {
            c.next_frame();
            c.view(flat());
            let mesh = board(hue(frame)).mesh(VertexLayout::Static16);
            cells(c, Material::default(), mesh, at(0.0, 0.0, 0.0), |triangle| triangle / 2 % 5 == frame);
        }
    });
    g.aligned(
        "many",
        "Over 65,535 indices in one run of picks: the board's left half, in fine squares.",
        |c| {
            c.view(flat());
            let fine =
                Model::surface(160, 160, BLUE, |uv| (vec3(8.0 * uv.x - 4.0, 2.0 - 4.0 * uv.y, 0.0), Vec3::Z));
            cells(c, Material::default(), fine.mesh(VertexLayout::Static16), at(0.0, 0.0, 0.0), |n| {
                n % 320 < 160
            });
        },
    );
}
