//! The results for one problem, encoding and solver.

use itertools::Itertools;
use serde::Serialize;
use serde_json::Number;

use super::Mark;
use super::results::grouped;
use super::run::{Case, Configuration, Run, Setup};

/// A row of the report. Its fields are the keys of the JSON and the columns of the CSV. What is not
/// known, or does not apply, is `None`: so is an encoding that made no part of the formula.
#[derive(Debug, Clone, Serialize)]
pub struct Row {
    /// The problem's name.
    pub problem: String,
    /// The size of its board.
    pub n: Option<u32>,
    /// The solver's name, or its command.
    pub solver: String,
    /// The name of the encoding of "at most one".
    pub amo: Option<String>,
    /// That for the diagonals.
    pub diagonal_amo: Option<String>,
    /// The size of its groups.
    pub group_size: Option<u32>,
    /// The name of the encoding of "at most k".
    pub card: Option<String>,
    /// That of weighted sums.
    pub pb: Option<String>,
    /// That of integers.
    pub int: Option<String>,
    /// The formula's variables, or the program's columns.
    pub variables: Option<u64>,
    /// Those that the encodings added.
    pub auxiliary: Option<u64>,
    /// Clauses or rows.
    pub clauses: Option<u64>,
    /// Literals or nonzeros.
    pub literals: Option<u64>,
    /// The size of the export.
    pub file_bytes: Option<u64>,
    /// Compiling and exporting it, without the disk.
    pub encode_seconds: Option<f64>,
    /// The median of the runs' scores. A run without a verdict scores twice the time limit.
    pub solve_seconds: Option<f64>,
    /// The least score.
    pub solve_seconds_min: Option<f64>,
    /// The greatest score.
    pub solve_seconds_max: Option<f64>,
    /// The mean score.
    pub par2_seconds: Option<f64>,
    /// The limit of each run.
    pub time_limit_seconds: f64,
    /// The most memory that a worker held.
    pub peak_bytes: Option<u64>,
    /// The number of runs.
    pub runs: u32,
    /// Those without a verdict.
    pub unsolved: u32,
    /// The verdict, as [`Outcome::name`](crate::Outcome::name) has it.
    pub status: String,
    /// The optimum, in the model's units.
    pub objective: Option<Number>,
    /// What went wrong with a run.
    pub mark: Option<Mark>,
    /// Why it did.
    pub note: Option<String>,
    /// The parameter that was swept.
    pub parameter: Option<String>,
    /// Its value.
    pub value: Option<i64>,
    /// The median over the runs with a verdict.
    pub conflicts: Option<u64>,
    /// As in [`Stats`](crate::control::Stats).
    pub conflicts_are_learned_clauses: Option<bool>,
    /// The median over the runs with a verdict.
    pub decisions: Option<u64>,
    /// The median over the runs with a verdict.
    pub propagations: Option<u64>,
    /// The solver's version, if it is not queenc's own.
    pub solver_version: Option<String>,
    /// The median of the processor time, user and system, which is scored as `solve_seconds` is.
    pub processor_seconds: Option<f64>,
    /// The other encodings that made this very formula, in words.
    pub same_formula: Option<String>,
    #[serde(skip)]
    pub(super) configuration: Configuration,
    /// It is not empty.
    #[serde(skip)]
    pub(super) members: Vec<Run>,
}

impl Row {
    /// A row for each problem and configuration. Configurations that made the same formulas of all these problems
    /// are one, which is named by what made them.
    pub(super) fn all_of<'r>(runs: impl IntoIterator<Item = &'r Run>) -> Vec<Self> {
        let formulas = |runs: &Vec<&'r Run>| {
            let Setup { configuration, .. } = &runs[0].setup;
            let formula =
                |run: &&'r Run| (&run.setup.case.digest, run.sizes.formula.as_ref().ok_or(configuration));
            (&configuration.solver, runs.iter().map(formula).unique().collect_vec())
        };
        let mut rows = Vec::new();
        for alike in grouped(grouped(runs, |run| &run.setup.configuration), formulas) {
            let names = alike
                .iter()
                .map(|runs| runs[0].setup.configuration.as_used(runs.iter().map(|run| &run.sizes)));
            let is_auto = |name: &Configuration| name.encoding().as_deref() == Some("auto");
            let names = names.unique().sorted_by_key(is_auto).collect_vec();
            let others =
                (names.len() > 1).then(|| names[1..].iter().filter_map(Configuration::encoding).join(" = "));
            let runs = alike
                .concat()
                .into_iter()
                .unique_by(|run| (&run.setup.case, run.setup.repeat, run.setup.seed));
            for runs in grouped(runs, |run| &run.setup.case) {
                rows.push(Self::new(&runs, names[0].clone(), others.clone()));
            }
        }
        rows
    }

    fn new(runs: &[&Run], configuration: Configuration, same_formula: Option<String>) -> Self {
        let Setup { case, conditions, .. } = runs[0].setup.clone();
        let sizes = runs
            .iter()
            .map(|run| &run.sizes)
            .find(|sizes| sizes.sizing_mark.is_none())
            .unwrap_or(&runs[0].sizes);
        let scores = runs.iter().filter_map(|run| run.score()).sorted_by(f64::total_cmp).collect_vec();
        let solved =
            runs.iter().map(|run| &run.ending).filter(|ending| ending.seconds.is_some()).collect_vec();
        let effort = |figure: fn(&crate::control::Stats) -> Option<u64>| {
            // A median of only the runs that tell would lean one way.
            let figures: Vec<u64> =
                solved.iter().map(|ending| figure(&ending.stats)).collect::<Option<_>>()?;
            median(&figures.into_iter().sorted().collect_vec())
        };
        let processor =
            runs.iter().map(|run| run.ending.seconds.map_or(run.score(), |_| run.ending.processor_seconds));
        let processor = processor.collect::<Option<Vec<f64>>>().unwrap_or_default();
        let marks = runs.iter().map(|run| (run.ending.mark, &run.ending.note));
        let (mark, note) = [(sizes.sizing_mark, &sizes.sizing_note)]
            .into_iter()
            .chain(marks)
            .max_by_key(|&(mark, _)| (mark == Some(Mark::Failed), mark.is_some()))
            .unwrap_or((None, &None));
        let conflicts = effort(|stats| stats.conflicts);
        Self {
            problem: case.problem,
            n: case.n,
            configuration: configuration.clone(),
            same_formula,
            processor_seconds: median(&processor.into_iter().sorted_by(f64::total_cmp).collect_vec()),
            solver: configuration.solver,
            amo: configuration.amo,
            diagonal_amo: configuration.diagonal_amo,
            group_size: configuration.group_size,
            card: configuration.card,
            pb: configuration.pb,
            int: configuration.int,
            variables: sizes.variables,
            auxiliary: sizes.auxiliary,
            clauses: sizes.clauses,
            literals: sizes.literals,
            file_bytes: sizes.file_bytes,
            encode_seconds: sizes.encode_seconds,
            solve_seconds: median(&scores),
            solve_seconds_min: scores.first().copied(),
            solve_seconds_max: scores.last().copied(),
            par2_seconds: (!scores.is_empty()).then(|| scores.iter().sum::<f64>() / scores.len() as f64),
            time_limit_seconds: conditions.time_limit_seconds,
            peak_bytes: runs.iter().filter_map(|run| run.ending.peak_bytes).max(),
            runs: scores.len() as u32,
            unsolved: scores.len().saturating_sub(solved.len()) as u32,
            status: solved.last().map_or("unknown".to_owned(), |ending| ending.status.clone()),
            objective: solved.last().and_then(|ending| ending.objective.clone()),
            mark,
            note: note.clone(),
            parameter: case.parameter,
            value: case.value,
            conflicts,
            conflicts_are_learned_clauses: conflicts
                .map(|_| solved.iter().any(|ending| ending.stats.conflicts_are_learned_clauses)),
            decisions: effort(|stats| stats.decisions),
            propagations: effort(|stats| stats.propagations),
            solver_version: runs.iter().find_map(|run| run.ending.solver_version.clone()),
            members: runs.iter().map(|&run| run.clone()).collect(),
        }
    }

    pub(super) fn case(&self) -> &Case {
        &self.members[0].setup.case
    }

    /// In words, with its namesakes.
    pub(super) fn encoding(&self) -> Option<String> {
        let own = self.configuration.encoding()?;
        Some([&own].into_iter().chain(&self.same_formula).join(" = "))
    }
}

/// Of two middle values the greater counts, so that a time-out is never averaged away.
pub(super) fn median<T: Copy>(sorted: &[T]) -> Option<T> {
    sorted.get(sorted.len() / 2).copied()
}
