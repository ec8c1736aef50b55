//! Keyword arguments, as the library's options.

use std::str::FromStr;
use std::time::Duration;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use queenc::{Control, Encoding, Export, Format, Options};

use crate::OrRaise;

/// The arguments that have not been taken yet. None stands for the default.
pub struct Settings<'py>(pub Bound<'py, PyDict>);

impl<'py> FromPyObject<'_, 'py> for Settings<'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        object.cast::<PyDict>()?.copy().map(Self)
    }
}

/// A member of one of the library's registries, by its name.
pub struct Named<T>(pub T);

impl<T: FromStr<Err = queenc::Error>> FromPyObject<'_, '_> for Named<T> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        object.extract::<String>()?.parse().map(Self).or_raise()
    }
}

pub struct Seconds(pub Duration);

impl FromPyObject<'_, '_> for Seconds {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match object.extract::<f64>()? {
            seconds @ 0.0.. => Ok(Self(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))),
            _ => Err(PyValueError::new_err("a time limit must be 0 seconds or more")),
        }
    }
}

impl<'py> Settings<'py> {
    /// `target`, changed by `set` if the argument `key` was given.
    pub fn apply<S, T: FromPyObjectOwned<'py>>(
        &self,
        key: &str,
        target: S,
        set: impl FnOnce(S, T) -> S,
    ) -> PyResult<S> {
        let value = self.0.call_method1("pop", (key, self.0.py().None()))?;
        Ok(if value.is_none() { target } else { set(target, value.extract().map_err(Into::into)?) })
    }

    pub fn finish<T>(self, made: T) -> PyResult<T> {
        match self.0.keys().iter().next() {
            Some(key) => Err(PyTypeError::new_err(format!("unexpected keyword argument '{key}'"))),
            None => Ok(made),
        }
    }

    pub fn control(&self) -> PyResult<Control> {
        let control =
            self.apply("time_limit", Control::new(), |it, Seconds(limit)| it.with_time_limit(limit))?;
        self.apply("memory_limit", control, Control::with_memory_limit)
    }

    pub fn encoding(&self) -> PyResult<Encoding> {
        let mut it = self.apply("amo", Encoding::new(), |it, Named(amo)| it.amo(amo))?;
        it = self.apply("own_amo", it, own_amo)?;
        it = self.apply("diagonal_amo", it, |it, Named(amo)| it.diagonal_amo(amo))?;
        it = self.apply("group_size", it, Encoding::group_size)?;
        it = self.apply("card", it, |it, Named(card)| it.card(card))?;
        it = self.apply("pb", it, |it, Named(pb)| it.pb(pb))?;
        self.apply("int", it, |it, Named(int)| it.int(int))
    }

    pub fn options(self) -> PyResult<(Options, Control)> {
        let control = self.control()?;
        let mut it = Options::new().encoding(self.encoding()?).control(control.clone());
        it = self.apply("solver", it, |it, Named(solver)| it.solver(solver))?;
        it = self.apply("solver_cmd", it, |it, Named(command)| it.outside_solver(command))?;
        it = self.apply("presolve", it, Options::presolve)?;
        it = self.apply("seed", it, Options::seed)?;
        it = self.apply("threads", it, Options::threads)?;
        it = self.apply("gap", it, Options::gap)?;
        it = self.apply("lex_first", it, Options::lex_first)?;
        it = self.apply("unique", it, Options::up_to_symmetry)?;
        self.finish((it, control))
    }

    pub fn export(self, format: Format) -> PyResult<(Export, Control)> {
        let control = self.control()?;
        let mut it = Export::new(format).encoding(self.encoding()?).control(control.clone());
        it = self.apply("presolve", it, Export::presolve)?;
        it = self.apply("break_symmetry", it, Export::break_symmetry)?;
        it = self.apply("seed", it, Export::seed)?;
        it = self.apply("relax", it, Export::relax)?;
        it = self.apply("annotate", it, Export::annotate)?;
        it = self.apply("bound", it, Export::bound)?;
        self.finish((it, control))
    }
}

/// `encode` takes the number of literals, and gives the number of fresh variables and the clauses.
fn own_amo(encoding: Encoding, (name, encode): (String, Py<PyAny>)) -> Encoding {
    encoding.custom_amo(name.leak(), move |lits, out| {
        let made = Python::try_attach(|py| encode.call1(py, (lits.len(),)).ok()?.extract(py).ok());
        // The library refuses the literal 0, which ends the work. The package then raises what `encode` did.
        let (fresh, clauses): (u32, Vec<Vec<i32>>) = made.flatten().unwrap_or((0, vec![vec![0]]));
        (0..fresh).for_each(|_| _ = out.fresh());
        clauses.into_iter().for_each(|clause| out.add(clause));
    })
}
