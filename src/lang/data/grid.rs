//! Reads a grid of letters or numbers as a table.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::syntax::Datum;

/// A row for each line. Cells have commas, semicolons, tabs or spaces between them, or else each
/// character is one.
pub(super) fn parse(text: &str, notes: &mut Vec<String>) -> Result<Datum> {
    // These only choose how the emoji before them is drawn.
    let text = text.replace(['\u{fe0e}', '\u{fe0f}'], "");
    let lines = || (1..).zip(text.lines()).filter(|(_, line)| !is_wrapping(line.trim()));
    // A tab or a space at either end of a line is only indentation.
    let has_inside = |test: &dyn Fn(char) -> bool| lines().any(|(_, line)| line.trim().contains(test));
    let separator = [',', ';', '\t'].into_iter().find(|&separator| has_inside(&|c| c == separator));
    let is_spaced = has_inside(&char::is_whitespace);
    let mut rows: Vec<Vec<&str>> = Vec::new();
    for (number, line) in lines() {
        let row: Vec<&str> = match separator {
            Some(separator) => line.split(separator).map(|cell| cell.trim().trim_matches('"')).collect(),
            None if is_spaced => line.split_whitespace().collect(),
            None => line.trim().split_inclusive(|_| true).collect(),
        };
        if let Some(first) = rows.first().filter(|first| first.len() != row.len()) {
            let (found, expected) = (row.len(), first.len());
            return Err(Error::input(format!(
                "a grid is a rectangle, but line {number} has {found} cells and the first row has {expected}; \
                 a blank cell is `.`, and a title starts with `# `"
            )));
        }
        rows.push(row);
    }
    if rows.is_empty() {
        return Err(Error::input("there is no grid here"));
    }
    number_cells(&without_padding(&rows).unwrap_or(rows), notes)
}

/// A blank line, a Markdown fence, a spreadsheet's hint, or a comment. `# A B` is a row.
fn is_wrapping(line: &str) -> bool {
    let has_word =
        |rest: &str| rest.chars().tuple_windows().any(|(a, b)| a.is_alphabetic() && b.is_alphabetic());
    line.is_empty()
        || line.starts_with("```")
        || line.starts_with("sep=")
        || line.strip_prefix("# ").is_some_and(has_word)
}

/// Spreadsheets pad a table with empty rows and columns. Where other cells are empty too, those
/// may as well be blanks, and they stay.
fn without_padding<'t>(rows: &[Vec<&'t str>]) -> Option<Vec<Vec<&'t str>>> {
    let is_filled = |cell: &&str| !cell.is_empty();
    let filled: Vec<_> = rows.iter().filter(|row| row.iter().any(is_filled)).collect();
    let is_rectangle = filled.iter().map(|row| row.iter().map(is_filled).collect::<Vec<_>>()).all_equal();
    let cells = |row: &&Vec<&'t str>| row.iter().copied().filter(is_filled).collect();
    let is_whole = |row: &Vec<&str>| row.iter().map(is_filled).dedup().filter(|&filled| filled).count() == 1;
    (is_rectangle && is_whole(filled.first()?)).then(|| filled.iter().map(cells).collect())
}

/// A number keeps its value and a blank is 0. Other labels are numbered after the greatest number,
/// in sorted order.
pub(super) fn number_cells(rows: &[Vec<&str>], notes: &mut Vec<String>) -> Result<Datum> {
    let cells = || rows.iter().flatten().copied();
    let is_numeric = |cell: &&str| cell.contains(|c: char| c.is_ascii_digit()) && cell.parse::<f64>().is_ok();
    let labels: Vec<&str> =
        cells().filter(|cell| number(cell).is_none()).collect::<BTreeSet<_>>().into_iter().collect();
    if let Some(cell) = labels.iter().copied().find(is_numeric) {
        return Err(Error::input(format!("the cell `{cell}` is a number, but not an integer of 64 bits")));
    }
    let greatest = cells().filter_map(number).fold(0, i64::max);
    if let Some(label) = labels.iter().find(|label| greatest > 0 && !label.chars().all(char::is_alphabetic)) {
        return Err(Error::input(format!(
            "the cell `{label}` stands among numbers, but is no number or word"
        )));
    }
    // Among labels, two marks for a blank may well be meant as two more labels.
    let blanks = cells().filter(|cell| number(cell) == Some(0)).unique();
    if let Some((one, other)) = blanks.tuple_windows().next().filter(|_| !labels.is_empty()) {
        return Err(Error::input(format!(
            "`{one}` and `{other}` both mean a blank; if they are labels, use letters for them"
        )));
    }
    if greatest.checked_add(labels.len() as i64).is_none() {
        return Err(Error::input(format!("no numbers after {greatest} are left for the labels")));
    }
    if let Some(first) = labels.first().filter(|_| greatest > 0) {
        let others = if labels.len() > 1 { ", and the other labels as the numbers after it" } else { "" };
        notes.push(format!(
            "beside numbers, `{first}` is read as {}{others}; a blank is `.` or 0",
            greatest + 1
        ));
    }
    let value = |&cell: &&str| {
        number(cell).unwrap_or_else(|| greatest + labels.partition_point(|&label| label <= cell) as i64)
    };
    Ok(Datum::List(rows.iter().map(|row| Datum::list(row.iter().map(value))).collect()))
}

fn number(cell: &str) -> Option<i64> {
    match cell {
        "" | "." | "_" | "-" | "·" => Some(0),
        _ => cell.strip_suffix(".0").unwrap_or(cell).parse().ok(),
    }
}
