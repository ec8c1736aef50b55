//! An answer as a table, for a terminal or a spreadsheet.

use std::borrow::Cow;
use std::fmt;
use std::io::Write;

use itertools::Itertools;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::check::Solution;
use crate::check::source::Rows;
use crate::compile::Subject;
use crate::error::Result;
use crate::lang::Field;

/// What a model's `output` says of a solution, or else a row for each variable, or for each queen.
///
/// ```
/// use queenc::present::Table;
/// use queenc::{Data, Instance, Options, Program};
///
/// let source = r#"let Fruit = {"apples", "pears"}  var buy[Fruit]: 1..3  maximize sum(buy)
///     output(f in Fruit): fruit = f, cost = 0.25 * buy[f]"#;
/// let instance = Instance::new(Program::parse("fruit.qc", source)?, Data::new())?;
/// let answer = queenc::solve(&instance, &Options::new())?;
/// let mut csv = Vec::new();
/// Table::of(&instance, answer.solution().expect("it has one"))?.write_csv(&mut csv)?;
/// assert_eq!(csv, b"fruit,cost\napples,0.75\npears,0.75\n");
/// # Ok::<(), queenc::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Table {
    /// The name of each column.
    pub header: Vec<String>,
    /// Each has a field for each column.
    pub rows: Vec<Vec<Field>>,
}

impl Table {
    /// Whether `subject` has an `output` statement.
    pub fn is_stated<'s>(subject: impl Into<Subject<'s>>) -> bool {
        matches!(subject.into(), Subject::Instance(instance) if instance.has_output())
    }

    /// The table for a `solution` of `subject`.
    pub fn of<'s>(subject: impl Into<Subject<'s>>, solution: &Solution) -> Result<Self> {
        if let Subject::Instance(instance) = subject.into()
            && let Some(Rows { header, rows }) = instance.output(solution)?
        {
            return Ok(Self { header, rows });
        }
        let Some(arrays) = solution.arrays() else {
            let rows = solution.queens().map(|queen| {
                [queen.row, queen.col].map(|index| Field::Number(i64::from(index).into())).into()
            });
            return Ok(Self { header: vec!["row".into(), "col".into()], rows: rows.collect() });
        };
        let arity = arrays
            .iter()
            .filter(|array| !array.values.is_empty())
            .map(|array| array.indices.tuple(0).len())
            .max()
            .unwrap_or(0);
        let mut rows = Vec::new();
        for array in arrays {
            for (indices, value) in solution.named_values(&array.name).into_iter().flatten() {
                let indices = indices.into_iter().pad_using(arity, |_| Field::Blank);
                rows.push(
                    [Field::Name(array.name.clone())].into_iter().chain(indices).chain([value]).collect(),
                );
            }
        }
        let indices = (1..=arity).map(|index| format!("index {index}"));
        Ok(Self {
            header: ["variable".into()].into_iter().chain(indices).chain(["value".into()]).collect(),
            rows,
        })
    }

    /// The soft constraints that `solution` breaks, unless there are none.
    pub fn of_broken(solution: &Solution) -> Option<Self> {
        let broken = solution.broken().filter(|broken| !broken.is_empty())?;
        let rows =
            broken.iter().map(|broken| vec![Field::Name(broken.to_string()), Field::Number(broken.cost)]);
        Some(Self { header: vec!["broken".into(), "cost".into()], rows: rows.collect() })
    }

    /// A name that a spreadsheet would run as a formula gets an apostrophe in front.
    pub fn write_csv(&self, mut out: impl Write) -> Result<()> {
        let names = self
            .rows
            .iter()
            .flatten()
            .filter_map(|field| if let Field::Name(name) = field { Some(name) } else { None });
        // Without a byte-order mark, Excel takes the file for its local code page.
        if !names.chain(&self.header).all(|name| name.is_ascii()) {
            out.write_all("\u{feff}".as_bytes())?;
        }
        let mut csv = csv::Writer::from_writer(out);
        let text =
            |field: &Field| if let Field::Name(name) = field { inert(name) } else { field.to_string() };
        csv.write_record(self.header.iter().map(|name| inert(name))).map_err(std::io::Error::from)?;
        self.rows
            .iter()
            .try_for_each(|row| csv.write_record(row.iter().map(text)))
            .map_err(std::io::Error::from)?;
        Ok(csv.flush()?)
    }
}

/// Where cells are parted by `;` or a tab, as in much of Europe, one starts after each of those too.
fn inert(name: &str) -> String {
    let guard = |part: &str| {
        if part.trim_start_matches([' ', '"', '\r', '\n']).starts_with(['=', '+', '-', '@']) {
            "'"
        } else {
            ""
        }
    };
    name.split_inclusive([';', '\t']).flat_map(|part| [guard(part), part]).collect()
}

/// Names stand to the left of their columns, and numbers to the right, with their decimal points in line.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let column = |(index, header): (usize, &String)| {
            let fields = || self.rows.iter().map(move |row| &row[index]);
            let places = fields()
                .filter_map(
                    |field| if let Field::Number(number) = field { Some(number.places()) } else { None },
                )
                .max();
            let text = |field: &Field| match (field, places) {
                (Field::Number(number), Some(places)) => format!("{number:.*}", places.into()),
                _ => printable(&field.to_string()).into_owned(),
            };
            let cells = [printable(header).into_owned()].into_iter().chain(fields().map(text)).collect_vec();
            (cells.iter().map(|cell| cell.width()).max().unwrap_or(0), places.is_some(), cells)
        };
        let columns = self.header.iter().enumerate().map(column).collect_vec();
        (0..=self.rows.len()).try_for_each(|row| {
            let padded = |(width, has_numbers, cells): &(usize, bool, Vec<String>)| {
                let (cell, gap) = (&cells[row], " ".repeat(width - cells[row].width()));
                if *has_numbers { gap + cell } else { format!("{cell}{gap}") }
            };
            writeln!(f, "{}", columns.iter().map(padded).join("  ").trim_end())
        })
    }
}

/// A terminal would obey the control characters in a name.
fn printable(name: &str) -> Cow<'_, str> {
    if name.contains(char::is_control) { name.escape_debug().to_string().into() } else { name.into() }
}
