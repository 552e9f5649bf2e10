//! Builds a frame from the game's state.

use grapnel_hal::{CommandList, Device, Screen, Target};
use grapnel_scene::Shot;
use grapnel_scene::looks::Look;
use grapnel_scene::painter::Painter;
use grapnel_sim::animation::{ClipId, Transform};
use grapnel_sim::{DT, math};

use crate::tour::Tour;
use crate::ui::{self, Chart, Moment, Pages, Pins};
use crate::venue::Venue;
use crate::{Error, Game, Mode, Page, Preset, Viewpoint};

/// The speeds in m/s between which the picture blurs toward its centre.
const BLUR_SPEEDS: [f32; 2] = [26.0, 48.0];
/// Metres between the eyes at full strength.
const EYE_SEPARATION: f32 = 0.18;

/// The seconds of a frame that lies `blend` of the way through the last of `ticks`.
fn since(ticks: u32, blend: f32) -> f32 {
    math::max(ticks as f32 - 1.0 + blend, 0.0) * DT
}

impl Game {
    /// Builds the frame, for the shell to submit to `device`. A second screen is in it only if it has changed.
    pub fn draw(&mut self, device: &mut Device) -> Result<&CommandList, Error> {
        let size = self.venue.size;
        self.venue
            .typeface
            .fit(device, if self.flow.page == Page::Emblem { ui::emblem_screen(size) } else { size })?;
        self.venue.scene.pump(device)?;
        let dressed = self.venue.dress(self.fitted_look(), device);
        self.give_up_look_if_exhausted(dressed)?;
        let ((view, blend), offers_comb) = (self.view(), self.offers_comb());
        let page = if let Mode::Unattended { page, .. } = self.mode { page } else { Some(self.flow.page) };
        if page == Some(Page::Loading) {
            self.list.clear();
            self.list.target(Target::new(self.venue.size, ui::INK));
        } else {
            self.draw_world(view, blend);
        }

        let pages = self.pages();
        let Venue { typeface, map, map_texture, size, second, .. } = &self.venue;
        let sites = self.race.world.sites();
        let chart = Chart { map, texture: *map_texture, giants: &sites.giants, depots: &sites.depots };
        if let Some(page) = page {
            let painter = &mut Painter::new(&mut self.list, typeface, *size);
            if self.curtain > 0.0 {
                painter.fill(painter.area(), ui::INK.with_alpha((self.curtain * 255.0) as u8));
            }
            let piloted = self.race.piloted;
            match page {
                Page::Loading => ui::loading(painter, Some(0.6), "Loading the town"),
                Page::Emblem => ui::emblem(painter, *size),
                Page::Play if let Some(tour) = &self.tour => {
                    let clips = self.venue.figure.as_ref().map_or(&[][..], |(figure, ..)| figure.clips());
                    ui::tour(painter, &pages, tour, clips, &self.touch);
                    if offers_comb {
                        ui::comb(painter, &pages, &self.comb);
                    }
                }
                Page::Play => self.hud.draw(
                    painter,
                    &pages,
                    &Moment { sim: &self.race.sim, view: &view, blend, touch: &self.touch, piloted },
                ),
                _ => pages.draw_main(painter, &chart),
            }
            if let Some(notice) = &self.notice {
                ui::notice(painter, &notice.words, notice.age, notice.life());
            }
        }
        let stale = self.second_shows != Some(pages) || device.screen_size(Screen::Second).is_none();
        if let Some(size) = second.filter(|_| stale) {
            self.list.target(Target { screen: Screen::Second, ..Target::new(size, ui::INK) });
            if page.is_some() {
                pages.draw_second(&mut Painter::new(&mut self.list, typeface, size), &chart);
            }
            self.second_shows = Some(pages);
        }
        self.venue.scene.finish(&mut self.list);
        let seconds = self.seconds(blend);
        let styled = self.venue.looks.apply(&mut self.list, device, seconds);
        self.give_up_look_if_exhausted(styled)?;
        Ok(&self.list)
    }

    /// Puts every screen in the next frame, as a capture needs.
    pub fn redraw_all(&mut self) {
        self.second_shows = None;
    }

    /// Waits until all that the next frame shows has been streamed in. `wait` lets the source work.
    pub fn catch_up(&mut self, device: &mut Device, wait: impl FnMut()) -> Result<(), Error> {
        let eye = self.view().0.eye;
        Ok(self.venue.scene.catch_up(device, eye, wait)?)
    }

    /// The frame's camera, and how far the frame lies from the tick before the last to the last.
    fn view(&self) -> (Viewpoint, f32) {
        let own = |blend| self.tour.as_ref().map_or_else(|| self.race.view(blend), |tour| tour.view(blend));
        match self.mode {
            Mode::Unattended { view, .. } => (view.unwrap_or_else(|| own(1.0)), 1.0),
            _ => (own(self.clock.blend()), self.clock.blend()),
        }
    }

    /// The chosen look. An orbit may keep its distance, so its fog starts at what it circles.
    fn fitted_look(&self) -> Look {
        let mut look = self.look().look();
        if let (Look::Psx(psx), Some(tour)) = (&mut look, &self.tour) {
            psx.fog = psx.fog.map(|fog| fog.map(|metres| metres + 2.0 * tour.nearest()));
        }
        look
    }

    /// A saved look must not keep the game from running on a device with less memory.
    fn give_up_look_if_exhausted(&mut self, outcome: grapnel_hal::Result<()>) -> Result<(), Error> {
        let Err(grapnel_hal::Error::Exhausted { .. }) = outcome else { return Ok(outcome?) };
        self.set_look(Preset::Plain);
        self.notify("There is not enough memory for this look.");
        Ok(())
    }

    /// The time of a frame, in the run or in the viewer.
    fn seconds(&self, blend: f32) -> f32 {
        since(self.tour.as_ref().map_or(self.race.sim.ticks, |tour| tour.ticks), blend)
    }

    fn draw_world(&mut self, view: Viewpoint, blend: f32) {
        let seconds = self.seconds(blend);
        let (Venue { scene, stage, figure, size, .. }, sim) = (&mut self.venue, &self.race.sim);
        let follows = !matches!(self.mode, Mode::Unattended { view: Some(_), .. });
        let (tour, still) = (self.tour.as_ref(), Shot::new(view.into(), *size));
        let shot = Shot {
            seconds,
            nearest: tour.filter(|_| follows).map_or(still.nearest, Tour::nearest),
            post: self.flow.settings.post,
            speed_blur: if follows {
                math::ramp(BLUR_SPEEDS[0], BLUR_SPEEDS[1], sim.player.speed())
            } else {
                0.0
            },
            eye_separation: self.stereo * EYE_SEPARATION,
            ..still
        };
        let mut frame = scene.frame(&mut self.list, &shot);
        if let Some((figure, animator)) = figure {
            let playing = |tour: &Tour| {
                (tour.clip(figure.clips().len()), since(tour.ticks.wrapping_sub(tour.clip_start), blend))
            };
            let (clip, seconds) = tour.map_or((0, shot.seconds), playing);
            animator.play(ClipId(clip as u32));
            animator.seek(seconds);
            frame.place(figure, Transform::IDENTITY).animated(animator);
        }
        if tour.is_none() {
            stage.draw(sim, blend, &mut frame);
        }
        frame.end();
    }

    fn pages(&self) -> Pages {
        let (page, base, sim) = (self.flow.page, self.flow.base, &self.race.sim);
        let on_title = base == Page::Title && page != base;
        Pages {
            flow: self.flow,
            layout: self.venue.layout(),
            scheme: self.controls.scheme,
            pad: self.pad_labels(),
            pins: if on_title { Pins::default() } else { Pins::new(&self.venue.map, sim, self.ghost()) },
            ticks: if matches!(base, Page::Pause | Page::Results) { sim.run.ticks } else { 0 },
            best: self.race.target,
        }
    }
}
