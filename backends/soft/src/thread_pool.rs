//! The threads that share a frame.
//!
//! A frame is up to nine short steps, some of a few microseconds. So the caller works too, never waits for a
//! thread that has not started, and nothing is allocated: three things that a general pool does not promise.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

/// Some tens of microseconds: enough to bridge two steps of a frame, since waking a thread takes as long.
const SPINS_BEFORE_SLEEP: usize = 2000;

type Job<'a> = &'a (dyn Fn() + Sync);

pub struct ThreadPool {
    threads: usize,
    shared: Arc<Shared>,
    /// Started with the first job.
    helpers: Option<Vec<JoinHandle<()>>>,
}

/// The counters change only under the lock; they are atomic so that a spinning thread can watch them.
#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
    announcements: AtomicUsize,
    helpers_at_work: AtomicUsize,
}

#[derive(Default)]
struct State {
    job: Option<Job<'static>>,
    sleepers: usize,
    dismissed: bool,
    panic: Option<Box<dyn Any + Send>>,
}

impl ThreadPool {
    pub fn new(threads: usize) -> Self {
        Self { threads, shared: Arc::default(), helpers: None }
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Does `work` on each item, on any thread.
    pub fn share<I: Iterator + Send>(&mut self, items: I, work: impl Fn(I::Item) + Sync) {
        self.share_with(&mut vec![(); self.threads], items, |(), item| work(item));
    }

    /// As [`Self::share`], giving each thread its own element of `scratch`.
    pub fn share_with<T: Send, I: Iterator + Send>(
        &mut self,
        scratch: &mut [T],
        items: I,
        work: impl Fn(&mut T, I::Item) + Sync,
    ) {
        let alone = self.threads == 1 || items.size_hint().1.is_some_and(|most| most <= 1);
        let (scratch, items) = (Mutex::new(scratch.iter_mut()), Mutex::new(items.fuse()));
        let job = || {
            let Some(own) = lock(&scratch).next() else { return };
            let next = || lock(&items).next();
            while let Some(item) = next() {
                work(own, item);
            }
        };
        if alone { job() } else { self.run(&job) }
    }

    /// Runs `job` here, and on each helper that turns up before it is done.
    fn run(&mut self, job: Job) {
        let shared = &self.shared;
        self.helpers.get_or_insert_with(|| {
            let start = |_| {
                let shared = Arc::clone(shared);
                std::thread::Builder::new().name("soft".into()).spawn(move || shared.help()).ok()
            };
            (1..self.threads).map_while(start).collect()
        });
        // SAFETY: only the lifetime changes. A helper takes the job and counts itself under one lock. Before
        // this function returns or unwinds it withdraws the job and waits for that count to reach zero.
        let erased = unsafe { std::mem::transmute::<Job, Job<'static>>(job) };
        shared.announce(|state| state.job = Some(erased));
        let outcome = catch_unwind(AssertUnwindSafe(job));
        lock(&shared.state).job = None;
        let elsewhere = shared.wait(|| shared.helpers_at_work.load(SeqCst) == 0).panic.take();
        if let Some(panic) = outcome.err().or(elsewhere) {
            resume_unwind(panic);
        }
    }
}

impl Drop for ThreadPool {
    fn drop(&mut self) {
        self.shared.announce(|state| state.dismissed = true);
        for helper in self.helpers.take().into_iter().flatten() {
            drop(helper.join());
        }
    }
}

impl Shared {
    fn help(&self) {
        let mut heard = 0;
        loop {
            let state = self.wait(|| self.announcements.load(SeqCst) != heard);
            heard = self.announcements.load(SeqCst);
            if state.dismissed {
                return;
            }
            let Some(job) = state.job else { continue };
            self.helpers_at_work.fetch_add(1, SeqCst);
            drop(state);
            let outcome = catch_unwind(AssertUnwindSafe(job));
            self.change(|state| {
                state.panic = outcome.err().or(state.panic.take());
                self.helpers_at_work.fetch_sub(1, SeqCst);
            });
        }
    }

    fn announce(&self, change: impl FnOnce(&mut State)) {
        self.change(|state| {
            change(state);
            self.announcements.fetch_add(1, SeqCst);
        });
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        let mut state = lock(&self.state);
        change(&mut state);
        let sleepers = state.sleepers;
        drop(state);
        if sleepers > 0 {
            self.changed.notify_all();
        }
    }

    fn wait(&self, ready: impl Fn() -> bool) -> MutexGuard<'_, State> {
        (0..SPINS_BEFORE_SLEEP).take_while(|_| !ready()).for_each(|_| std::hint::spin_loop());
        let mut state = lock(&self.state);
        state.sleepers += 1;
        state = self.changed.wait_while(state, |_| !ready()).unwrap_or_else(PoisonError::into_inner);
        state.sleepers -= 1;
        state
    }
}

/// A panic is passed on to the caller by other means, so poison says nothing new.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_item_is_done_once_even_after_a_panic() {
        let mut pool = ThreadPool::new(3);
        let failing = catch_unwind(AssertUnwindSafe(|| pool.share(0..100, |item| assert_ne!(item, 60))));
        assert!(failing.is_err());
        let mut counts = [0; 64];
        for _ in 0..500 {
            pool.share(counts.iter_mut(), |count| *count += 1);
        }
        assert_eq!(counts, [500; 64]);
    }
}
