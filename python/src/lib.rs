//! `queenc._core`: the library's calls for the Python package, which gives them their defaults and their manual.

#[path = "../../src/cli/mod.rs"]
mod cli;
#[path = "../../src/wording.rs"]
mod wording;

mod answer;
mod expr;
mod job;
mod model;
mod settings;
mod subject;
mod tasks;

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;
use queenc::ErrorKind;

pyo3::import_exception!(queenc._errors, InputError);
pyo3::import_exception!(queenc._errors, TooLargeError);
pyo3::import_exception!(queenc._errors, InvalidError);
pyo3::import_exception!(queenc._errors, SolverError);
pyo3::import_exception!(queenc._errors, StoppedError);

/// Makes an exception of the library's error.
trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for queenc::Result<T> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| {
            let message = anstream::adapter::strip_str(&error.to_string()).to_string();
            match error.kind() {
                ErrorKind::Input => InputError::new_err(message),
                ErrorKind::TooLarge => TooLargeError::new_err(message),
                ErrorKind::Invalid => InvalidError::new_err(message),
                ErrorKind::Stopped => StoppedError::new_err(message),
                ErrorKind::Io(kind) => std::io::Error::new(kind, message).into(),
                _ => SolverError::new_err(message),
            }
        })
    }
}

fn json(value: &impl serde::Serialize) -> queenc::Result<String> {
    Ok(serde_json::to_string(value).map_err(std::io::Error::from)?)
}

/// What `write` writes, which is text.
fn text(write: impl FnOnce(&mut Vec<u8>) -> queenc::Result<()>) -> queenc::Result<String> {
    let mut bytes = Vec::new();
    write(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Runs the command line, which takes over the process.
#[pyfunction]
fn main(program: PathBuf, arguments: Vec<OsString>) -> u8 {
    // SAFETY: Only the `queenc` script calls this, before it has started any thread.
    unsafe { cli::main(Some(program), arguments) }
}

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_class::<answer::Answer>()?;
    module.add_class::<answer::Solution>()?;
    module.add_class::<expr::Expr>()?;
    module.add_class::<job::Job>()?;
    module.add_class::<model::Model>()?;
    module.add_class::<subject::Subject>()?;
    expr::add_functions(module)?;
    tasks::add_functions(module)
}
