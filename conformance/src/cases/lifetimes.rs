//! Resources and frames over time: stale caches, and memory that goes while the device still reads it.

use super::Group;
use super::flat::landmarks;
use super::kit::*;

const MIDDLE: [f32; 4] = [64.0, 24.0, 256.0, 216.0];

fn update(c: &mut CaseBuilder, material: Material, texture: Texture) {
    material.texture.and_then(|id| c.call(|device| device.update_texture(id, texture)));
}

fn spoiled(format: TextureFormat, side: u32) -> Texture {
    encode(format, &[Image::new(square(side), MAGENTA)])
}

/// Draws a whole mesh of `model`'s size.
fn draw(c: &mut CaseBuilder, material: Material, mesh: MeshId, model: &Model) {
    c.view(flat());
    c.cells(material, mesh, Affine3::IDENTITY, [IndexRange { first: 0, count: model.indices.len() as u32 }]);
}

pub fn lifetimes(g: &mut Group) {
    use TextureFormat::{Indexed8Swizzled, Rgb565, Rgba8};
    let updates = [
        ("texture-update", "A magenta texture is drawn, then updated to a card.", Rgba8, 32, Rgba8),
        (
            "texture-reshape",
            "A magenta texture is drawn, then updated to a card of another size and format.",
            Rgb565,
            8,
            Indexed8Swizzled,
        ),
    ];
    for (name, about, before, side, after) in updates {
        g.aligned(name, about, move |c| {
            let material = nearest(c.levels(before, &[Image::new(square(side), MAGENTA)]));
            c.show(material, MIDDLE);
            c.next_frame();
            update(c, material, encode(after, &[card(square(32), 0)]));
            c.show(material, MIDDLE);
        });
    }
    g.aligned(
        "palette-update",
        "Only the palette changes between two frames, from magenta to a card's colours.",
        |c| {
            let texture = encode(Indexed8Swizzled, &[card(square(32), 0)]);
            let stale =
                Texture { palette: Bytes::copy_of(&[MAGENTA; Texture::PALETTE_LEN]), ..texture.clone() };
            let material = nearest(Material {
                texture: c.call(|device| device.create_texture(stale)),
                ..Material::default()
            });
            c.show(material, MIDDLE);
            c.next_frame();
            update(c, material, texture);
            c.show(material, MIDDLE);
        },
    );
    for (name, layout) in [("mesh-update", VertexLayout::Static16), ("mesh-relayout", VertexLayout::Static12)]
    {
        g.aligned(name, "A magenta square is drawn, then updated to a larger mesh: a green F.", move |c| {
            let (before, after) = (Model::panel([0.0; 3], [2.0; 2], MAGENTA), Model::letter(GREEN));
            let Some(mesh) = c.mesh(before.mesh(VertexLayout::Static16)) else { return };
            draw(c, Material::default(), mesh, &before);
            c.next_frame();
            c.call(|device| device.update_mesh(mesh, after.mesh(layout)));
            draw(c, Material::default(), mesh, &after);
        });
    }
    g.aligned("slot-reuse", "A magenta mesh and texture are destroyed, and a card takes their slots.", |c| {
        for (image, size) in [(Image::new(square(8), MAGENTA), 2.0), (card(square(8), 0), 4.8)] {
            let (material, model) = (nearest(c.texture(image)), Model::panel([0.0; 3], [size; 2], WHITE));
            let Some((mesh, texture)) = c.mesh(model.mesh(VertexLayout::Static16)).zip(material.texture)
            else {
                return;
            };
            c.restart(Target::new(SIZE, BACKDROP));
            draw(c, material, mesh, &model);
            c.submit();
            c.call(|device| device.destroy_mesh(mesh).and(device.destroy_texture(texture)));
        }
    });
    for (name, destroy) in [("update-in-flight", false), ("destroy-in-flight", true)] {
        g.aligned(name, "A card is submitted, and its mesh and texture are at once replaced by magenta ones. The frame keeps the card.", move |c| {
            let (material, model) = (nearest(c.texture(card(square(32), 0))), Model::panel([0.0; 3], [4.8; 2], WHITE));
            let Some((mesh, texture)) = c.mesh(model.mesh(VertexLayout::Static16)).zip(material.texture) else { return };
            draw(c, material, mesh, &model);
            c.submit();
            let (other, image) = (Model::panel([1.0; 3], [3.0; 2], MAGENTA).mesh(VertexLayout::Static16), spoiled(Rgba8, 32));
            c.call(|device| {
                if destroy {
                    device.destroy_mesh(mesh).and(device.destroy_texture(texture))?;
                    device.create_mesh(other).and(device.create_texture(image)).map(drop)
                } else {
                    device.update_mesh(mesh, other).and(device.update_texture(texture, image))
                }
            });
        });
    }
    g.add(
        "list-in-flight",
        "The list's arrays are poisoned as soon as it is submitted. The frame keeps its F and its ball.",
        |c| {
            c.view(front());
            c.solid(Model::letter(GREEN).moved(at(-2.0, 0.0, 0.0)));
            c.pose(
                Material::default(),
                Model::ball(WHITE).mesh(VertexLayout::Skinned20),
                daylight(),
                &[at(1.8, 0.0, 0.0) * scaled(1.5)],
            );
            let mut poison = CommandList { commands: Vec::new(), ..(**c).clone() };
            poison.vertices.fill(FrameVertex::new(Vec3::ONE, Vec2::ONE, MAGENTA));
            poison.bones.fill(scaled(4.0));
            poison.indices.fill(0);
            c.submit();
            c.call(|device| device.submit(&poison));
        },
    );
    g.aligned(
        "many-frames",
        "Twelve frames with no wait, each with more geometry and a new texture. Only the last shows.",
        |c| {
            let material = nearest(c.texture(card(square(8), 0)));
            for frame in 1..=12 {
                c.restart(Target::new(SIZE, BACKDROP));
                update(
                    c,
                    material,
                    if frame < 12 { spoiled(Rgba8, 8) } else { encode(Rgba8, &[card(square(8), 0)]) },
                );
                c.view(flat());
                (0..frame)
                    .for_each(|i| c.put(material, Model::over(tile((i + frame) % 12, 4, 3), 0.0, WHITE)));
                c.submit();
            }
        },
    );
    g.add(
        "state-reset",
        "A frame ends with haze, a viewport, culling, a blend and a scissor. The next has none of them.",
        |c| {
            let odd = Material {
                cull: Cull::Back,
                uv_offset: Vec2::splat(0.5),
                ..c.texture(puff()).with_blend(Blend::Additive)
            };
            let haze = Some(Haze { color: MAGENTA, curve: HazeCurve::Linear { start: 0.0, end: 1.0 } });
            c.view(View { viewport: Rect::new(10, 10, 40, 30), haze, ..front() });
            c.put(odd, Model::cube());
            c.quads(odd, Rect::new(3, 3, 9, 9), [Quad::filled(SCREEN, MAGENTA)]);
            c.next_frame();
            c.view(above());
            super::space::yard(c);
        },
    );
    for (name, sizes) in [
        ("resize-down", [SIZE, square(1), Size::new(97, 61)]),
        ("resize-up", [Size::new(97, 61), square(1), SIZE]),
    ] {
        g.aligned(
            name,
            "The target shrinks to 1 x 1, as for a minimised window, and comes back at another size.",
            move |c| {
                for size in sizes {
                    c.restart(Target::new(size, BACKDROP));
                    landmarks(c, size);
                    c.submit();
                }
            },
        );
    }
}
