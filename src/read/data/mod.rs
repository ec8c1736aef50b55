//! A text as the values of a model's parameters. What the model declares decides how it is read.

// Each group uses only those above it.
pub(super) mod number;
mod parameter;

mod graph;
mod job_shop;
mod rows;
mod tsplib;

mod grid;
mod header;

mod sheet;

mod keyed;

use std::collections::BTreeMap;

use itertools::Itertools;

use self::parameter::{Kind, Parameter, is_called};
use self::rows::{Row, Sheet};
use super::document::{self, Document, Form};
use super::source::{Source, quoted};
use super::tokens::skip_comments;
use super::value::{Entry, Shape, Value};
use crate::error::{Error, Result};
use crate::syntax::{Datum, Tree};

type Values = BTreeMap<String, Datum>;

/// What a name gets that is no parameter, so that the model words the refusal.
const UNREAD: Datum = Datum::Integer(0);

/// The value that is all of the source, as someone typed it.
pub(crate) fn typed(source: &Source, name: &str) -> Result<Datum> {
    let text = &source.text;
    if text.starts_with('@') || (text.contains(['/', '.']) && text.ends_with(char::is_alphabetic)) {
        return Err(Error::input(format!("{} is no value; a file is given as NAME=@FILE", quoted(text))));
    }
    keyed::read(source, &document::value(source, text, &[])?, Parameter::unknown(name))
}

/// The value of the parameter `name`. The file holds it alone, or under `key`, which is `name` by default.
pub(crate) fn one(source: &Source, model: &Tree, name: &str, key: Option<&str>) -> Result<Values> {
    let parameters = Parameter::all(model);
    let Some(parameter) = find(&parameters, name) else { return Ok([(name.into(), UNREAD)].into()) };
    let wanted = |own: &str| is_called(own, key.unwrap_or(name));
    let absent = |keys: String| Error::input(format!("it holds {keys}; pick one, as in {name}=@FILE:KEY"));
    let document = Document::of(&source.text, |_| false)?;
    let is_scalar = parameter.kind == Kind::Number && key.is_none();
    let starts = [skip_comments(document.text), document.body.trim_start()];
    let literal = starts.into_iter().find(|text| text.starts_with(['[', '{', '(']));
    let is_range = parameter.kind == Kind::Set
        && document.body.contains("..")
        && !document.body.trim().contains(['\n', ',']);
    let value = if tsplib::is_tsplib(&source.text) {
        let mut values = tsplib::read(source)?;
        let is_matrix = key.is_none() && !is_scalar && parameter.arity != Some(1);
        let at = values.iter().position(|(own, _)| wanted(own)).or(is_matrix.then_some(0));
        values.swap_remove(at.ok_or_else(|| absent(values.iter().map(|(own, _)| own).join(", ")))?).1
    } else if document.form == Form::Dimacs {
        return graph::read(source, document.body, name, find(&parameters, "vertices"));
    } else if let Some(at) = job_shop::TABLES.into_iter().position(wanted)
        && let Some(tables) = job_shop::read(source)?
    {
        tables[at].clone()
    } else if document.form.has_keys() && !document.is_size_above_words {
        let entries = entries(source, document, |_| parameter.kind)?;
        let alone = entries.iter().exactly_one().ok().filter(|_| key.is_none());
        let entry = entries.iter().filter(|entry| wanted(&entry.key)).min_by_key(|entry| entry.key != name);
        let keys = || absent(entries.iter().take(12).map(|entry| quoted(&entry.key)).join(", "));
        keyed::read(source, &entry.or(alone).ok_or_else(keys)?.value(source, &entries)?, parameter)?
    } else if let Some(text) = literal.or(is_range.then_some(document.body)) {
        let value = document::value(source, text.trim(), &[])?;
        let is_tuple = text.starts_with('(') && text.matches('(').count() == 1 && parameter.arity != Some(1);
        let value = if is_tuple { Value { text, shape: Shape::List(vec![value]) } } else { value };
        keyed::read(source, &value, parameter)?
    } else {
        bare(source, &source.text, parameter, key)?
    };
    Ok([(name.into(), value)].into())
}

/// The values in a file that names its parameters, or whose form does.
pub(crate) fn all(source: &Source, model: &Tree) -> Result<Values> {
    let parameters = Parameter::all(model);
    let find = |name: &str| find(&parameters, name);
    let mut document = Document::of(&source.text, |_| false)?;
    if tsplib::is_tsplib(&source.text) {
        let mut values = tsplib::read(source)?;
        let matrices = parameters.iter().filter(|table| (table.kind, table.arity) == (Kind::Table, Some(2)));
        let matrix = (matrices.exactly_one().map_or("dist", |matrix| matrix.name), values.remove(0).1);
        // A model without a `depot` has it at the first node.
        values.retain(|(key, value)| find(key).is_some() || (*key == "depot" && *value != Datum::Integer(1)));
        return Ok(values.into_iter().chain([matrix]).map(|(key, value)| (key.into(), value)).collect());
    } else if document.form == Form::Dimacs {
        return graph::read(source, document.body, "edges", find("vertices"));
    } else if !document.form.has_keys()
        && let Some(tables) = job_shop::read(source)?
    {
        return Ok(job_shop::TABLES.map(String::from).into_iter().zip(tables).collect());
    }
    document.doubt_titles();
    if !document.form.has_keys() {
        return columns(source, &parameters);
    }
    let mut values = Values::from_iter(document.size.map(|(_, n)| ("n".into(), Datum::Integer(n))));
    let entries = entries(source, document, |key| find(key).map_or(Kind::Unknown, |own| own.kind))?;
    // MiniZinc's data names index sets that the model works out by itself.
    let calls = entries.iter().filter_map(|entry| entry.text.strip_prefix("array")?.split_once('['));
    let indices = calls.flat_map(|(sets, _)| sets.split([' ', '(', ',', '.'])).collect_vec();
    for entry @ Entry { key, .. } in &entries {
        match find(key) {
            Some(own) => {
                values.insert(key.clone(), keyed::read(source, &entry.value(source, &entries)?, own)?)
            }
            None if indices.contains(&key.as_str()) => None,
            None => values.insert(key.clone(), UNREAD),
        };
    }
    Ok(values)
}

fn find<'t>(parameters: &[Parameter<'t>], name: &str) -> Option<Parameter<'t>> {
    parameters.iter().copied().find(|parameter| parameter.name == name)
}

/// Rows of cells, with no brackets around them.
fn bare(source: &Source, text: &str, parameter: Parameter, key: Option<&str>) -> Result<Datum> {
    if key.is_none() && grid::holds_marks(source, text, parameter)? {
        return grid::read(source, text, parameter);
    }
    // A name on a line of its own may have spaces in it.
    let are_names = parameter.takes_names && parameter.arity < Some(2);
    let are_names = are_names && (parameter.kind == Kind::Number || text.trim().contains('\n'));
    let are_names =
        are_names && text.lines().all(|line| line.trim().is_empty() || line.contains(char::is_alphabetic));
    let delimiter = Some(rows::delimiter(text)).filter(|&mark| mark != ' ' || !are_names).unwrap_or(',');
    Sheet::of(source, text, delimiter)?.read(parameter, key)
}

/// Each column of a sheet goes to the parameter that its header names.
fn columns(source: &Source, parameters: &[Parameter]) -> Result<Values> {
    let Sheet { rows, .. } = Sheet::of(source, &source.text, rows::delimiter(&source.text))?;
    let widest = rows.iter().map(Row::width).max().unwrap_or(0);
    let header = rows.iter().find(|row| row.width() >= widest.min(2));
    let (mut values, mut unused) = (Values::new(), Vec::new());
    for (at, label) in header.iter().flat_map(|row| &row.cells).enumerate() {
        match parameters.iter().find(|parameter| is_called(label, parameter.name)) {
            Some(&own) => _ = values.insert(own.name.into(), bare(source, &source.text, own, Some(label))?),
            None => unused.extend((at > 0 && !label.is_empty()).then(|| quoted(label))),
        }
    }
    if values.is_empty() {
        return Err(Error::input("it names no parameter; a bare table or list is given as NAME=@FILE"));
    } else if !unused.is_empty() {
        source.note(format_args!("these columns name no parameter: {}", unused.join(", ")), None);
    }
    Ok(values)
}

/// One entry for each key. The facts of one name are the tuples of a set, but `n(8).` is a number.
fn entries<'a>(source: &Source, file: Document<'a>, kind: impl Fn(&str) -> Kind) -> Result<Vec<Entry<'a>>> {
    source.note_titles(&file.titles);
    let by_key = file.entries(source)?.into_iter().sorted_by(|a, b| a.key.cmp(&b.key)).collect_vec();
    let gather = |same: &[Entry<'a>]| {
        let Entry { key, text, .. } = same[0].clone();
        if file.form != Form::Facts {
            let twice = |Entry { text, .. }: &Entry| source.error(text, quoted(&key) + " is given twice");
            return same.get(1).map(twice).map_or(Ok(same[0].clone()), Err);
        }
        let arguments =
            same.iter().map(|fact| document::value(source, fact.text.trim_matches(['(', ')']), &[]));
        let shape = match (arguments.collect::<Result<Vec<_>>>()?, kind(&key)) {
            (alone, kind) if alone.len() == 1 && (kind == Kind::Number || text.contains("..")) => {
                return Ok(Entry { key, text, gathered: alone.into_iter().next() });
            }
            (members, Kind::Set) => Shape::Set(members),
            (rows, _) => Shape::List(rows),
        };
        Ok(Entry { key, text, gathered: Some(Value { text, shape }) })
    };
    by_key.chunk_by(|a, b| a.key == b.key).map(gather).collect()
}
