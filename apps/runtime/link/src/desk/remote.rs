//! A device's backend, on which the desk draws captures.

use alloc::{format, vec::Vec};
use std::collections::{HashMap, HashSet};

use grapnel_runtime::hal::{Capabilities, Capture, Image, Step};

use super::client::unexpected;
use super::{Client, Error};
use crate::message::{self, Call, Reply, Request, Resource};

/// Draws captures on a device. The device keeps each mesh and texture, so one that several captures use crosses
/// once. When it has no room for more, those that have gone unused for longest make way.
pub struct Remote {
    client: Client,
    capabilities: Capabilities,
    /// What the device keeps, by the hash of its contents.
    kept: HashMap<blake3::Hash, Kept>,
    kept_cost: usize,
    ever_sent: HashSet<blake3::Hash>,
    draws: u64,
    transfers: Transfers,
}

struct Kept {
    number: u32,
    cost: usize,
    last_draw: u64,
}

/// How often resources have crossed the link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Transfers {
    /// The times that a capture has set a mesh or a texture.
    pub used: u32,
    /// The times that one was sent.
    pub sent: u32,
    /// How many of those were not its first.
    pub sent_again: u32,
}

impl Remote {
    /// Has the device put its game aside, until this is dropped.
    pub fn open(mut client: Client) -> Result<Self, Error> {
        Ok(Self {
            capabilities: match client.ask(&Request::OpenBackend) {
                Ok(Reply::Capabilities(declaration)) => declaration.into_capabilities(),
                other => return Err(unexpected(other)),
            },
            client,
            kept: HashMap::new(),
            kept_cost: 0,
            ever_sent: HashSet::new(),
            draws: 0,
            transfers: Transfers::default(),
        })
    }

    /// Its connection.
    pub fn client(&self) -> &Client {
        &self.client
    }

    /// What the device's backend declares.
    pub fn capabilities(&self) -> &Capabilities {
        &self.capabilities
    }

    /// What has crossed so far.
    pub fn transfers(&self) -> Transfers {
        self.transfers
    }

    /// Opens the backend afresh. The device still keeps its resources.
    pub fn reopen(&mut self) -> Result<(), Error> {
        self.client.ask(&Request::OpenBackend).map(drop)
    }

    /// As [`Capture::draw`], on the device.
    pub fn draw(&mut self, capture: &Capture) -> Result<Image, Error> {
        self.draws += 1;
        let resources = capture.steps.iter().filter_map(resource_of);
        let hashed = resources.map(|resource| Ok((blake3::hash(&message::encode(&resource)?), resource)));
        let resources = hashed.collect::<Result<Vec<_>, crate::Error>>()?;
        self.make_room(&resources)?;
        let mut numbers = Vec::new();
        for (hash, resource) in resources {
            numbers.push(self.keep(hash, resource)?);
        }

        let mut numbers = numbers.into_iter();
        let mut number = || numbers.next().expect("a number for each resource");
        let calls = capture.steps.iter().map(|step| match step {
            Step::SetMesh(id, _) => Call::SetMesh(*id, number()),
            Step::SetTexture(id, _) => Call::SetTexture(*id, number()),
            Step::DestroyMesh(id) => Call::DestroyMesh(*id),
            Step::DestroyTexture(id) => Call::DestroyTexture(*id),
            Step::Submit(list) => Call::Submit(list.clone()),
        });
        self.client.picture(&Request::Draw(calls.collect()))
    }

    /// Has the device forget enough of what this draw does not use.
    fn make_room(&mut self, resources: &[(blake3::Hash, Resource)]) -> Result<(), Error> {
        let costs: HashMap<_, _> = resources.iter().map(|(hash, resource)| (hash, resource.cost())).collect();
        let needed: usize = costs.values().sum();
        let limit = self.client.identity().most_kept_bytes as usize;
        if needed > limit {
            let words = format!("out of memory for resources: {needed} bytes needed, {limit} available");
            return Err(Error::Exhausted(words));
        }
        let mut missing = 0;
        for (hash, cost) in costs {
            match self.kept.get_mut(hash) {
                Some(kept) => kept.last_draw = self.draws,
                None => missing += cost,
            }
        }
        let mut forgotten = Vec::new();
        while self.kept_cost + missing > limit {
            let oldest = self.kept.iter().min_by_key(|(_, kept)| (kept.last_draw, kept.number));
            let Some(kept) = oldest.map(|(&hash, _)| hash).and_then(|hash| self.kept.remove(&hash)) else {
                break;
            };
            self.kept_cost -= kept.cost;
            forgotten.push(kept.number);
        }
        if forgotten.is_empty() { Ok(()) } else { self.client.send(&Request::Forget(forgotten)) }
    }

    /// The number under which the device keeps a resource, which is sent if need be.
    fn keep(&mut self, hash: blake3::Hash, resource: Resource) -> Result<u32, Error> {
        self.transfers.used += 1;
        if let Some(kept) = self.kept.get(&hash) {
            return Ok(kept.number);
        }
        let kept = Kept { number: self.transfers.sent, cost: resource.cost(), last_draw: self.draws };
        let number = kept.number;
        self.client.send(&Request::Keep(number, resource))?;
        self.transfers.sent += 1;
        self.transfers.sent_again += u32::from(!self.ever_sent.insert(hash));
        self.kept_cost += kept.cost;
        self.kept.insert(hash, kept);
        Ok(number)
    }
}

fn resource_of(step: &Step) -> Option<Resource> {
    match step {
        Step::SetMesh(_, mesh) => Some(Resource::Mesh(mesh.clone())),
        Step::SetTexture(_, texture) => Some(Resource::Texture(texture.clone())),
        _ => None,
    }
}
