//! One frame, as plain data.

mod draw;
mod label;
mod material;
mod pass;
mod pick;
mod post;
mod style;
mod view;

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::{Index, Range};

use glam::Affine3;
use serde::{Deserialize, Serialize};

pub use self::{draw::*, label::*, material::*, pass::*, pick::*, post::*, style::*, view::*};
use crate::{Limits, MeshId, Rect};

/// One step of a frame. Each target is followed by views with their draws, at most one post, then quads.
///
/// Styles and picks may come among a view's draws.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Command {
    /// Begins a screen's picture and clears it.
    Target(Target),
    /// Sets the camera for the draws that follow.
    View(View),
    /// Draws triangles through the current view.
    Draw(Draw),
    /// Filters all that has been drawn on the target.
    Post(Post),
    /// Draws in pixels, over everything.
    Quads(Quads),
    /// Sets how the draws that follow treat their vertices.
    Style(Style),
    /// Chooses the triangles of the view's next draw, which has a mesh.
    Picks(Span<Pick>),
}

impl Command {
    /// Its kind, as errors and listings name it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Target(_) => "target",
            Self::View(_) => "view",
            Self::Draw(Draw { shape: Shape::Cells { .. }, .. }) => "cells",
            Self::Draw(Draw { shape: Shape::Skinned { .. }, .. }) => "skinned",
            Self::Draw(Draw { shape: Shape::Geometry(_), .. }) => "geometry",
            Self::Post(_) => "post",
            Self::Quads(_) => "quads",
            Self::Style(_) => "style",
            Self::Picks(_) => "picks",
        }
    }

    /// Its material, if it draws.
    pub fn material_mut(&mut self) -> Option<&mut Material> {
        match self {
            Self::Draw(Draw { material, .. }) | Self::Quads(Quads { material, .. }) => Some(material),
            _ => None,
        }
    }

    /// Its mesh, if it draws one.
    pub fn mesh_mut(&mut self) -> Option<&mut MeshId> {
        match self {
            Self::Draw(Draw { shape: Shape::Cells { mesh, .. } | Shape::Skinned { mesh, .. }, .. }) => {
                Some(mesh)
            }
            _ => None,
        }
    }
}

/// A run of items in one of a list's arrays; `list[span]` is the slice.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Span<T> {
    /// The first item.
    pub first: u32,
    /// How many.
    pub count: u32,
    #[serde(skip)]
    item: PhantomData<T>,
}

impl<T> Span<T> {
    /// Appends `items` to `array` and spans them.
    pub fn append(array: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Self {
        let first = array.len();
        array.extend(items);
        Self { first: first as u32, count: (array.len() - first) as u32, item: PhantomData }
    }

    /// The positions of its items.
    pub fn range(&self) -> Range<usize> {
        self.first as usize..self.first as usize + self.count as usize
    }
}

impl<T> core::fmt::Debug for Span<T> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "{}+{}", self.first, self.count)
    }
}

/// A frame: commands, and the arrays that they point into. Reused from frame to frame, it stops allocating.
///
/// Commands may share spans, so a second eye costs only a second set of commands. Any prefix of a valid
/// list's commands is valid.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CommandList {
    /// The steps, in order.
    pub commands: Vec<Command>,
    /// For [`Shape::Cells`].
    pub ranges: Vec<IndexRange>,
    /// For [`Shape::Skinned`].
    pub bones: Vec<Affine3>,
    /// For [`Geometry`].
    pub vertices: Vec<FrameVertex>,
    /// For [`Geometry`].
    pub indices: Vec<u16>,
    /// For [`Command::Picks`].
    pub picks: Vec<Pick>,
    /// What people call the things that it draws.
    pub labels: DrawLabels,
}

impl CommandList {
    /// Empties the list and keeps its memory.
    pub fn clear(&mut self) {
        self.commands.clear();
        self.ranges.clear();
        self.bones.clear();
        self.vertices.clear();
        self.indices.clear();
        self.picks.clear();
        self.labels.clear();
    }

    /// Begins a screen's picture.
    pub fn target(&mut self, target: Target) {
        self.commands.push(Command::Target(target));
    }

    /// Sets the camera for the draws that follow.
    pub fn view(&mut self, view: View) {
        self.commands.push(Command::View(view));
    }

    /// Sets the [`Target::canvas`] of the target that was begun last.
    pub fn canvas(&mut self, canvas: Canvas) {
        let last = self.commands.iter_mut().rfind(|command| matches!(command, Command::Target(_)));
        if let Some(Command::Target(target)) = last {
            target.canvas = Some(canvas);
        }
    }

    /// Sets the style of the draws that follow in this view.
    pub fn style(&mut self, style: Style) {
        self.commands.push(Command::Style(style));
    }

    /// Chooses the triangles of the next draw.
    pub fn picks(&mut self, picks: impl IntoIterator<Item = Pick>) {
        let picks = Span::append(&mut self.picks, picks);
        self.commands.push(Command::Picks(picks));
    }

    /// Draws ranges of a static mesh.
    pub fn cells(
        &mut self,
        material: Material,
        mesh: MeshId,
        transform: Affine3,
        ranges: impl IntoIterator<Item = IndexRange>,
    ) {
        let ranges = Span::append(&mut self.ranges, ranges);
        self.draw(material, Shape::Cells { mesh, transform, ranges });
    }

    /// Draws a skinned mesh.
    pub fn skinned(&mut self, material: Material, mesh: MeshId, light: Light, bones: &[Affine3]) {
        let bones = Span::append(&mut self.bones, bones.iter().copied());
        self.draw(material, Shape::Skinned { mesh, light, bones });
    }

    /// Draws triangles made for this frame, in world space.
    pub fn geometry(
        &mut self,
        material: Material,
        vertices: impl IntoIterator<Item = FrameVertex>,
        indices: impl IntoIterator<Item = u16>,
    ) {
        let vertices = Span::append(&mut self.vertices, vertices);
        let indices = Span::append(&mut self.indices, indices);
        self.draw(material, Shape::Geometry(Geometry { vertices, indices }));
    }

    /// Draws a shape whose data is already in the list's arrays.
    #[inline]
    pub fn draw(&mut self, material: Material, shape: Shape) {
        self.commands.push(Command::Draw(Draw { material, shape }));
    }

    /// Filters what has been drawn.
    pub fn post(&mut self, post: Post) {
        self.commands.push(Command::Post(post));
    }

    /// Draws quads in pixels, inside `scissor`. They join the previous command if it draws the same way.
    pub fn quads(&mut self, material: Material, scissor: Rect, quads: impl IntoIterator<Item = Quad>) {
        let material = Material { cull: Cull::None, hazed: false, ..material };
        for Quad(corners) in quads {
            let vertices = Span::append(&mut self.vertices, corners);
            let open = match self.commands.last_mut() {
                Some(Command::Quads(last))
                    if (last.material, last.scissor) == (material, scissor)
                        && last.geometry.vertices.range().end == vertices.range().start
                        && last.geometry.indices.range().end == self.indices.len()
                        && last.geometry.vertices.count + 4 <= Limits::CORE.vertices =>
                {
                    Some(&mut last.geometry)
                }
                _ => None,
            };
            let base = open.as_ref().map_or(0, |geometry| geometry.vertices.count as u16);
            let indices = Span::append(&mut self.indices, Quad::INDICES.map(|index| base + index));
            if let Some(geometry) = open {
                geometry.vertices.count += vertices.count;
                geometry.indices.count += indices.count;
            } else {
                let geometry = Geometry { vertices, indices };
                self.commands.push(Command::Quads(Quads { material, scissor, geometry }));
            }
        }
    }
}

macro_rules! index_by_span {
    ($($array:ident: $item:ty),*) => {$(
        impl Index<Span<$item>> for CommandList {
            type Output = [$item];

            fn index(&self, span: Span<$item>) -> &[$item] {
                &self.$array[span.range()]
            }
        }
    )*};
}

index_by_span!(ranges: IndexRange, bones: Affine3, vertices: FrameVertex, indices: u16, picks: Pick);
