//! Reads TOML and JSON data files.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, MapAccess};
use serde_json::Value;

use super::grid;
use crate::error::{Error, Result};
use crate::syntax::{Datum, Source};

pub(super) fn toml(source: Source<'_>, notes: &mut Vec<String>) -> Result<BTreeMap<String, Datum>> {
    convert(
        source,
        toml::from_str(source.text).map_err(|cause| Error::input(cause.to_string().trim_end())),
        notes,
    )
}

pub(super) fn json(source: Source<'_>, notes: &mut Vec<String>) -> Result<BTreeMap<String, Datum>> {
    convert(source, serde_json::from_str(source.text).map_err(Error::input), notes)
}

fn convert(
    source: Source<'_>,
    parsed: Result<Entries>,
    notes: &mut Vec<String>,
) -> Result<BTreeMap<String, Datum>> {
    let entry = |(name, value): (String, Value)| {
        let datum = datum(&value, notes).map_err(|error| error.within(format!("`{name}`")))?;
        Ok((name, datum))
    };
    parsed
        .and_then(|entries| entries.0.into_iter().map(entry).collect::<Result<_>>())
        .map_err(|error| error.within(source.name))
}

fn datum(value: &Value, notes: &mut Vec<String>) -> Result<Datum> {
    let unfit =
        || Error::input(format!("{value} is not an integer, a list, a grid or a range with `from` and `to`"));
    match value {
        Value::Bool(holds) => Ok(Datum::Integer((*holds).into())),
        Value::Number(number) => {
            // Some programs write 8 as 8.0. Past 2^53 that may not be the number they meant.
            let whole = number.as_f64().filter(|real| real.fract() == 0.0 && real.abs() < 2f64.powi(53));
            number.as_i64().or(whole.map(|real| real as i64)).map(Datum::Integer).ok_or_else(unfit)
        }
        Value::String(text) if text.trim().contains('\n') => grid::parse(text, notes),
        Value::Array(items) if items.is_empty() => Ok(Datum::List(Vec::new())),
        Value::Array(_) if let Some(lines) = strings(value) => grid::parse(&lines.join("\n"), notes),
        Value::Array(rows) if let Some(rows) = rows.iter().map(strings).collect::<Option<Vec<_>>>() => {
            grid::number_cells(&rows, notes)
        }
        Value::Array(items) => {
            items.iter().map(|item| datum(item, notes)).collect::<Result<_>>().map(Datum::List)
        }
        Value::Object(fields)
            if fields.keys().eq(["from", "to"])
                || fields.keys().eq(["to", "from"])
                || fields.keys().eq(["set"]) =>
        {
            Datum::deserialize(value).map_err(|_| unfit())
        }
        _ => Err(unfit()),
    }
}

fn strings(list: &Value) -> Option<Vec<&str>> {
    list.as_array()?.iter().map(Value::as_str).collect()
}

/// The top of a file. A plain map would let a repeated key silently replace the first.
struct Entries(BTreeMap<String, Value>);

impl<'de> Deserialize<'de> for Entries {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(BTreeMap::new()))
    }
}

impl<'de> de::Visitor<'de> for Entries {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the names of parameters with their values")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((name, value)) = map.next_entry::<String, Value>()? {
            if self.0.insert(name.clone(), value).is_some() {
                return Err(de::Error::custom(format!("`{name}` is given twice")));
            }
        }
        Ok(self)
    }
}
