//! Hints for a puzzle with one solution: the simplest step that follows, with its reason.

use std::fmt;

use itertools::{Itertools, iproduct};
use serde::Serialize;

use crate::board::{Line, Problem, Square};
use crate::check::Solution;
use crate::compile::Subject;
use crate::error::{Error, Result};
use crate::explanation::{Argument, Explanation, Freedom};
use crate::lang::{Data, Instance, Program};
use crate::solve::explain::argument::Rules;
use crate::solve::{Options, explain};

/// There is a letter for each region.
const LARGEST: u32 = 26;

/// A board or a grid of regions with one solution, for a person to solve.
///
/// ```
/// use queenc::generate::{Move, Puzzle};
///
/// let puzzle = Puzzle::of_board(4, &[queenc::Square::new(1, 2)])?;
/// let hint = puzzle.hint(&[], &[]).expect("it is not solved yet");
/// assert_eq!((hint.action, &hint.reason[..]), (Move::Place, "Only 2,4 is free in row 2."));
/// # Ok::<(), queenc::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Puzzle {
    board: Problem,
    /// Each square's region, from 1.
    regions: Option<Vec<Vec<i64>>>,
    solution: Solution,
}

/// A step towards the solution of a [`Puzzle`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Hint {
    /// What to do with `squares`.
    pub action: Move,
    /// Never empty.
    pub squares: Vec<Square>,
    /// Why, in sentences.
    pub reason: String,
    /// The squares of the rows, columns and regions that the reason is about.
    pub about: Vec<Square>,
}

/// What a [`Hint`] asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Move {
    /// Put a queen there.
    Place,
    /// Cross them out.
    Cross,
    /// Take back a wrong queen or cross.
    Clear,
}

/// Squares that hold one queen.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    Region(i64),
    Row(u32),
    Column(u32),
}

/// The squares where a queen may yet go, and the groups that lack one.
struct Position {
    free: Vec<Square>,
    open: Vec<Group>,
}

impl Puzzle {
    /// Queens on a board of `n`, of which these are `given`.
    pub fn of_board(n: u32, given: &[Square]) -> Result<Self> {
        let board = Problem::new(n)?.with_pins(given.iter().copied())?;
        Ok(Self { solution: only_solution((&board).into())?, board, regions: None })
    }

    /// A grid such as [`regions`](super::regions()) makes, under the rules of the model of that name.
    pub fn of_regions(grid: Vec<Vec<i64>>) -> Result<Self> {
        let n = grid.len() as u32;
        if !grid.iter().flatten().copied().sorted().dedup().eq(1..=i64::from(n)) {
            return Err(Error::input(format!("a puzzle of {n} rows needs {n} regions, numbered from 1")));
        }
        let model = Program::builtin("regions").expect("it is built in");
        let instance = Instance::new(model, Data::new().set_table("region", grid.clone()).clone())?;
        Ok(Self {
            solution: only_solution((&instance).into())?,
            board: Problem::new(n)?,
            regions: Some(grid),
        })
    }

    /// Whether the rules forbid queens on both squares.
    pub fn clash(&self, a: Square, b: Square) -> bool {
        a != b && self.attacks(a, b)
    }

    /// The next step for a player who has placed `queens` and `crossed` squares out, or none once it is solved.
    /// Squares off the board are passed over.
    pub fn hint(&self, queens: &[Square], crossed: &[Square]) -> Option<Hint> {
        let is_placed = |square: &Square| queens.contains(square) || self.board.pins().contains(square);
        let (right, wrong): (Vec<_>, Vec<_>) =
            self.squares().filter(is_placed).partition(|queen| self.holds(*queen));
        let is_free = |square: &Square| !crossed.contains(square) || self.holds(*square);
        let open = self.squares().flat_map(|square| self.lines(square)).sorted().dedup().collect();
        let start = Position { free: self.squares().filter(is_free).collect(), open };
        let now = right.iter().fold(start, |position, &queen| self.after(&position, queen));

        if let Some(&queen) = wrong.first() {
            let reason = match right.iter().find(|&&other| self.clash(queen, other)) {
                Some(other) => format!("The queens on {queen} and {other} cannot stand together."),
                None => self.refutation(&now, queen),
            };
            return Some(self.advice(Move::Clear, vec![queen], reason, &[]));
        }
        if let Some(&square) = now.free.iter().find(|square| crossed.contains(square)) {
            let reason = format!("The cross on {square} is a mistake: nothing rules out a queen there.");
            return Some(self.advice(Move::Clear, vec![square], reason, &[]));
        }
        let tightest = *now.open.iter().min_by_key(|&&group| self.free_in(&now, group).count())?;
        let place = |square, reason| self.advice(Move::Place, vec![square], reason, &[tightest]);
        if let Ok(square) = self.free_in(&now, tightest).exactly_one() {
            return Some(place(square, format!("Only {square} is free in {tightest}.")));
        }
        let searched = || {
            let square = self.free_in(&now, tightest).find(|&square| self.holds(square))?;
            Some(place(
                square,
                format!("No short argument is left. In {tightest}, a search rules out all but {square}."),
            ))
        };
        self.confined(&now, 1)
            .or_else(|| self.smothering(&now))
            .or_else(|| (2..=3).find_map(|count| self.confined(&now, count)))
            .or_else(|| [1, 3, usize::MAX].into_iter().find_map(|cases| self.trial(&now, cases)))
            .or_else(searched)
    }

    /// `count` groups of one kind whose free squares lie in as many of another, which no other queen can then use.
    fn confined(&self, now: &Position, count: usize) -> Option<Hint> {
        let kind = |group: &Group| std::mem::discriminant(group);
        let kinds = now.open.chunk_by(|a, b| kind(a) == kind(b)).collect_vec();
        iproduct!(&kinds, &kinds).filter(|(own, other)| own != other).find_map(|(own, other)| {
            own.iter().copied().combinations(count).find_map(|groups| {
                let (inside, outside): (Vec<_>, Vec<_>) =
                    now.free.iter().partition(|&&square| self.is_in(square, &groups));
                let is_used = |host: &Group| inside.iter().any(|&square| self.is_in(square, &[*host]));
                let hosts = other.iter().copied().filter(is_used).collect_vec();
                let squares = outside.into_iter().filter(|&square| self.is_in(square, &hosts)).collect_vec();
                (hosts.len() == count && !squares.is_empty()).then(|| {
                    let (own, hosts) = (groups.iter().join(" and "), hosts.iter().join(" and "));
                    let reason = format!(
                        "Every free square of {own} lies in {hosts}, so no other queen can go there."
                    );
                    self.advice(Move::Cross, squares, reason, &groups)
                })
            })
        })
    }

    /// Squares that attack all that is free in a group.
    fn smothering(&self, now: &Position) -> Option<Hint> {
        now.open.iter().find_map(|&group| {
            let smothers =
                |&queen: &Square| self.free_in(now, group).all(|square| self.attacks(queen, square));
            let squares = now
                .free
                .iter()
                .copied()
                .filter(|&queen| !self.is_in(queen, &[group]))
                .filter(smothers)
                .collect_vec();
            (!squares.is_empty()).then(|| {
                let reason =
                    format!("A queen on {} would leave {group} no free square.", squares.iter().join(" or "));
                self.advice(Move::Cross, squares, reason, &[group])
            })
        })
    }

    /// The wrong square with the shortest argument of at most so many `cases`.
    fn trial(&self, now: &Position, cases: usize) -> Option<Hint> {
        let wrong = now.free.iter().filter(|&&square| !self.holds(square));
        let argued = wrong.filter_map(|&square| Some((square, self.argument(now, square, cases)?.endings())));
        let (square, endings) = argued
            .min_by_key(|(_, endings)| endings.iter().map(|(queens, _)| 1 + queens.len()).sum::<usize>())?;
        let empty = endings.iter().map(|&(_, group)| group).collect_vec();
        Some(self.advice(Move::Cross, vec![square], self.refutation(now, square), &empty))
    }

    fn argument(&self, now: &Position, queen: Square, cases: usize) -> Option<Argument<Group>> {
        let Position { free, open } = self.after(now, queen);
        Argument::find(self, &free, &open, cases)
    }

    fn refutation(&self, now: &Position, queen: Square) -> String {
        match self.argument(now, queen, usize::MAX) {
            Some(argument) => {
                format!(
                    "With a queen on {queen}, {}",
                    argument.worded(&self.board, &|group| group.to_string()).trim_end()
                )
            }
            None => format!("A search finds no solution with a queen on {queen}."),
        }
    }

    fn after(&self, now: &Position, queen: Square) -> Position {
        Position {
            free: now.free.iter().copied().filter(|&square| !self.attacks(queen, square)).collect(),
            open: now.open.iter().copied().filter(|&group| !self.is_in(queen, &[group])).collect(),
        }
    }

    fn advice(&self, action: Move, squares: Vec<Square>, reason: String, about: &[Group]) -> Hint {
        Hint {
            action,
            squares,
            reason,
            about: self.squares().filter(|&square| self.is_in(square, about)).collect(),
        }
    }

    fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        iproduct!(1..=self.board.n(), 1..=self.board.n()).map(Square::from)
    }

    fn free_in(&self, now: &Position, group: Group) -> impl Iterator<Item = Square> {
        now.free.iter().copied().filter(move |&square| self.is_in(square, &[group]))
    }

    fn is_in(&self, square: Square, groups: &[Group]) -> bool {
        self.lines(square).any(|group| groups.contains(&group))
    }

    fn holds(&self, square: Square) -> bool {
        self.solution.queens().contains(&square)
    }

    fn region(&self, Square { row, col }: Square) -> Option<Group> {
        let at = |index: u32| (index as usize).wrapping_sub(1);
        Some(Group::Region(*self.regions.as_ref()?.get(at(row))?.get(at(col))?))
    }
}

impl Rules<Group> for Puzzle {
    fn lines(&self, square: Square) -> impl Iterator<Item = Group> {
        [Group::Row(square.row), Group::Column(square.col)].into_iter().chain(self.region(square))
    }

    fn attacks(&self, queen: Square, square: Square) -> bool {
        match Line::shared_by(queen, square) {
            Some(Line::Diagonal(_)) if self.regions.is_some() && queen.row.abs_diff(square.row) > 1 => {}
            Some(_) => return true,
            None => {}
        }
        self.regions.is_some() && self.region(queen) == self.region(square)
    }
}

impl fmt::Display for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Region(region) => write!(f, "region {}", char::from(b'A' + region as u8 - 1)),
            Self::Row(row) => write!(f, "row {row}"),
            Self::Column(col) => write!(f, "column {col}"),
        }
    }
}

fn only_solution(subject: Subject<'_>) -> Result<Solution> {
    if subject.board_size() > Some(LARGEST) {
        return Err(Error::too_large(format!("a puzzle with hints has a size of up to {LARGEST}")));
    }
    match explain(subject, &Options::new().threads(1))? {
        Explanation::Solvable(Freedom { solution, is_unique: Some(true), .. }) => Ok(solution),
        Explanation::Solvable(_) => Err(Error::input("a puzzle has one solution, and this has more")),
        _ => Err(Error::input("a puzzle has one solution, and this has none")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::{regions, unique_completion};

    #[test]
    fn hints_mend_mistakes_and_then_lead_to_the_solution() {
        for (n, seed) in iproduct!(5..=7, 0..3) {
            let board = Puzzle::of_board(n, unique_completion(n, seed).unwrap().pins());
            for puzzle in [board, Puzzle::of_regions(regions(n, seed).unwrap())].map(Result::unwrap) {
                let solution = puzzle.solution.queens().collect_vec();
                let mut queens =
                    puzzle.squares().filter(|square| !solution.contains(square)).take(2).collect_vec();
                let mut crossed = solution.clone();
                while let Some(Hint { action, squares, reason, .. }) = puzzle.hint(&queens, &crossed) {
                    assert!(!squares.is_empty() && !reason.contains("No short"), "{reason}");
                    for square in squares {
                        let is_queen = solution.contains(&square);
                        match action {
                            Move::Place if is_queen && !queens.contains(&square) => queens.push(square),
                            Move::Cross if !is_queen && !crossed.contains(&square) => crossed.push(square),
                            Move::Clear if is_queen => crossed.retain(|&other| other != square),
                            Move::Clear => queens.retain(|&other| other != square),
                            _ => panic!("{square}: {reason}"),
                        }
                    }
                }
                assert_eq!(
                    queens.iter().chain(puzzle.board.pins()).copied().sorted().collect_vec(),
                    solution
                );
            }
        }
    }

    #[test]
    fn a_puzzle_has_one_solution() {
        assert!([3, 8, LARGEST + 1].iter().all(|&n| Puzzle::of_board(n, &[]).is_err()));
        assert!(Puzzle::of_regions(vec![vec![1, 1], vec![1, 3]]).is_err());
    }
}
