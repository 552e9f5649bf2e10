//! What went into a pack, what came out, and how long it took.

use std::collections::BTreeMap;
use std::time::Instant;

use grapnel_scene::Load;
use grapnel_scene::pack::{Pack, Role, Tier};
use serde::Serialize;

use crate::Profile;
use crate::worst_view::{self, WorstView};

/// The record of one cook. All but `seconds` is the same for the same input.
#[derive(Clone, Debug, Serialize)]
pub struct Receipt {
    /// The profile's name.
    pub profile: String,
    /// What was cooked.
    pub source: String,
    /// Hashes of the `cooker`, the `profile`, the `source`, its `collision` world and the whole `pack`.
    pub hashes: BTreeMap<&'static str, String>,
    /// The size of each kind of content, with the pack's `total` and its `limit`.
    pub bytes: BTreeMap<&'static str, u64>,
    /// How many there are of each thing.
    pub counts: BTreeMap<&'static str, u64>,
    /// What each model costs to draw.
    pub models: BTreeMap<String, Load>,
    /// The reachable view that costs most, for a level that was imported or built from shapes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worst_view: Option<WorstView>,
    /// Each pass, in order.
    pub passes: Vec<Timing>,
}

/// How long a pass took.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Timing {
    /// The pass.
    pub name: &'static str,
    /// By the clock.
    pub seconds: f64,
}

impl Receipt {
    pub(crate) fn new(
        pack: &Pack,
        profile: &Profile,
        source: String,
        source_hash: blake3::Hash,
        mut passes: Vec<Timing>,
    ) -> Self {
        let start = Instant::now();
        let worst_view = worst_view::find(pack);
        if worst_view.is_some() {
            passes.push(Timing { name: "worst view", seconds: start.elapsed().as_secs_f64() });
        }
        let (index, tree) = (pack.index(), pack.tree());
        let hashes = [
            ("cooker", crate::COOKER.into()),
            ("profile", profile.hash().to_string()),
            ("source", source_hash.to_string()),
            ("collision", blake3::hash(&pack.blob("collision").unwrap_or_default()).to_string()),
            ("pack", blake3::hash(pack.bytes()).to_string()),
        ];
        let mut bytes = BTreeMap::from([
            ("total", pack.bytes().len() as u64),
            ("limit", profile.limits.pack_bytes.into()),
        ]);
        let mut store = |kind, section: u32| {
            *bytes.entry(kind).or_default() += u64::from(index.sections[section as usize].len)
        };
        let mut counts = BTreeMap::from(
            [
                ("cells", tree.nodes.len() - tree.blocks as usize),
                ("clusters", tree.clusters.len()),
                ("occluders", tree.occluders.len()),
                ("meshes", index.meshes.len()),
                ("textures", index.textures.len()),
            ]
            .map(|(kind, count)| (kind, count as u64)),
        );
        let mut models = BTreeMap::new();
        for mesh in &index.meshes {
            let (kind, triangles) = match &mesh.role {
                Role::Cells { tier: Tier::Coarse, .. } => ("coarse_cells", "coarse_triangles"),
                Role::Cells { tier: Tier::Middle, .. } => ("middle_cells", "middle_triangles"),
                Role::Cells { tier: Tier::Near, .. } => ("near_cells", "near_triangles"),
                Role::Model(name) => {
                    models.insert(name.clone(), mesh.load());
                    ("models", "model_triangles")
                }
            };
            store(kind, mesh.section);
            *counts.entry(triangles).or_default() += u64::from(mesh.triangle_count);
        }
        index.textures.iter().for_each(|texture| store("textures", texture.section));
        index.tree.sections.iter().for_each(|&section| store("visibility", section));
        for (name, section) in &index.blobs {
            let kind = match name.split('/').next().unwrap_or_default() {
                "collision" | "hull" => "collision",
                "pvs" | "pvs rooms" | "portals" | "detail" => "visibility",
                "sightlines" | "planes" | "ridges" | "facing" => "visibility",
                "model" => "models",
                "sound" | "music" | "stream" => "sound",
                "game" | "markers" => "game",
                _ => "interface",
            };
            store(kind, *section);
        }
        Self {
            profile: profile.name.clone(),
            source,
            hashes: hashes.into(),
            bytes,
            counts,
            models,
            worst_view,
            passes,
        }
    }

    /// What the level visibly gives up to stay within a frame's limit, and where.
    pub(crate) fn warnings(&self) -> &[String] {
        self.worst_view.as_ref().map_or(&[], |worst| &worst.warnings)
    }
}
