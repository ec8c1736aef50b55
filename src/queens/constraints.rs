//! One Boolean for each square, and one constraint for each line.

use std::sync::Arc;

use super::{Contradiction, Frame, Reduced};
use crate::board::{Diagonal, Numbering, Problem, Square};
use crate::error::{Error, Result};
use crate::model::{
    Constraint, Domain, Generator, Indices, Label, Lit, Model, Objective, Relation, Role, Sink, Variables,
};

/// The textbook model: every square has a variable, and pins are constraints.
pub(crate) fn whole_model(problem: &Problem, numbering: Numbering) -> Result<Model> {
    let n = problem.n();
    let indices = match numbering {
        Numbering::Row => Indices::Grid(vec![(1, n.into()); 2]),
        Numbering::Column => Indices::ByColumn(n),
    };
    let board = WholeBoard { problem: problem.clone(), numbering };
    model_over(indices, board, problem.is_maximizing().then_some(0))
}

/// The model of what presolve left, with a variable for each of `reduced.squares`, in that order.
/// The caller may have put them in any order.
pub(super) fn reduced_model(reduced: Arc<Reduced>) -> Result<Model> {
    let indices = listed(&reduced.squares);
    let fixed_queens = reduced.maximize.then_some(reduced.fixed.len() as i64);
    model_over(indices, OpenSquares::new(reduced), fixed_queens)
}

/// For a problem that presolve refutes, a small model that shows why, with the queens it takes as given.
pub(super) fn refuted_model(problem: &Problem) -> Result<(Model, Vec<Square>)> {
    let (pins, most) = match Frame::new(problem) {
        Err(Contradiction::PinsAttack(a, b, _)) => (vec![a, b], 1),
        Err(Contradiction::PinBlocked(pin) | Contradiction::PinExcluded(pin, _)) => (vec![pin], 0),
        Err(Contradiction::NoFreeSquare(..)) => (vec![], -1),
        Ok(frame) => {
            return Ok((reduced_model(Arc::new(Reduced::unforced(&frame)?))?, problem.pins().to_vec()));
        }
    };
    let mut model = Model::new();
    model.variables.declare("q", Role::Shown, Domain::Boolean, listed(&pins))?;
    let lits = &(0..pins.len() as u32).map(Lit::positive).collect::<Vec<_>>();
    model.add(
        Label::named(Label::PIN),
        Constraint::Count { lits, relation: Relation::AtLeast, bound: pins.len() as i64 },
    )?;
    model
        .add(Label::named("conflict"), Constraint::Count { lits, relation: Relation::AtMost, bound: most })?;
    Ok((model, Vec::new()))
}

fn listed(squares: &[Square]) -> Indices {
    let tuples = squares.iter().flat_map(|square| [square.row, square.col].map(i64::from));
    Indices::Listed { arity: 2, tuples: Arc::new(tuples.collect()) }
}

fn model_over(
    squares: Indices,
    lines: impl Generator + 'static,
    maximize_from: Option<i64>,
) -> Result<Model> {
    let mut variables = Variables::default();
    let count = squares.len();
    variables
        .declare("q", Role::Shown, Domain::Boolean, squares)
        .map_err(|error: Error| error.within("the board has too many squares"))?;
    let mut model = Model::generated(variables, lines);
    if let Some(constant) = maximize_from {
        crate::limits::require_memory(count * 32, format!("an objective over {count} squares"))?;
        let terms = model.variables.shown().map(|square| (1, square)).collect();
        model.set_objective(Objective { maximize: true, terms, constant })?;
    }
    Ok(model)
}

const ROW: &str = "row";
const COLUMN: &str = "col";
const SUM: &str = "anti";
const DIFFERENCE: &str = "diag";

/// Rows and columns hold exactly one queen, unless maximising; diagonals hold at most one.
fn send_line(sink: Sink<'_>, label: Label<'_>, lits: &[Lit], maximize: bool) -> Result<()> {
    let is_required = !maximize && matches!(label.name, ROW | COLUMN);
    let relation = if is_required { Relation::Exactly } else { Relation::AtMost };
    if is_required || lits.len() > 1 {
        sink(
            label.on_diagonal(matches!(label.name, SUM | DIFFERENCE)),
            Constraint::Count { lits, relation, bound: 1 },
        )?;
    }
    Ok(())
}

#[derive(Debug)]
struct WholeBoard {
    problem: Problem,
    numbering: Numbering,
}

impl WholeBoard {
    #[inline]
    fn lit(&self, Square { row, col }: Square) -> Lit {
        let (major, minor) = match self.numbering {
            Numbering::Row => (row, col),
            Numbering::Column => (col, row),
        };
        Lit::positive((major - 1) * self.problem.n() + minor - 1)
    }

    /// A line's variables are evenly spaced, so its ends tell them all.
    fn lits(&self, mut squares: impl DoubleEndedIterator<Item = Square>) -> Vec<Lit> {
        let Some(first) = squares.next() else { return Vec::new() };
        let last = squares.next_back().unwrap_or(first);
        let steps = last.row.abs_diff(first.row).max(last.col.abs_diff(first.col)) as i32;
        let [first, last] = [first, last].map(|end| self.lit(end).index() as i32);
        let stride = (last - first) / steps.max(1);
        (0..steps + 1).map(|step| Lit::positive((first + step * stride) as u32)).collect()
    }

    fn send(
        &self,
        sink: Sink<'_>,
        label: Label<'_>,
        squares: impl DoubleEndedIterator<Item = Square>,
    ) -> Result<()> {
        send_line(sink, label, &self.lits(squares), self.problem.is_maximizing())
    }
}

impl Generator for WholeBoard {
    fn replay(&self, sink: Sink<'_>) -> Result<()> {
        let n = self.problem.n();
        let size = i64::from(n);
        for row in 1..=n {
            self.send(sink, Label::indexed(ROW, &[row.into()]), (1..n + 1).map(|col| Square::new(row, col)))?;
        }
        for col in 1..=n {
            self.send(
                sink,
                Label::indexed(COLUMN, &[col.into()]),
                (1..n + 1).map(|row| Square::new(row, col)),
            )?;
        }
        for k in 2..=2 * size {
            self.send(sink, Label::indexed(SUM, &[k]), Diagonal::Sum(k).squares(n))?;
        }
        for k in 1 - size..size {
            self.send(sink, Label::indexed(DIFFERENCE, &[k]), Diagonal::Difference(k).squares(n))?;
        }
        for (position, &pin) in (0..).zip(self.problem.pins()) {
            sink(Label::indexed(Label::PIN, &[position]), Constraint::Clause(&[self.lit(pin)]))?;
        }
        for (position, &square) in (0..).zip(self.problem.blocked()) {
            sink(Label::indexed(Label::BLOCKED, &[position]), Constraint::Clause(&[!self.lit(square)]))?;
        }
        for (position, diagonal) in (0..).zip(self.problem.excluded_diagonals()) {
            let lits = &self.lits(diagonal.squares(n));
            let empty = Constraint::Count { lits, relation: Relation::AtMost, bound: 0 };
            sink(Label::indexed(Label::EXCLUDED, &[position]), empty)?;
        }
        Ok(())
    }
}

#[derive(Debug)]
struct OpenSquares {
    reduced: Arc<Reduced>,
    /// For each direction, the variables sorted by their line.
    sorted: [Vec<Lit>; 4],
}

/// The name of each direction, and the number of a square's line in it.
type Direction = (&'static str, fn(i64, i64) -> i64);
const DIRECTIONS: [Direction; 4] = [
    (ROW, |row, _| row),
    (COLUMN, |_, col| col),
    (SUM, |row, col| row + col),
    (DIFFERENCE, |row, col| row - col),
];

impl OpenSquares {
    fn new(reduced: Arc<Reduced>) -> Self {
        let sorted = DIRECTIONS.map(|direction| {
            let mut lits: Vec<Lit> = (0..reduced.squares.len() as u32).map(Lit::positive).collect();
            lits.sort_by_cached_key(|&lit| line_of(&reduced, direction, lit));
            lits
        });
        Self { reduced, sorted }
    }
}

#[inline]
fn line_of(reduced: &Reduced, (_, number): Direction, lit: Lit) -> i64 {
    let square = reduced.squares[lit.index()];
    number(square.row.into(), square.col.into())
}

impl Generator for OpenSquares {
    fn replay(&self, sink: Sink<'_>) -> Result<()> {
        for (direction, sorted) in DIRECTIONS.into_iter().zip(&self.sorted) {
            let mut rest = &sorted[..];
            while let Some(&first) = rest.first() {
                let line = line_of(&self.reduced, direction, first);
                let len = rest.partition_point(|&lit| line_of(&self.reduced, direction, lit) == line);
                send_line(sink, Label::indexed(direction.0, &[line]), &rest[..len], self.reduced.maximize)?;
                rest = &rest[len..];
            }
        }
        if !self.reduced.maximize {
            let required = [&self.reduced.rows, &self.reduced.columns];
            for ((direction, sorted), lines) in DIRECTIONS.into_iter().zip(&self.sorted).zip(required) {
                for line in lines.iter().map(|&line| i64::from(line)) {
                    if sorted
                        .binary_search_by_key(&line, |&lit| line_of(&self.reduced, direction, lit))
                        .is_err()
                    {
                        send_line(sink, Label::indexed(direction.0, &[line]), &[], false)?;
                    }
                }
            }
        }
        Ok(())
    }
}
