//! Loads the pack's coarser levels, and streams the detailed cells on a thread that runs while the game waits.

use alloc::format;
use alloc::string::{String, ToString};

use grapnel_hal::Bytes;
use grapnel_psp::files::File;
use grapnel_psp::system::{self, MAIN_PRIORITY, Shared, Thread};
use grapnel_psp::{failure, heap};
use grapnel_scene::pack::{Header, Tier};
use grapnel_scene::stream::{Answer, Memory, Read, Source};
use grapnel_scene::{Pack, Scene};

pub const FILE: &str = "world.pack";

/// What the game needs beside its pack: display lists, cluster boxes, the scene, a look and the rules.
const WORKING: usize = 4 << 20;
/// For streamed cells.
const POOL: usize = 3 << 20;

static REQUEST: Shared<Option<Read>> = Shared::new(None);
static ANSWER: Shared<Option<Answer>> = Shared::new(None);

pub fn load() -> Result<Pack, String> {
    let file = File::open(FILE).map_err(|error| error.to_string())?;
    let size = file.size().map_err(|error| error.to_string())?;
    let mut start = [0; Header::LEN];
    let start = &mut start[..size.min(Header::LEN)];
    file.read_at(0, start).map_err(|error| error.to_string())?;
    let header = Header::read(start).map_err(|error| error.to_string())?;

    let needs = |tier| header.len_through(tier).saturating_add(WORKING + POOL);
    let tier = [Tier::Middle, Tier::Coarse].into_iter().find(|&tier| needs(tier) <= heap::free()).ok_or_else(|| {
        let (needed, free) = (needs(Tier::Coarse) >> 10, heap::free() >> 10);
        format!("too little memory: it needs {needed} KiB and {free} KiB are free. Cook it for the psp profile, and turn off plug-ins.")
    })?;

    let mut bytes = Bytes::zeroed(header.len_through(tier).min(size));
    let chunks = bytes.get_mut().unwrap_or_default().chunks_mut(1 << 20);
    let count = chunks.len();
    for (n, chunk) in chunks.enumerate() {
        failure::show(format_args!("Grapnel\n\nLoading {}%", n * 100 / count));
        file.read_at(n << 20, chunk).map_err(|error| error.to_string())?;
    }
    Pack::open_front(bytes).map_err(|error| error.to_string())
}

pub fn stream(scene: &mut Scene) {
    let memory = Memory::pool(scene.pack(), POOL);
    scene.stream(Reader(Thread::spawn(c"cells", MAIN_PRIORITY + 16, serve)), memory, 1);
}

struct Reader(Thread);

impl Source for Reader {
    fn request(&mut self, read: Read) {
        REQUEST.with(|slot| *slot = Some(read));
        self.0.wake();
    }

    fn poll(&mut self) -> Option<Answer> {
        ANSWER.with(Option::take)
    }
}

fn serve() -> ! {
    let mut file = None;
    loop {
        system::sleep();
        let Some(read) = REQUEST.with(Option::take) else { continue };
        let offset = read.section.offset as usize;
        let answer = read.fill(|memory| {
            // A file that failed is opened again, which is all that it needs after suspension.
            file = file
                .take()
                .or_else(|| File::open(FILE).ok())
                .filter(|file| file.read_at(offset, memory).is_ok());
            file.is_some()
        });
        ANSWER.with(|slot| *slot = Some(answer));
    }
}
