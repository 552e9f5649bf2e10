//! Each look as the scene makes it for the backend, fallbacks and all. So every backend takes every case.

use grapnel_scene::looks::{Billboard, Fur, Look, LookRenderer, Pixel, Psx, Sprites, Toon};

use super::kit::*;
use super::{Group, enlarged};

const AMBER: Color = Color::rgb(240, 150, 60);

/// A snowman whose head is on a second bone, with room in its grid to swell.
fn snowman(color: Color) -> Mesh {
    let head = Model::ball(mix(color, WHITE, 0.5)).moved(at(0.0, 1.3, 0.0) * scaled(0.6)).on_bone(1);
    (Model::ball(color) + head).moved(scaled(1.1)).mesh(VertexLayout::Skinned20)
}

fn stand(c: &mut CaseBuilder, material: Material, mesh: MeshId, x: f32) {
    c.view(front());
    let place = at(x, -0.8, 0.0) * Affine3::from_rotation_y(0.4) * scaled(1.4);
    c.skinned(Material { cull: Cull::Back, ..material }, mesh, daylight(), &[place; 2]);
}

/// A paved floor that passes under the camera, and a row of cubes into the distance.
fn street(c: &mut CaseBuilder) {
    c.restart(Target::new(SIZE, SKY));
    let (paving, card) = (paving(c), c.texture(card(square(8), 0)));
    c.view(camera(vec3(0.6, 1.1, 5.0), vec3(0.0, 0.0, -3.0)));
    c.route = Route::Cells;
    c.put(paving, Model::floor(-1.0, 12.0, 6, WHITE).tiled(6.0));
    for i in 0..4u8 {
        let place =
            at([-2.1, 2.3][usize::from(i % 2)], 0.0, -3.1 * f32::from(i)) * Affine3::from_rotation_y(0.3);
        c.put(card, Model::cube().painted(|_| WHITE).moved(place));
    }
}

pub fn looks(g: &mut Group) {
    for (name, scanlines) in [("psx", 0.0), ("psx-scanlines", 0.5)] {
        let about = "A street at half the lines, dithered, with bent textures, fading into close fog.";
        let case = g.add(name, about, move |c| {
            street(c);
            c.apply_look(
                &mut LookRenderer::new(Look::Psx(Psx { lines: 120, fog: Some([4.0, 18.0]), scanlines })),
                0.0,
            );
        });
        enlarged(case, 2);
    }
    for (name, textured) in [("toon", false), ("toon-textured", true)] {
        g.add(name, "A snowman in three bands of light, with a bright rim and an ink line.", move |c| {
            c.restart(Target::new(SIZE, SKY));
            let material = if textured {
                c.texture(checker(square(64), 16, [AMBER, GREEN]))
            } else {
                Material::default()
            };
            let Some(mesh) = c.mesh(snowman(if textured { WHITE } else { AMBER })) else { return };
            stand(c, material, mesh, 0.0);
            c.apply_look(&mut LookRenderer::new(Look::Toon(Toon { ink: 16.0 })), 0.0);
        });
    }
    fur(g);
    let pixel = Pixel { viewport: Size::new(96, 70), fill: false };
    let case = g.add("pixel", "A street of 96 x 70 pixels at three times, in a black frame.", move |c| {
        street(c);
        c.apply_look(&mut LookRenderer::new(Look::Pixel(pixel)), 0.0);
    });
    enlarged(case, 3);
    g.aligned(
        "pixel-palettes",
        "One page of a cut-out F through six palettes; every second one is mirrored.",
        |c| {
            let letter = card(square(8), 0);
            let index = |x: u32, y: u32| {
                if letter[(x % 8, y)] == WHITE { 1 } else { 2 * u8::from((x + y).is_multiple_of(3)) }
            };
            let palettes = (0..6).map(|i| [MAGENTA.with_alpha(0), hue(i), hue(i + 3)]);
            let Some(sprites) = c.call(|device| Sprites::new(device, Size::new(16, 8), index, palettes))
            else {
                return;
            };
            c.view(flat());
            for i in 0..6u8 {
                let foot = vec3(f32::from(i % 3) * 2.5 - 2.5, f32::from(i / 3) * -2.5 + 0.25, 0.0);
                let billboard =
                    Billboard { mirrored: i % 2 == 1, ..Billboard::new(Rect::new(8, 0, 8, 8), foot, 2.0) };
                c.geometry(sprites.material(i.into()), sprites.corners(&billboard, Vec3::X), Quad::INDICES);
            }
        },
    );
}

fn fur(g: &mut Group) {
    type Script = fn(&mut CaseBuilder, &mut LookRenderer, MeshId);
    fn frame(c: &mut CaseBuilder, looks: &mut LookRenderer, mesh: MeshId, x: f32, seconds: f32) {
        stand(c, Material::default(), mesh, x);
        c.apply_look(looks, seconds);
    }
    let still: Script = |c, looks, mesh| frame(c, looks, mesh, 0.0, 0.0);
    let scripts: [(&str, &str, u32, Script); 6] = [
        ("fur-8", "A snowman in 8 layers of clumped fur with dark roots; its head's is shorter.", 8, still),
        ("fur-16", "The same in 16 layers.", 16, still),
        ("fur-24", "The same in 24 layers.", 24, still),
        ("fur-parts", "Its head is bare.", 8, |c, looks, mesh| {
            looks.set_fur_lengths(mesh, &[1.0, 0.0]);
            frame(c, looks, mesh, 0.0, 0.0);
        }),
        ("fur-moving", "It has been moving right, so its tips trail to the left.", 8, |c, looks, mesh| {
            frame(c, looks, mesh, -1.0, 0.0);
            c.next_frame();
            frame(c, looks, mesh, 1.0, 0.2);
        }),
        ("fur-combed", "A stroke across its belly has laid a band of fur flat.", 8, |c, looks, mesh| {
            frame(c, looks, mesh, 0.0, 0.0);
            c.next_frame();
            looks.comb(vec2(80.0, 150.0), vec2(240.0, 160.0), 50.0);
            frame(c, looks, mesh, 0.0, 0.1);
        }),
    ];
    for (name, about, layers, script) in scripts {
        g.add(name, about, move |c| {
            let Some(mesh) = c.mesh(snowman(AMBER)) else { return };
            let mut looks = LookRenderer::new(Look::Fur(Fur { layers, length: 0.8 }));
            // Few enough triangles and draws for any device's buffers.
            looks.limit = Some(grapnel_scene::Load { triangles: 30_000, draws: 200 });
            script(c, &mut looks, mesh);
        });
    }
}
