//! The solution files of HiGHS.

use super::{Claim, Values, Verdict, cut_short, number};
use crate::error::Result;
use crate::format::export::Format;

/// The default style, dense or sparse.
pub(super) fn read_raw(text: &str, _: Format) -> Option<Result<Claim>> {
    let mut lines = text.lines().map(str::trim);
    lines.next().filter(|&line| line == "Model status")?;
    let verdict = verdict(lines.next()?);
    let mut primal = lines.take_while(|line| !line.starts_with("# Dual"));
    let read = || {
        let mut values = None;
        if let Some((count, line)) = primal.find_map(|line| Some((line.strip_prefix("# Columns ")?, line))) {
            let count = number(count.split_whitespace().next(), line)?.abs() as usize;
            let columns = primal.take(count).map(|line| {
                let mut words = line.split_whitespace();
                Ok((words.next().unwrap_or_default().to_owned(), number(words.next(), line)?))
            });
            let columns = columns.collect::<Result<Vec<_>>>()?;
            values = Some((columns.len() == count).then_some(Values::Named(columns)).ok_or_else(cut_short)?);
        }
        Ok(Claim { solver: "highs", verdict, objective: objective(text, "Objective "), values })
    };
    Some(read())
}

/// The table for people, where a row ends in its primal value, its type and its name.
pub(super) fn read_pretty(text: &str, _: Format) -> Option<Result<Claim>> {
    let verdict = verdict(text.lines().find_map(|line| line.strip_prefix("Model status: "))?);
    let table = text.lines().skip_while(|line| line.trim() != "Columns").skip(2);
    let columns = table.take_while(|line| !matches!(line.trim(), "Rows" | "")).map(|line| {
        let mut numbers = line.split_whitespace().filter(|word| word.parse::<f64>().is_ok());
        let name = line.split_whitespace().last().unwrap_or_default();
        Ok((name.to_owned(), number(numbers.nth(3), line)?))
    });
    let values = match columns.collect::<Result<Vec<_>>>() {
        Err(error) if verdict == Verdict::Optimal => return Some(Err(error)),
        columns => columns.ok().filter(|columns| !columns.is_empty()).map(Values::Named),
    };
    Some(Ok(Claim { solver: "highs", verdict, objective: objective(text, "Objective value:"), values }))
}

fn verdict(status: &str) -> Verdict {
    match status.trim() {
        "Optimal" => Verdict::Optimal,
        // Every column is bounded.
        "Infeasible" | "Primal infeasible or unbounded" => Verdict::Infeasible,
        _ => Verdict::Unknown,
    }
}

fn objective(text: &str, label: &str) -> Option<f64> {
    text.lines().find_map(|line| line.strip_prefix(label)?.trim().parse().ok())
}
