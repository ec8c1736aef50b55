//! The lexicographically first solution: settle each variable in turn, asking only where the
//! solution at hand does not already have the best value.

use super::engine::{self, Engine};
use super::method::Method;
use super::{Options, Solver, board, dispatch, unknown_if_stopped};
use crate::backend::Reply;
use crate::check::{Answer, Outcome, Solution};
use crate::compile::{Compiled, Recipe, Subject};
use crate::error::Result;
use crate::model::{Assignment, Constraint, Lit, Operand, Relation};
use crate::simplify::Keep;

/// A search that is cut short gives the earliest solution so far, as no more than the best that is known.
pub(super) fn solve(subject: Subject<'_>, options: &Options) -> Result<Answer> {
    let mut best = None;
    match unknown_if_stopped(search(subject, options, &mut best), options)? {
        unfinished @ Answer { outcome: Outcome::Unknown(None), .. } => {
            Ok(Answer { outcome: Outcome::Unknown(best), ..unfinished })
        }
        answer => Ok(answer),
    }
}

fn search(subject: Subject<'_>, options: &Options, best: &mut Option<Solution>) -> Result<Answer> {
    let first = subject.has_objective().then(|| dispatch(subject, options)).transpose()?;
    let options = &Options { on_improvement: None, ..options.clone() };
    let optimum = match first {
        Some(Answer { outcome: Outcome::Optimal(optimal), .. }) => best.insert(optimal).objective(),
        Some(unsolved) => return Ok(unsolved),
        None => None,
    };
    if let Some(answer) = subject.queens().and_then(|problem| board::first(problem, optimum, options, best)) {
        return answer;
    }
    let options = &if let Method::Auto = options.method {
        options.clone().solver(Solver::SAT)
    } else {
        options.clone()
    };
    // The order is that of the declared variables, so they must all be there.
    let compiled =
        Compiled::new(subject, Recipe { keep: Keep::Declared, ..options.recipe() }, &options.control)?;
    if let Some(contradiction) = &compiled.ground.contradiction {
        return Ok(Answer::refuted(contradiction));
    }
    let mut engine = engine::start(&compiled, options)?;
    engine.hold(compiled.model().objective().zip(optimum))?;
    let mut latest = None;
    let reply = settle_variables(&compiled, &mut *engine, options, &mut latest);
    if let Some(latest) = latest {
        *best = Some(compiled.check(&latest)?);
    }
    options.passes_on(&compiled, reply?)
}

fn settle_variables(
    compiled: &Compiled<'_>,
    engine: &mut dyn Engine,
    options: &Options,
    latest: &mut Option<Assignment>,
) -> Result<Reply> {
    let current = match engine.solve(&[])? {
        Reply::Solved(assignment) => latest.insert(assignment),
        unsolved => return Ok(unsolved),
    };
    let shown = compiled.shown();
    for (done, &variable) in (0..).zip(&shown) {
        options.control.proceed()?;
        options.control.report("fixing variables", done, shown.len() as u64);
        while let Some(better) = earlier_value(compiled, engine, variable, current)? {
            match engine.solve(&[better])? {
                Reply::Solved(assignment) => *current = assignment,
                Reply::Infeasible => break,
                Reply::GaveUp(why, _) => return Ok(Reply::GaveUp(why, None)),
            }
        }
        let bound = current.value(variable);
        match variable {
            Operand::Lit(lit) => engine.require(lit.signed(bound == 1))?,
            int => engine.add(Constraint::Linear {
                terms: &[(1, int)],
                relation: Relation::Exactly,
                bound,
                when: None,
            })?,
        }
    }
    Ok(Reply::Solved(current.clone()))
}

/// A literal that gives `variable` an earlier value than it has now, if there is one.
fn earlier_value(
    compiled: &Compiled<'_>,
    engine: &mut dyn Engine,
    variable: Operand,
    current: &Assignment,
) -> Result<Option<Lit>> {
    let value = current.value(variable);
    match variable {
        Operand::Lit(lit) => Ok((value == 0).then_some(lit)),
        _ if value == compiled.model().variables.bounds(variable).0 => Ok(None),
        int => {
            let when = Some(engine.fresh()?);
            engine.add(Constraint::Linear {
                terms: &[(1, int)],
                relation: Relation::AtMost,
                bound: value - 1,
                when,
            })?;
            Ok(when)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Problem;
    use crate::control::{Control, Event};
    use crate::lang::{Data, Instance, Program};

    #[test]
    fn a_search_that_is_stopped_keeps_its_best_solution() {
        let source = "var x[1..6]: 1..9 constraint apart: all_different(x) minimize x[1] + x[6]";
        let instance = Instance::new(Program::parse("test.qc", source).unwrap(), Data::new()).unwrap();
        let board = Problem::new(12).unwrap();
        for subject in [Subject::from(&instance), Subject::from(&board)] {
            let control = Control::new();
            let own = control.clone();
            let control = control.with_listener(move |event| {
                if matches!(event, Event::Progress { step: "fixing variables" | "fixing rows", .. }) {
                    own.cancel();
                }
            });
            let answer = crate::solve(subject, &Options::new().lex_first(true).control(control)).unwrap();
            assert!(matches!(answer.outcome, Outcome::Unknown(Some(_))), "{:?}", answer.outcome);
        }
    }
}
