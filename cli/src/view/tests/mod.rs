//! The viewer as a user meets it: keys and the mouse in, a screen out.

mod editing;
mod looking;
mod pasting;

use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::{Terminal, backend::TestBackend, layout::Size};
use sparselife::{CellSet, Pattern, Universe};

use super::{controls, events::Input, pane::CellPane, screen, timeline::Timeline, viewer::Viewer};
use crate::watch::{Options, Watch};

const EMPTY: &str = "x = 0, y = 0\n!";
const GLIDER: &str = "x = 3, y = 3\nbo$2bo$3o!";

struct Driver {
    viewer: Viewer,
    pane: Option<CellPane>,
    terminal: Terminal<TestBackend>,
    clock: Instant,
}

impl Driver {
    /// Every step is interrupted as often as it can be, as if keys never stopped coming.
    fn new(text: &str) -> Self {
        Self::cancelling(text, || false)
    }

    fn cancelling(text: &str, is_cancelled: fn() -> bool) -> Self {
        let watch = Watch::new(Options { quiet: true, ..Default::default() });
        let builder = watch.attach(Universe::builder());
        let timeline = Timeline::new(builder.clone().read(text.as_bytes()).unwrap(), watch, || true, 1 << 20);
        let size = screen::board_size(Size::new(80, 24));
        let viewer = Viewer::new("title".into(), timeline, builder, is_cancelled, size);
        let terminal = Terminal::new(TestBackend::new(80, 24)).unwrap();
        Self { viewer, pane: None, terminal, clock: Instant::now() + Duration::from_secs(3600) }
    }

    fn named(name: &str) -> Self {
        let mut text = Vec::new();
        Universe::from(Pattern::named(name).unwrap().cells())
            .write(&mut text, sparselife::Format::Rle)
            .unwrap();
        Self::new(str::from_utf8(&text).unwrap())
    }

    fn send(&mut self, input: Input) -> &mut Self {
        controls::handle(&mut self.viewer, &input);
        controls::finish_job(&mut self.viewer);
        self
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        keys.chars().fold(self, |driver, symbol| driver.send(Input::Event(Event::Key(key(symbol)))))
    }

    fn paste(&mut self, text: &str) -> &mut Self {
        self.send(Input::Event(Event::Paste(text.into())))
    }

    fn burst(&mut self, text: &str) -> &mut Self {
        self.send(Input::Burst(text.chars().map(key).collect()))
    }

    fn mouse(&mut self, kind: MouseEventKind, (column, row): (u16, u16)) -> &mut Self {
        self.send(Input::Event(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE })))
    }

    fn drag(&mut self, button: MouseButton, from: (u16, u16), to: (u16, u16)) -> &mut Self {
        self.mouse(MouseEventKind::Down(button), from)
            .mouse(MouseEventKind::Drag(button), to)
            .mouse(MouseEventKind::Up(button), to)
    }

    fn click(&mut self, at: (u16, u16)) -> &mut Self {
        self.mouse(MouseEventKind::Down(MouseButton::Left), at)
            .mouse(MouseEventKind::Up(MouseButton::Left), at)
    }

    /// Finishes the step in hand.
    fn settle(&mut self) -> &mut Self {
        while self.viewer.timeline.target().is_some() {
            self.viewer.tick(self.clock);
        }
        self
    }

    fn wait(&mut self, milliseconds: u32) -> &mut Self {
        for _ in 0..milliseconds {
            self.viewer.tick(self.clock);
            self.settle().clock += Duration::from_millis(1);
        }
        self
    }

    fn lines(&mut self) -> Vec<String> {
        let frame =
            self.terminal.draw(|frame| screen::draw(&mut self.viewer, &mut self.pane, frame)).unwrap();
        let line = |y| (0..frame.area.width).map(|x| frame.buffer[(x, y)].symbol()).collect();
        (0..frame.area.height).map(line).collect()
    }

    #[track_caller]
    fn says(&mut self, text: &str) -> &mut Self {
        let screen = self.lines().join("\n");
        assert!(screen.contains(text), "{text:?} is not on the screen:\n{screen}");
        self
    }

    /// The dots that the board's characters light.
    fn dots(&mut self) -> CellSet {
        let mut dots = CellSet::new();
        for (y, line) in (0..22).zip(self.lines()) {
            for (x, symbol) in (0..).zip(line.chars()) {
                let bits = match symbol {
                    '█' => 0xff,
                    '▀' => 0x1b,
                    '▄' => 0xe4,
                    '⠀'..='⣿' => symbol as u32 - 0x2800,
                    _ => 0,
                };
                let places = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)];
                let lit = places.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1);
                dots.extend(lit.map(|(_, (across, down))| (2 * x + across, 4 * y + down)));
            }
        }
        dots
    }

    /// The column and row of the first character with a live cell.
    fn first_live(&mut self) -> (u16, u16) {
        let (y, x) = self.dots().iter().map(|(x, y)| (y, x)).min().unwrap();
        (x as u16 / 2, y as u16 / 4)
    }

    fn cells(&self) -> CellSet {
        self.viewer.timeline.universe().to_cell_set().unwrap()
    }
}

fn key(symbol: char) -> KeyEvent {
    KeyEvent::from(match symbol {
        '\n' => KeyCode::Enter,
        '\x1b' => KeyCode::Esc,
        '\x08' => KeyCode::Backspace,
        '←' => KeyCode::Left,
        '→' => KeyCode::Right,
        '↑' => KeyCode::Up,
        '↓' => KeyCode::Down,
        _ => KeyCode::Char(symbol),
    })
}

fn glider() -> CellSet {
    GLIDER.parse().unwrap()
}

/// `cells` moved to the origin, with each made `side` wide.
fn shape(cells: &CellSet, side: i64) -> CellSet {
    let bounds = cells.bounds().unwrap();
    let corners = cells.iter().map(|(x, y)| ((x - bounds.left()) * side, (y - bounds.top()) * side));
    corners.flat_map(|(x, y)| (0..side * side).map(move |dot| (x + dot % side, y + dot / side))).collect()
}
