//! The meshes and textures that a device keeps for the desk's captures.

use alloc::{collections::BTreeMap, vec::Vec};

use grapnel_runtime::Result;
use grapnel_runtime::anyhow::{bail, ensure};
use grapnel_runtime::hal::{Capture, Step};

use crate::message::{Call, Resource};

/// The resources that the desk has sent.
#[derive(Default)]
pub struct Kept {
    resources: BTreeMap<u32, Resource>,
    cost: usize,
}

impl Kept {
    pub fn insert(&mut self, number: u32, resource: Resource, limit: usize) -> Result<()> {
        self.remove(number);
        ensure!(self.cost + resource.cost() <= limit, "the device keeps at most {limit} bytes of resources");
        self.cost += resource.cost();
        self.resources.insert(number, resource);
        Ok(())
    }

    pub fn remove(&mut self, number: u32) {
        self.cost -= self.resources.remove(&number).map_or(0, |resource| resource.cost());
    }

    pub fn capture(&self, calls: Vec<Call>) -> Result<Capture> {
        let step = |call| {
            Ok(match call {
                Call::SetMesh(id, number) => match self.resources.get(&number) {
                    Some(Resource::Mesh(mesh)) => Step::SetMesh(id, mesh.clone()),
                    _ => bail!("the device keeps no mesh as number {number}"),
                },
                Call::SetTexture(id, number) => match self.resources.get(&number) {
                    Some(Resource::Texture(texture)) => Step::SetTexture(id, texture.clone()),
                    _ => bail!("the device keeps no texture as number {number}"),
                },
                Call::DestroyMesh(id) => Step::DestroyMesh(id),
                Call::DestroyTexture(id) => Step::DestroyTexture(id),
                Call::Submit(list) => Step::Submit(list),
            })
        };
        Ok(Capture { steps: calls.into_iter().map(step).collect::<Result<_>>()? })
    }
}
