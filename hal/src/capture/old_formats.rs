//! Readers for formats 1 and 2. In both, a canvas is a command of its own and nothing has a label.

use alloc::vec::Vec;

use glam::Affine3;
use serde::Deserialize;

use crate::*;

/// Reads the steps of a file in format 1, whose lists have no array of picks.
pub(super) fn format_1(body: &[u8]) -> Option<Vec<Step>> {
    let steps: Vec<OldStep<()>> = postcard::from_bytes(body).ok()?;
    steps.into_iter().map(|step| step.migrated(|()| Vec::new())).collect()
}

/// Reads the steps of a file in format 2.
pub(super) fn format_2(body: &[u8]) -> Option<Vec<Step>> {
    let steps: Vec<OldStep<Vec<Pick>>> = postcard::from_bytes(body).ok()?;
    steps.into_iter().map(|step| step.migrated(|picks| picks)).collect()
}

/// `P` is how a list's picks are stored.
#[derive(Deserialize)]
enum OldStep<P> {
    SetMesh(MeshId, Mesh),
    DestroyMesh(MeshId),
    SetTexture(TextureId, Texture),
    DestroyTexture(TextureId),
    Submit(Vec<OldCommand>, Vec<IndexRange>, Vec<Affine3>, Vec<FrameVertex>, Vec<u16>, P),
}

#[derive(Deserialize)]
enum OldCommand {
    Target { screen: Screen, size: Size, multisample: bool, clear: Color },
    View(View),
    Draw(Draw),
    Post(Post),
    Quads(Quads),
    Style(Style),
    Canvas(Canvas),
    Picks(Span<Pick>),
}

impl<P> OldStep<P> {
    fn migrated(self, read_picks: fn(P) -> Vec<Pick>) -> Option<Step> {
        Some(match self {
            Self::SetMesh(id, mesh) => Step::SetMesh(id, mesh),
            Self::DestroyMesh(id) => Step::DestroyMesh(id),
            Self::SetTexture(id, texture) => Step::SetTexture(id, texture),
            Self::DestroyTexture(id) => Step::DestroyTexture(id),
            Self::Submit(commands, ranges, bones, vertices, indices, picks) => Step::Submit(CommandList {
                commands: migrated_commands(commands)?,
                ranges,
                bones,
                vertices,
                indices,
                picks: read_picks(picks),
                labels: DrawLabels::default(),
            }),
        })
    }
}

/// `None` if a canvas does not directly follow its target, which no device let through.
fn migrated_commands(old: Vec<OldCommand>) -> Option<Vec<Command>> {
    let mut commands = Vec::with_capacity(old.len());
    for command in old {
        let command = match command {
            OldCommand::Target { screen, size, multisample, clear } => {
                Command::Target(Target { screen, size, multisample, clear, canvas: None })
            }
            OldCommand::View(view) => Command::View(view),
            OldCommand::Draw(draw) => Command::Draw(draw),
            OldCommand::Post(post) => Command::Post(post),
            OldCommand::Quads(quads) => Command::Quads(quads),
            OldCommand::Style(style) => Command::Style(style),
            OldCommand::Picks(picks) => Command::Picks(picks),
            OldCommand::Canvas(canvas) => match commands.pop()? {
                Command::Target(target @ Target { canvas: None, .. }) => {
                    Command::Target(Target { canvas: Some(canvas), ..target })
                }
                _ => return None,
            },
        };
        commands.push(command);
    }
    Some(commands)
}
