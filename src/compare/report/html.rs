//! One page that needs nothing else: the plots and the tables.

use itertools::Itertools;

use super::table::{Line, Table};
use super::{Document, Figure};
use crate::error::Error;
use crate::format::draw::xml_text;

const HEAD: &str = r#"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>queenc compare</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #222; background: #fff; max-width: 100rem; margin: 2rem auto; padding: 0 1rem }
.plots { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(30rem, 100%), 1fr)); gap: 2rem 1rem }
figure { margin: 0 } figure > svg { width: 100%; max-width: 42rem; height: auto } figcaption, .note { font-size: 13px; color: #555 }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .2rem 1rem } dt { font-weight: 600 } dd { margin: 0; overflow-wrap: anywhere }
.table { overflow-x: auto } table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .4rem; text-align: left; border-bottom: 1px solid #e4e4e4 } td { white-space: nowrap }
.number { text-align: right } .marked { background: #fdeee4 }
</style>
<h1>Encodings and solvers compared</h1>"#;

pub(super) fn page(document: &Document, figures: &[Figure], disagreement: Option<Error>) -> String {
    let warning = disagreement
        .map(|error| format!(r#"<p class="marked"><strong>{}</strong></p>"#, xml_text(&error.to_string())));
    let provenance = document
        .provenance
        .iter()
        .map(|(heading, text)| format!("<dt>{heading}</dt><dd>{}</dd>", xml_text(text)));
    let figures = figures.iter().map(|figure| {
        format!("<figure>{}<figcaption>{}</figcaption></figure>", figure.svg, xml_text(&figure.caption))
    });
    let footnotes =
        document.footnotes.iter().map(|note| format!(r#"<p class="note">{}</p>"#, xml_text(note)));
    [
        HEAD.to_owned(),
        warning.unwrap_or_default(),
        format!("<dl>{}</dl>", provenance.format("\n")),
        document
            .summary
            .as_ref()
            .map(|summary| format!("<h2>Summary</h2>{}", table(summary)))
            .unwrap_or_default(),
        format!(r#"<h2>Plots</h2><div class="plots">{}</div>"#, figures.format("\n")),
        format!("<h2>Rows</h2>{}", table(&document.rows)),
        format!("{}\n</html>\n", footnotes.format("\n")),
    ]
    .join("\n")
}

fn table(table: &Table) -> String {
    let class = |is_number: bool| if is_number { r#" class="number""# } else { "" };
    let titles = table
        .columns
        .iter()
        .map(|column| format!("<th{}>{}</th>", class(column.is_number), xml_text(&column.title)));
    let line = |line: &Line| {
        let cells = table.columns.iter().zip(&line.cells).map(|(column, cell)| {
            let text = xml_text(&cell.text);
            format!(
                "<td{}>{}</td>",
                class(column.is_number),
                if cell.is_best { format!("<b>{text}</b>") } else { text }
            )
        });
        let mark =
            line.trouble.as_ref().map(|trouble| format!(r#" class="marked" title="{}""#, xml_text(trouble)));
        format!("<tr{}>{}</tr>", mark.unwrap_or_default(), cells.format(""))
    };
    format!(
        "<div class=\"table\"><table><tr>{}</tr>\n{}</table></div>",
        titles.format(""),
        table.lines.iter().map(line).format("\n")
    )
}
