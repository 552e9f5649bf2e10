//! Names what a frame draws. In a list that records no labels, each name costs one branch.

use alloc::{sync::Arc, vec::Vec};

use grapnel_hal::{CommandList, DrawLabel};

use super::Frame;
use super::place::Instance;
use crate::math::round;
use crate::pack::{Role, Tier};
use crate::{Model, NamedMesh, Pack};

impl Frame<'_> {
    /// Names what the next call draws: a placed model, a mesh, geometry or a batch.
    ///
    /// ```
    /// # use grapnel_scene::{Frame, Model};
    /// # use grapnel_hal::{DrawLabel, glam::Affine3};
    /// # fn draw(frame: &mut Frame, guard: &Model) {
    /// frame.labelled(DrawLabel::new("guard").numbered(7)).place(guard, Affine3::IDENTITY);
    /// # }
    /// ```
    ///
    /// Particles, decals and billboards share draws, so they keep the names that the scene gives them.
    #[inline]
    pub fn labelled(&mut self, label: impl Into<DrawLabel<'static>>) -> &mut Self {
        if self.list.labels.is_recording() {
            self.next_label = Some(label.into());
        }
        self
    }

    /// Labels the caller's geometry, which is about to be added.
    #[inline]
    pub(super) fn label_geometry(&mut self) {
        if self.list.labels.is_recording() {
            self.list.label(self.next_label.take().unwrap_or(DrawLabel::new("geometry")));
        }
    }

    /// Labels a draw of `mesh`, which is about to be added.
    #[inline]
    pub(super) fn label_mesh(&mut self, mesh: NamedMesh) {
        if self.list.labels.is_recording() {
            let name = match self.scene.pack.index().meshes.get(mesh.entry as usize).map(|entry| &entry.role)
            {
                Some(Role::Model(name)) => name,
                _ => "mesh",
            };
            self.list.label(self.next_label.take().unwrap_or(DrawLabel::new(name)));
        }
    }

    /// Names a model that is being placed, whether or not it can be seen.
    #[inline]
    pub(super) fn name_model(&mut self, model: &Model) -> ModelName {
        if !self.list.labels.is_recording() {
            return ModelName::Numbered(0);
        }
        self.scene.instances.names.add(model, self.next_label.take())
    }
}

/// What a placed model is called.
#[derive(Clone, Copy)]
pub(super) enum ModelName {
    /// Its name in the pack, and how many copies the view placed before it.
    Numbered(u32),
    /// Index into [`ModelNames::given`].
    Given(u32),
}

/// What the names of a view's placed models are made from.
#[derive(Default)]
pub(super) struct ModelNames {
    given: Vec<DrawLabel<'static>>,
    /// The address of each model, in order, with its copies so far.
    copies: Vec<(usize, u32)>,
}

impl ModelNames {
    pub fn clear(&mut self) {
        self.given.clear();
        self.copies.clear();
    }

    fn add(&mut self, model: &Model, given: Option<DrawLabel<'static>>) -> ModelName {
        let address = Arc::as_ptr(&model.0).addr();
        let place = self.copies.partition_point(|&(own, _)| own < address);
        if self.copies.get(place).is_none_or(|&(own, _)| own != address) {
            self.copies.insert(place, (address, 0));
        }
        let number = self.copies[place].1;
        self.copies[place].1 += 1;
        let Some(given) = given else { return ModelName::Numbered(number) };
        self.given.push(given);
        ModelName::Given(self.given.len() as u32 - 1)
    }

    /// Labels the draws of `instance`, which are about to be added. A prop is named after its carrier.
    #[inline]
    pub fn label(&self, list: &mut CommandList, instance: &Instance, all: &[Instance]) {
        if !list.labels.is_recording() {
            return;
        }
        let owner = instance.carrier.map_or(instance, |(carrier, _)| &all[carrier]);
        let label = match owner.name {
            ModelName::Numbered(number) => DrawLabel::new(&owner.model.0.name).numbered(number),
            ModelName::Given(index) => self.given[index as usize],
        };
        list.label(if instance.carrier.is_some() {
            label.with_detail(&instance.model.0.name)
        } else {
            label
        });
    }
}

/// Labels the draw of one of the pack's groups of cells, which is about to be added.
#[inline]
pub(super) fn label_cells(list: &mut CommandList, pack: &Pack, group: u32) {
    if list.labels.is_recording() {
        list.label(cells_label(pack, group));
    }
}

/// Cells are counted along X and Z from the origin. One mesh may hold many, and is then named by its middle one.
fn cells_label(pack: &Pack, group: u32) -> DrawLabel<'static> {
    let index = pack.index();
    let mesh = &index.meshes[index.groups[group as usize].mesh as usize];
    let Role::Cells { tier, replaces, .. } = mesh.role else { return DrawLabel::NONE };
    let tree = pack.tree();
    let cells_per_step = tree.unit / tree.cell;
    let bounds = replaces.aabb();
    let [column, _, row] = (bounds.center * cells_per_step).to_array().map(|cells| round(cells - 0.5));
    let is_one = bounds.extent.x.max(bounds.extent.z) * cells_per_step < 0.75;
    let (detail, several) = match tier {
        Tier::Coarse => ("coarse", "coarse cells around"),
        Tier::Middle => ("middle", "middle cells around"),
        Tier::Near => ("near", "near cells around"),
    };
    let label = if is_one { DrawLabel::new("cell").with_detail(detail) } else { DrawLabel::new(several) };
    label.at(column, row)
}
