//! An answer to a model, in the forms that `solve` prints: JSON, values or a drawing.

use itertools::Itertools;

use super::data::number::with_point;
use super::line::{fields, is_bar, is_comment, is_fence, is_status};
use super::source::{Source, offset, onwards, push, quoted};
use super::tokens::{bracketed, name, whole_number};
use super::value::{Shape, Value};
use super::{json, minizinc};
use crate::board::Mark;
use crate::error::{Error, Result};
use crate::model::{Array, Indices};
use crate::syntax::{Datum, Decimal, Written};
use crate::wording::counted;

/// An answer to a model, as [`Reader::answer`](crate::format::Reader::answer) found it in a file.
/// [`Findings::of_answer`](crate::present::Findings::of_answer) checks it.
#[derive(Debug, Clone, Default)]
pub struct SavedAnswer {
    pub(crate) values: Vec<Written>,
    /// The rows of each picture in turn, if it is drawn instead.
    pub(crate) drawing: Option<Vec<Vec<Mark>>>,
    /// What the file says that it is worth.
    pub(crate) objectives: Vec<Decimal>,
}

/// What is known of a solution.
#[derive(Debug, Clone)]
pub(crate) enum Shown {
    Values(Vec<Array>),
    Drawing(Vec<Vec<Mark>>),
}

/// JSON may hold no values, as when its status is "unknown".
pub(crate) fn read(source: &Source) -> Result<SavedAnswer> {
    let lines = source.text.lines().map(str::trim);
    let lines = lines.filter(|line| !(line.is_empty() || is_comment(line) || is_fence(line))).collect_vec();
    if let Some(first) = lines.first().filter(|first| first.starts_with('{')) {
        return from_json(source, onwards(&source.text, first).trim_end().trim_end_matches('`'));
    }
    let is_remark = |line: &&str| {
        !line.contains('=') && (is_status(line) || ["found", "note", "still"].contains(&name(line).0))
    };
    let (remarks, lines): (Vec<&str>, Vec<&str>) = lines.into_iter().partition(is_remark);
    let worth = remarks.iter().rfind(|line| is_status(line)).and_then(|line| line.split_once("objective"));
    let objectives =
        fields(worth.unwrap_or_default().1.trim_start_matches('s')).map_while(|word| word.parse().ok());
    let mut answer = SavedAnswer { objectives: objectives.collect(), ..SavedAnswer::default() };
    if lines.iter().any(|line| line.contains(is_bar) && !line.contains('"')) {
        answer.drawing = Some(drawn_rows(source, &lines)?);
    } else if lines.first().is_none_or(|first| !first.contains('=')) {
        return Err(Error::input("it holds no values; save the answer with --json"));
    } else {
        let starts_block = |line: &str| name(line).1.trim_start().starts_with(['[', '=']);
        let blocks = lines.chunk_by(|_, next| !starts_block(next)).map(|lines| block(source, lines));
        for block in blocks.collect::<Result<Vec<_>>>()? {
            match answer.values.iter_mut().rfind(|known| known.name == block.name) {
                Some(known) => known.elements.extend(block.elements),
                None => answer.values.push(block),
            }
        }
    }
    Ok(answer)
}

fn from_json(source: &Source, body: &str) -> Result<SavedAnswer> {
    let keys = json::entries(source, body)?;
    let find = |key| keys.iter().find(|entry| entry.key == key).map(|entry| entry.value(source, &[]));
    let mut answer = SavedAnswer::default();
    for key in ["objectives", "objective"] {
        let Some(stated) = find(key).transpose()? else { continue };
        let numbers = if key == "objective" { std::slice::from_ref(&stated) } else { stated.items() };
        let numbers: Vec<Decimal> = numbers.iter().map(|number| number.text.parse()).try_collect()?;
        answer.objectives.splice(..numbers.len().min(answer.objectives.len()), numbers);
    }
    let arrays = match find("values").transpose()?.map(|values| values.shape) {
        Some(Shape::Record(arrays)) => arrays,
        None if find("status").is_some() => Vec::new(),
        _ => return Err(Error::input("it has no `values`; save the answer with --json")),
    };
    for (name, array) in arrays {
        let misfit =
            || source.error(array.text, quoted(&name) + r#" is not [{"index": [1], "value": 3}, ...]"#);
        let Shape::List(listed) = &array.shape else { return Err(misfit()) };
        let mut elements = Vec::new();
        for element in listed {
            let (index, value) = element.field("index").zip(element.field("value")).ok_or_else(misfit)?;
            elements.extend(
                (value.text != "null").then(|| (index.items().iter().map(datum).collect(), datum(value))),
            );
        }
        answer.values.push(Written { name, elements, is_sparse: false });
    }
    Ok(answer)
}

fn datum(value: &Value) -> Datum {
    let number = with_point(value.text, '.').filter(|_| matches!(value.shape, Shape::Word));
    number.unwrap_or_else(|| Datum::Name(value.spelled_out().into()))
}

/// `x[2, 1..3] = 4 0 7`, whose values may go on over the lines below, or `x = {(1, 2)}` for those that are true.
fn block(source: &Source, lines: &[&str]) -> Result<Written> {
    let (start, last) = (onwards(&source.text, lines[0]), lines[lines.len() - 1]);
    let (array, rest) = name(&start[..offset(start, last) + last.len()]);
    let head = if rest.trim_start().starts_with('[') { bracketed(source, rest.trim_start())? } else { "" };
    let misfit = || source.error(start, format_args!("expected `x[1..2] = 3 1`, found {}", quoted(lines[0])));
    let values = rest.trim_start()[head.len()..].trim_start().strip_prefix('=').filter(|_| !array.is_empty());
    let values = minizinc::value(source, values.ok_or_else(misfit)?, &[])?;
    let parts = |value: &Value| {
        if value.items().is_empty() { vec![datum(value)] } else { value.items().iter().map(datum).collect() }
    };
    if let Shape::Set(members) = &values.shape {
        let elements = members.iter().map(|member| (parts(member), Datum::Integer(1))).collect();
        return Ok(Written { name: array.into(), elements, is_sparse: true });
    }
    let values = parts(&values);
    let indices = match head {
        "" if values.len() > 1 => vec![Value { text: head, shape: Shape::Range(1, values.len() as i64) }],
        "" => Vec::new(),
        _ => minizinc::value(source, head, &[])?.items().to_vec(),
    };
    let range =
        |index: &Value| if let Shape::Range(first, last) = index.shape { Some((first, last)) } else { None };
    let grid = Indices::Grid(indices.iter().map(|index| range(index).unwrap_or_default()).collect());
    if grid.len() != values.len() as u64 {
        let (wanted, found) = (counted(grid.len(), "value"), values.len());
        return Err(source.error(start, format_args!("`{array}` here calls for {wanted}, and has {found}")));
    }
    let mut elements = Vec::new();
    for (position, value) in (0..).zip(values) {
        let index = |(index, at)| range(index).map_or_else(|| datum(index), |_| Datum::Integer(at));
        push(&mut elements, (indices.iter().zip(grid.tuple(position)).map(index).collect(), value))?;
    }
    Ok(Written { name: array.into(), elements, is_sparse: false })
}

/// The marks of each line that has a row's label and then a bar. The others are titles, labels and walls.
fn drawn_rows(source: &Source, lines: &[&str]) -> Result<Vec<Vec<Mark>>> {
    let rows = lines.iter().filter_map(|line| line.split_once(is_bar));
    let mark = |word| match word {
        "." | "·" | "#" => Ok(Mark::Empty),
        "Q" | "♛" => Ok(Mark::Queen),
        "q" | "♕" => Ok(Mark::Rival),
        _ => whole_number(word)
            .map(Mark::Number)
            .ok_or_else(|| source.error(word, format_args!("{} is no mark of a drawing", quoted(word)))),
    };
    let labelled = rows.filter(|(label, _)| label.trim().bytes().all(|byte| byte.is_ascii_digit()));
    labelled.map(|(_, cells)| fields(cells).map(mark).collect()).collect()
}
