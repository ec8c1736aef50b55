//! Which rows and columns a report shows.

use super::Names;
use crate::compare::run::Run;
use crate::error::{Error, Result};
use crate::registry::registry;

registry! {
    /// A column of the tables.
    #[allow(missing_docs, reason = "they are the fields of a `Row`")]
    pub enum Column, called "column" {
        Problem = "problem",
        Solver = "solver",
        Encoding = "encoding",
        Variables = "vars",
        Auxiliary = "aux",
        Clauses = "clauses",
        Literals = "literals",
        File = "file",
        Encode = "encode",
        Solve = "solve",
        Processor = "cpu",
        Spread = "spread",
        Par2 = "PAR-2",
        Conflicts = "conflicts",
        Decisions = "decisions",
        Propagations = "propagations",
        Memory = "memory",
        Verdict = "verdict",
    }
}

/// A part of the results, and the shape of its table. At first it is all of them, with a line for each row.
#[derive(Debug, Clone, Default)]
pub struct View {
    filters: Vec<(String, Vec<String>)>,
    pub(super) columns: Vec<Column>,
    pub(super) pivot: Option<Column>,
}

impl View {
    /// What rows can be chosen by.
    pub const KEYS: [&str; 10] =
        ["problem", "n", "value", "solver", "amo", "diagonal_amo", "group_size", "card", "pb", "int"];

    /// Keeps the runs in which `key`, one of [`Self::KEYS`], was given one of the `values`.
    pub fn only(mut self, key: &str, values: impl IntoIterator<Item = impl ToString>) -> Result<Self> {
        let key = key.replace('-', "_");
        if !Self::KEYS.contains(&&*key) {
            return Err(Error::input(format!("rows have no `{key}`; choose from {}", Self::KEYS.join(", "))));
        }
        self.filters.push((key, values.into_iter().map(|value| value.to_string()).collect()));
        Ok(self)
    }

    /// The figures to show, after the columns that say what a line is about.
    #[must_use]
    pub fn columns(self, columns: impl IntoIterator<Item = Column>) -> Self {
        Self { columns: columns.into_iter().collect(), ..self }
    }

    /// Gives each problem, solver or encoding a column, in place of lines.
    pub fn pivot(self, column: Column) -> Result<Self> {
        match column {
            Column::Problem | Column::Solver | Column::Encoding => Ok(Self { pivot: Some(column), ..self }),
            _ => Err(Error::input(format!(
                "a table is pivoted by problem, solver or encoding, not by {column}"
            ))),
        }
    }

    pub(in crate::compare) fn shows(&self, run: &Run, names: &Names) -> bool {
        self.filters.iter().all(|(key, values)| {
            let own = &serde_json::json!(run.setup)[key];
            let own = own.as_str().map_or_else(|| own.to_string(), str::to_owned);
            values.iter().any(|value| *value == own || key == "solver" && value == names.solver(&own))
        })
    }
}
