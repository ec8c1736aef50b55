//! The two files that `glpsol` writes.

use super::{Claim, Values, Verdict, cut_short, number};
use crate::error::{Error, Result};
use crate::format::export::Format;

/// `glpsol -w`, which gives column numbers and no names.
pub(super) fn read_raw(text: &str, _: Format) -> Option<Result<Claim>> {
    let status = text.lines().find_map(|line| line.strip_prefix("s mip "))?;
    let read = || {
        let mut words = status.split_whitespace().skip(1);
        let count = number(words.next(), status)?;
        let verdict = match words.next() {
            Some("o") => Verdict::Optimal,
            Some("f") => Verdict::Feasible,
            Some("n") => Verdict::Infeasible,
            _ => Verdict::Unknown,
        };
        let mut values = Vec::new();
        for line in text.lines().filter(|line| line.starts_with("j ")) {
            let mut words = line.split_whitespace().skip(1);
            if number(words.next(), line)? != (values.len() + 1) as f64 {
                return Err(Error::input(format!("column {} is missing or out of order", values.len() + 1)));
            }
            values.push(number(words.next(), line)?);
        }
        if values.len() as f64 != count {
            return Err(cut_short());
        }
        Ok(claim(verdict, words.next(), Values::Ordered(values)))
    };
    Some(read())
}

/// `glpsol -o`, a table in which a long name has a line to itself.
pub(super) fn read_report(text: &str, _: Format) -> Option<Result<Claim>> {
    let field = |name: &str| text.lines().find_map(|line| line.strip_prefix(name)).map(str::trim);
    let verdict = match field("Status:")? {
        "INTEGER OPTIMAL" => Verdict::Optimal,
        "INTEGER NON-OPTIMAL" => Verdict::Feasible,
        "INTEGER EMPTY" => Verdict::Infeasible,
        _ => Verdict::Unknown,
    };
    let objective = field("Objective:")?.split_whitespace().nth(2);
    let read = || {
        if !text.ends_with("End of output") {
            return Err(cut_short());
        }
        let table = text.lines().skip_while(|line| !line.contains("Column name")).skip(2);
        let mut table = table.take_while(|line| !line.trim().is_empty());
        let mut columns = Vec::new();
        while let Some(line) = table.next().filter(|_| verdict != Verdict::Unknown) {
            let mut words: Vec<&str> = line.split_whitespace().skip(1).collect();
            if words.len() == 1 {
                words.extend(table.next().unwrap_or_default().split_whitespace());
            }
            let mut words = words.into_iter().filter(|&word| word != "*");
            columns.push((words.next().unwrap_or_default().to_owned(), number(words.next(), line)?));
        }
        Ok(claim(verdict, objective, Values::Named(columns)))
    };
    Some(read())
}

/// GLPK writes zeros where it has no solution.
fn claim(verdict: Verdict, objective: Option<&str>, values: Values) -> Claim {
    let values = matches!(verdict, Verdict::Optimal | Verdict::Feasible).then_some(values);
    Claim { solver: "glpk", verdict, objective: objective.and_then(|word| word.parse().ok()), values }
}
