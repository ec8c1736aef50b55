//! A report as `tabular`s that each fit a page of the class `article`, and need no package.
//!
//! TeX is not at hand to measure, so widths are reckoned generously. They are in points, at `\footnotesize`.

use itertools::Itertools;

use super::Document;
use super::table::Table;
use crate::format::draw::tex_text;

const PAGE_WIDTH: f64 = 345.0;
/// The lines of text that leave room for a caption.
const PAGE_LINES: usize = 50;
/// The space on each side of a cell.
const PADDING: f64 = 3.0;
/// Wider cells are broken into lines. Three keys and one figure then always fit.
const WIDEST_CELL: f64 = 80.0;
const WIDEST_HEADING: f64 = 50.0;

pub(super) fn report(document: &Document) -> String {
    // They are escaped, so that they can be moved into a caption.
    let remarks = document.remarks().map(|remark| format!("% {}\n", tex_text(&remark))).join("");
    remarks + &document.tables().flat_map(pieces).join("")
}

/// Each piece repeats the headings and the keys.
fn pieces(table: &Table) -> Vec<String> {
    let widest = if table.keys == 1 { 2.0 * WIDEST_CELL } else { WIDEST_CELL };
    let widths = table.columns.iter().enumerate().map(|(at, column)| {
        let cells = table.lines.iter().map(|line| width(&line.cells[at].text).min(widest));
        cells.fold(width(&column.title).min(WIDEST_HEADING), f64::max)
    });
    let widths = widths.collect_vec();
    let room = PAGE_WIDTH - widths[..table.keys].iter().map(|width| width + 2.0 * PADDING).sum::<f64>();
    let mut pieces = Vec::new();
    for figures in filled(table.keys..widths.len(), room, |&at| widths[at] + 2.0 * PADDING) {
        let columns = (0..table.keys).chain(figures).collect_vec();
        let side = |at: usize| if table.columns[at].is_number { 'r' } else { 'l' };
        let line = |cells: Vec<(&str, bool)>| {
            let cells = columns.iter().map(|&at| cell(cells[at].0, cells[at].1, widths[at], side(at)));
            let (cells, heights): (Vec<_>, Vec<_>) = cells.unzip();
            // The braces keep a `[` or a `*` from belonging to the `\\` before.
            (format!("{{}}{} \\\\\n", cells.join(" & ")), heights.into_iter().max().unwrap_or(1))
        };
        let (titles, used) = line(table.columns.iter().map(|column| (&*column.title, false)).collect());
        let lines = table
            .lines
            .iter()
            .map(|own| line(own.cells.iter().map(|cell| (&*cell.text, cell.is_best)).collect()));
        for page in filled(lines, PAGE_LINES.saturating_sub(used) as f64, |line| line.1 as f64) {
            pieces.push(format!(
                "\n{{\\footnotesize\\setlength{{\\tabcolsep}}{{{PADDING}pt}}\\noindent\n\\begin{{tabular}}{{{}}}\n\\hline\n\
                 {titles}\\hline\n{}\\hline\n\\end{{tabular}}\\par\\medskip}}\n",
                columns.iter().map(|&at| side(at)).join(""),
                page.iter().map(|line| &line.0).join(""),
            ));
        }
    }
    pieces
}

/// Its source, and the number of lines into which it is broken.
fn cell(text: &str, is_bold: bool, room: f64, side: char) -> (String, usize) {
    let words =
        text.split_inclusive(' ').flat_map(|word| filled(word.chars(), room, |&letter| advance(letter)));
    let lines = filled(words.map(String::from_iter), room, |word| width(word));
    let lines = lines.iter().map(|words| tex_text(words.concat().trim_end()).replace("--", "-{}-{}"));
    let lines = lines.map(|line| if is_bold { format!("\\textbf{{{line}}}") } else { line }).collect_vec();
    match &lines[..] {
        [only] => (only.clone(), 1),
        _ => {
            let source = format!(
                "\\begin{{tabular}}[t]{{@{{}}{side}@{{}}}}{{}}{}\\end{{tabular}}",
                lines.join("\\\\{}")
            );
            (source, lines.len())
        }
    }
}

/// The items in order, in as few groups as keep within `room`. There is at least one group.
fn filled<T>(items: impl IntoIterator<Item = T>, room: f64, size: impl Fn(&T) -> f64) -> Vec<Vec<T>> {
    let (mut groups, mut group, mut used) = (Vec::new(), Vec::new(), 0.0);
    for item in items {
        if used + size(&item) > room + 1e-6 && !group.is_empty() {
            groups.push(std::mem::take(&mut group));
            used = 0.0;
        }
        used += size(&item);
        group.push(item);
    }
    groups.push(group);
    groups
}

fn width(text: &str) -> f64 {
    text.chars().map(advance).sum()
}

/// No less than in Computer Modern; for what figures are written with, no less than in its bold.
fn advance(letter: char) -> f64 {
    match letter {
        'i' | 'j' | 'l' | 'f' | ' ' | '.' | ',' | ':' | '-' => 3.3,
        'r' | 's' | 't' | 'c' | 'e' | '(' | ')' => 3.9,
        '0'..='9' | 'a'..='z' | '/' | '_' | '~' if !matches!(letter, 'm' | 'w') => 4.9,
        '=' | 'w' => 6.7,
        _ => 9.3,
    }
}
