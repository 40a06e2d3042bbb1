//! Ctrl-C, SIGTERM and a terminal that hangs up.
//!
//! A signal ends the process at once, after unfinished files are removed. Work that can stop by itself and
//! save its state calls [`defer`], and then only a second signal does so.
//!
//! A shell leaves a loop or a script only if the command died by the Ctrl-C. So after one from the keyboard the
//! process ends by raising the signal again, and after any other it exits with status 130.

use std::{
    sync::{
        Mutex, OnceLock, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use sparselife::OutputFile;

use super::{bar, report::Status};

/// A signal this soon after the first is the same request: `timeout` sends to the process and to its group.
const SAME_REQUEST: Duration = Duration::from_millis(500);

static DEFERRED: AtomicBool = AtomicBool::new(false);
/// How many calls of [`at_once`] are under way.
static AT_ONCE: AtomicUsize = AtomicUsize::new(0);
static FROM_KEYBOARD: AtomicBool = AtomicBool::new(false);
static FIRST: OnceLock<Instant> = OnceLock::new();
static CLEAN_UPS: Mutex<Vec<Box<dyn FnOnce() + Send>>> = Mutex::new(Vec::new());

/// Starts to catch signals. One that the process was started to ignore stays ignored.
pub fn catch() {
    // If this fails, signals keep their usual effect.
    let _ = platform::listen();
}

/// From now on, the first signal only makes [`interrupted`] true.
pub fn defer() {
    DEFERRED.store(true, Relaxed);
}

/// Does `work`, during which a signal ends the process at once even if it has been [deferred](defer).
pub fn at_once<T>(work: impl FnOnce() -> T) -> T {
    AT_ONCE.fetch_add(1, Relaxed);
    let outcome = work();
    AT_ONCE.fetch_sub(1, Relaxed);
    outcome
}

/// Whether a signal has asked the work to stop.
pub fn interrupted() -> bool {
    FIRST.get().is_some()
}

/// Records a Ctrl-C from the keyboard. A terminal in raw mode delivers it as a key, and sends no signal.
pub fn record_ctrl_c() {
    FROM_KEYBOARD.store(true, Relaxed);
}

/// Has `clean_up` called if [`exit`] ends the process.
pub fn before_exit(clean_up: impl FnOnce() + Send + 'static) {
    CLEAN_UPS.lock().unwrap_or_else(PoisonError::into_inner).push(Box::new(clean_up));
}

/// Ends the process from any thread, and leaves no unfinished file and no progress bar.
pub fn exit(status: Status) -> ! {
    let mut clean_ups = CLEAN_UPS.lock().unwrap_or_else(PoisonError::into_inner);
    clean_ups.drain(..).for_each(|clean_up| clean_up());
    // This is never given back, so that no new file is begun.
    let _no_more_files = OutputFile::discard_all();
    bar::close();
    pass_on_ctrl_c();
    std::process::exit(status as i32)
}

/// Dies by SIGINT if Ctrl-C was pressed, and otherwise returns.
pub fn pass_on_ctrl_c() {
    if FROM_KEYBOARD.load(Relaxed) {
        #[cfg(unix)]
        let _ = signal_hook::low_level::emulate_default_handler(libc::SIGINT);
    }
}

fn receive() {
    let deferred = DEFERRED.load(Relaxed) && AT_ONCE.load(Relaxed) == 0;
    if !deferred || FIRST.get_or_init(Instant::now).elapsed() >= SAME_REQUEST {
        exit(Status::Interrupted);
    }
}

#[cfg(unix)]
mod platform {
    use std::io::{self, IsTerminal};

    use libc::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ, c_int, siginfo_t};
    use signal_hook::iterator::{SignalsInfo, exfiltrator::WithRawSiginfo};

    /// The listener only removes files and writes a line, and the default would reserve megabytes.
    const STACK_BYTES: usize = 128 << 10;

    pub fn listen() -> anyhow::Result<()> {
        let mut signals = SignalsInfo::<WithRawSiginfo>::new([0; 0])?;
        let handle = signals.handle();
        // The thread comes first, because a handler can never be taken back.
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            // SIGXFSZ is caught only so that a write past `ulimit -f` fails like any other.
            for signal in signals.forever().filter(|signal| signal.si_signo != SIGXFSZ) {
                if is_from_keyboard(&signal) {
                    super::record_ctrl_c();
                }
                super::receive();
            }
        })?;
        for signal in [SIGINT, SIGTERM, SIGHUP, SIGXFSZ].into_iter().filter(|&signal| !is_ignored(signal)) {
            handle.add_signal(signal)?;
        }
        Ok(())
    }

    /// Linux gives a code above zero to a signal that no program sent. Elsewhere a terminal is the best sign.
    fn is_from_keyboard(signal: &siginfo_t) -> bool {
        let by_terminal = match cfg!(target_os = "linux") {
            true => signal.si_code > 0,
            false => io::stdin().is_terminal() || io::stderr().is_terminal(),
        };
        signal.si_signo == SIGINT && by_terminal
    }

    /// Whether `signal` is ignored, as `nohup` arranges for SIGHUP and a script's `&` for SIGINT.
    #[expect(unsafe_code, reason = "no safe call reads a signal's action without changing it")]
    fn is_ignored(signal: c_int) -> bool {
        // SAFETY: all zeros is a valid `sigaction`. Given no new action, the call only fills in the present one.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0
                && action.sa_sigaction == libc::SIG_IGN
        }
    }
}

#[cfg(not(unix))]
mod platform {
    pub fn listen() -> anyhow::Result<()> {
        Ok(ctrlc::set_handler(super::receive)?)
    }
}
