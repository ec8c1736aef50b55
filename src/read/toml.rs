//! TOML, through the `toml` crate.

use itertools::Itertools;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::source::Source;
use super::value::{Entry, Shape, Value};
use crate::error::Result;
use crate::limits;

/// The most that the toml crate was seen to allocate for a byte of text.
const TREE_BYTES_PER_BYTE: u64 = 200;

pub(super) fn entries<'a>(source: &Source, body: &'a str) -> Result<Vec<Entry<'a>>> {
    limits::require_memory(TREE_BYTES_PER_BYTE * body.len() as u64, "parsing it")?;
    let table = DeTable::parse(body).map_err(|error| {
        let at = &body[body.floor_char_boundary(error.span().unwrap_or_default().start)..];
        source.error(at, format_args!("this is not valid TOML: {}", error.message()))
    })?;
    let entry = |(key, value): (_, Value<'a>)| Entry { key, text: value.text, gathered: Some(value) };
    Ok(fields(body, table.get_ref()).map(entry).collect())
}

/// The value that is `text`, if that is TOML.
pub(super) fn value(text: &str) -> Option<Value<'_>> {
    limits::require_memory(TREE_BYTES_PER_BYTE * text.len() as u64, "parsing it").ok()?;
    Some(located(text, &DeValue::parse(text).ok()?))
}

fn fields<'a>(body: &'a str, table: &DeTable) -> impl Iterator<Item = (String, Value<'a>)> {
    let in_order = table.iter().sorted_by_key(|(key, _)| key.span().start);
    in_order.map(|(key, value)| (key.get_ref().to_string(), located(body, value)))
}

fn located<'a>(body: &'a str, value: &Spanned<DeValue>) -> Value<'a> {
    let shape = match value.get_ref() {
        DeValue::String(string) => Shape::String(string.to_string()),
        DeValue::Array(items) => Shape::List(items.iter().map(|item| located(body, item)).collect()),
        DeValue::Table(table) => Shape::Record(fields(body, table).collect()),
        _ => Shape::Word,
    };
    Value { text: &body[value.span()], shape }
}
