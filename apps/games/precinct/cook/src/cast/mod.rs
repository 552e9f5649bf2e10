//! People and enemies: a picture that code draws or that the author gives becomes a figure, and a model is taken whole.

mod appearance;
mod body;
mod head;

use std::path::PathBuf;

use glam::{Vec2, vec2};
use grapnel_cook::character::{self, Options};
use grapnel_cook::{Content, Profile, ir};
use image::RgbaImage;
use precinct_reader::{ENEMY_WORDS, Folder, Line, Looks, Mistake};

use self::appearance::Appearance;
use crate::icon::{self, PORTRAIT};
use crate::paint::canvas::Canvas;
use crate::words::SceneryWords;

/// The pixels in a drawing's height. A figure's texture has no use for more.
const DRAWING: usize = 560;

enum Source {
    Drawn,
    Picture(PathBuf),
    Model(PathBuf),
}

/// Someone as their `look` lines describe them.
pub struct Figure {
    line: Line,
    source: Source,
    appearance: Appearance,
    height: f32,
    scale: f32,
    shambles: bool,
}

impl Figure {
    pub fn read(looks: &Looks, folder: &Folder) -> Result<Self, Mistake> {
        let appearance = Appearance::default();
        let mut figure = Self {
            line: looks.line.clone(),
            source: Source::Drawn,
            appearance,
            height: 1.75,
            scale: 1.0,
            shambles: false,
        };
        for line in &looks.lines {
            line.childless()?;
            let words = &mut line.words();
            let rules_words = if looks.line.keyword() == "enemy" { &ENEMY_WORDS[..] } else { &[] };
            words.one_of("kind of line here", &[&["look"], rules_words].concat())?;
            if words.has_file_next() {
                (figure.source, figure.line) = (Source::Model(words.file(folder)?.1), line.clone());
            }
            while let Some(option) =
                words.option(&["drawn", "picture", "height", "scale", "shambles"], Appearance::WORDS)?
            {
                match option {
                    "drawn" => figure.source = Source::Drawn,
                    "picture" => {
                        (figure.source, figure.line) = (Source::Picture(words.file(folder)?.1), line.clone())
                    }
                    "height" => figure.height = words.number_in("the height", 0.3..=4.0)?,
                    "scale" => figure.scale = words.number_in("the scale", 0.0001..=1000.0)?,
                    "shambles" => figure.shambles = true,
                    _ => figure.appearance.read(option, words)?,
                }
            }
        }
        Ok(figure)
    }

    fn draw(&self, size: [usize; 2], low: Vec2, high: Vec2) -> RgbaImage {
        let mut canvas = Canvas::new(size, low, high);
        body::draw(&mut canvas, &self.appearance);
        head::draw(&mut canvas, &self.appearance);
        canvas.image()
    }

    /// Its model as `name`, with the speeds of its strides, and its portrait as `face`.
    pub fn content(&self, name: &str, face: Option<&str>, profile: &Profile) -> Result<Content, Mistake> {
        let mut warnings = Vec::new();
        let (model, speeds) = match &self.source {
            Source::Model(path) => {
                (crate::read_model(&self.line, path, self.scale, profile, &mut warnings)?, Vec::new())
            }
            Source::Picture(path) => {
                let picture = character::read(path).map_err(|error| self.line.mistake(error))?;
                self.of_picture(&picture, profile, &mut warnings)?
            }
            Source::Drawn => {
                let drawing = self.draw([DRAWING * 4 / 5, DRAWING], vec2(-0.44, -0.03), vec2(0.44, 1.07));
                self.of_picture(&drawing, profile, &mut warnings)?
            }
        };
        let mut content = crate::with_warnings(&warnings);
        for (value, speed) in ["walk", "run"].into_iter().zip(speeds) {
            content = content.number(&format!("{value}/{name}"), speed);
        }
        if let Some(face) = face {
            let portrait = match self.source {
                Source::Drawn => self.draw([PORTRAIT as usize; 2], vec2(-0.115, 0.8), vec2(0.115, 1.03)),
                _ => icon::portrait(&model),
            };
            content = content.sprite(face, portrait);
        }
        Ok(content.model(name, model))
    }

    /// A model, and the speeds at which it walks and runs.
    fn of_picture(
        &self,
        picture: &RgbaImage,
        profile: &Profile,
        warnings: &mut Vec<String>,
    ) -> Result<(ir::Model, Vec<f32>), Mistake> {
        let made = character::figure(picture, Options { height: Some(self.height), ..Options::default() });
        let mut figure = made.map_err(|refusal| crate::refused(&self.line, &refusal))?;
        figure.add_acting_clips();
        warnings.extend(figure.warnings().iter().map(|warning| crate::warning_at(&self.line, warning)));
        let [walk, unused] = if self.shambles { ["Shamble", "Walk"] } else { ["Walk", "Shamble"] };
        let speed = |name: &str| figure.clips().iter().find(|clip| clip.name == name)?.speed;
        let mut model = figure.to_model(profile);
        model.mesh.clips.retain(|clip| clip.name != unused);
        for clip in model.mesh.clips.iter_mut().filter(|clip| clip.name == walk) {
            clip.name = "Walk".into();
        }
        Ok((model, [walk, "Run"].into_iter().filter_map(speed).collect()))
    }
}
