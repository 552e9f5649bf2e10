//! The peer that runs the rules.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec::Vec;

use crate::message::{self, Intents, Message, Packet, Request, Snapshot, TickIntents};
use crate::world::World;
use crate::{BASELINES, MOST_PENDING, PeerId, Refusal, Rules, SEND_INTERVAL};

/// What one tick of a guest costs. It earns one more than this each tick, so that a fast clock falls no further behind.
const TICK_COST: u32 = 32;
/// A guest that has been held up may make good this many ticks, at two for each of the host's.
const MOST_CREDIT: u32 = 60 * TICK_COST;
/// A guest's ticks arrive in bunches. Up to this many wait, so that its players move evenly.
const JITTER_TICKS: usize = 2 * SEND_INTERVAL as usize;
/// After this many ticks without an intent, a guest's players act on none, so that they come to rest.
const PATIENCE: u32 = 60;
/// Ticks between snapshots for a guest that has no baseline, since those are large.
const WHOLE_INTERVAL: u32 = 4 * SEND_INTERVAL;
/// Events beyond this many bytes between two snapshots are left out.
const MOST_EVENT_BYTES: usize = message::MOST_BYTES / 2;

pub struct Host<R: Rules> {
    pub world: World<R::State>,
    pub tick: u32,
    guests: BTreeMap<PeerId, Remote<R::Intent>>,
    /// The worlds that were last sent, with their ticks.
    baselines: VecDeque<(u32, Vec<u8>)>,
    /// Whether the world was too large to send.
    pub is_oversized: bool,
}

/// A guest, as the host knows it.
struct Remote<I> {
    stream: u8,
    queue: VecDeque<TickIntents<I>>,
    applied: u32,
    credit: u32,
    starved_ticks: u32,
    acknowledged: Option<u32>,
    /// When it was last sent a snapshot with no baseline.
    sent_whole: Option<u32>,
    events: Vec<u8>,
}

impl<I: Default + Copy> Remote<I> {
    fn new(stream: u8) -> Self {
        Self {
            stream,
            queue: VecDeque::new(),
            applied: 0,
            credit: 0,
            starved_ticks: 0,
            acknowledged: None,
            sent_whole: None,
            events: Vec::new(),
        }
    }

    /// The guest's ticks to run in this one of the host's. However many it sends, its players gain no speed.
    fn due(&mut self) -> [Option<TickIntents<I>>; 2] {
        self.credit = (self.credit + TICK_COST + 1).min(MOST_CREDIT);
        self.starved_ticks = if self.queue.is_empty() { self.starved_ticks.saturating_add(1) } else { 0 };
        if self.starved_ticks > PATIENCE {
            return [Some(TickIntents::default()), None];
        }
        let first = self.next();
        [first, if self.queue.len() > JITTER_TICKS { self.next() } else { None }]
    }

    fn next(&mut self) -> Option<TickIntents<I>> {
        let credit = self.credit.checked_sub(TICK_COST)?;
        let intents = self.queue.pop_front()?;
        self.credit = credit;
        self.applied = self.applied.wrapping_add(1);
        Some(intents)
    }
}

impl<R: Rules> Host<R> {
    pub fn new(world: World<R::State>) -> Self {
        Self { world, tick: 0, guests: BTreeMap::new(), baselines: VecDeque::new(), is_oversized: false }
    }

    /// Forgets what was on its way to and from `peer`. Its players stay.
    pub fn close_stream(&mut self, peer: PeerId) {
        self.guests.remove(&peer);
    }

    pub fn admit(&mut self, rules: &R, peer: PeerId, request: &Request) -> Result<(), Refusal> {
        if self.guests.get(&peer).is_some_and(|guest| guest.stream == request.stream) {
            return Ok(());
        }
        self.world.seat(rules, peer, usize::from(request.players).max(1));
        if self.world.players(peer).count() == 0 {
            return Err(Refusal::Full);
        }
        self.guests.insert(peer, Remote::new(request.stream));
        Ok(())
    }

    /// Says whether the stream is known.
    pub fn receive(&mut self, peer: PeerId, intents: &Intents) -> bool {
        let Some(guest) = self.guests.get_mut(&peer).filter(|guest| guest.stream == intents.stream) else {
            return false;
        };
        guest.acknowledged = guest.acknowledged.max(Some(intents.acknowledged));
        let received = guest.applied.wrapping_add(guest.queue.len() as u32);
        let ticks = message::decode_intents(intents.runs, self.world.players(peer).count());
        if let Some((ticks, repeated)) = ticks.zip(received.checked_sub(intents.first)) {
            let room = MOST_PENDING - guest.queue.len();
            guest.queue.extend(ticks.into_iter().skip(repeated as usize).take(room));
        }
        true
    }

    pub fn tick(&mut self, rules: &R, me: PeerId, own: TickIntents<R::Intent>, events: &mut Vec<R::Event>) {
        self.tick = self.tick.wrapping_add(1);
        self.act(rules, me, own, events);
        let due: Vec<_> = self.guests.iter_mut().map(|(&peer, guest)| (peer, guest.due())).collect();
        for (peer, ticks) in due {
            for intents in ticks.into_iter().flatten() {
                self.act(rules, peer, intents, events);
            }
        }
        let known = events.len();
        rules.advance(&mut self.world.state, events);
        self.share(rules, me, &events[known..]);
    }

    fn act(&mut self, rules: &R, peer: PeerId, intents: TickIntents<R::Intent>, events: &mut Vec<R::Event>) {
        let known = events.len();
        for (player, intent) in self.world.players(peer).iter().zip(intents) {
            rules.act(&mut self.world.state, player, intent, events);
        }
        self.share(rules, peer, &events[known..]);
    }

    /// Queues events for every guest that has not predicted them.
    fn share(&mut self, rules: &R, cause: PeerId, events: &[R::Event]) {
        for (&peer, guest) in &mut self.guests {
            for event in events.iter().filter(|event| peer != cause || !rules.is_predicted(event)) {
                let bytes = message::encode(event);
                if guest.events.len() + bytes.len() <= MOST_EVENT_BYTES {
                    guest.events.extend(bytes);
                }
            }
        }
    }

    pub fn send(&mut self, packets: &mut Vec<Packet>) {
        if self.guests.is_empty() || !self.tick.is_multiple_of(SEND_INTERVAL) {
            return;
        }
        let world = self.world.encode();
        self.is_oversized = world.is_none();
        let Some(world) = world else { return };
        for (&peer, guest) in &mut self.guests {
            if !guest.events.is_empty() {
                packets.push(Message::Events(&guest.events).packet(peer));
                guest.events.clear();
            }
            let baseline = self.baselines.iter().find(|(tick, _)| Some(*tick) == guest.acknowledged);
            let baseline = baseline.and_then(|(tick, bytes)| {
                Some((u16::try_from(self.tick.wrapping_sub(*tick)).ok()?, &bytes[..]))
            });
            if baseline.is_none() {
                if guest.sent_whole.is_some_and(|tick| self.tick.wrapping_sub(tick) < WHOLE_INTERVAL) {
                    continue;
                }
                guest.sent_whole = Some(self.tick);
            }
            let (baseline_age, baseline) = baseline.unwrap_or_default();
            let snapshot = Snapshot {
                stream: guest.stream,
                tick: self.tick,
                baseline_age,
                applied: guest.applied,
                queued: guest.queue.len() as u8,
                delta: &message::compress(&world, baseline),
            };
            packets.push(Message::Snapshot(snapshot).packet(peer));
        }
        if self.baselines.len() == BASELINES {
            self.baselines.pop_front();
        }
        self.baselines.push_back((self.tick, world));
    }
}
