//! Tells a level from a model, and brings either to where the viewer can show it.

use glam::Vec3;

use crate::cells::Extent;
use crate::import::Notes;
use crate::power_of_two_above;

/// A level is at least this many metres wide and deep.
const LEVEL_SIDE: f32 = 20.0;
/// The sizes in metres between which a model suits the bake, the haze and the depth buffer.
const MODEL_SIZES: [f32; 2] = [2.0, 32.0];
/// A model is moved to the origin if it lies this many times its size away.
const FAR_SIZES: f32 = 16.0;

/// Whether still triangles are a place to walk in. Unless a `scale` says what their units are, a prop that was
/// made in centimetres is as large as a level, and only their shape tells the two apart.
pub fn is_level(triangles: impl Iterator<Item = [Vec3; 3]> + Clone, scale: Option<f32>) -> bool {
    let extent = Extent::of(triangles.clone().flatten());
    let size = extent.size();
    let narrowest = size.x.min(size.z);
    if narrowest * scale.unwrap_or(1.0) < LEVEL_SIDE {
        return false;
    }
    let top = extent.center().with_y(extent.high.y);
    let mut volume = 0.0;
    let mut floor = 0.0;
    let mut low_floor = 0.0;
    for [a, b, c] in triangles {
        let area = (b - a).cross(c - a) / 2.0;
        volume += f64::from(area.dot(a - top)) / 3.0;
        if area.y > 0.7 * area.length() {
            floor += area.y;
            if a.y < extent.low.y + 0.25 * size.y {
                low_floor += area.y;
            }
        }
    }
    let is_flat = size.y <= 0.25 * narrowest;
    // Ground, rooms and sky domes face the space that they hold, and the faces of a prop face away from it.
    let is_hollow = volume < -0.02 * f64::from(size.element_product());
    let has_ground = low_floor >= 0.4 * size.x * size.z;
    let has_storeys = floor >= 1.1 * size.x * size.z;
    // A lamp has a base too, and a bookcase has shelves, but they are taller than they are deep.
    let is_low = size.y <= narrowest;
    scale.is_some() || is_flat || is_hollow || (is_low && (has_ground || has_storeys))
}

/// One, or the power of two that brings a model of another size to about 8 m.
pub fn showing_scale(extent: Extent, has_still: bool, notes: &mut Notes) -> f32 {
    let size = extent.size().max_element();
    if (MODEL_SIZES[0]..=MODEL_SIZES[1]).contains(&size) {
        return 1.0;
    }
    let scale = 8.0 / power_of_two_above(size);
    let walk =
        if has_still && size >= LEVEL_SIDE { ", and a node named \"spawn\" makes it a level" } else { "" };
    notes.insert(format!(
        "the model is {size:.2} m across, and is scaled by {scale}; --scale 1 keeps its size{walk}"
    ));
    scale
}

/// Whether something is small beside its distance from the origin.
pub fn is_remote(extent: Extent) -> bool {
    extent.center().length() > FAR_SIZES * extent.size().max_element()
}
