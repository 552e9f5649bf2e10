//! Checks a map's visibility with rays, and widens it where it hides what is in plain sight.
//!
//! Compilers can be told to hide all beyond some distance, for a game that covers the loss with fog.

use std::collections::BTreeSet;
use std::ops::{ControlFlow, Range};

use glam::Vec3;
use grapnel_scene::pvs::Fork;
use rayon::prelude::*;

use crate::cells::Extent;
use crate::ir::Rooms;

/// Rays that test a map, and how many may graze their way past a sound one.
const PROBES: u32 = 20_000;
const GRAZES: usize = 10;
/// Rays that mend a map, for each pair of rooms and at most.
const RAYS_A_PAIR: usize = 8;
const MOST_RAYS: usize = 1_000_000;
/// Forks after which a ray is given up.
const MOST_VISITS: u32 = 1024;

/// What a ray needs to know of a room.
pub struct Space {
    pub extent: Extent,
    /// Air, a liquid or sky. The surface between two kinds is drawn, and ends a ray.
    pub contents: i32,
}

/// Whether anything had to be added.
pub fn widen(rooms: &mut Rooms, spaces: &[Space]) -> bool {
    if missed(rooms, spaces, PROBES).len() <= GRAZES {
        return false;
    }
    let rays = (spaces.len().pow(2) * RAYS_A_PAIR).clamp(PROBES as usize, MOST_RAYS);
    let (mut neighbours, mut pairs) = (vec![BTreeSet::<usize>::new(); spaces.len()], BTreeSet::new());
    for path in BTreeSet::from_iter(missed(rooms, spaces, rays as u32)) {
        for (step, &room) in path.iter().enumerate() {
            neighbours[room].extend(&path[step.saturating_sub(1)..path.len().min(step + 2)]);
            pairs.extend(path.iter().filter(|&&other| !sees(rooms, room, other)).map(|&other| (room, other)));
        }
    }
    // The rooms next door stand in for the lines of sight that no ray took.
    for (room, other) in pairs {
        for &near in &neighbours[room] {
            rooms.sees[near][other / 8] |= 1 << (other % 8);
            rooms.sees[other][near / 8] |= 1 << (near % 8);
        }
    }
    true
}

fn sees(rooms: &Rooms, from: usize, room: usize) -> bool {
    rooms.sees[from][room / 8] >> (room % 8) & 1 != 0
}

/// The rooms along each ray that ends where its start is said not to see.
fn missed(rooms: &Rooms, spaces: &[Space], rays: u32) -> Vec<Vec<usize>> {
    let cast = |index: u32| {
        // Multiples of irrational numbers spread evenly, and alike on every run.
        let share = |prime: f64| (f64::from(index) * prime.sqrt()).fract();
        let point = |[room, primes @ ..]: [f64; 4]| {
            let Extent { low, high } = spaces[(share(room) * spaces.len() as f64) as usize].extent;
            low + (high - low) * Vec3::from(primes.map(|prime| share(prime) as f32))
        };
        let from = point([2.0, 3.0, 5.0, 7.0]);
        let way = (point([11.0, 13.0, 17.0, 19.0]) - from).try_normalize()?;
        let mut ray = Ray { forks: &rooms.forks, spaces, from, way, path: Vec::new(), visits: 0 };
        _ = ray.descend(0, 0.0..f32::MAX);
        ray.path.iter().any(|&room| !sees(rooms, ray.path[0], room)).then_some(ray.path)
    };
    (0..rays).into_par_iter().filter_map(cast).collect()
}

struct Ray<'a> {
    forks: &'a [Fork],
    spaces: &'a [Space],
    from: Vec3,
    way: Vec3,
    path: Vec<usize>,
    visits: u32,
}

impl Ray<'_> {
    /// Adds the rooms along `span` metres of it, nearest first, until one stops it.
    fn descend(&mut self, link: i32, span: Range<f32>) -> ControlFlow<()> {
        self.visits += 1;
        if link == Fork::OUTSIDE || self.visits > MOST_VISITS {
            return ControlFlow::Break(());
        }
        let Ok(index) = usize::try_from(link) else {
            let room = !link as usize;
            if self
                .path
                .first()
                .is_some_and(|&first| self.spaces[first].contents != self.spaces[room].contents)
            {
                return ControlFlow::Break(());
            }
            self.path.push(room);
            return ControlFlow::Continue(());
        };
        let Fork { normal, distance, links } = self.forks[index];
        let height = normal.dot(self.from) - distance;
        let (crossing, own) = (-height / normal.dot(self.way), usize::from(height <= 0.0));
        if !(crossing > 0.0 && crossing < span.end) {
            self.descend(links[own], span)
        } else if crossing <= span.start {
            self.descend(links[1 - own], span)
        } else {
            self.descend(links[own], span.start..crossing)?;
            self.descend(links[1 - own], crossing..span.end)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Three rooms in a row along X, of which the ends are said not to see each other.
    fn ends_see_each_other(middle_contents: i32) -> bool {
        let fork = |distance, links| Fork { normal: Vec3::X, distance, links };
        let mut rooms = Rooms {
            forks: vec![fork(1.0, [1, !0]), fork(2.0, [!2, !1])],
            sees: vec![vec![0b011], vec![0b111], vec![0b110]],
        };
        let space =
            |x: f32, contents| Space { extent: Extent::of([Vec3::X * x, Vec3::ONE + Vec3::X * x]), contents };
        let widened = widen(&mut rooms, &[space(0.0, -1), space(1.0, middle_contents), space(2.0, -1)]);
        assert_eq!([sees(&rooms, 0, 2), sees(&rooms, 2, 0)], [widened; 2]);
        widened
    }

    #[test]
    fn sight_is_added_through_air_and_not_through_water() {
        assert!(ends_see_each_other(-1) && !ends_see_each_other(-3));
    }
}
