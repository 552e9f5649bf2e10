//! The site's large downloads, as gzip files that are named by their contents.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use grapnel_runtime::hal::Bytes;
use grapnel_runtime::scene::Pack;
use grapnel_runtime::scene::pack::Tier;
use libdeflater::{CompressionLvl, Compressor};
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::files;

/// Shorter sections of a pack's front share a piece. Longer ones stand alone, so that devices share those that they
/// have in common.
const SHORT_SECTION: usize = 512 << 10;
/// The first level that searches for the cheapest run of matches. Higher ones take much longer, and gain little.
const LEVEL: i32 = 10;

/// One file.
#[derive(Clone, Serialize)]
pub struct Piece {
    /// Its path in the site.
    name: String,
    /// Its bytes on the server.
    pub size: usize,
    /// Its bytes once it is decompressed.
    length: usize,
}

/// A folded pack in pieces.
#[derive(Serialize)]
pub struct CutPack {
    /// What the first frame needs, in order.
    front: Vec<Piece>,
    /// Each streamed section, by its offset in the pack.
    rest: BTreeMap<usize, Piece>,
}

impl CutPack {
    /// The bytes that are fetched before the first frame, and in all.
    pub fn download(&self) -> [usize; 2] {
        let front: usize = self.front.iter().map(|piece| piece.size).sum();
        [front, front + self.rest.values().map(|piece| piece.size).sum::<usize>()]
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

    /// Folds a pack, and cuts it between its sections.
    pub fn add_pack(&mut self, bytes: &[u8]) -> Result<CutPack> {
        let pack = Pack::open(Bytes::copy_of(bytes))?;
        let folded = pack.folded();
        let front_len = pack.header().len_through(Tier::Coarse);
        let sections = pack.index().sections.iter().map(|section| section.padded());
        let (in_front, streamed): (Vec<_>, Vec<_>) = sections.partition(|section| section.end <= front_len);

        let mut cut = CutPack { front: Vec::new(), rest: BTreeMap::new() };
        for range in cut_front(front_len, &in_front) {
            cut.front.push(self.add(&folded[range])?);
        }
        for section in streamed {
            cut.rest.insert(section.start, self.add(&folded[section])?);
        }
        Ok(cut)
    }
}

/// Divides a front of `len` bytes so that each long section stands alone.
fn cut_front(len: usize, sections: &[Range<usize>]) -> Vec<Range<usize>> {
    let long = sections.iter().filter(|section| section.len() >= SHORT_SECTION);
    let cuts: BTreeSet<_> = long.flat_map(|section| [section.start, section.end]).chain([0, len]).collect();
    cuts.iter().zip(cuts.iter().skip(1)).map(|(&start, &end)| start..end).collect()
}

/// Sixteen hexadecimal digits that name some bytes.
pub fn short_hash(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_sections_share_a_piece_and_long_ones_stand_alone() {
        let [first, second] = [128 + SHORT_SECTION, 128 + 2 * SHORT_SECTION];
        let sections = [64..128, 128..first, first..second, second..second + 64, second + 64..second + 128];
        assert_eq!(
            cut_front(second + 128, &sections),
            [0..128, 128..first, first..second, second..second + 128]
        );
        assert_eq!(cut_front(first, &sections[..2]), [0..128, 128..first]);
    }
}
