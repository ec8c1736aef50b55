//! What a drawing shows, apart from how it is drawn.

use super::{Problem, Square};

/// A rectangle of cells, to be drawn on a terminal, as SVG or in TikZ.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Picture {
    /// Tells apart the pictures of one answer, such as the layers of a cube.
    pub title: Option<String>,
    pub rows: u32,
    pub columns: u32,
    /// Row by row.
    pub cells: Vec<Cell>,
    /// Pairs of queens to be joined by a line.
    pub attacks: Vec<(Square, Square)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) struct Cell {
    pub mark: Mark,
    /// The mark was given, not found.
    pub pinned: bool,
    /// The mark takes part in an attack or a conflict.
    pub at_fault: bool,
    /// Cells with the same number share a colour.
    pub region: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Mark {
    #[default]
    Empty,
    Blocked,
    Queen,
    /// A queen of the second army.
    Rival,
    /// A queen in some solutions but not in all.
    Possible,
    Number(i64),
    /// A queen of an argument, with its place in the order.
    Step(u32),
    /// An empty square that a queen of an argument attacks.
    Attacked,
}

impl Picture {
    pub fn blank(rows: u32, columns: u32) -> Self {
        let cells = vec![Cell::default(); rows as usize * columns as usize];
        Self { title: None, rows, columns, cells, attacks: Vec::new() }
    }

    /// A problem's board with its pins and `queens` on it.
    pub fn of(problem: &Problem, queens: impl IntoIterator<Item = Square>) -> Self {
        let n = problem.n();
        let mut picture = Self::blank(n, n);
        let excluded = problem.excluded_diagonals().iter().flat_map(|diagonal| diagonal.squares(n));
        for square in excluded.chain(problem.blocked().iter().copied()) {
            picture[square].mark = Mark::Blocked;
        }
        for square in queens.into_iter().chain(problem.pins().iter().copied()) {
            picture[square].mark = Mark::Queen;
        }
        for &pin in problem.pins() {
            picture[pin].pinned = true;
        }
        picture
    }

    fn position(&self, square: Square) -> usize {
        (square.row as usize - 1) * self.columns as usize + square.col as usize - 1
    }
}

impl std::ops::Index<Square> for Picture {
    type Output = Cell;

    fn index(&self, square: Square) -> &Cell {
        &self.cells[self.position(square)]
    }
}

impl std::ops::IndexMut<Square> for Picture {
    fn index_mut(&mut self, square: Square) -> &mut Cell {
        let position = self.position(square);
        &mut self.cells[position]
    }
}
