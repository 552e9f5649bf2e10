//! The specification read word for word: one triangle, pixel and sample at a time, in floating point.

use glam::{Affine3, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};
use grapnel_hal::*;
use grapnel_soft::triangle::{ClipVertex, FRUSTUM, Fragment, Raster, Sampler, clip};

/// Texture coordinates, colour, depth in metres, haze and the affine weight.
type Corner = ClipVertex<9>;

pub struct Plain {
    capabilities: Capabilities,
    meshes: Slots<Mesh, (Mesh, Vec<Vertex>)>,
    textures: Slots<Texture, Vec<Image>>,
    screens: [Image; 3],
}

struct Buffers {
    size: Size,
    samples: usize,
    colors: Vec<Color>,
    depths: Vec<f32>,
    stats: FrameStats,
}

impl Plain {
    pub fn new(capabilities: Capabilities) -> Self {
        Self {
            capabilities,
            meshes: Slots::default(),
            textures: Slots::default(),
            screens: Default::default(),
        }
    }

    fn pass(&self, list: &CommandList, pass: Pass, stats: &mut FrameStats) -> Image {
        let (Target { multisample, clear, .. }, size) = (*pass.target, pass.drawn_size());
        let samples = if multisample { 4 } else { 1 };
        let colors = vec![self.store(clear.to_vec3(), None); size.area() * samples];
        let mut buffers = Buffers { size, samples, depths: vec![1.0; colors.len()], colors, stats: *stats };
        for (view, draws) in pass.styled_views() {
            for styled in draws {
                self.draw(list, styled, view, None, &mut buffers);
            }
        }
        let mut picture = Image::from_fn(size, |x, y| {
            let own = &buffers.colors[(y * size.width + x) as usize * samples..][..samples];
            let mean = own.iter().map(|color| color.to_vec3()).sum::<Vec3>() / samples as f32;
            self.store(mean, None)
        });
        if let Some(post) = pass.post {
            picture = self.post(post, &picture);
        }
        if let Some(canvas) = pass.canvas {
            picture = self.enlarged(canvas, &picture, pass.target.size);
        }
        let size = picture.size();
        (buffers.size, buffers.samples, buffers.colors) = (size, 1, picture.pixels().to_vec());
        for quads in pass.quads() {
            let draw = Draw { material: quads.material, shape: Shape::Geometry(quads.geometry) };
            self.draw(
                list,
                (&Style::PLAIN, &draw, None),
                &View::overlay(size),
                Some(quads.scissor),
                &mut buffers,
            );
        }
        picture.pixels_mut().copy_from_slice(&buffers.colors);
        *stats = buffers.stats;
        picture
    }

    fn enlarged(&self, canvas: &Canvas, picture: &Image, size: Size) -> Image {
        let area = canvas.area(size);
        Image::from_fn(size, |x, y| {
            let (x, y) = (x.wrapping_sub(area.x), y.wrapping_sub(area.y));
            if x >= area.width || y >= area.height {
                return Color::BLACK;
            }
            let (x, y) = (x / canvas.scale, y / canvas.scale);
            let color = if canvas.dither { Canvas::dithered(picture[(x, y)], x, y) } else { picture[(x, y)] };
            self.store(color.to_vec3(), None)
        })
    }

    fn draw(
        &self,
        list: &CommandList,
        (style, draw, picks): (&Style, &Draw, Option<&[Pick]>),
        view: &View,
        scissor: Option<Rect>,
        buffers: &mut Buffers,
    ) {
        let (material, precision) = (&draw.material, &self.capabilities.precision);
        let (haze, clip_from_world) = (view.haze_for(material), view.clip_from_world());
        let corner = |world: Vec3, uv: Vec2, color: Vec4| {
            let position = style.snapped(clip_from_world * world.extend(1.0), view.viewport.size());
            let (depth, q) =
                (-view.view_from_world.transform_point3(world).z, style.affine_weight(position.w));
            let amount = haze.map_or(0.0, |haze| haze.curve.amount(depth));
            Corner {
                position,
                attributes: [uv.x * q, uv.y * q, color.x, color.y, color.z, color.w, depth, amount, q],
            }
        };
        let own_uv = |mesh: &Mesh, vertex: &Vertex| {
            Vec2::from(vertex.uv.map(f32::from)) * mesh.uv_scale + material.uv_offset
        };
        let raster = Raster {
            scissor: scissor.unwrap_or(view.viewport),
            subpixel_bits: precision.subpixel_bits,
            multisample: buffers.samples > 1,
            cull: material.cull,
        };
        let guard = 2.0 * f32::from(precision.guard_band.unwrap_or(5120)) / view.viewport.size().to_vec2();
        let planes =
            FRUSTUM.map(|plane| plane.with_w(plane.w * (plane.xy().abs().dot(guard) + plane.z.abs())));
        let project = |mut vertex: Corner| {
            if let (Some(haze), HazeSampling::ScreenLinear) = (haze, precision.haze) {
                vertex.attributes[7] = match haze.curve {
                    HazeCurve::Linear { start, end } => (vertex.attributes[6] - start) / (end - start),
                    curve => curve.amount(vertex.attributes[6]),
                };
            }
            vertex.project(view.viewport, view.depth.slice)
        };
        let mut call = |indices: &[u16], corner: &dyn Fn(usize) -> Corner| {
            buffers.stats.draws += 1;
            buffers.stats.triangles += indices.len() as u32 / 3;
            for triangle in indices.as_chunks::<3>().0 {
                for part in clip(triangle.map(|index| corner(index.into())), &planes).triangles() {
                    raster.draw(&part.map(project), |fragment| {
                        self.fragment(fragment, material, haze, scissor.is_none(), buffers);
                    });
                }
            }
        };
        let picked = |mesh: &Mesh| {
            let triangles = picks?.iter().flat_map(|pick| pick.triangles());
            Some(triangles.flat_map(|n| mesh.indices().as_chunks::<3>().0[n as usize]).collect::<Vec<_>>())
        };
        match draw.shape {
            Shape::Geometry(Geometry { vertices, indices }) => call(&list[indices], &|index| {
                let FrameVertex { uv, color, position } = list[vertices][index];
                corner(position, uv + material.uv_offset, color.to_vec4())
            }),
            Shape::Cells { mesh, transform, ranges } => {
                let (mesh, vertices) = &self.meshes[mesh];
                let ranges = list[ranges].iter().map(|range| &mesh.indices()[range.range()]);
                for indices in ranges.chain(picked(mesh).as_deref()) {
                    call(indices, &|index| {
                        let vertex = &vertices[index];
                        let position = Vec3::from(vertex.position.map(f32::from)) * mesh.position_scale;
                        corner(
                            transform.transform_point3(position),
                            own_uv(mesh, vertex),
                            vertex.color.to_vec4(),
                        )
                    });
                }
            }
            Shape::Skinned { mesh, light, bones } => {
                let (mesh, vertices) = &self.meshes[mesh];
                let bones: &[Affine3] = &list[bones];
                call(picked(mesh).as_deref().unwrap_or(mesh.indices()), &|index| {
                    let vertex = &vertices[index];
                    let share =
                        |(bone, weight)| Mat4::from(bones[usize::from(bone)]) * (f32::from(weight) / 128.0);
                    let mix: Mat4 = vertex.influences().map(share).sum();
                    let normal =
                        mix.transform_vector3(vertex.normal.map(f32::from).into()).normalize_or_zero();
                    let color = vertex.color.to_vec4();
                    corner(
                        mix.transform_point3(style.swollen(vertex) * mesh.position_scale),
                        if style.ramp { Style::ramp_uv(&light, normal) } else { own_uv(mesh, vertex) },
                        light.shade(color.truncate(), normal).extend(color.w),
                    )
                });
            }
        }
    }

    fn fragment(
        &self,
        at: &Fragment<9>,
        material: &Material,
        haze: Option<Haze>,
        tests: bool,
        buffers: &mut Buffers,
    ) {
        let precision = &self.capabilities.precision;
        *buffers.stats.fragments.get_or_insert(0) += 1;
        let first = (at.y * buffers.size.width + at.x) as usize * buffers.samples;
        let steps = ((1u64 << precision.depth_bits) - 1) as f64;
        let depth = |sample| ((f64::from(at.depth(sample).clamp(0.0, 1.0)) * steps).round() / steps) as f32;
        if tests && at.samples().all(|sample| depth(sample) > buffers.depths[first + sample]) {
            return;
        }
        let (exact, linear) = (at.perspective(), at.linear());
        let texel = material.texture.map_or(Vec4::ONE, |texture| {
            let sampler =
                Sampler { levels: &self.textures[texture], filter: material.filter, wrap: material.wrap };
            let uv = Vec2::from_slice(&exact) / exact[8];
            let steps =
                at.derivatives().map(|step| (Vec2::from_slice(&step) - uv * step[8]) / (exact[8] + step[8]));
            sampler.sample(uv, sampler.level(steps, precision.footprint) + material.mip_bias)
        });
        let tint = Vec4::from_slice(&if precision.perspective_color { exact } else { linear }[2..]);
        let shaded = (texel * tint * Vec4::new(2.0, 2.0, 2.0, 1.0)).clamp(Vec4::ZERO, Vec4::ONE);
        let (mut color, alpha) = (shaded.truncate(), shaded.w);
        if let Some(haze) = haze {
            let amount = match precision.haze {
                HazeSampling::PerPixel => haze.curve.amount(exact[6]),
                HazeSampling::PerVertex => exact[7],
                HazeSampling::ScreenLinear => linear[7],
            };
            color = color.lerp(haze.color.to_vec3(), amount.clamp(0.0, 1.0));
        }
        let least_alpha = match material.blend {
            Blend::Opaque => 0.0,
            Blend::CutOut => 0.5,
            Blend::Blended | Blend::Additive => 0.5 / 255.0,
        };
        if alpha < least_alpha {
            return;
        }
        for sample in at.samples() {
            let slot = first + sample;
            if tests && depth(sample) > buffers.depths[slot] {
                continue;
            }
            let behind = buffers.colors[slot].to_vec3();
            let color = match material.blend {
                Blend::Opaque | Blend::CutOut => color,
                Blend::Blended => behind.lerp(color, alpha),
                Blend::Additive => behind + color * alpha,
            };
            buffers.colors[slot] = self.store(color, Some((at.x, at.y)));
            if tests && material.blend.writes_depth() {
                buffers.depths[slot] = depth(sample);
            }
        }
    }

    fn store(&self, color: Vec3, dither_at: Option<(u32, u32)>) -> Color {
        let color = Color::from_vec4(color.extend(1.0));
        let depth = self.capabilities.precision.color;
        let dither = depth.dither().unwrap_or_default();
        let offset = dither_at.map_or(0, |(x, y)| dither[y as usize % 4][x as usize % 4]);
        let [r, g, b, _] = color.to_array().map(|channel| channel.saturating_add_signed(offset));
        depth.cut(Color::rgb(r, g, b))
    }

    fn post(&self, post: &Post, picture: &Image) -> Image {
        let (size, small) = (picture.size(), Post::small_size(picture.size()));
        let centre = |size: Size, x, y| (Vec2::new(x as f32, y as f32) + 0.5) / size.to_vec2();
        let read = |image: &Image, taps: &[Tap], uv: Vec2| -> Vec3 {
            let levels = std::slice::from_ref(image);
            let sampler = Sampler { levels, filter: Filter::Bilinear, wrap: [Wrap::Clamp; 2] };
            taps.iter()
                .map(|tap| sampler.sample(uv * tap.scale + tap.offset, 0.0).truncate() * tap.weight)
                .sum()
        };
        let step = |color: &dyn Fn(Vec2) -> Vec3| {
            Image::from_fn(small, |x, y| Color::from_vec4(color(centre(small, x, y)).extend(1.0)))
        };
        let (shrink, speed, enlarge) =
            (Post::shrink_taps(size), post.speed_taps(), [Post::enlarge_tap(size)]);
        let mut glow = step(&|uv| post.keep_bright(read(picture, &shrink, uv)));
        for axis in [Vec2::X, Vec2::Y] {
            glow = step(&|uv| read(&glow, &Post::blur_taps(size, axis), uv));
        }
        let shafts = post.shafts.unwrap_or_default();
        let rays = step(&|uv| read(&glow, &shafts.taps(), uv));
        Image::from_fn(size, |x, y| {
            let uv = centre(size, x, y);
            let light = read(&glow, &enlarge, uv) * post.bloom + read(&rays, &enlarge, uv) * shafts.color;
            let color = (read(picture, &speed, uv) + light).min(Vec3::ONE);
            self.store(post.grade.map_or(color, |grade| grade.apply(color, uv)), Some((x, y)))
        })
    }
}

impl Backend for Plain {
    fn capabilities(&self) -> &Capabilities {
        &self.capabilities
    }

    fn create_mesh(&mut self, id: MeshId, mesh: &Mesh) -> Result<()> {
        self.meshes.insert(id, (mesh.clone(), mesh.decode().0));
        Ok(())
    }

    fn destroy_mesh(&mut self, id: MeshId) {
        self.meshes.remove(id);
    }

    fn create_texture(&mut self, id: TextureId, texture: &Texture) -> Result<()> {
        let mut levels = texture.decode();
        while self.capabilities.precision.completes_mips && levels[levels.len() - 1].size().area() > 1 {
            levels.push(levels[levels.len() - 1].halved());
        }
        self.textures.insert(id, levels);
        Ok(())
    }

    fn destroy_texture(&mut self, id: TextureId) {
        self.textures.remove(id);
    }

    fn submit(&mut self, list: &CommandList) -> Result<FrameStats> {
        let mut stats = FrameStats { fragments: Some(0), ..FrameStats::default() };
        for pass in list.passes() {
            self.screens[pass.target.screen as usize] = self.pass(list, pass, &mut stats);
        }
        Ok(stats)
    }

    fn read_back(&mut self, screen: Screen, image: &mut Image) -> Result<()> {
        image.pixels_mut().copy_from_slice(self.screens[screen as usize].pixels());
        Ok(())
    }
}
