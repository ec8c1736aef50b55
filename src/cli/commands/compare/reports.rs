//! Where `compare`'s reports go.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;
use queenc::compare::{Column, ReportFormat, Results, View};
use queenc::{Error, Result};

use crate::cli::args::named;
use crate::cli::bad_input;
use crate::cli::destination::{Destination, is_stdout};

#[derive(Debug, Args)]
#[command(next_help_heading = "Output")]
pub(super) struct ReportArgs {
    /// Report only these rows: solver=cadical or n=8,16; repeatable
    #[arg(long = "where", value_name = "KEY=VALUES")]
    filters: Vec<String>,
    /// The figures in the tables
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = named!(Column), ignore_case = true)]
    columns: Vec<Column>,
    /// A column for each problem, solver or encoding
    #[arg(long, value_name = "KEY")]
    pivot: Option<Column>,
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
    /// Write CSV; - is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a Markdown table [default FILE: standard output]
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    markdown: Option<PathBuf>,
    /// Write the tables as LaTeX [default FILE: standard output]
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    latex: Option<PathBuf>,
    /// Write each configuration's solved runs and PAR-2 as CSV; - is standard output
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
    /// Write each plot into this folder, as an SVG file of its own
    #[arg(long, value_name = "DIR")]
    figures: Option<PathBuf>,
    /// Write a page with plots
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the form that the extension names: .csv, .md, .tex, .html, .json or .txt
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// They are opened before the work, so that a bad path is found early.
pub(super) struct Reports<'a> {
    opened: Vec<(ReportFormat, Destination)>,
    figures: Option<&'a Path>,
    /// The files that a figure may not replace.
    others: Vec<&'a Path>,
}

impl ReportArgs {
    pub fn view(&self) -> Result<View> {
        let view =
            self.pivot.into_iter().try_fold(View::default().columns(self.columns.clone()), View::pivot)?;
        self.filters.iter().try_fold(view, |view, filter| {
            let (key, values) = filter
                .split_once('=')
                .ok_or_else(|| bad_input(format!("--where takes KEY=VALUES, not `{filter}`")))?;
            view.only(key.trim(), values.split(',').map(str::trim))
        })
    }

    pub fn open<'a>(&'a self, mut others: Vec<&'a Path>) -> Result<Reports<'a>> {
        let named = [
            (ReportFormat::Csv, &self.csv),
            (ReportFormat::Markdown, &self.markdown),
            (ReportFormat::Latex, &self.latex),
            (ReportFormat::Summary, &self.summary),
            (ReportFormat::Html, &self.html),
        ];
        let mut wanted =
            named.into_iter().filter_map(|(format, path)| Some((format, path.as_deref()?))).collect_vec();
        if let Some(path) = &self.output {
            wanted.push((format_of(path)?, path));
        }
        match (wanted.iter().filter(|(_, path)| is_stdout(path)).count(), self.json) {
            (0, true) => wanted.push((ReportFormat::Json, Path::new("-"))),
            (0, false) => wanted.push((ReportFormat::Text, Path::new("-"))),
            // Files come first, so that they are written even if nobody reads the table.
            (1, false) => wanted.sort_by_key(|(_, path)| is_stdout(path)),
            _ => return Err(bad_input("only one report can go to standard output")),
        }
        if let Some(folder) = &self.figures {
            std::fs::create_dir_all(folder)
                .map_err(|cause| Error::from(cause).within(format!("cannot write {}", folder.display())))?;
        }
        let mut opened = Vec::new();
        for (format, path) in wanted {
            opened.push((format, Destination::create(path, &others)?));
            others.push(path);
        }
        Ok(Reports { opened, figures: self.figures.as_deref(), others })
    }
}

impl Reports<'_> {
    /// One that cannot be written does not keep the others from being written.
    pub fn write(self, results: &Results) -> Result<()> {
        let mut written = self.figures.map_or(Ok(()), |folder| {
            results.figures()?.iter().try_for_each(|figure| {
                let file =
                    Destination::create(&folder.join(figure.name).with_extension("svg"), &self.others)?;
                file.write_all_with(|out| Ok(out.write_all(figure.svg.as_bytes())?))
            })
        });
        for (format, out) in self.opened {
            written = written.and(out.write_all_with(|out| results.write(format, out)));
        }
        written
    }
}

fn format_of(path: &Path) -> Result<ReportFormat> {
    match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
        None => Ok(ReportFormat::Text),
        Some("htm") => Ok(ReportFormat::Html),
        Some(extension) => extension.parse().map_err(|_| {
            bad_input(format!(
                "cannot save a report as .{extension}; use .csv, .md, .tex, .html, .json or .txt"
            ))
        }),
    }
}
