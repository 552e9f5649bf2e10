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
const MOST_ENTERED: f32 = 150.0;
/// So many slivers are kept however they lie.
const FEW_SLIVERS: usize = 1024;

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
    let stride = ((entered / MOST_ENTERED).ceil() as usize).min(slivers.len().div_ceil(FEW_SLIVERS));
    if stride < 2 {
        kept.extend(slivers);
        return kept;
    }
    let mut widened = 0;
    for run in slivers.chunks(stride) {
        let corners = as_fan(run).unwrap_or_else(|| {
            widened += run.len();
            let ([a, b, c], width) = along_longest(run[0].corners);
            [a, b, c + width * (run.len() - 1) as f32]
        });
        kept.push(Caster { corners, ..run[0] });
    }
    if widened > FEW_SLIVERS {
        notes.insert(format!(
            "{widened} long, thin triangles cross one another, so one in {stride} casts the shadows of them all"
        ));
    }
    kept
}

/// One triangle for some that follow one another around a corner.
fn as_fan(run: &[Caster]) -> Option<[Vec3; 3]> {
    run[0].corners.into_iter().find_map(|hub| around(hub, run))
}

fn around(hub: Vec3, run: &[Caster]) -> Option<[Vec3; 3]> {
    let rim = |caster: &Caster| {
        let at = caster.corners.iter().position(|&corner| corner == hub)?;
        Some([caster.corners[(at + 1) % 3], caster.corners[(at + 2) % 3]])
    };
    let [mut from, mut to] = rim(&run[0])?;
    for caster in &run[1..] {
        let [start, end] = rim(caster)?;
        if start == to {
            to = end;
        } else if end == from {
            from = start;
        } else {
            return None;
        }
    }
    Some([hub, from, to])
}
