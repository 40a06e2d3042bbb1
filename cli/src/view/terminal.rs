//! Taking over the terminal, and giving it back however the viewer ends.

use std::{
    io::{self, BufWriter, Stdout},
    panic,
    sync::atomic::{AtomicBool, Ordering::SeqCst},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use crossterm::{
    cursor::Show,
    event::{DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture},
    execute,
    style::Print,
    terminal::{EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode},
};
use ratatui::backend::CrosstermBackend;

use crate::signals;

pub type Terminal = ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>;

static TAKEN: AtomicBool = AtomicBool::new(false);

/// Runs `view` on the whole terminal, which is restored on return, on a panic and on a signal.
pub fn take_over<T>(view: impl FnOnce(&mut Terminal) -> io::Result<T>) -> io::Result<T> {
    // Restoring comes first, or the panic's message would vanish with the alternate screen.
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        restore();
        report(panic);
    }));
    // A signal must end the process by itself: once a terminal has hung up, a wait for a key never returns.
    signals::before_exit(|| {
        // The lock is never given back, so that no frame is drawn on the restored screen.
        std::mem::forget(io::stdout().lock());
        restore();
    });
    let run = || {
        enable_raw_mode()?;
        TAKEN.store(true, SeqCst);
        execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture)?;
        // An old console has no such mode, and its pastes come as bursts of keys.
        let _ = execute!(io::stdout(), EnableBracketedPaste);
        // A frame that goes out in one write does not tear.
        view(&mut Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 18, io::stdout())))?)
    };
    let outcome = run();
    restore();
    outcome
}

/// Asks the terminal to put `text` on the system's clipboard. The sequence, OSC 52, also works over SSH.
pub fn copy_to_clipboard(terminal: &mut Terminal, text: &[u8]) -> io::Result<()> {
    execute!(terminal.backend_mut(), Print(format!("\x1b]52;c;{}\x07", BASE64_STANDARD.encode(text))))
}

fn restore() {
    if TAKEN.swap(false, SeqCst) {
        // If these fail the terminal has gone, and there is no one to tell.
        let _ = execute!(io::stdout(), DisableBracketedPaste);
        let _ = execute!(io::stdout(), DisableMouseCapture, LeaveAlternateScreen, Show);
        let _ = disable_raw_mode();
    }
}
