//! Grids: typed, boxed, labelled, or saved from a spreadsheet.

use itertools::Itertools;

use super::contents::{Contents, Role, Squares};
use super::context::{Context, Purpose, XMeans};
use super::row::{self, Cell, Row};
use crate::board::{Notation, Square};
use crate::error::{Error, Hint, Result};
use crate::limits;
use crate::read::line::{
    ColumnLabels, column_labels, dimensions, is_comment, is_prose, is_rule, is_status, stated_size,
};
use crate::read::source::{head, push, quoted};

/// How many lines are enough to tell a grid from a list.
const SAMPLE_LINES: usize = 64;

/// Whether one of the first lines is the top of a frame, with a boxed row under it.
pub(super) fn is_framed(body: &str) -> bool {
    let is_boxed = |line| Row::parse(line).is_ok_and(|row| row.is_boxed && !row.may_be_decoration());
    body.lines().take(4).tuple_windows().any(|(above, below)| is_rule(above) && is_boxed(below))
}

/// Whether `body` is a grid. Lists of small numbers have lines that could be rows, so without a
/// queen or a box to go by, most lines must be rows.
pub(super) fn is_grid(context: Context, body: &str) -> bool {
    let (mut rows, mut fillers, mut others, mut width) = (0, 0, 0, 0);
    let lines = lines(body).map(head).filter(|line| !is_rule(line));
    for line in lines.take(SAMPLE_LINES) {
        let Ok(row) = Row::parse(line) else {
            if !is_comment(line) && !is_prose(line) && line.split(' ').any(|word| word == "Q") {
                return true;
            }
            let is_letters = column_labels(line).is_some_and(|labels| labels.are_letters);
            others += usize::from(!is_comment(line) && !is_prose(line) && !is_letters);
            continue;
        };
        let cells = row.cells.iter().filter(|&&cell| cell != Cell::Label).count();
        let is_marked = |cell: &Cell| matches!(cell, Cell::Queen | Cell::Cross);
        if row.may_be_decoration() || row.is_blank() {
            fillers += 1;
        } else if row.cells.iter().any(is_marked) || (row.is_boxed && cells > 0) {
            return true;
        } else if cells >= 2 {
            rows += 1;
        } else {
            others += 1;
        }
        width = width.max(cells);
    }
    // Comments, rules and blank rows can be in a list too, so they count only in the absence of one.
    if others == 0 {
        rows += fillers;
    }
    // Two lines of two digits are a board of 2 only if they cannot be meant as two squares.
    let could_be_pairs =
        context.size.is_some_and(|n| n != 2) || (context.reading.from_zero && body.contains('0'));
    match width {
        _ if rows <= others => false,
        _ if rows == fillers && others == 0 => true,
        ..=2 => rows == 2 && !could_be_pairs,
        _ => rows >= 2,
    }
}

/// The lines that are not empty. Tabs alone are a row of empty cells.
fn lines(body: &str) -> impl Iterator<Item = &str> {
    // A matrix printed on one line has a row in each inner list or string.
    let is_one_line = !body.trim().contains('\n') && body.trim_start().starts_with('[');
    let row_end = ["],", "),", "\",", "',"].into_iter().find(|end| is_one_line && body.contains(end));
    body.split(row_end.unwrap_or("\n")).filter(|line| {
        !line.trim_matches([' ', '[', ']', '\n']).is_empty() || line.matches(row::EMPTY_BOX).nth(1).is_some()
    })
}

pub(super) fn read(context: Context, body: &str) -> Result<Contents> {
    limits::require_memory(2 * body.len() as u64, "reading it")?;
    let mut grid = Grid::gather(context, body)?;
    grid.drop_padding();
    grid.take_row_labels(context)?;
    let n = grid.make_square(context).map_err(|error| grid.slip(context).unwrap_or(error))?;
    context.require_size(grid.size, n)?;
    let [mut queens, mut crosses, mut blocked] = grid.marks(context, n)?;
    context.source.note_titles(&grid.titles);
    if grid.has_foreign_labels() {
        context.source.note(
            "the board is taken as drawn, though its row labels run the other way from queenc's: \
             ROW,COL has row 1 at the top, and a chess square has rank 1 at the bottom",
            None,
        );
    }
    match (context.reading.x_means, context.purpose) {
        (Some(XMeans::Queen), _) => queens.append(&mut crosses),
        (Some(XMeans::Blocked), _) | (_, Purpose::Squares(Role::Blocked)) => blocked.append(&mut crosses),
        _ if !queens.is_empty() => blocked.append(&mut crosses),
        (_, Purpose::Problem) if !crosses.is_empty() => {
            let line =
                grid.rows.iter().find(|row| row.cells.contains(&Cell::Cross)).map_or(body, |row| row.line);
            let doubt = "X may be a queen or a blocked square; write Q or #, or say which it is";
            return Err(context.error(line, doubt).with_hint(Hint::XMeans));
        }
        _ => queens.append(&mut crosses),
    }
    if blocked.is_empty() {
        return Ok(context.contents_of(n, queens));
    }
    Ok(Contents { blocked, ..Contents::of_queens(n, queens) })
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum RowLabels {
    /// From this number at the top.
    Rising(i64),
    Falling,
}

#[derive(Default)]
struct Grid<'a> {
    rows: Vec<Row<'a>>,
    labels: Option<(ColumnLabels, &'a str)>,
    row_labels: Option<RowLabels>,
    /// A line such as `8 8` above the rows, and its number.
    size: Option<(&'a str, i64)>,
    /// Lines of text above and below the rows.
    titles: Vec<&'a str>,
    /// The first line of text between two rows.
    interruption: Option<&'a str>,
}

impl<'a> Grid<'a> {
    fn gather(context: Context, body: &'a str) -> Result<Self> {
        let mut grid = Self::default();
        let mut text_below = None;
        let mut has_rows = false;
        let (is_framed, height) = (is_framed(body), lines(body).count());
        for line in lines(body).filter(|line| !is_rule(line)) {
            if let Some(&[n, ref more @ ..]) = dimensions(line).as_deref()
                && more.first().is_none_or(|&width| width == n)
                && n < height
                && !(has_rows || is_framed)
            {
                grid.size = Some((line, n as i64));
                continue;
            }
            // `1`, `0 1` and the title `q` could be rows, but not outside a frame.
            let row =
                Row::parse(line).and_then(|row| if is_framed && !row.is_boxed { Err(line) } else { Ok(row) });
            match row {
                Ok(row) => {
                    if !row.may_be_decoration() && !row.is_blank() {
                        has_rows = true;
                        grid.interruption = grid.interruption.or(text_below);
                    }
                    push(&mut grid.rows, row)?;
                }
                Err(_) if let Some(labels) = column_labels(line) => {
                    // A title such as `a` passes for labels too, but not for as many.
                    grid.labels =
                        grid.labels.filter(|(seen, _)| seen.count >= labels.count).or(Some((labels, line)));
                }
                Err(_) if is_comment(line) || is_status(line) || stated_size(line).is_some() => {}
                Err(word) if !is_framed && row::resembles_row(line) && !is_prose(line) => {
                    return Err(not_a_cell(context, word));
                }
                Err(_) => {
                    text_below = text_below.or(has_rows.then_some(line));
                    push(&mut grid.titles, line)?;
                }
            }
        }
        Ok(grid)
    }

    /// Where empty squares have a mark of their own, blank cells around the grid are not squares.
    fn drop_padding(&mut self) {
        let is_filled = |cell: &Cell| *cell != Cell::Blank;
        let filled = |row: &Row| {
            let start = row.cells.iter().position(is_filled).unwrap_or(0);
            start..row.cells.iter().rposition(is_filled).map_or(0, |last| last + 1)
        };
        let rows = || self.rows.iter().filter(|row| !row.may_be_decoration());
        let marks_empties =
            rows().any(|row| row.cells.iter().skip(1).any(|c| matches!(c, Cell::Empty | Cell::Zero)));
        let is_block = rows().all(|row| row.cells[filled(row)].iter().all(is_filled))
            && rows().map(|row| filled(row).len()).filter(|&length| length > 0).all_equal();
        if marks_empties && is_block {
            self.rows.retain(|row| !row.is_blank());
            for row in &mut self.rows {
                let filled = filled(row);
                row.cells.truncate(filled.end);
                row.cells.drain(..filled.start);
            }
        }
    }

    /// Removes the numbers beside the rows, if there are any, and keeps which way they run.
    fn take_row_labels(&mut self, context: Context) -> Result<()> {
        let is_row = |row: &&Row| !row.may_be_decoration() && !row.is_blank();
        let rows = || self.rows.iter().filter(is_row);
        let count = rows().count();
        // A small board's labels look like cells, but make each row longer than the board.
        let is_labelled = 2 * rows().filter(|row| row.cells.first() == Some(&Cell::Label)).count()
            >= count.max(1)
            || ((1..=3).contains(&count)
                && rows().all(|row| row.first_number.is_some() && row.cells.len() > count)
                && rows().map(|row| row.first_number).all_unique()
                && (self.labels.is_some() || rows().all(|row| row.is_boxed || row.last_number.is_none())));
        if !is_labelled {
            return Ok(());
        }
        self.rows.retain(|row| is_row(&row));
        let top = self.rows[0].first_number.unwrap_or(0);
        let falls =
            self.rows.get(1).map_or(top == 1 && self.has_letters(), |row| row.first_number < Some(top));
        let is_closed = |row: &Row| row.cells.len() > 2 && row.last_number == row.first_number;
        let has_closing_labels = self.rows.iter().all(is_closed);
        let width = self.rows[0].cells.len() - 1 - usize::from(has_closing_labels);
        for (index, row) in self.rows.iter_mut().enumerate() {
            let expected = top.saturating_add(if falls { -(index as i64) } else { index as i64 });
            if row.first_number != Some(expected) {
                return Err(match index == width {
                    true => context.source.several_boards(row.line),
                    false => context.error(row.line, format_args!("this row should be labelled {expected}")),
                });
            }
            row.cells.truncate(row.cells.len() - usize::from(has_closing_labels));
            row.cells.remove(0);
        }
        self.row_labels = Some(if falls { RowLabels::Falling } else { RowLabels::Rising(top) });
        Ok(())
    }

    /// A row with a slip in it passes for a title, and leaves the grid short of a row.
    fn slip(&self, context: Context) -> Option<Error> {
        let is_short = self.rows.first().is_none_or(|row| self.rows.len() < row.cells.len());
        let meant_as_row =
            |title: &&&str| row::resembles_row(title) || (self.rows.is_empty() && !is_prose(title));
        let title = self.titles.iter().find(meant_as_row).filter(|_| is_short)?;
        Some(not_a_cell(context, Row::parse(title).err()?))
    }

    /// Whether a square named after the labels would be another one to queenc.
    fn has_foreign_labels(&self) -> bool {
        match self.labels.zip(self.row_labels) {
            Some(((columns, _), rows)) if !columns.are_reversed => {
                columns.are_letters != (rows == RowLabels::Falling)
            }
            _ => false,
        }
    }

    fn has_letters(&self) -> bool {
        self.labels.is_some_and(|(labels, _)| labels.are_letters)
    }

    /// Drops the comments and rules that do not fit, and gives the size of the square that is left.
    fn make_square(&mut self, context: Context) -> Result<u32> {
        let commonest = |rows: &mut dyn Iterator<Item = &Row>| {
            let counts = rows.map(|row| row.cells.len()).counts();
            counts.into_iter().max_by_key(|&(width, count)| (count, width)).map(|(width, _)| width)
        };
        let width = commonest(&mut self.rows.iter().filter(|row| !row.may_be_decoration()))
            .or_else(|| commonest(&mut self.rows.iter()))
            .ok_or_else(|| Error::input("the grid has no rows"))?;
        let fits = |row: &Row| row.cells.len() == width;
        let is_short_of_rows = self.rows.iter().filter(|row| fits(row)).count() < width;
        let is_decoration = |row: &Row| !is_short_of_rows && (row.may_be_decoration() || row.is_blank());
        if let Some(ragged) = self.rows.iter().find(|row| !fits(row) && !is_decoration(row)) {
            let found = ragged.cells.len();
            let message = format!("this row has {found} cells, and most have {width}; add or remove a cell");
            return Err(context.error(ragged.line, message));
        }
        self.rows.retain(fits);
        let height = self.rows.len();
        if height > width && width > 0 && height.is_multiple_of(width) {
            return Err(context.source.several_boards(self.rows[width].line));
        }
        if let Some(line) = self.interruption {
            return Err(not_a_cell(context, Row::parse(line).err().unwrap_or(line)));
        }
        if height != width {
            let problem = format!("the grid that starts here is {height} high and {width} wide");
            let fix = "a board is square; if its last rows or columns are empty, fill them with . or 0";
            let fix = if height < width {
                fix
            } else {
                "a board is square, so remove the spare rows or add columns"
            };
            return Err(context.error(self.rows[0].line, format_args!("{problem}; {fix}")));
        }
        let top = &self.rows[0];
        if width == 1 && self.row_labels.is_none() && !top.is_boxed && top.line.matches(' ').count() > 1 {
            return Err(context.error(top.line, "spaces do not count as squares; write . for each empty one"));
        }
        match self.labels {
            Some((labels, line)) if labels.count != width => {
                Err(context
                    .error(line, format_args!("there are {} labels for {width} columns", labels.count)))
            }
            _ => context.checked_size(top.line, width as i128),
        }
    }

    /// The squares of the queens, of the crosses, and of the blocked cells.
    fn marks(&self, context: Context, n: u32) -> Result<[Squares; 3]> {
        let flips_columns = self.labels.is_some_and(|(labels, _)| labels.are_reversed);
        let flips_rows = flips_columns && self.row_labels != Some(RowLabels::Falling);
        let flip = |flips, at| if flips { n + 1 - at } else { at };
        let notation = match self.row_labels {
            Some(RowLabels::Rising(0)) => Notation::PairFromZero,
            Some(RowLabels::Rising(_)) if !flips_rows => Notation::Pair,
            Some(RowLabels::Falling) if self.labels.is_none() => Notation::Chess,
            _ if self.has_letters() => Notation::Chess,
            _ => context.pairs(),
        };
        let [mut queens, mut crosses, mut blocked] = [const { Squares::new() }; 3];
        for (row, Row { line, cells, .. }) in (1..).zip(&self.rows) {
            for (col, cell) in (1..).zip(cells) {
                let squares = match cell {
                    Cell::Queen | Cell::One => &mut queens,
                    Cell::Cross => &mut crosses,
                    Cell::Blocked => &mut blocked,
                    Cell::Blank | Cell::Empty | Cell::Zero => continue,
                    Cell::Label => return Err(context.error(line, "a cell holds a number other than 0 or 1")),
                };
                push(squares, (Square::new(flip(flips_rows, row), flip(flips_columns, col)), notation))?;
            }
        }
        Ok([queens, crosses, blocked])
    }
}

fn not_a_cell(context: Context, word: &str) -> Error {
    let fix = "write Q for a queen, . for an empty square and # for a blocked one";
    context.error(word, format_args!("{} does not belong in a grid; {fix}", quoted(word)))
}
