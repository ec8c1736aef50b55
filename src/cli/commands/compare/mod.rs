//! `queenc compare`

mod reports;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{ArgGroup, Args};
use itertools::{Itertools, iproduct};
use queenc::backend::OutsideSolver;
use queenc::check::Dimacs;
use queenc::compare::{Experiment, Results, Row};
use queenc::encode::{Card, IntEncoding, Pb};
use queenc::lang::Decimal;
use queenc::read::Input;
use queenc::search::Shard;
use queenc::{Amo, Control, Encoding, ErrorKind, Loaded, Result, Solver, Strategy};

use crate::cli::args::{IfGiven, PresolveArgs, named, seconds};
use crate::cli::problem::ProblemArgs;
use crate::cli::range::{self, Sweep};
use crate::cli::{Exit, bad_input, note, session};
use crate::wording::counted;
use reports::ReportArgs;

/// Measure encodings and solvers against each other
///
/// Every problem is crossed with every encoding and solver; lists are separated by commas. Each run
/// has a process of its own, limited in time and memory.
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  queenc compare 30
  queenc compare 8..64:8 --amo pairwise,product --html report.html
  queenc compare 200 --sizes-only
  queenc compare hard.toml --solver cadical,microlp,backtrack --solver-cmd 'kissat {cnf}'
  queenc compare queens-permutation -D n=20 --int direct,order,log
  queenc compare domination --sweep n=6..10 --card totalizer,sequential --figures plots
  queenc compare 30 theirs.cnf --latex table.tex
  queenc compare 8..128:8 --runs runs.jsonl
  queenc compare --runs runs.jsonl --html report.html
  queenc compare --runs runs.jsonl --where solver=cadical --pivot encoding --latex")]
// A report of a runs file would silently ignore these.
#[command(group = ArgGroup::new("experiment").multiple(true).requires("problems").args([
    "sweep", "shard", "amo", "diagonal_amo", "group_size", "card", "pb", "int", "solver", "solver_cmd", "repeats",
    "seed", "no_shuffle", "sizes_only", "time_limit", "memory_limit", "threads", "define", "data",
    "bound", "strategy",
]))]
pub(in crate::cli) struct Compare {
    /// Sizes, ranges such as 8..64 or 8..64:8, built-in models, problem files or .cnf files
    #[arg(value_name = "PROBLEM", required_unless_present = "runs")]
    problems: Vec<PathBuf>,
    /// A problem for each value of a model's parameter: n=8..12, n=8..64:8 or n=8,10,16
    #[arg(long, value_name = "NAME=VALUES")]
    sweep: Option<Sweep>,
    /// Append each run to this file as it ends, and skip those that it holds
    ///
    /// Without a PROBLEM, nothing is solved, and the report is of the runs in the file. There may then be
    /// several, and - is standard input.
    #[arg(long, value_name = "FILE")]
    runs: Vec<PathBuf>,
    /// Do only piece I of N of the runs; --runs joins the pieces' files
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// At-most-one encodings [default: all, unless another kind of encoding is compared]
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = named!(Amo))]
    amo: Vec<Amo>,
    /// At-most-one encodings for the diagonals
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = named!(Amo), hide_possible_values = true)]
    diagonal_amo: Vec<Amo>,
    /// Sizes of the groups in nested, commander, product and bimander
    #[arg(long, value_name = "SIZES", value_delimiter = ',', value_parser = clap::value_parser!(u32).range(2..))]
    group_size: Vec<u32>,
    /// Cardinality encodings
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = named!(Card))]
    card: Vec<Card>,
    /// Weighted-sum encodings
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = named!(Pb))]
    pb: Vec<Pb>,
    /// Integer encodings
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = named!(IntEncoding))]
    int: Vec<IntEncoding>,
    /// Embedded solvers [default: cadical,varisat]
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = named!(Solver))]
    solver: Vec<Solver>,
    /// An outside program, such as 'kissat {cnf}'; repeatable
    #[arg(long, value_name = "COMMAND")]
    solver_cmd: Vec<OutsideSolver>,
    /// Ask for an objective of K or better, in place of the best one
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    bound: Option<Decimal>,
    /// Have the SAT solvers optimise in this one way; only cadical has them all
    #[arg(long, value_name = "NAME", value_parser = named!(Strategy), conflicts_with = "bound")]
    strategy: Option<Strategy>,
    /// Runs for each row, each on its own shuffle of the formula
    #[arg(long, value_name = "K", default_value = "3", value_parser = clap::value_parser!(u32).range(1..))]
    repeats: u32,
    /// The seed of the first shuffle
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u64,
    /// Keep the formula's own order in every run
    #[arg(long, conflicts_with = "seed")]
    no_shuffle: bool,
    /// Measure the formulas without solving them
    #[arg(long)]
    sizes_only: bool,
    /// The limit of each run
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    time_limit: Duration,
    /// The limit of each run, in MiB [default: three quarters of what is free]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(16..))]
    memory_limit: Option<u32>,
    /// The threads of each run
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: u16,
    #[command(flatten)]
    presolve: PresolveArgs,
    #[command(flatten)]
    given: ProblemArgs,
    #[command(flatten)]
    reports: ReportArgs,
}

/// A problem, as its argument named it.
enum Entry {
    Subject(Loaded),
    Swept(Vec<(i64, queenc::Instance)>),
    Formula,
}

impl Compare {
    pub fn run(self) -> Result<Exit> {
        let control = session::start(None);
        let inputs = self.problems.iter().flat_map(|problem| self.given.files(problem));
        let reports = self.reports.open(inputs.chain(self.runs.iter().map(PathBuf::as_path)).collect())?;
        let view = self.reports.view()?;
        let (results, ran) = match self.problems[..] {
            [] => (Results::read(self.runs.iter().map(Input::file))?, Ok(())),
            _ => self.measure(&control)?,
        };
        session::finish();
        self.note_unused(&results.rows());
        let results = results.viewed(view)?;
        results.notes().iter().for_each(|remark| note(format!("note: {remark}")));
        let written = if results.is_empty() && ran.is_err() { Ok(()) } else { reports.write(&results) };
        match results.require_agreement().and(written).and(ran) {
            Err(error) if error.kind() == ErrorKind::Stopped => {
                note(format!("interrupted after {}", counted(results.rows().len(), "row")));
                Ok(Exit::Unknown)
            }
            ended => ended.map(|()| Exit::Done),
        }
    }

    fn note_unused(&self, rows: &[Row]) {
        let is_used = |is_named: fn(&Row) -> bool| rows.iter().any(is_named);
        let choices = [
            ("amo", self.amo.is_empty() || is_used(|row| row.amo.is_some())),
            ("diagonal-amo", self.diagonal_amo.is_empty() || is_used(|row| row.diagonal_amo.is_some())),
            ("group-size", self.group_size.is_empty() || is_used(|row| row.group_size.is_some())),
            ("card", self.card.is_empty() || is_used(|row| row.card.is_some())),
            ("pb", self.pb.is_empty() || is_used(|row| row.pb.is_some())),
            ("int", self.int.is_empty() || is_used(|row| row.int.is_some())),
        ];
        for (flag, _) in choices.iter().filter(|(_, is_fine)| !is_fine && !rows.is_empty()) {
            note(format!("note: --{flag} made no part of any formula, so no row names it"));
        }
    }

    /// The results so far, and how the experiment ended.
    fn measure(&self, control: &Control) -> Result<(Results, Result<()>)> {
        let entries = self.load()?;
        let experiment = self.experiment(&entries)?;
        // Among the default encodings, one that does not fit is only a marked row.
        if !self.amo.is_empty() {
            experiment.require_fit(control)?;
        }
        let mut results = match &self.runs[..] {
            [] => Results::new(),
            [file] => Results::kept_in(file)?,
            _ => {
                return Err(bad_input(
                    "an experiment is kept in one --runs file; to join several, name no problem",
                ));
            }
        };
        // Workers can always be stopped, so the rows are never abandoned.
        session::finish();
        match experiment.run(&mut results, control) {
            // It was refused before any work, so what the runs file holds is not its result.
            Err(error) if matches!(error.kind(), ErrorKind::Input | ErrorKind::TooLarge) => Err(error),
            ran => Ok((results, ran)),
        }
    }

    fn load(&self) -> Result<Vec<(PathBuf, Entry)>> {
        let problems: Vec<PathBuf> =
            self.problems.iter().map(|problem| range::expand(problem)).flatten_ok().try_collect()?;
        if problems.iter().all(|problem| Dimacs::is_named(problem))
            && (self.sweep.is_some() || self.given.changes_the_problem())
        {
            return Err(bad_input(
                "a .cnf file is solved as it is, so it takes no parameters, pins or other changes",
            ));
        }
        let entry = |problem: &Path| match &self.sweep {
            _ if Dimacs::is_named(problem) => Ok(Entry::Formula),
            Some(sweep) => self.given.sweep(problem, sweep).map(Entry::Swept),
            None => self.given.load(problem).map(Entry::Subject),
        };
        problems.into_iter().unique().map(|problem| entry(&problem).map(|entry| (problem, entry))).collect()
    }

    fn experiment<'e>(&self, entries: &'e [(PathBuf, Entry)]) -> Result<Experiment<'e>> {
        let arguments = std::env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned());
        let mut experiment = Experiment::new()
            .encodings(self.encodings())
            .presolve(self.presolve.or(true))
            .repeats(if self.sizes_only { 0 } else { self.repeats })
            .seed(self.seed)
            .shuffle(!self.no_shuffle)
            .threads(self.threads.into())
            .time_limit(self.time_limit)
            .if_given(self.memory_limit.map(|mib| u64::from(mib) << 20), Experiment::memory_limit)
            .if_given(self.bound, Experiment::bound)
            .if_given(self.strategy, Experiment::strategy)
            .if_given(self.shard, Experiment::shard)
            .worker(crate::cli::program()?)
            .command(format!("queenc {}", shell_words::join(arguments)));
        let parameter = self.sweep.as_ref().map_or("", |sweep| &sweep.parameter);
        for (path, entry) in entries {
            let name = &path.display().to_string();
            experiment = match entry {
                Entry::Subject(loaded) => experiment.problem(name, loaded),
                Entry::Swept(instances) => instances
                    .iter()
                    .fold(experiment, |all, (value, instance)| all.swept(name, parameter, *value, instance)),
                Entry::Formula => experiment.formula(path)?,
            };
        }
        let embedded: &[Solver] = match (
            self.solver.is_empty() && self.solver_cmd.is_empty(),
            self.sizes_only || self.strategy.is_some_and(|own| own != Strategy::Descent),
        ) {
            (false, _) => &self.solver,
            (true, true) => &[Solver::Cadical],
            (true, false) => &[Solver::Cadical, Solver::Varisat],
        };
        let experiment = embedded.iter().copied().fold(experiment, Experiment::solver);
        Ok(self.solver_cmd.iter().cloned().fold(experiment, Experiment::outside_solver))
    }

    fn encodings(&self) -> Vec<Encoding> {
        fn or_default<T: Copy + Default + Eq + std::hash::Hash>(
            chosen: impl IntoIterator<Item = T>,
        ) -> Vec<T> {
            chosen.into_iter().unique().pad_using(1, |_| T::default()).collect()
        }
        let compares_others = !(self.card.is_empty() && self.pb.is_empty() && self.int.is_empty());
        let amo = match self.amo[..] {
            [] if !compares_others => Amo::ALL.iter().copied().filter(|&amo| amo != Amo::Auto).collect(),
            _ => or_default(self.amo.clone()),
        };
        let diagonal_amo = or_default(self.diagonal_amo.iter().copied().map(Some));
        let group_size = or_default(self.group_size.iter().copied().map(Some));
        iproduct!(
            amo,
            diagonal_amo,
            group_size,
            or_default(self.card.clone()),
            or_default(self.pb.clone()),
            or_default(self.int.clone())
        )
        .map(crate::cli::args::encoding)
        .collect()
    }
}
