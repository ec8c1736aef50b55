//! Splits a list into values, whatever language's punctuation it is written in.

use super::source::{Source, quoted};
use crate::error::Result;

/// What parts two values, from the weakest to the strongest. Values group across the weaker gaps,
/// so `5,2 4,4`, `5 2; 4 4` and `[(5, 2), (4, 4)]` are all two pairs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    Tight,
    Space,
    CommaAndSpace,
    /// A semicolon or a quotation mark.
    Field,
    Line,
    /// Also the start and the end of the list.
    Bracket,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    /// The gap before it.
    pub gap: Gap,
    /// A field before it on its line is empty, as in `2,,4`.
    pub follows_blank: bool,
}

/// The values of a list. Comments are skipped.
#[derive(Clone)]
pub(super) struct Tokens<'a> {
    rest: &'a str,
    at_start: bool,
    /// No comment starts between quotation marks.
    in_string: bool,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, at_start: true, in_string: false }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    #[inline]
    fn next(&mut self) -> Option<Token<'a>> {
        let bytes = self.rest.as_bytes();
        let mut field_is_open = std::mem::take(&mut self.at_start);
        let mut gap = if field_is_open { Gap::Bracket } else { Gap::Tight };
        let (mut comma, mut follows_blank) = (false, false);
        let mut start = 0;
        loop {
            let byte = *bytes.get(start)?;
            if CLASSES[usize::from(byte)].may_start_ignored
                && !self.in_string
                && let Some(length) = ignored_length(&bytes[start..])
            {
                start += length;
                continue;
            }
            let Some(strength) = CLASSES[usize::from(byte)].gap else { break };
            match byte {
                b',' | b';' => follows_blank |= std::mem::replace(&mut field_is_open, true),
                b'"' | b'\'' => self.in_string = !self.in_string,
                b'\n' => (follows_blank, self.in_string) = (false, false),
                _ => {}
            }
            comma |= byte == b',';
            gap = gap.max(strength);
            start += 1;
        }
        if comma && gap == Gap::Space {
            gap = Gap::CommaAndSpace;
        }
        let length = bytes[start..].iter().position(|&byte| CLASSES[usize::from(byte)].gap.is_some());
        let (text, rest) = self.rest[start..].split_at(length.unwrap_or(bytes.len() - start));
        self.rest = rest;
        Some(Token { text, gap, follows_blank })
    }
}

#[derive(Clone, Copy)]
struct Class {
    gap: Option<Gap>,
    /// How the byte changes the depth of brackets.
    nesting: i8,
    may_start_ignored: bool,
    /// It may start what is ignored, or a string.
    may_hide_brackets: bool,
}

/// Every byte's class. Looking it up is much faster than branching on it.
static CLASSES: [Class; 256] = {
    let mut classes = [Class::of(0); 256];
    let mut byte = 0;
    while byte < classes.len() {
        classes[byte] = Class::of(byte as u8);
        byte += 1;
    }
    classes
};

impl Class {
    const fn of(byte: u8) -> Self {
        let (gap, nesting) = match byte {
            b',' | b':' | b'=' => (Some(Gap::Tight), 0),
            b' ' | b'\t' => (Some(Gap::Space), 0),
            b';' | b'"' | b'\'' => (Some(Gap::Field), 0),
            b'\n' => (Some(Gap::Line), 0),
            b'|' => (Some(Gap::Bracket), 0),
            b'[' | b'(' | b'{' => (Some(Gap::Bracket), 1),
            b']' | b')' | b'}' => (Some(Gap::Bracket), -1),
            _ => (None, 0),
        };
        let may_start_ignored = matches!(byte, b'#' | b'%' | b'$' | b'/' | b';');
        Self {
            gap,
            nesting,
            may_start_ignored,
            may_hide_brackets: may_start_ignored || matches!(byte, b'"' | b'\''),
        }
    }
}

/// The length of the comment that `bytes` start with, in any of the languages that are read.
#[inline]
pub(super) fn comment_length(bytes: &[u8]) -> Option<usize> {
    // What a spreadsheet saves in place of a value that it failed to compute.
    const FAILED_CELLS: [&str; 6] = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!"];
    match bytes {
        [b'#', ..] if FAILED_CELLS.iter().any(|cell| bytes.starts_with(cell.as_bytes())) => None,
        [b'#' | b'%' | b'$', ..] | [b'/', b'/', ..] => {
            Some(memchr::memchr(b'\n', bytes).unwrap_or(bytes.len()))
        }
        [b'/', b'*', rest @ ..] => memchr::memmem::find(rest, b"*/").map(|end| end + 4),
        _ => None,
    }
}

/// The length of the comment, or of Essence's `; int(1..2)`, that `bytes` start with.
#[inline]
fn ignored_length(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [b';', rest @ ..] if rest.trim_ascii_start().starts_with(b"int(") => {
            rest.iter().take(64).position(|&byte| byte == b')').map(|end| end + 2)
        }
        _ => comment_length(bytes),
    }
}

/// `text` from its first character that is neither space nor comment.
pub(super) fn skip_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        match comment_length(text.as_bytes()) {
            Some(length) => text = &text[length..],
            None => return text,
        }
    }
}

/// The name that `text` starts with, and what follows it.
pub(super) fn name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()))
}

/// The length of the string that `bytes` start with, if it is closed on its line.
pub(super) fn string_length(bytes: &[u8]) -> Option<usize> {
    let mark = *bytes.first().filter(|byte| matches!(byte, b'"' | b'\''))?;
    let mut at = 1;
    while *bytes.get(at).filter(|&&byte| byte != b'\n')? != mark {
        at += 1 + usize::from(bytes[at] == b'\\' && mark == b'"');
    }
    Some(at + 1)
}

/// The length of the bare word that `bytes` start with. It stops short of a comment, or a range's dots.
pub(super) fn word_length(bytes: &[u8]) -> usize {
    let ends = |&at: &usize| {
        let class = CLASSES[usize::from(bytes[at])];
        class.gap.is_some() || (class.may_start_ignored && at > 0) || bytes[at..].starts_with(b"..")
    };
    (0..bytes.len()).find(ends).unwrap_or(bytes.len())
}

/// `text`, which starts with a bracket, up to and including the bracket that closes it.
pub(super) fn bracketed<'a>(source: &Source, text: &'a str) -> Result<&'a str> {
    let bytes = text.as_bytes();
    let (mut depth, mut at) = (0i64, 0);
    while let Some(&byte) = bytes.get(at) {
        let class = CLASSES[usize::from(byte)];
        depth += i64::from(class.nesting);
        if depth <= 0 {
            return Ok(&text[..=at]);
        }
        let hidden = || ignored_length(&bytes[at..]).or_else(|| string_length(&bytes[at..]));
        at += match class.may_hide_brackets.then(hidden) {
            Some(Some(length)) => length,
            Some(None) if bytes[at..].starts_with(b"/*") => break,
            _ => 1,
        };
    }
    let bracket = quoted(&text[..1]);
    Err(source.error(text, format_args!("this {bracket} is never closed; is the file cut short?")))
}

/// Refuses a list in which a bracket is left open, as in a file that was cut short.
pub(super) fn require_closed(source: &Source, mut text: &str) -> Result<()> {
    let is_opening = |class: Class| class.nesting > 0 || class.may_start_ignored;
    while let Some(at) = text.bytes().position(|byte| is_opening(CLASSES[usize::from(byte)])) {
        let rest = &text[at..];
        let length = match ignored_length(rest.as_bytes()) {
            Some(length) => length,
            None if rest.starts_with("/*") => return Err(source.error(rest, "this comment is never closed")),
            None if rest.starts_with(['[', '(', '{']) => bracketed(source, rest)?.len(),
            None => 1,
        };
        text = &rest[length..];
    }
    Ok(())
}

/// 1 for `true` and 0 for `false`.
pub(super) fn truth(word: &str) -> Option<i64> {
    (0..).zip(["false", "true"]).find_map(|(value, name)| word.eq_ignore_ascii_case(name).then_some(value))
}

/// A whole number, also as TOML, spreadsheets and numpy write one: `1_000`, `0x1f`, `5.0`, `5,0` or `5.0e+00`.
#[inline]
pub(super) fn whole_number(text: &str) -> Option<i64> {
    text.parse().ok().or_else(|| dressed_number(text))
}

fn dressed_number(text: &str) -> Option<i64> {
    if text.contains('_') && text.trim_start_matches(['+', '-']).starts_with(|c: char| c.is_ascii_digit()) {
        return whole_number(&text.replace('_', ""));
    }
    for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2)] {
        if let Some(digits) = text.strip_prefix(prefix) {
            return i64::from_str_radix(digits, radix).ok();
        }
    }
    if text.contains(['e', 'E']) {
        let number: f64 = text.parse().ok()?;
        return (number.fract() == 0.0 && number.abs() < 2f64.powi(53)).then_some(number as i64);
    }
    let (whole, fraction) = text.split_once(['.', ','])?;
    // `1.000` and `1,000` are a thousand in much of the world.
    whole.parse().ok().filter(|_| fraction.len() != 3 && fraction.bytes().all(|byte| byte == b'0'))
}
