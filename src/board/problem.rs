//! What is asked: a board, and what is already decided on it.

use std::collections::HashMap;

use super::{Diagonal, Notation, Part, Square};
use crate::error::{Error, Result};
use crate::limits;

/// An N-queens problem: a size, pinned queens, blocked squares and excluded diagonals.
///
/// Everything in it is on the board. It may still have no solution, as when two pins attack each
/// other. Repeats are dropped.
///
/// ```
/// use queenc::board::Diagonal;
/// use queenc::Problem;
///
/// let problem = Problem::new(8)?
///     .with_pins([(5, 2), (4, 4)])?
///     .with_blocked([(1, 1)])?
///     .with_excluded_diagonals([Diagonal::Sum(9)])?;
/// assert_eq!(problem.pins().len(), 2);
/// # Ok::<(), queenc::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Problem {
    n: u32,
    pins: Vec<Square>,
    blocked: Vec<Square>,
    diagonals: Vec<Diagonal>,
    maximize: bool,
    /// The notation of the first squares given, and the squares that were written otherwise.
    notation: Notation,
    other_notations: HashMap<Square, Notation>,
}

impl Problem {
    /// Asks for `n` queens on an empty board of `n` by `n`.
    pub fn new(n: u32) -> Result<Self> {
        Self::of_size(n.into())
    }

    /// [`Self::new`] for a size as it was read, which may be anything.
    pub fn of_size(n: i128) -> Result<Self> {
        if n < 1 {
            return Err(Error::input(format!("a board of size {n} has no squares; the smallest size is 1")));
        }
        if n > limits::BOARD_SIZE.into() {
            return Err(Error::too_large(format!(
                "a board of size {n} is past the limit of {}; its queens alone would need {}",
                limits::BOARD_SIZE,
                limits::show_bytes(u64::try_from(n).unwrap_or(u64::MAX).saturating_mul(4))
            )));
        }
        Ok(Self {
            n: n as u32,
            pins: Vec::new(),
            blocked: Vec::new(),
            diagonals: Vec::new(),
            maximize: false,
            notation: Notation::default(),
            other_notations: HashMap::new(),
        })
    }

    /// Adds squares that must hold a queen.
    pub fn with_pins(self, pins: impl IntoIterator<Item = impl Into<Square>>) -> Result<Self> {
        self.with_noted_pins(pins.into_iter().map(|pin| (pin.into(), Notation::Pair)))
    }

    /// Adds squares that must stay empty.
    pub fn with_blocked(self, squares: impl IntoIterator<Item = impl Into<Square>>) -> Result<Self> {
        self.with_noted_blocked(squares.into_iter().map(|square| (square.into(), Notation::Pair)))
    }

    /// Adds pins as people type them: `b4`, or a pair that counts as `pairs` does.
    pub fn with_written_pins(self, pins: &[impl AsRef<str>], pairs: Notation) -> Result<Self> {
        let pins = self.parse_all(pins, pairs)?;
        self.with_noted_pins(pins)
    }

    /// Adds blocked squares, written as for [`Self::with_written_pins`].
    pub fn with_written_blocked(self, squares: &[impl AsRef<str>], pairs: Notation) -> Result<Self> {
        let squares = self.parse_all(squares, pairs)?;
        self.with_noted_blocked(squares)
    }

    /// Adds all that `other` asks: its pins, blocked squares, diagonals and goal.
    pub fn with_all_of(mut self, other: &Self) -> Result<Self> {
        let noted = |square: &Square| (*square, other.notation_of(*square));
        self.maximize |= other.maximize;
        self.with_noted_pins(other.pins.iter().map(noted))?
            .with_noted_blocked(other.blocked.iter().map(noted))?
            .with_excluded_diagonals(other.diagonals.iter().copied())
    }

    /// Adds diagonals that must stay empty.
    pub fn with_excluded_diagonals(mut self, diagonals: impl IntoIterator<Item = Diagonal>) -> Result<Self> {
        for diagonal in diagonals {
            if diagonal.squares(self.n).next().is_none() {
                return Err(Error::input(format!("the diagonal {diagonal} is off the board of {}", self.n)));
            }
            self.diagonals.push(diagonal);
        }
        normalize(&mut self.diagonals);
        Ok(self)
    }

    /// Asks for as many queens as fit, instead of exactly `n`.
    #[must_use]
    pub fn maximizing(mut self) -> Self {
        self.maximize = true;
        self
    }

    /// The size of the board.
    pub fn n(&self) -> u32 {
        self.n
    }

    /// The pinned queens, sorted.
    pub fn pins(&self) -> &[Square] {
        &self.pins
    }

    /// The blocked squares, sorted.
    pub fn blocked(&self) -> &[Square] {
        &self.blocked
    }

    /// The excluded diagonals, sorted.
    pub fn excluded_diagonals(&self) -> &[Diagonal] {
        &self.diagonals
    }

    /// Whether it asks for as many queens as fit.
    pub fn is_maximizing(&self) -> bool {
        self.maximize
    }

    pub(crate) fn with_noted_pins(
        mut self,
        pins: impl IntoIterator<Item = (Square, Notation)>,
    ) -> Result<Self> {
        for (pin, notation) in pins {
            self.admit("pin", pin, notation)?;
            self.pins.push(pin);
        }
        normalize(&mut self.pins);
        Ok(self)
    }

    pub(crate) fn with_noted_blocked(
        mut self,
        squares: impl IntoIterator<Item = (Square, Notation)>,
    ) -> Result<Self> {
        for (square, notation) in squares {
            // A message about a square that is both speaks of the pin.
            let is_pin = notation != self.notation_of(square) && self.pins.binary_search(&square).is_ok();
            self.admit("blocked square", square, if is_pin { self.notation_of(square) } else { notation })?;
            self.blocked.push(square);
        }
        normalize(&mut self.blocked);
        Ok(self)
    }

    fn parse_all(&self, squares: &[impl AsRef<str>], pairs: Notation) -> Result<Vec<(Square, Notation)>> {
        let pairs = if pairs == Notation::PairFromZero { pairs } else { Notation::Pair };
        squares.iter().map(|square| Square::parse_noted(square.as_ref(), self.n, pairs)).collect()
    }

    fn admit(&mut self, role: &str, square: Square, notation: Notation) -> Result<()> {
        if !square.is_on(self.n) {
            return Err(Error::input(format!(
                "the {role} {square} is off the board, whose rows and columns run from 1 to {}",
                self.n
            )));
        }
        if self.pins.is_empty() && self.blocked.is_empty() {
            self.notation = notation;
        } else if notation != self.notation {
            self.other_notations.insert(square, notation);
        }
        Ok(())
    }

    /// The same board and notation with only these parts, which must be sorted and on the board.
    pub(crate) fn with_only(&self, parts: impl IntoIterator<Item = Part>) -> Self {
        let (mut pins, mut blocked, mut diagonals) = (Vec::new(), Vec::new(), Vec::new());
        for part in parts {
            match part {
                Part::Pin(square) => pins.push(square),
                Part::Blocked(square) => blocked.push(square),
                Part::Diagonal(diagonal) => diagonals.push(diagonal),
                Part::Constraint(_) => {}
            }
        }
        debug_assert!(pins.is_sorted() && blocked.is_sorted() && diagonals.is_sorted());
        Self { pins, blocked, diagonals, other_notations: self.other_notations.clone(), ..*self }
    }

    /// The same problem, asking for all n queens.
    pub(crate) fn exactly_n(&self) -> Self {
        Self { maximize: false, ..self.clone() }
    }

    /// Whether nothing is pinned, blocked or excluded.
    pub fn is_empty_board(&self) -> bool {
        self.pins.is_empty() && self.blocked.is_empty() && self.diagonals.is_empty()
    }

    /// How its first square was written, and so how messages and drawings name squares.
    pub fn notation(&self) -> Notation {
        self.notation
    }

    /// A square as the user wrote it, or would.
    pub(crate) fn name_of(&self, square: Square) -> String {
        square.written(self.notation_of(square), self.n)
    }

    fn notation_of(&self, square: Square) -> Notation {
        self.other_notations.get(&square).copied().unwrap_or(self.notation)
    }
}

/// Problems are equal when they ask the same, however they were written.
impl PartialEq for Problem {
    fn eq(&self, other: &Self) -> bool {
        (self.n, self.maximize) == (other.n, other.maximize)
            && (&self.pins, &self.blocked, &self.diagonals) == (&other.pins, &other.blocked, &other.diagonals)
    }
}

impl Eq for Problem {}

fn normalize<T: Ord>(items: &mut Vec<T>) {
    items.sort_unstable();
    items.dedup();
}
