//! The whole of a campaign's pack: what is seen, what is heard, and what the rules play.

use grapnel_cook::Content;
use grapnel_cook::content::FontOptions;
use precinct_reader::{Compiled, Folder, Mistakes, Source, Survey};
use precinct_rules::Campaign;

/// A campaign that has been read from its folder and can be played.
pub struct Game {
    /// Its files.
    pub folder: Folder,
    /// What they say.
    pub source: Source,
    /// The shape of each room.
    pub surveys: Vec<Survey>,
    /// What the rules play.
    pub compiled: Compiled,
}

impl Game {
    /// Reads a campaign. It bakes no light, so it is quick.
    pub fn read(folder: &Folder) -> Result<Self, Mistakes> {
        let source = precinct_reader::read(folder)?;
        let surveys = crate::surveys(&source, folder)?;
        let compiled = precinct_reader::compile(&source, &surveys)?;
        Ok(Self { folder: folder.clone(), source, surveys, compiled })
    }

    /// The campaign, with the autopilot's ways through it.
    pub fn planned(&self) -> Campaign {
        with_plans(&self.compiled.campaign)
    }

    /// Only what the rules need.
    pub fn rules_content(&self) -> Content {
        let Compiled { campaign, flaws, .. } = self.compiled.clone();
        let content = flaws.iter().fold(Content::new(), |content, flaw| content.warning(&flaw.to_string()));
        content.generated(&self.folder.stamp(), move |_| {
            Content::new().blob(Campaign::BLOB, with_plans(&campaign).encode())
        })
    }

    /// The same, with all that is heard.
    pub fn heard_content(&self) -> Content {
        let own = self.source.clone();
        let key = format!("sounds {:?} {:?}", own.sounds, own.music);
        // The rules are a patch, so an edit to the story makes no sound and no room again.
        Content::new()
            .generated(&key, move |profile| crate::sounds::content(&own, profile.game.sound_rate))
            .patch(self.rules_content())
    }

    /// The same, with all that is seen.
    pub fn content(&self) -> Content {
        let content = crate::add_content(self.heard_content(), &self.source, &self.folder);
        let Some(font) = &self.source.font else { return content };
        // The built-in styles borrow from it whatever they lack.
        let characters = self.source.characters.iter().filter(|&&character| character > 'ÿ').collect();
        content.font("campaign", font, FontOptions { characters: Some(characters), ..FontOptions::default() })
    }
}

fn with_plans(campaign: &Campaign) -> Campaign {
    Campaign { plans: precinct_reader::plans(campaign), ..campaign.clone() }
}
