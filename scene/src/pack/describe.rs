//! A pack as text.

use core::fmt::{Display, Formatter, Result};

use super::*;

impl Display for Pack {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let Index { tuning, values, blobs, textures, meshes, surfaces, sections, .. } = self.index();
        let len = |section: u32| sections[section as usize].len;
        let total = self.header.len_through(Tier::Near);
        writeln!(
            f,
            "pack       version {}, {total} bytes in {} sections",
            self.header.version,
            sections.len()
        )?;
        for (name, value) in values {
            match value {
                Value::Number(number) => writeln!(f, "value      {name:?} = {number}")?,
                Value::Text(text) => writeln!(f, "value      {name:?} = {text:?}")?,
            }
        }
        for screen in [tuning.screen].into_iter().chain(tuning.second_screen) {
            writeln!(f, "screen     {screen}")?;
        }
        let Distances { near, middle, far } = tuning.distances;
        writeln!(f, "distances  {near}, {middle} and {far} m; haze {:?}", tuning.haze)?;
        writeln!(
            f,
            "limit      {} triangles and {} draws a frame",
            tuning.limit.triangles, tuning.limit.draws
        )?;
        for (name, section) in blobs {
            writeln!(f, "blob       {name:?}: {} bytes", len(*section))?;
        }
        for (i, TextureEntry { name, section, format, size, levels }) in textures.iter().enumerate() {
            writeln!(
                f,
                "texture {i:<2} {name:?}: {size} {format:?}, {levels} levels, {} bytes",
                len(*section)
            )?;
        }
        for (i, Surface { texture, blend, two_sided, scroll, .. }) in surfaces.iter().enumerate() {
            let sides = if *two_sided { "two sides" } else { "one side" };
            writeln!(f, "surface {i:<2} texture {texture:?}, {blend:?}, {sides}, scroll {scroll}")?;
        }
        for MeshEntry { role, section, layout, triangle_count, batches, .. } in meshes {
            if let Role::Model(name) = role {
                let (draws, len) = (batches.len().max(1), len(*section));
                writeln!(
                    f,
                    "model      {name:?}: {triangle_count} triangles, {layout:?}, {draws} draws, {len} bytes"
                )?;
            }
        }
        for tier in Tier::ALL {
            let own = || {
                meshes
                    .iter()
                    .filter(move |mesh| matches!(mesh.role, Role::Cells { tier: own, .. } if own == tier))
            };
            let triangles: u64 = own().map(|mesh| u64::from(mesh.triangle_count)).sum();
            let (count, bytes) = (own().count(), own().map(MeshEntry::size).sum::<u64>());
            let end = self.header.len_through(tier);
            writeln!(
                f,
                "cells      {tier:?}: {triangles} triangles in {count} meshes, {bytes} bytes, up to byte {end}"
            )?;
        }
        if let Some(Hierarchy { refinements, meshlets, parts, .. }) = self.hierarchy() {
            let finest = meshlets.iter().filter(|meshlet| meshlet.replaced_by == Meshlet::FINEST);
            let triangles: u32 = finest.map(|meshlet| meshlet.triangles).sum();
            let [refinements, meshlets, parts] = [refinements.len(), meshlets.len(), parts.len()];
            return writeln!(
                f,
                "detail     {triangles} triangles at the finest; {refinements} refinements, {meshlets} meshlets, {parts} parts"
            );
        }
        let Tree { nodes, clusters, occluders, .. } = self.tree();
        writeln!(
            f,
            "visibility {} nodes, {} clusters, {} occluders",
            nodes.len(),
            clusters.len(),
            occluders.len()
        )
    }
}
