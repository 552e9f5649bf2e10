//! Says in a manifest where a crate comes from.

use std::path::Path;

use anyhow::{Context, Result};
use percent_encoding::percent_decode_str;
use toml::Table;

use crate::files;

/// A git repository at one commit.
#[derive(Debug, PartialEq)]
pub struct Git<'a> {
    pub url: &'a str,
    /// What the manifest asked for, such as `branch=main`, encoded as in a URL.
    query: Option<&'a str>,
    pub commit: &'a str,
}

impl<'a> Git<'a> {
    /// Reads a source as a lock file names it: `git+URL?branch=main#COMMIT`.
    pub fn parse(source: &'a str) -> Option<Self> {
        let (address, commit) = source.strip_prefix("git+")?.rsplit_once('#')?;
        let (url, query) = address.split_once('?').map_or((address, None), |(url, query)| (url, Some(query)));
        Some(Self { url, query, commit })
    }
}

/// The dependency that cargo takes for the same source as `source`, or for the package in `folder` if there is none.
///
/// Any other spelling of a git source would build a second copy of the engine, whose types differ from the game's.
pub fn dependency(source: Option<&str>, folder: &Path) -> Result<Table> {
    let mut table = Table::new();
    let Some(source) = source else {
        table.insert("path".into(), files::text(folder)?.into());
        return Ok(table);
    };
    let git = Git::parse(source).with_context(|| {
        format!("packaging needs the game and the engine from a path or from git, not from {source}")
    })?;
    table.insert("git".into(), git.url.into());
    if let Some((key, value)) = git.query.and_then(|query| query.split_once('=')) {
        table.insert(key.into(), percent_decode_str(value).decode_utf8()?.as_ref().into());
    }
    Ok(table)
}

#[cfg(test)]
mod tests {
    use toml::toml;

    use super::*;

    #[test]
    fn a_dependency_spells_its_source_as_the_game_did() {
        let of = |source| dependency(source, Path::new("/my \"games\"/fox"));
        assert_eq!(of(None).unwrap(), toml! { path = "/my \"games\"/fox" });
        assert_eq!(of(Some("git+file:///a%20b#12ab")).unwrap(), toml! { git = "file:///a%20b" });
        let on_branch = of(Some("git+file:///a?branch=fix%2Ffog#12ab")).unwrap();
        assert_eq!(on_branch, toml! { git = "file:///a" branch = "fix/fog" });
        assert!(
            of(Some("registry+file:///index")).unwrap_err().to_string().contains("from a path or from git")
        );
    }
}
