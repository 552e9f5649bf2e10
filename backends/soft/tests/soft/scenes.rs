//! Seeded frames that use every part of the list.

use super::*;

pub fn precision(random: &mut Random) -> Precision {
    Precision {
        color: random.pick(&[ColorDepth::Rgb8, ColorDepth::Rgb8, ColorDepth::DITHERED]),
        depth_bits: random.pick(&[16, 24]),
        subpixel_bits: random.pick(&[4, 8]),
        fill_rule: FillRule::TopLeft,
        perspective_color: random.pick(&[true, false]),
        haze: random.pick(&[HazeSampling::PerPixel, HazeSampling::PerVertex, HazeSampling::ScreenLinear]),
        footprint: random.pick(&[Footprint::Length, Footprint::LargestComponent, Footprint::AlongAxes]),
        guard_band: random.pick(&[None, Some(100), Some(2000)]),
        completes_mips: random.pick(&[true, false]),
    }
}

pub fn post(random: &mut Random) -> Post {
    let shafts = Shafts {
        sun: random.point(1.5).truncate(),
        reach: random.between(0.0, 1.0),
        color: random.point(1.5).abs(),
    };
    let grade = Grade {
        contrast: random.between(0.5, 1.4),
        saturation: random.between(0.0, 1.4),
        shadows: random.point(0.1),
        highlights: random.point(0.1),
        vignette: random.between(0.0, 1.0),
    };
    Post {
        threshold: random.between(0.0, 0.7),
        bloom: random.pick(&[0.0, 0.5, 1.5]),
        shafts: random.pick(&[None, Some(shafts)]),
        grade: random.pick(&[None, Some(grade)]),
        speed_blur: random.pick(&[0.0, 0.03, 0.25]),
    }
}

fn rect(random: &mut Random, within: Size) -> Rect {
    let (x, y) = (random.below(within.width.div_ceil(4)), random.below(within.height.div_ceil(4)));
    let inner = Rect::new(x, y, within.width - x - x / 2, within.height - y - y / 2);
    random.pick(&[within.into(), inner])
}

/// Smooth enough that a last bit of a coordinate does not change a colour by much.
fn texture(random: &mut Random) -> Texture {
    let size = Size::new(8 << random.below(4), 8 << random.below(4));
    let (base, swing) = (random.color().to_vec4() * 0.5, random.color().to_vec4() * 0.5);
    let wave = |at: u32, side: u32| (2.0 * at as f32 / side as f32 - 1.0).abs();
    let texel = |x, y| Color::from_vec4(base + swing * (wave(x, size.width) + wave(y, size.height)) / 2.0);
    Texture::encode(TextureFormat::Rgba8, &Image::from_fn(size, texel).into_mips()).unwrap()
}

fn material(random: &mut Random, textures: &[Option<TextureId>]) -> Material {
    Material {
        blend: random.pick(&[Blend::Opaque, Blend::Opaque, Blend::CutOut, Blend::Blended, Blend::Additive]),
        texture: random.pick(textures),
        filter: random.pick(&[Filter::Nearest, Filter::Bilinear, Filter::Trilinear]),
        wrap: [(); 2].map(|()| random.pick(&[Wrap::Repeat, Wrap::Clamp])),
        mip_bias: random.between(-2.0, 2.0),
        uv_offset: random.point(1.0).truncate(),
        cull: random.pick(&[Cull::None, Cull::Back, Cull::Front]),
        hazed: random.below(4) > 0,
    }
}

/// Triangles from under a pixel to wider than the view, within 12 m of the origin.
fn mesh(random: &mut Random, layout: VertexLayout) -> Mesh {
    let mut vertices = Vec::new();
    for _ in 0..random.below(150) {
        let (centre, reach) = (random.point(6.0), random.pick(&[0.05, 0.3, 0.3, 1.0, 1.0, 6.0]));
        vertices.extend([(); 3].map(|()| Vertex {
            uv: [(); 2].map(|()| random.below(32768) as u16),
            color: random.color(),
            position: ((centre + random.point(reach)) * 1024.0).to_array().map(|steps| steps as i16),
            bones: [(); 2].map(|()| random.below(4) as u8),
            normal: [1, -1, 1].map(|sign| sign * (1 + random.below(127) as i8)),
            weight: random.below(129) as u8,
        }));
    }
    let indices: Vec<u16> = (0..vertices.len() as u16).collect();
    Mesh::encode(layout, &vertices, &indices, 1.0 / 1024.0, Vec2::splat(2.0 / 32768.0)).unwrap()
}

fn placement(random: &mut Random) -> Affine3 {
    View::look_at(random.point(1.0), random.point(9.0))
}

fn view(random: &mut Random, size: Size) -> View {
    let slice = random.pick(&[[0.0, 1.0], [0.0, 0.5], [0.4, 1.0]]);
    let depth = DepthRange { near: random.between(0.3, 2.0), far: random.between(8.0, 30.0), slice };
    let mut view = View::perspective(size, View::look_at(random.point(9.0), random.point(2.0)), 1.1, depth);
    if random.below(4) == 0 {
        view.lens = Lens { perspective: false, half_extent: Vec2::new(7.0, 5.0), ..view.lens };
    }
    view.lens.shift = random.point(0.2).truncate();
    let curves = [HazeCurve::Linear { start: 3.0, end: 18.0 }, HazeCurve::Squared { density: 0.07 }];
    let haze = Haze { color: random.color(), curve: random.pick(&curves) };
    View { viewport: rect(random, size), haze: random.pick(&[None, Some(haze), Some(haze)]), ..view }
}

/// Creates a frame's resources on `device`.
pub fn frame(seed: u64, device: &mut Device) -> CommandList {
    let (random, mut list) = (&mut Random(seed), CommandList::default());
    let textures = [None, Some(texture(random)), Some(texture(random))];
    let textures = textures.map(|texture| texture.map(|texture| device.create_texture(texture).unwrap()));
    let size = Size::new(90 + random.below(60), 60 + random.below(40));
    list.target(Target { multisample: random.below(2) == 0, ..Target::new(size, random.color()) });
    for _ in 0..2 {
        list.view(view(random, size));
        for _ in 0..2 {
            let cells = mesh(random, VertexLayout::Static16);
            let cut = random.below(cells.whole().count / 3 + 1) * 3;
            let ranges = [(cut, cells.whole().count - cut), (0, cut / 6 * 3)];
            let ranges = ranges.map(|(first, count)| IndexRange { first, count });
            list.cells(
                material(random, &textures),
                device.create_mesh(cells).unwrap(),
                placement(random),
                ranges,
            );
        }
        let beam = |_| Beam { direction: random.point(1.0).normalize(), color: random.point(0.7).abs() };
        let light = Light { beams: [(); 2].map(beam), ambient: random.point(0.4).abs() };
        let body = device.create_mesh(mesh(random, VertexLayout::Skinned20)).unwrap();
        list.skinned(material(random, &textures), body, light, &[(); 4].map(|()| placement(random)));
        let loose = [(); 9]
            .map(|()| FrameVertex::new(random.point(12.0), random.point(2.0).truncate(), random.color()));
        list.geometry(material(random, &textures), loose, 0..9);
    }
    if random.below(3) == 0 {
        list.post(post(random));
    }
    for _ in 0..3 {
        let corners = [(); 4].map(|()| random.between(-10.0, 120.0));
        let quad = Quad::new(corners, [0.0, 0.0, 1.0, 1.5], random.color());
        list.quads(material(random, &textures), rect(random, size), [quad]);
    }
    list
}

/// A frame with a style before each draw, and mostly on a canvas.
pub fn styled_frame(seed: u64, device: &mut Device) -> CommandList {
    let (mut list, random) = (frame(seed, device), &mut Random(!seed));
    let scale = random.pick(&[None, Some(1), Some(2), Some(3)]);
    let mut canvas = None;
    for command in std::mem::take(&mut list.commands) {
        match (command, canvas) {
            (Command::Target(target), _) if let Some(scale) = scale => {
                let Size { width, height } = Canvas::covering(target.size, scale).size;
                let size = Size::new(width - random.pick(&[0, 5]), height - random.pick(&[0, 3]));
                list.target(Target { multisample: false, ..target });
                list.canvas(Canvas { size, scale, dither: scale == 1 || random.pick(&[true, false]) });
                canvas = Some(size);
            }
            (Command::View(view), Some(size)) => list.view(View { viewport: rect(random, size), ..view }),
            (Command::Post(_), Some(_)) => {}
            (Command::Draw(draw), _) => {
                list.style(Style {
                    snap: random.pick(&[0, 1, 3]),
                    affine: random.pick(&[None, Some(0.5), Some(6.0)]),
                    swell: random.pick(&[0.0, -2.5, 6.0]),
                    ramp: random.pick(&[true, false]),
                });
                list.draw(draw.material, draw.shape);
            }
            _ => list.commands.push(command),
        }
    }
    list
}

/// Numbers at the limits of what a list may hold.
pub fn extreme_frame(seed: u64, device: &mut Device) -> CommandList {
    let mut list = if seed.is_multiple_of(3) { styled_frame(seed, device) } else { frame(seed, device) };
    let random = &mut Random(!seed);
    let mut wild = || random.pick(&[0.0, 1e-30, 1e-3, 1.0, 77.7, MAX_MAGNITUDE]) * random.pick(&[-1.0, 1.0]);
    for vertex in &mut list.vertices {
        let z = if vertex.position.z == 0.0 { 0.0 } else { wild() };
        (vertex.position, vertex.uv) = (Vec3::new(wild(), wild(), z), Vec2::new(wild(), wild()));
    }
    let mut matrix = || Affine3::from_cols_array(&[(); 12].map(|()| wild()));
    list.bones.iter_mut().step_by(3).for_each(|bone| *bone = matrix());
    for command in &mut list.commands {
        match command {
            Command::Draw(Draw { shape: Shape::Cells { transform, .. }, .. }) => *transform = matrix(),
            Command::View(view) if seed.is_multiple_of(2) => {
                view.view_from_world = if seed.is_multiple_of(4) { matrix() } else { view.view_from_world };
                view.lens.half_extent = Vec2::new(1e-3, [1.0, MAX_MAGNITUDE, 1e-3][seed as usize % 3]);
                (view.depth.near, view.depth.far) = (0.01, MAX_MAGNITUDE);
            }
            _ => {}
        }
    }
    list
}
