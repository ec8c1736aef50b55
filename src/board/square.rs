//! A square, and the ways people write one.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Hint, Result};
use crate::registry::registry;

/// A square. Rows and columns count from 1, with row 1 at the top. Squares sort row by row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "(u32, u32)", into = "(u32, u32)")]
pub struct Square {
    /// The row, from the top.
    pub row: u32,
    /// The column, from the left.
    pub col: u32,
}

/// How a user wrote a square, so that messages can name it the same way.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Notation {
    /// `ROW,COL`, from 1.
    #[default]
    Pair,
    /// `ROW,COL`, from 0.
    PairFromZero,
    /// A file and a rank, with rank 1 at the bottom. Files go on after `z` with `aa`.
    Chess,
}

registry! {
    /// The order of the square variables.
    #[derive(Default)]
    pub enum Numbering, called "numbering" {
        /// Row by row: without presolve, variable `(row - 1) * n + col`.
        #[default]
        Row = "row",
        /// Column by column: without presolve, variable `(col - 1) * n + row`.
        Column = "column",
    }
}

impl Square {
    /// The square in `row` and `col`, both counted from 1.
    pub const fn new(row: u32, col: u32) -> Self {
        Self { row, col }
    }

    /// Reads `ROW,COL` or a chess square on a board of `n`.
    ///
    /// ```
    /// # use queenc::Square;
    /// assert_eq!(Square::parse("b4", 8)?, Square::new(5, 2));
    /// assert_eq!(Square::parse("5,2", 8)?, Square::new(5, 2));
    /// assert!(Square::parse("i9", 8).is_err());
    /// # Ok::<(), queenc::Error>(())
    /// ```
    pub fn parse(text: &str, n: u32) -> Result<Self> {
        Ok(Self::parse_noted(text, n, Notation::Pair)?.0)
    }

    /// Like [`Self::parse`], reading a pair as `pairs` says, and telling which notation it was.
    pub(crate) fn parse_noted(text: &str, n: u32, pairs: Notation) -> Result<(Self, Notation)> {
        let bare = text.trim().trim_start_matches(['(', '[']).trim_end_matches([')', ']']);
        if let Some((row, col)) = pair(bare) {
            return Ok((Self::from_pair(row, col, n, pairs)?, pairs));
        }
        let Some((file, rank)) = file_and_rank(bare) else {
            return Err(Error::input(format!(
                "`{}` is not a square; write ROW,COL (such as 5,2) or a chess square (such as b4)",
                text.escape_debug()
            )));
        };
        if !(1..=n).contains(&file) || !(1..=n).contains(&rank) {
            let corner = Self::new(1, n).written(Notation::Chess, n);
            return Err(Error::input(format!("{bare} is off the board, which runs from a1 to {corner}")));
        }
        Ok((Self::new(n + 1 - rank, file), Notation::Chess))
    }

    /// The square that a pair of numbers in `notation` means on a board of `n`.
    pub(crate) fn from_pair(row: i64, col: i64, n: u32, notation: Notation) -> Result<Self> {
        let first = i64::from(notation != Notation::PairFromZero);
        let last = first + i64::from(n) - 1;
        if (first..=last).contains(&row) && (first..=last).contains(&col) {
            return Ok(Self::new((row + 1 - first) as u32, (col + 1 - first) as u32));
        }
        let hint = (first == 1 && row.min(col) == 0).then_some(Hint::CountFromZero);
        let advice = if hint.is_some() { "; if your squares count from 0, say so" } else { "" };
        Err(Error::input(format!(
            "{row},{col} is off the board, whose rows and columns run from {first} to {last}{advice}"
        ))
        .with_hint(hint))
    }

    pub(crate) fn is_on(self, n: u32) -> bool {
        (1..=n).contains(&self.row) && (1..=n).contains(&self.col)
    }

    /// This square of a board of `n`, in `notation`.
    pub(crate) fn written(self, notation: Notation, n: u32) -> String {
        match notation {
            Notation::Pair => self.to_string(),
            Notation::PairFromZero => format!("{},{}", self.row - 1, self.col - 1),
            Notation::Chess => format!("{}{}", Self::file_letters(self.col), n + 1 - self.row),
        }
    }

    /// The chess file of a column: `a` to `z`, then `aa`.
    pub(crate) fn file_letters(mut col: u32) -> String {
        let mut letters = Vec::new();
        while col > 0 {
            letters.push(char::from(b'a' + ((col - 1) % 26) as u8));
            col = (col - 1) / 26;
        }
        letters.into_iter().rev().collect()
    }
}

fn pair(text: &str) -> Option<(i64, i64)> {
    let (row, col) = text.split_once(',').or_else(|| text.trim().split_once(' '))?;
    Some((row.trim().parse().ok()?, col.trim().parse().ok()?))
}

fn file_and_rank(text: &str) -> Option<(u32, u32)> {
    let (letters, digits) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic())?);
    if letters.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let file = letters.bytes().try_fold(0u32, |file, letter| {
        let value = u32::from(letter.to_ascii_lowercase() - b'a') + 1;
        file.checked_mul(26)?.checked_add(value)
    })?;
    Some((file, digits.parse().ok()?))
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.row, self.col)
    }
}

impl From<(u32, u32)> for Square {
    fn from((row, col): (u32, u32)) -> Self {
        Self { row, col }
    }
}

impl From<Square> for (u32, u32) {
    fn from(square: Square) -> Self {
        (square.row, square.col)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_notation_reads_back() {
        for notation in [Notation::Pair, Notation::PairFromZero, Notation::Chess] {
            for square in [(1, 1), (800, 26), (3, 27), (799, 703)].map(Square::from) {
                let text = square.written(notation, 800);
                assert_eq!(Square::parse_noted(&text, 800, notation).unwrap(), (square, notation));
            }
        }
    }

    #[test]
    fn a_refusal_names_the_text() {
        for text in ["0,1", "9,2", "i1", "a0", "queen", "4", "1,2,3", "-1,2", "é4"] {
            assert!(Square::parse(text, 8).unwrap_err().to_string().contains(text), "{text}");
        }
    }
}
