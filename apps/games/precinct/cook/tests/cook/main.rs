//! Scenery, looks, the author's guide and the mystery's pictures.

mod guide;
mod looks;
mod mystery;
mod scenery;

use std::fs;
use std::path::Path;

use grapnel_cook::{Cooked, Profile};
use grapnel_hal::{CommandList, Device, Screen, Size};
use grapnel_scene::{Load, Scene, Shot};
use grapnel_sim::Viewpoint;
use precinct_reader::{Compiled, Folder, Mistakes, Survey};
use tempfile::TempDir;

const GUIDE: &str = concat!(
    include_str!("../../../../../../docs/campaigns.md"),
    include_str!("../../../../../../docs/scenery.md")
);

/// A campaign whose one room has these lines, followed by `rest` at the margin. Its first scenery is on line 8.
fn campaign(scenery: &str, rest: &str) -> TempDir {
    let scenery: String = scenery.lines().map(|line| format!("  {line}\n")).collect();
    let head = "campaign test \"Test\"\n  players ada\n  start hall at 1 1\nending out \"Out\"\n  Done.\nroom hall \"Hall\"\n";
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("campaign.txt"),
        format!("{head}  camera only at 1 2 1 tracking\n{scenery}{rest}"),
    )
    .unwrap();
    folder
}

fn surveys(path: &Path) -> Result<Vec<Survey>, Mistakes> {
    let folder = Folder::open(path)?;
    precinct_cook::surveys(&precinct_reader::read(&folder)?, &folder)
}

/// A campaign in which `check` finds nothing wrong.
fn checked(path: &Path) -> Compiled {
    let source = precinct_reader::read(&Folder::open(path).unwrap()).unwrap();
    let surveys = surveys(path).unwrap();
    let compiled = precinct_reader::compile(&source, &surveys).unwrap();
    let report = precinct_reader::check(&compiled, &surveys, precinct_reader::MOST_NODES);
    assert!(report.mistakes.0.is_empty(), "{}", report.mistakes);
    compiled
}

fn cook(path: &Path) -> Result<Cooked, String> {
    let folder = Folder::open(path).unwrap();
    let content = precinct_cook::add_content(
        grapnel_cook::Content::new(),
        &precinct_reader::read(&folder).unwrap(),
        &folder,
    );
    content.cook(&Profile::named("psp").unwrap(), &|_| ()).map_err(|error| error.to_string())
}

/// Draws a room. Gives how bright its darkest twentieth, its middle pixel and its brightest hundredth are, and its cost.
fn look(scene: &mut Scene, device: &mut Device, room: &str, view: Viewpoint) -> ([u8; 3], Load) {
    let (model, mut list) = (scene.model(&format!("room/{room}")).unwrap(), CommandList::default());
    let mut frame = scene.frame(&mut list, &Shot::new(view.into(), Size::new(120, 68)));
    frame.place(&model, glam::Affine3::IDENTITY);
    frame.end();
    scene.finish(&mut list);
    device.submit(&list).unwrap();
    let picture = device.picture([Screen::Main]).unwrap();
    let mut levels: Vec<u8> =
        picture.pixels().iter().map(|pixel| pixel.r.max(pixel.g).max(pixel.b)).collect();
    levels.sort_unstable();
    ([5, 50, 99].map(|percent| levels[levels.len() * percent / 100]), Load::of(&list, device))
}

/// The words in code type in the rows of the guide's table whose heading starts so, from this column on.
fn table_words(heading: &str, column: usize) -> Vec<&'static str> {
    let rows = GUIDE
        .lines()
        .skip_while(|line| !line.starts_with(heading))
        .skip(2)
        .take_while(|line| line.starts_with('|'));
    let cells = rows.flat_map(|row| row.split('|').skip(column + 1));
    cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect()
}

/// A number below `count` that depends only on `seed`.
fn pick(seed: u32, count: usize) -> usize {
    grapnel_sim::math::scramble(seed.wrapping_add(1)) as usize % count
}
