//! Captures and commands as text.

use core::fmt::{self, Display, Formatter};

use crate::*;

impl Display for Capture {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.steps.iter().try_for_each(|step| match step {
            Step::SetMesh(id, mesh) => {
                let (vertices, triangles) = (mesh.vertex_count(), mesh.whole().count / 3);
                writeln!(f, "mesh {id:?}: {:?}, {vertices} vertices, {triangles} triangles", mesh.layout)
            }
            Step::SetTexture(id, Texture { format, size, levels, .. }) => {
                writeln!(f, "texture {id:?}: {format:?}, {size}, {levels} levels")
            }
            Step::DestroyMesh(id) => writeln!(f, "destroy mesh {id:?}"),
            Step::DestroyTexture(id) => writeln!(f, "destroy texture {id:?}"),
            Step::Submit(list) => write!(f, "frame of {} commands\n{list}", list.commands.len()),
        })
    }
}

/// A line for each command, with its index. The list need not be valid.
impl Display for CommandList {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // How many triangles the next draw is given by picks.
        let mut picked = None;
        for (index, command) in self.commands.iter().enumerate() {
            write!(f, "{index:5}  {:9}", command.name())?;
            if let Some(label) = self.label_of(index) {
                write!(f, "\"{label}\": ")?;
            }
            match command {
                Command::Target(Target { screen, size, multisample, clear, canvas }) => {
                    write!(f, "{screen:?} {size}{}, clear {clear}", if *multisample { " 4x" } else { "" })?;
                    if let Some(Canvas { size, scale, dither }) = canvas {
                        write!(
                            f,
                            ", canvas {size} at {scale}x{}",
                            if *dither { ", dithered to 15 bits" } else { "" }
                        )?;
                    }
                }
                Command::View(view) => write!(f, "{view}")?,
                Command::Draw(Draw { material, shape }) => {
                    self.write_shape(f, shape, picked.take())?;
                    write!(f, "; {material}")?;
                }
                Command::Post(post) => write!(f, "{post:?}")?,
                Command::Quads(Quads { material, scissor, geometry }) => {
                    write!(f, "{} triangles in {scissor}; {material}", geometry.indices.count / 3)?;
                }
                Command::Picks(span) => {
                    let picks = self.picks.get(span.range()).unwrap_or_default();
                    let triangles = picked.insert(Pick::count(picks));
                    write!(f, "{triangles} triangles for the next draw")?;
                }
                Command::Style(style) => write!(f, "{style}")?,
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

impl CommandList {
    fn write_shape(&self, f: &mut Formatter<'_>, shape: &Shape, picked: Option<u32>) -> fmt::Result {
        match (shape, picked) {
            (Shape::Cells { mesh, transform, .. }, Some(triangles)) => {
                write!(f, "{triangles} picked triangles of mesh {mesh:?} at {}", transform.translation)
            }
            (Shape::Cells { mesh, transform, ranges }, None) => {
                let listed = self.ranges.iter().skip(ranges.first as usize).take(ranges.count as usize);
                let triangles: u64 = listed.map(|range| u64::from(range.count / 3)).sum();
                write!(
                    f,
                    "{triangles} triangles in {} ranges of mesh {mesh:?} at {}",
                    ranges.count, transform.translation
                )
            }
            (Shape::Skinned { mesh, bones, .. }, Some(triangles)) => {
                write!(f, "{triangles} picked triangles of mesh {mesh:?} on {} bones", bones.count)
            }
            (Shape::Skinned { mesh, bones, .. }, None) => write!(f, "mesh {mesh:?} on {} bones", bones.count),
            (Shape::Geometry(Geometry { vertices, indices }), _) => {
                write!(f, "{} triangles on {} vertices", indices.count / 3, vertices.count)
            }
        }
    }
}

impl Display for View {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (camera, DepthRange { near, far, slice }) = (self.view_from_world.inverse(), self.depth);
        let kind = if self.lens.perspective { "perspective" } else { "orthographic" };
        write!(
            f,
            "{}, {kind} from {:.2} along {:.2}",
            self.viewport, camera.translation, -camera.matrix3.z_axis
        )?;
        write!(f, ", {near} to {far} m in {slice:?}")?;
        self.haze.map_or(Ok(()), |haze| write!(f, ", haze {} {:?}", haze.color, haze.curve))
    }
}

/// Names only what differs from the default.
impl Display for Material {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let usual = Self::default();
        write!(f, "{:?}", self.blend)?;
        self.texture.map_or(Ok(()), |texture| write!(f, ", texture {texture:?} {:?}", self.filter))?;
        let parts: [(bool, &str, &dyn fmt::Debug); 5] = [
            (self.wrap != usual.wrap, "wrap", &self.wrap),
            (self.mip_bias != usual.mip_bias, "mip bias", &self.mip_bias),
            (self.uv_offset != usual.uv_offset, "uv offset", self.uv_offset.as_ref()),
            (self.cull != usual.cull, "cull", &self.cull),
            (self.hazed != usual.hazed, "hazed", &self.hazed),
        ];
        parts
            .iter()
            .filter(|(differs, ..)| *differs)
            .try_for_each(|(_, name, value)| write!(f, ", {name} {value:?}"))
    }
}

/// Names only what is on.
impl Display for Style {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { snap, affine, swell, ramp } = *self;
        let parts = [
            (*self == Self::PLAIN, format_args!("plain")),
            (snap != 0, format_args!("snap to {snap} px")),
            (affine.is_some(), format_args!("affine beyond {} m", affine.unwrap_or_default())),
            (swell != 0.0, format_args!("swell {swell}")),
            (ramp, format_args!("ramp")),
        ];
        let mut on = parts.iter().filter(|(on, _)| *on).enumerate();
        on.try_for_each(|(n, (_, words))| write!(f, "{}{words}", if n > 0 { ", " } else { "" }))
    }
}

impl Display for Rect {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} at ({}, {})", self.size(), self.x, self.y)
    }
}

impl Display for Color {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "#{:08x}", u32::from_be_bytes(self.to_array()))
    }
}
