//! A pack as it crosses the network: folded, and cut between its sections.

use std::{cell::RefCell, collections::VecDeque, rc::Rc};

use grapnel_hal::Bytes;
use grapnel_runtime::Streaming;
use grapnel_scene::stream::{Answer, Memory, Read, Source};
use grapnel_scene::{Pack, PackError};
use js_sys::{Function, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

/// Sections that are fetched at once: enough to hide a round trip, and few enough that the nearest comes first.
const READS: usize = 3;

/// What the first frame needs of a pack, and the way to the rest.
#[wasm_bindgen]
pub struct Front {
    bytes: Bytes,
    fetch: Function,
}

#[wasm_bindgen]
impl Front {
    /// Joins `pieces`. `fetch` takes the offset of a later section, and promises its folded bytes.
    #[wasm_bindgen(constructor)]
    pub fn new(pieces: Vec<Uint8Array>, fetch: Function) -> Self {
        let mut bytes = Bytes::zeroed(pieces.iter().map(|piece| piece.length() as usize).sum());
        let mut rest = bytes.get_mut().unwrap_or_default();
        for piece in pieces {
            piece.copy_to(rest.split_off_mut(..piece.length() as usize).expect("the lengths were summed"));
        }
        Self { bytes, fetch }
    }

    pub(crate) fn open(self) -> Result<(Pack, Streaming), PackError> {
        let Self { bytes, fetch } = self;
        let open = move || Box::new(Fetcher { fetch: fetch.clone(), answers: Rc::default() }) as _;
        Ok((
            Pack::open_folded(bytes)?,
            Streaming { open: Box::new(open), memory: Memory::Heap, reads: READS },
        ))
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
                Ok(bytes) => read.fill_folded(|memory| {
                    (bytes.length() as usize == memory.len()).then(|| bytes.copy_to(memory)).is_some()
                }),
                Err(_) => read.fail(),
            };
            answers.borrow_mut().push_back(answer);
        });
    }

    fn poll(&mut self) -> Option<Answer> {
        self.answers.borrow_mut().pop_front()
    }
}
