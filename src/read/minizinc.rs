//! MiniZinc's data (`n = 8;`) and Essence's (`letting n be 8`). Lists that Python prints fit their grammar.

use itertools::Itertools;

use super::source::{Source, offset, push, quoted};
use super::tokens::{bracketed, name, skip_comments, string_length, whole_number, word_length};
use super::value::{Entry, Shape, Value};
use crate::error::{Error, Result};

/// How deep lists may nest.
pub(super) const NESTING: usize = 16;

/// The key of a line `key = value`, and the line from its value on.
pub(super) fn assignment(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = name(line.trim_start().trim_start_matches(['"', '\'']));
    let value = rest.trim_start_matches(['"', '\'']).trim_start().strip_prefix('=')?;
    key.starts_with(char::is_alphabetic).then_some((key, value.trim_start()))
}

/// `text` past blanks, comments, and the dashes or equals signs with which MiniZinc rules off an answer.
pub(super) fn skip_rules(mut text: &str) -> &str {
    while let Some(rest) = skip_comments(text).strip_prefix([';', '-', '=']) {
        text = rest;
    }
    skip_comments(text)
}

pub(super) fn entries<'a>(source: &Source, body: &'a str) -> Result<Vec<Entry<'a>>> {
    let mut entries = Vec::new();
    let mut rest = skip_rules(body);
    while !rest.is_empty() {
        let (key, after) = name(rest);
        let after = skip_comments(after);
        let value = match name(after) {
            (word, value) if word.eq_ignore_ascii_case("be") => Some(value),
            _ => after.strip_prefix('='),
        };
        rest = skip_rules(match value.filter(|_| !key.is_empty()).map(skip_comments) {
            Some(value) => {
                // A list is only passed over.
                let list = Some(name(value).1).filter(|list| list.starts_with(['[', '(']));
                let end =
                    list.map(|list| bracketed(source, list).map(|list| offset(value, list) + list.len()));
                let text = match end.transpose()? {
                    Some(end) if !skip_comments(&value[end..]).starts_with("++") => &value[..end],
                    _ => Parser { source, rest: value, depth: 0, keys: None }.value()?.text,
                };
                push(&mut entries, Entry::new(key, text))?;
                &value[text.len()..]
            }
            None if key.eq_ignore_ascii_case("language") => rest.trim_start_matches(|c| c != '\n'),
            None if key.eq_ignore_ascii_case("letting") && !after.is_empty() => after,
            None => {
                let found = quoted(rest);
                return Err(source.error(key, format_args!("{found} is not a statement; write NAME = VALUE")));
            }
        });
    }
    Ok(entries)
}

/// The value that is `text`; several are a list. The other `keys` of the file may name its index sets.
pub(super) fn value<'a>(source: &Source, text: &'a str, keys: &[Entry<'a>]) -> Result<Value<'a>> {
    let mut parser = Parser { source, rest: skip_comments(text), depth: 0, keys: Some(keys) };
    let mut values = Vec::new();
    while !parser.rest.is_empty() || values.is_empty() {
        push(&mut values, parser.value()?)?;
        let _ = parser.eat(",") || parser.eat(";");
    }
    Ok(if values.len() == 1 { values.remove(0) } else { Value { text, shape: Shape::List(values) } })
}

struct Parser<'s, 'a> {
    source: &'s Source,
    /// The text from the next token on.
    rest: &'a str,
    depth: usize,
    /// They are unknown while the values are only told apart.
    keys: Option<&'s [Entry<'a>]>,
}

impl<'a> Parser<'_, 'a> {
    fn value(&mut self) -> Result<Value<'a>> {
        let start = self.rest;
        if self.depth > NESTING {
            let excess = Error::too_large(format!("lists nest deeper than the limit of {NESTING}"));
            return Err(self.source.locate(start, excess));
        }
        self.depth += 1;
        let (call, arguments) = name(start);
        let (shape, last) = if let Some(length) = string_length(start.as_bytes()) {
            let literal = self.take(length);
            let unescaped =
                serde_json::from_str(literal).unwrap_or_else(|_| literal[1..length - 1].to_owned());
            (Shape::String(unescaped), literal)
        } else if self.eat("{") {
            let mut keys = Vec::new();
            let members = self.items(&mut keys)?;
            (
                if keys.is_empty() { Shape::Set(members) } else { self.indexed(&keys, members)? },
                self.expect("}")?,
            )
        } else if self.eat("(") {
            (self.list()?, self.expect(")")?)
        } else if self.eat("[") {
            (if self.eat("|") { self.barred_rows()? } else { self.list()? }, self.expect("]")?)
        } else if call.starts_with("array") && arguments.trim_start().starts_with('(') {
            self.take(call.len());
            self.expect("(")?;
            let mut indices = self.items(&mut Vec::new())?;
            let entries = indices.pop().ok_or_else(|| self.unexpected("a list"))?;
            (self.reshaped(&indices, entries)?, self.expect(")")?)
        } else if call == "anon_enum" && self.eat("anon_enum(") {
            let size = self.word()?;
            (Shape::Range(1, self.integer(size)?), self.expect(")")?)
        } else if let first = self.word()?
            && self.eat("..")
        {
            let last = self.word()?;
            (Shape::Range(self.integer(first)?, self.integer(last)?), last)
        } else {
            (Shape::Word, &start[..word_length(start.as_bytes())])
        };
        let value = Value { text: &start[..offset(start, last) + last.len()], shape };
        let is_union = name(self.rest).0 == "union" && self.eat("union");
        let other = (is_union || self.eat("++")).then(|| self.value()).transpose()?;
        self.depth -= 1;
        let Some(other) = other else { return Ok(value) };
        // A range within a set stands for its members.
        let text = &start[..offset(start, other.text) + other.text.len()];
        let parts = [value, other].into_iter().flat_map(|part| match part.shape {
            Shape::Set(members) | Shape::List(members) => members,
            _ => vec![part],
        });
        Ok(Value { text, shape: if is_union { Shape::Set } else { Shape::List }(parts.collect()) })
    }

    fn word(&mut self) -> Result<&'a str> {
        match word_length(self.rest.as_bytes()) {
            0 => Err(self.unexpected("a value")),
            length => Ok(self.take(length)),
        }
    }

    /// What the file gives for the key `word`, or else the word.
    fn meaning(&self, word: &'a str) -> &'a str {
        self.keys.into_iter().flatten().find(|entry| entry.key == word).map_or(word, |entry| entry.text)
    }

    fn integer(&self, word: &'a str) -> Result<i64> {
        let unknown = || self.source.error(word, format_args!("{} is no integer of this file", quoted(word)));
        whole_number(word)
            .or_else(|| self.keys.map_or(Some(0), |_| whole_number(self.meaning(word))))
            .ok_or_else(unknown)
    }

    /// The items up to a closing mark. The indices before them go to `indices`.
    fn items(&mut self, indices: &mut Vec<String>) -> Result<Vec<Value<'a>>> {
        let (mut items, mut has_commas) = (Vec::new(), None);
        let is_over = |rest: &str| rest.is_empty() || rest.starts_with([']', '}', ')', '|', ';']);
        while !is_over(self.rest) {
            let value = self.value()?;
            if self.eat(":") {
                push(indices, value.spelled_out().into_owned())?;
                continue;
            }
            push(&mut items, value)?;
            // numpy writes no commas at all, but a list that lacks only some has a slip in it.
            let comma = self.eat(",");
            if !is_over(self.rest) && *has_commas.get_or_insert(comma) != comma {
                return Err(self.source.error(self.rest, "a comma is missing in this list"));
            }
        }
        Ok(items)
    }

    fn indexed(&self, indices: &[String], items: Vec<Value<'a>>) -> Result<Shape<'a>> {
        match indices.len() {
            count if count > 0 && count != items.len() => Err(self.unexpected("an index for each entry")),
            _ if (1..).zip(indices).all(|(at, index)| index.parse() == Ok(at)) => Ok(Shape::List(items)),
            _ => Ok(Shape::Record(indices.iter().cloned().zip(items).collect())),
        }
    }

    /// The inside of `[1, 2]`, MiniZinc's `[0: 1, 1: 2]` or Essence's `[1, 2; int(1..2)]`.
    fn list(&mut self) -> Result<Shape<'a>> {
        let mut indices = Vec::new();
        let items = self.items(&mut indices)?;
        if !(self.eat(";") && self.eat("int")) {
            return self.indexed(&indices, items);
        }
        let (_, range, _) = (self.expect("(")?, self.value()?, self.expect(")")?);
        let index = [range.clone()];
        self.reshaped(&index, Value { shape: Shape::List(items), ..range })
    }

    /// The inside of `[| 1, 2 | 3, 4 |]`, with or without indices above and beside the rows.
    fn barred_rows(&mut self) -> Result<Shape<'a>> {
        let (mut rows, mut beside, mut above) = (Vec::new(), Vec::new(), Vec::new());
        while !self.rest.starts_with(']') {
            let (text, items) = (self.rest, self.items(&mut beside)?);
            let text = &text[..offset(text, self.expect("|")?)];
            if !items.is_empty() {
                push(&mut rows, Value { text, shape: self.indexed(&above, items)? })?;
            } else if rows.is_empty() {
                above.append(&mut beside);
            }
        }
        self.indexed(&beside, rows)
    }

    /// `array2d(1..2, Towns, [1, 2, 3, 4])`, or numpy's `array([1, 2])`. The entries may be in rows already.
    fn reshaped(&self, sets: &[Value<'a>], entries: Value<'a>) -> Result<Shape<'a>> {
        let Shape::List(items) = entries.shape else {
            return Err(self.unexpected("a list, after its indices"));
        };
        let width =
            if let Some(Shape::List(row)) = items.first().map(|row| &row.shape) { row.len() } else { 0 };
        let cells = |item: Value<'a>| if let Shape::List(row) = item.shape { row } else { vec![item] };
        let mut items = if sets.len() == 2 { items.into_iter().flat_map(cells).collect() } else { items };
        let count = items.len();
        let axes: Vec<_> = sets.iter().take(NESTING).map(|set| self.indices(set, count)).try_collect()?;
        // A set that only the MiniZinc model defines is as large as the others leave room for.
        let unknown = sets.iter().zip(&axes).filter(|(_, axis)| axis.is_none()).map(|(set, _)| set.text);
        let known = axes.iter().flatten().map(Vec::len).fold(1, usize::saturating_mul).max(1);
        let lengths = match unknown.collect_vec()[..] {
            [] | [_] => vec![count / known],
            [_, _] if width > 0 => vec![count / width, width],
            [rows, columns] if rows == columns && rows != "_" => vec![(count / known).isqrt(); 2],
            [set, ..] => {
                let fix = format!("add a line such as {set} = 1..8;");
                return Err(self.source.error(set, format_args!("{} has no size here; {fix}", quoted(set))));
            }
        };
        let mut counted = lengths.into_iter().map(|length| (1..=length).map(|at| at.to_string()).collect());
        let axes: Vec<Vec<String>> =
            axes.into_iter().flat_map(|axis| axis.or_else(|| counted.next())).collect();
        let wanted = axes.iter().map(Vec::len).fold(1, usize::saturating_mul);
        let Some((first, inner)) = axes.split_first() else { return Ok(Shape::List(items)) };
        if wanted != count {
            return Err(self
                .source
                .error(sets[0].text, format_args!("these indices do not fit {count} entries")));
        }
        for axis in inner.iter().rev() {
            let row =
                |row: &[Value<'a>]| Ok(Value { text: row[0].text, shape: self.indexed(axis, row.to_vec())? });
            items = items.chunks(axis.len().max(1)).map(row).collect::<Result<_>>()?;
        }
        self.indexed(if count == 0 { &[] } else { first }, items)
    }

    /// The members of an index set, as far as they could index `count` entries, if this file tells them.
    fn indices(&self, set: &Value<'a>, count: usize) -> Result<Option<Vec<String>>> {
        Ok(match (Parser { rest: self.meaning(set.text), ..*self }).value()?.shape {
            Shape::Range(from, to) => Some((from..=to).take(count + 1).map(|at| at.to_string()).collect()),
            Shape::Set(members) => Some(members.iter().map(|member| member.spelled_out().into()).collect()),
            _ => None,
        })
    }

    /// Moves on by `length` bytes, which it returns, and then past blanks and comments.
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = skip_comments(rest);
        taken
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.starts_with(token) && !self.take(token.len()).is_empty()
    }

    fn expect(&mut self, token: &str) -> Result<&'a str> {
        let start = self.rest;
        if self.eat(token) { Ok(&start[..token.len()]) } else { Err(self.unexpected(&quoted(token))) }
    }

    fn unexpected(&self, wanted: &str) -> Error {
        let found = if self.rest.is_empty() { "the end of the text".into() } else { quoted(self.rest) };
        self.source.error(self.rest, format_args!("expected {wanted}, found {found}"))
    }
}
