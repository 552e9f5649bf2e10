//! The keys that say how an entity's faces are drawn, and how clear a map's liquids are.

use super::entities::Entity;
use super::level::contents;
use super::rules::Game;

/// How a model's faces are drawn.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RenderMode {
    /// Zero is not drawn.
    pub opacity: u8,
    pub is_additive: bool,
    pub uses_lightmap: bool,
    /// In place of its textures.
    pub color: Option<[u8; 3]>,
    /// Texels a second by which its `scroll` textures move.
    pub conveyor_speed: i16,
}

fn to_opacity(alpha: f64) -> u8 {
    (alpha * 255.0).round() as u8
}

impl RenderMode {
    pub const NORMAL: Self =
        Self { opacity: 255, is_additive: false, uses_lightmap: true, color: None, conveyor_speed: 0 };
    pub const HIDDEN: Self = Self { opacity: 0, ..Self::NORMAL };

    pub fn of(entity: &Entity, game: Game) -> Self {
        const NO_DRAW: u32 = 128;
        let is_goldsrc = game == Game::GoldSrc;
        if is_goldsrc && entity.number("effects") as u32 & NO_DRAW != 0 {
            return Self::HIDDEN;
        }
        let opacity = entity.number("renderamt") as u8;
        let color = entity.vector("rendercolor").unwrap_or_default().to_array().map(|channel| channel as u8);
        // Quake's engines light what is blended, and GoldSrc does not.
        let blended = Self { opacity, uses_lightmap: !is_goldsrc, ..Self::NORMAL };
        let mut mode = match entity.number("rendermode") as u8 {
            1 => Self { color: Some(color), uses_lightmap: false, ..blended },
            2 | 3 => blended,
            4 if is_goldsrc && opacity == 0 => Self::HIDDEN,
            5 => Self { is_additive: true, ..blended },
            _ if entity.number("alpha") == 0.0 => Self::NORMAL,
            _ => Self { opacity: to_opacity(entity.number("alpha")), ..Self::NORMAL },
        };
        if is_goldsrc && entity.class() == "func_conveyor" {
            let speed = entity.number("speed") as i16;
            mode.conveyor_speed = if speed == 0 { 100 } else { speed };
        }
        mode
    }
}

/// The opacity of each kind of liquid.
pub struct Liquids {
    water: u8,
    slime: u8,
    lava: u8,
    teleporter: u8,
}

impl Liquids {
    pub fn of(worldspawn: &Entity) -> Self {
        let opacity = |key| worldspawn.setting(key).first().copied().filter(|&own| own > 0.0).map(to_opacity);
        let water = opacity("wateralpha").unwrap_or(255);
        let [slime, lava, teleporter] =
            ["slimealpha", "lavaalpha", "telealpha"].map(|key| opacity(key).unwrap_or(water));
        Self { water, slime, lava, teleporter }
    }

    /// Of the liquid that has this texture.
    pub fn opacity(&self, texture: &str) -> u8 {
        let kinds = [("slime", self.slime), ("lava", self.lava), ("tele", self.teleporter)];
        let name = texture.trim_start_matches(['*', '!']);
        kinds.into_iter().find(|(kind, _)| name.starts_with(kind)).map_or(self.water, |(_, opacity)| opacity)
    }

    /// The contents of the leaves that one can see into.
    pub fn clear_contents(&self) -> Vec<i32> {
        let kinds =
            [(contents::WATER, self.water), (contents::SLIME, self.slime), (contents::LAVA, self.lava)];
        kinds.into_iter().filter(|&(_, opacity)| opacity < 255).map(|(contents, _)| contents).collect()
    }
}
