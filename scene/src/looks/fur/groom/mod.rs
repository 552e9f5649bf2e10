//! Fur that was groomed when it was cooked, with toon bands and an ink line.

mod textures;

use alloc::{format, string::String, vec, vec::Vec};

use glam::{Affine3, Vec2, Vec3};
use grapnel_hal::*;
use grapnel_sim::DT;
use grapnel_sim::math::{self, Norm, min, smoothstep};

use self::textures::{ROOT, SHELLS, Textures};
use super::comb::{CombMap, Stroke, VertexBuffers};
use super::motion::{self, Tuft};
use crate::looks::body;
use crate::looks::job::Allowance;
use crate::looks::writer::{Item, ListWriter, Resources, even_light};
use crate::model::MorphedDraws;
use crate::pack::Role;
use crate::{Camera, NamedMesh, Scene};

/// The tips of a bone's fur move as fur does that is this share of its mean length. Any more, and its shortest fur
/// would leave the skin.
const LOOSENESS: f32 = 0.45;
/// At this speed in metres a second and above, the wind moves the tips this far across the page of strands.
const RUFFLING_SPEED: f32 = 3.0;
const RUFFLE: f32 = 0.035;
/// What multiplies the colour and the length of fur that is soaked, which it becomes in so many steps.
const WET_COLOR: Vec3 = Vec3::new(0.7, 0.68, 0.72);
const WET_LENGTH: f32 = 0.45;
const WET_STEPS: f32 = 8.0;
/// Combed fur reaches the device once in this many ticks, which is smooth enough for how slowly it moves.
const COMB_TICKS: u32 = 2;
/// The bands lie this much further out than the ink line, which is over the tips.
const BAND_HEIGHT: f32 = 1.3;

/// Why a [`Groom`] was not loaded.
#[derive(Debug, thiserror::Error)]
pub enum GroomError {
    /// The pack has none of that name.
    #[error(transparent)]
    Unknown(#[from] UnknownName),
    /// The device has no room for its textures.
    #[error(transparent)]
    Device(#[from] Error),
}

/// A mesh of the pack whose colours and normals change.
struct Surface {
    id: MeshId,
    cooked: Mesh,
    buffers: VertexBuffers,
}

struct Coat {
    surface: Surface,
    /// The swell that takes it to the tips.
    swell: f32,
    /// The skin's unit normal under each vertex.
    normals: Vec<Vec3>,
    /// For each bone: the middle of its fur, the length by which that moves, and its spring.
    parts: Vec<(Vec3, f32, Tuft)>,
    map: CombMap,
    /// The tick from which the comb is next looked at.
    due: u32,
}

/// Where fur is wet, in the mesh's metres, and how wet.
#[derive(Clone, Copy, Default, PartialEq)]
struct Wetness {
    centre: Vec3,
    radius: f32,
    amount: f32,
}

/// One character whose fur has its own length and direction at every vertex. `docs/looks.md` is the guide.
///
/// All that it draws with is made when it is loaded. It belongs to the [`Scene`] that it was loaded from.
pub struct Groom {
    /// The colour of its line.
    pub ink: Color,
    /// The colour that its bands of shade lay over its fur.
    pub shade: Color,
    mesh: NamedMesh,
    skin: Surface,
    hull: (MeshId, f32),
    coat: Option<Coat>,
    textures: Textures,
    dyes: Option<[Color; 3]>,
    wetness: Wetness,
    /// Whether the device has the present dyes and wetness.
    is_current: bool,
    /// Its own clock, and how hard the wind of its movement blows, from 0 to 1.
    ticks: u32,
    ruffle: f32,
}

impl Groom {
    /// The most layers that it can have.
    pub const MOST_LAYERS: u32 = SHELLS;

    /// The share of the fur's height at which the ink line starts, so that only the tips break it.
    pub const INK_HEIGHT: f32 = 0.6;

    /// The names in a pack of a groom's hull and coat, and of the swell of each.
    pub fn part_names(name: &str) -> [String; 2] {
        ["hull", "coat"].map(|part| format!("{name}/{part}"))
    }

    /// The pack's groom of this name.
    pub fn load(scene: &mut Scene, device: &mut Device, name: &str) -> Result<Self, GroomError> {
        let part = |name: &str| {
            let mesh = scene.mesh(name).filter(|mesh| mesh.skinned)?;
            let cooked = scene.pack.mesh(&scene.pack.index().meshes[mesh.entry as usize])?;
            Some((mesh, cooked, scene.pack.number(name)?))
        };
        let [hull, coat] = Self::part_names(name).map(|name| part(&name));
        let (Some((mesh, cooked, _)), Some((hull, _, ink_swell))) = (part(name), hull) else {
            let names = scene.pack.index().meshes.iter().filter_map(|entry| match &entry.role {
                Role::Model(name) => name.strip_suffix("/hull"),
                _ => None,
            });
            return Err(UnknownName::new("groom", name, names).into());
        };
        Ok(Self {
            ink: Color::rgb(92, 52, 44),
            shade: Color::rgb(168, 72, 52),
            mesh,
            skin: Surface::new(mesh, cooked),
            hull: (hull.mesh, ink_swell),
            coat: coat.map(|(mesh, cooked, swell)| Coat::new(Surface::new(mesh, cooked), swell)),
            textures: Textures::of(scene, device)?,
            dyes: None,
            wetness: Wetness::default(),
            is_current: false,
            ticks: 0,
            ruffle: 0.0,
        })
    }

    /// The mesh to give to [`Frame::mesh`](crate::Frame::mesh). The first beam of its light casts the bands.
    pub fn skin(&self) -> NamedMesh {
        self.mesh
    }

    /// Lets a sixtieth of a second pass, with its bones here. The tips trail them, and speed ruffles the fur.
    pub fn tick(&mut self, bones: &[Affine3]) {
        let mut fastest = 0.0;
        for ((centre, length, tuft), bone) in self.coat.iter_mut().flat_map(|coat| &mut coat.parts).zip(bones)
        {
            let root = bone.transform_point3(*centre);
            if self.ticks == 0 {
                *tuft = Tuft::at_rest(root, *length);
            }
            fastest = math::max(fastest, tuft.follow(root, *length, DT).length_squared());
        }
        self.ruffle = math::approach(self.ruffle, min(math::sqrt(fastest) / RUFFLING_SPEED, 1.0), 2.0 * DT);
        self.ticks = self.ticks.wrapping_add(1);
    }

    /// Strokes it between two places on a `screen` of this size, with a comb `width` wide in the same units. The fur
    /// that faces the camera there lies flat along the stroke, and springs back over a few seconds.
    pub fn comb(
        &mut self,
        bones: &[Affine3],
        camera: &Camera,
        screen: Size,
        [from, to]: [Vec2; 2],
        width: f32,
    ) {
        let seconds = self.seconds();
        let Some(Coat { surface, normals, map, .. }) = &mut self.coat else { return };
        let half_extent = screen.to_vec2() * (camera.half_height() / screen.height as f32);
        let view = View {
            viewport: screen.into(),
            view_from_world: camera.view_from_world,
            lens: Lens { perspective: true, half_extent, shift: Vec2::ZERO },
            depth: DepthRange::new(0.1, 100.0),
            haze: None,
        };
        map.stroke(
            &Stroke { from, to, width },
            (&surface.cooked, normals),
            (&view, -camera.forward()),
            bones,
            seconds,
        );
    }

    /// Colours it anew. The red, green and blue that each vertex was cooked with become its shares of three dyes.
    pub fn dye(&mut self, dyes: [Color; 3]) {
        self.is_current &= self.dyes.replace(dyes) == Some(dyes);
    }

    /// Wets it within `radius` of a point of its cooked shape, by an `amount` from 0 to 1. Wet fur is dark and lies
    /// close. It stays so until the next call.
    pub fn soak(&mut self, centre: Vec3, radius: f32, amount: f32) {
        let amount = math::floor(amount.clamp(0.0, 1.0) * WET_STEPS + 0.5) / WET_STEPS;
        let wetness = if amount > 0.0 { Wetness { centre, radius, amount } } else { Wetness::default() };
        self.is_current &= core::mem::replace(&mut self.wetness, wetness) == wetness;
    }

    /// Gives each draw of [`Self::skin`] in an ended frame its line, its bands and so many layers of fur. That draws
    /// its triangles `layers + 3` times, or twice with no fur.
    pub fn apply(&mut self, list: &mut CommandList, device: &mut Device, layers: u32) -> Result<()> {
        self.upload(device)?;
        let (mut place, mut to_eye) = (0, Vec3::Z);
        while let Some(&command) = list.commands.get(place) {
            match command {
                Command::View(view) => to_eye = view.view_from_world.matrix3.row(2),
                Command::Draw(Draw { material, shape: Shape::Skinned { mesh, light, bones } })
                    if mesh == self.skin.id =>
                {
                    list.commands.remove(place);
                    let end = list.commands.len();
                    let (resources, morphed) = (&mut Resources::default(), &MorphedDraws::default());
                    let out = &mut ListWriter::new(list, device, resources, morphed, Allowance::new(false));
                    self.write(out, material, light, bones, to_eye, layers.min(SHELLS));
                    out.end_style();
                    let added = list.commands.len() - end;
                    list.commands[place..].rotate_right(added);
                    place += added - 1;
                }
                _ => {}
            }
            place += 1;
        }
        list.label(DrawLabel::NONE);
        Ok(())
    }

    fn seconds(&self) -> f32 {
        self.ticks as f32 * DT
    }

    /// Brings the device's meshes in line with the dyes, the wetness and the comb.
    fn upload(&mut self, device: &mut Device) -> Result<()> {
        let (dyes, wetness, seconds) = (self.dyes, self.wetness, self.seconds());
        let was_current = core::mem::replace(&mut self.is_current, true);
        if !was_current {
            self.skin.upload(device, dyes, wetness, |_, normal| normal)?;
        }
        let Some(Coat { surface, normals, map, due, .. }) = &mut self.coat else { return Ok(()) };
        if self.ticks >= *due && map.has_moved(seconds) || !was_current {
            *due = self.ticks.wrapping_add(COMB_TICKS);
            surface.upload(device, dyes, wetness, |index, hair| {
                map.bent(index, hair, Some(normals[index]), seconds)
            })?;
        }
        Ok(())
    }

    fn write(
        &self,
        out: &mut ListWriter,
        material: Material,
        light: Light,
        bones: Span<Affine3>,
        to_eye: Vec3,
        layers: u32,
    ) {
        let even = |color: Color| even_light(color.halved().to_vec3(), [light.beams[0].direction, to_eye]);
        let ramped = |texture| Material {
            texture: Some(texture),
            filter: Filter::Bilinear,
            wrap: [Wrap::Clamp; 2],
            ..material
        };
        let swollen = |swell: f32| Style { swell, ..Style::PLAIN };
        let (hull, ink_swell) = self.hull;
        let ink = |bones| {
            Item::skinned(
                swollen(ink_swell),
                Material { cull: Cull::Front, ..material },
                hull,
                even(self.ink),
                bones,
            )
        };
        let Some(coat) = self.coat.as_ref().filter(|_| layers > 0) else {
            let style = Style { ramp: true, ..Style::PLAIN };
            out.draw(&Item::skinned(
                style,
                ramped(self.textures.multiplying),
                self.skin.id,
                even(Color::WHITE),
                bones,
            ));
            return out.draw(&ink(bones));
        };
        let under_fur = Light { ambient: light.ambient * ROOT.lerp(Vec3::ONE, 0.45), ..light };
        out.draw(&Item::skinned(Style::PLAIN, material, self.skin.id, under_fur, bones));
        out.list.label_like(&Shape::Skinned { mesh: self.skin.id, light, bones }, Some("fur"));
        let lags = || coat.parts.iter().map(|part| part.2.lag());
        for layer in 0..layers {
            let shell = layer * SHELLS / layers;
            let height = (shell + 1) as f32 / SHELLS as f32;
            let (sin, cos) = math::sin_cos(self.ticks as u16 as f32 * 0.4 + 4.0 * height);
            let material = Material {
                texture: Some(self.textures.shells[shell as usize]),
                blend: Blend::CutOut,
                mip_bias: -0.5,
                uv_offset: Vec2::new(sin, cos) * (RUFFLE * self.ruffle * height * height),
                ..material
            };
            let bones = motion::lagged(out.list, bones, lags(), height);
            out.draw(&Item::skinned(swollen(coat.swell * height), material, coat.surface.id, light, bones));
        }
        // The line trails with the fur, or it would thicken on the leading side.
        let bones = motion::lagged(out.list, bones, lags(), Self::INK_HEIGHT);
        out.draw(&ink(bones));
        // A draw has one texture, and the layers need theirs for the strands, so the bands go over them.
        let style = Style { ramp: true, ..swollen(ink_swell * BAND_HEIGHT) };
        let covering = ramped(self.textures.covering).with_blend(Blend::Blended);
        out.draw(&Item::skinned(style, covering, hull, even(self.shade), bones));
    }
}

impl Surface {
    fn new(mesh: NamedMesh, cooked: Mesh) -> Self {
        Self { id: mesh.mesh, buffers: VertexBuffers::ready_for(&cooked), cooked }
    }

    /// `bend` gives a vertex's normal from its index and the cooked one.
    fn upload(
        &mut self,
        device: &mut Device,
        dyes: Option<[Color; 3]>,
        wetness: Wetness,
        bend: impl Fn(usize, [i8; 3]) -> [i8; 3],
    ) -> Result<()> {
        let (layout, scale) = (self.cooked.layout, self.cooked.position_scale);
        let mesh = self.buffers.changed(&self.cooked, |bytes| {
            for (index, vertex) in bytes.chunks_exact_mut(layout.stride()).enumerate() {
                let (color_at, normal_at) = (layout.batch_bones() + 4, layout.normal_offset());
                let mut color: [u8; 3] = bytemuck::pod_read_unaligned(&vertex[color_at..][..3]);
                let mut normal = bend(index, bytemuck::pod_read_unaligned(&vertex[normal_at..][..3]));
                if let Some(dyes) = dyes {
                    color = dyed(color, dyes);
                }
                if wetness.amount > 0.0 {
                    let steps: [i16; 3] =
                        bytemuck::pod_read_unaligned(&vertex[layout.position_offset()..][..6]);
                    let distance = (Vec3::from(steps.map(f32::from)) * scale - wetness.centre).norm();
                    let wet = wetness.amount * smoothstep(wetness.radius, 0.6 * wetness.radius, distance);
                    let darkened = Vec3::from(color.map(f32::from)) * Vec3::ONE.lerp(WET_COLOR, wet);
                    color = darkened.to_array().map(|channel| channel as u8);
                    let length = math::lerp(1.0, WET_LENGTH, wet) / 127.0;
                    normal = body::packed_normal(Vec3::from(normal.map(f32::from)) * length);
                }
                vertex[color_at..][..3].copy_from_slice(&color);
                vertex[normal_at..][..3].copy_from_slice(bytemuck::bytes_of(&normal));
            }
        });
        device.update_mesh(self.id, mesh)
    }
}

fn dyed(shares: [u8; 3], dyes: [Color; 3]) -> [u8; 3] {
    core::array::from_fn(|channel| {
        let parts =
            dyes.iter().zip(shares).map(|(dye, share)| u32::from(dye.to_array()[channel]) * u32::from(share));
        (parts.sum::<u32>() / 255).min(255) as u8
    })
}

impl Coat {
    fn new(surface: Surface, swell: f32) -> Self {
        let (vertices, indices) = surface.cooked.decode();
        let mut normals = vec![Vec3::ZERO; vertices.len()];
        for triangle in indices.as_chunks::<3>().0 {
            let area = body::doubled_area(triangle.map(|index| &vertices[usize::from(index)]));
            triangle.iter().for_each(|&index| normals[usize::from(index)] += area);
        }
        normals.iter_mut().for_each(|normal| *normal = normal.unit_or(Vec3::Y));

        let bones = vertices.iter().map(body::main_bone).max().unwrap_or(0);
        let part = |bone: u8| {
            let own = || vertices.iter().filter(|vertex| body::main_bone(vertex) == bone);
            let share = surface.cooked.position_scale / own().count().max(1) as f32;
            let length: f32 = own().map(|vertex| Vec3::from(vertex.normal.map(f32::from)).norm()).sum();
            (
                own().map(body::position).sum::<Vec3>() * share,
                LOOSENESS * swell * length * share,
                Tuft::default(),
            )
        };
        let parts = (0..=bones).map(part).collect();
        Self { swell, parts, due: 0, map: CombMap::ready_for(normals.len()), normals, surface }
    }
}
