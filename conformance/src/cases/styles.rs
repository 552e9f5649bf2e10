//! Styles and canvases, a field at a time.

use super::Group;
use super::flat::landmarks;
use super::kit::*;
use super::space::yard;

const PLAIN: Style = Style::PLAIN;

/// Triangles of many hues at many depths, whose corners in the [`front`] view lie within 0.4 of a cell of the
/// corners of a grid of `side` pixels. No corner is near a tie, so all backends snap it the same way.
fn lattice(side: u8) -> Model {
    let (mut random, side) = (Random(side.into()), f32::from(side));
    let mut corner = |pixel: Vec2| {
        let miss = vec2(random.pick(&[-0.4, -0.3, 0.3, 0.4]), random.pick(&[-0.4, -0.3, 0.3, 0.4]));
        let (pixel, depth) = (((pixel / side).round() + miss) * side, random.between(4.0, 9.0));
        (vec2(pixel.x / 40.0 - 4.0, 3.0 - pixel.y / 40.0) * depth / 6.0).extend(6.0 - depth)
    };
    let cell = |i| {
        let [left, top, right, bottom] = tile(i, 6, 4);
        Model::panel([0.0; 3], [1.0; 2], hue(i)).each(|point| {
            point.position = corner(vec2(left, top) + vec2(right - left, bottom - top) * point.uv)
        })
    };
    (0..24).map(cell).sum()
}

fn tiles(c: &mut CaseBuilder) -> Material {
    c.texture(checker(square(64), 16, [BLUE, YELLOW]))
}

/// Three bands along U, and a white rim where V is low.
fn ramp(c: &mut CaseBuilder) -> Material {
    let texel = |x: u32, y| if y < 25 { WHITE } else { [BLUE, BLUE, GREEN, YELLOW][x as usize / 8] };
    Material { wrap: [Wrap::Clamp; 2], ..c.texture(Image::from_fn(square(32), texel)) }
}

/// Even light, whose beams point at a sun and at the [`front`] camera.
fn ramp_light() -> Light {
    let beams = [vec3(-0.6, 0.64, 0.48), Vec3::Z].map(|direction| Beam { direction, color: Vec3::ZERO });
    Light { beams, ..even_light() }
}

/// A ball with room in its grid to swell, on which a swell of 1 is 127/8192 m.
fn ball(color: Color, layout: VertexLayout) -> Mesh {
    let ball = Model::ball(color).moved(scaled(0.5)).mesh(layout);
    let (mut vertices, indices) = ball.decode();
    vertices.iter_mut().for_each(|vertex| vertex.position = vertex.position.map(|steps| steps / 2));
    Mesh::encode(layout, &vertices, &indices, ball.position_scale * 4.0, ball.uv_scale).expect("well formed")
}

pub fn styles(g: &mut Group) {
    snapping(g);
    affine(g);
    swelling(g);
    g.add(
        "ramp",
        "A ball in three bands toward the upper left, with a white rim. A cube beside it keeps its F.",
        |c| {
            let (ramp, card) = (ramp(c), c.texture(card(square(32), 0)));
            c.view(front());
            c.style(Style { ramp: true, ..PLAIN });
            let turned = at(-1.4, 0.0, 0.0) * Affine3::from_rotation_x(1.0) * scaled(2.0);
            let shifted = Material { uv_offset: vec2(0.3, 0.2), ..ramp };
            c.pose(shifted, ball(WHITE, VertexLayout::Skinned20), ramp_light(), &[turned]);
            c.put(card, Model::cube().painted(|_| WHITE).moved(at(2.4, 0.0, -1.0)));
        },
    );
    g.add(
        "ramp-lit",
        "The ramp's texels are multiplied by the lit colour, on a tube bent by three bones.",
        |c| {
            let ramp = ramp(c);
            c.view(front());
            c.style(Style { ramp: true, ..PLAIN });
            let bones = [0.0, -0.3, -0.6].map(|turn| at(-0.8, -2.2, 0.0) * Affine3::from_rotation_z(turn));
            c.pose(ramp, Model::tube(0.9, 4.4, 3).mesh(VertexLayout::Batched28), daylight(), &bones);
        },
    );
    g.add(
        "ramp-over",
        "A blended ramp over the same ball, at equal depths: it shows all over, with no specks.",
        |c| {
            let (tiles, Some(mesh)) = (tiles(c), c.mesh(ball(WHITE, VertexLayout::Skinned20))) else {
                return;
            };
            let shade = c.texture(Image::from_fn(square(32), |x, _| {
                RED.with_alpha([200, 200, 140, 80][x as usize / 8])
            }));
            let shade =
                Material { wrap: [Wrap::Clamp; 2], cull: Cull::Back, ..shade.with_blend(Blend::Blended) };
            c.view(front());
            c.skinned(tiles, mesh, even_light(), &[scaled(2.3)]);
            c.style(Style { ramp: true, ..PLAIN });
            c.skinned(shade, mesh, ramp_light(), &[scaled(2.3)]);
        },
    );
    g.aligned("plain", "A style with every field off changes nothing, and needs no feature.", |c| {
        c.view(flat());
        c.solid(Model::over(area(20, 20, 131, 200), 0.0, RED));
        c.style(PLAIN);
        c.solid(Model::over(area(171, 20, 131, 200), 0.0, GREEN));
    });
    g.add("all", "A swollen, snapped ball under an affine ramp.", |c| {
        let ramp = ramp(c);
        c.view(front());
        c.style(Style { snap: 1, affine: Some(1.0), swell: 24.0, ramp: true });
        c.pose(ramp, ball(WHITE, VertexLayout::Skinned20), ramp_light(), &[scaled(1.8)]);
    });
}

fn snapping(g: &mut Group) {
    for (name, route) in Route::ALL {
        g.add(
            &format!("snap-{name}"),
            "Tiles at many depths have their corners on a grid of 12 pixels.",
            move |c| {
                c.route = route;
                c.view(front());
                c.style(Style { snap: 12, ..PLAIN });
                c.solid(lattice(12));
            },
        );
    }
    g.aligned(
        "snap-one-pixel",
        "Corners up to 0.4 off go to whole pixels: each tile shows its texels one to one.",
        |c| {
            let fine = c.texture(checker(square(32), 1, [BLUE, YELLOW]));
            c.view(flat());
            c.style(Style { snap: 1, ..PLAIN });
            for (i, miss) in (0..).zip([-0.4, -0.25, 0.25, 0.4]) {
                c.put(fine, Model::over(area(24 + i * 80, 100, 32, 32).map(|side| side + miss), 0.0, WHITE));
            }
        },
    );
    g.aligned(
        "snap-viewport",
        "The grid starts at the top left of a viewport at (13, 22), whose sides it does not divide.",
        |c| {
            let viewport = Rect::new(13, 22, 290, 203);
            c.view(View { viewport, ..View::overlay(viewport.size()) });
            c.style(Style { snap: 16, ..PLAIN });
            for i in 0..6 {
                let pixels = area(21 + i % 3 * 80, 11 + i / 3 * 96, 54, 74);
                c.geometry(Material::default(), Quad::filled(pixels, hue(i).halved()).0, Quad::INDICES);
            }
        },
    );
    g.aligned(
        "snap-ends",
        "Only the first bar is snapped: a style ends at the next style or view, and spares quads.",
        |c| {
            let (snap, bar) = (Style { snap: 32, ..PLAIN }, |i: u32| area(10, 6 + i * 64, 290, 36));
            c.view(flat());
            for (i, style) in (0..).zip([snap, PLAIN]) {
                c.style(style);
                c.solid(Model::over(bar(i), 0.0, hue(i)));
            }
            c.style(snap);
            c.view(flat());
            c.solid(Model::over(bar(2), 0.0, hue(2)));
            c.style(snap);
            c.fill(bar(3), hue(3));
        },
    );
    g.add("snap-clipped", "A snapped floor that passes behind the camera stays whole.", |c| {
        c.view(camera(vec3(0.3, 0.0, 2.0), vec3(0.0, -0.4, -6.0)));
        c.style(Style { snap: 1, ..PLAIN });
        c.solid(Model::floor(-1.0, 10.0, 5, WHITE).painted(|point| mix(GREEN, BLUE, point.uv.y)));
    });
}

fn affine(g: &mut Group) {
    for (name, route) in Route::ALL {
        g.add(
            &format!("affine-{name}"),
            "A chequered floor of two triangles bends along their shared edge.",
            move |c| {
                c.route = route;
                let tiles = Material { uv_offset: vec2(0.125, 0.0), ..tiles(c) };
                c.view(camera(vec3(0.0, 2.4, 6.5), vec3(0.0, -0.6, 0.0)));
                c.style(Style { affine: Some(0.5), ..PLAIN });
                c.put(tiles, Model::floor(0.0, 2.5, 1, WHITE));
            },
        );
    }
    g.aligned(
        "affine-ties",
        "Snapped tiles with each pixel's centre between two unfiltered texels. It shows the one to the lower right.",
        |c| {
            let speckled = nearest(c.texture(speckled(square(32), 0)));
            c.view(front());
            c.style(Style { snap: 1, affine: Some(0.5), ..PLAIN });
            for i in 0..12u8 {
                let pixels = area(16 + u32::from(i % 4) * 80, 16 + u32::from(i / 4) * 80, 48, 48);
                let leaning = Model::over(pixels, 0.0, WHITE).each(|point| {
                    // Each corner moves along its line of sight.
                    let depth = 4.0 + 0.3 * f32::from(i) + 1.7 * point.uv.x + 0.9 * point.uv.y;
                    point.position = (point.position * depth / 6.0).with_z(6.0 - depth);
                    point.uv = point.uv * 1.5 + 0.5 / 32.0;
                });
                c.put(speckled, leaning);
            }
        },
    );
    g.add(
        "affine-near",
        "Within 5 m the squares are true, even where the floor is clipped; beyond that they bend.",
        |c| {
            let tiles = tiles(c);
            c.view(camera(vec3(0.4, 2.0, 2.5), vec3(0.0, 0.0, -1.0)));
            c.style(Style { affine: Some(5.0), ..PLAIN });
            c.put(tiles, Model::floor(0.0, 5.0, 2, WHITE).tiled(2.0));
        },
    );
    g.add("affine-hazed", "Only the texture is affine: haze and a cut-out work as ever.", |c| {
        let fence = c.texture(fence(YELLOW, YELLOW)).with_blend(Blend::CutOut);
        let haze = Haze { color: RED, curve: HazeCurve::Linear { start: 4.0, end: 10.0 } };
        c.view(View { haze: Some(haze), ..front() });
        c.style(Style { affine: Some(0.5), ..PLAIN });
        c.put(fence, Model::sheet(Vec3::ZERO, vec3(2.5, 0.0, -2.0), Vec3::Y * 1.8, WHITE));
    });
}

fn swelling(g: &mut Group) {
    for layout in [VertexLayout::Skinned20, VertexLayout::Batched24] {
        let name = format!("swell-{}", super::label(layout));
        g.add(
            &name,
            "One mesh shrunk, as it is, and swollen. The static cubes below do not change.",
            move |c| {
                let Some(mesh) = c.mesh(ball(YELLOW, layout)) else { return };
                c.view(front());
                c.route = Route::Cells;
                for (x, swell) in [(-2.9, -32.0), (-1.01, 0.0), (1.7, 40.5)] {
                    c.style(Style { swell, ..PLAIN });
                    c.skinned(Material::default(), mesh, daylight(), &[at(x, 0.8, 0.0)]);
                    c.solid(Model::cube().moved(at(x, -2.0, 0.0) * scaled(0.4)));
                }
            },
        );
    }
    g.add("swell-lengths", "Longer normals go farther, before the bone squashes them: a wide egg.", |c| {
        let source = ball(GREEN, VertexLayout::Skinned20);
        let (mut vertices, indices) = source.decode();
        for vertex in &mut vertices {
            let share = 0.6 + f32::from(vertex.normal[1]) / 320.0;
            vertex.normal = vertex.normal.map(|part| (f32::from(part) * share) as i8);
        }
        let mesh = Mesh::encode(source.layout, &vertices, &indices, source.position_scale, source.uv_scale);
        c.view(front());
        c.style(Style { swell: 100.0, ..PLAIN });
        let squash = at(0.0, -0.5, 0.0) * Affine3::from_scale(vec3(1.5, 0.9, 1.0));
        c.pose(Material::default(), mesh.expect("well formed"), daylight(), &[squash]);
    });
    g.add(
        "swell-near",
        "A small ball swells until it is around the camera: none of its inside may go missing.",
        |c| {
            c.view(View {
                depth: DepthRange::new(0.1, 20.0),
                ..camera(vec3(2.4, 0.3, 0.0), vec3(2.0, 0.0, -3.0))
            });
            c.style(Style { swell: 120.0, ..PLAIN });
            c.pose(
                Material::default(),
                ball(WHITE, VertexLayout::Skinned20),
                daylight(),
                &[Affine3::IDENTITY],
            );
        },
    );
    g.add("hull", "An ink line: the back of a swollen copy shows as a red ring around the ball.", |c| {
        let (body, ink) = (ball(SKY, VertexLayout::Skinned20), ball(RED, VertexLayout::Skinned20));
        c.view(front());
        c.pose(Material::default(), body, daylight(), &[scaled(2.0)]);
        c.style(Style { swell: 5.0, ..PLAIN });
        c.pose(Material { cull: Cull::Front, ..Material::default() }, ink, even_light(), &[scaled(2.0)]);
    });
    g.add(
        "shells",
        "Eight cut-out shells of one mesh, each through its own palette of one page: a spiked ball.",
        |c| {
            let height = |x: u32, y: u32| 8 - ((x % 16).abs_diff(8).max((y % 16).abs_diff(8))) as u8;
            let page = encode(
                TextureFormat::Indexed8Swizzled,
                &[Image::from_fn(Size::new(128, 64), |x, y| grey(height(x, y)))],
            );
            let Some(mesh) = c.mesh(ball(WHITE, VertexLayout::Skinned20)) else { return };
            c.view(front());
            for layer in 0..8u8 {
                let color = mix(RED, YELLOW, f32::from(layer) / 7.0);
                let shell =
                    page.recolored(|_, height| color.with_alpha(if height.r >= layer { 255 } else { 0 }));
                let texture = c.call(|device| device.create_texture(shell));
                c.style(Style { swell: f32::from(layer) * 4.0, ..PLAIN });
                let material = Material { texture, cull: Cull::Back, ..nearest(plain(Blend::CutOut)) };
                c.skinned(material, mesh, even_light(), &[Affine3::from_rotation_x(0.3) * scaled(1.7)]);
            }
        },
    );
}

/// Begins a canvas, and a view in its pixels.
fn begin(c: &mut CaseBuilder, canvas: Canvas) {
    c.canvas(canvas);
    c.view(View::overlay(canvas.size));
}

/// Fills a rectangle of a canvas's pixels.
fn patch(c: &mut CaseBuilder, pixels: [f32; 4], color: Color) {
    c.geometry(Material::default(), Quad::filled(pixels, color.halved()).0, Quad::INDICES);
}

/// An F, a pixel in each corner, and a row of single pixels.
fn pattern(c: &mut CaseBuilder, canvas: Canvas) {
    let Size { width, height } = canvas.size;
    let card = nearest(c.texture(card(square(8), 0)));
    begin(c, canvas);
    c.geometry(card, Quad::filled(area(4, 6, 16, 16), Color::NEUTRAL).0, Quad::INDICES);
    (0..4).for_each(|i| patch(c, area(i % 2 * (width - 1), i / 2 * (height - 1), 1, 1), hue(i)));
    (0..width / 2 - 1).for_each(|i| patch(c, area(2 * i + 1, 2 + i % 2, 1, 1), hue(i)));
}

pub fn canvas(g: &mut Group) {
    for scale in [2, 3, 7] {
        let about = "Each pixel of a small picture is a sharp square: an F, four corners and a row of dots.";
        g.aligned(&format!("times-{scale}"), about, move |c| pattern(c, Canvas::covering(SIZE, scale)));
    }
    g.aligned(
        "centred",
        "A canvas of 61 x 37 at four times lies in the middle, with black around it.",
        |c| {
            pattern(c, Canvas { size: Size::new(61, 37), scale: 4, dither: false });
        },
    );
    g.aligned("then-quads", "Quads are drawn over it in the target's own pixels, and over the black.", |c| {
        pattern(c, Canvas { size: Size::new(50, 40), scale: 5, dither: false });
        landmarks(c, SIZE);
        (0..20).for_each(|i| c.fill(area(0, 161 + 2 * i, 320, 1), RED));
    });
    g.aligned("no-views", "With no views it holds the clear colour.", |c| {
        c.restart(Target::new(SIZE, SKY));
        c.canvas(Canvas { size: Size::new(40, 30), scale: 6, dither: false });
    });
    g.aligned(
        "changing",
        "Frames with a large canvas, with none, and with a small one leave nothing behind.",
        |c| {
            pattern(c, Canvas::covering(SIZE, 2));
            c.next_frame();
            landmarks(c, SIZE);
            c.next_frame();
            pattern(c, Canvas { size: Size::new(30, 25), scale: 8, dither: false });
        },
    );
    g.aligned("off-again", "A frame without a canvas, after one with, has its own pixels and depth.", |c| {
        pattern(c, Canvas::covering(SIZE, 2));
        c.next_frame();
        c.view(flat());
        (0..8).for_each(|i| c.solid(Model::over(area(11 + i * 37, 9 + i * 21, 45, 75), -(i as f32), hue(i))));
    });
    let scene = g.add("scene", "Cubes with a depth test, at half the resolution.", |c| {
        let canvas = Canvas::covering(SIZE, 2);
        c.canvas(canvas);
        c.view(View { viewport: canvas.size.into(), ..above() });
        yard(c);
    });
    super::enlarged(scene, 2);
    g.aligned("two-screens", "Each screen has a canvas of its own.", |c| {
        pattern(c, Canvas::covering(SIZE, 4));
        c.target(Target { screen: Screen::Second, ..Target::new(SIZE, SKY) });
        pattern(c, Canvas::covering(SIZE, 5));
    });
    for (name, scale) in [("dither", 4), ("dither-full-size", 1)] {
        let case =
            g.aligned(name, "Flat greys and hues break into a 4 x 4 pattern of 15-bit colours.", move |c| {
                let canvas = Canvas { dither: true, ..Canvas::covering(SIZE, scale) };
                begin(c, canvas);
                for i in 0..40 {
                    let color = if i < 32 { grey((i * i / 8 * 2 + i / 2) as u8 & !1) } else { hue(i) };
                    patch(c, area(i % 8 * 40, i / 8 * 48, 40, 48).map(|side| side / scale as f32), color);
                }
            });
        let reason = "Stricter than the default: a 15-bit step is 8 levels, and each flat colour is exact.";
        case.judge_by(crate::Tolerance { levels: 4, reach: 0, ..crate::Tolerance::DEFAULT }, reason);
    }
}
