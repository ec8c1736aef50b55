//! What a file says, whatever its form.

use super::{Board, Role};
use crate::board::{Diagonal, Notation, Placement, Problem, Square};
use crate::error::{Error, Result};
use crate::limits;

/// Squares, each with the way it was written.
pub(super) type Squares = Vec<(Square, Notation)>;

/// Everything in it is on the board.
#[derive(Debug, Default)]
pub(super) struct Contents {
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

    pub fn into_problem(self) -> Result<Problem> {
        let problem = Problem::new(self.n)?
            .with_noted_pins(self.queens)?
            .with_noted_blocked(self.blocked)?
            .with_excluded_diagonals(self.diagonals)?;
        Ok(if self.maximize { problem.maximizing() } else { problem })
    }

    pub fn into_board(mut self) -> Result<Board> {
        let placement = Placement::new(self.n, self.queens.iter().map(|&(queen, _)| queen))?;
        // One queen is enough to give the problem its notation.
        self.queens.truncate(1);
        let pinned = self.into_problem()?;
        let problem =
            pinned.with_only(Vec::new(), pinned.blocked().to_vec(), pinned.excluded_diagonals().to_vec());
        Ok(Board { placement, problem })
    }

    /// The squares for `role`, and a note if the file holds more than that.
    pub fn into_squares(self, n: u32, role: Role) -> Result<(Squares, Option<String>)> {
        if self.n != n {
            return Err(Error::input(format!("its board has size {}, and the problem has size {n}", self.n)));
        }
        if !self.diagonals.is_empty() {
            return Err(Error::input(
                "it excludes diagonals, so it is no list of squares; give it as the problem",
            ));
        }
        let unused =
            |what, option| Some(format!("its {what} are not used; to use them, give it to {option} too"));
        Ok(match role {
            Role::Pins if self.blocked.is_empty() => (self.queens, None),
            Role::Pins => (self.queens, unused("blocked squares", "--blocks")),
            Role::Blocked if self.queens.is_empty() => (self.blocked, None),
            Role::Blocked => (self.blocked, unused("queens", "--pins")),
        })
    }
}

/// [`Vec::push`], but an error where running out of memory would abort.
pub(super) fn push<T>(items: &mut Vec<T>, item: T) -> Result<()> {
    if items.len() == items.capacity() {
        // Room to double, and for the problem that is built from the items.
        limits::require_memory(3 * size_of_val(items.as_slice()) as u64, "reading it")?;
    }
    items.push(item);
    Ok(())
}
