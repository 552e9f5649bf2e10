//! A report's HTML file: how it is made, and how one is known again.

use serde_json::Value;

use super::ReportFile;

/// The name of a report's page.
pub const REPORT_PAGE: &str = "index.html";

const DATA_TAG: &str = "<script id=\"data\" type=\"application/json\">";

/// Which report a page is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Page {
    /// The suite's verdicts and pictures.
    Conformance,
    /// A bench's figures and plots.
    Bench,
    /// The frame debugger.
    Inspect,
}

impl Page {
    /// Whether a file that starts with these bytes is this report's page.
    pub fn begins(self, start: &[u8]) -> bool {
        start.starts_with(self.head().as_bytes())
    }

    /// The names of the captures that a page of any report links to.
    pub fn captures(page: &[u8]) -> Vec<String> {
        let page = String::from_utf8_lossy(page);
        let json = page.split_once(DATA_TAG).and_then(|(_, rest)| rest.split('<').next());
        let data: Value = serde_json::from_str(json.unwrap_or_default()).unwrap_or_default();
        let results = items(&data["cases"]).flat_map(|case| items(&case["results"]));
        results
            .chain(items(&data["runs"]))
            .filter_map(|item| Some(item["capture"].as_str()?.into()))
            .collect()
    }

    /// Pages that users have kept are known by this text, so it must not change.
    fn head(self) -> String {
        let title = match self {
            Self::Conformance => "Grapnel conformance",
            Self::Bench => "Grapnel bench",
            Self::Inspect => "Grapnel frame",
        };
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{title}</title>\n<style>\n"
        )
    }

    pub(crate) fn file(self, data: &Value) -> ReportFile {
        // Without a `<`, nothing in the data can close its element.
        let data = data.to_string().replace('<', "\\u003c");
        let (head, common) = (self.head(), include_str!("common.js"));
        let style = match self {
            Self::Inspect => concat!(include_str!("style.css"), include_str!("inspect/style.css")),
            _ => include_str!("style.css"),
        };
        let script = match self {
            Self::Conformance => concat!(include_str!("panes.js"), include_str!("conformance.js")),
            Self::Bench => include_str!("bench.js"),
            Self::Inspect => concat!(
                include_str!("panes.js"),
                include_str!("inspect/layers.js"),
                include_str!("inspect/pictures.js"),
                include_str!("inspect/table.js"),
                include_str!("inspect/panels.js"),
                include_str!("inspect/main.js"),
            ),
        };
        let html = format!(
            "{head}{style}</style>\n<body>\n{DATA_TAG}{data}</script>\n<script>\n{common}{script}</script>\n</html>\n"
        );
        (REPORT_PAGE.into(), html.into_bytes())
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
