//! What the pins leave open, worked out in O(n) without listing a square.

use crate::board::{Diagonal, Line, Problem, Square};

/// The lines that a problem's pins and exclusions close.
#[derive(Debug, Clone)]
pub(crate) struct Frame<'p> {
    problem: &'p Problem,
    /// One bit for each line; see [`Self::bit`].
    closed: Vec<u64>,
}

/// A plain reason why a problem has no solution.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Contradiction {
    PinsAttack(Square, Square, Line),
    PinBlocked(Square),
    PinExcluded(Square, Diagonal),
    /// A row or column has no free square once these queens, each its line's last chance, stand.
    NoFreeSquare(Line, Vec<Square>),
}

impl<'p> Frame<'p> {
    /// [`Self::new`], for a board whose size nothing has held against the memory yet.
    pub fn within_memory(problem: &'p Problem) -> crate::Result<Result<Self, Contradiction>> {
        let n = problem.n();
        crate::limits::require_memory(6 * u64::from(n) / 8, format_args!("presolving a board of {n}"))?;
        Ok(Self::new(problem))
    }

    pub fn new(problem: &'p Problem) -> Result<Self, Contradiction> {
        let closed = vec![0; (6 * problem.n() as usize + 2).div_ceil(64)];
        let mut frame = Self { problem, closed };
        for &diagonal in problem.excluded_diagonals() {
            frame.close(Line::Diagonal(diagonal));
        }
        for &pin in problem.pins() {
            if problem.blocked().binary_search(&pin).is_ok() {
                return Err(Contradiction::PinBlocked(pin));
            }
            for line in Line::through(pin) {
                if frame.is_closed(line) {
                    return Err(frame.who_closed(line, pin));
                }
                frame.close(line);
            }
        }
        Ok(frame)
    }

    pub fn problem(&self) -> &'p Problem {
        self.problem
    }

    /// The number of rows without a pin, which is also that of the columns.
    pub fn open_count(&self) -> u32 {
        self.problem.n() - self.problem.pins().len() as u32
    }

    pub fn open_rows(&self) -> impl Iterator<Item = u32> + '_ {
        (1..=self.problem.n()).filter(|&row| !self.is_closed(Line::Row(row)))
    }

    pub fn open_columns(&self) -> impl Iterator<Item = u32> + '_ {
        (1..=self.problem.n()).filter(|&col| !self.is_closed(Line::Column(col)))
    }

    /// Whether a line holds a pin or is excluded.
    #[inline]
    pub fn is_closed(&self, line: Line) -> bool {
        let bit = self.bit(line);
        self.closed[bit / 64] >> (bit % 64) & 1 == 1
    }

    /// Whether a queen could join the pins on `square`.
    #[inline]
    pub fn is_open(&self, square: Square) -> bool {
        !Line::through(square).into_iter().any(|line| self.is_closed(line))
            && self.problem.blocked().binary_search(&square).is_err()
    }

    #[inline]
    fn close(&mut self, line: Line) {
        let bit = self.bit(line);
        self.closed[bit / 64] |= 1 << (bit % 64);
    }

    /// Rows, columns, sums and differences, end to end.
    #[inline]
    fn bit(&self, line: Line) -> usize {
        let n = i64::from(self.problem.n());
        (match line {
            Line::Row(row) => i64::from(row),
            Line::Column(col) => n + i64::from(col),
            Line::Diagonal(Diagonal::Sum(k)) => 2 * n + k,
            Line::Diagonal(Diagonal::Difference(k)) => 5 * n + k,
        }) as usize
    }

    fn who_closed(&self, line: Line, pin: Square) -> Contradiction {
        let on_line = |other: &&Square| Line::through(**other).contains(&line);
        let first = self.problem.pins().iter().find(on_line).copied().unwrap_or(pin);
        match line {
            Line::Diagonal(diagonal) if first == pin => Contradiction::PinExcluded(pin, diagonal),
            _ => Contradiction::PinsAttack(first, pin, line),
        }
    }
}

impl Contradiction {
    /// The reason in words, with squares written as they were in `problem`.
    pub fn describe(&self, problem: &Problem) -> String {
        const NAMED: usize = 6;
        let name = |square: &Square| problem.name_of(*square);
        let line_name = |line: Line| line.written(problem.notation(), problem.n());
        match self {
            Self::PinsAttack(a, b, line) => {
                format!("the pins {} and {} attack each other on {}", name(a), name(b), line_name(*line))
            }
            Self::PinBlocked(pin) => format!("the pin {} is on a blocked square", name(pin)),
            Self::PinExcluded(pin, diagonal) => {
                format!(
                    "the pin {} is on {}, which is excluded",
                    name(pin),
                    line_name(Line::Diagonal(*diagonal))
                )
            }
            Self::NoFreeSquare(line, forced) => {
                let names: Vec<_> = forced.iter().take(NAMED).map(name).collect();
                let after = match forced.len() {
                    0 => ": each is attacked or blocked".to_owned(),
                    1 => format!(" once a queen is forced onto {}", names[0]),
                    2..=NAMED => format!(" once queens are forced onto {}", names.join(", then ")),
                    count => format!(" once {count} queens are forced, starting with {}", names[0]),
                };
                format!("{} has no free square{after}", line_name(*line))
            }
        }
    }
}
