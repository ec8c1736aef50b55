//! The results for one problem, encoding and solver.

use itertools::Itertools;
use serde::Serialize;

use super::Mark;
use super::run::{Case, Configuration, Run, Setup};

/// A row of the report. Its fields are the keys of the JSON and the columns of the CSV. What is not
/// known, or does not apply, is `None`.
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
    /// The optimum.
    pub objective: Option<i64>,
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
    /// It is not empty.
    #[serde(skip)]
    pub(super) members: Vec<Run>,
}

impl Row {
    pub(super) fn new(runs: &[&Run]) -> Self {
        let Setup { case, configuration, conditions, .. } = runs[0].setup.clone();
        let sizes = runs
            .iter()
            .map(|run| &run.sizes)
            .find(|sizes| sizes.sizing_mark.is_none())
            .unwrap_or(&runs[0].sizes);
        let scores = runs.iter().filter_map(|run| run.score()).sorted_by(f64::total_cmp).collect_vec();
        let solved =
            runs.iter().map(|run| &run.ending).filter(|ending| ending.seconds.is_some()).collect_vec();
        let effort = |figure: fn(&crate::control::Stats) -> Option<u64>| {
            median(&solved.iter().filter_map(|ending| figure(&ending.stats)).sorted().collect_vec())
        };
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
            objective: solved.last().and_then(|ending| ending.objective),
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

    pub(super) fn configuration(&self) -> &Configuration {
        &self.members[0].setup.configuration
    }
}

/// Of two middle values the greater counts, so that a time-out is never averaged away.
pub(super) fn median<T: Copy>(sorted: &[T]) -> Option<T> {
    sorted.get(sorted.len() / 2).copied()
}
