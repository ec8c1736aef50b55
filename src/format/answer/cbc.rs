//! CBC's solution file. It has values whatever the status, and may leave out the zeros.

use super::{Claim, Values, Verdict, number};
use crate::error::Result;
use crate::format::export::Format;

pub(super) fn read(text: &str, _: Format) -> Option<Result<Claim>> {
    let (status, objective) = text.lines().next()?.split_once(" - objective value")?;
    let (verdict, has_values) = match status {
        "Optimal" => (Verdict::Optimal, true),
        "Infeasible" | "Integer infeasible" => (Verdict::Infeasible, false),
        _ => (Verdict::Unknown, !status.contains("no integer solution")),
    };
    let values = has_values.then(|| columns(text)).transpose();
    Some(values.map(|values| Claim {
        solver: "cbc",
        verdict,
        objective: objective.trim().parse().ok(),
        values,
    }))
}

fn columns(text: &str) -> Result<Values> {
    let mut columns = Vec::new();
    for line in text.lines().skip(1).filter(|line| !line.trim().is_empty()) {
        let mut words = line.trim_start_matches(['*', ' ']).split_whitespace();
        // With `printingOptions all`, the rows come first and the numbering starts again.
        if number(words.next(), line)? == 0.0 {
            columns.clear();
        }
        columns.push((words.next().unwrap_or_default().to_owned(), number(words.next(), line)?));
    }
    Ok(Values::Named(columns))
}
