//! A collision world, whose layout is in `grapnel_sim::world`. Its tree of boxes follows from its quads and from how
//! many of them each node holds, so only those are kept.

use crate::coder::{Coder, Stream, read_words, write_words};
use crate::recent::RecentPoints;
use crate::vertices::complete;

const HEADER_LEN: usize = 40;
/// Where the header has its count of nodes, and then of quads.
const COUNTS_AT: usize = 8;
const NODE_LEN: usize = 16;
const QUAD_LEN: usize = 24;
/// The bits of a node's link that say how many quads it has. The rest name its first quad or child.
const SIZE_BITS: u32 = 4;

type Bounds = [[i16; 3]; 2];

/// Gives how many bytes it has coded, or `None` if they are not a world whose tree can be rebuilt.
pub fn code<C: Coder>(coder: &mut C, bytes: &mut [u8]) -> Option<usize> {
    let streams = Stream::COLLISION;
    let is_regular = C::FOLDS
        && split(bytes).is_some_and(|(nodes, quads)| {
            let sizes: Vec<u8> = nodes.iter().map(size_of_node).collect();
            build_tree(&sizes, quads).is_some_and(|built| built == nodes)
        });
    if coder.byte(streams, is_regular.into()) == 0 {
        return None;
    }
    coder.bytes(Stream::PLAIN, bytes.get_mut(..HEADER_LEN)?);
    let (nodes, quads) = split(bytes)?;
    code_quads(coder, streams.nth(1), quads);
    let sizes: Vec<u8> = nodes.iter().map(|node| coder.byte(streams, size_of_node(node))).collect();
    nodes.copy_from_slice(&build_tree(&sizes, quads)?);
    Some(HEADER_LEN + nodes.len() * NODE_LEN + quads.len() * QUAD_LEN)
}

type Node = [u8; NODE_LEN];
type Quad = [u8; QUAD_LEN];

fn split(bytes: &mut [u8]) -> Option<(&mut [Node], &mut [Quad])> {
    let (header, rest) = bytes.split_at_mut_checked(HEADER_LEN)?;
    let [nodes, quads]: [u32; 2] = bytemuck::pod_read_unaligned(&header[COUNTS_AT..][..8]);
    let (nodes, rest) = rest.split_at_mut_checked((nodes as usize).checked_mul(NODE_LEN)?)?;
    Some((nodes.as_chunks_mut().0, rest.as_chunks_mut().0.get_mut(..quads as usize)?))
}

fn size_of_node(node: &Node) -> u8 {
    node[NODE_LEN - 4] & ((1 << SIZE_BITS) - 1)
}

fn code_quads(coder: &mut impl Coder, streams: Stream, quads: &mut [Quad]) {
    let mut points = RecentPoints::new();
    for quad in quads {
        let given: [[u16; 3]; 4] = bytemuck::cast(read_words::<12>(quad));
        let [a, b, c] = [0, 1, 2].map(|corner| points.code(coder, streams.nth(4 * corner), given[corner]));
        let is_triangle = coder.byte(streams.nth(12), (given[3] == a).into()) != 0;
        let d = if is_triangle { a } else { complete(coder, streams.nth(13), given[3], [a, c, b]) };
        write_words(quad, [a, b, c, d].as_flattened());
    }
}

/// The nodes that have these numbers of quads, where siblings are adjacent and pairs follow in depth-first order.
fn build_tree(sizes: &[u8], quads: &[Quad]) -> Option<Vec<Node>> {
    let mut firsts = vec![0; sizes.len()];
    let (mut next_node, mut next_quad) = (1, 0);
    let mut stack = vec![0];
    while let Some(node) = stack.pop() {
        let size = usize::from(*sizes.get(node)?);
        if size == 0 {
            firsts[node] = next_node;
            stack.extend([next_node + 1, next_node]);
            next_node += 2;
        } else {
            firsts[node] = next_quad;
            next_quad += size;
        }
    }

    let mut boxes: Vec<Bounds> = vec![Bounds::default(); sizes.len()];
    let mut nodes = vec![Node::default(); sizes.len()];
    // Children follow their parents, so they are done first.
    for node in (0..sizes.len()).rev() {
        let (first, size) = (firsts[node], usize::from(sizes[node]));
        boxes[node] = if size == 0 {
            around(boxes.get(first..first + 2)?.as_flattened().iter().copied())
        } else {
            let corners = quads.get(first..first + size)?.as_flattened().as_chunks::<6>().0;
            around(corners.iter().map(|corner| read_words(corner).map(u16::cast_signed)))
        };
        let link = (first as u32) << SIZE_BITS | size as u32;
        write_words(&mut nodes[node], bytemuck::cast_slice(&boxes[node]));
        nodes[node][NODE_LEN - 4..].copy_from_slice(&link.to_le_bytes());
    }
    Some(nodes)
}

fn around(points: impl Iterator<Item = [i16; 3]>) -> Bounds {
    points.fold([[i16::MAX; 3], [i16::MIN; 3]], |[low, high], point| {
        [[0, 1, 2].map(|axis| low[axis].min(point[axis])), [0, 1, 2].map(|axis| high[axis].max(point[axis]))]
    })
}
