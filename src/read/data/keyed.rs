//! A value of TOML, JSON, MiniZinc or Essence as the value of a parameter.

use std::collections::HashMap;

use itertools::Itertools;

use super::grid;
use super::number::{is_missing, with_point};
use super::parameter::{Kind, Parameter};
use super::rows::{BYTES_PER_BYTE, Row, Sheet};
use super::sheet::labelled;
use crate::error::Result;
use crate::limits;
use crate::read::source::{Source, quoted};
use crate::read::value::{Shape, Value};
use crate::syntax::Datum;

pub(super) fn read<'a>(source: &Source, value: &Value<'a>, parameter: Parameter) -> Result<Datum> {
    let rows = value.items();
    let as_row = |row: &Value<'a>| Row {
        line: row.text,
        cells: row.items().iter().map(|cell| cell.spelled_out().into()).collect(),
    };
    let is_string = |value: &Value| matches!(value.shape, Shape::String(_));
    let lines = || rows.iter().map(|row| row.spelled_out().replace(['[', '"', ']'], "")).join("\n");
    match (&value.shape, rows.first().map(|first| &first.shape)) {
        (Shape::String(text), _) if !matches!(parameter.kind, Kind::Number | Kind::Unknown) => {
            super::bare(source, text, parameter, None)
        }
        (_, Some(Shape::String(_))) if grid::holds_marks(source, &lines(), parameter)? => {
            grid::read(source, &lines(), parameter)
        }
        (_, Some(Shape::List(_)))
            if rows.iter().flat_map(Value::items).any(is_string)
                && grid::holds_marks(source, &lines(), parameter)? =>
        {
            grid::numbered(source, &rows.iter().map(as_row).collect_vec(), parameter)
        }
        // The records of pandas.
        (_, Some(Shape::Record(first))) if first.len() > 1 && value.text.contains('{') => {
            let keys = first.iter().map(|(key, _)| key.clone()).collect_vec();
            let cell = |record: &Value, key| {
                record.field(key).map(|cell| cell.spelled_out().into()).unwrap_or_default()
            };
            let records = rows.iter().map(|record| Row {
                line: record.text,
                cells: keys.iter().map(|key| cell(record, key)).collect(),
            });
            let rows = [Row { line: value.text, cells: keys.clone() }].into_iter().chain(records).collect();
            Sheet { source, delimiter: ',', header: Vec::new(), rows }.read(parameter, None)
        }
        _ => datum(source, value, parameter, true),
    }
}

/// `is_whole` tells the value of the parameter from a part of it. A set that is a part is a row.
fn datum(source: &Source, value: &Value, parameter: Parameter, is_whole: bool) -> Result<Datum> {
    let part = |value: &Value| datum(source, value, parameter, false);
    let refusal = |problem: &str| source.error(value.text, format_args!("{} {problem}", quoted(value.text)));
    let range = |from: &Value, to: &Value| match (part(from)?, part(to)?) {
        (Datum::Integer(from), Datum::Integer(to)) => Ok(Shape::Range(from, to)),
        _ => Err(refusal("has a range whose ends are no integers")),
    };
    let as_shape = |shape| datum(source, &Value { shape, ..*value }, parameter, is_whole);
    match &value.shape {
        Shape::Word | Shape::String(_) => match value.spelled_out().as_ref() {
            word if !word.contains(',')
                && let Some(number) = with_point(word, '.') =>
            {
                Ok(number)
            }
            "_" => Ok(Datum::Integer(0)),
            "<>" | "null" | "None" if parameter.kind == Kind::Grid => Ok(Datum::Integer(0)),
            word if is_missing(word) && parameter.kind != Kind::Sheet => {
                Err(refusal("is a missing value; write a number"))
            }
            word if parameter.takes_names => Ok(Datum::Name(word.to_owned())),
            _ => Err(refusal("is not a number that fits")),
        },
        &Shape::Range(from, to) if is_whole => Ok(Datum::Range { from, to }),
        &Shape::Range(from, to) => {
            limits::require_memory(to.max(from).abs_diff(from).saturating_mul(BYTES_PER_BYTE), "this range")?;
            Ok(Datum::list(from..=to))
        }
        Shape::List(items) => items.iter().map(part).try_collect().map(Datum::List),
        Shape::Set(members) => {
            let mut set = Vec::new();
            for member in members {
                match (part(member)?, &member.shape) {
                    (Datum::List(run), Shape::Range(..)) => set.extend(run),
                    (member, _) => set.push(member),
                }
            }
            Ok(if is_whole { Datum::Set { set } } else { Datum::List(set) })
        }
        Shape::Record(fields) => match (fields.len(), ["from", "to", "e", "set"].map(|key| value.field(key)))
        {
            (2, [Some(from), Some(to), ..]) => as_shape(range(from, to)?),
            // MiniZinc's JSON: a member of an enumeration, and a set, in which a pair is a range.
            (1, [.., Some(name), _]) => part(name),
            (1, [.., Some(list)]) => {
                let mut members = list.items().to_vec();
                for member in members.iter_mut().filter(|_| !is_whole || parameter.arity < Some(2)) {
                    if let [from, to] = member.items() {
                        member.shape = range(from, to)?;
                    }
                }
                as_shape(Shape::Set(members))
            }
            _ if !value.text.starts_with('{') && fields.iter().all(|(key, _)| key.parse::<i64>().is_ok()) => {
                Err(refusal("has other indices; a table is indexed from 1"))
            }
            _ => {
                let cells = fields.iter().map(|(_, row)| part(row)).try_collect()?;
                table(fields.iter().map(|(key, _)| key.clone()).collect(), cells)
                    .ok_or_else(|| refusal("has rows with different keys"))
            }
        },
    }
}

/// Rows that have labels of their own give them to the columns.
fn table(rows: Vec<String>, mut cells: Vec<Datum>) -> Option<Datum> {
    let columns = match cells.first() {
        Some(Datum::Labelled(first)) if first.columns.is_empty() => first.rows.clone(),
        _ => return Some(labelled(rows, Vec::new(), cells)),
    };
    for row in &mut cells {
        let Datum::Labelled(own) = row else { return None };
        let mut by_key: HashMap<_, _> = own.rows.drain(..).zip(own.cells.drain(..)).collect();
        *row = Datum::List(
            columns
                .iter()
                .map(|key| by_key.remove(key))
                .collect::<Option<_>>()
                .filter(|_| by_key.is_empty())?,
        );
    }
    Some(labelled(rows, columns, cells))
}
