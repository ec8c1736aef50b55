//! What can be wrong with a placement.

use crate::board::{Diagonal, Line, Problem, Square};

/// How many faults are named; the rest are only counted.
pub(super) const NAMED: usize = 5;

/// One thing that is wrong with a placement.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// The placement is for a board of another size, this one.
    WrongSize(u32),
    /// A queen is off the board.
    OffBoard(Square),
    /// Two queens share a row, a column or a diagonal.
    Attack(Square, Square),
    /// A pinned square is empty.
    MissingPin(Square),
    /// A queen stands on a blocked square.
    OnBlocked(Square),
    /// A queen stands on an excluded diagonal.
    OnExcluded(Square, Diagonal),
    /// There are only this many queens.
    TooFew(u64),
    /// The file that holds the board could not be read from this row on, or has changed.
    Unreadable(u32),
}

/// Why a placement is not a solution: the first few faults, and how many there are in all.
///
/// On each line, every queen after the first is one attack.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Faults {
    pub(super) first: Vec<Fault>,
    pub(super) total: u64,
}

impl Fault {
    /// A sentence about this fault, with squares written as they were in `problem`.
    pub fn describe(self, problem: &Problem) -> String {
        let n = problem.n();
        let name = |square| problem.name_of(square);
        let line_name = |line: Line| line.written(problem.notation(), n);
        match self {
            Self::WrongSize(size) => format!("the board has size {size}, and the problem has size {n}"),
            Self::OffBoard(queen) => format!("{queen} is off the board"),
            Self::Attack(a, b) => {
                let line = Line::shared_by(a, b).map(line_name).unwrap_or_default();
                format!("{} and {} attack each other on {line}", name(a), name(b))
            }
            Self::MissingPin(pin) => format!("the pinned square {} is empty", name(pin)),
            Self::OnBlocked(queen) => format!("{} is a blocked square", name(queen)),
            Self::OnExcluded(queen, diagonal) => {
                format!("{} is on {}, which is excluded", name(queen), line_name(Line::Diagonal(diagonal)))
            }
            Self::TooFew(queens) => format!("only {queens} of the {n} queens are there"),
            Self::Unreadable(row) => format!("the file changed or could not be read, from row {row} on"),
        }
    }
}

impl Faults {
    /// The first few faults.
    pub fn first(&self) -> &[Fault] {
        &self.first
    }

    /// The number of faults in all.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// The first few faults in one sentence.
    pub(crate) fn describe(&self, problem: &Problem) -> String {
        let mut sentences: Vec<_> = self.first.iter().map(|fault| fault.describe(problem)).collect();
        if self.total > self.first.len() as u64 {
            sentences.push(format!("{} faults in all", self.total));
        }
        sentences.join("; ")
    }

    pub(super) fn record(&mut self, fault: Fault) {
        self.total += 1;
        if self.first.len() < NAMED {
            self.first.push(fault);
        }
    }
}
