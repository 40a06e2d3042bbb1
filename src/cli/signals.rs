//! Ctrl-C and SIGTERM.
//!
//! A signal ends the process at once, after unfinished files are removed. Work that can stop by itself and
//! save its state calls [`defer`], and then only a second signal does so. Catching signals takes a thread,
//! which a short run that saves nothing never starts.

use std::{
    sync::{
        Mutex, Once, OnceLock, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use super::report::Status;

/// `timeout` and its like send one request twice: to the process, and to its group.
const ECHO: Duration = Duration::from_millis(500);

static DEFERRED: AtomicBool = AtomicBool::new(false);
static FIRST: OnceLock<Instant> = OnceLock::new();
static CLEAN_UPS: Mutex<Vec<Box<dyn FnOnce() + Send>>> = Mutex::new(Vec::new());

/// From now on, the first signal only makes [`interrupted`] true.
pub fn defer() {
    DEFERRED.store(true, Relaxed);
}

/// Whether a signal has asked the work to stop.
pub fn interrupted() -> bool {
    FIRST.get().is_some()
}

/// Has `clean_up` called if a signal ends the process.
pub fn before_exit(clean_up: impl FnOnce() + Send + 'static) {
    CLEAN_UPS.lock().unwrap_or_else(PoisonError::into_inner).push(Box::new(clean_up));
}

/// Starts to catch signals, unless that has been done.
pub fn catch() {
    static CAUGHT: Once = Once::new();
    // If this fails, signals keep their usual effect.
    CAUGHT.call_once(|| drop(listen()));
}

/// Unix only. A terminal that hangs up counts as a signal too, but not under `nohup`, which takes standard
/// error off the terminal.
#[cfg(unix)]
fn listen() -> anyhow::Result<()> {
    use std::io::IsTerminal;

    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let hang_up = std::io::stderr().is_terminal().then_some(SIGHUP);
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM].into_iter().chain(hang_up))?;
    std::thread::Builder::new().spawn(move || signals.forever().for_each(|_| receive()))?;
    Ok(())
}

#[cfg(not(unix))]
fn listen() -> anyhow::Result<()> {
    Ok(ctrlc::set_handler(receive)?)
}

fn receive() {
    if DEFERRED.load(Relaxed) && FIRST.get_or_init(Instant::now).elapsed() < ECHO {
        return;
    }
    let mut clean_ups = CLEAN_UPS.lock().unwrap_or_else(PoisonError::into_inner);
    clean_ups.drain(..).for_each(|clean_up| clean_up());
    std::process::exit(Status::Interrupted as i32);
}
