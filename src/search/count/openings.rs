//! The first few queens of a count, placed in just one of the ways that symmetry makes alike.

use super::{position, symmetries_of};
use crate::board::{Line, Square, Symmetry};
use crate::queens::Reduced;
use crate::search::backtrack::Piece;

/// Past this many ways to fill the ring, listing them would cost too much.
const MOST_OPENINGS: usize = 1 << 20;

/// Pieces whose weighted counts add up to the board's.
///
/// The images of one row make a ring of up to four lines that every symmetry maps onto itself. So
/// the symmetries permute the ways to fill the ring, and ways in one orbit have equally many
/// completions.
pub(super) fn up_to_symmetry(board: &Reduced) -> Vec<Piece> {
    let symmetries = symmetries_of(board);
    if symmetries.len() == 1 || board.rows.is_empty() {
        return vec![Piece::whole()];
    }
    // Central queens attack the most squares, so they leave the least to search.
    let row = board.rows[board.rows.len() / 2];
    let row: Vec<Square> = board.squares.iter().copied().filter(|square| square.row == row).collect();
    let mut ring: Vec<_> = symmetries.iter().map(|&symmetry| image(&row, symmetry, board.n)).collect();
    ring.sort();
    ring.dedup();
    if row.len().saturating_pow(ring.len() as u32) > MOST_OPENINGS {
        return vec![Piece::whole()];
    }

    let mut pieces = Vec::new();
    fill(&ring, &mut Vec::new(), &mut |queens| {
        let own = image(queens, symmetries[0], board.n);
        let mut keeping = 0;
        for &symmetry in &symmetries {
            match image(queens, symmetry, board.n).cmp(&own) {
                std::cmp::Ordering::Less => return,
                std::cmp::Ordering::Equal => keeping += 1,
                std::cmp::Ordering::Greater => {}
            }
        }
        let path = queens.iter().map(|&queen| position(board, queen)).collect();
        pieces.push(Piece::new(path, symmetries.len() as u32 / keeping));
    });
    pieces
}

fn image(squares: &[Square], symmetry: Symmetry, n: u32) -> Vec<Square> {
    let mut image: Vec<_> = squares.iter().map(|&square| symmetry.apply(square, n)).collect();
    image.sort_unstable();
    image
}

/// Visits each way to add to `queens` so that all `lines` have one, and no two attack each other.
fn fill(lines: &[Vec<Square>], queens: &mut Vec<Square>, visit: &mut impl FnMut(&[Square])) {
    let Some((line, rest)) = lines.split_first() else {
        return visit(queens);
    };
    if queens.iter().any(|queen| line.contains(queen)) {
        return fill(rest, queens, visit);
    }
    for &square in line {
        if queens.iter().all(|&queen| Line::shared_by(queen, square).is_none()) {
            queens.push(square);
            fill(rest, queens, visit);
            queens.pop();
        }
    }
}
