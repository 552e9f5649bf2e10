//! The frame debugger: what each command of a capture's last frame costs, and what it does to the picture.
//!
//! ```
//! use grapnel_conformance::{Suite, inspect::Inspection};
//! use grapnel_hal::Capabilities;
//!
//! let full = Capabilities::full("");
//! let capture = Suite::standard().filtered(&["depth/cubes"]).cases[0].record(&full)?;
//! let inspection = Inspection::new(&capture, &full)?;
//! let costliest = inspection.commands.iter().max_by_key(|command| command.fragments).unwrap();
//! assert!(costliest.triangles > 0);
//! # Ok::<(), grapnel_hal::Error>(())
//! ```

mod calls;
pub(crate) mod commands;
mod layer;
pub(crate) mod listing;
mod page;

use std::ops::Range;

use grapnel_hal::{Capabilities, Capture, Command, Device, Image, Pass, Result, Size};
use grapnel_soft::{DrawTrace, Soft};
use serde::Serialize;

use self::commands::LastFrame;
use self::layer::Layer;
pub use self::listing::{LISTERS, Line, Lister, Listing};

/// The most pixels that a frame's commands may cover, each counted once for every command that covers it.
pub const MOST_PIXELS: usize = 40_000_000;

/// One command's figures. They are those of the reference.
#[derive(Clone, Debug, Default, Serialize)]
pub struct CommandFigures {
    /// Its place in the frame, as `replay --until` takes it.
    pub index: usize,
    /// [`Command::name`].
    pub kind: &'static str,
    /// What a person would call it; empty if nothing says.
    pub label: String,
    /// Its arguments, in words.
    pub summary: String,
    /// The screen that it draws on.
    pub screen: &'static str,
    /// The draw calls that it needs, on a device that splits none.
    pub calls: u32,
    /// The triangles that it gives the device.
    pub triangles: u32,
    /// The triangles that culling and clipping leave.
    pub rasterised: usize,
    /// The fragments that those cover, before the depth test.
    pub fragments: u64,
    /// The fragments that pass the depth test.
    pub passed: u64,
    /// The screen's pixels that it writes and that no later opaque or cut-out draw writes again.
    pub visible: usize,
    /// How many parts of the state differ from the draw before.
    pub state_changes: usize,
    /// Their names.
    pub changed: Vec<&'static str>,
    /// Its texture's handle.
    pub texture: Option<String>,
    /// That texture's levels and palette, as they are stored.
    pub texture_bytes: usize,
}

/// A capture's last frame, drawn by the reference one command at a time.
pub struct Inspection {
    /// One for each command.
    pub commands: Vec<CommandFigures>,
    layers: Vec<Layer>,
    frame: LastFrame,
    /// How many frames the capture has.
    frames: usize,
}

impl Inspection {
    /// Draws the frame with these capabilities' precision. Beyond [`MOST_PIXELS`] the error is
    /// [`Exhausted`](grapnel_hal::Error::Exhausted).
    pub fn new(capture: &Capture, like: &Capabilities) -> Result<Self> {
        let frame = LastFrame::of(capture)?;
        let mut device = Device::new(Soft::like(like));
        frame.capture.play(&mut device)?;
        let mut inspection =
            Self { commands: Vec::new(), layers: Vec::new(), frames: capture.lists().count(), frame };
        let played = inspection.frame.played.clone();
        for (range, pass) in commands::passes(&played) {
            inspection.add_pass(&mut device, range, pass)?;
        }
        let list = &inspection.frame.list;
        let described = commands::summaries(list).into_iter().zip(commands::state_changes(list));
        for (figures, (summary, changed)) in inspection.commands.iter_mut().zip(described) {
            figures.summary = summary;
            figures.state_changes = changed.len();
            figures.changed = changed;
        }
        Ok(inspection)
    }

    fn add_pass(&mut self, device: &mut Device<Soft>, range: Range<usize>, pass: Pass) -> Result<()> {
        let Self { frame, layers, .. } = self;
        let (list, size) = (&frame.played, pass.target.size);
        let mut room = MOST_PIXELS - layers.iter().map(|layer| layer.pixels.len()).sum::<usize>();
        layer::reserve(&mut room, size.area() * (1 + usize::from(pass.post.is_some())))?;

        let mut picture_of = |keep: fn(&Command) -> bool| -> Result<Image> {
            let mut part = list.clone();
            part.commands = list.commands[range.clone()].iter().copied().filter(keep).collect();
            device.submit(&part)?;
            device.picture([pass.target.screen])
        };
        let cleared = picture_of(|command| matches!(command, Command::Target(_)))?;
        let under_quads = picture_of(|command| !matches!(command, Command::Quads(_)))?;
        let traces = device.backend_mut().trace(list, pass, &under_quads, room);
        let mut traces = traces.map_err(|_| layer::too_many_pixels())?.into_iter();

        for index in range.clone() {
            let command = list.commands[index];
            let trace = match commands::material(command) {
                Some(_) => traces.next().expect("a trace of each draw"),
                None => DrawTrace::default(),
            };
            let texture = frame.texture(index);
            self.commands.push(CommandFigures {
                index,
                kind: command.name(),
                label: commands::label(&frame.list, index),
                screen: commands::screen_name(pass.target.screen),
                calls: frame.draw_calls(index),
                triangles: trace.triangles,
                rasterised: trace.rasterised.len(),
                fragments: trace.fragments,
                passed: trace.passed,
                texture: texture.map(|(id, _)| format!("{id:?}")),
                texture_bytes: texture.map_or(0, |(_, texture)| texture.texels.len() + texture.palette.len()),
                ..CommandFigures::default()
            });
            layers.push(match command {
                Command::Target(_) => Layer::of_picture(&cleared),
                Command::Post(_) if pass.post.is_some() => Layer::of_picture(&under_quads),
                Command::Draw(_) => Layer::of_draw(trace, size, pass.canvas, &mut room)?,
                _ => Layer::of_draw(trace, size, None, &mut room)?,
            });
        }
        self.count_visible(range, size);
        Ok(())
    }

    fn count_visible(&mut self, pass: Range<usize>, size: Size) {
        let mut is_hidden = vec![false; size.area()];
        for index in pass.rev() {
            let Some(material) = commands::material(self.frame.list.commands[index]) else { continue };
            for pixel in self.layers[index].pixels.iter().filter(|pixel| pixel.color.is_some()) {
                let is_hidden = &mut is_hidden[pixel.place as usize];
                self.commands[index].visible += usize::from(!*is_hidden);
                *is_hidden |= material.blend.writes_depth();
            }
        }
    }

    /// The picture on a command's screen once that command is done, put together as the page does it.
    ///
    /// # Panics
    /// If the frame has no command at `index`.
    pub fn picture(&self, index: usize) -> Image {
        let mut passes = commands::passes(&self.frame.list);
        let (range, pass) = passes.find(|(range, _)| range.contains(&index)).expect("a command's index");
        let mut picture = Image::new(pass.target.size, pass.target.clear);
        for pixel in self.layers[range.start..=index].iter().flat_map(|layer| &layer.pixels) {
            if let Some(color) = pixel.color {
                picture.pixels_mut()[pixel.place as usize] = color;
            }
        }
        picture
    }

    /// The figures of each command, with their totals.
    pub fn to_json(&self) -> serde_json::Value {
        let sum = |figure: fn(&CommandFigures) -> u64| self.commands.iter().map(figure).sum::<u64>();
        serde_json::json!({
            "frames": self.frames,
            "calls": sum(|command| command.calls.into()),
            "triangles": sum(|command| command.triangles.into()),
            "fragments": sum(|command| command.fragments),
            "state_changes": sum(|command| command.state_changes as u64),
            "texture_bytes": self.textures().values().map(|&index| self.commands[index].texture_bytes).sum::<usize>(),
            "commands": self.commands,
        })
    }

    /// Each texture that the frame uses, with one command that uses it.
    fn textures(&self) -> std::collections::BTreeMap<grapnel_hal::TextureId, usize> {
        (0..self.commands.len()).filter_map(|index| Some((self.frame.texture(index)?.0, index))).collect()
    }
}
