//! A value of TOML, JSON, MiniZinc or Essence as the value of a parameter.

use itertools::Itertools;

use super::number::{is_missing, with_point};
use super::parameter::{Kind, Parameter};
use super::rows::{BYTES_PER_BYTE, Row, Rows};
use super::{grid, sheet};
use crate::error::Result;
use crate::limits;
use crate::read::source::{Source, quoted};
use crate::read::value::{Shape, Value};
use crate::syntax::Datum;

pub(super) fn read(source: &Source, value: &Value, parameter: Parameter) -> Result<Datum> {
    let is_string = |value: &Value| matches!(value.shape, Shape::String(_));
    let is_record = |value: &Value| matches!(&value.shape, Shape::Record(fields) if fields.len() > 1 && !is_range(fields) && value.text.starts_with(['{', '[']) && !value.text.contains('|'));
    match &value.shape {
        Shape::String(text) if !matches!(parameter.kind, Kind::Number | Kind::Unknown) => {
            super::bare(source, text, parameter, None)
        }
        Shape::List(lines)
            if lines.iter().all(is_string)
                && let text = lines.iter().map(Value::spelled_out).join("\n")
                && grid::holds_marks(source, &text, parameter)? =>
        {
            grid::read(source, &text, parameter)
        }
        Shape::List(rows)
            if let Some(lines) = rows
                .iter()
                .map(|row| as_row(row).filter(|_| items(row).iter().any(is_string)))
                .collect::<Option<Vec<_>>>()
                && !rows.is_empty()
                && grid::holds_marks(
                    source,
                    &lines.iter().map(|row| row.cells.join(",")).join("\n"),
                    parameter,
                )? =>
        {
            grid::numbered(source, &lines, parameter)
        }
        // The records of pandas.
        Shape::List(records)
            if let Some(Shape::Record(first)) = records.first().map(|first| &first.shape)
                && records.iter().all(is_record) =>
        {
            let header = Row { line: value.text, cells: first.iter().map(|(key, _)| key.clone()).collect() };
            let row = |record: &Value<'_>| {
                let cells = header
                    .cells
                    .iter()
                    .map(|key| field(record, key).map(|cell| cell.spelled_out().into()).unwrap_or_default());
                cells.collect()
            };
            let mut rows =
                records.iter().map(|record| Row { line: record.text, cells: row(record) }).collect_vec();
            rows.insert(0, header);
            sheet::read(source, Rows { delimiter: ',', rows }, parameter, None)
        }
        _ => datum(source, value, parameter, true),
    }
}

fn items<'v, 'a>(list: &'v Value<'a>) -> &'v [Value<'a>] {
    if let Shape::List(items) = &list.shape { items } else { &[] }
}

fn as_row<'a>(list: &Value<'a>) -> Option<Row<'a>> {
    let cells = items(list).iter().map(|item| item.spelled_out().into()).collect_vec();
    (!cells.is_empty()).then_some(Row { line: list.text, cells })
}

fn field<'v, 'a>(record: &'v Value<'a>, key: &str) -> Option<&'v Value<'a>> {
    let Shape::Record(fields) = &record.shape else { return None };
    fields.iter().find(|field| field.0 == key).map(|field| &field.1)
}

fn is_range(fields: &[(String, Value)]) -> bool {
    fields.iter().map(|field| field.0.as_str()).sorted().eq(["from", "to"])
}

/// `is_whole` tells the value of the parameter from a part of it. A set that is a part is a row.
fn datum(source: &Source, value: &Value, parameter: Parameter, is_whole: bool) -> Result<Datum> {
    let part = |value: &Value| datum(source, value, parameter, false);
    let refuse =
        |problem: &str| Err(source.error(value.text, format_args!("{} {problem}", quoted(value.text))));
    let range = |from: i64, to: i64| {
        if is_whole {
            return Ok(Datum::Range { from, to });
        }
        limits::require_memory((to.max(from).abs_diff(from)).saturating_mul(BYTES_PER_BYTE), "this range")?;
        Ok(Datum::list(from..=to))
    };
    let set = |members: Vec<Datum>| if is_whole { Datum::Set { set: members } } else { Datum::List(members) };
    let ends = |from: &Value, to: &Value| match (part(from)?, part(to)?) {
        (Datum::Integer(from), Datum::Integer(to)) => Ok((from, to)),
        _ => Err(source.error(value.text, "the ends of a range are integers")),
    };
    match &value.shape {
        Shape::Word | Shape::String(_) => match value.spelled_out().as_ref() {
            word if let Some(number) = with_point(word, '.').filter(|_| !word.contains(',')) => Ok(number),
            "_" => Ok(Datum::Integer(0)),
            "<>" | "null" | "None" if parameter.kind == Kind::Grid => Ok(Datum::Integer(0)),
            word if is_missing(word) && parameter.kind != Kind::Sheet => {
                refuse("is a missing value; write a number")
            }
            word if parameter.takes_names => Ok(Datum::Name(word.to_owned())),
            _ => refuse("is not a number, or has too many digits"),
        },
        &Shape::Range(from, to) => range(from, to),
        Shape::List(items) => items.iter().map(part).try_collect().map(Datum::List),
        Shape::Set(members) => {
            let flat = |member: &Value| {
                Ok(match (part(member)?, &member.shape) {
                    (Datum::List(run), Shape::Range(..)) => run,
                    (member, _) => vec![member],
                })
            };
            members.iter().map(flat).flatten_ok().collect::<Result<_>>().map(set)
        }
        Shape::Record(fields) if is_range(fields) => {
            let first = usize::from(fields[0].0 == "to");
            ends(&fields[first].1, &fields[1 - first].1).and_then(|(from, to)| range(from, to))
        }
        // MiniZinc's JSON: a member of an enumeration, and a set, in which a pair is a range.
        Shape::Record(fields)
            if let [(key, name)] = &fields[..]
                && key == "e" =>
        {
            part(name)
        }
        Shape::Record(fields)
            if let [(key, list)] = &fields[..]
                && key == "set" =>
        {
            let mut members = items(list).to_vec();
            for member in members.iter_mut().filter(|_| !is_whole || parameter.arity < Some(2)) {
                if let [from, to] = items(member) {
                    let (from, to) = ends(from, to)?;
                    member.shape = Shape::Range(from, to);
                }
            }
            datum(source, &Value { shape: Shape::Set(members), ..*value }, parameter, is_whole)
        }
        Shape::Record(fields)
            if !value.text.starts_with('{') && fields.iter().all(|(key, _)| key.parse::<i64>().is_ok()) =>
        {
            refuse("has other indices; a table is indexed from 1")
        }
        Shape::Record(fields) => {
            let rows = fields.iter().map(|(key, _)| key.clone()).collect();
            table(rows, fields.iter().map(|(_, row)| part(row)).try_collect()?)
                .map_or_else(|| refuse("has rows with different keys"), Ok)
        }
    }
}

/// Rows that have labels of their own give them to the columns.
fn table(rows: Vec<String>, mut cells: Vec<Datum>) -> Option<Datum> {
    let Some(Datum::Labelled(first)) = cells.first() else {
        return Some(sheet::labelled(rows, Vec::new(), cells));
    };
    let columns = first.rows.clone();
    for row in &mut cells {
        let Datum::Labelled(own) = row else { return None };
        let by_key: std::collections::HashMap<_, _> = own.rows.iter().zip(&own.cells).collect();
        let sorted: Option<Vec<Datum>> =
            columns.iter().map(|key| by_key.get(key).copied().cloned()).collect();
        *row = Datum::List(sorted.filter(|sorted| sorted.len() == own.cells.len())?);
    }
    Some(sheet::labelled(rows, columns, cells))
}
