//! From a `PATTERN` argument to a universe, and the flags that go with it.

use std::{
    fs::File,
    io::{self, Cursor, IsTerminal, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use sparselife::{Builder, Edges, Engine, Format, Pattern, Rule, Universe};

use super::{file, report, units, watch::Watch};

/// The help of a `PATTERN` argument.
pub const PATTERN_HELP: &str =
    "A file, - for standard input, a built-in name such as gosper-gun, an apgcode, or the pattern's own text";

/// The most characters of a pattern's own text that a message quotes.
const LONGEST_QUOTE: usize = 60;

/// The help of `--symmetry`.
pub const SYMMETRY_HELP: &str = "Catagolue's symmetry: C1, C2_1, C2_2, C2_4, C4_1, C4_4, D2_+1, D2_+2, D2_x, \
    D4_+1, D4_+2, D4_+4, D4_x1, D4_x4, D8_1 or D8_4 [default: C1]";

/// How a pattern is read and run.
#[derive(clap::Args, Clone)]
#[group(skip)]
#[command(about = None, long_about = None)]
pub struct Options {
    /// Use this rule in place of the pattern's own, as in B36/S23 or B3/S23:T64,64
    #[arg(long, display_order = 100)]
    pub rule: Option<Rule>,

    /// What lies past the edges of a board or a bounded grid
    #[arg(long, display_order = 100, ignore_case = true, value_parser = named(Edges::ALL, Edges::name))]
    pub edges: Option<Edges>,

    #[command(flatten)]
    pub resources: Resources,
}

/// The flags that change no result.
#[derive(clap::Args, Clone)]
#[group(skip)]
#[command(about = None, long_about = None)]
pub struct Resources {
    /// Pin one engine; the result is the same on all [default: auto]
    #[arg(long, display_order = 101, ignore_case = true, value_parser = named(Engine::ALL, Engine::name))]
    pub engine: Option<Engine>,

    /// The most threads to use [default: one for each core]
    #[arg(long, display_order = 101, value_name = "N")]
    pub threads: Option<usize>,

    /// The most memory to use, as in 512M or 4G [default: half of what is allowed]
    #[arg(long, display_order = 101, value_name = "SIZE", value_parser = units::bytes)]
    pub memory: Option<usize>,
}

/// Parses a flag's value as one of `values`, whose names the help and the completions then list.
pub fn named<T: Copy + Send + Sync + 'static>(
    values: &[T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> + use<T> {
    let values = values.to_vec();
    PossibleValuesParser::new(values.iter().copied().map(name)).try_map(move |text| {
        values.iter().copied().find(|&value| name(value).eq_ignore_ascii_case(&text)).ok_or("unknown name")
    })
}

/// Refuses `patterns` if more than one of them is `-`.
pub fn check_standard_input<'a>(patterns: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    if patterns.into_iter().filter(|pattern| *pattern == Path::new("-")).count() > 1 {
        return Err(report::Status::Usage.because("standard input can be read only once"));
    }
    Ok(())
}

impl Resources {
    /// The memory limit in bytes.
    pub fn memory_limit(&self) -> usize {
        self.memory.unwrap_or_else(Builder::default_memory_limit)
    }

    /// A builder with these choices.
    pub fn builder(&self) -> Builder {
        let builder = Universe::builder().engine(self.engine.unwrap_or_default());
        builder.threads(self.threads.unwrap_or(0)).memory_limit(self.memory_limit())
    }
}

impl Options {
    /// A builder with these choices, to which a caller may add a monitor before [`load`].
    pub fn builder(&self) -> Builder {
        let mut builder = self.resources.builder();
        if let Some(rule) = &self.rule {
            builder = builder.rule(rule.clone());
        }
        if let Some(edges) = self.edges {
            builder = builder.edges(edges);
        }
        builder
    }

    /// [`load`] with these choices and no monitor.
    pub fn load(&self, pattern: &Path) -> Result<Universe> {
        load(self.builder(), pattern)
    }
}

/// Reads `pattern`, and prints its warnings. An error begins with the pattern's [`name`].
///
/// Threads may call this at the same time.
pub fn load(builder: Builder, pattern: &Path) -> Result<Universe> {
    let mut universe = builder.read(open(pattern)?).with_context(|| name(pattern))?;
    // The shell may have opened a file as standard input.
    universe.set_original(if pattern == Path::new("-") { Path::new("/dev/stdin") } else { pattern });
    warn(pattern, universe.warnings());
    Ok(universe)
}

/// [`load`] under `watch`, whose time limit then holds even while the input is silent.
pub fn load_watched(builder: Builder, pattern: &Path, watch: &Watch) -> Result<Universe> {
    let reading = format!("reading {}", name(pattern));
    watch.or_exit(&reading, &[], || load(watch.attach(builder), pattern)).map_err(|error| {
        match report::is_cancelled(&error) {
            true => watch.explain(error).context(format!("stopped while {reading}")),
            false => error,
        }
    })
}

/// Prints the warnings that reading `pattern` gave.
pub fn warn(pattern: &Path, warnings: &[String]) {
    for warning in warnings {
        report::warning(format_args!("{}: {warning}", name(pattern)));
    }
}

/// What to call `pattern` in a message. It is safe to print.
pub fn name(pattern: &Path) -> String {
    let word = pattern.to_string_lossy();
    match word.char_indices().nth(LONGEST_QUOTE) {
        _ if word == "-" => "standard input".into(),
        Some((end, _)) if is_own_text(&word) && !pattern.exists() => report::printable(&word[..end]) + "…",
        _ => report::printable(&word),
    }
}

/// The text that `pattern` stands for. A file comes before anything else of the same name.
pub fn open(pattern: &Path) -> Result<Box<dyn Read + Send>> {
    if pattern == Path::new("-") {
        if io::stdin().is_terminal() {
            report::note("Paste or type a pattern, and end it with Ctrl-D on a line of its own.");
        }
        return Ok(Box::new(io::stdin()));
    }
    let opened = if pattern.is_dir() { Err(io::ErrorKind::IsADirectory.into()) } else { File::open(pattern) };
    let error = match opened {
        Ok(file) => return Ok(Box::new(file)),
        Err(error) => error,
    };
    let word = pattern.to_string_lossy();
    // The error is not always "not found": a long text is no valid name for a file.
    if (is_apgcode(&word) || is_own_text(&word)) && !pattern.exists() {
        return Ok(Box::new(Cursor::new(word.into_owned())));
    }
    let missing = error.kind() == io::ErrorKind::NotFound;
    let bare = !word.contains(|character| character == '.' || std::path::is_separator(character));
    let error = match Pattern::named(&word) {
        Ok(found) if missing || pattern.is_dir() => return Ok(Box::new(Cursor::new(as_rle(found)?))),
        Err(unknown) if missing && bare => anyhow!("no such file, and {unknown}"),
        _ if missing => match pattern.file_stem().and_then(|stem| Pattern::named(stem.to_str()?).ok()) {
            Some(found) => anyhow!("no such file; did you mean the built-in pattern {}?", found.name()),
            None => anyhow!("no such file"),
        },
        _ => error.into(),
    };
    Err(error.context(name(pattern)))
}

/// Whether `word` looks like a board or an RLE, and not like the name of a missing file. The reader judges the rest.
fn is_own_text(word: &str) -> bool {
    let is_named_as_file = file::format_of(Path::new(word)).is_some();
    let text = word.trim();
    let is_bare_rle = text.contains('$') && text.chars().all(|c| c.is_ascii_digit() || "bo$ ".contains(c));
    let has_marks = text.starts_with(['[', '{']) || text.ends_with('!') || text.contains('\n') || is_bare_rle;
    (has_marks || text.starts_with("x =") || text.starts_with("x=")) && !is_named_as_file
}

/// Whether `word` opens as an apgcode does, as `xq4_153` or with a rule `xq4_153/b36s23`. The reader judges the rest.
pub fn is_apgcode(word: &str) -> bool {
    let (code, rule) = word.split_once('/').unwrap_or((word, ""));
    let Some((prefix, body)) = code.split_once('_').filter(|_| !rule.contains('.')) else { return false };
    let number = prefix.trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
    prefix.starts_with(['x', 'X', 'y', 'Y'])
        && number.parse::<u64>().is_ok()
        && body.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// A built-in pattern as RLE without a position, which a bounded grid then centres as it does any such file.
fn as_rle(pattern: &Pattern) -> Result<String> {
    let mut text = Vec::new();
    Universe::from(pattern.cells()).write(&mut text, Format::Rle)?;
    Ok(String::from_utf8(text)?.split_inclusive('\n').filter(|line| !line.starts_with('#')).collect())
}
