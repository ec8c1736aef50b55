//! Every solution, each once: listed or counted.

use std::collections::HashSet;
use std::ops::ControlFlow;

use itertools::Itertools;

use super::engine::{self, Engine};
use super::method::Method;
use super::plan::Task;
use super::{Options, board};
use crate::backend::Reply;
use crate::board::Symmetry;
use crate::check::{Answer, Evidence, Outcome, Solution};
use crate::compile::{Compiled, Subject};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Assignment, Constraint, Operand};
use crate::search::backtrack::Backtrack;

/// How many solutions there are, or how many were found before the search ended.
#[derive(Debug, Clone)]
pub struct Count {
    /// The solutions, or for a shard of a count up to symmetry, `divisor` times its share of them.
    pub(crate) weight: u128,
    pub(crate) divisor: u32,
    pub(crate) is_complete: bool,
    /// Who counted, and the reason for having no solution or not having finished. It holds no solution.
    pub(crate) ending: Answer,
}

impl Count {
    pub(crate) fn new(found: u128, is_complete: bool, ending: Answer) -> Self {
        Self { weight: found, divisor: 1, is_complete, ending }
    }

    /// The number of solutions, if the search finished. A shard of a count up to symmetry has none,
    /// since classes span shards.
    pub fn exact(&self) -> Option<u128> {
        (self.is_complete && self.divisor == 1).then_some(self.weight)
    }

    /// Whether the search ran to its end.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// The number of solutions known to exist.
    pub fn at_least(&self) -> u128 {
        self.weight / u128::from(self.divisor)
    }

    /// On whose word there are no more solutions.
    pub fn evidence(&self) -> Evidence {
        self.ending.evidence()
    }

    /// Why the search did not finish, or a plain reason for having no solution.
    pub fn reason(&self) -> Option<&str> {
        self.ending.reason()
    }

    /// The method that did the search.
    pub fn solver(&self) -> &str {
        self.ending.solver()
    }
}

/// Counts the solutions; where there is an objective, the optimal ones.
///
/// ```
/// use queenc::{Options, Problem};
///
/// let board = Problem::new(8)?;
/// assert_eq!(queenc::count(&board, &Options::new())?.exact(), Some(92));
/// assert_eq!(queenc::count(&board, &Options::new().up_to_symmetry(true))?.exact(), Some(12));
/// # Ok::<(), queenc::Error>(())
/// ```
pub fn count<'s>(subject: impl Into<Subject<'s>>, options: &Options) -> Result<Count> {
    let subject = subject.into();
    let options = &options.started(subject, Task::List)?;
    match options.on_the_board(subject).filter(|_| !subject.has_objective()) {
        Some(problem) => board::count(problem, options),
        None => list(subject, options, None),
    }
}

/// Calls `each` with every solution, or every optimal one, until it breaks off. No solution comes
/// twice, whatever helper and auxiliary variables there are.
///
/// ```
/// use std::ops::ControlFlow;
///
/// let mut first_columns = Vec::new();
/// queenc::for_each_solution(&queenc::Problem::new(4)?, &queenc::Options::new(), |answer| {
///     first_columns.extend(answer.solution().and_then(|board| board.queens().next()).map(|queen| queen.col));
///     ControlFlow::Continue(())
/// })?;
/// first_columns.sort();
/// assert_eq!(first_columns, [2, 3]);
/// # Ok::<(), queenc::Error>(())
/// ```
pub fn for_each_solution<'s>(
    subject: impl Into<Subject<'s>>,
    options: &Options,
    mut each: impl FnMut(Answer) -> ControlFlow<()>,
) -> Result<Count> {
    let subject = subject.into();
    list(subject, &options.started(subject, Task::List)?, Some(&mut each))
}

type Each<'e> = &'e mut dyn FnMut(Answer) -> ControlFlow<()>;

fn list(subject: Subject<'_>, options: &Options, each: Option<Each<'_>>) -> Result<Count> {
    if options.lex_first {
        return Err(Error::input(
            "the lexicographically first solution is one solution; it cannot be listed or counted",
        ));
    }
    let symmetries = if options.up_to_symmetry { subject.front_end().symmetries() } else { Vec::new() };
    let options = Options { on_improvement: None, ..options.clone() };
    let mut listing = Listing { options, each, symmetries, found: 0, broke_off: false, failure: None };
    let ending = listing.run(subject).and_then(|ending| listing.failure.take().map_or(Ok(ending), Err));
    let ending = match ending {
        Err(error) if error.is_stop() => listing.options.stopped(Outcome::Unknown(None)),
        ending => ending?.despite(subject.assumption()),
    };
    let is_complete = !listing.broke_off && !matches!(ending.outcome, Outcome::Unknown(_));
    Ok(Count::new(listing.found, is_complete, Answer { sharding: listing.options.sharding(), ..ending }))
}

pub(super) struct Listing<'e> {
    /// Its solver is the one at work.
    pub options: Options,
    /// None when the solutions are only counted.
    each: Option<Each<'e>>,
    /// Of a board's solutions that these map to each other, only the least is passed on.
    symmetries: Vec<Symmetry>,
    found: u128,
    broke_off: bool,
    failure: Option<Error>,
}

impl Listing<'_> {
    fn run(&mut self, subject: Subject<'_>) -> Result<Answer> {
        let optimum = match subject
            .has_objective()
            .then(|| super::dispatch(subject, &self.options))
            .transpose()?
            .map(|best| best.despite(subject.assumption()))
        {
            Some(Answer { outcome: Outcome::Optimal(best), .. }) => best.objective(),
            Some(Answer { outcome: Outcome::Unknown(_), reason, .. }) => {
                return Ok(Answer { reason, ..self.options.says(Outcome::Unknown(None)) });
            }
            Some(infeasible) => return Ok(infeasible),
            None => None,
        };
        match self.options.on_the_board(subject) {
            Some(problem) => board::list(problem, optimum, self),
            None => self.model(subject, optimum),
        }
    }

    fn model(&mut self, subject: Subject<'_>, optimum: Option<i64>) -> Result<Answer> {
        let compiled = self.options.compile(subject)?;
        if let Some(contradiction) = &compiled.ground.contradiction {
            return Ok(Answer::refuted(contradiction));
        }
        let successor;
        (self.options.method, successor) = self.options.listers(&compiled);
        let gave_up = match self.options.method {
            Method::Backtrack => self.backtrack(&compiled).map(|()| None),
            _ => self.block_one_by_one(&compiled, optimum),
        };
        drop(compiled);
        let can_restart = self.found == 0 || self.each.is_none();
        match (gave_up, successor) {
            (Err(error), Some(solver)) if error.kind() == ErrorKind::TooLarge && can_restart => {
                (self.options.method, self.found) = (solver.into(), 0);
                self.model(subject, optimum)
            }
            (Ok(Some(why)), _) => Ok(self.options.says(Outcome::Unknown(None)).because(why)),
            (ended, _) => ended.map(|_| self.options.says(Outcome::Exhausted)),
        }
    }

    pub fn offer(&mut self, solution: Result<Solution>) -> ControlFlow<()> {
        let solution = match solution {
            Ok(solution) => solution,
            Err(failure) => {
                self.failure = Some(failure);
                return ControlFlow::Break(());
            }
        };
        if let Some(n) = solution.placement().map(|board| board.n()) {
            let image =
                |symmetry: &Symmetry| solution.queens().map(|queen| symmetry.apply(queen, n)).sorted();
            if self.symmetries.iter().any(|symmetry| image(symmetry).lt(solution.queens())) {
                return ControlFlow::Continue(());
            }
        }
        self.found += 1;
        let flow = self
            .each
            .as_mut()
            .map_or(ControlFlow::Continue(()), |each| each(self.options.says(Outcome::finished(solution))));
        self.broke_off = flow.is_break();
        flow
    }

    fn backtrack(&mut self, compiled: &Compiled<'_>) -> Result<()> {
        let (search, run) = (Backtrack::for_model(compiled.model())?, self.options.run());
        let has_helpers = compiled.has_helpers();
        if has_helpers && run.shard.is_some() {
            return Err(Error::input(
                "a model with helper variables cannot be cut into shards, which could share a solution",
            ));
        }
        if self.each.is_none() && !has_helpers {
            self.found = search.count(&run)?;
            return Ok(());
        }
        let (shown, mut seen) = (compiled.shown(), HashSet::new());
        search.for_each(&run, &mut |on| {
            let assignment = Assignment::with_only(compiled.model(), on);
            if has_helpers
                && !seen
                    .insert(shown.iter().positions(|&variable| assignment.value(variable) == 1).collect_vec())
            {
                return ControlFlow::Continue(());
            }
            self.offer(compiled.check(&assignment))
        })
    }

    /// Forbids each solution as it is found. Returns the solver's reason if it gives up.
    fn block_one_by_one(&mut self, compiled: &Compiled<'_>, optimum: Option<i64>) -> Result<Option<String>> {
        let options = self.options.clone();
        let mut engine = engine::start(compiled, &options)?;
        engine.hold(compiled.model().objective().zip(optimum))?;
        let shown = compiled.shown();
        // No solution then contains another.
        let only_true = compiled.subject.front_end().is_packing();
        loop {
            options.control.proceed()?;
            match engine.solve(&[])? {
                Reply::Infeasible => return Ok(None),
                Reply::GaveUp(why, _) => return Ok(Some(why)),
                Reply::Solved(assignment) if self.offer(compiled.check(&assignment)).is_continue() => {
                    forbid(&mut *engine, &shown, &assignment, only_true)?;
                }
                Reply::Solved(_) => return Ok(None),
            }
        }
    }
}

fn forbid(
    engine: &mut dyn Engine,
    shown: &[Operand],
    assignment: &Assignment,
    only_true: bool,
) -> Result<()> {
    let mut differs = Vec::new();
    for &variable in shown {
        match (variable, assignment.value(variable)) {
            (Operand::Lit(_), 0) if only_true => {}
            (Operand::Lit(lit), value) => differs.push(lit.signed(value == 0)),
            (Operand::Int(int), value) => differs.push(!engine.equals(int, value)?),
        }
    }
    engine.add(Constraint::Clause(&differs))
}
