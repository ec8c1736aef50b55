//! Dispatch: which method gets a problem, and what is built on single answers.

mod auto;
mod direct;
mod engine;
mod enumerate;
mod explain;
mod formula;
mod lex_first;
mod most_queens;
mod options;
mod proof;
mod race;

use std::sync::LazyLock;

pub use enumerate::{Count, count, for_each_solution};
pub(crate) use explain::explain_aloud;
pub use explain::{Conflict, Explanation, Freedom, Part, Repair, explain};
pub(crate) use options::Listener;
pub use options::{Options, Solver};
pub use proof::solve_with_proof;

use crate::check::{Answer, Evidence, Outcome};
use crate::compile::{Compiled, Recipe, Subject};
use crate::encode::Encoding;
use crate::error::{Error, ErrorKind, Result};
use crate::queens::Frame;
use crate::search::Run;

/// Finds one solution, or the best one, or that there is none. Every solution is checked.
///
/// ```
/// use queenc::{Options, Outcome, Problem};
///
/// let nauck = Problem::new(8)?.with_pins([(5, 2), (4, 4)])?;
/// let answer = queenc::solve(&nauck, &Options::new().lex_first(true))?;
/// let Outcome::Solved(solution) = answer.outcome() else { panic!("it has two solutions") };
/// let columns: Vec<u32> = solution.queens().map(|queen| queen.col).collect();
/// assert_eq!(columns, [5, 1, 8, 4, 2, 7, 3, 6]);
/// # Ok::<(), queenc::Error>(())
/// ```
pub fn solve<'s>(subject: impl Into<Subject<'s>>, options: &Options) -> Result<Answer> {
    let subject = subject.into();
    let options = &options.started(subject)?;
    let answer =
        if options.lex_first { lex_first::solve(subject, options) } else { dispatch(subject, options) };
    let mut answer = unknown_if_stopped(answer, options)?;
    if let (Subject::Board(problem), Outcome::Infeasible, None) = (subject, &answer.outcome, &answer.reason) {
        // Without presolve, nothing has yet named pins that clash.
        answer.reason = Frame::new(problem).err().map(|clash| clash.describe(problem));
    }
    if options.shard.is_some() && matches!(answer.outcome, Outcome::Infeasible) {
        answer.outcome = Outcome::Exhausted;
    }
    Ok(answer)
}

/// Being stopped is an error here, so that callers can use `?`.
fn dispatch(subject: Subject<'_>, options: &Options) -> Result<Answer> {
    options.control.proceed()?;
    match (subject, options.solver) {
        _ if options.outside.is_some() => formula::solve(&options.compile_for_one(subject)?, options),
        (_, Solver::Auto) => auto::solve(subject, options),
        (Subject::Board(problem), Solver::Construct | Solver::MinConflicts | Solver::Tabu) => {
            direct::search(problem, options)
        }
        (Subject::Board(problem), Solver::Backtrack) if options.presolve => {
            direct::backtrack(problem, options)
        }
        _ => formula::solve(&options.compile_for_one(subject)?, options),
    }
}

fn unknown_if_stopped(answer: Result<Answer>, options: &Options) -> Result<Answer> {
    match answer {
        Err(error) if error.kind() == ErrorKind::Stopped => Ok(options.stopped(Outcome::Unknown(None))),
        answer => answer,
    }
}

impl Options {
    /// These options with the clock running and `Auto` narrowed by the other choices, or the reason
    /// why they do not go together.
    fn started(&self, subject: Subject<'_>) -> Result<Self> {
        self.encoding.validate()?;
        let mut options = self.clone();
        if let Some(limit) = options.time_limit.take() {
            options.control = options.control.with_time_limit(limit);
        }
        let is_board = matches!(subject, Subject::Board(_));
        options.solver = match self.solver {
            Solver::Auto if self.shard.is_some() => Solver::Backtrack,
            Solver::Auto if self.encoding != Encoding::new() || is_board && !self.presolve => Solver::Cadical,
            solver => solver,
        };
        if !is_board {
            options.require_complete("solve a model")?;
        }
        if self.shard.is_some() {
            let optimizes = subject.has_objective();
            if options.solver != Solver::Backtrack || self.outside.is_some() || self.lex_first || optimizes {
                return Err(Error::input(
                    "only the plain search of the solver `backtrack` can be cut into shards",
                ));
            }
        }
        Ok(options)
    }

    fn require_complete(&self, task: &str) -> Result<()> {
        if self.solver.is_complete() || self.outside.is_some() {
            return Ok(());
        }
        let complete: Vec<_> =
            Solver::ALL.iter().filter(|solver| solver.is_complete()).map(|solver| solver.name()).collect();
        Err(Error::input(format!(
            "`{}` cannot {task}; these solvers can: {}",
            self.solver,
            complete.join(", ")
        )))
    }

    /// Compiles so that every solution is kept, unless the caller wants one of each class.
    fn compile<'s>(&self, subject: Subject<'s>) -> Result<Compiled<'s>> {
        Compiled::new(subject, self.recipe(), &self.control)
    }

    /// Compiles for one solution. An optimum survives the breaking of symmetries, which helps prove it.
    fn compile_for_one<'s>(&self, subject: Subject<'s>) -> Result<Compiled<'s>> {
        let break_symmetry = self.up_to_symmetry || subject.has_objective();
        let may_be_greedy = engine::sat_backend(self).is_some();
        Compiled::new(subject, Recipe { break_symmetry, may_be_greedy, ..self.recipe() }, &self.control)
    }

    fn recipe(&self) -> Recipe {
        // Shards must all cut the same formula, whatever their seeds.
        let shuffle = self.seed.filter(|_| self.shard.is_none());
        Recipe { presolve: self.presolve, break_symmetry: self.up_to_symmetry, shuffle, ..Recipe::default() }
    }

    fn run(&self) -> Run {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        Run {
            threads: self.threads.unwrap_or_else(|| *CORES),
            seed: self.seed.unwrap_or(0),
            shard: self.shard,
            control: self.control.clone(),
        }
    }

    /// The format of what the solver is given, if it is given a formula at all.
    #[cfg(feature = "cli")]
    pub(crate) fn formula_format(&self, subject: Subject<'_>) -> Option<crate::Format> {
        match (&self.outside, self.solver) {
            (Some(outside), _) if outside.format != crate::Format::Dimacs => Some(outside.format),
            (None, Solver::Microlp | Solver::Highs) => Some(crate::Format::Lp),
            (Some(_), _) | (None, Solver::Cadical | Solver::Varisat) => {
                Some(if subject.has_objective() { crate::Format::Wcnf } else { crate::Format::Dimacs })
            }
            _ => None,
        }
    }

    pub(crate) fn solver_name(&self) -> &str {
        self.outside.as_ref().map_or(self.solver.name(), |outside| outside.name())
    }

    /// An outcome on the word of the chosen solver.
    fn says(&self, outcome: Outcome) -> Answer {
        let word = if self.outside.is_some() { Evidence::Claimed } else { Evidence::Solver };
        Answer::new(outcome, self.solver_name(), word)
    }

    pub(crate) fn stopped(&self, outcome: Outcome) -> Answer {
        self.says(outcome).because(self.control.reason_for_stopping())
    }
}

/// [`solve`], with the seconds it took once the formula, if there is one, was compiled and shuffled.
#[cfg(feature = "cli")]
pub(crate) fn solve_timed(subject: Subject<'_>, options: &Options) -> Result<(Answer, f64)> {
    let options = &options.started(subject)?;
    let compiled = options
        .formula_format(subject)
        .map(|_| match options.seed {
            // A shuffle is to be a shuffle, with no helpful order laid over it.
            Some(_) if !subject.has_objective() => options.compile(subject),
            _ => options.compile_for_one(subject),
        })
        .transpose()?;
    let start = std::time::Instant::now();
    let answer =
        compiled.map_or_else(|| dispatch(subject, options), |compiled| formula::solve(&compiled, options));
    Ok((unknown_if_stopped(answer, options)?, start.elapsed().as_secs_f64()))
}

/// Refuses a formula for an embedded SAT solver that would not fit in `memory` bytes.
#[cfg(feature = "cli")]
pub(crate) fn require_fit(subject: Subject<'_>, options: &Options, memory: u64) -> Result<()> {
    let backend = engine::sat_backend(options).unwrap_or(crate::backend::cadical::BACKEND);
    let fits = |size| crate::limits::require_within((backend.memory)(size)?, memory, "the solver");
    crate::lower::Cnf::new(
        options.compile_for_one(subject)?.model(),
        options.encoding,
        &options.control,
        fits,
    )
    .map(drop)
}
