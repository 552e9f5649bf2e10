//! The solid world: a tree of boxes over pairs of triangles, read in place.
//!
//! The bytes are a header, the nodes, the quads, the spawn and whatever the game adds, all little-endian.
//! Corners are 16-bit points of one grid whose steps are powers of two, so shared corners stay shared and whole
//! metres stay exact. Every triangle is solid from both sides.

mod ball;
mod encode;
mod query;
mod ray;
mod sweep;
mod tiles;
mod within;

use alloc::boxed::Box;
use core::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use encode::encode;
pub use query::{Column, Hit};

pub(crate) use self::ball::nearest_to_origin;
use self::tiles::Tiles;
use crate::solids::Hull;

const MAGIC: [u8; 4] = *b"GSOL";
const VERSION: u32 = 1;

/// The most triangles that a world may have.
pub const MAX_TRIANGLES: usize = 1 << 24;
/// Nothing may lie farther from the origin along an axis, in metres.
pub const MAX_COORDINATE: f32 = 16_000.0;

/// The most levels below the root, which sizes the stack of a query.
const MAX_DEPTH: usize = 48;
/// The finest step of the grid, in metres.
const FINEST_STEP: f32 = 1.0 / 1024.0;

/// Why a world could not be encoded or opened.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum WorldError {
    /// More than [`MAX_TRIANGLES`].
    #[error("the collision world has {0} triangles; the limit is {MAX_TRIANGLES}")]
    TooManyTriangles(usize),
    /// The triangle with this index is not finite or lies beyond [`MAX_COORDINATE`].
    #[error("collision triangle {0} is not within {MAX_COORDINATE} m of the origin")]
    TriangleOutOfRange(usize),
    /// The spawn is not finite or lies beyond [`MAX_COORDINATE`].
    #[error("the spawn is not within {MAX_COORDINATE} m of the origin")]
    SpawnOutOfRange,
    /// The bytes are of this other version.
    #[error("the collision world has version {0}, and this release reads version {VERSION}")]
    Version(u32),
    /// The bytes do not start at a multiple of four.
    #[error("the collision world is not aligned to 4 bytes in memory")]
    Misaligned,
    /// The bytes are cut short or altered in this way.
    #[error("the collision world is damaged: {0}")]
    Damaged(&'static str),
}

/// A place to stand and a direction to face.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Pod, Zeroable)]
#[repr(C)]
pub struct Stand {
    /// The point between the feet.
    pub position: Vec3,
    /// Radians about +Y, counter-clockwise from above; zero faces −Z.
    pub yaw: f32,
}

impl Stand {
    /// Whether it is finite and within [`MAX_COORDINATE`] of the origin.
    pub fn is_in_range(&self) -> bool {
        is_in_range(self.position) && self.yaw.abs() <= 1e3
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 4],
    version: u32,
    nodes: u32,
    quads: u32,
    /// The grid's point zero, in metres.
    origin: Vec3,
    /// Metres between grid points.
    step: Vec3,
}

type GridPoint = [i16; 3];

/// The triangles (0, 1, 2) and (0, 2, 3). A lone triangle repeats corner 0 as corner 3.
type Quad = [GridPoint; 4];

/// A box of the tree. Siblings are adjacent, and pairs follow in depth-first order.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Node {
    /// The low corner, then the high one.
    bounds: [GridPoint; 2],
    /// Low four bits: how many quads, or zero for a branch. Above them: the first quad or child.
    link: u32,
}

impl Node {
    fn link(first: usize, quads: usize) -> u32 {
        (first << 4 | quads) as u32
    }

    fn first(link: u32) -> usize {
        (link >> 4) as usize
    }

    fn quads(link: u32) -> usize {
        (link & 15) as usize
    }
}

/// A checked collision world.
pub struct World {
    bytes: Box<dyn AsRef<[u8]>>,
    nodes: Range<usize>,
    quads: Range<usize>,
    origin: Vec3,
    step: Vec3,
    per_metre: Vec3,
    bounds: [Vec3; 2],
    spawn: Stand,
    tiles: Option<Tiles>,
    hull: Option<Box<dyn AsRef<[u8]>>>,
}

impl World {
    /// The name of the blob that holds it in a pack.
    pub const BLOB: &str = "collision";

    /// Checks bytes that [`encode`] wrote and keeps them.
    pub fn open(bytes: impl AsRef<[u8]> + 'static) -> Result<Self, WorldError> {
        Self::open_boxed(Box::new(bytes))
    }

    /// A hollow box between two opposite corners: a floor, a platform or a door that needs no file. Its spawn is in the
    /// middle of its top.
    pub fn cuboid(a: Vec3, b: Vec3) -> Result<Self, WorldError> {
        const FACES: [[usize; 4]; 6] =
            [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
        let corner =
            |bits: usize| Vec3::select(glam::BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), b, a);
        let triangles = FACES.map(|[p, q, r, s]| [[p, q, r].map(corner), [p, r, s].map(corner)]);
        let spawn = Stand { position: a.midpoint(b).with_y(crate::math::max(a.y, b.y)), yaw: 0.0 };
        Self::open(encode(triangles.as_flattened(), spawn, &[])?)
    }

    fn open_boxed(bytes: Box<dyn AsRef<[u8]>>) -> Result<Self, WorldError> {
        use WorldError::Damaged;
        let all = (*bytes).as_ref();
        let header: Header =
            bytemuck::pod_read_unaligned(all.get(..size_of::<Header>()).ok_or(Damaged("it is cut short"))?);
        if header.magic != MAGIC {
            return Err(Damaged("its signature is wrong"));
        }
        if header.version != VERSION {
            return Err(WorldError::Version(header.version));
        }
        let Header { origin, step, .. } = header;
        if !is_in_range(origin) || !(step.cmpge(Vec3::splat(FINEST_STEP)) & step.cmple(Vec3::ONE)).all() {
            return Err(Damaged("its grid is out of range"));
        }
        let section = |start: usize, count: u32, size: usize| {
            let end = start as u64 + u64::from(count) * size as u64;
            if end <= all.len() as u64 { Ok(start..end as usize) } else { Err(Damaged("it is cut short")) }
        };
        let nodes = section(size_of::<Header>(), header.nodes, size_of::<Node>())?;
        let quads = section(nodes.end, header.quads, size_of::<Quad>())?;
        let tree = bytemuck::try_cast_slice(&all[nodes.clone()]).map_err(|_| WorldError::Misaligned)?;
        check_tree(tree, header.quads as usize).map_err(Damaged)?;
        let spawn: Stand = bytemuck::pod_read_unaligned(&all[section(quads.end, 1, size_of::<Stand>())?]);
        if !spawn.is_in_range() {
            return Err(WorldError::SpawnOutOfRange);
        }
        let root = tree.first().copied().unwrap_or_default();
        let bounds = root.bounds.map(|corner| origin + on_grid(corner) * step);
        let per_metre = step.recip();
        Ok(Self { tiles: None, hull: None, bytes, nodes, quads, origin, step, per_metre, bounds, spawn })
    }

    /// Keeps an encoded [`Hull`], which every [`Solids`](crate::Solids) of this world then has.
    pub fn with_hull(self, hull: impl AsRef<[u8]> + 'static) -> Result<Self, WorldError> {
        let world = Self { hull: Some(Box::new(hull)), ..self };
        if world.hull().is_some() {
            Ok(world)
        } else {
            Err(WorldError::Damaged("its clip hull cannot be read"))
        }
    }

    pub(crate) fn hull(&self) -> Option<Hull<'_>> {
        Hull::read(self.hull.as_deref()?.as_ref())
    }

    /// Adds an index that speeds up the queries of a wide, flat world without changing their answers.
    ///
    /// It takes at most 60 bytes for each pair of triangles, so it suits a game that casts many rays in a tick.
    pub fn with_tiles(self) -> Self {
        Self { tiles: Some(Tiles::new(self.tree().1)), ..self }
    }

    /// Where a visitor starts.
    pub fn spawn(&self) -> Stand {
        self.spawn
    }

    /// The bytes that the game gave to [`encode`]. The engine does not read them.
    pub fn game_bytes(&self) -> &[u8] {
        &(*self.bytes).as_ref()[self.quads.end + size_of::<Stand>()..]
    }

    /// The low and the high corner of the box around every triangle.
    pub fn bounds(&self) -> [Vec3; 2] {
        self.bounds
    }

    /// Every solid triangle, with its corners on the grid.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let halves = self.tree().1.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]);
        halves
            .filter(|[a, _, c]| a != c)
            .map(|corners| corners.map(|at| self.origin + on_grid(at) * self.step))
    }

    fn tree(&self) -> (&[Node], &[Quad]) {
        let all = (*self.bytes).as_ref();
        (bytemuck::cast_slice(&all[self.nodes.clone()]), bytemuck::cast_slice(&all[self.quads.clone()]))
    }
}

fn on_grid(point: GridPoint) -> Vec3 {
    Vec3::new(point[0].into(), point[1].into(), point[2].into())
}

/// The least and the greatest of a quad's coordinates along an axis.
#[inline(always)]
fn span([a, b, c, d]: &Quad, axis: usize) -> [i32; 2] {
    let (a, b, c, d) = (i32::from(a[axis]), i32::from(b[axis]), i32::from(c[axis]), i32::from(d[axis]));
    [a.min(b).min(c.min(d)), a.max(b).max(c.max(d))]
}

/// Whether a point is finite and within [`MAX_COORDINATE`] of the origin along each axis.
pub fn is_in_range(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(MAX_COORDINATE)).all()
}

/// Proves that a query meets each node and quad at most once, in bounds, and within its stack.
fn check_tree(nodes: &[Node], quads: usize) -> Result<(), &'static str> {
    const BROKEN: &str = "its tree is broken";
    fn walk(nodes: &[Node], index: usize, depth: usize, next: &mut (usize, usize)) -> Option<()> {
        let link = nodes.get(index)?.link;
        let (first, quads) = (Node::first(link), Node::quads(link));
        if quads > 0 {
            return (first == next.1).then(|| next.1 += quads);
        }
        (first == next.0 && depth < MAX_DEPTH).then(|| next.0 += 2)?;
        walk(nodes, first, depth + 1, next)?;
        walk(nodes, first + 1, depth + 1, next)
    }
    let mut next = (nodes.len().min(1), 0);
    if !nodes.is_empty() {
        walk(nodes, 0, 0, &mut next).ok_or(BROKEN)?;
    }
    if next == (nodes.len(), quads) { Ok(()) } else { Err(BROKEN) }
}
