//! Taking over the terminal, and giving it back however the viewer ends.

use std::{
    io::{self, BufWriter, Stdout},
    panic,
    sync::atomic::{AtomicBool, Ordering::SeqCst},
};

use ratatui::{
    backend::CrosstermBackend,
    crossterm::{
        cursor::Show,
        event::{DisableMouseCapture, EnableMouseCapture},
        execute,
        terminal::{EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode},
    },
};

use crate::cli::signals;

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
        // A frame that goes out in one write does not tear.
        view(&mut Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 18, io::stdout())))?)
    };
    let outcome = run();
    restore();
    outcome
}

fn restore() {
    if TAKEN.swap(false, SeqCst) {
        // If these fail the terminal has gone, and there is no one to tell.
        let _ = execute!(io::stdout(), DisableMouseCapture, LeaveAlternateScreen, Show);
        let _ = disable_raw_mode();
    }
}
