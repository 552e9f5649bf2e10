//! Collects the outlines that a font's large glyphs are drawn from.

use grapnel_scene::painter::{Outline, Segment};
use ttf_parser::{Face, OutlineBuilder};

/// The outline of each of `characters` in a font file. It is empty for one that has none.
pub fn outlines(file: &[u8], characters: &[char]) -> Vec<Outline> {
    let face = Face::parse(file, 0).ok();
    let outline = |&character: &char| {
        let face = face.as_ref()?;
        let mut tracer = Tracer::default();
        face.outline_glyph(face.glyph_index(character)?, &mut tracer)?;
        Some(tracer.outline)
    };
    characters.iter().map(|character| outline(character).unwrap_or_default()).collect()
}

#[derive(Default)]
struct Tracer {
    outline: Outline,
    last: [i16; 2],
}

impl Tracer {
    fn step_to(&mut self, [x, y]: [f32; 2]) -> [i16; 2] {
        let point = [x.round() as i16, y.round() as i16];
        let last = std::mem::replace(&mut self.last, point);
        [point[0].saturating_sub(last[0]), point[1].saturating_sub(last[1])]
    }
}

impl OutlineBuilder for Tracer {
    fn move_to(&mut self, x: f32, y: f32) {
        let step = self.step_to([x, y]);
        self.outline.0.push(Segment::Move(step));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let step = self.step_to([x, y]);
        self.outline.0.push(Segment::Line(step));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let steps = [[x1, y1], [x, y]].map(|point| self.step_to(point));
        self.outline.0.push(Segment::Quadratic(steps));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let steps = [[x1, y1], [x2, y2], [x, y]].map(|point| self.step_to(point));
        self.outline.0.push(Segment::Cubic(steps));
    }

    fn close(&mut self) {}
}
