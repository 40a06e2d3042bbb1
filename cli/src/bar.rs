//! The progress bar: one line on standard error, which is drawn over itself.

use std::{
    io::{self, IsTerminal, Write},
    sync::{Mutex, MutexGuard, PoisonError},
};

/// The characters between the brackets.
const LENGTH: usize = 16;
/// The columns that are left free for the `^C` that a terminal echoes. If that wrapped to a new line, the bar
/// could no longer be erased.
const ECHO_ROOM: usize = 5;

/// The columns that the bar and an echo may have written on, or 0 if no bar is showing.
static WIDTH: Mutex<usize> = Mutex::new(0);

fn width() -> MutexGuard<'static, usize> {
    WIDTH.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether standard error can show a bar.
pub fn is_possible() -> bool {
    io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

/// Draws `text`, after a bar if the `share` of the work that is done is known. It stays until [`clear`].
pub fn show(share: Option<f64>, text: &str) {
    if !is_possible() {
        return;
    }
    let bar = share.filter(|share| (0.0..=1.0).contains(share)).map_or(String::new(), |share| {
        let done = "=".repeat((share * (LENGTH - 1) as f64) as usize) + ">";
        format!("[{done:LENGTH$}] {:>2}% ", (share * 100.0) as u8)
    });
    let columns = crossterm::terminal::size().ok().filter(|size| size.0 > 0).map_or(80, |size| size.0.into());
    let room = usize::saturating_sub(columns, ECHO_ROOM);
    let mut width = width();
    *width = columns - 1;
    draw(&format!("\r{:room$.room$}", bar + text));
}

/// Erases the bar, if one is showing.
pub fn clear() {
    erase(&mut width());
}

/// Erases the bar, and holds up any thread that would draw or print again. The process must be about to end.
pub fn close() {
    let mut width = width();
    erase(&mut width);
    std::mem::forget(width);
}

fn erase(width: &mut usize) {
    if *width > 0 {
        draw(&format!("\r{}\r", " ".repeat(std::mem::take(width))));
    }
}

fn draw(text: &str) {
    // There is nowhere to report that standard error is closed.
    let _ = io::stderr().write_all(text.as_bytes());
}
