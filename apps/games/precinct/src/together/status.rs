//! What a script can read of a game with company.

use alloc::format;

use grapnel_lobby::online::Route;
use grapnel_runtime::Value;
use grapnel_runtime::prelude::*;

use super::Together;
use crate::local::{Page, View};
use crate::paint::cards::card_words;

impl Together {
    /// It is empty for a game alone with no account.
    pub(super) fn company_status(&self) -> Status {
        let (game, local, online) = (&self.alone.game, &self.alone.local, &self.party.online);
        let mut status = Status::new();
        if let Some(sheet) = self.sheet() {
            let entries =
                sheet.entries.iter().map(|entry| Value::Text(format!("{}: {}", entry.name, entry.state)));
            status.extend([
                ("sheet", sheet.title.into()),
                ("row", sheet.rows[sheet.selected].into()),
                ("entries", Value::List(entries.collect())),
                ("note", sheet.note.as_str().into()),
            ]);
        } else if let Some(cell) =
            local.selected().filter(|_| local.page() == Page::Start && game.offers_company)
        {
            status.push(("row", card_words(cell.key).into()));
        }
        if let Some(name) = online.account() {
            let slots = game.slots.iter().map(|slot| Value::Text(format!("{:016x}", hash(slot))));
            let view = match local.view() {
                View::Page(Page::Play) => "play",
                View::Page(Page::Slots(_)) => "slots",
                _ => "other",
            };
            status.extend([
                ("account", name.into()),
                ("slots", Value::List(slots.collect())),
                ("view", view.into()),
            ]);
        }
        if let Some(lobby) = online.lobby() {
            let peers_by =
                |route| online.connected().filter(|&peer| online.route(peer) == Some(route)).count();
            status.extend([
                ("code", lobby.code.as_str().into()),
                ("is_host", lobby.is_host().into()),
                ("direct", peers_by(Route::Direct).into()),
                ("relayed", peers_by(Route::Relayed).into()),
            ]);
        }
        if self.session().is_some() {
            let items = game.campaign.item_ids().filter(|&item| game.state.story.has(item));
            let items = items.map(|item| {
                Value::Text(format!("{} {}", game.state.story.count(item), game.campaign[item].name))
            });
            status.extend([
                ("player", local.number.into()),
                ("players", game.state.present().count().into()),
                ("inventory", Value::List(items.collect())),
                ("found", self.found.into()),
            ]);
        }
        status
    }
}
