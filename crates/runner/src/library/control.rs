//! Following work from another thread, and stopping it.

use std::{
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::{
        Mutex, MutexGuard,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::Sender,
    },
};

use forecast::{Event, Observer};

use crate::{
    error::{Error, Result},
    terminal::Diversion,
};

/// The other end of one call: how far it is, what it has to say, and a way to stop it.
pub struct Control {
    /// The work that is done, and all of it.
    work: Mutex<(f64, f64)>,
    is_cancelled: AtomicBool,
    remarks: Sender<String>,
}

/// What a cancelled call unwinds with.
struct Cancelled;

impl Control {
    /// `remarks` gets the lines that the command would print to standard error.
    pub fn new(remarks: Sender<String>) -> Self {
        Self { work: Mutex::default(), is_cancelled: false.into(), remarks }
    }

    /// The share of the training that is done; none before it begins.
    pub fn progress(&self) -> Option<f64> {
        let (done, all) = *self.work();
        (all > 0.0).then(|| (done / all).min(1.0))
    }

    /// Makes the call fail with [`Fault::Cancelled`](crate::Fault) once each thread has ended its epoch.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    fn work(&self) -> MutexGuard<'_, (f64, f64)> {
        self.work.lock().expect("no thread panics")
    }

    /// The observer of so much `work`, for use inside [`Self::govern`].
    pub(super) fn observer(&self, work: f64) -> impl Observer {
        *self.work() = (0.0, work);
        Following(self)
    }

    pub(super) fn govern<T>(&self, call: impl FnOnce() -> Result<T>) -> Result<T> {
        let _diversion = Diversion::to(self.remarks.clone());
        catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|payload| match payload.is::<Cancelled>() {
            true => Err(Error::cancelled()),
            false => resume_unwind(payload),
        })
    }
}

struct Following<'a>(&'a Control);

impl Observer for Following<'_> {
    fn observe(&self, event: Event) {
        match event {
            // The engine asks only between groups of networks, which may train for minutes. Unwinding leaves
            // them at once, and costs the kernel nothing. It does not call the panic hook. Work is also reported
            // from destructors, where a second unwinding would abort.
            Event::Worked(_) if self.is_cancelled() && !std::thread::panicking() => {
                resume_unwind(Box::new(Cancelled))
            }
            Event::Worked(work) => self.0.work().0 += work,
            Event::Skipped(work) => self.0.work().1 -= work,
            _ => {}
        }
    }

    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled.load(Relaxed)
    }
}
