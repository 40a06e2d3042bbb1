//! A `Universe` for JavaScript.
//!
//! Generations and populations cross as decimal text, since they outgrow every fixed size. Coordinates are `BigInt`s,
//! and a rectangle is its left, top, right and bottom.

use std::{io, ops::ControlFlow};

use sparselife::{
    Builder, Combine, Count, Edges, ErrorKind, Format, Pattern, Rect, Rule, Universe,
    render::{Camera, default_window},
};
use wasm_bindgen::{Clamped, prelude::*};

/// WebAssembly has 4 GiB at most, and an old board is kept until the new one has been read.
const MEMORY_LIMIT: usize = 512 << 20;
const LARGEST_FILE: usize = 64 << 20;
/// The characters of a name or of notes that are shown. A file may have millions, and keeps them.
const LONGEST_TEXT: usize = 10_000;
const ANALYSIS_MILLISECONDS: f64 = 10_000.0;
const EDITED: &str = " (edited)";

type Result<T> = std::result::Result<T, JsError>;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

/// The names of the built-in patterns. The many minor ones, which share their descriptions, come last.
#[wasm_bindgen]
pub fn pattern_names() -> Vec<String> {
    let mut groups: Vec<_> = Pattern::all().chunk_by(|a, b| a.description() == b.description()).collect();
    groups.sort_by_key(|group| group.len() > 1);
    groups.into_iter().flatten().map(|pattern| pattern.name().into()).collect()
}

/// The digits of a count as people type it, such as `1e12` or `2^100`.
#[wasm_bindgen]
pub fn parse_count(text: &str) -> Result<String> {
    Ok(text.parse::<Count>()?.to_string())
}

#[wasm_bindgen]
pub struct Board(Universe);

#[wasm_bindgen]
impl Board {
    /// Reads the name of a built-in pattern, or a file. A pattern that has no name of its own gets `name`.
    pub fn read(file: &[u8], name: &str) -> Result<Board> {
        if let Some(pattern) = str::from_utf8(file).ok().and_then(|text| Pattern::named(text.trim()).ok()) {
            let mut universe = builder().build_from(pattern.cells())?;
            universe.set_name(pattern.name());
            universe.set_comments([pattern.description()]);
            return Ok(Self(universe));
        }
        let mut universe = builder().read(file).map_err(explain)?;
        if universe.name().is_none() {
            universe.set_name(name);
        }
        Ok(Self(universe))
    }

    /// Drops a grid that is only the size at which the cells were written down, in a format that cannot name a rule.
    pub fn open_up(&mut self) -> Result<()> {
        let has_no_rule = matches!(self.0.format(), Some(Format::Json | Format::Csv | Format::Plaintext));
        if has_no_rule && self.0.rule().area().is_some() {
            self.0.set_rule(Rule::LIFE).map_err(explain)?;
            // Until it is read anew, the library treats it as an m×n board, and refuses rules with B0.
            *self = Self::read(&self.write(u32::MAX)?, "")?;
        }
        Ok(())
    }

    /// A random square that is cut to fit the grid of `rule`.
    pub fn soup(rule: &str, side: u32, seed: u32) -> Result<Board> {
        let rule: Rule = rule.parse()?;
        let room = rule.area().map_or([u128::MAX; 2], |grid| [grid.width(), grid.height()]);
        let [width, height] = room.map(|room| room.min(side.into()) as u64);
        let mut soup = builder().rule(rule).soup(width, height, 0.5, seed.into()).map_err(explain)?;
        soup.set_name(&format!("{width}×{height} soup"));
        Ok(Self(soup))
    }

    /// An empty plane with the births and survivals of `rule`.
    pub fn empty(rule: &str) -> Result<Board> {
        Ok(Self(builder().rule(rule.parse::<Rule>()?.with_grid(0, 0, Edges::Open)?).build()?))
    }

    /// The pattern as RLE if it has at most `most_as_rle` cells, and otherwise as macrocell. Both keep everything.
    pub fn write(&self, most_as_rle: u32) -> Result<Vec<u8>> {
        let suits_rle = self.0.population() <= u64::from(most_as_rle) && self.0.bounds().is_ok();
        let mut file = LimitedFile(Vec::new());
        self.0.write(&mut file, if suits_rle { Format::Rle } else { Format::Macrocell }).map_err(explain)?;
        Ok(file.0)
    }

    /// Runs towards `generation`, but for no more than about `milliseconds`.
    pub fn advance_to(&mut self, generation: &str, milliseconds: f64) -> Result<()> {
        let generation = generation.parse()?;
        self.stop_after(milliseconds);
        let outcome = self.0.advance_to(&generation);
        self.0.remove_monitor();
        outcome
            .or_else(|error| if error.kind() == ErrorKind::Cancelled { Ok(()) } else { Err(explain(error)) })
    }

    /// The first generation at which nothing is alive, for a pattern that is known to die. This uses up the board.
    pub fn into_death(mut self) -> Result<String> {
        // The stride doubles until it passes the death, and from then on is halved whenever it does.
        let (mut stride, mut has_passed) = (Count::from(1), false);
        loop {
            let mut later = self.0.clone();
            later.advance_to(&(&later.generation() + &stride)).map_err(explain)?;
            if later.population() != 0 {
                self.0 = later;
                stride = if has_passed { stride } else { &stride + &stride };
            } else if stride == 1 {
                return Ok(later.generation().to_string());
            } else {
                (stride, has_passed) = (stride.checked_div(&2.into()).expect("2 is not 0"), true);
            }
        }
    }

    /// Sets the cells at x, y, x, y and so on, but for any outside the grid. Returns whether one changed.
    pub fn set(&mut self, coordinates: &[i64], alive: bool) -> Result<bool> {
        let rule = self.0.rule();
        let cells = coordinates.as_chunks().0.iter().map(|&[x, y]| (x, y));
        let is_on_grid = |cell| rule.area().is_none_or(|grid| grid.contains(cell));
        let flipped = cells.filter(|&cell| is_on_grid(cell) && self.0.get(cell) != alive);
        let mut flipped = builder().rule(rule.clone()).build_from(flipped)?;
        flipped.set_generation(&self.0.generation())?;
        // Unlike a loop of `set`, this changes nothing if it fails.
        self.0 = self.0.combined(&flipped, Combine::Xor).map_err(explain)?;
        Ok(flipped.population() != 0)
    }

    /// Returns whether the rule changed.
    pub fn set_rule(&mut self, rule: &str) -> Result<bool> {
        let rule: Rule = rule.parse()?;
        let changed = rule != *self.0.rule();
        self.0.set_rule(rule).map_err(explain)?;
        Ok(changed)
    }

    /// Says in the name that this is no longer the original, and drops a built-in pattern's description.
    pub fn mark_as_edited(&mut self) {
        let Some(name) = self.0.name().filter(|name| !name.ends_with(EDITED)).map(String::from) else {
            return;
        };
        if Pattern::named(&name).is_ok_and(|pattern| self.0.comments() == [pattern.description()]) {
            self.0.set_comments([""; 0]);
        }
        self.0.set_name(&(name + EDITED));
    }

    pub fn rule(&self) -> String {
        self.0.rule().to_string()
    }

    /// Whether the rule has B0, under which a board holds the cells that differ from the background.
    pub fn has_background(&self) -> Result<bool> {
        let mut empty = builder().rule(self.0.rule().clone()).build()?;
        empty.set_generation(&1.into())?;
        Ok(empty.background_is_alive())
    }

    pub fn generation(&self) -> String {
        self.0.generation().to_string()
    }

    pub fn population(&self) -> String {
        self.0.population().to_string()
    }

    pub fn name(&self) -> Option<String> {
        self.0.name().map(|name| name.chars().take(LONGEST_TEXT).collect())
    }

    /// The author and the comments, a line each.
    pub fn notes(&self) -> String {
        let comments = self.0.comments().iter().map(String::as_str);
        let lines = self.0.author().into_iter().chain(comments);
        lines.flat_map(|line| line.chars().chain(['\n'])).take(LONGEST_TEXT).collect()
    }

    /// What was doubtful about the file.
    pub fn warnings(&self) -> Vec<String> {
        self.0.warnings().to_vec()
    }

    /// The rectangle of a bounded grid.
    pub fn grid(&self) -> Option<Vec<i64>> {
        self.0.rule().area().map(sides)
    }

    /// A bounded grid in words.
    pub fn grid_text(&self) -> Option<String> {
        let grid = self.0.rule().area()?;
        let [width, height] = [grid.width(), grid.height()]
            .map(|side| u64::try_from(side).map_or("∞".into(), |side| side.to_string()));
        let edges = match self.0.rule().edges() {
            Edges::Dead => "walls around it",
            Edges::Wrap => "opposite edges joined",
            _ => "edges joined by a twist or a shift",
        };
        Some(format!(
            "This rule limits the board to {width} × {height} cells, with {edges}. Clear gives an open board."
        ))
    }

    /// The rectangle that shows the whole pattern, unless it is out of reach.
    pub fn window(&self) -> Result<Option<Vec<i64>>> {
        Ok(if self.is_out_of_reach()? {
            None
        } else {
            Some(sides(default_window(&self.0).map_err(explain)?))
        })
    }

    /// Whether there are live cells, and all of them lie beyond 64-bit coordinates.
    fn is_out_of_reach(&self) -> Result<bool> {
        let plane = Rect::new((i64::MIN, i64::MIN), (i64::MAX, i64::MAX));
        Ok(self.0.bounds().is_err()
            && self.0.raster(plane, 63)?.to_flat().iter().all(|&density| density == 0.0))
    }

    /// A picture with the cell (`x`, `y`) in its middle, and 2^`zoom` cells to the side of a pixel.
    pub fn expose(&self, x: i64, y: i64, zoom: u8, width: u16, height: u16) -> Result<Picture> {
        let camera = Camera::new((x, y), zoom.into(), width, height);
        let (width, height) = (camera.width(), camera.height());
        let middle = camera.cells_at(width / 2, height / 2).expect("the middle pixel holds the cell (x, y)");
        let exposure = camera.expose(&self.0).map_err(explain)?;
        let peak = exposure.peak();
        let mut pixels = vec![[0; 4]; width * height];
        for (row, line) in pixels.chunks_mut(width).enumerate() {
            for (column, [.., alpha]) in line.iter_mut().enumerate() {
                let density = exposure.density(column, row);
                if density > 0.0 {
                    // A lone cell stays visible, and the root spreads out the low densities, where most of Life is.
                    *alpha = 120 + (135.0 * (density / peak).sqrt()) as u8;
                }
            }
        }
        let is_out_of_reach = peak == 0.0 && self.is_out_of_reach()?;
        Ok(Picture { x: middle.left(), y: middle.top(), is_out_of_reach, pixels })
    }

    /// What the pattern is, and on a second line the objects that it leaves. This uses up the board.
    pub fn into_verdict(mut self) -> Result<String> {
        self.stop_after(ANALYSIS_MILLISECONDS);
        let start = self.0.generation();
        let analysis = self.0.into_analysis(None).map_err(explain)?;
        let Some((lifespan, population)) = analysis.lifespan().zip(analysis.final_population()) else {
            return Ok(analysis.to_string());
        };
        // The analysis counts from the board that it was given, which may have settled long before.
        let when = if lifespan == 0 && start != 0 { "has settled by" } else { "settles at" };
        let mut verdict = format!("{when} generation {}, population {population}", &start + &lifespan.into());
        verdict.extend(analysis.period().map(|period| format!(", period {period}")));
        verdict.extend(
            analysis.census().filter(|census| !census.is_empty()).map(|census| format!("\nLeaves {census}")),
        );
        Ok(verdict)
    }

    fn stop_after(&mut self, milliseconds: f64) {
        let end = now() + milliseconds;
        self.0.set_monitor(
            move |_| if now() < end { ControlFlow::Continue(()) } else { ControlFlow::Break(()) },
        );
    }
}

/// Black pixels that are opaque where cells live. The middle one begins at the cell (`x`, `y`).
#[wasm_bindgen]
pub struct Picture {
    pub x: i64,
    pub y: i64,
    /// Whether the live cells are where no picture can show them.
    pub is_out_of_reach: bool,
    pixels: Vec<[u8; 4]>,
}

#[wasm_bindgen]
impl Picture {
    /// The bytes of an `ImageData`. This uses up the picture.
    pub fn into_pixels(self) -> Clamped<Vec<u8>> {
        Clamped(self.pixels.into_flattened())
    }
}

/// A file in memory that fails, where a plain `Vec` would bring the engine down.
struct LimitedFile(Vec<u8>);

impl io::Write for LimitedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > LARGEST_FILE {
            let limit = LARGEST_FILE >> 20;
            return Err(io::Error::other(format!("too large for this tab: its file is over {limit} MiB")));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn builder() -> Builder {
    Universe::builder().memory_limit(MEMORY_LIMIT)
}

fn explain(error: sparselife::Error) -> JsError {
    match error.kind() {
        ErrorKind::MemoryLimit => JsError::new(&format!("too large for this tab: {error}")),
        _ => error.into(),
    }
}

fn sides(cells: Rect) -> Vec<i64> {
    vec![cells.left(), cells.top(), cells.right(), cells.bottom()]
}
