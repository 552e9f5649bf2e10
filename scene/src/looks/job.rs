//! Makes a look's meshes and textures a little at a time, so that no frame is late on a slow CPU.
//!
//! A job is an `async` function that [pauses](pause) after each step. Nothing wakes it: each frame polls it for as
//! many steps as the frame allows.

use alloc::boxed::Box;
use core::future::poll_fn;
use core::pin::Pin;
use core::task::{Context, Poll, Waker};

use grapnel_hal::{Mesh, MeshId, Slots};

/// The steps in a frame. A step is about 50,000 instructions, so these take a 333 MHz CPU one millisecond.
const STEPS: u32 = 6;

/// Ends a step.
pub(super) async fn pause() {
    let mut has_paused = false;
    poll_fn(|_| if core::mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending }).await
}

/// Lets a frame's worth of steps go by.
pub(super) async fn skip_frame() {
    for _ in 0..STEPS {
        pause().await;
    }
}

/// Runs work that is long and cannot be divided, in a frame that has no other step of its job.
pub(super) async fn alone<T>(work: impl FnOnce() -> T) -> T {
    skip_frame().await;
    let outcome = work();
    skip_frame().await;
    outcome
}

/// The steps that a frame has left.
pub(super) struct Allowance(u32);

impl Allowance {
    /// One frame's, or as many as any job needs.
    pub fn new(is_gradual: bool) -> Self {
        Self(if is_gradual { STEPS } else { u32::MAX })
    }

    pub fn is_spent(&self) -> bool {
        self.0 == 0
    }

    /// Takes one step, if there is one.
    pub fn take(&mut self) -> bool {
        let has_one = !self.is_spent();
        self.0 -= u32::from(has_one);
        has_one
    }

    /// Takes all of a frame's steps, if there is any.
    pub fn take_frame(&mut self) -> bool {
        let has_one = !self.is_spent();
        self.0 = self.0.saturating_sub(STEPS);
        has_one
    }
}

/// Work that has been begun.
pub(super) struct Job<T>(Pin<Box<dyn Future<Output = T> + Send + Sync>>);

impl<T> Job<T> {
    pub fn new(work: impl Future<Output = T> + Send + Sync + 'static) -> Self {
        Self(Box::pin(work))
    }

    /// Goes on as far as `allowance` lets it. Once it has given its outcome, it must be dropped. That also ends the
    /// frame's steps, since the outcome is then uploaded.
    pub fn advance(&mut self, allowance: &mut Allowance) -> Option<T> {
        while allowance.take() {
            if let Poll::Ready(outcome) = self.0.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                allowance.take_frame();
                return Some(outcome);
            }
        }
        None
    }
}

/// A job for each of some meshes.
pub(super) struct Jobs<T>(Slots<Mesh, Job<T>>);

impl<T> Default for Jobs<T> {
    fn default() -> Self {
        Self(Slots::default())
    }
}

impl<T> Jobs<T> {
    /// Advances a mesh's job, which `begin` gives if it has none.
    pub fn advance(
        &mut self,
        mesh: MeshId,
        allowance: &mut Allowance,
        begin: impl FnOnce() -> Job<T>,
    ) -> Option<T> {
        if allowance.is_spent() {
            return None;
        }
        if self.0.get(mesh).is_none() {
            self.0.insert(mesh, begin());
        }
        let outcome = self.0[mesh].advance(allowance)?;
        self.0.remove(mesh);
        Some(outcome)
    }
}

#[cfg(test)]
mod tests {
    use alloc::sync::Arc;
    use alloc::vec::Vec;
    use core::sync::atomic::{AtomicU32, Ordering};

    use super::*;

    /// A job of ten steps that cost one, then one that costs 100, then three more.
    fn job(cost: Arc<AtomicU32>) -> Job<()> {
        Job::new(async move {
            for step in 0..13 {
                if step == 10 {
                    alone(|| cost.fetch_add(100, Ordering::Relaxed)).await;
                }
                cost.fetch_add(1, Ordering::Relaxed);
                pause().await;
            }
        })
    }

    #[test]
    fn a_frame_takes_few_steps_or_one_long_one() {
        let cost = Arc::new(AtomicU32::new(0));
        let mut job = job(cost.clone());
        let mut frames = Vec::new();
        loop {
            let is_done = job.advance(&mut Allowance::new(true)).is_some();
            frames.push(cost.swap(0, Ordering::Relaxed));
            if is_done {
                break;
            }
        }
        assert_eq!(frames, [6, 4, 100, 2, 1]);
    }

    #[test]
    fn a_job_that_is_not_gradual_ends_in_one_frame() {
        let cost = Arc::new(AtomicU32::new(0));
        assert_eq!(job(cost.clone()).advance(&mut Allowance::new(false)), Some(()));
        assert_eq!(cost.load(Ordering::Relaxed), 113);
    }
}
