//! The files and child processes to clear away if the program has to end abruptly.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::child::Child;

/// What must be removed if the process has to exit without running destructors.
pub(super) static LEFTOVERS: Mutex<Vec<Leftover>> = Mutex::new(Vec::new());

#[derive(Debug)]
pub(super) enum Leftover {
    Path(PathBuf),
    Child(Arc<Mutex<Child>>),
}

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn leftovers() -> MutexGuard<'static, Vec<Leftover>> {
    locked(&LEFTOVERS)
}

impl Leftover {
    /// This fails only if it is gone already.
    pub(super) fn remove(&self) {
        let _ = match self {
            Self::Path(path) => std::fs::remove_file(path).or_else(|_| std::fs::remove_dir_all(path)),
            Self::Child(child) => locked(child).kill(),
        };
    }
}
