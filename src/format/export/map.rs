//! A CSV table of what each variable of an export means.

use std::io::{self, Write};

use super::legend::{Legend, Told};
use super::{Lowered, opb};
use crate::control::Control;
use crate::error::{Error, Result};

pub(super) fn write(
    legend: &Legend<'_>,
    lowered: &Lowered<'_>,
    control: &Control,
    out: &mut dyn Write,
) -> Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    let mut record = |variable: &str, kind: &str, [row, col]: [&str; 2], meaning: &str| {
        csv.write_record([variable, kind, row, col, &spreadsheet_safe(meaning)]).map_err(|cause| match cause
            .into_kind()
        {
            csv::ErrorKind::Io(cause) => Error::from(cause),
            other => io::Error::other(format!("{other:?}")).into(),
        })
    };
    record("variable", "kind", ["row", "col"], "meaning")?;
    for (variable, entry) in
        legend.variables().filter_map(|variable| Some((variable, legend.entry(variable)?)))
    {
        let name = match legend.manifest.format.names_columns() {
            true => legend.manifest.column_name(entry.block, entry.position),
            false => variable.to_dimacs().to_string(),
        };
        let (kind, [row, col]) = match legend.square(variable) {
            Some(square) => ("square", [square.row, square.col].map(|index| index.to_string())),
            None => (if entry.block.name.is_some() { "declared" } else { "auxiliary" }, Default::default()),
        };
        record(&name, kind, [&row, &col], &legend.meaning(variable))?;
        if variable.index().is_multiple_of(1024) {
            control.proceed()?;
        }
    }
    match lowered {
        Lowered::Clauses(cnf) => legend.tell(cnf, false, control, &mut |told| match told {
            Told::Auxiliary(variable, meaning) => {
                record(&variable.to_dimacs().to_string(), "auxiliary", [""; 2], meaning)
            }
            Told::Constraint(_) | Told::Clause(_) => Ok(()),
        })?,
        Lowered::BitRows(program, layout) => {
            for number in legend.variables().count() as u64..opb::size(program, layout)?.variables {
                record(
                    &(number + 1).to_string(),
                    "auxiliary",
                    [""; 2],
                    "there only because the format needs one",
                )?;
            }
        }
        Lowered::Rows(_) => {}
    }
    Ok(csv.flush()?)
}

/// Keeps a spreadsheet from running a user's text as a formula.
pub(crate) fn spreadsheet_safe(text: &str) -> String {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{text}") } else { text.to_owned() }
}
