//! The Cg programs, and every patched form of them that a frame may need.

use alloc::{format, vec::Vec};
use core::ffi::CStr;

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
pub const SOURCES: [Source; 9] = [
    source!("world", Vertex, "surface_vertex", "SKINNED" = 0, "FRAMED" = 0),
    source!("world_framed", Vertex, "surface_vertex", "SKINNED" = 0, "FRAMED" = 1),
    source!("skin", Vertex, "surface_vertex", "SKINNED" = 1, "FRAMED" = 0),
    source!("skin_framed", Vertex, "surface_vertex", "SKINNED" = 1, "FRAMED" = 1),
    source!("taps", Vertex, "taps_vertex"),
    source!("surface", Fragment, "surface_fragment", "CUT_OUT" = 0),
    source!("cut_out", Fragment, "surface_fragment", "CUT_OUT" = 1),
    source!("filter", Fragment, "filter_fragment"),
    source!("composite", Fragment, "composite_fragment"),
];

/// A vertex's stride, and the name, offset, type and count of each attribute.
type Layout = (u16, &'static [(&'static CStr, u16, Component, u8)]);

const SKINNED: Layout = (
    20,
    &[
        (c"aUv", 0, Component::U16, 2),
        (c"aColor", 4, Component::U8Normalized, 4),
        (c"aPosition", 8, Component::I16, 3),
        (c"aBones", 14, Component::U8, 2),
        (c"aNormal", 16, Component::I8, 3),
        (c"aWeight", 19, Component::U8, 1),
    ],
);
const STATIC: Layout = (16, SKINNED.1.split_at(3).0);
const FLOAT: Layout = (
    24,
    &[
        (c"aUv", 0, Component::F32, 2),
        (c"aPosition", 12, Component::F32, 3),
        (c"aColor", 8, Component::U8Normalized, 4),
    ],
);
const UNCOLORED: Layout = (FLOAT.0, FLOAT.1.split_at(2).0);

/// Where a draw's vertices come from.
#[derive(Clone, Copy)]
pub(crate) enum Vertices {
    Static,
    Skinned,
    Float,
}

/// A patched program, with its uniforms in the order in which a draw gives their values.
pub(crate) struct Patched<P> {
    pub program: P,
    pub uniforms: Vec<Parameter>,
}

pub(crate) struct Programs {
    /// By [`Vertices`], then by whether they are framed.
    pub surface_vertex: Vec<[Patched<VertexProgram>; 2]>,
    /// By [`Blend`], then by whether they are multisampled.
    pub surface_fragment: Vec<[FragmentProgram; 2]>,
    pub taps: Patched<VertexProgram>,
    pub filter: Patched<FragmentProgram>,
    pub composite: Patched<FragmentProgram>,
}

impl Programs {
    /// Patches everything now, so that no frame waits for the patcher.
    pub fn new(api: &mut impl Api) -> Result<Self> {
        let mut programs = [Program(0); SOURCES.len()];
        for (program, source) in programs.iter_mut().zip(&SOURCES) {
            *program = api.register_program(source)?;
        }
        let [world, world_framed, skin, skin_framed, taps, surface, cut_out, filter, composite] = programs;

        let mut surface_vertex = Vec::new();
        for (layout, [whole, framed], own) in [
            (STATIC, [world, world_framed], &[][..]),
            (SKINNED, [skin, skin_framed], &[c"bones", c"light"]),
            (FLOAT, [world, world_framed], &[]),
        ] {
            let uniforms = [&[c"toClip", c"toDepth", c"toUv", c"hazeCurve", c"hazeColor"], own].concat();
            let with_frame = [&uniforms[..], &[c"frame"]].concat();
            surface_vertex
                .push([vertex(api, whole, layout, &uniforms)?, vertex(api, framed, layout, &with_frame)?]);
        }

        let mut surface_fragment = Vec::new();
        for blend in [Blend::Opaque, Blend::CutOut, Blend::Blended, Blend::Additive] {
            let (program, factor) = match blend {
                Blend::Opaque => (surface, None),
                Blend::CutOut => (cut_out, None),
                Blend::Blended => (surface, Some(PictureFactor::OneMinusAlpha)),
                Blend::Additive => (surface, Some(PictureFactor::One)),
            };
            let mut patch = |multisample| api.patch_fragment(program, world, multisample, factor);
            surface_fragment.push([patch(false)?, patch(true)?]);
        }

        let mut post = |program, uniforms: &[&CStr]| -> Result<_> {
            Ok(Patched {
                program: api.patch_fragment(program, taps, false, None)?,
                uniforms: parameters(api, program, uniforms)?,
            })
        };
        let filter = post(filter, &[c"weights", c"keep"])?;
        let composite = post(composite, &[c"added", c"grade", c"shadows", c"highlights"])?;
        Ok(Self {
            surface_vertex,
            surface_fragment,
            taps: vertex(api, taps, UNCOLORED, &[c"taps"])?,
            filter,
            composite,
        })
    }
}

fn parameters(api: &mut impl Api, program: Program, names: &[&CStr]) -> Result<Vec<Parameter>> {
    let missing = |name| Error::Device(format!("a compiled program lacks the parameter {name:?}"));
    names.iter().map(|name| api.find_parameter(program, name).ok_or_else(|| missing(name))).collect()
}

fn vertex(
    api: &mut impl Api,
    program: Program,
    (stride, parts): Layout,
    uniforms: &[&CStr],
) -> Result<Patched<VertexProgram>> {
    let inputs = parameters(api, program, &parts.iter().map(|part| part.0).collect::<Vec<_>>())?;
    let attribute =
        |(parameter, &(_, offset, component, count))| Attribute { parameter, offset, component, count };
    let attributes: Vec<_> = inputs.into_iter().zip(parts).map(attribute).collect();
    Ok(Patched {
        program: api.patch_vertex(program, &attributes, stride)?,
        uniforms: parameters(api, program, uniforms)?,
    })
}
