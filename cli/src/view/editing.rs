//! The viewer's edits, which are the library's operations and so work on huge patterns.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use sparselife::{Cell, Combine, Edges, Format, Pattern, Rule, Symmetry, Universe, render};

use super::{
    cells,
    mode::{Floating, Mode},
    timeline::Change,
    viewer::Viewer,
};

/// The most RLE to send to the system's clipboard. Terminals drop a longer sequence, tmux from about 750 KiB.
const LONGEST_COPY: usize = 512 << 10;
/// With more cells than this, no RLE is begun: sorting them would take long, and the text would hardly fit.
const MOST_CELLS_TO_COPY: u64 = 4_000_000;
/// An undo gets this long before the next key is read. One that takes longer goes on as a step does.
const QUICK_UNDO: Duration = Duration::from_millis(20);

impl Viewer {
    /// Pauses, holds the view still, and goes over to `mode`.
    pub fn enter(&mut self, mode: Mode) {
        self.play(false);
        (self.tracking, self.mode) = (false, mode);
    }

    /// Shows a cursor in the middle of the view, close enough for single cells.
    pub fn start_drawing(&mut self) {
        self.viewport.come_close();
        self.enter(Mode::Draw(self.viewport.centre));
    }

    pub fn select_all(&mut self) -> Result<()> {
        let universe = self.timeline.universe();
        // A selection has coordinates, so it cannot hold cells that lie beyond them.
        let whole = universe.bounds().or_else(|_| render::whole_window(universe).map(Some))?;
        let [anchor, head] =
            cells::corners(whole.context("there is no live cell to select")?).map(cells::only);
        self.enter(Mode::Select(anchor, head));
        Ok(())
    }

    /// Makes an edit, and pauses so that it can be seen.
    fn edit(&mut self, change: Change) -> Result<()> {
        self.play(false);
        self.timeline.edit(change)?;
        self.unsaved = true;
        Ok(())
    }

    pub fn toggle(&mut self, cell: Cell) -> Result<()> {
        self.edit(Change::Cells(vec![cell]))
    }

    /// Makes the cells from `from` to `to` alive or dead, as part of the stroke that the last toggle began.
    pub fn draw_line(&mut self, from: Cell, to: Cell, alive: bool) -> Result<()> {
        let universe = self.timeline.universe();
        let is_on_grid = |cell: &Cell| universe.rule().area().is_none_or(|grid| grid.contains(*cell));
        let cells = cells::line(from, to).filter(is_on_grid).filter(|&cell| universe.get(cell) != alive);
        Ok(self.timeline.extend_stroke(cells.collect())?)
    }

    /// Copies the selection, or else the whole pattern, for pasting here and in other programs.
    pub fn copy(&mut self) -> Result<()> {
        let universe = self.timeline.universe();
        let mut copied =
            self.mode.selected().map_or_else(|| Ok(universe.clone()), |area| universe.cropped(area))?;
        let population = copied.population();
        anyhow::ensure!(population != 0, "there is no live cell to copy");
        if self.mode.selected().is_some() {
            // The name, the notes and the grid describe the whole pattern, so the copy goes without them.
            copied.set_name("");
            copied.set_author("");
            copied.set_comments([""; 0]);
            copied.set_rule(without_grid(copied.rule())?)?;
        }
        self.for_system_clipboard = (population <= MOST_CELLS_TO_COPY).then(|| short_rle(&copied)).flatten();
        self.message = Some(match self.for_system_clipboard {
            Some(_) => format!("Copied {population} cells, and sent them to the system's clipboard as RLE"),
            None => format!("Copied {population} cells, which are too many for the system's clipboard"),
        });
        self.clipboard = Some(copied);
        Ok(())
    }

    pub fn delete(&mut self) -> Result<()> {
        let area = self.mode.selected().context("nothing is selected: v starts a selection")?;
        let deleted = self.timeline.universe().cropped(area)?;
        anyhow::ensure!(deleted.population() != 0, "the selection has no live cell");
        self.edit(Change::Pattern(Box::new(deleted)))
    }

    /// Floats the last copy: where it came from if that is in sight and no cursor points elsewhere.
    pub fn paste_copy(&mut self) -> Result<()> {
        let copied = self
            .clipboard
            .clone()
            .context("nothing has been copied; your terminal's own paste takes text")?;
        let mut floating = Floating::new(copied)?.context("the copy has no live cell")?;
        if matches!(self.mode, Mode::Draw(_)) || !self.viewport.shows(cells::only(floating.centre)) {
            floating.centre = self.cursor_or_centre();
        }
        self.float(floating);
        Ok(())
    }

    /// Floats the pattern that `text` is in any format, or that it names.
    pub fn paste_text(&mut self, text: &str) -> Result<()> {
        let pasted = match (self.builder.clone().read(text.as_bytes()), Pattern::named(text.trim())) {
            (Ok(pasted), _) => pasted,
            (Err(_), Ok(named)) => self.builder.clone().build_from(named.cells())?,
            (Err(error), Err(_)) => return Err(error).context("nothing was pasted"),
        };
        let warning = pasted.warnings().first().map(|warning| format!("Warning: {warning}"));
        let Some(mut floating) = Floating::new(pasted)? else { bail!("the pasted pattern has no live cell") };
        floating.centre = self.cursor_or_centre();
        self.float(floating);
        self.message = warning;
        Ok(())
    }

    pub fn cursor_or_centre(&self) -> Cell {
        if let Mode::Draw(cursor) = self.mode { cursor } else { self.viewport.centre }
    }

    fn float(&mut self, floating: Floating) {
        if !self.viewport.shows(floating.area()) {
            self.viewport.zoom_out_to(floating.area());
        }
        self.enter(Mode::Float(Box::new(floating)));
    }

    pub fn turn_floating(&mut self, symmetry: Symmetry) -> Result<()> {
        let Mode::Float(floating) = &mut self.mode else {
            bail!("only a floating pattern turns: cut it, and paste it")
        };
        Ok(floating.turn(symmetry)?)
    }

    /// Adds the floating pattern to the board. After an error it still floats.
    pub fn place(&mut self) -> Result<()> {
        let Mode::Float(floating) = &self.mode else { return Ok(()) };
        let universe = self.timeline.universe();
        let added = floating.placed(universe.rule())?.combined(universe, Combine::Minus)?;
        let theirs = without_grid(&floating.rule)?;
        let takes_the_rule = *universe.rule() == Rule::LIFE && *self.timeline.population() == 0;
        // A pattern that names no rule is read as Life, so Life is not reported as a different rule.
        let differs = theirs != without_grid(universe.rule())? && theirs != Rule::LIFE;
        self.edit(Change::Pattern(Box::new(added)))?;
        self.mode = Mode::Look;
        if differs && takes_the_rule {
            self.change_rule(&theirs.to_string())?;
            self.message = Some(format!("The rule is now {theirs}, as in the pasted pattern"));
        } else if differs {
            self.message = Some(format!("That pattern is meant for {theirs}; R changes the rule"));
        }
        Ok(())
    }

    /// As with `--rule`, the board keeps its grid unless `text` names one.
    pub fn change_rule(&mut self, text: &str) -> Result<()> {
        let old = self.timeline.universe().rule().clone();
        let mut new: Rule = text.parse()?;
        if let Some((_, grid)) = old.to_string().split_once(':').filter(|_| !text.contains(':')) {
            new = format!("{new}:{grid}").parse()?;
        }
        if new == old { Ok(()) } else { self.edit(Change::Rule(new.into())) }
    }

    /// Heads for the moment before the last edit, or for the one after the edit that was last undone.
    pub fn undo_or_redo(&mut self, undo: bool) -> Result<()> {
        if self.playing {
            self.play(false);
        }
        let (found, verb) =
            if undo { (self.timeline.undo(), "undo") } else { (self.timeline.redo(), "redo") };
        self.unsaved |= found;
        if !found {
            self.message = Some(format!("There is nothing to {verb}"));
        }
        // The next key may be an edit, which would call off an undo that is still to come.
        Ok(self.timeline.work(QUICK_UNDO)?)
    }

    /// Says what the selection is, or else the whole pattern.
    pub fn analyze(&mut self) -> Result<()> {
        let universe = self.timeline.universe();
        let (subject, analysis) = match self.mode.selected() {
            Some(area) => ("The selection", universe.cropped(area)?.analyze()?),
            None => ("The pattern", universe.analyze()?),
        };
        let is_one_object =
            |census: &&sparselife::Census| analysis.apgcode().is_some_and(|code| census.count(code) == 1);
        let census = analysis.census().filter(|census| !is_one_object(census) && !census.is_empty());
        let parts = census.map_or(String::new(), |census| format!("; {census}"));
        self.message = Some(format!("{subject}: {analysis}{parts}"));
        Ok(())
    }
}

fn without_grid(rule: &Rule) -> sparselife::Result<Rule> {
    rule.with_grid(0, 0, Edges::Open)
}

fn short_rle(universe: &Universe) -> Option<Vec<u8>> {
    let mut text = std::io::Cursor::new(vec![0; LONGEST_COPY].into_boxed_slice());
    universe.write(&mut text, Format::Rle).ok()?;
    Some(text.get_ref()[..text.position() as usize].into())
}
