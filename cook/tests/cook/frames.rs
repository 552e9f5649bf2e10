//! Builds, counts and draws a pack's frames.

use grapnel_hal::{Command, CommandList, Device, Draw, Image, Pick, Quads, Shape};
use grapnel_scene::{Camera, Load, Scene, Shot};

/// What a list gives a device that reads the pack's own layouts.
pub fn load(list: &CommandList, device: &Device) -> Load {
    let mut picked = None;
    let each = list.commands.iter().map(|command| {
        let whole = match command {
            Command::Draw(Draw { shape: Shape::Cells { ranges, .. }, .. }) => Load {
                triangles: list[*ranges].iter().map(|range| range.count / 3).sum(),
                draws: ranges.count,
            },
            Command::Draw(Draw { shape: Shape::Skinned { mesh, .. }, .. }) => {
                let mesh = device.mesh(*mesh).unwrap();
                Load { triangles: mesh.whole().count / 3, draws: mesh.batches.len().max(1) as u32 }
            }
            Command::Draw(Draw { shape: Shape::Geometry(geometry), .. })
            | Command::Quads(Quads { geometry, .. }) => {
                Load { triangles: geometry.indices.count / 3, draws: 1 }
            }
            Command::Picks(picks) => {
                picked = Some(Pick::count(&list[*picks]));
                return Load::default();
            }
            _ => return Load::default(),
        };
        picked.take().map_or(whole, |triangles| Load { triangles, draws: whole.draws.max(1) })
    });
    each.fold(Load::default(), std::ops::Add::add)
}

/// The finished list for a view of the world alone, at the pack's size.
pub fn frame(scene: &mut Scene, camera: Camera) -> CommandList {
    let (mut list, shot) = (CommandList::default(), Shot::new(camera, scene.pack().tuning().screen));
    scene.frame(&mut list, &shot).end();
    scene.finish(&mut list);
    list
}

pub fn picture(device: &mut Device, list: &CommandList) -> Image {
    device.submit(list).unwrap();
    device.picture(list.passes().map(|pass| pass.target.screen)).unwrap()
}
