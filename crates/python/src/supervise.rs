//! Work on other threads, while the calling one hears Ctrl-C and shows progress.

use std::{
    fmt::Display,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, Mutex, mpsc},
    time::Duration,
};

use bpcast::Control;
use pyo3::{
    exceptions::{PyRuntimeError, PyValueError},
    prelude::*,
};

/// How often signals and progress are looked at.
const TICK: Duration = Duration::from_millis(50);
/// How long cancelled work is waited for. An epoch that lasts longer ends in the background.
const GRACE: Duration = Duration::from_millis(500);

/// Bad input, with the command's message.
pub(crate) fn refused(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// Does `work` without the GIL, on as many threads as `monitor` asks for, and passes on its remarks and progress.
///
/// Each call has a pool of its own, so that none is left to hang in a process that forks later.
pub(crate) fn supervise<T: Send + 'static>(
    monitor: &Bound<PyAny>,
    work: impl FnOnce(&Control) -> Result<T, bpcast::Error> + Send + 'static,
) -> PyResult<T> {
    let (py, threads) = (monitor.py(), monitor.getattr("threads")?.extract()?);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).thread_name(|_| "bpcast".into()).build();
    let pool = pool.map_err(|error| refused(format!("n_jobs: {error}\n help: ask for fewer threads")))?;
    let ((speaker, remarks), (sender, outcome)) = (mpsc::channel(), mpsc::channel());
    let (control, outcome) = (Arc::new(Control::new(speaker)), Mutex::new(outcome));
    let shared = control.clone();
    pool.spawn(move || _ = sender.send(catch_unwind(AssertUnwindSafe(|| work(&shared)))));

    let wait = |time| py.detach(|| outcome.lock().expect("one thread waits").recv_timeout(time).ok());
    let attend = || loop {
        let ended = wait(TICK);
        py.check_signals()?;
        remarks.try_iter().try_for_each(|remark| monitor.call_method1("remark", (remark,)).map(drop))?;
        match ended {
            Some(ended) => return Ok(ended),
            None => monitor.call_method1("advance", (control.progress(),))?,
        };
    };
    let ended = attend().inspect_err(|_: &PyErr| {
        control.cancel();
        wait(GRACE);
    })?;
    let result = ended.map_err(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        PyRuntimeError::new_err(format!("this is a bug in bpcast: {}", cause.unwrap_or("a thread panicked")))
    })?;
    result.map_err(refused)
}
