//! Gives each diagonal a bit, with those that matter beyond a quarter of the board in one word.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::pairs;
use crate::board::Diagonal;
use crate::queens::Reduced;

/// The bits of a word that are free for diagonals. The last marks padding.
const WORD_BITS: usize = 63;

/// For each open column, the two diagonals of the square there, if it is open.
pub(super) type Row = Vec<Option<u128>>;

pub(super) struct Diagonals {
    pub halves: [Half; 2],
    /// How many diagonals have squares in both halves. They have the lowest bits, alike in both, and
    /// the likelier that both halves want one, the lower its bit.
    pub crossing: u32,
}

pub(super) struct Half {
    /// From the edge of the board inwards.
    pub rows: Vec<Row>,
    /// The row between the halves, with this half's bits. It is empty if there is none.
    middle: Row,
}

/// A diagonal's open squares in each quarter of each half, and in the middle row.
#[derive(Default)]
struct Spread {
    quarters: [[u32; 2]; 2],
    middle: bool,
}

impl Spread {
    fn in_half(&self, side: usize) -> u32 {
        self.quarters[side].iter().sum()
    }
}

impl Diagonals {
    /// Gives nothing if the diagonals do not fit their words.
    pub fn new(board: &Reduced) -> Option<Self> {
        let half = board.rows.len() / 2;
        let mut rows = [board.rows[..half].to_vec(), board.rows[board.rows.len() - half..].to_vec()];
        rows[1].reverse();
        let mut spreads = BTreeMap::<Diagonal, Spread>::new();
        for &square in &board.squares {
            let place =
                (0..2).find_map(|side| Some((side, rows[side].iter().position(|&row| row == square.row)?)));
            for diagonal in Diagonal::through(square) {
                let spread = spreads.entry(diagonal).or_default();
                match place {
                    Some((side, depth)) => spread.quarters[side][usize::from(depth >= half / 2)] += 1,
                    None => spread.middle = true,
                }
            }
        }

        let rivalry = |spread: &Spread| spread.in_half(0) * spread.in_half(1);
        let crossing = spreads.values().filter(|spread| rivalry(spread) > 0).count() as u32;
        let number = |side: usize| {
            let is_shared =
                |spread: &Spread| rivalry(spread) > 0 || spread.middle || !spread.quarters[side].contains(&0);
            let mut own: Vec<_> = spreads.iter().filter(|(_, spread)| spread.in_half(side) > 0).collect();
            own.sort_by_key(|(_, spread)| (Reverse(rivalry(spread)), !is_shared(spread)));
            let shared = own.iter().filter(|(_, spread)| is_shared(spread)).count();
            if shared > WORD_BITS || own.len() > u128::BITS as usize {
                return None;
            }
            let bits: BTreeMap<_, _> =
                own.iter().enumerate().map(|(bit, (diagonal, _))| (**diagonal, 1 << bit)).collect();
            let middle =
                if board.rows.len() > 2 * half { row_of(board, board.rows[half], &bits) } else { Row::new() };
            Some(Half { rows: rows[side].iter().map(|&row| row_of(board, row, &bits)).collect(), middle })
        };
        (crossing <= pairs::MOST_BITS).then_some(Self { halves: [number(0)?, number(1)?], crossing })
    }

    /// Whether the middle row is open in `column`, which is a bit, or 0 if there is no such row.
    pub fn allows_middle(&self, column: u32) -> bool {
        column == 0 || self.halves[0].middle[column.ilog2() as usize].is_some()
    }
}

impl Half {
    /// The diagonals of the middle row's queen in `column`, which is a bit or 0.
    pub fn taken_by_middle(&self, column: u32) -> u64 {
        column.checked_ilog2().and_then(|column| self.middle[column as usize]).unwrap_or(0) as u64
    }
}

fn row_of(board: &Reduced, row: u32, bits: &BTreeMap<Diagonal, u128>) -> Row {
    let diagonals_at = |&col: &u32| {
        let square = (row, col).into();
        let own = Diagonal::through(square).into_iter().filter_map(|diagonal| bits.get(&diagonal));
        board.squares.binary_search(&square).is_ok().then(|| own.sum())
    };
    board.columns.iter().map(diagonals_at).collect()
}
