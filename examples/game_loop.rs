//! A game loop that redraws only the cells that changed, with the terminal as its screen.
//!
//! Run it with `cargo run --example game_loop`.
//!
//! The game's state is a `Universe`: its steps are tens of times as fast as those of a `CellSet`, whatever the size of the
//! pattern, and it can run any rule. `advance_with_changes` gives the births and the deaths on the screen.

use std::{
    io::{self, IsTerminal, Write},
    thread,
    time::Duration,
};

use sparselife::{Cell, Pattern, Rect, Universe};

const COLUMNS: u64 = 40;
const ROWS: u64 = 22;

/// Draws `glyph` on each of `cells`. A cell is two characters wide.
fn paint(screen: &mut impl Write, cells: &[Cell], glyph: &str) -> io::Result<()> {
    for (x, y) in cells {
        write!(screen, "\x1b[{};{}H{glyph}", y + 1, 2 * x + 1)?;
    }
    Ok(())
}

fn main() -> sparselife::Result<()> {
    let view = Rect::from_size((0, 0), COLUMNS, ROWS)?;
    let mut game = Universe::from(Pattern::named("r-pentomino")?.cells().translated(20, 10)?);

    let mut screen = io::stdout().lock();
    write!(screen, "\x1b[2J")?;
    paint(&mut screen, &game.cropped(view)?.to_vec()?, "██")?;
    for generation in 1..=200 {
        let changes = game.advance_with_changes(1, view)?;
        paint(&mut screen, changes.born(), "██")?;
        paint(&mut screen, changes.died(), "  ")?;
        writeln!(
            screen,
            "\x1b[{};1Hgeneration {generation}, population {}\x1b[K",
            ROWS + 1,
            game.population()
        )?;
        screen.flush()?;
        if screen.is_terminal() {
            thread::sleep(Duration::from_millis(40));
        }
    }
    Ok(())
}
