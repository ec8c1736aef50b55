//! How each configuration did over all problems.

use itertools::Itertools;
use serde::Serialize;

use super::Row;
use super::report::Names;
use super::results::grouped;
use super::run::Run;

/// A line of the summary. Formulas of someone's own are scored apart from the problems that queenc encodes.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Score {
    /// The solver with its encoding, or "virtual best".
    pub configuration: String,
    /// Whether it takes, on each problem, the configuration with the least PAR-2.
    pub is_virtual_best: bool,
    /// The problems that it is scored on, which are the same for its rivals.
    pub problems: usize,
    /// Its runs.
    pub runs: u32,
    /// Those with a verdict.
    pub solved: u32,
    /// The mean over the problems of [`Row::par2_seconds`].
    pub par2_seconds: f64,
}

/// The rows of the runs that every configuration has, since no others can rank them.
pub(super) fn comparable(runs: &[&Run]) -> Vec<Row> {
    let mut rows = Vec::new();
    for runs in
        grouped(runs.iter().copied().filter(|run| run.setup.repeat.is_some()), |run| run.setup.case.given)
    {
        let configurations = runs.iter().unique_by(|run| &run.setup.configuration).count();
        let trials = grouped(runs, |run| (&run.setup.case, run.setup.repeat, run.setup.seed));
        rows.extend(Row::all_of(trials.into_iter().filter(|runs| runs.len() == configurations).flatten()));
    }
    rows
}

pub(super) fn scores(runs: &[&Run], names: &Names) -> Vec<Score> {
    let mut scores = Vec::new();
    for rows in grouped(&comparable(runs), |row| row.case().given) {
        let suffix = if rows[0].case().given { " on given formulas" } else { "" };
        let configurations = grouped(rows.iter().copied(), |row| &row.configuration);
        let each = configurations.iter().map(|rows| Score::new(names.configuration(rows[0]) + suffix, rows));
        scores.extend(each.sorted_by(|a, b| a.par2_seconds.total_cmp(&b.par2_seconds)));
        if configurations.len() > 1 {
            scores.push(Score {
                is_virtual_best: true,
                ..Score::new(format!("virtual best{suffix}"), &virtual_best(rows))
            });
        }
    }
    scores
}

/// The best row of each problem.
pub(super) fn virtual_best<'r>(rows: impl IntoIterator<Item = &'r Row>) -> Vec<&'r Row> {
    let problems = grouped(rows.into_iter().filter(|row| row.runs > 0), |row| row.case());
    problems
        .into_iter()
        .filter_map(|rows| rows.into_iter().min_by(|a, b| par2(&[a]).total_cmp(&par2(&[b]))))
        .collect()
}

pub(super) fn par2(rows: &[&Row]) -> f64 {
    rows.iter().filter_map(|row| row.par2_seconds).sum::<f64>() / rows.len() as f64
}

impl Score {
    fn new(configuration: String, rows: &[&Row]) -> Self {
        Self {
            configuration,
            is_virtual_best: false,
            problems: rows.len(),
            runs: rows.iter().map(|row| row.runs).sum(),
            solved: rows.iter().map(|row| row.runs - row.unsolved).sum(),
            par2_seconds: par2(rows),
        }
    }
}
