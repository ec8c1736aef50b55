//! Essence parameters (`letting n be 8`) and MiniZinc data (`n = 8;`).

use super::contents::{Contents, push};
use super::keys::{self, Entry};
use super::list::Base;
use super::reader::{Reader, onwards, quoted};
use super::tokens::{bracketed, skip_comments};
use crate::error::Result;

/// CSPLib's `init`, `blocks` and `diags`, the keys of problem files, and a MiniZinc answer's `q`.
const KEYS: &[&str] = &["n", "init", "blocks", "diags", "numdiags", "pins", "blocked", "queens", "q"];

/// The name that `text` starts with, and what follows it.
pub(super) fn name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()))
}

/// The key of a line `key = value`, and the line from its value on.
pub(super) fn assignment(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = name(line.trim_start().trim_start_matches(['"', '\'']));
    let value = rest.trim_start_matches(['"', '\'']).trim_start().strip_prefix('=')?;
    key.starts_with(char::is_alphabetic).then_some((key, value.trim_start()))
}

pub(super) fn read(reader: &mut Reader, body: &str) -> Result<Contents> {
    let mut entries = Vec::new();
    let mut rest = skip_comments(body);
    while !rest.is_empty() {
        let (word, after) = name(rest);
        rest = if word.eq_ignore_ascii_case("language") {
            after.trim_start_matches(|c| c != '\n')
        } else if word.eq_ignore_ascii_case("letting") {
            after
        } else if rest.starts_with([';', '-', '=']) {
            // MiniZinc rules off each answer with dashes or equals signs.
            rest.trim_start_matches([';', '-', '='])
        } else {
            let (value, after) = value(reader, word, after)?;
            push(&mut entries, Entry::new(word, value))?;
            after
        };
        rest = skip_comments(rest);
    }
    keys::read(reader, &entries, KEYS, Base::Chosen)
}

/// The value that follows `key`, and the text after it.
fn value<'a>(reader: &Reader, key: &str, after_key: &'a str) -> Result<(&'a str, &'a str)> {
    let rest = skip_comments(after_key);
    let text = match name(rest) {
        (word, after) if word.eq_ignore_ascii_case("be") => Some(after),
        _ => rest.strip_prefix('='),
    };
    let Some(text) = text.filter(|_| !key.is_empty()).map(skip_comments) else {
        let found = quoted(onwards(reader.text, key).lines().next().unwrap_or(key));
        return Err(reader.error(key, format_args!("{found} is not a statement; write NAME = VALUE")));
    };
    let (function, arguments) = name(text);
    if function.starts_with("array") && arguments.starts_with('(') {
        // In `array1d(1..8, [...])` and `array2d(1..2, 1..2, [| ... |])` the list comes last.
        let call = bracketed(reader, arguments)?;
        let list = call.find('[').map_or(Ok(call), |start| bracketed(reader, &call[start..]))?;
        return Ok((list, &arguments[call.len()..]));
    }
    let value = if text.starts_with(['[', '{', '(']) {
        bracketed(reader, text)?
    } else {
        &text[..text.find(['\n', ' ', '\t', ';', '$', '%', '#']).unwrap_or(text.len())]
    };
    if value.is_empty() {
        return Err(reader.error(key, format_args!("{} has no value; is the file cut short?", quoted(key))));
    }
    Ok((value, &text[value.len()..]))
}
