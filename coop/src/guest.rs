//! A peer that follows the host.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use crate::message::{self, Intents, Message, PROTOCOL, Packet, Request, Snapshot, TickIntents};
use crate::timeline::Timeline;
use crate::world::World;
use crate::{BASELINES, Identity, MOST_PENDING, PeerId, Refusal, Rules, SEND_INTERVAL};

/// Ticks between two hellos. The first may reach a peer that does not yet know that it is the host.
const HELLO_INTERVAL: u32 = 30;

pub struct Guest<R: Rules> {
    /// The newest world from this host or an earlier one.
    pub confirmed: Option<World<R::State>>,
    /// That world after the pending intents.
    predicted: Option<R::State>,
    /// The prediction, with all else interpolated.
    pub view: Option<R::State>,
    pub refusal: Option<Refusal>,
    pub stream: Stream<R>,
}

/// What lasts for one attempt to join one host.
pub struct Stream<R: Rules> {
    pub number: u8,
    ticks: u32,
    /// The intents that `confirmed` does not include. `applied` came before them, and the host holds the first `queued`.
    pending: VecDeque<TickIntents<R::Intent>>,
    applied: u32,
    queued: usize,
    baselines: VecDeque<(u32, Vec<u8>)>,
    timeline: Timeline<R::State>,
}

impl<R: Rules> Stream<R> {
    pub fn new(number: u8) -> Self {
        Self {
            number,
            ticks: 0,
            pending: VecDeque::new(),
            applied: 0,
            queued: 0,
            baselines: VecDeque::new(),
            timeline: Timeline::new(),
        }
    }

    /// The host's tick in the newest snapshot.
    pub fn newest(&self) -> Option<u32> {
        self.baselines.back().map(|(tick, _)| *tick)
    }

    /// Whether the host is answering, and soon enough for the guest's players to move.
    pub fn is_flowing(&self) -> bool {
        self.newest().is_some() && self.pending.len() < MOST_PENDING
    }
}

impl<R: Rules> Guest<R> {
    pub fn new(stream: u8, world: Option<World<R::State>>) -> Self {
        let view = world.as_ref().map(|world| world.state.clone());
        Self { confirmed: world, predicted: None, view, refusal: None, stream: Stream::new(stream) }
    }

    /// Gives `None` for a snapshot that is late, damaged or not valid, which changes nothing.
    pub fn receive(&mut self, rules: &R, snapshot: &Snapshot) -> Option<()> {
        let stream = &mut self.stream;
        if snapshot.stream != stream.number || Some(snapshot.tick) <= stream.newest() {
            return None;
        }
        let applied = snapshot.applied.checked_sub(stream.applied)? as usize;
        let left = stream.pending.len().checked_sub(applied)?;
        let baseline = match snapshot.baseline_age {
            0 => &[][..],
            age => {
                let tick = snapshot.tick.checked_sub(age.into())?;
                &stream.baselines.iter().find(|(own, _)| *own == tick)?.1
            }
        };
        let bytes = message::decompress(snapshot.delta, baseline)?;
        let world = World::decode(rules, &bytes)?;

        stream.pending.drain(..applied);
        stream.applied = snapshot.applied;
        stream.queued = usize::from(snapshot.queued).min(left);
        if stream.baselines.len() == BASELINES {
            stream.baselines.pop_front();
        }
        stream.baselines.push_back((snapshot.tick, bytes));
        stream.timeline.push(snapshot.tick, world.state.clone());
        self.confirmed = Some(world);
        self.predicted = None;
        Some(())
    }

    pub fn tick(&mut self, rules: &R, me: PeerId, own: TickIntents<R::Intent>, events: &mut Vec<R::Event>) {
        let stream = &mut self.stream;
        let Some(world) = self.confirmed.as_ref().filter(|_| stream.newest().is_some()) else { return };
        let players = world.players(me);
        let act = |state: &mut R::State, intents: TickIntents<R::Intent>| {
            let mut events = Vec::new();
            for (player, intent) in players.iter().zip(intents) {
                rules.act(state, player, intent, &mut events);
            }
            events
        };
        let predicted = self.predicted.get_or_insert_with(|| {
            let mut state = world.state.clone();
            for &intents in &stream.pending {
                // These events were given when the intent was new.
                act(&mut state, intents);
            }
            state
        });
        if stream.is_flowing() {
            stream.pending.push_back(own);
            events.extend(act(predicted, own).into_iter().filter(|event| rules.is_predicted(event)));
        }
        let view = self.view.insert(predicted.clone());
        if let Some((between, share)) = stream.timeline.advance() {
            rules.interpolate(view, between, share, players);
        }
    }

    /// `wanted` is how many players this peer asks for.
    pub fn send(
        &mut self,
        identity: Identity,
        [me, host]: [PeerId; 2],
        wanted: u8,
        packets: &mut Vec<Packet>,
    ) {
        let stream = &mut self.stream;
        let ticks = stream.ticks;
        stream.ticks = ticks.wrapping_add(1);
        match stream.newest().zip(self.confirmed.as_ref()) {
            Some((acknowledged, world)) if ticks.is_multiple_of(SEND_INTERVAL) => {
                let unsent = &stream.pending.make_contiguous()[stream.queued..];
                let intents = Intents {
                    stream: stream.number,
                    acknowledged,
                    first: stream.applied.wrapping_add(stream.queued as u32),
                    runs: &message::encode_intents(unsent, world.players(me).count()),
                };
                packets.push(Message::Intents(intents).packet(host));
            }
            None if ticks.is_multiple_of(HELLO_INTERVAL) && self.refusal.is_none() => {
                let world = self.confirmed.as_ref().and_then(World::encode);
                let request = Request { stream: stream.number, players: wanted, world: world.as_deref() };
                let rest = &message::encode(&request);
                packets.push(Message::Hello { protocol: PROTOCOL, identity, rest }.packet(host));
            }
            _ => {}
        }
    }
}
