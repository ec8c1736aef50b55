//! Why a board has no solution, as a person would show it: by forced queens, and a few cases.

use itertools::{Itertools, iproduct};
use serde::Serialize;

use crate::board::{Line, Problem, Square};
use crate::queens::Frame;

/// Nobody reads more cases than this.
const MOST_CASES: usize = 12;
/// How many of the lines with the fewest free squares are tried for a split.
const SPLITS: usize = 4;
const MOST_OPEN_ROWS: u32 = 200;
/// The most free squares that the search looks at.
const WORK: usize = 20_000_000;

/// Queens that have no choice, and then a row or column whose every free square leads nowhere.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Argument<L = Line> {
    /// In order.
    pub forced: Vec<Forced<L>>,
    /// It needs a queen.
    pub line: L,
    /// One for each of its free squares. With none, the line is left empty.
    pub cases: Vec<Case<L>>,
}

/// A queen on the last free square of a line.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Forced<L = Line> {
    /// Where it stands.
    pub square: Square,
    /// The row or column that forces it.
    pub line: L,
}

/// A queen that is tried.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Case<L = Line> {
    /// Where it stands.
    pub square: Square,
    /// Why that leads nowhere.
    pub argument: Argument<L>,
}

/// Which lines need one queen each, and which queens cannot stand together.
pub(crate) trait Rules<L> {
    fn lines(&self, square: Square) -> impl Iterator<Item = L>;
    /// A queen attacks its own square.
    fn attacks(&self, queen: Square, square: Square) -> bool;
}

impl Rules<Line> for Problem {
    fn lines(&self, square: Square) -> impl Iterator<Item = Line> {
        [Line::Row(square.row), Line::Column(square.col)].into_iter()
    }

    fn attacks(&self, queen: Square, square: Square) -> bool {
        Line::shared_by(queen, square).is_some()
    }
}

impl Argument {
    /// Lines of text, with squares written as in `problem`. The cases are numbered as [`Self::endings`] are.
    pub fn describe(&self, problem: &Problem) -> String {
        self.worded(problem, &|line| line.written(problem.notation(), problem.n()))
    }
}

impl<L: Copy + Ord> Argument<L> {
    /// For each way in which it ends, the queens in the order they are placed, and the line that is left empty.
    pub fn endings(&self) -> Vec<(Vec<Square>, L)> {
        let forced = || self.forced.iter().map(|forced| forced.square);
        if self.cases.is_empty() {
            return vec![(forced().collect(), self.line)];
        }
        let endings = self.cases.iter().flat_map(|case| iproduct!([case.square], case.argument.endings()));
        endings
            .map(|(tried, (later, empty))| (forced().chain([tried]).chain(later).collect(), empty))
            .collect()
    }

    /// The shortest that is found with at most `most` endings. The `lines` lack a queen, and are sorted.
    pub(crate) fn find(rules: &impl Rules<L>, free: &[Square], lines: &[L], most: usize) -> Option<Self> {
        let mut argument = refute(rules, free, lines, most.min(MOST_CASES), &mut { WORK })?;
        prune(rules, &mut argument, free);
        Some(argument)
    }

    pub(crate) fn worded(&self, problem: &Problem, line: &dyn Fn(L) -> String) -> String {
        let mut text = String::new();
        self.tell((problem, line), 0, "", &mut (!self.cases.is_empty()).then_some(0), &mut text);
        text
    }

    fn tell(
        &self,
        names @ (problem, line): (&Problem, &dyn Fn(L) -> String),
        depth: usize,
        start: &str,
        cases: &mut Option<u32>,
        text: &mut String,
    ) {
        let forced =
            |forced: &Forced<L>| format!("{} forces {}, ", line(forced.line), problem.name_of(forced.square));
        *text += &format!(
            "{}{start}{}{}",
            "  ".repeat(depth),
            self.forced.iter().map(forced).join(""),
            line(self.line)
        );
        let squares = self.cases.iter().map(|case| problem.name_of(case.square)).collect_vec();
        *text += &match cases {
            _ if !squares.is_empty() => format!(" has only {}:\n", squares.join(" and ")),
            Some(count) => {
                *count += 1;
                format!(" has no free square (case {count}).\n")
            }
            None => " has no free square.\n".to_owned(),
        };
        for (case, square) in self.cases.iter().zip(squares) {
            case.argument.tell(names, depth + 1, &format!("with {square}, "), cases, text);
        }
    }

    fn count_endings(&self) -> usize {
        self.cases.iter().map(|case| case.argument.count_endings()).sum::<usize>().max(1)
    }
}

/// There is none if the pins clash by themselves, or if no short one is found.
pub(super) fn find(problem: &Problem) -> Option<Argument> {
    let frame = Frame::new(problem)
        .ok()
        .filter(|frame| frame.open_count() <= MOST_OPEN_ROWS && !problem.is_maximizing())?;
    let (rows, columns) = (frame.open_rows().collect_vec(), frame.open_columns().collect_vec());
    let free = iproduct!(rows.clone(), columns.clone())
        .map(Square::from)
        .filter(|&square| frame.is_open(square))
        .collect_vec();
    let lines = rows.into_iter().map(Line::Row).chain(columns.into_iter().map(Line::Column)).collect_vec();
    Argument::find(problem, &free, &lines, MOST_CASES)
}

/// The argument with the fewest endings that it finds, if those are at most `most`. The `lines` are sorted.
fn refute<L: Copy + Ord>(
    rules: &impl Rules<L>,
    free: &[Square],
    lines: &[L],
    mut most: usize,
    work: &mut usize,
) -> Option<Argument<L>> {
    let is_on = |square, line| rules.lines(square).contains(&line);
    *work = work.checked_sub(free.len() + lines.len())?;
    let mut counts = vec![0; lines.len()];
    for line in free.iter().flat_map(|&square| rules.lines(square)) {
        counts[lines.binary_search(&line).ok()?] += 1;
    }
    let mut best = None;
    'splits: for (count, line) in counts.into_iter().zip(lines.iter().copied()).k_smallest(SPLITS) {
        if count > most {
            break;
        }
        let mut argument = Argument { forced: Vec::new(), line, cases: Vec::new() };
        // Each case takes one ending at least.
        let mut spare = most - count;
        for &square in free.iter().filter(|&&square| is_on(square, line)) {
            let left = free.iter().copied().filter(|&other| !rules.attacks(square, other)).collect_vec();
            let open = lines.iter().copied().filter(|&line| !is_on(square, line)).collect_vec();
            let Some(mut then) = refute(rules, &left, &open, spare + 1, work) else {
                if count == 1 { return None } else { continue 'splits }
            };
            if count == 1 {
                then.forced.insert(0, Forced { square, line });
                return Some(then);
            }
            spare -= then.count_endings() - 1;
            argument.cases.push(Case { square, argument: then });
        }
        most = argument.count_endings() - 1;
        best = Some(argument);
        if most == 0 {
            break;
        }
    }
    best
}

/// Drops the forced queens that nothing rests on. Returns the `free` squares that earlier queens must attack.
fn prune<L: Copy + Ord>(rules: &impl Rules<L>, argument: &mut Argument<L>, free: &[Square]) -> Vec<Square> {
    let others = |line: L, chosen: &[Square]| {
        free.iter()
            .copied()
            .filter(|&square| rules.lines(square).contains(&line) && !chosen.contains(&square))
            .collect_vec()
    };
    let mut needed = others(argument.line, &argument.cases.iter().map(|case| case.square).collect_vec());
    for Case { square, argument } in &mut argument.cases {
        needed
            .extend(prune(rules, argument, free).into_iter().filter(|&other| !rules.attacks(*square, other)));
    }
    for position in (0..argument.forced.len()).rev() {
        let Forced { square, line } = argument.forced[position];
        let is_earlier = |other: Square| {
            argument.forced[..position].iter().any(|forced| rules.attacks(forced.square, other))
        };
        if needed.extract_if(.., |&mut other| rules.attacks(square, other) && !is_earlier(other)).count() > 0
        {
            needed.extend(others(line, &[square]));
        } else {
            argument.forced.remove(position);
        }
    }
    needed
}
