//! Changes between the packs of one package.

use alloc::{boxed::Box, format, rc::Rc, string::String};
use core::cell::RefCell;

use anyhow::{Context, Result, anyhow};
use grapnel_hal::{Bytes, Device};
use grapnel_scene::Pack;
use grapnel_scene::stream::{ChunkReader, Memory, Source};

use super::Runner;
use crate::{Host, Streaming};

/// The bytes in each chunk of an inner pack, as the cooker writes them.
const CHUNK: usize = 1 << 18;

type OpenSource = Rc<RefCell<Box<dyn FnMut() -> Box<dyn Source>>>>;

/// The pack that the shell gave, which holds the others.
pub(crate) struct OuterPack {
    pub(super) pack: Pack,
    open_source: Option<OpenSource>,
    is_in_use: bool,
    wanted: Wanted,
}

enum Wanted {
    Nothing,
    Outer,
    Inner(Box<InnerRead>),
}

/// An inner pack on its way into memory.
struct InnerRead {
    name: String,
    reader: ChunkReader,
    len: usize,
    /// It is allocated only once the last inner pack has been freed.
    bytes: Option<Bytes>,
    chunks_read: usize,
}

impl InnerRead {
    /// Takes the chunks that have arrived, and gives the pack once all have.
    fn advance(&mut self) -> Option<Result<Pack>> {
        let Some(bytes) = self.bytes.take().or_else(|| Bytes::try_zeroed(self.len)) else {
            return Some(Err(anyhow!("too little memory: it needs {} KiB", self.len >> 10)));
        };
        let memory = self.bytes.insert(bytes).get_mut()?;
        for part in memory.chunks_mut(CHUNK).skip(self.chunks_read) {
            part.copy_from_slice(self.reader.get(self.chunks_read)?);
            self.chunks_read += 1;
        }
        Some(Pack::open(self.bytes.take()?).map_err(Into::into))
    }
}

fn shared(open: OpenSource) -> Box<dyn FnMut() -> Box<dyn Source>> {
    Box::new(move || open.borrow_mut()())
}

/// Several packs.
impl Host<'_> {
    /// Changes to the pack that the game's content has under this name, or with `None` back to the first.
    ///
    /// The game goes on while it is read, and then takes it up through [`App::reload`](crate::App::reload). From one
    /// named pack to another it passes through the first, so that only one of them is in memory at a time.
    pub fn open_pack(&mut self, name: Option<&str>) -> Result<()> {
        let assets = &mut self.state.assets;
        let outer = assets.outer.get_or_insert_with(|| {
            let open_source = assets.open_source.take().map(|open| Rc::new(RefCell::new(open)));
            assets.open_source = open_source.clone().map(shared);
            OuterPack {
                pack: assets.scene.pack().clone(),
                open_source,
                is_in_use: true,
                wanted: Wanted::Nothing,
            }
        });
        let Some(name) = name else {
            outer.wanted = Wanted::Outer;
            return Ok(());
        };
        let len = outer.pack.blob(&format!("pack/{name}")).and_then(|blob| blob[..].try_into().ok());
        let len =
            u32::from_le_bytes(len.with_context(|| format!("there is no pack called {name:?}"))?) as usize;
        let mut reader = ChunkReader::new(&outer.pack, &format!("stream/pack/{name}"), len, CHUNK)
            .with_context(|| format!("the pack {name:?} is malformed"))?;
        if let Some(open) = outer.open_source.as_ref().filter(|_| !reader.is_in_memory()) {
            reader.set_source(open.borrow_mut()());
        }
        outer.wanted = Wanted::Inner(Box::new(InnerRead {
            name: name.into(),
            reader,
            len,
            bytes: None,
            chunks_read: 0,
        }));
        Ok(())
    }

    /// How much of the pack that [`Self::open_pack`] asked for has been read, from 0 to 1. It is `None` once that
    /// pack is in use, or has been refused with a notice.
    pub fn pack_progress(&self) -> Option<f32> {
        match &self.state.assets.outer.as_ref()?.wanted {
            Wanted::Nothing => None,
            Wanted::Outer => Some(0.0),
            Wanted::Inner(read) => Some(read.chunks_read as f32 / read.len.div_ceil(CHUNK).max(1) as f32),
        }
    }
}

impl Runner {
    /// Changes from the [early](Pack::open_early) pack that the shell gave to the real front of the same one. The game
    /// is not told, since all that it has from the pack stays valid.
    pub fn complete_pack(&mut self, pack: Pack, device: &mut Device) -> Result<()> {
        let assets = &mut self.state.assets;
        if let Some(outer) = &mut assets.outer {
            outer.pack = pack.clone();
        }
        self.state.second_screen_is_stale = true;
        if assets.scene.pack().is_early() { assets.complete(pack, device) } else { Ok(()) }
    }

    /// Takes one step toward the pack that the game has asked for.
    pub(super) fn follow_wanted_pack(&mut self, device: &mut Device) -> Result<()> {
        let is_wanted = |outer: &mut OuterPack| !matches!(outer.wanted, Wanted::Nothing);
        let Some(mut outer) = self.state.assets.outer.take_if(is_wanted) else { return Ok(()) };
        if !outer.is_in_use {
            let streaming = outer.open_source.clone().map(shared);
            let streaming = streaming.map(|open| Streaming { open, memory: Memory::Heap, reads: 1 });
            self.change_pack(outer.pack.clone(), streaming, device)?;
            outer.is_in_use = true;
        } else if let Wanted::Inner(read) = &mut outer.wanted {
            if let Some(pack) = read.advance() {
                match pack.and_then(|pack| self.change_pack(pack, None, device)) {
                    Ok(()) => outer.is_in_use = false,
                    Err(error) => {
                        self.notify(&format!("The pack {:?} cannot be opened: {error:#}", read.name))
                    }
                }
                outer.wanted = Wanted::Nothing;
            }
        } else {
            outer.wanted = Wanted::Nothing;
        }
        self.state.assets.outer = Some(outer);
        Ok(())
    }
}
