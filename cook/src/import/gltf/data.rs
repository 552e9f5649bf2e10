//! A document's binary data: buffers and accessors.

use std::cell::Cell;

use gltf::accessor::{DataType, Dimensions, Item, Iter};
use gltf::buffer::View;
use gltf::{Accessor, Document};
use serde_json::Value;

use super::document::Parsed;
use crate::import::Result;

/// The most numbers that may be read from a document, counting each use of an accessor.
const MOST_NUMBERS: usize = 64 << 20;

pub struct Data<'a> {
    pub document: &'a Document,
    /// The document as the file has it, in which to look up extensions: `json["nodes"][index]["extensions"]`.
    pub json: &'a Value,
    buffers: &'a [Vec<u8>],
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

impl<'a> Data<'a> {
    pub fn new(parsed: &'a Parsed) -> Self {
        let Parsed { document, json, buffers, .. } = parsed;
        Self { document, json, buffers, allowance: MOST_NUMBERS.into() }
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

    pub fn view(&self, view: &View) -> Result<&[u8]> {
        let (index, buffer) = (view.index(), view.buffer().index());
        (self.buffers[buffer].get(view.offset()..).and_then(|rest| rest.get(..view.length())))
            .ok_or_else(|| format!("buffer view {index} runs past the end of buffer {buffer}"))
    }

    /// Reads an accessor whose elements must have at least `least` numbers.
    pub fn accessor(&self, accessor: Accessor, least: usize) -> Result<Numbers> {
        self.read(&accessor, least).map_err(|cause| format!("accessor {}: {cause}", accessor.index()))
    }

    fn read(&self, accessor: &Accessor, least: usize) -> Result<Numbers> {
        let (kind, width) = (accessor.dimensions(), accessor.dimensions().multiplicity());
        if width < least || matches!(kind, Dimensions::Mat2 | Dimensions::Mat3) {
            return Err(format!("its type {kind:?} does not suit its use"));
        }
        if let Some(view) = accessor.view() {
            self.check_run(&view, accessor.offset(), accessor.count(), accessor.size())?;
        }
        if let Some(sparse) = accessor.sparse() {
            let (at, values) = (sparse.indices(), sparse.values());
            self.check_run(&at.view(), at.offset(), sparse.count(), at.index_type().size())?;
            self.check_run(&values.view(), values.offset(), sparse.count(), accessor.size())?;
        }
        self.spend(accessor.count().saturating_mul(width))?;
        // The crate's readers of attributes take no quantised positions, so all go through its iterator.
        let (all, one) = match accessor.data_type() {
            DataType::I8 => (self.numbers::<i8>(accessor, f32::from), 127.0),
            DataType::U8 => (self.numbers::<u8>(accessor, f32::from), 255.0),
            DataType::I16 => (self.numbers::<i16>(accessor, f32::from), 32767.0),
            DataType::U16 => (self.numbers::<u16>(accessor, f32::from), 65535.0),
            // Exact for every index that the limit on triangles allows.
            DataType::U32 => (self.numbers(accessor, |number: u32| number as f32), 1.0),
            DataType::F32 => (self.numbers::<f32>(accessor, f32::from), 1.0),
        };
        let mut all = all.unwrap_or_else(|| vec![0.0; accessor.count() * width]);
        if accessor.normalized() {
            all.iter_mut().for_each(|number| *number = (*number / one).max(-1.0));
        }
        match all.iter().all(|number| number.is_finite()) {
            true => Ok(Numbers { all, width }),
            false => Err("it holds a number that is not finite".into()),
        }
    }

    /// What the crate's iterator assumes of `count` elements of `size` bytes.
    fn check_run(&self, view: &View, offset: usize, count: usize, size: usize) -> Result<()> {
        let stride = view.stride().unwrap_or(size);
        let end = count.checked_sub(1).and_then(|last| last.checked_mul(stride)?.checked_add(size));
        let room = self.view(view)?.len().saturating_sub(offset);
        let fits = stride >= size && end.is_some_and(|end| end <= room);
        fits.then_some(())
            .ok_or_else(|| format!("its {count} elements do not fit in buffer view {}", view.index()))
    }

    /// `None` for an accessor with no data, which stands for zeros.
    fn numbers<T: Item + Copy>(&self, accessor: &Accessor, widen: fn(T) -> f32) -> Option<Vec<f32>> {
        Some(match accessor.dimensions().multiplicity() {
            1 => self.elements::<T>(accessor)?.map(widen).collect(),
            2 => self.elements::<[T; 2]>(accessor)?.flatten().map(widen).collect(),
            3 => self.elements::<[T; 3]>(accessor)?.flatten().map(widen).collect(),
            4 => self.elements::<[T; 4]>(accessor)?.flatten().map(widen).collect(),
            _ => self.elements::<[[T; 4]; 4]>(accessor)?.flatten().flatten().map(widen).collect(),
        })
    }

    fn elements<T: Item>(&self, accessor: &Accessor) -> Option<Iter<'_, T>> {
        Iter::new(accessor.clone(), |buffer| Some(&self.buffers[buffer.index()][..]))
    }
}
