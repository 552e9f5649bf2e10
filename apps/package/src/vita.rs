//! A VPK, which VitaShell installs.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use grapnel_gxm::programs::SOURCES;
use grapnel_runtime::hal::Size;
use object::{Object, ObjectSymbol};

use crate::generated::{Generated, Kind};
use crate::job::{Job, PACK, Platform};
use crate::{Picture, Toolchain, files, names, pictures, process};

const TRIPLE: &str = "armv7-sony-vita-newlibeabihf";
const TOOLS: [&str; 5] =
    ["arm-vita-eabi-gcc", "vita-elf-create", "vita-make-fself", "vita-mksfoex", "vita-pack-vpk"];
/// The SDK and its C library find the shell's requests for a stack and a heap by these names.
const MEMORY_REQUESTS: [&str; 2] = ["sceUserMainThreadStackSize", "_newlib_heap_size_user"];
/// The title is also the short title, which has 52 bytes with the zero that ends it.
const MOST_TITLE_BYTES: usize = 51;

pub struct Vita {
    sdk: PathBuf,
    title_id: String,
    /// The compiled shaders to ship.
    shaders: Vec<PathBuf>,
    toolchain: Toolchain,
}

impl Vita {
    pub fn prepare(job: &Job) -> Result<Self> {
        let title_id = names::vita_title_id(job.id(), job.project.options.vita_title_id.as_deref())?;
        let shaders = job.request.shaders.map(find_shaders).transpose()?.unwrap_or_default();
        let sdk = files::from_environment("VITASDK").context(
            "VitaSDK is missing: install it from https://vitasdk.org and set VITASDK to its folder",
        )?;
        for tool in TOOLS {
            ensure!(
                process::is_in(&sdk.join("bin"), tool),
                "VITASDK is {}, which has no bin/{tool}",
                sdk.display()
            );
        }
        Ok(Self { sdk, title_id, shaders, toolchain: Toolchain::cross()? })
    }

    /// Fills `assets` with all that the VPK holds but the program and its parameters.
    fn stage(&self, job: &Job, assets: &Path) -> Result<()> {
        let pack = assets.join(PACK);
        job.write_pack("vita", &pack)?;
        for shader in &self.shaders {
            files::copy(shader, &assets.join("shaders").join(shader.file_name().unwrap_or_default()))?;
        }
        let system = assets.join("sce_sys");
        files::write(
            &system.join("livearea/contents/template.xml"),
            include_str!("../templates/livearea.xml"),
        )?;
        for (name, picture) in [
            ("icon0.png", job.icon(&pack, Size::new(128, 128))?),
            ("livearea/contents/startup.png", job.picture(&pack, Picture::Emblem, Size::new(280, 158))?),
            ("livearea/contents/bg.png", job.picture(&pack, Picture::Backdrop, Size::new(840, 500))?),
        ] {
            // The installer takes only PNGs with a palette.
            files::write(&system.join(name), pictures::paletted_png(&picture)?)?;
        }
        Ok(())
    }

    /// Runs the SDK's tools on a linked program and the folder `assets` of the scratch folder.
    fn pack(&self, job: &Job, elf: &Path, vpk: &Path) -> Result<()> {
        let tool = |name: &str| {
            let mut command = Command::new(self.sdk.join("bin").join(name));
            command.current_dir(job.scratch());
            command
        };
        process::run(tool("vita-elf-create").arg(elf).arg("game.velf"))?;
        process::run(tool("vita-make-fself").args(["-s", "game.velf", "eboot.bin"]))?;
        let mut parameters = tool("vita-mksfoex");
        // The attribute asks for the largest share of memory.
        parameters.args(["-d", "ATTRIBUTE2=12", "-s", &format!("TITLE_ID={}", self.title_id)]);
        // Installers put the content id in the package's header, and the tool's own names another title. This is the
        // one that VitaShell makes up when there is none. Giving a text a number sets the size of its field.
        let content_id = format!("CONTENT_ID=EP9000-{}_00-0000000000000000", self.title_id);
        parameters.args(["-s", &content_id, "-d", "CONTENT_ID=48"]);
        process::run(parameters.args(["--", &job.title(MOST_TITLE_BYTES), "param.sfo"]))?;

        let mut pack = tool("vita-pack-vpk");
        pack.args(["-s", "param.sfo", "-b", "eboot.bin"]);
        for name in files::list(&job.scratch().join("assets"))? {
            pack.args(["--add", &format!("assets/{name}={name}")]);
        }
        process::run(pack.arg(vpk))
    }
}

impl Platform for Vita {
    fn assemble(&self, job: &Job, staged: &Path) -> Result<()> {
        self.stage(job, &job.scratch().join("assets"))?;
        let generated = Generated::write(job, Kind::Program, &self.toolchain)?;
        let mut build = generated.cargo("build")?;
        process::prepend_path(&mut build, &[&self.sdk.join("bin")])?;
        process::run(build.env("VITASDK", &self.sdk).args([
            "--target",
            TRIPLE,
            "-Zbuild-std=std,panic_abort",
        ]))?;

        let elf = generated.built(TRIPLE, &format!("{}.elf", generated.name));
        check_memory_requests(&files::read(&elf)?)?;
        self.pack(job, &elf, &staged.join(vpk_name(job)))
    }

    fn next_step(&self, job: &Job, out: &Path) -> String {
        format!(
            "install {} with VitaShell; its title id is {}",
            out.join(vpk_name(job)).display(),
            self.title_id
        )
    }
}

fn vpk_name(job: &Job) -> String {
    format!("{}.vpk", job.id())
}

/// The file in `folder` for each of the backend's programs. Each name holds the hash of its source.
fn find_shaders(folder: &Path) -> Result<Vec<PathBuf>> {
    ensure!(folder.is_dir(), "--shaders {} is not a folder", folder.display());
    let mut paths = Vec::new();
    for name in SOURCES.map(|source| source.cache_name()) {
        let path = folder.join(&name);
        ensure!(
            path.is_file(),
            "{} does not match this engine: it lacks {name}. Run this build once on a console with a shader compiler",
            folder.display()
        );
        ensure!(files::read(&path)?.starts_with(b"GXP"), "{} is not a compiled program", path.display());
        paths.push(path);
    }
    Ok(paths)
}

fn check_memory_requests(elf: &[u8]) -> Result<()> {
    let program = object::File::parse(elf).context("the linked program is not an ELF file")?;
    for request in MEMORY_REQUESTS {
        let is_there = program.symbols().any(|symbol| symbol.name() == Ok(request) && !symbol.is_undefined());
        ensure!(is_there, "the program has lost {request}, and would start with too little memory");
    }
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::Target;
    use crate::testing::Fixture;

    #[test]
    fn the_sdk_is_given_the_title_as_text_and_pictures_with_palettes() {
        let fixture = Fixture::new();
        let request = fixture.request("--Fox & \"Hen\" go a very long way round the caf\u{e9}s, \u{e9}h");
        let job = fixture.job(Target::Vita, &request);
        fixture.add_tools("sdk/bin", &TOOLS);
        let shader = fixture.path("world-1.gxp");
        files::write(&shader, "GXP").unwrap();
        let vita = Vita {
            sdk: fixture.path("sdk"),
            title_id: "GFOX00001".into(),
            shaders: vec![shader],
            toolchain: fixture.toolchain(),
        };

        let assets = job.scratch().join("assets");
        vita.stage(&job, &assets).unwrap();
        vita.pack(&job, Path::new("fox.elf"), Path::new("fox.vpk")).unwrap();

        let title = "--Fox & \"Hen\" go a very long way round the caf\u{e9}s,";
        let parameters = fixture.arguments("vita-mksfoex");
        assert_eq!(parameters[parameters.len() - 3..], ["--", title, "param.sfo"]);
        for id in ["TITLE_ID=GFOX00001", "CONTENT_ID=EP9000-GFOX00001_00-0000000000000000"] {
            assert!(parameters.contains(&id.into()), "{parameters:?}");
        }
        let packed = fixture.arguments("vita-pack-vpk");
        for name in
            [PACK, "shaders/world-1.gxp", "sce_sys/icon0.png", "sce_sys/livearea/contents/template.xml"]
        {
            assert!(packed.contains(&format!("assets/{name}={name}")), "{packed:?}");
        }
        assert_eq!(files::read(&assets.join(PACK)).unwrap(), b"vita");
        let backdrop = files::read(&assets.join("sce_sys/livearea/contents/bg.png")).unwrap();
        let reader = png::Decoder::new(std::io::Cursor::new(backdrop)).read_info().unwrap();
        assert_eq!((reader.info().size(), reader.info().color_type), ((840, 500), png::ColorType::Indexed));
    }

    #[test]
    fn a_folder_of_shaders_must_have_every_current_program() {
        let folder = tempfile::tempdir().unwrap();
        let refusal = || find_shaders(folder.path()).unwrap_err().to_string();
        for source in &SOURCES[1..] {
            files::write(&folder.path().join(source.cache_name()), "GXP").unwrap();
        }
        assert!(refusal().contains(&format!("it lacks {}", SOURCES[0].cache_name())));
        let first = folder.path().join(SOURCES[0].cache_name());
        files::write(&first, "text").unwrap();
        assert!(refusal().contains("not a compiled program"));
        files::write(&first, "GXP").unwrap();
        assert_eq!(find_shaders(folder.path()).unwrap().len(), SOURCES.len());
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_program_without_its_stack_request_is_refused() {
        let other_program = files::read(&std::env::current_exe().unwrap()).unwrap();
        assert!(check_memory_requests(&other_program).unwrap_err().to_string().contains(MEMORY_REQUESTS[0]));
    }
}
