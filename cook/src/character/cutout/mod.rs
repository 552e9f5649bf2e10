//! Separates the subject of a picture from its background, and brings it to one size.

mod background;
mod histogram;
mod min_cut;
mod shoes;

use glam::{IVec2, Vec2, Vec3, ivec2};
use image::{Rgba, RgbaImage, imageops};

use self::background::Separated;
use super::grid::{Grid, Mask, bounds, middle};
use super::{Cause, Edge, picture};

/// The subject's longer side in a cut-out, in pixels.
const SIDE: f32 = 640.0;
/// The empty pixels around it.
const MARGIN: i32 = 12;
/// A picture is searched at no more pixels than this.
const SEARCHED_PIXELS: f32 = 240_000.0;
/// The fewest pixels along the subject's longer side in the picture.
const SMALLEST: u32 = 48;
/// The most [`Separated::clutter`] in a background that counts as plain.
const MOST_CLUTTER: f32 = 0.1;

/// What a picture is said to show.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Figure,
    Prop,
}

/// A subject alone, with a margin.
pub struct Cutout {
    /// In sRGB, from 0 to 255.
    pub colors: Grid<Vec3>,
    pub mask: Mask,
    /// The pixels of the mask that have nothing of the background's colour in them.
    pub clean: Mask,
    /// Whether shoes of the floor's colour seem to have been left out.
    pub lacks_shoes: bool,
}

/// What was taken for the subject in a whole picture, at a reduced size.
pub struct Found {
    pub colors: Grid<Vec3>,
    pub mask: Mask,
    /// How much of each pixel is the subject's, at the best size that is known.
    coverage: Grid<f32>,
    /// `None` unless it was found by its colours.
    clutter: Option<f32>,
    /// How many pieces are large enough to be a subject.
    subjects: usize,
    lacks_shoes: bool,
}

fn grid_of<T: Copy>(picture: &RgbaImage, value: impl Fn(Rgba<u8>) -> T) -> Grid<T> {
    let cells = picture.pixels().map(|&pixel| value(pixel)).collect();
    Grid { width: picture.width() as i32, height: picture.height() as i32, cells }
}

fn rgb(Rgba([red, green, blue, _]): Rgba<u8>) -> Vec3 {
    Vec3::from([red, green, blue].map(f32::from))
}

/// The picture's alpha, if enough of it is clear to be a background rather than rounded corners.
fn alpha(picture: &RgbaImage) -> Option<Grid<f32>> {
    let clear = picture.pixels().filter(|pixel| pixel[3] < 128).count();
    (clear > picture.len() / 4 / 20).then(|| grid_of(picture, |pixel| f32::from(pixel[3]) / 255.0))
}

/// What a mask covers: its opaque pixels, or else whichever of light and dark is not in most of its corners.
fn coverage(mask: &RgbaImage) -> Grid<f32> {
    alpha(mask).unwrap_or_else(|| {
        // A mask of labels may have only 0 and 1, or a colour for its subject.
        let values = grid_of(mask, |pixel| rgb(pixel).max_element());
        let brightest = values.cells.iter().copied().fold(1.0, f32::max);
        let corners = [ivec2(0, 0), ivec2(i32::MAX, 0), ivec2(0, i32::MAX), IVec2::MAX];
        let is_inverted =
            corners.iter().filter(|&&corner| values.clamped(corner) > brightest / 2.0).count() > 2;
        values.map(|_, value| if is_inverted { 1.0 - value / brightest } else { value / brightest })
    })
}

impl Found {
    /// Looks for the subject by the `mask`, or else the picture's alpha, or else its colours. Neither may be empty.
    pub fn in_picture(picture: &RgbaImage, mask: Option<&RgbaImage>, subject: Subject) -> Self {
        let (width, height) = (picture.width() as f32, picture.height() as f32);
        let scale = (SEARCHED_PIXELS / (width * height)).sqrt().min(2048.0 / width.max(height)).min(1.0);
        let colors = grid_of(&picture::scaled(picture, scale), rgb);
        let (coverage, clutter, lacks_shoes) = match mask.map(coverage).or_else(|| alpha(picture)) {
            Some(coverage) => (coverage, None, false),
            None => {
                let Separated { figure, clutter, lacks_shoes } = background::separate(&colors, subject);
                (figure.map(|_, is_set| f32::from(is_set)).blurred(1), Some(clutter), lacks_shoes)
            }
        };
        let stretch = size(&coverage) / size(&colors);
        let all = colors.map(|cell, _| coverage.sample(middle(cell) * stretch) > 0.5);

        // A collar of the background's colour may part a head from its body, so pieces that lie close count as one.
        let mut pieces = all.dilated(all.height as f32 / 200.0).components();
        pieces.iter_mut().for_each(|cells| cells.retain(|&cell| all[cell]));
        let height = |cells: &[IVec2]| bounds(cells.iter().copied()).map_or(0, |(low, high)| high.y - low.y);
        let is_subject = |cells: &&Vec<IVec2>| {
            cells.len() * 5 > pieces[0].len() && height(cells) * 5 > height(&pieces[0]) * 2
        };
        let subjects: Vec<_> = pieces.iter().filter(is_subject).collect();
        let mask = all.with_only(subjects.iter().flat_map(|cells| cells.iter().copied()));
        Self { colors, mask, coverage, clutter, subjects: subjects.len(), lacks_shoes }
    }

    /// Takes the subject out of the picture that it was found in, if there is one and it is whole.
    pub fn cut_out(&self, picture: &RgbaImage) -> Result<Cutout, Cause> {
        if self.clutter.is_some_and(|clutter| clutter > MOST_CLUTTER) {
            return Err(Cause::Cluttered);
        }
        let (low, high) = bounds(self.mask.members()).ok_or(Cause::Nothing)?;
        let whole = Vec2::new(picture.width() as f32, picture.height() as f32);
        let enlarge = whole / size(&self.mask);
        let longest = ((high - low).as_vec2() * enlarge).max_element();
        if longest < (SMALLEST as f32).max(whole.max_element() / 12.0) {
            return Err(Cause::TooSmall);
        }
        if self.subjects > 1 {
            return Err(Cause::Several(self.subjects));
        }
        if let Some(edge) = self.cutting_edge((high - low).max_element()) {
            return Err(Cause::CutOff(edge));
        }

        let start = ((low - 1).as_vec2() * enlarge).floor().max(Vec2::ZERO);
        let extent = ((high + 1).as_vec2() * enlarge).ceil().min(whole) - start;
        let (corner, pixels) = (start.as_uvec2(), extent.as_uvec2());
        let cropped = imageops::crop_imm(picture, corner.x, corner.y, pixels.x, pixels.y).to_image();
        let scale = SIDE / longest;
        let inner = grid_of(&picture::scaled(&cropped, scale), rgb);
        let (width, height) = (inner.width + 2 * MARGIN, inner.height + 2 * MARGIN);
        let colors = Grid::from_fn(width, height, |cell| inner.clamped(cell - MARGIN));
        let near = self.mask.dilated(1.5);
        let mask = colors.map(|cell, _| {
            let place = (start + middle(cell - MARGIN) / size(&inner) * extent) / whole;
            inner.contains(cell - MARGIN)
                && near.at(place * size(&near))
                && self.coverage.sample(place * size(&self.coverage)) > 0.5
        });
        // The outline is known to about a pixel of whatever it came from.
        let uncertainty = scale * (whole.y / self.coverage.height as f32).max(1.0);
        let clean = mask.eroded((1.2 + 1.3 * uncertainty).min(7.0));
        if clean.area() == 0 {
            Err(Cause::TooSmall)
        } else {
            Ok(Cutout { colors, mask, clean, lacks_shoes: self.lacks_shoes })
        }
    }

    /// The edge of the picture that cuts through a subject whose longer side is `length`.
    fn cutting_edge(&self, length: i32) -> Option<Edge> {
        let last = ivec2(self.mask.width, self.mask.height) - 1;
        // The cut leaves out a pixel or two along an edge that it takes for background.
        let inset = if self.clutter.is_some() { self.mask.width / 60 + 1 } else { 0 };
        let contact = |edge: Edge, inward: i32| {
            let distance = |cell: IVec2| match edge {
                Edge::Top => cell.y,
                Edge::Bottom => last.y - cell.y,
                Edge::Left => cell.x - inset,
                Edge::Right => last.x - cell.x - inset,
            };
            self.mask.members().filter(|&cell| distance(cell) == inward).count() as f32 / length as f32
        };
        // What only touches an edge is round, so much more of it lies a little farther in.
        let cuts = |edge: Edge, least: f32| contact(edge, 0) > least.max(0.72 * contact(edge, length / 50));
        let edges = [(Edge::Bottom, 0.04), (Edge::Top, 0.04), (Edge::Left, 0.02), (Edge::Right, 0.02)];
        // A cut-out that was trimmed to its outline touches all four edges, with as much as the soles of its feet.
        let is_trimmed = self.clutter.is_none() && edges.iter().all(|&(edge, _)| contact(edge, 0) > 0.0);
        edges.into_iter().find(|&(edge, least)| !is_trimmed && cuts(edge, least)).map(|(edge, _)| edge)
    }
}

fn size<T>(grid: &Grid<T>) -> Vec2 {
    ivec2(grid.width, grid.height).as_vec2()
}
