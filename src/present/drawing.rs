//! Solutions, explanations and faults as pictures, for a terminal, as SVG or in TikZ.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::Write;
use std::iter::zip;

use itertools::Itertools;

use super::Findings;
use crate::board::{Cell, Line, Mark, Notation, Picture, Placement, Problem, Square};
use crate::check::Solution;
use crate::compile::Subject;
use crate::error::{Error, Result};
use crate::explanation::{Argument, Conflict, Explanation, Part, Repair};
use crate::format::chart;
use crate::format::draw::{self, BoardFormat, PictureFormat, ProblemFormat};
use crate::lang::chart::Chart;
use crate::solve::{Options, solve};

/// One board, one for each layer of a model's answer, or its chart. It is empty if there is nothing to show.
///
/// ```
/// use queenc::present::Drawing;
/// use queenc::{Options, Problem};
///
/// let board = Problem::new(4)?.with_pins([(1, 2)])?;
/// let answer = queenc::solve(&board, &Options::new())?;
/// let drawing = Drawing::of_solution(&board, answer.solution().expect("it has one"))?;
/// assert_eq!(drawing.to_text(false).matches('Q').count(), 4);
/// drawing.write_svg(std::io::sink())?;
/// # Ok::<(), queenc::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Drawing {
    pictures: Vec<Picture>,
    chart: Option<Chart>,
    notation: Notation,
}

impl Drawing {
    /// Refuses a subject whose board is too large to draw, as every constructor does.
    pub fn require_fit<'s>(subject: impl Into<Subject<'s>>) -> Result<()> {
        const LARGEST: u32 = 512;
        match subject.into().board_size() {
            Some(n) if n > LARGEST => Err(Error::too_large(format!(
                "a picture holds a board of up to {LARGEST}; save this one as .txt"
            ))),
            _ => Ok(()),
        }
    }

    /// `subject` as it stands, unsolved: its pins, blocked squares, regions and givens.
    ///
    /// A model only says where its givens are, so one that has any is solved to learn what they are.
    pub fn of_problem<'s>(subject: impl Into<Subject<'s>>) -> Result<Self> {
        let subject = subject.into();
        let mut drawing = Self::new(subject, None)?;
        let is_unknown = |cell: &Cell| cell.pinned && cell.mark == Mark::Empty;
        if drawing.pictures.iter().flat_map(|picture| &picture.cells).any(is_unknown) {
            let answer = solve(subject, &Options::new())?;
            let unsolvable =
                || Error::input("the puzzle has no solution, so its givens cannot be worked out");
            let solved = Self::of_solution(subject, answer.solution().ok_or_else(unsolvable)?)?;
            let cells = drawing.pictures.iter_mut().flat_map(|picture| &mut picture.cells);
            for (cell, solved) in cells.zip(solved.pictures.iter().flat_map(|picture| &picture.cells)) {
                cell.mark = if is_unknown(cell) { solved.mark } else { cell.mark };
            }
        }
        Ok(drawing)
    }

    /// Without a `solution`, all that is known of `subject` beforehand.
    fn new(subject: Subject<'_>, solution: Option<&Solution>) -> Result<Self> {
        Self::require_fit(subject)?;
        let chart = match (subject, solution) {
            (Subject::Instance(instance), Some(solution)) => instance.chart(solution)?,
            _ => None,
        };
        let notation = subject.front_end().board().map(Problem::notation).unwrap_or_default();
        Ok(Self { pictures: subject.front_end().pictures(solution)?, chart, notation })
    }

    /// A solution of `subject`, with its pins and blocked squares.
    pub fn of_solution<'s>(subject: impl Into<Subject<'s>>, solution: &Solution) -> Result<Self> {
        Self::new(subject.into(), Some(solution))
    }

    /// A board for each case of a conflict's argument, or else its squares; or a solution with the squares that other solutions use.
    pub fn of_explanation<'s>(subject: impl Into<Subject<'s>>, explanation: &Explanation) -> Result<Self> {
        let subject = subject.into();
        Self::require_fit(subject)?;
        match (explanation, subject.front_end().board()) {
            (Explanation::Conflict(conflict @ Conflict { argument: Some(argument), .. }), Some(board)) => {
                Ok(Self::of_argument(&conflict.argued_on(board), argument))
            }
            (Explanation::Conflict(conflict), Some(board)) => {
                let squares = conflict.parts.iter().flat_map(|part| match *part {
                    Part::Pin(square) | Part::Blocked(square) => vec![square],
                    Part::Diagonal(diagonal) => diagonal.squares(board.n()).collect(),
                    Part::Constraint(_) => Vec::new(),
                });
                let mut picture = Picture::of(board, []);
                for blank in Self::new(subject, None)?.pictures.iter().take(1) {
                    zip(&mut picture.cells, &blank.cells)
                        .for_each(|(cell, blank)| cell.region = blank.region);
                }
                mark_faults(&mut picture, squares);
                Ok(Self::of_pictures(vec![picture]).notation(board.notation()))
            }
            (Explanation::Solvable(freedom), _) => {
                let mut drawing = Self::of_solution(subject, &freedom.solution)?;
                if let ([picture], Some(sometimes)) = (&mut drawing.pictures[..], &freedom.sometimes) {
                    sometimes.iter().for_each(|&square| picture[square].mark = Mark::Possible);
                }
                Ok(drawing)
            }
            _ => Ok(Self::default()),
        }
    }

    fn of_argument(board: &Problem, argument: &Argument) -> Self {
        let (n, cases) = (board.n(), argument.endings());
        let picture = |(number, (queens, empty)): (u32, &(Vec<Square>, Line))| {
            let mut picture = Picture::of(board, []);
            (1..).zip(queens).for_each(|(step, &queen)| picture[queen].mark = Mark::Step(step));
            let lines = board.pins().iter().chain(queens).flat_map(|&queen| Line::through(queen));
            for square in lines.flat_map(|line| line.squares(n)) {
                if picture[square].mark == Mark::Empty {
                    picture[square].mark = Mark::Attacked;
                }
            }
            mark_faults(&mut picture, empty.squares(n).into_iter());
            Picture { title: (cases.len() > 1).then(|| format!("case {number}")), ..picture }
        };
        Self { pictures: (1..).zip(&cases).map(picture).collect(), chart: None, notation: board.notation() }
    }

    /// The solution of what is left of `subject` after a repair.
    pub fn of_repair<'s>(subject: impl Into<Subject<'s>>, repair: &Repair) -> Result<Self> {
        let subject = subject.into();
        let Some(board) = subject.front_end().board() else { return Ok(Self::default()) };
        let left = board.with_only(board.parts().filter(|part| !repair.lifted.contains(part)));
        Self::of_solution(&subject.on_board(left), &repair.solution)
    }

    /// The queens of `placement` on the board of `subject`, with those at fault marked. On a plain
    /// board a line joins each two that attack each other; a model has rules of its own.
    pub fn of_findings<'s>(
        subject: impl Into<Subject<'s>>,
        placement: &Placement,
        findings: &Findings,
    ) -> Result<Self> {
        let (subject, n) = (subject.into(), placement.n());
        let mut drawing = Self::new(subject, None)?;
        let Some(picture) = drawing.pictures.first_mut().filter(|_| subject.board_size() == Some(n)) else {
            return Ok(Self::default());
        };
        let is_pin = |cell: &&mut Cell| cell.pinned && cell.mark == Mark::Queen;
        picture.cells.iter_mut().filter(is_pin).for_each(|cell| cell.mark = Mark::Empty);
        // Queens come row by row, so the last on a line is the nearest.
        let mut last_on = HashMap::new();
        for queen in placement.queens().filter(|queen| queen.is_on(n)) {
            picture[queen].at_fault =
                std::mem::replace(&mut picture[queen].mark, Mark::Queen) == Mark::Blocked;
            if subject.queens().is_some() {
                let attackers =
                    Line::through(queen).into_iter().filter_map(|line| last_on.insert(line, queen));
                picture.attacks.extend(attackers.map(|attacker| (attacker, queen)));
            }
        }
        picture.cells.iter_mut().for_each(|cell| cell.pinned &= cell.mark != Mark::Empty);
        let attacking = picture.attacks.iter().flat_map(|&(a, b)| [a, b]).collect_vec();
        mark_faults(picture, attacking.into_iter().chain(findings.squares.iter().copied()));
        Ok(drawing)
    }

    /// Adds the boards of `other` under `title`, to make a sheet of several solutions.
    pub fn append(&mut self, title: impl Display, other: Self) {
        self.notation = other.notation;
        self.pictures.extend(other.pictures.into_iter().map(|picture| {
            let layer = picture.title.as_ref().map(|layer| format!(": {layer}")).unwrap_or_default();
            Picture { title: Some(format!("{title}{layer}")), ..picture }
        }));
    }

    /// How many squares all its boards have.
    pub fn squares(&self) -> usize {
        self.pictures.iter().map(|picture| picture.cells.len()).sum()
    }

    /// With these squares of its one board marked.
    pub(crate) fn with_faults(mut self, squares: Vec<Square>) -> Self {
        self.pictures
            .first_mut()
            .into_iter()
            .for_each(|picture| mark_faults(picture, squares.iter().copied()));
        self
    }

    pub(crate) fn of_pictures(pictures: Vec<Picture>) -> Self {
        Self { pictures, ..Self::default() }
    }

    /// How rows and columns are labelled. By default it is as a board's squares were written.
    #[must_use]
    pub fn notation(self, notation: Notation) -> Self {
        Self { notation, ..self }
    }

    /// Whether there is nothing to show.
    pub fn is_empty(&self) -> bool {
        self.pictures.is_empty() && self.chart.is_none()
    }

    /// Whether the solutions of `subject` are drawn as a Gantt chart, a route or a roster. Those have only SVG.
    pub fn is_chart<'s>(subject: impl Into<Subject<'s>>) -> bool {
        matches!(subject.into(), Subject::Instance(instance) if instance.has_chart())
    }

    /// Whether its squares are parted into regions.
    pub fn has_regions(&self) -> bool {
        self.pictures.iter().flat_map(|picture| &picture.cells).any(|cell| cell.region.is_some())
    }

    /// Lines for a terminal, with a legend. `colour` allows ANSI colours.
    pub fn to_text(&self, colour: bool) -> String {
        let boards = self.pictures.iter().map(|picture| draw::text(picture, self.notation, colour));
        let legends = self.pictures.iter().filter_map(draw::legend).unique();
        boards.chain(legends).map(|lines| format!("{}\n", lines.trim_end())).collect()
    }

    /// Writes an SVG file.
    pub fn write_svg(&self, out: impl Write) -> Result<()> {
        self.write(PictureFormat::Svg, out)
    }

    /// Writes a file of either format.
    pub fn write(&self, format: PictureFormat, mut out: impl Write) -> Result<()> {
        match (format, &self.chart) {
            (PictureFormat::Svg, Some(plan)) => Ok(out.write_all(chart::svg(plan).as_bytes())?),
            (_, Some(_)) => Err(Error::input("a chart is drawn only as SVG")),
            (PictureFormat::Svg, None) => draw::svg(&self.pictures, self.notation, &mut out),
            (PictureFormat::Tikz, None) => draw::tikz(&self.pictures, self.notation, &mut out),
        }
    }
}

impl Placement {
    /// Writes a file that a [`Reader`](crate::format::Reader) reads back, or nothing if `format` cannot hold it.
    pub fn write(&self, format: BoardFormat, mut out: impl Write) -> Result<()> {
        draw::board(self, format, &mut out)
    }
}

impl Problem {
    /// Writes a problem file, in little memory.
    pub fn write(&self, format: ProblemFormat, mut out: impl Write) -> Result<()> {
        draw::problem(self, format, &mut out)
    }
}

fn mark_faults(picture: &mut Picture, squares: impl Iterator<Item = Square>) {
    let n = picture.rows;
    squares.filter(|square| square.is_on(n)).for_each(|square| picture[square].at_fault = true);
}
