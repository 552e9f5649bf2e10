//! Turns shapes into a model or a level.

use grapnel_scene::Sphere;
use grapnel_sim::world::is_in_range;

use super::{MeshBuilder, Part, Picture};
use crate::Profile;
use crate::cells::Extent;
use crate::import::{Notes, images, scenery, share_surface, spawn};
use crate::ir::{Alpha, Daylight, Model, Showing, Stand, Surface, Texture, World};

/// The textures and surfaces that some parts need, with the index of each part's surface.
fn materials(parts: &[Part]) -> (Vec<Texture>, Vec<Surface>, Vec<usize>) {
    let mut pictures: Vec<(&Picture, Alpha)> = Vec::new();
    let mut surfaces = Vec::new();
    let mut indices = Vec::new();
    for part in parts {
        let texture = part.texture.as_ref().map(|picture| {
            pictures.iter().position(|(other, _)| *other == picture).unwrap_or_else(|| {
                let has_holes = picture.image().pixels().any(|pixel| pixel[3] < 128);
                pictures.push((picture, if has_holes { Alpha::CutOut } else { Alpha::Opaque }));
                pictures.len() - 1
            })
        });
        let alpha = texture.map_or(Alpha::Opaque, |index| pictures[index].1);
        indices.push(share_surface(
            &mut surfaces,
            Surface { texture, alpha, unlit: part.unlit, ..Surface::default() },
        ));
    }
    let texture = |(picture, _): &(&Picture, Alpha)| {
        let mut image = picture.image().clone();
        images::fill_holes(&mut image);
        Texture { image, ..Default::default() }
    };
    (pictures.iter().map(texture).collect(), surfaces, indices)
}

/// A rigid model, without the markers.
impl From<MeshBuilder> for Model {
    fn from(shapes: MeshBuilder) -> Self {
        let (textures, surfaces, indices) = materials(&shapes.parts);
        let mut model = Self { textures, surfaces, ..Self::default() };
        for (part, surface) in shapes.parts.into_iter().zip(indices) {
            model.add_triangles(Self::ROOT, surface, part.triangles);
        }
        model
    }
}

impl MeshBuilder {
    /// A level, divided finely enough to hold its light, as an imported one is.
    pub(crate) fn into_world(self, profile: &Profile, notes: &mut Notes) -> Result<World, String> {
        let (textures, surfaces, indices) = materials(&self.parts);
        let mut triangles = Vec::new();
        let mut collision = Vec::new();
        for (part, surface) in self.parts.iter().zip(indices) {
            triangles.extend(part.triangles.iter().map(|&triangle| (surface, triangle)));
            if !part.passable {
                collision
                    .extend(part.triangles.iter().map(|triangle| triangle.map(|corner| corner.position)));
            }
        }
        let corners = || triangles.iter().flat_map(|(_, triangle)| triangle);
        if triangles.is_empty() {
            return Err("it has no triangles to draw".into());
        }
        if !corners().all(|corner| is_in_range(corner.position) && corner.uv.is_finite()) {
            return Err(
                "a corner is not within 16 km of the origin, or its texture is tiled every 0 m".into()
            );
        }
        let extent = Extent::of(corners().map(|corner| corner.position));
        let spawn = match self.markers.iter().find(|marker| marker.is("spawn")) {
            Some(marker) => Stand { position: marker.position, yaw: marker.yaw() },
            None => spawn::find(&collision, extent)?,
        };
        let focus = Sphere { center: extent.center(), radius: extent.size().length() / 2.0 };
        let mut world = World {
            showing: Some(Showing { orbits: false, focus }),
            automatic_detail: true,
            markers: self.markers,
            daylight: Daylight::NOON,
            textures,
            surfaces,
            collision,
            spawn,
            ..World::default()
        };
        scenery::level(&mut world, triangles, profile, notes);
        Ok(world)
    }
}
