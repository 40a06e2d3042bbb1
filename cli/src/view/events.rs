//! The thread that reads the terminal, and tells typed keys from keys that come in a burst.
//!
//! Only the time between keys shows that, so they are read as they come, however busy the viewer is.

use std::{
    collections::VecDeque,
    io,
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    thread,
    time::{Duration, Instant},
};

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseEventKind};

use crate::{report::Status, signals};

/// Keys that come closer together than this were not typed one by one.
const GAP: Duration = Duration::from_millis(15);
/// A burst of this many keys is taken for a paste, which a slow link may deliver in pieces up to `LONG_GAP` apart.
const LONG_BURST: usize = 16;
const LONG_GAP: Duration = Duration::from_millis(200);
/// A key that is held down may repeat faster than `GAP`. It is passed on after this long all the same.
const LONGEST_REPEAT: Duration = Duration::from_millis(50);
/// Esc cancels a job only after this long, so that an Esc that was typed ahead does not cancel a short one.
const CANCEL_DELAY: Duration = Duration::from_millis(300);
/// How long the viewer has to end by itself after Ctrl-C, which is enough to finish a short save.
const QUIT_DELAY: Duration = Duration::from_millis(800);

/// What the user did.
pub enum Input {
    Event(Event),
    /// Keys that came faster than anybody types: a paste without brackets, a script, or typing over a slow link.
    Burst(Vec<KeyEvent>),
}

impl Input {
    fn has_key(&self, wanted: impl Fn(&KeyEvent) -> bool) -> bool {
        match self {
            Self::Event(Event::Key(key)) => wanted(key),
            Self::Event(_) => false,
            Self::Burst(keys) => keys.iter().any(wanted),
        }
    }

    /// Whether this is Ctrl-C, which a raw terminal delivers as a key.
    pub fn is_interrupt(&self) -> bool {
        self.has_key(|key| key.code == KeyCode::Char('c') && key.modifiers.contains(KeyModifiers::CONTROL))
    }
}

struct Queue {
    inputs: VecDeque<io::Result<Input>>,
    /// When the first Esc or Ctrl-C came, since the queue was last empty.
    cancelled: Option<Instant>,
}

static QUEUE: Mutex<Queue> = Mutex::new(Queue { inputs: VecDeque::new(), cancelled: None });
static ARRIVED: Condvar = Condvar::new();

fn queue() -> MutexGuard<'static, Queue> {
    QUEUE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts the thread, which runs until the terminal fails or the process ends.
pub fn listen() -> io::Result<()> {
    let read_all = || loop {
        if let Err(error) = read() {
            break push(Err(error));
        }
    };
    thread::Builder::new().spawn(read_all).map(drop)
}

/// The next input, if one comes within `wait`.
pub fn next(wait: Duration) -> io::Result<Option<Input>> {
    let waited = ARRIVED.wait_timeout_while(queue(), wait, |queue| queue.inputs.is_empty());
    let mut queue = waited.unwrap_or_else(PoisonError::into_inner).0;
    let input = queue.inputs.pop_front();
    if queue.inputs.is_empty() {
        queue.cancelled = None;
    }
    input.transpose()
}

/// Whether [`next`] has something to give.
pub fn is_waiting() -> bool {
    !queue().inputs.is_empty()
}

/// Whether the user wants the job in hand to be called off.
pub fn is_cancelled() -> bool {
    queue().cancelled.is_some_and(|since| since.elapsed() > CANCEL_DELAY)
}

fn push(input: io::Result<Input>) {
    let cancels = |input: &Input| input.is_interrupt() || input.has_key(|key| key.code == KeyCode::Esc);
    let is_interrupt = input.as_ref().is_ok_and(Input::is_interrupt);
    if is_interrupt {
        signals::record_ctrl_c();
    }
    let mut queue = queue();
    if input.as_ref().is_ok_and(cancels) {
        queue.cancelled.get_or_insert_with(Instant::now);
    }
    queue.inputs.push_back(input);
    drop(queue);
    ARRIVED.notify_one();
    if is_interrupt {
        thread::sleep(QUIT_DELAY);
        signals::exit(Status::Interrupted);
    }
}

/// Reads one key, or one burst of keys, and any other event that ends it.
fn read() -> io::Result<()> {
    let (mut keys, mut is_repeat, mut first_came) = (Vec::new(), true, None);
    let other = loop {
        match event::read()? {
            Event::Key(key) if key.kind == KeyEventKind::Release => {}
            Event::Mouse(mouse) if mouse.kind == MouseEventKind::Moved => {}
            Event::Key(key) => {
                keys.push(key);
                is_repeat &= key == keys[0];
            }
            other => break Some(other),
        }
        let is_held = is_repeat && first_came.get_or_insert_with(Instant::now).elapsed() > LONGEST_REPEAT;
        let gap = if keys.len() >= LONG_BURST && !is_repeat { LONG_GAP } else { GAP };
        if is_held || !event::poll(gap)? {
            break None;
        }
    };
    match keys[..] {
        [] => {}
        [key] => push(Ok(Input::Event(Event::Key(key)))),
        _ => push(Ok(Input::Burst(keys))),
    }
    other.into_iter().for_each(|event| push(Ok(Input::Event(event))));
    Ok(())
}
