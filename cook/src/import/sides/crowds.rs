//! Thins out heaps of shadow casters, so that no ray has to try a great many.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use glam::{IVec3, Vec3};

use crate::bake::rays::{along_longest, box_area};
use crate::cells::Extent;
use crate::import::Notes;
use crate::power_of_two_above;

/// How many triangles are kept that lie in nearly the same place.
const MOST_COPIES: u8 = 4;
/// A sliver's box has this many times its own area.
const SLIVER: f32 = 200.0;
/// The most boxes of slivers that the mean ray through them may enter.
const MOST_SLIVERS: f32 = 600.0;

#[derive(Clone, Copy)]
pub struct Caster {
    pub corners: [Vec3; 3],
    pub two_sided: bool,
}

/// Casters that stop about the same light.
pub fn thin(casters: impl Iterator<Item = Caster>, notes: &mut Notes) -> Vec<Caster> {
    let mut copies: HashMap<([IVec3; 3], u32, bool), u8, FixedState> = HashMap::default();
    let mut kept = Vec::new();
    let mut slivers = Vec::new();
    for caster in casters {
        let ([a, b, c], width) = along_longest(caster.corners);
        let area = width.length() * a.distance(b) / 2.0;
        if area == 0.0 {
            continue;
        }
        let grid = power_of_two_above(width.length() / 8.0);
        let key = [a, b, c].map(|corner| (corner / grid).round().as_ivec3());
        let count = copies.entry((key, grid.to_bits(), caster.two_sided)).or_default();
        if *count < MOST_COPIES {
            *count += 1;
            if box_area(caster.corners) > SLIVER * area { &mut slivers } else { &mut kept }.push(caster);
        }
    }

    let Extent { low, high } = Extent::of(slivers.iter().flat_map(|sliver| sliver.corners));
    let entered =
        slivers.iter().map(|sliver| box_area(sliver.corners)).sum::<f32>() / box_area([low, low, high]);
    let stride = (entered / MOST_SLIVERS).ceil() as usize;
    if stride < 2 {
        kept.extend(slivers);
        return kept;
    }
    notes.insert(format!(
        "{} long, thin triangles cross one another, so one in {stride} casts the shadows of them all",
        slivers.len()
    ));
    kept.extend(slivers.into_iter().step_by(stride).map(|sliver| {
        let ([a, b, c], width) = along_longest(sliver.corners);
        Caster { corners: [a, b, c + width * (stride - 1) as f32], ..sliver }
    }));
    kept
}
