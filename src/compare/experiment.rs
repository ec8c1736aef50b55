//! What is to be measured, and the loop that measures it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::{Itertools, iproduct};

use super::job::{Contender, Job, Message, Source, Task};
use super::run::{self, Case, Conditions, Configuration, Ending, Origin, Run, Setup, Sizes, digest};
use super::{Results, isolate, system};
use crate::backend::OutsideSolver;
use crate::check::Dimacs;
use crate::compile::Subject;
use crate::control::Control;
use crate::encode::Encoding;
use crate::error::{Error, Result};
use crate::lang::{Decimal, Instance};
use crate::limits;
use crate::search::Shard;
use crate::solve::{Solver, Strategy, measure};
use crate::text::is_stdin;

/// The plan is held in memory, and so are the results.
const MOST_RUNS: usize = 1_000_000;

/// Every problem, with every solver, with every encoding that applies, several times.
#[derive(Debug, Clone)]
#[must_use]
pub struct Experiment<'s> {
    problems: Vec<(Case, Source<'s>)>,
    encodings: Vec<Encoding>,
    contenders: Vec<Contender>,
    presolve: bool,
    repeats: u32,
    seed: u64,
    shuffle: bool,
    threads: usize,
    time_limit: Duration,
    memory_limit: Option<u64>,
    bound: Option<Decimal>,
    strategy: Option<Strategy>,
    shard: Option<Shard>,
    worker: Option<PathBuf>,
    command: Option<String>,
}

/// What one row is about.
struct Trial<'e> {
    case: &'e Case,
    source: &'e Source<'e>,
    contender: &'e Contender,
    /// None if the solver takes no clauses, or they are not ours.
    encoding: Option<Encoding>,
    has_formula: bool,
}

impl<'s> Experiment<'s> {
    /// No problem or solver yet, the default encoding, presolve, and 3 runs of at most 10 seconds on one
    /// thread, shuffled from the seed 1.
    pub fn new() -> Self {
        Self {
            problems: Vec::new(),
            encodings: vec![Encoding::new()],
            contenders: Vec::new(),
            presolve: true,
            repeats: 3,
            seed: 1,
            shuffle: true,
            threads: 1,
            time_limit: Duration::from_secs(10),
            memory_limit: None,
            bound: None,
            strategy: None,
            shard: None,
            worker: None,
            command: None,
        }
    }

    /// Adds a problem. A runs file knows a model built in code by this `name` alone.
    pub fn problem(self, name: &str, subject: impl Into<Subject<'s>>) -> Self {
        self.with_subject(name, subject.into(), None)
    }

    /// Adds the `instance` of the model `name` in which `parameter` has `value`. Plots are drawn against it.
    pub fn swept(self, name: &str, parameter: &str, value: i64, instance: &'s Instance) -> Self {
        self.with_subject(name, instance.into(), Some((parameter, value)))
    }

    /// Adds a DIMACS CNF file of anyone's. It is shuffled like the others, and not presolved.
    pub fn formula(mut self, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if path.metadata().is_ok_and(|file| !file.is_file()) || is_stdin(path) {
            return Err(Error::unreadable(
                path,
                "each run reads a formula again, so it must be a plain file",
            ));
        }
        let case = Case::new(&path.display().to_string(), (&Dimacs::read(path)?).into(), None);
        self.problems.push((case, Source::Formula(path.to_owned())));
        Ok(self)
    }

    fn with_subject(mut self, name: &str, subject: Subject<'s>, swept: Option<(&str, i64)>) -> Self {
        self.problems.push((Case::new(name, subject, swept), Source::Subject(subject)));
        self
    }

    /// The encodings to compare, in place of the default.
    pub fn encodings(self, encodings: impl IntoIterator<Item = Encoding>) -> Self {
        let name = |encoding: &Encoding| Configuration::new(String::new(), Some(*encoding));
        let encodings = encodings.into_iter().unique_by(name).pad_using(1, |_| Encoding::new()).collect();
        Self { encodings, ..self }
    }

    /// Adds an embedded solver.
    pub fn solver(mut self, solver: Solver) -> Self {
        self.contenders.push(Contender::Embedded(solver));
        self
    }

    /// Adds another program as a solver.
    pub fn outside_solver(mut self, solver: OutsideSolver) -> Self {
        self.contenders.push(Contender::Outside(solver.to_string()));
        self
    }

    /// As [`Options::presolve`](crate::Options::presolve).
    pub fn presolve(self, presolve: bool) -> Self {
        Self { presolve, ..self }
    }

    /// The runs of each row. With 0, only the sizes are measured.
    pub fn repeats(self, repeats: u32) -> Self {
        Self { repeats, ..self }
    }

    /// The seed of the first run's shuffle, counted up for the next ones.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Whether formulas are shuffled. Without, each run has the formula's own order.
    pub fn shuffle(self, shuffle: bool) -> Self {
        Self { shuffle, ..self }
    }

    /// The threads of each run.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: threads.max(1), ..self }
    }

    /// How long each run may take, grounding included.
    pub fn time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// The bytes that each run may hold, which takes a [`Self::worker`]. The default is three quarters
    /// of what is free.
    pub fn memory_limit(self, bytes: u64) -> Self {
        Self { memory_limit: Some(bytes), ..self }
    }

    /// Asks for an objective of `bound` or better, as [`Export::bound`](crate::Export::bound) does, in place of
    /// the best one. A run is then one call to the solver.
    pub fn bound(self, bound: impl Into<Decimal>) -> Self {
        Self { bound: Some(bound.into()), ..self }
    }

    /// How the SAT solvers optimise. Without, CaDiCaL shares its work among several strategies.
    pub fn strategy(self, strategy: Strategy) -> Self {
        Self { strategy: Some(strategy), ..self }
    }

    /// Does only this share of the runs. [`Results::read`] joins the shards' files.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

    /// Gives each run a process of its own, so that limits are hard, a crash is a marked row, and memory
    /// is measured. `program` must call [`work`](super::work) when its argument is
    /// [`WORKER_COMMAND`](super::WORKER_COMMAND), as the `queenc` of this release does. A model built in
    /// code and a custom encoding cannot be handed to it.
    pub fn worker(self, program: impl Into<PathBuf>) -> Self {
        Self { worker: Some(program.into()), ..self }
    }

    /// The command that reports are to state.
    pub fn command(self, command: impl Into<String>) -> Self {
        Self { command: Some(command.into()), ..self }
    }

    /// Refuses now a formula that would not fit the memory limit, which [`Self::run`] makes a marked row.
    /// Grounding the models for this gets the time of one run in all; what is left then is not checked.
    pub fn require_fit(&self, control: &Control) -> Result<()> {
        let (limited, memory) = (control.clone().with_time_limit(self.time_limit), self.memory());
        for trial in self.trials()?.iter().filter(|_| self.repeats > 0) {
            let (Source::Subject(subject), Some(encoding)) = (trial.source, trial.encoding) else { continue };
            let control = if subject.front_end().presolves() { control } else { &limited };
            if control.is_due() {
                continue;
            }
            let options = self.job(trial, Task::Measure).options(control.clone())?;
            match measure::require_fit(*subject, &options, memory) {
                Err(error) if error.is_stop() => {}
                fits => fits
                    .map_err(|error| error.within(format!("{} with {}", trial.case.name(), encoding.amo)))?,
            }
        }
        control.proceed()
    }

    /// Adds to `results` each run that it lacks, so the finished ones are there after an error or a stop.
    /// Results that hold a run of any other experiment are refused.
    pub fn run(&self, results: &mut Results, control: &Control) -> Result<()> {
        self.validate()?;
        let trials = self.trials()?;
        let plan =
            trials.iter().flat_map(|trial| self.setups(trial).map(move |setup| (trial, setup))).collect_vec();
        let is_done = results.adopt(&plan.iter().map(|(_, setup)| setup).collect_vec())?;
        let origin = Origin {
            experiment: digest(plan.iter().flat_map(|(_, setup)| setup.key().into_bytes())),
            run: 0,
            of: plan.len(),
            command: self.command.clone(),
            processor: system::processor(),
        };
        let is_own = |place: usize| {
            self.shard.is_none_or(|shard| place % shard.count as usize + 1 == shard.index as usize)
        };
        let wanted =
            plan.into_iter().enumerate().filter(|&(place, _)| is_own(place) && !is_done[place]).collect_vec();
        if is_done.contains(&true) {
            control.note(|| format!("{} runs are left of {}", wanted.len(), origin.of));
        }
        let (total, memory) = (wanted.len() as u64, self.memory());
        for (done, (place, (trial, setup))) in (0..).zip(wanted) {
            control.report("comparing", done, total);
            let perform = |task| self.perform(trial, task, memory, control);
            let sizes = match results.sizes_of(&setup) {
                Some(sizes) => sizes,
                None if trial.has_formula => trial.sizes(perform(Task::Measure)?),
                None => Sizes::default(),
            };
            let version = match trial.contender {
                Contender::Embedded(solver) => system::version(*solver),
                Contender::Outside(_) => None,
            };
            let ending = match results.ending_on(&setup, &sizes) {
                Some(ending) => ending,
                None if setup.repeat.is_some() => {
                    Ending::new(perform(Task::Solve { seed: setup.seed })?, version)
                }
                None => Ending::new(Vec::new(), version),
            };
            control.note(|| {
                format!(
                    "{} by {}: {}",
                    setup.case.name(),
                    setup.configuration.name(&setup.configuration.solver),
                    ending.status
                )
            });
            results.record(Run {
                version: run::VERSION,
                setup,
                ending,
                sizes,
                origin: Origin { run: place + 1, ..origin.clone() },
            })?;
        }
        Ok(())
    }

    fn validate(&self) -> Result<()> {
        if self.problems.is_empty() || self.contenders.is_empty() {
            return Err(Error::input("an experiment needs a problem and a solver"));
        }
        if let Some(name) = self.problems.iter().map(|(case, _)| case.name()).duplicates().next() {
            return Err(Error::input(format!("two problems are called `{name}`")));
        }
        let is_code = self.encodings.iter().any(|encoding| encoding.custom_amo.is_some())
            || self.problems.iter().any(|(_, source)| matches!(source, Source::Subject(Subject::Model(_))));
        match self.worker {
            Some(_) if is_code => {
                Err(Error::input("a worker cannot be given a model built in code, or a custom encoding"))
            }
            None if self.memory_limit.is_some() => Err(Error::input("only a worker's memory can be limited")),
            _ => self.encodings.iter().try_for_each(Encoding::validate),
        }
    }

    fn trials(&self) -> Result<Vec<Trial<'_>>> {
        let mut trials = Vec::new();
        for ((case, source), contender) in iproduct!(&self.problems, self.contenders.iter().unique()) {
            let options = contender.options()?;
            options.require_solver()?;
            if self.bound.is_some() {
                options.require_taking_bounds()?;
                if !matches!(source, Source::Subject(subject) if subject.has_objective()) {
                    return Err(Error::input(format!("{} has no objective to bound", case.name())));
                }
            }
            let format = options.formula_format(false);
            let trial = |encoding| Trial { case, source, contender, encoding, has_formula: format.is_some() };
            if format.is_some_and(|format| format.has_clauses()) && !case.given {
                trials.extend(self.encodings.iter().copied().map(Some).map(trial));
            } else {
                trials.push(trial(None));
            }
            if trials.len().saturating_mul(self.repeats.max(1) as usize) > MOST_RUNS {
                return Err(Error::too_large(format!("an experiment has at most {MOST_RUNS} runs")));
            }
        }
        Ok(trials)
    }

    fn setups(&self, trial: &Trial<'_>) -> impl Iterator<Item = Setup> {
        (1..=self.repeats).map(Some).pad_using(1, |_| None).map(|repeat| Setup {
            case: trial.case.clone(),
            configuration: Configuration::new(trial.contender.name(), trial.encoding),
            repeat,
            seed: repeat.filter(|_| self.shuffle).map(|repeat| self.seed.wrapping_add(u64::from(repeat) - 1)),
            conditions: Conditions {
                release: env!("CARGO_PKG_VERSION").to_owned(),
                presolve: self.presolve,
                threads: self.threads,
                time_limit_seconds: run::seconds(self.time_limit),
                memory_limit_bytes: self.memory_limit,
                bound: self.bound.map(|bound| bound.to_string()),
                strategy: self.strategy,
            },
        })
    }

    fn job(&self, trial: &Trial<'_>, task: Task) -> Job {
        Job {
            contender: trial.contender.clone(),
            encoding: trial.encoding.unwrap_or_default(),
            presolve: self.presolve && !trial.case.given,
            threads: self.threads,
            time_limit: self.time_limit,
            bound: self.bound.map(|bound| bound.to_string()),
            strategy: self.strategy.filter(|_| trial.encoding.is_some()),
            task,
        }
    }

    fn perform(&self, trial: &Trial<'_>, task: Task, memory: u64, control: &Control) -> Result<Vec<Message>> {
        control.proceed()?;
        let (job, mut messages) = (self.job(trial, task), Vec::new());
        match &self.worker {
            Some(program) => messages = isolate::run(program, trial.source, job, memory, control)?,
            None => job.run(trial.source, control, &mut |message| messages.push(message)),
        }
        // A run that was interrupted is not one that timed out.
        control.proceed()?;
        Ok(messages)
    }

    fn memory(&self) -> u64 {
        self.memory_limit.or_else(|| Some(limits::available_memory()? / 4 * 3)).unwrap_or(u64::MAX)
    }
}

impl Trial<'_> {
    fn sizes(&self, messages: Vec<Message>) -> Sizes {
        let sizes = Sizes::new(messages);
        // A file does not say which of its variables are auxiliary.
        Sizes { auxiliary: sizes.auxiliary.filter(|_| !self.case.given), ..sizes }
    }
}

impl Default for Experiment<'_> {
    fn default() -> Self {
        Self::new()
    }
}
