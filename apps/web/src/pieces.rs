//! A pack as it crosses the network: cut into pieces, each of which is folded.

use std::{cell::RefCell, collections::VecDeque, rc::Rc};

use grapnel_hal::Bytes;
use grapnel_runtime::Streaming;
use grapnel_scene::stream::{Answer, Memory, Read, Source};
use grapnel_scene::{Pack, PackError};
use js_sys::{Function, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use crate::{Shell, explain};

/// Sections that are fetched at once: enough to hide a round trip, and few enough that the nearest comes first.
const READS: usize = 3;

/// What the first frame needs of a pack.
#[wasm_bindgen]
pub struct Front {
    bytes: Bytes,
}

#[wasm_bindgen]
impl Front {
    /// Makes room for `length` bytes.
    #[wasm_bindgen(constructor)]
    pub fn new(length: usize) -> Self {
        Self { bytes: Bytes::zeroed(length) }
    }

    /// Unfolds a piece that starts at `offset`.
    pub fn add(&mut self, offset: usize, piece: &[u8]) -> Result<(), JsError> {
        let place = self.bytes.get_mut().and_then(|bytes| bytes.get_mut(offset..));
        let fits = place.is_some_and(|place| grapnel_fold::unfold(piece, place));
        fits.then_some(()).ok_or_else(|| JsError::new("a piece does not fit its pack"))
    }

    /// Opens a front that `is_early` if it lacks its late piece. `fetch` takes the offset of a later section, and
    /// promises its piece.
    pub(crate) fn open(self, is_early: bool, fetch: Function) -> Result<(Pack, Streaming), PackError> {
        let pack = if is_early { Pack::open_early(self.bytes) } else { Pack::open_front(self.bytes) };
        let open = move || Box::new(Fetcher { fetch: fetch.clone(), answers: Rc::default() }) as _;
        Ok((pack?, Streaming { open: Box::new(open), memory: Memory::Heap, reads: READS }))
    }
}

#[wasm_bindgen]
impl Shell {
    /// Takes up the late piece of the pack that the game started with.
    pub fn complete(&mut self, piece: &[u8]) -> Result<(), JsError> {
        let mut front = Front { bytes: Bytes::copy_of(self.runner.shell_pack().bytes()) };
        front.add(0, piece)?;
        self.runner.complete_pack(Pack::open_front(front.bytes)?, &mut self.device).map_err(explain)
    }
}

struct Fetcher {
    fetch: Function,
    answers: Rc<RefCell<VecDeque<Answer>>>,
}

impl Source for Fetcher {
    fn request(&mut self, read: Read) {
        let (fetch, answers) = (self.fetch.clone(), self.answers.clone());
        spawn_local(async move {
            let promise = fetch.call1(&JsValue::NULL, &read.section.offset.into());
            let fetched = async { JsFuture::from(Promise::from(promise?)).await?.dyn_into::<Uint8Array>() };
            let answer = match fetched.await {
                Ok(piece) => read.fill(|memory| grapnel_fold::unfold(&piece.to_vec(), memory)),
                Err(_) => read.fail(),
            };
            answers.borrow_mut().push_back(answer);
        });
    }

    fn poll(&mut self) -> Option<Answer> {
        self.answers.borrow_mut().pop_front()
    }
}
