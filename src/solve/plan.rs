//! What follows from the options: whether they go together, and how to compile, run and report.

use std::sync::LazyLock;

use itertools::Itertools;

use super::{Options, Solver, engine};
use crate::backend::ilp;
use crate::check::{Answer, Evidence, Outcome};
use crate::compile::{Compiled, Recipe, Subject};
use crate::encode::{Encoding, Tuning};
use crate::error::{Error, Result};
use crate::search::Run;

impl Options {
    /// These options with the clock running and `Auto` narrowed by the other choices, or the reason
    /// why they do not go together.
    pub(super) fn started(&self, subject: Subject<'_>) -> Result<Self> {
        self.encoding.validate()?;
        self.require_solver()?;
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

    /// Refuses a solver that is not there, even for a problem that would not need it.
    pub(crate) fn require_solver(&self) -> Result<()> {
        match &self.outside {
            Some(outside) => outside.require_present(),
            None if self.solver.is_built_in() => Ok(()),
            None => Err(ilp::without_highs()),
        }
    }

    pub(super) fn require_complete(&self, task: &str) -> Result<()> {
        if self.solver.is_complete() || self.outside.is_some() {
            return Ok(());
        }
        let complete =
            Solver::ALL.iter().filter(|solver| solver.is_complete() && solver.is_built_in()).join(", ");
        Err(Error::input(format!("`{}` cannot {task}; these solvers can: {complete}", self.solver)))
    }

    /// Compiles so that every solution is kept, unless the caller wants one of each class.
    pub(super) fn compile<'s>(&self, subject: Subject<'s>) -> Result<Compiled<'s>> {
        Compiled::new(subject, self.recipe(), &self.control)
    }

    /// Compiles for one solution. An optimum survives the breaking of symmetries, which helps prove it.
    pub(super) fn compile_for_one<'s>(&self, subject: Subject<'s>) -> Result<Compiled<'s>> {
        let break_symmetry = self.up_to_symmetry || subject.has_objective();
        let may_be_greedy = engine::sat_backend(self).is_some();
        Compiled::new(subject, Recipe { break_symmetry, may_be_greedy, ..self.recipe() }, &self.control)
    }

    fn recipe(&self) -> Recipe {
        // Shards must all cut the same formula, whatever their seeds.
        let shuffle = self.seed.filter(|_| self.shard.is_none());
        Recipe { presolve: self.presolve, break_symmetry: self.up_to_symmetry, shuffle, ..Recipe::default() }
    }

    pub(super) fn run(&self) -> Run {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        Run {
            threads: self.threads.unwrap_or_else(|| *CORES),
            seed: self.seed.unwrap_or(0),
            shard: self.shard,
            control: self.control.clone(),
        }
    }

    /// The encoding, with `Auto` choosing for the solver.
    pub(crate) fn tuned_encoding(&self) -> Encoding {
        let is_varisat = self.outside.is_none() && self.solver == Solver::Varisat;
        Encoding { tuning: if is_varisat { Tuning::Varisat } else { Tuning::Cadical }, ..self.encoding }
    }

    pub(crate) fn solver_name(&self) -> &str {
        self.outside.as_ref().map_or(self.solver.name(), |outside| outside.name())
    }

    /// An outcome on the word of the chosen solver.
    pub(super) fn says(&self, outcome: Outcome) -> Answer {
        let word = if self.outside.is_some() { Evidence::Claimed } else { Evidence::Solver };
        Answer::new(outcome, self.solver_name(), word)
    }

    pub(crate) fn stopped(&self, outcome: Outcome) -> Answer {
        self.says(outcome).because(self.control.reason_for_stopping())
    }
}
