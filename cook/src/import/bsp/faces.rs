//! Turns the faces of a map's models into lit triangles, and into what is solid.

use glam::{DVec3, Vec2, Vec3};

use super::light::{self, project};
use super::pose::Pose;
use super::render::RenderMode;
use super::surfaces::Finish;
use super::{LIGHT_GAMMA, Reader, dice, to_world};
use crate::import::{Result, item, shape, too_many_triangles};
use crate::ir::{Surface, Vertex, World};

/// Textures that only an editor shows.
const TOOLS: &[&str] = &[
    "aaatrigger",
    "bevel",
    "bevelhint",
    "clip",
    "hint",
    "hintskip",
    "nodraw",
    "null",
    "origin",
    "skip",
    "solidhint",
    "trigger",
    "*lavaskip",
    "*slimeskip",
    "*waterskip",
];
/// The flag of a mapping whose faces have no lightmap.
const UNLIT: u32 = 1;

/// A model as an entity places it.
#[derive(Clone, Copy)]
pub struct Placing {
    pub pose: Pose,
    pub is_solid: bool,
    pub mode: RenderMode,
    /// Whether only the top of its liquid is drawn, as GoldSrc does for a `func_water`.
    pub is_pool: bool,
}

/// A convex outline in the map as triangles in the world.
pub fn fan(outline: &[DVec3]) -> impl Iterator<Item = [Vec3; 3]> {
    (2..outline.len()).map(|i| [0, i - 1, i].map(|corner| to_world(outline[corner])))
}

/// A light that tells walls, floors and ceilings apart in a map that has none.
fn by_slope(outline: &[DVec3]) -> f32 {
    (100.0 + shape::area_vector(outline).normalize_or_zero().dot(DVec3::new(20.0, 10.0, 36.0))) as f32
}

impl Reader<'_, '_> {
    pub(super) fn model(&mut self, index: usize, placing: Placing) -> Result<()> {
        for face in self.level.faces_of(index)? {
            self.face(face, placing, &self.level.models[index].bounds)?;
        }
        Ok(())
    }

    fn face(&mut self, index: usize, placing: Placing, bounds: &[DVec3; 2]) -> Result<()> {
        let Placing { pose, mut mode, .. } = placing;
        let face = &self.level.faces[index];
        let outline = self.level.outline(face)?;
        self.allowance = self.allowance.checked_sub(outline.len().max(1)).ok_or_else(too_many_triangles)?;
        let placed: Vec<DVec3> = outline.iter().map(|&corner| pose.place(corner)).collect();
        let mapping = item(&self.level.mappings, face.mapping, "texture mapping")?;
        let texture = self.surfaces.textures.resolve(mapping.texture);
        let slot = &self.surfaces.textures.slots[texture];
        let name = slot.name.as_str();
        let period = slot.period();
        let is_sky = name.starts_with("sky");
        let is_liquid = slot.is_liquid();
        if placing.is_solid && !is_liquid && !name.ends_with("trigger") {
            self.world.collision.extend(fan(&placed));
        }
        if is_liquid && mode == RenderMode::NORMAL {
            mode.opacity = self.liquids.opacity(name);
        }
        let is_submerged =
            placing.is_pool && is_liquid && outline.iter().any(|corner| corner.z <= bounds[0].z + 1.0);
        if TOOLS.contains(&name) || mode.opacity == 0 || is_submerged {
            return Ok(());
        }
        let finish = match is_sky {
            true => Finish::plain(self.sky(texture)),
            false => self.surfaces.finish(texture, mode, &mut self.world, self.files, self.notes)?,
        };

        let takes_light = mode.uses_lightmap && !is_sky && (!is_liquid || self.lighting.has_lightmap(index));
        let is_shaded = takes_light && self.is_lit && mapping.flags & UNLIT == 0;
        let lightmap = is_shaded.then(|| self.lighting.lightmap(index, &outline)).flatten();
        if is_shaded && lightmap.is_none() {
            self.notes.insert("some faces have no usable lightmap, and are drawn unlit".into());
        }
        let even = if takes_light && !self.is_lit { by_slope(&placed) } else { light::FULL };
        let vertex = |point: DVec3| {
            let own = pose.unplace(point);
            let light = lightmap.as_ref().map_or(Vec3::splat(even), |lightmap| lightmap.sample(own));
            let raised =
                |light: f32| (libm::powf(light / light::FULL, LIGHT_GAMMA) * light::FULL + 0.5) as u8;
            let [r, g, b] = light.to_array().map(raised);
            // Two faces find a shared point by different sums; this makes it the same point.
            let position = to_world((point * 256.0 + 0.4321).floor() / 256.0);
            let uv = if is_sky { Vec2::ZERO } else { (project(&mapping.axes, own) / period).as_vec2() };
            Vertex { position, normal: Vec3::Y, uv, color: [r, g, b, 255] }
        };
        let luxel = lightmap.as_ref().map(light::Lightmap::luxel_size);
        let within = dice::face(placed, is_sky, luxel, vertex, |triangle| {
            self.triangles.push((finish.surface, triangle));
            self.triangles.extend(finish.glow(triangle, &self.world));
            self.allowance.checked_sub(1).map(|left| self.allowance = left).is_some()
        });
        within.then_some(()).ok_or_else(too_many_triangles)
    }

    fn sky(&mut self, slot: usize) -> usize {
        let World { sky_surface, surfaces, .. } = &mut self.world;
        self.sky.get_or_insert(slot);
        *sky_surface.get_or_insert_with(|| {
            surfaces.push(Surface::default());
            surfaces.len() - 1
        })
    }
}
