//! A document's binary data: the GLB container, buffers and accessors.

use std::borrow::Cow;
use std::cell::Cell;

use super::schema::Document;
use crate::import::files::Files;
use crate::import::{Result, item};

/// The most numbers that may be read from a document, counting each use of an accessor.
const MOST_NUMBERS: usize = 64 << 20;

/// A file's JSON, and its binary chunk if it has one.
pub fn chunks(bytes: &[u8]) -> Result<(&[u8], &[u8])> {
    let Some(rest) = bytes.strip_prefix(b"glTF") else { return Ok((bytes, &[])) };
    fn chunk<'a>(bytes: &'a [u8], kind: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
        let (len, rest) = bytes.split_first_chunk()?;
        rest.strip_prefix(kind)?.split_at_checked(u32::from_le_bytes(*len) as usize)
    }
    let cut = || format!("it is cut short or damaged: its chunks do not fit its {} bytes", bytes.len());
    let rest = rest.strip_prefix(&[2, 0, 0, 0]).ok_or("its GLB container is not of version 2")?;
    let (json, rest) = rest.get(4..).and_then(|rest| chunk(rest, b"JSON")).ok_or_else(cut)?;
    let binary =
        if rest.get(4..8) == Some(b"BIN\0") { chunk(rest, b"BIN\0").ok_or_else(cut)?.0 } else { &[] };
    Ok((json, binary))
}

pub struct Data<'a> {
    pub document: &'a Document,
    buffers: Vec<Cow<'a, [u8]>>,
    allowance: Cell<usize>,
}

/// An accessor's elements, each of `width` numbers.
pub struct Numbers {
    pub all: Vec<f32>,
    pub width: usize,
}

impl Numbers {
    pub fn len(&self) -> usize {
        self.all.len() / self.width
    }

    /// The first numbers of an element; ones where it has too few.
    pub fn get<const N: usize>(&self, index: usize) -> [f32; N] {
        std::array::from_fn(|i| if i < self.width { self.all[index * self.width + i] } else { 1.0 })
    }
}

/// A component's size, the value that stands for one, and how to read it.
type Component = (usize, f32, fn(&[u8]) -> f32);

fn component(kind: u32) -> Result<Component> {
    Ok(match kind {
        5120 => (1, 127.0, |b| (b[0] as i8).into()),
        5121 => (1, 255.0, |b| b[0].into()),
        5122 => (2, 32767.0, |b| i16::from_le_bytes([b[0], b[1]]).into()),
        5123 => (2, 65535.0, |b| u16::from_le_bytes([b[0], b[1]]).into()),
        // Exact for every index that the limit on triangles allows.
        5125 => (4, 1.0, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]) as f32),
        5126 => (4, 1.0, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]])),
        _ => return Err(format!("{kind} is not a component type")),
    })
}

impl<'a> Data<'a> {
    pub fn new(document: &'a Document, binary: &'a [u8], files: &mut Files) -> Result<Self> {
        let buffers = document.buffers.iter().map(|buffer| match &buffer.uri {
            Some(uri) => files.read_uri(uri).map(Cow::Owned),
            None => Ok(binary.into()),
        });
        Ok(Self { document, buffers: buffers.collect::<Result<_>>()?, allowance: MOST_NUMBERS.into() })
    }

    /// Counts work against the document's limit.
    pub fn spend(&self, numbers: usize) -> Result<()> {
        let left = self.allowance.get().checked_sub(numbers);
        self.allowance.set(
            left.ok_or_else(|| {
                format!("the file holds more than {MOST_NUMBERS} numbers, which is the limit")
            })?,
        );
        Ok(())
    }

    pub fn view(&self, index: usize) -> Result<&[u8]> {
        let view = item(&self.document.buffer_views, index, "buffer view")?;
        let rest = item(&self.buffers, view.buffer, "buffer")?.get(view.byte_offset..);
        rest.and_then(|rest| rest.get(..view.byte_length))
            .ok_or_else(|| format!("buffer view {index} runs past the end of buffer {}", view.buffer))
    }

    /// Reads an accessor whose elements must have at least `least` numbers.
    pub fn accessor(&self, index: usize, least: usize) -> Result<Numbers> {
        self.read(index, least).map_err(|cause| format!("accessor {index}: {cause}"))
    }

    fn read(&self, index: usize, least: usize) -> Result<Numbers> {
        let accessor = item(&self.document.accessors, index, "accessor")?;
        let widths = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
        let found = widths.into_iter().find(|&(name, width)| name == accessor.r#type && width >= least);
        let (_, width) =
            found.ok_or_else(|| format!("its type {:?} does not suit its use", accessor.r#type))?;
        let (count, kind) = (accessor.count, accessor.component_type);
        let mut all = match accessor.buffer_view {
            Some(view) => self.run(view, accessor.byte_offset, count, width, kind)?,
            None => self.spend(count.saturating_mul(width)).map(|()| vec![0.0; count * width])?,
        };
        if let Some(sparse) = &accessor.sparse {
            let (at, values) = (&sparse.indices, &sparse.values);
            let places = self.run(at.buffer_view, at.byte_offset, sparse.count, 1, at.component_type)?;
            let values = self.run(values.buffer_view, values.byte_offset, sparse.count, width, kind)?;
            for (place, value) in places.into_iter().zip(values.chunks(width)) {
                all.chunks_mut(width)
                    .nth(place as usize)
                    .ok_or("a sparse index is past its end")?
                    .copy_from_slice(value);
            }
        }
        if accessor.normalized {
            let one = component(kind)?.1;
            all.iter_mut().for_each(|number| *number = (*number / one).max(-1.0));
        }
        if all.iter().all(|number| number.is_finite()) {
            Ok(Numbers { all, width })
        } else {
            Err("it holds a number that is not finite".into())
        }
    }

    fn run(&self, view: usize, offset: usize, count: usize, width: usize, kind: u32) -> Result<Vec<f32>> {
        let ((size, _, read), bytes) = (component(kind)?, self.view(view)?);
        let stride = self.document.buffer_views[view].byte_stride.unwrap_or(0).max(size * width);
        let end = count.saturating_sub(1).saturating_mul(stride).saturating_add(size * width);
        let bytes = bytes.get(offset..).and_then(|rest| rest.get(..end));
        let bytes = bytes.ok_or_else(|| format!("its {count} elements do not fit in buffer view {view}"))?;
        self.spend(count * width)?;
        Ok(bytes
            .chunks(stride)
            .take(count)
            .flat_map(|element| element.chunks(size).take(width).map(read))
            .collect())
    }
}
