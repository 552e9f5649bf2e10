//! The backend's Cg, translated ahead of time, and what the patcher makes of it.

use grapnel_gxm::api::{Attribute, Component, Parameter, PictureFactor, Program};
use grapnel_gxm::programs::Source;
use grapnel_hal::Result;
use grapnel_hal::glam::{Vec4, Vec4Swizzles, vec2, vec3, vec4};

use super::broken;

/// The most inputs or outputs of any program.
pub const REGISTERS: usize = 12;

pub type Registers = [Vec4; REGISTERS];

/// Takes inputs, uniforms, and a way to sample a texture unit at an input, which may be divided by its Z; fills
/// outputs. `false` is a discard.
type Run = fn(&Registers, &[Vec4], &dyn Fn(usize, usize, bool) -> Vec4, &mut Registers) -> bool;

pub struct Translated {
    pub name: &'static str,
    hash: u32,
    /// Each one's semantic, or an attribute's name, with its components.
    pub inputs: &'static [(&'static str, usize)],
    pub outputs: &'static [(&'static str, usize)],
    /// Each one's name and length in vectors.
    pub uniforms: &'static [(&'static str, usize)],
    /// The texture units that it samples, from the first.
    pub units: usize,
    pub run: Run,
}

#[allow(unused, clippy::all, reason = "generated")]
const TRANSLATED: &[Translated] = include!("translated.inc");

pub fn translated(source: &Source) -> Result<&'static Translated> {
    TRANSLATED.iter().find(|program| program.hash == source.hash()).ok_or_else(|| {
        let command =
            "cargo run -p grapnel-gxm --example translate > conformance/src/models/gxm/translated.inc";
        broken(format_args!("the model's copy of {} is stale; run `{command}`", source.name))
    })
}

impl Translated {
    /// A parameter is its program, and its place among the inputs and then the uniforms.
    pub fn parameter(&self, program: Program, name: &str) -> Option<Parameter> {
        let place = self.inputs.iter().chain(self.uniforms).position(|(own, _)| *own == name)?;
        Some(Parameter(program.0 << 8 | place as u32))
    }

    /// A buffer in which whatever is not written shows.
    pub fn fresh_uniforms(&self) -> Vec<Vec4> {
        vec![Vec4::NAN; self.uniforms.iter().map(|(_, len)| len).sum()]
    }

    /// The vectors of a uniform of `program`.
    pub fn uniform(&self, program: Program, parameter: Parameter) -> Option<std::ops::Range<usize>> {
        let place = place(program, parameter)?.checked_sub(self.inputs.len())?;
        let first = self.uniforms.get(..place)?.iter().map(|(_, len)| len).sum();
        Some(first..first + self.uniforms.get(place)?.1)
    }
}

pub fn place(program: Program, parameter: Parameter) -> Option<usize> {
    (parameter.0 >> 8 == program.0).then_some(parameter.0 as usize & 0xff)
}

#[derive(Clone)]
pub struct PatchedVertex {
    pub program: Program,
    pub code: &'static Translated,
    /// One for each input, in order.
    pub attributes: Vec<Attribute>,
    pub stride: usize,
}

#[derive(Clone, Copy)]
pub struct PatchedFragment {
    pub program: Program,
    pub code: &'static Translated,
    pub multisample: bool,
    pub blend: Option<PictureFactor>,
}

pub fn size_of_component(component: Component) -> usize {
    match component {
        Component::U8 | Component::I8 | Component::U8Normalized => 1,
        Component::U16 | Component::I16 => 2,
        Component::F32 => 4,
    }
}

impl PatchedVertex {
    pub fn fetch(&self, vertex: &[u8]) -> Registers {
        let mut inputs = [Vec4::W; REGISTERS];
        for (input, attribute) in inputs.iter_mut().zip(&self.attributes) {
            let components = vertex[attribute.offset.into()..].chunks(size_of_component(attribute.component));
            for (value, bytes) in input.as_mut().iter_mut().zip(components.take(attribute.count.into())) {
                *value = match attribute.component {
                    Component::U8 => bytes[0].into(),
                    Component::I8 => (bytes[0] as i8).into(),
                    Component::U8Normalized => f32::from(bytes[0]) / 255.0,
                    Component::U16 => bytemuck::pod_read_unaligned::<u16>(bytes).into(),
                    Component::I16 => bytemuck::pod_read_unaligned::<i16>(bytes).into(),
                    Component::F32 => bytemuck::pod_read_unaligned(bytes),
                };
            }
        }
        inputs
    }
}
