//! SCIP's solution file. Its shell writes a status line; its library does not, and then "no
//! solution available" may as well be a time-out.

use super::{Claim, Values, Verdict, number};
use crate::error::Result;
use crate::format::export::Format;

pub(super) fn read(text: &str, _: Format) -> Option<Result<Claim>> {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).peekable();
    let status = lines.next_if(|line| line.starts_with("solution status:"));
    let status = status.and_then(|line| line.split_once(':')).map(|(_, status)| status.trim());
    let first = lines.next()?;
    if first == "no solution available" {
        let verdict = if status == Some("infeasible") { Verdict::Infeasible } else { Verdict::Unknown };
        return Some(Ok(Claim { solver: "scip", verdict, objective: None, values: None }));
    }
    let objective = first.strip_prefix("objective value:")?.trim().parse().ok();
    let verdict = if status == Some("optimal solution found") { Verdict::Optimal } else { Verdict::Feasible };
    let columns = lines.map(|line| {
        let mut words = line.split_whitespace();
        Ok((words.next().unwrap_or_default().to_owned(), number(words.next(), line)?))
    });
    let columns = columns.collect::<Result<_>>();
    Some(columns.map(|columns| Claim {
        solver: "scip",
        verdict,
        objective,
        values: Some(Values::Named(columns)),
    }))
}
