//! A game loop that redraws only the cells that changed, with the terminal as its screen.
//!
//! Run it with `cargo run --example game_loop`.
//!
//! The game's state is a `Universe`: its steps are tens of times as fast as those of a `CellSet`, whatever the size of the
//! pattern, and it can run any rule. A `CellSet` is for the cells that you hold in your hand: a shape to place, or here
//! what is on the screen, so that `-` gives the births and the deaths.

use std::{
    io::{self, IsTerminal, Write},
    thread,
    time::Duration,
};

use sparselife::{CellSet, Pattern, Rect, Universe};

const COLUMNS: u64 = 40;
const ROWS: u64 = 22;

/// Draws `glyph` on each of `cells`. A cell is two characters wide.
fn paint(screen: &mut impl Write, cells: CellSet, glyph: &str) -> io::Result<()> {
    for (x, y) in cells {
        write!(screen, "\x1b[{};{}H{glyph}", y + 1, 2 * x + 1)?;
    }
    Ok(())
}

fn main() -> sparselife::Result<()> {
    let view = Rect::from_size((0, 0), COLUMNS, ROWS)?;
    let mut game = Universe::from(Pattern::named("r-pentomino")?.cells().translated(20, 10)?);
    let mut drawn = CellSet::new();

    let mut screen = io::stdout().lock();
    write!(screen, "\x1b[2J")?;
    for generation in 0..=200 {
        let cells = game.cells_in(view)?;
        paint(&mut screen, &cells - &drawn, "██")?;
        paint(&mut screen, &drawn - &cells, "  ")?;
        writeln!(
            screen,
            "\x1b[{};1Hgeneration {generation}, population {}\x1b[K",
            ROWS + 1,
            game.population()
        )?;
        screen.flush()?;

        drawn = cells;
        game.step()?;
        if screen.is_terminal() {
            thread::sleep(Duration::from_millis(40));
        }
    }
    Ok(())
}
