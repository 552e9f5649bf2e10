//! The site's large downloads, as gzip files that are named by their contents.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use grapnel_runtime::hal::Bytes;
use grapnel_runtime::scene::Pack;
use grapnel_runtime::scene::pack::Tier;
use libdeflater::{CompressionLvl, Compressor};
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::cut::{Cut, Span};
use crate::files;

/// The first level that searches for the cheapest run of matches. Higher ones take much longer, and gain little.
const LEVEL: i32 = 10;

/// One file.
#[derive(Clone, Serialize)]
pub struct Piece {
    /// Its path in the site.
    pub name: String,
    /// Its bytes on the server.
    pub size: usize,
    /// Its bytes once it is decompressed.
    length: usize,
}

/// A piece of a pack's front.
#[derive(Serialize)]
struct FrontPiece {
    /// Where it starts in the pack.
    offset: usize,
    #[serde(flatten)]
    piece: Piece,
}

/// A pack in folded pieces.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CutPack {
    front_length: usize,
    /// What the first frame needs.
    front: Vec<FrontPiece>,
    /// The rest of the front, if there is any.
    late: Option<Piece>,
    /// Each streamed section, by its offset in the pack.
    rest: BTreeMap<usize, Piece>,
}

impl CutPack {
    /// The bytes that are fetched before the first frame, and in all.
    pub fn download(&self) -> [usize; 2] {
        let front: usize = self.front.iter().map(|placed| placed.piece.size).sum();
        [front, front + self.rest.values().chain(&self.late).map(|piece| piece.size).sum::<usize>()]
    }
}

/// Writes a site's pieces, each once.
pub struct Pieces<'a> {
    site: &'a Path,
    compressor: Compressor,
    written: BTreeMap<String, Piece>,
}

impl<'a> Pieces<'a> {
    pub fn new(site: &'a Path) -> Self {
        let level = CompressionLvl::new(LEVEL).expect("libdeflate has levels up to 12");
        Self { site, compressor: Compressor::new(level), written: BTreeMap::new() }
    }

    pub fn add(&mut self, bytes: &[u8]) -> Result<Piece> {
        // The name does not end in .gz, which some hosts would decompress on the way.
        let name = format!("pieces/{}.bin", short_hash(bytes));
        if let Some(piece) = self.written.get(&name) {
            return Ok(piece.clone());
        }
        let mut compressed = vec![0; self.compressor.gzip_compress_bound(bytes.len())];
        let size = self.compressor.gzip_compress(bytes, &mut compressed)?;
        files::write(&self.site.join(&name), &compressed[..size])?;
        let piece = Piece { name: name.clone(), size, length: bytes.len() };
        self.written.insert(name, piece.clone());
        Ok(piece)
    }

    /// Cuts a pack into pieces, and folds each.
    pub fn add_pack(&mut self, bytes: &[u8]) -> Result<CutPack> {
        let pack = Pack::open(Bytes::copy_of(bytes))?;
        let Cut { front, late, rest } = Cut::of(&pack);
        let mut add = |spans: &[Span]| {
            let parts: Vec<_> = spans.iter().map(|(shape, range)| (*shape, &bytes[range.clone()])).collect();
            self.add(&grapnel_fold::fold(&parts))
        };
        let front_length = pack.header().len_through(Tier::Coarse);
        let mut cut = CutPack { front_length, front: Vec::new(), late: None, rest: BTreeMap::new() };
        for spans in front {
            cut.front.push(FrontPiece { offset: spans[0].1.start, piece: add(&spans)? });
        }
        if !late.is_empty() {
            cut.late = Some(add(&late)?);
        }
        for span in rest {
            cut.rest.insert(span.1.start, add(&[span])?);
        }
        Ok(cut)
    }
}

/// Sixteen hexadecimal digits that name some bytes.
pub fn short_hash(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}
