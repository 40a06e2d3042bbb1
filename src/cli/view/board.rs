//! The cells, drawn in characters.

use ratatui::{
    buffer::Buffer,
    layout::{Position, Rect},
    style::{Color, Modifier, Style},
};
use sparselife::{
    Result,
    render::{Camera, Exposure},
};

use super::{cells, viewer::Viewer, viewport::dots_of};

// Named colours follow the terminal's own theme, light or dark.
const LIVE: Style = Style::new().fg(Color::Cyan);
const FAINT: Style = Style::new().fg(Color::DarkGray);

/// The bit of each dot in a Braille character, by row and column.
const BRAILLE_BITS: [[u32; 2]; 4] = [[0, 3], [1, 4], [2, 5], [6, 7]];

/// The last picture taken. It is kept because most keys change neither the cells nor the view.
pub struct Board {
    camera: Camera,
    revision: u64,
    exposure: Exposure,
    peak: f32,
}

impl Board {
    /// `last` if it still holds, and otherwise a new picture.
    pub fn of(viewer: &Viewer, last: Option<Self>) -> Result<Self> {
        let (camera, revision) = (viewer.viewport.camera(), viewer.timeline.revision());
        if let Some(last) = last.filter(|last| (last.camera, last.revision) == (camera, revision)) {
            return Ok(last);
        }
        let exposure = camera.expose(viewer.timeline.universe())?;
        Ok(Self { camera, revision, peak: exposure.peak(), exposure })
    }

    /// Whether no live cell is in sight.
    pub fn is_blank(&self) -> bool {
        self.peak == 0.0
    }

    /// Fills `area`, which is at the top left of the screen and of the viewport's size.
    pub fn draw(&self, viewer: &Viewer, area: Rect, buffer: &mut Buffer) {
        let grid = viewer.timeline.universe().rule().area().map(|area| self.camera.pixels_of(area));
        let cursor = viewer.cursor.map(|cell| self.camera.pixels_of(cells::only(cell)));
        // The dots help in counting cells, and distract from their motion.
        let ruled = viewer.viewport.is_close() && !viewer.playing;
        for position in area.positions() {
            let dots = dots_of(position);
            let meets = |area: sparselife::Rect| area.intersection(dots).is_some();
            let (symbol, style) = match self.live(position) {
                live if cursor.is_some_and(meets) => {
                    (if live.is_some() { '█' } else { '░' }, Style::new().fg(Color::Yellow))
                }
                Some(live) => live,
                None if grid.is_some_and(|grid| !meets(grid)) => ('░', FAINT),
                None if ruled && self.opens_cell(dots) => ('·', FAINT),
                None => continue,
            };
            buffer[position].set_char(symbol).set_style(style);
        }
    }

    fn opens_cell(&self, dots: sparselife::Rect) -> bool {
        let cell = self.camera.cells_at(dots.left() as usize, dots.top() as usize);
        cell.is_some_and(|cell| cells::corners(self.camera.pixels_of(cell))[0] == cells::corners(dots)[0])
    }

    /// How a character looks, if it has a live cell.
    fn live(&self, position: Position) -> Option<(char, Style)> {
        let [left, top] = [dots_of(position).left(), dots_of(position).top()].map(|dot| dot as usize);
        let (mut bits, mut densest) = (0, 0f32);
        for (row, row_bits) in BRAILLE_BITS.iter().enumerate() {
            for (column, bit) in row_bits.iter().enumerate() {
                let density = self.exposure.density(left + column, top + row);
                bits |= u32::from(density > 0.0) << bit;
                densest = densest.max(density);
            }
        }
        let symbol = match (self.camera.pixels_per_cell(), bits) {
            (_, 0) => return None,
            (1, _) => char::from_u32(0x2800 + bits)?,
            (_, 0xff) => '█',
            _ if bits & 1 == 1 => '▀',
            _ => '▄',
        };
        // From afar every dot of a large pattern is lit, and only the shade shows what is in it.
        let crowded = bits.count_ones() > 4;
        let style = match densest / self.peak {
            ..0.25 if crowded => LIVE.fg(Color::Blue),
            _ if self.camera.pixels_per_cell() == 1 => LIVE.add_modifier(Modifier::BOLD),
            _ => LIVE,
        };
        Some((symbol, style))
    }
}
