//! The integer-programming solvers, through good_lp: the range that they are trusted in, and cuts against subtours.

use std::time::Duration;

use good_lp::solvers::SolverModel;
use good_lp::{Expression, ProblemVariables, Variable, variable};

use super::Reply;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::lower::{self, Program, require_trustworthy};
use crate::model::{Assignment, Lit, Model, Relation};

#[derive(Debug)]
pub(crate) struct IlpBackend {
    pub name: &'static str,
    solve: fn(&Program<'_>, &Control) -> Result<Reply>,
}

impl IlpBackend {
    pub const MICROLP: Self = Self { name: "microlp", solve: microlp };
    #[cfg(feature = "highs")]
    pub const HIGHS: Self = Self { name: "highs", solve: highs };

    /// Refuses a model that is too large, or on which floating point could give a wrong verdict.
    pub fn solve(&self, model: &Model, control: &Control) -> Result<Reply> {
        let mut program = Program::awaiting_cuts(model)?;
        let columns = program.columns;
        control
            .require_memory(1000 * u64::from(columns), format!("an integer program of {columns} columns"))?;
        require_trustworthy(&program)?;
        let size = program.size()?;
        control.note(|| {
            let (name, rows, nonzeros) = (self.name, size.clauses, size.literals);
            format!("encoded for {name}: {columns} columns, {rows} rows and {nonzeros} nonzeros")
        });
        loop {
            match (self.solve)(&program, control)? {
                Reply::Solved(best) => match cuts(&program, &best) {
                    cuts if cuts.is_empty() => return Ok(Reply::Solved(best)),
                    cuts => program.cuts.extend(cuts),
                },
                Reply::GaveUp(why, best) => {
                    return Ok(Reply::GaveUp(why, best.filter(|best| cuts(&program, best).is_empty())));
                }
                Reply::Infeasible => return Ok(Reply::Infeasible),
            }
        }
    }
}

/// Every node has as many edges in as out, so the cut that leaves a subtour implies the one that enters it.
fn cuts(program: &Program<'_>, assignment: &Assignment) -> Vec<Vec<Lit>> {
    let cuts = program.cycles.iter().map(|edges| lower::cuts(edges, &assignment.booleans));
    cuts.flat_map(|cuts| cuts.into_iter().step_by(2)).collect()
}

/// The solver's model and its columns, unless a row is plainly false.
fn load<S: good_lp::Solver>(
    program: &Program<'_>,
    solver: S,
    control: &Control,
) -> Result<Option<(S::Model, Vec<Variable>)>> {
    let mut variables = ProblemVariables::new();
    // HiGHS makes an error of a program with no column, which a fully pinned board comes to.
    let columns: Vec<_> = (0..program.columns.max(1))
        .map(|column| program.bounds(column))
        .map(|(min, max)| variables.add(variable().integer().min(min as f64).max(max as f64)))
        .collect();
    let sum = |terms: &[(i64, u32)]| -> Expression {
        terms.iter().map(|&(coefficient, column)| coefficient as f64 * columns[column as usize]).sum()
    };
    let cost =
        program.objective().map_or(sum(&[]), |(goal, objective)| goal.sign() as f64 * sum(&objective.terms));
    let (mut problem, mut has_false_row) = (variables.minimise(cost).using(solver), false);
    program.rows(&mut |row| {
        has_false_row |= row.terms.is_empty();
        problem.add_constraint(match row.relation {
            Relation::AtMost => sum(row.terms).leq(row.bound as f64),
            Relation::AtLeast => sum(row.terms).geq(row.bound as f64),
            Relation::Exactly => sum(row.terms).eq(row.bound as f64),
        });
        control.proceed()
    })?;
    Ok((!has_false_row).then_some((problem, columns)))
}

fn reply(
    program: &Program<'_>,
    values: impl Iterator<Item = f64>,
    is_optimal: bool,
    control: &Control,
) -> Reply {
    let found = program.decode(&values.map(|value| value.round() as i64).collect::<Vec<_>>());
    if is_optimal || program.model.objective().is_none() {
        Reply::Solved(found)
    } else {
        Reply::GaveUp(control.reason_for_stopping().to_owned(), Some(found))
    }
}

/// Nothing can cancel good_lp's own `solve`, so the model that it has built is run in slices.
fn microlp(program: &Program<'_>, control: &Control) -> Result<Reply> {
    let Some((problem, _)) = load(program, good_lp::microlp, control)? else { return Ok(Reply::Infeasible) };
    let mut options = microlp::SolveOptions::default();
    options.time_limit = Some(Duration::from_millis(20));
    let mut outcome = problem.as_inner().solve_with(options);
    loop {
        match outcome {
            Ok(state) if state.is_optimal() || control.is_due() => {
                let values = state.solution().ok_or_else(Error::stopped)?.iter().map(|(_, value)| value);
                return Ok(reply(program, values, state.is_optimal(), control));
            }
            Ok(state) => outcome = state.resume(),
            Err(microlp::Error::Infeasible) => return Ok(Reply::Infeasible),
            Err(failure) => return Err(Error::solver(format!("microlp failed: {failure}"))),
        }
    }
}

/// It sees only the deadline.
#[cfg(feature = "highs")]
fn highs(program: &Program<'_>, control: &Control) -> Result<Reply> {
    use good_lp::solvers::{ResolutionError, Solution, SolutionStatus, WithTimeLimit};
    let Some((problem, columns)) = load(program, good_lp::highs, control)? else {
        return Ok(Reply::Infeasible);
    };
    // By default HiGHS calls a solution optimal within a relative gap of 10⁻⁴.
    let mut problem = problem.set_mip_rel_gap(0.0).map_err(Error::solver)?;
    if let Some(left) = control.time_left() {
        problem = problem.with_time_limit(left.as_secs_f64());
    }
    match problem.solve() {
        Ok(solution) => {
            let values = columns.iter().map(|&column| solution.value(column));
            Ok(reply(program, values, matches!(solution.status(), SolutionStatus::Optimal), control))
        }
        Err(ResolutionError::Infeasible) => Ok(Reply::Infeasible),
        Err(failure) => control.proceed().and(Err(Error::solver(format!("HiGHS failed: {failure}")))),
    }
}
