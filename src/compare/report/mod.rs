//! The results of an experiment, for people and for programs.

mod axis;
mod figures;
mod html;
mod latex;
mod markup;
mod names;
mod plot;
mod table;
mod view;

use std::io::{self, Write};

use itertools::Itertools;
use serde::Serialize;

pub use figures::Figure;
pub(super) use names::Names;
pub use view::{Column, View};

use super::{Results, Row};
use crate::error::Result;
use crate::format::export::spreadsheet_safe;
use crate::registry::registry;
use crate::wording::counted;
use table::{Cell, Table};

registry! {
    /// A form of report.
    pub enum ReportFormat, called "report format" {
        /// Tables for a terminal.
        Text = "txt",
        /// An array of [`Row`]s.
        Json = "json",
        /// A line for each [`Row`] or, if a [`View`] shapes the table, that table.
        Csv = "csv",
        /// Tables in Markdown.
        Markdown = "md",
        /// `tabular`s that each fit a page of an article, and need no package.
        Latex = "tex",
        /// One page, with the plots, that needs nothing else.
        Html = "html",
        /// CSV with a line for each [`Score`](super::Score).
        Summary = "summary",
    }
}

/// What every report for people holds.
struct Document {
    rows: Table,
    /// With one problem, it would repeat the rows.
    summary: Option<Table>,
    /// What the tables' short names and signs mean.
    footnotes: Vec<String>,
    /// How the results came about, by heading.
    provenance: Vec<(&'static str, String)>,
}

impl Results {
    /// Writes a report.
    pub fn write(&self, format: ReportFormat, mut out: impl Write) -> Result<()> {
        let text = match format {
            ReportFormat::Text => markup::text(&self.document(Column::ALL)),
            ReportFormat::Markdown => markup::markdown(&self.document(Column::ALL)),
            ReportFormat::Latex => latex::report(&self.document(&[
                Column::Variables,
                Column::Clauses,
                Column::Solve,
                Column::Verdict,
            ])),
            ReportFormat::Html => {
                html::page(&self.document(Column::ALL), &self.figures()?, self.require_agreement().err())
            }
            ReportFormat::Json => serde_json::to_string_pretty(&self.rows()).map_err(io::Error::from)? + "\n",
            ReportFormat::Csv if self.view.pivot.is_some() || !self.view.columns.is_empty() => {
                let Table { columns, lines, .. } = self.document(Column::ALL).rows;
                let figure = |cell: Cell| match cell.value {
                    Some(value) => value.to_string(),
                    None if cell.text == Cell::default().text => String::new(),
                    None => cell.text,
                };
                let lines = lines.into_iter().map(|line| line.cells.into_iter().map(figure).collect_vec());
                let lines =
                    [columns.into_iter().map(|column| column.title).collect()].into_iter().chain(lines);
                return csv(lines.collect(), out, |line| line.iter_mut().collect());
            }
            ReportFormat::Csv => {
                return csv(self.rows(), out, |row| {
                    let optional = [
                        &mut row.note,
                        &mut row.amo,
                        &mut row.parameter,
                        &mut row.solver_version,
                        &mut row.same_formula,
                    ];
                    [&mut row.problem, &mut row.solver]
                        .into_iter()
                        .chain(optional.into_iter().flatten())
                        .collect()
                });
            }
            ReportFormat::Summary => {
                return csv(self.summary(), out, |score| vec![&mut score.configuration]);
            }
        };
        Ok(out.write_all(text.as_bytes())?)
    }

    /// The plots that suit the results.
    pub fn figures(&self) -> Result<Vec<Figure>> {
        figures::all(&self.shown(), &Names::new(&self.runs))
    }

    /// `usual` are the columns unless the view has its own.
    fn document(&self, usual: &[Column]) -> Document {
        let (names, scores, View { columns, pivot, .. }) =
            (Names::new(&self.runs), self.summary(), &self.view);
        // A pivot needs an encoding to have one name for all problems.
        let rows = &if pivot.is_some() { Row::all_of(self.shown()) } else { self.rows() };
        let is_timed = rows.iter().any(|row| row.runs > 0);
        let only = [if is_timed { Column::Solve } else { Column::Clauses }];
        let columns = match (&columns[..], pivot) {
            ([], Some(_)) => &only,
            ([], None) => usual,
            (columns, _) => columns,
        };
        let pivoted = pivot
            .filter(|_| columns.len() == 1)
            .map(|_| format!("The figures are those of `{}`", columns[0]));
        let scored = scores.iter().map(|score| score.runs as usize).max().unwrap_or(0);
        let partial = (is_timed
            && self
                .shown()
                .iter()
                .counts_by(|run| &run.setup.configuration)
                .values()
                .any(|&runs| runs > scored))
        .then(|| "The summary counts only the runs that every configuration has".to_owned());
        let has_stand_in = columns.contains(&Column::Conflicts)
            && rows.iter().any(|row| row.conflicts_are_learned_clauses == Some(true));
        let stand_in =
            has_stand_in.then(|| "~ marks learned clauses, which stand in for conflicts".to_owned());
        Document {
            rows: Table::of_rows(rows, columns, *pivot, &names),
            summary: scores.iter().any(|score| score.problems > 1).then(|| Table::of_scores(&scores)),
            footnotes: names.abbreviations().chain(stand_in).chain(pivoted).chain(partial).collect(),
            provenance: self.provenance(rows, &names),
        }
    }

    fn provenance(&self, rows: &[Row], names: &Names) -> Vec<(&'static str, String)> {
        let Some(conditions) = self.runs.first().map(|run| &run.setup.conditions) else { return Vec::new() };
        let origins = || self.runs.iter().map(|run| &run.origin);
        let commands =
            origins().unique_by(|origin| &origin.experiment).filter_map(|origin| origin.command.clone());
        let solvers = self.runs.iter().filter_map(|run| {
            Some(format!(
                "{} {}",
                names.solver(&run.setup.configuration.solver),
                run.ending.solver_version.as_ref()?
            ))
        });
        let versions =
            [format!("queenc {}", conditions.release)].into_iter().chain(solvers.unique()).join(", ");
        let processors = origins().filter_map(|origin| origin.processor.clone()).unique();
        let method = rows.iter().map(|row| row.runs).max().filter(|&runs| runs > 0).map(|runs| {
            format!(
                "Times are upper medians of {} on {}, limited to {} s each, {}. PAR-2 is their mean, where a run without a \
                 verdict counts twice the limit.",
                counted(runs, "run"),
                counted(conditions.threads, "thread"),
                conditions.time_limit_seconds,
                if self.runs[0].setup.seed.is_some() { "each with its own seed" } else { "without shuffling" },
            )
        });
        let bound =
            conditions.bound.as_ref().map(|bound| format!("The objective is to be {bound} or better."));
        let strategy =
            conditions.strategy.map(|strategy| format!("SAT solvers optimise by {strategy} alone."));
        let wanted = origins().map(|origin| origin.of).max().filter(|&wanted| wanted > self.runs.len());
        let missing = wanted.map(|wanted| {
            format!("This is {} of the experiment's {wanted}.", counted(self.runs.len(), "run"))
        });
        (commands.map(|command| ("Command", command)))
            .chain([("Versions", versions)])
            .chain(processors.map(|processor| ("Processor", processor)))
            .chain(method.map(|method| ("Method", method)))
            .chain(bound.or(strategy).map(|question| ("Question", question)))
            .chain(missing.map(|missing| ("Incomplete", missing)))
            .collect()
    }
}

/// `texts` are the fields that hold users' text.
fn csv<T: Serialize>(
    lines: Vec<T>,
    mut out: impl Write,
    texts: fn(&mut T) -> Vec<&mut String>,
) -> Result<()> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    for mut line in lines {
        texts(&mut line).into_iter().for_each(|text| *text = spreadsheet_safe(text));
        csv.serialize(line).map_err(io::Error::from)?;
    }
    Ok(out.write_all(&csv.into_inner().map_err(|failure| failure.into_error())?)?)
}

/// `text` with no control character left to upset a terminal, a table or XML.
fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), "?")
}
