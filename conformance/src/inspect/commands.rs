//! How the debugger reads a capture's last frame and its commands.

use std::ops::Range;

use grapnel_hal::*;

/// A capture's last frame, validated, with the resources that it is drawn with.
pub(crate) struct LastFrame {
    /// The capture, without the steps that follow that frame.
    pub capture: Capture,
    /// The frame in the capture's handles, which are those that people are shown.
    pub list: CommandList,
    /// The frame in the handles of any fresh device that has played `capture`.
    pub played: CommandList,
    /// Such a device.
    pub device: Device<Recorder>,
}

impl LastFrame {
    pub fn of(capture: &Capture) -> Result<Self> {
        let nothing = || Error::Call { call: "inspect", rule: Rule::Malformed("the capture draws nothing") };
        let is_frame = |step: &Step| matches!(step, Step::Submit(list) if !list.commands.is_empty());
        let last = capture.steps.iter().rposition(is_frame).ok_or_else(nothing)?;
        let capture = Capture { steps: capture.steps[..=last].to_vec() };
        let mut device = Device::new(Recorder::default());
        capture.play(&mut device)?;
        let list = capture.lists().next_back().ok_or_else(nothing)?.clone();
        let played = device.backend().capture.lists().next_back().ok_or_else(nothing)?.clone();
        Ok(Self { capture, list, played, device })
    }

    /// The texture of the command at `index`, under the capture's name for it.
    pub fn texture(&self, index: usize) -> Option<(TextureId, &Texture)> {
        let [named, played] = [&self.list, &self.played].map(|list| material(list.commands[index])?.texture);
        Some((named?, self.device.texture(played?)?))
    }

    /// The mesh of the command at `index`, under the capture's name for it.
    pub fn mesh(&self, index: usize) -> Option<(MeshId, &Mesh)> {
        let [named, played] = [&self.list, &self.played].map(|list| mesh(list.commands[index]));
        Some((named?, self.device.mesh(played?)?))
    }

    /// How many draw calls the command at `index` needs, on a device that splits none.
    pub fn draw_calls(&self, index: usize) -> u32 {
        let list = &self.list;
        let picks = list.commands[..index]
            .iter()
            .rev()
            .take_while(|command| material(**command).is_none())
            .find_map(|command| if let Command::Picks(picks) = command { Some(*picks) } else { None });
        match (list.commands[index], picks) {
            (Command::Draw(_), Some(picks)) => u32::from(Pick::count(&list[picks]) > 0),
            (Command::Draw(Draw { shape: Shape::Cells { ranges, .. }, .. }), _) => {
                list[ranges].iter().filter(|range| range.count > 0).count() as u32
            }
            (Command::Draw(Draw { shape: Shape::Geometry(geometry), .. }), _)
            | (Command::Quads(Quads { geometry, .. }), _) => u32::from(geometry.indices.count > 0),
            _ => self.mesh(index).map_or(0, |(_, mesh)| u32::from(mesh.whole().count > 0)),
        }
    }
}

/// Each pass of a valid list, with the indices of its commands.
pub(crate) fn passes(list: &CommandList) -> impl Iterator<Item = (Range<usize>, Pass<'_>)> {
    let mut start = 0;
    let ranges = list.commands.chunk_by(|_, next| !matches!(next, Command::Target(_))).map(move |commands| {
        start += commands.len();
        start - commands.len()..start
    });
    ranges.zip(list.passes())
}

/// A command's material, if it draws triangles.
pub(crate) fn material(mut command: Command) -> Option<Material> {
    command.material_mut().copied()
}

pub(crate) fn mesh(mut command: Command) -> Option<MeshId> {
    command.mesh_mut().copied()
}

/// A command's style, if it has one.
pub(crate) fn style_mut(command: &mut Command) -> Option<&mut Style> {
    if let Command::Style(style) = command { Some(style) } else { None }
}

pub(crate) fn screen_name(screen: Screen) -> &'static str {
    match screen {
        Screen::Main => "main screen",
        Screen::RightEye => "right eye",
        Screen::Second => "second screen",
    }
}

/// What a person would call the command at `index`; empty if nothing says.
pub(crate) fn label(list: &CommandList, index: usize) -> String {
    match &list.commands[index] {
        Command::Target(target) => screen_name(target.screen).into(),
        Command::Post(post) => {
            let names: Vec<_> = post.features().iter_names().map(|(name, _)| name).collect();
            names.join(", ").replace('_', " ").to_lowercase()
        }
        _ => list.label_of(index).map(|label| label.to_string()).unwrap_or_default(),
    }
}

/// What the capture's listing says of each command, after its index, its kind and its label.
pub(crate) fn summaries(list: &CommandList) -> Vec<String> {
    let list = CommandList { labels: DrawLabels::default(), ..list.clone() };
    let after_word = |line: &str| line.trim_start().split_once(' ').unwrap_or_default().1.to_owned();
    list.to_string().lines().map(|line| after_word(&after_word(line)).trim_start().into()).collect()
}

/// All that a device must be told again when it differs between two draws.
#[derive(Clone, Copy, Default)]
struct State {
    view: Option<View>,
    scissor: Option<Rect>,
    style: Style,
    kind: &'static str,
    mesh: Option<MeshId>,
    material: Material,
}

/// For each command that draws triangles, the parts of the state that differ from the draw before it.
pub(crate) fn state_changes(list: &CommandList) -> Vec<Vec<&'static str>> {
    let mut held = State::default();
    let mut wanted = State::default();
    let mut changes = Vec::new();
    for mut command in list.commands.iter().copied() {
        match command {
            Command::View(view) => wanted = State { view: Some(view), ..State::default() },
            Command::Quads(quads) => wanted = State { scissor: Some(quads.scissor), ..State::default() },
            _ => {}
        }
        if let Some(style) = style_mut(&mut command) {
            wanted.style = *style;
        }
        let Some(material) = material(command) else {
            changes.push(Vec::new());
            continue;
        };
        wanted = State { kind: command.name(), mesh: mesh(command), material, ..wanted };
        let old = held.material;
        let parts = [
            ("view", held.view != wanted.view),
            ("scissor", held.scissor != wanted.scissor),
            ("vertex layout", held.kind != wanted.kind),
            ("mesh", wanted.mesh.is_some() && held.mesh != wanted.mesh),
            ("style", held.style != wanted.style),
            ("texture", old.texture != material.texture),
            ("filter", old.filter != material.filter),
            ("wrap", old.wrap != material.wrap),
            ("mip bias", old.mip_bias != material.mip_bias),
            ("UV offset", old.uv_offset != material.uv_offset),
            ("blend", old.blend != material.blend),
            ("cull", old.cull != material.cull),
            ("haze", old.hazed != material.hazed),
        ];
        changes.push(parts.iter().filter(|(_, differs)| *differs).map(|(name, _)| *name).collect());
        held = wanted;
    }
    changes
}

/// Shows `visit` the index of each command that draws triangles, with a list that draws only those. The index of a
/// target comes with a list that draws none.
pub(crate) fn each_draw_alone(
    list: &CommandList,
    mut visit: impl FnMut(usize, &CommandList) -> Result<()>,
) -> Result<()> {
    let mut alone = list.clone();
    for (range, _) in passes(list) {
        alone.commands = vec![list.commands[range.start]];
        visit(range.start, &alone)?;
        let (mut view, mut style, mut picks) = (None, None, None);
        for index in range {
            let command = list.commands[index];
            let before = match command {
                Command::Draw(_) => [view, style, picks.take()],
                Command::Quads(_) => [None; 3],
                _ => {
                    match command {
                        Command::View(_) => (view, style) = (Some(command), None),
                        Command::Style(_) => style = Some(command),
                        Command::Picks(_) => picks = Some(command),
                        _ => {}
                    }
                    continue;
                }
            };
            alone.commands.truncate(1);
            alone.commands.extend(before.into_iter().flatten().chain([command]));
            visit(index, &alone)?;
        }
    }
    Ok(())
}
