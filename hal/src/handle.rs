//! Typed, generational handles, and a table to keep things under them.

use alloc::vec::Vec;
use core::num::NonZeroU32;
use core::ops::{Index, IndexMut};
use core::{fmt, marker::PhantomData};

use serde::{Deserialize, Serialize};

use crate::{Mesh, Texture};

/// Names a mesh on one device.
pub type MeshId = Handle<Mesh>;
/// Names a texture on one device.
pub type TextureId = Handle<Texture>;

/// Names a resource of type `R`. Once the resource is destroyed it names nothing, even if its slot is reused.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Handle<R> {
    slot: u32,
    generation: NonZeroU32,
    #[serde(skip)]
    resource: PhantomData<fn() -> R>,
}

impl<R> Handle<R> {
    /// A small number that no other live resource of this type has.
    pub fn slot(self) -> usize {
        self.slot as usize
    }

    pub(crate) fn first(slot: usize) -> Self {
        Self { slot: slot as u32, generation: NonZeroU32::MIN, resource: PhantomData }
    }

    pub(crate) fn successor(self) -> Self {
        Self { generation: self.generation.checked_add(1).unwrap_or(NonZeroU32::MIN), ..self }
    }
}

impl<R> Clone for Handle<R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R> Copy for Handle<R> {}

impl<R> PartialEq for Handle<R> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<R> Eq for Handle<R> {}

impl<R> PartialOrd for Handle<R> {
    fn partial_cmp(&self, other: &Self) -> Option<core::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl<R> Ord for Handle<R> {
    fn cmp(&self, other: &Self) -> core::cmp::Ordering {
        (self.slot, self.generation).cmp(&(other.slot, other.generation))
    }
}

impl<R> fmt::Debug for Handle<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}.{}", self.slot, self.generation)
    }
}

/// A `T` for each live resource of type `R`: where a backend keeps its own objects.
///
/// Indexing panics on a handle that is not there, which validation rules out for a backend.
pub struct Slots<R, T>(Vec<Option<(Handle<R>, T)>>);

impl<R, T> Slots<R, T> {
    /// Stores `value`, and returns what its slot held.
    pub fn insert(&mut self, id: Handle<R>, value: T) -> Option<T> {
        if self.0.len() <= id.slot() {
            self.0.resize_with(id.slot() + 1, || None);
        }
        self.0[id.slot()].replace((id, value)).map(|(_, old)| old)
    }

    /// Whether the slot of `id` holds nothing, of any generation.
    pub(crate) fn is_vacant(&self, id: Handle<R>) -> bool {
        self.0.get(id.slot()).is_none_or(Option::is_none)
    }

    /// Takes out the value under `id`.
    pub fn remove(&mut self, id: Handle<R>) -> Option<T> {
        self.0.get_mut(id.slot())?.take_if(|(held, _)| *held == id).map(|(_, value)| value)
    }

    /// The value under `id`.
    pub fn get(&self, id: Handle<R>) -> Option<&T> {
        self.0.get(id.slot())?.as_ref().filter(|(held, _)| *held == id).map(|(_, value)| value)
    }

    /// The value under `id`, for changing.
    pub fn get_mut(&mut self, id: Handle<R>) -> Option<&mut T> {
        self.0.get_mut(id.slot())?.as_mut().filter(|(held, _)| *held == id).map(|(_, value)| value)
    }

    /// Every handle and its value.
    pub fn iter(&self) -> impl Iterator<Item = (Handle<R>, &T)> {
        self.0.iter().flatten().map(|(id, value)| (*id, value))
    }

    /// Takes out every value.
    pub fn drain(&mut self) -> impl Iterator<Item = T> {
        self.0.drain(..).flatten().map(|(_, value)| value)
    }
}

impl<R, T> Default for Slots<R, T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<R, T> Index<Handle<R>> for Slots<R, T> {
    type Output = T;

    fn index(&self, id: Handle<R>) -> &T {
        self.get(id).expect("a live handle")
    }
}

impl<R, T> IndexMut<Handle<R>> for Slots<R, T> {
    fn index_mut(&mut self, id: Handle<R>) -> &mut T {
        self.get_mut(id).expect("a live handle")
    }
}
