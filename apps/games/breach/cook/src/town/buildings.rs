//! Raises the streets and the houses from a plan.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles, vec3};
use grapnel_cook::paint::cell_value;
use grapnel_cook::shapes::*;

use super::textures::Textures;
use super::{Part, props};

/// A capital is a house. `.` is sand, `,` paving, `=` a terrace, `o` a flat roof and `t` the tunnel.
const PLAN: [&[u8; 28]; 28] = [
    b"AAAAAAAAABBBBDDDDAAACCCCCCCC",
    b"AAAAAAAAAB,,,,,,,,,ACCCCCCCC",
    b"AAAAACCCCB,,,,,,,,,ACCDDDCCC",
    b"AAA.......,,,,,,,,,......CCC",
    b"AAA.......,,,,,,,,,......CCC",
    b"DDD...AAABBBttBBBBAAAA...DDD",
    b"DDD...AAABBBttBBBBAAAA...DDD",
    b"DDD...AAABBBtttttBAAAA...DDD",
    b"C.......CCCBtttttBAAAA...DDD",
    b"C.......CCCBBBBttBAAAA.....B",
    b"C.......CCC,,,,,,,,oo......B",
    b"B.......CCC,,,,,,,,oo......B",
    b"B..........,,,,,,,,oo...===B",
    b"B..........,,,,,,,,DDD..===B",
    b"B.......AAA,,,,,,,,DDD..===A",
    b"C.......AAA,,,,,,,,.....===A",
    b"CCCC....AAA,,,,,,,,.....===A",
    b"CCCC....AAA,,,,,,,,CCC.....A",
    b"AAAA....AAADD..DDDDCCC.....A",
    b"AA.....BBBBDD..DDDDCCC...BBB",
    b"AA.....BBBBDD.....ACCC...BBB",
    b"DD...BBBBBBDD.....ACCC...BBB",
    b"DD...BBBBBBCCCCC..ACCC...DDD",
    b"DD.......,,,,,,,,,,......DDD",
    b"CC.......,,,,,,,,,,......DDD",
    b"CCCCCDDDA,,,,,,,,,,BBAAAACCC",
    b"CCCCCDDDA,,,,,,,,,,BBAAAACCC",
    b"CCCCCDDDAAAADDDDCCCBBAAAACCC",
];
pub const SIDE: i32 = PLAN.len() as i32;
/// The metres along a cell.
const CELL: f32 = 2.0;
pub const TUNNEL_HEIGHT: f32 = 3.0;
/// Houses are of bare stone up to this height.
const PLINTH: f32 = 1.2;
const CORNICE_DEPTH: f32 = 0.16;
const PAINTS: [u32; 4] = [0x58a8b8, 0x6088c8, 0x70a880, 0xb88050];

fn kind(cell: IVec2) -> Option<u8> {
    PLAN.get(cell.y as usize)?.get(cell.x as usize).copied()
}

/// The height of its roof, or of its ground.
fn top(kind: u8) -> f32 {
    match kind {
        b'A' => 6.0,
        b'B' | b't' => 7.5,
        b'C' => 5.5,
        b'D' => 8.5,
        b'o' => 3.0,
        b'=' => 1.2,
        _ => 0.0,
    }
}

/// The height up to which a cell is solid all through.
pub fn skyline(cell: IVec2) -> f32 {
    kind(cell).filter(|&kind| kind != b't').map_or(0.0, top)
}

fn tint(kind: u8) -> u32 {
    match kind {
        b'A' => 0xf0cf94,
        b'C' => 0xe8ae88,
        b'D' => 0xffffff,
        _ => 0xf6e4bc,
    }
}

pub fn metres(cells: Vec2) -> Vec2 {
    (cells - 0.5 * SIDE as f32) * CELL
}

/// No door or window is put where one of `piers` meets a wall.
pub fn build(textures: &Textures, piers: &[Vec3]) -> Part {
    let mut town = Part::default();
    for (kind, low, high) in rectangles() {
        let [low, high] = [low, high].map(|corner| metres(corner.as_vec2()));
        let flat = |y: f32| [[low.x, y, high.y], [high.x, y, high.y], [high.x, y, low.y], [low.x, y, low.y]];
        let paved = |y: f32| polygon(flat(y)).texture(textures.paving.clone()).tiled(4.0);
        let mut add = |shape| town.put(Part::both(shape), [0.0; 3], 0.0);
        match kind {
            b'.' => add(polygon(flat(0.0)).texture(textures.sand.clone()).tiled(5.0)),
            b't' => {
                let ceiling = polygon(flat(TUNNEL_HEIGHT).into_iter().rev());
                add(paved(0.0) + paved(top(kind)) + ceiling.texture(textures.planks.clone()).tiled(2.0));
            }
            _ => add(paved(top(kind))),
        }
    }
    for (out, degrees) in [(IVec2::Y, 0.0), (IVec2::X, 90.0), (IVec2::NEG_Y, 180.0), (IVec2::NEG_X, -90.0)] {
        let along = IVec2::new(out.y, -out.x);
        let pair = |cell: IVec2| kind(cell).zip(kind(cell + out));
        for cell in cells().filter(|&cell| pair(cell - along) != pair(cell)) {
            let Some((own, facing)) = pair(cell) else { continue };
            let count = (0..).take_while(|&step| pair(cell + along * step) == pair(cell)).count() as i32;
            let start = metres(cell.as_vec2() + 0.5 + 0.5 * (out - along).as_vec2());
            let seed = (cell.x + SIDE * cell.y) as u32 * 4 + (degrees / 90.0 + 1.0) as u32;
            if let Some(mut wall) = wall(own, facing, count as f32 * CELL) {
                // Tiling in the town's own axes carries the courses round corners.
                wall.stone = wall
                    .stone
                    .turned(degrees)
                    .at([start.x, 0.0, start.y])
                    .texture(textures.stone.clone())
                    .tiled(2.4);
                wall.plaster = wall.plaster.turned(degrees).at([start.x, 0.0, start.y]);
                town.seen +=
                    wall.stone + wall.plaster.texture(textures.plaster.clone()).tiled(5.0).color(tint(own));
                let is_corner = kind(cell - along).is_some_and(|beside| top(beside) < top(own));
                let is_free =
                    |x: f32| piers.iter().all(|pier| pier.xz().distance(start + along.as_vec2() * x) > 1.4);
                let seen = trim(textures, [own, facing], count, is_corner, is_free, seed);
                town.put(Part { seen, solid: wall.solid }, [start.x, 0.0, start.y], degrees);
            }
        }
    }
    town
}

fn cells() -> impl Iterator<Item = IVec2> {
    (0..SIDE * SIDE).map(|index| IVec2::new(index % SIDE, index / SIDE))
}

/// Covers the plan with few rectangles, each of one kind and from its low corner to its high one.
fn rectangles() -> Vec<(u8, IVec2, IVec2)> {
    let mut found: Vec<(u8, IVec2, IVec2)> = Vec::new();
    for cell in cells() {
        let is_taken =
            |cell: IVec2| found.iter().any(|&(_, low, high)| cell.cmpge(low).all() && cell.cmplt(high).all());
        let Some(own) = kind(cell).filter(|_| !is_taken(cell)) else { continue };
        let fits =
            |x: i32, y: i32| kind(cell + IVec2::new(x, y)) == Some(own) && !is_taken(cell + IVec2::new(x, y));
        let width = (0..).take_while(|&x| fits(x, 0)).count() as i32;
        let depth = (0..).take_while(|&y| (0..width).all(|x| fits(x, y))).count() as i32;
        found.push((own, cell, cell + IVec2::new(width, depth)));
    }
    found
}

/// It runs along +X from the origin, and faces +Z.
struct Wall {
    stone: MeshBuilder,
    plaster: MeshBuilder,
    solid: MeshBuilder,
}

/// The wall that a cell of one kind shows to one of another, if any.
fn wall(own: u8, facing: u8, length: f32) -> Option<Wall> {
    let [low, high] = match (own, facing) {
        (b't', _) if top(facing) == 0.0 => [TUNNEL_HEIGHT, top(own)],
        (b'A'..=b'D', b't') => [0.0, TUNNEL_HEIGHT],
        _ => [top(facing), top(own)],
    };
    let band = |low: f32, high: f32| match low < high {
        true => polygon([[0.0, low, 0.0], [length, low, 0.0], [length, high, 0.0], [0.0, high, 0.0]]),
        false => MeshBuilder::default(),
    };
    let is_bare = facing == b't' || matches!(own, b'o' | b'=');
    let line = if is_bare { high } else { PLINTH.max(low) };
    (low < high).then(|| Wall { stone: band(low, line), plaster: band(line, high), solid: band(low, high) })
}

/// The cornice, beams, windows and doors of a wall that is `count` cells long, and may start at a corner.
fn trim(
    textures: &Textures,
    [own, facing]: [u8; 2],
    count: i32,
    is_corner: bool,
    is_free: impl Fn(f32) -> bool,
    seed: u32,
) -> MeshBuilder {
    let mut trim = MeshBuilder::default();
    if facing == b't' || top(own) < 4.0 {
        return trim;
    }
    let (length, height) = (count as f32 * CELL, top(own));
    let draw = |step: i32, what: i32| cell_value(step, what, seed);
    // Cornices that overlapped would be cut into slivers, each of which costs a PSP a draw.
    let overhang = if is_corner { CORNICE_DEPTH } else { 0.0 };
    let cornice =
        props::ledge([length + overhang, 0.4, CORNICE_DEPTH]).texture(textures.stone.clone()).tiled(2.4);
    trim += cornice.at([0.5 * (length - overhang), height - 0.1, 0.0]);
    if top(facing) > 4.0 {
        return trim;
    }
    if own == b'D' {
        let band =
            props::ledge([length, 0.5, 0.1]).at([0.0, 0.25, 0.0]).texture(textures.tiles.clone()).tiled(0.5);
        trim += band.at([0.5 * length, height - 1.2, 0.0]);
    }
    let paint = PAINTS[(draw(0, 0) * 4.0) as usize];
    let door_at = (draw(0, 1) * count as f32) as i32;
    for step in 0..count {
        let x = (step as f32 + 0.5) * CELL;
        if matches!(own, b'A' | b'C') {
            let beam = props::ledge([0.18, 0.18, 0.55]).texture(textures.planks.clone()).color(0x94704c);
            trim += beam.at([x, height - 0.75, 0.0]);
        } else if own != b'D' {
            let merlon = props::ledge([0.9, 0.3, 0.5]).turned_about(Vec3::X, -90.0);
            trim += merlon.texture(textures.stone.clone()).tiled(2.4).at([x, height + 0.1, 0.0]);
        }
        if !is_free(x) {
            continue;
        }
        let sill = if height > 7.0 { 4.5 } else { 3.3 };
        if (count - step) % 2 == 1 && draw(step, 2) < 0.85 && sill > top(facing) + 1.0 {
            trim += props::window(textures, paint).at([x, sill, 0.0]);
        }
        if step == door_at && count >= 3 && top(facing) == 0.0 && own != b't' {
            trim += props::house_door(textures, paint).at([x, 0.0, 0.0]);
            if draw(step, 3) < 0.5 {
                trim += props::awning(textures, 2.0, 1.1).at(vec3(x, 3.1, 0.0));
            }
        }
    }
    trim
}
