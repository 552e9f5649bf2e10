//! Builds all that is seen of a Precinct campaign: its rooms, its items and its cast. `docs/scenery.md` has the lines
//! that describe them.
//!
//! | In the pack | Is |
//! |---|---|
//! | Models `room/ROOM` and `prop/ROOM/PROP` | Scenery with its light baked in, in the room's own space |
//! | Blob `light/ROOM` | A [`LightGrid`](precinct_rules::light::LightGrid), for what moves in the room |
//! | Model `item/ITEM`, sprite `icon/ITEM` | An item at its real size, and its picture |
//! | Models `person/PERSON` and `enemy/KIND`, sprite `face/PERSON` | A figure, and its portrait |
//! | Numbers `walk/MODEL` and `run/MODEL` | The metres a second at which a figure's feet grip |

#![forbid(unsafe_code)]

mod cast;
pub mod game;
mod icon;
mod item;
mod kept;
mod paint;
mod scenery;
mod sounds;
mod words;

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use grapnel_cook::character::Refusal;
use grapnel_cook::{Content, Inputs, Profile, import, ir, model};
use precinct_reader::{Folder, Line, Looks, Mistake, Mistakes, RoomSource, Source, Survey};
use rayon::prelude::*;

use self::cast::Figure;
use self::item::Item;
use self::scenery::Room;
use self::scenery::furniture::Furniture;
use self::scenery::parts::Scope;
use self::scenery::shape::Shape;

/// What the rules need to know of each room. It also finds the mistakes in the lines of items and of the cast.
pub fn surveys(source: &Source, folder: &Folder) -> Result<Vec<Survey>, Mistakes> {
    // What stops a walker is the same for every device.
    let profile = Profile::named("psp").expect("it is built in");
    let (mut mistakes, mut surveys) = (Mistakes::default(), Vec::new());
    let furniture = Furniture::new(source)?;
    let rooms: Vec<_> =
        source.rooms.par_iter().map(|room| read_room(room, folder, &furniture, &profile)).collect();
    for room in rooms {
        match room {
            Ok((room, _)) => surveys.push(room.survey()),
            Err(found) => mistakes.0.extend(found.0),
        }
    }
    for item in &source.items {
        mistakes.note(Item::read(item, &Scope::new(folder, &furniture)));
    }
    for figure in source.people.iter().chain(&source.enemies) {
        mistakes.note(Figure::read(figure, folder));
    }
    mistakes.or(surveys)
}

/// Adds all that is seen. It is made again only after an edit to a line or a file that describes some of it.
pub fn add_content(content: Content, source: &Source, folder: &Folder) -> Content {
    let key: String = jobs(source, folder).into_iter().map(|(key, _)| key).collect();
    let (source, folder) = (source.clone(), folder.clone());
    content.generated(&key, move |profile| {
        make(&source, &folder, profile)
            .unwrap_or_else(|mistakes| Content::new().failure(&mistakes.to_string()))
    })
}

/// One thing that is made by itself.
enum Job<'a> {
    Room(&'a RoomSource),
    Item(&'a Looks),
    Person(&'a Looks),
    Enemy(&'a Looks),
}

impl Job<'_> {
    /// All the text that decides what it makes.
    fn key(&self, furniture: &str) -> String {
        let key = |kind: &str, looks: &Looks| format!("{kind} {}\n{}", looks.name, kept::spelt(&looks.lines));
        match self {
            Self::Room(room) => {
                let props: String = room.props.iter().map(|prop| key("prop", prop)).collect();
                format!("room {}\n{}{props}{furniture}", room.name, kept::spelt(&room.scenery))
            }
            Self::Item(item) => key("item", item) + furniture,
            Self::Person(person) => key("person", person),
            Self::Enemy(kind) => key("enemy", kind),
        }
    }
}

/// Each job, with all the text and the stamps of all the files that decide what it makes.
fn jobs<'a>(source: &'a Source, folder: &Folder) -> Vec<(String, Job<'a>)> {
    let stamp = folder.stamp();
    let other_files: String = stamp.lines().filter(|file| !file.to_lowercase().contains(".txt ")).collect();
    let furniture = kept::spelt(scenery::furniture::own_kinds(source));
    (source.rooms.iter().map(Job::Room))
        .chain(source.people.iter().map(Job::Person))
        .chain(source.enemies.iter().map(Job::Enemy))
        .chain(source.items.iter().map(Job::Item))
        .map(|job| (format!("{other_files}\n{}", job.key(&furniture)), job))
        .collect()
}

fn make(source: &Source, folder: &Folder, profile: &Profile) -> Result<Content, Mistakes> {
    let furniture = Furniture::new(source)?;
    let run = |job: &Job| match job {
        Job::Room(room) => room_content(room, folder, &furniture, profile),
        Job::Item(item) => Ok(item_content(item, &Scope::new(folder, &furniture), profile)?),
        Job::Person(person) => {
            let (name, face) = (format!("person/{}", person.name), format!("face/{}", person.name));
            Ok(Figure::read(person, folder)?.content(&name, Some(&face), profile)?)
        }
        Job::Enemy(kind) => {
            Ok(Figure::read(kind, folder)?.content(&format!("enemy/{}", kind.name), None, profile)?)
        }
    };
    let old = kept::take();
    let reuse_or_run = |(key, job): &(String, Job)| {
        let key = format!("{profile:?}\n{key}");
        let content = old.get(&key).cloned().map_or_else(|| run(job), Ok)?;
        Ok::<_, Mistakes>((key, content))
    };
    let (mut mistakes, mut all, mut made) = (Mistakes::default(), Content::new(), HashMap::new());
    for outcome in jobs(source, folder).par_iter().with_max_len(1).map(reuse_or_run).collect::<Vec<_>>() {
        match outcome {
            Ok((key, content)) => {
                made.insert(key, content.clone());
                // This is how one list takes in another.
                all = all.generated("", move |_| content.clone());
            }
            Err(found) => mistakes.0.extend(found.0),
        }
    }
    kept::keep(made);
    mistakes.or(all)
}

/// A room, and the shape of each of its props.
fn read_room(
    room: &RoomSource,
    folder: &Folder,
    furniture: &Furniture,
    profile: &Profile,
) -> Result<(Room, Vec<Shape>), Mistakes> {
    let scope = &Scope::new(folder, furniture);
    let mut props = Vec::new();
    for prop in &room.props {
        let mut shape = Shape::default();
        prop.lines.iter().try_for_each(|line| scope.add(line, &mut shape))?;
        if shape.faces.is_empty() {
            return Err(prop
                .line
                .mistake("this prop shows nothing; indent a line such as `put crate at 2 3` under it")
                .into());
        }
        shape.check_size(&prop.line)?;
        props.push(shape);
    }
    Ok((Room::read(room, scope, profile)?, props))
}

fn room_content(
    source: &RoomSource,
    folder: &Folder,
    furniture: &Furniture,
    profile: &Profile,
) -> Result<Content, Mistakes> {
    let (room, props) = read_room(source, folder, furniture, profile)?;
    let mut lighting = room.lighting()?;
    // The rest of the frame is for figures.
    let triangles = Some(profile.limits.frame.triangles * 2 / 3);
    let options =
        model::Options { triangles, detail_levels: false, shadow: false, ..model::Options::default() };
    let mut content = with_warnings(&room.warnings)
        .model_with(&format!("room/{}", source.name), room.model(&lighting), options.clone())
        .blob(&format!("light/{}", source.name), room.light_grid(&lighting)?.encode());
    for (prop, shape) in source.props.iter().zip(&props) {
        let name = format!("prop/{}/{}", source.name, prop.name);
        content = content.model_with(&name, scenery::prop_model(shape, &mut lighting), options.clone());
    }
    Ok(content)
}

fn item_content(looks: &Looks, scope: &Scope, profile: &Profile) -> Result<Content, Mistake> {
    let mut warnings = Vec::new();
    let model = Item::read(looks, scope)?.model(profile, &mut warnings)?;
    let options = model::Options { detail_levels: false, shadow: false, ..model::Options::default() };
    let content = with_warnings(&warnings).sprite(&format!("icon/{}", looks.name), icon::of_item(&model));
    Ok(content.model_with(&format!("item/{}", looks.name), model, options))
}

/// A warning is kept with what was made, while the lines above it change, so it quotes its line and has no number.
fn warning_at(line: &Line, warning: &str) -> String {
    format!("{}: `{}`: {warning}", line.file, line.text)
}

fn with_warnings(warnings: &[String]) -> Content {
    warnings.iter().fold(Content::new(), |content, warning| content.warning(warning))
}

/// The glTF file that a line names.
fn read_model(
    line: &Line,
    path: &Path,
    scale: f32,
    profile: &Profile,
    warnings: &mut Vec<String>,
) -> Result<ir::Model, Mistake> {
    let mut notes = BTreeSet::new();
    let model = import::read_model(path, &model::Options::default(), profile, &Inputs::default(), &mut notes);
    let model = model.map_err(|cause| line.mistake(cause))?;
    if model.mesh.corners().next().is_none() {
        return Err(line.mistake("this file has no triangles"));
    }
    warnings.extend(notes.iter().map(|note| warning_at(line, note)));
    Ok(ir::Model { mesh: model.mesh.scaled(scale), ..model })
}

fn refused(line: &Line, refusal: &Refusal) -> Mistake {
    line.mistake(format!("no model can be made of this picture: {refusal}"))
}
