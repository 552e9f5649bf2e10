//! A bench's figures, as text for a terminal.

use std::fmt::{self, Display, Formatter};

use super::{Change, Comparison, Figure, FigureKind, Judgement, Spread, Statistic, Summary, Track};

/// A table with a column for each backend, then the verdicts.
impl Display for Summary {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.workload)?;
        match self.tracks.first().map_or(0, Track::passes) {
            0 | 1 => writeln!(f)?,
            passes => writeln!(f, "Each frame's time is the least of {passes} passes.\n")?,
        }
        self.write_table(f)?;
        if let Some(Track { backend, .. }) = self.fastest().filter(|_| self.tracks.len() > 1) {
            write!(f, "\nEach frame's render time is divided by {backend}'s for the same frame. ")?;
            writeln!(f, "The ratio is the median of those, not one p50 over another.")?;
        }
        for track in &self.tracks {
            write!(f, "\n{}: {}", track.backend, track.adapter)?;
            for verdict in self.verdicts(track) {
                write!(f, "\n  {}", verdict.text)?;
            }
        }
        for caveat in self.caveats() {
            write!(f, "\n{caveat}")?;
        }
        self.comparison.as_ref().map_or(Ok(()), |comparison| write!(f, "\n\n{comparison}"))
    }
}

impl Summary {
    fn write_table(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut row = |label: &str, cell: &dyn Fn(&Track) -> Option<String>| {
            let cells: Vec<_> = self.tracks.iter().map(cell).collect();
            if cells.iter().all(Option::is_none) {
                return Ok(());
            }
            write!(f, "{label:32}")?;
            cells.iter().try_for_each(|cell| write!(f, " {:>23}", cell.as_deref().unwrap_or("-")))?;
            writeln!(f)
        };
        row("", &|track| Some(track.backend.clone()))?;
        let mut figures = Figure::ALL.to_vec();
        figures.sort_by_key(|figure| figure.kind() as u8);
        for figure in figures {
            let label = figure.name().replace('_', " ");
            if figure == Figure::SceneLowering {
                let cell = |Spread { mean, p50, p99, .. }| format!("{mean:7.0} {p50:7.0} {p99:7.0}");
                row("scene + lowering µs mean p50 p99", &|track| track.shown(figure).map(cell))?;
            } else if figure.kind() == FigureKind::Count {
                let decimals = if figure == Figure::Overdraw { 2 } else { 0 };
                let cell = |Spread { mean, max, .. }| format!("{mean:7.decimals$} {max:7.decimals$}");
                row(&format!("{label:24}mean max"), &|track| track.shown(figure).map(cell))?;
            } else if figure != Figure::Calibration {
                let cell = |Spread { p50, p99, max, .. }| format!("{p50:7.3} {p99:7.2} {max:7.2}");
                row(&format!("{label:21}p50 p99 max"), &|track| track.shown(figure).map(cell))?;
            }
        }
        row("worst frame, and its cost in ms", &|track| {
            track.worst_frame().map(|frame| format!("{frame:7} {:7.3}", track.cost(frame)))
        })?;
        row("render ratio, median of frames", &|track| self.ratio(track).map(|ratio| format!("{ratio:.2}x")))
    }
}

/// A table for each backend, then the verdict.
impl Display for Comparison {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for changes in self.changes.chunk_by(|a, b| a.backend == b.backend) {
            let heading = format!("{} against the baseline", changes[0].backend);
            writeln!(f, "{heading:32}{:>12}{:>12}{:>10}{:>21}", "before", "now", "change", "99 % interval")?;
            let (shown, unchanged): (Vec<_>, Vec<_>) =
                changes.iter().partition(|change| change.interval.is_some() || change.change != 0.0);
            shown.into_iter().try_for_each(|change| writeln!(f, "{change}"))?;
            if !unchanged.is_empty() {
                writeln!(f, "  Counts that are not listed have not changed.")?;
            }
            writeln!(f)?;
        }
        self.notes.iter().try_for_each(|note| writeln!(f, "{note}"))?;
        f.write_str(&self.verdict())
    }
}

impl Display for Change {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { figure, before, after, .. } = *self;
        let statistic = match self.statistic {
            Statistic::Mean => "mean",
            Statistic::Slowest => "slowest 5 %",
            Statistic::Max => "max",
        };
        let name = figure.name().replace('_', " ");
        let label = format!("{name} {statistic:>width$}", width = 29usize.saturating_sub(name.len()));
        let decimals = match figure.kind() {
            FigureKind::Count if figure != Figure::Overdraw => 1,
            _ => 4,
        };
        let interval = match self.interval {
            Some([low, high]) => format!("{:+.1} to {:+.1} %", low * 100.0, high * 100.0),
            None if figure.kind() == FigureKind::Count => "exact".into(),
            None => "-".into(),
        };
        let verdict = match self.verdict {
            Judgement::Worse => "  WORSE",
            Judgement::Better => "  better",
            Judgement::Same => "",
            Judgement::Unsure => "  unsure",
            Judgement::Unjudged => "  not judged",
        };
        let percent = self.change * 100.0;
        write!(f, "  {label}{before:12.decimals$}{after:12.decimals$}{percent:+8.1} %{interval:>21}{verdict}")
    }
}
