//! `grapnel character`.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use grapnel_desktop::cook::Inputs;
use grapnel_desktop::cook::character::{self, Options, PictureModel, Refusal, RgbImage};
use grapnel_desktop::files::{Kind, Output};
use grapnel_desktop::{Invocation, Outcome, clap};
use serde_json::json;

const GLB: Kind =
    Kind { name: "a binary glTF", extensions: &["glb"], matches: |start| start.starts_with(b"glTF") };

/// Make an animated figure from a picture of someone standing, or a prop from a picture of a thing
#[derive(clap::Args)]
pub struct Args {
    /// The JPEG, PNG or WebP picture
    photo: PathBuf,
    /// The model to write; a preview goes beside it, as F.preview.png
    #[arg(long, value_name = "F.glb")]
    out: PathBuf,
    /// Make a rigid object from the outline
    #[arg(long)]
    prop: bool,
    /// A picture that is white or opaque where the subject is [default: by the photo's alpha or colours]
    #[arg(long, value_name = "PNG")]
    mask: Option<PathBuf>,
    /// The model's height [default: 1.75, or 0.3 along a prop's longer side]
    #[arg(long, value_name = "METRES")]
    height: Option<f32>,
    /// The most that a prop measures from front to back [default: each part is about round]
    #[arg(long, value_name = "METRES", requires = "prop")]
    depth: Option<f32>,
    /// Add the clips of a glTF file that has Mixamo's skeleton; may be repeated
    #[arg(long, value_name = "FILE", conflicts_with = "prop")]
    clips: Vec<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, invocation: &Invocation) -> Result<Outcome> {
    let files = invocation.files();
    let output = files.output(&args.out, GLB)?;
    let preview_path = args.out.with_extension("preview.png");
    let preview = (!output.is_stream()).then(|| files.output(&preview_path, Kind::PNG)).transpose()?;
    let read = |path: &Path| {
        files.input(path)?;
        character::read(path).with_context(|| format!("cannot read {}", path.display()))
    };
    let photo = read(&args.photo)?;
    let mask = args.mask.as_deref().map(read).transpose()?;
    let cannot_use = |path: &Path| format!("cannot use the clips of {}", path.display());
    let inputs = Inputs::default();
    let mut sets = Vec::new();
    for path in &args.clips {
        sets.push(character::read_clips(path, &inputs).with_context(|| cannot_use(path))?);
    }
    files.inputs(&inputs)?;

    let options = Options { mask: mask.as_ref(), height: args.height, depth: args.depth };
    let made = if args.prop { character::prop(&photo, options) } else { character::figure(&photo, options) };
    let name = args.photo.display();
    let mut model = match (made, &preview) {
        (Ok(model), _) => model,
        (Err(Refusal { cause, preview: Some(sheet) }), Some(preview)) => {
            write_sheet(preview, &sheet)?;
            bail!("no model of {name}: {cause}\n{} shows the cut-out", preview_path.display());
        }
        (Err(refusal), _) => bail!("no model of {name}: {refusal}"),
    };
    for (path, set) in args.clips.iter().zip(&sets) {
        model.add_clips(set).with_context(|| cannot_use(path))?;
    }
    output.write(&model.to_glb())?;
    if let Some(preview) = &preview {
        write_sheet(preview, &model.preview())?;
    }
    for warning in model.warnings() {
        eprintln!("warning: {name}: {warning}");
    }
    let preview_path = preview.is_some().then_some(preview_path.as_path());
    files.print(if args.json {
        as_json(&model, preview_path)
    } else {
        as_text(&model, &args.out, preview_path)
    });
    Ok(Outcome::Fine)
}

fn write_sheet(output: &Output, sheet: &RgbImage) -> Result<()> {
    let mut png = Cursor::new(Vec::new());
    sheet.write_to(&mut png, image::ImageFormat::Png)?;
    output.write(png.get_ref())
}

fn as_text(model: &PictureModel, out: &Path, preview: Option<&Path>) -> String {
    let (triangles, overlap) = (model.triangles(), (model.overlap() * 100.0).floor());
    let mut lines = vec![format!(
        "{}: {triangles} triangles, whose outline overlaps the picture's by {overlap} %",
        out.display()
    )];
    let describe = |clip: &character::Clip| match clip.speed {
        Some(speed) => format!("{} at {speed:.2} m/s", clip.name),
        None => clip.name.clone(),
    };
    if !model.clips().is_empty() {
        lines.push(format!(
            "its clips: {}",
            model.clips().iter().map(describe).collect::<Vec<_>>().join(", ")
        ));
    }
    lines.extend(preview.map(|path| format!("{}: its preview", path.display())));
    lines.join("\n")
}

fn as_json(model: &PictureModel, preview: Option<&Path>) -> String {
    let describe =
        |clip: &character::Clip| json!({"name": clip.name, "seconds": clip.seconds, "speed": clip.speed});
    let result = json!({
        "triangles": model.triangles(),
        "overlap": model.overlap(),
        "clips": model.clips().iter().map(describe).collect::<Vec<_>>(),
        "warnings": model.warnings(),
        "preview": preview.map(Path::to_string_lossy),
    });
    result.to_string()
}
