//! Pictures of any kind of value, and what classical image processing does to them.

use std::ops::{Add, Index, IndexMut, Mul, Range};

use glam::{IVec2, Vec2, ivec2};

/// Rows of cells, from the top. The middle of the cell `(x, y)` is the point `(x + 0.5, y + 0.5)`.
#[derive(Clone)]
pub struct Grid<T> {
    pub width: i32,
    pub height: i32,
    pub cells: Vec<T>,
}

/// Which cells belong to something.
pub type Mask = Grid<bool>;

pub const NEIGHBOURS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// The middle of a cell.
pub fn middle(cell: IVec2) -> Vec2 {
    cell.as_vec2() + 0.5
}

impl<T: Copy> Grid<T> {
    pub fn from_fn(width: i32, height: i32, mut value: impl FnMut(IVec2) -> T) -> Self {
        let mut cells = Vec::with_capacity((width * height) as usize);
        for y in 0..height {
            cells.extend((0..width).map(|x| value(ivec2(x, y))));
        }
        Self { width, height, cells }
    }

    /// A grid of the same size, from each cell's place and value.
    pub fn map<U: Copy>(&self, mut value: impl FnMut(IVec2, T) -> U) -> Grid<U> {
        Grid::from_fn(self.width, self.height, |cell| value(cell, self[cell]))
    }

    pub fn places(&self) -> impl DoubleEndedIterator<Item = IVec2> + use<T> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| ivec2(x, y)))
    }

    pub fn contains(&self, cell: IVec2) -> bool {
        (0..self.width).contains(&cell.x) && (0..self.height).contains(&cell.y)
    }

    /// The value of a cell, or of the nearest one if it lies outside.
    pub fn clamped(&self, cell: IVec2) -> T {
        self[cell.clamp(IVec2::ZERO, ivec2(self.width - 1, self.height - 1))]
    }

    /// The value of the cell that a point lies in.
    pub fn at(&self, point: Vec2) -> T {
        self.clamped(point.as_ivec2())
    }

    /// A copy in which each cell outside `known` has the value of the nearest cell inside it.
    pub fn filled_from(&self, known: &Mask) -> Self {
        known.nearest().map(|_, nearest| self.clamped(nearest))
    }
}

impl<T: Copy + Add<Output = T> + Mul<f32, Output = T>> Grid<T> {
    /// The value at a point, mixed from the four cells around it.
    pub fn sample(&self, point: Vec2) -> T {
        let corner = (point - 0.5).floor();
        let (cell, share) = (corner.as_ivec2(), point - 0.5 - corner);
        let row = |cell| self.clamped(cell) * (1.0 - share.x) + self.clamped(cell + IVec2::X) * share.x;
        row(cell) * (1.0 - share.y) + row(cell + IVec2::Y) * share.y
    }

    /// The mean of the square that reaches `radius` cells around each.
    pub fn blurred(&self, radius: i32) -> Self {
        let along = |grid: &Self, step: IVec2| {
            grid.map(|cell, own| {
                let pair = |sum, far| sum + grid.clamped(cell + step * far) + grid.clamped(cell - step * far);
                (1..=radius).fold(own, pair) * (1.0 / (2 * radius + 1) as f32)
            })
        };
        along(&along(self, IVec2::X), IVec2::Y)
    }
}

impl<T> Index<IVec2> for Grid<T> {
    type Output = T;

    fn index(&self, cell: IVec2) -> &T {
        &self.cells[(cell.y * self.width + cell.x) as usize]
    }
}

impl<T> IndexMut<IVec2> for Grid<T> {
    fn index_mut(&mut self, cell: IVec2) -> &mut T {
        &mut self.cells[(cell.y * self.width + cell.x) as usize]
    }
}

impl Mask {
    pub fn members(&self) -> impl Iterator<Item = IVec2> {
        self.places().filter(|&cell| self[cell])
    }

    pub fn area(&self) -> usize {
        self.cells.iter().filter(|&&is_set| is_set).count()
    }

    pub fn inverted(&self) -> Self {
        self.map(|_, is_set| !is_set)
    }

    /// The stretches of a row that are set, from the left.
    pub fn runs(&self, y: i32) -> Vec<Range<i32>> {
        let mut runs: Vec<Range<i32>> = Vec::new();
        for x in (0..self.width).filter(|&x| self.clamped(ivec2(x, y))) {
            match runs.last_mut() {
                Some(run) if run.end == x => run.end += 1,
                _ => runs.push(x..x + 1),
            }
        }
        runs
    }

    /// For each cell, the nearest one that is set. Two sweeps find it to within a fraction of a cell.
    pub fn nearest(&self) -> Grid<IVec2> {
        let mut nearest = self.map(|cell, is_set| if is_set { cell } else { IVec2::splat(-10_000) });
        let mut visit = |cell: IVec2, way: i32| {
            if self[cell] {
                return;
            }
            for step in [ivec2(-1, 0), ivec2(-1, -1), ivec2(0, -1), ivec2(1, -1)] {
                let other = nearest.clamped(cell + step * way);
                if other.distance_squared(cell) < nearest[cell].distance_squared(cell) {
                    nearest[cell] = other;
                }
            }
        };
        self.places().for_each(|cell| visit(cell, 1));
        (0..self.height).rev().for_each(|y| (0..self.width).rev().for_each(|x| visit(ivec2(x, y), -1)));
        nearest
    }

    /// How far each cell is from one that is set.
    pub fn distances(&self) -> Grid<f32> {
        self.nearest().map(|cell, nearest| (cell - nearest).as_vec2().length())
    }

    /// How far each cell is inside the outline. It is negative outside.
    pub fn depths(&self) -> Grid<f32> {
        let (inside, outside) = (self.inverted().distances(), self.distances());
        self.map(|cell, is_set| if is_set { inside[cell] - 0.5 } else { 0.5 - outside[cell] })
    }

    pub fn dilated(&self, radius: f32) -> Self {
        self.distances().map(|_, distance| distance <= radius)
    }

    pub fn eroded(&self, radius: f32) -> Self {
        self.inverted().distances().map(|_, distance| distance > radius)
    }

    /// The cells of each connected piece, the largest first.
    pub fn components(&self) -> Vec<Vec<IVec2>> {
        let mut left = self.clone();
        let mut components = Vec::new();
        for start in self.places() {
            if !std::mem::take(&mut left[start]) {
                continue;
            }
            let (mut cells, mut visited) = (vec![start], 0);
            while let Some(&cell) = cells.get(visited) {
                let neighbours = NEIGHBOURS.map(|step| cell + step).into_iter();
                cells.extend(
                    neighbours.filter(|&next| self.contains(next) && std::mem::take(&mut left[next])),
                );
                visited += 1;
            }
            components.push(cells);
        }
        components.sort_by_key(|cells| std::cmp::Reverse(cells.len()));
        components
    }

    /// A mask of the same size in which only `cells` are set.
    pub fn with_only(&self, cells: impl IntoIterator<Item = IVec2>) -> Self {
        let mut mask = self.map(|_, _| false);
        cells.into_iter().for_each(|cell| mask[cell] = true);
        mask
    }

    /// The area of what both have over that of what either has.
    pub fn overlap(&self, other: &Self) -> f32 {
        let both = self.members().filter(|&cell| other[cell]).count();
        both as f32 / (self.area() + other.area() - both).max(1) as f32
    }
}

/// The first cell of the least rectangle around `cells`, and the one past its last.
pub fn bounds(cells: impl IntoIterator<Item = IVec2>) -> Option<(IVec2, IVec2)> {
    cells.into_iter().map(|cell| (cell, cell + 1)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}
