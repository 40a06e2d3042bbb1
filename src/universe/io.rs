//! Reading a universe from a file, and writing it to one.

use std::{fs::File, io, path::Path, str::FromStr};

use super::{Builder, Universe};
use crate::{
    base::{Engine, Error, Result},
    engine::Core,
    format::{self, Contents, Format, Options, PatternEntry, Reader},
    rule::{Edges, Grid, Rule},
};

/// What a universe keeps from its file apart from the cells, the rule and the generation.
#[derive(Clone, Debug, Default)]
pub(super) struct Provenance {
    notes: format::Notes,
    format: Option<Format>,
    warnings: Vec<String>,
    original: format::Original,
    /// Whether the cells came as an m×n board, whose owner thinks in true cells whatever the rule.
    pub(super) is_board: bool,
}

impl Builder {
    /// Has [`read`](Self::read) take its input as this format, instead of telling the format from the content.
    pub fn format(mut self, format: Format) -> Self {
        self.format = Some(format);
        self
    }

    /// The edges of the rule's grid, in place of those that it has.
    ///
    /// If the rule has no grid, the pattern's own size becomes one where it has a size: a board or a picture that
    /// is [`read`](Self::read), and a [`soup`](Self::soup). Other files are then an error, while
    /// [`build`](Self::build) and [`build_from`](Self::build_from) stay on the plane. Without this call a board
    /// has dead edges.
    pub fn edges(mut self, edges: Edges) -> Self {
        self.edges = Some(edges);
        self
    }

    /// Reads a pattern as [`Universe::read`] does, with this builder's choices.
    ///
    /// A [`rule`](Self::rule) replaces the file's births and survivals, and its grid too if it has one.
    ///
    /// ```
    /// use sparselife::{Edges, Universe};
    ///
    /// let board = "[[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]]";
    /// let builder = Universe::builder().rule("HighLife".parse()?).edges(Edges::Wrap);
    /// assert_eq!(builder.read(board.as_bytes())?.rule().to_string(), "B36/S23:T3,4");
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Universe::read`], and if dead or wrapping edges are asked for where there is no size, if the monitor
    /// stops the reading, or if a board cannot run exactly under a rule with B0.
    pub fn read(self, input: impl io::Read) -> Result<Universe> {
        let reader = Reader::open(input, &self.options())?;
        self.load(reader)
    }

    /// [Reads](Self::read) the file at `path`.
    ///
    /// # Errors
    /// As [`read`](Self::read), and if the file cannot be opened.
    pub fn open(self, path: impl AsRef<Path>) -> Result<Universe> {
        let path = path.as_ref();
        let named = |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", path.display()));
        let mut universe = self.read(File::open(path).map_err(named)?)?;
        universe.set_original(path);
        Ok(universe)
    }

    /// [Reads](Self::read) one pattern of a file that holds many. Its label becomes its [name](Universe::name).
    ///
    /// # Errors
    /// As [`read`](Self::read). The error's [line](Error::line) counts from the top of the whole file.
    pub fn read_entry(self, entry: &PatternEntry) -> Result<Universe> {
        let universe = entry.open(&self.options()).and_then(|reader| self.load(reader));
        let mut universe = universe.map_err(|error| error.at(entry.line(), None))?;
        entry.label().inspect(|label| universe.set_name(label));
        Ok(universe)
    }

    fn load(&self, reader: Reader<'_>) -> Result<Universe> {
        let rule = reader.header.rule.clone();
        let (mut core, header) = Core::load(rule, &self.budget, |sink| reader.pour(sink))?;
        core.set_generation(header.generation.clone())?;
        let format::Header { notes, format, warnings, original, is_board, .. } = header;
        let provenance = Provenance { notes, format, warnings, original, is_board };
        Ok(Universe { core, budget: self.budget.clone(), provenance })
    }

    pub(crate) fn options(&self) -> Options<'_> {
        let Self { format, edges, .. } = *self;
        let flattens_trees = matches!(self.budget.engine, Engine::Sparse | Engine::Tiled);
        Options { format, edges, rule: self.rule.clone(), meter: self.budget.meter(), flattens_trees }
    }

    /// Gives the [`edges`](Self::edges) to the rule's grid, or if it has none to one of `size`.
    pub(super) fn with_edges_applied(mut self, size: Option<(u64, u64)>) -> Result<Self> {
        let Some(edges) = self.edges else { return Ok(self) };
        let rule: Rule = self.rule.take().unwrap_or_default();
        self.rule = Some(match size {
            _ if rule.grid() != Grid::PLANE => rule.on(rule.grid().with_edges(edges)?),
            Some((width, height)) => rule.with_grid(width, height, edges)?,
            None => rule,
        });
        Ok(self)
    }
}

impl Universe {
    /// Reads a pattern in any [`Format`], an apgcode, or a file of dblife or MCell. The input needs no buffer.
    ///
    /// The content decides the format. It may be compressed with gzip, be in UTF-8 or, after a byte-order mark,
    /// in UTF-16, have any line ends, and stand in forum tags or a Markdown fence. Look at
    /// [`warnings`](Self::warnings) afterwards.
    ///
    /// ```
    /// use sparselife::Universe;
    ///
    /// let file = "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!";
    /// let glider = Universe::read(file.as_bytes())?;
    /// assert_eq!((glider.name(), glider.population()), (Some("Glider"), 5.into()));
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the input cannot be read, is malformed or ambiguous, has a rule that is not supported or a live cell
    /// outside its grid, or is past a limit. The error has the [line](Error::line) where there is one.
    pub fn read(input: impl io::Read) -> Result<Self> {
        Self::builder().read(input)
    }

    /// [Reads](Self::read) the file at `path`. Its content decides the format, and its name plays no part.
    ///
    /// # Errors
    /// As [`read`](Self::read), and if the file cannot be opened.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::builder().open(path)
    }

    /// Writes the pattern to an [`OutputFile`](crate::OutputFile), in the [format that its name stands for](Format::from_path).
    ///
    /// ```
    /// use sparselife::Universe;
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let path = folder.path().join("glider.mc.gz");
    /// "bo$2bo$3o!".parse::<Universe>()?.save(&path)?;
    /// assert_eq!(Universe::read(std::fs::File::open(&path)?)?.population(), 5);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`write`](Self::write), [`check_save`](Self::check_save) and [`Format::from_path`]. A file that was there is then as it was.
    #[cfg(feature = "save")]
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let format = Format::from_path(path)?.unwrap_or(Format::Rle);
        self.check_save(path, format)?;
        let named = |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", path.display()));
        let mut file = crate::format::OutputFile::open(path).map_err(named)?;
        self.write(&mut file, format)?;
        file.commit()
    }

    /// Writes the pattern and flushes the output, which needs no buffer.
    ///
    /// RLE and macrocell keep everything; for the others see [`losses`](Self::losses).
    ///
    /// The [monitor](Builder::monitor) is never asked, so the save after a stopped run is always finished.
    ///
    /// ```
    /// use sparselife::{Format, Universe};
    ///
    /// let mut blinker: Universe = "3o!".parse()?;
    /// blinker.advance(1)?;
    /// let mut file = Vec::new();
    /// blinker.write(&mut file, Format::Rle)?;
    /// assert_eq!(file, b"#CXRLE Pos=1,-1 Gen=1\nx = 1, y = 3, rule = B3/S23\no$o$o!\n");
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the output fails or memory runs out. Also, before anything is written,
    /// if the pattern is too large for the format or lies beyond `i64`, or is to be a board while infinitely many
    /// cells are alive: macrocell holds every pattern.
    pub fn write(&self, mut output: impl io::Write, format: Format) -> Result<()> {
        self.contents().write(&mut output, format)
    }

    /// What a file in `format` would not keep of this universe, as phrases such as `the rule B36/S23`.
    pub fn losses(&self, format: Format) -> Vec<String> {
        self.contents().losses(format)
    }

    /// What else to know about a file in `format`, as sentences that name the way out: that Golly would misread
    /// it, or that it lacks something of the file that was read, such as the marks of LifeHistory.
    pub fn write_warnings(&self, format: Format) -> Vec<String> {
        self.provenance.original.warnings().chain(self.contents().misreading(format)).collect()
    }

    /// Tells the universe which file it was [read](Self::read) from, for [`check_save`](Self::check_save).
    /// [`open`](Self::open) does this itself.
    pub fn set_original(&mut self, path: impl AsRef<Path>) {
        self.provenance.original.path = path.as_ref().canonicalize().ok();
    }

    /// Checks that saving to `path` in `format` would destroy nothing. `save` does this itself.
    ///
    /// # Errors
    /// If `path` is the file that the universe was read from, and that holds something which the new file would not,
    /// such as other keys, a header, or the marks of LifeHistory.
    pub fn check_save(&self, path: impl AsRef<Path>, format: Format) -> Result<()> {
        self.provenance.original.check_save(path.as_ref(), format)
    }

    fn contents(&self) -> Contents<'_> {
        let (rule, generation, notes) = (self.rule(), self.core.generation(), &self.provenance.notes);
        Contents { source: self.core.source(), rule, generation, notes, memory: self.budget.memory }
    }

    /// The format that the universe was read from. Apgcodes, dblife and MCell have none.
    pub fn format(&self) -> Option<Format> {
        self.provenance.format
    }

    /// Harmless remarks on the file that the universe was read from, such as bytes in a comment that are not UTF-8.
    pub fn warnings(&self) -> &[String] {
        &self.provenance.warnings
    }

    /// The pattern's name. Like the author and the comments it has no control characters, and is safe to print.
    pub fn name(&self) -> Option<&str> {
        self.provenance.notes.name.as_deref()
    }

    /// Names the pattern. An empty name removes it.
    pub fn set_name(&mut self, name: &str) {
        self.provenance.notes.name = format::title(name);
    }

    /// Who found or made the pattern.
    pub fn author(&self) -> Option<&str> {
        self.provenance.notes.author.as_deref()
    }

    /// Credits the pattern. An empty author removes the credit.
    pub fn set_author(&mut self, author: &str) {
        self.provenance.notes.author = format::title(author);
    }

    /// The lines of comment.
    pub fn comments(&self) -> &[String] {
        &self.provenance.notes.comments
    }

    /// Replaces the comments. One with line breaks becomes several.
    pub fn set_comments(&mut self, comments: impl IntoIterator<Item = impl AsRef<str>>) {
        self.provenance.notes.comments.clear();
        comments.into_iter().for_each(|comment| self.provenance.notes.add_comment(comment.as_ref()));
    }
}

impl PatternEntry {
    /// Reads the pattern as [`Builder::read_entry`] does, with no choices made.
    ///
    /// # Errors
    /// As [`Universe::read`].
    pub fn read(&self) -> Result<Universe> {
        Universe::builder().read_entry(self)
    }
}

impl FromStr for Universe {
    type Err = Error;

    /// Reads a pattern as [`Universe::read`] does.
    fn from_str(text: &str) -> Result<Self> {
        Self::read(text.as_bytes())
    }
}
