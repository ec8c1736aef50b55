//! JSON, through `serde_json`.

use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::minizinc::{NESTING, skip_rules};
use super::source::{Source, onwards, push, quoted};
use super::value::{Entry, Shape, Value};
use crate::error::Result;

/// The keys of the object that is `body`.
pub(super) fn entries<'a>(source: &Source, body: &'a str) -> Result<Vec<Entry<'a>>> {
    let entries = serde_json::Deserializer::from_str(body).deserialize_map(Object).map_err(|error| {
        let line = body.split('\n').nth(error.line().saturating_sub(1)).unwrap_or(body);
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let hint = if error.is_eof() { "; is the file cut short?" } else { "" };
        let at = &line[line.floor_char_boundary(error.column().saturating_sub(1))..];
        source.error(at, format_args!("this is not valid JSON: {cause}{hint}"))
    })?;
    let last = entries.last().map_or(body, |last| &onwards(body, last.text)[last.text.len()..]);
    match skip_rules(last.split_once('}').unwrap_or_default().1) {
        "" => Ok(entries),
        after if after.starts_with('{') => Err(source.several_boards(after)),
        after => {
            Err(source.error(after, format_args!("{} follows the JSON object; remove it", quoted(after))))
        }
    }
}

/// The value that is `text`, if that is JSON. A number stays text, so that a decimal is exact.
pub(super) fn value(text: &str, depth: usize) -> Option<Value<'_>> {
    let inner = |text| value(text, depth + 1);
    let shape = match text.bytes().next().filter(|_| depth <= NESTING)? {
        b'"' => Shape::String(serde_json::from_str(text).ok()?),
        b'[' => {
            let items: Vec<&RawValue> = serde_json::from_str(text).ok()?;
            Shape::List(items.iter().map(|item| inner(item.get())).collect::<Option<_>>()?)
        }
        b'{' => {
            let fields = serde_json::Deserializer::from_str(text).deserialize_map(Object).ok()?.into_iter();
            Shape::Record(fields.map(|field| Some((field.key, inner(field.text)?))).collect::<Option<_>>()?)
        }
        _ => (depth > 0).then_some(Shape::Word)?,
    };
    Some(Value { text, shape })
}

/// Checks an object's values but leaves them as text, in their order.
struct Object;

impl<'a> Visitor<'a> for Object {
    type Value = Vec<Entry<'a>>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut entries = Vec::new();
        while let Some((key, value)) = map.next_entry::<String, &RawValue>()? {
            push(&mut entries, Entry::new(&key, value.get())).map_err(serde::de::Error::custom)?;
        }
        Ok(entries)
    }
}
