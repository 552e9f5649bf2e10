//! The devices that the page can show a game as.

use anyhow::{Context, Result};
use grapnel_conformance::models::CONSOLES;
use grapnel_runtime::hal::{Features, Limits};
use serde::Serialize;

/// One button of the page's bar.
#[derive(Serialize)]
pub struct Device {
    /// What the page's address and styles call it.
    pub name: &'static str,
    title: &'static str,
    caption: &'static str,
    /// What is printed on the drawn face buttons.
    face: &'static str,
    /// What the game should call the drawn pad, where the pack does not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pad: Option<&'static str>,
    /// The profile that its pack is cooked for.
    #[serde(skip)]
    pub profile: &'static str,
    #[serde(skip)]
    gpu: Gpu,
}

enum Gpu {
    Browser,
    /// The console whose backend has this name.
    Console(&'static str),
    /// The least that OpenGL ES 2.0 promises.
    LeastGles2,
}

/// What the browser's GPU is held to.
#[derive(Serialize)]
pub struct Abilities {
    features: Features,
    limits: Limits,
}

/// Every device. The first is the browser's own window.
pub static DEVICES: [Device; 5] = [
    Device {
        name: "window",
        title: "Window",
        caption: "",
        face: "a-south",
        pad: None,
        profile: "desktop",
        gpu: Gpu::Browser,
    },
    Device {
        name: "vita",
        title: "Vita",
        caption: "PS Vita · 960 × 544 · multisampling and post passes",
        face: "shapes",
        pad: None,
        profile: "vita",
        gpu: Gpu::Console("gxm"),
    },
    Device {
        name: "psp",
        title: "PSP",
        caption: "PSP · 480 × 272 · palette textures, dithered 16-bit colour",
        face: "shapes",
        pad: Some("shapes-one-stick"),
        profile: "psp",
        gpu: Gpu::Console("ge"),
    },
    Device {
        name: "n3ds",
        title: "3DS",
        caption: "Nintendo 3DS · 400 × 240 over a touch screen",
        face: "a-east",
        pad: None,
        profile: "n3ds",
        gpu: Gpu::Console("citro3d"),
    },
    Device {
        name: "ipod",
        title: "iPod",
        caption: "iPod touch · 480 × 320 · touch only",
        face: "shapes",
        pad: None,
        profile: "ipod",
        gpu: Gpu::LeastGles2,
    },
];

impl Device {
    /// What its own backend declares, or nothing if the browser decides.
    pub fn abilities(&self) -> Result<Option<Abilities>> {
        Ok(match self.gpu {
            Gpu::Browser => None,
            Gpu::Console(name) => {
                let console = CONSOLES.iter().find(|console| console.driver.name == name);
                let backend =
                    (console.with_context(|| format!("there is no backend {name}"))?.driver.open)()?;
                let capabilities = backend.capabilities();
                Some(Abilities { features: capabilities.features, limits: capabilities.limits })
            }
            Gpu::LeastGles2 => Some(Abilities {
                features: Features::SQUARED_HAZE
                    | Features::SECOND_SCREEN
                    | Features::STEREO
                    | Features::BLOOM
                    | Features::SHAFTS
                    | Features::GRADE
                    | Features::SPEED_BLUR,
                limits: Limits { texture_side: 2048, vertices: 65_536, bones: 37, ..Limits::MAX },
            }),
        })
    }
}
