//! Mends T-junctions: corners that lie inside the edge of a neighbour, where rounding would open a crack.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use glam::Vec3;
use rayon::prelude::*;

use super::{BoxTree, Triangle, mix};
use crate::cells::Extent;
use crate::ir::Vertex;

/// Metres within which a corner lies on an edge.
const FLUSH: f32 = 1e-3;
/// Neighbours in one plane are lit alike if their colours differ by no more than this.
const ALIKE: u8 = 24;
/// How many corners near an edge are looked at, which bounds the work on a heap of slivers.
const MOST_NEAR: usize = 4096;

/// The numbers of two places, the lower first.
type Edge = [u32; 2];

/// A corner of a triangle at the end of an open edge.
#[derive(Clone, Copy)]
struct End {
    place: u32,
    vertex: Vertex,
    surface: usize,
    facing: Vec3,
}

/// The same triangles, each with its surface, cut so that a corner on one side of an edge is a corner on both.
pub fn mend(triangles: Vec<(usize, Triangle)>) -> Vec<(usize, Triangle)> {
    let (positions, places) = super::places(triangles.iter().map(|(_, corners)| corners));
    let edges_of = |[a, b, c]: [u32; 3]| [[a, b], [b, c], [c, a]];
    // An edge is open unless as many triangles run along it one way as the other.
    let mut balances: HashMap<Edge, i32, FixedState> = HashMap::default();
    for [from, to] in places.iter().copied().flat_map(edges_of) {
        *balances.entry([from.min(to), from.max(to)]).or_default() += from.cmp(&to) as i32;
    }
    balances.retain(|_, balance| *balance != 0);

    let mut ends: Vec<Vec<End>> = vec![Vec::new(); positions.len()];
    for (&(surface, corners), &own) in triangles.iter().zip(&places) {
        for (side, [from, to]) in edges_of(own).into_iter().enumerate() {
            if balances.contains_key(&[from.min(to), from.max(to)]) {
                for (place, vertex) in [(from, corners[side]), (to, corners[(side + 1) % 3])] {
                    ends[place as usize].push(End { place, vertex, surface, facing: facing(&corners) });
                }
            }
        }
    }
    ends.retain(|own| !own.is_empty());
    let tree = BoxTree::new(ends.iter().map(|own| Extent::of([own[0].vertex.position])), FLUSH);
    let inside = |&edge: &Edge| {
        let [from, to] = edge.map(|place| positions[place as usize]);
        let (along, length) = (to - from).normalize_and_length();
        let mut found = Vec::new();
        for index in tree.touching(Extent::of([from, to]), MOST_NEAR) {
            let offset = ends[index][0].vertex.position - from;
            let at = offset.dot(along);
            if at > FLUSH && at < length - FLUSH && offset.distance(along * at) < FLUSH {
                found.push((at / length, &ends[index][..]));
            }
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1[0].place.cmp(&b.1[0].place)));
        (!found.is_empty()).then_some((edge, found))
    };
    let junctions: HashMap<Edge, Vec<(f32, &[End])>, FixedState> =
        balances.par_iter().filter_map(|(edge, _)| inside(edge)).collect();

    let mut mended = Vec::with_capacity(triangles.len());
    for ((surface, corners), own) in triangles.into_iter().zip(places) {
        let on_side = |side: usize| {
            let [from, to] = edges_of(own)[side];
            let Some(found) = junctions.get(&[from.min(to), from.max(to)]) else { return Vec::new() };
            let (start, end) = if from < to { (side, (side + 1) % 3) } else { ((side + 1) % 3, side) };
            // A sliver's own corner may lie on its edge.
            let others = found.iter().filter(|(_, ends)| !own.contains(&ends[0].place));
            let mut added: Vec<Vertex> = others
                .map(|&(share, ends)| {
                    joined(mix(&corners[start], &corners[end], share), surface, &corners, ends)
                })
                .collect();
            if from > to {
                added.reverse();
            }
            added
        };
        let sides = [0, 1, 2].map(on_side);
        cut(corners, [&sides[0], &sides[1], &sides[2]], &mut |piece| mended.push((surface, piece)));
    }
    mended
}

fn facing([a, b, c]: &Triangle) -> Vec3 {
    (b.position - a.position).cross(c.position - a.position).normalize_or_zero()
}

/// A new corner of `triangle`, moved onto `ends`. Where a wall goes on in its neighbour it takes that one's colour, so
/// that no seam shows.
fn joined(vertex: Vertex, surface: usize, triangle: &Triangle, ends: &[End]) -> Vertex {
    let goes_on = |end: &&End| {
        let is_alike = end.vertex.color.iter().zip(vertex.color).all(|(a, b)| a.abs_diff(b) <= ALIKE);
        is_alike && end.surface == surface && end.facing.dot(facing(triangle)) > 0.999
    };
    let color = ends.iter().find(goes_on).map_or(vertex.color, |end| end.vertex.color);
    Vertex { position: ends[0].vertex.position, color, ..vertex }
}

/// Cuts a triangle at the corners that lie inside each side, by the shortest new edges first.
fn cut(triangle: Triangle, sides: [&[Vertex]; 3], take: &mut impl FnMut(Triangle)) {
    let reach = |side: &usize| {
        sides[*side][sides[*side].len() / 2].position.distance_squared(triangle[(side + 2) % 3].position)
    };
    let divided = (0..3).filter(|&side| !sides[side].is_empty());
    let Some(side) = divided.min_by(|a, b| reach(a).total_cmp(&reach(b))) else { return take(triangle) };
    let [a, b, c] = [0, 1, 2].map(|turn| triangle[(side + turn) % 3]);
    let [first, second, third] = [0, 1, 2].map(|turn| sides[(side + turn) % 3]);
    let middle = first.len() / 2;
    cut([a, first[middle], c], [&first[..middle], &[], third], take);
    cut([first[middle], b, c], [&first[middle + 1..], second, &[]], take);
}
