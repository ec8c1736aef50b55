//! One pass over the queens, from the top row down.

use std::borrow::Cow;

use super::fault::{Fault, Faults, NAMED};
use super::marks::{Bitmap, Comb, Marks, lines_of, number_of};
use crate::board::{Diagonal, Line, Placement, Problem, Square};

/// How many queens in a chain of knight's moves are checked at once. Their lines, at most three
/// apart, fit a word.
const CHAIN: usize = 16;

/// The state of the pass.
pub(super) struct Inspection<'p, M> {
    problem: &'p Problem,
    /// Excluded diagonals are marked from the start, so that a sound queen need not look them up.
    marks: M,
    /// For each excluded diagonal, whether a queen stands on it.
    trespassed: Vec<bool>,
    /// Queens come in order, so these only shrink from the front.
    pins_ahead: &'p [Square],
    blocked_ahead: &'p [Square],
    missing_pins: Faults,
    last_row: u32,
    findings: Findings,
}

/// What a pass found.
#[derive(Default)]
pub(super) struct Findings {
    pub queens: u64,
    pub faults: Faults,
    /// A mark does not say who made it. These are the named attacks that still lack their first
    /// queen, by position in `faults` and line.
    anonymous: Vec<(usize, Line)>,
}

impl<'p, M: Marks> Inspection<'p, M> {
    pub fn new(problem: &'p Problem, mut marks: M) -> Self {
        for &diagonal in problem.excluded_diagonals() {
            marks.mark(number_of(diagonal, problem.n()));
        }
        Self {
            problem,
            marks,
            trespassed: vec![false; problem.excluded_diagonals().len()],
            pins_ahead: problem.pins(),
            blocked_ahead: problem.blocked(),
            missing_pins: Faults::default(),
            last_row: 0,
            findings: Findings::default(),
        }
    }

    pub fn of_squares(mut self, queens: &[Square]) -> Findings {
        queens.iter().for_each(|&queen| self.visit(queen));
        self.finish()
    }

    fn visit(&mut self, queen: Square) {
        let n = self.problem.n();
        self.findings.queens += 1;
        if !queen.is_on(n) {
            let is_unreadable = queen.col == Placement::UNREADABLE;
            let fault = if is_unreadable { Fault::Unreadable(queen.row) } else { Fault::OffBoard(queen) };
            return self.findings.faults.record(fault);
        }
        let row = std::mem::replace(&mut self.last_row, queen.row) == queen.row;
        let [column, sum, difference] = lines_of(queen, n);
        // Not `array::map`, which is slow here unless it happens to be inlined.
        let (column, sum, difference) =
            (self.marks.mark(column), self.marks.mark(sum), self.marks.mark(difference));
        advance(&mut self.pins_ahead, queen, |pin| self.missing_pins.record(Fault::MissingPin(pin)));
        let is_blocked = advance(&mut self.blocked_ahead, queen, |_| ());
        if row | column | sum | difference | is_blocked {
            self.record_faults(queen, [row, column, sum, difference], is_blocked);
        }
    }

    #[cold]
    fn record_faults(&mut self, queen: Square, were_marked: [bool; 4], is_blocked: bool) {
        let excluded = |diagonal| self.problem.excluded_diagonals().binary_search(&diagonal).ok();
        for (line, was_marked) in Line::through(queen).into_iter().zip(were_marked) {
            let exclusion = if let Line::Diagonal(diagonal) = line { excluded(diagonal) } else { None };
            let had_queen = match exclusion {
                Some(position) => std::mem::replace(&mut self.trespassed[position], true),
                None => was_marked,
            };
            if had_queen {
                self.findings.record_attack(queen, line);
            }
        }
        if is_blocked {
            self.findings.faults.record(Fault::OnBlocked(queen));
        }
        for diagonal in Diagonal::through(queen) {
            if excluded(diagonal).is_some() {
                self.findings.faults.record(Fault::OnExcluded(queen, diagonal));
            }
        }
    }

    fn finish(mut self) -> Findings {
        self.pins_ahead.iter().for_each(|&pin| self.missing_pins.record(Fault::MissingPin(pin)));
        let Faults { first, total } = self.missing_pins;
        self.findings.faults.total += total - first.len() as u64;
        first.into_iter().for_each(|fault| self.findings.faults.record(fault));
        self.findings
    }
}

impl Inspection<'_, Bitmap> {
    pub fn of_columns<'a>(mut self, batches: impl Iterator<Item = Cow<'a, [u32]>>) -> Findings {
        let mut row = 1;
        for batch in batches {
            for columns in batch.chunks(CHAIN) {
                self.visit_rows(row, columns);
                row += columns.len() as u32;
            }
        }
        self.finish()
    }

    /// Rows with no pin or blocked square take a short cut, up to the first empty row or fault.
    #[inline]
    fn visit_rows(&mut self, row: u32, columns: &[u32]) {
        let (n, last_row) = (self.problem.n(), row + columns.len() as u32 - 1);
        let lies_below = |ahead: &[Square]| ahead.first().is_none_or(|square| square.row > last_row);
        let is_plain = last_row <= n && lies_below(self.pins_ahead) && lies_below(self.blocked_ahead);
        if is_plain && columns.try_into().is_ok_and(|columns| self.accept_chain(row, columns)) {
            self.findings.queens += CHAIN as u64;
            return;
        }
        let accepted = if is_plain { self.marks.mark_while_clear(row, columns, n) } else { 0 };
        self.findings.queens += accepted as u64;
        let rest = (row + accepted as u32..).zip(&columns[accepted..]);
        for (row, &col) in rest.filter(|&(_, &col)| col != 0) {
            self.visit(Square::new(row, col));
        }
    }

    /// The largest boards are nearly all knight's moves. This marks the queens if they form such a
    /// chain and are faultless; otherwise it changes nothing.
    #[inline]
    fn accept_chain(&mut self, row: u32, columns: &[u32; CHAIN]) -> bool {
        let n = self.problem.n();
        let step = columns[1].wrapping_sub(columns[0]);
        let teeth = match step as i32 {
            2 => const { [teeth(2), teeth(3), teeth(1)] },
            -2 => const { [teeth(2), teeth(1), teeth(3)] },
            _ => return false,
        };
        let pairs = std::iter::zip(columns, &columns[1..]);
        let is_chain = pairs.fold(0, |uneven, (a, b)| uneven | b.wrapping_sub(*a) ^ step) == 0;
        let (top, bottom) =
            (Square::new(row, columns[0]), Square::new(row + CHAIN as u32 - 1, columns[CHAIN - 1]));
        if !(is_chain && top.is_on(n) && bottom.is_on(n)) {
            return false;
        }
        let (from, to) = (lines_of(top, n), lines_of(bottom, n));
        let combs = std::array::from_fn(|i| Comb { first: from[i].min(to[i]), teeth: teeth[i] });
        self.marks.mark_if_clear(combs)
    }
}

impl Findings {
    /// The faults, after a second pass to find the first queen of each named attack.
    pub fn with_attackers_from(mut self, placement: &Placement) -> Faults {
        let mut queens = placement.queens().filter(|queen| queen.is_on(placement.n()));
        while !self.anonymous.is_empty()
            && let Some(queen) = queens.next()
        {
            let lines = Line::through(queen);
            for (position, _) in self.anonymous.extract_if(.., |(_, line)| lines.contains(line)) {
                if let Fault::Attack(first, _) = &mut self.faults.first[position] {
                    *first = queen;
                }
            }
        }
        self.faults
    }

    fn record_attack(&mut self, queen: Square, line: Line) {
        if self.faults.first.len() < NAMED {
            self.anonymous.push((self.faults.first.len(), line));
        }
        self.faults.record(Fault::Attack(queen, queen));
    }
}

/// Drops the squares up to `queen`, handing those before her to `passed`. True if she is on one.
#[inline]
fn advance(ahead: &mut &[Square], queen: Square, mut passed: impl FnMut(Square)) -> bool {
    while let Some((&square, rest)) = ahead.split_first()
        && square <= queen
    {
        *ahead = rest;
        if square == queen {
            return true;
        }
        passed(square);
    }
    false
}

/// [`CHAIN`] bits, `gap` apart.
const fn teeth(gap: usize) -> u64 {
    ((1 << (gap * CHAIN)) - 1) / ((1 << gap) - 1)
}
