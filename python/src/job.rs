//! Work on a thread of its own.
//!
//! The calling thread only waits for its news. So that thread hears Ctrl-C, runs the callbacks, and can walk away
//! from a solver that is slow to stop.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use queenc::{Control, Error, ErrorKind};

use crate::OrRaise;

/// The work waits when it is this far ahead, which keeps a list of solutions lazy.
const WAITING_NEWS: usize = 16;
/// As much as a program's main thread has.
const STACK_BYTES: usize = 8 << 20;

type Message = (&'static str, Box<dyn FnOnce(Python<'_>) -> PyResult<Py<PyAny>> + Send>);

#[pyclass(frozen, module = "queenc._core")]
pub struct Job {
    news: Mutex<Option<Receiver<Message>>>,
    control: Control,
}

#[derive(Clone)]
pub struct News(SyncSender<Message>);

impl News {
    /// Whether anyone still listens.
    pub fn send<T>(&self, kind: &'static str, value: T) -> bool
    where
        T: for<'py> IntoPyObject<'py> + Send + 'static,
    {
        self.0.send((kind, Box::new(|py| value.into_py_any(py)))).is_ok()
    }
}

impl Job {
    /// The last news is "done", with what `work` returns.
    pub fn start<T>(
        control: Control,
        work: impl FnOnce(&News) -> queenc::Result<T> + Send + 'static,
    ) -> PyResult<Self>
    where
        T: for<'py> IntoPyObject<'py> + Send + 'static,
    {
        let (sender, receiver) = sync_channel(WAITING_NEWS);
        std::thread::Builder::new().name("queenc".into()).stack_size(STACK_BYTES).spawn(move || {
            let news = News(sender);
            let result = catch_unwind(AssertUnwindSafe(|| work(&news))).unwrap_or_else(|_| {
                Err(Error::new(ErrorKind::Solver, "queenc has a bug, which it has printed"))
            });
            let _ = news.0.send(("done", Box::new(|py| result.or_raise()?.into_py_any(py))));
        })?;
        Ok(Self { news: Mutex::new(Some(receiver)), control })
    }
}

#[pymethods]
impl Job {
    /// The next news, if any comes in time.
    fn next(&self, py: Python<'_>, seconds: f64) -> PyResult<Option<(&'static str, Py<PyAny>)>> {
        let wait = || {
            let news = self.news.lock().unwrap_or_else(PoisonError::into_inner);
            news.as_ref()?.recv_timeout(Duration::from_secs_f64(seconds)).ok()
        };
        py.detach(wait).map(|(kind, value)| Ok((kind, value(py)?))).transpose()
    }

    fn cancel(&self) {
        self.control.cancel();
    }

    fn is_due(&self) -> bool {
        self.control.is_due()
    }

    /// Cancels, and stops listening.
    fn close(&self) {
        self.cancel();
        self.news.lock().unwrap_or_else(PoisonError::into_inner).take();
    }
}
