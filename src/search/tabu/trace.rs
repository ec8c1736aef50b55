//! An iteration as a lecturer would put it on a slide.

use std::fmt;

use itertools::Itertools;

use super::memory::{Entry, Memory, Move, Status};
use super::position::Position;

/// The largest board that is drawn, and the largest whose columns are listed.
const DRAWN: usize = 20;
const LISTED: usize = 200;

/// The board and the memory as an iteration finds them, its best moves, and its choice.
#[derive(Debug, Clone)]
pub(crate) struct Iteration {
    number: u64,
    /// Empty if the board is too large to list.
    columns: Vec<u32>,
    cost: u64,
    best_cost: u64,
    best_moves: Vec<Move>,
    table: Vec<Entry>,
    /// `None` if every swap is tabu.
    chosen: Option<Move>,
}

impl Iteration {
    pub(super) fn new(
        position: &Position,
        memory: &Memory<'_>,
        best_moves: &[Move],
        chosen: Option<Move>,
    ) -> Self {
        let columns = position.columns();
        Self {
            number: memory.iteration(),
            columns: if columns.len() <= LISTED { columns.to_vec() } else { Vec::new() },
            cost: position.cost(),
            best_cost: memory.best_cost(),
            best_moves: best_moves.to_vec(),
            table: memory.table(),
            chosen,
        }
    }

    fn drawing(&self) -> Vec<String> {
        let n = self.columns.len();
        let squares = |queen: u32| (1..=n as u32).map(|col| if col == queen { 'Q' } else { '.' }).join(" ");
        let rows = (1..).zip(&self.columns).map(|(row, &queen)| format!("{row:>2} {}", squares(queen)));
        if n <= DRAWN { rows.collect() } else { Vec::new() }
    }

    fn moves_panel(&self) -> Vec<String> {
        let swaps = self.best_moves.iter().map(|candidate| candidate.swap.to_string().len());
        let width = swaps.max().unwrap_or(0).max("swap".len());
        let line = |candidate: &Move| {
            let Move { swap, value, penalty, status } = *candidate;
            let mark = if self.chosen == Some(*candidate) { '*' } else { ' ' };
            let note = match status {
                Status::Free => "",
                Status::Tabu => "tabu",
                Status::Aspiring => "tabu, aspiration",
            };
            format!("{mark} {swap:<width$}  {value:>5}  {penalty:>7}  {note}").trim_end().to_owned()
        };
        let heading = ["Best moves".to_owned(), format!("  {:<width$}  value  penalty", "swap")];
        heading.into_iter().chain(self.best_moves.iter().map(line)).collect()
    }

    fn table_panel(&self) -> Vec<String> {
        let Some(width) = self.table.iter().map(|entry| entry.swap.to_string().len()).max() else {
            return vec!["Tabu table".to_owned(), "(empty)".to_owned()];
        };
        let line =
            |entry: &Entry| format!("{:<width$}  {:>8}  {:>4}", entry.swap, entry.tabu_for, entry.times_made);
        let heading = ["Tabu table".to_owned(), format!("{:<width$}  tabu for  made", "swap")];
        heading.into_iter().chain(self.table.iter().map(line)).collect()
    }

    fn write_outcome(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Move { swap, value, status, .. }) = self.chosen else {
            return writeln!(f, "Every swap is tabu, so the board stays as it is");
        };
        let excuse = if status == Status::Aspiring { " (tabu, by aspiration)" } else { "" };
        let mut columns = self.columns.clone();
        if !columns.is_empty() {
            columns.swap(swap.0 as usize - 1, swap.1 as usize - 1);
        }
        writeln!(
            f,
            "Swap {swap}{excuse}: {}cost {}",
            listed(&columns),
            self.cost.saturating_add_signed(value)
        )
    }
}

/// Several lines, each ending in a newline.
impl fmt::Display for Iteration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { number, cost, best_cost, .. } = self;
        writeln!(f, "Iteration {number}: {}cost {cost}, best so far {best_cost}", listed(&self.columns))?;
        write_side_by_side(f, &[self.drawing(), self.moves_panel(), self.table_panel()])?;
        self.write_outcome(f)
    }
}

fn listed(columns: &[u32]) -> String {
    if columns.is_empty() { String::new() } else { format!("board {}, ", columns.iter().join(" ")) }
}

fn write_side_by_side(f: &mut fmt::Formatter<'_>, panels: &[Vec<String>]) -> fmt::Result {
    for line in 0..panels.iter().map(Vec::len).max().unwrap_or(0) {
        let cell = |panel: &Vec<String>| {
            let width = panel.iter().map(String::len).max()?;
            Some(format!("{:<width$}", panel.get(line).map_or("", String::as_str)))
        };
        writeln!(f, "  {}", panels.iter().filter_map(cell).join("    ").trim_end())?;
    }
    Ok(())
}
