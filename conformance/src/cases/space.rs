//! Cameras, depth, culling and clipping.

use super::kit::*;
use super::{Group, label};

/// Three cubes on a floor.
pub fn yard(c: &mut CaseBuilder) {
    c.solid(Model::floor(-1.0, 3.5, 4, grey(120)));
    for (place, turn) in [
        (at(0.0, 0.0, 0.0), 0.0),
        (at(-2.2, -0.4, 1.6) * scaled(0.6), 0.5),
        (at(2.2, -0.3, -1.6) * scaled(0.7), 2.0),
    ] {
        c.solid(Model::cube().moved(place * Affine3::from_rotation_y(turn)));
    }
}

fn sliced(view: View, near: f32, far: f32, slice: [f32; 2]) -> View {
    View { depth: DepthRange { near, far, slice }, ..view }
}

pub fn views(g: &mut Group) {
    g.aligned("orthographic", "An upright F, and a red square at the top left, without perspective.", |c| {
        c.view(flat());
        c.solid(Model::letter(WHITE) + Model::panel([-3.0, 2.0, -20.0], [1.0; 2], RED));
    });
    g.add("perspective", "Equal squares shrink toward the centre with distance.", |c| {
        c.view(front());
        for i in (0..8).rev() {
            c.solid(Model::panel(
                [
                    [-2.5, 2.5][i % 2],
                    1.5 - (i % 2) as f32 * 3.0,
                    -1.5 * (i * i / 4 + i / 2) as f32 - i as f32 / 8.0,
                ],
                [2.0; 2],
                hue(i as u32),
            ));
        }
    });
    g.add("camera", "An F lying on a floor, from a camera that is moved, turned and rolled.", |c| {
        c.view(View { view_from_world: Affine3::from_rotation_z(0.3) * above().view_from_world, ..above() });
        c.solid(
            Model::floor(-0.5, 3.0, 1, BLUE) + Model::letter(WHITE).moved(Affine3::from_rotation_x(-1.57)),
        );
    });
    g.add("perspective-uv", "A card leaning far back. Its texture must not bend along the diagonal.", |c| {
        let card = c.texture(card(square(16), 0));
        c.view(front());
        c.put(card, Model::sheet(vec3(0.0, 0.0, -2.0), Vec3::X * 2.2, vec3(0.0, 2.0, -4.0), WHITE));
    });
    g.add(
        "perspective-color",
        "A long gradient into the distance, interpolated as the backend declares.",
        |c| {
            c.view(front());
            let strip = Model::sheet(vec3(0.0, 0.0, -5.0), Vec3::X * 2.2, vec3(0.0, 1.8, -7.0), WHITE);
            c.solid(strip.painted(|point| mix(BLUE, YELLOW, point.uv.y)));
        },
    );
    g.aligned("viewport", "A view of 160 x 120 at (37, 21), which its backdrop overflows.", |c| {
        c.view(View { viewport: Rect::new(37, 21, 160, 120), ..flat() });
        c.solid(Model::panel([0.0, 0.0, -1.0], [14.0; 2], BLUE) + Model::letter(WHITE));
    });
    g.aligned("split", "Four views side by side, then a quad across all of them.", |c| {
        for i in 0..4 {
            c.view(View { viewport: Rect::new(i % 2 * 160, i / 2 * 120, 160, 120), ..flat() });
            c.solid(Model::panel([0.0, 0.0, -1.0], [12.0; 2], hue(i)) + Model::letter(WHITE));
        }
        c.fill(area(20, 116, 280, 8), Color::BLACK);
    });
    g.aligned(
        "lens-shift",
        "A white F slid right and up with perspective; a yellow one left and down without.",
        |c| {
            for (view, shift, color) in [(front(), 0.5, WHITE), (flat(), -0.5, YELLOW)] {
                c.view(View { lens: Lens { shift: vec2(shift, shift / 2.0), ..view.lens }, ..view });
                c.solid(Model::letter(color).moved(scaled(0.5)));
            }
        },
    );
    g.aligned(
        "fill-rule",
        "Squares in two hues, whose sides and diagonals pass through pixel centres. The declared edges own them.",
        |c| {
            c.view(front());
            for i in 0..12 {
                let pixels = area(8 + i % 4 * 80, 8 + i / 4 * 80, 64, 64).map(|edge| edge + 0.5);
                let halves = if i % 2 == 0 { [[0, 2, 3], [0, 3, 1]] } else { [[0, 2, 1], [1, 2, 3]] };
                for (half, indices) in (0..).zip(halves) {
                    c.solid(Model { indices: indices.into(), ..Model::over(pixels, 0.0, hue(i + half)) });
                }
            }
        },
    );
    g.add("far-from-origin", "Cubes and their camera, both 500 m from the origin.", |c| {
        let offset = vec3(400.0, 50.0, -300.0);
        c.view(camera(offset + vec3(3.5, 3.5, 6.0), offset));
        c.solid(
            (Model::floor(-1.0, 3.0, 1, grey(120)) + Model::cube()).moved(Affine3::from_translation(offset)),
        );
    });
    g.aligned("empty", "A view with no draws, and a draw with no triangles, change nothing.", |c| {
        c.view(above());
        c.view(flat());
        c.solid(Model::default());
        c.solid(Model { indices: vec![0, 0, 0, 0, 1, 1], ..Model::letter(MAGENTA) });
        c.solid(Model::letter(GREEN));
    });
}

pub fn depth(g: &mut Group) {
    g.aligned("order", "Steps drawn near to far on the left and far to near on the right look alike.", |c| {
        c.view(flat());
        for (x, order) in [(8, [3, 2, 1, 0]), (164, [0, 1, 2, 3])] {
            order.into_iter().for_each(|i| {
                c.solid(Model::over(area(x + i * 16, 16 + i * 28, 100, 124), i as f32, hue(i)))
            });
        }
    });
    g.add("cubes", "Three cubes on a floor hide their own backs.", |c| {
        c.view(above());
        yard(c);
    });
    g.add("crossing", "Three sheets pass through one another.", |c| {
        c.view(above());
        (0..3).for_each(|i| {
            c.solid(Model::sheet(
                Vec3::ZERO,
                Vec3::AXES[i] * 2.2,
                Vec3::AXES[(i + 1) % 3] * 2.2,
                hue(i as u32),
            ))
        });
    });
    g.add("equal", "The same triangles drawn twice: the second, green, wins.", |c| {
        c.view(above());
        [MAGENTA, GREEN].into_iter().for_each(|color| c.solid(Model::letter(color)));
    });
    g.add("close", "Sheets 5 cm apart at 6 m stay apart, as they do with 16 bits.", |c| {
        c.view(front());
        (0..6).rev().for_each(|i| {
            c.solid(Model::over(area(20 + i * 28, 16 + i * 18, 140, 116), i as f32 * 0.05, hue(i)))
        });
    });
    for blend in [Blend::Blended, Blend::Additive] {
        let about = "A translucent bar passes behind the red post, and does not hide the farther green one drawn after it.";
        g.aligned(&label(blend), about, move |c| {
            c.view(flat());
            c.solid(Model::over(area(60, 20, 60, 200), 1.0, RED));
            c.put(plain(blend), Model::over(area(20, 80, 280, 80), 0.0, BLUE.with_alpha(180)));
            c.solid(Model::over(area(200, 20, 60, 200), -1.0, GREEN));
        });
    }
    g.aligned("cut-out", "A sheet drawn behind a fence, and after it, shows through its holes only.", |c| {
        let fence = nearest(c.texture(fence(YELLOW, MAGENTA))).with_blend(Blend::CutOut);
        c.view(flat());
        c.put(fence, Model::over(area(32, 24, 256, 192), 1.0, WHITE));
        c.solid(Model::over(area(8, 60, 304, 120), 0.0, BLUE));
    });
    g.aligned(
        "cleared",
        "A near wall in the frame before, which ended with a blend, hides nothing in this one.",
        |c| {
            c.view(flat());
            c.solid(Model::over(SCREEN, 4.0, MAGENTA));
            c.put(plain(Blend::Blended), Model::letter(WHITE));
            c.quads(Material::default(), Rect::new(0, 0, 8, 8), [Quad::filled(SCREEN, MAGENTA)]);
            c.next_frame();
            c.view(flat());
            c.solid(Model::letter(GREEN));
        },
    );
    g.aligned(
        "shared",
        "A second view keeps the first one's depth: its bar passes between two posts.",
        |c| {
            c.view(flat());
            c.solid(
                Model::over(area(60, 20, 60, 200), 1.0, RED)
                    + Model::over(area(200, 20, 60, 200), -1.0, GREEN),
            );
            c.view(flat());
            c.solid(Model::over(area(20, 80, 280, 80), 0.0, BLUE));
        },
    );
    g.aligned("slices", "The nearer slice wins, whatever the metres: green over red over blue.", |c| {
        for (i, slice, z) in [(1, [0.0, 0.3], -40.0), (0, [0.3, 0.6], -10.0), (2, [0.6, 1.0], 4.0)] {
            c.view(sliced(flat(), 1.0, 60.0, slice));
            c.solid(Model::over(area(30 + i * 50, 20 + i * 35, 160, 130), z, hue(i)));
        }
    });
    g.add(
        "boundaries",
        "Two ranges, 1 to 10 m and 10 to 100 m. Each keeps its squares just inside both ends.",
        |c| {
            for (row, near, slice) in [(0, 1.0, [0.0, 0.75]), (4, 10.0, [0.75, 1.0])] {
                c.view(sliced(front(), near, near * 10.0, slice));
                for (i, depth) in (0..).zip([0.95, 1.05, 9.5, 10.5].map(|factor| near * factor)) {
                    let square = Model::over(
                        tile(row + i, 4, 2),
                        0.0,
                        if i % 3 == 0 { MAGENTA } else { hue(row + i) },
                    );
                    c.solid(square.moved(at(0.0, 0.0, 6.0 - depth) * scaled(depth / 6.0)));
                }
            }
        },
    );
    g.add("sky", "A sky drawn last at the very back of the buffer fills only what is empty.", |c| {
        c.view(sliced(above(), 1.0, 60.0, [0.0, 0.9]));
        yard(c);
        c.view(sliced(front(), 1.0, 60.0, [1.0, 1.0]));
        c.solid(Model::panel([0.0, 0.0, 3.0], [4.5, 3.5], WHITE).painted(|point| mix(BLUE, SKY, point.uv.y)));
    });
    g.aligned("under-quads", "Quads cover even what lies at the very front of the buffer.", |c| {
        c.view(sliced(flat(), 1.0, 60.0, [0.0, 0.0]));
        c.solid(Model::letter(WHITE));
        c.fill(area(20, 140, 280, 40), RED);
    });
}

/// A green F that faces the camera, and a red one that faces away.
fn both_sides() -> Model {
    let turned = Affine3::from_rotation_y(std::f32::consts::PI);
    Model::letter(GREEN).moved(at(-2.0, 0.0, 0.0)) + Model::letter(RED).moved(at(2.0, 0.0, 0.0) * turned)
}

pub fn cull(g: &mut Group) {
    let sides = [
        (Cull::None, "A green F faces the camera and a red one faces away. Both are drawn."),
        (Cull::Back, "Only the green F, which faces the camera."),
        (Cull::Front, "Only the red F, which faces away."),
    ];
    for (cull, about) in sides {
        g.add(&label(cull), about, move |c| {
            c.view(front());
            c.put(Material { cull, ..Material::default() }, both_sides());
        });
    }
    g.add("switching", "Rows culled back, none, front and back again, then a quad.", |c| {
        c.view(front());
        for (row, cull) in (0u8..).zip([Cull::Back, Cull::None, Cull::Front, Cull::Back]) {
            c.put(
                Material { cull, ..Material::default() },
                both_sides().moved(at(0.0, 2.1 - 1.4 * f32::from(row), 0.0) * scaled(0.25)),
            );
        }
        c.fill(area(16, 16, 48, 208), BLUE);
    });
    g.add(
        "mirrored",
        "Winding is judged on screen: through a mirrored camera, only the red F is a front.",
        |c| {
            c.view(View {
                view_from_world: front().view_from_world * Affine3::from_scale(vec3(-1.0, 1.0, 1.0)),
                ..front()
            });
            c.put(Material { cull: Cull::Back, ..Material::default() }, both_sides());
        },
    );
}

pub fn clip(g: &mut Group) {
    let planes = [("near", 5.0, 60.0), ("far", 1.0, 7.5), ("both", 5.0, 7.5)];
    for (name, near, far) in planes {
        g.add(
            name,
            "A leaning card is cut straight across by the named planes, and keeps its texture.",
            move |c| {
                let card = c.texture(card(square(16), 0));
                c.view(sliced(front(), near, far, [0.0, 1.0]));
                c.put(card, Model::sheet(Vec3::ZERO, vec3(2.4, 0.0, 0.5), vec3(0.0, 2.4, -2.5), WHITE));
            },
        );
    }
    g.add("orthographic", "Without perspective too, near and far cut a leaning card to a band.", |c| {
        let card = c.texture(card(square(16), 0));
        c.view(sliced(flat(), 4.5, 7.5, [0.25, 0.75]));
        c.put(card, Model::sheet(Vec3::ZERO, vec3(3.0, 0.0, 0.7), vec3(0.0, 2.8, -2.8), WHITE));
    });
    g.add("behind", "A floor runs from behind the camera. A magenta wall back there is not drawn.", |c| {
        let paving = paving(c);
        c.view(front());
        c.put(paving, Model::floor(-1.5, 20.0, 1, GREEN).tiled(10.0));
        c.solid(Model::panel([0.0, 0.0, 9.0], [6.0; 2], MAGENTA));
    });
    g.add("guard-band", "Thin triangles whose tips lie 40,000 pixels beyond each side.", |c| {
        c.view(front());
        for i in 0..8 {
            let spike =
                Model { indices: vec![0, 2, 3], ..Model::panel([500.5, 0.0, 0.0], [1000.0, 0.5], hue(i)) };
            c.solid(
                spike.moved(at(0.0, 0.0, i as f32 * -0.1) * Affine3::from_rotation_z(i as f32 * 0.785 + 0.1)),
            );
        }
    });
    g.add("inside", "From inside a large cube, every face crosses the edge of the view.", |c| {
        c.view(camera(vec3(1.0, -2.0, 3.0), vec3(-8.0, -7.0, -8.0)));
        c.put(Material { cull: Cull::Front, ..Material::default() }, Model::cube().moved(scaled(8.0)));
    });
    let skims = (0..8).map(|i| (format!("skim-{:03}", i * 45), i as f32 / 8.0, Route::Cells));
    for (name, turn, route) in skims.chain([("skim-geometry".into(), 0.4, Route::Geometry)]) {
        g.add(
            &name,
            "The camera skims a floor and a wall of two triangles each, 500 m across. Neither has holes.",
            move |c| {
                c.restart(Target::new(SIZE, SKY));
                let (paving, eye) = (paving(c), vec3(0.0, 0.75, 0.0));
                c.route = route;
                c.view(sliced(
                    camera(eye, eye + around(turn + 0.02) - Vec3::Y * 0.2),
                    0.4,
                    500.0,
                    [0.0, 1.0],
                ));
                c.put(paving, Model::floor(0.0, 250.0, 1, GREEN).tiled(250.0));
                let wall = Model::sheet(vec3(1.5, 0.5, 0.0), Vec3::Z * 250.0, Vec3::Y * 1.5, hue(5));
                c.put(paving, wall.each(|point| point.uv *= vec2(250.0, 1.5)));
            },
        );
    }
}
