//! The viewer's monitor, which ends a step when a key is waiting or the screen is due.
//!
//! A stopped universe keeps its progress, so one thread can both compute and answer, and no copy is needed
//! to draw from.

use std::{
    ops::ControlFlow,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Instant,
};

use sparselife::Builder;

/// A handle on the monitor of the universes that it is [attached](Self::attach) to.
#[derive(Clone, Default)]
pub struct Brake(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    deadline: Option<Instant>,
    memory: usize,
}

impl Brake {
    /// `wanted_elsewhere` says whether there is input to attend to.
    pub fn attach(&self, builder: Builder, wanted_elsewhere: fn() -> bool) -> Builder {
        let brake = self.clone();
        builder.monitor(move |progress| {
            let mut state = brake.lock();
            state.memory = progress.memory();
            match state.deadline {
                Some(deadline) if Instant::now() >= deadline || wanted_elsewhere() => ControlFlow::Break(()),
                _ => ControlFlow::Continue(()),
            }
        })
    }

    /// Does `work`, and stops any universe that is still advancing in it at `deadline`.
    pub fn until<T>(&self, deadline: Instant, work: impl FnOnce() -> T) -> T {
        self.lock().deadline = Some(deadline);
        let outcome = work();
        self.lock().deadline = None;
        outcome
    }

    /// The bytes that the universe last at work was seen to hold.
    pub fn memory(&self) -> usize {
        self.lock().memory
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
