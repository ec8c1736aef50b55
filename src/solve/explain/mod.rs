//! Why a problem has no solution, or how much freedom its solutions have.

pub(crate) mod argument;
mod board;
mod conflict;
mod cover;
mod freedom;
mod groups;
mod guard;
mod instances;
mod members;
mod oracle;
mod repair;
#[cfg(test)]
mod tests;

use std::fmt;

use itertools::Itertools;
use web_time::Instant;

use super::{Options, dispatch, unknown_if_stopped};
use crate::board::{Part, Problem, Square};
use crate::check::{Evidence, Outcome, Solution};
use crate::compile::Subject;
use crate::error::{Error, Result};
use crate::lang::{Field, Instance};
use crate::model::Label;
pub use argument::{Argument, Case, Forced};
use conflict::Core;
pub use members::Members;
use oracle::{Oracle, Verdict, Word};

/// What [`explain`] found.
#[derive(Debug, Clone)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "a run makes one")]
pub enum Explanation {
    /// There is no solution, for this reason.
    Conflict(Conflict),
    /// There is a solution.
    Solvable(Freedom),
    /// The search was stopped before it could tell.
    #[non_exhaustive]
    Unknown {},
}

/// A named constraint for one value of each index around it. It is displayed as `row 3` or `clues (1, 4)`.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct ConstraintInstance {
    /// The constraint's name.
    pub name: String,
    /// The values of the indices of the `forall`s that it begins with.
    #[serde(skip)]
    pub index: Vec<i64>,
    /// The same, with names where the model has them.
    #[serde(rename = "index")]
    pub fields: Vec<Field>,
}

impl fmt::Display for ConstraintInstance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Field::write_instance(&self.name, &self.fields, f)
    }
}

/// Parts of a problem that cannot hold together.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Conflict {
    /// The parts. There are none if even the empty board has no solution.
    pub parts: Vec<Part>,
    /// Whether the rest is solvable without any one of them. It is false only after a stop.
    pub is_minimal: bool,
    /// Instances of the named constraints among `parts`, which cannot hold with the other parts either. They
    /// are sought once `parts` is minimal.
    pub instances: Vec<ConstraintInstance>,
    /// Whether each of the instances is known to be needed. Only so much time is spent on that.
    pub are_instances_minimal: bool,
    /// For the global constraints among a few `instances`, those of their members that are enough.
    pub members: Vec<Members>,
    /// The method that found that `parts` have no solution.
    pub solver: String,
    /// On whose word there is no solution.
    pub evidence: Evidence,
    /// The plain reason, where there is one.
    pub reason: Option<String>,
    /// On a board, why `parts` leave no solution, if a few cases show it.
    pub argument: Option<Argument>,
    /// Whether `argument` starts from the whole problem, as `parts` alone take too many cases.
    pub is_argued_on_all: bool,
    /// The least that must be given up, if that helps and there was time to find it.
    pub repair: Option<Repair>,
    /// If the search for `repair` was stopped, the smallest that it had found. Less may be enough.
    pub repair_so_far: Option<Repair>,
    /// Whether the search for the conflict or the repair was stopped.
    pub was_stopped: bool,
}

impl Conflict {
    /// What its argument takes of `problem`.
    pub(crate) fn argued_on(&self, problem: &Problem) -> Problem {
        if self.is_argued_on_all { problem.clone() } else { problem.with_only(self.parts.iter().cloned()) }
    }
}

/// Pins to lift, or where that is not enough, pins, squares and diagonals.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Repair {
    /// What to give up.
    pub lifted: Vec<Part>,
    /// A solution of what is left.
    pub solution: Solution,
}

/// What the solutions of a problem, or its optimal ones, have in common.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Freedom {
    /// One solution.
    pub solution: Solution,
    /// The method that found it.
    pub solver: String,
    /// Whether it is the only one, unless the search was stopped first.
    pub is_unique: Option<bool>,
    /// The squares that hold a queen in every solution, if they were all found.
    pub always: Option<Vec<Square>>,
    /// The squares that hold one in some solutions but not in all, if they were all found.
    pub sometimes: Option<Vec<Square>>,
    /// Whether the search was stopped.
    pub was_stopped: bool,
}

/// Says why there is no solution or, if there is one, whether it is unique.
///
/// ```
/// use queenc::explanation::{Explanation, Part};
/// use queenc::{Options, Problem, Square};
///
/// let problem = Problem::new(8)?.with_pins([(1, 1), (2, 3), (8, 4)])?;
/// let Explanation::Conflict(conflict) = queenc::explain(&problem, &Options::new())? else { panic!() };
/// assert_eq!(conflict.parts, [Part::Pin(Square::new(1, 1)), Part::Pin(Square::new(2, 3))]);
/// # Ok::<(), queenc::Error>(())
/// ```
pub fn explain<'s>(subject: impl Into<Subject<'s>>, options: &Options) -> Result<Explanation> {
    explain_with_progress(subject, options, |_| {})
}

/// [`explain`], telling `so_far` what could be said if the work had to end now.
pub fn explain_with_progress<'s>(
    subject: impl Into<Subject<'s>>,
    options: &Options,
    so_far: impl Fn(Explanation),
) -> Result<Explanation> {
    let subject = subject.into();
    if let Subject::Dimacs(formula) = subject {
        return Err(Error::input(format!(
            "{} has no named constraints, so it cannot be explained",
            formula.name()
        )));
    }
    let options = &Options {
        on_improvement: None,
        lex_first: false,
        up_to_symmetry: false,
        ..options.started(subject, super::Task::Explain)?
    };
    let started = Instant::now();
    let answer = unknown_if_stopped(dispatch(subject, options), options)?;
    let word = Word::of(&answer);
    match answer.outcome {
        Outcome::Solved(solution) | Outcome::Optimal(solution) => {
            let mut freedom = Freedom {
                solution,
                solver: word.solver,
                is_unique: None,
                always: None,
                sometimes: None,
                was_stopped: true,
            };
            so_far(Explanation::Solvable(freedom.clone()));
            freedom.was_stopped = was_stopped(freedom::explore(subject, options, &mut freedom))?;
            Ok(Explanation::Solvable(freedom))
        }
        Outcome::Infeasible if let Some(assumption) = subject.assumption() => {
            Err(Error::input(format!("no solution was found, but {assumption}; give it bounds")))
        }
        Outcome::Infeasible => {
            Ok(Explanation::Conflict(find_conflict(subject, options, word, started, &so_far)?))
        }
        _ => Ok(Explanation::Unknown {}),
    }
}

/// The named constraints that the pins, blocked squares and saved answer of `instance` rule out, each by itself.
pub(crate) fn broken_constraints(instance: &Instance, options: &Options) -> Result<Vec<String>> {
    let mut oracle = Oracle::new(instance.into(), options)?;
    let parts = oracle.parts.clone();
    let is_given =
        |&member: &usize| !matches!(&parts[member], Part::Constraint(name) if name != Label::SHOWN);
    let (given, constraints): (Vec<usize>, Vec<usize>) = (0..parts.len()).partition(is_given);
    let mut broken = Vec::new();
    if let Verdict::Refuted(..) = oracle.ask(&given)? {
        return Ok(broken);
    }
    for member in constraints {
        let Part::Constraint(name) = &parts[member] else { continue };
        let members = given.iter().copied().merge([member]).collect_vec();
        if let Verdict::Refuted(..) = oracle.ask(&members)? {
            broken.push(name.clone());
        }
    }
    Ok(broken)
}

/// `word` is that of the answer that there is no solution, which was sought from `started` on.
fn find_conflict(
    subject: Subject<'_>,
    options: &Options,
    word: Word,
    started: Instant,
    so_far: &dyn Fn(Explanation),
) -> Result<Conflict> {
    let mut oracle = Oracle::new(subject, options)?;
    let parts = oracle.parts.clone();
    let unfinished = |core: &Core| Conflict {
        parts: core.members.iter().map(|&member| parts[member].clone()).collect(),
        is_minimal: false,
        instances: Vec::new(),
        are_instances_minimal: false,
        members: Vec::new(),
        solver: core.word.solver.clone(),
        evidence: core.word.evidence,
        reason: None,
        argument: None,
        is_argued_on_all: false,
        repair: None,
        repair_so_far: None,
        was_stopped: true,
    };
    let tell = |conflict: &Conflict| so_far(Explanation::Conflict(conflict.clone()));
    let tell_core = |core: &Core| so_far(Explanation::Conflict(unfinished(core)));

    let mut core = Core { members: (0..parts.len()).collect(), word };
    tell_core(&core);
    let shrunk = oracle.trim(&mut core).and_then(|()| {
        tell_core(&core);
        core.shrink(|members| oracle.ask(members), (&options.control, "shrinking the conflict"), tell_core)
    });
    let (is_minimal, reason) = (!was_stopped(shrunk)?, oracle.plain_reason(&core.members));
    let mut conflict = Conflict { is_minimal, reason, ..unfinished(&core) };
    if !is_minimal {
        return Ok(conflict);
    }
    if let Some(problem) = oracle.queens() {
        conflict.argument = argument::find(&conflict.argued_on(problem));
        if conflict.argument.is_none() && conflict.parts.len() < parts.len() {
            conflict.argument = argument::find(problem);
            conflict.is_argued_on_all = conflict.argument.is_some();
        }
    }
    tell(&conflict);

    instances::narrow_down(&oracle, &core, started.elapsed(), &mut conflict)?;
    if !conflict.are_instances_minimal && options.control.is_due() {
        return Ok(conflict);
    }
    tell(&conflict);

    let repaired = repair::fewest(&mut oracle, &core.members, subject.has_objective(), &mut |repair| {
        conflict.repair_so_far = Some(repair);
        tell(&conflict);
    });
    conflict.was_stopped = was_stopped(repaired)?;
    if !conflict.was_stopped {
        conflict.repair = conflict.repair_so_far.take();
    }
    Ok(conflict)
}

fn was_stopped(result: Result<()>) -> Result<bool> {
    match result {
        Err(error) if error.is_stop() => Ok(true),
        result => result.map(|()| false),
    }
}
