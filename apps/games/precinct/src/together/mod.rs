//! Precinct with company: lobbies, a second pad and cloud saves, around the game for one. Consoles do not have this.

mod cloud;
mod paint;
mod status;

use alloc::boxed::Box;
use alloc::string::ToString;

use grapnel_lobby::coop::{Players, Session, Status as SessionStatus};
use grapnel_lobby::online::{self, Online};
use grapnel_lobby::{AccountPages, AccountResponse, LobbyPages, LobbyResponse, Party, Sheet};
use grapnel_runtime::Page as RuntimePage;
use grapnel_runtime::prelude::*;
use grapnel_runtime::scene::looks::Look;
use grapnel_runtime::sim::TICK_RATE;
use precinct_rules::{Campaign, Happening, Intent, MOST_PLAYERS, Save, State, turns};

use self::cloud::Cloud;
use crate::Precinct;
use crate::local::{LocalPlayer, Page, Request};

/// After so many ticks without the host, a guest is offered to play on alone. A new host has usually come sooner.
const STALL_TICKS: u32 = 10 * TICK_RATE;
/// A state whose clock is this many ticks from the last one's is of another game.
const JUMP_TICKS: u32 = 10 * TICK_RATE;

/// What lies over the game.
enum Pages {
    Lobby(Box<LobbyPages>),
    Account(Box<AccountPages<Option<Save>>>),
}

/// The game on a desktop or in a browser.
pub struct Together {
    alone: Precinct,
    party: Party<Campaign>,
    cloud: Cloud,
    pages: Option<Pages>,
    /// The pad that a second player at this screen has asked to play with.
    second_pad: Option<usize>,
    second: Option<LocalPlayer>,
    /// The players that this screen is showing, while a session has the game.
    shown: Option<Players>,
    stalled_ticks: u32,
    /// The items and notes that the host has confirmed as found at this screen.
    found: u32,
    /// Where each companion's name goes, in pixels.
    labels: [Option<Vec2>; MOST_PLAYERS],
}

impl Together {
    /// The game itself, with the state that this screen shows.
    pub fn inner(&self) -> &Precinct {
        &self.alone
    }

    /// The session, while there is a game with others.
    pub fn session(&self) -> Option<&Session<Campaign>> {
        self.party.playing()
    }

    /// What the lobby's or the account's page says, if one is open.
    pub fn sheet(&self) -> Option<&Sheet> {
        Some(match self.pages.as_ref()? {
            Pages::Lobby(pages) => pages.sheet(),
            Pages::Account(pages) => pages.sheet(),
        })
    }

    /// Goes by another network, such as a test's.
    pub fn set_online(&mut self, online: Online) {
        self.party = Party::new(online);
    }

    /// Leaves any lobby, and follows an invitation if there is one.
    fn start_over(&mut self, host: &mut Host) {
        let invitation = self.party.online.invitation().map(String::from);
        if invitation.is_none() {
            self.party.leave();
        }
        self.second_pad = None;
        self.second = None;
        self.shown = None;
        let online = &mut self.party.online;
        let pages = match invitation.filter(|_| host.base_page() != RuntimePage::Title) {
            Some(_) if host.is_played() => Some(LobbyPages::new(host, online)),
            Some(code) => Some(LobbyPages::join_ready(online, &code, "Autopilot")),
            None => None,
        };
        self.pages = pages.map(|pages| Pages::Lobby(Box::new(pages)));
    }

    fn listen(&mut self, host: &mut Host) {
        for event in self.party.poll(&self.alone.game.campaign) {
            match (&mut self.pages, &event) {
                (Some(Pages::Lobby(pages)), _) if self.shown.is_none() => pages.hear(&event),
                (Some(Pages::Account(pages)), _) => pages.hear(&event),
                (_, online::Event::LobbyEnded(error) | online::Event::AccountFailed(error)) => {
                    host.notify(error.to_string())
                }
                _ => {}
            }
        }
        if let Some(notice) = self.party.take_notice() {
            host.notify(notice);
        }
        if self.cloud.poll(host, &mut self.party.online) {
            self.alone.read_slots_again(host);
            if let Some(Pages::Account(pages)) = &mut self.pages {
                pages.read_saves(host, &self.cloud.saves);
            }
        }
        if self.cloud.take_new_conflict() && self.pages.is_none() {
            match self.alone.local.page() {
                Page::Start => self.open_account(host),
                _ => host.notify("A slot was also saved on another device. Choose in CLOUD SAVES."),
            }
        }
    }

    fn open_account(&mut self, host: &mut Host) {
        self.pages = Some(Pages::Account(Box::new(self.cloud.pages(host, &self.party.online))));
    }

    fn work_pages(&mut self, host: &mut Host, input: &Input) {
        match &mut self.pages {
            Some(Pages::Lobby(pages)) => {
                let response = pages.tick(host, input, &mut self.party.online);
                if self.shown.is_none() {
                    self.second_pad = pages.second_pad().filter(|_| response != Some(LobbyResponse::Closed));
                    self.party.local_players = 1 + usize::from(self.second_pad.is_some());
                }
                if response.is_some() {
                    self.pages = None;
                    self.stalled_ticks = 0;
                }
                // A host who has saves chooses among them and a new game, on the first page.
                if response == Some(LobbyResponse::Begin) && self.alone.game.slots.iter().all(Option::is_none)
                {
                    self.grant(host, Request::NewGame, 0);
                }
            }
            Some(Pages::Account(pages)) => {
                match pages.tick(host, input, &mut self.party.online, &mut self.cloud.saves) {
                    Some(AccountResponse::Closed) => self.pages = None,
                    Some(AccountResponse::SavesChanged) => self.alone.read_slots_again(host),
                    None => {}
                }
            }
            None => {}
        }
    }

    /// Whether the next game is for more than one.
    fn has_company(&self) -> bool {
        self.party.online.lobby().is_some() || self.second_pad.is_some()
    }

    /// `seat` is the place of the one who asks, among those at this screen.
    fn grant(&mut self, host: &mut Host, request: Request, seat: usize) {
        let is_guest = self.party.online.lobby().is_some_and(|lobby| !lobby.is_host());
        match request {
            Request::Together => {
                self.pages = Some(Pages::Lobby(Box::new(LobbyPages::new(host, &mut self.party.online))));
            }
            Request::CloudSaves => self.open_account(host),
            Request::NewGame | Request::Load(_) if is_guest => {
                host.notify("Only the host can start or load a game.")
            }
            Request::NewGame | Request::Load(_) => {
                self.alone.grant(host, request);
                self.begin(request == Request::NewGame);
            }
            Request::Save(_) | Request::ReadSlots => {
                // A save has only what the host has confirmed. The next tick brings the prediction back.
                if let Some(state) = self.party.playing().and_then(Session::confirmed) {
                    self.alone.game.state.clone_from(state);
                }
                self.swap_seats(seat);
                self.alone.grant(host, request);
                self.swap_seats(seat);
                self.cloud.saves.sync();
            }
            Request::Title | Request::Finish => self.alone.grant(host, request),
        }
    }

    /// Puts the second player in the first one's place, or back, if `seat` is the second's.
    fn swap_seats(&mut self, seat: usize) {
        if let Some(second) = self.second.as_mut().filter(|_| seat == 1) {
            core::mem::swap(second, &mut self.alone.local);
        }
    }

    /// Shares the game that has just been started or loaded, if there is anyone to share it with.
    fn begin(&mut self, is_new: bool) {
        let game = &self.alone.game;
        if self.has_company() {
            // Each player joins a new game afresh, and so reads the opening.
            self.party
                .begin(&game.campaign, if is_new { State::new(&game.campaign) } else { game.state.clone() });
        } else {
            self.party.leave();
        }
        self.shown = None;
    }

    fn intents(&mut self, host: &mut Host, input: &Input) -> [Intent; 2] {
        let inputs = match self.second_pad.filter(|_| self.second.is_some()) {
            Some(pad) => input.split(pad),
            None => [*input, Input::default()],
        };
        let locals = core::iter::once(&mut self.alone.local).chain(&mut self.second);
        let mut asked = [(Intent::default(), None); 2];
        for ((local, input), asked) in locals.zip(&inputs).zip(&mut asked) {
            *asked = local.intent(&self.alone.game, host, input);
            // The game goes on under the pause page, but enemies leave that player alone.
            asked.0.is_in_menu |= host.base_page() == RuntimePage::Pause;
        }
        for (seat, (_, request)) in asked.into_iter().enumerate() {
            if let Some(request) = request {
                self.grant(host, request, seat);
            }
        }
        asked.map(|(intent, _)| intent)
    }

    fn advance(&mut self, host: &mut Host, intents: [Intent; 2]) {
        let game = &mut self.alone.game;
        game.events.extend(self.party.tick(&game.campaign, &intents));
        let Some((session, view)) = self.party.playing().and_then(|session| Some((session, session.view()?)))
        else {
            return game.state.step(&game.campaign, &intents[..1], &mut game.events);
        };
        let (players, is_waiting) = (session.players(), session.status() == SessionStatus::Waiting);
        let is_another_game = game.state.ticks.abs_diff(view.ticks) > JUMP_TICKS
            || (game.state.outcome.is_some() && view.outcome.is_none());
        game.state.clone_from(view);
        let finds =
            game.events.iter().filter(|event| matches!(event.what, Happening::Got(_) | Happening::Noted));
        self.found = self
            .found
            .saturating_add(finds.filter(|event| players.contains(event.player.into())).count() as u32);
        if self.shown.replace(players) != Some(players) || is_another_game {
            self.show(host, players);
        }
        self.stalled_ticks = if is_waiting && self.alone.game.state.outcome.is_none() {
            self.stalled_ticks.saturating_add(1)
        } else {
            0
        };
        match self.stalled_ticks {
            0 => self.pages = None,
            STALL_TICKS => self.pages = Some(Pages::Lobby(Box::new(LobbyPages::stalled(&self.party.online)))),
            _ => {}
        }
    }

    /// Gives these players a camera and an interface each.
    fn show(&mut self, host: &mut Host, players: Players) {
        self.alone.jump(host, Page::Play);
        let layouts = paint::layouts(&host.layout(), players.count());
        let mut locals = players
            .iter()
            .zip(&layouts)
            .map(|(number, layout)| LocalPlayer::new(&self.alone.game, number, Page::Play, layout));
        if let Some(first) = locals.next() {
            self.alone.local = first;
        }
        self.second = locals.next();
    }
}

impl App for Together {
    const INFO: Info = Precinct::INFO;

    fn new(host: &mut Host) -> Result<Self> {
        let alone = Precinct::new(host)?;
        let mut own = Self {
            party: Party::new(Online::open(host, Self::INFO.id)),
            cloud: Cloud::new(&alone.game),
            alone,
            pages: None,
            second_pad: None,
            second: None,
            shown: None,
            stalled_ticks: 0,
            found: 0,
            labels: [None; _],
        };
        own.start_over(host);
        Ok(own)
    }

    fn restart(&mut self, host: &mut Host) -> Result<()> {
        self.alone.restart(host)?;
        self.start_over(host);
        Ok(())
    }

    fn reload(&mut self, host: &mut Host) -> Result<()> {
        let fingerprint = self.alone.game.fingerprint;
        self.alone.reload(host)?;
        self.shown = None;
        if self.alone.game.fingerprint != fingerprint {
            // The others still have the old campaign, in which the same numbers mean other things.
            self.party.leave();
            self.pages = None;
            self.second = None;
            self.cloud = Cloud::new(&self.alone.game);
            if self.alone.local.page() != Page::Start {
                self.begin(false);
            }
        }
        Ok(())
    }

    fn tick(&mut self, host: &mut Host, input: &Input) {
        if host.base_page() == RuntimePage::Title {
            return self.alone.tick(host, input);
        }
        self.listen(host);
        let intents = match self.pages {
            Some(_) => {
                self.work_pages(host, input);
                Default::default()
            }
            None => self.intents(host, input),
        };
        self.advance(host, intents);

        self.alone.game.offers_company = !self.has_company();
        let layouts = paint::layouts(&host.layout(), 1 + usize::from(self.second.is_some()));
        self.alone.local.follow(&self.alone.game, &layouts[0]);
        if let Some(second) = &mut self.second {
            second.follow(&self.alone.game, &layouts[1]);
            // There is one pair of speakers, and the first player's ears.
            self.alone.local.cue = self.alone.local.cue.or(second.cue.take());
        }
        self.alone.present(host);
        host.set_pausable(self.pages.is_none() && self.party.online.lobby().is_none());
        if self.pages.is_some() {
            host.set_menu_open(true);
            host.redraw_second_screen();
        }
    }

    fn draw(&mut self, host: &mut Host, list: &mut CommandList, between_ticks: f32) -> Result<()> {
        if self.shown.is_none() {
            return self.alone.draw(host, list, between_ticks);
        }
        self.draw_company(host, list, between_ticks);
        Ok(())
    }

    fn hud(&self, ui: &mut Ui) {
        self.paint_main_screen(ui);
    }

    fn decorate(&self, ui: &mut Ui, decoration: Decoration) {
        self.paint_decoration(ui, decoration);
    }

    fn event(&mut self, host: &mut Host, event: Event) -> Result<()> {
        self.alone.event(host, event)
    }

    fn look(&self, chosen: Look) -> Look {
        self.alone.look(chosen)
    }

    fn autopilot(&mut self, input: &mut Input) {
        let Precinct { game, local, autopilot, .. } = &mut self.alone;
        if self.pages.is_some() {
            return;
        }
        if self.shown.is_none() {
            return self.alone.autopilot(input);
        }
        let plan = autopilot.plan(&game.campaign);
        let deed = plan.and_then(|plan| turns::deed(&game.campaign, plan, &game.state, local.number));
        autopilot.advise(game, local, deed).imitate(input);
    }

    fn hash(&self) -> u64 {
        self.party.playing().and_then(Session::confirmed).map_or_else(|| self.alone.hash(), hash)
    }

    fn status(&self) -> Status {
        let mut status = self.alone.status();
        status.extend(self.company_status());
        status
    }
}
