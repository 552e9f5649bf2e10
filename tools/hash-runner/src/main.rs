//! Flies the autopilot for `$TICKS` ticks in the collision world in the file `$WORLD`, both given at build time.
//! On wasm32 the export `hash` returns the state's hash. On ARM Linux its eight bytes go to standard output.

#![no_std]
#![no_main]

use core::alloc::{GlobalAlloc, Layout};
use core::sync::atomic::{AtomicUsize, Ordering};

use town_rules::{Autopilot, Sim, World};

#[repr(align(16))]
struct Aligned<T: ?Sized>(T);

static WORLD: &Aligned<[u8]> = &Aligned(*include_bytes!(env!("WORLD")));

#[unsafe(no_mangle)]
extern "C" fn hash() -> u64 {
    let world = World::open(&WORLD.0).unwrap();
    let (mut sim, mut autopilot) = (Sim::new(&world), Autopilot::new(&world));
    for _ in 0..env!("TICKS").parse::<u32>().unwrap() {
        let input = autopilot.steer(&world, &sim);
        sim.tick(&world, input);
    }
    sim.hash()
}

/// Hands out a fixed heap and never takes any back, so a tick that allocated would soon exhaust it.
struct Bump(AtomicUsize);

const HEAP_SIZE: usize = 2 << 20;
static mut HEAP: Aligned<[u8; HEAP_SIZE]> = Aligned([0; HEAP_SIZE]);

#[global_allocator]
static BUMP: Bump = Bump(AtomicUsize::new(0));

// SAFETY: blocks are disjoint, inside the heap, and start at multiples of 16, which is checked to be enough.
unsafe impl GlobalAlloc for Bump {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let start = self.0.fetch_add(layout.size().next_multiple_of(16), Ordering::Relaxed);
        let fits = start + layout.size() <= HEAP_SIZE && layout.align() <= 16;
        if fits { (&raw mut HEAP).cast::<u8>().wrapping_add(start) } else { core::ptr::null_mut() }
    }

    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
}

#[cfg(target_arch = "wasm32")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}

#[cfg(target_arch = "arm")]
mod linux {
    use core::arch::asm;

    #[unsafe(no_mangle)]
    extern "C" fn _start() -> ! {
        let hash = super::hash().to_be_bytes();
        // SAFETY: the `write` system call only reads these eight bytes.
        unsafe { asm!("svc 0", in("r7") 4, inout("r0") 1 => _, in("r1") hash.as_ptr(), in("r2") hash.len()) };
        exit(0)
    }

    #[panic_handler]
    fn panic(_: &core::panic::PanicInfo) -> ! {
        exit(101)
    }

    fn exit(status: i32) -> ! {
        // SAFETY: the `exit` system call does not return.
        unsafe { asm!("svc 0", in("r7") 1, in("r0") status, options(noreturn)) }
    }
}
