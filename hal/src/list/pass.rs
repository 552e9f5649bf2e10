//! A valid list, grouped the way a backend walks it.

use super::{Command, CommandList, Draw, Post, Quads, Target, View};

/// All that a list draws on one screen.
///
/// ```
/// # let list = grapnel_hal::CommandList::default();
/// for pass in list.passes() {
///     // Bind and clear `pass.target`.
///     for (view, draws) in pass.views() {
///         // Set `view`, then draw each of `draws`.
///     }
///     // Resolve samples and apply `pass.post`.
///     for quads in pass.quads() {
///         // Draw with no depth test.
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Pass<'a> {
    /// The screen, its size and its clear colour.
    pub target: &'a Target,
    /// The filters to apply after the views and before the quads; `None` if there are none or all are off.
    pub post: Option<&'a Post>,
    commands: &'a [Command],
}

impl CommandList {
    /// The screens that this list draws, in order.
    pub fn passes(&self) -> impl Iterator<Item = Pass<'_>> {
        self.commands.chunk_by(|_, next| !matches!(next, Command::Target(_))).filter_map(|chunk| {
            let [Command::Target(target), commands @ ..] = chunk else { return None };
            let post = match commands.iter().rfind(|command| !matches!(command, Command::Quads(_))) {
                Some(Command::Post(post)) if !post.features().is_empty() => Some(post),
                _ => None,
            };
            Some(Pass { target, post, commands })
        })
    }
}

impl<'a> Pass<'a> {
    /// Each view with the draws under it.
    pub fn views(self) -> impl Iterator<Item = (&'a View, impl Iterator<Item = &'a Draw> + Clone)> {
        self.commands.chunk_by(|_, next| matches!(next, Command::Draw(_))).filter_map(|chunk| {
            let [Command::View(view), draws @ ..] = chunk else { return None };
            Some((
                view,
                draws
                    .iter()
                    .filter_map(|next| if let Command::Draw(draw) = next { Some(draw) } else { None }),
            ))
        })
    }

    /// The 2D commands.
    pub fn quads(self) -> impl Iterator<Item = &'a Quads> + Clone {
        self.commands
            .iter()
            .filter_map(|next| if let Command::Quads(quads) = next { Some(quads) } else { None })
    }
}
