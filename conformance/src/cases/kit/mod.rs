//! What cases draw with.
//!
//! A case must be well conditioned, so that correct backends agree on it: no surfaces nearly coincide, no
//! flat area sits on a mip boundary or an alpha threshold, and no sharp texture is drawn smaller than its
//! last level.

mod model;
mod pictures;

use std::ops::{Deref, DerefMut};

pub use glam::{Affine3, Vec2, Vec3, vec2, vec3};
pub use grapnel_hal::*;
use grapnel_scene::looks::LookRenderer;

pub use self::model::*;
pub use self::pictures::*;

pub const SIZE: Size = Limits::CORE.target;
pub const SCREEN: [f32; 4] = [0.0, 0.0, SIZE.width as f32, SIZE.height as f32];
pub const WHOLE: [f32; 4] = [0.0, 0.0, 1.0, 1.0];

pub const BACKDROP: Color = Color::rgb(24, 32, 56);
pub const SKY: Color = Color::rgb(168, 200, 232);
pub const WHITE: Color = Color::WHITE;
pub const RED: Color = Color::rgb(224, 56, 48);
pub const GREEN: Color = Color::rgb(56, 184, 80);
pub const BLUE: Color = Color::rgb(56, 104, 232);
pub const YELLOW: Color = Color::rgb(240, 208, 56);
/// For what must never be seen.
pub const MAGENTA: Color = Color::rgb(255, 0, 255);

/// Eight colours that differ widely, over and over.
pub fn hue(index: u32) -> Color {
    let (teal, orange, violet) =
        (Color::rgb(48, 200, 208), Color::rgb(240, 136, 40), Color::rgb(144, 88, 208));
    [RED, GREEN, BLUE, YELLOW, teal, orange, violet, Color::rgb(200, 200, 192)][index as usize % 8]
}

pub fn grey(level: u8) -> Color {
    Color::rgb(level, level, level)
}

pub fn mix(from: Color, to: Color, share: f32) -> Color {
    Color::from_vec4(from.to_vec4().lerp(to.to_vec4(), share))
}

/// The default material with another blend.
pub fn plain(blend: Blend) -> Material {
    Material::default().with_blend(blend)
}

pub fn nearest(material: Material) -> Material {
    Material { filter: Filter::Nearest, ..material }
}

/// A rectangle of pixels, from its top left and size.
pub fn area(x: u32, y: u32, width: u32, height: u32) -> [f32; 4] {
    [x, y, x + width, y + height].map(|pixels| pixels as f32)
}

/// Tile `index` of a grid over the screen, with a margin.
pub fn tile(index: u32, columns: u32, rows: u32) -> [f32; 4] {
    let (width, height) = (SIZE.width / columns, SIZE.height / rows);
    area(index % columns * width + 4, index / columns * height + 4, width - 8, height - 8)
}

/// A camera 6 m along +Z. It sees the plane Z = 0 from (−4, −3) to (4, 3), at 40 pixels a metre.
pub fn front() -> View {
    View {
        lens: Lens { perspective: true, half_extent: vec2(4.0, 3.0) / 6.0, shift: Vec2::ZERO },
        ..camera(Vec3::Z * 6.0, Vec3::ZERO)
    }
}

/// As [`front`], without perspective.
pub fn flat() -> View {
    View { lens: Lens { perspective: false, half_extent: vec2(4.0, 3.0), shift: Vec2::ZERO }, ..front() }
}

/// Looks down on the origin from the front right.
pub fn above() -> View {
    camera(vec3(3.5, 3.5, 6.0), Vec3::ZERO)
}

pub fn camera(eye: Vec3, target: Vec3) -> View {
    View::perspective(SIZE, View::look_at(eye, target), 0.9, DepthRange::new(1.0, 60.0))
}

pub fn at(x: f32, y: f32, z: f32) -> Affine3 {
    Affine3::from_translation(vec3(x, y, z))
}

pub fn scaled(factor: f32) -> Affine3 {
    Affine3::from_scale(Vec3::splat(factor))
}

/// Light that shows a skinned model's colours as they are.
pub fn even_light() -> Light {
    Light { ambient: Vec3::splat(0.5), ..Light::default() }
}

/// A warm sun from the upper left, and a cool fill from the right.
pub fn daylight() -> Light {
    let beam = |direction: Vec3, color| Beam { direction: direction.normalize(), color };
    let beams = [
        beam(vec3(-0.6, 0.7, 0.5), vec3(0.45, 0.38, 0.25)),
        beam(vec3(0.9, -0.3, 0.2), vec3(0.08, 0.16, 0.34)),
    ];
    Light { ambient: vec3(0.14, 0.15, 0.18), beams }
}

/// The three ways for triangles to reach a view.
#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    Geometry,
    Cells,
    Skinned,
}

impl Route {
    pub const ALL: [(&str, Self); 3] =
        [("geometry", Self::Geometry), ("cells", Self::Cells), ("skinned", Self::Skinned)];
}

/// A device, and a list that starts with a target of [`SIZE`]. The first error ends the case, so that the
/// cases themselves need handle none.
pub struct CaseBuilder<'a> {
    device: &'a mut Device,
    list: CommandList,
    error: Option<Error>,
    /// How [`Self::put`] draws.
    pub route: Route,
}

impl<'a> CaseBuilder<'a> {
    /// Runs `draw`, and submits what it leaves in the list.
    pub fn paint(device: &'a mut Device, draw: impl FnOnce(&mut Self)) -> Result<()> {
        let mut builder = Self { device, list: CommandList::default(), error: None, route: Route::Geometry };
        builder.restart(Target::new(SIZE, BACKDROP));
        draw(&mut builder);
        if !builder.list.commands.is_empty() {
            builder.submit();
        }
        builder.error.map_or(Ok(()), Err)
    }

    pub fn call<T>(&mut self, call: impl FnOnce(&mut Device) -> Result<T>) -> Option<T> {
        call(self.device).map_err(|error| _ = self.error.get_or_insert(error)).ok()
    }

    pub fn limits(&self) -> Limits {
        self.device.capabilities().limits
    }

    /// Begins the list again with another target.
    pub fn restart(&mut self, target: Target) {
        self.list.clear();
        self.list.target(target);
    }

    /// Submits the list, and leaves an empty one.
    pub fn submit(&mut self) {
        let list = std::mem::take(&mut self.list);
        self.call(|device| device.submit(&list));
    }

    /// Rewrites the list in a look.
    pub fn apply_look(&mut self, looks: &mut LookRenderer, seconds: f32) {
        let mut list = std::mem::take(&mut self.list);
        self.call(|device| looks.apply(&mut list, device, seconds));
        self.list = list;
    }

    /// Submits the list, and begins another frame.
    pub fn next_frame(&mut self) {
        self.submit();
        self.restart(Target::new(SIZE, BACKDROP));
    }

    pub fn texture(&mut self, image: Image) -> Material {
        self.levels(TextureFormat::Rgba8, &[image])
    }

    pub fn levels(&mut self, format: TextureFormat, levels: &[Image]) -> Material {
        let texture = self.call(|device| device.create_texture(encode(format, levels)));
        Material { texture, ..Material::default() }
    }

    /// Draws an untextured rectangle of pixels.
    pub fn fill(&mut self, pixels: [f32; 4], color: Color) {
        self.sprite(Material::default(), pixels, WHOLE, color);
    }

    /// Draws a whole texture as it is.
    pub fn show(&mut self, material: Material, pixels: [f32; 4]) {
        self.sprite(material, pixels, WHOLE, WHITE);
    }

    /// Like all colours in the kit, `tint` is at full scale.
    pub fn sprite(&mut self, material: Material, pixels: [f32; 4], uv: [f32; 4], tint: Color) {
        self.overlay(material, [Quad::new(pixels, uv, tint.halved())]);
    }

    /// Draws quads with no scissor.
    pub fn overlay(&mut self, material: Material, quads: impl IntoIterator<Item = Quad>) {
        let size = self.list.passes().last().map_or(SIZE, |pass| pass.target.size);
        self.list.quads(material, size.into(), quads);
    }

    /// Draws a model by [`Self::route`], untextured and opaque.
    pub fn solid(&mut self, model: Model) {
        self.put(Material::default(), model);
    }

    /// Draws a model by [`Self::route`].
    pub fn put(&mut self, material: Material, model: Model) {
        match self.route {
            Route::Geometry => {
                self.list.geometry(material, model.frame_vertices(), model.indices.iter().copied())
            }
            Route::Cells => self.place(material, model.mesh(VertexLayout::Static16), &[Affine3::IDENTITY]),
            Route::Skinned => {
                self.pose(material, model.mesh(VertexLayout::Skinned20), even_light(), &[Affine3::IDENTITY])
            }
        }
    }

    pub fn mesh(&mut self, mesh: Mesh) -> Option<MeshId> {
        self.call(|device| device.create_mesh(mesh))
    }

    /// Creates a static mesh, and draws all of it at each of `places`.
    pub fn place(&mut self, material: Material, mesh: Mesh, places: &[Affine3]) {
        let (whole, Some(mesh)) = (mesh.whole(), self.mesh(mesh)) else { return };
        places.iter().for_each(|&place| self.list.cells(material, mesh, place, [whole]));
    }

    /// Creates a skinned mesh, and draws it.
    pub fn pose(&mut self, material: Material, mesh: Mesh, light: Light, bones: &[Affine3]) {
        let Some(mesh) = self.mesh(mesh) else { return };
        self.list.skinned(material, mesh, light, bones);
    }
}

impl Deref for CaseBuilder<'_> {
    type Target = CommandList;

    fn deref(&self) -> &CommandList {
        &self.list
    }
}

impl DerefMut for CaseBuilder<'_> {
    fn deref_mut(&mut self) -> &mut CommandList {
        &mut self.list
    }
}

pub fn encode(format: TextureFormat, levels: &[Image]) -> Texture {
    Texture::encode(format, levels).expect("a case's texture is well formed")
}
