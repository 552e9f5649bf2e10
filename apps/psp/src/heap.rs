//! The allocator: one block from the kernel, shared out here.

use core::alloc::{GlobalAlloc, Layout};
use core::ptr::{self, NonNull};

use linked_list_allocator::Heap;
use psp::sys::{self, SceSysMemBlockTypes, SceSysMemPartitionId};

use crate::system::Shared;

/// A PSP-1000's memory for programs. Larger models have more, which is left alone so that all behave alike.
const USER_MEMORY: usize = 24 << 20;
/// Left to the kernel, for the stacks of later threads and for open files.
const RESERVE: usize = 256 << 10;

struct Allocator(Shared<(Heap, usize)>);

#[global_allocator]
static ALLOCATOR: Allocator = Allocator(Shared::new((Heap::empty(), 0)));

pub(crate) fn init() {
    let (partition, end) = (SceSysMemPartitionId::SceKernelPrimaryUserPartition, SceSysMemBlockTypes::Low);
    // SAFETY: the name is terminated, and the heap is given only a block that the kernel granted, once.
    unsafe {
        let len = sys::sceKernelMaxFreeMemSize().min(USER_MEMORY).saturating_sub(RESERVE);
        let block = sys::sceKernelAllocPartitionMemory(
            partition,
            c"heap".as_ptr().cast(),
            end,
            len as u32,
            ptr::null_mut(),
        );
        assert!(block.0 >= 0, "the system has no memory to give");
        ALLOCATOR.0.with(|(heap, _)| heap.init(sys::sceKernelGetBlockHeadAddr(block).cast(), len));
    }
}

/// Bytes not in use.
pub fn free() -> usize {
    ALLOCATOR.0.with(|(heap, _)| heap.free())
}

/// The bytes of a PSP-1000's memory that are in use, by the program and the kernel too.
pub fn used() -> usize {
    USER_MEMORY - free()
}

/// The most memory ever in use, in bytes: all that lies below the heap's highest block, gaps and program
/// included, and all that the kernel keeps above the heap.
pub fn peak() -> usize {
    const USER_START: usize = 0x0880_0000;
    let (highest, top) = ALLOCATOR.0.with(|(heap, highest)| (*highest, heap.top().addr()));
    highest - USER_START + (USER_START + USER_MEMORY).saturating_sub(top)
}

// SAFETY: `Heap` meets the contract, and `Shared` keeps threads apart.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.0.with(|(heap, highest)| {
            let block = heap.allocate_first_fit(layout).map_or(ptr::null_mut(), NonNull::as_ptr);
            *highest = (*highest).max(block.addr() + layout.size());
            block
        })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller passes a block that `alloc` returned for this layout.
        self.0.with(|(heap, _)| unsafe { heap.deallocate(NonNull::new_unchecked(block), layout) });
    }
}
