//! Results, with the subjects that they are of.

use pyo3::prelude::*;
use queenc::present::{Drawing, Table};

use crate::expr::Number;
use crate::subject::Subject;
use crate::{OrRaise, json, text};

#[pyclass(frozen, module = "queenc._core")]
pub struct Solution(pub Subject, pub queenc::Solution);

#[pyclass(frozen, module = "queenc._core")]
pub struct Answer(pub Subject, pub queenc::Answer);

/// None for what cannot be drawn.
pub fn svg(drawing: queenc::Result<Drawing>) -> Option<String> {
    let drawing = drawing.ok().filter(|drawing| !drawing.is_empty())?;
    text(|out| drawing.write_svg(out)).ok()
}

#[pymethods]
impl Solution {
    fn queens(&self) -> Option<Vec<(u32, u32)>> {
        Some(self.1.placement()?.queens().map(Into::into).collect())
    }

    fn objectives(&self) -> PyResult<String> {
        json(&self.1.objectives()).or_raise()
    }

    fn evaluate(&self, expr: Number) -> Option<i64> {
        self.1.evaluate(expr)
    }

    fn json(&self) -> PyResult<String> {
        json(&self.1).or_raise()
    }

    fn table(&self) -> PyResult<String> {
        Table::of(self.0.get(), &self.1).and_then(|table| json(&table)).or_raise()
    }

    fn svg(&self) -> Option<String> {
        svg(Drawing::of_solution(self.0.get(), &self.1))
    }

    fn text(&self) -> String {
        let drawing = Drawing::of_solution(self.0.get(), &self.1).ok().filter(|drawing| !drawing.is_empty());
        drawing.map_or_else(|| self.1.to_string(), |drawing| drawing.to_text(false))
    }
}

#[pymethods]
impl Answer {
    /// The status, the solver, the evidence and the reason.
    fn verdict(&self) -> (&str, &str, &str, Option<&str>) {
        (self.1.outcome().name(), self.1.solver(), self.1.evidence().name(), self.1.reason())
    }

    fn bound(&self) -> Option<String> {
        Some(self.0.get().scale().value(self.1.bound()?).to_string())
    }

    fn solution(&self) -> Option<Solution> {
        Some(Solution(self.0.clone(), self.1.solution()?.clone()))
    }
}
