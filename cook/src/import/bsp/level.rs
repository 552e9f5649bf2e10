//! A map's records, which are the same here whatever their layout in the file.

use glam::{DVec3, DVec4};

use super::lumps::{Fields, Layout, Lump, Lumps, records};
use crate::import::{Result, item};

/// No map compiler places anything farther from the origin.
pub const REACH: f64 = 131_072.0;
const MOST_CORNERS: usize = 256;

/// What fills a leaf.
pub mod contents {
    pub const AIR: i32 = -1;
    pub const SOLID: i32 = -2;
    pub const WATER: i32 = -3;
    pub const SLIME: i32 = -4;
    pub const LAVA: i32 = -5;
    pub const SKY: i32 = -6;
}

pub struct Plane {
    pub normal: DVec3,
    pub distance: f64,
}

/// A fork of the tree of leaves, or of a clip hull.
pub struct Node {
    pub plane: usize,
    /// In front and behind. A negative one is a leaf's complement, or in a clip hull its contents.
    pub children: [i32; 2],
}

pub struct Leaf {
    pub contents: i32,
    /// Where its row starts in the visibility lump; negative if it sees all.
    pub visibility: i32,
    pub bounds: [DVec3; 2],
}

/// How a texture lies on a face.
pub struct Mapping {
    /// From map units to texels across and down.
    pub axes: [DVec4; 2],
    pub texture: usize,
    pub flags: u32,
}

pub struct Face {
    first_edge: usize,
    edge_count: usize,
    pub mapping: usize,
    pub styles: [u8; 4],
    /// Bytes into the lighting lump; negative if it has no lightmap.
    pub light_offset: i32,
}

/// The world, or the brushes of one entity.
pub struct Model {
    pub bounds: [DVec3; 2],
    pub root: i32,
    /// The root of its clip hull for a standing player.
    pub clip_root: i32,
    /// The root of its fourth hull, which in GoldSrc is for a player who crouches.
    pub crouch_root: i32,
    pub leaf_count: i32,
    first_face: usize,
    pub face_count: usize,
}

pub struct Level<'a> {
    pub lumps: Lumps<'a>,
    pub planes: Vec<Plane>,
    pub nodes: Vec<Node>,
    pub clip_nodes: Vec<Node>,
    pub leaves: Vec<Leaf>,
    pub mappings: Vec<Mapping>,
    pub faces: Vec<Face>,
    pub models: Vec<Model>,
    /// Whether each model has eight hulls, as in Hexen II, and not four.
    pub has_eight_hulls: bool,
    vertices: Vec<DVec3>,
    edges: Vec<[usize; 2]>,
    face_edges: Vec<i32>,
}

impl<'a> Level<'a> {
    pub fn read(file: &'a [u8]) -> Result<Self> {
        let lumps = Lumps::read(file)?;
        let layout = lumps.layout;
        let is_wide = layout.has_wide_indices();
        let (node_size, leaf_size) = match layout {
            Layout::Bsp2 => (44, 44),
            Layout::EarlyBsp2 => (32, 32),
            _ => (24, 28),
        };
        let planes =
            records(lumps.get(Lump::Planes), 20, |own| Plane { normal: own.vec3(), distance: own.float() });
        let faces = records(lumps.get(Lump::Faces), if is_wide { 28 } else { 20 }, |own| {
            // Its plane and side follow from its corners.
            own.skip(if is_wide { 8 } else { 4 });
            Face {
                first_edge: own.index(true),
                edge_count: own.index(is_wide),
                mapping: own.index(is_wide),
                styles: own.bytes(),
                light_offset: own.i32(),
            }
        });
        let has_eight_hulls = has_eight_hulls(lumps.get(Lump::Models), faces.len());
        Ok(Self {
            nodes: nodes(lumps.get(Lump::Nodes), node_size, is_wide),
            clip_nodes: clip_nodes(&lumps, planes.len()),
            leaves: records(lumps.get(Lump::Leaves), leaf_size, |own| Leaf {
                contents: own.i32(),
                visibility: own.i32(),
                bounds: [(); 2].map(|()| leaf_corner(own, layout)),
            }),
            mappings: records(lumps.get(Lump::Mappings), 40, |own| Mapping {
                axes: [own.vec4(), own.vec4()],
                texture: own.index(true),
                flags: own.u32(),
            }),
            models: models(lumps.get(Lump::Models), if has_eight_hulls { 8 } else { 4 }),
            vertices: records(lumps.get(Lump::Vertices), 12, |own| own.vec3()),
            edges: records(lumps.get(Lump::Edges), if is_wide { 8 } else { 4 }, |own| {
                [own.index(is_wide), own.index(is_wide)]
            }),
            face_edges: records(lumps.get(Lump::FaceEdges), 4, |own| own.i32()),
            has_eight_hulls,
            planes,
            faces,
            lumps,
        })
    }

    /// The indices of a model's faces.
    pub fn faces_of(&self, model: usize) -> Result<std::ops::Range<usize>> {
        let &Model { first_face, face_count, .. } = item(&self.models, model, "model")?;
        let end = first_face.saturating_add(face_count);
        if face_count > 0 {
            item(&self.faces, end - 1, "face")?;
        }
        Ok(first_face..end)
    }

    /// A face's corners in map units, counter-clockwise.
    pub fn outline(&self, face: &Face) -> Result<Vec<DVec3>> {
        if face.edge_count > MOST_CORNERS {
            return Err(format!("a face has more than {MOST_CORNERS} corners"));
        }
        let corner = |offset: usize| {
            let edge = *item(&self.face_edges, face.first_edge.saturating_add(offset), "face edge")?;
            let vertex = item(&self.edges, edge.unsigned_abs() as usize, "edge")?[usize::from(edge < 0)];
            let corner = *item(&self.vertices, vertex, "vertex")?;
            let is_near = corner.abs().cmple(DVec3::splat(REACH)).all();
            is_near
                .then_some(corner)
                .ok_or_else(|| format!("vertex {vertex} is not within {REACH} units of the origin"))
        };
        (0..face.edge_count).rev().map(corner).collect()
    }
}

fn leaf_corner(fields: &mut Fields, layout: Layout) -> DVec3 {
    match layout {
        Layout::Bsp2 => within_reach(fields.vec3()),
        _ => [(); 3].map(|()| f64::from(fields.u16() as i16)).into(),
    }
}

/// The nearest point that is finite and within [`REACH`] along each axis.
pub fn within_reach(point: DVec3) -> DVec3 {
    point.map(|units| if units.is_nan() { 0.0 } else { units.clamp(-REACH, REACH) })
}

fn nodes(lump: &[u8], size: usize, is_wide: bool) -> Vec<Node> {
    let count = lump.len() / size;
    let child = |own: &mut Fields| {
        if is_wide {
            return own.i32();
        }
        // Large maps count their nodes on past 32,767, and their leaves down from 65,535.
        let child = own.u16();
        if usize::from(child) < count { child.into() } else { i32::from(child) - 65_536 }
    };
    records(lump, size, |own| Node { plane: own.index(true), children: [child(own), child(own)] })
}

fn clip_nodes(lumps: &Lumps, planes: usize) -> Vec<Node> {
    let lump = lumps.get(Lump::ClipNodes);
    if !lumps.layout.has_wide_indices() {
        // BSP30ext has either width and does not say which. Read as narrow, a wide leaf becomes a negative plane.
        let narrow = nodes(lump, 8, false);
        let is_sound = lump.len().is_multiple_of(8) && narrow.iter().all(|node| node.plane < planes);
        if lumps.extra.is_empty() || is_sound {
            return narrow;
        }
    }
    nodes(lump, 12, true)
}

fn models(lump: &[u8], hulls: usize) -> Vec<Model> {
    records(lump, 48 + 4 * hulls, |own| {
        let bounds = [own.vec3(), own.vec3()].map(within_reach);
        own.skip(12);
        let root = own.i32();
        let clip_root = own.i32();
        own.skip(4);
        let crouch_root = own.i32();
        own.skip(4 * (hulls - 4));
        Model {
            bounds,
            root,
            clip_root,
            crouch_root,
            leaf_count: own.i32(),
            first_face: own.index(true),
            face_count: own.index(true),
        }
    })
}

/// Hexen II's maps have Quake's version. With the right size of record, the models share out all the faces.
fn has_eight_hulls(lump: &[u8], faces: usize) -> bool {
    let fits = |hulls: usize| {
        let counted: u64 = models(lump, hulls).iter().map(|model| model.face_count as u64).sum();
        counted == faces as u64
    };
    lump.len().is_multiple_of(80) && (!lump.len().is_multiple_of(64) || (fits(8) && !fits(4)))
}
