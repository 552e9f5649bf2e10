//! Temporary.
use glam::IVec2;
use grapnel_runtime::anyhow::Context;
use grapnel_runtime::hal::{self, *};
use grapnel_runtime::math::{chance, lerp, max, min, ramp, smoothstep};
use grapnel_runtime::prelude::{Affine3, DT, Host, Norm, Result, Vec, Vec2, Vec3, math, vec2, vec3};
use grapnel_runtime::scene::NamedMesh;

const SHELLS: u32 = 16;
const TUFTS: i32 = 12;

pub struct Groom {
    skin: NamedMesh,
    hull: (MeshId, f32),
    coat: Option<(MeshId, f32)>,
    originals: Vec<(MeshId, Mesh)>,
    shells: Vec<TextureId>,
    ramps: [TextureId; 2],
    dyes: Option<[Color; 3]>,
    stale: bool,
}

fn strands(level: u32) -> Image {
    let size = Size::new(128, 128).mip(level);
    Image::from_fn(size, |x, y| {
        let uv = (vec2(x as f32, y as f32) + 0.5) / size.to_vec2();
        let cells = |counts: IVec2, salt: u32| {
            let at = uv * counts.as_vec2();
            let mut best = (0.0, 0);
            for n in 0..9 {
                let cell = at.as_ivec2() + IVec2::new(n % 3 - 1, n / 3 - 1);
                let own = cell.rem_euclid(counts);
                let seed = (own.x * counts.y + own.y) as u32 * 4 + salt;
                let centre = cell.as_vec2() + vec2(chance(seed), chance(seed + 1));
                let height = (0.75 + 0.4 * chance(seed + 2)) * (1.0 - 0.85 * (at - centre).norm());
                if height > best.0 { best = (height, seed); }
            }
            (best.0, chance(best.1 + 3))
        };
        let (tuft, tuft_shade) = cells(IVec2::new(TUFTS, 7), 0);
        let (fine, fine_shade) = cells(IVec2::new(56 >> level, 14 >> level), 90000);
        let height = (0.3 + 0.85 * tuft) * (0.35 + 0.95 * fine);
        let shade = 0.35 * tuft_shade + 0.65 * fine_shade;
        Color::rgb(min(max(height * SHELLS as f32, 0.0), SHELLS as f32) as u8, (shade * 7.9) as u8, 0)
    })
}

impl Groom {
    pub fn load(host: &mut Host, name: &str) -> Result<Self> {
        let mut part = |suffix: &str| {
            let name = alloc::format!("{name}/{suffix}");
            Some((
                MeshId::from(host.scene().mesh(&name)?),
                host.pack().game_number(&name).ok()? * 4096.0 / 127.0,
            ))
        };
        let (hull, coat) = (part("hull").context("hull")?, part("coat"));
        let skin = host.scene().mesh(name).context("skin")?;
        let device = host.device();
        let mut shells = Vec::new();
        if coat.is_some() {
            let levels: Vec<Image> = (0..3).map(strands).collect();
            let format = device.capabilities().formats.iter().copied().find(|format| format.is_indexed());
            let page = Texture::encode(format.unwrap_or(TextureFormat::Indexed8), &levels).unwrap();
            for shell in 0..SHELLS {
                let color = vec3(0.92, 0.86, 0.8).lerp(Vec3::ONE, min(shell as f32 / 11.0, 1.0));
                shells.push(device.create_texture(page.recolored(|_, strand| {
                    let shade = 1.0 - 0.06 * f32::from(strand.g) / 7.0;
                    Color::from_vec4((color * shade).extend(f32::from(u32::from(strand.r) > shell)))
                }))?);
            }
        }
        let mut ramp_of = |covers: bool| {
            let image = Image::from_fn(Size::new(64, 64), |x, y| {
                let [light, eye] = [x, y].map(|at| (2 * at + 1) as f32 / 64.0 - 1.0);
                let depth = 0.55 * smoothstep(0.02, -0.04, light) + 0.45 * smoothstep(0.36, 0.3, light);
                if covers {
                    Color::from_vec4(vec3(0.66, 0.28, 0.2).extend(0.27 * depth * smoothstep(0.0, 0.25, eye)))
                } else {
                    Color::from_vec4(Vec3::ONE.lerp(vec3(0.76, 0.7, 0.82), depth).extend(1.0))
                }
            });
            device.create_texture(Texture::encode(TextureFormat::Rgba8, &[image]).unwrap())
        };
        let ramps = [ramp_of(false)?, ramp_of(true)?];
        let originals = [Some(skin.into()), coat.map(|coat| coat.0)]
            .into_iter()
            .flatten()
            .map(|id| (id, device.mesh(id).unwrap().clone()))
            .collect();
        Ok(Self { skin, hull, coat, originals, shells, ramps, dyes: None, stale: false })
    }
    pub fn skin(&self) -> NamedMesh {
        self.skin
    }
    pub fn tick(&mut self, _: &[Affine3]) {
        let _ = (DT, lerp, ramp, math::sin);
    }
    pub fn comb(&mut self, _: &[Affine3], _: Vec3, _: [Vec3; 2], _: f32) {}
    pub fn soak(&mut self, _: Vec3, _: f32, _: f32) {}
    pub fn dye(&mut self, dyes: [Color; 3]) {
        self.stale |= self.dyes.replace(dyes) != Some(dyes);
    }
    pub fn apply(&mut self, list: &mut CommandList, device: &mut Device, layers: u32) -> Result<()> {
        if let Some(dyes) = self.dyes.filter(|_| core::mem::take(&mut self.stale)) {
            for (id, mesh) in &self.originals {
                let mut bytes = Bytes::copy_of(&mesh.vertices);
                for vertex in bytes.get_mut().unwrap().chunks_exact_mut(mesh.layout.stride()) {
                    let color = &mut vertex[mesh.layout.batch_bones() + 4..][..3];
                    let mixed: Vec3 =
                        dyes.iter().zip(&*color).map(|(dye, &share)| dye.to_vec3() * f32::from(share)).sum();
                    color.copy_from_slice(&mixed.to_array().map(|part| part as u8));
                }
                device.update_mesh(*id, Mesh { vertices: bytes, ..mesh.clone() })?;
            }
        }
        let skin = MeshId::from(self.skin);
        let place = list.commands.iter().position(|command| matches!(command, Command::Draw(Draw { shape: Shape::Skinned { mesh, .. }, .. }) if *mesh == skin)).unwrap();
        let Command::Draw(Draw { material, shape: Shape::Skinned { light, bones, .. } }) =
            list.commands.remove(place)
        else {
            unreachable!()
        };
        let end = list.commands.len();
        let to_eye = list.commands[..place]
            .iter()
            .rev()
            .find_map(|command| {
                if let Command::View(view) = command {
                    Some(view.view_from_world.matrix3.row(2))
                } else {
                    None
                }
            })
            .unwrap();
        let even = |color: Vec3| Light {
            ambient: color,
            beams: [light.beams[0].direction, to_eye].map(|direction| Beam { direction, color: Vec3::ZERO }),
        };
        let mut draw = |swell, ramp, material, mesh, light| {
            list.style(hal::Style { swell, ramp, ..hal::Style::PLAIN });
            list.draw(material, Shape::Skinned { mesh, light, bones });
        };
        let ramped =
            |index: usize| Material { texture: Some(self.ramps[index]), wrap: [Wrap::Clamp; 2], ..material };
        let coat = self.coat.filter(|_| layers > 0);
        if coat.is_some() {
            draw(
                0.0,
                false,
                material,
                skin,
                Light { ambient: light.ambient * vec3(0.95, 0.92, 0.9), ..light },
            );
        } else {
            draw(0.0, true, ramped(0), skin, even(Vec3::splat(0.5)));
        }
        draw(
            self.hull.1,
            false,
            Material { cull: Cull::Front, ..material },
            self.hull.0,
            even(vec3(0.19, 0.105, 0.09)),
        );
        if let Some((coat, swell)) = coat {
            for layer in 0..layers {
                let shell = layer * SHELLS / layers;
                let material =
                    Material { texture: Some(self.shells[shell as usize]), mip_bias: -0.5, ..material }
                        .with_blend(Blend::CutOut);
                draw(swell * (shell + 1) as f32 / SHELLS as f32, false, material, coat, light);
            }
            draw(
                self.hull.1 * 1.2,
                true,
                ramped(1).with_blend(Blend::Blended),
                self.hull.0,
                even(Vec3::splat(0.5)),
            );
        }
        list.style(hal::Style::PLAIN);
        let added = list.commands.len() - end;
        list.commands[place..].rotate_right(added);
        let _ = Vec2::ZERO;
        Ok(())
    }
}
