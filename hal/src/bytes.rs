//! Shared, aligned memory, so that a pack is loaded once and a GPU reads it where it lies.

use alloc::{sync::Arc, vec, vec::Vec};
use core::{fmt, ops::Deref, ops::Range};

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Memory that [`Bytes`] can share. A shell implements it for memory that its GPU can read.
///
/// # Safety
///
/// A mesh is validated once, and a GPU goes on reading it by its address. So once the value is in a [`Bytes`],
/// both methods must return the same memory on every call until it is dropped, and nothing may change that
/// memory except through [`Self::bytes_mut`].
///
/// ```compile_fail,E0200
/// struct Plain(Vec<u8>);
///
/// impl grapnel_hal::BytesOwner for Plain {
///     fn bytes(&self) -> &[u8] { &self.0 }
///     fn bytes_mut(&mut self) -> &mut [u8] { &mut self.0 }
/// }
/// ```
#[allow(unsafe_code, reason = "it states a contract, and runs nothing")]
pub unsafe trait BytesOwner: Send + Sync {
    /// The memory.
    fn bytes(&self) -> &[u8];
    /// The same memory, for filling.
    fn bytes_mut(&mut self) -> &mut [u8];
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
struct Line([u8; Bytes::ALIGN]);

#[allow(unsafe_code, reason = "it accepts a contract, and runs nothing")]
// SAFETY: the vector is never resized, and owns its memory.
unsafe impl BytesOwner for Vec<Line> {
    fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self)
    }
    fn bytes_mut(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(self)
    }
}

/// A slice of shared memory. Cloning and slicing neither copy nor allocate.
#[derive(Clone, Default)]
pub struct Bytes {
    storage: Option<Arc<dyn BytesOwner>>,
    range: Range<usize>,
}

impl Bytes {
    /// The alignment of memory allocated here, and the one that texels and palettes need.
    pub const ALIGN: usize = 16;

    /// Shares all of `storage`.
    pub fn new(storage: impl BytesOwner + 'static) -> Self {
        Self { range: 0..storage.bytes().len(), storage: Some(Arc::new(storage)) }
    }

    /// Allocates `len` zero bytes, to be filled through [`Self::get_mut`].
    pub fn zeroed(len: usize) -> Self {
        Self::new(vec![Line::zeroed(); len.div_ceil(Self::ALIGN)]).slice(0..len)
    }

    /// As [`Self::zeroed`], but `None` if there is too little memory.
    ///
    /// ```
    /// # use grapnel_hal::Bytes;
    /// assert_eq!(Bytes::try_zeroed(3).unwrap()[..], [0; 3]);
    /// assert!(Bytes::try_zeroed(usize::MAX).is_none());
    /// ```
    pub fn try_zeroed(len: usize) -> Option<Self> {
        let count = len.div_ceil(Self::ALIGN);
        let mut lines = Vec::new();
        lines.try_reserve_exact(count).ok()?;
        lines.resize(count, Line::zeroed());
        Some(Self::new(lines).slice(0..len))
    }

    /// Copies `items` into new memory.
    pub fn copy_of<T: Pod>(items: &[T]) -> Self {
        let source: &[u8] = bytemuck::cast_slice(items);
        let mut lines = vec![Line::zeroed(); source.len().div_ceil(Self::ALIGN)];
        lines.bytes_mut()[..source.len()].copy_from_slice(source);
        Self::new(lines).slice(0..source.len())
    }

    /// A part of these bytes.
    ///
    /// # Panics
    /// If `range` is out of bounds.
    pub fn slice(&self, range: Range<usize>) -> Self {
        self.get(range).expect("slice out of bounds")
    }

    /// A part of these bytes, if `range` is in bounds.
    pub fn get(&self, range: Range<usize>) -> Option<Self> {
        let start = self.range.start;
        (range.start <= range.end && range.end <= self.range.len())
            .then(|| Self { storage: self.storage.clone(), range: start + range.start..start + range.end })
    }

    /// The bytes for writing, once nothing else shares their memory: neither a slice, nor a backend that is
    /// still drawing from them.
    pub fn get_mut(&mut self) -> Option<&mut [u8]> {
        Some(&mut Arc::get_mut(self.storage.as_mut()?)?.bytes_mut()[self.range.clone()])
    }

    pub(crate) fn is_aligned_to(&self, align: usize) -> bool {
        self.as_ptr().addr().is_multiple_of(align)
    }
}

impl Deref for Bytes {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match &self.storage {
            Some(storage) => &storage.bytes()[self.range.clone()],
            None => bytemuck::cast_slice::<Line, u8>(&[]),
        }
    }
}

impl AsRef<[u8]> for Bytes {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl PartialEq for Bytes {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl fmt::Debug for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes", self.len())
    }
}

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&[u8]>::deserialize(deserializer).map(Self::copy_of)
    }
}
