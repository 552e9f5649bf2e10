//! Replaces a device's pack or program.

use alloc::vec::Vec;
use core::ops::Range;
use std::collections::HashMap;

use grapnel_runtime::hal::Bytes;
use grapnel_runtime::scene::Pack;
use grapnel_runtime::scene::pack::Section;

use super::client::unexpected;
use super::{Client, Error};
use crate::message::{MOST_COPIED_BYTES, Reply, Request, Upload};

/// The most bytes of a file in one request.
const PART_LEN: usize = MOST_COPIED_BYTES as usize;
/// The device is asked how it is doing after this many bytes.
const CHECKED_LEN: usize = 16 * PART_LEN;

/// Some of a file's bytes, and where the device's pack has the same ones, if it does.
struct Span {
    range: Range<usize>,
    copy_from: Option<usize>,
}

impl Client {
    /// Replaces the device's pack. A section that its present pack has too is copied there, and does not cross.
    /// `progress` is told how many bytes are in place.
    pub fn push_pack(&mut self, pack: &Pack, progress: &dyn Fn(u64)) -> Result<(), Error> {
        let old = match self.ask(&Request::Sections) {
            Ok(Reply::Sections(sections)) => sections,
            other => return Err(unexpected(other)),
        };
        if self.upload(Upload::Pack, pack.bytes(), &spans(pack, &old), progress)? {
            return Ok(());
        }
        // Two different sections have the same checksum, or the device's card is failing.
        self.upload_whole(Upload::Pack, pack.bytes(), progress)
    }

    /// Replaces the device's pack or program, and sends every byte of it.
    pub fn upload_whole(
        &mut self,
        upload: Upload,
        file: &Bytes,
        progress: &dyn Fn(u64),
    ) -> Result<(), Error> {
        let whole = Span { range: 0..file.len(), copy_from: None };
        let is_taken = self.upload(upload, file, &[whole], progress)?;
        if is_taken { Ok(()) } else { Err(crate::Error::Malformed.into()) }
    }

    /// Says whether the spans came to the same file on the device.
    fn upload(
        &mut self,
        upload: Upload,
        file: &Bytes,
        spans: &[Span],
        progress: &dyn Fn(u64),
    ) -> Result<bool, Error> {
        self.order(&Request::StartUpload(upload, file.len().try_into().unwrap_or(u32::MAX)))?;
        let mut checked = 0;
        for Span { range, copy_from } in spans {
            for start in range.clone().step_by(PART_LEN) {
                let end = range.end.min(start + PART_LEN);
                self.send(&match copy_from {
                    Some(from) => Request::UploadCopy {
                        offset: (from + start - range.start) as u32,
                        len: (end - start) as u32,
                    },
                    None => Request::UploadPart(file.slice(start..end)),
                })?;
                if end - checked >= CHECKED_LEN {
                    self.order(&Request::Check)?;
                    checked = end;
                    progress(end as u64);
                }
            }
        }
        match self.ask(&Request::FinishUpload(blake3::hash(file).into())) {
            Ok(Reply::Done) => Ok(true),
            Ok(Reply::Mismatch) => Ok(false),
            other => Err(unexpected(other)),
        }
    }
}

/// All of `pack` in order, in as few spans as its likeness to the `old` sections allows.
fn spans(pack: &Pack, old: &[Section]) -> Vec<Span> {
    let offsets: HashMap<_, _> = old.iter().map(|it| ((it.len, it.checksum), it.offset as usize)).collect();
    let mut spans = Vec::<Span>::new();
    let mut end = 0;
    for section in &pack.index().sections {
        let range = section.padded();
        let Some(&from) = offsets.get(&(section.len, section.checksum)).filter(|_| range.start >= end) else {
            continue;
        };
        if range.start > end {
            spans.push(Span { range: end..range.start, copy_from: None });
        }
        end = range.end;
        match spans.last_mut() {
            Some(last) if last.copy_from.is_some_and(|start| start + last.range.len() == from) => {
                last.range.end = end
            }
            _ => spans.push(Span { range, copy_from: Some(from) }),
        }
    }
    spans.push(Span { range: end..pack.bytes().len(), copy_from: None });
    spans
}
