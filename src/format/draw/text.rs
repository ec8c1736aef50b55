//! Draws a board for a terminal. Every distinction is in the characters; colour only repeats it.

use std::fmt;

use anstyle::{Ansi256Color, Style};
use itertools::Itertools;

use super::{REGION_COLOURS, column_label, is_dark, region_colour, regions, row_label};
use crate::board::{Cell, Mark, Notation, Picture, Placement, Square};

const LIGHT_SQUARE: u8 = 223;
const DARK_SQUARE: u8 = 180;
const BLOCKED_SQUARE: u8 = 240;
const FAULTY_SQUARE: u8 = 160;
const INK: u8 = 16;
const FAINT_INK: u8 = 243;
const PALE_INK: u8 = 231;
const PIN_INK: u8 = 20;
const RIVAL_INK: u8 = 124;

/// The largest board that [`Placement`] displays as a grid.
const LARGEST_GRID: u32 = 1000;

/// A labelled board. Every line ends with a line feed.
pub(crate) fn text(picture: &Picture, notation: Notation, colour: bool) -> String {
    let regions = regions(picture);
    let widest_number = picture.cells.iter().filter_map(|cell| match cell.mark {
        Mark::Number(number) => Some(number.to_string().len()),
        Mark::Step(step) => Some(1 + step.to_string().len()),
        _ => None,
    });
    // A column's label may take up one of the two places that a cell keeps for brackets.
    let label_width = column_label(picture.columns.max(1), notation).len();
    Drawing {
        picture,
        notation,
        colour,
        has_walls: !regions.is_empty() && (!colour || regions.len() > REGION_COLOURS.len()),
        regions,
        margin: picture.rows.to_string().len(),
        mark_width: widest_number.max().unwrap_or(1).max(label_width - 1),
    }
    .to_string()
}

/// One line that explains the marks in `picture`, if it has any but queens.
pub(crate) fn legend(picture: &Picture) -> Option<String> {
    let shows = |applies: fn(&Cell) -> bool| picture.cells.iter().any(applies);
    let is_argument = shows(|cell| cell.mark == Mark::Attacked);
    let meanings = [
        (shows(|cell| cell.pinned && !cell.at_fault), "[ ] pinned"),
        (shows(|cell| matches!(cell.mark, Mark::Step(_))), "Q1 the first queen placed"),
        (is_argument, "x attacked"),
        (
            shows(|cell| cell.at_fault && !cell.pinned),
            if is_argument { "! ! left empty" } else { "! ! in conflict" },
        ),
        (shows(|cell| cell.at_fault && cell.pinned), "{ } pinned and in conflict"),
        (shows(|cell| cell.mark == Mark::Blocked), "# blocked"),
        (shows(|cell| cell.mark == Mark::Possible), "? a queen in some solutions"),
        (shows(|cell| cell.mark == Mark::Rival), "Q and q the two armies"),
    ];
    let used = meanings.iter().filter_map(|&(is_shown, meaning)| is_shown.then_some(meaning)).join(", ");
    (!used.is_empty()).then(|| format!("key: {used}"))
}

struct Drawing<'a> {
    picture: &'a Picture,
    notation: Notation,
    colour: bool,
    /// Regions are parted by lines, where colour cannot tell them apart.
    has_walls: bool,
    regions: Vec<u32>,
    /// The width of the row labels.
    margin: usize,
    mark_width: usize,
}

impl fmt::Display for Drawing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(title) = &self.picture.title {
            let bold = self.styled(Style::new().bold());
            writeln!(f, "{bold}{}{bold:#}", title.replace(char::is_control, " "))?;
        }
        if self.notation != Notation::Chess {
            self.column_labels(f)?;
        }
        self.edge(f, ['┌', '┐'])?;
        for row in 1..=self.picture.rows {
            if self.has_walls && row > 1 {
                self.walls_above(f, row)?;
            }
            self.row(f, row)?;
        }
        self.edge(f, ['└', '┘'])?;
        if self.notation == Notation::Chess {
            self.column_labels(f)?;
        }
        Ok(())
    }
}

impl Drawing<'_> {
    fn styled(&self, style: Style) -> Style {
        if self.colour { style } else { Style::new() }
    }

    fn frame_style(&self) -> Style {
        self.styled(Style::new().dimmed())
    }

    /// Box-drawing strokes join up only without walls, which have no corners to match.
    fn stroke(&self, fine: char, ascii: char) -> char {
        if self.colour && !self.has_walls { fine } else { ascii }
    }

    fn column_labels(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (style, width) = (self.frame_style(), self.mark_width + 1);
        let labels =
            (1..=self.picture.columns).map(|col| format!("{:>width$}", column_label(col, self.notation)));
        let labels = labels.format(if self.has_walls { "  " } else { " " });
        writeln!(f, "{:1$}  {style}{labels}{style:#}", "", self.margin)
    }

    fn edge(&self, f: &mut fmt::Formatter, corners: [char; 2]) -> fmt::Result {
        let walls = usize::from(self.has_walls);
        let width = (self.picture.columns as usize * (self.mark_width + 2 + walls)).saturating_sub(walls);
        let line = self.stroke('─', '-').to_string().repeat(width);
        let (style, [left, right]) = (self.frame_style(), corners.map(|corner| self.stroke(corner, '+')));
        writeln!(f, "{:1$} {style}{left}{line}{right}{style:#}", "", self.margin)
    }

    fn are_parted(&self, a: (u32, u32), b: (u32, u32)) -> bool {
        self.picture[a.into()].region != self.picture[b.into()].region
    }

    fn walls_above(&self, f: &mut fmt::Formatter, row: u32) -> fmt::Result {
        write!(f, "{:1$} +", "", self.margin)?;
        for col in 1..=self.picture.columns {
            let has_wall = |col| self.are_parted((row - 1, col), (row, col));
            let has_post = |row| self.are_parted((row, col), (row, col + 1));
            let joint = match col < self.picture.columns {
                true => match (has_wall(col) || has_wall(col + 1), has_post(row - 1) || has_post(row)) {
                    (true, true) => '+',
                    (true, false) => '-',
                    (false, true) => '|',
                    (false, false) => ' ',
                },
                false => '+',
            };
            write!(f, "{}{joint}", if has_wall(col) { "-" } else { " " }.repeat(self.mark_width + 2))?;
        }
        writeln!(f)
    }

    fn row(&self, f: &mut fmt::Formatter, row: u32) -> fmt::Result {
        let (style, bar) = (self.frame_style(), self.stroke('│', '|'));
        write!(f, "{style}{:>1$} {bar}{style:#}", row_label(self.picture, row, self.notation), self.margin)?;
        for col in 1..=self.picture.columns {
            if self.has_walls && col > 1 {
                f.write_str(if self.are_parted((row, col - 1), (row, col)) { "|" } else { " " })?;
            }
            self.cell(f, Square::new(row, col))?;
        }
        writeln!(f, "{style}{bar}{style:#}")
    }

    fn cell(&self, f: &mut fmt::Formatter, square: Square) -> fmt::Result {
        let cell = self.picture[square];
        let mark = match (cell.mark, self.colour) {
            (Mark::Empty, false) => ".",
            (Mark::Empty, true) => "·",
            (Mark::Queen, false) => "Q",
            (Mark::Queen, true) => "♛",
            (Mark::Rival, false) => "q",
            (Mark::Rival, true) => "♕",
            (Mark::Blocked, _) => "#",
            (Mark::Possible, _) => "?",
            (Mark::Attacked, _) => "x",
            (Mark::Step(step), false) => &format!("Q{step}"),
            (Mark::Step(step), true) => &format!("♛{step}"),
            (Mark::Number(number), _) => &number.to_string(),
        };
        let (open, close) = match (cell.pinned, cell.at_fault) {
            (false, false) => (' ', ' '),
            (true, false) => ('[', ']'),
            (false, true) => ('!', '!'),
            (true, true) => ('{', '}'),
        };
        let (style, padding) = (self.styled(self.cell_style(square)), self.mark_width - mark.chars().count());
        write!(f, "{style}{:padding$}{open}{mark}{close}{style:#}", "")
    }

    fn cell_style(&self, square: Square) -> Style {
        let cell = self.picture[square];
        let ground = match cell.region {
            _ if cell.at_fault => FAULTY_SQUARE,
            Some(region) => region_colour(&self.regions, region).1,
            None if cell.mark == Mark::Blocked => BLOCKED_SQUARE,
            None if is_dark(self.picture, square) => DARK_SQUARE,
            None => LIGHT_SQUARE,
        };
        let ink = match cell.mark {
            _ if matches!(ground, FAULTY_SQUARE | BLOCKED_SQUARE) => PALE_INK,
            _ if cell.pinned => PIN_INK,
            Mark::Empty | Mark::Attacked => FAINT_INK,
            Mark::Rival => RIVAL_INK,
            _ => INK,
        };
        let style = Ansi256Color(ink).on(Ansi256Color(ground));
        if cell.mark == Mark::Empty { style } else { style.bold() }
    }
}

/// A labelled grid, or a `row,col` table for a board larger than 1000. Either reads back as a
/// [`Problem`](crate::Problem) with these queens pinned.
///
/// ```
/// let board = queenc::board::Placement::new(4, [(1, 2), (2, 4), (3, 1), (4, 3)])?;
/// assert_eq!(board.to_string().lines().nth(2), Some("1 | .  Q  .  . |"));
/// # Ok::<(), queenc::Error>(())
/// ```
impl fmt::Display for Placement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let n = self.n();
        if n > LARGEST_GRID {
            let mut table = Vec::new();
            super::board::csv(self, &mut table).map_err(|_| fmt::Error)?;
            return f.write_str(String::from_utf8_lossy(&table).trim_end());
        }
        let mut picture = Picture::blank(n, n);
        for queen in self.queens().filter(|queen| queen.is_on(n)) {
            picture[queen].mark = Mark::Queen;
        }
        f.write_str(text(&picture, Notation::Pair, false).trim_end())
    }
}
