//! Drives the model by hand, breaks each rule, and expects the model to name it.

use grapnel_gxm::Gxm;
use grapnel_gxm::api::*;
use grapnel_gxm::programs::{SOURCES, Source};
use grapnel_hal::glam::{Mat4, Vec2, Vec3, Vec4};
use grapnel_hal::*;

use super::Model;

const SIZE: Size = Size::new(40, 24);
const RED: Color = Color::rgb(255, 0, 0);

/// A model with a context and all that one textured triangle needs.
struct Rig {
    model: Model,
    world: Program,
    vertex: VertexProgram,
    fragment: FragmentProgram,
    scene: Scene,
    texture: TextureState,
    vertices: Address,
    indices: Address,
}

fn block(model: &mut Model, mapping: Mapping) -> Block {
    let (len, address) = (64 << 10, model.allocate(Pool::Main, 64 << 10).unwrap());
    Block { address, len, code_offset: model.map(address, len, mapping).unwrap() }
}

fn context(model: &mut Model, code: [Mapping; 2]) -> Result<()> {
    let [data, vertex, fragment] = [Mapping::Data, code[0], code[1]].map(|mapping| block(model, mapping));
    model.create_context(&ContextMemory {
        command_ring: data,
        vertex_ring: data,
        fragment_ring: data,
        fragment_code_ring: fragment,
        patcher_data: data,
        patcher_vertex_code: vertex,
        patcher_fragment_code: fragment,
    })
}

impl Rig {
    fn new() -> Result<Self> {
        let mut model = Model::default();
        context(&mut model, [Mapping::VertexCode, Mapping::FragmentCode])?;
        let (world, surface) = (model.register_program(&SOURCES[0])?, model.register_program(&SOURCES[5])?);
        let attributes = [
            (c"aUv", 0, Component::F32, 2),
            (c"aColor", 8, Component::U8Normalized, 4),
            (c"aPosition", 12, Component::F32, 3),
        ]
        .map(|(name, offset, component, count)| Attribute {
            parameter: model.find_parameter(world, name).unwrap(),
            offset,
            component,
            count,
        });
        let (vertex, fragment) =
            (model.patch_vertex(world, &attributes, 24)?, model.patch_fragment(surface, world, false, None)?);

        let mut stored = |bytes: &[u8]| {
            let address = block(&mut model, Mapping::Data).address;
            model.memory(address, bytes.len()).copy_from_slice(bytes);
            address
        };
        // The lower left half of the target, counter-clockwise on the screen.
        let corners = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0]]
            .map(|[x, y]| FrameVertex::new(Vec3::new(x, y, 0.5), Vec2::splat(0.9), Color::NEUTRAL));
        let (vertices, indices) = (
            stored(bytemuck::cast_slice(&corners)),
            stored(bytemuck::cast_slice(&[0u16, 1, 2, 0, 1, 64_000])),
        );
        // Four texels across in rows padded to eight, of which only the last of the last row is red.
        let texels =
            Image::from_fn(Size::new(8, 4), |x, y| if (x, y) == (3, 3) { RED } else { Color::BLACK });
        let (data, size) = (stored(texels.bytes()), Size::new(4, 4));
        let texture = TextureState::plain(data, size).with(lower::Sampling::EXACT);
        let color = ColorSurface { data: stored(&[]), size: SIZE, stride: SIZE.width, downscale: false };
        let depth = Some(DepthSurface { data: stored(&[]), stride: 64 });
        let scene =
            Scene { target: model.create_render_target(SIZE, false, 1)?, color, depth, display: None };
        Ok(Self { model, world, vertex, fragment, scene, texture, vertices, indices })
    }

    /// Opens the scene and sets everything.
    fn begin(&mut self) -> Result<&mut Model> {
        let model = &mut self.model;
        model.begin_scene(&self.scene)?;
        model.set_viewport([[20.0, 20.0], [12.0, -12.0], [0.0, 1.0]]);
        model.set_cull_mode(Cull::Back);
        model.set_depth(true, true);
        model.set_vertex_program(self.vertex);
        model.set_fragment_program(self.fragment);
        model.set_texture(0, &self.texture)?;
        model.set_vertices(self.vertices)?;
        model.reserve_uniforms(Stage::Vertex)?;
        let call = [Mat4::IDENTITY, Mat4::from_cols(Vec4::X + Vec4::Y, Vec4::ZERO, Vec4::ZERO, Vec4::ZERO)];
        let parameter = model.find_parameter(self.world, c"call").unwrap();
        model.set_uniform(Stage::Vertex, parameter, bytemuck::cast_slice(&call))?;
        Ok(model)
    }

    /// Draws the triangle in the open scene, and ends it.
    fn end(&mut self) -> Result<()> {
        self.model.draw(self.indices, 3)?;
        self.model.end_scene(Some(1))
    }

    fn submit(&mut self) -> Result<()> {
        self.begin()?;
        self.end()
    }

    /// Submits it with `change` made just before the draw, and waits.
    fn draw_with(&mut self, change: impl FnOnce(&mut Model) -> Result<()>) -> Result<()> {
        change(self.begin()?)?;
        self.end()?;
        self.model.wait(1)
    }

    fn with(&mut self, change: impl FnOnce(&mut Self)) -> Result<()> {
        change(self);
        self.draw_with(|_| Ok(()))
    }
}

#[test]
fn linear_rows_pad_to_eight_and_nothing_clears() {
    let mut rig = Rig::new().unwrap();
    rig.with(|_| ()).unwrap();
    let picture = Image::from_bytes(SIZE, rig.model.memory(rig.scene.color.data, SIZE.area() * 4)).unwrap();
    assert_eq!([picture[(2, 20)], picture[(37, 2)]], [RED, Color::rgb(255, 0, 255)]);
}

#[test]
fn each_broken_rule_is_named() {
    type Fault = fn(&mut Rig) -> Result<()>;
    let faults: &[(Fault, &str)] = &[
        (|rig| rig.begin().map(drop).and_then(|()| rig.submit()), "scenes do not nest"),
        (|rig| rig.model.draw(rig.indices, 3), "a draw needs a scene"),
        (|rig| rig.model.begin_scene(&rig.scene).and_then(|()| rig.end()), "needs both programs"),
        (
            |rig| rig.model.begin_scene(&rig.scene).and_then(|()| rig.model.reserve_uniforms(Stage::Vertex)),
            "after setting the program",
        ),
        (
            |rig| {
                rig.draw_with(|model| {
                    model.set_vertex_program(VertexProgram(0));
                    Ok(())
                })
            },
            "reserved after setting the program",
        ),
        (
            |rig| rig.draw_with(|model| model.reserve_uniforms(Stage::Vertex)),
            "a uniform that was not written",
        ),
        (
            |rig| rig.with(|rig| rig.vertices = rig.model.allocate(Pool::Main, 4096).unwrap()),
            "must lie in mapped memory",
        ),
        (
            |rig| rig.with(|rig| rig.texture.data = block(&mut rig.model, Mapping::VertexCode).address),
            "must lie in mapped memory",
        ),
        (
            |rig| rig.submit().and_then(|()| rig.model.begin_scene(&rig.scene)).and_then(|()| rig.end()),
            "a draw needs a viewport",
        ),
        (|rig| rig.model.present(0, rig.scene.color.data, SIZE), "one of its four sizes"),
        (|rig| rig.model.allocate(Pool::Main, 1000).map(drop), "a multiple of 4 KiB"),
        (|rig| rig.model.allocate(Pool::Video, 4096).map(drop), "256 KiB in CDRAM"),
        (|_| context(&mut Model::default(), [Mapping::Data; 2]), "shader code mapped apart"),
        (
            |rig| {
                rig.submit().and_then(|()| {
                    rig.model.memory(rig.vertices, 4).fill(0);
                    rig.model.wait(1)
                })
            },
            "before the scene that needs it is done",
        ),
        (
            |rig| rig.submit().and_then(|()| rig.model.destroy_render_target(rig.scene.target)),
            "outlives the scenes that use it",
        ),
        (
            |rig| {
                rig.with(|rig| {
                    rig.fragment = rig.model.patch_fragment(Program(1), rig.world, true, None).unwrap()
                })
            },
            "patched for its scene's MSAA",
        ),
        (|rig| rig.with(|rig| rig.indices += 6), "stay below 64,000"),
        (|rig| rig.with(|rig| rig.texture.size.width = 8192), "from 1 to 4,096"),
        (
            |rig| {
                rig.with(|rig| {
                    rig.texture =
                        TextureState { texels: Texels::SwizzledBc1, size: Size::new(12, 8), ..rig.texture }
                })
            },
            "powers of two",
        ),
        (
            |rig| rig.with(|rig| rig.texture.texels = Texels::LinearP8(rig.vertices + 16)),
            "aligned to 64 bytes",
        ),
        (|rig| rig.with(|rig| rig.texture.data = rig.scene.color.data), "does not sample its own surface"),
        (
            |rig| rig.with(|rig| rig.scene.depth.iter_mut().for_each(|depth| depth.stride = 72)),
            "a multiple of 32",
        ),
        (
            |rig| {
                rig.with(|rig| {
                    (rig.scene.target, rig.scene.color.downscale) =
                        (rig.model.create_render_target(SIZE, true, 1).unwrap(), true)
                })
            },
            "4x MSAA doubles both axes",
        ),
        (|rig| rig.submit().and_then(|()| rig.model.wait(2)), "a number that no scene notifies"),
        (
            |rig| rig.model.register_program(&Source { text: "void main() {}", ..SOURCES[0] }).map(drop),
            "the model's copy of world is stale",
        ),
    ];
    for (fault, words) in faults {
        let mut rig = Rig::new().unwrap();
        let error = fault(&mut rig).and_then(|()| rig.model.check()).expect_err(words).to_string();
        assert!(error.contains(words), "{error} should say {words}");
    }
}

#[test]
fn memory_is_reused_but_only_once_its_frames_are_done() {
    let mut device = Device::new(Gxm::new(Model::default()).unwrap());
    let (large, mut list) = (Size::new(512, 512), CommandList::default());
    for frame in 0..24 {
        let texture =
            Texture::encode(TextureFormat::Rgba8, &[Image::new(large, Color::rgb(frame * 10, 0, 0))])
                .unwrap();
        let texture = device.create_texture(texture).unwrap();
        list.clear();
        list.target(Target::new(SIZE, Color::BLACK));
        list.quads(
            Material::textured(texture),
            SIZE.into(),
            [Quad::filled([0.0, 0.0, 40.0, 24.0], Color::NEUTRAL)],
        );
        device.submit(&list).unwrap();
        device.destroy_texture(texture).unwrap();
    }
    assert_eq!(device.picture([Screen::Main]).unwrap()[(5, 5)].r, 231);
    assert!(device.backend().heap_len() < 1 << 20, "24 MiB of textures passed through, and none is left");
}

#[test]
fn a_small_picture_is_stretched_over_the_screen() {
    for (target, shown) in [((480, 272), (480, 272)), ((480, 320), (640, 368)), ((721, 408), (960, 544))] {
        let model = Model { trace: Some(Vec::new()), ..Model::default() };
        let mut device = Device::new(Gxm::new(model).unwrap());
        let mut list = CommandList::default();
        list.target(Target::new(Size::new(target.0, target.1), RED));
        device.submit(&list).unwrap();
        let (_, line) = device.backend().api().last_frame.last().unwrap();
        assert!(line.fields.ends_with(&Size::new(shown.0, shown.1).to_string()), "{}", line.fields);
    }
}

#[test]
fn a_glyph_page_keeps_one_byte_for_each_texel() {
    let mut device = Device::new(Gxm::new(Model::default()).unwrap());
    let empty = device.backend().heap_len();
    let page = Image::new(Size::new(64, 64), Color::WHITE);
    device.create_texture(Texture::encode(TextureFormat::Indexed8Swizzled, &[page]).unwrap()).unwrap();
    assert_eq!(device.backend().heap_len() - empty, 64 * 64 + 1024);
}

#[test]
fn a_page_is_stored_once_for_all_its_palettes() {
    let mut device = Device::new(Gxm::new(Model::default()).unwrap());
    let empty = device.backend().heap_len();
    let page =
        Texture::encode(TextureFormat::Indexed8, &[Image::new(Size::new(64, 64), Color::WHITE)]).unwrap();
    let red = device.create_texture(page.recolored(|_, _| RED)).unwrap();
    let white = device.create_texture(page).unwrap();
    assert_eq!(device.backend().heap_len() - empty, 64 * 64 + 2 * 1024);
    device.destroy_texture(white).unwrap();
    assert_eq!(device.backend().heap_len() - empty, 64 * 64 + 1024);
    device.destroy_texture(red).unwrap();
    assert_eq!(device.backend().heap_len(), empty);
}
