//! TOML problem files.
//!
//! A document tree takes hundreds of bytes for each pin. So the arrays are cut out and read as
//! lists, and the toml crate parses the outline that is left.

use std::ops::Range;

use toml::de::{DeTable, DeValue};

use super::contents::{Contents, push};
use super::keys::{self, Entry, PROBLEM_KEYS};
use super::list::Base;
use super::reader::{Reader, offset};
use super::statements::assignment;
use super::tokens::bracketed;
use crate::error::Result;
use crate::limits;

/// The most that the toml crate was seen to allocate for a byte of text.
const TREE_BYTES_PER_BYTE: u64 = 200;

pub(super) fn read(reader: &mut Reader, body: &str) -> Result<Contents> {
    let outline = Outline::of(reader, body)?;
    limits::require_memory(TREE_BYTES_PER_BYTE * outline.text.len() as u64, "parsing it")?;
    let table = DeTable::parse(&outline.text).map_err(|error| {
        let at = outline.original(error.span().unwrap_or_default());
        reader.error(at, format_args!("this is not valid TOML: {}", error.message()))
    })?;
    let mut entries = Vec::new();
    for (key, value) in table.get_ref() {
        let text = outline.original(value.span());
        match value.get_ref() {
            DeValue::Array(tables) if text.starts_with("[[") && key.span().start > value.span().start => {
                for table in tables.iter().filter_map(|table| table.get_ref().as_table()) {
                    let fields = table.iter().map(|(name, value)| name.span().start..value.span().end);
                    entries.extend(fields.map(|field| Entry::new(key.get_ref(), outline.original(field))));
                }
            }
            _ => entries.push(Entry::new(key.get_ref(), text)),
        }
    }
    entries.sort_by_key(|entry| offset(body, entry.value));
    keys::read(reader, &entries, PROBLEM_KEYS, Base::Chosen)
}

/// A document with its arrays emptied.
struct Outline<'a> {
    body: &'a str,
    text: String,
    /// The closing bracket of each array: where it is in `text`, and where in `body`.
    cuts: Vec<(usize, usize)>,
}

impl<'a> Outline<'a> {
    fn of(reader: &Reader, body: &'a str) -> Result<Self> {
        let (mut text, mut cuts) = (String::new(), Vec::new());
        let mut rest = body;
        while let Some(line) = rest.split_inclusive('\n').next() {
            if let Some((_, value)) = assignment(line).filter(|(_, value)| value.starts_with('[')) {
                let start = offset(rest, value);
                let closing = start + bracketed(reader, &rest[start..])?.len() - 1;
                text.push_str(&rest[..=start]);
                rest = &rest[closing..];
                push(&mut cuts, (text.len(), offset(body, rest)))?;
            } else {
                text.push_str(line);
                rest = &rest[line.len()..];
            }
        }
        Ok(Self { body, text, cuts })
    }

    /// The part of the file that a span of the outline stands for.
    fn original(&self, span: Range<usize>) -> &'a str {
        let position = |at: usize| {
            let before = &self.cuts[..self.cuts.partition_point(|&(cut, _)| cut <= at)];
            self.body.floor_char_boundary(before.last().map_or(at, |&(cut, original)| at - cut + original))
        };
        &self.body[position(span.start)..position(span.end)]
    }
}
