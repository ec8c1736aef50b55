//! Splits a list into values, whatever language's punctuation it is written in.

use super::reader::{Reader, quoted};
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

    fn next(&mut self) -> Option<Token<'a>> {
        let bytes = self.rest.as_bytes();
        let mut field_is_open = std::mem::take(&mut self.at_start);
        let mut gap = if field_is_open { Gap::Bracket } else { Gap::Tight };
        let (mut comma, mut follows_blank) = (false, false);
        let mut start = 0;
        loop {
            let byte = *bytes.get(start)?;
            if let Some(length) = ignored_length(&bytes[start..]).filter(|_| !self.in_string) {
                start += length;
                continue;
            }
            let Some(strength) = gap_of(byte) else { break };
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
        let length = bytes[start..].iter().position(|&byte| gap_of(byte).is_some());
        let (text, rest) = self.rest[start..].split_at(length.unwrap_or(bytes.len() - start));
        self.rest = rest;
        Some(Token { text, gap, follows_blank })
    }
}

fn gap_of(byte: u8) -> Option<Gap> {
    match byte {
        b',' | b':' | b'=' => Some(Gap::Tight),
        b' ' | b'\t' => Some(Gap::Space),
        b';' | b'"' | b'\'' => Some(Gap::Field),
        b'\n' => Some(Gap::Line),
        b'[' | b']' | b'(' | b')' | b'{' | b'}' | b'|' => Some(Gap::Bracket),
        _ => None,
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
        match ignored_length(text.as_bytes()) {
            Some(length) => text = &text[length..],
            None => return text,
        }
    }
}

/// `text`, which starts with a bracket, up to and including the bracket that closes it.
pub(super) fn bracketed<'a>(reader: &Reader, text: &'a str) -> Result<&'a str> {
    let bytes = text.as_bytes();
    let (mut depth, mut at) = (0usize, 0);
    while let Some(byte) = bytes.get(at) {
        match byte {
            b'[' | b'(' | b'{' => depth += 1,
            b']' | b')' | b'}' if depth <= 1 => return Ok(&text[..=at]),
            b']' | b')' | b'}' => depth -= 1,
            b'#' | b'%' | b'$' | b'/' => match ignored_length(&bytes[at..]) {
                Some(length) => at += length - 1,
                None if bytes[at..].starts_with(b"/*") => break,
                None => {}
            },
            _ => {}
        }
        at += 1;
    }
    let bracket = quoted(&text[..1]);
    Err(reader.error(text, format_args!("this {bracket} is never closed; is the file cut short?")))
}

/// Refuses a list in which a bracket is left open, as in a file that was cut short.
pub(super) fn require_closed(reader: &Reader, mut text: &str) -> Result<()> {
    while let Some(at) = text.bytes().position(|byte| b"[({#%$/".contains(&byte)) {
        let rest = &text[at..];
        let length = match ignored_length(rest.as_bytes()) {
            Some(length) => length,
            None if rest.starts_with("/*") => return Err(reader.error(rest, "this comment is never closed")),
            None if rest.starts_with(['/', '#']) => 1,
            None => bracketed(reader, rest)?.len(),
        };
        text = &rest[length..];
    }
    Ok(())
}

/// A whole number, also as TOML, spreadsheets and numpy write one: `1_000`, `5.0`, `5,0` or `5.0e+00`.
pub(super) fn whole_number(text: &str) -> Option<i64> {
    if let Ok(number) = text.parse() {
        return Some(number);
    }
    if text.contains('_') && text.starts_with(|c: char| c.is_ascii_digit()) {
        return text.replace('_', "").parse().ok();
    }
    let (whole, fraction) = text.split_once(['.', ','])?;
    // `1.000` and `1,000` are a thousand in much of the world.
    if fraction.len() != 3 && fraction.bytes().all(|byte| byte == b'0') {
        return whole.parse().ok();
    }
    let number: f64 = text.contains(['e', 'E']).then(|| text.parse().ok())??;
    (number.fract() == 0.0 && number.abs() < 1e15).then_some(number as i64)
}
