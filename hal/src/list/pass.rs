//! A valid list, grouped the way a backend walks it.

use super::{Canvas, Command, CommandList, Draw, Pick, Post, Quads, Span, Style, Target, View};
use crate::Size;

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
    /// What the views are drawn on, if not the target itself. There is then no post.
    pub canvas: Option<&'a Canvas>,
    commands: &'a [Command],
    picks: &'a [Pick],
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
            Some(Pass { target, post, canvas: target.canvas.as_ref(), commands, picks: &self.picks })
        })
    }
}

impl<'a> Pass<'a> {
    /// Each view with the draws under it, for a backend that declares no styles and no picks.
    pub fn views(self) -> impl Iterator<Item = (&'a View, impl Iterator<Item = &'a Draw> + Clone)> {
        self.styled_views().map(|(view, draws)| (view, draws.map(|(_, draw, _)| draw)))
    }

    /// Each view with the draws under it, and the style and any picks of each.
    pub fn styled_views(
        self,
    ) -> impl Iterator<Item = (&'a View, impl Iterator<Item = (&'a Style, &'a Draw, Option<&'a [Pick]>)> + Clone)>
    {
        self.walk_views(move |picks| &self.picks[picks.range()])
    }

    /// As [`Self::styled_views`], with what `read_picks` makes of each run of picks.
    pub(crate) fn walk_views<P: Copy>(
        self,
        read_picks: impl Fn(Span<Pick>) -> P + Copy,
    ) -> impl Iterator<Item = (&'a View, impl Iterator<Item = (&'a Style, &'a Draw, Option<P>)> + Clone)>
    {
        let in_view =
            |_: &_, next: &_| matches!(next, Command::Draw(_) | Command::Style(_) | Command::Picks(_));
        self.commands.chunk_by(in_view).filter_map(move |chunk| {
            let [Command::View(view), rest @ ..] = chunk else { return None };
            let (mut style, mut picks) = (&Style::PLAIN, None);
            let draws = rest.iter().filter_map(move |next| match next {
                Command::Draw(draw) => Some((style, draw, picks.take())),
                Command::Picks(next) => {
                    picks = Some(read_picks(*next));
                    None
                }
                Command::Style(next) => {
                    style = next;
                    None
                }
                _ => None,
            });
            Some((view, draws))
        })
    }

    /// The size of what the views are drawn on: the canvas if there is one, or else the target.
    pub fn drawn_size(self) -> Size {
        self.canvas.map_or(self.target.size, |canvas| canvas.size)
    }

    /// The 2D commands.
    pub fn quads(self) -> impl Iterator<Item = &'a Quads> + Clone {
        self.commands
            .iter()
            .filter_map(|next| if let Command::Quads(quads) = next { Some(quads) } else { None })
    }
}
