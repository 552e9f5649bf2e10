//! A fixed set of threads for work that blocks.

use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Mutex};

use tokio::sync::oneshot;

/// How many jobs may wait. More are refused.
const QUEUE: usize = 1024;

type Job<State> = Box<dyn FnOnce(&mut State) + Send>;

pub struct Workers<State> {
    jobs: SyncSender<Job<State>>,
}

impl<State: Send + 'static> Workers<State> {
    /// Starts a thread for each state.
    pub fn start(states: Vec<State>) -> Self {
        let (jobs, queue) = sync_channel::<Job<State>>(QUEUE);
        let queue = Arc::new(Mutex::new(queue));
        for mut state in states {
            let queue = queue.clone();
            let next = move || queue.lock().unwrap().recv();
            std::thread::spawn(move || {
                while let Ok(job) = next() {
                    job(&mut state);
                }
            });
        }
        Self { jobs }
    }

    /// Gives the job's result, or nothing if too many are waiting.
    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut State) -> T + Send + 'static,
    ) -> Option<T> {
        let (reply, result) = oneshot::channel();
        let job = move |state: &mut State| {
            if !reply.is_closed() {
                let _ = reply.send(job(state));
            }
        };
        self.jobs.try_send(Box::new(job)).ok()?;
        result.await.ok()
    }
}
