//! A site for any static host.

mod cut;
mod devices;
mod page;
mod pieces;

use std::path::Path;

use anyhow::{Context, Result};
use grapnel_runtime::hal::Size;
use serde::Serialize;

use self::devices::{DEVICES, Device};
use self::page::{Icon, Page};
use self::pieces::{CutPack, Piece, Pieces};
use crate::generated::{Generated, Kind};
use crate::job::{Job, Platform};
use crate::{Toolchain, files, names, pictures, process};

const TRIPLE: &str = "wasm32-unknown-unknown";
/// The sides of the icons that a browser wants before it offers to install a site.
const ICON_SIDES: [u32; 2] = [192, 512];
const MOST_TITLE_BYTES: usize = 200;
const MOST_DESCRIPTION_BYTES: usize = 1000;
/// Python's installer for Windows makes no `python3`.
const PYTHON: &str = if cfg!(windows) { "py" } else { "python3" };

pub struct Web {
    toolchain: Toolchain,
}

/// What the page's scripts are told of the game.
#[derive(Serialize)]
struct Site<'a> {
    id: &'a str,
    upright: bool,
    wasm: Piece,
    /// In the order of the page's bar.
    devices: Vec<SiteDevice>,
}

#[derive(Serialize)]
struct SiteDevice {
    #[serde(flatten)]
    device: &'static Device,
    #[serde(flatten)]
    abilities: Option<devices::Abilities>,
    #[serde(flatten)]
    pack: CutPack,
}

impl Web {
    pub fn prepare() -> Result<Self> {
        Ok(Self { toolchain: Toolchain::cross()? })
    }

    /// Builds the game, and gives its wasm module and that module's JavaScript bindings.
    fn build(&self, job: &Job) -> Result<(Vec<u8>, String)> {
        let generated = Generated::write(job, Kind::Library("cdylib"), &self.toolchain)?;
        process::run(generated.cargo("build")?.args(["--target", TRIPLE]))
            .context("the game does not build for the web")?;

        // The tool shares the shell's lock file, and so its version of `wasm-bindgen`.
        let mut bind = self.toolchain.cargo()?;
        bind.current_dir(job.work()).args(["run", "--locked", "--package", "grapnel-web-bind"]);
        bind.arg("--manifest-path").arg(job.project.shell_folder(job.target).join("Cargo.toml"));
        bind.arg("--target-dir").arg(job.project.target.join("cross"));
        bind.arg("--").arg(generated.built(TRIPLE, &format!("{}.wasm", generated.name))).arg(job.scratch());
        process::run(&mut bind).context("cannot write the module's JavaScript bindings")?;
        let bindings = files::read_text(&job.scratch().join("shell.js"))?;
        Ok((files::read(&job.scratch().join("shell_bg.wasm"))?, bindings))
    }
}

fn icon(job: &Job, pack: &Path, side: u32) -> Result<Icon> {
    let picture = job.icon(pack, Size::new(side, side))?;
    let is_opaque = picture.pixels().all(|pixel| pixel.0[3] == u8::MAX);
    let png = if is_opaque { pictures::paletted_png(&picture)? } else { pictures::png(&picture)? };
    Ok(Icon { side, is_opaque, png })
}

impl Platform for Web {
    fn assemble(&self, job: &Job, staged: &Path) -> Result<()> {
        let (wasm, bindings) = self.build(job)?;
        let mut pieces = Pieces::new(staged);
        let upright = job.request.info.upright;
        let mut site = Site { id: job.id(), upright, wasm: pieces.add(&wasm)?, devices: Vec::new() };

        // A pack that the user gave is for one device, and is shown alone.
        let devices = if job.request.pack.is_some() { &DEVICES[..1] } else { &DEVICES[..] };
        let pack_path = |device: &Device| job.scratch().join(format!("{}.pack", device.name));
        for device in devices {
            job.write_pack(device.profile, &pack_path(device))?;
            let pack = pieces.add_pack(&files::read(&pack_path(device))?)?;
            let [first, all] = pack.download().map(|bytes| (bytes + site.wasm.size) as f64 / 1e6);
            say!("{}: {first:.2} MB to the first frame, {all:.2} MB in all", device.name);
            site.devices.push(SiteDevice { device, abilities: device.abilities()?, pack });
        }

        let icons = ICON_SIDES.iter().map(|&side| icon(job, &pack_path(&DEVICES[0]), side));
        let descriptions = [&job.project.library, &job.project.program].map(|it| it.description.as_deref());
        let description = descriptions.into_iter().flatten().next().unwrap_or(job.request.info.title);
        let page = Page {
            title: &job.title(MOST_TITLE_BYTES),
            description: &names::one_line(description, MOST_DESCRIPTION_BYTES),
            icons: icons.collect::<Result<_>>()?,
            upright,
            program: &site.wasm.name,
            bindings: &bindings,
            site: &serde_json::to_string(&site)?,
        };
        page.write(&job.project.shell_folder(job.target).join("page"), staged)
    }

    fn next_step(&self, _: &Job, out: &Path) -> String {
        format!(
            "copy {} to any static host. To try it here, run `{PYTHON} -m http.server --bind 127.0.0.1` in that folder \
             and open http://127.0.0.1:8000/",
            out.display()
        )
    }
}
