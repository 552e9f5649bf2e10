//! A frame as the calls and covers of [`grapnel_hal::lower`], which `gles2` and `wgpu` spell in their own APIs.

use std::collections::HashMap;

use bytemuck::cast_slice;
use glam::{Mat4, Vec4};
use grapnel_hal::lower::{Call, Calls, Cover, Uploaded};
use grapnel_hal::{Capture, Command, Material, MeshId, Result, Slots};

use super::commands::{self, LastFrame};
use super::listing::{Line, Listing, vectors};

pub fn list(capture: &Capture) -> Result<Listing> {
    let frame = LastFrame::of(capture)?;
    let list = &frame.played;
    let mut meshes = Slots::default();
    for (index, &command) in list.commands.iter().enumerate() {
        if let Some((played, (named, mesh))) = commands::mesh(command).zip(frame.mesh(index)) {
            meshes.insert(played, Uploaded::new(mesh, named));
        }
    }
    let calls = Calls::new(list, &meshes, Mat4::IDENTITY);
    let mut writer = Writer { frame: &frame, lines: Vec::new(), command: 0, held: HashMap::new() };
    for (range, pass) in commands::passes(list) {
        let samples = if pass.target.multisample { 4 } else { 1 };
        let (picture, size, clear) = (pass.first_picture(), pass.drawn_size(), pass.target.clear);
        writer.command = range.start;
        writer.begin(format!("{picture:?}, {size}, samples {samples}, clear {clear}"));

        let mut drawing = range.clone().filter(|&index| frame.draw_calls(index) > 0);
        for (call, index) in calls.of_views(pass).zip(&mut drawing) {
            writer.call(index, &call);
        }
        let post = range.clone().find(|&index| matches!(list.commands[index], Command::Post(_)));
        writer.command = post.filter(|_| pass.post.is_some()).unwrap_or(range.start);
        for cover in pass.covers() {
            writer.cover(&cover);
        }
        for (call, index) in calls.of_quads(pass).zip(&mut drawing) {
            writer.call(index, &call);
        }
    }
    Ok(Listing { lines: writer.lines })
}

struct Writer<'a> {
    frame: &'a LastFrame,
    lines: Vec<Line>,
    /// The command that lines are being written for.
    command: usize,
    /// The fields that each piece of state was last given.
    held: HashMap<&'static str, String>,
}

fn switches<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.map(|name| format!(" {name}")).collect()
}

impl Writer<'_> {
    fn write(&mut self, name: &str, fields: String) {
        self.lines.push(Line::new(Some(self.command), name, fields));
    }

    /// Writes a line unless the state has these fields already.
    fn set(&mut self, name: &'static str, fields: String) {
        if self.held.insert(name, fields.clone()).as_ref() != Some(&fields) {
            self.write(name, fields);
        }
    }

    fn begin(&mut self, picture: String) {
        self.held.clear();
        self.write("begin", picture);
    }

    fn call(&mut self, index: usize, call: &Call<MeshId>) {
        self.command = index;
        let Material { blend, cull, filter, wrap, .. } = *call.material;
        let constants = &call.constants;
        self.set(
            "program",
            format!("triangles{}", switches(call.shading.iter_names().map(|(name, _)| name))),
        );
        self.set("viewport", call.viewport.to_string());
        self.set("scissor", call.scissor.to_string());
        let depth = |slice| format!("slice {slice:?}, write {}", blend.writes_depth());
        self.set("depth", call.depth.map_or("off".into(), depth));
        self.set("blend", format!("{blend:?}"));
        self.set("cull", format!("{cull:?}"));
        if let Some((id, _)) = self.frame.texture(index) {
            self.set(
                "texture",
                format!("{id:?}, {filter:?}, wrap {wrap:?}, mip bias {}", constants.mip_bias),
            );
            self.set("uv", format!("scale {}, offset {}", constants.uv_scale, constants.uv_offset));
        }
        self.set("clip_from_vertex", vectors(constants.clip_from_vertex.as_ref()));
        if call.haze.is_some() {
            self.set("haze", format!("plane {}, colour {}", constants.haze_plane, constants.haze_color));
        }
        if call.shading.is_styled() {
            let (cells, depth, swell) = (constants.snap_cells, constants.affine_depth, constants.swell);
            self.set("style", format!("snap cells {cells}, affine depth {depth}, swell {swell}"));
        }
        if let Some(skin) = &call.skin {
            self.set("light", vectors(cast_slice(&skin.light())));
            self.set("bones", vectors(cast_slice(&skin.bones().collect::<Vec<[Vec4; 3]>>())));
        }
        let place =
            |mesh: Option<&MeshId>| mesh.map_or("the frame's own".into(), |id| format!("mesh {id:?}"));
        let (layout, stride) = (call.vertices, call.vertices.stride());
        let first = call.first_vertex;
        self.set(
            "vertices",
            format!("{}, {layout:?}, stride {stride}, from {first}", place(call.vertices_in)),
        );
        self.set("indices", place(call.indices_in));
        for range in call.ranges() {
            self.write("draw", format!("{} indices from {}", range.count, range.first));
        }
    }

    fn cover(&mut self, cover: &Cover) {
        self.begin(format!("{:?}", cover.writes));
        let effects = switches(cover.kernel.effects.iter_names().map(|(name, _)| name));
        self.write("program", format!("cover TAPS={}{effects}", cover.kernel.taps));
        self.write("viewport", cover.viewport.to_string());
        for (picture, sampling) in cover.textures() {
            self.write("texture", format!("{picture:?}, {:?}", sampling.filter));
        }
        self.write("taps", vectors(cast_slice(cover.used_taps())));
        self.write("settings", vectors(cast_slice(&cover.settings)));
        self.write("cover", String::new());
        self.held.clear();
    }
}
