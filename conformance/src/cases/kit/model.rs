//! Shapes in metres, which any route can draw.

use std::f32::consts::{PI, TAU};
use std::iter::Sum;
use std::ops::Add;

use super::*;

#[derive(Clone, Copy)]
pub struct Point {
    pub position: Vec3,
    /// Not negative.
    pub uv: Vec2,
    /// At full scale.
    pub color: Color,
    pub normal: Vec3,
    pub bones: [u8; 2],
    /// The first bone's share, from 0 to 1.
    pub weight: f32,
}

#[derive(Clone, Default)]
pub struct Model {
    pub points: Vec<Point>,
    pub indices: Vec<u16>,
}

impl Model {
    /// A grid whose position and normal at each UV are `shape(uv)`. From the front, U runs right and V down.
    pub fn surface(columns: u32, rows: u32, color: Color, shape: impl Fn(Vec2) -> (Vec3, Vec3)) -> Self {
        let point = |i: u32| {
            let uv =
                vec2((i % (columns + 1)) as f32 / columns as f32, (i / (columns + 1)) as f32 / rows as f32);
            let (position, normal) = shape(uv);
            Point { position, uv, color, normal, bones: [0; 2], weight: 1.0 }
        };
        let cell = |i: u32| {
            let (top, bottom) = (i + i / columns, i + i / columns + columns + 1);
            [top, bottom, bottom + 1, top, bottom + 1, top + 1].map(|index| index as u16)
        };
        Self {
            points: (0..(columns + 1) * (rows + 1)).map(point).collect(),
            indices: (0..columns * rows).flat_map(cell).collect(),
        }
    }

    /// A parallelogram, from its centre and the vectors to its right and top edges.
    pub fn sheet(centre: Vec3, right: Vec3, up: Vec3, color: Color) -> Self {
        let normal = right.cross(up).normalize();
        Self::surface(1, 1, color, |uv| {
            (centre + right * (2.0 * uv.x - 1.0) + up * (1.0 - 2.0 * uv.y), normal)
        })
    }

    /// A rectangle that faces +Z.
    pub fn panel(centre: [f32; 3], [width, height]: [f32; 2], color: Color) -> Self {
        Self::sheet(centre.into(), Vec3::X * width / 2.0, Vec3::Y * height / 2.0, color)
    }

    /// A rectangle that covers these pixels in the [`flat`] view, and at Z = 0 in the [`front`] view too.
    pub fn over([left, top, right, bottom]: [f32; 4], z: f32, color: Color) -> Self {
        let centre = [(left + right) / 80.0 - 4.0, 3.0 - (top + bottom) / 80.0, z];
        Self::panel(centre, [(right - left) / 40.0, (bottom - top) / 40.0], color)
    }

    /// A level square of `cells` × `cells`, reaching `half` metres each way.
    pub fn floor(y: f32, half: f32, cells: u32, color: Color) -> Self {
        Self::surface(cells, cells, color, |uv| {
            (vec3((2.0 * uv.x - 1.0) * half, y, (2.0 * uv.y - 1.0) * half), Vec3::Y)
        })
    }

    /// The letter F, 3 m by 5 m, facing +Z.
    pub fn letter(color: Color) -> Self {
        Self::panel([-1.0, 0.0, 0.0], [1.0, 5.0], color)
            + Self::panel([0.5, 2.0, 0.0], [2.0, 1.0], color)
            + Self::panel([0.0, 0.0, 0.0], [1.0, 1.0], color)
    }

    /// A cube 2 m wide, with a hue on each face.
    pub fn cube() -> Self {
        let faces =
            (0..).zip([Vec3::Z, Vec3::X, Vec3::Y, -Vec3::Z, -Vec3::X, -Vec3::Y]).map(|(i, normal)| {
                let up = if normal.y == 0.0 { Vec3::Y } else { -Vec3::Z };
                Self::sheet(normal, up.cross(normal), up, hue(i))
            });
        faces.sum()
    }

    /// A ball 2 m wide.
    pub fn ball(color: Color) -> Self {
        Self::surface(20, 12, color, |uv| {
            let normal = around(uv.x) * libm::sinf(uv.y * PI) + Vec3::Y * libm::cosf(uv.y * PI);
            (normal, normal)
        })
    }

    /// An upright open tube on the origin, whose rings pass evenly from the first of `bones` to the last.
    pub fn tube(radius: f32, height: f32, bones: u32) -> Self {
        let shape = |uv: Vec2| (around(uv.x) * radius + Vec3::Y * height * (1.0 - uv.y), around(uv.x));
        Self::surface(10, (bones - 1) * 4, WHITE, shape).each(|point| {
            let along = (1.0 - point.uv.y) * (bones - 1) as f32;
            let bone = (along as u32).min(bones - 2);
            (point.bones, point.weight) = ([bone as u8, bone as u8 + 1], 1.0 - (along - bone as f32));
            point.color = mix(mix(hue(bone + 1), hue(bone), point.weight), WHITE, 0.4);
        })
    }

    pub fn each(mut self, change: impl FnMut(&mut Point)) -> Self {
        self.points.iter_mut().for_each(change);
        self
    }

    pub fn moved(self, transform: Affine3) -> Self {
        self.each(|point| {
            point.position = transform.transform_point3(point.position);
            point.normal = transform.transform_vector3(point.normal).normalize();
        })
    }

    /// Repeats its texture.
    pub fn tiled(self, times: f32) -> Self {
        self.each(|point| point.uv *= times)
    }

    pub fn painted(self, color: impl Fn(&Point) -> Color) -> Self {
        self.each(|point| point.color = color(point))
    }

    pub fn on_bone(self, bone: u32) -> Self {
        self.each(|point| point.bones = [bone as u8; 2])
    }

    pub fn frame_vertices(&self) -> impl Iterator<Item = FrameVertex> {
        self.points.iter().map(|point| FrameVertex::new(point.position, point.uv, point.color.halved()))
    }

    /// Quantises it with steps that are powers of two, so that round numbers stay exact.
    pub fn mesh(&self, layout: VertexLayout) -> Mesh {
        let step = |largest: f32| (largest as u32 + 1).next_power_of_two() as f32 / 32_768.0;
        let position_scale =
            step(self.points.iter().fold(0.0, |most, p| p.position.abs().max_element().max(most)));
        let uv_scale = self.points.iter().fold(Vec2::ZERO, |most, point| most.max(point.uv)).map(step);
        let vertex = |point: &Point| Vertex {
            uv: (point.uv / uv_scale).round().to_array().map(|steps| steps as u16),
            color: if layout.is_skinned() { point.color } else { point.color.halved() },
            position: (point.position / position_scale).round().to_array().map(|steps| steps as i16),
            bones: point.bones,
            normal: (point.normal * 127.0).round().to_array().map(|steps| steps as i8),
            weight: (point.weight * f32::from(Vertex::FULL_WEIGHT)).round() as u8,
        };
        let vertices: Vec<_> = self.points.iter().map(vertex).collect();
        Mesh::encode(layout, &vertices, &self.indices, position_scale, uv_scale)
            .expect("a case's mesh is well formed")
    }
}

/// The level unit vector that is `turns` around from +Z toward +X.
pub fn around(turns: f32) -> Vec3 {
    vec3(libm::sinf(turns * TAU), 0.0, libm::cosf(turns * TAU))
}

impl Add for Model {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        let base = self.points.len() as u16;
        self.indices.extend(other.indices.iter().map(|index| base + index));
        self.points.extend(other.points);
        self
    }
}

impl Sum for Model {
    fn sum<I: Iterator<Item = Self>>(models: I) -> Self {
        models.fold(Self::default(), Add::add)
    }
}
