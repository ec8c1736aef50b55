//! The lines along which queens attack.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Notation, Square};

/// A diagonal, by what its squares share. Rows and columns count from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Diagonal {
    /// The squares where `row + col` is this.
    Sum(i64),
    /// The squares where `row - col` is this.
    Difference(i64),
}

/// A row, a column or a diagonal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Line {
    /// Counted from 1 at the top.
    Row(u32),
    /// Counted from 1 at the left.
    Column(u32),
    /// In either direction.
    Diagonal(Diagonal),
}

impl Diagonal {
    pub(crate) fn through(square: Square) -> [Self; 2] {
        let (row, col) = (i64::from(square.row), i64::from(square.col));
        [Self::Sum(row + col), Self::Difference(row - col)]
    }

    /// Its squares on a board of `n`, from the top; none if it misses the board.
    pub(crate) fn squares(self, n: u32) -> impl DoubleEndedIterator<Item = Square> {
        let n = i64::from(n);
        let (rows, offset, slope) = match self {
            Self::Sum(k) => (k.saturating_sub(n).max(1)..=k.saturating_sub(1).min(n), k, -1),
            Self::Difference(k) => {
                let rows = k.saturating_add(1).max(1)..=k.saturating_add(n).min(n);
                (rows, k.saturating_neg(), 1)
            }
        };
        rows.map(move |row| Square::new(row as u32, (offset + slope * row) as u32))
    }
}

impl Line {
    pub(crate) fn through(square: Square) -> [Self; 4] {
        let [sum, difference] = Diagonal::through(square).map(Self::Diagonal);
        [Self::Row(square.row), Self::Column(square.col), sum, difference]
    }

    /// The line along which two different squares attack each other, if they do.
    pub fn shared_by(a: Square, b: Square) -> Option<Self> {
        std::iter::zip(Self::through(a), Self::through(b)).find_map(|(a, b)| (a == b).then_some(a))
    }

    /// Its squares on a board of `n`.
    pub(crate) fn squares(self, n: u32) -> Vec<Square> {
        match self {
            Self::Row(row) => (1..=n).map(|col| Square::new(row, col)).collect(),
            Self::Column(col) => (1..=n).map(|row| Square::new(row, col)).collect(),
            Self::Diagonal(diagonal) => diagonal.squares(n).collect(),
        }
    }

    /// This line of a board of `n`, for a user who writes squares in `notation`.
    pub(crate) fn written(self, notation: Notation, n: u32) -> String {
        match (self, notation) {
            (Self::Row(row), Notation::Pair) => format!("row {row}"),
            (Self::Row(row), Notation::PairFromZero) => format!("row {}", row - 1),
            (Self::Row(row), Notation::Chess) => format!("rank {}", n + 1 - row),
            (Self::Column(col), Notation::Pair) => format!("column {col}"),
            (Self::Column(col), Notation::PairFromZero) => format!("column {}", col - 1),
            (Self::Column(col), Notation::Chess) => format!("file {}", Square::file_letters(col)),
            (Self::Diagonal(diagonal), Notation::Pair) => format!("the diagonal {diagonal}"),
            (Self::Diagonal(diagonal), _) => {
                let ends = [diagonal.squares(n).next(), diagonal.squares(n).next_back()];
                let ends: Vec<_> = ends.iter().flatten().map(|end| end.written(notation, n)).collect();
                format!("the diagonal from {}", ends.join(" to "))
            }
        }
    }
}

impl fmt::Display for Diagonal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sum(k) => write!(f, "row + col = {k}"),
            Self::Difference(k) => write!(f, "row - col = {k}"),
        }
    }
}
