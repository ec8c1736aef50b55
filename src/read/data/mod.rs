//! A text as the values of a model's parameters. What the model declares decides how it is read.

// Each group uses only those above it.
mod number;
mod parameter;

mod graph;
mod job_shop;
mod rows;
mod tsplib;

mod grid;
mod sheet;

mod keyed;

use std::collections::BTreeMap;

use itertools::Itertools;

use self::parameter::{Kind, Parameter, is_called};
use self::rows::Rows;
use super::document::{self, Document, Form};
use super::source::{Source, quoted};
use super::tokens::skip_comments;
use super::value::{Entry, Shape, Value};
use crate::error::{Error, Result};
use crate::syntax::{Datum, Tree};

type Values = BTreeMap<String, Datum>;

/// The value that is all of the source, as someone typed it.
pub(crate) fn typed(source: &Source, name: &str) -> Result<Datum> {
    if source.text.starts_with('@')
        || (source.text.contains(['/', '.']) && source.text.ends_with(char::is_alphabetic))
    {
        return Err(Error::input(format!(
            "{} is no value; a file is given as NAME=@FILE",
            quoted(&source.text)
        )));
    }
    keyed::read(source, &document::value(source, &source.text, &[])?, Parameter::unknown(name))
}

/// The value of the parameter `name`. The file holds it alone, or under `key`, which is `name` by default.
pub(crate) fn one(source: &Source, model: &Tree, name: &str, key: Option<&str>) -> Result<Values> {
    let parameters = Parameter::all(model);
    // The model words the refusal of a parameter that it lacks.
    let Some(&parameter) = parameters.iter().find(|parameter| parameter.name == name) else {
        return Ok([(name.to_owned(), Datum::Integer(0))].into());
    };
    let wanted = |own: &str| is_called(own, key.unwrap_or(name));
    let absent = |keys: String| Error::input(format!("it holds {keys}; pick one, as in {name}=@FILE:KEY"));
    let document = Document::of(&source.text, |_| false)?;
    let value = if tsplib::is_tsplib(&source.text) {
        let mut values = tsplib::read(source)?;
        let is_matrix = key.is_none() && parameter.kind != Kind::Number && parameter.arity != Some(1);
        let at = values.iter().position(|(own, _)| wanted(own)).or(is_matrix.then_some(0));
        values.swap_remove(at.ok_or_else(|| absent(values.iter().map(|(own, _)| own).join(", ")))?).1
    } else if document.form == Form::Dimacs {
        return graph(source, document.body, &parameters, name);
    } else if let Some(at) = ["machine", "time"].into_iter().position(wanted)
        && let Some(tables) = job_shop::read(source)?
    {
        tables[at].clone()
    } else if document.form.has_keys() && !document.is_size_above_words {
        let entries = entries(source, document, |_| parameter.kind)?;
        let alone = entries.iter().exactly_one().ok().filter(|_| key.is_none());
        let entry = entries
            .iter()
            .find(|entry| entry.key == name && key.is_none())
            .or(entries.iter().find(|entry| wanted(&entry.key)))
            .or(alone);
        let keys = || entries.iter().take(12).map(|entry| quoted(&entry.key)).join(", ");
        of_entry(source, entry.ok_or_else(|| absent(keys()))?, &entries, parameter)?
    } else if let Some(text) = [skip_comments(document.text), document.body.trim()]
        .into_iter()
        .find(|text| text.starts_with(['[', '{', '(']))
        .or((parameter.kind == Kind::Number && key.is_none()).then_some(document.body))
    {
        let mut value = document::value(source, text.trim(), &[])?;
        if value.text.starts_with('(') && value.text.matches('(').count() == 1 && parameter.arity != Some(1) {
            value = Value { text: value.text, shape: Shape::List(vec![value]) };
        }
        keyed::read(source, &value, parameter)?
    } else {
        bare(source, &source.text, parameter, key)?
    };
    Ok([(name.to_owned(), value)].into())
}

/// The values in a file that names its parameters, or whose form does.
pub(crate) fn all(source: &Source, model: &Tree) -> Result<Values> {
    let parameters = Parameter::all(model);
    let find = |name: &str| parameters.iter().copied().find(|parameter| parameter.name == name);
    let mut document = Document::of(&source.text, |_| false)?;
    if tsplib::is_tsplib(&source.text) {
        let matrix = find("dist").or(parameters
            .iter()
            .copied()
            .filter(|table| table.kind == Kind::Table && table.arity == Some(2))
            .exactly_one()
            .ok());
        let values = tsplib::read(source)?.into_iter();
        let values = values.filter(|(key, value)| {
            find(key).is_some() || *key == "dist" || *key == "depot" && *value != Datum::Integer(1)
        });
        return Ok(values
            .map(|(key, value)| {
                (matrix.filter(|_| key == "dist").map_or(key, |matrix| matrix.name).into(), value)
            })
            .collect());
    } else if document.form == Form::Dimacs {
        return graph(source, document.body, &parameters, "edges");
    } else if !document.form.has_keys()
        && let Some(tables) = job_shop::read(source)?
    {
        return Ok(["machine", "time"].map(String::from).into_iter().zip(tables).collect());
    }
    // A parameter that was passed over as a title would silently keep its default.
    let may_assign = |line: &&str| {
        line.starts_with('[') || !line.starts_with("sep=") && line.trim().trim_matches('=').contains('=')
    };
    let unknown_start =
        document.body.lines().take(2).find(may_assign).filter(|_| document.form == Form::Bare);
    if let Some(line) =
        document.titles.iter().copied().find(may_assign).or(unknown_start.map(|_| document.body))
    {
        document.start_assignments_at(line);
    }
    if !document.form.has_keys() {
        return columns(source, &parameters);
    }
    let mut values: Values =
        document.size.map(|(_, n)| ("n".into(), Datum::Integer(n))).into_iter().collect();
    let entries =
        entries(source, document, |key| find(key).map_or(Kind::Unknown, |parameter| parameter.kind))?;
    // MiniZinc's data names index sets that the model works out by itself.
    let calls = entries
        .iter()
        .filter(|entry| entry.text.starts_with("array"))
        .filter_map(|entry| entry.text.split_once('['));
    let indices: Vec<&str> = calls.flat_map(|(sets, _)| sets.split([' ', '(', ',', '.'])).collect();
    for entry in entries.iter().filter(|entry| find(&entry.key).is_some() || !indices.contains(&&*entry.key))
    {
        let value = find(&entry.key).map(|parameter| of_entry(source, entry, &entries, parameter));
        values.insert(entry.key.clone(), value.unwrap_or(Ok(Datum::Integer(0)))?);
    }
    Ok(values)
}

/// Rows of cells, with no brackets around them.
fn bare(source: &Source, text: &str, parameter: Parameter, key: Option<&str>) -> Result<Datum> {
    if key.is_none() && grid::holds_marks(source, text, parameter)? {
        return grid::read(source, text, parameter);
    }
    // A name may have spaces in it.
    let is_name_a_line = parameter.takes_names
        && parameter.arity == Some(1)
        && text.trim().contains('\n')
        && !text.lines().any(|line| line.split(' ').all(number::is_number) && line.contains(' '));
    let delimiter = Some(rows::delimiter(text)).filter(|&mark| mark != ' ' || !is_name_a_line).unwrap_or(',');
    sheet::read(source, Rows::of(source, text, delimiter)?, parameter, key)
}

/// Each column of a sheet goes to the parameter that its header names.
fn columns(source: &Source, parameters: &[Parameter]) -> Result<Values> {
    let Rows { rows, .. } = Rows::of(source, &source.text, rows::delimiter(&source.text))?;
    let widest = rows.iter().map(rows::Row::width).max().unwrap_or(0);
    let header = rows.iter().find(|row| row.width() >= widest.min(2)).map_or(&[][..], |row| &row.cells);
    let named =
        parameters.iter().filter(|parameter| header.iter().any(|label| is_called(label, parameter.name)));
    let values: Values = named
        .map(|&own| bare(source, &source.text, own, Some(own.name)).map(|value| (own.name.into(), value)))
        .try_collect()?;
    let unused = header
        .iter()
        .skip(1)
        .filter(|label| !label.is_empty() && !values.keys().any(|name| is_called(label, name)));
    match unused.take(12).map(|label| quoted(label)).join(", ") {
        _ if values.is_empty() => {
            return Err(Error::input(
                "it gives no parameter a value by name; a bare table or list is given as NAME=@FILE",
            ));
        }
        unused if unused.is_empty() => {}
        unused => {
            source.note(format_args!("these columns name no parameter, and are not used: {unused}"), None)
        }
    }
    Ok(values)
}

fn graph(source: &Source, body: &str, parameters: &[Parameter], name: &str) -> Result<Values> {
    let (edges, vertices) = graph::read(source, body, parameters.iter().find(|own| own.name == "vertices"))?;
    Ok([(name.to_owned(), edges)].into_iter().chain(vertices.map(|all| ("vertices".into(), all))).collect())
}

fn of_entry<'a>(
    source: &Source,
    entry: &Entry<'a>,
    all: &[Entry<'a>],
    parameter: Parameter,
) -> Result<Datum> {
    let value = entry.value(source, all)?;
    keyed::read(source, &value, parameter).map_err(|error| source.locate(entry.text, error))
}

/// One entry for each key. The facts of one name are the tuples of a set, but `n(8).` is a number.
fn entries<'a>(
    source: &Source,
    document: Document<'a>,
    kind: impl Fn(&str) -> Kind,
) -> Result<Vec<Entry<'a>>> {
    let entries = document.entries(source)?;
    source.note_titles(&document.titles);
    if document.form != Form::Facts {
        let twice = entries.iter().duplicates_by(|entry| &entry.key).next();
        let twice = twice
            .map(|entry| source.error(entry.text, format_args!("{} is given twice", quoted(&entry.key))));
        return twice.map_or(Ok(entries), Err);
    }
    let arguments = |fact: &Entry<'a>| {
        document::value(source, fact.text.trim_start_matches('(').trim_end_matches(')'), &[])
    };
    let gather = |(key, facts): (String, Vec<Entry<'a>>)| {
        let (text, mut members) = (facts[0].text, facts.iter().map(arguments).collect::<Result<Vec<_>>>()?);
        let is_alone = members.len() == 1
            && (kind(&key) == Kind::Number || matches!(members[0].shape, Shape::Range(..)));
        let shape = if kind(&key) == Kind::Set { Shape::Set } else { Shape::List };
        Ok(Entry {
            key,
            text,
            gathered: Some(if is_alone { members.remove(0) } else { Value { text, shape: shape(members) } }),
        })
    };
    entries
        .into_iter()
        .into_group_map_by(|fact| fact.key.clone())
        .into_iter()
        .sorted_by(|a, b| a.0.cmp(&b.0))
        .map(gather)
        .collect()
}
