//! What a file says, whatever its form.

use crate::board::{Diagonal, Notation, Placement, Problem, Square};
use crate::error::{Error, Hint, Result};
use crate::read::source::Source;

/// What a list of squares is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Pins,
    Blocked,
}

/// Squares, each with the way it was written.
pub(crate) type Squares = Vec<(Square, Notation)>;

/// Everything in it is on the board.
#[derive(Debug, Default)]
pub(crate) struct Contents {
    pub n: u32,
    pub queens: Squares,
    pub blocked: Squares,
    pub diagonals: Vec<Diagonal>,
    pub maximize: bool,
}

impl Contents {
    pub fn of_queens(n: u32, queens: Squares) -> Self {
        Self { n, queens, ..Self::default() }
    }

    /// Adds the squares of another part of the same file.
    pub fn add(&mut self, part: Self) {
        for (squares, more) in [(&mut self.queens, part.queens), (&mut self.blocked, part.blocked)] {
            // The first list is usually the only one, and need not be copied.
            if squares.is_empty() { *squares = more } else { squares.extend(more) }
        }
    }

    pub fn into_problem(self) -> Result<Problem> {
        let problem = Problem::new(self.n)?
            .with_noted_pins(self.queens)?
            .with_noted_blocked(self.blocked)?
            .with_excluded_diagonals(self.diagonals)?;
        Ok(if self.maximize { problem.maximizing() } else { problem })
    }

    /// The queens, and a problem with the file's size, blocked squares and notation, and no pins.
    pub fn into_board(mut self) -> Result<(Placement, Problem)> {
        let placement = Placement::new(self.n, self.queens.iter().map(|&(queen, _)| queen))?;
        // One queen is enough to give the problem its notation.
        self.queens.truncate(1);
        let pinned = self.into_problem()?;
        let problem = pinned.with_only(pinned.parts().skip(pinned.pins().len()));
        Ok((placement, problem))
    }

    /// The squares for `role`, with a note if the file holds more than that.
    pub fn into_squares(self, source: &Source, n: u32, role: Role) -> Result<Squares> {
        if self.n != n {
            return Err(Error::input(format!("its board has size {}, and the problem has size {n}", self.n)));
        }
        if !self.diagonals.is_empty() {
            return Err(Error::input(
                "it excludes diagonals, so it is no list of squares; give it as the problem",
            ));
        }
        let (wanted, unused, what, hint) = match role {
            Role::Pins => (self.queens, self.blocked, "blocked squares", Hint::AsBlocked),
            Role::Blocked => (self.blocked, self.queens, "queens", Hint::AsPins),
        };
        if !unused.is_empty() {
            source.note(format_args!("its {what} are not used; to use them, give it for those too"), hint);
        }
        Ok(wanted)
    }
}
