//! Turns a list's calls and covers into changes of state and draws.

use std::fmt::Write;

use bytemuck::cast_slice;
use glam::{Mat4, Vec4};
use grapnel_hal::lower::{Call, Calls, Cover, Picture, Program, Sampling};
use grapnel_hal::*;

use crate::Renderer;
use crate::programs::Uniform;
use crate::resources::{Buffers, Resources};
use crate::screen::Pictures;
use crate::state::State;

/// Turns Y over, and takes depth from 0 to W onto −W to W.
const GL_FROM_CLIP: Mat4 =
    Mat4::from_cols(Vec4::X, Vec4::NEG_Y, Vec4::new(0.0, 0.0, 2.0, 0.0), Vec4::new(0.0, 0.0, -1.0, 1.0));

/// A frame being drawn.
struct Frame<'a> {
    state: State<'a>,
    resources: &'a Resources,
    label: &'a mut String,
}

impl Renderer {
    pub(crate) fn draw(&mut self, list: &CommandList) -> Result<FrameStats> {
        // Before the frame starts shadowing state, since making a framebuffer changes bindings.
        list.passes().try_for_each(|pass| self.screens.prepare(&self.gl, pass))?;
        let mut frame = Frame {
            state: State::new(&self.gl, &mut self.programs),
            resources: &self.resources,
            label: &mut self.label,
        };
        let calls = Calls::new(list, &self.resources.meshes, GL_FROM_CLIP);
        let (vertices, indices) = (cast_slice(&list.vertices), cast_slice(calls.indices(&mut self.indices)?));
        if !indices.is_empty() {
            self.resources.frame.fill(&self.gl, vertices, indices, glow::STREAM_DRAW)?;
            frame.state.stats.command_bytes += (vertices.len() + indices.len()) as u32;
        }
        for pass in list.passes() {
            frame.screen(self.screens.get(pass.target.screen)?, pass, &calls)?;
        }
        Ok(frame.state.stats)
    }

    pub(crate) fn present(
        &mut self,
        framebuffer: Option<glow::Framebuffer>,
        size: Size,
        placements: &[Placement],
        depth: ColorDepth,
    ) -> Result<()> {
        self.gl.activate()?;
        let mut frame = Frame {
            state: State::new(&self.gl, &mut self.programs),
            resources: &self.resources,
            label: &mut self.label,
        };
        frame.state.begin(framebuffer, size, Some(Color::BLACK));
        for placement in placements {
            if let Ok(screen) = self.screens.get(placement.screen)
                && let Some(mut cover) = Cover::present(placement, screen.extents.target, size, depth)
            {
                // A window's first row is its bottom one.
                cover.viewport.y = size.height - cover.viewport.y - cover.viewport.height;
                cover.taps[0] = Vec4::new(1.0, -1.0, 0.0, 1.0);
                frame.cover(&cover, screen)?;
            }
        }
        self.gl.check_frame()
    }
}

impl Frame<'_> {
    fn screen<'l>(&mut self, screen: &Pictures, pass: Pass<'l>, calls: &Calls<'l, Buffers>) -> Result<()> {
        let (gl, first) = (self.state.gl, &screen[pass.first_picture()]);
        let samples = screen.samples.as_ref();
        self.state.begin(Some(samples.unwrap_or(first).framebuffer), first.size, Some(pass.target.clear));
        calls.of_views(pass).try_for_each(|call| self.labelled_call(&call, calls))?;
        if let Some(samples) = samples {
            // The scissor also bounds a resolve.
            self.state.scissor(first.size.into());
            samples.resolve(gl, first);
            self.state.begin(Some(first.framebuffer), first.size, None);
        }
        if pass.first_picture() != Picture::Finished {
            gl.discard(&[gl.depth.1]);
        }
        for cover in pass.covers() {
            let surface = &screen[cover.writes];
            self.state.begin(Some(surface.framebuffer), surface.size, Some(Color::BLACK));
            self.cover(&cover, screen)?;
        }
        calls.of_quads(pass).try_for_each(|call| self.labelled_call(&call, calls))?;
        gl.discard(&[gl.depth.1]);
        Ok(())
    }

    /// Makes a call, in a debug group if it has a label and the context has those.
    fn labelled_call<'l>(&mut self, call: &Call<'l, Buffers>, calls: &Calls<'l, Buffers>) -> Result<()> {
        let gl = self.state.gl;
        let Some(groups) = gl.debug_groups else { return self.call(call) };
        let Some(label) = calls.label(call) else { return self.call(call) };
        self.label.clear();
        _ = write!(self.label, "{label}");
        groups.push(gl, self.label);
        let outcome = self.call(call);
        groups.pop(gl);
        outcome
    }

    fn call(&mut self, call: &Call<'_, Buffers>) -> Result<()> {
        let Self { state, resources, .. } = self;
        state.program(Program::Triangles(call.shading))?;
        state.place(call.viewport, call.scissor, call.depth);
        state.raster(call.material.blend, call.material.cull);
        let mut constants = call.constants;
        if let Some(id) = call.material.texture {
            constants.uv_offset += call.material.uv_rounding(resources.textures[id].size);
            state.texture(0, &resources.textures[id], Sampling::from(call.material));
        }
        let [vertex @ .., fragment, style] = constants.vectors();
        state.uniform(Uniform::Vertex, vertex);
        state.uniform(Uniform::Fragment, &[*fragment]);
        state.uniform(Uniform::Style, &[*style]);
        if let Some(skin) = &call.skin {
            let mut bones = [[Vec4::ZERO; 3]; Limits::MAX.bones as usize];
            bones.iter_mut().zip(skin.bones()).for_each(|(to, rows)| *to = rows);
            state.uniform(Uniform::Light, &skin.light());
            state.uniform(Uniform::Bones, bones[..skin.bones().len()].as_flattened());
        }
        let [vertices, indices] =
            [call.vertices_in, call.indices_in].map(|mesh| mesh.unwrap_or(&resources.frame));
        state.vertices(vertices.vertices, Some(call.vertices), call.first_vertex);
        call.ranges().for_each(|range| state.triangles(indices.indices, range));
        Ok(())
    }

    fn cover(&mut self, cover: &Cover, screen: &Pictures) -> Result<()> {
        let Self { state, resources, .. } = self;
        state.program(Program::Cover(cover.kernel))?;
        state.place(cover.viewport, cover.viewport, None);
        state.raster(Blend::Opaque, Cull::None);
        for (unit, (picture, sampling)) in cover.textures().enumerate() {
            state.texture(unit, screen[picture].texture(), sampling);
        }
        state.uniform(Uniform::Vertex, cover.used_taps());
        state.uniform(Uniform::Fragment, &cover.settings);
        state.vertices(resources.cover.vertices, None, 0);
        state.triangles(resources.cover.indices, IndexRange { first: 0, count: 3 });
        Ok(())
    }
}
