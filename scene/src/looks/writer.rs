//! What every look writes its draws and makes its resources with.

use alloc::vec::Vec;

use glam::{Affine3, Vec2, Vec3};
use grapnel_hal::*;

use super::job::Allowance;
use super::morphs::{Anchors, Morphed};
use crate::Load;
use crate::model::{MorphedDraws, Offset};

/// A draw, with what the commands before it say about it.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub style: Style,
    pub picks: Option<Span<Pick>>,
    pub draw: Draw,
}

impl Item {
    /// A function to give each command of a target in turn. It returns an item for each draw.
    pub fn walker() -> impl FnMut(&Command) -> Option<Self> {
        let (mut style, mut picks) = (Style::PLAIN, None);
        move |command| {
            match *command {
                Command::View(_) => (style, picks) = (Style::PLAIN, None),
                Command::Style(next) => style = next,
                Command::Picks(next) => picks = Some(next),
                Command::Draw(draw) => return Some(Self { style, picks: picks.take(), draw }),
                _ => {}
            }
            None
        }
    }

    /// All of a skinned mesh.
    pub fn skinned(
        style: Style,
        material: Material,
        mesh: MeshId,
        light: Light,
        bones: Span<Affine3>,
    ) -> Self {
        Self { style, picks: None, draw: Draw { material, shape: Shape::Skinned { mesh, light, bones } } }
    }
}

/// What drawing all of a mesh costs.
pub(super) fn load_of(mesh: &Mesh) -> Load {
    Load { triangles: mesh.whole().count / 3, draws: mesh.batches.len().max(1) as u32 }
}

/// What a target's views cost. Whatever in them is not valid counts as nothing, and is left for the device
/// to name.
pub(super) fn load(commands: &[Command], list: &CommandList, device: &Device) -> Load {
    let (mut total, mut next) = (Load::default(), Item::walker());
    let once = |indices: u32| Load { triangles: indices / 3, draws: 1 };
    for command in commands {
        let Some(Item { picks, draw, .. }) = next(command) else { continue };
        let mut own = match draw.shape {
            Shape::Cells { .. } if picks.is_some() => once(0),
            Shape::Cells { ranges, .. } => {
                let ranges = list.ranges.get(ranges.range()).unwrap_or_default();
                ranges.iter().fold(Load::default(), |sum, range| sum + once(range.count))
            }
            Shape::Skinned { mesh, .. } => device.mesh(mesh).map(load_of).unwrap_or_default(),
            Shape::Geometry(geometry) => once(geometry.indices.count),
        };
        if let Some(picks) = picks {
            own.triangles = Pick::count(list.picks.get(picks.range()).unwrap_or_default());
        }
        total += own;
    }
    total
}

impl Load {
    /// What the views of a list give `device`, without its quads.
    pub fn of(list: &CommandList, device: &Device) -> Self {
        load(&list.commands, list, device)
    }
}

/// The resources that a look has made.
#[derive(Default)]
pub(super) struct Resources {
    meshes: Vec<MeshId>,
    textures: Vec<TextureId>,
    anchors: Anchors,
}

impl Resources {
    pub fn destroy(self, device: &mut Device) -> Result<()> {
        // A failed update has destroyed its mesh already.
        self.meshes.into_iter().for_each(|mesh| _ = device.destroy_mesh(mesh));
        self.textures.into_iter().try_for_each(|texture| device.destroy_texture(texture))
    }
}

pub(super) struct ListWriter<'a> {
    pub list: &'a mut CommandList,
    pub device: &'a mut Device,
    pub features: Features,
    pub morphed_draws: &'a MorphedDraws,
    /// The piece that skinned draws are morphed as.
    pub morphed: Option<Morphed<'a>>,
    /// What the frame may still spend on making resources.
    pub allowance: Allowance,
    resources: &'a mut Resources,
    /// The style that is in force at the end of the list.
    style: Style,
}

impl<'a> ListWriter<'a> {
    pub fn new(
        list: &'a mut CommandList,
        device: &'a mut Device,
        resources: &'a mut Resources,
        morphed_draws: &'a MorphedDraws,
        allowance: Allowance,
    ) -> Self {
        let features = device.capabilities().features;
        Self {
            features,
            list,
            device,
            morphed_draws,
            morphed: None,
            allowance,
            resources,
            style: Style::PLAIN,
        }
    }

    pub fn mesh(&mut self, mesh: Mesh) -> Result<MeshId> {
        self.device.create_mesh(mesh).inspect(|&id| self.resources.meshes.push(id))
    }

    pub fn texture(&mut self, texture: Texture) -> Result<TextureId> {
        self.device.create_texture(texture).inspect(|&id| self.resources.textures.push(id))
    }

    /// A texture of one level, from an image whose size a texture may have.
    pub fn picture(&mut self, image: Image) -> Result<TextureId> {
        self.texture(Texture::encode(TextureFormat::Rgba8, &[image]).expect("a valid size"))
    }

    pub fn view(&mut self, view: View) {
        self.list.view(view);
        self.style = Style::PLAIN;
    }

    /// Leaves the plain style in force, for draws that follow without this writer.
    pub fn end_style(&mut self) {
        if core::mem::take(&mut self.style) != Style::PLAIN {
            self.list.style(Style::PLAIN);
        }
    }

    /// Writes a draw. If the device cannot swell or ramp it, that is done here.
    pub fn draw(&mut self, item: &Item) {
        let is_morphed = self.morphed.is_some() && matches!(item.draw.shape, Shape::Skinned { .. });
        if is_morphed || (item.style.features() - self.features).intersects(Features::SWELL | Features::RAMP)
        {
            return self.draw_posed(item);
        }
        if core::mem::replace(&mut self.style, item.style) != item.style {
            self.list.style(item.style);
        }
        self.list.commands.extend(item.picks.map(Command::Picks));
        self.list.commands.push(Command::Draw(item.draw));
    }

    /// Writes a skinned draw as geometry, which any backend takes.
    pub fn draw_posed(&mut self, item: &Item) {
        self.list.label_like(&item.draw.shape, None);
        let Item { style, draw: Draw { mut material, shape }, .. } = *item;
        let plain = Style { swell: 0.0, ramp: false, ..style };
        let Shape::Skinned { mesh, light, bones } = shape else {
            return self.draw(&Item { style: plain, ..*item });
        };
        let offsets =
            self.morphed.and_then(|morphed| self.resources.anchors.offsets(morphed, mesh, self.device));
        let CommandList { vertices, indices, bones: all_bones, .. } = self.list;
        let (Some(mesh), Some(bones)) = (self.device.mesh(mesh), all_bones.get(bones.range())) else {
            return;
        };
        let corners = mesh.decoded_vertices().enumerate().map(move |(index, vertex)| {
            let bone = mixed(&vertex, bones);
            let mut normal = Vec3::from(vertex.normal.map(f32::from));
            let mut position = style.swollen(&vertex) * mesh.position_scale;
            if let Some(offsets) = &offsets {
                let offset: Offset = offsets(index);
                normal += offset.normal;
                position += offset.position;
            }
            let normal = bone.transform_vector3(normal).normalize_or_zero();
            let own_uv = Vec2::from(vertex.uv.map(f32::from)) * mesh.uv_scale;
            let lit = light.shade(vertex.color.to_vec3(), normal);
            FrameVertex {
                uv: if style.ramp { Style::ramp_uv(&light, normal) } else { own_uv },
                color: Color::from_vec4(lit.extend(0.0)).with_alpha(vertex.color.a),
                position: bone.transform_point3(position),
            }
        });
        let (vertices, indices) =
            (Span::append(vertices, corners), Span::append(indices, mesh.decoded_indices()));
        if style.ramp {
            material.uv_offset = Vec2::ZERO;
        }
        let shape = Shape::Geometry(Geometry { vertices, indices });
        self.draw(&Item { style: plain, picks: None, draw: Draw { material, shape } });
    }
}

/// The mix of a vertex's bones.
pub(super) fn mixed(vertex: &Vertex, bones: &[Affine3]) -> Affine3 {
    vertex.influences().fold(Affine3::ZERO, |sum, (bone, weight)| {
        let bone = bones.get(usize::from(bone)).unwrap_or(&Affine3::IDENTITY);
        let share = f32::from(weight) / f32::from(Vertex::FULL_WEIGHT);
        Affine3::from_mat3_translation(
            sum.matrix3 + bone.matrix3 * share,
            sum.translation + bone.translation * share,
        )
    })
}

/// Light of one colour, whose beams are dark and point these two ways.
pub(super) fn even_light(color: Vec3, directions: [Vec3; 2]) -> Light {
    let beams = directions.map(|direction| Beam { direction, color: Vec3::ZERO });
    Light { ambient: color.clamp(Vec3::ZERO, Vec3::ONE), beams }
}

/// An indexed texture in a format that the device reads in place, if it has one. A level holds at most 256 colours.
pub(super) fn indexed(levels: &[Image], capabilities: &Capabilities) -> Result<Texture, Rule> {
    Texture::encode(indexed_format(capabilities), levels)
}

/// The indexed format that the device reads in place, if it has one.
pub(super) fn indexed_format(capabilities: &Capabilities) -> TextureFormat {
    capabilities.formats.iter().copied().find(|format| format.is_indexed()).unwrap_or(TextureFormat::Indexed8)
}
