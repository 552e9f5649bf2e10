//! Draws indexed triangles in their order, with each that the GE would get wrong replaced by its cut parts.

use glam::{Affine3, Vec3};
use grapnel_hal::{Cull, FrameVertex, IndexRange, Pick};

use crate::Address;
use crate::display_list::DisplayList;
use crate::guard::{Corner, Guard, Outside, is_unseen};
use crate::words::{self, Op};

/// Indexed triangles as the GE reads them.
pub(crate) struct Source {
    pub vertex_type: u32,
    pub vertices: Address,
    pub indices: Address,
    pub world: Affine3,
    pub lit: bool,
    /// Whether texture coordinates come from the lights.
    pub ramp: bool,
}

/// The same triangles as the CPU reads them.
pub(crate) struct Sifting<'a> {
    pub indices: &'a [u16],
    pub cull: Cull,
    /// In the space of `place`.
    pub guard: &'a Guard,
    /// Where a vertex is.
    pub place: &'a dyn Fn(u16) -> Vec3,
    /// A vertex as the GE would have it once it is moved to local space and lit.
    pub vertex: &'a dyn Fn(u16) -> FrameVertex,
}

/// What was found for some vertices, each tagged with the rest of its index. Neighbouring triangles share most of their corners.
struct Recent([(u16, Outside); 128]);

impl Default for Recent {
    fn default() -> Self {
        Self([Default::default(); 128])
    }
}

impl Recent {
    #[inline(always)]
    fn outside(&mut self, index: u16, sifting: &Sifting) -> Outside {
        let (entry, tag) = (&mut self.0[usize::from(index % 128)], index / 128 + 1);
        if entry.0 != tag {
            *entry = (tag, sifting.guard.outside((sifting.place)(index)));
        }
        entry.1
    }
}

/// A [`Source`] that is being drawn.
pub(crate) struct Run<'a> {
    out: &'a mut DisplayList,
    source: &'a Source,
    /// Where the indices lie: the source's own, or those that were gathered.
    indices: Address,
    /// `None` if nothing can need cutting.
    sifting: Option<&'a Sifting<'a>>,
    /// Whether the registers are set for the source.
    bound: bool,
    /// The first index that is not drawn yet.
    next: u32,
    /// The vertices of cut triangles that come just before it. Neighbours share one draw.
    cut: Option<(Address, u32)>,
}

impl<'a> Run<'a> {
    pub fn new(out: &'a mut DisplayList, source: &'a Source, sifting: Option<&'a Sifting<'a>>) -> Self {
        Self { out, source, indices: source.indices, sifting, bound: false, next: 0, cut: None }
    }

    /// Draws a range where it lies. `suspects` gives the bits of a pick that need a look.
    pub fn range(&mut self, range: IndexRange, suspects: impl Fn(Pick) -> u32) {
        let (first, end) = (range.first / 3, (range.first + range.count) / 3);
        let pick = |first: u32| Pick { first, bits: !u32::MAX.unbounded_shl(end - first) };
        self.draw(range, (first..end).step_by(32).map(pick), suspects);
    }

    /// Gathers picks from `indices`, and draws them.
    pub fn picks(
        &mut self,
        picks: impl ExactSizeIterator<Item = Pick> + Clone,
        indices: &[u16],
        suspects: impl Fn(Pick) -> u32,
    ) {
        let (address, count) = self.out.data.picks(picks.clone(), indices);
        self.indices = address;
        self.draw(IndexRange { first: 0, count }, picks, suspects);
    }

    /// Draws a range of the source's indices, which holds the triangles that `picks` name.
    fn draw(&mut self, range: IndexRange, picks: impl Iterator<Item = Pick>, suspects: impl Fn(Pick) -> u32) {
        self.next = range.first;
        if let Some(sifting) = self.sifting {
            let (mut at, mut recent) = (range.first, None);
            for pick in picks {
                let suspects = suspects(pick);
                if suspects != 0 {
                    self.sift(sifting, pick, suspects, at, recent.get_or_insert_default());
                }
                at += pick.bits.count_ones() * 3;
            }
        }
        self.draw_up_to(range.first + range.count);
    }

    /// Looks at the suspects in a pick whose first index is drawn `at`, and cuts those that need it.
    fn sift(&mut self, sifting: &Sifting, pick: Pick, suspects: u32, at: u32, recent: &mut Recent) {
        let triangles = sifting.indices.as_chunks::<3>().0;
        for triangle in (Pick { bits: suspects, ..pick }).triangles() {
            let corners @ [a, b, c] = triangles[triangle as usize];
            let planes = [recent.outside(a, sifting), recent.outside(b, sifting), recent.outside(c, sifting)];
            if !Outside::threatens(planes) {
                continue;
            }
            let before = (pick.bits & !(u32::MAX << (triangle - pick.first))).count_ones();
            self.replace(sifting, corners, at + before * 3);
        }
    }

    /// Cuts the triangle that is drawn `at`, if it shows and needs that.
    #[inline(never)]
    fn replace(&mut self, Sifting { cull, guard, place, vertex, .. }: &Sifting, corners: [u16; 3], at: u32) {
        let projected = corners.map(|index| guard.project(place(index)));
        let corner = |n: usize| Corner { vertex: vertex(corners[n]), projected: projected[n] };
        if !is_unseen(projected, *cull) {
            guard.cut([0, 1, 2].map(corner), |parts| {
                self.draw_up_to(at);
                self.next += 3;
                for part in parts.triangles() {
                    let address = self.out.data.copy(&part.map(|corner| corner.vertex));
                    self.cut.get_or_insert((address, 0)).1 += 3;
                }
            });
        }
    }

    fn draw_up_to(&mut self, end: u32) {
        if end > self.next && !self.out.is_over_limit() {
            self.draw_cut();
            if !core::mem::replace(&mut self.bound, true) {
                self.out.bind(self.source);
            }
            self.out.draw_indexed(self.indices + self.next * 2, end - self.next);
        }
        self.next = end;
    }

    fn draw_cut(&mut self) {
        if let Some((vertices, count)) = self.cut.take() {
            self.out.bind(&Source::floats(vertices, None));
            self.out.draw(words::TRIANGLES, count);
            self.bound = false;
        }
    }
}

impl Drop for Run<'_> {
    fn drop(&mut self) {
        self.draw_cut();
    }
}

impl Source {
    /// Vertices of this frame, in local space.
    pub fn floats(vertices: Address, indices: Option<Address>) -> Self {
        let vertex_type = words::FLOAT_VERTEX | indices.map_or(0, |_| words::INDEXED);
        let indices = indices.unwrap_or_default();
        Self { vertex_type, vertices, indices, world: Affine3::IDENTITY, lit: false, ramp: false }
    }
}

impl DisplayList {
    fn bind(&mut self, source: &Source) {
        self.set(Op::LIGHTING, source.lit);
        self.set(Op::UV_SOURCE, if source.ramp { words::UV_FROM_LIGHTS } else { 0 });
        self.world(&source.world);
        self.vertices(source.vertex_type, source.vertices);
    }
}
