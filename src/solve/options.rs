//! What a caller may choose about solving.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::method::Method;
use crate::backend::OutsideSolver;
use crate::check::Solution;
use crate::control::Control;
use crate::encode::Encoding;
use crate::registry::registry;
use crate::search::{Shard, tabu};

registry! {
    /// A method of solving.
    ///
    /// A [`Control`] stops the direct methods within milliseconds and the SAT solvers at their next
    /// few conflicts, which on millions of clauses can take a second. microlp stops within about a
    /// tenth of a second once it has presolved; HiGHS sees only the deadline, and can overrun it by seconds. CaDiCaL aborts
    /// the process if memory runs out unforeseen, and obeys `CADICAL_*` environment variables.
    #[derive(Default)]
    pub enum Solver, called "solver" {
        /// On a board, the quickest method that reaches a verdict; on a model, a portfolio of solvers.
        #[default]
        Auto = "auto",
        /// The SAT solver CaDiCaL, with the `cadical` feature.
        Cadical = "cadical",
        /// The SAT solver varisat.
        Varisat = "varisat",
        /// The integer-programming solver microlp.
        Microlp = "microlp",
        /// The integer-programming solver HiGHS, with the `highs` feature.
        Highs = "highs",
        /// The constructions of Hoffman, Loessi and Moore. Incomplete.
        Construct = "construct",
        /// Min-conflicts local search. Incomplete.
        MinConflicts = "min-conflicts",
        /// Tabu search. Incomplete.
        Tabu = "tabu",
        /// Bit-parallel backtracking.
        Backtrack = "backtrack",
        /// Lazy clause generation: clause learning on the bounds of integers, with no encoding.
        Lcg = "lcg",
    }
}

registry! {
    /// How a SAT solver closes in on the optimum.
    pub enum Strategy, called "strategy" {
        /// Asks for ever better solutions.
        Descent = "descent",
        /// Raises the bound by asking for a solution just above it.
        Ascent = "ascent",
        /// Raises the bound by unsatisfiable cores.
        Cores = "cores",
    }
}

impl Solver {
    /// The SAT solver that is used where none is named.
    pub(crate) const SAT: Self = if cfg!(feature = "cadical") { Self::Cadical } else { Self::Varisat };

    /// Whether this build has it.
    pub fn is_built_in(self) -> bool {
        !matches!(Method::from(self), Method::Missing(_))
    }

    /// Whether it can tell that there is no solution.
    pub fn is_complete(self) -> bool {
        !matches!(Method::from(self), Method::Direct(_))
    }

    /// Whether the choice of an [`Encoding`] matters to it.
    pub fn takes_clauses(self) -> bool {
        matches!(Method::from(self), Method::Auto | Method::Sat(_))
    }
}

/// How to solve. The defaults suit most problems.
///
/// ```
/// use queenc::{Amo, Encoding, Options, Solver};
///
/// let options = Options::new()
///     .solver(Solver::Varisat)
///     .encoding(Encoding::new().amo(Amo::Ladder))
///     .time_limit(std::time::Duration::from_secs(10));
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Options {
    pub(crate) method: Method,
    pub(crate) encoding: Encoding,
    pub(crate) presolve: bool,
    pub(crate) seed: Option<u64>,
    pub(crate) threads: Option<usize>,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) control: Control,
    pub(crate) gap: Option<f64>,
    pub(crate) hint: Arc<[(String, Vec<i64>, i64)]>,
    pub(crate) strategy: Option<Strategy>,
    pub(crate) lex_first: bool,
    pub(crate) up_to_symmetry: bool,
    pub(crate) shard: Option<Shard>,
    pub(crate) tabu: tabu::Settings,
    pub(crate) on_tabu_move: Option<Listener<str>>,
    pub(crate) on_improvement: Option<Listener<Solution>>,
}

/// A function that is told of events.
pub(crate) struct Listener<T: ?Sized>(pub Arc<dyn Fn(&T) + Send + Sync>);

impl Options {
    /// The solver `Auto`, with presolve, on every core, with no time limit.
    pub fn new() -> Self {
        Self {
            method: Method::Auto,
            encoding: Encoding::new(),
            presolve: true,
            seed: None,
            threads: None,
            time_limit: None,
            control: Control::new(),
            gap: None,
            hint: Arc::default(),
            strategy: None,
            lex_first: false,
            up_to_symmetry: false,
            shard: None,
            tabu: tabu::Settings::default(),
            on_tabu_move: None,
            on_improvement: None,
        }
    }

    /// An embedded solver.
    pub fn solver(self, solver: Solver) -> Self {
        Self { method: solver.into(), ..self }
    }

    /// Another program as the solver.
    pub fn outside_solver(self, solver: OutsideSolver) -> Self {
        Self { method: Method::Outside(solver), ..self }
    }

    /// How constraints become clauses. `Auto` then uses a SAT solver, so that the choice counts.
    pub fn encoding(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    /// Whether a board is presolved and a model simplified. Without, `Auto` gives a board's textbook
    /// formula to a SAT solver.
    pub fn presolve(self, presolve: bool) -> Self {
        Self { presolve, ..self }
    }

    /// Seeds local search, and shuffles the formula for the solvers that take one. With one thread,
    /// the same options give the same answer every time.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// The most threads to use.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads.max(1)), ..self }
    }

    /// How long each call may take.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Lets another thread stop the work.
    pub fn control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// Has [`solve`](fn@crate::solve) stop once the bound is within this share of the best objective. The outcome
    /// is then [`Outcome::Solved`](crate::Outcome::Solved), with its [bound](crate::Answer::bound).
    pub fn gap(self, gap: f64) -> Self {
        Self { gap: Some(gap), ..self }
    }

    /// Values to start from, each with its variable's name and index, as [`Solution::values`] gives them. They may
    /// be partial or no longer valid, and a variable that the model lacks is passed over.
    pub fn hint(self, values: impl IntoIterator<Item = (String, Vec<i64>, i64)>) -> Self {
        Self { hint: values.into_iter().collect(), ..self }
    }

    /// Has a SAT solver optimise in this one way, where it would share its work among several. `Auto` then uses a
    /// SAT solver.
    pub fn strategy(self, strategy: Strategy) -> Self {
        Self { strategy: Some(strategy), ..self }
    }

    /// Asks [`solve`](crate::solve) for the lexicographically first solution: on a board, the
    /// leftmost queens from the top; in a model, true before false and small before large.
    pub fn lex_first(self, lex_first: bool) -> Self {
        Self { lex_first, ..self }
    }

    /// Keeps one solution of each class under the problem's symmetries.
    pub fn up_to_symmetry(self, up_to_symmetry: bool) -> Self {
        Self { up_to_symmetry, ..self }
    }

    /// Searches only one piece of the whole. [`merge`](crate::present::merge) joins the pieces' reports.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

    /// The settings of [`Solver::Tabu`].
    pub fn tabu(self, tabu: tabu::Settings) -> Self {
        Self { tabu, ..self }
    }

    /// Calls `listener` with an account, for people, of each iteration of [`Solver::Tabu`].
    pub fn on_tabu_move(self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { on_tabu_move: Some(Listener(Arc::new(listener))), ..self }
    }

    /// Calls `listener` with each better solution while an objective is optimised.
    pub fn on_improvement(self, listener: impl Fn(&Solution) + Send + Sync + 'static) -> Self {
        Self { on_improvement: Some(Listener(Arc::new(listener))), ..self }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: ?Sized> Clone for Listener<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T: ?Sized> fmt::Debug for Listener<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Listener")
    }
}
