//! The Cg programs, and every patched form of them that a frame may need.

use alloc::{format, vec::Vec};
use core::ffi::CStr;

use grapnel_hal::lower::Vertices;
use grapnel_hal::{Blend, Error, Result};

use crate::api::*;

/// The length of `bones` in `surface_vertex.cg`, in threes.
pub(crate) const BONES: usize = 32;

/// A program's whole text.
#[derive(Clone, Copy, Debug)]
pub struct Source {
    /// A name for files and messages.
    pub name: &'static str,
    /// Which kind it is.
    pub stage: Stage,
    /// Cg, with its entry point named `main`.
    pub text: &'static str,
}

impl Source {
    /// The CRC-32 of its text without carriage returns, which names what is made from it.
    pub fn hash(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        self.text.split('\r').for_each(|part| hasher.update(part.as_bytes()));
        hasher.finalize()
    }

    /// The name of its compiled form in a cache.
    pub fn cache_name(&self) -> alloc::string::String {
        format!("{}-{:08x}.gxp", self.name, self.hash())
    }
}

macro_rules! source {
    ($name:literal, $stage:ident, $file:literal $(, $flag:literal = $value:literal)*) => {
        Source {
            name: $name,
            stage: Stage::$stage,
            text: concat!($("#define ", $flag, " ", $value, "\n",)* include_str!(concat!("../programs/", $file, ".cg"))),
        }
    };
}

/// Every program.
pub const SOURCES: [Source; 13] = [
    source!("world", Vertex, "surface_vertex", "SKINNED" = 0, "GENERAL" = 0),
    source!("world_general", Vertex, "surface_vertex", "SKINNED" = 0, "GENERAL" = 1),
    source!("skin", Vertex, "surface_vertex", "SKINNED" = 1, "GENERAL" = 0),
    source!("skin_general", Vertex, "surface_vertex", "SKINNED" = 1, "GENERAL" = 1),
    source!("taps", Vertex, "taps_vertex"),
    source!("surface", Fragment, "surface_fragment", "CUT_OUT" = 0, "AFFINE" = 0),
    source!("surface_affine", Fragment, "surface_fragment", "CUT_OUT" = 0, "AFFINE" = 1),
    source!("cut_out", Fragment, "surface_fragment", "CUT_OUT" = 1, "AFFINE" = 0),
    source!("cut_out_affine", Fragment, "surface_fragment", "CUT_OUT" = 1, "AFFINE" = 1),
    source!("filter", Fragment, "filter_fragment"),
    source!("composite", Fragment, "composite_fragment"),
    source!("copy", Fragment, "copy_fragment", "DITHERED" = 0),
    source!("dither", Fragment, "copy_fragment", "DITHERED" = 1),
];

/// The name, offset, type and count of each attribute of a vertex.
type Attributes = [(&'static CStr, u16, Component, u8)];

/// A static vertex has the first three.
const MESH: &Attributes = &[
    (c"aUv", 0, Component::U16, 2),
    (c"aColor", 4, Component::U8Normalized, 4),
    (c"aPosition", 8, Component::I16, 3),
    (c"aBones", 14, Component::U8, 2),
    (c"aNormal", 16, Component::I8, 3),
    (c"aWeight", 19, Component::U8, 1),
];
/// A cover reads the first two.
const FRAME: &Attributes = &[
    (c"aUv", 0, Component::F32, 2),
    (c"aPosition", 12, Component::F32, 3),
    (c"aColor", 8, Component::U8Normalized, 4),
];

/// A patched program, with its uniforms in the order in which a draw gives their values.
pub(crate) struct Patched<P> {
    pub program: P,
    pub uniforms: Vec<Parameter>,
}

pub(crate) struct Programs {
    vertex: Vec<Patched<VertexProgram>>,
    fragment: Vec<FragmentProgram>,
    pub taps: Patched<VertexProgram>,
    pub filter: Patched<FragmentProgram>,
    pub composite: Patched<FragmentProgram>,
    pub copy: Patched<FragmentProgram>,
    pub dither: Patched<FragmentProgram>,
}

impl Programs {
    /// Patches everything now, so that no frame waits for the patcher.
    pub fn new(api: &mut impl Api) -> Result<Self> {
        let mut programs = [Program(0); SOURCES.len()];
        for (program, source) in programs.iter_mut().zip(&SOURCES) {
            *program = api.register_program(source)?;
        }
        let [
            world,
            world_general,
            skin,
            skin_general,
            taps,
            ref surfaces @ ..,
            filter,
            composite,
            copy,
            dither,
        ] = programs;

        let mut vertex = Vec::new();
        for (vertices, attributes, [plain, general], uniforms) in [
            (Vertices::Static, &MESH[..3], [world, world_general], &[c"call"][..]),
            (Vertices::Skinned, MESH, [skin, skin_general], &[c"call", c"light", c"bones"]),
            (Vertices::Frame, FRAME, [world, world_general], &[c"call"]),
        ] {
            vertex.push(patch_vertex(api, plain, vertices, attributes, uniforms)?);
            vertex.push(patch_vertex(
                api,
                general,
                vertices,
                attributes,
                &[uniforms, &[c"general"]].concat(),
            )?);
        }

        let mut fragment = Vec::new();
        let (whole, cut_out) = surfaces.split_at(2);
        let (blended, additive) = (Some(PictureFactor::OneMinusAlpha), Some(PictureFactor::One));
        for (pair, factor) in [(whole, None), (cut_out, None), (whole, blended), (whole, additive)] {
            for multisample in [false, true] {
                fragment.push(api.patch_fragment(pair[0], world, multisample, factor)?);
                fragment.push(api.patch_fragment(pair[1], world_general, multisample, factor)?);
            }
        }

        let mut cover = |program, uniforms: &[&CStr]| -> Result<_> {
            let uniforms = parameters(api, program, uniforms)?;
            Ok(Patched { program: api.patch_fragment(program, taps, false, None)?, uniforms })
        };
        Ok(Self {
            vertex,
            fragment,
            filter: cover(filter, &[c"weights", c"keep"])?,
            composite: cover(composite, &[c"settings"])?,
            copy: cover(copy, &[])?,
            dither: cover(dither, &[])?,
            taps: patch_vertex(api, taps, Vertices::Frame, &FRAME[..2], &[c"taps"])?,
        })
    }

    /// The general program also has clip planes for a scissor, and every style.
    pub fn vertex(&self, vertices: Vertices, general: bool) -> &Patched<VertexProgram> {
        &self.vertex[vertices as usize * 2 + usize::from(general)]
    }

    /// An affine one follows a general vertex program.
    pub fn fragment(&self, blend: Blend, multisample: bool, affine: bool) -> FragmentProgram {
        self.fragment[blend as usize * 4 + usize::from(multisample) * 2 + usize::from(affine)]
    }
}

fn parameters(api: &mut impl Api, program: Program, names: &[&CStr]) -> Result<Vec<Parameter>> {
    let missing = |name| Error::Device(format!("a compiled program lacks the parameter {name:?}"));
    names.iter().map(|name| api.find_parameter(program, name).ok_or_else(|| missing(name))).collect()
}

fn patch_vertex(
    api: &mut impl Api,
    program: Program,
    vertices: Vertices,
    parts: &Attributes,
    uniforms: &[&CStr],
) -> Result<Patched<VertexProgram>> {
    let inputs = parameters(api, program, &parts.iter().map(|part| part.0).collect::<Vec<_>>())?;
    let attribute =
        |(parameter, &(_, offset, component, count))| Attribute { parameter, offset, component, count };
    let attributes: Vec<_> = inputs.into_iter().zip(parts).map(attribute).collect();
    Ok(Patched {
        program: api.patch_vertex(program, &attributes, vertices.stride() as u16)?,
        uniforms: parameters(api, program, uniforms)?,
    })
}
