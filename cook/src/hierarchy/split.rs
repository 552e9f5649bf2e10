//! Splits triangles into meshlets.

use glam::Vec3;

use super::Triangle;
use super::grid::Grids;
use crate::cells::Extent;

/// Triangles that lie together.
pub(super) struct Meshlet {
    pub triangles: Vec<Triangle>,
    /// Metres in a step of its grid.
    pub step: f32,
    /// The refinement that replaces it.
    pub replaced_by: Option<usize>,
}

#[derive(Clone, Copy)]
struct Item {
    triangle: u32,
    extent: Extent,
    /// The step that it needs and can have.
    step: f32,
}

/// What decides where to split.
#[derive(Clone, Copy)]
pub(super) struct Splitter {
    /// The most triangles in a meshlet.
    pub most: usize,
    pub grids: Grids,
}

impl Splitter {
    /// Meshlets in which each triangle has a grid as fine as `needed_step` gives for its points.
    pub fn split(
        self,
        triangles: &[Triangle],
        points: &[Vec3],
        needed_step: impl Fn(u32) -> f32,
    ) -> Vec<Meshlet> {
        let item = |(index, triangle): (usize, &Triangle)| {
            let extent = Extent::of(triangle.corners(points));
            let needed = Vec3::from(triangle.points.map(&needed_step)).min_element();
            let step = self.grids.step(needed, extent.size().max_element() * 2.0);
            Item { triangle: index as u32, extent, step }
        };
        let mut items: Vec<Item> = triangles.iter().enumerate().map(item).collect();
        let mut meshlets = Vec::new();
        if !items.is_empty() {
            self.halve(&mut items, true, triangles, &mut meshlets);
        }
        meshlets
    }

    fn halve(self, items: &mut [Item], may_sift: bool, triangles: &[Triangle], meshlets: &mut Vec<Meshlet>) {
        let size = items.iter().map(|item| item.extent).collect::<Extent>().size().max_element();
        let step = items.iter().fold(f32::MAX, |finest, item| finest.min(item.step));
        if items.len() <= self.most && self.grids.step(step, size) <= step {
            items.sort_unstable_by_key(|item| item.triangle);
            let triangles = items.iter().map(|item| triangles[item.triangle as usize]).collect();
            return meshlets.push(Meshlet { triangles, step, replaced_by: None });
        }
        // A few huge triangles would make a box as large as theirs for whatever lay with them.
        let is_huge = |item: &Item| item.extent.size().max_element() > size * 0.5;
        let huge = items.iter().filter(|item| is_huge(item)).count();
        let sifts = may_sift && huge > 0 && huge * 4 < items.len() && {
            let rest: Extent = items.iter().filter(|item| !is_huge(item)).map(|item| item.extent).collect();
            items.len() > self.most * 4 || rest.size().max_element() < size * 0.5
        };
        let half = if sifts {
            items.sort_by_key(|item| !is_huge(item));
            huge
        } else {
            let count = items.len().div_ceil(self.most).max(2);
            let half = (items.len() * (count / 2)).div_ceil(count);
            let axis = Extent::of(items.iter().map(|item| item.extent.center())).size().max_position();
            let middle = |item: &Item| item.extent.low[axis] + item.extent.high[axis];
            items.select_nth_unstable_by(half, |a, b| {
                middle(a).total_cmp(&middle(b)).then(a.triangle.cmp(&b.triangle))
            });
            half
        };
        let (before, after) = items.split_at_mut(half);
        self.halve(before, !sifts, triangles, meshlets);
        self.halve(after, !sifts, triangles, meshlets);
    }
}
