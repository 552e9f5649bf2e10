//! A program for each combination of features that has been drawn.

use std::collections::hash_map::{Entry, HashMap};

use glam::Vec4;
use glow::HasContext;
use grapnel_hal::lower::Program;
use grapnel_hal::{Error, Result};

use crate::gl::Gl;

/// The uniform vectors that the skinning shader takes besides its bones, with four to spare for the constants
/// that some compilers keep among them.
pub const VECTORS_BESIDE_BONES: u32 = 16;

/// Attributes, in the order of their locations.
pub const ATTRIBUTES: [&str; 4] = ["a_uv", "a_color", "a_position", "a_normal"];

/// The arrays of vectors that a program may have.
#[derive(Clone, Copy)]
pub enum Uniform {
    Vertex,
    Fragment,
    Style,
    Light,
    Bones,
}

const UNIFORMS: [&str; 5] = ["u_vertex", "u_fragment", "u_style", "u_light", "u_bones"];
/// Samplers, in the order of their texture units.
const SAMPLERS: [&str; 3] = ["u_image", "u_glow", "u_rays"];

struct Linked {
    name: glow::Program,
    /// Each that it uses, with the value last sent.
    uniforms: [Option<(glow::UniformLocation, Vec<Vec4>)>; UNIFORMS.len()],
}

pub struct Programs {
    bones: u32,
    places: HashMap<Program, usize>,
    linked: Vec<Linked>,
    /// The place of the one last selected.
    current: usize,
}

impl Programs {
    pub fn new(bones: u32) -> Self {
        Self { bones, places: HashMap::new(), linked: Vec::new(), current: 0 }
    }

    pub fn select(&mut self, gl: &Gl, program: Program) -> Result<()> {
        self.current = match self.places.entry(program) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                self.linked.push(link(gl, sources(gl, program, self.bones))?);
                *entry.insert(self.linked.len() - 1)
            }
        };
        // SAFETY: see `Gl`.
        unsafe { gl.use_program(Some(self.linked[self.current].name)) };
        Ok(())
    }

    /// Sets a uniform of the current program. Returns the bytes sent.
    pub fn set(&mut self, gl: &Gl, uniform: Uniform, value: &[Vec4]) -> usize {
        match &mut self.linked[self.current].uniforms[uniform as usize] {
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

/// The vertex and fragment shaders' text.
fn sources(gl: &Gl, program: Program, bones: u32) -> [String; 2] {
    let bodies = match program {
        Program::Triangles(_) => {
            [include_str!("shaders/triangles.vert"), include_str!("shaders/triangles.frag")]
        }
        Program::Cover(_) => [include_str!("shaders/cover.vert"), include_str!("shaders/cover.frag")],
    };
    let coarse = if gl.prefers_full_floats { "FINE" } else { "mediump" };
    let mut head = format!("#version 100\n#define COARSE {coarse}\n#define BONES {bones}\n");
    head.extend(program.switches().iter().map(|(name, value)| format!("#define {name} {value}\n")));
    bodies.map(|body| [&head, include_str!("shaders/prelude.glsl"), body].concat())
}

fn link(gl: &Gl, sources: [String; 2]) -> Result<Linked> {
    // SAFETY: see `Gl`.
    unsafe {
        let name = gl.create_program().map_err(Error::Device)?;
        let mut shaders = Vec::new();
        for (stage, source) in [glow::VERTEX_SHADER, glow::FRAGMENT_SHADER].into_iter().zip(sources) {
            let shader = gl.create_shader(stage).map_err(Error::Device)?;
            gl.shader_source(shader, &source);
            gl.compile_shader(shader);
            gl.attach_shader(name, shader);
            shaders.push(shader);
        }
        for (location, attribute) in (0..).zip(ATTRIBUTES) {
            gl.bind_attrib_location(name, location, attribute);
        }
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
        Ok(Linked { name, uniforms })
    }
}
