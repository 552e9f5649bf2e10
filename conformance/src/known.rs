//! Failures that are understood, each with its reason.

/// A case that a backend is expected to fail. It fails the suite when it starts to pass.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KnownFailure {
    /// The backend's name.
    pub backend: String,
    /// The case's name.
    pub case: String,
    /// Why it fails.
    pub reason: String,
}

/// A line in a list of known failures lacks a part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {0}: expected a backend, a case and a reason, with spaces between them")]
pub struct KnownFailureError(pub usize);

impl KnownFailure {
    /// Reads lines of `BACKEND CASE REASON`, skipping blank ones and those that start with `#`.
    pub fn parse_list(text: &str) -> Result<Vec<Self>, KnownFailureError> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let lines = (1..).zip(text.split(['\n', '\r']).map(str::trim));
        lines
            .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
            .map(|(number, line)| match line.split_whitespace().collect::<Vec<_>>()[..] {
                [backend, case, ref reason @ ..] if !reason.is_empty() => {
                    Ok(Self { backend: backend.into(), case: case.into(), reason: reason.join(" ") })
                }
                _ => Err(KnownFailureError(number)),
            })
            .collect()
    }

    pub(crate) fn covers(&self, backend: &str, case: &str) -> bool {
        self.backend.eq_ignore_ascii_case(backend) && self.case.eq_ignore_ascii_case(case)
    }
}
