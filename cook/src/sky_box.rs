//! A source's own sky, as a cube around the eye.

use glam::{Vec2, Vec3};
use grapnel_hal::{Image, Mesh, Rule, Size, TextureFormat, Vertex, VertexLayout};
use grapnel_scene::pack::{Pack, Role, Writer};

use crate::ir::SkyBox;
use crate::{Profile, texture};

/// Quads along a face's side. None reaches past a guard band while it is in view.
const QUADS: u16 = 4;
/// Steps of a sixteenth of a metre from the eye to a face, and steps across the texture.
const RADIUS: f32 = 16_000.0;
const UV_STEPS: f32 = 16_384.0;

/// Adds the cube, and one texture with its faces in two rows of three.
pub(crate) fn add(sky: &SkyBox, profile: &Profile, writer: &mut Writer) -> Result<(), Rule> {
    let side = profile.air.sky_side;
    let tile = Size::new(side / 3, side / 2);
    let faces = sky.faces.each_ref().map(|face| {
        Image::from_fn(Size::new(face.width(), face.height()), |x, y| face[(x, y)].0.into()).resized(tile)
    });
    let atlas = Image::from_fn(Size::new(side, side), |x, y| {
        let x = x.min(tile.width * 3 - 1);
        faces[(x / tile.width + y / tile.height * 3) as usize][(x % tile.width, y % tile.height)]
            .with_alpha(255)
    });
    let format = Some(profile.textures.format).filter(|format| format.is_indexed());
    writer.texture(Pack::SKY, texture::encode(format.unwrap_or(TextureFormat::Indexed8), vec![atlas])?);

    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for face in 0..6 {
        let first_texel = Vec2::new((face % 3) as f32, (face / 3) as f32) * tile.to_vec2() + 0.5;
        for (row, column) in (0..=QUADS).flat_map(|row| (0..=QUADS).map(move |column| (row, column))) {
            let (place, own) =
                (Vec2::new(column.into(), row.into()) / f32::from(QUADS), vertices.len() as u16);
            // The rim lies on the middles of the outer texels, so that no face bleeds into the next.
            let uv = (first_texel + place * (tile.to_vec2() - 1.0)) / side as f32;
            let position: Vec3 = SkyBox::direction(face, place) * RADIUS;
            vertices.push(Vertex {
                position: position.to_array().map(|steps| steps as i16),
                uv: (uv * UV_STEPS).round().to_array().map(|steps| steps as u16),
                ..Vertex::default()
            });
            if row < QUADS && column < QUADS {
                indices.extend([0, QUADS + 1, 1, 1, QUADS + 1, QUADS + 2].map(|offset| own + offset));
            }
        }
    }
    let cube =
        Mesh::encode(VertexLayout::Static16, &vertices, &indices, 1.0 / 16.0, Vec2::splat(1.0 / UV_STEPS))?;
    writer.mesh(Role::Model(Pack::SKY.into()), cube);
    Ok(())
}
