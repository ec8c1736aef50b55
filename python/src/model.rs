//! A model built in code.

use std::sync::Arc;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::OrRaise;
use crate::expr::{Expr, Number, Truth};
use crate::subject::Subject;

/// A search holds the model as it was, so a change meanwhile makes a copy.
#[pyclass(module = "queenc._core")]
pub struct Model(Arc<queenc::Model>);

impl Model {
    fn own(&mut self) -> &mut queenc::Model {
        Arc::make_mut(&mut self.0)
    }
}

#[pymethods]
impl Model {
    #[new]
    fn new() -> Self {
        Self(Arc::default())
    }

    fn copy(&self) -> Self {
        Self(Arc::clone(&self.0))
    }

    fn subject(&self) -> Subject {
        Subject::built(Arc::clone(&self.0))
    }

    fn booleans(&mut self, name: &str, shape: Vec<u32>) -> PyResult<Vec<Expr>> {
        Ok(self.own().booleans(name, &shape[..]).or_raise()?.into_iter().map(Expr::from).collect())
    }

    fn integers(&mut self, name: &str, shape: Vec<u32>, low: i64, high: i64) -> PyResult<Vec<Expr>> {
        Ok(self
            .own()
            .integers(name, &shape[..], low..=high)
            .or_raise()?
            .into_iter()
            .map(Expr::from)
            .collect())
    }

    fn integer_among(&mut self, name: &str, values: Vec<i64>) -> PyResult<Expr> {
        self.own().integer_among(name, values).map(Expr::from).or_raise()
    }

    fn helper(&mut self, bounds: Option<(i64, i64)>) -> PyResult<Expr> {
        match bounds {
            Some((low, high)) => self.own().helper_integer(low..=high).map(Expr::from),
            None => self.own().helper().map(Expr::from),
        }
        .or_raise()
    }

    fn require(&mut self, name: &str, condition: Truth) -> PyResult<()> {
        self.own().require(name, condition).or_raise()
    }

    fn prefer(&mut self, name: &str, condition: Truth, weight: i64) -> PyResult<()> {
        self.own().prefer(name, condition, weight).or_raise()
    }

    fn remove(&mut self, name: &str) -> PyResult<()> {
        self.own().remove(name).or_raise()
    }

    fn optimize(&mut self, expr: Number, maximize: bool, is_first: bool) -> PyResult<()> {
        match (maximize, is_first) {
            (false, true) => self.own().minimize_expr(expr),
            (true, true) => self.own().maximize_expr(expr),
            (false, false) => self.own().then_minimize(expr),
            (true, false) => self.own().then_maximize(expr),
        }
        .or_raise()
    }

    fn hint(&mut self, values: Vec<(Bound<'_, Expr>, i64)>) -> PyResult<()> {
        let values = values.iter().map(|(expr, value)| Some((expr.get().variable?, *value)));
        let values = values.collect::<Option<Vec<_>>>();
        self.own()
            .hint(values.ok_or_else(|| PyTypeError::new_err("only a variable takes a hint"))?)
            .or_raise()
    }
}
