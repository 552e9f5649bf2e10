//! What each draw of a pass did to each pixel, for a frame debugger.

use glam::Vec3;
use grapnel_hal::{Color, CommandList, Error, FrameStats, Image, Pass, Result};

use crate::Soft;
use crate::frame::Frame;
use crate::geometry::Triangle;
use crate::tile::Tracer;
use crate::triangle::edge::PIXEL;

/// What one draw, or one run of quads, did.
#[derive(Clone, Debug, Default)]
pub struct DrawTrace {
    /// The triangles that it was given.
    pub triangles: u32,
    /// Those that culling and clipping left. A corner is X and Y in pixels, and its depth in metres.
    pub rasterised: Vec<[Vec3; 3]>,
    /// The fragments that they covered, as [`FrameStats::fragments`] counts them.
    pub fragments: u64,
    /// Those that passed the depth test.
    pub passed: u64,
    /// Each pixel that it covered, once, in no particular order.
    pub touches: Vec<Touch>,
}

/// What one draw did to one pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Touch {
    /// The pixel's column, on the canvas if the draw is on one.
    pub x: u16,
    /// Its row.
    pub y: u16,
    /// How many of the draw's triangles covered it, up to 255.
    pub covered: u8,
    /// Whether any of them passed the depth test.
    pub passed: bool,
    /// The pixel after the draw, with its samples averaged; `None` if the draw left it alone.
    pub color: Option<Color>,
    /// The depth in metres that the draw stored, at its nearest sample; 0 if it stored none.
    pub depth: f32,
}

impl Soft {
    /// Draws a pass of a valid list one draw at a time, with the code that [`submit`](grapnel_hal::Backend::submit)
    /// uses, and returns a trace of each draw and then of each run of quads. No screen changes.
    ///
    /// The quads are drawn over `under_quads`, which has the target's size. Beyond `most_touches` in all, the error is
    /// [`Error::Exhausted`].
    pub fn trace(
        &mut self,
        list: &CommandList,
        pass: Pass,
        under_quads: &Image,
        most_touches: usize,
    ) -> Result<Vec<DrawTrace>> {
        let Self { pool, resources, plan, bins, .. } = self;
        let (level, precision) = (self.instructions.0, &self.capabilities.precision);
        plan.make(list, pass, pass.target.size, resources, precision, &mut FrameStats::default())?;
        plan.pose(list, resources, level, pool);
        let frame = Frame { list, resources, plan, precision, target: pass.target, level };
        let (world, overlay) = bins.fill(&frame, pool);

        let mut traces = vec![DrawTrace::default(); plan.batches.len()];
        for call in &plan.calls {
            let triangles = &mut traces[call.batch].triangles;
            *triangles =
                triangles.saturating_add(call.picked.map_or(call.triangles.len() as u32, u32::count_ones));
        }
        for triangle in world.iter().chain(overlay).flat_map(|chunk| &chunk.triangles) {
            let batch = Triangle::batch_of(triangle.tag);
            let perspective = plan.looks[plan.batches[batch].look as usize].perspective;
            traces[batch].rasterised.push([0, 1, 2].map(|corner| {
                let [x, y] = triangle.corners[corner].map(|at| at as f32 / PIXEL as f32);
                let distance = triangle.distance[corner];
                Vec3::new(x, y, if perspective { distance.recip() } else { distance })
            }));
        }

        let mut tracer = Tracer::new(&frame, &mut traces, most_touches);
        if tracer.draw(world, pass.drawn_size(), None)
            && tracer.draw(overlay, pass.target.size, Some(under_quads))
        {
            return Ok(traces);
        }
        let available = most_touches.saturating_mul(size_of::<Touch>());
        let needed = traces.iter().map(|trace| size_of_val(&trace.touches[..])).sum();
        Err(Error::Exhausted { what: "room for the pixels of a trace", needed, available })
    }
}
