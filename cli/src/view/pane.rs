//! The cells, drawn in characters.

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    style::{Color, Modifier, Style},
};
use sparselife::{
    Result,
    render::{Camera, Exposure},
};

use super::{cells, mode::Mode, viewer::Viewer, viewport::dots_of};

// Named colours follow the terminal's own theme, light or dark.
const LIVE: Style = Style::new().fg(Color::Cyan);
/// The cursor, the selection and a floating pattern.
const MARKED: Style = Style::new().fg(Color::Yellow);
const FAINT: Style = Style::new().fg(Color::DarkGray);

/// The bit of each dot in a Braille character, by row and column.
const BRAILLE_BITS: [[u32; 2]; 4] = [[0, 3], [1, 4], [2, 5], [6, 7]];

/// The last picture taken. It is kept because most keys change neither the cells nor the view.
pub struct CellPane {
    camera: Camera,
    revision: u64,
    exposure: Exposure,
    /// The highest density, which is 0 if no live cell is in sight.
    pub peak: f32,
}

impl CellPane {
    /// `last` if it still holds, and otherwise a new picture.
    pub fn of(viewer: &Viewer, last: Option<Self>) -> Result<Self> {
        let (camera, revision) = (viewer.viewport.camera(), viewer.timeline.revision);
        if let Some(last) = last.filter(|last| (last.camera, last.revision) == (camera, revision)) {
            return Ok(last);
        }
        let exposure = camera.expose(viewer.timeline.universe())?;
        Ok(Self { camera, revision, peak: exposure.peak(), exposure })
    }

    /// Fills `area`, which is at the top left of the screen and of the viewport's size.
    pub fn draw(&self, viewer: &Viewer, area: Rect, buffer: &mut Buffer) -> Result<()> {
        let grid = viewer.timeline.universe().rule().area().map(|area| self.camera.pixels_of(area));
        let (marked, floating) = match &viewer.mode {
            Mode::Draw(cursor) => (Some(cells::only(*cursor)), None),
            Mode::Float(floating) => {
                let (camera, first_dot) = viewer.viewport.camera_behind(floating.offset());
                (None, Some((camera.expose(&floating.cells)?, first_dot)))
            }
            mode => (mode.selected(), None),
        };
        let marked = marked.map(|cells| self.camera.pixels_of(cells));
        // Grid dots help in counting cells, but would distract while the pattern plays.
        let ruled = viewer.viewport.is_close() && !viewer.playing;
        for position in area.positions() {
            let dots = dots_of(position);
            let meets = |area: sparselife::Rect| area.intersection(dots).is_some();
            let first_dot = [dots.left(), dots.top()].map(|dot| dot as usize);
            let (live, densest) = lit_dots(&self.exposure, first_dot);
            let above = floating.as_ref().map_or(0, |(exposure, [across, down])| {
                lit_dots(exposure, [first_dot[0] + across, first_dot[1] + down]).0
            });
            let (symbol, style) = match self.symbol(live | above) {
                Some(symbol) if above != 0 || marked.is_some_and(meets) => (symbol, MARKED),
                Some(symbol) => (symbol, self.shade(live, densest)),
                None if marked.is_some_and(meets) => ('░', MARKED),
                None if grid.is_some_and(|grid| !meets(grid)) => ('░', FAINT),
                None if ruled && self.opens_cell(dots) => ('·', FAINT),
                None => continue,
            };
            buffer[position].set_char(symbol).set_style(style);
        }
        Ok(())
    }

    fn opens_cell(&self, dots: sparselife::Rect) -> bool {
        let cell = self.camera.cells_at(dots.left() as usize, dots.top() as usize);
        cell.is_some_and(|cell| cells::corners(self.camera.pixels_of(cell))[0] == cells::corners(dots)[0])
    }

    /// The character that lights the dots of `bits`, if there are any.
    fn symbol(&self, bits: u32) -> Option<char> {
        match (self.camera.pixels_per_cell(), bits) {
            (_, 0) => None,
            (1, _) => char::from_u32(u32::from('⠀') + bits),
            (_, 0xff) => Some('█'),
            _ if bits & 1 == 1 => Some('▀'),
            _ => Some('▄'),
        }
    }

    fn shade(&self, bits: u32, densest: f32) -> Style {
        // From afar every dot of a large pattern is lit, and only the shade shows what is in it.
        let crowded = bits.count_ones() > 4;
        match densest / self.peak {
            ..0.25 if crowded => LIVE.fg(Color::Blue),
            _ if self.camera.pixels_per_cell() == 1 => LIVE.add_modifier(Modifier::BOLD),
            _ => LIVE,
        }
    }
}

/// The Braille bits of the character that begins at this dot, and the highest density among its dots.
fn lit_dots(exposure: &Exposure, [left, top]: [usize; 2]) -> (u32, f32) {
    let (mut bits, mut densest) = (0, 0f32);
    for (row, row_bits) in BRAILLE_BITS.iter().enumerate() {
        for (column, bit) in row_bits.iter().enumerate() {
            let density = exposure.density(left + column, top + row);
            bits |= u32::from(density > 0.0) << bit;
            densest = densest.max(density);
        }
    }
    (bits, densest)
}
