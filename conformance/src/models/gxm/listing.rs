//! A frame's calls as text.

use grapnel_gxm::Gxm;
use grapnel_gxm::api::{ColorSurface, Scene, TextureState};
use grapnel_hal::{Capture, Device, Pass, Result};

use super::context::{Call, Log};
use super::{Model, programs};
use crate::inspect::commands::LastFrame;
use crate::inspect::listing::{Line, Listing, OwnDraws, Role, tie, vectors};

pub fn list(capture: &Capture) -> Result<Listing> {
    let frame = LastFrame::of(capture)?;
    let mut device = Device::new(Gxm::new(Model { trace: Some(Vec::new()), ..Model::default() })?);
    frame.capture.play(&mut device)?;
    let own_draws = |pass: Pass| {
        // Multisampled views are copied if no post does that, and a cover of part of a picture comes after a clear.
        let copies = u32::from(pass.target.multisample && pass.post.is_none());
        let covers = pass
            .covers()
            .map(|cover| 1 + u32::from(cover.viewport != pass.extents().size(cover.writes).into()));
        OwnDraws { clears: 1, covers: copies + covers.sum::<u32>() }
    };
    Ok(tie(device.backend().api().last_frame.clone(), &frame, own_draws, |index| frame.draw_calls(index)))
}

fn scene(Scene { color, depth, .. }: &Scene) -> String {
    let ColorSurface { data, size, stride, downscale } = color;
    let samples = if *downscale { 4 } else { 1 };
    let depth = depth.map_or("no depth".into(), |depth| format!("depth at {:#x}", depth.data));
    format!("{size}, samples {samples}, colour at {data:#x}, stride {stride}, {depth}")
}

fn texture(
    unit: u32,
    TextureState { data, texels, size, levels, sampling, lod_bias }: &TextureState,
) -> String {
    let bias = (*lod_bias as f32 - 31.0) / 8.0;
    let (filter, wrap) = (sampling.filter, sampling.wrap);
    format!(
        "unit {unit}, {texels:x?} at {data:#x}, {size}, levels {levels}, {filter:?}, wrap {wrap:?}, bias {bias}"
    )
}

impl Model {
    /// A call that is about to be carried out.
    pub(super) fn describe(&self, call: &Call, log: &Log) -> (Role, Line) {
        let reserve;
        let (name, fields) = match call {
            Call::BeginScene(index) => ("sceGxmBeginScene", scene(&log.scenes[*index])),
            Call::EndScene(notify) => {
                ("sceGxmEndScene", notify.map(|number| format!("notifying {number}")).unwrap_or_default())
            }
            Call::Present(display, data, size) => {
                ("sceGxmDisplayQueueAddEntry", format!("buffer {display} at {data:#x}, {size}"))
            }
            Call::Viewport([x, y, z]) => {
                ("sceGxmSetViewport", format!("offset and scale of x {x:?}, y {y:?}, z {z:?}"))
            }
            Call::CullMode(mode) => ("sceGxmSetCullMode", format!("{mode:?}")),
            Call::Depth(test, write) => {
                let function = if *test { "LessEqual" } else { "Always" };
                ("sceGxmSetFrontDepthFunc", format!("{function}, write {write}"))
            }
            Call::VertexProgram(program) => {
                let patched = &self.vertex_programs[program.0 as usize];
                ("sceGxmSetVertexProgram", format!("{}, stride {}", patched.code.name, patched.stride))
            }
            Call::FragmentProgram(program) => {
                let patched = &self.fragment_programs[program.0 as usize];
                let blend =
                    patched.blend.map_or("no blending".into(), |factor| format!("picture x {factor:?}"));
                ("sceGxmSetFragmentProgram", format!("{}, {blend}", patched.code.name))
            }
            Call::ReserveUniforms(stage) => {
                reserve = format!("sceGxmReserve{stage:?}DefaultUniformBuffer");
                (reserve.as_str(), String::new())
            }
            Call::Uniform(stage, parameter, values) => {
                let uniform = self.current(*stage).and_then(|(program, code)| {
                    code.inputs.iter().chain(code.uniforms).nth(programs::place(program, *parameter)?)
                });
                let uniform = uniform.map_or("unknown", |(name, _)| name);
                ("sceGxmSetUniformDataF", format!("{uniform} = {}", vectors(log.values(values))))
            }
            Call::Texture(unit, state) => ("sceGxmSetFragmentTexture", texture(*unit, state)),
            Call::Vertices(data) => ("sceGxmSetVertexStream", format!("{data:#x}")),
            Call::Draw(indices, count) => ("sceGxmDraw", format!("{count} indices at {indices:#x}")),
        };
        let role = match call {
            Call::Draw(..) => Role::Draw,
            Call::Viewport(_) => Role::View,
            _ => Role::Other,
        };
        (role, Line::new(None, name, fields))
    }
}
