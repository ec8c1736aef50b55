//! JSON problem files, and the answers that queenc prints.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::contents::Contents;
use super::keys::{self, Entry, PROBLEM_KEYS};
use super::list::Base;
use super::reader::{Reader, quoted};
use super::tokens::skip_comments;
use crate::board::Notation;
use crate::error::{Error, Result};

/// More keys than any problem or answer has.
const MOST_KEYS: usize = 1000;

pub(super) fn read(reader: &mut Reader, body: &str) -> Result<Contents> {
    let mut objects = serde_json::Deserializer::from_str(body).into_iter();
    let Object(mut entries) = objects.next().unwrap_or(Ok(Object(Vec::new()))).map_err(|error| {
        let line = reader.line_of(body) + error.line().saturating_sub(1);
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let hint = if error.is_eof() { "; is the file cut short?" } else { "" };
        Error::input(format!("line {line}: this is not valid JSON: {cause}{hint}"))
    })?;
    let after = skip_comments(&body[objects.byte_offset()..]);
    if after.starts_with('{') {
        return Err(reader.several_boards(after));
    }
    if !after.is_empty() {
        return Err(reader.error(after, format_args!("{} follows the JSON object; remove it", quoted(after))));
    }
    entries.retain(|entry| entry.value != "null" || !PROBLEM_KEYS.contains(&entry.key.as_str()));
    let Some(status) = keys::find(&entries, "status") else {
        return keys::read(reader, &entries, PROBLEM_KEYS, Base::Chosen);
    };
    if keys::find(&entries, "queens").is_none() {
        let status_text = quoted(status.trim_matches('"'));
        return Err(
            reader.error(status, format_args!("this answer has no `queens`; its status is {status_text}"))
        );
    }
    // An answer's other keys tell how it was found, and releases add to them.
    entries.retain(|entry| matches!(entry.key.as_str(), "n" | "queens"));
    keys::read(reader, &entries, PROBLEM_KEYS, Base::Fixed(Notation::Pair))
}

/// An object whose values are checked but left as text, so that no tree of them is built.
struct Object<'a>(Vec<Entry<'a>>);

impl<'a> Deserialize<'a> for Object<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Object(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Object<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry::<String, &RawValue>()? {
            if self.0.len() == MOST_KEYS {
                return Err(serde::de::Error::custom("too many keys for a problem"));
            }
            self.0.push(Entry::new(&key, value.get()));
        }
        Ok(self)
    }
}
