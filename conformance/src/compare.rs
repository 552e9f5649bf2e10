//! The comparer: it forgives edge rules and dither, and still sees one missing wire.

use std::fmt;

use grapnel_hal::{Color, Image, Size};
use serde::Serialize;

/// How far two pictures may differ. A pixel is *bad* when a channel of it, in either picture, lies more than
/// `levels` outside the range of the other picture's pixels within `reach` of it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Tolerance {
    /// Out of 255.
    pub levels: u8,
    /// In pixels: 1 is a 3 × 3 neighbourhood, and 0 the pixel alone.
    pub reach: u32,
    /// The most bad pixels that may touch one another, corners included.
    pub blob: u32,
    /// The side of the largest square that may be all bad.
    pub block: u32,
    /// The largest share of the picture that may be bad, for faults that scatter.
    pub share: f32,
    /// The largest mean difference of a channel, in levels.
    pub bias: f32,
}

impl Tolerance {
    /// The tolerance of every backend, and of every case that gives no reason for another.
    ///
    /// A ledge thinner than a pixel comes and goes in runs when a vertex rounds the other way. The blob
    /// leaves room for such runs in a game's frames; the block catches small things that are solid.
    pub const DEFAULT: Self = Self { levels: 10, reach: 1, blob: 24, block: 2, share: 0.005, bias: 2.0 };

    /// The default, counted in the pixels of a canvas that has been enlarged `scale` times.
    pub const fn on_canvas(scale: u32) -> Self {
        let Self { reach, blob, block, .. } = Self::DEFAULT;
        Self { reach: reach * scale, blob: blob * scale * scale, block: block * scale, ..Self::DEFAULT }
    }
}

/// The figures that a [`Tolerance`] limits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Figures {
    /// Pixels that differ at all.
    pub differing: u32,
    /// The largest difference in any channel.
    pub largest: u8,
    /// Bad pixels.
    pub bad: u32,
    /// Their share of the picture.
    pub share: f32,
    /// The most of them that touch.
    pub blob: u32,
    /// The top pixel of that blob, as X and Y.
    pub blob_at: [u32; 2],
    /// The side of the largest square of them.
    pub block: u32,
    /// The mean of result minus reference in red, green and blue.
    pub bias: [f32; 3],
}

impl Figures {
    /// The limits that these figures break, in words; empty for a pass.
    pub fn faults(&self, tolerance: &Tolerance) -> Vec<String> {
        let Self { blob, block, share, blob_at: [x, y], bias: [r, g, b], .. } = *self;
        let mut faults = Vec::new();
        if blob > tolerance.blob {
            faults.push(format!("a blob of {blob} bad pixels at ({x}, {y})"));
        } else if block > tolerance.block {
            faults.push(format!("a solid {block}x{block} block of bad pixels"));
        } else if share > tolerance.share {
            faults.push(format!("{:.2}% of the pixels are bad", share * 100.0));
        }
        if self.bias.iter().any(|bias| bias.abs() > tolerance.bias) {
            faults.push(format!("a mean bias of {r:+.1} red, {g:+.1} green, {b:+.1} blue"));
        }
        faults
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { differing, largest, bad, blob, block, bias: [r, g, b], .. } = self;
        write!(f, "{differing} pixels differ, by up to {largest}; {bad} bad; ")?;
        write!(f, "largest blob {blob}; largest block {block}; bias {r:+.2} {g:+.2} {b:+.2}")
    }
}

/// Two pictures cannot be compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the pictures differ in size: {0} and {1}")]
pub struct SizeMismatch(pub Size, pub Size);

/// Two pictures, compared. Alpha is ignored.
pub struct Comparison<'a> {
    /// What was measured.
    pub figures: Figures,
    tolerance: Tolerance,
    pictures: [&'a Image; 2],
    /// The places of the bad pixels, in order.
    bad: Vec<usize>,
}

/// Compares `result` with `reference`, both ways.
pub fn compare<'a>(
    reference: &'a Image,
    result: &'a Image,
    tolerance: &Tolerance,
) -> Result<Comparison<'a>, SizeMismatch> {
    let size = reference.size();
    if size != result.size() {
        return Err(SizeMismatch(size, result.size()));
    }
    let (mut sums, mut differing, mut largest, mut bad) = ([0i64; 3], 0, 0, Vec::new());
    for (y, (expected, actual)) in (0..).zip(reference.rows().zip(result.rows())) {
        let (mut row_sums, mut row_largest) = ([0i32; 3], 0);
        for (&from, &to) in expected.iter().zip(actual) {
            let gap = gap(from, to);
            differing += u32::from(gap > 0);
            row_largest = row_largest.max(gap);
            for (channel, sum) in row_sums.iter_mut().enumerate() {
                *sum += i32::from(to.to_array()[channel]) - i32::from(from.to_array()[channel]);
            }
        }
        sums = [0, 1, 2].map(|channel| sums[channel] + i64::from(row_sums[channel]));
        largest = largest.max(row_largest);
        // A pixel is in its own neighbourhood, so only the few that differ widely can be bad.
        if row_largest > tolerance.levels {
            let is_bad = |&x: &u32| {
                gap(expected[x as usize], actual[x as usize]) > tolerance.levels
                    && (strays(reference, result, x, y, tolerance)
                        || strays(result, reference, x, y, tolerance))
            };
            bad.extend((0..size.width).filter(is_bad).map(|x| (y * size.width + x) as usize));
        }
    }
    let area = size.area().max(1) as f32;
    let (blob, blob_at) = largest_blob(&bad, size);
    let figures = Figures {
        differing,
        largest,
        bad: bad.len() as u32,
        share: bad.len() as f32 / area,
        blob,
        blob_at,
        block: largest_block(&bad, size),
        bias: sums.map(|sum| sum as f32 / area),
    };
    Ok(Comparison { figures, tolerance: *tolerance, pictures: [reference, result], bad })
}

impl Comparison<'_> {
    /// The limits that are broken, in words; empty for a pass.
    pub fn faults(&self) -> Vec<String> {
        self.figures.faults(&self.tolerance)
    }

    /// Whether the pictures agree.
    pub fn passes(&self) -> bool {
        self.faults().is_empty()
    }

    /// The reference in dim grey, with each difference in the colour of its part in the verdict.
    ///
    /// A bad pixel is red, and the worst are the purest red. A difference that adds to a bias over the limit is
    /// amber. Any other is forgiven, and blue.
    pub fn heat_map(&self) -> Image {
        let [reference, result] = self.pictures;
        let adds_to_bias = |from: Color, to: Color| {
            self.figures.bias.iter().enumerate().any(|(channel, &bias)| {
                let change = f32::from(to.to_array()[channel]) - f32::from(from.to_array()[channel]);
                bias.abs() > self.tolerance.bias && change * bias > 0.0
            })
        };
        let mut map = Image::from_fn(reference.size(), |x, y| {
            let (from, to) = (reference[(x, y)], result[(x, y)]);
            let grey = ((u32::from(from.r) + 2 * u32::from(from.g) + u32::from(from.b)) / 16) as u8;
            let gap = gap(from, to).min(16);
            if adds_to_bias(from, to) {
                Color::rgb(grey + 112 + gap * 4, grey + 72 + gap * 3, 0)
            } else {
                Color::rgb(grey, grey + gap * 5, grey + gap * 12)
            }
        });
        for &place in &self.bad {
            let paleness = (u8::MAX - gap(reference.pixels()[place], result.pixels()[place])) / 4;
            map.pixels_mut()[place] = Color::rgb(255, paleness, paleness);
        }
        map
    }
}

fn gap(a: Color, b: Color) -> u8 {
    a.r.abs_diff(b.r).max(a.g.abs_diff(b.g)).max(a.b.abs_diff(b.b))
}

/// The pixels within `reach` of (`x`, `y`).
fn around(x: u32, y: u32, reach: u32, size: Size) -> impl Iterator<Item = (u32, u32)> {
    let span = move |at: u32, len: u32| at.saturating_sub(reach)..(at + reach + 1).min(len);
    span(y, size.height).flat_map(move |y| span(x, size.width).map(move |x| (x, y)))
}

/// Whether a pixel of `picture` lies too far outside the range of its neighbourhood in `other`.
fn strays(picture: &Image, other: &Image, x: u32, y: u32, tolerance: &Tolerance) -> bool {
    let (mut low, mut high) = ([u8::MAX; 4], [0; 4]);
    around(x, y, tolerance.reach, other.size()).for_each(|place| {
        for (channel, value) in other[place].to_array().into_iter().enumerate() {
            (low[channel], high[channel]) = (low[channel].min(value), high[channel].max(value));
        }
    });
    let own = picture[(x, y)].to_array();
    (0..3).any(|i| low[i].saturating_sub(own[i]).max(own[i].saturating_sub(high[i])) > tolerance.levels)
}

fn largest_blob(bad: &[usize], size: Size) -> (u32, [u32; 2]) {
    let width = size.width as usize;
    let mut unseen = vec![false; size.area()];
    bad.iter().for_each(|&place| unseen[place] = true);
    let (mut largest, mut pending) = ((0, [0; 2]), Vec::new());
    for &start in bad {
        let (at, mut count) = ([(start % width) as u32, (start / width) as u32], 0);
        pending.extend(std::mem::take(&mut unseen[start]).then_some((at[0], at[1])));
        while let Some((x, y)) = pending.pop() {
            count += 1;
            let neighbours = around(x, y, 1, size);
            pending.extend(
                neighbours.filter(|&(x, y)| std::mem::take(&mut unseen[y as usize * width + x as usize])),
            );
        }
        if count > largest.0 {
            largest = (count, at);
        }
    }
    largest
}

fn largest_block(bad: &[usize], size: Size) -> u32 {
    // The side of the square that ends at each pixel, with a margin of zeros above and to the left.
    let (width, stride) = (size.width as usize, size.width as usize + 1);
    let mut sides = vec![0u16; stride * (size.height as usize + 1)];
    let side_at = |&place: &usize| {
        let at = (place / width + 1) * stride + place % width + 1;
        sides[at] = sides[at - 1].min(sides[at - stride]).min(sides[at - stride - 1]).saturating_add(1);
        sides[at]
    };
    bad.iter().map(side_at).max().map_or(0, u32::from)
}
