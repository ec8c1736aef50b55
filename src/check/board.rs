//! Checks queens on a board.

use std::collections::HashMap;

use super::Solution;
use crate::board::{Diagonal, Line, Placement, Problem, Square};

/// How many faults are named; the rest are only counted.
const NAMED: usize = 5;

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
}

/// Why a placement is not a solution: the first few faults, and how many there are in all.
///
/// On each line, every queen after the first is one attack.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Faults {
    first: Vec<Fault>,
    total: u64,
}

/// Holds `placement` against `problem`. Fewer than n queens will do if the problem maximises.
///
/// ```
/// use queenc::{Placement, Problem, verify};
///
/// let problem = Problem::new(4)?;
/// assert!(verify(&problem, Placement::new(4, [(1, 2), (2, 4), (3, 1), (4, 3)])?).is_ok());
/// assert!(verify(&problem, Placement::new(4, [(1, 1), (2, 2), (3, 4), (4, 3)])?).is_err());
/// # Ok::<(), queenc::Error>(())
/// ```
pub fn verify(problem: &Problem, placement: Placement) -> Result<Solution, Faults> {
    let queens = inspect(problem, &placement, !problem.is_maximizing())?;
    Ok(Solution {
        placement: Some(placement),
        arrays: None,
        assignment: None,
        objective: problem.is_maximizing().then_some(queens as i64),
    })
}

/// Like [`verify`], but allows fewer than n queens, and returns their number.
pub(crate) fn verify_partial(problem: &Problem, placement: &Placement) -> Result<u64, Faults> {
    inspect(problem, placement, false)
}

fn inspect(problem: &Problem, placement: &Placement, must_be_full: bool) -> Result<u64, Faults> {
    let mut faults = Faults::default();
    if placement.n() != problem.n() {
        faults.record(Fault::WrongSize(placement.n()));
        return Err(faults);
    }
    let mut first_on: HashMap<Line, Square> = HashMap::new();
    let mut has_pin = vec![false; problem.pins().len()];
    let mut queens = 0;
    for queen in placement.queens() {
        queens += 1;
        if !queen.is_on(problem.n()) {
            faults.record(Fault::OffBoard(queen));
            continue;
        }
        for line in Line::through(queen) {
            let first = *first_on.entry(line).or_insert(queen);
            if first != queen {
                faults.record(Fault::Attack(first, queen));
            }
        }
        if let Ok(position) = problem.pins().binary_search(&queen) {
            has_pin[position] = true;
        }
        if problem.blocked().binary_search(&queen).is_ok() {
            faults.record(Fault::OnBlocked(queen));
        }
        for diagonal in Diagonal::through(queen) {
            if problem.excluded_diagonals().binary_search(&diagonal).is_ok() {
                faults.record(Fault::OnExcluded(queen, diagonal));
            }
        }
    }
    for (&pin, _) in problem.pins().iter().zip(has_pin).filter(|(_, present)| !present) {
        faults.record(Fault::MissingPin(pin));
    }
    if must_be_full && queens < problem.n().into() {
        faults.record(Fault::TooFew(queens));
    }
    if faults.total == 0 { Ok(queens) } else { Err(faults) }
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

    fn record(&mut self, fault: Fault) {
        self.total += 1;
        if self.first.len() < NAMED {
            self.first.push(fault);
        }
    }
}
