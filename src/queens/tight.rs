//! The few rows and columns of a large, roomy board that have almost no open square.
//!
//! If there is no solution, these lines are nearly always why, and they can be searched alone.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::Frame;
use crate::board::{Line, Square};
use crate::error::Result;
use crate::model::Model;

/// A line is tight if it has at most this many open squares.
const FEW_SQUARES: usize = 24;

/// The tight lines, each of which needs a queen, with their open squares.
#[derive(Debug)]
pub(crate) struct TightLines {
    required: BTreeSet<Line>,
    pub squares: Vec<Square>,
}

impl TightLines {
    /// None unless some lines are tight and most are not.
    pub fn of(frame: &Frame<'_>) -> Option<Self> {
        let (rows, columns) = (frame.open_rows().collect_vec(), frame.open_columns().collect_vec());
        let mut tight = Self { required: BTreeSet::new(), squares: Vec::new() };
        let by_row = rows
            .iter()
            .map(|&row| (Line::Row(row), few_open(frame, columns.iter().map(|&col| Square::new(row, col)))));
        tight.add(by_row, |square| Line::Column(square.col), rows.len() / 4)?;
        let by_column = columns
            .iter()
            .map(|&col| (Line::Column(col), few_open(frame, rows.iter().map(|&row| Square::new(row, col)))));
        tight.add(by_column, |square| Line::Row(square.row), rows.len() / 4)?;
        tight.squares.sort_unstable();
        tight.squares.dedup();
        (!tight.required.is_empty()).then_some(tight)
    }

    fn add(
        &mut self,
        lines: impl Iterator<Item = (Line, Option<Vec<Square>>)>,
        crossing: fn(&Square) -> Line,
        most: usize,
    ) -> Option<()> {
        let tight = lines.filter_map(|(line, squares)| Some((line, squares?))).take(most + 1);
        let (lines, squares): (Vec<Line>, Vec<Vec<Square>>) = tight.unzip();
        if lines.len() > most {
            return None;
        }
        // Lines that cross only as many others fill every one of those, which helps the search.
        let crossed: BTreeSet<Line> = squares.iter().flatten().map(crossing).collect();
        if crossed.len() <= lines.len() {
            self.required.extend(crossed);
        }
        self.required.extend(lines);
        self.squares.extend(squares.into_iter().flatten());
        Some(())
    }

    pub fn empty_line(&self) -> Option<Line> {
        let occupied: BTreeSet<Line> =
            self.squares.iter().flat_map(|&square| Line::through(square)).collect();
        self.required.difference(&occupied).next().copied()
    }

    /// A model with a variable for each of `squares`, which every solution of the board satisfies.
    pub fn model(&self) -> Result<Model> {
        let mut model = Model::new();
        let lits = model.booleans("q", self.squares.len() as u32)?;
        let mut lines = self
            .squares
            .iter()
            .zip(lits)
            .flat_map(|(&square, lit)| Line::through(square).map(|line| (line, lit)))
            .into_group_map();
        for line in &self.required {
            model.exactly("tight", &lines.remove(line).unwrap_or_default(), 1)?;
        }
        for (_, lits) in lines.into_iter().filter(|(_, lits)| lits.len() > 1).sorted() {
            model.at_most("line", &lits, 1)?;
        }
        Ok(model)
    }
}

fn few_open(frame: &Frame<'_>, line: impl Iterator<Item = Square>) -> Option<Vec<Square>> {
    let open = line.filter(|&square| frame.is_open(square)).take(FEW_SQUARES + 1).collect_vec();
    (open.len() <= FEW_SQUARES).then_some(open)
}
