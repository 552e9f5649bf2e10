//! Options that would do nothing, and other failures to run.

use crate::expect;
use crate::outputs::{folder, put, refused};

#[test]
fn an_option_that_would_change_nothing_is_refused() {
    let folder = folder();
    put(folder.path(), "map.bsp", [30, 0, 0, 0]);
    let runs = [
        (
            "cook map.bsp --scale 2 --out b.pack",
            "--scale applies only to a glTF file, and map.bsp is not one",
        ),
        ("cook map.bsp --allow-outside --out b.pack", "--allow-outside applies only to a glTF file"),
        ("cook map.bsp --search gone --out b.pack", "--search gone: "),
        ("cook sail.gltf --search . --out b.pack", "--search applies only to a BSP map"),
        ("cook --scale 2 --out b.pack", "--scale applies only to a glTF file, and none is named"),
        ("view .", "it is not a plain file"),
        ("view a.pack --scale 2", "a.pack is not one"),
        ("view a.pack --profile psp", "--profile cannot change a.pack"),
        ("conform --scale 2", "none is named"),
        ("conform a.pack --profile psp", "--profile cannot change a pack"),
        ("conform --filter clear/ --filter clera/", "no case's name contains \"clera/\""),
        ("shot --pack a.pack --backend ge --stereo --out b.png", "--stereo needs a backend that has stereo"),
        ("capture --pack a.pack --look toon --comb 1,1,9,9 --out b.cap", "needs --look fur"),
        ("bench --pack a.pack --backend soft --no-model", "--no-model applies only to a console's backend"),
        ("bench --capture a.cap --tick 5", "cannot be used with"),
        ("replay a.cap --until 999 --out b.png", "--until 999: the last frame of a.cap has"),
    ];
    refused(folder.path(), &runs);
    expect(folder.path(), &[("conform sail.gltf a.pack --scale 2 --profile psp --list", 0, "sail/psp-0")]);
}

#[test]
fn until_takes_every_index_that_inspect_prints() {
    let folder = folder();
    let (_, listing) = crate::grapnel(folder.path(), "inspect a.cap");
    let last: usize = listing.lines().last().unwrap().split_whitespace().next().unwrap().parse().unwrap();
    let [within, beyond] = [last, last + 1].map(|index| format!("replay a.cap --until {index} --out b.png"));
    expect(folder.path(), &[(&within, 0, ""), (&beyond, 2, "numbered from 0")]);
}

#[test]
fn a_town_that_cannot_be_cooked_is_no_failure_of_the_backend() {
    let folder = tempfile::tempdir().unwrap();
    put(folder.path(), "tiny.toml", "extends = 'psp'\nlimits.pack_bytes = 1");
    let line = "conform --backend soft --profile tiny.toml --filter town/tiny-street";
    refused(folder.path(), &[(line, "cannot cook the town for tiny")]);
}
