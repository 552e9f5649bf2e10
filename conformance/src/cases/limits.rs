//! The largest things that a backend declares, and the counts at which ports have broken.

use super::Group;
use super::flat::landmarks;
use super::kit::*;
use super::meshes::rig;

/// `count` vertices, of which the first, middle and very last draw an F each. The rest are magenta.
fn sparse(count: usize) -> Model {
    let mut model = Model::panel([0.0; 3], [8.0; 2], MAGENTA);
    model.points = model.points.into_iter().cycle().take(count).collect();
    model.indices.clear();
    for (i, first) in (0u8..).zip([0, (count / 2).next_power_of_two() - 6, count - 12]) {
        let letter = Model::letter(hue(i.into())).moved(at(f32::from(i) * 2.5 - 2.5, 0.0, 0.0) * scaled(0.5));
        model.points[first..first + 12].copy_from_slice(&letter.points);
        model.indices.extend(letter.indices.iter().map(|index| first as u16 + index));
    }
    model
}

/// `count` draws of a square each, with a change of material at every one. Even the smallest squares are
/// large enough to be missed.
fn confetti(c: &mut CaseBuilder, count: u32, shift: u32) {
    let (side, columns) = if count > 500 { (3, 100) } else { (10, 25) };
    let materials = [0, 1, 2].map(|i| c.texture(Image::new(square(8), hue(i + shift))));
    let square = Model::over(area(10, 10, side, side), 0.0, WHITE);
    let Some(mesh) = c.mesh(square.mesh(VertexLayout::Static16)) else { return };
    c.view(flat());
    for i in 0..count {
        let place =
            at((i % columns * 300 / columns) as f32 / 40.0, (i / columns * (side + 1)) as f32 / -40.0, 0.0);
        c.cells(materials[i as usize % 3], mesh, place, [IndexRange { first: 0, count: 6 }]);
    }
}

pub fn limits(g: &mut Group) {
    for count in [63_999, 64_000, 65_535, 65_536] {
        g.aligned(
            &format!("vertices-{count}"),
            "Three letters, from the first, middle and last vertices of one mesh.",
            move |c| {
                c.view(flat());
                c.place(
                    Material::default(),
                    sparse(count).mesh(VertexLayout::Static12),
                    &[Affine3::IDENTITY],
                );
            },
        );
    }
    g.aligned(
        "vertices-65537",
        "No mesh may be this large, so two meshes share the count: six letters.",
        |c| {
            c.view(flat());
            for (count, y) in [(64_000, 1.5), (1537, -1.5)] {
                c.place(Material::default(), sparse(count).mesh(VertexLayout::Static12), &[at(0.0, y, 0.0)]);
            }
        },
    );
    g.aligned("frame-vertices", "Three letters from 64,000 per-frame vertices, or a named error.", |c| {
        c.view(flat());
        c.solid(sparse(64_000));
    })
    .may_exhaust = true;
    g.add("indices", "A sheet of 24,000 triangles in one range: more than 65,535 indices.", |c| {
        let sheet =
            Model::surface(120, 100, WHITE, |uv| (vec3(uv.x * 7.5 - 3.75, 2.5 - uv.y * 5.0, 0.0), Vec3::Z));
        c.view(flat());
        c.route = Route::Cells;
        c.solid(sheet.painted(|point| mix(mix(RED, GREEN, point.uv.x), BLUE, point.uv.y)));
    });
    for count in [Limits::CORE.bones, Limits::CORE.bones + 1, Limits::MAX.bones] {
        g.add(&format!("bones-{count}"), "A cube on every bone.", move |c| {
            rig(c, VertexLayout::Skinned20, count)
        });
    }
    g.add("bones-declared", "A cube on every bone that the backend declares.", |c| {
        let bones = c.limits().bones;
        rig(c, VertexLayout::Batched28, bones);
    });
    for size in [square(512), square(1024), Size::new(4096, 8), Size::new(8, 4096)] {
        g.aligned(
            &format!("texture-{size}"),
            "The first and last texels of a large texture, and below them its last level.",
            move |c| {
                let levels = chain(size, speckled);
                let material = nearest(c.levels(TextureFormat::Indexed8, &levels));
                let part = Vec2::splat(8.0) / size.to_vec2();
                c.sprite(material, tile(0, 2, 2), [0.0, 0.0, part.x, part.y], WHITE);
                c.sprite(material, tile(1, 2, 2), [1.0 - part.x, 1.0 - part.y, 1.0, 1.0], WHITE);
                let span = Vec2::splat(96.0) / size.mip(levels.len() as u32 - 1).to_vec2();
                c.sprite(material, area(112, 132, 96, 96), [0.0, 0.0, span.x, span.y], WHITE);
            },
        );
    }
    for (width, height) in [(400, 240), (480, 272), (960, 544), (4096, 16)] {
        g.aligned(&format!("target-{width}x{height}"), "An F, and a mark in each corner.", move |c| {
            c.restart(Target::new(Size::new(width, height), BACKDROP));
            landmarks(c, Size::new(width, height));
        });
    }
    g.aligned("textures-192", "192 textures in one frame.", |c| {
        for i in 0..192 {
            let card = c.texture(card(square(8), i + i / 16));
            c.show(nearest(card), area(i % 16 * 20 + 2, i / 16 * 20 + 2, 16, 16));
        }
    });
    g.aligned("draws-500", "500 draws, each with another texture than the last.", |c| confetti(c, 500, 0));
    g.aligned("draws-5000", "5,000 draws, or a named error.", |c| confetti(c, 5000, 0)).may_exhaust = true;
    g.aligned("draws-10000-stereo", "5,000 draws for each eye, or a named error.", |c| {
        confetti(c, 5000, 0);
        c.target(Target { screen: Screen::RightEye, ..Target::new(SIZE, BACKDROP) });
        confetti(c, 5000, 3);
    })
    .may_exhaust = true;
    g.aligned(
        "recovery",
        "A plain frame after the largest ones: a backend that refused them still draws.",
        |c| landmarks(c, SIZE),
    );
}
