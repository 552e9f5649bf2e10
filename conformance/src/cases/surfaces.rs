//! Materials and haze, on each route that triangles can take.

use super::kit::*;
use super::{Group, label};

/// Two fences that cross, in the order given.
fn fences(c: &mut CaseBuilder, order: [usize; 2]) {
    c.view(above());
    for i in order {
        let fence = c.texture(fence(hue(3 + i as u32), hue(3 + i as u32))).with_blend(Blend::CutOut);
        c.put(fence, Model::sheet(Vec3::ZERO, [Vec3::X, Vec3::Z][i] * 3.0, Vec3::Y * 1.8, WHITE));
    }
}

pub fn materials(g: &mut Group) {
    for (route_name, route) in Route::ALL {
        for blend in [Blend::Opaque, Blend::CutOut, Blend::Blended, Blend::Additive] {
            let about =
                "A soft disc passes through a cube, above a sheet whose vertex alpha falls to the right.";
            g.add(&format!("{route_name}-{}", label(blend)), about, move |c| {
                let puff = c.texture(puff()).with_blend(blend);
                c.view(above());
                c.solid(Model::cube());
                c.route = route;
                c.put(
                    plain(blend),
                    Model::floor(-1.2, 2.6, 1, WHITE)
                        .painted(|p| hue(4).with_alpha((255.0 - p.uv.x * 255.0) as u8)),
                );
                c.put(puff, Model::panel([0.0, 0.8, 0.3], [5.5, 3.6], YELLOW));
            });
        }
        let about =
            "A card scrolled, clamped, and filtered by the nearest texel; then one culled either way.";
        g.add(&format!("{route_name}-states"), about, move |c| {
            let card = c.texture(card(square(8), 0));
            c.view(front());
            c.route = route;
            let materials = [
                Material { uv_offset: vec2(0.25, -0.375), ..card },
                Material { wrap: [Wrap::Clamp; 2], ..card },
                nearest(card),
                Material { cull: Cull::Back, ..card },
                Material { cull: Cull::Front, ..card },
                card,
            ];
            for (i, material) in (0..).zip(materials) {
                c.put(
                    material,
                    Model::over(area(i % 3 * 104 + 8, i / 3 * 112 + 16, 96, 96), 0.0, WHITE).tiled(2.0),
                );
            }
        });
        g.add(
            &format!("{route_name}-mips"),
            "Squares twice as far each time show levels 0 to 3; below, with a bias of 1.",
            move |c| {
                let coded = c.levels(
                    TextureFormat::Rgb565,
                    &chain(square(128), |size, level| Image::new(size, hue(level))),
                );
                c.view(front());
                c.route = route;
                for i in 0..8 {
                    let times = (1 << (i % 4)) as f32;
                    let panel = Model::over(area(i % 4 * 80 + 8, i / 4 * 100 + 38, 64, 64), 0.0, WHITE)
                        .tiled(times / 2.0);
                    c.put(
                        Material { mip_bias: (i / 4) as f32, ..coded },
                        panel.moved(at(0.0, 0.0, 6.0 - 6.0 * times) * scaled(times)),
                    );
                }
            },
        );
    }
    g.add("fences", "Two cut-out fences cross, and each shows through the other.", |c| fences(c, [0, 1]));
    g.add("fences-reversed", "The same fences drawn in the other order look the same.", |c| {
        fences(c, [1, 0])
    });
    g.add(
        "color-key",
        "A filtered cut-out with black holes: its rim darkens halfway to black, and no further.",
        |c| {
            c.restart(Target::new(SIZE, SKY));
            let fence =
                c.levels(TextureFormat::Rgba5551, &[fence(YELLOW, Color::BLACK)]).with_blend(Blend::CutOut);
            c.view(front());
            c.put(
                fence,
                Model::panel([0.0; 3], [7.0, 5.0], WHITE).tiled(0.5).moved(Affine3::from_rotation_z(0.1)),
            );
        },
    );
    g.add(
        "atlas-strip",
        "A road samples one strip of an atlas at a grazing angle. Its magenta neighbours never show.",
        |c| {
            let atlas = chain(square(128), |size, _| {
                Image::from_fn(size, |_, y| {
                    if (1..3).contains(&(y * 4 / size.height)) { grey(170) } else { MAGENTA }
                })
            });
            let atlas =
                Material { filter: Filter::Trilinear, ..c.levels(TextureFormat::Rgb565, &atlas[..4]) };
            c.view(front());
            c.route = Route::Cells;
            let road = Model::sheet(vec3(0.0, -1.0, -23.0), -Vec3::Z * 27.0, -Vec3::X * 3.0, WHITE);
            c.put(atlas, road.each(|point| point.uv = vec2(point.uv.x * 20.0, 0.3125 + point.uv.y * 0.375)));
        },
    );
    g.add(
        "triangle-order",
        "Within one draw, translucent triangles blend in the order of their indices, not of depth.",
        |c| {
            c.view(flat());
            c.route = Route::Cells;
            let layer = |i| {
                Model::over(
                    area(30 + i * 30, 16 + i * 22, 140, 120),
                    [1.0, -1.0][i as usize % 2],
                    hue(i).with_alpha(190),
                )
            };
            c.put(plain(Blend::Blended), (0..5).map(layer).sum());
        },
    );
}

fn hazy(view: View, color: Color, curve: HazeCurve) -> View {
    View { haze: Some(Haze { color, curve }), ..view }
}

const RAMP: HazeCurve = HazeCurve::Linear { start: 8.0, end: 32.0 };

/// Eight tiles, from 4 m away to 39 m.
fn ladder(c: &mut CaseBuilder, material: Material, color: Color) {
    for i in 0..8 {
        let depth = 4.0 + i as f32 * 5.0;
        c.put(
            material,
            Model::over(tile(i, 4, 2), 0.0, color).moved(at(0.0, 0.0, 6.0 - depth) * scaled(depth / 6.0)),
        );
    }
}

/// A paved avenue of cubes that fades into the sky.
fn avenue(c: &mut CaseBuilder, curve: HazeCurve) {
    c.restart(Target::new(SIZE, SKY));
    let paving = paving(c);
    c.view(hazy(camera(vec3(0.5, 2.0, 6.0), vec3(0.0, 0.0, -6.0)), SKY, curve));
    c.put(paving, Model::floor(-1.0, 24.0, 24, hue(5)).tiled(12.0).moved(at(0.0, 0.0, -20.0)));
    c.solid(
        (0..16u8)
            .map(|i| {
                Model::cube().moved(at(f32::from(i % 2) * 7.0 - 3.5, 0.0, f32::from(i / 2) * -5.0 - 2.0))
            })
            .sum(),
    );
}

pub fn haze(g: &mut Group) {
    g.add("ramp", "Red tiles from 4 m to 39 m: clear up to 8 m, and all haze from 32 m.", |c| {
        c.view(hazy(front(), SKY, RAMP));
        ladder(c, Material::default(), RED);
    });
    for (name, route) in Route::ALL {
        g.add(name, "An avenue of cubes fades into the sky.", move |c| {
            c.route = route;
            avenue(c, RAMP);
        });
    }
    g.add(
        "by-depth",
        "A wall square to the camera is evenly hazed: haze follows depth, not distance.",
        |c| {
            c.view(hazy(front(), WHITE, HazeCurve::Linear { start: 4.0, end: 9.0 }));
            c.solid(Model::floor(0.0, 2.8, 8, BLUE).moved(
                Affine3::from_scale(vec3(1.35, 1.0, 1.0))
                    * Affine3::from_rotation_x(std::f32::consts::FRAC_PI_2),
            ));
        },
    );
    g.add(
        "long-triangles",
        "One quad spans the whole ramp, hazed where the backend declares that it samples.",
        |c| {
            c.view(hazy(front(), SKY, RAMP));
            c.solid(Model::sheet(vec3(0.0, 4.0, -17.0), Vec3::X * 2.5, vec3(0.0, 5.8, -19.0), RED));
        },
    );
    let blends = [
        (Blend::CutOut, "Discs fade to the haze, and keep their outlines."),
        (Blend::Blended, "Soft discs fade to the haze, and keep their alpha."),
        (Blend::Additive, "Added discs fade to nothing, not to the haze."),
    ];
    for (blend, about) in blends {
        g.add(&label(blend), about, move |c| {
            let puff = c.texture(puff()).with_blend(blend);
            c.view(hazy(front(), SKY, RAMP));
            ladder(c, puff, hue(5));
        });
    }
    g.add("exempt", "Far away, only the middle F is hazed. Neither is the quad drawn after them.", |c| {
        c.view(hazy(front(), SKY, RAMP));
        for (x, hazed) in [(-10.0, false), (0.0, true), (10.0, false)] {
            c.put(
                Material { hazed, ..Material::default() },
                Model::letter(RED).moved(at(x, 2.0, -20.0) * scaled(2.5)),
            );
        }
        c.fill(area(20, 196, 280, 24), RED);
    });
    g.add(
        "per-view",
        "Four views: white haze, none, green haze that starts behind the camera, and orthographic.",
        |c| {
            let (near, behind) =
                (HazeCurve::Linear { start: 2.0, end: 8.0 }, HazeCurve::Linear { start: -20.0, end: 20.0 });
            for (i, view) in (0..).zip([
                hazy(front(), WHITE, near),
                front(),
                hazy(front(), GREEN, behind),
                hazy(flat(), BLUE, near),
            ]) {
                c.view(View { viewport: Rect::new(i % 2 * 160, i / 2 * 120, 160, 120), ..view });
                c.solid(Model::letter(RED));
            }
        },
    );
    g.add(
        "depth-slice",
        "Haze goes by metres, whatever the view's range and slice of the depth buffer.",
        |c| {
            c.view(View {
                depth: DepthRange { near: 3.0, far: 200.0, slice: [0.75, 1.0] },
                ..hazy(front(), SKY, RAMP)
            });
            ladder(c, Material::default(), GREEN);
        },
    );
    g.add("squared-ramp", "Red tiles from 4 m to 39 m in squared haze.", |c| {
        c.view(hazy(front(), SKY, HazeCurve::Squared { density: 0.05 }));
        ladder(c, Material::default(), RED);
    });
    for (name, route) in Route::ALL {
        g.add(&format!("squared-{name}"), "An avenue of cubes in squared haze.", move |c| {
            c.route = route;
            avenue(c, HazeCurve::Squared { density: 0.06 });
        });
    }
}
