//! A folder for `PSP/GAME` on a Memory Stick.

mod eboot;
mod prx;

use std::path::Path;

use anyhow::{Context, Result};
use grapnel_runtime::hal::Size;

use self::eboot::Eboot;
use crate::generated::{Generated, Kind};
use crate::job::{Job, PACK, Platform};
use crate::{Picture, Toolchain, files, names, pictures, process};

const TRIPLE: &str = "mipsel-sony-psp";
const ICON: Size = Size::new(144, 80);
const BACKDROP: Size = Size::new(480, 272);

pub struct Psp {
    toolchain: Toolchain,
}

impl Psp {
    pub fn prepare(job: &Job) -> Result<Self> {
        job.project.check_no_std("a PSP")?;
        Ok(Self { toolchain: Toolchain::cross()? })
    }
}

impl Platform for Psp {
    fn assemble(&self, job: &Job, staged: &Path) -> Result<()> {
        let name = names::capitalised(job.id());
        let pack = staged.join(&name).join(PACK);
        job.write_pack("psp", &pack)?;
        let icon = pictures::png(&job.icon(&pack, ICON)?)?;
        let backdrop = pictures::png(&job.picture(&pack, Picture::Backdrop, BACKDROP)?)?;

        let generated = Generated::write(job, Kind::BareProgram, &self.toolchain)?;
        let write_eboot = |program: &str, folder: &Path, title: &str| {
            let elf = generated.built(TRIPLE, program);
            let module = prx::from_elf(files::read(&elf)?)
                .with_context(|| format!("cannot convert {}", elf.display()))?;
            let eboot = Eboot { title, icon: &icon, backdrop: &backdrop, module: &module };
            files::write(&folder.join("EBOOT.PBP"), eboot.to_bytes()).map(|()| module)
        };

        process::run(&mut generated.cargo("build")?).context(
            "the game does not build for the PSP. If a crate above cannot find `std`, turn its default features off, \
             or use it only in the desktop program",
        )?;
        let title = job.title(eboot::MOST_TITLE_BYTES);
        let module = write_eboot(&generated.name, &staged.join(&name), &title)?;

        if job.link.is_some() {
            // PSPLINK starts a module. The link draws the suite, so no other program is needed for that.
            files::write(&staged.join(&name).join(format!("{}.prx", job.id())), module)?;
        } else if job.project.options.conformance {
            let folder = staged.join(format!("{name}Conform"));
            process::run(generated.cargo("build")?.args(["--package", "grapnel-psp", "--bin", "conform"]))?;
            job.request.desktop.export_cases("ge", "psp", &folder.join("cases"))?;
            let title = names::one_line(&format!("{title} conformance"), eboot::MOST_TITLE_BYTES);
            write_eboot("conform", &folder, &title)?;
        }
        Ok(())
    }

    fn next_step(&self, job: &Job, out: &Path) -> String {
        let folder = out.join(names::capitalised(job.id()));
        format!("copy {} into PSP/GAME on a Memory Stick", folder.display())
    }
}
