//! A report as plain text or Markdown.

use comfy_table::{CellAlignment, presets};
use itertools::Itertools;

use super::table::{Cell, Table};
use super::{Document, printable};

pub(super) fn text(document: &Document) -> String {
    let table = |table: &Table| {
        let mut drawn = comfy_table::Table::new();
        drawn.load_style(presets::NOTHING).set_header(table.columns.iter().map(|column| &column.title));
        drawn.add_rows(table.lines.iter().map(|line| line.cells.iter().map(|cell| &cell.text)));
        for (drawn, column) in drawn.column_iter_mut().zip(&table.columns) {
            drawn.set_padding((0, 2));
            drawn.set_cell_alignment(if column.is_number {
                CellAlignment::Right
            } else {
                CellAlignment::Left
            });
        }
        drawn.trim_fmt()
    };
    paragraphs(
        document.tables().map(table).chain([document
            .footnotes
            .iter()
            .map(|note| printable(note))
            .join("\n")]),
    )
}

pub(super) fn markdown(document: &Document) -> String {
    let escape = |text: &str| {
        let mark =
            |letter: char| "\\|`*_[]<>&~$".contains(letter).then_some('\\').into_iter().chain([letter]);
        printable(text).chars().flat_map(mark).collect::<String>()
    };
    let cell = |cell: &Cell| format!("{1}{}{1}", escape(&cell.text), if cell.is_best { "**" } else { "" });
    let table = |table: &Table| {
        let titles = table.columns.iter().map(|column| escape(&column.title)).join(" | ");
        let rule = table.columns.iter().map(|column| if column.is_number { "--:" } else { "---" }).join("|");
        let lines = table.lines.iter().map(|line| format!("| {} |", line.cells.iter().map(cell).join(" | ")));
        [format!("| {titles} |"), format!("|{rule}|")].into_iter().chain(lines).join("\n")
    };
    let remarks = document.remarks().map(|remark| format!("- {}", escape(&remark))).join("\n");
    paragraphs(document.tables().map(table).chain([remarks]))
}

impl Document {
    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        [&self.rows].into_iter().chain(&self.summary)
    }

    pub fn remarks(&self) -> impl Iterator<Item = String> {
        self.footnotes
            .iter()
            .cloned()
            .chain(self.provenance.iter().map(|(heading, text)| format!("{heading}: {text}")))
    }
}

fn paragraphs(paragraphs: impl Iterator<Item = String>) -> String {
    paragraphs.filter(|paragraph| !paragraph.is_empty()).join("\n\n") + "\n"
}
