//! What every SAT solver offers, and what only some do.

use crate::control::Control;
use crate::encode::{Formula, Size, Tuning};
use crate::error::Result;
use crate::model::Lit;
use crate::os::ScratchFile;

/// How to make one kind of SAT solver.
#[derive(Debug)]
pub(crate) struct SatBackend {
    pub name: &'static str,
    pub start: Start<dyn SatSolver>,
    /// About how many bytes it needs for a formula, or an error if it cannot take it at all.
    pub memory: fn(Size) -> Result<u64>,
    pub tuning: Tuning,
    /// For a solver that can leave a question undecided, and take it up again on another thread.
    pub start_resumable: Option<Start<Resumable>>,
}

pub(crate) type Start<S> = fn(Setup, &Control) -> Result<Box<S>>;
pub(crate) type Resumable = dyn SatSolver + Send;

impl SatBackend {
    /// The one that is used where none is named.
    pub const DEFAULT: &Self = cfg_select! {
        feature = "cadical" => &super::cadical::BACKEND,
        _ => &super::varisat::BACKEND,
    };
}

/// What a SAT solver is told before its first clause.
#[derive(Debug, Default)]
#[cfg_attr(not(feature = "cadical"), expect(dead_code, reason = "varisat heeds only some"))]
pub(crate) struct Setup {
    /// The number of variables before the first fresh one.
    pub own: u32,
    /// Of the formula that is about to be loaded.
    pub size: Size,
    /// Its first decisions are to make these true, in order. No variable comes twice.
    pub greedy: Vec<Lit>,
    /// Whether it will be asked many questions.
    pub is_incremental: bool,
    /// Whether to start from the opposite assignment, so as not to repeat the search of another like it.
    pub is_contrary: bool,
    /// Where to write a DRAT proof, as text. There can then be no assumptions and nothing greedy.
    pub proof: Option<ScratchFile>,
}

#[derive(Debug)]
pub(crate) enum Verdict<T = Vec<bool>> {
    /// With the value of each variable.
    Satisfiable(T),
    /// With assumptions that cannot hold together, which are none if the clauses cannot.
    Unsatisfiable(Vec<Lit>),
    /// The budget ran out.
    #[cfg_attr(not(feature = "cadical"), expect(dead_code, reason = "varisat keeps no budget"))]
    Undecided,
}

/// An incremental SAT solver.
pub(crate) trait SatSolver: Formula {
    /// Stops after so many `conflicts`, if it is [`Resumable`]. When the solver's [`Control`] is due, the
    /// error is of the kind `Stopped`.
    fn solve(&mut self, assumptions: &[Lit], conflicts: Option<u32>) -> Result<Verdict>;

    /// All its work so far, in units of about a microsecond.
    fn work(&self) -> u64;

    /// Ends the proof that [`Setup`] asked for.
    fn finish_proof(&mut self) -> Result<()>;
}

impl Setup {
    /// For a formula whose variables are all there from the start.
    pub fn over(variables: u32) -> Self {
        Self { own: variables, size: Size::over(variables), ..Self::default() }
    }
}
