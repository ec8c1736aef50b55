//! The two files that `glpsol` writes, and that HiGHS imitates.

use super::claim::{Claim, Gap, Rounding, Verdict};
use super::values::Values;
use super::{column, cut_short, field, highs, number};
use crate::error::{Error, Result};

/// GLPK drops a branch that cannot beat the best answer by this share of it.
const OBJECTIVE_TOLERANCE: f64 = 1e-7;

const ROUNDING: Rounding = Rounding { digits: 6, remedy: "`glpsol -w` and HiGHS's raw style keep them all" };

/// `glpsol -w`, which gives column numbers and no names.
pub(super) fn read_raw(text: &str) -> Option<Result<Claim>> {
    let status = field(text, "s ")?;
    let words: Vec<&str> = status.split_whitespace().collect();
    let [method @ ("mip" | "bas" | "ipt"), _, count, ref letters @ .., objective] = words[..] else {
        return None;
    };
    let verdict = match letters {
        ["o"] | ["f", "f"] => Verdict::Optimal,
        ["f", ..] => Verdict::Feasible,
        ["n", ..] => Verdict::Infeasible,
        _ => Verdict::Unknown,
    };
    let columns = || {
        let mut values = Vec::new();
        for line in text.lines().filter(|line| line.starts_with("j ")) {
            let mut words = line.split_whitespace().skip(1);
            if number(words.next(), line)? != (values.len() + 1) as f64 {
                return Err(Error::input(format!("column {} is missing or out of order", values.len() + 1)));
            }
            values.push(number(words.nth(usize::from(method == "bas")), line)?);
        }
        let is_whole = values.len() as f64 == number(Some(count), status)?;
        is_whole.then_some(Values::Ordered(values)).ok_or_else(cut_short)
    };
    // Where there is no solution, HiGHS writes no rows and GLPK zeros, which only look like an objective.
    let has_objective_row = match text.lines().rfind(|line| line.starts_with("i ")) {
        Some(row) => objective != "0" && row.split_whitespace().nth(2) == Some(objective),
        None => verdict != Verdict::Optimal,
    };
    let claim = claim(verdict, field(text, "c Problem:"), has_objective_row, columns);
    Some(claim.map(|claim| Claim {
        objective: objective.parse().ok(),
        is_relaxation: method != "mip",
        ..claim
    }))
}

/// `glpsol -o`, a table in which a long name has a line to itself.
pub(super) fn read_report(text: &str) -> Option<Result<Claim>> {
    let (status, objective) = (field(text, "Status:")?, field(text, "Objective:")?);
    let verdict = match status.trim_start_matches("INTEGER ") {
        "OPTIMAL" => Verdict::Optimal,
        "NON-OPTIMAL" | "FEASIBLE" => Verdict::Feasible,
        "EMPTY" | "INFEASIBLE (FINAL)" => Verdict::Infeasible,
        _ => Verdict::Unknown,
    };
    let columns = || {
        if !text.ends_with("End of output") {
            return Err(cut_short());
        }
        let table = text.lines().skip_while(|line| !line.contains("Column name")).skip(2);
        let mut table = table.take_while(|line| !line.trim().is_empty());
        let mut columns = Vec::new();
        while let Some(line) = table.next() {
            let mut words: Vec<&str> = line.split_whitespace().skip(1).collect();
            if words.len() == 1 {
                words.extend(table.next().unwrap_or_default().split_whitespace());
            }
            // The mark of an integer, or the place in the basis.
            words.retain(|word| !matches!(*word, "*" | "B" | "NL" | "NU" | "NF" | "NS"));
            columns.push(column(words.into_iter(), line)?);
        }
        Ok(Values::Named(columns))
    };
    let has_objective_row =
        text.lines().any(|line| line.split_whitespace().nth(1) == Some("obj") && line.starts_with(' '));
    Some(claim(verdict, field(text, "Problem:"), has_objective_row, columns).map(|claim| Claim {
        objective: objective.split_whitespace().find_map(|word| word.parse().ok()),
        rounding: Some(ROUNDING),
        is_relaxation: !status.starts_with("INTEGER") || text.contains("Marginal"),
        ..claim
    }))
}

/// The gap depends on who wrote the file. GLPK calls the problem what the export does, and HiGHS
/// names it after the file and adds the objective as a row.
fn claim(
    verdict: Verdict,
    problem: Option<&str>,
    has_objective_row: bool,
    columns: impl FnOnce() -> Result<Values>,
) -> Result<Claim> {
    let (solver, gap) = match (problem, has_objective_row) {
        (None | Some(""), _) | (Some("queenc"), false) => ("glpk", Gap::Relative(OBJECTIVE_TOLERANCE)),
        _ => ("highs", highs::DEFAULT_GAP),
    };
    // GLPK writes zeros where it has no solution, and HiGHS nothing.
    let values = matches!(verdict, Verdict::Optimal | Verdict::Feasible).then(columns).transpose()?;
    Ok(Claim { values, gap, ..Claim::new(solver, verdict) })
}
