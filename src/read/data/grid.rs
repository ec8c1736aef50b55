//! A grid of marks, such as a Sudoku or a puzzle's regions. Only here are digits split and letters numbered.

use itertools::Itertools;

use super::number::{is_label, is_number};
use super::parameter::{Kind, Parameter};
use super::rows::{self, BYTES_PER_BYTE, Row, without_remark};
use crate::error::{Error, Result};
use crate::limits;
use crate::read::line::{self, column_labels, dimensions, fields, is_bar, is_prose, symbols};
use crate::read::source::{Source, quoted};
use crate::read::tokens::{truth, whole_number};
use crate::syntax::Datum;

const BLANKS: [&str; 5] = ["", ".", "_", "-", "·"];

/// Whether `text` is read as marks: for a `grid`, and for a table over a board if it can be nothing else.
pub(super) fn holds_marks(source: &Source, text: &str, parameter: Parameter) -> Result<bool> {
    if parameter.kind != Kind::Table || !parameter.is_swept {
        return Ok(parameter.kind == Kind::Grid);
    }
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !is_decoration(line));
    let (has, lines) =
        (|test: fn(char) -> bool| lines.clone().any(|line| line.contains(test)), lines.clone());
    let do_touch = !has(|c| " ,;\t".contains(c));
    let width = |line| {
        fields(line).map(|field| field.chars().count()).map(|n| Some(n).filter(|&n| n == 1 || do_touch)).sum()
    };
    let Ok(Some(width @ 2..)) = lines.clone().map(width).all_equal_value() else { return Ok(false) };
    let (height, are_numbers) = (lines.clone().count(), lines.clone().all(is_number));
    let is_square = height == width || (height == 1 && parameter.is_square && width > 15);
    let (may_be_marks, may_be_numbers) = if !has(|c| c.is_ascii_digit()) {
        (height > 1, false)
    } else if has(|c| !c.is_ascii_digit()) {
        (is_square && !has(char::is_alphabetic) && has(|c| "._#".contains(c)), are_numbers)
    } else {
        let has_zero = lines.clone().any(|line| line.starts_with('0'));
        (is_square || has_zero, !is_square || !(has_zero || parameter.is_square))
    };
    if !(may_be_marks && may_be_numbers) {
        return Ok(may_be_marks);
    }
    let doubt = "this may be a column of numbers or a grid of digits; give it a header, or declare a `grid`";
    Err(source.error(text, doubt))
}

/// The commonest length of `rows`, and how many have it.
fn commonest<'r>(rows: impl Iterator<Item = &'r Row<'r>>) -> Option<(usize, usize)> {
    rows.counts_by(|row| row.cells.len()).into_iter().max_by_key(|&(width, rows)| (rows, width))
}

/// Whether a line is a comment, a rule or a size, unless it fits the grid.
fn is_decoration(line: &str) -> bool {
    let line = line.trim();
    let is_remark = line::is_comment(line) && (is_prose(line) || line.chars().all_equal());
    is_remark || line::is_rule(line) || line::is_dashes(line) || is_size(line)
}

fn is_size(line: &str) -> bool {
    line::stated_size(line.trim()).is_some() || line::is_square_size(line.trim())
}

pub(super) fn read(source: &Source, text: &str, parameter: Parameter) -> Result<Datum> {
    limits::require_memory(BYTES_PER_BYTE * text.len() as u64, "reading it")?;
    let mut rows = split(source, text)?;
    let plain = rows.iter().filter(|row| !is_decoration(row.line) && row.width() > 0);
    let (width, height) = commonest(plain).unwrap_or_default();
    let is_mark = |cell: &String| cell.chars().nth(1).is_none() && cell != " ";
    let is_row = |row: &Row| row.cells.len() == width && row.cells.iter().all(is_mark) && !is_size(row.line);
    rows.retain(|row| !is_decoration(row.line) || (is_row(row) && (height != width || is_prose(row.line))));
    drop_margins(source, &mut rows, width);
    drop_labels(source, &mut rows);
    let (width, _) = commonest(rows.iter()).ok_or_else(|| Error::input("there is no grid here"))?;
    if let Some(Row { line, cells }) = rows.iter().find(|row| row.cells.len() != width) {
        let problem = format!("this row has {} cells, and most have {width}", cells.len());
        return Err(source.error(line, problem + "; a blank cell is `.`, and a comment starts with `# `"));
    }
    if parameter.is_square && width == rows.len() + 1 && rows.iter().all(|row| row.width() < width) {
        rows.iter_mut().for_each(|row| row.cells.truncate(width - 1));
    } else if parameter.is_square && width > 1 && rows.len() > width && rows.len().is_multiple_of(width) {
        return Err(source.several_boards(rows[width].line));
    }
    if let [Row { line, cells }] = &rows[..]
        && width.isqrt().pow(2) == width
        && (parameter.is_square || width > 80)
    {
        rows = cells.chunks(width.isqrt()).map(|cells| Row { line, cells: cells.to_vec() }).collect();
    }
    numbered(source, &rows, parameter)
}

/// Delimiters part the cells, or else bars or spaces; without any, each character is a cell.
fn split<'a>(source: &Source, text: &'a str) -> Result<Vec<Row<'a>>> {
    let delimiter = rows::delimiter(text);
    if !" |".contains(delimiter) {
        let rows = rows::split(source, text, delimiter)?.into_iter();
        return Ok(rows.filter(|row| !row.line.trim_matches(' ').is_empty()).collect());
    }
    let lines =
        text.lines().map(without_remark).filter(|line| !line.trim().is_empty() && !line::is_fence(line));
    let boxes = |line: &'a str| {
        let line = line.trim().strip_prefix(is_bar).unwrap_or(line.trim());
        line.strip_suffix(is_bar).unwrap_or(line).split(is_bar).map(str::trim)
    };
    let plain = lines.clone().filter(|line| !is_decoration(line) && !line.contains("|-")).collect_vec();
    let most =
        |test: &dyn Fn(&'a str) -> bool| 2 * plain.iter().filter(|line| test(line)).count() > plain.len();
    let are_spaced = most(&|line| boxes(line).all(|part| part.contains(' ')));
    // `1.|2.` is four cells only where that makes the grid square.
    let is_ruled =
        |line| boxes(line).all(|part| part.len() > 1) && boxes(line).flat_map(symbols).count() == plain.len();
    let are_boxed = most(&|line| line.contains(is_bar) && !is_ruled(line));
    let cells = |line| match (are_spaced, are_boxed) {
        (true, _) => boxes(line).flat_map(str::split_whitespace).map(String::from).collect(),
        (_, true) => boxes(line).map(String::from).collect(),
        _ => boxes(line).flat_map(symbols).map(String::from).collect(),
    };
    let is_markdown_rule = |line: &str| line.contains(":|") || line.contains("|--") || line.contains("|-|-");
    let lines = lines.enumerate().filter(|&(at, line)| at != 1 || !is_markdown_rule(line));
    Ok(lines.map(|(_, line)| Row { line, cells: cells(line) }).collect())
}

/// Drops what stands above and below the rows: titles, a size such as `6 6`, and a spreadsheet's padding.
fn drop_margins(source: &Source, rows: &mut Vec<Row>, width: usize) {
    let uses = rows.iter().flat_map(|row| row.cells.iter().unique().cloned()).counts();
    let has_digits = rows.iter().filter(|row| row.has_numbers()).count() > 1;
    for at_top in [true, false] {
        while let Some(row) = if at_top { rows.first() } else { rows.last() } {
            let (fits, is_spare) = (row.cells.len() == width, rows.len() > width);
            // A row with a slip in it uses the marks of the others.
            let is_foreign = row.cells.iter().any(|cell| !cell.is_empty() && uses[cell] == 1);
            let is_words = has_digits && 2 * row.cells.iter().filter(|cell| is_label(cell)).count() > width;
            let is_odd = !fits || is_spare && (is_words || row.width() == 1 && width > 1);
            let size = dimensions(&row.line.replace([',', ';'], " ")).filter(|_| at_top && !fits);
            if (is_prose(row.line) && is_foreign && is_odd)
                || size.is_some_and(|size| size[0] + 1 == rows.len())
            {
                source.note_titles(&[row.line]);
            } else if row.width() > 0 || !is_spare {
                break;
            }
            rows.remove(if at_top { 0 } else { rows.len() - 1 });
        }
    }
    // Where no cell of a block is empty, the empty ones around it are no squares.
    let filled = |row: &Row| row.cells.iter().positions(|cell| !cell.is_empty()).collect_vec();
    if let Ok(filled) = rows.iter().map(filled).filter(|filled| !filled.is_empty()).dedup().exactly_one()
        && filled[filled.len() - 1] - filled[0] < filled.len()
    {
        rows.iter_mut().for_each(|row| row.cells.retain(|cell| !cell.is_empty()));
        rows.retain(|row| !row.cells.is_empty());
    }
}

/// Drops the labels above or below the grid, and with them the numbers beside its rows.
fn drop_labels(source: &Source, rows: &mut Vec<Row>) {
    for at in [0, rows.len().saturating_sub(1)] {
        let Some(labels) = rows.get(at).and_then(|row| column_labels(row.line)) else { continue };
        let others = || rows[..at].iter().chain(&rows[at + 1..]);
        let beside: Vec<i64> = others().map_while(|row| whole_number(row.cells.first()?)).collect();
        let height = others().count();
        let do_count = (0..2).any(|first| beside.iter().copied().sorted().eq(first..first + height as i64));
        let has_row_labels = do_count && others().all(|row| row.cells.len() == labels.count + 1);
        let is_over_numbers = others().any(Row::has_numbers);
        let is_header = at == 0 && height == labels.count && labels.are_letters && is_over_numbers;
        if labels.count > 1 && height > 1 && (has_row_labels || is_header) {
            source.note_skipped(&[rows.remove(at).line], "labels");
            return rows.iter_mut().for_each(|row| drop(row.cells.drain(..usize::from(has_row_labels))));
        }
    }
}

/// A number keeps its value and a blank is 0. Letters go on from 9, or else count from 1 in sorted order.
pub(super) fn numbered(source: &Source, rows: &[Row], parameter: Parameter) -> Result<Datum> {
    let number =
        |cell: &str| whole_number(cell).or_else(|| truth(cell)).or(BLANKS.contains(&cell).then_some(0));
    let cells = || rows.iter().flat_map(|row| row.cells.iter().map(String::as_str));
    let mut labels = cells().filter(|cell| number(cell).is_none()).unique().sorted().collect_vec();
    let blanks = cells().filter(|cell| number(cell) == Some(0));
    let mut blanks = blanks.map(|cell| if is_number(cell) { "0" } else { cell }).unique().collect_vec();
    let greatest = cells().filter_map(number).fold(0, i64::max);
    // `#` is a hole in the board among numbers, and where it is one label more than a puzzle has rows.
    if greatest > 0 || (parameter.is_square && blanks.is_empty() && labels.len() == rows.len() + 1) {
        blanks.extend(labels.extract_if(.., |label| *label == "#"));
    }
    let refuse = |cell: &str, problem: String| {
        let line = rows.iter().find(|row| row.cells.iter().any(|own| own == cell)).map_or("", |row| row.line);
        Err(source.error(line, format_args!("the cell {} {problem}", quoted(cell))))
    };
    if let [one, other, ..] = blanks[..] {
        return refuse(
            other,
            format!("and {} both mean a blank; keep to one, and write a label as a letter", quoted(one)),
        );
    }
    let digit = |label: &str| label.parse::<char>().ok()?.to_digit(36).filter(|_| greatest < 10);
    let is_unfit = |label: &&&str| if greatest > 0 { digit(label).is_none() } else { is_number(label) };
    let twice = labels.iter().duplicates_by(|label| digit(label)).find(|_| greatest > 0);
    if let Some(label) = labels.iter().find(is_unfit).or(twice) {
        return refuse(label, "is not a whole number, or a letter for one above 9; a blank is `.`".into());
    }
    let value = |cell: &String| match labels.binary_search(&cell.as_str()) {
        Ok(at) => digit(cell).filter(|_| greatest > 0).map_or(at as i64 + 1, i64::from),
        Err(_) => number(cell).unwrap_or(0),
    };
    Ok(Datum::List(rows.iter().map(|row| Datum::list(row.cells.iter().map(value))).collect()))
}
