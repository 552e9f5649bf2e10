//! Breaks each rule between the backend and the model, and expects the model to name it.

use grapnel_ge::words::Op;
use grapnel_ge::{Address, Ge, Machine};
use grapnel_hal::glam::{Affine3, Vec2, Vec3};
use grapnel_hal::*;

use super::{Model, disassemble};
use crate::{Case, Suite};

const SIZE: Size = Size::new(160, 120);
const SKY: Color = Color::rgb(0, 0, 255);

/// A model behind a faulty connection.
struct Faulty {
    model: Model,
    /// Changes each word of a display list.
    edit: fn(u32) -> u32,
    /// Whether bytes that are not a display list get written back.
    writes_back: bool,
    frees_early: bool,
}

impl Default for Faulty {
    fn default() -> Self {
        Self { model: Model::default(), edit: |word| word, writes_back: true, frees_early: false }
    }
}

impl Machine for Faulty {
    const MODELLED: bool = true;

    fn map(&mut self, start: *const u8, len: usize) -> Result<Address> {
        self.model.map(start, len)
    }
    fn unmap(&mut self, address: Address) {
        self.model.unmap(address);
    }
    fn write_back(&mut self, address: Address, bytes: &[u8]) {
        if bytes.ends_with(&Op::END.word(0).to_le_bytes()) {
            let words: Vec<_> = bytemuck::cast_slice(bytes).iter().copied().map(self.edit).collect();
            self.model.write_back(address, bytemuck::cast_slice(&words));
        } else if self.writes_back {
            self.model.write_back(address, bytes);
        }
    }
    fn write_video(&mut self, address: Address, bytes: &[u8]) {
        self.model.write_video(address, bytes);
    }
    fn read_video(&mut self, address: Address, bytes: &mut [u8]) {
        self.model.read_video(address, bytes);
    }
    fn run(&mut self, list: Address) {
        self.model.run(list);
        if self.frees_early {
            self.model.unmap(list);
        }
    }
    fn wait(&mut self) -> Result<()> {
        self.model.wait()
    }
    fn show(&mut self, frame: Address) {
        self.model.show(frame);
    }
}

/// A paletted floor two kilometres wide, seen from eye height, under a plain quad.
fn floor(device: &mut Device) -> CommandList {
    let grass = Image::new(Size::new(16, 16), Color::rgb(0, 255, 0)).into_mips();
    let texture =
        device.create_texture(Texture::encode(TextureFormat::Indexed8Swizzled, &grass).unwrap()).unwrap();
    let corners = [[-1, 0, 1], [1, 0, 1], [1, 0, -1], [-1, 0, -1]]
        .map(|corner| Vertex { position: corner.map(|unit| unit * 1000), ..Vertex::default() });
    let mesh = Mesh::encode(VertexLayout::Static12, &corners, &Quad::INDICES, 1.0, Vec2::ONE).unwrap();
    let (whole, mesh) = (mesh.whole(), device.create_mesh(mesh).unwrap());
    let camera = View::look_at(Vec3::new(3.0, 1.7, 0.0), Vec3::new(9.0, 1.7, -9.0));
    let mut list = CommandList::default();
    list.target(Target::new(SIZE, SKY));
    list.view(View::perspective(SIZE, camera, 1.0, DepthRange::new(0.4, 3000.0)));
    list.cells(Material::textured(texture), mesh, Affine3::IDENTITY, [whole]);
    list.quads(Material::default(), SIZE.into(), [Quad::filled([2.0, 2.0, 9.0, 9.0], Color::NEUTRAL)]);
    list
}

fn draw_twice(backend: Pipelined<Ge<impl Machine + 'static>>) -> Result<Image> {
    let mut device = Device::new(backend);
    let list = floor(&mut device);
    device.submit(&list)?;
    device.submit(&list)?;
    device.picture([Screen::Main])
}

/// Replaces the words of `op` with `replacement`.
fn swap(word: u32, op: Op, replacement: u32) -> u32 {
    if word >> 24 == u32::from(op.0) { replacement } else { word }
}

fn without(word: u32, op: Op) -> u32 {
    swap(word, op, Op::ADDRESS_OFFSET.word(0))
}

#[test]
fn the_ground_stays_only_while_the_backend_clips() {
    let ground = |picture: Image| picture.rows().skip(65).flatten().filter(|pixel| pixel.g > 200).count();
    assert_eq!(ground(draw_twice(super::open().unwrap()).unwrap()), 55 * 160);
    let unclipped = super::open().unwrap();
    unclipped.stop_clipping();
    assert!(ground(draw_twice(unclipped).unwrap()) < 55 * 160 / 2);
}

/// Flat-coloured triangles from a hand's width to a street's length, all around the origin, in steps of 1/64 m.
fn soup(layout: VertexLayout) -> Mesh {
    let mut state = 7u32;
    let mut next = |reach: i32| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        ((state >> 8) as i32 % (2 * reach + 1) - reach) as i16
    };
    let mut vertices = Vec::new();
    for n in 0..400 {
        let reach = [8, 60, 200, 900, 6000][n % 5];
        let (middle, [r, g, b]) = ([0; 3].map(|_| next(reach * 2)), [0; 3].map(|_| (64 + next(60)) as u8));
        for _ in 0..3 {
            let position = middle.map(|at| at + next(reach));
            vertices.push(Vertex { position, color: Color::rgb(r, g, b), ..Vertex::default() });
        }
    }
    Mesh::encode(layout, &vertices, &(0..1200).collect::<Vec<_>>(), 1.0 / 64.0, Vec2::ONE).unwrap()
}

#[test]
fn no_triangle_around_the_camera_is_lost_whatever_its_size_or_side() {
    let case = |n: u32| {
        Case::new(format!("soup-{n}"), "", move |device| {
            let layout = if n % 4 == 3 { VertexLayout::Batched24 } else { VertexLayout::Static16 };
            let mesh = device.create_mesh(soup(layout))?;
            let toward = Affine3::from_rotation_y(n as f32 * 2.4).transform_vector3(Vec3::new(
                1.0,
                n as f32 * 0.1 - 1.2,
                0.0,
            ));
            let material = Material {
                cull: [Cull::None, Cull::Back, Cull::Front][n as usize % 3],
                ..Material::default()
            };
            let mut list = CommandList::default();
            list.target(Target::new(grapnel_ge::SCREEN, SKY));
            let depth = DepthRange::new(0.4, if n.is_multiple_of(5) { 3.0 } else { 400.0 });
            list.view(View::perspective(grapnel_ge::SCREEN, View::look_at(Vec3::ZERO, toward), 0.6, depth));
            let picked = n % 2 == 1;
            if picked {
                list.picks((0..13).map(|run| Pick { first: run * 30 + 3, bits: 0x3b7d_eef7 }));
            }
            match layout.is_skinned() {
                true => list.skinned(
                    material,
                    mesh,
                    Light { ambient: Vec3::ONE, ..Light::default() },
                    &[Affine3::IDENTITY],
                ),
                false => list.cells(
                    material,
                    mesh,
                    Affine3::IDENTITY,
                    (!picked).then_some(IndexRange { first: 21, count: 1170 }),
                ),
            }
            device.submit(&list).map(drop)
        })
    };
    let run = Suite { cases: (0..24).map(case).collect(), known: Vec::new() }
        .run(super::CONSOLE.driver, &mut |_, _, _| {});
    assert_eq!(run.with(crate::Status::Passed).count(), 24, "{run}");
}

#[test]
fn only_what_would_be_lost_is_cut_and_neighbours_share_a_draw() {
    let draws = |half_side: f32, cull| {
        let mut device = Device::new(super::open().unwrap());
        let corners = Quad::filled([-1.0, -1.0, 1.0, 1.0], Color::NEUTRAL).0.map(|corner| {
            let Vec3 { x, y, .. } = corner.position * half_side;
            FrameVertex { position: Vec3::new(x - y, -0.1, x + y), ..corner }
        });
        let mut list = CommandList::default();
        list.target(Target::new(SIZE, SKY));
        list.view(View::perspective(SIZE, Affine3::IDENTITY, 1.0, DepthRange::new(0.4, 3000.0)));
        list.geometry(Material { cull, ..Material::default() }, corners, Quad::INDICES);
        device.submit(&list).unwrap();
        let text = disassemble(device.backend().words());
        text.lines()
            .filter_map(|line| line.split_once("PRIMITIVE triangles, ")?.1.split(' ').next()?.parse().ok())
            .collect::<Vec<u32>>()
    };
    assert_eq!(draws(1.0, Cull::Back), [6], "the GE clips a small floor at the near plane");
    assert_eq!(draws(1000.0, Cull::Front), [6], "a floor that is culled needs no cutting");
    assert!(matches!(draws(1000.0, Cull::Back)[..], [count] if count > 6));
}

#[test]
fn each_broken_rule_is_named() {
    let edited = |edit| Faulty { edit, ..Faulty::default() };
    let faults = [
        (Faulty { writes_back: false, ..Faulty::default() }, "not written back from the data cache"),
        (Faulty { frees_early: true, ..Faulty::default() }, "memory that is not there, or was freed"),
        (edited(|word| without(word, Op::TEXTURE_FLUSH)), "texture cache was not flushed"),
        (edited(|word| without(word, Op::LOAD_PALETTE)), "has not loaded a whole palette"),
        (edited(|word| without(word, Op::FINISH)), "ends without FINISH"),
        (edited(|word| without(word, Op::FOG)), "FOG is used but this list never set it"),
        (edited(|word| without(word, Op::VIEW_DATA)), "VIEW_DATA is used but this list never set it"),
        (edited(|word| swap(word, Op::TEXTURE_ADDRESS, word + 4)), "not aligned to 16 bytes"),
        (edited(|word| swap(word, Op::VERTEX_ADDRESS, word + 1)), "not aligned to 4 bytes"),
        (edited(|word| swap(word, Op::TEXTURE_SIZE, word + 6)), "a texture's side is over 512"),
        (edited(|word| swap(word, Op::TEXTURE_STRIDE, word + 2)), "padded to 16 bytes"),
        (edited(|word| swap(word, Op::WORLD_NUMBER, word + 1)), "beyond the end of its matrix"),
        (edited(|word| swap(word, Op::FRAME_ADDRESS, Op::FRAME_ADDRESS.word(0x4_4000))), "being displayed"),
        (edited(|word| swap(word, Op::DEPTH_ADDRESS, Op::DEPTH_ADDRESS.word(0x4_6000))), "buffers overlap"),
        (edited(|word| swap(word, Op::DITHERING, 0xff00_0000)), "opcode 0xff"),
    ];
    for (machine, words) in faults {
        let error = draw_twice(Ge::new(machine).unwrap()).unwrap_err().to_string();
        assert!(error.contains(words), "{error} should say {words}");
    }
}

#[test]
fn what_is_destroyed_during_a_frame_stays_until_the_frame_is_drawn() {
    let mut device = Device::new(super::open().unwrap());
    let empty = device.backend().video_memory_used();
    let mut list = floor(&mut device);
    device.submit(&list).unwrap();
    device.destroy_mesh(*list.commands[2].mesh_mut().unwrap()).unwrap();
    device.destroy_texture(list.commands[2].material_mut().unwrap().texture.unwrap()).unwrap();
    assert!(device.backend().video_memory_used() > empty);
    assert!(device.picture([Screen::Main]).unwrap()[(80, 110)].g > 200);
    assert_eq!(device.backend().video_memory_used(), empty);
}

#[test]
fn a_page_seen_through_many_palettes_is_in_video_memory_once() {
    let mut device = Device::new(super::open().unwrap());
    let empty = device.backend().video_memory_used();
    let page =
        Texture::encode(TextureFormat::Indexed8Swizzled, &[Image::new(Size::new(64, 64), SKY)]).unwrap();
    let [first, second] =
        [Color::WHITE, SKY].map(|color| device.create_texture(page.recolored(|_, _| color)).unwrap());
    device.destroy_texture(first).unwrap();
    assert_eq!(device.backend().video_memory_used(), empty + 64 * 64);

    let mut list = CommandList::default();
    list.target(Target::new(SIZE, Color::BLACK));
    list.quads(Material::textured(second), SIZE.into(), [Quad::filled([0.0, 0.0, 9.0, 9.0], Color::NEUTRAL)]);
    device.submit(&list).unwrap();
    assert_eq!(device.picture([Screen::Main]).unwrap()[(4, 4)], SKY);
    device.destroy_texture(second).unwrap();
    assert_eq!(device.backend().video_memory_used(), empty);
}

#[test]
fn a_mesh_that_arrives_during_a_frame_is_clipped_like_any_other() {
    let mut device = Device::new(super::open().unwrap());
    let first = floor(&mut device);
    device.submit(&first).unwrap();
    let streamed = floor(&mut device);
    device.submit(&streamed).unwrap();
    assert_eq!(device.picture([Screen::Main]).unwrap(), draw_twice(super::open().unwrap()).unwrap());
}

#[test]
fn no_register_is_set_to_the_value_that_it_holds() {
    let mut device = Device::new(super::open().unwrap());
    let mut list = floor(&mut device);
    list.commands.insert(2, list.commands[2]);
    device.submit(&list).unwrap();
    let text = disassemble(device.backend().words());
    let acts = ["_DATA", "_NUMBER", "VERTEX_ADDRESS", "INDEX_ADDRESS", "PRIMITIVE", "FLUSH", "LOAD_"];
    let mut held = std::collections::HashMap::new();
    for (word, line) in device.backend().words().iter().zip(text.lines()) {
        let repeated = held.insert(word >> 24, word) == Some(word);
        assert!(!repeated || acts.iter().any(|name| line.contains(name)), "redundant: {line}");
    }
    assert_eq!(text.matches("LOAD_PALETTE").count(), 1);
}
