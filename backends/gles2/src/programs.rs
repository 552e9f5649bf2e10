//! A program for each combination of features that has been drawn.

use std::collections::hash_map::{Entry, HashMap};

use glam::Vec4;
use glow::HasContext;
use grapnel_hal::{Error, Features, Result};

use crate::gl::Gl;

/// The uniform vectors that the skinning shader takes besides its bones, with five to spare for the constants
/// that some compilers keep among them.
pub const VECTORS_BESIDE_BONES: u32 = 16;

/// Attributes, in the order of their locations.
pub const ATTRIBUTES: [&str; 4] = ["a_uv", "a_color", "a_position", "a_normal"];

/// What a program is specialised for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    Triangles {
        skinned: bool,
        textured: bool,
        biased: bool,
        cut_out: bool,
        blended: bool,
        haze: HazeKind,
    },
    /// A sum of this many taps, of which only what is bright may be kept.
    Taps {
        count: u32,
        keep_bright: bool,
    },
    /// The last post pass, with the bits of its [`Features`].
    Compose(u32),
    /// A picture copied into a window.
    Present {
        enlarged: bool,
        dithered: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum HazeKind {
    None,
    Linear,
    Squared,
}

/// The arrays of vectors that a program may have.
#[derive(Clone, Copy)]
pub enum Uniform {
    Vertex,
    Fragment,
    Light,
    Bones,
}

const UNIFORMS: [&str; 4] = ["u_vertex", "u_fragment", "u_light", "u_bones"];
/// Samplers, in the order of their texture units.
const SAMPLERS: [&str; 3] = ["u_image", "u_glow", "u_rays"];

pub struct Program {
    name: glow::Program,
    /// Each that it uses, with the value last sent.
    uniforms: [Option<(glow::UniformLocation, Vec<Vec4>)>; UNIFORMS.len()],
}

pub struct Programs {
    bones: u32,
    places: HashMap<Key, usize>,
    linked: Vec<Program>,
}

impl Programs {
    pub fn new(bones: u32) -> Self {
        Self { bones, places: HashMap::new(), linked: Vec::new() }
    }

    /// Makes a program current, and returns its place.
    pub fn select(&mut self, gl: &Gl, key: Key) -> Result<usize> {
        let place = match self.places.entry(key) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                self.linked.push(link(gl, key, self.bones)?);
                *entry.insert(self.linked.len() - 1)
            }
        };
        // SAFETY: see `Gl`.
        unsafe { gl.use_program(Some(self.linked[place].name)) };
        Ok(place)
    }

    /// Sets a uniform of the current program, which is at `place`. Returns the bytes sent.
    pub fn set(&mut self, gl: &Gl, place: usize, uniform: Uniform, value: &[Vec4]) -> usize {
        match &mut self.linked[place].uniforms[uniform as usize] {
            Some((location, last)) if last != value => {
                value.clone_into(last);
                // SAFETY: see `Gl`.
                unsafe { gl.uniform_4_f32_slice(Some(location), bytemuck::cast_slice(value)) };
                size_of_val(value)
            }
            _ => 0,
        }
    }
}

impl Key {
    /// The vertex and fragment shaders' text.
    fn sources(self, gl: &Gl, bones: u32) -> [String; 2] {
        const TRIANGLES: [&str; 2] =
            [include_str!("shaders/triangles.vert"), include_str!("shaders/triangles.frag")];
        const FILTER: [&str; 2] = [include_str!("shaders/filter.vert"), include_str!("shaders/filter.frag")];
        let (bodies, defines) = match self {
            Self::Triangles { skinned, textured, biased, cut_out, blended, haze } => {
                let switches =
                    [("TEXTURED", textured), ("BIASED", biased), ("CUT_OUT", cut_out), ("BLENDED", blended)];
                let numbers = [("BONES", if skinned { bones } else { 0 }), ("HAZE", haze as u32)];
                (TRIANGLES, [&switches.map(|(name, on)| (name, on.into()))[..], &numbers].concat())
            }
            Self::Taps { .. } | Self::Compose(_) | Self::Present { .. } => {
                let has =
                    |feature: Features| matches!(self, Self::Compose(bits) if bits & feature.bits() != 0);
                let taps = match self {
                    Self::Taps { count, .. } => count,
                    _ if has(Features::SPEED_BLUR) => 4,
                    _ => 1,
                };
                let switches = [
                    ("KEEP_BRIGHT", matches!(self, Self::Taps { keep_bright: true, .. })),
                    ("BLOOM", has(Features::BLOOM)),
                    ("SHAFTS", has(Features::SHAFTS)),
                    ("GRADE", has(Features::GRADE)),
                    ("ENLARGED", matches!(self, Self::Present { enlarged: true, .. })),
                    ("DITHERED", matches!(self, Self::Present { dithered: true, .. })),
                ];
                (FILTER, [&switches.map(|(name, on)| (name, on.into()))[..], &[("TAPS", taps)]].concat())
            }
        };
        let defines: String =
            defines.iter().map(|(name, value)| format!("#define {name} {value}\n")).collect();
        let coarse = if gl.prefers_full_floats { "FINE" } else { "mediump" };
        let prelude = include_str!("shaders/prelude.glsl");
        bodies.map(|body| format!("#version 100\n#define COARSE {coarse}\n{defines}{prelude}{body}"))
    }
}

fn link(gl: &Gl, key: Key, bones: u32) -> Result<Program> {
    // SAFETY: see `Gl`.
    unsafe {
        let name = gl.create_program().map_err(Error::Device)?;
        let mut shaders = Vec::new();
        for (stage, source) in
            [glow::VERTEX_SHADER, glow::FRAGMENT_SHADER].into_iter().zip(key.sources(gl, bones))
        {
            let shader = gl.create_shader(stage).map_err(Error::Device)?;
            gl.shader_source(shader, &source);
            gl.compile_shader(shader);
            gl.attach_shader(name, shader);
            shaders.push(shader);
        }
        (0..)
            .zip(ATTRIBUTES)
            .for_each(|(location, attribute)| gl.bind_attrib_location(name, location, attribute));
        gl.link_program(name);
        let log = (!gl.get_program_link_status(name)).then(|| {
            let logs = shaders.iter().map(|&shader| gl.get_shader_info_log(shader));
            logs.chain([gl.get_program_info_log(name)]).collect::<String>()
        });
        shaders.into_iter().for_each(|shader| gl.delete_shader(shader));
        if let Some(log) = log {
            gl.delete_program(name);
            return Err(Error::Device(format!("the GL driver refused a shader: {}", log.trim())));
        }
        gl.use_program(Some(name));
        for (unit, sampler) in (0..).zip(SAMPLERS) {
            gl.uniform_1_i32(gl.get_uniform_location(name, sampler).as_ref(), unit);
        }
        let uniforms = UNIFORMS.map(|uniform| Some((gl.get_uniform_location(name, uniform)?, Vec::new())));
        Ok(Program { name, uniforms })
    }
}
