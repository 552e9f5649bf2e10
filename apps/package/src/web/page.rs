//! The site's document, scripts and icons.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::pieces::short_hash;
use crate::{files, names};

/// These are written into `index.html`, which can then say why nothing else arrives.
const INLINE_SCRIPT: &str = "boot.js";
const INLINE_STYLES: [&str; 2] = ["page.css", "handheld.css"];
/// A service worker answers only for its own folder, so it lies beside `index.html`.
const WORKER: &str = "sw.js";
/// The scripts that start the downloads, and so are asked for first.
const FIRST_SCRIPTS: [&str; 4] = ["main.js", "site.js", "pieces.js", "options.js"];

/// One size of the game's icon.
pub struct Icon {
    pub side: u32,
    /// Whether it fills its square, so that a phone may cut it to the shape of its other icons.
    pub is_opaque: bool,
    pub png: Vec<u8>,
}

impl Icon {
    fn name(&self) -> String {
        format!("icon-{}.png", self.side)
    }

    fn manifest_entry(&self) -> serde_json::Value {
        let purpose = if self.is_opaque { "any maskable" } else { "any" };
        json!({ "src": self.name(), "sizes": format!("{0}x{0}", self.side), "type": "image/png", "purpose": purpose })
    }
}

/// What a game adds to the shell's page.
pub struct Page<'a> {
    pub title: &'a str,
    pub description: &'a str,
    pub icons: Vec<Icon>,
    /// Whether the game suits a phone that is held upright.
    pub upright: bool,
    /// The path of the wasm module's piece, which the browser asks for before any script has come.
    pub program: &'a str,
    /// The JavaScript that loads the wasm module.
    pub bindings: &'a str,
    /// The JSON that lists the devices and their pieces.
    pub site: &'a str,
}

impl Page<'_> {
    /// Writes the page into the folder `out`, from the shell's own files in the folder `source`.
    pub fn write(self, source: &Path, out: &Path) -> Result<()> {
        // A browser hashes inline text with its line ends made plain.
        let read = |name: &str| files::read_text(&source.join(name)).map(|text| text.replace('\r', ""));
        let manifest = json!({
            "name": self.title,
            "description": self.description,
            "start_url": "../",
            "scope": "../",
            "display": "fullscreen",
            "orientation": if self.upright { "any" } else { "landscape" },
            "background_color": "#0d1119",
            "theme_color": "#0d1119",
            "icons": self.icons.iter().map(Icon::manifest_entry).collect::<Vec<_>>(),
        });
        let mut contents: BTreeMap<String, Vec<u8>> = BTreeMap::from([
            ("app.webmanifest".into(), manifest.to_string().into()),
            ("shell.js".into(), compact(self.bindings).into()),
            ("site.js".into(), site_module(self.site).into()),
        ]);
        contents.extend(self.icons.into_iter().map(|icon| (icon.name(), icon.png)));
        files::write(&out.join(WORKER), read(WORKER)?)?;
        for name in files::list(source)? {
            if name.ends_with(".js") && name != INLINE_SCRIPT && name != WORKER {
                let script = read(&name)?;
                contents.insert(name, compact(&script).into());
            }
        }

        // The folder is named by its contents, so a host may let it be cached for ever. The page's own parts count too,
        // since the name also tells one version of the page from another.
        let document = read("index.html")?;
        let script = read(INLINE_SCRIPT)?;
        let style = INLINE_STYLES.into_iter().map(read).collect::<Result<String>>()?;
        let hashes = contents.iter().map(|(name, bytes)| name.clone() + &short_hash(bytes));
        let hashes: String =
            hashes.chain([&document, &script, &style].map(|text| short_hash(text.as_bytes()))).collect();
        let app = format!("app-{}", short_hash(hashes.as_bytes()));
        for (name, bytes) in &contents {
            files::write(&out.join(&app).join(name), bytes)?;
        }

        let later = contents.keys().map(String::as_str).filter(|name| !FIRST_SCRIPTS.contains(name));
        let scripts = FIRST_SCRIPTS.into_iter().chain(later).filter(|name| name.ends_with(".js"));
        let preloads: String =
            scripts.map(|name| format!("<link rel=\"modulepreload\" href=\"{app}/{name}\">\n")).collect();
        let fields: [(&str, &str); 9] = [
            ("title", &names::escape_markup(self.title)),
            ("description", &names::escape_markup(self.description)),
            ("app", &app),
            ("program", self.program),
            ("preloads", &preloads),
            ("script", &script),
            ("style", &style),
            ("script-hash", &policy_hash(&script)),
            ("style-hash", &policy_hash(&style)),
        ];
        files::write(&out.join("index.html"), names::fill(&document, &fields))
    }
}

/// A module that gives the site's description, with its devices by name. JSON is also JavaScript.
fn site_module(json: &str) -> String {
    format!(
        "const site = {json};\n\
         export default {{ ...site, devices: Object.fromEntries(site.devices.map((device) => [device.name, device])) }};\n"
    )
}

/// A script without its indentation and its lines of comment, for hosts that compress nothing. None of the page's
/// scripts has a string that spans lines.
fn compact(script: &str) -> String {
    let is_code = |line: &&str| {
        !(["//", "/**", "* ", "*/"].iter().any(|start| line.starts_with(start)) || ["", "*"].contains(line))
    };
    script.lines().map(str::trim_start).filter(is_code).flat_map(|line| [line, "\n"]).collect()
}

/// What a content security policy allows an inline script or style by.
fn policy_hash(text: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_and_a_description_stay_text() {
        let words = "Café </title><b id=\"made\"> & {script} \\";
        let out = tempfile::tempdir().unwrap();
        let page = Page {
            title: words,
            description: words,
            icons: Vec::new(),
            upright: false,
            program: "",
            bindings: "",
            site: "{}",
        };
        page.write(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../web/page"), out.path()).unwrap();

        let index = files::read_text(&out.path().join("index.html")).unwrap();
        let escaped = "Café &lt;/title&gt;&lt;b id=&quot;made&quot;&gt; &amp; {script} \\";
        assert_eq!(index.matches(escaped).count(), 3, "the title, the description and the heading");
        assert!(!index.contains("<b id"));

        let names = files::list(out.path()).unwrap();
        let manifest = names.iter().find(|name| name.ends_with(".webmanifest")).unwrap();
        let manifest: serde_json::Value =
            serde_json::from_slice(&files::read(&out.path().join(manifest)).unwrap()).unwrap();
        assert_eq!([&manifest["name"], &manifest["description"]], [words, words]);
    }
}
