//! Reads the level's detailed cells and the music, on one thread that runs while the game waits.

use alloc::{boxed::Box, collections::VecDeque, sync::Arc};
use core::sync::atomic::{AtomicBool, Ordering};

use grapnel_console::files::{File, Folder};
use grapnel_console::{PACK, Shortage};
use grapnel_hal::Bytes;
use grapnel_runtime::Streaming;
use grapnel_scene::Pack;
use grapnel_scene::pack::{Header, Tier};
use grapnel_scene::stream::{Answer, Memory, Read, Source};

use crate::files::FOLDERS;
use crate::heap;
use crate::system::{self, MAIN_PRIORITY, Shared, Thread};

/// What a game needs beside its pack: display lists, cluster boxes, the scene, a look and the rules.
const WORKING: usize = 4 << 20;
/// For streamed cells.
const POOL: usize = 3 << 20;

/// Where the answers for one reader wait.
type Answers = Arc<Shared<VecDeque<Answer>>>;

/// Every reader's requests, in order. Each has one under way at a time, so music waits for at most one cell.
static REQUESTS: Shared<VecDeque<(Read, &str, Answers)>> = Shared::new(VecDeque::new());
/// Asks the thread to close its file once it has no requests. It clears this when it has.
static MUST_CLOSE: AtomicBool = AtomicBool::new(false);

/// Memory for as much of a pack as is never streamed.
pub fn front_memory(header: &Header) -> Result<Bytes, Shortage> {
    let needs = |tier| header.len_through(tier).saturating_add(WORKING + POOL);
    let free = heap::free();
    match [Tier::Middle, Tier::Coarse].into_iter().find(|&tier| needs(tier) <= free) {
        Some(tier) => Ok(Bytes::zeroed(header.len_through(tier))),
        None => Err(Shortage { needed: needs(Tier::Coarse), free }),
    }
}

/// The thread, and the pack's file that new readers are for.
pub struct Streamer {
    thread: Option<Thread>,
    pub file: &'static str,
}

impl Streamer {
    pub fn new() -> Self {
        Self { thread: None, file: PACK }
    }

    pub fn start(&mut self, pack: &Pack) -> Streaming {
        let thread = *self.thread.get_or_insert_with(|| Thread::spawn(c"stream", MAIN_PRIORITY + 16, serve));
        let file = self.file;
        Streaming {
            open: Box::new(move || {
                Box::new(Reader { thread, file, answers: Arc::new(Shared::new(VecDeque::with_capacity(1))) })
            }),
            memory: Memory::pool(pack, POOL),
            reads: 1,
        }
    }

    /// Waits until every request is answered and the file is closed, so that it can be replaced.
    #[cfg(feature = "link")]
    pub fn finish(&self) {
        let Some(thread) = self.thread else { return };
        MUST_CLOSE.store(true, Ordering::Relaxed);
        thread.wake();
        while MUST_CLOSE.load(Ordering::Relaxed) {
            system::yield_briefly();
        }
    }
}

struct Reader {
    thread: Thread,
    file: &'static str,
    answers: Answers,
}

impl Source for Reader {
    fn request(&mut self, read: Read) {
        REQUESTS.with(|requests| requests.push_back((read, self.file, Arc::clone(&self.answers))));
        self.thread.wake();
    }

    fn poll(&mut self) -> Option<Answer> {
        self.answers.with(VecDeque::pop_front)
    }
}

fn serve() -> ! {
    let mut file = None;
    loop {
        let must_close = MUST_CLOSE.load(Ordering::Relaxed);
        let Some((read, name, answers)) = REQUESTS.with(VecDeque::pop_front) else {
            if must_close {
                file = None;
                MUST_CLOSE.store(false, Ordering::Relaxed);
            }
            system::sleep();
            continue;
        };
        let offset = read.section.offset as usize;
        let answer = read.fill(|memory| {
            // A file that failed is opened again, which is all that it needs after suspension.
            let same = file.take().filter(|(open_name, _)| *open_name == name).map(|(_, open)| open);
            let Some(mut open) = same.or_else(|| FOLDERS.program.open(name).ok()) else {
                return false;
            };
            file = open.read_at(offset, memory).is_ok().then_some((name, open));
            file.is_some()
        });
        answers.with(|answers| answers.push_back(answer));
    }
}
