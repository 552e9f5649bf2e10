//! A game's own synthesisers, and their way to the sound thread and back.

use alloc::{boxed::Box, sync::Arc, vec::Vec};
use core::sync::atomic::{AtomicBool, Ordering};

use rtrb::{Consumer, Producer, PushError, RingBuffer};

/// How many synthesisers play at once. Any more wait for a place.
const CAPACITY: usize = 8;

/// Makes samples on the sound thread, from parameters that the game sends.
///
/// The synthesiser sees only the newest parameters, so it may miss some and see others twice. To start a sound, count
/// how often it has been started, and let the synthesiser compare the count with the last one that it saw.
pub trait Synthesizer: Send + 'static {
    /// What the game tells it. It has the default until the game first sends something.
    type Parameters: Copy + Default + Send;

    /// Fills `frames` (left, right) with what comes next, at [`Mixer::rate`](crate::Mixer::rate). It is given at most
    /// 256 frames at a time, and must neither wait nor allocate.
    fn render(&mut self, parameters: &Self::Parameters, frames: &mut [[i16; 2]]);
}

/// The game's end of a [`Synthesizer`]. Dropping it ends the synthesiser.
pub struct SynthesizerControl<S: Synthesizer> {
    parameters: triple_buffer::Input<S::Parameters>,
    dropped: Arc<AtomicBool>,
}

impl<S: Synthesizer> SynthesizerControl<S> {
    /// Replaces the synthesiser's parameters. It neither waits nor allocates.
    pub fn send(&mut self, parameters: S::Parameters) {
        self.parameters.write(parameters);
    }
}

impl<S: Synthesizer> Drop for SynthesizerControl<S> {
    fn drop(&mut self) {
        self.dropped.store(true, Ordering::Relaxed);
    }
}

type Render = dyn FnMut(&mut [[i16; 2]]) + Send;

/// A synthesiser of any type, with its parameters.
pub(crate) struct Instance {
    pub render: Box<Render>,
    /// The gain that it was last mixed with, if it has been mixed.
    pub gain: Option<f32>,
    dropped: Arc<AtomicBool>,
}

impl Instance {
    pub fn is_dropped(&self) -> bool {
        self.dropped.load(Ordering::Relaxed)
    }
}

/// The game thread's side, where instances are made and freed.
pub(crate) struct Registry {
    waiting: Vec<Instance>,
    /// How many have been sent and have not come back.
    away: usize,
    added: Producer<Instance>,
    retired: Consumer<Instance>,
}

/// The sound thread's side.
pub(crate) struct Rack {
    pub playing: [Option<Instance>; CAPACITY],
    added: Consumer<Instance>,
    retired: Producer<Instance>,
}

pub(crate) fn channel() -> (Registry, Rack) {
    let (add, added) = RingBuffer::new(CAPACITY);
    let (retire, retired) = RingBuffer::new(CAPACITY);
    let registry = Registry { waiting: Vec::new(), away: 0, added: add, retired };
    (registry, Rack { playing: Default::default(), added, retired: retire })
}

impl Registry {
    pub fn add<S: Synthesizer>(&mut self, mut synthesizer: S) -> SynthesizerControl<S> {
        let (parameters, mut newest) = triple_buffer::triple_buffer(&S::Parameters::default());
        let render = Box::new(move |frames: &mut [[i16; 2]]| synthesizer.render(newest.read(), frames));
        let dropped = Arc::new(AtomicBool::new(false));
        self.waiting.push(Instance { render, gain: None, dropped: dropped.clone() });
        SynthesizerControl { parameters, dropped }
    }

    /// Frees the instances that have come back, and sends those that there is room for.
    pub fn exchange(&mut self) {
        while self.retired.pop().is_ok() {
            self.away -= 1;
        }
        self.waiting.retain(|instance| !instance.is_dropped());
        while self.away < CAPACITY && !self.waiting.is_empty() {
            self.away += usize::from(self.added.push(self.waiting.remove(0)).is_ok());
        }
    }
}

impl Rack {
    /// Sends back the instances that have faded out, and takes in new ones.
    pub fn exchange(&mut self) {
        for place in &mut self.playing {
            if let Some(silent) =
                place.take_if(|instance| instance.is_dropped() && instance.gain == Some(0.0))
                && let Err(PushError::Full(silent)) = self.retired.push(silent)
            {
                *place = Some(silent);
            }
            if place.is_none() {
                *place = self.added.pop().ok();
            }
        }
    }
}
