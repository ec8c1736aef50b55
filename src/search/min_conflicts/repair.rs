//! The repair: a waiting row takes its square of least conflict, and the queens there are lifted.
//!
//! Knowing the queen on every line would take five times the memory of the board. So each round
//! loosens a sample of the queens, larger than the last, and only those can be lifted.
//!
//! A queen weighs more each time she has had to lift others. That steers the search out of cycles,
//! and leaves the rows with few squares in peace.

use rand::RngExt;
use rand::seq::index;
use rustc_hash::FxHashMap;

use super::board::Board;
use crate::board::{Diagonal, Square};
use crate::search::Search;
use crate::search::local::{Effort, Rng, rotation};

/// The rounds before the first restart.
pub(super) const FIRST_ROUNDS: u32 = 12;

/// The queens loosened in the first round, and the most in any.
const FEWEST_LOOSE: usize = 64;
const MOST_LOOSE: usize = 1 << 18;

/// The open squares that a step compares, among the free columns and again among the taken ones.
const CHOICES: usize = 32;

pub(super) enum Ending {
    Solved,
    /// The rounds are over, and a fresh start may do better.
    Stalled,
    GaveUp,
}

/// Gives a queen to each of the `waiting` rows.
pub(super) fn run(
    board: &mut Board<'_>,
    mut waiting: Vec<u32>,
    rounds: u32,
    rng: &mut Rng,
    effort: &mut Effort<'_>,
) -> Search<Ending> {
    if waiting.is_empty() {
        return Ok(Ending::Solved);
    }
    let mut free_columns: Vec<u32> = board.free_columns().collect();
    let total = waiting.len() as u64;
    let mut setbacks = 0;
    while setbacks < rounds {
        let before = waiting.len();
        let size = (FEWEST_LOOSE << setbacks.min(32)).max(4 * before);
        let mut round = Round::new(board, &mut free_columns);
        round.enlist(waiting.drain(before.saturating_sub(MOST_LOOSE)..));
        round.loosen(size.min(MOST_LOOSE), rng, effort)?;
        for _ in 0..size.min(MOST_LOOSE << setbacks.min(16)) * 4 {
            if round.waiting.is_empty() || effort.is_spent() {
                break;
            }
            effort.spend(round.step(rng))?;
        }
        waiting.extend(round.waiting_rows());
        if waiting.is_empty() {
            return Ok(Ending::Solved);
        }
        if effort.is_spent() || has_dead_line(board, &waiting, &free_columns, effort)? {
            return Ok(Ending::GaveUp);
        }
        effort.control.report("repairing", total.saturating_sub(waiting.len() as u64), total);
        setbacks += u32::from(waiting.len() + MOST_LOOSE / 2 > before);
    }
    Ok(Ending::Stalled)
}

/// Whether one of the first few rows or columns that lack a queen has no open square at all.
fn has_dead_line(board: &Board<'_>, rows: &[u32], columns: &[u32], effort: &mut Effort<'_>) -> Search<bool> {
    const LOOKED_AT: usize = 8;
    let mut is_dead = |square_at: &dyn Fn(u32) -> Square| {
        for at in 1..=board.n {
            effort.tick(1)?;
            if board.frame.is_open(square_at(at)) {
                return Ok(false);
            }
        }
        Ok(true)
    };
    for (&row, &col) in std::iter::zip(rows, columns).take(LOOKED_AT) {
        if is_dead(&|col| Square::new(row, col))? || is_dead(&|row| Square::new(row, col))? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A queen that may move, by her position in [`Round::queens`].
type Id = u32;

struct Queen {
    /// Column 0 while she waits.
    square: Square,
    weight: u32,
}

/// A square for a waiting queen, and its price.
#[derive(Clone, Copy)]
struct Choice {
    col: u32,
    source: Source,
    /// The weight of the queens that it lifts.
    cost: u64,
}

/// Where a column comes from.
#[derive(Clone, Copy)]
enum Source {
    /// This position among the free columns.
    Free(usize),
    TakenBy(Id),
}

struct Round<'r, 'f> {
    board: &'r mut Board<'f>,
    free_columns: &'r mut Vec<u32>,
    queens: Vec<Queen>,
    waiting: Vec<Id>,
    /// A taken diagonal that is missing here belongs to a queen who stays put.
    owners: FxHashMap<Diagonal, Id>,
}

impl<'r, 'f> Round<'r, 'f> {
    fn new(board: &'r mut Board<'f>, free_columns: &'r mut Vec<u32>) -> Self {
        Self { board, free_columns, queens: Vec::new(), waiting: Vec::new(), owners: FxHashMap::default() }
    }

    fn enlist(&mut self, waiting_rows: impl Iterator<Item = u32>) {
        for row in waiting_rows {
            self.waiting.push(self.queens.len() as Id);
            self.queens.push(Queen { square: Square::new(row, 0), weight: 1 });
        }
    }

    /// Lets the queens of `count` random unpinned rows move.
    fn loosen(&mut self, count: usize, rng: &mut Rng, effort: &mut Effort<'_>) -> Search<()> {
        let (pins, open) = (self.board.frame.problem().pins(), self.board.frame.open_count() as usize);
        self.owners.reserve(2 * count.min(open));
        for rank in index::sample(rng, open, count.min(open)) {
            effort.spend(8)?;
            if let Some(square) = self.board.queen_in(unpinned_row(pins, rank)) {
                self.own(square, self.queens.len() as Id);
                self.queens.push(Queen { square, weight: 1 });
            }
        }
        Ok(())
    }

    fn waiting_rows(&self) -> impl Iterator<Item = u32> {
        self.waiting.iter().map(|&id| self.queens[id as usize].square.row)
    }

    /// Places a random waiting queen, if she has a square. Returns the work done.
    fn step(&mut self, rng: &mut Rng) -> u64 {
        let position = rng.random_range(0..self.waiting.len());
        let id = self.waiting[position];
        let row = self.queens[id as usize].square.row;
        let (choice, work) = self.cheapest_square(row, rng);
        let Some(Choice { col, source, cost }) = choice else {
            return work;
        };
        self.waiting.swap_remove(position);
        let square = Square::new(row, col);
        match source {
            Source::Free(position) => drop(self.free_columns.swap_remove(position)),
            Source::TakenBy(holder) => drop(self.lift(holder)),
        }
        for diagonal in Diagonal::through(square) {
            if let Some(&owner) = self.owners.get(&diagonal) {
                let col = self.lift(owner);
                self.free_columns.push(col);
            }
        }
        self.board.place(square);
        self.own(square, id);
        let queen = &mut self.queens[id as usize];
        (queen.square, queen.weight) = (square, queen.weight.saturating_add((cost > 0).into()));
        work
    }

    /// Each list is read from a random place, which breaks ties and spreads the samples.
    fn cheapest_square(&self, row: u32, rng: &mut Rng) -> (Option<Choice>, u64) {
        let mut shuffled = |len| rotation(rng.random_range(0..len), len);
        let free = shuffled(self.free_columns.len()).map(|at| (self.free_columns[at], Source::Free(at)));
        let taken =
            shuffled(self.queens.len()).map(|id| (self.queens[id].square.col, Source::TakenBy(id as Id)));
        let (mut best, mut work) = (None, 16);
        self.compare(row, free, 0, &mut best, &mut work);
        self.compare(row, taken.filter(|&(col, _)| col != 0), 1, &mut best, &mut work);
        (best, work)
    }

    /// Improves `best` among `columns`, none of which can cost less than `floor`.
    fn compare(
        &self,
        row: u32,
        columns: impl Iterator<Item = (u32, Source)>,
        floor: u64,
        best: &mut Option<Choice>,
        work: &mut u64,
    ) {
        let mut choices = 0;
        for (col, source) in columns {
            if choices == CHOICES || best.is_some_and(|best| best.cost <= floor) {
                break;
            }
            *work += 1;
            if let Some(cost) = self.cost(Square::new(row, col), source) {
                choices += 1;
                if best.is_none_or(|best| cost < best.cost) {
                    *best = Some(Choice { col, source, cost });
                }
            }
        }
    }

    /// The weight of the queens that attack `square`, if it is open and they can all be lifted.
    #[inline]
    fn cost(&self, square: Square, source: Source) -> Option<u64> {
        if !self.board.frame.is_open(square) {
            return None;
        }
        let weight = |id: Id| u64::from(self.queens[id as usize].weight);
        let mut cost = if let Source::TakenBy(holder) = source { weight(holder) } else { 0 };
        for (diagonal, is_taken) in Diagonal::through(square).iter().zip(self.board.taken_diagonals(square)) {
            if is_taken {
                cost += weight(*self.owners.get(diagonal)?);
            }
        }
        Some(cost)
    }

    fn own(&mut self, square: Square, id: Id) {
        self.owners.extend(Diagonal::through(square).map(|diagonal| (diagonal, id)));
    }

    /// Makes a queen wait, and returns the column that she had.
    fn lift(&mut self, id: Id) -> u32 {
        let square = self.queens[id as usize].square;
        self.board.lift(square);
        for diagonal in Diagonal::through(square) {
            self.owners.remove(&diagonal);
        }
        self.waiting.push(id);
        std::mem::take(&mut self.queens[id as usize].square.col)
    }
}

/// The unpinned row that has `rank` such rows above it.
fn unpinned_row(pins: &[Square], rank: usize) -> u32 {
    let (mut low, mut high) = (0, pins.len());
    while low < high {
        let middle = low.midpoint(high);
        let unpinned_above = pins[middle].row as usize - 1 - middle;
        if unpinned_above <= rank { low = middle + 1 } else { high = middle }
    }
    (rank + low + 1) as u32
}
