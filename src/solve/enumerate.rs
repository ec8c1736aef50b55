//! Every solution, each once: listed or counted.

use std::collections::HashSet;
use std::ops::ControlFlow;

use itertools::Itertools;

use super::engine::{self, Engine};
use super::method::Method;
use super::plan::Task;
use super::tuning::SAMPLED_ROWS;
use super::{Options, Solver, auto, direct, formula, most_queens};
use crate::backend::Reply;
use crate::board::{Problem, Square, Symmetry};
use crate::check::{Answer, Evidence, Outcome, Solution};
use crate::compile::{Compiled, Subject};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Assignment, Constraint, Operand};
use crate::queens::{Frame, Reduced};
use crate::search::backtrack::Backtrack;
use crate::search::min_conflicts::{self, Patience};
use crate::search::{self, Run};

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
    let backtracks = matches!(options.method, Method::Auto | Method::Backtrack);
    match subject {
        Subject::Board(problem) if backtracks && !problem.is_maximizing() => {
            let options = options.clone().solver(Solver::Backtrack);
            Ok(match search::count::count(problem, options.up_to_symmetry, &options.run()) {
                Ok(tally) => Count {
                    weight: if options.shard.is_some() {
                        tally.weight
                    } else {
                        tally.weight / u128::from(tally.divisor)
                    },
                    divisor: if options.shard.is_some() { tally.divisor } else { 1 },
                    is_complete: true,
                    ending: Answer { sharding: options.sharding(), ..options.says(Outcome::Exhausted) },
                },
                Err(error) if error.is_stop() => Count::abandoned(&options),
                Err(error) => return Err(error),
            })
        }
        _ => list(subject, options, None),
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
    let symmetries = match subject {
        Subject::Board(problem) if options.up_to_symmetry => Symmetry::of(problem),
        _ => Vec::new(),
    };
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

struct Listing<'e> {
    /// Its solver is the one at work.
    options: Options,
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
        match (&self.options.method, subject, optimum) {
            (Method::Auto, Subject::Board(problem), None) => return self.board(problem, true),
            (Method::Backtrack, Subject::Board(problem), None) => return self.board(problem, false),
            (Method::Auto | Method::Backtrack, Subject::Board(problem), Some(queens)) => {
                self.options.method = Method::Backtrack;
                most_queens::for_each(problem, queens as usize, &self.options.clone(), &mut |solution| {
                    self.offer(solution)
                })?;
            }
            (
                Method::Auto
                | Method::Backtrack
                | Method::Sat(_)
                | Method::Lcg
                | Method::Ilp(_)
                | Method::Outside(_),
                ..,
            ) => {
                let asked = self.options.clone();
                return match self.model(subject, optimum) {
                    // The engine has limits that a SAT solver lacks.
                    Err(error)
                        if error.kind() == ErrorKind::TooLarge
                            && (self.found == 0 || self.each.is_none())
                            && matches!(
                                (&asked.method, &self.options.method),
                                (Method::Auto, Method::Lcg)
                            ) =>
                    {
                        (self.options, self.found) = (asked.solver(Solver::SAT), 0);
                        self.model(subject, optimum)
                    }
                    ending => ending,
                };
            }
            (Method::Direct(_) | Method::Missing(_), ..) => unreachable!("the plan refuses it"),
        }
        Ok(self.options.says(Outcome::Exhausted))
    }

    fn model(&mut self, subject: Subject<'_>, optimum: Option<i64>) -> Result<Answer> {
        let compiled = self.options.compile(subject)?;
        if let Method::Auto = self.options.method {
            self.options.method = auto::enumerator(&compiled).into();
        }
        if compiled.contradiction.is_some() {
            return formula::solve(&compiled, &self.options);
        } else if let Method::Backtrack = self.options.method {
            self.backtrack(&compiled)?;
        } else if let Some(why) = self.block_one_by_one(&compiled, optimum)? {
            return Ok(self.options.says(Outcome::Unknown(None)).because(why));
        }
        Ok(self.options.says(Outcome::Exhausted))
    }

    fn offer(&mut self, solution: Result<Solution>) -> ControlFlow<()> {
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
            .map_or(ControlFlow::Continue(()), |each| each(self.options.says(formula::finished(solution))));
        self.broke_off = flow.is_break();
        flow
    }

    fn board(&mut self, problem: &Problem, may_sample: bool) -> Result<Answer> {
        let frame = match Frame::within_memory(problem)? {
            Ok(frame) => frame,
            Err(contradiction) => return Ok(direct::refuted(problem, &contradiction)),
        };
        let run = self.options.run();
        let mut seen: HashSet<Vec<Square>> = HashSet::new();
        self.options.method = Solver::MinConflicts.into();
        while may_sample && frame.open_count() > SAMPLED_ROWS {
            let run = Run { seed: run.seed.wrapping_add(seen.len() as u64), ..run.clone() };
            let sample = min_conflicts::solve(&frame, Patience::Brief, &run)?;
            let Some(placement) = sample.filter(|placement| seen.insert(placement.queens().collect())) else {
                break;
            };
            if self.offer(direct::checked(problem, placement)).is_break() {
                return Ok(self.options.says(Outcome::Exhausted));
            }
        }
        let reduced = match Reduced::within(&frame)? {
            Ok(reduced) => reduced,
            Err(contradiction) => return Ok(direct::refuted(problem, &contradiction)),
        };
        self.options.method = Method::Backtrack;
        Backtrack::for_board(&reduced)?.for_each(&run, &mut |on| match reduced
            .placement(on.iter().map(|&square| square as usize))
        {
            Ok(placement) if !seen.is_empty() && seen.contains(&placement.queens().collect_vec()) => {
                ControlFlow::Continue(())
            }
            placement => self.offer(placement.and_then(|placement| direct::checked(problem, placement))),
        })?;
        Ok(self.options.says(Outcome::Exhausted))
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
        // Every solution on a board has as many queens, so none contains another.
        let only_true = matches!(compiled.subject, Subject::Board(_));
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
