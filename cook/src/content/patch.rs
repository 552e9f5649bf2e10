//! Adds blobs and values to a pack that is cooked already.

use std::collections::BTreeSet;

use grapnel_scene::Pack;
use grapnel_scene::pack::Writer;

use super::{Content, Item, ReadyAsset, read};
use crate::{CookError, Inputs, Profile};

/// All that [`Content::patch`] has added, with its files read.
pub(crate) struct Patch {
    pub assets: Vec<ReadyAsset>,
    pub notes: Vec<String>,
}

impl Content {
    /// The rest of the content, and its patch. It is `None` if there is no patch, or one that cannot be added later.
    pub(crate) fn split_patch(
        &self,
        profile: &Profile,
        inputs: &Inputs,
    ) -> Result<Option<(Self, Patch)>, CookError> {
        let part = |is_patch: bool| {
            let entries =
                self.entries.iter().filter(|entry| matches!(entry.item, Item::Patch(_)) == is_patch);
            Self { folder: self.folder.clone(), entries: entries.cloned().collect() }
        };
        let patches = part(true);
        if patches.entries.is_empty() {
            return Ok(None);
        }
        Ok(read::patch(&patches, profile, inputs)?.map(|patch| (part(false), patch)))
    }
}

impl Patch {
    /// `base` with the patch in it. It is `None` if that is over `size_limit` or has a name twice, which only a whole
    /// cook can mend or explain.
    pub fn apply(self, base: &Pack, profile: &Profile, size_limit: u32) -> Option<Pack> {
        let mut added = Ok(());
        let bytes = Writer::extend(base, |writer| {
            added = self.assets.into_iter().try_for_each(|asset| asset.add_to(profile, writer));
        })?;
        added.ok()?;
        let pack = Pack::open(bytes).ok()?;
        let index = pack.index();
        let fits = pack.bytes().len() <= size_limit as usize;
        (fits && names_differ(&index.blobs) && names_differ(&index.values)).then_some(pack)
    }
}

fn names_differ<T>(items: &[(String, T)]) -> bool {
    items.iter().map(|(name, _)| name).collect::<BTreeSet<_>>().len() == items.len()
}
