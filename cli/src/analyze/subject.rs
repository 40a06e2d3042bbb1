//! One pattern to analyze: how it is read, and how messages name it.

use std::{io, path::Path};

use sparselife::{Analysis, Builder, Count, Edges, Format, PatternEntry, Universe};

use crate::{input, report, watch::Watch};

pub struct Subject<'a> {
    /// The argument, and with `--each` one of the patterns in it.
    pub pattern: &'a Path,
    pub entry: Option<PatternEntry>,
    /// The keeper of its time limit, and the reader's warnings, from the last time that it was loaded.
    watch: Option<Watch>,
    warnings: Vec<String>,
    /// The rows and columns, if it is a board with dead edges.
    pub board: Option<(u128, u128)>,
}

/// Whether `pattern` is standard input or a pipe, which can be read only once.
pub fn is_stream(pattern: &Path) -> bool {
    pattern == Path::new("-") || pattern.exists() && !pattern.is_file()
}

impl<'a> Subject<'a> {
    pub fn new(pattern: &'a Path, entry: Option<PatternEntry>) -> Self {
        Self { pattern, entry, watch: None, warnings: Vec::new(), board: None }
    }

    /// As in `starts.txt:12 glider`. It is safe to print.
    pub fn name(&self) -> String {
        let file = input::name(self.pattern);
        match self.entry.as_ref().map(|entry| (entry.line(), entry.label())) {
            Some((line, Some(label))) => format!("{file}:{line} {label}"),
            Some((line, None)) => format!("{file}:{line}"),
            None => file,
        }
    }

    /// Reads the pattern under `watch`, whose bar then spans `generations`.
    pub fn load(&mut self, builder: Builder, watch: Watch, generations: u64) -> sparselife::Result<Universe> {
        let (builder, watch) = (watch.attach(builder), self.watch.insert(watch));
        let open =
            || input::open(self.pattern).map_err(|error| io::Error::other(error.root_cause().to_string()));
        let universe = match &self.entry {
            Some(entry) => builder.read_entry(entry),
            // A silent stream never calls the monitor, and only the end of the process can stop the wait.
            None if is_stream(self.pattern) => {
                watch
                    .or_exit(&format!("reading {}", input::name(self.pattern)), &[], || builder.read(open()?))
            }
            None => builder.read(open()?),
        }?;
        self.warnings = universe.warnings().to_vec();
        let is_board = matches!(universe.format(), Some(Format::Json | Format::Csv | Format::Plaintext));
        let walls = universe.rule().area().filter(|_| is_board && universe.rule().edges() == Edges::Dead);
        self.board = walls.map(|area| (area.height(), area.width()));
        let first = universe.generation();
        watch.start(&first, &(&first + &generations.into()));
        Ok(universe)
    }

    pub fn warn(&self) {
        self.warnings.iter().for_each(|warning| report::warning(format_args!("{}: {warning}", self.name())));
    }

    /// Why there is no verdict, or not all of it.
    pub fn failure(&self, verdict: sparselife::Result<Analysis>) -> Option<anyhow::Error> {
        let watch = self.watch.as_ref().expect("a pattern is loaded before it has a verdict");
        match verdict {
            Ok(analysis) if analysis.was_stopped() => {
                Some(watch.check(&Count::default()).err()?.context(self.name()))
            }
            Ok(_) => None,
            Err(error) if error.line().is_some() => {
                Some(watch.explain(error).context(input::name(self.pattern)))
            }
            Err(error) => Some(watch.explain(error).context(self.name())),
        }
    }
}
