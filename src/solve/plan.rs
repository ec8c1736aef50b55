//! Resolves a subject, a task and options to a method, once, and says how to compile, run and report for it.

use std::sync::LazyLock;

use itertools::Itertools;

use super::method::Method;
use super::{Options, Solver, Strategy};
use crate::backend::{Reply, SatBackend};
use crate::board::Problem;
use crate::check::{Answer, Outcome, Sharding};
use crate::compile::{Compiled, Recipe, Subject};
use crate::encode::{Encoding, IntEncoding, Tuning};
use crate::error::{Error, Hint, Result};
use crate::model::Takes;
use crate::search::Run;
use crate::search::backtrack::Backtrack;
use crate::simplify::Keep;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Task {
    /// Find one solution, or the best.
    Solve,
    /// Find the lexicographically first.
    First,
    /// List or count them.
    List,
    Prove,
    Explain,
}

/// Who looks for a refutation.
pub(super) struct Prover {
    pub backend: &'static SatBackend,
    /// Whether backtracking races it.
    pub may_search: bool,
}

impl Task {
    fn suits(self, method: &Method, is_board: bool) -> bool {
        match method {
            Method::Auto | Method::Sat(_) => true,
            Method::Backtrack | Method::Lcg | Method::Ilp(_) | Method::Outside(_) => self != Self::Prove,
            Method::Direct(_) => self == Self::Solve && is_board,
            Method::Missing(_) => false,
        }
    }
}

impl Options {
    /// These options with the clock running and a method that can do `task`, or the reason why there is none.
    pub(super) fn started(&self, subject: Subject<'_>, task: Task) -> Result<Self> {
        self.encoding.validate()?;
        self.require_solver()?;
        let mut options = self.clone();
        if let Some(limit) = options.time_limit.take() {
            options.control = options.control.with_time_limit(limit);
        }
        if subject.has_objective() {
            options.control = options.control.watching_memory();
        }
        if self.gap.is_some_and(|gap| !(0.0..=f64::MAX).contains(&gap)) {
            return Err(Error::input("a gap is a share such as 0.01, and is not negative"));
        }
        // Every other task builds on a true optimum.
        options.gap.take_if(|_| task != Task::Solve);
        let is_board = subject.queens().is_some();
        let needs_formula = task == Task::Prove
            || self.encoding != Encoding::new()
            || self.strategy.is_some()
            || is_board && !self.presolve;
        options.method = match &self.method {
            Method::Auto if self.shard.is_some() && task != Task::Prove => Method::Backtrack,
            Method::Auto if needs_formula => Solver::SAT.into(),
            method => method.clone(),
        };
        if !task.suits(&options.method, is_board) {
            return Err(options.inability(task, is_board));
        }
        let is_resumable =
            matches!(options.method, Method::Sat(backend) if backend.start_resumable.is_some());
        if let Some(strategy) =
            self.strategy.filter(|&strategy| strategy != Strategy::Descent && !is_resumable)
        {
            return Err(Error::input(format!("only cadical can optimise by the strategy `{strategy}`")));
        }
        if self.shard.is_some()
            && (!matches!(options.method, Method::Backtrack) || self.lex_first || subject.has_objective())
        {
            return Err(Error::input(
                "only the plain search of the solver `backtrack` can be cut into shards",
            ));
        }
        Ok(options)
    }

    /// [`Self::started`] for a proof.
    pub(super) fn started_for_proof(&self, subject: Subject<'_>) -> Result<(Self, Prover)> {
        // The search's proof rests on unit propagation, which someone's own encoding may not give.
        let may_search = matches!(self.method, Method::Auto)
            && subject.front_end().is_packing()
            && !subject.has_objective()
            && self.encoding.custom_amo.is_none();
        let options = self.started(subject, Task::Prove)?;
        match options.method {
            Method::Sat(backend) => Ok((options, Prover { backend, may_search })),
            _ => Err(options.inability(Task::Prove, false)),
        }
    }

    /// The problem, if the [board's own methods](super::board) are to have it.
    pub(super) fn on_the_board<'s>(&self, subject: Subject<'s>) -> Option<&'s Problem> {
        subject
            .queens()
            .filter(|_| matches!(self.method, Method::Auto | Method::Direct(_) | Method::Backtrack))
    }

    /// Who lists the solutions of `compiled`, and who takes over if it is too large for that one.
    pub(super) fn listers(&self, compiled: &Compiled<'_>) -> (Method, Option<Solver>) {
        let (Method::Auto, model) = (&self.method, compiled.model()) else {
            return (self.method.clone(), None);
        };
        if model.objective().is_none() && !compiled.has_helpers() && Backtrack::for_model(model).is_ok() {
            (Method::Backtrack, None)
        } else if model.is_propositional() {
            (Solver::SAT.into(), None)
        } else {
            // The engine has limits that a SAT solver lacks.
            (Method::Lcg, Some(Solver::SAT))
        }
    }

    /// Refuses a solver that is not there, even for a problem that would not need it.
    pub(crate) fn require_solver(&self) -> Result<()> {
        match &self.method {
            Method::Outside(program) => program.require_present(),
            Method::Missing(solver) => Err(Error::input(format!(
                "this queenc was built without {solver}; build it with the Cargo feature `{solver}`, or use another solver"
            ))
            .with_hint(Hint::Solver(if *solver == Solver::Highs { "microlp" } else { "varisat" }))),
            Method::Auto | Method::Direct(_) | Method::Backtrack | Method::Sat(_) | Method::Lcg | Method::Ilp(_) => Ok(()),
        }
    }

    /// The refusal of a method that cannot do `task`.
    fn inability(&self, task: Task, is_board: bool) -> Error {
        let lack = match task {
            Task::Prove => "gives no proof",
            _ if !is_board => "cannot solve a model",
            Task::Solve => "cannot solve a board",
            Task::First => "cannot find the first solution",
            Task::List => "cannot list or count solutions",
            Task::Explain => "cannot explain a problem",
        };
        let able = Solver::ALL.iter().filter(|&&solver| task.suits(&solver.into(), is_board)).join(", ");
        Error::input(format!("`{}` {lack}; these solvers can: {able}", self.method.name()))
    }

    pub(super) fn sharding(&self) -> Option<Sharding> {
        let Self { up_to_symmetry, presolve, .. } = *self;
        self.shard.map(|shard| Sharding { index: shard.index, count: shard.count, up_to_symmetry, presolve })
    }

    /// How to compile so that every solution is kept, unless the caller wants one of each class.
    pub(super) fn recipe(&self) -> Recipe {
        let keep = match self.method {
            Method::Outside(_) => Keep::Declared,
            _ => Keep::Solutions,
        };
        Recipe {
            presolve: self.presolve,
            keep,
            takes: if let Method::Lcg = self.method { super::lazy::TAKES } else { Takes::NOTHING },
            may_dissolve_integers: self.encoding.int == IntEncoding::Auto
                && !matches!(self.method, Method::Lcg),
            break_symmetry: self.up_to_symmetry,
            // Shards must all cut the same formula, whatever their seeds.
            shuffle: self.seed.filter(|_| self.shard.is_none()),
            ..Recipe::default()
        }
    }

    /// How to compile for one solution. An optimum survives the breaking of symmetries, which helps prove it.
    pub(super) fn recipe_for_one(&self, subject: Subject<'_>) -> Recipe {
        let recipe = self.recipe();
        let keep = if recipe.keep == Keep::Solutions { Keep::Optimum } else { recipe.keep };
        Recipe { break_symmetry: self.up_to_symmetry || subject.has_objective(), keep, ..recipe }
    }

    pub(super) fn compile<'s>(&self, subject: Subject<'s>) -> Result<Compiled<'s>> {
        let recipe = self.recipe();
        // What `Auto` cannot list by backtracking or as clauses, the engine lists.
        let takes = if let Method::Auto = self.method { super::lazy::TAKES } else { recipe.takes };
        self.compile_by(subject, Recipe { takes, ..recipe })
    }

    pub(super) fn compile_for_one<'s>(&self, subject: Subject<'s>) -> Result<Compiled<'s>> {
        self.compile_by(subject, self.recipe_for_one(subject))
    }

    fn compile_by<'s>(&self, subject: Subject<'s>, recipe: Recipe) -> Result<Compiled<'s>> {
        // The simplifier may negate a literal of a line, and backtracking could then no longer take the model.
        let may_backtrack =
            matches!((&self.method, recipe.keep), (Method::Backtrack, _) | (Method::Auto, Keep::Solutions));
        if may_backtrack && recipe.presolve && !subject.front_end().presolves() {
            let as_written = Compiled::new(subject, Recipe { presolve: false, ..recipe }, &self.control)?;
            if Backtrack::for_model(as_written.model()).is_ok() {
                return Ok(as_written);
            }
        }
        Compiled::new(subject, recipe, &self.control)
    }

    pub(super) fn run(&self) -> Run {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        Run {
            threads: if cfg!(feature = "os") { self.threads.unwrap_or_else(|| *CORES) } else { 1 },
            seed: self.seed.unwrap_or(0),
            shard: self.shard,
            control: self.control.clone(),
        }
    }

    /// The encoding, with `Auto` choosing for the solver.
    pub(crate) fn tuned_encoding(&self) -> Encoding {
        match self.method {
            Method::Sat(backend) if self.encoding.tuning == Tuning::default() => {
                Encoding { tuning: backend.tuning, ..self.encoding }
            }
            _ => self.encoding,
        }
    }

    /// An outcome on the word of the chosen solver.
    pub(super) fn says(&self, outcome: Outcome) -> Answer {
        Answer::new(outcome, self.method.name(), self.method.evidence())
    }

    /// The solver's reply to a question that is narrower than the problem, and so says nothing for a scoreboard.
    pub(super) fn passes_on(&self, compiled: &Compiled<'_>, reply: Reply) -> Result<Answer> {
        Ok(match reply {
            Reply::Infeasible => self.says(Outcome::Infeasible),
            Reply::Solved(assignment) => self.says(Outcome::finished(compiled.check(&assignment)?)),
            Reply::GaveUp(why, _) => self.says(Outcome::Unknown(None)).because(why),
        })
    }

    pub(crate) fn stopped(&self, outcome: Outcome) -> Answer {
        self.says(outcome).because(self.control.reason_for_stopping())
    }
}
