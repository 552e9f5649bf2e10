//! Where the trees, stalls, lamps and bunting of the streets go.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use glam::{Vec2, Vec3, vec2};

use super::girth;
use super::mesh::{Frame, Mesh, lift, polar};
use super::plan::{AVENUE_WIDTH, Block, CANAL, Plan, TERRACE_HEIGHT, Use};
use super::props;
use super::random::Random;
use super::rows::HOUSE_DEPTH;
use super::shapes::part;
use super::trees::Tree;

enum Piece {
    Tree(Tree),
    Stall(Frame, f32, Random),
    Fountain(Frame, f32, f32),
    Lamp(Vec2),
    Bunting(Vec3, Vec3),
}

pub struct Furniture {
    pieces: Vec<Piece>,
    keep_clear: Vec<(Vec2, f32)>,
}

impl Furniture {
    /// No tree or stall stands within the given distance of a point of `keep_clear`.
    pub fn new(plan: &Plan, random: &mut Random, keep_clear: Vec<(Vec2, f32)>) -> Self {
        let mut all = Self { pieces: Vec::new(), keep_clear };
        all.pieces.push(Piece::Fountain(Frame::facing(Vec2::ZERO, Vec2::Y), 0.0, 6.0));
        for index in 0..16 {
            let place =
                polar(34.0, (index as f32 + 0.5) * TAU / 16.0 + if index % 2 == 0 { 0.1 } else { -0.1 });
            all.stall(Frame::facing(place, -place), 0.0, random);
            all.pieces.push(Piece::Lamp(polar(27.0, (index as f32 + 0.5) * TAU / 16.0)));
        }
        plan.blocks.iter().for_each(|block| all.block(block, random));
        for index in 0..160 {
            let bearing = TAU * part(index, 160);
            let from_spoke = (bearing / FRAC_PI_4 - libm::roundf(bearing / FRAC_PI_4)).abs() * FRAC_PI_4;
            for radius in
                [CANAL.start - 2.4, CANAL.end + 2.4].into_iter().filter(|_| from_spoke * 300.0 > 16.0)
            {
                match index % 2 {
                    0 => all.tree(lift(polar(radius, bearing), 0.0), random),
                    _ => all.pieces.push(Piece::Lamp(polar(radius, bearing))),
                }
            }
        }
        for (avenue, band) in
            (0..4).flat_map(|avenue| (0..plan.girth.bands).map(move |band| (avenue, girth::band(band))))
        {
            let frame = Frame::facing(Vec2::ZERO, polar(1.0, avenue as f32 * FRAC_PI_2));
            for (side, along) in [-1.0, 1.0].into_iter().flat_map(|side| [0.15, 0.5, 0.85].map(|t| (side, t)))
            {
                let place =
                    frame.at(side * (AVENUE_WIDTH / 2.0 - 2.6), band.start + along * (band.end - band.start));
                if along != 0.5 {
                    all.pieces.push(Piece::Lamp(place));
                } else if random.chance(0.45) {
                    all.tree(lift(place, 0.0), random);
                } else if random.chance(0.8) {
                    all.stall(Frame::facing(place, frame.front.perp()), 0.0, random);
                }
            }
        }
        let open = plan.blocks.iter().filter(|block| block.purpose != Use::Houses);
        let open: Vec<_> = open.map(|block| block.frame().origin).collect();
        for street in &plan.streets {
            let radii = girth::band(street.band);
            let odds = if street.width > 10.0 { 1.1 - 0.1 * girth::humility(street.band) } else { 0.15 };
            if random.chance(odds) {
                let radius = random.between(radii.start + 8.0, radii.end - 8.0);
                let ends = [(-3.0, -0.5), (3.0, 0.5)]
                    .map(|(on, aside)| street.at(radius + on, aside * street.width));
                if open.iter().all(|open| open.distance(ends[0]) > 66.0) {
                    all.pieces.push(Piece::Bunting(lift(ends[0], 6.1), lift(ends[1], 6.1)));
                }
            }
        }
        all
    }

    fn is_free(&self, point: Vec2) -> bool {
        self.keep_clear.iter().all(|&(at, room)| at.distance(point) > room)
    }

    fn tree(&mut self, foot: Vec3, random: &mut Random) {
        if self.is_free(vec2(foot.x, foot.z)) {
            self.pieces.push(Piece::Tree(Tree::new(foot, random).fuller()));
        }
    }

    fn stall(&mut self, frame: Frame, ground: f32, random: &mut Random) {
        if self.is_free(frame.origin) {
            self.pieces.push(Piece::Stall(frame, ground, random.fork()));
        }
    }

    fn block(&mut self, block: &Block, random: &mut Random) {
        let (frame, radii) = (block.frame(), block.radii());
        if block.purpose == Use::Houses {
            let inset = HOUSE_DEPTH + 5.0;
            let count = if block.band == 0 { 1 } else { 1 + random.below(3) };
            for index in 0..count {
                let radius = random.between(radii.start + inset + 6.0, radii.end - inset);
                let along = (index as f32 + random.between(0.1, 0.9)) / count as f32;
                self.pieces.push(Piece::Tree(Tree::new(lift(block.at(radius, along, inset), 0.0), random)));
            }
            return;
        }
        let is_open = matches!(block.purpose, Use::Market | Use::WatchTower);
        let count = if is_open { 5 } else { 2 };
        for index in 0..count {
            for radius in [radii.start + 4.0, radii.end - 4.0].into_iter().skip(usize::from(!is_open)) {
                self.tree(lift(block.at(radius, part(index, count - 1), 4.5), TERRACE_HEIGHT), random);
            }
        }
        let stalls: &[(f32, f32)] = match block.purpose {
            Use::Market => {
                &[(-21.0, 9.0), (-13.0, 12.0), (13.0, 12.0), (21.0, 9.0), (-18.0, -11.0), (18.0, -11.0)]
            }
            Use::MarketHall => {
                &[(-5.0, -12.0), (5.0, -12.0), (-5.0, -3.0), (5.0, -3.0), (-5.0, 6.0), (5.0, 6.0)]
            }
            Use::WatchTower => &[(-17.0, 12.0), (-23.0, 11.0)],
            _ => &[],
        };
        stalls.iter().for_each(|&(x, z)| self.stall(frame.moved(x, z), TERRACE_HEIGHT, random));
        if block.purpose == Use::Market {
            self.pieces.push(Piece::Fountain(frame, TERRACE_HEIGHT, 3.5));
        }
    }

    pub fn draw(&self, mesh: &mut Mesh) {
        for piece in &self.pieces {
            match *piece {
                Piece::Tree(tree) => tree.draw(mesh),
                Piece::Stall(frame, ground, ref random) => {
                    mesh.object(frame.origin, |mesh| props::stall(mesh, frame, ground, &mut random.clone()));
                }
                Piece::Fountain(frame, ground, radius) => {
                    mesh.object(frame.origin, |mesh| props::fountain(mesh, frame, ground, radius));
                }
                Piece::Lamp(foot) => mesh.object(foot, |mesh| props::lamp(mesh, lift(foot, 0.0), 3.8)),
                Piece::Bunting(from, to) => {
                    mesh.object(vec2(from.x, from.z), |mesh| props::bunting(mesh, from, to))
                }
            }
        }
    }
}
