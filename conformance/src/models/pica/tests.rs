//! Breaks each rule between the backend and the model, and expects the model to name it. Then come the views
//! and memory that only this GPU makes hard.

use grapnel_citro3d::words::{Header, Opcode, Reg};
use grapnel_citro3d::{Address, Buffers, Citro3d, MAX_WORDS, Machine};
use grapnel_hal::glam::{Affine3, Vec2, Vec3};
use grapnel_hal::*;

use super::registers::{Write, writes};
use super::{Clears, Model, disassemble, open};
use crate::{Case, Suite};

const SIZE: Size = Size::new(80, 60);

/// Changes a frame's words.
type Edit = dyn Fn(&mut Vec<u32>);

/// A model behind a faulty connection.
struct Faulty {
    model: Model,
    edit: Box<Edit>,
    /// Whether memory of this length gets written back.
    writes_back: fn(usize) -> bool,
    waits: bool,
}

impl Default for Faulty {
    fn default() -> Self {
        Self { model: Model::default(), edit: Box::new(|_| ()), writes_back: |_| true, waits: true }
    }
}

impl Machine for Faulty {
    const MODELLED: bool = true;

    fn allocate(&mut self, len: usize) -> Result<Bytes, usize> {
        self.model.allocate(len)
    }
    fn address(&self, bytes: &[u8]) -> Option<Address> {
        self.model.address(bytes)
    }
    fn write_back(&mut self, bytes: &[u8]) {
        if (self.writes_back)(bytes.len()) {
            self.model.write_back(bytes);
        }
    }
    fn copy_to_video(&mut self, bytes: &[u8]) -> Option<Address> {
        self.model.copy_to_video(bytes)
    }
    fn free_video(&mut self, address: Address) {
        self.model.free_video(address);
    }
    fn buffers(&self, screen: Screen) -> Buffers {
        self.model.buffers(screen)
    }
    fn run(&mut self, clears: Clears, words: &[u32]) {
        let mut words = words.to_vec();
        (self.edit)(&mut words);
        self.model.run(clears, &words);
    }
    fn wait(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.waits, true) { self.model.wait() } else { Ok(()) }
    }
    fn read_colors(&mut self, screen: Screen, copy: &mut [u8]) {
        self.model.read_colors(screen, copy);
    }
}

fn edited(edit: impl Fn(&mut Vec<u32>) + 'static) -> Faulty {
    Faulty { edit: Box::new(edit), ..Faulty::default() }
}

/// Changes or drops each write to `reg`.
fn rewritten(reg: Reg, change: impl Fn(u32) -> Option<u32> + 'static) -> Faulty {
    edited(move |words| {
        let commands =
            writes(words).unwrap().into_iter().filter_map(|Write { reg: own, mask, value, .. }| {
                let bytes = (0..4).map(|byte| (mask >> (byte * 8) & 1) << byte).sum();
                let header = Header { reg: own, bytes, count: 1, consecutive: false };
                Some([if own == reg { change(value)? } else { value }, header.word()])
            });
        *words = commands.flatten().collect();
    })
}

fn changed(first: Reg, place: u16, change: fn(u32) -> u32) -> Faulty {
    rewritten(Reg(first.0 + place), move |value| Some(change(value)))
}

fn without(reg: Reg) -> Faulty {
    rewritten(reg, |_| None)
}

/// Changes each instruction that has `opcode`.
fn miscompiled(opcode: Opcode, change: fn(u32) -> u32) -> Faulty {
    rewritten(Reg::VSH_CODETRANSFER_DATA, move |word| {
        Some(if word >> 26 == opcode as u32 { change(word) } else { word })
    })
}

fn square(layout: VertexLayout, half_side: f32) -> Mesh {
    let corners = [[-1, 1, 0], [-1, -1, 0], [1, -1, 0], [1, 1, 0]]
        .map(|position| Vertex { position, ..Vertex::default() });
    Mesh::encode(layout, &corners, &Quad::INDICES, half_side, Vec2::ONE).unwrap()
}

fn green(side: u32) -> Texture {
    let image = Image::new(Size::new(side, side), Color::rgb(0, 255, 0));
    Texture::encode(TextureFormat::Rgb565Tiled, &[image]).unwrap()
}

fn hazy(depth: DepthRange, curve: HazeCurve) -> View {
    View {
        haze: Some(Haze { color: Color::WHITE, curve }),
        ..View::perspective(SIZE, Affine3::IDENTITY, 1.0, depth)
    }
}

/// A textured wall in haze and a skinned square before it, then a quad on the second screen.
fn sample(device: &mut Device) -> CommandList {
    let texture = device.create_texture(green(16)).unwrap();
    let [wall, body] = [(VertexLayout::Static16, 16.0), (VertexLayout::Skinned20, 1.0)]
        .map(|(layout, half_side)| device.create_mesh(square(layout, half_side)).unwrap());
    let at = |depth: f32| Affine3::from_translation(Vec3::NEG_Z * depth);
    let mut list = CommandList::default();
    list.target(Target::new(SIZE, Color::BLACK));
    list.view(hazy(DepthRange::new(0.4, 3000.0), HazeCurve::Squared { density: 0.001 }));
    list.cells(Material::textured(texture), wall, at(10.0), [IndexRange { first: 0, count: 6 }]);
    list.skinned(Material::default(), body, Light::default(), &[at(8.0)]);
    list.target(Target { screen: Screen::Second, ..Target::new(SIZE, Color::BLACK) });
    list.quads(Material::default(), SIZE.into(), [Quad::filled([2.0, 2.0, 9.0, 9.0], Color::NEUTRAL)]);
    list
}

fn draw_twice(machine: Faulty) -> Result<Image> {
    let mut device = Device::new(Citro3d::new(machine)?);
    let list = sample(&mut device);
    device.submit(&list)?;
    device.submit(&list)?;
    device.picture([Screen::Main])
}

#[test]
fn each_broken_rule_is_named() {
    const MOVA: u32 = (Opcode::Mova as u32) << 26;
    let finalize = Header { reg: Reg::FINALIZE, bytes: 15, count: 1, consecutive: false }.word();
    let faults = [
        (
            Faulty { writes_back: |len| len != 64, ..Faulty::default() },
            "not written back from the data cache",
        ),
        (Faulty { writes_back: |_| false, ..Faulty::default() }, "copied bytes at"),
        (Faulty { waits: false, ..Faulty::default() }, "started before the last one was done"),
        (edited(|words| words.resize(MAX_WORDS + 2, 0)), "overrun citro3d's command buffer"),
        (edited(|words| words.push(0)), "not padded to 8 bytes"),
        (edited(move |words| words.extend([0x1234_5678, finalize])), "FINALIZE is citro3d's"),
        (edited(|words| words.extend([0, 0xf_0001])), "register 0x001"),
        (edited(|words| words.truncate(words.len() - 6)), "ends without flushing"),
        (without(Reg::FRAMEBUFFER_FLUSH), "a target is left without flushing"),
        (without(Reg::STENCIL_TEST), "STENCIL_TEST is used but this frame never set it"),
        (without(Reg::FOG_LUT_DATA), "has not loaded its whole table"),
        (without(Reg::VTX_FUNC), "vertex cache was not cleared"),
        (without(Reg::VSH_CODETRANSFER_END), "before the end of a program's transfer"),
        (without(Reg::VSH_CODETRANSFER_DATA), "instruction"),
        (without(Reg::VSH_OPDESCS_DATA), "operand descriptor"),
        (without(Reg::VSH_FLOATUNIFORM_DATA), "uniform c7 is used"),
        (changed(Reg::START_DRAW_FUNC0, 0, |_| 1), "in configuration mode"),
        (changed(Reg::NUMVERTICES, 0, |_| 0), "and at least one"),
        (changed(Reg::NUMVERTICES, 0, |count| count + 3), "memory that is not there"),
        (changed(Reg::INDEXBUFFER_CONFIG, 0, |offset| offset + 1), "not aligned to 2 bytes"),
        (changed(Reg::ATTRIBBUFFER0, 0, |offset| offset + 1), "vertices at"),
        (changed(Reg::ATTRIBBUFFER0, 2, |bits| bits + (4 << 16)), "a stride that its attributes do not fill"),
        (changed(Reg::ATTRIBBUFFERS_FORMAT, 1, |bits| bits | 12 << 28), "more than 12 attributes"),
        (changed(Reg::VSH_NUM_ATTR, 0, |last| last + 1), "counts of attributes disagree"),
        (changed(Reg::VSH_OUTMAP_TOTAL2, 0, |last| last + 1), "counts of outputs disagree"),
        (changed(Reg::SH_OUTATTR_CLOCK, 0, |_| 3), "has no clock"),
        (changed(Reg::VSH_CODETRANSFER_CONFIG, 0, |_| 500), "beyond the 512"),
        (changed(Reg::VSH_OPDESCS_CONFIG, 0, |_| 120), "beyond the 128"),
        (changed(Reg::VSH_FLOATUNIFORM_CONFIG, 0, |row| row + 92), "beyond the 96 that fit"),
        (miscompiled(Opcode::Dp4, |word| word & !(2 << 21)), "not written exactly once"),
        (miscompiled(Opcode::Rsq, |word| word | 0x1e << 12), "holds nothing yet"),
        (miscompiled(Opcode::Dp3, |word| word & !(0x7f << 12)), "two different inputs"),
        (changed(Reg::VSH_CODETRANSFER_DATA, 0, |word| word & 0x7f | 32 << 12 | MOVA), "two MOVA"),
        (changed(Reg::TEXUNIT_CONFIG, 0, |bits| bits & 0xffff), "texture cache was not cleared"),
        (changed(Reg::TEXUNIT_CONFIG, 0, |bits| bits & !1), "a texture unit that is off"),
        (changed(Reg::TEXUNIT0, 1, |sides| sides << 7), "from 8 to 1,024"),
        (changed(Reg::TEXUNIT0, 3, |_| 2 << 16), "a side under 8"),
        (changed(Reg::TEXUNIT0, 4, |address| address + 2), "not aligned to 128 bytes"),
        (changed(Reg::COLORBUFFER_LOC, 0, |address| address + (1 << 24)), "not those of a target"),
        (changed(Reg::BUFFER_ACCESS, 3, |_| 0), "may not be read and written"),
        (changed(Reg::VIEWPORT_SIZE, 1, |bits| bits >> 1), "their inverses disagree"),
        (changed(Reg::SCISSORTEST, 2, |corner| corner + 1), "leaves the buffers"),
    ];
    assert!(draw_twice(changed(Reg::FOG_COLOR, 0, |color| color)).unwrap()[(2, 2)].g > 200);
    let unnamed = faults.into_iter().filter_map(|(machine, words)| {
        let error = draw_twice(machine).err().map(|error| error.to_string()).unwrap_or_default();
        (!error.contains(words)).then(|| format!("{error:?} should say {words:?}"))
    });
    assert_eq!(unnamed.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn memory_that_the_cpu_has_dropped_is_gone_for_the_gpu() {
    let mut model = Model::default();
    let bytes = model.allocate(64).unwrap();
    model.write_back(&bytes);
    let address = model.address(&bytes).unwrap();
    assert!(model.memory.read("vertices", address, 64, 4).is_ok());
    drop(bytes);
    assert!(model.memory.read("vertices", address, 64, 4).unwrap_err().to_string().contains("was freed"));
}

#[test]
fn a_frame_that_overfills_the_command_buffer_never_reaches_it() {
    let mut device = Device::new(open().unwrap());
    let list = sample(&mut device);
    let mut long = list.clone();
    long.commands.splice(2..2, std::iter::repeat_n(list.commands[2], 20_000));
    let error = device.submit(&long).unwrap_err();
    assert!(matches!(error, Error::Exhausted { what: "command buffer", needed: 2_400_000.., .. }), "{error}");
    assert!(device.backend().machine().running.is_none());
    device.submit(&list).unwrap();
    assert!(device.picture([Screen::Main]).unwrap()[(2, 2)].g > 200);
}

#[test]
fn meshes_in_linear_memory_are_read_in_place() {
    let mut model = Model::default();
    let mesh = square(VertexLayout::Static16, 1.0);
    let mut pack = model.allocate(76).unwrap();
    pack.get_mut().unwrap().copy_from_slice(&[&mesh.vertices[..], &mesh.indices].concat());
    let mut device = Device::new(Citro3d::new(model).unwrap());
    device.create_mesh(Mesh { vertices: pack.slice(0..64), indices: pack.slice(64..76), ..mesh }).unwrap();
    assert_eq!(device.backend().machine().linear_memory_used(), 76);
}

#[test]
fn textures_fill_video_memory_and_then_stay_in_linear_memory() {
    let mut device = Device::new(open().unwrap());
    let used = |device: &Device<Pipelined<Citro3d<Model>>>| {
        [device.backend().machine().video_memory_used(), device.backend().machine().linear_memory_used()]
    };
    let ([video, linear], large) = (used(&device), green(1024));
    let textures = [(); 2].map(|()| device.create_texture(large.clone()).unwrap());
    assert_eq!(used(&device), [video + (2 << 20), linear + (2 << 20)]);

    let mut list = CommandList::default();
    list.target(Target::new(SIZE, Color::BLACK));
    for (texture, left) in textures.into_iter().zip([0.0, 40.0]) {
        list.quads(
            Material::textured(texture),
            SIZE.into(),
            [Quad::filled([left, 0.0, left + 40.0, 60.0], Color::NEUTRAL)],
        );
    }
    device.submit(&list).unwrap();
    textures.into_iter().for_each(|texture| device.destroy_texture(texture).unwrap());
    assert!(device.picture([Screen::Main]).unwrap().pixels().iter().all(|pixel| pixel.g == 255));
    assert_eq!(used(&device)[0], video);
}

#[test]
fn the_listing_shows_programs_and_no_state_is_sent_twice() {
    let mut device = Device::new(open().unwrap());
    let mut list = sample(&mut device);
    let once = device.submit(&list).unwrap();
    list.commands.insert(2, list.commands[2]);
    let twice = device.submit(&list).unwrap();
    assert_eq!((twice.draws, twice.state_changes), (once.draws + 1, once.state_changes));
    let text = disassemble(device.backend().words());
    for line in ["mova a0.xy, r0", "mad r6, r1.yyyy, c15[a0.y], r6", "c0.z = 3", "NUMVERTICES 2 triangles"] {
        assert!(text.contains(line), "no {line} in\n{text}");
    }
    // The game's kind of view needs no second texture.
    assert!(text.contains("FOG_LUT_DATA") && !text.contains("TEXUNIT1"));
}

#[test]
fn the_eyes_share_picked_triangles_only_where_mesh_and_picks_are_the_same() {
    let mut device = Device::new(open().unwrap());
    let mesh = square(VertexLayout::Static16, 1.0);
    let indices = Bytes::copy_of(&[&mesh.indices[6..], &mesh.indices[..6]].concat());
    let swapped = Mesh { indices, ..mesh.clone() };
    let [mesh, swapped] = [mesh, swapped].map(|mesh| device.create_mesh(mesh).unwrap());
    let mut list = CommandList::default();
    let [first, second] = [1, 2].map(|bits| Span::append(&mut list.picks, [Pick { first: 0, bits }]));
    // Returns the frame's bytes, and whether the eyes see the same.
    let mut draw = |right| {
        list.commands.clear();
        for (screen, (mesh, picks)) in [(Screen::Main, (mesh, first)), (Screen::RightEye, right)] {
            list.target(Target { screen, ..Target::new(SIZE, Color::BLACK) });
            list.view(View::perspective(SIZE, Affine3::IDENTITY, 1.0, DepthRange::new(0.4, 10.0)));
            list.commands.push(Command::Picks(picks));
            list.cells(Material::default(), mesh, Affine3::from_translation(Vec3::NEG_Z * 3.0), []);
        }
        let bytes =
            device.submit(&list).unwrap().command_bytes as usize - size_of_val(device.backend().words());
        (bytes, device.picture([Screen::Main]).unwrap() == device.picture([Screen::RightEye]).unwrap())
    };
    // A triangle's indices take eight bytes with their padding.
    assert_eq!(draw((mesh, first)), (8, true));
    assert_eq!(draw((mesh, second)), (16, false));
    assert_eq!(draw((swapped, first)), (16, false));
}

/// Holds a list against the reference.
fn assert_matches(name: &str, fill: impl Fn(&mut CommandList, MeshId) + 'static) {
    let case = Case::new(name, "", move |device| {
        let mut list = CommandList::default();
        list.target(Target::new(SIZE, Color::BLACK));
        fill(&mut list, device.create_mesh(square(VertexLayout::Static16, 1.0))?);
        device.submit(&list).map(drop)
    });
    let run = Suite { cases: vec![case], known: Vec::new() }.run(super::CONSOLE.driver, &mut |_, _, _| {});
    assert_eq!(run.with(crate::Status::Passed).count(), 1, "{run}");
}

/// A panel of one colour that covers `left..right` of the view, at a depth.
fn panel(list: &mut CommandList, [left, right]: [f32; 2], depth: f32, color: Color) {
    let corners = Quad::filled([left, -1.0, right, 1.0], color.halved()).0;
    let moved =
        corners.map(|corner| FrameVertex { position: corner.position.with_z(-1.0) * depth, ..corner });
    list.geometry(Material::default(), moved, Quad::INDICES);
}

#[test]
fn haze_holds_where_the_fog_table_cannot_follow_it() {
    let ranges = [(1e6, [0.0, 1.0]), (4000.0, [0.0, 1.0]), (60.0, [0.5, 0.51]), (60.0, [1.0, 1.0])];
    for (far, slice) in ranges {
        for curve in [HazeCurve::Linear { start: 8.0, end: 32.0 }, HazeCurve::Squared { density: 0.05 }] {
            assert_matches(&format!("{curve:?} to {far} m in {slice:?}"), move |list, _| {
                list.view(hazy(DepthRange { near: 0.4, far, slice }, curve));
                for step in (0..8u8).map(f32::from) {
                    panel(list, [step * 0.2 - 0.8, step * 0.2 - 0.6], 4.0 + step * 5.0, Color::BLACK);
                }
            });
        }
    }
}

#[test]
fn views_that_share_the_depth_buffer_compare_as_in_the_reference() {
    // The far panel is in front by Z over W, and behind in linear depth.
    assert_matches("two ranges", |list, _| {
        for (near, depth, color) in [(1.0, 5.0, Color::rgb(255, 0, 0)), (10.0, 20.0, Color::rgb(0, 255, 0))] {
            list.view(View::perspective(SIZE, Affine3::IDENTITY, 1.0, DepthRange::new(near, 100.0)));
            panel(list, [-1.0, 1.0], depth, color);
        }
    });
}

#[test]
fn small_things_far_from_the_origin_keep_their_place_in_24_bit_floats() {
    assert_matches("3 km out", |list, mesh| {
        let eye = Vec3::new(3000.37, 20.0, -2999.81);
        let camera = View::look_at(eye, eye + Vec3::new(0.3, 0.0, -1.0));
        list.view(View::perspective(SIZE, camera, 0.3, DepthRange::new(0.1, 100.0)));
        let place = Affine3::from_translation(eye + Vec3::new(0.12, 0.0, -0.4))
            * Affine3::from_scale(Vec3::splat(0.02));
        list.cells(Material::default(), mesh, place, [IndexRange { first: 0, count: 6 }]);
        let corners = Quad::filled([2.0, -1.0, 3.0, 1.0], Color::NEUTRAL).0;
        let moved =
            corners.map(|corner| FrameVertex { position: place.transform_point3(corner.position), ..corner });
        list.geometry(Material::default(), moved, Quad::INDICES);
    });
}
