//! Brings detailed cells into memory while frames are drawn.
//!
//! A shell opens the [front](crate::Pack::open_front) of a pack, gives the scene a [`Source`] for the rest, and calls
//! [`Scene::pump`] once a frame. The nearest cells come first. A coarser one stands in for any that is missing.

mod chunks;

use alloc::{boxed::Box, vec::Vec};

use glam::Vec3;
use grapnel_hal::{Bytes, Device, Mesh, Result};

pub use self::chunks::ChunkReader;
use crate::math::Aabb;
use crate::pack::{Role, Section, Tier};
use crate::{Pack, Scene, hierarchy};

/// Metres before a cell is needed at which a pool starts to read it: over a second at full speed.
const LEAD: f32 = 64.0;
/// Metres that the eye moves before the cells are ranked again.
const STRIDE: f32 = 4.0;
/// How many pumps pass before each new attempt at a failed read.
const RETRY_DELAYS: [u32; 3] = [15, 60, 240];

/// Reads sections of a pack, on another thread or over a network. Neither method may block.
pub trait Source {
    /// Starts a read. Each is answered exactly once, in any order.
    fn request(&mut self, read: Read);

    /// A finished read, if there is one.
    fn poll(&mut self) -> Option<Answer>;
}

impl<S: Source + ?Sized> Source for Box<S> {
    fn request(&mut self, read: Read) {
        (**self).request(read);
    }

    fn poll(&mut self) -> Option<Answer> {
        (**self).poll()
    }
}

/// A section to read, with the memory for it. It may be sent to another thread.
pub struct Read {
    /// Its place in [`Index::sections`](crate::pack::Index::sections).
    pub number: u32,
    /// Where it lies in the pack.
    pub section: Section,
    piece: usize,
    buffer: Bytes,
}

impl Read {
    /// Lets `read` fill memory with the bytes of [`Section::padded`] and say whether it could, then checks them.
    pub fn fill(mut self, read: impl FnOnce(&mut [u8]) -> bool) -> Answer {
        let memory = self.buffer.get_mut().and_then(|memory| memory.get_mut(..self.section.padded().len()));
        let sound = memory.is_some_and(|memory| read(memory) && self.section.matches(memory));
        Answer { read: self, sound }
    }

    /// Gives up.
    pub fn fail(self) -> Answer {
        Answer { read: self, sound: false }
    }
}

/// The outcome of a [`Read`].
pub struct Answer {
    read: Read,
    sound: bool,
}

/// Where streamed cells are kept.
pub enum Memory {
    /// On the heap, until all of the pack has arrived.
    Heap,
    /// In these slots, each of [`slot_len`] bytes and shared with nothing. Far cells make way for near ones.
    Pool(Vec<Bytes>),
}

impl Memory {
    /// A pool of at most `bytes` for what `pack` lacks.
    pub fn pool(pack: &Pack, bytes: usize) -> Self {
        let len = slot_len(pack);
        Self::Pool((0..bytes.checked_div(len).unwrap_or(0)).map(|_| Bytes::zeroed(len)).collect())
    }
}

/// The bytes in the largest mesh that `pack` lacks.
pub fn slot_len(pack: &Pack) -> usize {
    let sections =
        pack.index().meshes.iter().map(|mesh| pack.index().sections[mesh.section as usize].padded());
    sections
        .filter(|section| section.end > pack.bytes().len())
        .map(|section| section.len())
        .max()
        .unwrap_or(0)
}

/// How streaming stands, in sections.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// Those that the pack lacked.
    pub total: usize,
    /// Those now in memory.
    pub loaded: usize,
    /// Those that failed at every attempt.
    pub failed: usize,
    /// Those that the last frame's eye is within reach of, and that may still arrive.
    pub awaited: usize,
}

enum State {
    Absent { due: u32 },
    Reading,
    Loaded(Bytes),
    Failed,
}

/// A mesh that the pack lacks.
struct Piece {
    mesh: usize,
    replaces: Aabb,
    reach: f32,
    /// The square of its distance over the square of its reach plus the lead. Lower is more urgent.
    rank: f32,
    failures: usize,
    state: State,
}

pub(crate) struct Stream {
    source: Box<dyn Source>,
    pieces: Vec<Piece>,
    /// The free slots of a pool. The device may still be drawing from some.
    pool: Option<Vec<Bytes>>,
    /// How many more reads may be started.
    credit: usize,
    ranked_at: Vec3,
    pumps: u32,
    /// No read can start before this pump, unless the eye moves or an answer comes.
    idle_until: u32,
}

impl Scene {
    /// Streams what the pack lacks from `source`, with at most `reads` under way at once.
    pub fn stream(&mut self, source: impl Source + 'static, memory: Memory, reads: usize) {
        let (index, unit) = (self.pack.index(), self.pack.tree().unit);
        let distances = index.tuning.distances;
        let errors = hierarchy::errors_awaiting(&self.pack);
        // As seen through a lens of 53°.
        let pixels_per_metre = index.tuning.screen.height as f32;
        let missing = index.meshes.iter().enumerate().filter(|&(mesh, _)| self.meshes[mesh].is_none());
        let pieces = missing.filter_map(|(mesh, entry)| {
            let Role::Cells { tier, replaces, .. } = &entry.role else { return None };
            let reach = match &errors {
                Some(errors) => {
                    (errors[mesh] * pixels_per_metre / hierarchy::FINEST_ERROR).min(distances.far)
                }
                None if *tier == Tier::Near => distances.near,
                None => distances.middle,
            };
            let (Aabb { center, extent }, state) = (replaces.aabb(), State::Absent { due: 0 });
            Some(Piece {
                mesh,
                replaces: Aabb { center: center * unit, extent: extent * unit },
                reach,
                rank: 0.0,
                failures: 0,
                state,
            })
        });
        self.stream = Some(Stream {
            source: Box::new(source),
            pieces: pieces.collect(),
            pool: if let Memory::Pool(slots) = memory { Some(slots) } else { None },
            credit: reads.max(1),
            ranked_at: Vec3::INFINITY,
            pumps: 0,
            idle_until: 0,
        });
    }

    /// Takes in at most one finished read, and starts those that the last frame's eye calls for.
    /// Call it between submitting a frame and starting the next.
    pub fn pump(&mut self, device: &mut Device) -> Result<()> {
        profiling::scope!("scene::stream");
        let Some(stream) = &mut self.stream else { return Ok(()) };
        let index = self.pack.index();
        stream.pumps = stream.pumps.saturating_add(1);
        if let Some(Answer { read: Read { piece, buffer, .. }, sound }) = stream.source.poll() {
            let mesh = stream.pieces[piece].mesh;
            // A device that is out of memory leaves the coarser cell standing, as a failed read does.
            self.meshes[mesh] =
                sound.then(|| device.create_mesh(index.meshes[mesh].mesh(&buffer)).ok()).flatten();
            if let (Some(planes), Some(_)) = (&mut self.triangle_planes, self.meshes[mesh]) {
                planes.load(&self.pack, mesh, &index.meshes[mesh].mesh(&buffer));
            }
            stream.settle(piece, buffer, self.meshes[mesh].is_some());
        }
        stream.rank(self.eye);
        while stream.credit > 0 && stream.pumps >= stream.idle_until {
            let Some(piece) = stream.most_urgent() else { break };
            let entry = &index.meshes[stream.pieces[piece].mesh];
            let number = entry.section;
            let section = index.sections[number as usize];
            let Some(buffer) = stream.take_memory(section.padded().len()) else {
                if let Some(mesh) = stream.evict_for(piece)
                    && let Some(evicted) = self.meshes[mesh].take()
                {
                    if let Some(planes) = &mut self.triangle_planes {
                        planes.cells.unload(mesh);
                    }
                    device.destroy_mesh(evicted)?;
                }
                break;
            };
            stream.pieces[piece].state = State::Reading;
            stream.credit -= 1;
            stream.source.request(Read { number, section, piece, buffer });
        }
        Ok(())
    }

    /// Pumps until every cell within reach of `eye` has arrived, failed, or found no room. `wait` is called
    /// between pumps, to let the source work. The next frame then depends on its view alone.
    pub fn catch_up(&mut self, device: &mut Device, eye: Vec3, mut wait: impl FnMut()) -> Result<()> {
        (self.eye, self.lod_budget) = (eye, crate::lod_budget::LodBudget::new(&self.pack));
        if let Some(stream) = &mut self.stream {
            stream.ranked_at = Vec3::INFINITY;
        }
        let mut stalls = 0;
        // A backend lets go of a destroyed mesh once its frames are finished. If this one does not, give up.
        while self.progress().awaited > 0 && stalls <= RETRY_DELAYS[2] + 1 {
            device.finish()?;
            self.pump(device)?;
            let mut pieces = self.stream.iter().flat_map(|stream| &stream.pieces);
            if pieces.any(|piece| matches!(piece.state, State::Reading)) {
                stalls = 0;
                wait();
            } else {
                stalls += 1;
            }
        }
        Ok(())
    }

    /// Gives the reads that failed a fresh set of attempts, as after waking from sleep.
    pub fn retry_failed(&mut self) {
        let Some(stream) = &mut self.stream else { return };
        stream.idle_until = 0;
        for piece in stream.pieces.iter_mut().filter(|piece| matches!(piece.state, State::Failed)) {
            (piece.state, piece.failures) = (State::Absent { due: 0 }, 0);
        }
    }

    /// The bytes of a mesh that is in the pack's memory or has been streamed.
    pub(crate) fn mesh_in_memory(&self, mesh: usize) -> Option<Mesh> {
        let entry = &self.pack.index().meshes[mesh];
        self.pack.mesh(entry).or_else(|| {
            let pieces = &self.stream.as_ref()?.pieces;
            let piece = &pieces[pieces.binary_search_by_key(&mesh, |piece| piece.mesh).ok()?];
            if let State::Loaded(bytes) = &piece.state { Some(entry.mesh(bytes)) } else { None }
        })
    }

    /// How streaming stands. It looks at every section, so it is not for every frame of a small device.
    pub fn progress(&self) -> Progress {
        let mut progress = Progress::default();
        for piece in self.stream.iter().flat_map(|stream| &stream.pieces) {
            progress.total += 1;
            match piece.state {
                State::Loaded(_) => progress.loaded += 1,
                State::Failed => progress.failed += 1,
                _ => progress.awaited += usize::from(piece.is_needed(self.eye)),
            }
        }
        progress
    }
}

impl Piece {
    fn is_needed(&self, eye: Vec3) -> bool {
        self.replaces.distance_squared(eye) < self.reach * self.reach
    }
}

impl Stream {
    fn settle(&mut self, piece: usize, buffer: Bytes, loaded: bool) {
        let piece = &mut self.pieces[piece];
        (self.credit, self.idle_until) = (self.credit + 1, 0);
        if loaded {
            (piece.state, piece.failures) = (State::Loaded(buffer), 0);
            return;
        }
        let retry = RETRY_DELAYS.get(piece.failures).map(|delay| self.pumps.saturating_add(*delay));
        piece.state = retry.map_or(State::Failed, |due| State::Absent { due });
        piece.failures += 1;
        if let Some(free) = &mut self.pool {
            free.push(buffer);
        }
    }

    fn rank(&mut self, eye: Vec3) {
        if eye.distance_squared(self.ranked_at) < STRIDE * STRIDE {
            return;
        }
        (self.ranked_at, self.idle_until) = (eye, 0);
        for piece in &mut self.pieces {
            piece.rank = piece.replaces.distance_squared(eye) / ((piece.reach + LEAD) * (piece.reach + LEAD));
        }
    }

    fn most_urgent(&mut self) -> Option<usize> {
        let (mut best, mut best_rank) = (None, if self.pool.is_some() { 1.0 } else { f32::INFINITY });
        let mut next_due = u32::MAX;
        for (place, piece) in self.pieces.iter().enumerate() {
            match piece.state {
                State::Absent { due } if due > self.pumps => next_due = next_due.min(due),
                State::Absent { .. } if piece.rank < best_rank => {
                    (best, best_rank) = (Some(place), piece.rank)
                }
                _ => {}
            }
        }
        self.idle_until = if best.is_none() { next_due } else { 0 };
        best
    }

    fn take_memory(&mut self, len: usize) -> Option<Bytes> {
        let Some(free) = &mut self.pool else { return Some(Bytes::zeroed(len)) };
        let ready = free.iter_mut().position(|slot| slot.get_mut().is_some())?;
        Some(free.swap_remove(ready))
    }

    /// Frees the slot of the least urgent piece if `piece` is more so, and returns that one's mesh.
    fn evict_for(&mut self, piece: usize) -> Option<usize> {
        let free = self.pool.as_mut().filter(|free| free.is_empty())?;
        let rank = self.pieces[piece].rank;
        let loaded = self.pieces.iter_mut().filter(|other| matches!(other.state, State::Loaded(_)));
        let victim = loaded.max_by(|a, b| a.rank.total_cmp(&b.rank)).filter(|victim| victim.rank > rank)?;
        if let State::Loaded(slot) = core::mem::replace(&mut victim.state, State::Absent { due: 0 }) {
            free.push(slot);
        }
        Some(victim.mesh)
    }
}
